package route

import (
	"cmp"
	"iter"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

// noRoad is the class of a line that joins the graph as roads do, but runs across country.
const noRoad = terrain.Path + 1

// roadPoint is a node on a road's line.
type roadPoint struct {
	at    r2.Vec
	block int32
	class terrain.RoadClass // the best that meets here
	exit  bool              // linked to the posts around it
}

// traceRoads sets the sheet's road points, and returns the pairs of nodes that a road joins.
func (s *sheet) traceRoads() [][2]int32 {
	var pairs [][2]int32
	numbers := map[r2.Vec]int32{}
	visit := func(at r2.Vec, class terrain.RoadClass) int32 {
		n, ok := numbers[at]
		if !ok {
			n = int32(len(s.roadPoints))
			numbers[at] = n
			s.roadPoints = append(s.roadPoints, roadPoint{at: at, class: class})
		}
		s.roadPoints[n].class = min(s.roadPoints[n].class, class)
		return n
	}
	for _, road := range s.usableRoads() {
		last, sinceExit := int32(none), s.spacing
		for at := range divided(road.Line, s.spacing) {
			if !s.box.Contains(at) {
				last = none
				continue
			}
			n := visit(at, road.Class)
			if last != none && last != n {
				pairs = append(pairs, [2]int32{last, n})
				sinceExit += geo.Distance(s.roadPoints[last].at, at)
			}
			// Surveyed roads have points every few metres, and exits that close would add edges but no ways.
			end := at == road.Line[0] || at == road.Line[len(road.Line)-1]
			if end || sinceExit > 0.6*s.spacing && !road.Bridge && !road.Tunnel {
				s.roadPoints[n].exit, sinceExit = true, 0
			}
			last = n
		}
	}
	renumbered := s.sortRoadPoints()
	for i, pair := range pairs {
		pairs[i] = [2]int32{renumbered[pair[0]], renumbered[pair[1]]}
	}
	return pairs
}

// usableRoads returns the roads that touch the sheet and that its class may travel.
func (s *sheet) usableRoads() []terrain.RoadLine {
	if s.mobility == terrain.Ship {
		return nil
	}
	var roads []terrain.RoadLine
	for _, road := range s.terrain.Roads() {
		if (road.Class != terrain.Path || s.mobility == terrain.Foot) && overlap(road.Line.Bounds(), s.box) {
			roads = append(roads, road)
		}
	}
	for _, shape := range s.terrain.Shapes() {
		if shape.Kind == terrain.KindFord && overlap(shape.Bounds, s.box) {
			roads = appendFordApproaches(roads, shape)
		}
	}
	return roads
}

// appendFordApproaches appends lines out of a ford in every direction, since the lattice alone may miss so small a gap. Those
// that run along the river prove impassable.
func appendFordApproaches(roads []terrain.RoadLine, ford terrain.Shape) []terrain.RoadLine {
	const directions = 12
	center := ford.Bounds.Center()
	reach := geo.Distance(center, ford.Bounds.Max) + ford.Width/2 + 10
	for i := range directions {
		bank := r2.Add(center, r2.Scale(reach, (geo.Angle(i)*360/directions*geo.Degree).Direction()))
		roads = append(roads, terrain.RoadLine{Class: noRoad, Line: geo.Line{center, bank}})
	}
	return roads
}

// divided yields a line's points, and others between them so that none are more than step metres apart.
func divided(line geo.Line, step float64) iter.Seq[r2.Vec] {
	return func(yield func(r2.Vec) bool) {
		for i, b := range line {
			a := line[max(i-1, 0)]
			parts := int(geo.Distance(a, b)/step) + 1
			for part := 1; part < parts; part++ {
				if !yield(geo.Lerp(a, b, float64(part)/float64(parts))) {
					return
				}
			}
			if !yield(b) {
				return
			}
		}
	}
}

// sortRoadPoints orders the road points by block, and returns the node that each has become.
func (s *sheet) sortRoadPoints() []int32 {
	s.firstRoad = make([]int32, s.blockCols*s.blockRows+1)
	s.firstRoad[0] = s.posts
	for i := range s.roadPoints {
		p := &s.roadPoints[i]
		col, row := s.blockAt(p.at)
		p.block = int32(row*s.blockCols + col)
		s.firstRoad[p.block+1]++
	}
	for b := 1; b < len(s.firstRoad); b++ {
		s.firstRoad[b] += s.firstRoad[b-1]
	}
	next := slices.Clone(s.firstRoad)
	nodes, sorted := make([]int32, len(s.roadPoints)), make([]roadPoint, len(s.roadPoints))
	for i, p := range s.roadPoints {
		nodes[i] = next[p.block]
		next[p.block]++
		sorted[nodes[i]-s.posts] = p
	}
	s.roadPoints = sorted
	return nodes
}

// link prices the edges along roads, and those between each exit and the four posts around it.
func (s *sheet) link(pairs [][2]int32) {
	pairs = slices.Grow(pairs, 4*len(s.roadPoints))
	for i, p := range s.roadPoints {
		col, row := s.cell(p.at)
		for corner := 0; p.exit && corner < 4; corner++ {
			if post := s.post(col+corner%2, row+corner/2); post != none && s.nudges[post] != noFooting {
				pairs = append(pairs, [2]int32{s.posts + int32(i), post})
			}
		}
	}
	slices.SortFunc(pairs, func(a, b [2]int32) int { return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1])) })
	pairs = slices.DeleteFunc(slices.Compact(pairs), func(pair [2]int32) bool {
		return !s.passable(s.position(pair[0]), s.position(pair[1]))
	})

	// Each node's firstLink starts at the end of its links, and counts down as they are filled in.
	for _, pair := range pairs {
		s.nodes[pair[0]].firstLink++
		s.nodes[pair[1]].firstLink++
	}
	for n := 1; n < len(s.nodes); n++ {
		s.nodes[n].firstLink += s.nodes[n-1].firstLink
	}
	s.links = make([]edge, 2*len(pairs))
	add := func(from int32, e edge) {
		s.nodes[from].firstLink--
		s.links[s.nodes[from].firstLink] = e
	}
	for _, pair := range pairs {
		a, b, onRoad := s.position(pair[0]), s.position(pair[1]), s.isRoad(pair[1])
		cost, back := float32(s.legCost(a, b, onRoad)), float32(s.legCost(b, a, onRoad))
		add(pair[0], edge{pair[1], cost, back})
		add(pair[1], edge{pair[0], back, cost})
	}
}
