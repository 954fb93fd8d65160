package umpire_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/umpire"
)

// field is a plain on which nobody shoots. PL is the map's X axis, and OBJ reaches from 111 m to 334 m north of it.
const field = `terrain: {generate: {center: "50, 11.5", size: 3km, flat: true}}
graphics:
  - {name: PL, line: ["50, 11.49", "50, 11.51"]}
  - {name: OBJ, area: ["50.001, 11.497", "50.001, 11.503", "50.003, 11.503", "50.003, 11.497"]}
sides:
  - name: Blue
    force: friendly
    roe: hold
    units:
      - {name: Plt, type: M1A2, count: 4, at: "49.9982, 11.5", formation: column, plan: [move: {to: "50.0028, 11.5", speed: 5m/s}]}
      - {name: Crew, type: M1A2, at: "49.99, 11.5", external: {markings: [A21, A22]}}
  - name: Red
    force: opposing
    roe: hold
    units:
      - {name: Guard, type: T-72B, count: 2, at: "50.002, 11.502", formation: column}
      - {name: Reserve, type: T-72B, count: 2, at: "50.01, 11.5", reserve: true}
`

// The field's units, and its first external entity.
const (
	platoon, guard, reserve cgf.UnitID   = 1, 3, 4
	a21                     cgf.EntityID = 5
)

// game runs a scenario as an exercise would.
type game struct {
	testing.TB
	*umpire.Umpire
	scenario *scenario.Scenario
	world    *cgf.World
	minds    *behavior.Runtime
	roll     umpire.Roll
	events   []cgf.Event
	log      []string // the umpire's events
}

func play(t testing.TB, text string, options scenario.Options) *game {
	t.Helper()
	s, err := scenario.LoadText("test.yaml", text)
	must(t, err)
	setup, err := s.Setup(options)
	must(t, err)
	world, err := cgf.New(s.WorldConfig(1), setup.World)
	must(t, err)
	g := &game{TB: t, Umpire: umpire.New(s, scenario.Options{}, world), scenario: s, world: world, minds: behavior.New(world, behavior.Config{})}
	for _, input := range setup.Assignments {
		must(t, g.minds.Apply(input))
	}
	return g
}

func rehearse(t *testing.T, rules string) *game {
	t.Helper()
	return play(t, field+rules, scenario.Options{StandIns: true})
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// until gives the world some commands, and then runs it to a time.
func (g *game) until(seconds int, commands ...cgf.Command) {
	for g.world.Now() < time.Duration(seconds)*time.Second {
		thoughts, _ := g.minds.Think(g.events)
		g.events = g.world.Step(append(commands, thoughts...))
		ruling := g.Judge(g.events)
		for _, input := range ruling.Inputs {
			must(g, g.minds.Apply(input))
		}
		if g.world.Now() >= 12*time.Second {
			ruling.Events = append(ruling.Events, g.roll.Call(g.Umpire, g.events)...)
		}
		for _, e := range ruling.Events {
			g.log = append(g.log, fmt.Sprintf("%.0fs %v: %s | %s", g.world.Now().Seconds(), e.Kind, e.Text, e.Reason))
		}
		commands = slices.Clone(ruling.Commands)
	}
	if len(commands) > 0 {
		g.Fatal("the run stopped with commands waiting")
	}
}

func (g *game) expect(want ...string) {
	g.Helper()
	if diff := cmp.Diff(want, g.log); diff != "" {
		g.Errorf("the umpire's events (-want +got):\n%s", diff)
	}
}

// firedAt returns the second at which a trigger fired, or -1.
func (g *game) firedAt(name string) int {
	for _, line := range g.log {
		var second int
		if _, err := fmt.Sscanf(line, "%ds triggered: "+name+" |", &second); err == nil {
			return second
		}
	}
	return -1
}

func kill(id cgf.EntityID, unit cgf.UnitID) cgf.Command {
	return cgf.Inflict{Unit: unit, Entity: id, Damage: cgf.Destroyed}
}

func remote(id cgf.EntityID, y float64, damage cgf.Damage) cgf.Command {
	entity := cgf.Entity{ID: id, Force: cgf.Friendly, Damage: damage, Position: r3.Vec{Y: y}}
	return cgf.Reflect{Entities: []cgf.Reflection{{Entity: entity, Marking: "V"}}}
}

func TestTriggersFireWhenAUnitGetsToAPlace(t *testing.T) {
	g := rehearse(t, `triggers:
  - {name: First, when: {unit: Plt, crosses: PL}, then: {signal: a}}
  - {name: Last, when: {unit: Plt, crosses: PL, count: 4}, then: {signal: a}}
  - {name: In, when: {unit: Blue, enters: OBJ}, then: {signal: a}}
  - {name: Stayed, when: {unit: Blue, enters: OBJ, for: 20s}, then: {signal: a}}
  - {name: Held, when: {unit: Blue, holds: OBJ}, then: {signal: a}}
  - {name: Never, when: {unit: Red, crosses: PL}, then: {signal: a}}
`)
	g.until(100)
	g.until(110, cgf.Inflict{Unit: guard, Damage: cgf.Destroyed})
	// The leader starts 200 m short of the line at 5 m/s, and the last of the column is 150 m behind it.
	for name, want := range map[string]int{"First": 40, "Last": 70, "In": 62, "Stayed": 82, "Held": 100, "Never": -1} {
		if got := g.firedAt(name); got < want || got > want+5 || want < 0 && got >= 0 {
			t.Errorf("%s fired at %d s, want within 5 s after %d", name, got, want)
		}
	}
}

func TestAFastAircraftIsSeenToPassThroughASmallArea(t *testing.T) {
	g := rehearse(t, `      - {name: Jet, type: Su-27, at: "49.99, 11.5", plan: [move: {to: "50.012, 11.5", speed: 400m/s}]}
triggers: [{name: Over, when: {unit: Jet, enters: ["50, 11.49", "50, 11.51", "50.0001, 11.51", "50.0001, 11.49"]}, then: {signal: a}}]`)
	if g.until(10); g.firedAt("Over") < 0 {
		t.Error("the strip of 11 m did not notice the jet")
	}
}

func TestTriggersDoTheirActionsOnceAndInTurn(t *testing.T) {
	g := rehearse(t, `      - {name: Waiting, type: BMP-2, at: "50.01, 11.51", plan: [{wait: 1h, until: {signal: go}}, {signal: going}]}
triggers:
  - name: Dawn
    when: 5s
    delay: 2s
    then:
      - reinforce: Reserve
      - order: {unit: Reserve, plan: [move: OBJ]}
      - weather: {visibility: 300m}
      - weather: {rain: 50%}
      - signal: {name: go, to: Red}
  - {name: Answer, when: {after: Dawn, signal: going}, then: {message: They are off}}
`)
	g.until(15)
	g.expect(
		"7s triggered: Dawn | the time reaches 5s",
		`7s triggered: Answer | the signal "going" is sent and "Dawn" has fired`,
		`7s alert: They are off | trigger "Answer": the signal "going" is sent and "Dawn" has fired`,
	)
	if got := g.world.Frame().Weather; got != (cgf.Weather{Visibility: 300, Rain: 0.5}) {
		t.Errorf("the weather is %+v", got)
	}
	if view := g.world.View(reserve); !view.Present() || view.Speed() == 0 {
		t.Error("the reserve is not on the move")
	}
}

func TestTheControllerFiresAndHoldsTriggers(t *testing.T) {
	g := rehearse(t, `triggers:
  - {name: Word, manual: true, delay: 1h, then: {signal: a}}
  - {name: Timed, when: 2s, then: {signal: a}}
`)
	must(t, g.Hold("timed", true))
	g.until(5)
	must(t, g.Fire("Word"))
	g.until(8)
	must(t, g.Hold("Timed", false))
	g.until(10)
	g.expect("5s triggered: Word | the controller's word", "8s triggered: Timed | the time reaches 2s")
	for name, want := range map[string]string{"Word": `the trigger "Word" has already fired`, "Wrd": `no trigger "Wrd"; did you mean "Word"?`} {
		if err := g.Fire(name); err == nil || err.Error() != want {
			t.Errorf("%s: %v, want %s", name, err, want)
		}
	}
}

func TestLossesCountTheDestroyedAndNotTheRevived(t *testing.T) {
	g := rehearse(t, `triggers: [{name: Half, when: {unit: Plt, losses: 50%}, then: {end: {winner: Red, reason: The attack is spent}}}]`)
	g.until(1, kill(1, platoon), kill(7, guard), cgf.Inflict{Unit: platoon, Entity: 2, Damage: cgf.MobilityKill})
	g.until(2, cgf.Revive{Unit: platoon})
	g.until(3, kill(3, platoon))
	g.until(4, kill(4, platoon))
	g.expect("3s triggered: Half | Plt loses 50%", "3s ended: Red wins | The attack is spent")
}

const objectives = `duration: 2m
objectives:
  - {name: Cross, side: Blue, achieve: {unit: Plt, crosses: PL}, by: 10s}
  - {name: Survive, side: Blue, prevent: {unit: Plt, losses: 25%}, points: 2}
  - {name: Seize, side: Blue, achieve: {unit: Plt, holds: OBJ}, decisive: true}
`

func TestObjectivesDecideWhoWon(t *testing.T) {
	const late = "10s objective: Cross | lost: not achieved in time (Plt crosses PL)"
	t.Run("on points", func(t *testing.T) {
		g := rehearse(t, objectives)
		g.until(20)
		if got := g.Result(); got.Text != "undecided" || g.Ended() || len(g.Conclude()) != 1 {
			t.Errorf("as things stand: %+v", got)
		}
		g.until(130, kill(4, platoon))
		g.expect(late, "20s objective: Survive | lost: Plt loses 25%", "120s objective: Seize | lost: not achieved in time (Plt holds OBJ)",
			"120s ended: Red wins | time is up; on objectives, Blue 0 and Red 4")
	})
	t.Run("outright", func(t *testing.T) {
		g := rehearse(t, objectives)
		g.until(90)
		g.until(130, cgf.Inflict{Unit: guard, Damage: cgf.Destroyed})
		g.expect(late, "91s objective: Seize | met: Plt holds OBJ", "91s objective: Survive | met: prevented (Plt loses 25%)",
			`91s ended: Blue wins | Blue's objective "Seize" was met: Plt holds OBJ`)
	})
}

func TestStoppingEarlyDecidesOnlyWhatCannotChange(t *testing.T) {
	const seize = "objectives:\n  - {name: Seize, side: Blue, achieve: {unit: Plt, holds: OBJ}}\n"
	const cross = "  - {name: Cross, side: Blue, achieve: {unit: Plt, crosses: PL}, by: 1s, points: 2}\n"
	for rules, want := range map[string]string{
		"duration: 2m\n":                 "undecided",
		"duration: 2m\n" + seize:         "undecided",
		"duration: 2m\n" + seize + cross: "Red wins",
		seize:                            "Red wins", // with no duration, a stop is the end
	} {
		g := rehearse(t, rules)
		if g.until(2); g.Result().Text != want {
			t.Errorf("with\n%sthe result is %+v, want %s", rules, g.Result(), want)
		}
	}
}

func TestWithNoObjectivesTheLossesDecide(t *testing.T) {
	g := rehearse(t, "")
	g.until(1, kill(1, platoon), kill(7, guard))
	if got := g.Result(); got.Text != "draw" || got.Reason != "stopped; Blue lost 1 of 6 and Red lost 1 of 4" {
		t.Errorf("17%% against 25%%: %+v", got)
	}
	if g.until(2, kill(8, guard)); g.Result().Winner != "Blue" {
		t.Errorf("17%% against 50%%: %+v", g.Result())
	}
}

func TestMissingSimulatorsRaiseAnAlert(t *testing.T) {
	g := play(t, field+`triggers: [{name: Hit, when: {unit: Crew, losses: 50%, for: 5s}, then: {order: {unit: Crew, doctrine: defend}}}]`, scenario.Options{})
	g.until(20, remote(a21, -900, cgf.Intact))
	g.until(25, remote(a21+1, -950, cgf.Intact))
	g.until(30, cgf.Forget{Entities: []cgf.EntityID{a21}})
	g.until(31, remote(a21+1, -950, cgf.Destroyed))
	g.until(40, cgf.Forget{Entities: []cgf.EntityID{a21 + 1}})
	for i := range g.log {
		g.log[i], _, _ = strings.Cut(g.log[i], " | ")
	}
	g.expect("12s alert: missing from the network: A22", "20s alert: now on the network: A22", "25s alert: missing from the network: A21", "35s triggered: Hit")
}

func TestAnotherEnginesPassengersAndReservesAreNotMissed(t *testing.T) {
	g := play(t, field+`      - {name: Mech, type: red-mech-platoon, at: "50.01, 11.51"}`, scenario.Options{Sides: []string{"Blue"}, StandIns: true})
	g.until(15)
	if len(g.log) != 2 || !strings.Contains(g.log[0], ": Guard-1, Guard-2 |") || !strings.Contains(g.log[1], ": Mech-1, Mech-2, Mech-3 |") {
		t.Errorf("the alerts are %q", g.log)
	}
}

func TestAVisitorCountsForItsSide(t *testing.T) {
	g := rehearse(t, `triggers:
  - {name: Side, when: {unit: Blue, crosses: PL}, then: {signal: a}}
  - {name: Unit, when: {unit: Crew, crosses: PL}, then: {signal: a}}
`)
	g.until(3, remote(cgf.FirstVisitor, -10, cgf.Intact))
	g.until(6, remote(cgf.FirstVisitor, 10, cgf.Intact))
	g.expect("4s triggered: Side | Blue crosses PL")
}

func TestARestoredUmpireCarriesOnTheSame(t *testing.T) {
	const rules = objectives + `triggers: [{name: All, when: {unit: Plt, crosses: PL, count: 3, for: 3s}, delay: 4s, then: {signal: a}}]`
	unbroken, broken := rehearse(t, rules), rehearse(t, rules)
	for second := 1; second <= 125; second++ {
		var commands []cgf.Command
		if second == 50 {
			commands = append(commands, kill(1, platoon))
		}
		unbroken.until(second, commands...)
		broken.until(second, commands...)
		want, err := unbroken.MarshalBinary()
		must(t, err)
		state, err := broken.MarshalBinary()
		must(t, err)
		if !bytes.Equal(state, want) {
			t.Fatalf("the states differ at %d s", second)
		}
		broken.Umpire, err = umpire.Restore(broken.scenario, scenario.Options{}, broken.world, state)
		must(t, err)
	}
	if broken.expect(unbroken.log...); broken.firedAt("All") < 0 {
		t.Error("the trigger never fired")
	}
}

// crowd is 100,000 entities in rows, all short of PL and OBJ.
func crowd(rules string) string {
	var text strings.Builder
	text.WriteString(`terrain: {generate: {center: "50, 11.5", size: 14km, flat: true}}
graphics: [{name: PL, line: ["50.05, 11.4", "50.05, 11.6"]}, {name: OBJ, area: ["50.05, 11.49", "50.06, 11.5", "50.05, 11.51"]}]
sides:
`)
	for _, side := range []string{"Blue\n  force: friendly", "Red\n  force: neutral"} {
		fmt.Fprintf(&text, "- name: %s\n  units:\n", side)
		for i := range 500 {
			fmt.Fprintf(&text, "  - {name: U%d, type: civilian, count: 100, at: '%.4f, %.4f'}\n", i, 49.95+0.004*float64(i/25), 11.42+0.006*float64(i%25))
		}
	}
	return text.String() + rules
}

// BenchmarkJudge times the umpire's share of a tick at 100,000 entities.
func BenchmarkJudge(b *testing.B) {
	for _, c := range []struct{ name, rules string }{
		{"no rules", ""},
		{"units", "triggers: [{name: A, when: {unit: Red/U1, crosses: PL}, then: {signal: a}}, {name: B, when: {unit: Red, losses: 50%}, then: {signal: a}}]"},
		{"whole sides", "triggers: [{name: A, when: {unit: Red, crosses: PL}, then: {signal: a}}, {name: B, when: {unit: Blue, holds: OBJ}, then: {signal: a}}]"},
	} {
		b.Run(c.name, func(b *testing.B) {
			g := play(b, crowd(c.rules), scenario.Options{})
			var spent time.Duration
			for b.Loop() {
				events := g.world.Step(nil)
				start := time.Now()
				g.Judge(events)
				spent += time.Since(start)
			}
			b.ReportMetric(float64(spent.Nanoseconds())/float64(b.N), "ns/op")
		})
	}
}
