package route_test

import (
	"math"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

// marchedCost prices a line by the terrain's own pace and slope every few metres, as a vehicle would drive it.
func marchedCost(ground *terrain.Terrain, m terrain.Mobility, line geo.Line) (cost float64) {
	for i, b := range line[1:] {
		length := geo.Distance(line[i], b)
		n, along := math.Ceil(length/6), r2.Scale(1/length, r2.Sub(b, line[i]))
		for k := range int(n) {
			g := ground.Ground(geo.Lerp(line[i], b, (float64(k)+0.5)/n))
			grade := min(max(r2.Dot(g.Slope, along), -m.MaxGrade()), m.MaxGrade())
			cost += length / n / m.Pace(g.Surface, grade)
		}
	}
	return cost
}

// oracle is a graph for gonum to search that owes nothing to the planner: an eight-way grid of 30 m with a node on the start,
// and every road, joined to the grid at each of its points. Grid nodes have positive numbers, and road points negative.
type oracle struct {
	ground   *terrain.Terrain
	mobility terrain.Mobility
	start    r2.Vec
	points   []r2.Vec
	links    map[int64][]int64
}

const (
	oracleStep = 30
	oracleSide = 1 << 16
)

func newOracle(ground *terrain.Terrain, m terrain.Mobility, start r2.Vec) *oracle {
	o := &oracle{ground: ground, mobility: m, start: start, links: map[int64][]int64{}}
	link := func(a, b int64) { o.links[a], o.links[b] = append(o.links[a], b), append(o.links[b], a) }
	ids := map[r2.Vec]int64{}
	id := func(p r2.Vec) int64 {
		if ids[p] == 0 {
			o.points = append(o.points, p)
			ids[p] = -int64(len(o.points))
			link(ids[p], o.gridNode(p))
		}
		return ids[p]
	}
	for _, road := range ground.Roads() {
		if road.Class == terrain.Path && m != terrain.Foot || geo.Distance(road.Line.Nearest(start), start) > 15e3 {
			continue
		}
		for i, b := range road.Line[1:] {
			last, parts := id(road.Line[i]), math.Ceil(geo.Distance(road.Line[i], b)/oracleStep)
			for k := 1.0; k < parts; k++ {
				next := id(geo.Lerp(road.Line[i], b, k/parts))
				link(last, next)
				last = next
			}
			link(last, id(b))
		}
	}
	return o
}

func (o *oracle) gridNode(p r2.Vec) int64 {
	col, row := math.Round((p.X-o.start.X)/oracleStep), math.Round((p.Y-o.start.Y)/oracleStep)
	return (int64(row)+oracleSide/2)*oracleSide + int64(col) + oracleSide/2
}

func (o *oracle) position(id int64) r2.Vec {
	if id < 0 {
		return o.points[-id-1]
	}
	return r2.Add(o.start, at(float64(id%oracleSide-oracleSide/2)*oracleStep, float64(id/oracleSide-oracleSide/2)*oracleStep))
}

func (o *oracle) From(id int64) graph.Nodes {
	var nodes []graph.Node
	add := func(to int64) {
		if o.ground.Passable(o.mobility, o.position(id), o.position(to)) {
			nodes = append(nodes, simple.Node(to))
		}
	}
	for _, to := range o.links[id] {
		add(to)
	}
	for i := int64(0); id >= 0 && i < 9; i++ {
		if i != 4 {
			add(id + (i/3-1)*oracleSide + i%3 - 1)
		}
	}
	return iterator.NewOrderedNodes(nodes)
}

func (o *oracle) Edge(from, to int64) graph.Edge {
	return simple.Edge{F: simple.Node(from), T: simple.Node(to)}
}

func (o *oracle) Weight(from, to int64) (float64, bool) {
	return marchedCost(o.ground, o.mobility, geo.Line{o.position(from), o.position(to)}), true
}

// cost returns the least cost from the start to a grid node, or infinity.
func (o *oracle) cost(goal int64) float64 {
	tree, _ := path.AStar(simple.Node(o.gridNode(o.start)), simple.Node(goal), o, func(a, b graph.Node) float64 {
		return geo.Distance(o.position(a.ID()), o.position(b.ID()))
	})
	return tree.WeightTo(goal)
}
