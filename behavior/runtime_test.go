package behavior_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
)

const tick = 100 * time.Millisecond

func TestEventsComeFirstThenWhenInOrderThenAfter(t *testing.T) {
	const source = `local function late(unit) return unit:time() >= 5 end
return doctrine { initial = "a", states = {
  a = { on = { fired_on = "event" },
        when = { { to = "first", why = "one", test = late }, { to = "second", test = late } },
        after = { "5s", to = "timer" } },
  event = {}, first = {}, second = {}, timer = {} } }`
	alone(t, source).run(5*time.Second).raise(cgf.FiredOn, 1).run(tick).expectStates(1, "a, event")
	alone(t, strings.Replace(source, ">= 5", ">= 6", 1)).run(9*time.Second).expectStates(1, "a, timer")
	f := alone(t, source).run(9*time.Second).expectStates(1, "a, first")
	if e := f.events(cgf.Transition, 1)[1]; e.Reason != "one" || e.Source != "t.lua:4" || e.Tick != 50 {
		t.Errorf("the transition is %+v", e)
	}
}

func TestLeavingAStateCancelsItsTasksAndTheirEvents(t *testing.T) {
	f := alone(t, `return doctrine { initial = "a", states = {
  a = { enter = function(unit) unit:move_to "0 3000" end, exit = function(unit) unit:log "left"; unit:wait(1) end, after = { 20, to = "b" } },
  b = { on = { done = "c", failed = "c" } }, c = {} } }`)
	f.run(5*time.Minute).expectStates(1, "a, b").expect(cgf.Log, 1, "left").expectNear(1, 0, 100, 200)
}

func TestFailureCarriesItsReason(t *testing.T) {
	alone(t, `return doctrine { initial = "a", on = { failed = { to = "fail", act = function(unit, event) unit:log(event.reason) end } },
  states = { a = { enter = function(unit) unit:face "5 5"; unit:follow(unit); unit:wait "1h" end } } }`).
		run(time.Minute).expectStates(1, "a, failed").expect(cgf.Log, 1, "follow: A is not there").expect(cgf.Alert, 1, "gave up t")
}

func TestEveryWorldEventReachesItsHandler(t *testing.T) {
	for name, kind := range map[string]cgf.EventKind{
		"contact": cgf.Detected, "lost_contact": cgf.Lost, "fired_on": cgf.FiredOn, "hit": cgf.Damaged, "shelled": cgf.Shelled,
		"air_attack": cgf.AirAttack, "low_supplies": cgf.LowSupplies, "broken": cgf.Broken, "rallied": cgf.Rallied, "leader_lost": cgf.Succeeded,
	} {
		f := alone(t, `return doctrine { initial = "a", states = { a = { on = { `+name+` = function(unit, event) unit:log(event.name) end } } } }`)
		f.run(tick).raise(kind, 1).raise(kind, 1).raise(cgf.Fired, 1).run(tick).expect(cgf.Log, 1, name)
	}
}

func TestAfterTakesItsTimeFromAParameterOrAFunction(t *testing.T) {
	f := deploy(t, plain(), tanks("A", 0, 0)).load("t.lua", `return doctrine {
  params = { stay = param.duration "x" :default "1s", never = param.duration "x" :optional() }, initial = "a", states = {
  a = { after = { "stay", to = "b" } },
  b = { after = { function(unit) return unit.params.stay * 2 end, to = "c" } },
  c = { after = { "never", to = "a" } } } }`)
	f.assign(1, "t.lua", "stay: 2.5s").run(time.Minute).expectStates(1, "a, b, c")
	if states := f.events(cgf.Transition, 1); states[1].Tick != 25 || states[2].Tick != 75 {
		t.Error(f.story())
	}
}

const reacting = `return doctrine { initial = "go", states = {
    go = { enter = function(unit) unit:hold_fire(); unit:wait(10); unit:move_to "0 500" end,
           on = { done = "there", word = function(unit) unit:log "word" end } },
    there = { after = { 30, to = "finish" } },
  }, reactions = {
    duck = { trigger = "fired_on", enter = function(unit) unit:fire_at_will(); unit:wait(20) end, on = { broken = "there" } },
    flee = { trigger = { "shelled", "air_attack" }, priority = 2, except = "there", enter = function(unit) unit:wait(5) end },
    note = { trigger = "hit", enter = function(unit) unit:log "ouch" end },
  } }`

func TestReactionResumesWithTheRemainingTasks(t *testing.T) {
	f := alone(t, reacting).run(4*time.Second).raise(cgf.FiredOn, 1).run(time.Second).signal(1, "word").run(10 * time.Second)
	if f.expect(cgf.Log, 1, ""); f.world.View(1).ROE() != cgf.WeaponsFree {
		t.Error("the reaction did not free its weapons")
	}
	f.run(10*time.Second).expectStates(1, "go, duck, go").expect(cgf.Log, 1, "word")
	if got := f.events(cgf.Ordered, 1)[2].Text; !strings.HasPrefix(got, "wait for 6.1s, then move") || f.world.View(1).ROE() != cgf.WeaponsHold {
		t.Errorf("it resumed with %q, and weapons %v", got, f.world.View(1).ROE())
	}
	f.run(3*time.Minute).expectStates(1, "go, duck, go, there, finished").expectNear(1, 0, 500, 100)
}

func TestOnlyAHigherPriorityInterruptsAReaction(t *testing.T) {
	alone(t, reacting).run(tick).raise(cgf.FiredOn, 1).run(time.Second).raise(cgf.Shelled, 1).run(time.Second).
		raise(cgf.FiredOn, 1).raise(cgf.AirAttack, 1).run(30*time.Second).expectStates(1, "go, duck, flee, duck, go")
	alone(t, reacting).run(tick).raise(cgf.Damaged, 1).run(tick).expectStates(1, "go, note, go")
}

func TestReactionCanAbandonTheStateAndStopsItsClock(t *testing.T) {
	f := alone(t, reacting).run(tick).raise(cgf.FiredOn, 1).run(tick).raise(cgf.Broken, 1).run(time.Second)
	f.raise(cgf.Shelled, 1).raise(cgf.FiredOn, 1).run(time.Minute).expectStates(1, "go, duck, there, duck, there, finished").expectNear(1, 0, 0, 100)
	if states := f.events(cgf.Transition, 1); states[5].Tick-states[2].Tick != 300+states[4].Tick-states[3].Tick {
		t.Error(f.story())
	}
}

const stepping = `local inner = doctrine { name = "inner", params = { n = param.number "x" }, initial = "work", states = {
    work = { enter = function(unit) unit:log(tostring(unit.mem.x) .. unit.params.n); unit.mem.x = "in"; unit:wait(10) end,
             on = { done = "finish", give_up = { to = "fail", why = "it was told to" } } } } }
return doctrine { initial = "a", states = {
    a = { enter = function(unit) unit.mem.x = "out" end, doctrine = inner, params = { n = 1 },
          on = { done = "b", failed = "b", cut = "b" } },
    b = { enter = function(unit, event) unit:log(unit.mem.x .. event.reason) end } },
  reactions = { duck = { trigger = "shelled", doctrine = "wait", params = { duration = 3 } } } }`

func TestDoctrineRunsAsAStepWithItsOwnMemory(t *testing.T) {
	alone(t, stepping).run(20*time.Second).expectStates(1, "a, a/work, a/finished, b").expect(cgf.Log, 1, "nil1, out")
	alone(t, stepping).run(time.Second).signal(1, "cut").run(20*time.Second).expectStates(1, "a, a/work, b").expect(cgf.Done, 1, "")
	alone(t, stepping).run(time.Second).signal(1, "give_up").run(tick).expect(cgf.Log, 1, "nil1, outit was told to: it was signalled give_up")
	alone(t, stepping).run(time.Second).raise(cgf.Shelled, 1).run(20*time.Second).
		expectStates(1, "a, a/work, duck, duck/step 1 (wait), duck/finished, a/work, a/finished, b")
}

func TestRuleTablesRecordTheWinner(t *testing.T) {
	f := alone(t, `return doctrine { initial = "a", states = {
  a = { decide = { { to = "b", score = function(unit) return unit:time() > 3 and 1 end },
                   { to = "c", why = "better", score = function(unit) return unit:time() > 3 and 2.5 end } } },
  b = {},
  c = { enter = function(unit)
    unit:log(unit:decide { { choose = "x", score = 1, why = "first" }, { choose = "y", score = function() return 1 end } })
    unit:log(unit:decide { { choose = "z", score = 0 } })
  end } } }`).run(10*time.Second).expectStates(1, "a, c").expect(cgf.Log, 1, "x, nil").expect(cgf.Decision, 1, "c, x")
	if e := f.events(cgf.Decision, 1)[0]; e.Reason != "better (scores: b 1, c 2.5)" || e.Source != "t.lua:3" {
		t.Errorf("the decision is %+v", e)
	}
}

func company(t *testing.T, commander string) *field {
	return deploy(t, plain(), force{name: "Coy"}, tanks("1", 0, 0).subordinate(), tanks("2", 500, 0).subordinate(), target(7500)).
		load("c.lua", commander).
		load("sub.lua", `return doctrine { params = { wait = param.duration "x" }, initial = "a", states = {
  a = { enter = function(unit) unit:wait(unit.params.wait) end,
        on = { done = { to = "finish", act = function(unit) unit:signal("set", { at = point(1, 2), by = unit }) end },
               set = function(unit, event) unit:log(event.from.name .. event.data.at.y .. event.data.by.name) end } } } }`).
		assign(1, "c.lua", "")
}

const commanding = `return doctrine { initial = "a", states = { a = {
  enter = function(unit) for i, sub in ipairs(unit:subordinates()) do sub:order("sub.lua", { wait = 20 * i }, "to wait") end end,
  on = { set = function(unit) unit:log "set" end,
         sub_done = function(unit, event) unit:log(event.from .. " " .. event.from:progress()) end,
         sub_failed = function(unit, event) unit:log(event.from .. " " .. event.reason) end },
  when = { { to = "finish", test = function(unit) return unit:subordinates_done() end } } } } }`

func TestOrdersSignalsAndReportsGoByRadio(t *testing.T) {
	f := company(t, commanding).run(2*time.Second).expectStates(2, "").run(time.Minute)
	f.expectStates(1, "a, finished").expect(cgf.Log, 1, "set, 1 done, set, 2 done").expect(cgf.Log, 3, "121")
	if e := f.events(cgf.Transition, 2)[0]; e.Reason != "it began sub: Coy ordered it: to wait" || e.Source != "c.lua:2" {
		t.Errorf("the subordinate's start is %+v", e)
	}
	if !slices.ContainsFunc(f.history, func(e cgf.Event) bool { name, ok := behavior.SignalOf(e); return ok && name == "set" }) {
		t.Error("a trigger cannot see the signal")
	}
}

func TestCommanderIsNotLeftWaitingOnTheDeadOrTheReassigned(t *testing.T) {
	f := company(t, commanding).run(10 * time.Second).command(cgf.Inflict{Unit: 3, Damage: cgf.Destroyed}).run(time.Second)
	f.plan(2, "[wait: 1h]").run(time.Second).expectStates(1, "a, finished").expect(cgf.Log, 1, "2 it was destroyed, 1 it was given other orders")
}

func TestCommandersTransitionsLeaveItsSubordinatesAlone(t *testing.T) {
	f := company(t, `return doctrine { initial = "a", states = {
  a = { enter = function(unit) unit:subordinates()[1]:order("move", { to = "0 600" }) end, after = { 15, to = "b" } },
  b = { on = { fired_on = function(unit) unit:log "fired on" end } } } }`).run(30 * time.Second)
	// Only the platoon with no doctrine of its own counts as part of the company.
	f.raise(cgf.FiredOn, 2).run(tick).expect(cgf.Log, 1, "").raise(cgf.FiredOn, 3).run(tick).expect(cgf.Log, 1, "fired on")
	f.run(2*time.Minute).expectNear(2, 0, 600, 100)
}

func TestDoctrineCannotLearnOfAnEnemyThatNobodyDetected(t *testing.T) {
	for code, want := range map[string]string{
		`error(unit:enemies() .. #unit:contacts() .. unit:enemies_in "0 7500 500" .. tostring(unit:nearest_enemy()))`: "000nil",
		`unit:subordinates()[1]:contacts()`:               "works only on the doctrine's own unit",
		`unit.contacts(unit:subordinates()[1])`:           "is a method",
		`unit:follow "Enemy"`:                             "Enemy is not a friendly unit",
		`unit:subordinates()[1]:move_to "0 0"`:            "works only on the doctrine's own unit",
		`unit:subordinates()[1]:commander():order "hold"`: "Coy is not under the command of Coy",
	} {
		f := company(t, "return doctrine { initial = 'a', states = { a = { on = { go = function(unit) "+code+" end } } } }").run(20 * time.Second)
		if got := f.signal(1, "go").run(tick).texts(cgf.ScriptError, 1); !strings.Contains(got, want) {
			t.Errorf("%s\n got %s\nwant %s", code, got, want)
		}
	}
	for _, code := range []string{"unit.params.u:position()", "unit.params.u:alive()", "unit:move_to(unit.params.u)", "unit.params.u:subordinates()"} {
		f := deploy(t, plain(), tanks("A", 0, 0), target(7500)).load("t.lua", strings.Replace(entering(code), "{", `{ params = { u = param.unit "x" },`, 1))
		if got := f.assign(1, "t.lua", "u: Enemy").run(tick).texts(cgf.ScriptError, 1); !strings.Contains(got, "not a friendly unit") {
			t.Errorf("%s gives %q", code, got)
		}
	}
}

func TestContactKeptInMemoryStaysUpToDate(t *testing.T) {
	f := deploy(t, plain(), force{name: "A", kind: "T-72B", change: func(s *cgf.UnitSpec) { s.ROE = cgf.WeaponsHold }}, target(600))
	f.load("t.lua", `return doctrine { initial = "a", states = { a = { on = {
  keep = function(unit)
    local all = unit:contacts { within = "1km", domain = "land", level = "identified" }
    unit.mem.c = all[1]
    unit:log(#all .. tostring(all[1].distance <= all[3].distance and all[1] == unit:nearest_enemy()) .. unit:enemies(100) .. unit:enemies { role = "truck" })
  end,
  tell = function(unit)
    local c = unit.mem.c
    unit:log(("%s %s %s %s"):format(c.lost, c.type, c.role, c.position.y > 400 and (c.lost or c.age < 5 and c.error < 50)))
  end } } } }`).assign(1, "t.lua", "")
	f.run(2*time.Minute).signal(1, "keep").run(time.Minute).signal(1, "tell").run(tick).command(cgf.RemoveUnit{Unit: 2}).run(20 * time.Minute)
	f.signal(1, "tell").run(tick).expect(cgf.Log, 1, "3true00, false M1A2 tank true, true nil nil true")
}

func TestScriptErrorHaltsOnlyThatUnit(t *testing.T) {
	f := deploy(t, plain(), tanks("A", 0, 0), tanks("B", 500, 0)).load("t.lua", `return doctrine { initial = "a", states = { a = {
  enter = function(unit) unit:move_to(unit:position() + point(0, 1000)) end,
  when = { { to = "a", test = function(unit)
    if unit.name == "A" and unit:time() > 10 then unit:move_to "0 5000"; return unit.mem.no.such end
  end } } } } }`).assign(1, "t.lua", "").assign(2, "t.lua", "").run(4 * time.Minute)
	f.expect(cgf.ScriptError, 0, "attempt to index nil with key 'such'").expect(cgf.Transition, 1, "a, halted")
	f.expectNear(1, 0, 0, 150)
	f.expectNear(2, 500, 1000, 150)
	if source := f.events(cgf.ScriptError, 1)[0].Source; source != "t.lua:4" || f.runtime.Errors() != 1 || !f.runtime.Status(1).Halted {
		t.Errorf("%d errors, at %s", f.runtime.Errors(), source)
	}
}

func TestMistakesInCallsSayWhatToDo(t *testing.T) {
	for code, want := range map[string]string{
		`unit:move_too "0 0"`:                      `no member "move_too"; did you mean "move_to"?`,
		`unit.move_to("0 0")`:                      "call it with a colon",
		`unit:move_to()`:                           "move_to: needs to (line: where to go)",
		`unit:move_to("0 0", { sped = 3 })`:        `no parameter "sped"; did you mean "speed"?`,
		`unit:move_to("0 0", { speed = "5" })`:     "5 has no unit",
		`unit:move_to("0 0", { by = "boat" })`:     "not one of fastest, road, concealed",
		`unit:move_to(point(0/0, 0))`:              "out of range",
		`unit:move_to(point(1, 1) / 0)`:            "not a point on the map",
		`unit:wait(-1)`:                            "negative",
		`unit:wait(1, 2)`:                          "takes at most 1 arguments",
		`unit:enemies_in(point(0, 0))`:             "a point was given, where an area is needed",
		`unit:engage(point(0, 0))`:                 "use suppress",
		`unit:signal "done"`:                       "cannot be a signal",
		`unit:signal("x", math.huge)`:              "finite",
		`return unit.params.zone`:                  `no parameter "zone"`,
		`unit.count = 1`:                           "remember things in unit.mem",
		`unit.params.x = 1`:                        "remember things in unit.mem",
		`count = 1`:                                "remember it in unit.mem",
		`os.execute "true"`:                        "os is not available",
		`while true do end`:                        "budget",
		`while true do unit:log "x" end`:           "budget",
		`while true do terrain.viewshed "0 0" end`: "budget",
		`terrain.viewshed("0 0", "500km")`:         "at most 10 km",
		`doctrine {}`:                              "when the script is loaded",
	} {
		errors := alone(t, entering(code)).run(tick).events(cgf.ScriptError, 1)
		if len(errors) != 1 || errors[0].Source != "t.lua:2" || !strings.Contains(errors[0].Text, want) {
			t.Errorf("%s\n got %+v\nwant %s", code, errors, want)
		}
	}
}

func TestMemoryIsBoundedPlainData(t *testing.T) {
	for code, want := range map[string]string{
		`unit.mem.f = print`:                                 "a function is not plain data",
		`unit.mem.self = unit.mem`:                           "holds itself",
		`unit.mem[{}] = 1`:                                   "keys must be",
		`unit.mem.v = terrain.viewshed("0 0", 100)`:          "not plain data",
		`for i = 1, 3000 do unit.mem[i] = i end`:             "more than 2000 items",
		`for i = 1, 40 do unit.mem[i] = ("x"):rep(4000) end`: "more than 2000 items",
		`for i = 1, 3 do unit.mem[i] = { [60000] = 1 } end`:  "more than 2000 items",
		`local t = {}; for i = 1, 11 do t = { t, t, t, t, t, t, t, t } end; unit.mem.t = t`: "more than 2000 items",
	} {
		if got := alone(t, entering(code)).run(tick).texts(cgf.ScriptError, 1); !strings.HasPrefix(got, "unit.mem cannot be kept") || !strings.Contains(got, want) {
			t.Errorf("%s\n got %s\nwant %s", code, got, want)
		}
	}
	f := alone(t, entering(`unit.mem = { n = 1, list = { "a", point(1, 2) }, by = { [unit] = true } }`)).run(tick)
	if got := f.runtime.Memory(1).String(); got != "{by = {unit 1 = true}, list = {a, point(1, 2)}, n = 1}" {
		t.Error(got)
	}
}

func TestEndlessStepsAndDecisionsAreContained(t *testing.T) {
	f := alone(t, `return doctrine { initial = "a", states = { a = { doctrine = "t.lua" } } }`).run(tick)
	f.expect(cgf.ScriptError, 1, "doctrines are nested more than 16 deep")
	f = alone(t, `return doctrine { initial = "a", states = { a = { decide = { to = "a", score = 1 } } } }`).run(3 * time.Second)
	if n := len(f.events(cgf.Transition, 1)); n > 3*32 {
		t.Errorf("%d transitions in three seconds", n)
	}
}

func TestRandomRepeatsAndDiffersByUnitAndSeed(t *testing.T) {
	draws := func(seed uint64) (a, b string) {
		f := deploy(t, plain(), tanks("A", 0, 0), tanks("B", 500, 0)).load("t.lua", entering(`
for i = 1, 200 do local n = math.random(3, 5); assert(n == 3 or n == 4 or n == 5); unit.mem[n] = true end
assert(unit.mem[3] and unit.mem[4] and unit.mem[5]); print(math.random(), math.random(1e6))`))
		f.command(cgf.Reseed{Seed: seed}).run(tick).assign(1, "t.lua", "").assign(2, "t.lua", "").run(tick).expect(cgf.ScriptError, 0, "")
		return f.texts(cgf.Log, 1), f.texts(cgf.Log, 2)
	}
	a, b := draws(1)
	again, _ := draws(1)
	other, _ := draws(2)
	if a != again || a == b || a == other {
		t.Errorf("A drew %s and %s, B drew %s, and under another seed A drew %s", a, again, b, other)
	}
}

func TestTakeOverSuspendsDoctrineUntilHandedBack(t *testing.T) {
	f := alone(t, reacting).run(time.Second).apply(behavior.Input{Kind: behavior.TakeOver, Unit: 1}).run(tick)
	f.command(cgf.Order{Unit: 1, Replace: true, Tasks: []cgf.Task{{Kind: cgf.Wait, Duration: time.Second}}})
	f.raise(cgf.FiredOn, 1).signal(0, "word").run(2*time.Minute).expectStates(1, "go, manual").expect(cgf.Log, 1, "").expectNear(1, 0, 0, 100)
	f.apply(behavior.Input{Kind: behavior.HandBack, Unit: 1}).run(3 * time.Minute)
	f.expectStates(1, "go, manual, go, there, finished").expect(cgf.Log, 1, "word").expectNear(1, 0, 500, 100)
}

func TestReserveStartsOnArrivalAndTheRevivedCarryOn(t *testing.T) {
	f := deploy(t, plain(), force{name: "A", kind: "T-72B", change: func(s *cgf.UnitSpec) { s.Reserve = true }}).load("t.lua", reacting).assign(1, "t.lua", "")
	f.run(time.Minute).expectStates(1, "").command(cgf.Reinforce{Unit: 1}).run(2*time.Second).expectStates(1, "go")
	f.command(cgf.Inflict{Unit: 1, Damage: cgf.Destroyed}).run(time.Minute).command(cgf.Revive{Unit: 1}).run(3 * time.Minute)
	if got := f.texts(cgf.Transition, 1); got != "go, go, there, finished" {
		t.Error(got)
	}
}

func TestReloadKeepsStateMemoryAndTasks(t *testing.T) {
	const first = `return doctrine { params = { word = param.text "x" :default "old" }, initial = "a", states = {
  a = { enter = function(unit) unit.mem.n = 7; unit:wait(10) end, on = { done = "b" } },
  b = { enter = function(unit) unit:log(unit.params.word .. unit.mem.n) end, after = { "1h", to = "finish" } } } }`
	reload := func(f *field, replacements ...string) error {
		return f.runtime.Apply(behavior.Input{Kind: behavior.Reload, Script: script("t.lua", strings.NewReplacer(replacements...).Replace(first))})
	}
	f := alone(t, first).run(time.Second)
	for _, broken := range [][]string{{"end,", ","}, {`done = "b"`, `done = "c"`}, {"unit:log", "unit:lgo"}, {` :default "old"`, ""}, {`after =`, `doctrine = "gone", after =`}} {
		if err := reload(f, broken...); err == nil || !strings.HasPrefix(err.Error(), "t.lua:") {
			t.Errorf("replacing %q gives %v", broken, err)
		}
	}
	must(0, reload(f, "old", "new"))
	f.run(20*time.Second).expectStates(1, "a, b").expect(cgf.Log, 1, "new7")
	must(0, reload(f, `"b"`, `"c"`, "  b =", "  c ="))
	f.run(20*time.Second).expectStates(1, "a, b, a, c")
	must(0, reload(f, `"b"`, `"c"`, "  b =", "  c =", "1h", "15s"))
	f.run(10*time.Second).expectStates(1, "a, b, a, c, finished")
}

func TestReloadRestartsAUnitThatAnErrorHalted(t *testing.T) {
	f := alone(t, entering("error 'oops'")).run(time.Second)
	f.apply(behavior.Input{Kind: behavior.Reload, Script: script("t.lua", entering("unit:log 'mended'"))}).run(time.Second)
	f.expect(cgf.Transition, 1, "a, halted, a").expect(cgf.Log, 1, "mended")
}

func TestBusyTickLeavesTheRestForTheNext(t *testing.T) {
	var forces []force
	for i := range 20 {
		forces = append(forces, tanks("A", float64(300*i), 0))
	}
	f := deploy(t, plain(), forces...).load("t.lua", entering("for i = 1, 150000 do end"))
	for i := range forces {
		f.assign(cgf.UnitID(i+1), "t.lua", "")
	}
	for _, want := range []int{8, 16, 20} { // 1,200,000 instructions a tick, at a little over 150,000 each
		if got := len(f.run(tick).events(cgf.Transition, 0)); got != want {
			t.Errorf("%d have started, want %d", got, want)
		}
	}
}

func TestUnitsWithNoCommanderSignalThoseThatListen(t *testing.T) {
	f := deploy(t, plain(), tanks("A", 0, 0), tanks("B", 500, 0), tanks("C", 1000, 0), target(900))
	f.plan(1, "[wait: 1s, signal: go, signal: unheard]").plan(2, "[until: {signal: go}, log: went]").plan(3, "[wait: 1h]").plan(4, "[until: {signal: go}, log: overheard]")
	f.run(10*time.Second).expect(cgf.Log, 0, "went").expect(cgf.Received, 3, "").expect(cgf.Received, 1, "signal go, signal unheard")
}

func TestSignalStormIsStopped(t *testing.T) {
	f := deploy(t, plain(), force{name: "Coy"}, tanks("1", 0, 0).subordinate(), tanks("2", 300, 0).subordinate(), tanks("3", 600, 0).subordinate())
	f.load("t.lua", `local function echo(unit) unit:signal "echo" end
return doctrine { initial = "a", states = { a = { enter = echo, on = { echo = echo } } } }`)
	f.assign(2, "t.lua", "").assign(3, "t.lua", "").assign(4, "t.lua", "").run(2 * time.Minute)
	if got := f.texts(cgf.ScriptError, 0); strings.Count(got, "without end") != 3 || len(f.events(cgf.Received, 0)) > 10_000 {
		t.Errorf("%d messages, and errors: %s", len(f.events(cgf.Received, 0)), got)
	}
}

func TestManyCostlyRulesAreAnErrorToo(t *testing.T) {
	f := alone(t, `local rules = {}
for i = 1, 50 do rules[i] = { to = "a", test = function() for j = 1, 150000 do end end } end
return doctrine { initial = "a", states = { a = { when = rules } } }`).run(2 * time.Second)
	f.expect(cgf.ScriptError, 1, "the unit's functions together used more than 1200000 instructions in one tick")
}
