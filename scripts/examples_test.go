package scripts_test

import (
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/exercise"
	"github.com/opfor/opfor/scripts"
)

// example is what every run of one must show.
type example struct {
	name      string
	seeds     int
	firstShot time.Duration // at the latest
	lull      time.Duration // the longest between two shots
}

var examples = []example{
	{"air-defence", 20, 2 * time.Minute, 5 * time.Minute},
	{"brigade", 2, 2 * time.Minute, 10 * time.Minute},
	{"coastal-patrol", 20, 10 * time.Minute, 10 * time.Minute},
	{"company-attack", 20, time.Minute, 7 * time.Minute},
	{"convoy-ambush", 20, 5 * time.Minute, 12 * time.Minute},
	{"delay", 20, 5 * time.Minute, 12 * time.Minute},
}

func TestEveryExampleIsRun(t *testing.T) {
	files, _ := fs.Glob(scripts.Examples, "*.yaml")
	for _, file := range files {
		if !slices.ContainsFunc(examples, func(e example) bool { return e.name+".yaml" == file }) {
			t.Errorf("%s is not in the table of examples", file)
		}
	}
}

func TestExamplesRunToASensibleEnd(t *testing.T) {
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			t.Parallel()
			if testing.Short() {
				if slices.Contains([]string{"air-defence", "brigade", "coastal-patrol"}, e.name) {
					t.Skip("its ground takes too long to make under the race detector")
				}
				e.seeds = 1
			}
			played, err := scenario.LoadFS(scripts.Examples, e.name+".yaml")
			if err != nil {
				t.Fatal(err)
			}
			var mutex sync.Mutex
			wins := map[string]int{}
			t.Run("seed", func(t *testing.T) {
				for seed := 1; seed <= e.seeds; seed++ {
					t.Run(fmt.Sprint(seed), func(t *testing.T) {
						t.Parallel()
						winner := e.play(t, played, uint64(seed))
						mutex.Lock()
						defer mutex.Unlock()
						wins[winner]++
					})
				}
			})
			if t.Log("wins:", wins); wins["Red"]+wins["Blue"] >= 20 && min(wins["Red"], wins["Blue"]) == 0 {
				t.Error("one side never wins")
			}
		})
	}
}

// play runs one seed to its end, and returns the winner.
func (e example) play(t *testing.T, played *scenario.Scenario, seed uint64) string {
	sim, err := exercise.NewSimulation(played, scenario.Options{Seed: &seed}, 1)
	if err != nil {
		t.Fatal(err)
	}
	world := sim.World()
	var lastShot time.Duration
	harmed := map[cgf.SideID]bool{}
	unled := map[cgf.UnitID]time.Duration{}
	for !sim.Ended() {
		for _, event := range sim.Step() {
			switch now := world.Now(); event.Kind {
			case cgf.Fired:
				if lastShot == 0 && now > e.firstShot || lastShot > 0 && now-lastShot > e.lull {
					t.Errorf("nobody fired between %v and %v", lastShot, now)
				}
				lastShot = now
			case cgf.Damaged:
				harmed[world.View(event.Unit).Info().Side] = true
			case cgf.Alert, cgf.ScriptError:
				// An alert with a source is a trigger's message, or a doctrine that was beaten. The rest are the world's: a stuck
				// unit, a straggler, a lost message or a refused command.
				if event.Kind == cgf.ScriptError || event.Source == "" {
					t.Errorf("at %v, unit %d: %s: %s %s", now, event.Unit, event.Text, event.Reason, event.Source)
				}
			}
		}
		if world.Now()%time.Minute == 0 {
			for _, unit := range world.Frame().Roster.Units {
				if !idle(sim, unit.ID) {
					unled[unit.ID] = 0
				} else if unled[unit.ID] += time.Minute; unled[unit.ID] == patience {
					t.Errorf("at %v, %s has been without orders for %v", world.Now(), unit.Name, patience)
				}
			}
		}
	}
	if len(harmed) == 0 {
		t.Error("nobody was harmed")
	}
	result := sim.Result()
	if result.Winner == "" {
		t.Errorf("%s: %s", result.Text, result.Reason)
	}
	return result.Winner
}

// patience is how long a unit may wait, with its work done, for the exercise to end.
const patience = 10 * time.Minute

// idle reports whether a unit could move and fight, yet has no task, and neither it nor any commander has a doctrine or plan.
func idle(sim *exercise.Simulation, id cgf.UnitID) bool {
	unit := sim.World().View(id)
	if s := unit.Strength(); !unit.Present() || unit.Busy() || len(unit.Members()) == 0 || s.Armed == 0 || s.Mobile == 0 {
		return false
	}
	for ; id != 0; id = sim.World().View(id).Info().Parent {
		if sim.Behavior().Status(id).Doctrine != "" {
			return false
		}
	}
	return true
}
