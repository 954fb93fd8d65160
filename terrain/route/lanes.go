package route

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
)

// lane is a straight way between two avoided areas, such as a breach in a minefield, that may be too narrow for the lattice.
// It serves as one more edge between the nodes outside its two mouths. Each direction is a lane of its own.
type lane struct {
	from int32
	edge
	in, out r2.Vec
}

// mouth is the middle of a narrow gap between two areas.
type mouth struct {
	at, across r2.Vec
}

// findLanes looks between every two avoided areas that come close.
func (s *search) findLanes() {
	s.lanes = s.lanes[:0]
	widest := 1.5 * s.sheet.spacing
	for i, a := range s.avoided {
		around := grow(a.box, widest)
		for _, b := range s.avoided[i+1:] {
			if b.box.Min.X > around.Max.X {
				break
			} else if !overlap(around, b.box) {
				continue
			}
			var buffer [8]mouth
			mouths := s.appendMouths(s.appendMouths(buffer[:0], a.area, b.area, widest), b.area, a.area, widest)
			for j, m := range mouths {
				s.addLane(m.at, m.at, left(m.across))
				for _, other := range mouths[:j] {
					s.addLane(m.at, other.at, r2.Sub(other.at, m.at))
				}
			}
		}
	}
	slices.SortStableFunc(s.lanes, func(a, b lane) int { return cmp.Compare(a.from, b.from) })
}

// lanesFrom returns the lanes that start at a node.
func (s *search) lanesFrom(n int32) []lane {
	first, _ := slices.BinarySearchFunc(s.lanes, n, func(l lane, n int32) int { return cmp.Compare(l.from, n) })
	end := first
	for end < len(s.lanes) && s.lanes[end].from == n {
		end++
	}
	return s.lanes[first:end]
}

// appendMouths appends, up to the list's capacity, the gaps between the corners of one area and the sides of another.
func (s *search) appendMouths(mouths []mouth, corners, sides geo.Area, widest float64) []mouth {
	for _, corner := range corners {
		facing := geo.Line{sides[len(sides)-1], sides[0]}.Nearest(corner)
		if p := geo.Line(sides).Nearest(corner); geo.Distance(p, corner) < geo.Distance(facing, corner) {
			facing = p
		}
		m, gap := mouth{geo.Lerp(corner, facing, 0.5), r2.Sub(facing, corner)}, geo.Distance(corner, facing)
		known := func(other mouth) bool { return geo.Distance(other.at, m.at) < gap }
		if gap > 1 && gap < widest && len(mouths) < cap(mouths) && !slices.ContainsFunc(mouths, known) && s.free(m.at, m.at) {
			mouths = append(mouths, m)
		}
	}
	return mouths
}

func (s *search) addLane(a, b, direction r2.Vec) {
	const runUp = 3 * clearance // metres outside each mouth
	beyond := r2.Scale(runUp, r2.Unit(direction))
	a, b = r2.Sub(a, beyond), r2.Add(b, beyond)
	if !s.free(a, b) {
		return
	}
	from, to := s.nodeInView(a), s.nodeInView(b)
	if from == none || to == none || from == to {
		return
	}
	approaches := s.legCost(s.sheet.position(from), a, false) + s.legCost(b, s.sheet.position(to), false)
	cost := float32(approaches + s.legCost(a, b, false))
	s.lanes = append(s.lanes, lane{from, edge{to, cost, cost}, a, b}, lane{to, edge{from, cost, cost}, b, a})
}

// nodeInView returns the nearest node that can be reached straight from p, of those that are vertices of their own.
func (s *search) nodeInView(p r2.Vec) int32 {
	for _, n := range s.nearest(p, 1.5*s.sheet.spacing) {
		if s.touched(s.sheet.nodes[n.node].region) && s.free(p, s.sheet.position(n.node)) {
			return n.node
		}
	}
	return none
}

// appendOpenEdges appends the edges of a node near an avoided area: those that keep out of it, and its lanes.
func (s *search) appendOpenEdges(list []edge, n int32) []edge {
	var buffer [16]edge
	at := s.sheet.position(n)
	var few [4]avoided
	near := s.avoided.appendNear(few[:0], grow(r2.Box{Min: at, Max: at}, longestEdge*s.sheet.spacing))
	for _, e := range s.sheet.edges(buffer[:0], n) {
		if len(near) == 0 || !near.entered(at, s.sheet.position(e.to)) {
			list = append(list, e)
		}
	}
	for _, l := range s.lanesFrom(n) {
		list = append(list, l.edge)
	}
	return list
}

// laneBetween returns the lane that a path from one node to the next must take, if it cannot go straight.
func (s *search) laneBetween(from, to int32) *lane {
	var best *lane
	lanes := s.lanesFrom(from)
	for i := range lanes {
		if l := &lanes[i]; l.to == to && (best == nil || l.cost < best.cost) {
			best = l
		}
	}
	if best == nil || s.free(s.sheet.position(from), s.sheet.position(to)) {
		return nil
	}
	return best
}
