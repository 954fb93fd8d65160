package terrain

import (
	"cmp"
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/clip"
	"github.com/paulmach/orb/planar"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
)

// stroke is a line or polygon of one material, to be painted on the cover. It is measured in cells.
type stroke struct {
	material material
	box      r2.Box
	line     geo.Line
	radius   float64
	polygon  orb.Polygon
	// With neither line nor polygon, the stroke fills all of the box that it was narrowed to.
}

func (s *stroke) solid() bool { return s.line == nil && s.polygon == nil }

// coarse reports whether the material is painted a leaf at a time. The edge of a wood or marsh is not known any better.
func (m material) coarse() bool { return m == marsh || materials[m].surface == Wood }

// rank orders the painting: higher lies on top.
func (m material) rank() int {
	switch materials[m].surface {
	case Marsh:
		return 0
	case Wood:
		return 1
	case Water:
		return 2
	case Building:
		return 3
	case Ford:
		return 4
	}
	return 5 + slices.Index([]material{footpath, trail, road, viaduct}, m)
}

// materials returns what the shape is made of.
func (s *Shape) materials() []material {
	switch s.Kind {
	case KindRoad:
		paving := road
		switch {
		case s.Class == Path:
			paving = footpath
		case s.Bridge:
			paving = viaduct
		case s.Class == Track:
			paving = trail
		}
		if s.Ford {
			return []material{ford, paving}
		}
		return []material{paving}
	case KindRiver:
		if !s.Tunnel && (s.Filled || s.Width >= narrowestRiver) {
			return []material{water}
		}
	case KindLake, KindSea:
		return []material{water}
	case KindWood:
		return []material{woodOf(s.Height)}
	case KindMarsh:
		return []material{marsh}
	case KindBuilding:
		return []material{buildingOf(s.Height)}
	case KindFord:
		return []material{ford}
	}
	return nil
}

// strokesOf returns the strokes that paint the shapes, from the bottom up.
func (c *cover) strokesOf(shapes []Shape) []*stroke {
	var strokes []*stroke
	for i := range shapes {
		s := &shapes[i]
		for _, m := range s.materials() {
			if s.Filled {
				strokes = append(strokes, c.polygonStroke(m, s))
			}
			// A road drawn as an area, such as a square, is routed round its outline.
			if !s.Filled || s.Kind == KindRoad {
				strokes = append(strokes, c.lineStrokes(m, s.Lines[0], paintedWidth(s, shapes))...)
			}
		}
	}
	slices.SortStableFunc(strokes, func(a, b *stroke) int {
		return cmp.Or(a.material.rank()-b.material.rank(), int(a.material)-int(b.material))
	})
	return strokes
}

// paintedWidth widens a ford at a point until it spans the river that it lies in.
func paintedWidth(s *Shape, shapes []Shape) float64 {
	width, p := s.Width, s.Lines[0][0]
	if s.Kind != KindFord || len(s.Lines[0]) > 1 {
		return width
	}
	for i := range shapes {
		if river := &shapes[i]; river.Kind == KindRiver && !river.Filled && overlap(grown(river.Bounds, river.Width), s.Bounds) {
			if offset := geo.Distance(p, river.Lines[0].Nearest(p)); offset <= river.Width/2 {
				width = max(width, river.Width+2*offset+2*narrowestRoad)
			}
		}
	}
	return width
}

func (c *cover) polygonStroke(m material, s *Shape) *stroke {
	polygon := make(orb.Polygon, len(s.Lines))
	for i, line := range s.Lines {
		polygon[i] = make(orb.Ring, len(line))
		for j, p := range line {
			p = c.place(p)
			polygon[i][j] = orb.Point{p.X, p.Y}
		}
	}
	return &stroke{material: m, box: r2.Box{Min: c.place(s.Bounds.Min), Max: c.place(s.Bounds.Max)}, polygon: polygon}
}

// lineStrokes cuts a line into short strokes, each of which touches few tiles.
func (c *cover) lineStrokes(m material, line geo.Line, width float64) []*stroke {
	const legs = 16
	radius := width / 2 / cellSide
	switch {
	case m.coarse():
		radius = max(radius, leafCells*math.Sqrt2/2) // a hedge has no gaps
	case m != water:
		radius += math.Sqrt2 / 2 // takes every cell that it touches
	default:
		radius = max(radius, 1)
	}
	placed := make(geo.Line, len(line), len(line)+1)
	for i, p := range line {
		placed[i] = c.place(p)
	}
	if len(placed) == 1 {
		placed = append(placed, placed[0])
	}
	var strokes []*stroke
	for i := 0; i < len(placed)-1; i += legs {
		part := placed[i:min(i+legs+1, len(placed))]
		strokes = append(strokes, &stroke{material: m, box: grown(part.Bounds(), radius), line: part, radius: radius})
	}
	return strokes
}

// narrowed returns what matters of the stroke within a box, or nil.
func (s *stroke) narrowed(box r2.Box) *stroke {
	switch {
	case !overlap(s.box, box):
		return nil
	case s.line != nil:
		reach := grown(box, s.radius)
		for i := 1; i < len(s.line); i++ {
			if _, ok := whole.clip(s.line[i-1], s.line[i], reach); ok {
				return s
			}
		}
		return nil
	case s.solid() || s.box.Size().X <= 2*box.Size().X && s.box.Size().Y <= 2*box.Size().Y:
		return s
	}
	// The cut runs outside the box, where the edges that it makes cannot show.
	box = grown(box, leafCells)
	bound := orb.Bound{Min: orb.Point{box.Min.X, box.Min.Y}, Max: orb.Point{box.Max.X, box.Max.Y}}
	polygon := clip.Polygon(bound, s.polygon.Clone())
	const speck = 1e-3 // square cells
	switch area := planar.Area(polygon); {
	case math.Abs(area) < speck && len(polygon) != 1:
		return nil
	case math.Abs(area-box.Size().X*box.Size().Y) < speck:
		polygon = nil
	}
	return &stroke{material: s.material, box: intersection(s.box, box), polygon: polygon}
}
