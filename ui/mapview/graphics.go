package mapview

import (
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/terrain/geo"
)

func (g *Graphic) item() Item { return Item{GraphicItem, g.ID} }

// outline returns the points, closed if they are an area's.
func (g *Graphic) outline() geo.Line {
	if g.Shape == scenario.Area && len(g.Points) > 2 {
		return append(slices.Clip(g.Points), g.Points[0])
	}
	return g.Points
}

// fewest returns how many points the shape needs.
func (g *Graphic) fewest() int {
	return 1 + max(slices.Index([]scenario.Shape{scenario.Point, scenario.Line, scenario.Area}, g.Shape), 0)
}

// graphic returns the graphic that an item is, or nil.
func (m *Map) graphic(item Item) *Graphic {
	for i := 0; item.Kind == GraphicItem && i < len(m.graphics); i++ {
		if g := &m.graphics[i]; g.ID == item.ID && len(g.Points) > 0 {
			return g
		}
	}
	return nil
}

func (m *Map) drawGraphics(p *painter) {
	if !m.Shows(Graphics) {
		return
	}
	for _, o := range m.forces.obstacles {
		g := Graphic{Shape: scenario.Area, Style: Minefield}
		if o.Kind == cgf.Barrier {
			g.Style = Barrier
		}
		for _, part := range o.Parts {
			if g.Points = geo.Line(part); !m.forces.believing || o.Known[m.forces.viewer()] {
				p.drawGraphic(&g, 0)
			}
		}
	}
	for i := range m.graphics {
		g, glow := &m.graphics[i], 0.0
		if m.selected[g.item()] {
			glow = 0.8
		} else if m.mouse.over == g.item() {
			glow = 0.4
		}
		p.drawGraphic(g, glow)
	}
}

// drawGraphic draws a graphic over a glow of the selection's colour, from 0 for none to 1.
func (p *painter) drawGraphic(g *Graphic, glow float64) {
	if len(g.Points) == 0 || !p.cover(g.Points.Bounds()).Inset(-p.px(20)-int(g.Width/p.scale)).Overlaps(p.Rect) {
		return
	}
	ink, line := p.styles[g.Style], p.pixels(g.outline())
	if g.Faulty {
		ink = p.bad
	}
	if len(line) == 1 {
		p.Disc(line[0], 11*p.ratio, 1, faded(p.accent, glow))
		p.dot(line[0], 6, ink, p.halo)
		p.dot(line[0], 2, ink, p.panel)
		return
	}
	patches := []geo.Line{line}
	if g.Shape != scenario.Area {
		patches = strips(line, g.Width/p.scale)
	}
	for _, patch := range patches {
		if g.Style <= Axis {
			p.Fill(faded(ink, 0.07), patch...)
		} else {
			p.Fill(faded(ink, 0.22), patch...)
		}
		if g.Style == Minefield {
			p.sow(patch)
		}
	}
	if glow > 0 {
		p.Line(p.pen(faded(p.accent, glow), 7, 0), line...)
	}
	p.cased(ink, 2, 0, line...)
	switch {
	case g.Style == Axis && g.Shape == scenario.Line:
		p.arrowhead(line[len(line)-2], line[len(line)-1], 13, ink)
	case g.Style == Barrier:
		p.teeth(line)
	}
}

// strips returns a rectangle along each leg of a line, if they are wide enough to see.
func strips(line geo.Line, width float64) (all []geo.Line) {
	for i := 1; i < len(line) && width > 3; i++ {
		if a, b := line[i-1], line[i]; a != b {
			along := r2.Unit(r2.Sub(b, a))
			side := r2.Vec{X: along.Y * width / 2, Y: -along.X * width / 2}
			all = append(all, geo.Line{r2.Add(a, side), r2.Add(b, side), r2.Sub(b, side), r2.Sub(a, side)})
		}
	}
	return all
}

// sow dots an area with mines, on a lattice that is fixed to the map.
func (p *painter) sow(area geo.Line) {
	bounds := area.Bounds()
	step := p.ratio * min(max(r2.Norm(bounds.Size())/14, 10), 40)
	first := func(low, corner float64) float64 { return math.Ceil((max(low, 0)+corner)/step)*step - corner }
	for y := first(bounds.Min.Y, p.corner.Y); y < min(bounds.Max.Y, float64(p.Rect.Max.Y)); y += step {
		for x := first(bounds.Min.X, p.corner.X); x < min(bounds.Max.X, float64(p.Rect.Max.X)); x += step {
			if at := (r2.Vec{X: x, Y: y}); geo.Area(area).Contains(at) {
				p.Disc(at, min(step/4.5, 4*p.ratio), 1, p.styles[Minefield])
			}
		}
	}
}

// teeth draws the triangles of an obstacle line.
func (p *painter) teeth(line geo.Line) {
	const pitch = 13
	for i := 1; i < len(line); i++ {
		a, b := line[i-1], line[i]
		count := math.Floor(geo.Distance(a, b) / (pitch * p.ratio))
		for n := 0.5; n < count; n++ {
			if foot := geo.Lerp(a, b, n/count); p.around(foot, pitch).Overlaps(p.Rect) {
				out := r2.Scale(9*p.ratio, r2.Unit(r2.Vec{X: b.Y - a.Y, Y: a.X - b.X}))
				p.arrowhead(foot, r2.Add(foot, out), 9, p.styles[Barrier])
			}
		}
	}
}

// nameSpots returns the places to name a graphic: at both ends of a phase line, as the standard has it, and otherwise once.
func (p *painter) nameSpots(g *Graphic) []image.Rectangle {
	if len(g.Points) == 0 || g.Name == "" || !p.cover(g.Points.Bounds()).Inset(-1).Overlaps(p.Rect) {
		return nil
	}
	switch g.Shape {
	case scenario.Area:
		return []image.Rectangle{p.cover(g.Points.Bounds()).Intersect(p.Rect)}
	case scenario.Point:
		return []image.Rectangle{p.around(p.pixel(g.Points[0]), 9)}
	}
	var spots []image.Rectangle
	for _, end := range [...]r2.Vec{g.Points[0], g.Points[len(g.Points)-1]} {
		if spot := p.around(p.pixel(end), 4); g.Style == Control && spot.In(p.Rect) {
			spots = append(spots, spot)
		}
	}
	if spots == nil {
		spots = append(spots, p.around(p.pixel(g.Points.Nearest(g.nameNear(p.box(0)))), 5+g.Width/2/p.scale/p.ratio))
	}
	return spots
}

// nameNear returns the middle of a line if that is in a box, or else the middle of the box.
func (g *Graphic) nameNear(box r2.Box) r2.Vec {
	if halfway := g.Points.Along(g.Points.Length() / 2); box.Contains(halfway) {
		return halfway
	}
	return box.Center()
}

func (g *Graphic) nameSides() []side {
	switch g.Shape {
	case scenario.Area:
		return []side{middle, above, below, right, left}
	case scenario.Line:
		return []side{above, below, right, left}
	default:
		return []side{right, left, below, above}
	}
}
