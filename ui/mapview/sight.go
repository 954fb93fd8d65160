package mapview

import (
	"image"
	"image/color"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/terrain/render"
	"github.com/opfor/opfor/ui/mapview/internal/paint"
	"github.com/opfor/opfor/ui/text"
)

// Metres above the ground.
var eyeHeights = [...]float64{2, 5, 10, 30, 100, 300, 1000}

const targetHeight = 2

// viewshed is worked out when a tile first needs it, off the interface's goroutine.
type viewshed struct {
	center r2.Vec
	radius float64
	result func() *terrain.Viewshed
}

// survey makes the viewshed tool's result.
func (m *Map) survey() {
	t, ground := &m.tool, m.terrain
	if t.kind != Viewshed || len(t.sketch.Points) == 0 || ground == nil {
		return
	}
	at, eye, radius := t.sketch.Points[0], eyeHeights[t.eye], 5000.0
	if eye >= 100 {
		radius = 10_000
	}
	t.viewshed = &viewshed{at, radius, sync.OnceValue(func() *terrain.Viewshed {
		return ground.Viewshed(geo.Raised(at, ground.Height(at)+eye), radius, targetHeight)
	})}
}

// tint returns a picture of the ground with what can be seen lit, and dead ground darkened.
func (s *viewshed) tint(bare *image.RGBA, v render.View) *image.RGBA {
	const cell = 2 // pixels
	if s == nil {
		return bare
	}
	picture, result := paint.NewSurface(v.Width, v.Height), s.result()
	copy(picture.Pix, bare.Pix)
	for y := 0; y < v.Height; y += cell {
		for x := 0; x < v.Width; x += cell {
			switch at := v.Position(float64(x+cell/2), float64(y+cell/2)); {
			case geo.Distance(at, s.center) > s.radius:
			case result.Visible(at):
				picture.Box(image.Rect(x, y, x+cell, y+cell), color.NRGBA{120, 255, 70, 105})
			default:
				picture.Box(image.Rect(x, y, x+cell, y+cell), color.NRGBA{16, 10, 40, 85})
			}
		}
	}
	return picture.RGBA
}

// profile is the ground along a sight line, at even steps.
type profile struct {
	from, to r2.Vec
	eye      float64 // metres above the ground
	heights  []float64
	surfaces []terrain.Surface
	seen     []bool // whether a target there would be
}

func trace(t *terrain.Terrain, from, to r2.Vec, eye float64) profile {
	const steps = 220
	s := profile{from: from, to: to, eye: eye}
	for i := range steps + 1 {
		at := geo.Lerp(from, to, float64(i)/steps)
		s.heights, s.surfaces = append(s.heights, t.Height(at)), append(s.surfaces, t.Ground(at).Surface)
		s.seen = append(s.seen, t.Sight(geo.Raised(from, s.heights[0]+eye), geo.Raised(at, s.heights[i]+targetHeight)))
	}
	return s
}

func (s *profile) clear() bool { return s.seen[len(s.seen)-1] }

func (p *painter) verdict(seen bool) color.NRGBA {
	if seen {
		return p.good
	}
	return p.bad
}

func (p *painter) drawSight(s profile) {
	from, to, steps := p.pixel(s.from), p.pixel(s.to), float64(len(s.seen)-1)
	p.Line(p.pen(p.halo, 6, 0), from, to)
	for i := 1; i < len(s.seen); i++ {
		p.Line(p.pen(p.verdict(s.seen[i]), 3, 0), geo.Lerp(from, to, float64(i-1)/steps), geo.Lerp(from, to, float64(i)/steps))
	}

	size := image.Pt(min(p.px(560), p.Rect.Dx()-p.px(20)), p.px(160))
	panel := above.of(p.around(r2.Vec{X: float64(p.Rect.Max.X / 2), Y: float64(p.Rect.Max.Y)}, 48), size)
	p.plate(panel)
	write := func(t paint.Text, box image.Rectangle, s side) {
		t.Halo = color.NRGBA{}
		sprite := p.letters.Sprite(t)
		p.Stamp(sprite, s.of(box, sprite.Rect.Size()).Min, 255)
	}
	chart := r2.Box{Min: r2.Add(centre(panel.Min), r2.Vec{X: 56 * p.ratio, Y: 36 * p.ratio}), Max: r2.Sub(centre(panel.Max), r2.Vec{X: 16 * p.ratio, Y: 12 * p.ratio})}
	title := text.T("Out of sight")
	if s.clear() {
		title = text.T("In sight")
	}
	write(p.text(title+"   "+course(s.from, s.to), 13, true, p.verdict(s.clear())), p.around(r2.Vec{X: chart.Center().X, Y: float64(panel.Min.Y)}, 5), below)

	eye, target := s.heights[0]+s.eye, s.heights[len(s.heights)-1]+targetHeight
	low := math.Floor(slices.Min(s.heights)/10-0.3) * 10
	high := math.Ceil(max(slices.Max(s.heights), eye, target, low+20)/10) * 10
	spot := func(i int, height float64) r2.Vec {
		return r2.Vec{X: chart.Min.X + chart.Size().X*float64(i)/steps, Y: chart.Max.Y - chart.Size().Y*(height-low)/(high-low)}
	}
	for _, level := range [...]float64{low, high} {
		p.Line(p.pen(faded(p.ink, 0.2), 1, 0), spot(0, level), spot(int(steps), level))
		write(p.text(text.F("%.0f m", level), 11, false, p.ink), p.around(spot(0, level), 4), left)
	}
	var skyline geo.Line
	for i, height := range s.heights {
		skyline = append(skyline, spot(i, height))
	}
	p.Fill(faded(p.ink, 0.13), append(slices.Clip(skyline), chart.Max, spot(0, low))...)
	covers := map[terrain.Surface]color.NRGBA{terrain.Wood: p.styles[Wood], terrain.Building: p.styles[Building]}
	for i := 1; i < len(skyline); i++ {
		if ink, ok := covers[s.surfaces[i]]; ok {
			p.Line(p.pen(faded(ink, 0.55), 2, 0), skyline[i], p.ahead(skyline[i], 0, 9))
		}
		p.Line(p.pen(p.verdict(s.seen[i]), 2, 0), skyline[i-1], skyline[i])
	}
	p.Line(p.pen(p.ink, 1.2, 8), spot(0, eye), spot(int(steps), target))
	p.dot(spot(0, eye), 2.5, p.panel, p.accent)
	p.dot(spot(int(steps), target), 2.5, p.panel, p.accent)
}
