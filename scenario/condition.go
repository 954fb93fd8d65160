package scenario

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/opfor/opfor/cgf/strict"
)

// Condition is a test of the truth. Its kind says which other fields are set.
type Condition struct {
	Kind    ConditionKind
	Time    time.Duration
	Group   Group
	Place   Graphic
	Count   int // entities
	Share   float64
	Name    string
	Trigger int // an index into Scenario.Triggers
	Parts   []Condition
	For     time.Duration // of any kind: how long it must hold without a break
}

// ConditionKind says what a condition tests.
type ConditionKind uint8

// The kinds of condition.
const (
	All       ConditionKind = iota // every one of Parts holds
	Any                            // one of Parts holds
	Elapsed                        // Time has passed
	Crosses                        // Count of Group have crossed the line Place
	Enters                         // Count of Group are alive in the area Place
	Holds                          // the same on the ground, and no enemy is
	Losses                         // Share of Group, which is Count entities, is destroyed
	Signalled                      // the signal Name has been sent
	After                          // Trigger, which is called Name, has fired
)

// String says in plain words what holds.
func (c Condition) String() (text string) {
	who, place := c.Group.Name, c.Place.Name
	if place == "" {
		place = "the " + string(c.Place.Shape)
	}
	verb := func(one, many string) string {
		if c.Count > 1 {
			return fmt.Sprintf("%d of %s %s %s", c.Count, who, many, place)
		}
		return fmt.Sprintf("%s %s %s", who, one, place)
	}
	switch c.Kind {
	case All, Any:
		parts := make([]string, len(c.Parts))
		for i, part := range c.Parts {
			if parts[i] = part.String(); len(part.Parts) > 1 {
				parts[i] = "(" + parts[i] + ")"
			}
		}
		text = strings.Join(parts, [...]string{All: " and ", Any: " or "}[c.Kind])
	case Elapsed:
		text = "the time reaches " + clock(c.Time)
	case Crosses:
		text = verb("crosses", "cross")
	case Enters:
		text = verb("is in", "are in")
	case Holds:
		text = verb("holds", "hold")
	case Losses:
		text = fmt.Sprintf("%s loses %.4g%%", who, 100*c.Share)
	case Signalled:
		text = fmt.Sprintf("the signal %q is sent", c.Name)
	case After:
		text = fmt.Sprintf("%q has fired", c.Name)
	}
	if c.For > 0 {
		text += " for " + clock(c.For)
	}
	return text
}

// clock writes a duration without its trailing zeros, such as 5m.
func clock(d time.Duration) string {
	return strings.Replace(strings.Replace(d.String(), "m0s", "m", 1), "h0m", "h", 1)
}

// condition reads a condition. In an objective, names are first looked for in the side that owns it.
func (l *loader) condition(subject string, e *ConditionEntry, owner *Group) Condition {
	parts := l.groupTests(subject, e, owner)
	if e.Time != nil {
		parts = append(parts, Condition{Kind: Elapsed, Time: time.Duration(*e.Time)})
	}
	if e.Signal.Line > 0 {
		parts = append(parts, Condition{Kind: Signalled, Name: l.signal(subject, e.Signal)})
	}
	if e.After.Line > 0 {
		if i, err := l.FindTrigger(e.After.Value); err != nil {
			l.reportf(e.After.Line, "%s: %v", subject, err)
		} else {
			parts = append(parts, Condition{Kind: After, Trigger: i, Name: l.Triggers[i].Name})
		}
	}
	for i := range e.All {
		parts = append(parts, l.condition(subject, &e.All[i], owner))
	}
	if len(e.Any) > 0 {
		choice := Condition{Kind: Any}
		for i := range e.Any {
			choice.Parts = append(choice.Parts, l.condition(subject, &e.Any[i], owner))
		}
		parts = append(parts, choice)
	}

	if len(parts) == 0 && e.After.Line == 0 && !e.Flawed {
		l.reportf(e.Line(), "%s: a condition needs one of time, crosses, enters, holds, losses, signal, after, all and any", subject)
	}
	if len(parts) == 1 && parts[0].For == 0 {
		parts[0].For = time.Duration(e.For)
		return parts[0]
	}
	return Condition{Kind: All, Parts: parts, For: time.Duration(e.For)}
}

// groupTests reads the tests that are about a unit or a side.
func (l *loader) groupTests(subject string, e *ConditionEntry, owner *Group) (parts []Condition) {
	var from scope
	if owner != nil {
		from.path = l.directory.sides[owner.Side]
	}
	group, found := l.group(subject, e.Unit, from)
	size := int(group.EndEntity - group.FirstEntity)
	count := 1
	if e.Count != nil {
		count = int(*e.Count)
	}
	for _, test := range []struct {
		kind   ConditionKind
		key    string
		shape  Shape
		places []strict.Text
	}{{Crosses, "crosses", Line, e.Crosses}, {Enters, "enters", Area, e.Enters}, {Holds, "holds", Area, e.Holds}} {
		if e.Has(test.key) {
			place := l.figure(subject, e.LineOf(test.key), test.shape, test.places)
			parts = append(parts, Condition{Kind: test.kind, Group: group, Place: place, Count: count})
		}
	}
	places := len(parts)
	if e.Losses != nil {
		// The allowance keeps 30% of ten at three, whatever the rounding of 0.3.
		needed := max(int(math.Ceil(float64(*e.Losses)*float64(size)-1e-9)), 1)
		parts = append(parts, Condition{Kind: Losses, Group: group, Share: float64(*e.Losses), Count: needed})
	}

	sound := found && (group.Unit == 0 || !l.draft(group.Unit).faulty)
	switch {
	case e.Flawed:
	case len(parts) > 0 && e.Unit.Line == 0:
		l.reportf(e.Line(), "%s: say which unit or side, with unit", subject)
	case len(parts) == 0 && e.Unit.Line > 0 && given(e.Origin, "time", "signal", "after", "all", "any") > 0:
		l.reportf(e.Unit.Line, "%s: unit goes with crosses, enters, holds or losses", subject)
	case e.Count != nil && (places == 0 || count == 0):
		l.reportf(e.LineOf("count"), "%s: count goes with crosses, enters or holds, and is at least 1", subject)
	case sound && group.Unit != 0 && count > size:
		l.reportf(e.LineOf("count"), "%s: count is %d, and %s has only %d entities", subject, count, group.Name, size)
	case sound && e.Losses != nil && group.FirstUnit == group.EndUnit:
		l.reportf(e.LineOf("losses"), "%s: %s has no units to lose; list its simulators as external units", subject, group.Name)
	}
	return parts
}
