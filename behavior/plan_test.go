package behavior_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
)

func planned(t *testing.T, steps string, others ...force) *field {
	t.Helper()
	return deploy(t, plain(), append([]force{tanks("A", 0, 0)}, others...)...).plan(1, steps)
}

func TestPlanRunsItsStepsInOrderAndSaysWhere(t *testing.T) {
	f := planned(t, `- ROE: Hold
- move: {to: 0 500, speed: 18km/h}
- wait: 2m
- log: there
- dismount`).run(5 * time.Minute)
	f.expect(cgf.Log, 1, "there").expectNear(1, 0, 500, 100)
	states := f.events(cgf.Transition, 1)
	// 500 m at 5 m/s, and a little to speed up and to stop.
	if wait := states[2]; wait.Text != "step 3 (wait)" || wait.Source != "s.yaml:2" || wait.Tick < 1000 || wait.Tick > 1250 || f.world.View(1).ROE() != cgf.WeaponsHold {
		t.Error(f.story())
	}
	if order := f.events(cgf.Ordered, 1)[1]; order.Source != "s.yaml:3" || order.Reason != "step 2 was done" {
		t.Errorf("the order is %+v", order)
	}
}

func TestUntilEndsAStepAndUsesUpItsSignal(t *testing.T) {
	f := planned(t, "[wait: 5s, until: {signal: go}, {hold: , until: {signal: go, after: 1m}}, {move: 0 7000, until: {inside: 0 700 200}}]")
	f.run(time.Second).signal(1, "go").run(5*time.Minute).expectNear(1, 0, 550, 100)
	var reasons []string
	for _, e := range f.events(cgf.Transition, 1) {
		reasons = append(reasons, e.Reason)
	}
	want := []string{"it began its plan", "step 1 was done", "it heard the signal go", "1m0s had passed", "it was in 0 700 200"}
	if diff := cmp.Diff(want, reasons); diff != "" {
		t.Error(diff)
	}
}

func TestIfSkipsAStepUnlessEveryConditionHolds(t *testing.T) {
	f := planned(t, `[roe: hold, wait: 1m,
  {log: a, if: {contact: yes, enemy_within: 1km}}, {log: b, if: {contact: yes, enemy_within: 100m}}, {log: c, if: {enemy_in: 0 700 300}},
  {log: d, if: {under_fire: true}}, {log: e, if: {strength_below: 70%}}, {log: f, if: {strength_below: 60%}},
  {log: g, if: {ammunition_below: 50%}}, {log: h, if: {fuel_below: 50%}}, {log: i, if: {time: 1m}}, {log: j, if: {time: 1h}}]`, target(700))
	f.command(cgf.Inflict{Unit: 1, Entity: 3, Damage: cgf.Destroyed}).run(2*time.Minute).expect(cgf.Log, 1, "a, c, e, i")
}

func TestFailedStepEndsThePlanUnlessItSaysOtherwise(t *testing.T) {
	planned(t, "[move: 90000 0, log: after]").run(time.Minute).expect(cgf.Log, 1, "").expect(cgf.Alert, 1, "gave up its plan")
	planned(t, "[{move: 90000 0, if_failed: next}, log: after]").run(time.Minute).expect(cgf.Log, 1, "after")
	planned(t, "[{move: 90000 0, if_failed: b}, log: a, {label: b, log: b}]").run(time.Minute).expect(cgf.Log, 1, "b")
}

func TestPlanLoopsAndRunsDoctrine(t *testing.T) {
	planned(t, "[{label: top, log: x}, wait: 10s, goto: top]").run(25*time.Second).expect(cgf.Log, 1, "x, x, x")
	planned(t, "[{doctrine: patrol, params: {route: [0 300, 0 0]}, until: {after: 2m}}, log: relieved]").run(3*time.Minute).expect(cgf.Log, 1, "relieved")
}

func TestPlanKnowsItsGoalsAndNeeds(t *testing.T) {
	plan := must(behavior.ReadPlan("s.yaml", node("- move: [1 2, 3 4]\n- face: 9 9\n- occupy: 5 6\n- {doctrine: attack, params: {objective: 7 8}}"), planned(t, "").names()))
	want := []behavior.Goal{
		{What: "move", At: r2.Vec{X: 1, Y: 2}, Line: 1}, {What: "move", At: r2.Vec{X: 3, Y: 4}, Line: 1}, {What: "occupy", At: r2.Vec{X: 5, Y: 6}, Line: 3},
		{What: "attack", At: r2.Vec{X: 7, Y: 8}, Line: 4},
	}
	if diff := cmp.Diff(want, plan.Goals()); diff != "" || !plan.NeedsWeapons() {
		t.Error(diff, plan.NeedsWeapons())
	}
}

func TestEveryMistakeInAPlanIsReportedAtItsLine(t *testing.T) {
	_, err := behavior.ReadPlan("s.yaml", node(`- mvoe: 0 0
- move:
    to: NOWHERE
    sped: 3km/h
- wait: 2
- {move: 0 0, wait: 1m}
- goto: strat
- {label: start, roe: hold, until: {contact: true}}
- {label: start, smoke: , if: {after: 1m}}
- {doctrine: ambush, params: {zone: 0 0}}
- doctrine: ambsh
- label: lonely
- {engage: 1 1, if_failed: nxt}
- {hold: , until: {}}
- [move]`), planned(t, "").names())
	want := `s.yaml:1: no step "mvoe"; did you mean "move"?
s.yaml:3: move: to: no graphic "NOWHERE"
s.yaml:4: move: no parameter "sped"; did you mean "speed"?
s.yaml:5: wait: duration: 2 has no unit; write a duration such as 90s, 5m or 1h 30m
s.yaml:6: a step does one thing; start "wait" with a dash of its own
s.yaml:7: goto: no label "strat"; did you mean "start"?
s.yaml:8: roe takes no time, so it has no until
s.yaml:9: if: no parameter "after"; there are time, signal, contact, enemy_within, enemy_in, under_fire, inside, strength_below, ammunition_below, fuel_below
s.yaml:9: the label "start" is taken, or is a number
s.yaml:10: ambush: zone: "0 0" is a point, where an area is needed
s.yaml:10: ambush: needs fallback (point: where to go afterwards)
s.yaml:11: no doctrine "ambsh"; did you mean "ambush"?
s.yaml:12: the step does nothing; give it an action, such as move, or until
s.yaml:13: engage takes a contact or an area; to fire at the ground, use suppress
s.yaml:13: if_failed: no label "nxt"; did you mean "next"?
s.yaml:14: until: needs a condition: after, time, signal, contact, enemy_within, enemy_in, under_fire, inside, strength_below, ammunition_below, fuel_below
s.yaml:15: the step does nothing; give it an action, such as move, or until`
	if err == nil {
		t.Fatal("no error")
	}
	if diff := cmp.Diff(strings.Split(want, "\n"), strings.Split(err.Error(), "\n")); diff != "" {
		t.Error(diff)
	}
}
