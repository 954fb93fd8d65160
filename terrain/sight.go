package terrain

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/terrain/geo"
)

// The air bends rays towards the ground, as if the earth were larger. These are its drops in metres, a square metre of range.
const (
	earthRadius = 6_371_000
	opticalDrop = (1 - 0.13) / (2 * earthRadius)
	radarDrop   = 3.0 / 4 / (2 * earthRadius)
)

// Metres.
const (
	woodDepth   = 50   // of trees, in all, that can be seen through
	windowDepth = 3    // at each end of a sight line, in which a building does not block it
	graze       = 1e-3 // that a sight line may dip into the ground, so that points on the ground can be seen
)

// Sight reports whether a and b can see each other past the earth's curve, hills, buildings and woods. It is exact on the
// terrain's surface, and the same in both directions.
func (t *Terrain) Sight(a, b r3.Vec) bool { return t.sight(a, b, opticalDrop) }

// RadarSight is Sight over the four-thirds earth that radio waves find.
func (t *Terrain) RadarSight(a, b r3.Vec) bool { return t.sight(a, b, radarDrop) }

// profile is the height of a ray above sea level, as a quadratic in the share of the way along it. It sags, because the earth
// bulges.
type profile struct{ start, rise, sag float64 }

func (z profile) at(share float64) float64 { return z.start + share*(z.rise+share*z.sag) }

// part returns the profile of a span, measured along that span.
func (z profile) part(s span) profile {
	length := s.to - s.from
	return profile{z.at(s.from), length * (z.rise + 2*s.from*z.sag), length * length * z.sag}
}

func (z profile) lowest() float64 {
	if z.rise < 0 && -z.rise < 2*z.sag {
		return z.at(-z.rise / (2 * z.sag))
	}
	return min(z.start, z.at(1))
}

func (t *Terrain) sight(from, to r3.Vec, drop float64) bool {
	a, b := geo.Flat(from), geo.Flat(to)
	if !precedes(a, b) || a == b && from.Z > to.Z {
		a, b, from, to = b, a, to, from
	}
	squared := r2.Norm2(r2.Sub(b, a))
	z := profile{from.Z + graze, to.Z - from.Z - squared*drop, squared * drop}
	if !finite(z.start + z.rise) {
		return false
	}
	if l, ga, gb := t.layers.single(a, b); l != nil && squared <= l.straight*l.straight {
		return !l.probe(ga, gb, z) && !t.screened(a, b, z) && l.clear(ga, gb, z)
	}
	return t.layers.every(a, b, whole, math.Inf(1), func(p piece) bool {
		z := z.part(p.span)
		if p.layer == nil {
			return z.lowest() >= 0
		}
		return z.lowest() > p.layer.peak || !p.layer.probe(p.a, p.b, z) && p.layer.clear(p.a, p.b, z)
	}) && !t.screened(a, b, z)
}

// probes are shares of the way along a ray, in the order most likely to find what blocks it.
var probes = [...]float64{0.5, 0.25, 0.75, 0.125, 0.875, 0.375, 0.625, 0.05, 0.95, 0.02, 0.98}

// probe reports whether a few samples find the ray below the ground. They catch most rays that are blocked.
func (l *layer) probe(a, b r2.Vec, z profile) bool {
	delta := r2.Sub(b, a)
	for _, share := range &probes {
		if z.at(share) < l.height(r2.Add(a, r2.Scale(share, delta))) {
			return true
		}
	}
	return false
}

// clear reports whether the ray from a to b stays above the layer.
func (l *layer) clear(a, b r2.Vec, z profile) bool {
	delta := r2.Sub(b, a)
	x, y := newCrossings(a.X, delta.X, 1/delta.X, 0, l.cols-2), newCrossings(a.Y, delta.Y, 1/delta.Y, 0, l.rows-2)
	for from := 0.0; from < 1 && l.holds(x.cell, y.cell); {
		to := min(x.next, y.next, 1)
		c, u, v := l.cell(x.cell, y.cell), a.X-float64(x.cell), a.Y-float64(y.cell)
		gap := profile{z.start - c.at(u, v), z.rise - delta.X*(c.x+c.xy*v) - delta.Y*(c.y+c.xy*u), z.sag - c.xy*delta.X*delta.Y}
		if gap.part(span{from, to}).lowest() < 0 {
			return false
		}
		if from = to; x.next < y.next {
			x.advance()
		} else {
			y.advance()
		}
	}
	return true
}

// screened reports whether woods or buildings block the ray from a to b.
func (t *Terrain) screened(a, b r2.Vec, z profile) bool {
	s, ok := whole.clip(a, b, t.cover.box)
	if !ok || t.cover.tallest == 0 || z.lowest() > t.peak {
		return false
	}
	length := geo.Distance(a, b)
	indoors := span{windowDepth / length, 1 - windowDepth/length}
	gap := func(share float64) float64 { return z.at(share) - t.Height(geo.Lerp(a, b, share)) }
	var w walk
	w.start(&t.cover, a, b, s)
	for trees := 0.0; trees <= woodDepth; {
		m, s, ok := w.next(screens)
		if !ok {
			return false
		}
		height := float64(materials[m].height)
		if m >= lowestBuilding {
			s = span{max(s.from, indoors.from), min(s.to, indoors.to)}
			if s.from < s.to && min(gap(s.from), gap(s.to)) < height {
				return true
			}
			continue
		}
		n := math.Ceil((s.to - s.from) * length / 32)
		for k := 0.0; k < n; k++ {
			trees += (s.to - s.from) / n * length * shareBelow(gap(s.at(k/n))-height, gap(s.at((k+1)/n))-height)
		}
	}
	return true
}

// shareBelow returns the share of a straight line from a to b that is below zero.
func shareBelow(a, b float64) float64 {
	if (a < 0) != (b < 0) {
		return -min(a, b) / math.Abs(a-b)
	}
	if a < 0 {
		return 1
	}
	return 0
}
