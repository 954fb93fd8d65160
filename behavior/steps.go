package behavior

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/terrain/geo"
)

// condition is something that a plan can test. Like doctrine, it has only the unit's beliefs to go on.
type condition struct {
	Param
	phrase string // for explanations, with %v for the value
	denial string // the same, for a boolean that is false
	holds  func(r *Runtime, L *lua.LState, v Value) bool
}

func below(share func(cgf.View) float64) func(*Runtime, *lua.LState, Value) bool {
	return func(r *Runtime, _ *lua.LState, v Value) bool { return share(r.turn.view) < v.Number }
}

// conditions starts with the one that only until can have, which is the state's time limit and needs no test.
var conditions = []condition{
	{optional("after", DurationType, "So long in this step. Only for `until`."), "", "", nil},
	{optional("time", DurationType, "So long since the exercise began."), "the time reached %v", "",
		func(r *Runtime, _ *lua.LState, v Value) bool { return r.now >= v.Duration() }},
	{optional("signal", TextType, "It has heard this signal. `until` uses the signal up."), "it heard the signal %v", "",
		func(r *Runtime, _ *lua.LState, v Value) bool { return slices.Contains(r.turn.mind.Heard, v.Text) }},
	{optional("contact", BooleanType, "It has any contact, or none."), "it had a contact", "it had no contact",
		func(r *Runtime, L *lua.LState, v Value) bool { return len(r.matching(L, anyContact)) > 0 == v.True() }},
	{optional("enemy_within", DistanceType, "It has a contact so near."), "an enemy was within %v", "",
		func(r *Runtime, L *lua.LState, v Value) bool {
			return len(r.matching(L, filter{within: v.Number, age: -1})) > 0
		}},
	{optional("enemy_in", AreaType, "It has a contact in an area."), "an enemy was in %v", "",
		func(r *Runtime, L *lua.LState, v Value) bool {
			return len(r.matching(L, filter{area: v.Points, within: -1, age: -1})) > 0
		}},
	{optional("under_fire", BooleanType, "It has been fired on in the last 15 seconds, or has not."), "it was under fire", "it was not under fire",
		func(r *Runtime, _ *lua.LState, v Value) bool {
			return firedOnWithin(r.turn.view, underFire) == v.True()
		}},
	{optional("inside", AreaType, "It is in an area."), "it was in %v", "",
		func(r *Runtime, _ *lua.LState, v Value) bool {
			return geo.Area(v.Points).Contains(r.turn.view.Position())
		}},
	{optional("strength_below", ShareType, "Less than this share of its members is alive."), "its strength was below %v", "", below(strength)},
	{optional("ammunition_below", ShareType, "Less than this share of its ammunition is left."), "its ammunition was below %v", "", below(cgf.View.Ammunition)},
	{optional("fuel_below", ShareType, "Less than this share of its fuel is left."), "its fuel was below %v", "", below(cgf.View.Fuel)},
}

var conditionParams = func() (s signature) {
	for _, c := range conditions {
		s = append(s, c.Param)
	}
	return s
}()

func (c *condition) explain(v Value) string {
	switch c.Type {
	case BooleanType:
		if v.True() {
			return c.phrase
		}
		return c.denial
	case DurationType:
		return fmt.Sprintf(c.phrase, v.Duration())
	case DistanceType:
		return fmt.Sprintf(c.phrase, v.String()+" m")
	case ShareType:
		return fmt.Sprintf(c.phrase, fmt.Sprintf("%.0f%%", 100*v.Number))
	}
	return fmt.Sprintf(c.phrase, v)
}

// taskPlan returns a plan of one task, which is how a task stands in for a doctrine.
func taskPlan(action string, args Value, source string) *Plan {
	file, line := splitSource(source)
	return &Plan{File: file, Steps: []Step{{Line: line, Action: action, Args: args}}}
}

func (p *Plan) stateName(i int) string {
	if i == len(p.Steps) {
		return finish.name
	}
	step := &p.Steps[i]
	return fmt.Sprintf("step %d (%s)", i+1, cmp.Or(step.Label, step.Action, "wait"))
}

// entry returns the state in which a step starts: the test of its conditions, if it has any.
func (p *Plan) entry(i int) string {
	if i < len(p.Steps) && p.Steps[i].If.Given() {
		return fmt.Sprintf("step %d (if)", i+1)
	}
	return p.stateName(i)
}

func (p *Plan) labelled(label string) string {
	return p.entry(max(slices.IndexFunc(p.Steps, func(s Step) bool { return s.Label == label }), 0))
}

// planMachine turns a plan into a machine with a state for each step, so that it runs and explains itself as doctrine does.
func (r *Runtime) planMachine(p *Plan) *machine {
	m := &machine{title: "its plan"}
	for i := range p.Steps {
		step, source := &p.Steps[i], fmt.Sprintf("%s:%d", p.File, p.Steps[i].Line)
		for _, signal := range []Value{step.If.Get("signal"), step.Until.Get("signal")} {
			m.handled = append(m.handled, signal.Text)
		}
		if step.If.Given() {
			m.states = append(m.states, r.guardState(p, i, source))
		}
		m.states = append(m.states, r.stepState(p, i, source))
	}
	m.initial, m.source = m.states[0], m.states[0].source
	m.link()
	return m
}

func (r *Runtime) guardState(p *Plan, i int, source string) *state {
	guard := &state{name: p.entry(i), source: source, eager: true}
	var reasons []string
	for _, c := range conditions {
		if v := p.Steps[i].If.Get(c.Name); v.Given() {
			reasons = append(reasons, c.explain(v))
			guard.when = append(guard.when, &rule{
				to: p.entry(i + 1), why: fmt.Sprintf("step %d was skipped, as it was not so that %s", i+1, c.explain(v)), source: source,
				test: native(func(L *lua.LState) lua.LValue { return lua.LBool(!c.holds(r, L, v)) }),
			})
		}
	}
	guard.when = append(guard.when, &rule{to: p.stateName(i), why: strings.Join(reasons, " and "), source: source})
	return guard
}

func (r *Runtime) stepState(p *Plan, i int, source string) *state {
	s, next := &p.Steps[i], p.entry(i+1)
	st := &state{name: p.stateName(i), source: source}
	if f := method(s.Action); f != nil {
		st.enter = native(func(L *lua.LState) lua.LValue {
			return f.Run(&Call{Shell: r.shell, L: L, Args: signature(f.Params).complete(s.Args), self: r.shell.own})
		})
	}
	switch {
	case s.Action == actionDoctrine:
		st.step = &step{doctrine: s.Name, params: native(func(*lua.LState) lua.LValue { return r.shell.Lua(s.Args) })}
	case s.Action == actionGoto:
		next = p.labelled(s.Name)
		fallthrough
	case s.Action != "" && taskNamed(s.Action) == nil:
		st.eager, st.when = true, []*rule{{to: next, why: fmt.Sprintf("step %d was done", i+1), source: source}}
		return st
	}

	failure := fail.name
	if s.IfFailed == nextStep {
		failure = next
	} else if s.IfFailed != "" {
		failure = p.labelled(s.IfFailed)
	}
	st.on = []*rule{{event: eventFailed, to: failure, why: fmt.Sprintf("step %d failed", i+1), source: source}}
	// A hold with no duration of its own lasts until its conditions are met.
	if s.Action != "hold" || len(s.Args.Keys) > 0 || !s.Until.Given() {
		st.on = append(st.on, &rule{event: eventDone, to: next, why: fmt.Sprintf("step %d was done", i+1), source: source})
	}
	for _, c := range conditions {
		v := s.Until.Get(c.Name)
		switch {
		case !v.Given():
		case c.holds == nil:
			st.after, st.limit = &rule{to: next, source: source}, constant(number(v.Number))
		default:
			until := &rule{to: next, why: c.explain(v), source: source}
			until.test = native(func(L *lua.LState) lua.LValue { return lua.LBool(c.holds(r, L, v)) })
			if c.Name == "signal" {
				until.act = native(func(*lua.LState) lua.LValue { r.turn.mind.forget(v.Text); return nil })
			}
			st.eager, st.when = true, append(st.when, until)
		}
	}
	return st
}
