package route

import (
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
)

// admit adds a block to the corridor.
func (s *search) admit(block int32) {
	s.blocks.label(block).closed = true
	s.nodes.label(block * blockPosts) // opens the page, by which stepFrom knows the corridor
}

// followCorridor sets the path to the cheapest within the corridor, and returns its weighted cost.
func (s *search) followCorridor() float64 {
	sheet, f := s.sheet, &s.nodes
	lowest, highest := s.goal.gates[0].node, s.goal.gates[0].node
	for _, g := range s.goal.gates {
		lowest, highest = min(lowest, g.node), max(highest, g.node)
	}
	for _, g := range s.start.gates {
		f.offer(g.node, none, g.cost, s.estimate(sheet.position(g.node), s.goal.at))
	}
	var arrival *gate
	best := unreached
	for n, cost := f.next(best); n != none; n, cost = f.next(best) {
		for i := 0; n >= lowest && n <= highest && i < len(s.goal.gates); i++ {
			if g := &s.goal.gates[i]; g.node == n && cost+g.cost < best {
				arrival, best = g, cost+g.cost
			}
		}
		edges := sheet.linksOf(n)
		if s.touched(sheet.nodes[n].region) {
			s.edgeList = s.appendOpenEdges(s.edgeList[:0], n)
			edges = s.edgeList
		} else if !sheet.isRoad(n) {
			s.stepFrom(n, cost)
		}
		for _, e := range edges {
			if !s.blocks.closed(sheet.blockOf(e.to)) {
				continue
			}
			if l := f.label(e.to); cost+e.cost < l.cost && !l.closed {
				f.offer(e.to, n, cost+e.cost*s.edgeWeight(n, e.to, l), s.estimate(sheet.position(e.to), s.goal.at))
			}
		}
	}
	s.tracePath(arrival)
	return float64(best)
}

// stepFrom offers the posts around one that was reached at a cost. Most of a route's time goes here.
func (s *search) stepFrom(n int32, cost float32) {
	sheet, f := s.sheet, &s.nodes
	stride, place := &sheet.stride[uint32(n)%blockPosts], sheet.place(n)
	scale := float32(sheet.spacing * s.offRoadWeight())
	for d, step := range &sheet.nodes[n].steps {
		if step == 0 {
			continue
		}
		to := uint32(n + stride[d])
		page := f.pages[to/pageSize]
		if page == nil {
			continue
		}
		l, more := &page[to%pageSize], step.spacings()*scale
		if cost+more >= l.cost || l.closed {
			continue
		}
		if len(s.threats) > 0 && s.exposedOnce(sheet.position(int32(to)), l) {
			more *= exposedWeight
		}
		at := r2.Vec{X: place.X + float64(compass[d].x)*sheet.spacing, Y: place.Y + float64(compass[d].y)*sheet.spacing}
		f.offer(int32(to), n, cost+more, s.estimate(at, s.goal.at))
	}
}

// estimate is a cost that the way between two places cannot be under.
func (s *search) estimate(a, b r2.Vec) float32 {
	return float32(geo.Distance(a, b) * s.sheet.leastSlowness)
}

// tracePath sets the path by following parents back from the goal's gate.
func (s *search) tracePath(arrival *gate) {
	path := s.goal.appendWay(s.path[:0], arrival)
	n := arrival.node
	for {
		parent := s.nodes.label(n).parent
		w := waypoint{at: s.sheet.position(n)}
		if l := s.laneBetween(parent, n); l != nil {
			path = append(path, w, waypoint{l.out, byLane})
			w.at = l.in
		} else if s.sheet.class(n) != noRoad && s.sheet.class(parent) != noRoad {
			w.passage = byRoad
		}
		path = append(path, w)
		if parent == none {
			break
		}
		n = parent
	}
	departure := &s.start.gates[slices.IndexFunc(s.start.gates, func(g gate) bool { return g.node == n })]
	path[0].passage, path[len(path)-1].passage = arrival.passage, departure.passage
	way := len(path)
	path = s.start.appendWay(path, departure)
	slices.Reverse(path[way:])
	slices.Reverse(path)
	s.path = path
}
