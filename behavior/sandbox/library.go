package sandbox

import (
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// openLibraries takes from gopher-lua's libraries only the functions named here, and replaces those that are not safe.
func (s *State) openLibraries() {
	L := s.L
	for _, open := range []lua.LGFunction{lua.OpenBase, lua.OpenString, lua.OpenTable, lua.OpenMath} {
		L.Push(L.NewFunction(open))
		L.Call(0, 0)
	}
	stock := L.G.Global
	L.G.Global = L.CreateTable(0, 48)
	L.Env = L.G.Global

	library := func(from lua.LValue, kept string, own map[string]lua.LGFunction) *lua.LTable {
		table := L.SetFuncs(L.CreateTable(0, 32), own)
		for name := range strings.FieldsSeq(kept) {
			table.RawSetString(name, L.GetField(from, name))
		}
		return table
	}
	library(stock, "ipairs select tonumber type", map[string]lua.LGFunction{
		"assert": s.assert, "error": s.raise, "pcall": s.pcall, "xpcall": s.xpcall, "print": s.print,
		"next": s.next, "pairs": s.pairs, "unpack": unpack,
		"tostring": func(L *lua.LState) int { return push(L, lua.LString(Text(L.CheckAny(1)))) },
	}).ForEach(func(name, f lua.LValue) { s.Define(name.String(), f) })

	s.Define("table", library(stock.RawGetString("table"), "getn", map[string]lua.LGFunction{
		"concat": s.concat, "insert": s.insert, "remove": s.remove, "sort": s.sort, "unpack": unpack,
	}))

	maths := library(stock.RawGetString("math"),
		"abs acos asin atan atan2 ceil cos cosh deg exp floor fmod frexp ldexp log log10 max min modf pi pow rad sin sinh sqrt tan tanh",
		map[string]lua.LGFunction{"random": s.random, "randomseed": func(L *lua.LState) int {
			L.RaiseError("math.random follows the exercise's seed, and cannot be seeded")
			return 0
		}})
	maths.RawSetString("huge", lua.LNumber(math.Inf(1)))
	s.Define("math", maths)

	texts := library(stock.RawGetString("string"), "len sub", s.textFunctions(stock.RawGetString("string").(*lua.LTable)))
	s.Define("string", texts)
	methods := L.CreateTable(0, 1)
	methods.RawSetString("__index", texts)
	L.SetMetatable(lua.LString(""), methods)
}

func (s *State) assert(L *lua.LState) int {
	if !L.ToBool(1) {
		message := "assertion failed!"
		if L.Get(2) != lua.LNil {
			message = Text(L.Get(2))
		}
		L.RaiseError("%s", message)
	}
	return L.GetTop()
}

func (s *State) raise(L *lua.LState) int {
	s.thrown = L.Where(1)
	value, level := L.Get(1), L.OptInt(2, 1)
	if message, ok := value.(lua.LString); ok && level > 0 {
		where := L.Where(min(level, 200))
		if where == "" || strings.HasPrefix(where, "[G]") {
			where = s.thrown
		}
		value = lua.LString(clip(where+" "+string(message), s.options.MaxText))
	}
	L.Error(value, 0)
	return 0
}

const maxProtectedDepth = 8

// protect calls the function at the bottom of the stack with the arguments from an index on, and pushes whether it worked,
// then its results or its error. On an error gopher-lua detaches every upvalue of the thread, which then read stale; so the
// call gets a thread of its own, and only its own upvalues are closed.
func (s *State) protect(L *lua.LState, firstArg int) int {
	s.Charge(L, protectedCallFee)
	if s.depth == maxProtectedDepth {
		L.RaiseError("pcall is nested more than %d deep", maxProtectedDepth)
	}
	place := &s.threads[s.depth]
	if *place == nil {
		*place = s.newThread()
	}
	thread := *place
	s.depth++
	defer func() { s.depth--; (*place).SetTop(0) }()

	thread.Push(L.CheckAny(1))
	for i := firstArg; i <= L.GetTop(); i++ {
		thread.Push(L.Get(i))
	}
	if err := s.try(place, thread.GetTop()-1, lua.MultRet); err != nil {
		if *place != thread {
			s.Charge(L, s.options.Budget/20)
		}
		if s.meter.left < 0 {
			L.Error(raised(err), 0)
		}
		s.thrown = ""
		return push(L, lua.LFalse, raised(err))
	}
	L.Push(lua.LTrue)
	for i := 1; i <= thread.GetTop(); i++ {
		L.Push(thread.Get(i))
	}
	return 1 + thread.GetTop()
}

func (s *State) pcall(L *lua.LState) int { return s.protect(L, 2) }

func (s *State) xpcall(L *lua.LState) int {
	handler := L.CheckFunction(2)
	results := s.protect(L, 3)
	if L.Get(-results) == lua.LFalse {
		failure := L.Get(-1)
		L.Pop(1)
		push(L, handler, failure)
		L.Call(1, 1)
	}
	return results
}

func (s *State) print(L *lua.LState) int {
	parts := make([]string, L.GetTop())
	length := 0
	for i := range parts {
		parts[i] = Text(L.Get(i + 1))
		length += len(parts[i])
	}
	s.reserve(L, length)
	if s.options.Print != nil {
		s.options.Print(L, strings.Join(parts, "\t"))
	}
	return 0
}

func (s *State) random(L *lua.LState) int {
	if s.options.Random == nil {
		L.RaiseError("math.random is not available here")
	}
	if L.GetTop() == 0 {
		return push(L, lua.LNumber(s.options.Random(L)))
	}
	low, high := 1.0, math.Floor(float64(L.CheckNumber(1)))
	if L.GetTop() > 1 {
		low, high = high, math.Floor(float64(L.CheckNumber(2)))
	}
	if low > high {
		L.ArgError(L.GetTop(), "the interval is empty")
	}
	return push(L, lua.LNumber(low+math.Floor(s.options.Random(L)*(high-low+1))))
}
