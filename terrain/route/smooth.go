package route

import (
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
)

const (
	// clearance is the metres that a leg across country keeps from obstacles, where there is room.
	clearance = 3
	// straightening is how much dearer a straight leg may be than the bends that it replaces.
	straightening = 1.015
)

// smooth shapes the path for driving.
func (s *search) smooth() {
	s.straighten()
	if s.keepClear() {
		s.straighten()
	}
	s.round()
}

// straighten replaces runs of legs across country with single legs, and drops points that only divide a straight road.
func (s *search) straighten() {
	path := s.path
	costs := append(s.runningCosts[:0], 0)
	for i := 1; i < len(path); i++ {
		cost := costs[i-1]
		if path[i].passage == acrossCountry {
			cost += s.weigh(path[i-1].at, path[i].at)
		}
		costs = append(costs, cost)
	}
	out := append(s.spare[:0], path[0])
	for i := 0; i < len(path)-1; {
		last := i + 1
		for last+1 < len(path) && path[last+1].passage == path[i+1].passage {
			last++
		}
		for i < last {
			if path[i+1].passage != acrossCountry {
				i = s.alongStraightRoad(i, last)
			} else {
				i = s.longestShortcut(i, last, costs)
			}
			out = append(out, path[i])
		}
	}
	s.path, s.spare, s.runningCosts = out, path, costs
}

// alongStraightRoad returns the furthest point, up to last, before the road from point i bends.
func (s *search) alongStraightRoad(i, last int) int {
	const offLine = 0.001 // metres
	from, j := s.path[i].at, i+1
	for j < last && geo.Distance(geo.NearestOnSegment(from, s.path[j+1].at, s.path[j].at), s.path[j].at) < offLine {
		j++
	}
	if j > i+1 && !s.free(from, s.path[j].at) {
		return i + 1
	}
	return j
}

// longestShortcut returns a far point, up to last, that is best reached straight from point i. It gallops and then halves
// back, so the work follows the length of the leg and not its square.
func (s *search) longestShortcut(i, last int, costs []float64) int {
	good, bad := i+1, last+1
	for j := min(i+2, last); j > good; j = min(i+3*(j-i), last) {
		if !s.shortcut(i, j, costs) {
			bad = j
			break
		}
		good = j
	}
	for bad-good > 1+(good-i)/4 {
		if j := (good + bad) / 2; s.shortcut(i, j, costs) {
			good = j
		} else {
			bad = j
		}
	}
	return good
}

// shortcut reports whether going straight between two points of the path is as good as following it.
func (s *search) shortcut(i, j int, costs []float64) bool {
	a, b := s.path[i].at, s.path[j].at
	if !s.free(a, b) || s.weigh(a, b) > straightening*(costs[j]-costs[i]) {
		return false
	}
	if s.roomy(a, b) {
		return true
	}
	for k := i; k < j; k++ {
		if !s.roomy(s.path[k].at, s.path[k+1].at) {
			return true
		}
	}
	return false
}

func left(v r2.Vec) r2.Vec { return r2.Vec{X: -v.Y, Y: v.X} }

// flank returns the line beside a leg, so many metres to its left. It is short of both ends, which may be by an obstacle
// because they were asked for there.
func flank(a, b r2.Vec, metres float64) (r2.Vec, r2.Vec) {
	length := geo.Distance(a, b)
	side, trim := r2.Scale(metres/length, left(r2.Sub(b, a))), min(clearance/length, 0.5)
	return r2.Add(geo.Lerp(a, b, trim), side), r2.Add(geo.Lerp(a, b, 1-trim), side)
}

// roomy reports whether a leg has its clearance on both sides.
func (s *search) roomy(a, b r2.Vec) bool {
	return a == b || s.free(flank(a, b, clearance)) && s.free(flank(a, b, -clearance))
}

// keepClear bends legs across country away from what they graze, and reports whether it bent any.
func (s *search) keepClear() bool {
	out := append(s.spare[:0], s.path[0])
	for i, w := range s.path[1:] {
		if w.passage == acrossCountry {
			out = s.appendBends(out, s.path[i].at, w.at, 4)
		}
		out = append(out, w)
	}
	s.path, s.spare = out, s.path
	return len(s.path) > len(s.spare)
}

// appendBends appends the points by which a leg passes clear of obstacles, dividing it at most depth times over.
func (s *search) appendBends(out []waypoint, a, b r2.Vec, depth int) []waypoint {
	if depth == 0 || geo.Distance(a, b) < 2*clearance {
		return out
	}
	for _, side := range [...]float64{clearance, -clearance} {
		p, q := flank(a, b, side)
		if s.free(p, q) {
			continue
		}
		graze := geo.NearestOnSegment(a, b, s.firstObstacle(p, q))
		away := r2.Scale(-side/geo.Distance(a, b), left(r2.Sub(b, a)))
		bend := r2.Add(graze, r2.Scale(1.4, away))
		if s.free(bend, r2.Add(bend, away)) && s.free(a, bend) && s.free(bend, b) {
			out = append(s.appendBends(out, a, bend, depth-1), waypoint{at: bend})
			return s.appendBends(out, bend, b, depth-1)
		}
	}
	return out
}

// firstObstacle returns, to within a metre, the first point from a to b that is not free.
func (s *search) firstObstacle(a, b r2.Vec) r2.Vec {
	for geo.Distance(a, b) > 1 {
		if middle := geo.Lerp(a, b, 0.5); s.free(a, middle) {
			a = middle
		} else {
			b = middle
		}
	}
	return b
}

// round cuts the sharp corners across country, so that vehicles turn in two steps and lose less speed.
func (s *search) round() {
	path, out := s.path, append(s.spare[:0], s.path[0])
	for i := 1; i < len(path)-1; i++ {
		if path[i].passage == acrossCountry && path[i+1].passage == acrossCountry {
			if p, q, ok := s.cutCorner(out[len(out)-1].at, path[i].at, path[i+1].at); ok {
				out = append(out, waypoint{at: p}, waypoint{at: q})
				continue
			}
		}
		out = append(out, path[i])
	}
	s.path, s.spare = append(out, path[len(path)-1]), path
}

// cutCorner returns a point on each side of a corner to go straight between, if the corner needs it and has room.
func (s *search) cutCorner(a, corner, b r2.Vec) (p, q r2.Vec, ok bool) {
	const (
		gentle   = 0.866 // the cosine of 30°
		usualCut = 15    // metres along each leg
	)
	in, onward := geo.Distance(a, corner), geo.Distance(corner, b)
	turn := r2.Dot(r2.Sub(corner, a), r2.Sub(b, corner)) / (in * onward)
	cut := min(usualCut, in/2, onward/3)
	if turn < 0 {
		// A hairpin has gone out to a post to get round something, and can often turn much sooner.
		cut = 0.8 * min(in, onward, s.sheet.spacing)
	}
	for ; turn < gentle && cut > clearance; cut *= 0.6 {
		p, q = geo.Lerp(corner, a, cut/in), geo.Lerp(corner, b, cut/onward)
		if s.free(p, q) && s.roomy(p, q) && s.free(a, p) && s.free(q, b) &&
			(cut <= usualCut || s.weigh(p, q) <= s.weigh(p, corner)+s.weigh(corner, q)) {
			return p, q, true
		}
	}
	return p, q, false
}
