package cgf

import (
	"math"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

// glide spreads the correction of a remote entity over several ticks.
type glide struct {
	Shift r3.Vec // in each tick
	Turn  geo.Angle
	Last  Tick
}

const (
	// A correction below these is too small to see.
	leastShift = 0.05 // metres
	leastTurn  = 0.5 * geo.Degree
	// An entity further off than this, and a second's travel, has been put elsewhere on purpose.
	mostShift = 30 // metres
)

// startGlide leaves an entity's news at the place and heading that it has now, and returns what takes it to those in the news.
// It returns nil, and leaves the news alone, where the entity is to jump.
func (w *World) startGlide(now, news *Entity, period time.Duration) *glide {
	if period <= 0 {
		return nil
	}
	shift, turn := r3.Sub(news.Position, now.Position), (news.Attitude.Heading - now.Attitude.Heading).Wrap()
	distance := math.Sqrt(r3.Norm2(shift))
	if distance < leastShift && max(turn, -turn) < leastTurn || distance > mostShift+math.Sqrt(max(r3.Norm2(now.Velocity), r3.Norm2(news.Velocity))) {
		return nil
	}
	news.Position, news.Attitude.Heading = now.Position, now.Attitude.Heading
	ticks := w.ticks(period)
	return &glide{r3.Scale(1/float64(ticks), shift), turn / geo.Angle(ticks), w.Tick() + ticks - 1}
}

// adjust smooths and clamps a remote entity that has been carried on through the tick.
func (w *World) adjust(e *Entity, m *motion, foothold *terrain.Foothold) {
	gliding := m.Glide != nil && w.Tick() <= m.Glide.Last
	if gliding {
		e.Position, e.Attitude.Heading = r3.Add(e.Position, m.Glide.Shift), (e.Attitude.Heading + m.Glide.Turn).Wrap()
	}
	if m.Clamped && (gliding || e.Velocity != r3.Vec{}) {
		e.Position.Z = w.config.Terrain.Footing(e.Position, foothold).Height
	}
}
