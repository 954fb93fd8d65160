package mapview

import (
	"image"
	"math"
	"time"

	"fyne.io/fyne/v2"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/ui/mapview/internal/paint"
)

const (
	zoomTime = 160 * time.Millisecond
	// Zooming comes to rest on a ladder of scales, so that tiles are used again and drawn pixel for pixel.
	rungsPerDoubling = 4
	nearest          = 0.125 // metres across one of Fyne's units
)

// camera says what part of the map shows.
type camera struct {
	center r2.Vec
	scale  float64 // metres across one of Fyne's units
	size   r2.Vec  // of the widget, in those units
	ratio  float64 // pixels across one
	limits r2.Box  // of the centre
	fitted *r2.Box // what to keep in view as the widget finds its size

	goal, from float64 // the scales that a zoom ends and began at
	began      time.Time
	anchor     r2.Vec // the place on the screen that it keeps still
}

func (c *camera) toMap(screen r2.Vec) r2.Vec {
	return r2.Vec{X: c.center.X + (screen.X-c.size.X/2)*c.scale, Y: c.center.Y - (screen.Y-c.size.Y/2)*c.scale}
}

func (c *camera) toScreen(p r2.Vec) r2.Vec {
	return r2.Vec{X: c.size.X/2 + (p.X-c.center.X)/c.scale, Y: c.size.Y/2 - (p.Y-c.center.Y)/c.scale}
}

func (c *camera) moveTo(p r2.Vec) {
	if c.center, c.fitted = p, nil; !c.limits.Empty() {
		c.center = r2.Vec{X: min(max(p.X, c.limits.Min.X), c.limits.Max.X), Y: min(max(p.Y, c.limits.Min.Y), c.limits.Max.Y)}
	}
}

func (c *camera) pan(by r2.Vec) { c.moveTo(c.toMap(r2.Sub(r2.Scale(0.5, c.size), by))) }

func (c *camera) rescale(scale float64) {
	held := c.toMap(c.anchor)
	c.scale = scale
	c.moveTo(r2.Add(c.center, r2.Sub(held, c.toMap(c.anchor))))
}

func rung(scale float64) float64 { return math.Log2(scale) * rungsPerDoubling }

// zoom starts a zoom in by so many rungs.
func (c *camera) zoom(rungs float64, anchor r2.Vec, now time.Time) {
	const leastSpan = 200 // of Fyne's units across all the ground
	farthest := max(c.limits.Size().X, c.limits.Size().Y, 2000) / leastSpan
	goal := min(max(math.Round(rung(c.goal)-rungs), rung(nearest)), math.Ceil(rung(farthest)))
	c.goal, c.from, c.began, c.anchor = math.Exp2(goal/rungsPerDoubling), c.scale, now, anchor
}

// advance carries a zoom on, and reports whether that changed anything.
func (c *camera) advance(now time.Time) bool {
	if c.scale == c.goal {
		return false
	}
	left := 1 - min(float64(now.Sub(c.began))/float64(zoomTime), 1)
	c.rescale(c.goal * math.Pow(c.from/c.goal, left*left))
	return true
}

func (c *camera) fit(box r2.Box) {
	const leastSide = 600 // metres
	size := box.Size()
	scale := max(max(size.X, leastSide)/max(c.size.X, 100), max(size.Y, leastSide)/max(c.size.Y, 100))
	c.scale = math.Exp2(math.Ceil(rung(scale)) / rungsPerDoubling)
	c.center, c.goal, c.fitted = box.Center(), c.scale, &box
}

func (c *camera) resize(size fyne.Size) {
	if c.size = (r2.Vec{X: float64(size.Width), Y: float64(size.Height)}); c.fitted != nil {
		c.fit(*c.fitted)
	}
}

// view is the camera in whole pixels.
type view struct {
	corner r2.Vec  // the top left, in pixels east and south of the map's origin
	scale  float64 // metres across a pixel
	rect   image.Rectangle
}

func (c *camera) view() view {
	scale, corner := c.scale/c.ratio, c.toMap(r2.Vec{})
	return view{
		corner: r2.Vec{X: math.Round(corner.X / scale), Y: math.Round(-corner.Y / scale)}, scale: scale,
		rect: image.Rect(0, 0, int(math.Ceil(c.size.X*c.ratio))+1, int(math.Ceil(c.size.Y*c.ratio))+1),
	}
}

func (v *view) pixel(p r2.Vec) r2.Vec {
	return r2.Vec{X: p.X/v.scale - v.corner.X, Y: -p.Y/v.scale - v.corner.Y}
}

func (v *view) pixels(line geo.Line) geo.Line {
	pixels := make(geo.Line, len(line), len(line)+1)
	for i, p := range line {
		pixels[i] = v.pixel(p)
	}
	return pixels
}

// cover returns the pixels of a box of the map.
func (v *view) cover(b r2.Box) image.Rectangle {
	return image.Rectangle{Min: paint.Whole(v.pixel(b.Min)), Max: paint.Whole(v.pixel(b.Max))}.Canon()
}

// box returns the part of the map that is within so many pixels of the view.
func (v *view) box(margin float64) r2.Box {
	return r2.NewBox((v.corner.X-margin)*v.scale, (margin-v.corner.Y)*v.scale,
		(v.corner.X+float64(v.rect.Max.X)+margin)*v.scale, -(v.corner.Y+float64(v.rect.Max.Y)+margin)*v.scale)
}

func vec(p fyne.Position) r2.Vec { return r2.Vec{X: float64(p.X), Y: float64(p.Y)} }

// advance brings the camera up to the present.
func (m *Map) advance() {
	if m.camera.advance(time.Now()) {
		m.layout.fresh = false
	}
}

// ToMap returns the place on the map that shows at a position within the widget.
func (m *Map) ToMap(p fyne.Position) r2.Vec {
	m.advance()
	return m.camera.toMap(vec(p))
}

// ToScreen undoes ToMap.
func (m *Map) ToScreen(p r2.Vec) fyne.Position {
	m.advance()
	screen := m.camera.toScreen(p)
	return fyne.NewPos(float32(screen.X), float32(screen.Y))
}

// Center returns the place in the middle of the widget.
func (m *Map) Center() r2.Vec { return m.camera.center }

// CenterOn pans to a place.
func (m *Map) CenterOn(p r2.Vec) {
	m.camera.moveTo(p)
	m.changed()
}

// Fit pans and zooms to show a box.
func (m *Map) Fit(box r2.Box) {
	m.camera.fit(box)
	m.changed()
}

// FitAll shows all the forces and graphics or, if there are none, all the ground.
func (m *Map) FitAll() {
	all := m.forces.positions()
	for i := range m.graphics {
		all = append(all, m.graphics[i].Points...)
	}
	if len(all) > 0 {
		const room, least = 0.12, 700 // a share of the longer side, and metres
		box := all.Bounds()
		margin := max(room*max(box.Size().X, box.Size().Y), least)
		m.Fit(r2.NewBox(box.Min.X-margin, box.Min.Y-margin, box.Max.X+margin, box.Max.Y+margin))
	} else if m.terrain != nil {
		m.Fit(m.terrain.Bounds())
	}
}

// Locate returns where an item is, if it is on the map.
func (m *Map) Locate(item Item) (r2.Vec, bool) {
	if g := m.graphic(item); g != nil {
		return geo.Area(g.Points).Center(), true
	}
	if p := m.forces.find(item); p != nil {
		return p.at, true
	}
	return r2.Vec{}, false
}

// Reveal pans to an item, unless it is well within view.
func (m *Map) Reveal(item Item) {
	v := m.camera.view()
	if at, ok := m.Locate(item); ok && !v.box(-40*m.camera.ratio).Contains(at) {
		m.CenterOn(at)
	}
}

func (m *Map) zoom(rungs float64, anchor r2.Vec) {
	m.advance()
	m.camera.zoom(rungs, anchor, time.Now())
	m.pacer.hurry()
}

// step zooms in, or for -1 out, about the middle.
func (m *Map) step(in float64) { m.zoom(in*rungsPerDoubling, r2.Scale(0.5, m.camera.size)) }
