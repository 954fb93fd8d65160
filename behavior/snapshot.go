package behavior

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/fxamacker/cbor/v2"

	"github.com/opfor/opfor/cgf"
)

// Snapshot is a copy of a runtime's state that later thinking leaves alone.
type Snapshot struct{ saved saved }

type saved struct {
	Minds    []mind // by UnitID, as are the next two
	Due      []time.Duration
	Interest []eventSet
	Reloaded []Script
	Cursor   int
	Errors   int
}

// Snapshot copies the state. That is quick; encoding it is not, and may be done on another goroutine.
func (r *Runtime) Snapshot() *Snapshot {
	r.enrol()
	s := saved{Minds: slices.Clone(r.minds), Due: slices.Clone(r.due), Interest: slices.Clone(r.interest), Cursor: r.cursor, Errors: r.errors}
	count := 0
	for i := range s.Minds {
		count += len(s.Minds[i].Stack)
	}
	frames := make([]frame, 0, count)
	for i := range s.Minds {
		m := &s.Minds[i]
		frames = append(frames, m.Stack...)
		m.Stack = frames[len(frames)-len(m.Stack):]
	}
	for _, name := range slices.Sorted(maps.Keys(r.reloaded)) {
		s.Reloaded = append(s.Reloaded, r.reloaded[name])
	}
	return &Snapshot{s}
}

// Nothing in the state tells an empty slice from a nil one, so they are written alike. The options are valid, so cannot fail.
var (
	encoder, _ = cbor.EncOptions{NilContainers: cbor.NilContainerAsEmpty}.EncMode()
	decoder, _ = cbor.DecOptions{MaxArrayElements: math.MaxInt32, MaxNestedLevels: 128, UTF8: cbor.UTF8DecodeInvalid}.DecMode()
)

// MarshalBinary encodes the snapshot. Equal states give equal bytes. Only the same build is sure to read them.
func (s *Snapshot) MarshalBinary() ([]byte, error) { return encoder.Marshal(&s.saved) }

// Unsourced returns the snapshot without what only says where things were written: the files and lines of plans and orders, and
// reloaded scripts' texts. It cannot be restored. If there is nothing to leave out, it is the snapshot itself.
func (s *Snapshot) Unsourced() *Snapshot {
	planned := func(f frame) bool { return f.Plan != nil }
	sourced := func(m mind) bool { return m.Next != nil || slices.ContainsFunc(m.Stack, planned) }
	if len(s.saved.Reloaded) == 0 && !slices.ContainsFunc(s.saved.Minds, sourced) {
		return s
	}
	bare := s.saved
	bare.Minds, bare.Reloaded = slices.Clone(bare.Minds), nil
	for i := range bare.Minds {
		m := &bare.Minds[i]
		if m.Next != nil {
			m.Next = new(*m.Next)
			m.Next.Source, m.Next.Plan = "", m.Next.Plan.unsourced()
		}
		m.Stack = slices.Clone(m.Stack)
		for j := range m.Stack {
			m.Stack[j].Plan = m.Stack[j].Plan.unsourced()
		}
	}
	return &Snapshot{bare}
}

func (p *Plan) unsourced() *Plan {
	if p == nil {
		return nil
	}
	bare := &Plan{Steps: slices.Clone(p.Steps)}
	for i := range bare.Steps {
		bare.Steps[i].Line = 0
	}
	return bare
}

// Restore returns the runtime that a snapshot's bytes hold, over the world restored from the same moment. The config must have
// the scripts that the run started with; to change one, Apply a Reload afterwards.
func Restore(world *cgf.World, config Config, data []byte) (*Runtime, error) {
	r := New(world, config)
	if err := r.restore(data); err != nil {
		return nil, fmt.Errorf("this build cannot read the checkpoint's doctrine: %w", err)
	}
	return r, nil
}

func (r *Runtime) restore(data []byte) error {
	var s saved
	if err := decoder.Unmarshal(data, &s); err != nil {
		return err
	}
	if n := len(r.minds); len(s.Minds) != n || len(s.Due) != n || len(s.Interest) != n || s.Cursor < 0 || s.Cursor >= n {
		return errors.New("it is for another world")
	}
	for _, script := range s.Reloaded {
		d, err := r.drills.Compile(script)
		if err != nil {
			return err
		}
		r.doctrines[script.Name], r.reloaded[script.Name] = d, script
	}
	r.minds, r.due, r.interest, r.cursor, r.errors = s.Minds, s.Due, s.Interest, s.Cursor, s.Errors
	for id := range r.minds {
		stack := r.minds[id].Stack
		for i := range stack {
			f := &stack[i]
			if f.Pause != nil && f.Owner >= 0 && f.Owner < i {
				f.machine = stack[f.Owner].machine
			} else if err := r.relink(f); err != nil {
				return err
			}
			if f.state = f.machine.state(f.State); f.state == nil {
				return fmt.Errorf("%s has no state %q", f.machine.title, f.State)
			}
		}
	}
	return nil
}
