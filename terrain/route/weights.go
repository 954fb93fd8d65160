package route

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

// A mode's preferences multiply costs while a route is being found. No weight is under 1, so estimates stay low enough.

// roadWeights are those of ByRoad.
var roadWeights = [...]float32{terrain.Highway: 1, terrain.Main: 1, terrain.Minor: 1.15, terrain.Track: 1.5, terrain.Path: 1.5}

const (
	verge         = 8 // ByRoad's weight off the road
	exposedWeight = 4 // Concealed's weight in sight of a threat

	threatReach   = 6000 // metres
	threatSpacing = 100  // metres; threats that are closer together count as one
	mostThreats   = 16
	eyeHeight     = 2.5 // metres, of a threat
)

func (s *search) offRoadWeight() float64 {
	if s.request.Mode == ByRoad && s.mobility != terrain.Ship {
		return verge
	}
	return 1
}

// wayWeight is the weight of the road or the open country that a node is on.
func (s *search) wayWeight(n int32) float32 {
	switch {
	case s.request.Mode != ByRoad:
		return 1
	case s.sheet.class(n) != noRoad:
		return roadWeights[s.sheet.class(n)]
	}
	return float32(s.offRoadWeight())
}

// edgeWeight is the weight of the edge from one node to another, which has the label l.
func (s *search) edgeWeight(from, to int32, l *label) float32 {
	weight := max(s.wayWeight(from), s.wayWeight(to))
	if len(s.threats) > 0 && s.exposedOnce(s.sheet.position(to), l) {
		weight *= exposedWeight
	}
	return weight
}

// weigh returns the weighted cost of a leg across country.
func (s *search) weigh(a, b r2.Vec) float64 { return s.weighLeg(a, waypoint{at: b}) }

func (s *search) weighLeg(from r2.Vec, to waypoint) float64 {
	cost := s.legCost(from, to.at, to.passage == byRoad)
	if to.passage != byRoad {
		cost *= s.offRoadWeight()
	}
	if len(s.threats) > 0 {
		looks, seen := int(geo.Distance(from, to.at)/sampleStep)+1, 0
		for i := range looks {
			if s.exposed(geo.Lerp(from, to.at, (float64(i)+0.5)/float64(looks))) {
				seen++
			}
		}
		cost *= 1 + (exposedWeight-1)*float64(seen)/float64(looks)
	}
	return cost
}

func (s *search) weighWay(way []waypoint) (cost float64) {
	for i := 1; i < len(way); i++ {
		cost += s.weighLeg(way[i-1].at, way[i])
	}
	return cost
}

// noteThreats keeps the threats nearest to the straight way, which bounds the sight lines that each node costs.
func (s *search) noteThreats() {
	s.threats = s.threats[:0]
	if s.request.Mode != Concealed {
		return
	}
	for _, p := range s.request.Threats {
		s.threats = append(s.threats, geo.Raised(p, s.terrain.Ground(p).Height+eyeHeight))
	}
	off := func(t r3.Vec) float64 {
		return geo.Distance(geo.Flat(t), geo.NearestOnSegment(s.request.From, s.request.To, geo.Flat(t)))
	}
	slices.SortStableFunc(s.threats, func(a, b r3.Vec) int { return cmp.Compare(off(a), off(b)) })
	kept := s.threats[:0]
	for _, t := range s.threats {
		beside := func(k r3.Vec) bool { return geo.Distance(geo.Flat(k), geo.Flat(t)) < threatSpacing }
		if len(kept) < mostThreats && !slices.ContainsFunc(kept, beside) {
			kept = append(kept, t)
		}
	}
	s.threats = kept
}

// exposed reports whether any threat would see the mover at p.
func (s *search) exposed(p r2.Vec) bool {
	height := 2.5
	if s.mobility == terrain.Foot {
		height = 1.5
	}
	top := geo.Raised(p, s.terrain.Ground(p).Height+height)
	for _, t := range s.threats {
		if r2.Norm2(r2.Sub(p, geo.Flat(t))) < threatReach*threatReach && s.terrain.Sight(top, t) {
			return true
		}
	}
	return false
}

// exposedOnce is exposed, remembered in a label.
func (s *search) exposedOnce(p r2.Vec, l *label) bool {
	if l.fact == unknown {
		l.fact = factOf(s.exposed(p))
	}
	return l.fact == yes
}
