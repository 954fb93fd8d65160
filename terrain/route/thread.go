package route

import (
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
)

const (
	threadSide = 512 // cells of a thread's grid, which is centred on its start
	// threadGreed overrates the way that remains, which trades a little length, mostly won back by straightening, for speed.
	threadGreed = 1.6
)

// grain is one attempt at a thread.
type grain struct {
	step  float64 // metres between cells
	cells int     // the most to visit
}

// grains are tried in turn. The last finds a gap that a vehicle just fits.
var grains = [...]grain{{9, 1000}, {3, 3000}}

// thread sets the path to a way between two places that are close together, if it finds one for less than the limit.
func (s *search) thread(from, to r2.Vec, limit float64) (found bool) {
	const (
		lastLeg    = 30   // metres
		goodEnough = 1.35 // times the cost of going straight
	)
	arrived := func(p r2.Vec) (r2.Vec, bool) {
		return to, r2.Norm2(r2.Sub(p, to)) < lastLeg*lastLeg && s.free(p, to)
	}
	direct := geo.Distance(from, to) * s.usualSlowness * s.offRoadWeight()
	for _, g := range grains {
		if limit > goodEnough*direct && s.threadAt(g, from, to, limit, arrived) {
			if cost := s.weighWay(s.threadPath); cost < limit {
				s.path, limit, found = append(s.path[:0], s.threadPath...), cost, true
			}
		}
	}
	return found
}

// threadAt searches a grid toward a place until arrived names a last point that can be reached straight, and sets threadPath.
func (s *search) threadAt(g grain, from, toward r2.Vec, limit float64, arrived func(r2.Vec) (r2.Vec, bool)) bool {
	place := func(cell int32) r2.Vec {
		return r2.Add(from, r2.Vec{X: float64(cell%threadSide-threadSide/2) * g.step, Y: float64(cell/threadSide-threadSide/2) * g.step})
	}
	f, weight := &s.cells, s.offRoadWeight()
	slowness := s.usualSlowness * weight
	f.reset(threadSide * threadSide)
	f.offer(threadSide/2*threadSide+threadSide/2, none, 0, 0)
	for range g.cells {
		cell, cost := f.next(unreached)
		if cell == none {
			break
		}
		at := place(cell)
		if float64(cost)+geo.Distance(at, toward)*slowness > limit {
			continue
		}
		if last, ok := arrived(at); ok {
			s.threadPath = append(s.threadPath[:0], waypoint{at: last})
			for ; cell != none; cell = f.label(cell).parent {
				s.threadPath = append(s.threadPath, waypoint{at: place(cell)})
			}
			slices.Reverse(s.threadPath)
			return true
		}
		if col, row := cell%threadSide, cell/threadSide; col == 0 || row == 0 || col == threadSide-1 || row == threadSide-1 {
			continue
		}
		here := s.sample(at, false)
		for _, d := range compass {
			next := cell + int32(d.y*threadSide+d.x)
			p := place(next)
			metres := geo.Distance(at, p)
			if l := f.label(next); l.closed || float64(cost)+metres*slowness >= float64(l.cost) || !s.free(at, p) {
				continue
			}
			total := float64(cost) + weight*s.stretch(here, s.sample(p, false), metres)
			f.offer(next, cell, float32(total), float32(threadGreed*slowness*geo.Distance(p, toward)))
		}
	}
	return false
}
