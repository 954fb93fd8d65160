package behavior

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/looplab/fsm"
	lua "github.com/yuin/gopher-lua"
)

// machine is a doctrine or a plan, ready to run in one Lua state.
type machine struct {
	key    string // what orders and snapshots call it: the script's name, with "#NAME" for one declared inside another
	title  string // what people call it
	source string // FILE:LINE
	params signature
	armed  bool // it needs weapons

	initial   *state
	states    []*state // reactions among them, in the order written
	reactions []*state // by falling priority
	interest  eventSet // of the reactions
	handled   []string // the events and signals that its rules name
	attentive bool     // it may ask for any signal later: by unit:heard, or in a step
	watchful  bool     // a reaction has a condition to test each second

	diagram    *fsm.FSM
	paramsType *lua.LTable // the metatable of unit.params
}

// state is a state, or a reaction, which is a state that interrupts others.
type state struct {
	when     []*rule
	decide   []*rule
	after    *rule
	eager    bool // its when and decide are looked at as soon as it is entered
	interest eventSet
	on       []*rule

	name, source string
	enter, exit  *lua.LFunction
	step         *step
	limit        *lua.LFunction // gives the time for after

	trigger  *rule // what starts a reaction
	triggers []string
	priority float64
	during   []string // the states that it may interrupt
	brief    bool     // it resumes as soon as it has no tasks
}

// step is a doctrine that a state runs.
type step struct {
	doctrine string
	params   *lua.LFunction
}

// rule is a declared transition, or an action on an event.
type rule struct {
	test, act *lua.LFunction // in a rule table, test gives the score
	next      *state         // nil to stay

	event, to, why, source string
	label                  string // in the diagram
}

// The ends that a rule can lead to, besides a state.
var (
	finish = &state{name: "finish"}
	fail   = &state{name: "fail"}
	resume = &state{name: "resume"}
	ends   = map[string]*state{finish.name: finish, fail.name: fail, resume.name: resume}
)

// native wraps Go as a function of a state or a rule.
func native(f func(L *lua.LState) lua.LValue) *lua.LFunction {
	return &lua.LFunction{IsG: true, GFunction: func(L *lua.LState) int {
		result := f(L)
		if result == nil {
			result = lua.LNil
		}
		L.Push(result)
		return 1
	}}
}

func constant(v lua.LValue) *lua.LFunction { return native(func(*lua.LState) lua.LValue { return v }) }

func (m *machine) state(name string) *state {
	if i := slices.IndexFunc(m.states, func(s *state) bool { return s.name == name }); i >= 0 {
		return m.states[i]
	}
	return nil
}

// target returns the state or the end that a name stands for.
func (m *machine) target(name string) *state {
	if s := m.state(name); s != nil {
		return s
	}
	return ends[name]
}

func (s *state) rules() []*rule {
	rules := slices.Concat(s.on, s.when, s.decide)
	if s.after != nil {
		rules = append(rules, s.after)
	}
	return rules
}

func (s *state) polls() bool { return len(s.when) > 0 || len(s.decide) > 0 }

func (s *state) mayInterrupt(other *state) bool { return slices.Contains(s.during, other.name) }

var (
	plainName    = regexp.MustCompile(`^[A-Za-z]\w*$`)
	mermaidWords = []string{"state", "note", "end", "default", "direction", "class", "classdef", "style", "scale", "click", "href", "as"}
	mermaidText  = strings.NewReplacer(":", ",", ";", ",", "\n", " ", "\r", " ", `"`, "'", "<", "‹", ">", "›", "%%", "%")
)

// node is a state's name in the diagram.
func (m *machine) node(s *state) string {
	if ends[s.name] == s || plainName.MatchString(s.name) && !slices.Contains(mermaidWords, strings.ToLower(s.name)) {
		return s.name
	}
	return fmt.Sprintf("_%d", slices.Index(m.states, s)+1)
}

// link defines the machine to fsm, and asks that where each rule leads. A unit then follows pointers, as an fsm for each unit
// would cost kilobytes, and hundreds of nanoseconds an event. Every rule's target must exist.
func (m *machine) link() {
	type edge struct {
		from, label string
		rule        *rule
	}
	var edges []edge
	var events fsm.Events
	nodes, taken := map[string]*state{}, map[[2]string]bool{}
	define := func(from *state, r *rule) {
		to := m.target(r.to)
		e := edge{m.node(from), mermaidText.Replace(r.label), r}
		for n := 2; taken[[2]string{e.from, e.label}]; n++ {
			e.label = fmt.Sprintf("%s (%d)", mermaidText.Replace(r.label), n)
		}
		taken[[2]string{e.from, e.label}], nodes[m.node(to)] = true, to
		edges, events = append(edges, e), append(events, fsm.EventDesc{Name: e.label, Src: []string{e.from}, Dst: m.node(to)})
	}
	for _, s := range m.states {
		m.attentive, m.handled = m.attentive || s.step != nil, append(m.handled, s.triggers...)
		for _, r := range s.on {
			s.interest, m.handled = s.interest|setOf(r.event), append(m.handled, r.event)
		}
		for _, r := range s.rules() {
			if r.to != "" {
				define(s, r)
			}
		}
		for _, name := range s.during {
			define(m.state(name), s.trigger)
		}
		m.watchful = m.watchful || s.trigger != nil && s.triggers == nil
		for _, name := range s.triggers {
			m.interest |= setOf(name)
		}
	}
	m.diagram = fsm.NewFSM(m.node(m.initial), events, nil)
	for _, e := range edges {
		m.diagram.SetState(e.from)
		_ = m.diagram.Event(context.Background(), e.label) // it calls a transition to the same state an error, and stays there
		e.rule.next = nodes[m.diagram.Current()]
	}
	m.diagram.SetState(m.node(m.initial))
}

// unreachable returns the states that nothing leads to.
func (m *machine) unreachable() []*state {
	reached := map[*state]bool{}
	var visit func(*state)
	visit = func(s *state) {
		if s == nil || reached[s] {
			return
		}
		reached[s] = true
		for _, r := range s.rules() {
			visit(r.next)
		}
		for _, reaction := range m.reactions {
			if reaction.mayInterrupt(s) {
				visit(reaction)
			}
		}
	}
	visit(m.initial)
	return slices.DeleteFunc(slices.Clone(m.states), func(s *state) bool { return reached[s] })
}

// mermaid draws the machine as a Mermaid state diagram.
func (m *machine) mermaid() string {
	drawn, _ := fsm.VisualizeForMermaidWithGraphType(m.diagram, fsm.StateDiagram) // fails only for an unknown type of diagram
	var text strings.Builder
	text.WriteString(drawn)
	for _, s := range m.states {
		title := s.name
		if s.trigger != nil {
			title += fmt.Sprintf(" (reaction, priority %g)", s.priority)
		}
		if s.step != nil {
			title += " (runs " + s.step.doctrine + ")"
		}
		if title != m.node(s) {
			fmt.Fprintf(&text, "    %s: %s\n", m.node(s), mermaidText.Replace(title))
		}
	}
	for _, end := range []*state{finish, fail} {
		if m.target(end.name) == end && strings.Contains(drawn, "--> "+end.name+":") {
			fmt.Fprintf(&text, "    %s --> [*]\n", end.name)
		}
	}
	return text.String()
}
