package behavior_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	lua "github.com/yuin/gopher-lua"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/behavior/sandbox"
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/terrain/route"
)

func TestEveryTaskIsAMethodAndAStep(t *testing.T) {
	at, other := geo.Line{{X: 1, Y: 2}}, &r2.Vec{X: 3, Y: 4}
	covered := map[cgf.TaskKind]bool{}
	for _, c := range []struct {
		lua, yaml string
		want      cgf.Task
	}{
		{`move_to("1 2", { speed = "36km/h", formation = "line", by = "concealed", facing = "3 4", reverse = true, altitude = 0 })`,
			"move: {to: 1 2, speed: 10m/s, formation: line, by: concealed, facing: 3 4, reverse: true, altitude: 0}",
			cgf.Task{Kind: cgf.Move, Path: at, Speed: 10, Formation: cgf.Line, Mode: route.Concealed, Facing: other, Reverse: true, Altitude: new(0.0)}},
		{`follow_route { "1 2", point(3, 4) }`, "follow_route: [1 2, 3 4]", cgf.Task{Kind: cgf.Move, Path: append(at, *other)}},
		{`follow("B", 80, "1m")`, "follow: {unit: B, distance: 80m, duration: 1m}", cgf.Task{Kind: cgf.Follow, Unit: 2, Radius: 80, Duration: time.Minute}},
		{`hold()`, "hold", cgf.Task{Kind: cgf.Hold}},
		{`wait "90s"`, "wait: 1m 30s", cgf.Task{Kind: cgf.Wait, Duration: 90 * time.Second}},
		{`face "3 4"`, "face: 3 4", cgf.Task{Kind: cgf.Face, Facing: other}},
		{`take_cover { stance = "hidden" }`, "take cover: {stance: hidden}", cgf.Task{Kind: cgf.TakeCover, Stance: terrain.Hidden}},
		{`occupy("1 2", "3 4")`, "occupy: {at: 1 2, facing: 3 4}", cgf.Task{Kind: cgf.Occupy, Path: at, Facing: other, Stance: terrain.HullDown}},
		{`engage "0 0 1"`, "engage: 0 0 1", cgf.Task{Kind: cgf.Engage, Area: geo.Area{{X: -1, Y: -1}, {X: 1, Y: -1}, {X: 1, Y: 1}, {X: -1, Y: 1}}}},
		{`suppress { at = "1 2", rounds = 3 }`, "suppress: {at: 1 2, rounds: 3}", cgf.Task{Kind: cgf.Suppress, Path: at, Rounds: 3}},
		{`call_for_fire("1 2 5", 6, "B")`, "call_for_fire: {at: 1 2, rounds: 6, guns: B}", cgf.Task{Kind: cgf.CallForFire, Path: at, Rounds: 6, Unit: 2}},
		{`smoke()`, "smoke", cgf.Task{Kind: cgf.Smoke}},
		{`breach "1 2"`, "breach: 1 2", cgf.Task{Kind: cgf.Breach, Path: at}},
		{`mount "B"`, "mount: B", cgf.Task{Kind: cgf.Mount, Unit: 2}},
		{`dismount()`, "dismount", cgf.Task{Kind: cgf.Dismount}},
		{`resupply()`, "resupply", cgf.Task{Kind: cgf.Resupply}},
		{`orbit("1 2", "2km")`, "orbit: {at: 1 2, radius: 2km}", cgf.Task{Kind: cgf.Orbit, Path: at, Radius: 2000}},
	} {
		covered[c.want.Kind] = true
		scripted := deploy(t, plain(), tanks("A", 0, 0), tanks("B", 500, 0)).load("t.lua", entering("unit:"+c.lua)).assign(1, "t.lua", "")
		for _, f := range []*field{scripted, planned(t, "- "+c.yaml, tanks("B", 500, 0))} {
			commands, events := f.runtime.Think(nil)
			if len(commands) != 1 {
				t.Fatalf("%s: %+v", c.lua, events)
			}
			if diff := cmp.Diff([]cgf.Task{c.want}, commands[0].(cgf.Order).Tasks); diff != "" {
				t.Errorf("%s\n%s", c.lua, diff)
			}
		}
	}
	if len(covered) != len(cgf.TaskKinds) {
		t.Errorf("%d kinds of task are covered, of %d", len(covered), len(cgf.TaskKinds))
	}
}

// expectAll has a unit evaluate each expression, rounding numbers and points.
func (f *field) expectAll(want map[string]string) {
	f.Helper()
	for expression, want := range want {
		f.history = nil
		f.load("t.lua", entering(`local v = `+expression+`
local function round(n) return math.floor(n * 100 + 0.5) / 100 end
print(type(v) == "number" and round(v) or type(v) == "userdata" and round(v.x) .. " " .. round(v.y) or v)`)).assign(1, "t.lua", "").run(tick)
		if got := f.texts(cgf.Log, 1) + f.texts(cgf.ScriptError, 1); got != want {
			f.Errorf("%s is %s, want %s", expression, got, want)
		}
	}
}

func TestPointArithmetic(t *testing.T) {
	deploy(t, plain(), tanks("A", 0, 0)).expectAll(map[string]string{
		`(point(1, 2) + point(3, 4) * 2 - 2 * point(1, 1)) / 2`:  "2.5 4",
		`-point(1, 2) == point(-1, -2)`:                          "true",
		`point(0, 0):distance_to(point(3, 4))`:                   "5",
		`point(0, 0):bearing_to(point(-1, 0))`:                   "270",
		`point(1, 1):offset("east", "1km")`:                      "1001 1",
		`point(0, 0):toward(point(30, 40), 5)`:                   "3 4",
		`point(0, 0):toward(point(30, 40), 500)`:                 "30 40",
		`point(0, 0):away_from(point(30, 40), 5)`:                "-3 -4",
		`point(0, 100):flank(point(0, 0), "left", 20)`:           "-20 100",
		`point(100, 0):flank(point(0, 0), "right", 20)`:          "100 -20",
		`line { "0 0", "10 0", "10 10" }:along(15)`:              "10 5",
		`line { "0 0", "10 0", "10 10" }:reversed():points()[1]`: "10 10",
		`line { "0 0", "10 0" }:nearest "4 9"`:                   "4 0",
		`line { "0 0", "10 0" }:between("5 -1", "5 1")`:          "true",
		`place "0 0 10":length()`:                                "80",
		`place "0 0 10":distance_to "-25 0"`:                     "15",
		`place "0 0 10":distance_to "1 1"`:                       "0",
		`area { "0 0", "9 0", "0 9" }:center()`:                  "3 3",
		`point(5, 5):circle(10):contains "5 14"`:                 "true",
		`point(5, 5):circle(10):contains "13 13"`:                "false",
		`"at " .. place "1 2".name .. point(3, 4)`:               "at 1 2point(3, 4)",
	})
}

func TestUnitKnowsItself(t *testing.T) {
	f := deploy(t, plain(), tanks("A", 100, 200)).command(cgf.Inflict{Unit: 1, Entity: 2, Damage: cgf.Destroyed}, cgf.Inflict{Unit: 1, Entity: 3, Damage: cgf.MobilityKill})
	f.run(tick).expectAll(map[string]string{
		`unit.name .. unit:type() .. unit:role() .. unit:domain() .. unit:roe() .. unit.state`: "AT-72Btanklandfreea",
		`unit:alive() .. unit:mobile() .. unit:armed()`:                                        "212",
		`unit:strength()`: "0.67",
		`unit:ammunition() + unit:fuel() + unit:speed()`:                                          "2",
		`unit:is_in "100 200 150" and not unit:is_in "0 0 9"`:                                     "true",
		`unit:bearing_to(unit:position() + point(0, -5))`:                                         "180",
		`unit:commander() or unit:carrier() or unit:busy() or unit:firing() or unit:under_fire()`: "false",
		`unit:can_reach "3000 0" and not unit:can_reach "90000 0"`:                                "true",
		// On a smooth earth, eyes 2.5 m up lose each other at about 12 km.
		`terrain.sight("-5000 0", "5000 0") and not terrain.sight("-7500 0", "7500 0")`: "true",
		`terrain.coverage("0 0", "1000 0 200") + terrain.height "5 5"`:                  "1",
		`terrain.surface "5 5"`: "open",
	})
}

func TestTerrainQuestionsAgree(t *testing.T) {
	deploy(t, hills(), tanks("A", 0, 0)).load("t.lua", entering(`
local threat, hidden, found = point(0, 1500), 0, 0
local shed = terrain.viewshed(threat)
for x = -1500, 1500, 300 do
  local cover = unit:find_position { threat = threat, near = point(x, 0), stance = "hidden" }
  if cover then
    found = found + 1
    assert(cover:distance_to(point(x, 0)) <= 301, "too far")
    if terrain.dead_ground(cover, threat, 2, 2) and not shed:sees(cover) then hidden = hidden + 1 end
  end
end
print(found >= 5 and hidden >= found / 2)`)).assign(1, "t.lua", "").run(tick).expect(cgf.ScriptError, 1, "").expect(cgf.Log, 1, "true")
}

func TestConsoleDescribesItsOwnFunctions(t *testing.T) {
	var commands []cgf.Command
	api := []behavior.Class{
		{Doc: "Finding units.", Functions: []behavior.Function{{
			Name: "unit", Doc: "Finds a unit.", Returns: "Unit", Params: []behavior.Param{{Name: "name", Type: behavior.UnitType}},
			Run: func(c *behavior.Call) lua.LValue { return c.Lua(c.Args[0]) },
		}}},
		{Name: "Unit", Object: true, Functions: append(behavior.StatusFunctions(), behavior.OrderFunctions(func(_ *behavior.Call, command cgf.Command) {
			commands = append(commands, command)
		})...)},
	}
	shell := behavior.NewShell(deploy(t, plain(), tanks("A", 0, 0), target(900)).runtime, sandbox.Options{}, api...)
	must(shell.Run("console", `enemy = unit "enemy"`))
	results := must(shell.Run("console", `enemy:hold_fire(); return enemy, enemy:distance_to "0 0" > 800`))
	if got := sandbox.Text(results[0]) + results[1].String(); got != "Enemytrue" || commands[0] != (cgf.SetROE{Unit: 2, ROE: cgf.WeaponsHold}) {
		t.Error(got, commands)
	}
	if _, err := shell.Run("console", `unit "Enmy"`); err == nil || !strings.Contains(err.Error(), `did you mean "Enemy"?`) {
		t.Error(err)
	}
	if !strings.Contains(behavior.Reference(api), "| `unit(name)` | `Unit` | Finds a unit.") || !strings.Contains(behavior.Annotations(api), "---@return Unit\nfunction unit(name) end") {
		t.Error(behavior.Reference(api[:1]), behavior.Annotations(api[:1]))
	}
}
