package umpire

import (
	"cmp"
	"fmt"
	"iter"
	"time"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario"
)

type triggerState struct {
	Reason string // why it is to fire; empty until its condition has held
	Due    time.Duration
	Held   bool
	Fired  bool
}

// TriggerStatus is how a trigger stands.
type TriggerStatus struct {
	Met         bool // its condition has held
	Held, Fired bool
}

// Triggers returns how the triggers stand, in the scenario's order.
func (u *Umpire) Triggers() []TriggerStatus {
	list := make([]TriggerStatus, len(u.state.Triggers))
	for i, t := range u.state.Triggers {
		list[i] = TriggerStatus{Met: t.Reason != "", Held: t.Held, Fired: t.Fired}
	}
	return list
}

// pending returns a trigger that has yet to fire.
func (u *Umpire) pending(name string) (*triggerState, error) {
	i, err := u.scenario.FindTrigger(name)
	if err != nil {
		return nil, err
	}
	if u.state.Triggers[i].Fired {
		return nil, fmt.Errorf("the trigger %q has already fired", u.scenario.Triggers[i].Name)
	}
	return &u.state.Triggers[i], nil
}

// Fire gives the controller's word: the trigger fires in the next Judge, whatever its condition, its delay or a hold.
func (u *Umpire) Fire(name string) error {
	t, err := u.pending(name)
	if err == nil {
		*t = triggerState{Reason: "the controller's word"}
	}
	return err
}

// Hold keeps a trigger from firing, or lets it go again. One that came due while it was held fires when it is let go.
func (u *Umpire) Hold(name string, held bool) error {
	t, err := u.pending(name)
	if err == nil {
		t.Held = held
	}
	return err
}

func (u *Umpire) runTriggers() {
	now := u.world.Now()
	for i := range u.state.Triggers {
		t, trigger := &u.state.Triggers[i], &u.scenario.Triggers[i]
		if t.Reason == "" && trigger.When != nil && u.holds(u.triggers[i]) {
			t.Reason, t.Due = u.reason(u.triggers[i]), now+trigger.Delay
		}
		if t.Fired || t.Held || t.Reason == "" || now < t.Due {
			continue
		}
		t.Fired = true
		u.raise(cgf.Event{Kind: cgf.Triggered, Text: trigger.Name, Reason: t.Reason, Source: trigger.Source})
		for j := range trigger.Actions {
			u.act(&trigger.Actions[j], trigger, t.Reason)
		}
	}
}

// act does an action. Every engine of a shared exercise sees the trigger fire, and each acts only on its own units.
func (u *Umpire) act(action *scenario.Action, trigger *scenario.Trigger, why string) {
	r := &u.ruling
	input := behavior.Input{Reason: fmt.Sprintf("trigger %q: %s", trigger.Name, why), Source: trigger.Source}
	switch action.Kind {
	case scenario.Order:
		if id := action.Group.Unit; !u.world.Frame().Roster.Unit(id).External {
			input.Kind, input.Unit, input.Assignment = behavior.Assign, id, action.Assignment
			r.Inputs = append(r.Inputs, input)
		}
	case scenario.Signal:
		u.Hear(action.Text)
		input.Kind, input.Signal = behavior.Signal, action.Text
		if action.Group == nil {
			r.Inputs = append(r.Inputs, input)
			return
		}
		for input.Unit = range u.heads(action.Group) {
			r.Inputs = append(r.Inputs, input)
		}
	case scenario.Reinforce:
		for id := range u.heads(action.Group) {
			r.Commands = append(r.Commands, cgf.Reinforce{Unit: id})
		}
	case scenario.ChangeWeather:
		weather := u.world.Frame().Weather
		for _, command := range r.Commands {
			if earlier, ok := command.(cgf.SetWeather); ok {
				weather = earlier.Weather
			}
		}
		r.Commands = append(r.Commands, cgf.SetWeather{Weather: action.Weather.Applied(weather)})
	case scenario.Message:
		u.raise(cgf.Event{Kind: cgf.Alert, Text: action.Text, Reason: input.Reason, Source: trigger.Source})
	case scenario.End:
		var winner *cgf.Force
		if action.Group != nil {
			winner = &u.scenario.Sides[action.Group.Side].Force
		}
		u.end(winner, cmp.Or(action.Text, input.Reason))
	}
}

// heads yields a group's unit, or the topmost units of its side.
func (u *Umpire) heads(g *scenario.Group) iter.Seq[cgf.UnitID] {
	return func(yield func(cgf.UnitID) bool) {
		if g.Unit != 0 {
			yield(g.Unit)
			return
		}
		for _, info := range u.world.Frame().Roster.Units {
			if info.Side == g.Side && info.Parent == 0 && !yield(info.ID) {
				return
			}
		}
	}
}
