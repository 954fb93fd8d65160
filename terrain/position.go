package terrain

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/terrain/geo"
)

// Stance is what a position is for.
type Stance uint8

// The stances.
const (
	Hidden    Stance = iota // in dead ground or behind cover: the threat cannot see it
	HullDown                // sees the threat over something that hides the hull
	Overwatch               // sees the threat, from concealment if there is any
)

var stanceNames = names[Stance]{"stance", []string{"hidden", "hull-down", "overwatch"}}

func (s Stance) String() string { return stanceNames.name(s) }

// MarshalText returns the stance's name.
func (s Stance) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a stance's name, in any letter case.
func (s *Stance) UnmarshalText(text []byte) error { return stanceNames.parse(s, text) }

// PositionRequest asks for a place to stand against a threat.
type PositionRequest struct {
	Near     r2.Vec
	Radius   float64 // metres from Near
	Threat   r2.Vec
	Mobility Mobility
	Height   float64 // metres, of the vehicle or soldier
	Stance   Stance
	Taken    []r2.Vec // others' positions
	Spacing  float64  // metres to keep from each of them
}

const (
	threatHeight = 2.5 // metres: the threat is taken to be a vehicle
	hullShare    = 0.6 // of a vehicle's height
)

// exposure is how much of a vehicle the threat sees.
type exposure uint8

const (
	unseen exposure = iota
	turretSeen
	hullSeen
)

// candidate is a place to try, on a disc of radius 1.
type candidate struct {
	offset r2.Vec
	inner  int // the nearest of the candidates before it
}

// candidates spread evenly over the disc from the centre outwards, as a sunflower's seeds do.
var candidates = func() (seeds [64]candidate) {
	for i := range seeds {
		turn := geo.Angle(float64(i) * math.Pi * (3 - math.Sqrt(5)))
		p := r2.Scale(math.Sqrt(float64(i)/float64(len(seeds))), turn.Direction())
		seeds[i].offset = p
		for j := range i {
			if geo.Distance(p, seeds[j].offset) < geo.Distance(p, seeds[seeds[i].inner].offset) {
				seeds[i].inner = j
			}
		}
	}
	return seeds
}()

// FindPosition returns the best place that it finds for a stance, preferring those near the middle. It fails if it finds none
// with that stance. It tries a fixed number of places, so a smaller radius is searched more closely.
func (t *Terrain) FindPosition(r PositionRequest) (p r2.Vec, ok bool) {
	s := search{t, r, geo.Raised(r.Threat, t.Ground(r.Threat).Height+threatHeight)}
	var seen [len(candidates)]exposure
	best := math.Inf(1)
	for i, c := range &candidates {
		if r2.Norm2(c.offset) >= best*best {
			break
		}
		q := s.place(i)
		seen[i] = s.exposure(q)
		got := seen[i]
		if r.Stance != Hidden && seen[i]+seen[c.inner] == unseen+hullSeen && got != turretSeen {
			q, got = s.crest(q, s.place(c.inner), got)
		}
		if (got == unseen) != (r.Stance == Hidden) || r.Stance == HullDown && got != turretSeen || !s.free(q) {
			continue
		}
		if cost := geo.Distance(q, r.Near)/max(r.Radius, 1) + s.drawback(q, got); cost < best {
			p, ok, best = q, true, cost
		}
	}
	return p, ok
}

// search is one call of FindPosition.
type search struct {
	terrain *Terrain
	request PositionRequest
	threat  r3.Vec
}

func (s *search) place(i int) r2.Vec {
	return r2.Add(s.request.Near, r2.Scale(s.request.Radius, candidates[i].offset))
}

func (s *search) exposure(p r2.Vec) exposure {
	ground, r := s.terrain.Ground(p).Height, &s.request
	switch {
	case !s.terrain.Sight(geo.Raised(p, ground+r.Height), s.threat):
		return unseen
	case r.Stance == Hidden || s.terrain.Sight(geo.Raised(p, ground+hullShare*r.Height), s.threat):
		return hullSeen
	}
	return turretSeen
}

// crest looks between a place that is unseen and one that is in full view for where only the turret shows. Failing that, it
// returns a as it was.
func (s *search) crest(a, b r2.Vec, atA exposure) (r2.Vec, exposure) {
	near, far := a, b
	for range 5 {
		switch middle := geo.Lerp(near, far, 0.5); s.exposure(middle) {
		case turretSeen:
			if s.free(middle) {
				return middle, turretSeen
			}
			return a, atA
		case atA:
			near = middle
		default:
			far = middle
		}
	}
	return a, atA
}

// free reports whether p can be stood on, clear of the others.
func (s *search) free(p r2.Vec) bool {
	for _, other := range s.request.Taken {
		if geo.Distance(p, other) < s.request.Spacing {
			return false
		}
	}
	return s.terrain.Passable(s.request.Mobility, p, p)
}

// drawback weighs what is wrong with a position, against a cost of 1 for being at the edge of the search.
func (s *search) drawback(p r2.Vec, seen exposure) float64 {
	const (
		inTheOpen = 0.8
		inTheWay  = 0.4 // of traffic
		cutOff    = 1.5 // perhaps across a river
	)
	r, surface := &s.request, s.terrain.Ground(p).Surface
	var cost float64
	if seen == hullSeen && surface != Wood {
		cost += inTheOpen
	}
	if surface.Graded() && r.Mobility != Ship {
		cost += inTheWay
	}
	if s.terrain.Passable(r.Mobility, r.Near, r.Near) && !s.terrain.Passable(r.Mobility, r.Near, p) {
		cost += cutOff
	}
	return cost
}
