package route

import (
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

const (
	// shortRoute is the most metres between ends for which ways finer than the sheet's are looked for.
	shortRoute = 300
	// standingReach is the most metres that an end moves to find standing ground.
	standingReach = 50
)

// search is the work on one request. Its buffers serve the next.
type search struct {
	mover
	request Request
	atlas   *atlas
	sheet   *sheet

	avoided []avoided
	lanes   []lane
	threats []threat

	start, goal end
	nearby      []neighbour
	edgeList    []edge

	blocks           frontier // only for its facts: whether an avoided area touches a block
	fromGoal, onward frontier // over regions
	nodes            frontier
	cells            frontier // of a thread's grid

	route        []waypoint // so far
	path, spare  []waypoint // the part being found and shaped
	threadPath   []waypoint
	runningCosts []float64
}

func (s *search) standEnds() (from, to r2.Vec, err error) {
	from, ok := s.terrain.NearestPassable(s.mobility, s.request.From, standingReach)
	if !ok {
		return from, to, errStart
	}
	if to, ok = s.terrain.NearestPassable(s.mobility, s.request.To, standingReach); !ok {
		return from, to, errGoal
	}
	if s.insideAvoided(to) {
		exits := s.exits(to)
		if len(exits) == 0 || geo.Distance(exits[0], to) > standingReach {
			return from, to, errAvoided
		}
		to = exits[0]
	}
	return from, to, nil
}

// travel adds the way between two standing places to the route.
func (s *search) travel(from, to r2.Vec) error {
	cost, err := s.overSheets(from, to)

	// Over a short way the sheet may be too coarse: it may step round the far side of a house, or find no gap at all.
	if geo.Distance(from, to) <= shortRoute {
		if err == nil {
			s.straighten()
			cost = s.weighPath()
		}
		if s.free(from, to) {
			if s.weigh(from, to) <= cost {
				s.path, err = append(s.path[:0], waypoint{at: from}, waypoint{at: to}), nil
			}
		} else if s.thread(from, to, cost) {
			err = nil
		}
	}
	if err != nil {
		return err
	}
	s.smooth()
	s.route = append(s.route, s.path[1:]...)
	return nil
}

// overSheets sets the path to the best on the finest sheet that has one, and returns its weighted cost.
func (s *search) overSheets(from, to r2.Vec) (cost float64, err error) {
	for sheet := range s.atlas.sheets(s.mobility, from, to) {
		s.sheet, err = sheet, errCutOff
		if s.join(from, to) {
			if s.markCorridor() {
				return s.followCorridor(), nil
			}
			err = errAvoided
		} else if s.enclosed() {
			break
		}
	}
	if err != nil && len(s.avoided) > 0 && s.reachableIgnoringAvoided(from, to) {
		err = errAvoided
	}
	return float64(unreached), err
}

func (s *search) reachable(from, to r2.Vec) bool {
	for sheet := range s.atlas.sheets(s.mobility, from, to) {
		if s.sheet = sheet; s.join(from, to) {
			return true
		} else if s.enclosed() {
			break
		}
	}
	return geo.Distance(from, to) <= shortRoute && (s.free(from, to) || s.thread(from, to, float64(unreached)))
}

func (s *search) reachableIgnoringAvoided(from, to r2.Vec) bool {
	avoided := s.avoided
	defer func() { s.avoided = avoided }()
	s.avoided = nil
	return s.reachable(from, to)
}

// followCorridor sets the path to the cheapest within the corridor, and returns its weighted cost.
func (s *search) followCorridor() float64 {
	sheet, f := s.sheet, &s.nodes
	f.reset(len(sheet.nodes))
	for _, g := range s.start.gates {
		f.offer(g.node, none, g.cost, s.estimate(sheet.position(g.node), s.goal.at))
	}
	var arrival *gate
	best := unreached
	plain := s.request.Mode == Fastest
	for n, cost := f.next(best); n != none; n, cost = f.next(best) {
		for i := range s.goal.gates {
			if g := &s.goal.gates[i]; g.node == n && cost+g.cost < best {
				arrival, best = g, cost+g.cost
			}
		}
		region := sheet.nodes[n].region
		wary := s.touched(region)
		if wary {
			s.edgeList = s.appendOpenEdges(s.edgeList[:0], n)
		} else {
			s.edgeList = sheet.edges(s.edgeList[:0], n)
		}
		for _, e := range s.edgeList {
			if (wary || sheet.nodes[e.to].region != region) && !s.onward.closed(s.vertex(e.to)) {
				continue
			}
			l := f.label(e.to)
			if cost+e.cost >= l.cost || l.closed {
				continue
			}
			if !plain {
				e.cost *= s.edgeWeight(n, e.to, l)
			}
			f.offer(e.to, n, cost+e.cost, s.estimate(sheet.position(e.to), s.goal.at))
		}
	}
	s.tracePath(arrival)
	return float64(best)
}

// estimate is a cost that the way between two places cannot be under.
func (s *search) estimate(a, b r2.Vec) float32 {
	distance := geo.Distance(a, b)
	if len(s.sheet.roadPoints) == 0 {
		distance *= s.usualSlowness()
	}
	return float32(distance)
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

// finish turns the waypoints into a route that the caller owns.
func (s *search) finish() Route {
	points := slices.CompactFunc(s.route, func(a, b waypoint) bool { return a.at == b.at })
	if len(points) == 1 {
		points = append(points, points[0])
	}
	route := Route{Line: make(geo.Line, len(points)), OnRoad: make([]bool, len(points)-1)}
	route.Line[0] = points[0].at
	for i, w := range points[1:] {
		onRoad := w.passage == byRoad || s.alongRoad(points[i].at, w.at)
		route.Line[i+1], route.OnRoad[i] = w.at, onRoad
		route.Cost += s.legCost(points[i].at, w.at, onRoad)
	}
	return route
}

// alongRoad reports whether a straight leg stays on a road.
func (s *search) alongRoad(a, b r2.Vec) bool {
	if s.mobility == terrain.Ship {
		return false
	}
	n := int(geo.Distance(a, b)/sampleStep) + 2
	for i := range n + 1 {
		if !paved(s.terrain.Ground(geo.Lerp(a, b, float64(i)/float64(n))).Surface) {
			return false
		}
	}
	return true
}
