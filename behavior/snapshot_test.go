package behavior_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
)

// restless uses everything that has state: memory with shared tables, random draws, steps, reactions, orders and signals.
const restless = `local rover = doctrine { name = "rover", params = { home = param.point "x", friends = param.list "x" :of "unit" }, initial = "go",
  states = {
    go = {
      enter = function(unit)
        local trail = unit.mem.trail or {}
        table.insert(trail, unit:position())
        unit.mem.trail, unit.mem.same, unit.mem.far = trail, trail, math.huge
        unit:move_to(unit.params.home:offset(math.random(360), 60)); unit:wait(math.random(3))
      end,
      on = { done = "rest", failed = "fail", contact = function(unit, event) unit.mem.seen = event.contact end,
             ping = function(unit, event) unit.mem[event.from or "control"] = event.data; unit.mem.same[1] = "\255" end },
      after = { function() return 5 + 10 * math.random() end, to = "rest" } },
    rest = {
      enter = function(unit)
        for key, value in pairs(unit.mem) do print(key, value) end
        unit:signal("ping", { unit.mem.trail, unit.mem.seen, unit.params.friends })
        unit:log(unit.mem.seen and unit.mem.seen.age)
      end,
      doctrine = "wait", params = { duration = 2 },
      on = { done = { { to = "finish", test = function(unit) return #unit.mem.trail > 2 end }, { to = "go" } } } } },
  reactions = {
    duck = { trigger = { "alarm", "hit" }, enter = function(unit) unit:hold_fire(); unit:wait(4) end },
    freeze = { priority = 2, test = function() return math.random() < 0.05 end, after = { 2, to = "resume" } },
    slip = { trigger = "slip", priority = 3, enter = function() error "slipped" end } } }
local function send(unit, sub) sub:order(rover, { home = sub, friends = unit:subordinates() }) end
return doctrine { initial = "lead", states = { lead = {
  enter = function(unit) for _, sub in ipairs(unit:subordinates()) do send(unit, sub) end end,
  on = { sub_done = function(unit, event) send(unit, event.from) end, sub_failed = function(unit, event) send(unit, event.from) end } } } }`

var interventions = []behavior.Input{
	{Kind: behavior.Signal, Signal: "alarm"},
	{Kind: behavior.Signal, Signal: "ping", Data: behavior.ListValue(behavior.NumberValue(1))},
	{Kind: behavior.Signal, Signal: "slip", Unit: 3},
	{Kind: behavior.TakeOver, Unit: 2},
	{Kind: behavior.HandBack},
	{Kind: behavior.Assign, Unit: 1, Assignment: behavior.Assignment{Doctrine: "t.lua"}},
	{Kind: behavior.Assign, Unit: 2},
	{Kind: behavior.Reload, Script: script("t.lua", strings.ReplaceAll(restless, "60", "90"))},
	{Kind: behavior.Reload, Script: script("t.lua", strings.NewReplacer("rest", "pause", "duck", "dive").Replace(restless))},
}

func (f *field) state() []byte {
	return slices.Concat(must(f.world.Snapshot().MarshalBinary()), must(f.runtime.Snapshot().MarshalBinary()))
}

func TestRestoredRunGoesOnExactlyAsTheUnbrokenOne(t *testing.T) {
	const ticks = 600
	rapid.Check(t, func(rt *rapid.T) {
		seed, broken := rapid.Uint64().Draw(rt, "seed"), rapid.IntRange(0, ticks-1).Draw(rt, "tick")
		inputs := map[int]behavior.Input{}
		for range 8 {
			inputs[rapid.IntRange(0, ticks/10).Draw(rt, "second")*10] = rapid.SampledFrom(interventions).Draw(rt, "input")
		}
		play := func(f *field, from, to int) {
			for i := from; i < to; i++ {
				if input, ok := inputs[i]; ok {
					var recorded behavior.Input
					must(0, json.Unmarshal(must(json.Marshal(input)), &recorded))
					f.apply(recorded)
				}
				f.tick()
			}
		}
		f := deploy(t, plain(), force{name: "Coy"}, tanks("1", 0, 0).subordinate(), tanks("2", 300, 0).subordinate(), target(1500))
		f.load("t.lua", restless).assign(1, "t.lua", "").command(cgf.Reseed{Seed: seed})
		f.plan(4, "[{label: top, move: 200 1400, until: {after: 9s, signal: alarm}}, {doctrine: patrol, params: {route: 0 1500, laps: 1}}, goto: top]")
		play(f, 0, broken)

		world, snapshot, restored := f.world.Snapshot(), f.runtime.Snapshot(), *f
		f.history, restored.history = nil, nil
		play(f, broken, ticks) // before encoding, to show that the snapshot does not change
		restored.world = must(cgf.Restore(plain(), must(world.MarshalBinary())))
		restored.runtime = must(behavior.Restore(restored.world, f.config, must(snapshot.MarshalBinary())))
		play(&restored, broken, ticks)

		if !slices.Equal(f.history, restored.history) {
			rt.Fatal(cmp.Diff(f.story(), restored.story()))
		}
		if !bytes.Equal(f.state(), restored.state()) {
			rt.Fatal("the states differ")
		}
		for _, e := range f.events(cgf.ScriptError, 0) {
			if e.Text != "slipped" {
				rt.Fatal(f.story())
			}
		}
	})
}

func TestDamagedSnapshotIsRefused(t *testing.T) {
	f := alone(t, reacting).run(time.Second)
	data := must(f.runtime.Snapshot().MarshalBinary())
	other := deploy(t, plain(), tanks("A", 0, 0), tanks("B", 500, 0))
	for name, restore := range map[string]func() (*behavior.Runtime, error){
		"cut short":      func() (*behavior.Runtime, error) { return behavior.Restore(f.world, f.config, data[:len(data)/2]) },
		"another world":  func() (*behavior.Runtime, error) { return behavior.Restore(other.world, f.config, data) },
		"script missing": func() (*behavior.Runtime, error) { return behavior.Restore(f.world, behavior.Config{}, data) },
		"state missing": func() (*behavior.Runtime, error) {
			return behavior.Restore(f.world, alone(t, entering("")).config, data)
		},
	} {
		if _, err := restore(); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
