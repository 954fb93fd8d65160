package generate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

// road runs from one junction of the lattice to the next. A lane, or a road off the map, has no such ends.
type road struct {
	line     geo.Line
	class    terrain.RoadClass
	from, to int
}

// link is a step of road from one node to a neighbour.
type link struct {
	to    int32
	class terrain.RoadClass
	drawn bool
}

// surveyor finds the easy ways across the lattice.
type surveyor struct {
	*country
	toll    []float32 // metres that entering each node is worth avoiding; +Inf where no road may go
	links   [][]link
	ends    []bool // where a road must have a point
	cost    []float32
	parent  []int32
	reached []int32 // the last search to reach each node
	search  int32
}

// junction returns where roads meet at a node. It is off the lattice, so that they do not run ruler-straight.
func (c *country) junction(node int) r2.Vec {
	p, n := c.lattice.position(node), c.field(detours)
	return r2.Add(p, r2.Scale(170, r2.Vec{X: n.at(p, 1100), Y: (n + 1).at(p, 1100)}))
}

// layRoads builds the best roads first. Later ones share them where they can, which makes the junctions.
func (c *country) layRoads() {
	s := c.newSurveyor()
	towns := slices.DeleteFunc(slices.Clone(c.villages), func(v village) bool { return !v.town })
	if len(towns) == 0 {
		return
	}
	// Through roads lead off the map. In a country large enough for more than one town, the first two are highways.
	through := terrain.Highway
	if len(towns) == 1 {
		through = terrain.Main
	}
	hub := slices.MinFunc(towns, func(a, b village) int { return cmp.Compare(r2.Norm(a.center), r2.Norm(b.center)) })
	for _, out := range []r2.Vec{{X: -1}, {X: 1}, {Y: -1}, {Y: 1}} {
		aim := r2.Add(r2.Scale(c.half, out), r2.Scale(c.half*c.between(-0.5, 0.5), leftOf(out)))
		if c.ashore(aim) < 0 {
			continue
		}
		gate := s.openNear(aim)
		s.connect(hub.node, gate, through)
		last := c.junction(gate)
		if exit := r2.Add(last, r2.Scale(c.half-r2.Dot(last, out), out)); c.ashore(exit) > 200 && len(s.links[gate]) > 0 {
			c.addRoad(road{line: geo.Line{last, exit}, class: through})
			s.ends[gate] = true
		}
	}
	trunks, _ := neighbourPairs(towns, 3*townSpacing)
	for _, pair := range trunks {
		s.connect(pair[0], pair[1], terrain.Main)
	}
	near, further := neighbourPairs(c.villages, 4*villageSpacing)
	for _, pair := range near {
		s.connect(pair[0], pair[1], terrain.Minor)
	}
	for _, pair := range further {
		s.connect(pair[0], pair[1], terrain.Track)
	}
	s.draw()
}

func (c *country) newSurveyor() *surveyor {
	const bridgeToll = 600
	n := c.lattice.nodes()
	s := &surveyor{
		country: c, toll: make([]float32, n), links: make([][]link, n), ends: make([]bool, n),
		cost: make([]float32, n), parent: make([]int32, n), reached: make([]int32, n),
	}
	for node := range s.toll {
		switch p := c.junction(node); {
		case c.inset(p) < 10 || c.ashore(p) < 200:
			s.toll[node] = float32(math.Inf(1))
		case c.waters.near(p, 130):
			s.toll[node] = bridgeToll
		default:
			s.toll[node] = float32(150 * ramp((c.field(detours)+2).at(p, 900), -0.3, 0.5))
		}
	}
	for _, l := range c.lakes {
		for node := range c.lattice.within(around(l.center(), l.reach()+nodeSpacing)) {
			if l.distance(c.junction(node)) < nodeSpacing {
				s.toll[node] += 20 * bridgeToll
			}
		}
	}
	return s
}

// openNear returns the node nearest to p that a road can reach dry.
func (s *surveyor) openNear(p r2.Vec) int {
	best, least := 0, math.Inf(1)
	for node, toll := range s.toll {
		if cost := geo.Distance(p, s.lattice.position(node)) + 2*float64(toll); cost < least {
			best, least = node, cost
		}
	}
	return best
}

// neighbourPairs returns the nodes of places, up to so many metres apart, that have no third place between them. For the near
// pairs, none is nearer to both; they alone join all places up. For the further, none lies in the circle that they span.
func neighbourPairs(places []village, reach float64) (near, further [][2]int) {
	for i, a := range places {
		var others []village
		for _, b := range places {
			if b.node != a.node && geo.Distance(a.center, b.center) <= reach {
				others = append(others, b)
			}
		}
		for _, b := range places[:i] {
			apart := geo.Distance(a.center, b.center)
			if apart > reach {
				continue
			}
			nearest, spanned := true, true
			for _, third := range others {
				if da, db := geo.Distance(third.center, a.center), geo.Distance(third.center, b.center); third.node != b.node {
					nearest, spanned = nearest && max(da, db) >= apart, spanned && da*da+db*db >= apart*apart
				}
			}
			if nearest {
				near = append(near, [2]int{a.node, b.node})
			} else if spanned {
				further = append(further, [2]int{a.node, b.node})
			}
		}
	}
	return near, further
}

func (s *surveyor) link(from, to int) *link {
	for i := range s.links[from] {
		if l := &s.links[from][i]; int(l.to) == to {
			return l
		}
	}
	return nil
}

// connect builds a road along the cheapest way between two nodes, by A*.
func (s *surveyor) connect(from, to int, class terrain.RoadClass) {
	goal := s.lattice.position(to)
	s.search++
	s.cost[from], s.reached[from] = 0, s.search
	open := frontier{{node: int32(from)}}
	for len(open) > 0 {
		node := open.pop()
		if node == to {
			for ; node != from; node = int(s.parent[node]) {
				if parent := s.parent[node]; s.link(node, int(parent)) == nil {
					s.links[node] = append(s.links[node], link{to: parent, class: class})
					s.links[parent] = append(s.links[parent], link{to: int32(node), class: class})
				}
			}
			return
		}
		if s.reached[node] == -s.search {
			continue
		}
		s.reached[node] = -s.search
		for next, run := range s.lattice.neighbours(node) {
			cost := s.cost[node] + s.step(node, next, run)
			if cost <= math.MaxFloat32 && s.reached[next] != -s.search && (s.reached[next] != s.search || cost < s.cost[next]) {
				s.cost[next], s.parent[next], s.reached[next] = cost, int32(node), s.search
				open.push(next, cost+float32(0.8*geo.Distance(s.lattice.position(next), goal)))
			}
		}
	}
}

// step returns the cost, in metres of level road, of going to a neighbouring node.
func (s *surveyor) step(from, to int, run float64) float32 {
	const easyGrade = 0.04
	if s.link(from, to) != nil {
		return float32(0.8 * run)
	}
	// Two diagonals would cross between nodes, where there can be no junction.
	if turn := to%s.lattice.side - from%s.lattice.side; run > nodeSpacing && s.link(from+turn, to-turn) != nil {
		return float32(math.Inf(1))
	}
	grade := float64(s.relief[to]-s.relief[from]) / run / easyGrade
	return float32(run*(1+grade*grade)) + s.toll[to]
}

// draw joins the links into smooth roads between junctions.
func (s *surveyor) draw() {
	ends := s.ends
	for node, links := range s.links {
		ends[node] = ends[node] || len(links) != 2 || links[0].class != links[1].class
	}
	for _, v := range s.villages {
		ends[v.node] = true
	}
	for start, links := range s.links {
		for i := range links {
			if !ends[start] || links[i].drawn {
				continue
			}
			line, last, node := geo.Line{s.junction(start)}, start, int(links[i].to)
			for !ends[node] {
				next := s.links[node][0].to
				if int(next) == last {
					next = s.links[node][1].to
				}
				line, last, node = append(line, s.junction(node)), node, int(next)
			}
			s.link(node, last).drawn = true
			s.addRoad(road{smoothed(append(line, s.junction(node))), links[i].class, start, node})
		}
	}
}

func (c *country) addRoad(r road) {
	c.roads = append(c.roads, r)
	c.built.add(r.line, 10)
}
