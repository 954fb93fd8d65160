package terrain

import (
	"math"
	"math/bits"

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

// ray is a sight line on its way across the map.
type ray struct {
	cover *cover
	trees float64 // metres passed through so far

	// The piece in hand.
	layer        *layer
	a, b         r2.Vec // on the map
	start, delta r2.Vec // on the layer's grid
	z            profile
	length       float64 // metres
	indoors      span    // metres along it where a building blocks
}

func (t *Terrain) sight(from, to r3.Vec, drop float64) bool {
	ends := [2]r3.Vec{from, to}
	first := firstEnd(geo.Flat(from), geo.Flat(to))
	from, to = ends[first&1], ends[first&1^1]
	a, b := geo.Flat(from), geo.Flat(to)
	if a == b && from.Z > to.Z {
		from, to = to, from
	}
	squared := r2.Norm2(r2.Sub(b, a))
	z := profile{from.Z + graze, to.Z - from.Z - squared*drop, squared * drop}
	if !finite(z.start + z.rise) {
		return false
	}
	length := math.Sqrt(squared)
	var r ray
	r.cover = &t.cover
	if l, ga, gb := t.layers.single(a, b); l != nil && length <= l.straight {
		r.layer, r.a, r.b, r.start, r.delta, r.z = l, a, b, ga, r2.Sub(gb, ga), z
		r.length, r.indoors = length, span{windowDepth, length - windowDepth}
		return !r.buried() && r.clear()
	}
	return t.layers.every(a, b, whole, math.Inf(1), func(p piece) bool {
		r.z = z.part(p.span)
		if p.layer == nil {
			return r.z.lowest() >= 0
		}
		r.layer, r.a, r.b, r.start, r.delta = p.layer, geo.Lerp(a, b, p.span.from), geo.Lerp(a, b, p.span.to), p.a, r2.Sub(p.b, p.a)
		before := length * p.span.from
		r.length, r.indoors = length*p.span.to-before, span{windowDepth - before, length - windowDepth - before}
		return r.z.lowest() > p.layer.peak+t.tallest || !r.buried() && r.clear()
	})
}

func (r *ray) at(share float64) r2.Vec { return r2.Add(r.start, r2.Scale(share, r.delta)) }

// clear reports whether nothing blocks the piece. It tries each stride against its slab, and then looks closer at those that
// may meet cover or the ground.
func (r *ray) clear() bool {
	const batch = 64 // strides: a bit each
	l := r.layer
	strides := stridesOf(r.delta)
	each := 1 / float64(strides)
	halfX, halfY := r.delta.X*each/2, r.delta.Y*each/2
	for first := 0; first < strides; first += batch {
		var low, covered, bulge uint64
		n := min(strides-first, batch)
		share := (float64(first+n) - 0.5) * each
		for range n {
			s, top := l.slabAt(r.at(share))
			gap := r.z.at(share) - top
			if gap < -thicknessUnit*float64(s.thickness) {
				return false
			}
			// The ray sags, so it stays above its tangent.
			gap -= math.Abs((r.z.rise+2*share*r.z.sag)*each/2 - float64(s.x)*halfX - float64(s.y)*halfY)
			low = low<<1 | math.Float64bits(gap)>>63
			covered = covered<<1 | math.Float64bits(gap-canopyUnit*float64(s.canopy))>>63&min(uint64(s.canopy), 1)
			bulge = max(bulge, uint64(s.bulge)&-(low&1))
			share -= each
		}
		if first+n == strides && covered>>(n-1) != 0 && r.endsInThicket() {
			return false
		}
		for covered != 0 {
			if r.screened(nextRun(&covered, first, each)) {
				return false
			}
		}
		for low != 0 {
			if !r.skims(nextRun(&low, first, each), bulge) {
				return false
			}
		}
	}
	return true
}

// nextRun takes the lowest run of ones from a set of strides, and returns its span.
func nextRun(set *uint64, first int, each float64) span {
	from := bits.TrailingZeros64(*set)
	carried := *set + *set&-*set
	*set &= carried
	return span{float64(first+from) * each, float64(first+bits.TrailingZeros64(carried)) * each}
}

// skims reports whether a span stays above the ground. It samples where the ray crosses each column, or each row if it crosses
// more of those. Only where a sample clears by less than the ground can bulge does it solve the cells on either side.
func (r *ray) skims(s span, bulge uint64) bool {
	const margin = 2 // cells
	l := r.layer
	inner := grown(l.extent, -margin)
	major, minor, along, across := r.start.X, r.start.Y, r.delta.X, r.delta.Y
	majorStep, minorStep := 1, l.cols
	if math.Abs(across) > math.Abs(along) {
		major, minor, along, across, majorStep, minorStep = minor, major, across, along, minorStep, majorStep
	}
	if bulge == unbounded || math.Abs(along) < 1 || !inside(&inner, r.at(s.from)) || !inside(&inner, r.at(s.to)) {
		return r.solve(s)
	}
	perLine := 1 / along
	first, last := int(major+s.from*along), int(major+s.to*along)
	first, last = min(first, last), max(first, last)+1
	share := (float64(first) - major) * perLine
	slack := bulgeUnit*float64(bulge) + r.z.sag*perLine*perLine

	// The minor coordinate is in fixed point, and the ray's height goes by differences.
	const one = 1 << 32
	position, step := int((minor+share*across)*one), int(across*perLine*one)
	z, climb := r.z.at(share)-slack, r.z.at(share+perLine)-r.z.at(share)
	bend := 2 * r.z.sag * perLine * perLine
	heights := l.heights
	var doubt uint64
	for line := first; line <= last; line++ {
		i := line*majorStep + position>>32*minorStep
		near, far := heights[i], heights[i+minorStep]
		gap := z - float64(near) - float64(far-near)*(float64(uint32(position))*(1.0/one))
		if gap < -slack-rounding && line > first && line < last {
			return false
		}
		doubt = doubt<<1 | math.Float64bits(gap)>>63
		position, z, climb = position+step, z+climb, climb+bend
		// Bit k of doubt is the line k before this one. A doubtful line puts the cells on both sides of it in doubt.
		if line == last || doubt >= 1<<61 {
			for cells := doubt | doubt<<1; cells != 0; {
				back := nextRun(&cells, -1, 1)
				from, to := (float64(line)-back.from-major)*perLine, (float64(line)-back.to-major)*perLine
				if !r.solve(span{max(min(from, to), s.from), min(max(from, to), s.to)}) {
					return false
				}
			}
			doubt = 0
		}
	}
	return true
}

// solve reports whether a span stays above the ground. Within a cell, the gap between them is a quadratic.
func (r *ray) solve(s span) bool {
	l, z, d := r.layer, r.z, r.delta
	x, y := newCrossings(r.start.X, d.X, s.from, l.cols-2), newCrossings(r.start.Y, d.Y, s.from, l.rows-2)
	for from := s.from; from < s.to && l.holds(x.cell, y.cell); {
		to := min(x.next, y.next, s.to)
		c, u, v := l.corners(x.cell, y.cell).surface(), r.start.X-float64(x.cell), r.start.Y-float64(y.cell)
		gap := profile{z.start - c.at(u, v), z.rise - d.X*(c.x+c.xy*v) - d.Y*(c.y+c.xy*u), z.sag - c.xy*d.X*d.Y}
		if gap.part(span{from, to}).lowest() < 0 {
			return false
		}
		from = to
		stepNearer(&x, &y)
	}
	return true
}

// gap returns the metres from the ground up to the ray.
func (r *ray) gap(share float64) float64 { return r.z.at(share) - r.layer.height(r.at(share)) }
