package sandbox

import (
	"cmp"
	"math/bits"
	"slices"
	"sort"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// Ranked is userdata that can be a key in a table that is iterated.
type Ranked interface {
	Rank() (rank float64, ok bool)
}

// Keys returns a table's keys in a fixed order: numbers, texts, booleans, then ranked userdata. If there are keys of any other
// kind, which have no order that repeats, it returns false.
func Keys(table *lua.LTable) (keys []lua.LValue, ok bool) {
	ok = true
	table.ForEach(func(key, _ lua.LValue) {
		keys = append(keys, key)
		if class, _, _ := rank(key); class < 0 {
			ok = false
		}
	})
	slices.SortFunc(keys, compareKeys)
	return keys, ok
}

func rank(key lua.LValue) (class int, number float64, text string) {
	switch key := key.(type) {
	case lua.LNumber:
		return 0, float64(key), ""
	case lua.LString:
		return 1, 0, string(key)
	case lua.LBool:
		return 2, 0, key.String()
	case *lua.LUserData:
		if ranked, ok := key.Value.(Ranked); ok {
			if rank, ok := ranked.Rank(); ok {
				return 3, rank, ""
			}
		}
	}
	return -1, 0, ""
}

func compareKeys(a, b lua.LValue) int {
	aClass, aNumber, aText := rank(a)
	bClass, bNumber, bText := rank(b)
	return cmp.Or(cmp.Compare(aClass, bClass), cmp.Compare(aNumber, bNumber), strings.Compare(aText, bText))
}

func sortingCost(n int) int { return n * bits.Len(uint(n)) }

func (s *State) keys(L *lua.LState, table *lua.LTable) []lua.LValue {
	keys, ok := Keys(table)
	s.Charge(L, sortingCost(len(keys))+table.Len()/slotsPerCharge)
	if !ok {
		L.RaiseError("only a table whose keys are numbers, texts, booleans or units has an order that repeats")
	}
	return keys
}

func (s *State) pairs(L *lua.LState) int {
	table := L.CheckTable(1)
	keys := s.keys(L, table)
	return push(L, s.perishable(L, func(L *lua.LState) int {
		for len(keys) > 0 {
			key := keys[0]
			keys = keys[1:]
			if value := table.RawGet(key); value != lua.LNil {
				return push(L, key, value)
			}
		}
		return push(L, lua.LNil)
	}), table, lua.LNil)
}

func (s *State) next(L *lua.LState) int {
	table, after := L.CheckTable(1), L.Get(2)
	for _, key := range s.keys(L, table) {
		if after == lua.LNil || compareKeys(key, after) > 0 {
			return push(L, key, table.RawGet(key))
		}
	}
	return push(L, lua.LNil)
}

// maxResults bounds the values that a function returns, as passing them on costs a single instruction.
const maxResults = 250

func unpack(L *lua.LState) int {
	table := L.CheckTable(1)
	first, last := L.OptInt(2, 1), L.OptInt(3, table.Len())
	if float64(last)-float64(first) >= maxResults {
		L.RaiseError("cannot unpack more than %d values", maxResults)
	}
	if last < first {
		return 0
	}
	for i := range last - first + 1 {
		L.Push(table.RawGet(lua.LNumber(first + i)))
	}
	return last - first + 1
}

func (s *State) insert(L *lua.LState) int {
	table := L.CheckTable(1)
	s.writable(L, table)
	roomForOne(L, table)
	length := table.Len()
	place, value := length+1, L.CheckAny(2)
	if L.GetTop() > 2 {
		place, value = L.CheckInt(2), L.Get(3)
	}
	if place < 1 || place > length+1 {
		L.ArgError(2, "the position is outside the list")
	}
	s.Charge(L, (length-place+1)/bytesPerCharge)
	table.Insert(place, value)
	s.settle(L, table, length)
	return 0
}

func (s *State) remove(L *lua.LState) int {
	table := L.CheckTable(1)
	s.writable(L, table)
	length := table.Len()
	place := L.OptInt(2, length)
	if place < 1 || place > length {
		return push(L, lua.LNil)
	}
	s.Charge(L, (length-place)/bytesPerCharge)
	removed := table.Remove(place)
	s.settle(L, table, length)
	return push(L, removed)
}

// sort is stable, so that ties fall the same way whatever the version of Go.
func (s *State) sort(L *lua.LState) int {
	table, before := L.CheckTable(1), L.OptFunction(2, nil)
	s.writable(L, table)
	s.Charge(L, sortingCost(table.Len()))
	items := make([]lua.LValue, table.Len())
	for i := range items {
		items[i] = table.RawGetInt(i + 1)
	}
	sort.SliceStable(items, func(i, j int) bool {
		if before == nil {
			return L.LessThan(items[i], items[j])
		}
		push(L, before, items[i], items[j])
		L.Call(2, 1)
		defer L.Pop(1)
		return L.ToBool(-1)
	})
	for i, item := range items {
		table.RawSetInt(i+1, item)
	}
	s.settle(L, table, len(items))
	return 0
}

func (s *State) concat(L *lua.LState) int {
	table, separator := L.CheckTable(1), L.OptString(2, "")
	var parts []string
	length := -len(separator)
	for i, last := L.OptInt(3, 1), L.OptInt(4, table.Len()); i <= last; i++ {
		part := piece(L, table.RawGetInt(i))
		parts, length = append(parts, part), length+len(part)+len(separator)
		s.Charge(L, 1)
	}
	s.reserve(L, max(length, 0))
	return push(L, lua.LString(strings.Join(parts, separator)))
}
