package behavior

import (
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/behavior/sandbox"
	"github.com/opfor/opfor/cgf"
)

// handle is a unit, a place or a contact as Lua holds it.
type handle struct {
	Value
	shell *Shell

	contact *cgf.Contact // as looked up in the call that looked numbers; nil if lost
	looked  int
}

// String is what tostring gives.
func (h *handle) String() string {
	if h.Kind == Unit && h.shell.runtime != nil {
		return h.shell.runtime.world.View(h.Unit()).Info().Name
	}
	return h.Value.String()
}

// Rank orders units as the keys of a table. Other handles are made afresh, and cannot serve as keys.
func (h *handle) Rank() (float64, bool) { return h.Number, h.Kind == Unit }

// Lua returns a value as scripts see it.
func (s *Shell) Lua(v Value) lua.LValue {
	switch v.Kind {
	case Nil:
		return lua.LNil
	case Boolean:
		return lua.LBool(v.True())
	case Number:
		return lua.LNumber(v.Number)
	case Text:
		return lua.LString(v.Text)
	case Unit:
		return s.unit(v.Unit())
	case Contact:
		return s.NewObject("Contact", &handle{Value: v, shell: s})
	case Point, Line, Area:
		return s.NewObject("Place", &handle{Value: v, shell: s})
	}
	table := s.L.CreateTable(len(v.Items)-len(v.Keys), len(v.Keys))
	for i, item := range v.Items {
		if v.Kind == List {
			table.RawSetInt(i+1, s.Lua(item))
		} else {
			table.RawSet(s.Lua(v.Keys[i]), s.Lua(item))
		}
	}
	return table
}

// unit returns the one object for a unit, so that == works and it can be a key.
func (s *Shell) unit(id cgf.UnitID) lua.LValue {
	switch {
	case id == 0:
		return lua.LNil
	case s.own != nil && s.own.Value.(*handle).Unit() == id:
		return s.own
	case s.units[id] == nil:
		s.units[id] = s.NewObject("Unit", &handle{Value: UnitValue(id), shell: s})
	}
	return s.units[id]
}

func (s *Shell) point(p r2.Vec) lua.LValue { return s.Lua(PointValue("", p)) }

// list returns a Lua list of so many items.
func (c *Call) list(length int, item func(i int) lua.LValue) *lua.LTable {
	c.Charge(c.L, 5*length)
	list := c.L.CreateTable(length, 0)
	for i := range length {
		list.RawSetInt(i+1, item(i))
	}
	return list
}

// Value returns a Lua value as plain data.
func (s *Shell) Value(v lua.LValue) (Value, error) {
	value, _, err := s.convert(v)
	return value, err
}

// convert also returns the work that it took, in instructions.
func (s *Shell) convert(v lua.LValue) (value Value, work int, err error) {
	room := maxItems
	value, err = plain(v, 0, &room)
	return value, 5 * (maxItems - room), err
}

func plain(v lua.LValue, depth int, room *int) (value Value, err error) {
	switch v := v.(type) {
	case *lua.LNilType:
	case lua.LBool:
		value = BooleanValue(bool(v))
	case lua.LNumber:
		value = NumberValue(float64(v))
	case lua.LString:
		value = TextValue(string(v))
	case *lua.LUserData:
		h, ok := v.Value.(*handle)
		if !ok {
			return value, fmt.Errorf("%s is not plain data", sandbox.Text(v))
		}
		value = h.Value
	case *lua.LTable:
		if depth == maxDepth {
			return value, errTooLarge
		}
		value, err = plainTable(v, depth+1, room)
	default:
		return value, fmt.Errorf("a %s is not plain data", v.Type())
	}
	if *room -= 1 + len(value.Text)/64 + len(value.Points)/4; *room < 0 {
		return value, errTooLarge
	}
	return value, err
}

func plainTable(table *lua.LTable, depth int, room *int) (v Value, err error) {
	keys, ordered := sandbox.Keys(table)
	if !ordered {
		return v, errors.New("a table's keys must be numbers, texts, booleans or units")
	}
	// A list with gaps takes as much memory in Lua as a full one.
	*room -= max(table.Len()-len(keys), 0) / 64
	if v.Kind = List; len(keys) == 0 {
		return v, nil
	}
	v.Items = make([]Value, len(keys))
	for i, key := range keys {
		if key != lua.LNumber(i+1) {
			v.Kind = Table
		}
		if v.Items[i], err = plain(table.RawGet(key), depth, room); err != nil {
			return v, err
		}
	}
	if v.Kind == Table {
		v.Keys = make([]Value, len(keys))
		for i, key := range keys {
			if v.Keys[i], err = plain(key, depth, room); err != nil {
				return v, err
			}
		}
	}
	return v, nil
}

// locate returns where a unit is, or where a contact is believed to be.
func (s *Shell) locate(v Value) (r2.Vec, error) {
	if v.Kind == Contact {
		if contact := s.runtime.contact(cgf.EntityID(v.Number)); contact != nil {
			return contact.Position, nil
		}
		return v.Points[0], nil
	}
	if s.own != nil {
		if err := s.runtime.friendly(v.Unit()); err != nil {
			return r2.Vec{}, err
		}
	}
	return s.runtime.world.View(v.Unit()).Position(), nil
}

// assignField refuses x.name = value, except for unit.mem.
func (s *Shell) assignField(L *lua.LState) int {
	table, isTable := L.Get(3).(*lua.LTable)
	switch {
	case s.own == nil || L.Get(1) != s.own || L.ToString(2) != "mem":
		L.RaiseError("%s cannot be changed; remember things in unit.mem", sandbox.Text(L.Get(2)))
	case !isTable:
		L.RaiseError("unit.mem must be a table")
	}
	s.runtime.turn.doctrine().mem, s.runtime.turn.remembering = table, true
	return 0
}
