package doctest

import (
	"context"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/exercise"
)

// history is one play of a situation.
type history struct {
	seed   uint64
	end    *exercise.Simulation // as it was left
	events []cgf.Event
	fixes  [][]fix // by second, and then by UnitID - 1
}

// fix is where a unit was.
type fix struct{ x, y, speed float32 }

func (f fix) position() r2.Vec { return r2.Vec{X: float64(f.x), Y: float64(f.y)} }

// begin returns a play at time zero. Seeds share out the cores, so each has one worker.
func (s *situation) begin(seed uint64) (*exercise.Simulation, error) {
	return exercise.NewSimulation(s.scenario, scenario.Options{Seed: &seed, StandIns: true}, 1)
}

func (s *situation) play(ctx context.Context, seed uint64) (*history, error) {
	sim, err := s.begin(seed)
	if err != nil {
		return nil, err
	}
	h, world := &history{seed: seed, end: sim}, sim.World()
	h.observe(sim.Events())
	for world.Now() < s.duration && !sim.Ended() && ctx.Err() == nil {
		h.observe(sim.Step())
	}
	return h, ctx.Err()
}

func (h *history) observe(events []cgf.Event) {
	h.events = append(h.events, events...)
	for world := h.end.World(); world.Now() >= time.Duration(len(h.fixes))*time.Second; {
		fixes := make([]fix, len(h.end.Scenario().Units))
		for i := range fixes {
			view := world.View(cgf.UnitID(i + 1))
			at := view.Position()
			fixes[i] = fix{float32(at.X), float32(at.Y), float32(view.Speed())}
		}
		h.fixes = append(h.fixes, fixes)
	}
}

// seconds returns when an event happened.
func (h *history) seconds(e *cgf.Event) float64 {
	return (time.Duration(e.Tick) * h.end.World().TickLength()).Seconds()
}

// scriptError returns the first, or nil.
func (h *history) scriptError() *cgf.Event {
	for i := range h.events {
		if e := &h.events[i]; e.Kind == cgf.ScriptError {
			return e
		}
	}
	return nil
}
