package exercise

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario/recording"
)

// ErrDiverged means that running a recording's history again gave another state than the one recorded.
var ErrDiverged = errors.New("this build does not reproduce the recorded state")

// rebuilding makes a simulation as it was at some tick of a recording.
type rebuilding struct {
	recipe   recipe
	attempt  *recording.Attempt
	lenient  bool                        // pass over hashes that differ
	progress func(now, to time.Duration) // may be nil
}

// at starts from the latest checkpoint up to a tick that can be read, or else from time zero, and runs on from there with the
// recorded inputs. It checks the hash of each checkpoint on the way.
func (b rebuilding) at(ctx context.Context, tick, latestStart cgf.Tick) (*Simulation, error) {
	sim, err := b.nearest(latestStart)
	if err != nil {
		return nil, err
	}
	goal, hashes := b.attempt.Recording().Time(tick), map[cgf.Tick]string{}
	for _, c := range b.attempt.Checkpoints {
		hashes[c.Tick] = c.Hash
	}
	var inputs []Input // for the next step
	runTo := func(tick cgf.Tick) error {
		for sim.world.Tick() < tick && ctx.Err() == nil {
			sim.Step(inputs...)
			inputs = nil
			if b.progress != nil {
				b.progress(sim.world.Now(), goal)
			}
			if want, ok := hashes[sim.world.Tick()]; ok && !b.lenient {
				if got, err := sim.Hash(); err != nil {
					return err
				} else if got != want {
					return fmt.Errorf("%w at %s: its hash is %s, not %s", ErrDiverged, recording.Clock(sim.world.Now()), got, want)
				}
			}
		}
		return ctx.Err()
	}
	for recorded, err := range b.attempt.Inputs(sim.world.Tick()+1, tick) {
		if err != nil {
			return nil, fmt.Errorf("%w, so only an earlier time can be gone back to", err)
		}
		input, err := decodeInput(recorded.Data)
		if err == nil {
			err = runTo(recorded.Tick - 1)
		}
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, input)
	}
	if err := runTo(tick); err != nil {
		return nil, err
	}
	sim.events = nil // the recording has them already
	return sim, nil
}

func (b rebuilding) nearest(tick cgf.Tick) (*Simulation, error) {
	for _, c := range slices.Backward(b.attempt.Checkpoints) {
		if c.Tick > tick {
			continue
		}
		if state, err := c.State(); err == nil {
			if sim, err := b.recipe.restore(state); err == nil {
				return sim, nil
			}
		}
	}
	return b.recipe.start()
}

// verify runs the stretch between two checkpoints that holds a tick, or else the last stretch, and checks the hash at its end.
func (b rebuilding) verify(ctx context.Context, tick cgf.Tick) error {
	var end cgf.Tick
	for _, c := range b.attempt.Checkpoints {
		if end = c.Tick; end >= max(tick, 1) {
			break
		}
	}
	if end == 0 {
		return nil
	}
	_, err := b.at(ctx, end, end-1)
	return err
}
