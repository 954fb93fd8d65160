package console

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario/exercise"
)

// controllersReason is what `opfor why` says of all that the controller orders.
const controllersReason = "the controller ordered it"

func (c *Console) commandFunctions() []behavior.Function {
	manual := func(name, verb, doc string, kind behavior.InputKind) behavior.Function {
		return command(name, doc, func(call *behavior.Call) {
			g := c.group(call, call.Args[0])
			c.submit(call, g.behavior(verb+" "+g.name, behavior.Input{Kind: kind, Reason: controllersReason}))
		}, unitOrSide)
	}
	trigger := func(name, verb, doc string, action exercise.TriggerAction) behavior.Function {
		return command(name, doc, func(call *behavior.Call) {
			i, err := c.sim().Scenario().FindTrigger(call.Args[0].Text)
			call.Check(err)
			name := c.sim().Scenario().Triggers[i].Name
			c.submit(call, exercise.Input{Triggers: []exercise.TriggerOrder{{Name: name, Action: action}}, Note: verb + " trigger " + name})
		}, needs("name", behavior.TextType, "of one of the scenario's triggers"))
	}
	return []behavior.Function{
		{
			Name: "unit", Doc: `Returns a unit, to give it tasks or ask about it, as in unit "1 Plt":move_to "RP 1".`, Returns: "Unit",
			Params: []behavior.Param{needs("name", behavior.TextType, "such as 1 Plt, A Coy/1 Plt or Red/1 Plt")},
			Run: func(call *behavior.Call) lua.LValue {
				id, err := c.findUnit(call.Args[0])
				call.Check(err)
				return call.Lua(behavior.UnitValue(id))
			},
		},
		command("order", "Gives a unit a doctrine, or one task as a plan names it, in place of what it had.", c.order,
			oneUnit, needs("doctrine", behavior.TextType, "of the library or the scenario, or one that reload() brought in"),
			takes("params", behavior.AnyType, "a table, by name")),
		manual("take_over", "took over", "Suspends a unit's doctrine; it keeps its tasks. Giving it a task takes it over too.", behavior.TakeOver),
		manual("hand_back", "handed back", "Returns a unit to its doctrine, which enters afresh the state that it was in.", behavior.HandBack),
		command("signal", "Sends a signal to doctrines, plans and triggers.", c.signal,
			needs("name", behavior.TextType, ""), orEveryone, takes("data", behavior.AnyType, "plain data, which arrives as event.data")),
		trigger("trigger", "fired", "Fires a trigger now, whatever its condition.", exercise.Fire),
		trigger("hold_trigger", "held", "Keeps a trigger from firing.", exercise.Hold),
		trigger("release_trigger", "released", "Lets a held trigger fire again.", exercise.Release),
		command("reload", "Puts a script's file in force, in place of the doctrine of its name or as a new one, and watches it.", func(call *behavior.Call) {
			name, err := c.control.Reload(call.Args[0].Text)
			call.Check(err)
			c.confirm("reloaded " + name)
		}, needs("file", behavior.TextType, "")),
	}
}

func (c *Console) order(call *behavior.Call) {
	id, assignment := c.ownUnit(call, call.Args[0]), behavior.Assignment{Doctrine: call.Args[1].Text, Params: call.Args[2]}
	note := "ordered " + c.roster().Unit(id).Name + ": " + assignment.Doctrine
	if assignment.Params.Given() {
		note += " " + assignment.Params.String()
	}
	input := behavior.Input{Kind: behavior.Assign, Unit: id, Assignment: assignment, Reason: controllersReason}
	c.try(call, exercise.Input{Behavior: []behavior.Input{input}, Note: note, Unit: id})
}

func (c *Console) signal(call *behavior.Call) {
	g, name := group{units: []cgf.UnitID{0}, name: "everyone"}, call.Args[0].Text
	if call.Args[1].Given() {
		g = c.group(call, call.Args[1])
	}
	input := behavior.Input{Kind: behavior.Signal, Signal: name, Data: call.Args[2], Reason: "the controller signalled"}
	c.try(call, g.behavior("signalled "+name+" to "+g.name, input))
}

// try is submit for an input that behaviour may refuse.
func (c *Console) try(call *behavior.Call, in exercise.Input) {
	call.Charge(call.L, 20*inputFee+unitFee*(len(c.roster().Units)+len(c.control.Pending())))
	call.Check(c.control.Try(in))
	c.confirm(in.Note)
}

// taskFunctions are the orders that doctrine can give its own unit.
func (c *Console) taskFunctions() []behavior.Function {
	var ordered cgf.Command
	functions := behavior.OrderFunctions(func(_ *behavior.Call, command cgf.Command) { ordered = command })
	for i, f := range functions {
		functions[i] = command(f.Name, f.Doc, func(call *behavior.Call) {
			id := c.ownUnit(call, *call.Self())
			f.Run(call)
			verb, details := strings.ReplaceAll(f.Name, "_", " "), c.describe(call, f.Params, 0)
			if len(f.Params) > 0 && f.Params[0].Required() {
				_, details, _ = strings.Cut(details, " ") // "move to RP 1", not "move to to RP 1"
			}
			c.task(call, id, ordered, strings.TrimSpace(verb+" "+details))
		}, f.Params...)
	}
	return functions
}

// task gives a unit an order. A command's first task replaces what the unit was doing, and its further ones queue up.
func (c *Console) task(call *behavior.Call, id cgf.UnitID, ordered cgf.Command, what string) {
	in := exercise.Input{Note: "ordered " + c.roster().Unit(id).Name + ": " + what, Unit: id}
	if order, ok := ordered.(cgf.Order); ok {
		order.Replace, order.Reason = order.Replace || !c.tasked[id], controllersReason
		ordered, c.tasked[id] = order, true
		// Its doctrine would otherwise countermand the task.
		in.Behavior = []behavior.Input{{Kind: behavior.TakeOver, Unit: id, Reason: controllersReason}}
	}
	in.Commands = exercise.Commands{ordered}
	c.submit(call, in)
}
