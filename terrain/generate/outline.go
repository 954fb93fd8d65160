package generate

import (
	"cmp"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
	"github.com/paulmach/orb/simplify"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
)

// ring is a closed contour, with the positive values on its left.
type ring struct {
	line geo.Line
	box  r2.Box
	area float64 // m²; negative for a hole
}

// outlines returns the polygons where the nodes' values are positive, each as its outer ring and then its holes.
func (l lattice) outlines(values []float32) [][]geo.Line {
	rings := l.contours(values)
	// Smallest first, so that the first polygon around a hole is its owner.
	slices.SortStableFunc(rings, func(a, b ring) int { return cmp.Compare(a.area, b.area) })
	holes := slices.IndexFunc(rings, func(r ring) bool { return r.area > 0 })
	if holes < 0 {
		return nil
	}
	outers := rings[holes:]
	polygons := make([][]geo.Line, len(outers))
	for i, outer := range outers {
		polygons[i] = []geo.Line{outer.line}
	}
	for _, hole := range rings[:holes] {
		p := geo.Area(hole.line).Center()
		if i := slices.IndexFunc(outers, func(r ring) bool {
			return r.area > -hole.area && r.box.Contains(p) && geo.Area(r.line).Contains(p)
		}); i >= 0 {
			polygons[i] = append(polygons[i], hole.line)
		}
	}
	return polygons
}

// contours traces the zero lines by marching squares. The border counts as negative, so that all of them close.
func (l lattice) contours(values []float32) []ring {
	for i := range l.side {
		values[i], values[i*l.side], values[i*l.side+l.side-1], values[l.nodes()-1-i] = -1, -1, -1, -1
	}
	// Edge 2n runs east from node n, and edge 2n+1 north. Edge 0 is on the border, so it can mean none.
	next := make([]int32, 2*l.nodes())
	for node := range l.nodes() - l.side - 1 {
		corners := [4]int{node, node + 1, node + l.side + 1, node + l.side}
		edges := [4]int{2 * node, 2*(node+1) + 1, 2 * (node + l.side), 2*node + 1}
		for leave := range 4 {
			if values[corners[leave]] > 0 && values[corners[(leave+1)%4]] <= 0 {
				enter := (leave + 1) % 4
				for values[corners[(enter+1)%4]] <= 0 {
					enter = (enter + 1) % 4
				}
				next[edges[leave]] = int32(edges[enter])
			}
		}
	}
	var rings []ring
	for start := range next {
		var points orb.Ring
		for edge := start; next[edge] != 0; edge, next[edge] = int(next[edge]), 0 {
			a, b := edge/2, edge/2+1+edge%2*(l.side-1)
			p := geo.Lerp(l.position(a), l.position(b), float64(values[a]/(values[a]-values[b])))
			points = append(points, orb.Point{p.X, p.Y})
		}
		if points == nil {
			continue
		}
		points = simplify.DouglasPeucker(l.spacing * 0.45).Ring(append(points, points[0]))
		area := planar.Area(points)
		if len(points) < 4 || max(area, -area) < 2*l.spacing*l.spacing {
			continue
		}
		line := make(geo.Line, len(points)-1)
		for i := range line {
			line[i] = r2.Vec{X: points[i][0], Y: points[i][1]}
		}
		rings = append(rings, ring{line, line.Bounds(), area})
	}
	return rings
}
