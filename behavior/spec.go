package behavior

import (
	"cmp"
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/opfor/opfor/behavior/sandbox"
	"github.com/opfor/opfor/cgf/problem"
)

// shape describes a kind of table in a doctrine's declaration, for checking it and for the reference.
type shape struct {
	name, doc string
	extends   *shape
	keys      []key
}

type key struct{ name, luaType, doc string }

func (s *shape) names() (names []string) {
	if s.extends != nil {
		names = s.extends.names()
	}
	for _, k := range s.keys {
		names = append(names, k.name)
	}
	return names
}

const (
	hookType     = "fun(unit: OwnUnit, event: Event)"
	handlersType = "table<string, string|Rule|Rule[]|" + hookType + ">"
)

var (
	doctrineShape = shape{name: "Doctrine", doc: "What `doctrine` takes.", keys: []key{
		{"params?", "table<string, Param>", "What a scenario or a commander gives it."},
		{"initial", "string", "The first state."},
		{"states", "table<string, State>", "Its states, by name."},
		{"reactions?", "table<string, Reaction>", "What interrupts its states, by name."},
		{"on?", handlersType, "Events to handle in every state, after the state's own."},
		{"when?", "Rule[]", "Conditions to watch in every state but the one that they lead to, after the state's own."},
		{"signals?", "string[]", "Signals that it handles whose names look like slips for events."},
		{"needs?", `"weapons"`, "Has `opfor check` report a unit that is given it and has none."},
		{"name?", "string", "For a doctrine declared inside another's file: what explanations call it."},
	}}
	stateShape = shape{name: "State", doc: "One state. Events come first, then `when` in its order, then `decide`, then `after`.", keys: []key{
		{"enter?", hookType, "Runs on entering, and usually gives tasks. `event` is nil unless one led here."},
		{"exit?", "fun(unit: OwnUnit)", "Runs on leaving by a rule, but not for new orders. Its tasks are cancelled with the rest."},
		{"doctrine?", "string|Doctrine", "A doctrine to run as a step. Its end raises `done` or `failed` here."},
		{"params?", "table|fun(unit: OwnUnit): table", "The parameters for that doctrine."},
		{"on?", handlersType, "For each event or signal: a state, a function that stays here, a rule, or rules to try in order."},
		{"when?", "Rule[]", "Rules with a `test`, tried once a second."},
		{"decide?", "Rule[]", "Rules with a `score`, weighed on entering and then once a second. The highest above 0 wins."},
		{"after?", "After", "A limit on the time here."},
	}}
	reactionShape = shape{name: "Reaction", extends: &stateShape, doc: "A state that interrupts another. If no rule of its own leads to `\"resume\"`, it resumes when it has no tasks left.", keys: []key{
		{"trigger?", "string|string[]", "The events or signals that start it. With none, `test` is tried once a second."},
		{"test?", hookType + ": any", "Starts it only if this returns true."},
		{"priority?", "number", "It interrupts only reactions of lower priority. The default is 1."},
		{"during?", "string|string[]", "The only states that it interrupts."},
		{"except?", "string|string[]", "States that it does not interrupt."},
		{"why?", "string", "The reason to record."},
	}}
	ruleShape = shape{name: "Rule", doc: "A transition.", keys: []key{
		{"to?", "string", "A state; or `\"finish\"` or `\"fail\"`, which end the doctrine; or, in a reaction, `\"resume\"`. Without it, the unit stays."},
		{"why?", "string", "The reason to record."},
		{"test?", hookType + ": any", "The rule applies only if this returns true."},
		{"score?", "number|fun(unit: OwnUnit): (number|false)?", "For a rule in `decide`."},
		{"act?", hookType, "Runs when the rule is followed, before the next state's `enter`."},
	}}
	afterShape = shape{name: "After", doc: "A time limit, such as `{ \"90s\", to = \"withdraw\" }`.", keys: []key{
		{"[1]", "string|number|fun(unit: OwnUnit): (number|string)?", "A duration, the name of a duration parameter, or a function that returns a duration."},
		{"to", "string", "Where to go."},
		{"why?", "string", "The reason to record."},
		{"act?", "fun(unit: OwnUnit)", "Runs when the time is up."},
	}}
	eventShape = shape{name: "Event", doc: "What a function is told of an event.", keys: []key{
		{"name", "string", "The event or signal."},
		{"reason", "string", "Why, or empty."},
		{"from?", "Unit", "Who sent it; nil for the controller."},
		{"contact?", "Contact", "The contact concerned."},
		{"at?", "Place", "Where it happened."},
		{"data?", "any", "What came with a signal."},
	}}
)

// spec is a value in a doctrine's declaration, with where it was written. Its methods report what is not as it should be.
type spec struct {
	*declaration
	value lua.LValue
	name  string
	line  int
}

func (s spec) given() bool    { return s.value != lua.LNil }
func (s spec) source() string { return fmt.Sprintf("%s:%d", s.script.File, s.line) }

func (s spec) faultf(format string, args ...any) {
	s.problems.Addf(s.script.File, s.line, "%s: %s", s.name, fmt.Sprintf(format, args...))
}

func (s spec) table() *lua.LTable {
	table, ok := s.value.(*lua.LTable)
	if !ok && s.given() {
		s.faultf("must be a table in braces, not a %s", s.value.Type())
	}
	return table
}

func (s spec) get(key lua.LValue) spec {
	table, _ := s.value.(*lua.LTable)
	item := spec{s.declaration, lua.LNil, s.name, s.line}
	if table == nil {
		return item
	}
	item.value = table.RawGet(key)
	if name, named := key.(lua.LString); named {
		item.name = string(name)
	}
	switch v := item.value.(type) {
	case *lua.LTable:
		if layout := s.layouts[v]; layout != nil {
			item.line = layout.Line
		}
	case *lua.LFunction:
		if !v.IsG && v.Proto.SourceName == s.script.File {
			item.line = v.Proto.LineDefined
		}
	}
	if layout := s.layouts[table]; layout != nil {
		item.line = cmp.Or(layout.Keys[sandbox.Text(key)], item.line)
	}
	return item
}

func (s spec) field(name string) spec { return s.get(lua.LString(name)) }

// maxEntries bounds the work of reading a declaration, in which a loop can have put one large table in many places.
const maxEntries = 20_000

func (s spec) keys(table *lua.LTable) []lua.LValue {
	if s.read > maxEntries {
		return nil
	}
	keys, _ := sandbox.Keys(table)
	if s.read += len(keys); s.read > maxEntries {
		return nil
	}
	return keys
}

// entries returns a table's named fields, in the order written.
func (s spec) entries() (entries []spec) {
	table := s.table()
	if table == nil {
		return nil
	}
	for _, key := range s.keys(table) {
		if entry := s.get(key); key.Type() == lua.LTString {
			entries = append(entries, entry)
		} else {
			entry.faultf("every entry needs a name, as in name = ...")
		}
	}
	slices.SortStableFunc(entries, func(a, b spec) int { return cmp.Compare(a.line, b.line) })
	return entries
}

// items returns a list's items. Anything else is a list of one.
func (s spec) items() (items []spec) {
	table, isTable := s.value.(*lua.LTable)
	if !s.given() || isTable && isEmpty(table) {
		return nil
	}
	if !isTable || table.Len() == 0 {
		return []spec{s}
	}
	for _, key := range s.keys(table) {
		if item := s.get(key); key.Type() == lua.LTNumber {
			items = append(items, item)
		} else {
			item.faultf("does not belong in the list %s; are some braces missing?", s.name)
		}
	}
	return items
}

func isEmpty(table *lua.LTable) bool {
	key, _ := table.Next(lua.LNil)
	return key == lua.LNil
}

// check reports the keys that a shape does not have.
func (s spec) check(shape *shape) {
	table := s.table()
	if table == nil {
		return
	}
	var names []string
	for _, name := range shape.names() {
		if name[len(name)-1] == '?' {
			name = name[:len(name)-1]
		}
		names = append(names, name)
	}
	for _, key := range s.keys(table) {
		name := sandbox.Text(key)
		if key.Type() != lua.LTString {
			name = "[" + name + "]"
		}
		if !slices.Contains(names, name) {
			s.problems.Addf(s.script.File, s.get(key).line, "%s: %v", s.name, unknown("key", name, names))
		}
	}
}

func (s spec) text() string {
	text, ok := s.value.(lua.LString)
	if !ok && s.given() {
		s.faultf("must be text in quotes, not a %s", s.value.Type())
	}
	return string(text)
}

func (s spec) function() *lua.LFunction {
	f, ok := s.value.(*lua.LFunction)
	if !ok && s.given() {
		s.faultf("must be a function, as in function(unit) ... end, not a %s", s.value.Type())
	}
	return f
}

// declaration is a script being turned into machines.
type declaration struct {
	script   Script
	shell    *Shell
	layouts  map[*lua.LTable]*sandbox.Layout
	machines map[*lua.LTable]*machine
	signals  []string // that the script sends
	uses     []Use
	read     int // entries of tables

	problems, warnings problem.List
}
