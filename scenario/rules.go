package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/cgf/strict"
)

// Trigger is something that happens once: when its condition has held, or at the controller's word.
type Trigger struct {
	Name    string
	When    *Condition // nil if it waits for the controller
	Delay   time.Duration
	Actions []Action
	Source  string // FILE:LINE
}

// Action is one thing that a trigger does. Its kind says which other fields are set.
type Action struct {
	Kind       ActionKind
	Group      *Group
	Text       string
	Assignment behavior.Assignment
	Weather    WeatherChange
}

// ActionKind says what an action does.
type ActionKind uint8

// The kinds of action.
const (
	Order         ActionKind = iota // gives Group's unit an Assignment
	Signal                          // sends the signal in Text to Group, or else to everyone
	Reinforce                       // puts Group's reserves on the map
	ChangeWeather                   // applies Weather
	Message                         // alerts the controller with Text
	End                             // ends the exercise for the reason in Text; Group's side wins, if it is given
)

// Objective is something that a side sets out to bring about or to prevent.
type Objective struct {
	Name      string
	Side      cgf.SideID
	Condition Condition
	Prevent   bool          // the condition loses it, instead of meeting it
	By        time.Duration // when it is settled the other way; 0 for the end
	Points    int
	Decisive  bool
	Source    string // FILE:LINE
}

// Description says in plain words what the side has to do.
func (o *Objective) Description() string {
	text, deadline := "achieve: ", ", by "
	if o.Prevent {
		text, deadline = "prevent: ", ", until "
	}
	if text += o.Condition.String(); o.By > 0 {
		text += deadline + clock(o.By)
	}
	return text
}

// FindTrigger returns the index of the trigger of a name, in any letter case.
func (s *Scenario) FindTrigger(name string) (int, error) {
	if i, ok := s.triggers[KeyOf(name)]; ok {
		return i, nil
	}
	names := make([]string, len(s.Triggers))
	for i := range s.Triggers {
		names[i] = s.Triggers[i].Name
	}
	return 0, fmt.Errorf("no trigger %q%s", name, problem.Suggest(name, names))
}

// MaxRules is the most triggers, and the most objectives.
const MaxRules = 1000

func (l *loader) readRules(d *Document) {
	if max(len(d.Triggers), len(d.Objectives)) > MaxRules {
		l.reportf(cmp.Or(d.LineOf("triggers"), d.LineOf("objectives")), "more than the limit of %d triggers or objectives", MaxRules)
		return
	}
	names := l.register("trigger")
	l.triggers = map[string]int{}
	for i, e := range d.Triggers {
		names.add(e.Name, e.Line())
		l.triggers[KeyOf(e.Name)] = i
		l.Triggers = append(l.Triggers, Trigger{Name: e.Name, Delay: time.Duration(e.Delay), Source: source(l.file, e.Line())})
	}
	for i, e := range d.Triggers {
		trigger := &l.Triggers[i]
		if e.Has("when") == e.Manual && !e.Flawed {
			l.reportf(e.Line(), "%s: give either when, or manual: true to wait for the controller's word", e.Name)
		}
		if e.When != nil {
			trigger.When = new(l.condition(e.Name, e.When, nil))
		}
		for j := range e.Then {
			trigger.Actions = append(trigger.Actions, l.action(e.Name, &e.Then[j]))
		}
	}
	l.checkChains(d.Triggers)

	names = l.register("objective")
	for i := range d.Objectives {
		names.add(d.Objectives[i].Name, d.Objectives[i].Line())
		l.Objectives = append(l.Objectives, l.objective(&d.Objectives[i]))
	}
}

// checkChains refuses triggers that wait for one another in a ring.
func (l *loader) checkChains(entries []TriggerEntry) {
	possible := make([]bool, len(l.Triggers))
	var canHold func(c Condition) bool
	canHold = func(c Condition) bool {
		switch c.Kind {
		case After:
			return possible[c.Trigger]
		case Any:
			return slices.ContainsFunc(c.Parts, canHold)
		}
		return !slices.ContainsFunc(c.Parts, func(c Condition) bool { return !canHold(c) })
	}
	for progress := true; progress; {
		progress = false
		for i, trigger := range l.Triggers {
			if !possible[i] && (trigger.When == nil || canHold(*trigger.When)) {
				possible[i], progress = true, true
			}
		}
	}
	for i, e := range entries {
		if !possible[i] {
			l.reportf(e.LineOf("when"), "%s: it can never fire: the triggers that it comes after wait for one another", e.Name)
		}
	}
}

func (l *loader) action(subject string, e *ActionEntry) (action Action) {
	if given(e.Origin, "order", "signal", "reinforce", "weather", "message", "end") != 1 && !e.Flawed {
		l.reportf(e.Line(), "%s: an action is one of order, signal, reinforce, weather, message and end; start each with a dash", subject)
	}
	aim := func(name strict.Text) {
		if group, ok := l.group(subject, name, scope{}); ok {
			action.Group = &group
		}
	}
	switch {
	case e.Order != nil:
		id := l.unit(subject, e.Order.Unit, scope{})
		if id != 0 {
			action.Group = new(l.unitGroup(id))
		}
		if given(e.Order.Origin, "doctrine", "plan") == 0 && !e.Order.Flawed {
			l.reportf(e.Order.Line(), "%s: an order needs a doctrine or a plan", subject)
		} else {
			assign(&action.Assignment, l.assignment(subject, id, e.Order.Origin, &e.Order.Orders))
		}
	case e.Signal != nil:
		action.Kind, action.Text = Signal, l.signal(subject, e.Signal.Name)
		aim(e.Signal.To)
	case e.Reinforce.Line > 0:
		action.Kind = Reinforce
		aim(e.Reinforce)
		if g := action.Group; g != nil && !slices.ContainsFunc(l.Units[g.FirstUnit-1:g.EndUnit-1], func(u Unit) bool { return u.Reserve }) {
			l.reportf(e.Reinforce.Line, "%s: %s is on the map from the start; give it reserve: true", subject, g.Name)
		}
	case e.Weather != nil:
		action.Kind, action.Weather = ChangeWeather, l.weather(e.Weather)
	case e.End != nil:
		action.Kind, action.Text = End, e.End.Reason
		if side, ok := l.side(subject, e.End.Winner); ok {
			action.Group = new(l.sideGroup(side))
		}
	default:
		action.Kind, action.Text = Message, e.Message
	}
	return action
}

// signal returns a signal's name, and reports one that cannot be sent.
func (l *loader) signal(subject string, name strict.Text) string {
	if err := behavior.CheckSignal(name.Value); err != nil && name.Line > 0 {
		l.reportf(name.Line, "%s: %v", subject, err)
	}
	return name.Value
}

func (l *loader) objective(e *ObjectiveEntry) Objective {
	objective := Objective{Name: e.Name, Prevent: e.Prevent != nil, By: time.Duration(e.By), Points: 1, Decisive: e.Decisive, Source: source(l.file, e.Line())}
	if e.Points != nil {
		objective.Points = int(*e.Points)
	}
	var owner *Group
	if side, ok := l.side(e.Name, e.Side); ok {
		objective.Side, owner = side, new(l.sideGroup(side))
	}
	if given(e.Origin, "achieve", "prevent") != 1 && !e.Flawed {
		l.reportf(e.Line(), "%s: give either achieve or prevent", e.Name)
	}
	if condition := cmp.Or(e.Prevent, e.Achieve); condition != nil {
		objective.Condition = l.condition(e.Name, condition, owner)
	}
	return objective
}
