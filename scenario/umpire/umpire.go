// Package umpire watches the truth on the controller's behalf. It fires a scenario's triggers, settles its objectives, says who
// won, and notices when an external unit's simulators are missing.
//
// Its state is plain data, and it reads nothing but the world, so a run with an umpire repeats and branches like any other.
package umpire

import (
	"errors"
	"fmt"
	"time"

	"github.com/fxamacker/cbor/v2"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario"
)

// Umpire judges one run of a scenario.
type Umpire struct {
	scenario *scenario.Scenario
	world    *cgf.World
	limit    time.Duration // when the time is up; 0 for never
	state    state

	tests      []test // every condition and part of one, numbered as in state.Tests
	triggers   []int  // the test of each; -1 for none
	objectives []int
	losses     []int           // the tests that count losses
	awaited    map[string]bool // the signals that tests wait for
	ruling     Ruling
}

// state is all that changes.
type state struct {
	Tests      []progress
	Triggers   []triggerState
	Objectives []Outcome
	Destroyed  map[cgf.EntityID]bool // kept here, since a remote wreck may leave the world
	Signals    map[string]bool
	Result     *Result
}

// Ruling is what the umpire wants done before the next step.
type Ruling struct {
	Commands []cgf.Command
	Inputs   []behavior.Input
	Events   []cgf.Event
}

// New returns the umpire of a world that has not yet stepped.
func New(s *scenario.Scenario, o scenario.Options, world *cgf.World) *Umpire {
	u := &Umpire{limit: s.Limit(o), scenario: s, world: world, awaited: map[string]bool{}}
	for _, trigger := range s.Triggers {
		root := -1
		if trigger.When != nil {
			root = u.enrol(trigger.When)
		}
		u.triggers = append(u.triggers, root)
	}
	u.state = state{
		Triggers:  make([]triggerState, len(s.Triggers)),
		Destroyed: map[cgf.EntityID]bool{}, Signals: map[string]bool{},
	}
	for i := range s.Objectives {
		objective := &s.Objectives[i]
		u.objectives = append(u.objectives, u.enrol(&objective.Condition))
		u.state.Objectives = append(u.state.Objectives, Outcome{Name: objective.Name, Side: s.Sides[objective.Side].Name})
	}
	u.state.Tests = make([]progress, len(u.tests))
	return u
}

var (
	encoder, _ = cbor.EncOptions{Sort: cbor.SortBytewiseLexical, NilContainers: cbor.NilContainerAsEmpty}.EncMode()
	decoder, _ = cbor.DecOptions{MaxArrayElements: 1 << 30, MaxMapPairs: 1 << 30, UTF8: cbor.UTF8DecodeInvalid}.DecMode()
)

// MarshalBinary returns the state. Equal states give equal bytes.
func (u *Umpire) MarshalBinary() ([]byte, error) { return encoder.Marshal(&u.state) }

// Restore returns the umpire whose state MarshalBinary gave, over the world as it was then.
func Restore(s *scenario.Scenario, o scenario.Options, world *cgf.World, data []byte) (*Umpire, error) {
	u := New(s, o, world)
	if err := decoder.Unmarshal(data, &u.state); err != nil {
		return nil, fmt.Errorf("the umpire's state is damaged: %w", err)
	}
	if len(u.state.Tests) != len(u.tests) || len(u.state.Triggers) != len(s.Triggers) || len(u.state.Objectives) != len(s.Objectives) {
		return nil, errors.New("the umpire's state is of a scenario with other triggers or objectives")
	}
	return u, nil
}

// Judge takes the events of the last step. Call it once between every two steps. The ruling is valid until the next call.
func (u *Umpire) Judge(events []cgf.Event) Ruling {
	u.ruling = Ruling{u.ruling.Commands[:0], u.ruling.Inputs[:0], u.ruling.Events[:0]}
	u.observe(events)
	u.runTriggers()
	u.settleObjectives()
	if u.limit > 0 && u.world.Now() >= u.limit {
		u.end(nil, "time is up")
	}
	return u.ruling
}

// observe keeps count of losses and signals.
func (u *Umpire) observe(events []cgf.Event) {
	for i := range events {
		switch e := &events[i]; e.Kind {
		case cgf.Damaged, cgf.Repaired:
			u.noteLife(e.Target)
		case cgf.Appeared, cgf.Removed:
			u.noteLife(e.Entity)
		case cgf.Received:
			if name, ok := behavior.SignalOf(*e); ok {
				u.Hear(name)
			}
		}
	}
}

func (u *Umpire) noteLife(id cgf.EntityID) {
	entity := u.world.Entity(id)
	if entity == nil || entity.Alive() != u.state.Destroyed[id] {
		return
	}
	change := 1
	if u.state.Destroyed[id] = true; entity.Alive() {
		change = -1
		delete(u.state.Destroyed, id)
	}
	for _, i := range u.losses {
		if group := &u.tests[i].Group; id >= group.FirstEntity && id < group.EndEntity {
			u.state.Tests[i].Count += change
		}
	}
}

// Hear tells the umpire of a signal that did not go by radio, such as the controller's.
func (u *Umpire) Hear(signal string) {
	if u.awaited[signal] {
		u.state.Signals[signal] = true
	}
}

func (u *Umpire) raise(e cgf.Event) {
	e.Tick = u.world.Tick()
	u.ruling.Events = append(u.ruling.Events, e)
}

// ticks returns how many steps make up a duration, and at least one.
func (u *Umpire) ticks(d time.Duration) int { return max(int(d/u.world.TickLength()), 1) }
