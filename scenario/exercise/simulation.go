package exercise

import (
	"math"
	"slices"
	"time"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/umpire"
)

// Simulation is one run of a scenario: the world, its units' behaviour and the umpire. It is not safe for concurrent use.
type Simulation struct {
	recipe
	world    *cgf.World
	behavior *behavior.Runtime
	umpire   *umpire.Umpire
	commands []cgf.Command // decided in the last tick, for the next

	bindings []federate.Binding
	events   []cgf.Event // of the last tick
}

// recipe is all that it takes to make a run's time zero.
type recipe struct {
	scenario *scenario.Scenario
	options  scenario.Options
	workers  int
}

// NewSimulation returns a run at time zero. The number of workers changes no result.
func NewSimulation(s *scenario.Scenario, o scenario.Options, workers int) (*Simulation, error) {
	return recipe{s, o, workers}.start()
}

func (r recipe) start() (*Simulation, error) {
	setup, err := r.scenario.Setup(r.options)
	if err != nil {
		return nil, err
	}
	world, err := cgf.New(r.scenario.WorldConfig(r.workers), setup.World)
	if err != nil {
		return nil, err
	}
	s := &Simulation{recipe: r, world: world, behavior: behavior.New(world, r.behaviorConfig()), umpire: umpire.New(r.scenario, r.options, world), bindings: setup.Bindings}
	s.instruct(setup.Assignments)
	s.think(nil)
	return s, nil
}

func (r recipe) behaviorConfig() behavior.Config {
	return behavior.Config{Doctrines: r.scenario.Doctrines, Drills: r.scenario.Drills, Place: r.scenario.Place}
}

// Step advances by one tick. The events are valid until the next call.
func (s *Simulation) Step(inputs ...Input) []cgf.Event {
	s.events = s.events[:0]
	for i := range inputs {
		in := &inputs[i]
		s.commands = append(s.commands, in.Commands...)
		if in.Note != "" {
			s.events = append(s.events, cgf.Event{Kind: cgf.Intervention, Tick: s.world.Tick() + 1, Unit: in.Unit, Text: in.Note})
		}
	}
	happened := s.world.Step(s.commands)
	s.events = append(s.events, happened...)
	for i := range s.events {
		if e := &s.events[i]; e.Kind == cgf.Received {
			e.Reason = "" // the body is for the doctrine, and means nothing to a reader
		}
	}
	clear(s.commands)
	s.commands = s.commands[:0]

	s.judge(happened, inputs)
	for i := range inputs {
		s.instruct(inputs[i].Behavior)
	}
	s.think(happened)
	return s.events
}

func (s *Simulation) judge(happened []cgf.Event, inputs []Input) {
	for i := range inputs {
		for _, order := range inputs[i].Triggers {
			if err := order.give(s.umpire); err != nil {
				s.refuse("refused an order to a trigger", err)
			}
		}
		for _, input := range inputs[i].Behavior {
			if input.Kind == behavior.Signal {
				s.umpire.Hear(input.Signal)
			}
		}
	}
	ruling := s.umpire.Judge(happened)
	s.commands, s.events = append(s.commands, ruling.Commands...), append(s.events, ruling.Events...)
	s.instruct(ruling.Inputs)
}

func (s *Simulation) instruct(inputs []behavior.Input) {
	for _, input := range inputs {
		if err := s.behavior.Apply(input); err != nil {
			s.refuse("refused a change of behaviour", err)
		}
	}
}

func (s *Simulation) think(happened []cgf.Event) {
	commands, events := s.behavior.Think(happened)
	s.commands, s.events = append(s.commands, commands...), append(s.events, events...)
}

func (s *Simulation) refuse(what string, err error) {
	s.events = append(s.events, cgf.Event{Kind: cgf.Alert, Tick: s.world.Tick(), Text: what, Reason: err.Error()})
}

// Events returns those of the last step, or of time zero. They are valid until the next step.
func (s *Simulation) Events() []cgf.Event { return s.events }

// Scenario returns what is being run.
func (s *Simulation) Scenario() *scenario.Scenario { return s.scenario }

// World returns the world, to be read and never stepped.
func (s *Simulation) World() *cgf.World { return s.world }

// Behavior returns the units' doctrines and plans, to be read and never changed.
func (s *Simulation) Behavior() *behavior.Runtime { return s.behavior }

// Ended reports whether the umpire has ended the run: by a trigger, a decisive objective or the scenario's duration. It can be
// stepped further all the same, and the result stands.
func (s *Simulation) Ended() bool { return s.umpire.Ended() }

// Result returns how the run ended, or else how it would if it were stopped now.
func (s *Simulation) Result() umpire.Result { return s.umpire.Result() }

// TickAt returns the first tick at or after a time.
func (s *Simulation) TickAt(t time.Duration) cgf.Tick {
	step := s.world.TickLength()
	return cgf.Tick(min((max(t, 0)+step-1)/step, math.MaxUint32))
}

// rehearse returns what behaviour would say to an input after those that wait. It asks a copy, so nothing changes.
func (s *Simulation) rehearse(waiting []Input, input behavior.Input) error {
	state, err := s.behavior.Snapshot().MarshalBinary()
	if err != nil {
		return err
	}
	stand, err := behavior.Restore(s.world, s.behaviorConfig(), state)
	if err != nil {
		return err
	}
	for _, in := range waiting {
		for _, earlier := range in.Behavior {
			_ = stand.Apply(earlier) // one that is refused changes nothing, here as in the tick
		}
	}
	if units := s.world.Frame().Roster.Units; int(input.Unit) > len(units) {
		// The unit has yet to be added. Any other can vouch for its doctrine and parameters.
		other := slices.IndexFunc(units, func(u cgf.UnitInfo) bool { return !u.External })
		if other < 0 {
			return nil
		}
		input.Unit = units[other].ID
	}
	return stand.Apply(input)
}

func (s *Simulation) scene() federate.Scene {
	return federate.Scene{
		Map: s.scenario.Terrain.Map(), Catalog: s.scenario.Catalog, Step: s.scenario.Step,
		Bindings: s.bindings, LastRemoteShot: s.world.LastRemoteShot(),
	}
}
