package terrain

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
)

// piece is a part of a segment that lies on one layer, or on none.
type piece struct {
	layer *layer
	span  span
	a, b  r2.Vec // its ends on the layer's grid
}

// layers is all of the elevation data, finest first.
type layers []*layer

// find returns the finest layer under p, or nil, and p's position on its grid.
func (ls layers) find(p r2.Vec) (*layer, r2.Vec) {
	for _, l := range ls {
		if inside(&l.box, p) {
			if g := l.warp.at(p); inside(&l.extent, g) {
				return l, g
			}
		}
	}
	return nil, r2.Vec{}
}

// single returns the segment as one piece, in the usual case that it is one.
func (ls layers) single(a, b r2.Vec) (l *layer, ga, gb r2.Vec) {
	for _, l := range ls {
		if inside(&l.box, a) && inside(&l.box, b) {
			qa, ax, ay := l.warp.locate(a)
			qb, bx, by := l.warp.locate(b)
			if ga, gb = qa.at(ax, ay), qb.at(bx, by); inside(&l.extent, ga) && inside(&l.extent, gb) {
				return l, ga, gb
			}
			break
		}
		if overlap(l.box, r2.NewBox(a.X, a.Y, b.X, b.Y)) {
			break
		}
	}
	return nil, ga, gb
}

// every cuts a span of the segment from a to b into pieces of at most so many metres, each on its finest layer, and reports
// whether all pass a test.
func (ls layers) every(a, b r2.Vec, s span, longest float64, test func(piece) bool) bool {
	for i, l := range ls {
		boxed, ok := s.clip(a, b, l.box)
		if !ok {
			continue
		}
		coarser := func(from, to float64) bool { return from >= to || ls[i+1:].every(a, b, span{from, to}, longest, test) }
		n := math.Floor((boxed.to-boxed.from)*geo.Distance(a, b)/min(longest, l.straight)) + 1
		done := s.from
		for k := 0.0; k < n; k++ {
			part := boxed.part(span{k / n, (k + 1) / n})
			ga, gb := l.warp.at(geo.Lerp(a, b, part.from)), l.warp.at(geo.Lerp(a, b, part.to))
			on, ok := whole.clip(ga, gb, l.extent)
			if !ok {
				continue
			}
			p := piece{l, part.part(on), geo.Lerp(ga, gb, on.from), geo.Lerp(ga, gb, on.to)}
			if !coarser(done+seam, p.span.from) || !test(p) {
				return false
			}
			done = p.span.to
		}
		return coarser(done+seam, s.to)
	}
	return test(piece{span: s})
}

// seam is the share of a segment that rounding may leave between two pieces.
const seam = 1e-12
