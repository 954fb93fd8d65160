package sandbox_test

import (
	"errors"
	"runtime"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/opfor/opfor/behavior/sandbox"
	"github.com/opfor/opfor/cgf/problem"
)

func load(s *sandbox.State, source string) ([]lua.LValue, error) {
	chunk, err := s.Compile("t.lua", source, nil)
	if err != nil {
		return nil, err
	}
	results, _, err := s.Load(chunk)
	return results, err
}

// answer runs a script, and returns its results or its error as text.
func answer(s *sandbox.State, source string) string {
	results, err := load(s, source)
	if err != nil {
		return err.Error()
	}
	var texts []string
	for _, result := range results {
		texts = append(texts, sandbox.Text(result))
	}
	return strings.Join(texts, " ")
}

// The expected results follow the Lua 5.1 manual, except where it leaves the order or the text open.
func TestLuaMeansWhatTheManualSays(t *testing.T) {
	for source, want := range map[string]string{
		`local a, b = 1, 2; a, b = b, a; return a, b`:                                                                      "2 1",
		`local a, b, c = 1, 2, 3; a, b, c = c, a, b; return a, b, c`:                                                       "3 1 2",
		`local t = {1, 2}; t[1], t[2] = t[2], t[1]; return t[1], t[2]`:                                                     "2 1",
		`local i, a = 3, {}; i, a[i] = i + 1, 20; return i, a[3], a[4]`:                                                    "4 20 nil",
		`local function f() return 1, 2 end; local a, b, c; a, b, c = 0, f(); return a, b, c`:                              "0 1 2",
		`local function f() return 1, 2 end; local t = {}; t.a = f(); return t.a, f() .. f()`:                              "1 11",
		`local function f() end; local t = {a = 1}; t.a = f(); return t.a`:                                                 "nil",
		`local function f(...) local t = {}; t.n = ...; return t.n, #{...} end; return f(7, 8)`:                            "7 2",
		`local a, b = 1, 2; local function f() a, b = b, a end; f(); return a, b`:                                          "2 1",
		`local t = {}; function t.f() return 1 end; function t:g(n) return self.f() + n end; return t:g(2)`:                "3",
		`local n = 0; repeat local m = n; n = n + 1 until m >= 2; return n`:                                                "3",
		`local fs = {}; for i = 1, 2 do fs[i] = function() i = i + 10; return i end end; return fs[1](), fs[2](), fs[1]()`: "11 12 21",

		`local n = 1; local function get() return n end; pcall(error, "x"); n = 2; return get()`:                                                "2",
		`local n = 1; local function set() n = 5 end; pcall(function() pcall(error); error() end); set(); return n`:                             "5",
		`local f; pcall(function() local n = 7; f = function() return n end; error() end); pcall(function() local a, b = 1, 2 end); return f()`: "7",
		`return pcall(function(a, b) return b, a end, 1, 2)`:                                                                                    "true 2 1",
		`return pcall(function() error("boom") end)`:                                                                                            "false t.lua:1: boom",
		`return select(2, pcall(error, {code = 3})).code`:                                                                                       "3",
		`return xpcall(function() error("a", 0) end, function(e) return e .. "b" end)`:                                                          "false ab",

		`local t = {b = 1, a = 1, [2] = 1, [1] = 1, [true] = 1}; t.a = nil; t.a = 1; local s = ""; for k in pairs(t) do s = s .. tostring(k) end; return s`: "12abtrue",
		`local s = ""; for k in next, {z = 1, y = 1, x = 1} do s = s .. k end; return s, next({})`:                                                          "xyz nil",
		`local t = {a = 1, b = 1, c = 1}; local n = 0; for k in pairs(t) do t.b = nil; n = n + 1 end; return n`:                                             "2",
		`return 0.1 + 0.2 .. "", 2^31, 1e15`:                            "0.3 2147483648 1e+15",
		`return (next(math))`:                                           "abs",
		`return tostring({}), tostring(print), ("%s"):format({})`:       "table function table",
		`return select(2, pcall(function() local x; return x[{}] end))`: "t.lua:1: attempt to index nil with key 'table'",
		`local t = {}; t[1e7] = 1; return t[1e7], #t`:                   "1 0",
		`local t = {1, 2, 3}; t[3] = nil; table.insert(t, 1, 0); return table.remove(t), table.remove(t, 1), #t, table.remove({})`: "2 0 1 nil",
		`local t = {"bb", "a", "cc", "d"}; table.sort(t, function(a, b) return #a < #b end); return table.concat(t, ",")`:          "a,d,bb,cc",
		`return ("%5.1f|%03d|%-3s|%g|%%|%x|%i"):format(2.25, 7, "a", 1/3, 255, 3)`:                                                 "  2.2|007|a  |0.333333|%|ff|3",
		`return ("key = value"):match("(%w+)%s*=%s*(%w+)")`:                                                                        "key value",
		`return ("a.b"):find(".", 1, true)`:                                                                                        "2 2",
		`return ("abc"):gsub("%w", "%0%0")`:                                                                                        "aabbcc 3",
		`return (("a b"):gsub("%w", {a = 1})), (("a b"):gsub("%w", string.upper))`:                                                 "1 b A B",
		`local s = ""; for w in ("one two"):gmatch("%a+") do s = w .. s end; return s`:                                             "twoone",
		`return ("ab"):rep(2), ("x"):rep(-1) == "", ("abc"):byte(2), math.huge > 1e308 and math.huge == 1/0`:                       "abab true 98 true",
		"\ufeff-- saved on Windows\r\nreturn [[a\r\nb]] == 'a\\nb'\r\n":                                                            "true",
	} {
		if got := answer(sandbox.New(sandbox.Options{}), source); got != want {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestScriptsCannotReachOutside(t *testing.T) {
	for name := range strings.FieldsSeq("io os require dofile load loadfile loadstring package module debug coroutine channel _G " +
		"getfenv setfenv getmetatable setmetatable rawset collectgarbage newproxy") {
		s := sandbox.New(sandbox.Options{})
		if got := answer(s, "return "+name); got != "nil" {
			t.Errorf("%s is %s", name, got)
		}
		if got := answer(s, "\n"+name+".x()"); !strings.HasPrefix(got, "t.lua:2: "+name+" is not available") {
			t.Errorf("using %s gives %s", name, got)
		}
	}
	if got := answer(sandbox.New(sandbox.Options{}), `return string.dump, ("").dump, string.__index, _printregs`); got != "nil nil nil nil" {
		t.Error(got)
	}
}

func TestBlowUpsEndQuicklyAndSmall(t *testing.T) {
	const budget, long = "budget of 200000 instructions", "longer than 4096 bytes"
	for source, want := range map[string]string{
		`while true do end`: budget,
		`while true do pcall(function() while true do end end) end`:                                 budget,
		`while true do xpcall(error, function() while true do end end) end`:                         budget,
		`local function f() return f() end f()`:                                                     budget,
		`local function f() return 1 + f() end f()`:                                                 "stack overflow",
		`local function f(...) return f(1, ...) end f()`:                                            "stack overflow",
		`local function f(...) return f(1, ...) end assert(pcall(f))`:                               "stack overflow",
		`local function f() assert(pcall(f)) end f()`:                                               "nested more than 8 deep",
		`local function f() table.sort({1, 2}, f) end f()`:                                          "stack overflow",
		`local s = "x"; for i = 1, 27 do s = s .. s end`:                                            long,
		`local s, t = ("x"):rep(2000), {}; for i = 1, 1e9 do t[i] = s .. i end`:                     budget,
		`return ("x"):rep(1e8)`:                                                                     long,
		`return ("xx"):rep(2^62)`:                                                                   long,
		`return ("%99999999d"):format(1)`:                                                           "not a format",
		`return ("%p"):format({})`:                                                                  "not a format",
		`local s = ("x"):rep(4000); return ("%s%s"):format(s, s)`:                                   long,
		`local s, t = ("x"):rep(4000), {}; for i = 1, 1000 do t[i] = s end; return table.concat(t)`: long,
		`return ("x"):rep(100):gsub("x", ("y"):rep(100))`:                                           long,
		`local s = ("x"):rep(1000); return s:gsub(".", function() return s end)`:                    long,
		`return ("x"):rep(4000):gsub(".", ("%0"):rep(2000))`:                                        budget,
		`return ("a"):rep(40):find("a*a*a*a*a*b")`:                                                  "could take too long",
		`return ("a"):rep(40):match(("a?"):rep(40) .. ("a"):rep(40))`:                               "could take too long",
		`for _ in ("a"):rep(4000):gmatch("[a]-[^]]-b") do end`:                                      "could take too long",
		`local all = {}; for i = 1, 1e9 do local t = {}; t[65000] = 1; all[i] = t end`:              budget,
		`local all = {}; for i = 1, 1e9 do all[i] = {[65000] = 1} end`:                              budget,
		`local t = {}; t[65000] = 1; t[65000] = nil; while #t == 0 do end`:                          budget,
		`local all = {}; for i = 1, 1e9 do local t = {}; t.a = 1; all[i] = t end`:                   budget,
		`local t = {}; t[65536] = 1; t[65537] = 1`:                                                  "at most 65536 items",
		`table.insert({}, 60000, 1)`:                                                                "outside the list",
		`return unpack({}, 1, 1e8)`:                                                                 "cannot unpack",
		`return unpack({}, -2^62, 2^62)`:                                                            "cannot unpack",
		`return ("x"):rep(1000):byte(1, -1)`:                                                        "more than 250 values",
		`for _ in pairs({[{}] = 1}) do end`:                                                         "an order that repeats",
		`math.randomseed(1)`:                                                                        "cannot be seeded",
		"return " + strings.Repeat("{", 50_000) + strings.Repeat("}", 50_000):                       "nested more than 200 deep",
		"return 1" + strings.Repeat("+1", 50_000):                                                   "nested more than 200 deep",
		"return '" + strings.Repeat("x", 5000) + "'":                                                long,
	} {
		s := sandbox.New(sandbox.Options{})
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := answer(s, source)
		runtime.ReadMemStats(&after)
		if !strings.HasPrefix(got, "t.lua:1: ") || !strings.Contains(got, want) {
			t.Errorf("%.80s\n got %.200s\nwant %s", source, got, want)
		}
		if megabytes := (after.TotalAlloc - before.TotalAlloc) >> 20; megabytes > 50 {
			t.Errorf("%.80s allocated %d MB", source, megabytes)
		}
		if got := answer(s, "return 1 + 1"); got != "2" {
			t.Errorf("after %.80s the state gives %s", source, got)
		}
	}
	if got := answer(sandbox.New(sandbox.Options{}), strings.Repeat(" ", sandbox.MaxSource+1)); !strings.Contains(got, "longer than 256 KiB") {
		t.Error(got)
	}
}

// The budget rests on gopher-lua asking its context for Done once an instruction. An empty loop takes one each time round.
func TestBudgetCountsEveryInstruction(t *testing.T) {
	s := sandbox.New(sandbox.Options{})
	answer(s, "for i = 1, 1000 do end")
	short := s.Spent()
	answer(s, "for i = 1, 3000 do end")
	if more := s.Spent() - short; more != 2000 {
		t.Errorf("2000 more turns of a loop counted as %d instructions", more)
	}
}

func TestNothingOutlivesACall(t *testing.T) {
	for _, source := range []string{
		"\nreturn function() count = 1 end",
		"\nreturn function() function helper() end end",
		"\nreturn function() tostring = nil end",
		"\nreturn function() math.pi = 3 end",
		"\nreturn function() string.rep = nil end",
		"local n = 0\nreturn function() n = n + 1 end",
		"local a, b = 0, 1\nreturn function() a, b = b, a end",
		"local f\nreturn function() function f() end end",
		"local function counter() local n = 0\nreturn function() n = n + 1 end end return counter()",
		"local t = {a = 1}\nreturn function() t.a = 2 end",
		"local t = {{}}\nreturn function() t[1][1] = 2 end",
		"local t = {}\nreturn function() function t:m() end end",
		"local t = {}\nreturn function() table.insert(t, 1) end",
		"local t = {1}\nreturn function() table.remove(t) end",
		"local t = {2, 1}\nreturn function() table.sort(t) end",
		"local t = {}; local function get() return t end\nreturn function() get().a = 1 end",
		"local each = pairs {1, 2}\nreturn function() each() end",
		"local each = ('ab'):gmatch '.'\nreturn function() each() end",
	} {
		s := sandbox.New(sandbox.Options{})
		results, err := load(s, source)
		if err != nil {
			t.Fatal(err)
		}
		s.Freeze(results[0])
		_, err = s.Call(results[0].(*lua.LFunction))
		if p, _ := errors.AsType[problem.Problem](err); p.Line != 2 || !strings.Contains(p.Message, "unit.mem") {
			t.Errorf("%s\ngives %v", source, err)
		}
	}
}

func TestSessionKeepsItsGlobals(t *testing.T) {
	s := sandbox.New(sandbox.Options{Session: true})
	answer(s, "seen = {}; local n = 0; function count() n = n + 1; seen[n] = n; return n end")
	if got := answer(s, "count(); return count(), #seen"); got != "2 2" {
		t.Error(got)
	}
	if got := answer(s, "cuont()"); got != `t.lua:1: "cuont" is not defined; did you mean "count"?` {
		t.Error(got)
	}
}

func TestErrorsNameTheirLine(t *testing.T) {
	for source, want := range map[string]string{
		"\n\nerror('100% wrong')":                    "t.lua:3: 100% wrong",
		"\nerror({})":                                "t.lua:2: table",
		"\nerror('bare', 0)":                         "t.lua:2: bare",
		"\nassert(false, '50%d')":                    "t.lua:2: 50%d",
		"local t\n\nt.x = 1":                         "t.lua:3: attempt to index nil with key 'x'",
		"local t\nreturn 'a' ..\nt":                  "t.lua:2: attempt to concatenate a nil value",
		"\nlocal x = = 1":                            "t.lua:2: syntax error near '='",
		"if true then\nreturn\n":                     "t.lua:2: syntax error at the end of the script; is an 'end', a bracket or a quote missing?",
		"\nbreak":                                    "t.lua:2: no loop to break",
		"return {\na = 1,\na = 2 }":                  `t.lua:3: "a" is given twice; the first is on line 2`,
		"local function f() error('up', 2) end\nf()": "t.lua:2: up",
	} {
		if got := answer(sandbox.New(sandbox.Options{}), source); got != want {
			t.Errorf("%q\n got %s\nwant %s", source, got, want)
		}
	}
}

func FuzzNoScriptPanics(f *testing.F) {
	f.Add("local a, b = 1, {f = function(...) return ... end}; a, b.x = b.f(2, 3); return a .. ('x'):rep(2), pcall(next, b)")
	f.Add("for k, v in pairs {1, [2] = 3} do goto done end ::done:: repeat local s = ('%5s'):format(k):gsub('.-', '%0') until s")
	f.Fuzz(func(t *testing.T, source string) {
		first, second := answer(sandbox.New(sandbox.Options{}), source), answer(sandbox.New(sandbox.Options{}), source)
		if first != second {
			t.Errorf("one run gave %s, and the next %s", first, second)
		}
	})
}
