package route

import (
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

// sampleStep is the most metres between looks at the ground along a leg.
const sampleStep = 24

// mover is one mobility class on one terrain. It prices travel, in metres at road speed.
type mover struct {
	terrain  *terrain.Terrain
	mobility terrain.Mobility
	// usualSlowness is the cost of a metre of level ground off the road, or of water for a ship.
	usualSlowness float64
}

func newMover(t *terrain.Terrain, m terrain.Mobility) mover {
	return mover{t, m, 1 / max(m.Pace(terrain.Open, 0), m.Pace(terrain.Water, 0))}
}

func (m mover) passable(a, b r2.Vec) bool { return m.terrain.Passable(m.mobility, a, b) }

// sample is the ground at one point of a leg.
type sample struct {
	height  float64
	surface terrain.Surface
}

// sample looks at the ground. A leg across country gets no credit for a road that it touches: that would draw routes along
// the verge instead of the road's own line.
func (m mover) sample(p r2.Vec, onRoad bool) sample {
	g := m.terrain.Ground(p)
	if !onRoad && paved(g.Surface) && m.mobility != terrain.Ship {
		g.Surface = terrain.Open
	}
	return sample{g.Height, g.Surface}
}

func paved(s terrain.Surface) bool {
	return s == terrain.Road || s == terrain.Trail || s == terrain.Bridge
}

// stretch returns the cost from one sample to the next, so many metres on, over ground known to be passable.
func (m mover) stretch(a, b sample, metres float64) float64 {
	// A bank or a bridge's ramp can put a steeper grade between two samples than the class could really climb.
	const slowestPace = 0.02
	steepest := m.mobility.MaxGrade()
	grade := min(max((b.height-a.height)/metres, -steepest), steepest)
	cost := metres / max(m.mobility.Pace(a.surface, grade), slowestPace)
	if b.surface != a.surface {
		cost = (cost + metres/max(m.mobility.Pace(b.surface, grade), slowestPace)) / 2
	}
	return cost
}

// legCost returns the cost of going straight from a to b, which must be passable.
func (m mover) legCost(a, b r2.Vec, onRoad bool) float64 {
	length := geo.Distance(a, b)
	if length == 0 {
		return 0
	}
	n := int(length/sampleStep) + 1
	cost, last := 0.0, m.sample(a, onRoad)
	for i := 1; i <= n; i++ {
		next := m.sample(geo.Lerp(a, b, float64(i)/float64(n)), onRoad)
		cost += m.stretch(last, next, length/float64(n))
		last = next
	}
	return cost
}
