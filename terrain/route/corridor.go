package route

import (
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
)

// The corridor is found over vertices. A vertex is a whole region, except where an avoided area touches it: there each node
// is a vertex of its own, numbered after the regions, so that what connects among vertices connects on the ground.

var (
	// hubDetour takes out of a cost across country what going by way of hubs adds to it.
	hubDetour  = float32(0.92)
	slackShare = float32(0.05)
	slackLeast = float32(0.6)
	slackMost  = float32(5)
)

// vertex returns the vertex that holds a node.
func (s *search) vertex(n int32) int32 {
	region := s.sheet.nodes[n].region
	if s.touched(region) {
		return int32(len(s.sheet.regions)) + n
	}
	return region
}

// hub returns the node that stands for a vertex, and its position.
func (s *search) hub(v int32) (int32, r2.Vec) {
	if n := v - int32(len(s.sheet.regions)); n >= 0 {
		return n, s.sheet.position(n)
	}
	r := &s.sheet.regions[v]
	return r.hub, r.at()
}

// markCorridor closes, in the onward frontier, every vertex on a nearly cheapest way. It reports whether there is any way.
func (s *search) markCorridor() bool {
	vertices := len(s.sheet.regions)
	if len(s.avoided) > 0 {
		vertices += len(s.sheet.nodes)
		s.blocks.reset(len(s.sheet.firstRoad))
	}
	s.findLanes()
	limit, ok := s.searchFromGoal(vertices)
	if !ok {
		return false
	}
	s.seed(&s.onward, vertices, &s.start, s.start.at, 0)
	for v, cost := s.onward.next(unreached); v != none; v, cost = s.onward.next(unreached) {
		for _, e := range s.crossings(v) {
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
	s.seed(&s.fromGoal, vertices, &s.goal, s.start.at, 1)

	// Avoided areas may seal off either end. A second search, from the start, finds that out without flooding the whole map.
	probing := len(s.avoided) > 0
	if probing {
		s.seed(&s.onward, vertices, &s.start, s.goal.at, 1)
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
				_, at := s.hub(e.to)
				s.fromGoal.offer(e.to, v, cost+e.back, s.estimate(at, s.start.at))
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
	block := float32(blockSide * s.sheet.spacing * s.usualSlowness())
	slack := min(slackLeast*block+slackShare*cost, slackMost*block+0.001*cost)
	if len(s.threats) > 0 {
		// One look at a hub says little about the dead ground in its region.
		slack = 3*slack + 0.15*cost
	}
	return cost + slack
}

// seed starts a search over vertices from an end's gates.
func (s *search) seed(f *frontier, vertices int, e *end, toward r2.Vec, greed float32) {
	f.reset(vertices)
	for _, g := range e.gates {
		v := s.vertex(g.node)
		_, at := s.hub(v)
		f.offer(v, none, s.gateToHub(g), greed*s.estimate(at, toward))
	}
}

func (s *search) gateToHub(g gate) float32 {
	return g.cost + s.toHub(g.node)/2
}

// toHub estimates the cost between a node and the hub of its vertex.
func (s *search) toHub(n int32) float32 {
	_, hub := s.hub(s.vertex(n))
	cost := geo.Distance(s.sheet.position(n), hub)
	if !s.sheet.isRoad(n) {
		cost *= s.usualSlowness()
	}
	return float32(cost)
}

// crossings returns the weighted edges from a vertex to others. The list lasts until the next call.
func (s *search) crossings(v int32) []edge {
	sheet, list := s.sheet, s.edgeList[:0]
	if n := v - int32(len(sheet.regions)); n >= 0 {
		list = s.appendNodeCrossings(list, n, v)
	} else {
		byNode := false
		for _, border := range sheet.bordersOf(v) {
			if s.touched(border.to) {
				byNode = true
			} else {
				list = append(list, border)
			}
		}
		if r := &sheet.regions[v]; byNode {
			first, end := sheet.members(r.block, sheet.isRoad(r.hub))
			for n := first; n < end; n++ {
				if sheet.nodes[n].region == v {
					list = s.appendNodeCrossings(list, n, v)
				}
			}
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

// appendNodeCrossings appends the edges from a node of vertex v that start or end at a node that is its own vertex.
func (s *search) appendNodeCrossings(list []edge, n, v int32) []edge {
	var buffer [16]edge
	regions := int32(len(s.sheet.regions))
	for _, e := range s.appendOpenEdges(buffer[:0], n) {
		to := s.vertex(e.to)
		if v < regions && to < regions {
			continue
		}
		spokes := s.toHub(n) + s.toHub(e.to)
		list = append(list, edge{to, e.cost + spokes, e.back + spokes})
	}
	return list
}

// vertexWeight is what the mode multiplies the cost of crossing a vertex by.
func (s *search) vertexWeight(v int32) float32 {
	hub, at := s.hub(v)
	weight := s.wayWeight(hub)
	if !s.sheet.isRoad(hub) && int(v) < len(s.sheet.regions) {
		weight *= hubDetour
	}
	if len(s.threats) > 0 && s.exposedOnce(at, s.fromGoal.label(v)) {
		weight *= exposedWeight / 2
	}
	return weight
}
