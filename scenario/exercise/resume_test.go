package exercise

import (
	"bytes"
	"database/sql"
	"errors"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/scripts"
	"github.com/opfor/opfor/terrain/geo"
)

// story is what reaches a run from outside: the inputs given at each tick, for the next.
type story map[cgf.Tick][]Input

// play runs from the present to an end, and stops to bookmark the ticks given.
func (s story) play(c Control, end cgf.Tick, marks []cgf.Tick) {
	stops := slices.Concat(slices.Collect(maps.Keys(s)), marks, []cgf.Tick{end})
	slices.Sort(stops)
	for _, tick := range slices.Compact(stops) {
		if tick < c.Simulation().World().Tick() {
			continue
		}
		if runTo(c, tick); slices.Contains(marks, tick) {
			_ = c.Bookmark("mark")
		}
		for _, in := range s[tick] {
			c.Submit(in)
		}
	}
}

// invent makes a story in which a remote tank appears and fires, a script is reloaded, and a unit is sent on a long route.
// It also returns the ticks at which each of those is half done.
func invent(t *testing.T, sim *Simulation, dice *rand.Rand, end cgf.Tick) (s story, midway []cgf.Tick) {
	world, played := sim.World(), sim.Scenario()
	moment := func() cgf.Tick { return 1 + cgf.Tick(dice.IntN(int(end)/2)) }
	ground := slices.DeleteFunc(slices.Clone(world.Frame().Entities), func(e cgf.Entity) bool {
		return e.Mounted || e.Force != cgf.Friendly && e.Force != cgf.Opposing || played.Catalog.Equipment[e.Type].Speed == 0
	})
	victim, traveller := ground[dice.IntN(len(ground))], ground[dice.IntN(len(ground))]
	visitor := cgf.Entity{
		ID: cgf.FirstVisitor, Type: played.Catalog.Find("T-72B").ID, Force: cgf.Friendly + cgf.Opposing - victim.Force,
		Position: r3.Add(victim.Position, r3.Vec{X: 300}), Velocity: r3.Vec{Y: 3},
	}
	shot := cgf.RemoteShot{
		Shot: cgf.FirstRemoteShot, Shooter: visitor.ID, Target: victim.ID, Weapon: played.Catalog.FindWeapon("125mm APFSDS").ID,
		From: visitor.Position, At: victim.Position,
	}
	s = story{}
	add := func(tick cgf.Tick, in Input) { s[tick] = append(s[tick], in) }
	fire, reload, order := moment(), moment(), moment()
	add(fire, Input{Commands: Commands{cgf.Reflect{Entities: []cgf.Reflection{{Entity: visitor, Marking: "V1"}}}, cgf.RemoteFire{RemoteShot: shot}}})
	add(fire+3, Input{Commands: Commands{cgf.RemoteDetonation{RemoteShot: shot, Result: cgf.Hit}}})
	for _, d := range played.Doctrines {
		if slices.ContainsFunc(played.Units, func(u scenario.Unit) bool { return u.Assignment != nil && u.Assignment.Doctrine == d.Name }) {
			script := d.Script
			script.Source = "-- Changed, so that every line has a new number.\n" + script.Source
			add(reload, reloading(script))
		}
	}
	if len(s[reload]) == 0 {
		t.Fatal("the example has no doctrine to reload")
	}
	add(order, Input{
		Commands: Commands{cgf.Order{Unit: traveller.Unit, Replace: true, Tasks: []cgf.Task{{Kind: cgf.Move, Path: geo.Line{geo.Flat(victim.Position), played.Terrain.Bounds().Center()}}}}},
		Behavior: []behavior.Input{{Kind: behavior.TakeOver, Unit: traveller.Unit}}, Note: "sent a unit away",
	})
	return s, []cgf.Tick{fire + 1, reload + 1, order + 1}
}

func TestEveryExampleResumesToTheHashOfItsUnbrokenRun(t *testing.T) {
	for i, file := range must(fs.Glob(scripts.Examples, "*.yaml")) {
		t.Run(file, func(t *testing.T) {
			if build, _ := debug.ReadBuildInfo(); file != "company-attack.yaml" && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
				t.Skip("under the race detector, its ground takes too long to survey; the demo runs the same goroutines")
			}
			t.Parallel()
			played, err := scenario.LoadFS(scripts.Examples, file)
			check(t, err)
			dice, end := rand.New(rand.NewPCG(uint64(i), 5)), cgf.Tick(min(max(150_000/played.Entities, 100), 3000))
			unbroken := begin(t, played, Options{})
			var inputs story
			var marks []cgf.Tick
			unbroken.do(func(c Control) {
				inputs, marks = invent(t, c.Simulation(), dice, end)
				marks = append(marks, cgf.Tick(dice.IntN(int(end))))
				inputs.play(c, end, marks)
			})
			want := unbroken.finish()
			if refused := slices.DeleteFunc(unbroken.texts(cgf.Alert), func(s string) bool { return !strings.HasPrefix(s, "refused") }); len(refused) > 0 {
				t.Fatalf("the story was not played: %q", refused)
			}
			attempt := openRecording(t, want.Recording).Last()

			// From the checkpoint at each bookmark, the recorded inputs must lead through every later hash to the last.
			for _, tick := range marks {
				sim, err := rebuilding{recipe: recipe{played, scenario.Options{StandIns: true}, 2}, attempt: attempt}.at(t.Context(), end, tick)
				if err != nil || must(sim.Hash()) != want.StateHash {
					t.Errorf("from the checkpoint at tick %d: %v", tick, err)
				}
			}

			// The same from any tick. Sharing the scenario saves surveying its ground again, which takes longer than all the rest.
			at := cgf.Tick(dice.IntN(int(end)))
			resumed := attend(t, Options{}, func(o Options) (*Exercise, error) { return (&Branch{At: at}).open(t.Context(), attempt, played, o) })
			resumed.do(func(c Control) {
				c.e.pending = nil // the story keeps the remote tank, which a run with no network would drop
				inputs.play(c, end, nil)
			})
			if got := resumed.finish(); got.StateHash != want.StateHash || got.EntitySteps != want.EntitySteps {
				t.Errorf("resumed at tick %d, it ends in %+v, not %+v", at, got, want)
			}
		})
	}
}

// recordRange records 2 minutes 30 of the range, which has checkpoints at one and two minutes and at its end.
func recordRange(t *testing.T) (*scenario.Scenario, Summary) {
	played := loadRange(t)
	live, err := Open(must(NewSimulation(played, scenario.Options{StandIns: true}, 1)), Options{Until: 150 * time.Second, Speed: Max, RecordIn: t.TempDir()})
	check(t, err)
	return played, must(live.Run(t.Context()))
}

func resume(t *testing.T, path string, b Branch, o Options) (Summary, error) {
	o.Speed = Max
	live, err := Resume(t.Context(), openRecording(t, path).Last(), b, o)
	if err != nil {
		return Summary{}, err
	}
	return live.Run(t.Context())
}

func TestBranchStandsAloneAndLeavesTheOriginalAsItWas(t *testing.T) {
	played, original := recordRange(t)
	before := must(os.ReadFile(original.Recording))
	script := filepath.Join(t.TempDir(), "drive.lua")
	check(t, os.WriteFile(script, []byte(driveScript("second")), 0o666))
	branch, err := resume(t, original.Recording, Branch{At: 30, Seed: new(uint64(9)), Scripts: []string{script}}, Options{RecordIn: t.TempDir()})
	check(t, err)
	if branch.Seed != 9 || branch.SimSeconds != 150 || branch.StateHash == original.StateHash {
		t.Errorf("the branch ran as %+v", branch)
	}
	if !bytes.Equal(before, must(os.ReadFile(original.Recording))) {
		t.Error("the original was altered")
	}

	check(t, errors.Join(os.Remove(original.Recording), os.Remove(script), os.RemoveAll(played.Folder)))
	attempt := openRecording(t, branch.Recording).Last()
	if frame, err := attempt.Player().Seek(0); err != nil || frame.Tick != 0 || len(frame.Entities) != 5 {
		t.Errorf("the branch does not play from time zero: %v", err)
	}
	if want := "resumed at 0:03; changed the seed to 9; reloaded drive.lua"; attempt.Note != want {
		t.Errorf("its note is %q, not %q", attempt.Note, want)
	}
	// Before the fork it is the original, and after it the branch.
	for at, want := range map[cgf.Tick]string{20: original.StateHash, 40: branch.StateHash} {
		if again, err := resume(t, branch.Recording, Branch{At: at}, Options{}); err != nil || again.StateHash != want {
			t.Errorf("from tick %d of the branch: hash %s, not %s: %v", at, again.StateHash, want, err)
		}
	}
}

func alter(t *testing.T, path, statement string) {
	t.Helper()
	db := must(sql.Open("sqlite", path))
	defer db.Close()
	_, err := db.Exec(statement)
	check(t, err)
}

func TestAnotherBuildResumesOnlyIfItReproducesTheRecording(t *testing.T) {
	_, original := recordRange(t)
	alter(t, original.Recording, `UPDATE about SET settings = CAST(json_set(CAST(settings AS TEXT), '$.Build', 'other') AS BLOB)`)
	if got, err := resume(t, original.Recording, Branch{At: 700}, Options{}); err != nil || got.StateHash != original.StateHash {
		t.Fatalf("a build that agrees was refused: %v", err)
	}

	// A build that behaves otherwise is, to the recording, the same as another script.
	alter(t, original.Recording, `UPDATE texts SET text = replace(text, 'unit.params.to)', 'unit.params.to, {speed = 1})') WHERE name = 'file:drive.lua'`)
	folder := t.TempDir()
	for _, at := range []cgf.Tick{0, 300} {
		if _, err := resume(t, original.Recording, Branch{At: at}, Options{RecordIn: folder}); !errors.Is(err, ErrDiverged) {
			t.Errorf("at tick %d: %v", at, err)
		}
	}
	if left := must(os.ReadDir(folder)); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
	if _, err := resume(t, original.Recording, Branch{At: 300, Force: true}, Options{}); err != nil {
		t.Errorf("forced: %v", err)
	}
}

func TestResumePassesOverDamagedCheckpoints(t *testing.T) {
	_, original := recordRange(t)
	alter(t, original.Recording, `UPDATE chunks SET data = x'00' WHERE kind = 'checkpoint'`)
	if got, err := resume(t, original.Recording, Branch{At: 1300}, Options{}); err != nil || got.StateHash != original.StateHash {
		t.Errorf("hash %s, not %s: %v", got.StateHash, original.StateHash, err)
	}
}

func TestSmallRunHasACheckpointEachMinuteAndAtItsEnd(t *testing.T) {
	_, summary := recordRange(t)
	var ticks []cgf.Tick
	var last recording.Checkpoint
	for _, last = range openRecording(t, summary.Recording).Last().Checkpoints {
		ticks = append(ticks, last.Tick)
	}
	if !slices.Equal(ticks, []cgf.Tick{600, 1200, 1500}) || last.Hash != summary.StateHash {
		t.Errorf("checkpoints at %v, the last with hash %s", ticks, last.Hash)
	}
}

func TestHashDoesNotDependOnHowTheScenarioIsSaved(t *testing.T) {
	const text = `terrain: {generate: {center: "50, 11", size: 2500m, flat: true}}
sides:
  - name: Red
    force: opposing
    units:
      - {name: Now, type: T-72B, at: "50, 11", plan: [wait: 1s, move: "50.005, 11"]}
      - {name: Later, type: T-72B, at: "50, 11.005", reserve: true, doctrine: defend}
`
	var sims []*Simulation
	for file, text := range map[string]string{"a.yaml": text, "other/b.yml": "\ufeff# A comment\r\n" + strings.ReplaceAll(text, "\n", "\r\n\r\n")} {
		sims = append(sims, must(NewSimulation(must(scenario.LoadText(file, text)), scenario.Options{}, 1)))
	}
	for tick := range 30 {
		if a, b := must(sims[0].Hash()), must(sims[1].Hash()); a != b {
			t.Fatalf("at tick %d the hashes are %s and %s", tick, a, b)
		}
		sims[0].Step()
		sims[1].Step()
	}
}

func TestRecordingBringsItsOwnDrills(t *testing.T) {
	s := loadRange(t)
	bundle := maps.Clone(s.Bundle)
	bundle["shared:drills.lua"] = strings.Replace(bundle["shared:drills.lua"], "\nreturn drills", "\ndrills.word = 'of old'\nreturn drills", 1)
	bundle["file:drive.lua"] = strings.Replace(bundle["file:drive.lua"], "unit:move_to(unit.params.to)", "unit:log(drills.word)", 1)
	sim := must(NewSimulation(must(scenario.LoadBundle(bundle, s.Terrain)), scenario.Options{}, 1))
	if !slices.ContainsFunc(sim.Events(), func(e cgf.Event) bool { return e.Kind == cgf.Log && e.Text == "of old" }) {
		t.Errorf("the events are %+v", sim.Events())
	}
}
