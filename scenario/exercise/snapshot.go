package exercise

import (
	"errors"
	"fmt"
	"slices"

	"github.com/fxamacker/cbor/v2"
	"github.com/zeebo/xxh3"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario/umpire"
)

// Snapshot is a copy of a simulation's state that later steps leave alone.
type Snapshot struct {
	world    *cgf.Snapshot
	behavior *behavior.Snapshot
	small    checkpoint // the parts that are quicker to encode than to copy
	err      error
}

// checkpoint begins a snapshot's bytes. The world's follow it, since they are too many to pass through an encoder again.
type checkpoint struct{ Behavior, Umpire, Commands []byte }

// Snapshot copies the state. That is quick; encoding it is not, and may be done on another goroutine.
func (s *Simulation) Snapshot() *Snapshot {
	snapshot := &Snapshot{world: s.world.Snapshot(), behavior: s.behavior.Snapshot()}
	var umpireErr, commandsErr error
	snapshot.small.Umpire, umpireErr = s.umpire.MarshalBinary()
	snapshot.small.Commands, commandsErr = cgf.EncodeCommands(s.commands)
	snapshot.err = errors.Join(umpireErr, commandsErr)
	return snapshot
}

// Encode returns the state as bytes, and their hash. Equal states give equal bytes. Only the same build is sure to read them.
func (s *Snapshot) Encode() (state []byte, hash string, err error) {
	parts := s.small
	world, worldErr := s.world.MarshalBinary()
	var behaviorErr error
	parts.Behavior, behaviorErr = s.behavior.MarshalBinary()
	head, err := cbor.Marshal(&parts)
	if err = errors.Join(s.err, worldErr, behaviorErr, err); err != nil {
		return nil, "", fmt.Errorf("encoding the state: %w", err)
	}
	state = slices.Concat(head, world)
	return state, fmt.Sprintf("%016x", xxh3.Hash(state)), nil
}

// Hash returns the hash of the whole state.
func (s *Simulation) Hash() (string, error) {
	_, hash, err := s.Snapshot().Encode()
	return hash, err
}

// restore returns the simulation that a snapshot's bytes hold. It goes on exactly as the original did.
func (r recipe) restore(state []byte) (*Simulation, error) {
	var parts checkpoint
	world, err := decoder.UnmarshalFirst(state, &parts)
	if err != nil {
		return nil, fmt.Errorf("this build cannot read the checkpoint: %w", err)
	}
	setup, err := r.scenario.Setup(r.options)
	if err != nil {
		return nil, err
	}
	s := &Simulation{recipe: r, bindings: setup.Bindings}
	if s.world, err = cgf.Restore(r.scenario.WorldConfig(r.workers), world); err != nil {
		return nil, err
	}
	if s.behavior, err = behavior.Restore(s.world, r.behaviorConfig(), parts.Behavior); err != nil {
		return nil, err
	}
	if s.umpire, err = umpire.Restore(r.scenario, r.options, s.world, parts.Umpire); err != nil {
		return nil, err
	}
	if s.commands, err = cgf.DecodeCommands(parts.Commands); err != nil {
		return nil, err
	}
	return s, nil
}
