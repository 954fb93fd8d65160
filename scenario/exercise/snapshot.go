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
	commands []byte     // those of small, unsourced
	err      error
}

// checkpoint begins a snapshot's bytes. The world's follow it, since they are too many to pass through an encoder again.
type checkpoint struct{ Behavior, Umpire, Commands []byte }

// Snapshot copies the state. That is quick; encoding it is not, and may be done on another goroutine.
func (s *Simulation) Snapshot() *Snapshot {
	snapshot := &Snapshot{world: s.world.Snapshot(), behavior: s.behavior.Snapshot()}
	var errs [3]error
	snapshot.small.Umpire, errs[0] = s.umpire.MarshalBinary()
	snapshot.small.Commands, errs[1] = cgf.EncodeCommands(s.commands)
	snapshot.commands, errs[2] = cgf.EncodeCommands(unsourced(s.commands))
	snapshot.err = errors.Join(errs[:]...)
	return snapshot
}

// Encode returns the state as bytes, and its hash. Equal states give equal bytes. Only the same build is sure to read them. The hash
// leaves out the files and lines that orders came from, so that renaming a scenario or adding a comment does not change it.
func (s *Snapshot) Encode() (state []byte, hash string, err error) {
	err = s.err
	encoded := func(data []byte, failure error) []byte {
		err = errors.Join(err, failure)
		return data
	}
	parts := s.small
	parts.Behavior = encoded(s.behavior.MarshalBinary())
	head := encoded(cbor.Marshal(&parts))
	state = encoded(s.world.AppendBinary(head))
	world := state[len(head):]

	if bare := s.behavior.Unsourced(); bare != s.behavior {
		parts.Behavior = encoded(bare.MarshalBinary())
	}
	if err != nil {
		return nil, "", fmt.Errorf("encoding the state: %w", err)
	}
	hasher := xxh3.New()
	for _, part := range [][]byte{parts.Behavior, parts.Umpire, s.commands, world} {
		_, _ = hasher.Write(part) // it never fails
	}
	return state, fmt.Sprintf("%016x", hasher.Sum64()), nil
}

func unsourced(commands []cgf.Command) []cgf.Command {
	commands = slices.Clone(commands)
	for i, c := range commands {
		if decoded, ok := c.(*cgf.Order); ok {
			c = *decoded
		}
		if order, ok := c.(cgf.Order); ok {
			order.Source = ""
			commands[i] = order
		}
	}
	return commands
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
