package behavior

import (
	"fmt"

	"github.com/opfor/opfor/cgf"
)

// Assignment is a doctrine with its parameters, or a plan. With neither, the unit only fights by its rules of engagement.
type Assignment struct {
	Doctrine string `json:"doctrine,omitzero"` // a Script's Name, or a task as plans name it
	Params   Value  `json:"params,omitzero"`
	Plan     *Plan  `json:"plan,omitzero"`
}

// Input is a change to behaviour from outside, as plain data. Its kind says which other fields count.
type Input struct {
	Kind       InputKind
	Unit       cgf.UnitID
	Assignment Assignment
	Signal     string
	Data       Value
	Script     Script
	Reason     string
	Source     string // FILE:LINE of what decided it, if anything
}

// InputKind says what an Input does. Signal, TakeOver and HandBack reach Unit and all below it, or everyone for unit 0.
type InputKind uint8

// The kinds of input.
const (
	// Assign gives Unit an Assignment in place of what it had, even if the controller has taken it over.
	Assign InputKind = iota
	// Signal delivers Signal, with Data, at once and not by radio.
	Signal
	// TakeOver suspends doctrine, so that the controller can give tasks. It keeps those that it has. Orders and signals wait.
	TakeOver
	// HandBack cancels its tasks, and enters afresh the state that it was in.
	HandBack
	// Reload replaces a Script. Units stay in their states, with their memory; one whose state is gone starts again.
	Reload
)

// Check returns the error that Apply would, and changes nothing.
func (r *Runtime) Check(input Input) error {
	_, err := r.admit(&input)
	return err
}

// admit checks an input, and converts its parameters. For a Reload, it returns the script compiled.
func (r *Runtime) admit(input *Input) (d *Doctrine, err error) {
	r.enrol()
	switch a := &input.Assignment; {
	case int(input.Unit) >= len(r.minds) || input.Kind == Assign && input.Unit == 0:
		err = fmt.Errorf("there is no unit %d", input.Unit)
	case input.Kind > Reload:
		err = fmt.Errorf("there is no kind of input %d", input.Kind)
	case input.Kind == Reload:
		return r.checkReload(input.Script)
	case input.Kind == Signal:
		err = CheckSignal(input.Signal)
	case input.Kind != Assign:
	case r.info(input.Unit).External:
		err = fmt.Errorf("%s is simulated elsewhere", r.name(input.Unit))
	case a.Plan != nil && len(a.Plan.Steps) == 0:
		*a = Assignment{}
	case a.Plan == nil && a.Doctrine != "":
		*a, err = r.assignment(a.Doctrine, a.Params, input.Source)
	}
	return nil, err
}

// Apply takes an input, which shows in the next Think. If it returns an error, nothing has changed.
func (r *Runtime) Apply(input Input) error {
	d, err := r.admit(&input)
	if err != nil {
		return err
	}
	r.now = r.world.Now()
	switch input.Kind {
	case Assign:
		m := &r.minds[input.Unit]
		m.Manual = false
		r.summon(m, 0, &summons{Assignment: input.Assignment, Reason: input.Reason, Source: input.Source})
	case Signal:
		r.each(input.Unit, func(m *mind) { r.signal(m, event{Name: input.Signal, Reason: input.Reason, Data: input.Data}) })
	case TakeOver, HandBack:
		r.each(input.Unit, func(m *mind) {
			m.Manual = input.Kind == TakeOver
			r.wake(m)
		})
	case Reload:
		r.reload(d)
	}
	return nil
}

// each visits a unit and all below it, or everyone for unit 0, but for those that are simulated elsewhere.
func (r *Runtime) each(unit cgf.UnitID, visit func(*mind)) {
	if unit == 0 {
		for id := 1; id < len(r.minds); id++ {
			if info := r.info(cgf.UnitID(id)); info.Parent == 0 {
				r.each(info.ID, visit)
			}
		}
		return
	}
	if !r.info(unit).External {
		visit(&r.minds[unit])
	}
	for _, sub := range r.world.View(unit).Subordinates() {
		r.each(sub, visit)
	}
}
