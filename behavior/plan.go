package behavior

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/cgf/strict"
)

// Plan is a unit's steps, as plain data. It never changes once read.
type Plan struct {
	File  string `json:"file"`
	Steps []Step `json:"steps"`

	demands
}

// demands is what checking a scenario needs to know of a plan.
type demands struct {
	goals []Goal
	armed bool
}

func (d *demands) add(step *Step, s signature, armed bool) {
	d.armed = d.armed || armed
	for _, goal := range s.goals(step.Args) {
		d.goals = append(d.goals, Goal{What: cmp.Or(step.Name, step.Action), At: goal.At, Line: step.Line})
	}
}

// Step is one step of a plan.
type Step struct {
	Line   int    `json:"line"`
	Label  string `json:"label,omitzero"`
	Action string `json:"action,omitzero"` // a task, a setting, "doctrine" or "goto"; empty to wait for Until
	Name   string `json:"name,omitzero"`   // of that doctrine or label
	Args   Value  `json:"args,omitzero"`

	If       Value  `json:"if,omitzero"`        // conditions that must all hold, or the step is skipped
	Until    Value  `json:"until,omitzero"`     // conditions, any of which ends the step
	IfFailed string `json:"if_failed,omitzero"` // a label, or "next"; empty to give up the plan
}

const maxSteps = 500

// The actions that are not a unit's methods.
const (
	actionDoctrine = "doctrine"
	actionGoto     = "goto"
	nextStep       = "next"
)

// settings are the actions that take no time, each with the method that carries it out.
var settings = [][2]string{{"roe", "set_roe"}, {"formation", "set_formation"}, {"posture", "set_posture"}, {"signal", "signal"}, {"log", "log"}}

// action is what plans call a task.
func (t *task) action() string { return strings.TrimSuffix(t.method, "_to") }

func taskNamed(name string) *task {
	if i := slices.IndexFunc(tasks, func(t task) bool { return t.action() == name }); i >= 0 {
		return &tasks[i]
	}
	return nil
}

// method returns the function that carries out a task or a setting, or nil.
func method(action string) *Function {
	if t := taskNamed(action); t != nil {
		return ownFunctions[t.method]
	}
	if i := slices.IndexFunc(settings, func(s [2]string) bool { return s[0] == action }); i >= 0 {
		return ownFunctions[settings[i][1]]
	}
	return nil
}

// stepKeys lists the actions, and then what else a step may have.
var stepKeys, actionCount = func() (keys []string, actions int) {
	for i := range tasks {
		keys = append(keys, tasks[i].action())
	}
	for _, setting := range settings {
		keys = append(keys, setting[0])
	}
	keys = append(keys, actionDoctrine, actionGoto)
	return append(keys, "params", "label", "if", "until", "if_failed"), len(keys)
}()

// Action is a task or a setting that a step of a plan can have.
type Action struct {
	Name    string
	Params  []Param // a lone value is for the first
	Instant bool    // it takes no time, so its step has no until
}

var actions = sync.OnceValue(func() (all []Action) {
	for _, name := range stepKeys {
		if f := method(name); f != nil {
			all = append(all, Action{Name: name, Params: f.Params, Instant: taskNamed(name) == nil})
		}
	}
	return all
})

// Actions returns the tasks and then the settings, for an editor of plans. The caller must not change them.
func Actions() []Action { return actions() }

// Conditions returns what a step's until can test. Its if can test all but the first. The caller must not change them.
func Conditions() []Param { return conditionParams }

type planReading struct {
	reading
	demands *demands
}

// ReadPlan checks the steps of a plan. Its error is a problem.List.
func ReadPlan(file string, steps *yaml.Node, names Names) (*Plan, error) {
	plan := &Plan{File: file}
	r := planReading{reading{file: file, names: names}, &plan.demands}
	items := strict.Items(steps)
	if len(items) > maxSteps {
		return nil, problem.List{{File: file, Line: steps.Line, Message: fmt.Sprintf("a plan has at most %d steps", maxSteps)}}
	}
	var labels []string
	for _, node := range items {
		step := r.step(strict.Follow(node))
		if step.Label != "" {
			if _, err := strconv.Atoi(step.Label); err == nil || step.Label == nextStep || slices.Contains(labels, step.Label) {
				r.problems.Addf(file, step.Line, "the label %q is taken, or is a number", step.Label)
			}
			labels = append(labels, step.Label)
		}
		plan.Steps = append(plan.Steps, step)
	}
	for _, step := range plan.Steps {
		if step.Action == actionGoto && !slices.Contains(labels, step.Name) {
			r.problems.Addf(file, step.Line, "goto: %v", unknown("label", step.Name, labels))
		}
		if choices := append(slices.Clip(labels), nextStep); step.IfFailed != "" && !slices.Contains(choices, step.IfFailed) {
			r.problems.Addf(file, step.Line, "if_failed: %v", unknown("label", step.IfFailed, choices))
		}
	}
	if err := r.problems.Err(); err != nil {
		return nil, err
	}
	return plan, nil
}

func (r *planReading) word(key string, line int, node *yaml.Node) string {
	if node == nil || node.Kind != yaml.ScalarNode || node.Tag == "!!null" || node.Value == "" {
		r.problems.Addf(r.file, line, "%s: needs a name", key)
		return ""
	}
	return node.Value
}

func (r *planReading) step(node *yaml.Node) Step {
	step, before := Step{Line: node.Line}, len(r.problems)
	var args, params *yaml.Node
	read := func(written string, line int, value *yaml.Node) {
		i := slices.IndexFunc(stepKeys, func(key string) bool { return problem.Fold(key) == problem.Fold(written) })
		switch {
		case i < 0 && library[written] != nil:
			r.problems.Addf(r.file, line, "%s is a doctrine; as a step, write {doctrine: %[1]s, params: {...}}", written)
		case i < 0:
			r.problems.Addf(r.file, line, "%v", unknown("step", written, stepKeys))
		case i < actionCount && step.Action != "":
			r.problems.Addf(r.file, line, "a step does one thing; start %q with a dash of its own", written)
		case i < actionCount:
			step.Action, args = stepKeys[i], value
		case stepKeys[i] == "params":
			params = value
		case stepKeys[i] == "label":
			step.Label = r.word(written, line, value)
		case stepKeys[i] == "if_failed":
			step.IfFailed = r.word(written, line, value)
		case stepKeys[i] == "if":
			step.If = r.conditions(written, conditionParams[1:], line, value)
		default:
			step.Until = r.conditions(written, conditionParams, line, value)
		}
	}
	if node.Kind == yaml.ScalarNode {
		read(node.Value, node.Line, nil)
	}
	for key, value := range strict.Pairs(node) {
		read(key.Value, key.Line, value)
	}
	if step.Action == "" && !step.Until.Given() && len(r.problems) == before {
		r.problems.Addf(r.file, step.Line, "the step does nothing; give it an action, such as move, or until")
	}
	if params != nil && step.Action != actionDoctrine {
		r.problems.Addf(r.file, params.Line, "params go with doctrine")
	}
	r.action(&step, args, params)
	return step
}

func (r *planReading) conditions(key string, s signature, line int, node *yaml.Node) Value {
	before := len(r.problems)
	conditions := r.arguments(key, s, "", line, node)
	if len(conditions.Keys) == 0 && len(r.problems) == before {
		r.problems.Addf(r.file, line, "%s: needs a condition: %s", key, strings.Join(s.names(), ", "))
	}
	return conditions
}

func (r *planReading) action(step *Step, args, params *yaml.Node) {
	before := len(r.problems)
	t := taskNamed(step.Action)
	switch step.Action {
	case "":
	case actionGoto:
		step.Name = r.word(step.Action, step.Line, args)
	case actionDoctrine:
		if name := r.word(step.Action, step.Line, args); name != "" {
			d, err := r.names.Doctrine(name)
			if r.problems.Include(err, r.file, step.Line); d != nil {
				step.Name, step.Args = d.Name, r.arguments(name, d.Params, "", step.Line, params)
				r.demands.add(step, d.Params, d.NeedsWeapons)
			}
		}
		return
	default:
		s, shorthand := signature(method(step.Action).Params), ""
		if len(s) > 0 {
			shorthand = s[0].Name
		}
		if step.Action == "wait" && step.Until.Given() && (args == nil || args.Tag == "!!null") {
			step.Action = ""
			return
		}
		step.Args = r.arguments(step.Action, s, shorthand, step.Line, args)
	}
	if t != nil && len(r.problems) == before {
		r.demands.add(step, t.params, t.kind == cgf.Engage || t.kind == cgf.Suppress)
		if _, err := t.build(t.params.complete(step.Args)); err != nil {
			r.problems.Addf(r.file, step.Line, "%v", err)
		}
	}
	if t == nil && step.Action != "" && step.Until.Given() {
		r.problems.Addf(r.file, step.Line, "%s takes no time, so it has no until", step.Action)
	}
}

// complete returns a method's checked arguments in order, with its defaults, none of which needs a name looked up.
func (s signature) complete(given Value) []Value {
	args := make([]Value, len(s))
	for i := range s {
		if args[i] = given.Get(s[i].Name); !args[i].Given() {
			args[i], _ = s[i].Accept(Value{}, Names{})
		}
	}
	return args
}

// Goals returns the places that a plan from ReadPlan sends the unit to, in order.
func (p *Plan) Goals() []Goal { return p.goals }

// NeedsWeapons reports whether a plan from ReadPlan has the unit fire its own weapons.
func (p *Plan) NeedsWeapons() bool { return p.armed }
