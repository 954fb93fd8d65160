package behavior

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	lua "github.com/yuin/gopher-lua"

	"github.com/opfor/opfor/behavior/sandbox"
	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/cgf/quantity"
)

// The limits on a script's declarations.
const (
	maxStates    = 200 // and reactions, in one doctrine
	maxRules     = 100 // in one state
	maxDoctrines = 20  // in one file
)

// declare runs a script, and returns its machines, the one that it returns first. Their functions belong to this shell.
func (s *Shell) declare(script Script, chunk *sandbox.Chunk, signals []string) ([]*machine, *declaration) {
	d := &declaration{script: script, shell: s, signals: signals, machines: map[*lua.LTable]*machine{}}
	s.loading, s.declared = true, nil
	results, layouts, err := s.Load(chunk)
	s.loading, d.layouts = false, layouts
	if err != nil {
		d.problems.Include(err, script.File, 0)
		return nil, d
	}
	main := -1
	if len(results) > 0 {
		main = slices.IndexFunc(s.declared, func(t *lua.LTable) bool { return t == results[0] })
	}
	if main < 0 {
		d.problems.Addf(script.File, strings.Count(strings.TrimRight(script.Source, "\r\n"), "\n")+1, "the script must end with: return doctrine { ... }")
		return nil, d
	}

	var machines []*machine
	var specs []spec
	for i, table := range s.declared {
		s.Freeze(table)
		declared := spec{d, table, "doctrine", 1}
		if layout := layouts[table]; layout != nil {
			declared.line = layout.Line
		}
		m := &machine{key: script.Name, title: strings.TrimSuffix(path.Base(script.Name), ".lua"), source: declared.source()}
		if name := declared.field("name").text(); i != main {
			m.key += "#" + cmp.Or(name, fmt.Sprint(i+1))
			m.title = cmp.Or(name, fmt.Sprintf("%s#%d", m.title, i+1))
		}
		if slices.ContainsFunc(machines, func(other *machine) bool { return other.key == m.key }) {
			declared.field("name").faultf("another doctrine in this file has the same")
		}
		d.machines[table], machines, specs = m, append(machines, m), append(specs, declared)
	}
	for i, m := range machines {
		(&builder{machine: m, declaration: d}).build(specs[i])
	}
	if d.read > maxEntries {
		d.problems = nil
		specs[main].faultf("the script declares more than %d things; split it into several", maxEntries)
	}
	machines[0], machines[main] = machines[main], machines[0]
	return machines, d
}

// builder fills in one machine.
type builder struct {
	*machine
	*declaration
	stateNames []string
	expected   []string // signals
}

func (b *builder) build(d spec) {
	before := len(b.problems)
	d.check(&doctrineShape)
	b.readParams(d.field("params"))
	b.expected = slices.Clone(b.signals)
	for _, signal := range d.field("signals").items() {
		b.expected = append(b.expected, signal.text())
	}
	for _, need := range d.field("needs").items() {
		if need.text() != "weapons" {
			need.faultf(`can only be "weapons"`)
		}
		b.armed = true
	}

	states, reactions := d.field("states").entries(), d.field("reactions").entries()
	if len(states) == 0 || len(states)+len(reactions) > maxStates {
		d.faultf("needs from 1 to %d states, as in states = { name = { ... } }", maxStates)
		return
	}
	for _, s := range states {
		b.stateNames = append(b.stateNames, s.name)
	}
	for _, s := range states {
		b.states = append(b.states, b.readState(s, &stateShape))
	}
	for _, s := range reactions {
		if b.state(s.name) != nil {
			s.faultf("a state has the same name")
		}
		b.reactions = append(b.reactions, b.readReaction(s))
	}
	everywhere := slices.Concat(b.readHandlers(d.field("on"), false), b.readConditions(d.field("when"), false))
	for _, s := range b.states {
		for _, r := range everywhere {
			if r.event != "" {
				s.on = append(s.on, r)
			} else if r.to != s.name {
				s.when = append(s.when, r)
			}
		}
		if len(s.rules()) > maxRules {
			d.field("states").field(s.name).faultf("has more than %d rules", maxRules)
		}
	}
	b.states = append(b.states, b.reactions...)
	slices.SortStableFunc(b.reactions, func(a, b *state) int { return cmp.Compare(b.priority, a.priority) })

	if initial := d.field("initial"); initial.given() {
		b.initial = b.state(b.stateName(initial))
	} else {
		d.faultf(`needs a first state, as in initial = %q`, states[0].name)
	}
	if len(b.problems) > before {
		return
	}
	b.attentive = strings.Contains(b.script.Source, "heard")
	b.link()
	for _, s := range b.unreachable() {
		group := "states"
		if s.trigger != nil {
			group = "reactions"
		}
		b.warnings.Addf(b.script.File, d.field(group).field(s.name).line, "the state %q is unreachable: nothing leads to it", s.name)
	}
}

func (b *builder) readParams(params spec) {
	// A default that names a place or a unit can be checked only against a scenario.
	unchecked := errors.New("unchecked")
	names := Names{Place: func(string) (Value, error) { return Value{}, unchecked }}
	for _, entry := range params.entries() {
		object, _ := entry.value.(*lua.LUserData)
		if object == nil || object.Metatable != b.shell.types[paramClass] {
			entry.faultf(`must be a parameter, such as param.point "where to go"`)
			continue
		}
		p := object.Value.(Param)
		p.Name = entry.name
		switch {
		case p.Type == ChoiceType && len(p.Choices) == 0:
			entry.faultf(`needs its choices, as in param.choice "which flank" :of { "left", "right" }`)
		case p.Default.Given() && p.Type != UnitType && p.Of != UnitType:
			if _, err := p.Accept(Value{}, names); err != nil && !errors.Is(err, unchecked) {
				entry.faultf("its default: %v", err)
			}
		}
		b.params = append(b.params, p)
	}
}

func (b *builder) stateName(s spec) string {
	name := s.text()
	if s.value.Type() == lua.LTString && !slices.Contains(b.stateNames, name) {
		s.faultf("%v", unknown("state", name, b.stateNames))
	}
	return name
}

// destination reads where a rule leads.
func (b *builder) destination(s spec, inReaction bool) string {
	switch name := s.value.String(); {
	case slices.Contains(b.stateNames, name), name == finish.name, name == fail.name, name == resume.name && inReaction:
		return s.text()
	case name == resume.name:
		s.faultf("only a reaction can resume")
		return ""
	}
	return b.stateName(s)
}

func (b *builder) readState(s spec, shape *shape) *state {
	s.check(shape)
	inReaction := shape == &reactionShape
	st := &state{
		name: s.name, source: s.source(), enter: s.field("enter").function(), exit: s.field("exit").function(),
		on: b.readHandlers(s.field("on"), inReaction), when: b.readConditions(s.field("when"), inReaction), step: b.readStep(s),
	}
	for _, item := range s.field("decide").items() {
		r, score := b.readRule(item, &ruleShape, inReaction), item.field("score")
		if r.test != nil || !score.given() || r.to == "" {
			item.faultf("a rule here needs to and score, and takes no test")
		}
		if r.test = constant(score.value); score.value.Type() != lua.LTNumber {
			r.test = score.function()
		}
		r.label = strings.TrimSpace("decide " + r.why)
		st.decide, st.eager = append(st.decide, r), true
	}
	if after := s.field("after"); after.given() {
		b.readAfter(st, after, inReaction)
	}
	return st
}

func (b *builder) readRule(s spec, shape *shape, inReaction bool) *rule {
	s.check(shape)
	return &rule{
		to: b.destination(s.field("to"), inReaction), why: s.field("why").text(), source: s.source(),
		test: s.field("test").function(), act: s.field("act").function(),
	}
}

func (b *builder) readConditions(when spec, inReaction bool) (rules []*rule) {
	for _, item := range when.items() {
		r := b.readRule(item, &ruleShape, inReaction)
		if !item.field("test").given() || item.field("score").given() || !item.field("to").given() && !item.field("act").given() {
			item.faultf("a rule here needs test, and to or act, and takes no score")
		}
		r.label = cmp.Or(r.why, "when")
		r.why = cmp.Or(r.why, "its condition was met")
		rules = append(rules, r)
	}
	return rules
}

func (b *builder) readHandlers(on spec, inReaction bool) (rules []*rule) {
	for _, entry := range on.entries() {
		b.checkEvent(entry, entry.name)
		for _, item := range entry.items() {
			r := &rule{source: item.source()}
			switch item.value.Type() {
			case lua.LTFunction:
				r.act = item.function()
			case lua.LTTable:
				if r = b.readRule(item, &ruleShape, inReaction); !item.field("to").given() && r.act == nil || item.field("score").given() {
					item.faultf("a rule here needs to or act, and takes no score")
				}
			default:
				r.to = b.destination(item, inReaction)
			}
			if r.event, r.label = entry.name, entry.name; r.why != "" {
				r.label += ", " + r.why
			}
			rules = append(rules, r)
		}
	}
	return rules
}

// checkEvent reports a name that is probably a slip for an event. Any other is a signal, which anyone may send.
func (b *builder) checkEvent(at spec, name string) {
	if builtin(name) != nil || slices.Contains(b.expected, name) {
		return
	}
	letters := func(word string) string { return string(slices.Sorted(slices.Values([]byte(word)))) }
	for _, e := range builtinEvents {
		typed, meant := problem.Fold(name), problem.Fold(e.name)
		if len(typed) < 100 && (levenshtein.ComputeDistance(typed, meant) <= 1+len(meant)/7 || letters(typed) == letters(meant)) {
			b.problems.Addf(b.script.File, at.line, "no event %q; did you mean %q? If it is a signal, list it: signals = { %q }", name, e.name, name)
			return
		}
	}
}

func (b *builder) readAfter(st *state, after spec, inReaction bool) {
	limit := after.get(lua.LNumber(1))
	if !limit.given() || !after.field("to").given() {
		after.faultf(`needs a time and a state, as in after = { "90s", to = "withdraw" }`)
		return
	}
	st.after = b.readRule(after, &afterShape, inReaction)
	st.after.label, st.limit = "after "+sandbox.Text(limit.value), constant(limit.value)
	switch v := limit.value.(type) {
	case lua.LNumber:
		st.after.label += "s"
		if _, err := acceptNumber(DurationType, NumberValue(float64(v))); err != nil {
			limit.faultf("%v", err)
		}
	case lua.LString:
		i := slices.IndexFunc(b.params, func(p Param) bool { return p.Name == string(v) && p.Type == DurationType })
		if _, err := quantity.Duration(string(v)); i < 0 && err != nil {
			limit.faultf("%v, nor the name of a duration parameter", err)
		} else if shell := b.shell; i >= 0 {
			st.limit = native(func(L *lua.LState) lua.LValue { return L.GetField(L.GetField(shell.own, "params"), string(v)) })
		}
	default:
		st.after.label, st.limit = "after a time", limit.function()
	}
}

func (b *builder) readStep(s spec) *step {
	doctrine, params := s.field("doctrine"), s.field("params")
	if !doctrine.given() {
		if params.given() {
			params.faultf("a state takes these only for its doctrine")
		}
		return nil
	}
	st := &step{params: constant(params.value)}
	if params.value.Type() != lua.LTTable && params.given() {
		st.params = params.function()
	}
	if table, ok := doctrine.value.(*lua.LTable); ok && b.machines[table] != nil {
		st.doctrine = b.machines[table].key
	} else if st.doctrine = resolve(b.script.Name, doctrine.text()); taskNamed(st.doctrine) == nil {
		b.uses = append(b.uses, Use{st.doctrine, doctrine.line})
	}
	return st
}

func (b *builder) readReaction(s spec) *state {
	st := b.readState(s, &reactionShape)
	st.trigger = &rule{to: s.name, why: s.field("why").text(), source: s.source(), test: s.field("test").function()}
	for _, trigger := range s.field("trigger").items() {
		b.checkEvent(trigger, trigger.text())
		st.triggers = append(st.triggers, trigger.value.String())
	}
	st.trigger.label = strings.Join(st.triggers, " or ")
	if st.triggers == nil {
		if !s.field("test").given() {
			s.faultf("a reaction needs a trigger or a test")
		}
		st.trigger.label = cmp.Or(st.trigger.why, "when")
		st.trigger.why = cmp.Or(st.trigger.why, "its condition was met")
	}

	st.priority = 1
	if priority := s.field("priority"); priority.value.Type() == lua.LTNumber {
		st.priority = float64(priority.value.(lua.LNumber))
	} else if priority.given() {
		priority.faultf("must be a number")
	}

	if !s.field("during").given() {
		st.during = slices.Clone(b.stateNames)
	}
	for _, item := range s.field("during").items() {
		st.during = append(st.during, b.stateName(item))
	}
	for _, item := range s.field("except").items() {
		name := b.stateName(item)
		st.during = slices.DeleteFunc(st.during, func(other string) bool { return other == name })
	}

	if !slices.ContainsFunc(st.rules(), func(r *rule) bool { return r.to == resume.name }) {
		st.brief = true
		for _, name := range []string{eventDone, eventFailed} {
			st.on = append(st.on, &rule{event: name, to: resume.name, label: name, source: st.source})
		}
	}
	return st
}

// resolve returns the name of a doctrine that a script mentions: a file's is relative to the script's folder.
func resolve(script, name string) string {
	if !strings.HasSuffix(strings.ToLower(name), ".lua") || path.IsAbs(name) {
		return name
	}
	return path.Join(path.Dir(script), name)
}
