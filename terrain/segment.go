package terrain

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

// span is a part of a segment, as shares of the way along it.
type span struct{ from, to float64 }

var whole = span{0, 1}

func (s span) at(share float64) float64 { return s.from + share*(s.to-s.from) }

// part returns the part of s that another span, measured along s, picks out.
func (s span) part(p span) span { return span{s.at(p.from), s.at(p.to)} }

// clip returns the part of s that lies in a box, along the segment from a to b.
func (s span) clip(a, b r2.Vec, box r2.Box) (span, bool) {
	s = s.between(a.X, b.X, box.Min.X, box.Max.X).between(a.Y, b.Y, box.Min.Y, box.Max.Y)
	return s, s.from <= s.to
}

func (s span) between(a, b, low, high float64) span {
	if a >= low && a <= high && b >= low && b <= high {
		return s
	}
	if a == b {
		return span{1, 0}
	}
	enter, leave := (low-a)/(b-a), (high-a)/(b-a)
	return span{max(s.from, min(enter, leave)), min(s.to, max(enter, leave))}
}

// inside reports whether p is in the box or on its edge. NaN is nowhere.
func inside(box *r2.Box, p r2.Vec) bool {
	return p.X >= box.Min.X && p.X <= box.Max.X && p.Y >= box.Min.Y && p.Y <= box.Max.Y
}

func overlap(a, b r2.Box) bool {
	return a.Min.X <= b.Max.X && b.Min.X <= a.Max.X && a.Min.Y <= b.Max.Y && b.Min.Y <= a.Max.Y
}

func intersection(a, b r2.Box) r2.Box {
	return r2.Box{
		Min: r2.Vec{X: max(a.Min.X, b.Min.X), Y: max(a.Min.Y, b.Min.Y)},
		Max: r2.Vec{X: min(a.Max.X, b.Max.X), Y: min(a.Max.Y, b.Max.Y)},
	}
}

func grown(box r2.Box, margin float64) r2.Box {
	m := r2.Vec{X: margin, Y: margin}
	return r2.Box{Min: r2.Sub(box.Min, m), Max: r2.Add(box.Max, m)}
}

// firstEnd returns 0 for a or 1 for b. Starting from that end keeps rounding from making an answer depend on the direction.
// It reads a sign bit, since a branch here would be mispredicted half of the time.
func firstEnd(a, b r2.Vec) uint64 {
	difference := b.Y - a.Y
	if difference == 0 {
		difference = b.X - a.X
	}
	return math.Float64bits(difference) >> 63
}

// crossings steps through the whole numbers that a coordinate passes as it goes along a segment.
type crossings struct {
	cell, step  int
	next, every float64 // shares of the segment
}

// newCrossings starts at a share of the way, in a row of cells that ends with last.
func newCrossings(start, delta, share float64, last int) crossings {
	cell := min(max(int(start+share*delta), 0), last)
	if math.Abs(delta) < 1e-12 {
		return crossings{cell: cell, next: math.Inf(1)}
	}
	perUnit, back := 1/delta, int(math.Float64bits(delta)>>63)
	return crossings{cell, 1 - 2*back, (float64(cell+1-back) - start) * perUnit, math.Abs(perUnit)}
}

// stepNearer enters the next cell, across whichever of its sides comes first.
func stepNearer(x, y *crossings) {
	if x.next < y.next {
		x.cell, x.next = x.cell+x.step, x.next+x.every
	} else {
		y.cell, y.next = y.cell+y.step, y.next+y.every
	}
}
