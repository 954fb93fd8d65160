package route

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
)

const (
	// pocketRegions is the size under which a component may be only a yard or a ledge, with a way out that the lattice misses.
	pocketRegions = 12
	// pocketReach is how many metres such a way out may lead.
	pocketReach = 200
)

// end is a route's start or goal, and its ways onto the sheet.
type end struct {
	at      r2.Vec
	arrives bool // it is the goal, so its gates are priced towards it
	gates   []gate
	winding []waypoint // from the end to its winding gate, without that gate's node
}

// gate is a node that an end reaches.
type gate struct {
	node    int32
	cost    float32 // weighted
	passage passage
	winding bool // reached by the end's winding way, and not straight
}

// appendWay appends the points from the end up to a gate, without the gate's node.
func (e *end) appendWay(path []waypoint, g *gate) []waypoint {
	if g.winding {
		return append(path, e.winding...)
	}
	return append(path, waypoint{at: e.at})
}

// join finds the gates of both ends, and reports whether they share a component.
func (s *search) join(from, to r2.Vec) bool {
	s.start.at, s.goal.at, s.goal.arrives = from, to, true
	for _, reach := range [...]float64{1.25, longestEdge} {
		s.findGates(&s.start, reach)
		s.findGates(&s.goal, reach)
		if s.joined() {
			return true
		}
	}
	s.leavePocket(&s.start)
	s.leavePocket(&s.goal)
	return s.joined()
}

func (s *search) joined() bool {
	for _, a := range s.start.gates {
		for _, b := range s.goal.gates {
			if s.sheet.componentOf(a.node) == s.sheet.componentOf(b.node) {
				return true
			}
		}
	}
	return false
}

// enclosed reports whether an end is cut off wholly within the sheet, so that a wider sheet cannot help.
func (s *search) enclosed() bool {
	cut := func(g gate) bool { return s.sheet.components[s.sheet.componentOf(g.node)].cut }
	return !slices.ContainsFunc(s.start.gates, cut) || !slices.ContainsFunc(s.goal.gates, cut)
}

// findGates finds the nodes within so many spacings that an end reaches straight.
func (s *search) findGates(e *end, reach float64) {
	e.gates = e.gates[:0]
	roadsLeft := int(6 * reach) // a village has dozens of road points in reach, and the nearest few lead to the rest
	for _, n := range s.nearest(e.at, reach*s.sheet.spacing) {
		road, at := s.sheet.isRoad(n.node), s.sheet.position(n.node)
		if road && roadsLeft == 0 || !s.free(e.at, at) {
			continue
		}
		a, b := e.at, at
		if e.arrives {
			a, b = b, a
		}
		leg := waypoint{at: b}
		if road {
			leg = s.legTo(a, b)
			roadsLeft--
		}
		e.gates = append(e.gates, gate{node: n.node, cost: float32(s.weighLeg(a, leg)), passage: leg.passage})
	}
}

// nearest returns the nodes within so many metres of p, the nearest first.
func (s *search) nearest(p r2.Vec, metres float64) []neighbour {
	s.nearby = s.sheet.near(s.nearby[:0], p, metres)
	slices.SortFunc(s.nearby, func(a, b neighbour) int {
		return cmp.Or(cmp.Compare(a.distance2, b.distance2), cmp.Compare(a.node, b.node))
	})
	return s.nearby
}

// leavePocket gives an end whose gates lead nowhere far a winding way to a node that does, if there is one.
func (s *search) leavePocket(e *end) {
	size := func(n int32) int { return s.sheet.components[s.sheet.componentOf(n)].regions }
	largest := 0
	for _, g := range e.gates {
		largest = max(largest, size(g.node))
	}
	if largest >= pocketRegions {
		return
	}
	// The target only gives the thread its bearing: it ends at whichever node of the same component it first comes by.
	target := int32(none)
	for _, n := range s.nearest(e.at, max(pocketReach, longestEdge*s.sheet.spacing)) {
		if largest < pocketRegions && size(n.node) > largest && !s.insideAvoided(s.sheet.position(n.node)) {
			target, largest = n.node, size(n.node)
		}
	}
	if target == none {
		return
	}
	component := s.sheet.componentOf(target)
	arrived := func(p r2.Vec) (r2.Vec, bool) {
		s.nearby = s.sheet.near(s.nearby[:0], p, s.sheet.spacing/2)
		for _, n := range s.nearby {
			if at := s.sheet.position(n.node); s.sheet.componentOf(n.node) == component && s.free(p, at) {
				target = n.node
				return at, true
			}
		}
		return p, false
	}
	for _, g := range grains {
		if s.threadAt(g, e.at, s.sheet.position(target), float64(unreached), arrived) {
			e.winding = append(e.winding[:0], s.threadPath[:len(s.threadPath)-1]...)
			e.gates = append(e.gates, gate{node: target, cost: float32(s.weighWay(s.threadPath)), winding: true})
			return
		}
	}
}
