package terrain

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
)

// straightDrive is the metres for which a drive is taken as straight on a grid. It strays by about a millimetre.
const straightDrive = 200

// Passable reports whether the class can go straight from a to b; or, if they are the same, stand there. Water, buildings,
// slopes and the edge of the play area may stop it. The answer is the same in both directions.
func (t *Terrain) Passable(m Mobility, a, b r2.Vec) bool {
	if !inside(&t.bounds, a) || !inside(&t.bounds, b) {
		return false
	}
	ends, first := [2]r2.Vec{a, b}, firstEnd(a, b)
	a, b = ends[first&1], ends[first&1^1]
	if t.cover.meets(a, b, bars(m)) {
		return false
	}
	if r2.Norm2(r2.Sub(b, a)) <= straightDrive*straightDrive {
		if l, ga, gb := t.layers.single(a, b); l != nil {
			return l.steepAround(ga, gb)&bars(m) == 0 || t.climbable(m, a, b, piece{l, whole, ga, gb})
		}
	}
	return t.layers.every(a, b, whole, straightDrive, func(p piece) bool {
		return p.layer != nil && (p.layer.steepAround(p.a, p.b)&bars(m) == 0 || t.climbable(m, a, b, p))
	})
}

// steepAround returns at least those who are stopped by the slopes between two positions. It looks only at blocks.
func (l *layer) steepAround(a, b r2.Vec) flags {
	ax, ay := l.cellOf(a)
	bx, by := l.cellOf(b)
	ax, ay, bx, by = ax>>blockShift, ay>>blockShift, bx>>blockShift, by>>blockShift
	if uint(ax-bx+1) > 2 || uint(ay-by+1) > 2 {
		return math.MaxUint8
	}
	ay, by = ay*l.blockCols, by*l.blockCols
	return l.steepBlocks[ay+ax] | l.steepBlocks[ay+bx] | l.steepBlocks[by+ax] | l.steepBlocks[by+bx]
}

// climbable reports whether a piece of the segment from a to b keeps to graded surfaces wherever the land is too steep.
func (t *Terrain) climbable(m Mobility, a, b r2.Vec, p piece) bool {
	natural := ungraded
	if m == Foot {
		natural = pathless
	}
	l, delta := p.layer, r2.Sub(p.b, p.a)
	x, y := newCrossings(p.a.X, delta.X, 0, l.cols-2), newCrossings(p.a.Y, delta.Y, 0, l.rows-2)
	for from := 0.0; from < 1 && l.holds(x.cell, y.cell); {
		to := min(x.next, y.next, 1)
		if l.steep[y.cell*l.cols+x.cell]&bars(m) != 0 {
			if s := p.span.part(span{from, to}); t.cover.meets(geo.Lerp(a, b, s.from), geo.Lerp(a, b, s.to), natural) {
				return false
			}
		}
		from = to
		stepNearer(&x, &y)
	}
	return true
}

func (l *layer) holds(col, row int) bool {
	return uint(col) < uint(l.cols-1) && uint(row) < uint(l.rows-1)
}

// NearestPassable returns a place where the class can stand, within so many metres of p and about as near as any. It searches
// rings a cell apart at first, and further out a sixteenth of their radius apart, so that its work is bounded.
func (t *Terrain) NearestPassable(m Mobility, p r2.Vec, within float64) (r2.Vec, bool) {
	if t.Passable(m, p, p) {
		return p, true
	}
	const inset = 0.5 // metres
	edge := grown(t.bounds, -inset)
	start := r2.Vec{X: min(max(p.X, edge.Min.X), edge.Max.X), Y: min(max(p.Y, edge.Min.Y), edge.Max.Y)}
	reach := min(within, r2.Norm(t.bounds.Size()))
	for radius := 0.0; geo.Distance(p, start) <= within; {
		gap := max(cellSide, radius/16)
		n := math.Floor(2*math.Pi*radius/gap) + 1
		turn, offset := r2.NewRotation(2*math.Pi/n, r2.Vec{}), r2.Vec{Y: radius}
		for range int(n) {
			if q := r2.Add(start, offset); t.Passable(m, q, q) && geo.Distance(p, q) <= within {
				return q, true
			}
			offset = turn.Rotate(offset)
		}
		if radius >= reach {
			break
		}
		radius = min(radius+gap, reach)
	}
	return p, false
}
