package generate

import (
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
)

// smoothed turns a chain of nodes into a curve with the same ends and about four times the points.
func smoothed(line geo.Line) geo.Line {
	eased := slices.Clone(line)
	for i := 1; i < len(line)-1; i++ {
		eased[i] = geo.Lerp(line[i], geo.Lerp(line[i-1], line[i+1], 0.5), 0.5)
	}
	return cornersCut(cornersCut(eased))
}

// cornersCut is one round of Chaikin's method.
func cornersCut(line geo.Line) geo.Line {
	cut := append(make(geo.Line, 0, 2*len(line)), line[0])
	for i := 1; i < len(line); i++ {
		cut = append(cut, geo.Lerp(line[i-1], line[i], 0.25), geo.Lerp(line[i-1], line[i], 0.75))
	}
	return append(cut, line[len(line)-1])
}

func leftOf(direction r2.Vec) r2.Vec { return r2.Vec{X: -direction.Y, Y: direction.X} }

// index finds what takes up the ground near a point.
type index struct {
	lattice lattice
	strips  [][]strip // for each node
}

// strip is the ground within a radius of a segment.
type strip struct {
	a, b   r2.Vec
	radius float64
}

func (s strip) bounds() r2.Box { return around(s.a, s.radius).Union(around(s.b, s.radius)) }

func (s strip) distance(p r2.Vec) float64 {
	return geo.Distance(p, geo.NearestOnSegment(s.a, s.b, p)) - s.radius
}

func newIndex(l lattice) index { return index{l, make([][]strip, l.nodes())} }

func (x *index) add(line geo.Line, width float64) {
	for i := 1; i < len(line); i++ {
		s := strip{line[i-1], line[i], width / 2}
		for node := range x.lattice.within(s.bounds()) {
			x.strips[node] = append(x.strips[node], s)
		}
	}
}

// near reports whether anything is within so many metres of p.
func (x *index) near(p r2.Vec, metres float64) bool {
	for node := range x.lattice.within(around(p, metres)) {
		for _, s := range x.strips[node] {
			if s.distance(p) < metres {
				return true
			}
		}
	}
	return false
}
