package behavior

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/cgf/strict"
)

// signature is the parameters of one doctrine, task or function.
type signature []Param

func (s signature) index(name string) (int, error) {
	if i := slices.IndexFunc(s, func(p Param) bool { return p.Name == name }); i >= 0 {
		return i, nil
	}
	if i := slices.IndexFunc(s, func(p Param) bool { return problem.Fold(p.Name) == problem.Fold(name) }); i >= 0 {
		return i, nil
	}
	return 0, unknown("parameter", name, s.names())
}

func (s signature) names() []string {
	names := make([]string, len(s))
	for i := range s {
		names[i] = s[i].Name
	}
	return names
}

// unknown is the error for a word that is not among the choices.
func unknown(what, word string, choices []string) error {
	word = word[:min(len(word), 200)]
	hint := problem.Suggest(word, choices)
	switch {
	case hint != "":
	case len(choices) == 0:
		hint = "; there are none"
	case len(choices) <= 30:
		hint = "; there are " + strings.Join(choices, ", ")
	}
	return fmt.Errorf("no %s %q%s", what, word, hint)
}

// accept is Accept with the parameter's name in its error.
func (p *Param) accept(v Value, names Names) (Value, error) {
	if !v.Given() && p.Required() {
		return v, fmt.Errorf("needs %s (%s)", p.Name, strings.TrimSuffix(p.Takes()+": "+p.Doc, ": "))
	}
	v, err := p.Accept(v, names)
	if err != nil {
		return v, fmt.Errorf("%s: %w", p.Name, err)
	}
	return v, nil
}

// bind checks a table of arguments, and returns them in the signature's order. Those left out stay nil, so that a
// reloaded script's new defaults count. It reports each fault under the key at fault.
func (s signature) bind(given Value, names Names, report func(key string, err error)) []Value {
	args, keys := make([]Value, len(s)), make([]string, len(s))
	if given.Given() && given.Kind != Table && (given.Kind != List || len(given.Items) > 0) {
		report("", errors.New("takes parameters by name, not "+kindNames[given.Kind]))
		return args
	}
	for k, key := range given.Keys {
		switch i, err := s.index(key.String()); {
		case err != nil:
			report(key.Text, err)
		case keys[i] != "":
			report(key.Text, errors.New(key.Text+" is given twice"))
		default:
			args[i], keys[i] = given.Items[k], key.Text
		}
	}
	for i := range s {
		accepted, err := s[i].accept(args[i], names)
		if err != nil {
			args[i] = Value{}
			report(keys[i], err)
		} else if args[i].Given() {
			args[i] = accepted
		}
	}
	return args
}

// reading is a YAML file being read.
type reading struct {
	file     string
	names    Names
	problems problem.List
}

// arguments is bind for YAML, giving a table. A lone value is for the parameter that shorthand names, if any.
func (r *reading) arguments(subject string, s signature, shorthand string, line int, node *yaml.Node) Value {
	given, err := readValue(node)
	if err != nil {
		r.problems.Addf(r.file, line, "%s: %v", subject, err)
		return Value{}
	}
	if given.Given() && given.Kind != Table && shorthand != "" {
		given = new(Value).With(shorthand, given)
	}
	return s.table(s.bind(given, r.names, func(key string, err error) {
		at := line
		for written := range strict.Pairs(node) {
			if written.Value == key {
				at = written.Line
			}
		}
		r.problems.Addf(r.file, at, "%s: %v", subject, err)
	}))
}

// table returns the arguments that are not nil, by name.
func (s signature) table(args []Value) Value {
	table := Value{Kind: Table}
	for i := range s {
		if args[i].Given() {
			at, _ := slices.BinarySearchFunc(table.Keys, TextValue(s[i].Name), compareKeys)
			table.Keys, table.Items = slices.Insert(table.Keys, at, TextValue(s[i].Name)), slices.Insert(table.Items, at, args[i])
		}
	}
	return table
}

// check is bind with only the first fault, giving a table.
func (s signature) check(given Value, names Names) (_ Value, first error) {
	args := s.bind(given, names, func(_ string, err error) {
		if first == nil {
			first = err
		}
	})
	return s.table(args), first
}

// Goal is a place that a unit must be able to reach.
type Goal struct {
	What string // the parameter or task that sends it there
	At   r2.Vec
	Line int // of a plan's step; 0 for a parameter
}

func (s signature) goals(args Value) (goals []Goal) {
	for i := range s {
		if s[i].Goal {
			goals = appendGoals(goals, s[i].Name, args.Get(s[i].Name))
		}
	}
	return goals
}

func appendGoals(goals []Goal, what string, v Value) []Goal {
	if v.Kind == Area {
		v = PointValue(v.Text, v.Point())
	}
	for _, p := range v.Points {
		goals = append(goals, Goal{What: what, At: p})
	}
	for _, item := range v.Items {
		goals = appendGoals(goals, what, item)
	}
	return goals
}
