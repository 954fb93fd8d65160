package behavior_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
)

func expectLines(t *testing.T, got error, want string) {
	t.Helper()
	if got == nil {
		t.Fatal("no error")
	}
	if diff := cmp.Diff(strings.Split(want, "\n"), strings.Split(got.Error(), "\n")); diff != "" {
		t.Error(diff)
	}
}

func TestEveryMistakeInADeclarationIsReportedAtItsLine(t *testing.T) {
	_, err := behavior.Compile(script("t.lua", `return doctrine {
  params = { zone = "area",
             time = param.duration "x" :default "soon",
             side = param.choice "x" },
  initial = "hdie",
  states = {
    hide = { entre = function() end,
      on = { fird_on = "strike",
             done = "strik",
             go = { to = "resume" } },
      when = { { to = "strike" },
               { to = "strike", test = true } },
      after = { "90", to = "strike" } },
    strike = { after = "90s",
      params = {} },
    { enter = print },
  },
  reactions = { duck = { during = "hid" } },
  need = "weapons",
}`))
	expectLines(t, err, `t.lua:2: zone: must be a parameter, such as param.point "where to go"
t.lua:3: time: its default: "soon" is not a duration, such as 90s, 5m or 1h 30m
t.lua:4: side: needs its choices, as in param.choice "which flank" :of { "left", "right" }
t.lua:5: initial: no state "hdie"; did you mean "hide"?
t.lua:7: hide: no key "entre"; did you mean "enter"?
t.lua:8: no event "fird_on"; did you mean "fired_on"? If it is a signal, list it: signals = { "fird_on" }
t.lua:9: done: no state "strik"; did you mean "strike"?
t.lua:10: to: only a reaction can resume
t.lua:11: when: a rule here needs test, and to or act, and takes no score
t.lua:12: test: must be a function, as in function(unit) ... end, not a boolean
t.lua:13: after: 90 has no unit; write a duration such as 90s, 5m or 1h 30m, nor the name of a duration parameter
t.lua:14: after: needs a time and a state, as in after = { "90s", to = "withdraw" }
t.lua:15: params: a state takes these only for its doctrine
t.lua:16: states: every entry needs a name, as in name = ...
t.lua:18: duck: a reaction needs a trigger or a test
t.lua:18: during: no state "hid"; did you mean "hide"?
t.lua:19: doctrine: no key "need"; did you mean "needs"?`)
}

func TestScriptThatIsNoDoctrineIsRefused(t *testing.T) {
	for source, want := range map[string]string{
		"":                   "t.lua:1: the script must end with: return doctrine { ... }",
		"return {\n}\n":      "t.lua:2: the script must end with",
		"return doctrine {}": "t.lua:1: doctrine: needs from 1 to 200 states",
		"return doctrine { states = { a = {} } }": `t.lua:1: doctrine: needs a first state, as in initial = "a"`,
		"\nwhile true do end":                     "t.lua:2: the script used up its budget",
		"\nlocal p = param.aera 'x'":              `t.lua:2: param has no member "aera"; did you mean "area"?`,
		"\nlocal p = place 'RP 1'":                "t.lua:2: place: the world is not there yet",
		"\nlocal p = line { 'RP 1' }":             "t.lua:2: line: points: the world is not there yet",
		"\nterrain.height(point(0,0))":            "t.lua:2: the world is not there yet",
		"\nlocal n = math.random()":               "t.lua:2: math.random is not available here",
		"\nSPEED = 3":                             `t.lua:2: "SPEED" is a global`,
		"local on, states = {}, {}; for i = 1, 200 do on['e' .. i] = 'x'; states['s' .. i] = { on = on } end return doctrine { states = states }": "t.lua:1: doctrine: the script declares more than 20000 things",
		"\x00\xff\xfe": "t.lua:1: ",
	} {
		if _, err := behavior.Compile(script("t.lua", source)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q\n got %v\nwant %s", source, err, want)
		}
	}
}

func TestSlipsInFunctionsAreWarnings(t *testing.T) {
	d := must(behavior.Compile(script("dir/t.lua", `local seen = 0
return doctrine { params = { zone = param.area "x" }, signals = { "gone" }, initial = "a", states = {
  a = { on = { gone = "a", hot = "a" }, doctrine = "patrol", enter = function(unit)
    unit:take_cover { facng = unit.params.zoen }
    unit:hold_fier()
    seen = seen + 1
    prnt(unit.memory)
    unit:signal "hot"; unit:subordinates()[1]:order("../other.lua"); unit:subordinates()[1]:order("move", { to = unit })
  end },
  b = { on = { done = "b" } } } }`)))
	expectLines(t, d.Warnings, `dir/t.lua:4: take_cover: no parameter "facng"; did you mean "facing"?
dir/t.lua:4: no parameter "zoen"; did you mean "zone"?
dir/t.lua:5: a unit has no member "hold_fier"; did you mean "hold_fire"?
dir/t.lua:6: "seen" outlives this call, and every unit would share it; remember it in unit.mem
dir/t.lua:7: "prnt" is not defined; did you mean "print"?
dir/t.lua:7: a unit has no member "memory"; did you mean "mem"?
dir/t.lua:10: the state "b" is unreachable: nothing leads to it`)
	if diff := cmp.Diff([]behavior.Use{{Name: "patrol", Line: 3}, {Name: "other.lua", Line: 8}}, d.Uses); diff != "" {
		t.Error(diff)
	}
}

const typed = `return doctrine { needs = "weapons", params = {
  point = param.point "x" :goal(), line = param.line "x", area = param.area "x", unit = param.unit "x", list = param.list "x",
  stops = param.list "x" :of "point" :goal(), number = param.number("x", 4), duration = param.duration "x" :default "1m 30s",
  speed = param.speed "x", angle = param.angle "x", share = param.share "x", flag = param.boolean "x",
  side = param.choice "x" :of { "left", "right" }, spare = param.distance "x" :optional() },
  initial = "a", states = { a = { enter = function(unit)
    local p = unit.params
    print(p.point.y, #p.line, p.area.kind, p.unit == unit, p.list[1] + 1, p.list[2], p.stops[2].x, p.number, p.duration, p.speed, p.angle, p.share, p.flag, p.side, p.spare)
  end } } }`

func TestParametersArriveInTheirTypes(t *testing.T) {
	const given = `{point: 0 50 10, line: [1 1, 2 2], area: [0 0, 9 0, 9 9], unit: A, list: [1, two], stops: [3 3, 4 4], speed: 36 km/h,
  angle: west, Share: 25%, flag: "no", side: RIGHT}`
	f := deploy(t, plain(), tanks("A", 0, 0)).load("t.lua", typed).assign(1, "t.lua", given).run(tick)
	f.expect(cgf.Log, 1, strings.ReplaceAll("50 2 area true 2 two 4 4 90 10 270 0.25 false right nil", " ", "\t"))

	d := f.config.Doctrines[0]
	params := must(d.Override(must(d.ReadParams("s.yaml", 1, node(given), f.names())), "point", "7 8", f.names()))
	want := []behavior.Goal{{What: "point", At: r2.Vec{X: 7, Y: 8}}, {What: "stops", At: r2.Vec{X: 3, Y: 3}}, {What: "stops", At: r2.Vec{X: 4, Y: 4}}}
	if diff := cmp.Diff(want, d.Goals(params)); diff != "" || !d.NeedsWeapons {
		t.Error(diff, d.NeedsWeapons)
	}
	_, err := d.Override(params, "share", "120%", f.names())
	expectLines(t, err, `t.lua: share: "120%" is not a share from 0% to 100%, such as 50%`)
}

func TestScriptSavedOnWindowsIsTheSame(t *testing.T) {
	clean := string(must(os.ReadFile("testdata/ambush.lua")))
	a := must(behavior.Compile(script("t.lua", clean)))
	b := must(behavior.Compile(script("t.lua", "\ufeff"+strings.ReplaceAll(clean, "\n", "\r\n"))))
	if a.Summary != b.Summary || a.Mermaid() != b.Mermaid() || !strings.HasSuffix(a.Summary, "then slips away.") {
		t.Errorf("%q\n%q", a.Summary, b.Summary)
	}
}

func TestExamplesInTheGuideAreSound(t *testing.T) {
	examples := regexp.MustCompile("(?s)```(lua|yaml)\n(.*?)```").FindAllStringSubmatch(string(must(os.ReadFile("../docs/doctrine.md"))), -1)
	const start = `return doctrine { initial = "strike", params = { route = param.line "", ridge = param.point "", objective = param.point "" }, `
	for _, example := range examples {
		source := example[2]
		switch word, _, _ := strings.Cut(source, " "); {
		case example[1] == "yaml":
			names := planned(t, "").names()
			names.Place = func(string) (behavior.Value, error) { return place("0 0 100") }
			if _, err := behavior.ReadPlan("guide", node(source).Content[1], names); err != nil {
				t.Error(err)
			}
			continue
		case word == "on" || word == "enter":
			source = start + "states = { withdraw = {}, strike = { " + source + " } } }"
		case word == "reactions":
			source = start + "states = { withdraw = {}, strike = {} }, " + source + " }"
		case word == "search":
			source = start + `states = { withdraw = {}, strike = { on = { done = "search" } }, ` + source + " } }"
		case word == "local":
			source = entering(source)
		}
		if d, err := behavior.Compile(script("guide", source)); err != nil || len(d.Warnings) > 0 {
			t.Errorf("%s\n%v %v", source, err, d)
		}
	}
}
