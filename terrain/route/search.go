package route

import (
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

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

	avoided avoidedAreas
	lanes   []lane
	threats []r3.Vec // their eyes

	start, goal end
	nearby      []neighbour
	edgeList    []edge

	blocks           frontier // not searched: closed says that a block is in the corridor, and fact that an avoided area touches it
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
			cost = s.weighWay(s.path)
		}
		if s.free(from, to) {
			if straight := s.legTo(from, to); s.weighLeg(from, straight) <= cost {
				s.path, err = append(s.path[:0], waypoint{at: from}, straight), nil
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

// legTo returns the waypoint that ends a straight leg, which counts as by road if it stays on one.
func (s *search) legTo(from, to r2.Vec) waypoint {
	if s.alongRoad(from, to) {
		return waypoint{to, byRoad}
	}
	return waypoint{at: to}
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
