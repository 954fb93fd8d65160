package exercise

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario"
)

func TestRunNeverGetsAheadOfTheWallClock(t *testing.T) {
	sim := must(NewSimulation(loadRange(t), scenario.Options{}, 1))
	began := time.Now()
	live, err := Open(sim, Options{Until: 5 * time.Second, Speed: 25, Observe: func(frame *cgf.Frame, _ []cgf.Event) {
		if due := frame.Time / 25; time.Since(began) < due {
			t.Errorf("the frame of %v came before %v", frame.Time, due)
		}
	}})
	check(t, err)
	if summary := must(live.Run(t.Context())); summary.SimSeconds != 5 || summary.EntitySteps != 4*50 {
		t.Errorf("it ran as %+v", summary)
	}
}

func TestPaceGivesUpTimeRatherThanSprint(t *testing.T) {
	late := pace{speed: 1, wall: time.Now().Add(-time.Minute)}
	if wait, slipped := late.until(time.Second); wait != 0 || !slipped {
		t.Errorf("a minute behind: wait %v, slipped %v", wait, slipped)
	}
	if wait, slipped := late.until(time.Hour); wait < 59*time.Minute || slipped {
		t.Errorf("afterwards an hour is due in %v", wait)
	}
}

func TestAttendedRunPausesAtItsEndAndCanGoOn(t *testing.T) {
	s := begin(t, loadRange(t), Options{Until: 3 * time.Second})
	s.do(func(c Control) {
		c.Start()
		c.Wait(time.Hour)
		if status := c.Status(); status.Phase != Paused || status.Time != 3*time.Second {
			t.Errorf("at its end it is %v", status)
		}
		c.Step(2 * time.Second)
		c.Leave()
	})
	if summary := s.finish(); summary.SimSeconds != 5 {
		t.Errorf("it ended at %v s", summary.SimSeconds)
	}
	if err := s.Control(func(Control) error { return nil }); !errors.Is(err, ErrEnded) {
		t.Errorf("control after the end: %v", err)
	}
}

func TestLookingAndPausingChangeNoResult(t *testing.T) {
	played, want := recordRange(t)
	s := begin(t, played, Options{})
	s.do(func(c Control) {
		for c.Status().Time < 150*time.Second {
			c.Step(0)
			c.Step(4900 * time.Millisecond)
			check(t, c.Bookmark("again"))
			if c.Try(Input{Behavior: []behavior.Input{{Kind: behavior.Assign, Unit: 1, Assignment: behavior.Assignment{Doctrine: "ambush"}}}}) == nil {
				t.Error("an ambush with no zone was accepted")
			}
		}
	})
	if got := s.finish(); got.StateHash != want.StateHash {
		t.Errorf("hash %s, not %s", got.StateHash, want.StateHash)
	}
}

// speak has the tanks log their script's word.
func (s *session) speak() string {
	s.do(func(c Control) {
		c.Submit(Input{Behavior: []behavior.Input{{Kind: behavior.Signal, Signal: "speak"}}})
		c.Step(2 * time.Second)
	})
	logs := s.texts(cgf.Log)
	return logs[len(logs)-1]
}

func (s *session) awaitNews(part string) {
	eventually(s.t, "it says "+part, func() (told bool) {
		s.locked(func() { told = strings.Contains(strings.Join(s.news, "\n"), part) })
		return told
	})
}

func TestSavedScriptIsReloadedAndABrokenOneIsNot(t *testing.T) {
	t.Parallel()
	played := loadRange(t)
	path := filepath.Join(played.Folder, "drive.lua")
	s := begin(t, played, Options{Watch: true})
	if word := s.speak(); word != "first" {
		t.Fatalf("it says %q", word)
	}
	check(t, os.WriteFile(path, []byte(driveScript("second")), 0o666))
	s.awaitNews("reloaded " + path)
	if word := s.speak(); word != "second" {
		t.Errorf("after the reload it says %q", word)
	}
	check(t, os.WriteFile(path, []byte("\n\nreturn doctrine {{"), 0o666))
	s.awaitNews("drive.lua:3: ")
	if word := s.speak(); word != "second" {
		t.Errorf("after a broken save it says %q", word)
	}
	s.do(func(c Control) { must(c.Reset("start")) })
	if word := s.speak(); word != "second" {
		t.Errorf("after a reset it says %q", word)
	}

	summary := s.finish()
	if !slices.Contains(s.texts(cgf.Intervention), "reloaded drive.lua") || summary.ScriptErrors != 0 {
		t.Errorf("interventions %q, and %d script errors", s.texts(cgf.Intervention), summary.ScriptErrors)
	}
	// The recording holds the source, so the file is not needed.
	check(t, os.Remove(path))
	if again, err := resume(t, summary.Recording, Branch{At: 10}, Options{Until: 2 * time.Second}); err != nil || again.StateHash != summary.StateHash {
		t.Errorf("resumed, it ends in %s, not %s: %v", again.StateHash, summary.StateHash, err)
	}
}

func TestResetGoesBackToTheVeryState(t *testing.T) {
	for _, record := range []string{"", "off"} {
		s := begin(t, loadRange(t), Options{Record: record})
		s.do(func(c Control) {
			hashes := map[string]string{"start": must(c.Simulation().Hash())}
			for _, name := range []string{"Contact", "Later"} {
				c.Step(20 * time.Second)
				check(t, c.Bookmark(name))
				hashes[name] = must(c.Simulation().Hash())
				c.Submit(Input{Commands: Commands{cgf.Inflict{Unit: 3, Damage: cgf.MobilityKill}}})
			}
			// Later is then in an attempt that has been left.
			for _, name := range []string{"Contact", "start", "Later"} {
				must(c.Reset(strings.ToLower(name)))
				if got := must(c.Simulation().Hash()); got != hashes[name] || c.Phase() != Frozen || len(c.Pending()) > 0 {
					t.Errorf("recording %q, reset to %s: hash %s, not %s, and %s", record, name, got, hashes[name], c.Phase())
				}
				c.Step(time.Second)
			}
			if _, err := c.ResetTo(20 * time.Second); (err != nil) != (record == "off") {
				t.Errorf("recording %q, reset to a time: %v", record, err)
			} else if err == nil && must(c.Simulation().Hash()) != hashes["Contact"] {
				t.Error("a reset to the time of a bookmark gives another state")
			}
			if _, err := c.Reset("Contcat"); !errors.Is(err, ErrNoBookmark) || !strings.Contains(err.Error(), `"Contact"`) {
				t.Errorf("a misspelt bookmark: %v", err)
			}
		})
	}
}

func TestRecordingsMadeInOneSecondGetNamesOfTheirOwn(t *testing.T) {
	played, folder := *loadRange(t), t.TempDir()
	played.Name = "../Höhe 7: *Nacht*"
	for range 3 {
		live, err := Open(must(NewSimulation(&played, scenario.Options{}, 1)), Options{Until: time.Second, Speed: Max, RecordIn: folder})
		check(t, err)
		must(live.Run(t.Context()))
	}
	if files := must(filepath.Glob(filepath.Join(folder, "höhe-7-nacht-2*"))); len(files) != 3 {
		t.Errorf("the folder has %v", must(os.ReadDir(folder)))
	}
}

func TestTimesAndSpeedsAreReadAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]time.Duration{"0": 0, "12m": 12 * time.Minute, "12:05": 725 * time.Second, "1:00:00.5": time.Hour + time.Second/2} {
		if got, err := ParseTime(text); got != want || err != nil {
			t.Errorf("%q is %v: %v", text, got, err)
		}
	}
	for _, text := range []string{"", "12", "-5s", "1:75", "soon"} {
		if _, err := ParseTime(text); err == nil {
			t.Errorf("%q was taken for a time", text)
		}
	}
	for text, want := range map[string]Speed{"4": 4, "0.5x": 0.5, "MAX": Max, "0": 0, "-1": 0, "nan": 0, "inf": 0, "": 0} {
		var got Speed
		if err := got.Set(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q is speed %v: %v", text, got, err)
		}
	}
}
