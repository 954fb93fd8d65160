package console

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/enum"
	"github.com/opfor/opfor/scenario/exercise"
)

// command describes a function that returns nothing.
func command(name, doc string, run func(*behavior.Call), params ...behavior.Param) behavior.Function {
	return behavior.Function{Name: name, Doc: doc, Params: params, Run: func(call *behavior.Call) lua.LValue {
		for i := range params {
			// Where a name is asked for, the unit or the place itself will do.
			if object, ok := call.Raw[i].(*lua.LUserData); ok && params[i].Type == behavior.TextType {
				value, err := call.Value(object)
				call.Check(err)
				call.Args[i] = value
			}
		}
		run(call)
		return nil
	}}
}

func needs(name string, kind behavior.Type, doc string) behavior.Param {
	return behavior.Param{Name: name, Type: kind, Doc: doc}
}

func takes(name string, kind behavior.Type, doc string, choices ...string) behavior.Param {
	return behavior.Param{Name: name, Type: kind, Doc: doc, Choices: choices, Optional: true}
}

// Units are looked up here and not by the shell, because a controller may name a side or give a path.
var (
	oneUnit    = needs("unit", behavior.TextType, "a unit, or its name")
	unitOrSide = needs("unit", behavior.TextType, "a unit with all below it, or a side")
	orEveryone = takes("unit", behavior.TextType, "a unit with all below it, or a side; by default everyone")
)

// chosen returns the value of a choice that the shell has accepted.
func chosen[T ~uint8](call *behavior.Call, words enum.Names[T], v behavior.Value) (value T) {
	call.Check(words.Parse([]byte(v.Text), &value))
	return value
}

func (c *Console) roster() *cgf.Roster { return &c.sim().World().Frame().Roster }

// findUnit returns the unit that a value means. Those added since the start go by their plain names.
func (c *Console) findUnit(v behavior.Value) (cgf.UnitID, error) {
	units := c.roster().Units
	if v.Kind == behavior.Unit {
		if int(v.Unit()) > len(units) {
			return 0, errors.New("that unit was added after the moment reset to")
		}
		return v.Unit(), nil
	}
	name := strings.TrimSpace(v.String())
	id, err := c.sim().Scenario().FindUnit(name)
	if err == nil {
		return id, nil
	}
	for _, added := range c.rosterAhead().Units[len(c.sim().Scenario().Units):] {
		if !strings.EqualFold(added.Name, name) && !strings.EqualFold(c.roster().Sides[added.Side].Name+"/"+added.Name, name) {
			continue
		}
		if int(added.ID) > len(units) {
			return 0, fmt.Errorf("%s arrives with the next tick; step() first", added.Name)
		}
		return added.ID, nil
	}
	return 0, err
}

// ownUnit returns a unit that is simulated here.
func (c *Console) ownUnit(call *behavior.Call, v behavior.Value) cgf.UnitID {
	id, err := c.findUnit(v)
	call.Check(err)
	if !c.ours(id) {
		call.Failf("%s is simulated elsewhere", c.roster().Unit(id).Name)
	}
	return id
}

// ours reports whether a unit, or any below it, is simulated here.
func (c *Console) ours(id cgf.UnitID) bool {
	return !c.roster().Unit(id).External || slices.ContainsFunc(c.sim().World().View(id).Subordinates(), c.ours)
}

// group is the units that a command is for: one, the topmost of a side, or the topmost of all.
type group struct {
	units []cgf.UnitID
	unit  cgf.UnitID // if it is one unit
	name  string
}

func (c *Console) group(call *behavior.Call, v behavior.Value) group {
	g := group{name: "everyone"}
	side, err := c.sim().Scenario().FindSide(v.Text)
	if v.Given() && err != nil {
		id := c.ownUnit(call, v)
		return group{[]cgf.UnitID{id}, id, c.roster().Unit(id).Name}
	} else if v.Given() {
		g.name = c.roster().Sides[side].Name
	}
	for _, u := range c.roster().Units {
		if u.Parent == 0 && (!v.Given() || u.Side == side) && c.ours(u.ID) {
			g.units = append(g.units, u.ID)
		}
	}
	if g.units == nil {
		call.Failf("%s is simulated elsewhere", g.name)
	}
	return g
}

// commands returns an input with one command for each of the group's units.
func (g group) commands(note string, command func(cgf.UnitID) cgf.Command) exercise.Input {
	in := exercise.Input{Note: note, Unit: g.unit}
	for _, id := range g.units {
		in.Commands = append(in.Commands, command(id))
	}
	return in
}

// behavior returns an input that gives one change of behaviour to each of the group's units.
func (g group) behavior(note string, input behavior.Input) exercise.Input {
	in := exercise.Input{Note: note, Unit: g.unit}
	for _, input.Unit = range g.units {
		in.Behavior = append(in.Behavior, input)
	}
	return in
}

// submit hands an input to the exercise, and says what was done.
func (c *Console) submit(call *behavior.Call, in exercise.Input) {
	call.Charge(call.L, inputFee+unitFee*(len(in.Commands)+len(in.Behavior)))
	c.control.Submit(in)
	c.confirm(in.Note)
}

// What an input costs, in instructions. That bounds what a runaway loop can queue, and how long it can hold up the exercise.
const (
	inputFee = 1000
	unitFee  = 20
)

func (c *Console) confirm(note string) {
	if c.control.Phase() != exercise.Running {
		note += " (from the next tick)"
	}
	c.sayf("%s", note)
}

// describe writes the arguments of a call from one on, as they were given.
func (c *Console) describe(call *behavior.Call, params []behavior.Param, from int) string {
	var parts []string
	for i := from; i < len(params); i++ {
		if call.Raw[i] != lua.LNil {
			parts = append(parts, strings.ReplaceAll(params[i].Name, "_", " ")+" "+c.show(call.Raw[i]))
		}
	}
	return strings.Join(parts, ", ")
}
