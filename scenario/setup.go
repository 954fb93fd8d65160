package scenario

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate"
)

// Options chooses how one run of a scenario goes. With neither Sides nor Units, everything is simulated here.
type Options struct {
	Seed     *uint64  // in place of the scenario's
	Sides    []string // simulate these,
	Units    []string // and these with their subordinates; the rest come from the network, known by their markings
	StandIns bool     // of those, simulate the external units too

	Duration time.Duration // the run lasts at least so long, unless it is decided sooner
}

// Limit returns the time at which a run is up; 0 for never.
func (s *Scenario) Limit(o Options) time.Duration {
	if s.Duration == 0 {
		return 0
	}
	return max(s.Duration, o.Duration)
}

// Setup is how one run starts. IDs, names and markings are the same whatever the options, and so on every engine.
type Setup struct {
	World       cgf.Setup
	Assignments []behavior.Input   // for the units simulated here
	Bindings    []federate.Binding // of the external units that are not known by marking
	Sides       []cgf.SideID       // those with entities simulated here
}

// Setup returns the start of a run. Its error is about the options.
func (s *Scenario) Setup(o Options) (*Setup, error) {
	chosen, err := s.choose(o)
	if err != nil {
		return nil, err
	}
	setup := &Setup{World: cgf.Setup{
		Seed: s.Seed, Step: s.Step, Start: s.Start, Weather: s.Weather,
		Sides: slices.Clone(s.Sides), Obstacles: slices.Clone(s.Obstacles), Units: make([]cgf.UnitSpec, len(s.Units)),
	}}
	assign(&setup.World.Seed, o.Seed)
	file := s.Bundle.names(scenarioSection)[0]
	specs := setup.World.Units
	for i := range s.Units {
		u := &s.Units[i]
		specs[i] = u.UnitSpec
		specs[i].Entities = slices.Clone(u.Entities)
		if specs[i].External = !chosen[i] || u.External && !o.StandIns; specs[i].External {
			continue
		}
		if len(u.Entities) > 0 && !slices.Contains(setup.Sides, u.Side) {
			setup.Sides = append(setup.Sides, u.Side)
		}
		if u.Assignment != nil {
			setup.Assignments = append(setup.Assignments, behavior.Input{
				Kind: behavior.Assign, Unit: u.ID, Assignment: *u.Assignment, Reason: "the scenario's orders", Source: source(file, u.Line),
			})
		}
	}
	for i := range specs {
		if u := &specs[i]; u.External {
			u.MountedIn = 0
		} else if u.MountedIn != 0 && specs[u.MountedIn-1].External {
			return nil, fmt.Errorf("%s starts aboard %s; simulate both or neither", u.Name, specs[u.MountedIn-1].Name)
		}
	}
	// A stand-in on another engine has that engine's address, and is known by its markings.
	if !o.StandIns {
		setup.Bindings = slices.Clone(s.bindings)
	}
	return setup, nil
}

// choose returns, for each unit, whether the options select it.
func (s *Scenario) choose(o Options) ([]bool, error) {
	chosen := slices.Repeat([]bool{len(o.Sides)+len(o.Units) == 0}, len(s.Units))
	var faults []error
	add := func(group Group) {
		for id := group.FirstUnit; id < group.EndUnit; id++ {
			chosen[id-1] = true
		}
	}
	for _, name := range o.Sides {
		side, err := s.FindSide(name)
		if faults = append(faults, err); err == nil {
			add(s.sideGroup(side))
		}
	}
	for _, name := range o.Units {
		id, err := s.FindUnit(name)
		if faults = append(faults, err); err == nil {
			add(s.unitGroup(id))
		}
	}
	return chosen, errors.Join(faults...)
}

// source returns the FILE:LINE by which events name a line of the scenario.
func source(file string, line int) string { return fmt.Sprintf("%s:%d", file, line) }
