package sandbox

import (
	"reflect"

	lua "github.com/yuin/gopher-lua"
)

// The guards are globals under names that no script can spell.
const (
	guardSet   = "(set)"   // table, key, value: the assignment, unless the table is frozen
	guardJoin  = "(join)"  // a, b: a .. b, unless too long
	guardBuilt = "(built)" // table, layout: the table, once paid for
	guardNeed  = "(need)"  // value, message: the value, unless nil
	guardNow   = "(now)"   // the number of this call
	guardFresh = "(fresh)" // number, message: nothing, if the number is this call's
)

// What work in Go costs, in instructions. They keep what one call can allocate to some tens of megabytes.
const (
	writeCost        = 16 // gopher-lua gives a table room for 32 items at its first write
	slotsPerCharge   = 2
	bytesPerCharge   = 16
	protectedCallFee = 200 // a failure builds a traceback
)

func (s *State) openGuards() {
	for name, guard := range map[string]lua.LGFunction{
		guardSet: s.set, guardJoin: s.join, guardBuilt: s.built,
		guardNeed: func(L *lua.LState) int {
			if L.Get(1) == lua.LNil {
				L.RaiseError("%s", L.ToString(2))
			}
			return push(L, L.Get(1))
		},
		guardNow: func(L *lua.LState) int { return push(L, lua.LNumber(s.call)) },
		guardFresh: func(L *lua.LState) int {
			if L.ToInt(1) != s.call {
				L.RaiseError("%s", L.ToString(2))
			}
			return 0
		},
	} {
		s.L.SetGlobal(name, s.L.NewFunction(guard))
	}
}

func push(L *lua.LState, values ...lua.LValue) int {
	for _, value := range values {
		L.Push(value)
	}
	return len(values)
}

// Freeze makes every table that can be reached from a value refuse writes, through functions' upvalues too.
func (s *State) Freeze(value lua.LValue) {
	seen := map[*lua.LFunction]bool{}
	for pending := []lua.LValue{value}; len(pending) > 0; {
		value, pending = pending[len(pending)-1], pending[:len(pending)-1]
		switch v := value.(type) {
		case *lua.LTable:
			if v.Metatable == lua.LNil {
				v.Metatable = s.frozen
				v.ForEach(func(key, item lua.LValue) { pending = append(pending, key, item) })
			}
		case *lua.LFunction:
			if !seen[v] {
				seen[v] = true
				for _, upvalue := range v.Upvalues {
					pending = append(pending, upvalue.Value())
				}
			}
		}
	}
}

// writable admits one change to a table. Scripts cannot set metatables, so a table that has one is frozen.
func (s *State) writable(L *lua.LState, table *lua.LTable) {
	if table.Metatable != lua.LNil {
		L.RaiseError("this table is read-only, as it outlives the call; remember things in unit.mem")
	}
	s.writes++
	s.Charge(L, writeCost)
}

var arrayField, _ = reflect.TypeFor[lua.LTable]().FieldByName("array")

// slots returns the size of a table's list part, with any nils at its end. gopher-lua has no accessor for it.
func slots(table *lua.LTable) int {
	return reflect.ValueOf(table).Elem().Field(arrayField.Index[0]).Len()
}

// settle charges for the growth of a table's list part, and drops the nils at its end, which would make # slow.
func (s *State) settle(L *lua.LState, table *lua.LTable, before int) {
	after := slots(table)
	for n := after; n > 0 && table.RawGetInt(n) == lua.LNil; n-- {
		table.Remove(n)
	}
	s.Charge(L, max(after-before, 0)/slotsPerCharge)
}

func (s *State) set(L *lua.LState) int {
	key, value := L.Get(2), L.Get(3)
	table, isTable := L.Get(1).(*lua.LTable)
	if !isTable {
		s.writes++
		L.SetTable(L.Get(1), key, value)
		return 0
	}
	s.writable(L, table)
	index, isNumber := key.(lua.LNumber)
	if !isNumber {
		L.RawSet(table, key, value)
		return 0
	}
	before := slots(table)
	if index == maxList+1 && value != lua.LNil {
		roomForOne(L, table)
	}
	L.RawSet(table, key, value)
	s.settle(L, table, before)
	return 0
}

func roomForOne(L *lua.LState, list *lua.LTable) {
	if list.Len() >= maxList {
		L.RaiseError("a list can hold at most %d items", maxList)
	}
}

func (s *State) built(L *lua.LState) int {
	table := L.CheckTable(1)
	s.settle(L, table, 0)
	if layout := L.ToInt(2); layout > 0 {
		s.layouts[table] = &s.loading.layouts[layout-1]
	}
	return push(L, table)
}

// reserve admits a new string of some length.
func (s *State) reserve(L *lua.LState, length int) {
	if length > s.options.MaxText {
		L.RaiseError("this text would be longer than %d bytes", s.options.MaxText)
	}
	s.Charge(L, length/bytesPerCharge)
}

// piece returns a value as part of a longer text.
func piece(L *lua.LState, v lua.LValue) string {
	if t := v.Type(); t != lua.LTString && t != lua.LTNumber && t != lua.LTUserData {
		L.RaiseError("attempt to concatenate a %s value", t)
	}
	return Text(v)
}

func (s *State) join(L *lua.LState) int {
	a, b := piece(L, L.Get(1)), piece(L, L.Get(2))
	s.reserve(L, len(a)+len(b))
	return push(L, lua.LString(a+b))
}

// perishable returns an iterator that works only in the call that made it; kept for longer, its position would be hidden state.
func (s *State) perishable(L *lua.LState, next lua.LGFunction) *lua.LFunction {
	born := s.call
	return L.NewFunction(func(L *lua.LState) int {
		if born != s.call && !s.options.Session {
			L.RaiseError("this iterator outlived the call that made it; remember things in unit.mem")
		}
		return next(L)
	})
}
