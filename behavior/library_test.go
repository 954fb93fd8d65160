package behavior_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
)

func TestLibraryIsCleanAndDescribed(t *testing.T) {
	for _, d := range behavior.Library() {
		if len(d.Warnings) > 0 || d.Summary == "" {
			t.Errorf("%s: summary %q, warnings: %v", d.Name, d.Summary, d.Warnings)
		}
		for _, p := range d.Params {
			if p.Doc == "" {
				t.Errorf("%s does not say what %s is for", d.Name, p.Name)
			}
		}
	}
}

func TestAmbushHoldsFireUntilTheEnemyIsInTheZoneThenSlipsAway(t *testing.T) {
	for _, name := range []string{"example.lua", "ambush"} {
		t.Run(name, func(t *testing.T) {
			f := deploy(t, plain(), tanks("A", 0, 0), target(2000)).load("example.lua", string(must(os.ReadFile("testdata/ambush.lua"))))
			f.assign(1, name, "{zone: 0 800 300, fallback: 0 -600}").plan(2, "[wait: 1m, move: 0 800, wait: 30s, move: 0 6000]")
			f.run(time.Minute).expectStates(1, "hide")
			if len(f.events(cgf.Detected, 1)) == 0 || len(f.events(cgf.Fired, 1)) > 0 {
				t.Fatal("it should see the enemy, and hold its fire")
			}
			f.run(7*time.Minute).expectStates(1, "hide, strike, withdraw, hide").expectNear(1, 0, -600, 200)
			states := f.events(cgf.Transition, 1)
			if strike := states[1]; strike.Reason != "enemy in the zone" || !strings.Contains(strike.Source, ".lua:") {
				t.Errorf("it struck for %q at %q", strike.Reason, strike.Source)
			}
			if fought := states[2].Tick - states[1].Tick; fought != 900 || f.events(cgf.Fired, 1)[0].Tick < states[1].Tick {
				t.Errorf("it fought for %d ticks, or fired too soon", fought)
			}
		})
	}
}

func TestPatrolMakesItsLapsAndSkipsWhatItCannotReach(t *testing.T) {
	f := deploy(t, plain(), tanks("A", 0, 0)).assign(1, "patrol", "{route: [400 0, 90000 0, 400 400], laps: 2}").run(8 * time.Minute)
	f.expectStates(1, strings.Repeat("travel, ", 6)+"finished").expectNear(1, 400, 400, 100)
	deploy(t, plain(), tanks("A", 0, 0)).assign(1, "patrol", "{route: [90000 0, 0 90000]}").run(time.Minute).expectStates(1, "travel, travel, failed")
}
