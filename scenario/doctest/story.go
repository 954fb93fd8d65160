package doctest

import (
	"iter"
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario"
)

// story is the part of a history that concerns one unit, with those below it, or one side.
type story struct {
	*history
	group scenario.Group
}

func (s story) includes(id cgf.UnitID) bool { return id >= s.group.FirstUnit && id < s.group.EndUnit }

// unit returns the story's unit, for questions that make no sense of a side.
func (s story) unit(c *behavior.Call) cgf.UnitID {
	if s.group.Unit == 0 {
		c.Failf("%s is a side; ask this of a unit", s.group.Name)
	}
	return s.group.Unit
}

func (s story) strength() (sum cgf.Strength) {
	for id := s.group.FirstUnit; id < s.group.EndUnit; id++ {
		if view := s.end.World().View(id); !s.includes(view.Info().Parent) {
			part := view.Strength()
			sum.Start, sum.Alive = sum.Start+part.Start, sum.Alive+part.Alive
		}
	}
	return sum
}

// fix returns where the unit was at a time, or else at the end.
func (s story) fix(c *behavior.Call, at behavior.Value) fix {
	second := len(s.fixes) - 1
	if at.Given() {
		second = min(second, int(at.Number))
	}
	return s.fixes[second][s.unit(c)-1]
}

func (s story) count(counts func(*cgf.Event) bool) (n lua.LNumber) {
	for i := range s.events {
		if counts(&s.events[i]) {
			n++
		}
	}
	return n
}

// matches yields the events of the kind in a call's first argument that mention the text in its second.
func (s story) matches(c *behavior.Call) iter.Seq[happening] {
	var kind cgf.EventKind
	c.Check(kind.UnmarshalText([]byte(c.Args[0].Text)))
	return func(yield func(happening) bool) {
		for i := range s.events {
			e, text := &s.events[i], c.Args[1].Text
			if e.Kind == kind && s.includes(e.Unit) && (strings.Contains(e.Text, text) || strings.Contains(e.Reason, text)) && !yield(happening{s.history, e}) {
				return
			}
		}
	}
}

// transitions yields the unit's own, in order.
func (s story) transitions(c *behavior.Call) iter.Seq[*cgf.Event] {
	unit := s.unit(c)
	return func(yield func(*cgf.Event) bool) {
		for i := range s.events {
			if e := &s.events[i]; e.Kind == cgf.Transition && e.Unit == unit && !yield(e) {
				return
			}
		}
	}
}

var (
	timeParam   = behavior.Param{Name: "at", Type: behavior.DurationType, Optional: true, Doc: "since the start; by default, the end"}
	eventParams = []behavior.Param{
		{Name: "kind", Type: behavior.ChoiceType, Choices: cgf.EventKinds},
		{Name: "text", Type: behavior.TextType, Optional: true, Doc: "that its text or reason must contain"},
	}
)

func ask(name, returns, doc string, answer func(story, *behavior.Call) lua.LValue, params ...behavior.Param) behavior.Function {
	return behavior.Function{
		Name: name, Returns: returns, Doc: doc, Params: params,
		Run: func(c *behavior.Call) lua.LValue { return answer(c.Object().(story), c) },
	}
}

var storyClass = behavior.Class{
	Name: "Story", Object: true,
	Doc: "What became of a unit or a side in one run. Counts and events take in all below it. Times are seconds since the start.",
	Functions: []behavior.Function{
		ask("alive", "integer", "Returns how many of its entities were left.", func(s story, _ *behavior.Call) lua.LValue {
			return lua.LNumber(s.strength().Alive)
		}),
		ask("losses", "integer", "Returns how many of its entities were destroyed.", func(s story, _ *behavior.Call) lua.LValue {
			strength := s.strength()
			return lua.LNumber(strength.Start - strength.Alive)
		}),
		ask("kills", "integer", "Returns how many of others' entities it destroyed.", func(s story, _ *behavior.Call) lua.LValue {
			return s.count(func(e *cgf.Event) bool {
				return e.Kind == cgf.Damaged && e.Damage == cgf.Destroyed && s.includes(e.Other) && !s.includes(e.Unit)
			})
		}),
		ask("shots", "integer", "Returns how often it fired.", func(s story, _ *behavior.Call) lua.LValue {
			return s.count(func(e *cgf.Event) bool { return e.Kind == cgf.Fired && s.includes(e.Unit) })
		}),
		ask("ammunition", "number", "Returns the share of the unit's ammunition that was left.", func(s story, c *behavior.Call) lua.LValue {
			return lua.LNumber(s.end.World().View(s.unit(c)).Ammunition())
		}),
		ask("mounted", "boolean", "Reports whether the unit ended aboard a carrier.", func(s story, c *behavior.Call) lua.LValue {
			return lua.LBool(s.end.World().View(s.unit(c)).Carrier() != 0)
		}),
		ask("position", "Place", "Returns where the unit was, to the second.", func(s story, c *behavior.Call) lua.LValue {
			return c.Lua(behavior.PointValue("", s.fix(c, c.Args[0]).position()))
		}, timeParam),
		ask("speed", "number", "Returns the metres a second of the unit's leader.", func(s story, c *behavior.Call) lua.LValue {
			return lua.LNumber(s.fix(c, c.Args[0]).speed)
		}, timeParam),
		ask("closest_to", "number", "Returns the fewest metres that the unit ever was from a place.", closestTo,
			behavior.Param{Name: "place", Type: behavior.PlaceType}),
		ask("state", "string?", "Returns the unit's state, such as \"alone/advance\", \"finished\" or \"failed\"; nil before it had one.", stateAt, timeParam),
		ask("states", "string", "Returns the states that the unit entered, in order, as in \"hide, strike, withdraw\".", func(s story, c *behavior.Call) lua.LValue {
			var states []string
			for e := range s.transitions(c) {
				states = append(states, e.Text)
			}
			return lua.LString(strings.Join(states, ", "))
		}),
		ask("entered", "number?", "Returns when the unit first entered a state, or nil.", entered,
			behavior.Param{Name: "state", Type: behavior.TextType, Doc: "a state in a step goes by its own name too, but finished and failed do not"}),
		ask("first", "number?", "Returns when it first had such an event, or nil.", func(s story, c *behavior.Call) lua.LValue {
			for h := range s.matches(c) {
				return lua.LNumber(s.seconds(h.Event))
			}
			return nil
		}, eventParams...),
		ask("events", "Happening[]", "Returns its events of a kind, in order.", func(s story, c *behavior.Call) lua.LValue {
			list := c.L.NewTable()
			for h := range s.matches(c) {
				c.Charge(c.L, 5)
				list.Append(c.NewObject("Happening", h))
			}
			return list
		}, eventParams...),
	},
}

func closestTo(s story, c *behavior.Call) lua.LValue {
	closest, unit := math.Inf(1), s.unit(c)
	for _, fixes := range s.fixes {
		closest = min(closest, c.Args[0].DistanceTo(fixes[unit-1].position()))
	}
	return lua.LNumber(closest)
}

func stateAt(s story, c *behavior.Call) (state lua.LValue) {
	for e := range s.transitions(c) {
		if c.Args[0].Given() && s.seconds(e) > c.Args[0].Number {
			break
		}
		state = lua.LString(e.Text)
	}
	return state
}

func entered(s story, c *behavior.Call) lua.LValue {
	state := c.Args[0].Text
	inner := state != "finished" && state != "failed"
	for e := range s.transitions(c) {
		if e.Text == state || inner && strings.HasSuffix(e.Text, "/"+state) {
			return lua.LNumber(s.seconds(e))
		}
	}
	return nil
}

// happening is an event as a test sees it.
type happening struct {
	history *history
	*cgf.Event
}

var happeningClass = behavior.Class{Name: "Happening", Object: true, Doc: "One event of a run.", Functions: []behavior.Function{
	field("time", "number", "Seconds since the start.", func(h happening) lua.LValue { return lua.LNumber(h.history.seconds(h.Event)) }),
	field("unit", "string", "The name of the unit whose event it is.", func(h happening) lua.LValue {
		return lua.LString(h.history.end.World().View(h.Unit).Info().Name)
	}),
	field("text", "string", "What happened: the state entered, the tasks ordered, the text logged.", func(h happening) lua.LValue { return lua.LString(h.Text) }),
	field("reason", "string", "Why.", func(h happening) lua.LValue { return lua.LString(h.Reason) }),
}}
