package exercise

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/recording"
)

// In the range, Red drives north past a trainee's tank and shoots at it, and Blue's own platoon holds its fire.
const rangeScenario = `
name: Range
duration: 10m
terrain:
  generate: {center: "50, 11", size: 2500m, flat: true}
sides:
  - name: Red
    force: opposing
    units:
      - {name: Tanks, type: T-72B, count: 2, at: "50.0, 11.0", doctrine: drive.lua, params: {to: "50.01, 11.0"}, ammunition: unlimited, skill: elite}
  - name: Blue
    force: friendly
    units:
      - {name: Crew, type: M1A2, at: "50.005, 11.005", external: {markings: [A21]}}
      - {name: Far, type: M1A2, count: 2, at: "49.992, 10.988", roe: hold}
`

func driveScript(word string) string {
	return `return doctrine {
  params = { to = param.point "where to go" },
  initial = "go",
  states = { go = {
    enter = function(unit) unit:move_to(unit.params.to) end,
    on = { speak = "tell" },
  }, tell = {
    enter = function(unit) unit:log "` + word + `" end,
    after = { "0.1s", to = "go" },
  } },
}
`
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func loadRange(t *testing.T) *scenario.Scenario {
	t.Helper()
	folder := t.TempDir()
	check(t, os.WriteFile(filepath.Join(folder, "drive.lua"), []byte(driveScript("first")), 0o666))
	s, err := scenario.LoadText(filepath.Join(folder, "range.yaml"), rangeScenario)
	check(t, err)
	return s
}

// session is an attended exercise that a test drives.
type session struct {
	*Exercise
	t      *testing.T
	finish func() Summary

	mu     sync.Mutex
	events []cgf.Event
	news   []string
}

// attend opens an exercise paused, recorded and, unless the options say otherwise, at full speed.
func attend(t *testing.T, o Options, open func(Options) (*Exercise, error)) *session {
	t.Helper()
	s := &session{t: t}
	if o.Speed == 0 {
		o.Speed = Max
	}
	if o.Record == "off" {
		o.Record = ""
	} else {
		o.RecordIn = t.TempDir()
	}
	o.Paused, o.Attended = true, true
	o.Observe = func(_ *cgf.Frame, events []cgf.Event) { s.locked(func() { s.events = append(s.events, events...) }) }
	o.Notify = func(news string) { s.locked(func() { s.news = append(s.news, news) }) }
	var err error
	s.Exercise, err = open(o)
	check(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan Summary)
	go func() {
		summary, err := s.Run(ctx)
		if err != nil {
			t.Error(err)
		}
		done <- summary
	}()
	s.finish = sync.OnceValue(func() Summary { cancel(); return <-done })
	t.Cleanup(func() { s.finish() })
	return s
}

func begin(t *testing.T, s *scenario.Scenario, o Options) *session {
	t.Helper()
	return attend(t, o, func(o Options) (*Exercise, error) {
		return Open(must(NewSimulation(s, scenario.Options{StandIns: o.DIS == nil}, 1)), o)
	})
}

func (s *session) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func (s *session) do(do func(Control)) {
	s.t.Helper()
	check(s.t, s.Control(func(c Control) error { do(c); return nil }))
}

// runTo steps until a tick, through any pause at the umpire's end.
func runTo(c Control, tick cgf.Tick) {
	for world := c.Simulation().World(); world.Tick() < tick; {
		c.Step(time.Duration(tick-world.Tick()) * world.TickLength())
	}
}

func (s *session) texts(kind cgf.EventKind) (texts []string) {
	s.locked(func() {
		for _, e := range s.events {
			if e.Kind == kind {
				texts = append(texts, e.Text)
			}
		}
	})
	return texts
}

func openRecording(t *testing.T, path string) *recording.Reader {
	t.Helper()
	r, err := recording.Open(path)
	check(t, err)
	t.Cleanup(func() { r.Close() })
	return r
}

// eventually waits for something that depends on the wall clock. Its limit only keeps a failure from hanging.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("waited in vain until " + what)
		}
	}
}
