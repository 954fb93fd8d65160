package route

import (
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
)

// The corridor is found over vertices. A vertex is a whole region, except where an avoided area touches it: there each node
// is a vertex of its own, numbered after the regions, so that what connects among vertices connects on the ground.

const (
	// hubDetour takes out of a cost across country what going by way of hubs adds to it.
	hubDetour = 0.92

	// The corridor takes in the ways that cost up to so much more than the cheapest. A block is the cost of crossing one.
	leastSlack = 0.5 // blocks
	mostSlack  = 2
	slackShare = 0.03 // of the cheapest
	roughSlack = 0.3  // of the roughness at each end, where a hub can be a costly way off the route
)

// vertex returns the vertex that holds a node.
func (s *search) vertex(n int32) int32 {
	region := s.sheet.nodes[n].region
	if s.touched(region) {
		return int32(len(s.sheet.regions)) + n
	}
	return region
}

// hub returns the node that stands for a vertex.
func (s *search) hub(v int32) int32 {
	if n := v - int32(len(s.sheet.regions)); n >= 0 {
		return n
	}
	return s.sheet.regions[v].hub
}

func (s *search) hubAt(v int32) r2.Vec {
	if n := v - int32(len(s.sheet.regions)); n >= 0 {
		return s.sheet.position(n)
	}
	return s.sheet.regions[v].at()
}

// markCorridor admits every block that a nearly cheapest way passes through, and reports whether there is any way.
func (s *search) markCorridor() bool {
	vertices := len(s.sheet.regions)
	if len(s.avoided) > 0 {
		vertices += len(s.sheet.nodes)
	}
	s.blocks.reset(len(s.sheet.firstRoad))
	s.findLanes()
	limit, ok := s.searchFromGoal(vertices)
	if !ok {
		return false
	}
	s.nodes.reset(len(s.sheet.nodes))
	s.seed(&s.onward, vertices, &s.start)
	for v, cost := s.onward.next(unreached); v != none; v, cost = s.onward.next(unreached) {
		s.admit(s.sheet.blockOf(s.hub(v)))
		for _, e := range s.crossings(v) {
			// A short cut that passes no hub looks dear from here, so the blocks alongside are admitted too.
			s.admit(s.sheet.blockOf(s.hub(e.to)))
			if s.fromGoal.closed(e.to) {
				if rest := s.fromGoal.label(e.to).cost; cost+e.cost+rest <= limit {
					s.onward.offer(e.to, v, cost+e.cost, 0)
				}
			}
		}
	}
	return true
}

// searchFromGoal settles the cost to the goal of every vertex that might be in the corridor, and returns the most that a way
// through the corridor may cost.
func (s *search) searchFromGoal(vertices int) (limit float32, ok bool) {
	s.seed(&s.fromGoal, vertices, &s.goal)

	// Avoided areas may seal off either end. A second search, from the start, finds that out without flooding the whole map.
	probing := len(s.avoided) > 0
	if probing {
		s.seed(&s.onward, vertices, &s.start)
	}
	limit = unreached
	for v, cost := s.fromGoal.next(limit); v != none; v, cost = s.fromGoal.next(limit) {
		for _, g := range s.start.gates {
			if s.vertex(g.node) == v {
				limit, probing = min(limit, s.widen(cost+s.gateToHub(g))), false
			}
		}
		for _, e := range s.crossings(v) {
			if l := s.fromGoal.label(e.to); cost+e.back < l.cost {
				s.fromGoal.offer(e.to, v, cost+e.back, s.estimate(s.hubAt(e.to), s.start.at))
			}
		}
		if probing {
			v, cost := s.onward.next(unreached)
			if v == none {
				return 0, false
			}
			probing = s.fromGoal.label(v).cost == unreached
			for _, e := range s.crossings(v) {
				s.onward.offer(e.to, v, cost+e.cost, 0)
			}
		}
	}
	return limit, limit != unreached
}

// widen adds to the cheapest cost over regions the slack that covers their error.
func (s *search) widen(cost float32) float32 {
	block := float32(blockSide * s.sheet.spacing * s.usualSlowness)
	slack := min(leastSlack*block+slackShare*cost, mostSlack*block+cost/1000) // the last term outgrows any rounding
	slack += roughSlack * (s.roughness(s.start.at) + s.roughness(s.goal.at))
	if len(s.threats) > 0 {
		// One look at a hub says little about the dead ground in its region.
		slack += block
	}
	return cost + slack
}

// roughness is what crossing a block of the surface at p costs over usual ground.
func (s *search) roughness(p r2.Vec) float32 {
	ground := s.sample(p, false)
	return float32(blockSide * s.sheet.spacing * max(s.stretch(ground, ground, 1)-s.usualSlowness, 0))
}

// seed starts a search over vertices from an end's gates.
func (s *search) seed(f *frontier, vertices int, e *end) {
	f.reset(vertices)
	for _, g := range e.gates {
		f.offer(s.vertex(g.node), none, s.gateToHub(g), 0)
	}
}

// gateToHub counts only half of the way from the gate, since a route need not pass the hub.
func (s *search) gateToHub(g gate) float32 {
	return g.cost + s.toHub(g.node)/2
}

// toHub estimates the cost between a node and the hub of its vertex.
func (s *search) toHub(n int32) float32 {
	region := s.sheet.nodes[n].region
	if s.touched(region) {
		return 0
	}
	cost := geo.Distance(s.sheet.position(n), s.sheet.regions[region].at())
	if !s.sheet.isRoad(n) {
		cost *= s.usualSlowness
	}
	return float32(cost)
}

// crossings returns the weighted edges from a vertex to others. The list lasts until the next call.
func (s *search) crossings(v int32) []edge {
	list := s.edgeList[:0]
	if n := v - int32(len(s.sheet.regions)); n >= 0 {
		list = s.appendOpenEdges(list, n)
		for i, e := range list {
			spoke := s.toHub(e.to)
			list[i] = edge{s.vertex(e.to), e.cost + spoke, e.back + spoke}
		}
	} else {
		borders := s.sheet.bordersOf(v)
		for _, border := range borders {
			if !s.touched(border.to) {
				list = append(list, border)
			}
		}
		if len(list) < len(borders) {
			list = s.appendEdgesToTouched(list, v)
		}
	}
	weight := s.vertexWeight(v)
	for i := range list {
		e, mean := &list[i], (weight+s.vertexWeight(list[i].to))/2
		e.cost, e.back = e.cost*mean, e.back*mean
	}
	s.edgeList = list
	return list
}

// appendEdgesToTouched appends the edges from a whole region to nodes that are vertices of their own.
func (s *search) appendEdgesToTouched(list []edge, region int32) []edge {
	var buffer [16]edge
	for n := range s.sheet.membersOf(region) {
		for _, e := range s.sheet.edges(buffer[:0], n) {
			if other := s.sheet.nodes[e.to].region; other != region && s.touched(other) {
				spoke := s.toHub(n)
				list = append(list, edge{s.vertex(e.to), e.cost + spoke, e.back + spoke})
			}
		}
	}
	return list
}

// vertexWeight is what the mode multiplies the cost of crossing a vertex by.
func (s *search) vertexWeight(v int32) float32 {
	hub := s.hub(v)
	weight := s.wayWeight(hub)
	if !s.sheet.isRoad(hub) && int(v) < len(s.sheet.regions) {
		weight *= hubDetour
	}
	if len(s.threats) > 0 && s.exposedOnce(s.hubAt(v), s.fromGoal.label(v)) {
		weight *= exposedWeight
	}
	return weight
}
