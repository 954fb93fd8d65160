package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/opfor/opfor/scenario/bench"
	"github.com/opfor/opfor/scenario/exercise"
	"github.com/opfor/opfor/scenario/recording"
)

// engine is an opfor process that has opened its exercise.
type engine struct {
	*exec.Cmd
	t       *testing.T
	keys    io.WriteCloser
	summary bytes.Buffer
	news    chan string // all of its standard error, once that ends
}

func launch(t *testing.T, args ...string) *engine {
	t.Helper()
	e := &engine{Cmd: exec.CommandContext(t.Context(), "opfor", append(args, "--json")...), t: t, news: make(chan string, 1)}
	e.Dir, e.Stdout = t.TempDir(), &e.summary
	e.keys, _ = e.StdinPipe()
	stderr, _ := e.StderrPipe()
	if err := e.Start(); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewReader(stderr)
	opening, _ := lines.ReadString('\n')
	go func() {
		rest, _ := io.ReadAll(lines)
		e.news <- opening + string(rest)
	}()
	return e
}

func (e *engine) end() (summary exercise.Summary) {
	e.t.Helper()
	news := <-e.news
	if err := e.Wait(); err != nil {
		e.t.Fatalf("%v: %v\n%s", e.Args, err, news)
	}
	if err := json.Unmarshal(e.summary.Bytes(), &summary); err != nil {
		e.t.Fatalf("%v: %v\n%s", e.Args, err, &e.summary)
	}
	return summary
}

func writeMeeting(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "duel.yaml")
	if err := os.WriteFile(path, []byte(meeting), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// Twelve tanks a side close from 1.5 km, so neither side can fail to lose some.
const meeting = `
duration: 1h
terrain:
  generate: {center: "50, 11", size: 4km, flat: true}
sides:
  - name: Red
    force: opposing
    units:
      - {name: Reds, type: T-72B, count: 12, at: "50.013, 11.0", heading: 180, formation: line, plan: [{move: {to: "50.008, 11.0"}}]}
  - name: Blue
    force: friendly
    units:
      - {name: Blues, type: T-72B, count: 12, at: "50.0, 11.0", formation: line, plan: [{move: {to: "50.005, 11.0"}}]}
`

func TestTwoProcessesFightOverLoopback(t *testing.T) {
	t.Parallel()
	address, err := freeAddress()
	if err != nil {
		t.Fatal(err)
	}
	_, port, _ := net.SplitHostPort(address)
	path, engines := writeMeeting(t), map[string]*engine{}
	for _, side := range []string{"Red", "Blue"} {
		engines[side] = launch(t, "run", path, "--sides", side, "--paused", "--dis", "127.255.255.255:"+port, "--speed", "25", "--until", "60s", "--record", "off")
	}
	for _, e := range engines {
		if _, err := io.WriteString(e.keys, "\n"); err != nil {
			t.Fatal(err)
		}
	}
	for side, e := range engines {
		s := e.end()
		if len(s.Sides) != 1 || s.Sides[0].Name != side || s.Sides[0].Start != 12 || s.Sides[0].Alive == 12 || s.PDUsReceived == 0 || s.Malformed > 0 {
			t.Errorf("%s ended as %+v", side, s)
		}
	}
}

func TestStateHashIsTheSameForAnyNumberOfWorkers(t *testing.T) {
	t.Parallel()
	// Enough platoons that a tick is split among the workers.
	path, err := bench.Workload{Layout: bench.Melee, Entities: 560, Duration: 15 * time.Second, Seed: 3}.Write(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	run := func(workers int) exercise.Summary {
		return launch(t, "run", path, "--speed", "max", "--record", "off", "--workers", strconv.Itoa(workers)).end()
	}
	want := run(1)
	if want.Shots == 0 || want.Moving < 0.5 {
		t.Fatalf("too little happened: %+v", want)
	}
	for _, workers := range []int{2, 8} {
		if got := run(workers); got.StateHash != want.StateHash {
			t.Errorf("%d workers end in %s, and one in %s", workers, got.StateHash, want.StateHash)
		}
	}
}

// awaitRecorded waits until a growing recording holds a time.
func awaitRecorded(t *testing.T, path string, at time.Duration) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if r, err := recording.Open(path); err == nil {
			end := r.Time(r.Last().End)
			if r.Close(); end >= at {
				return
			}
		}
	}
	t.Fatalf("%s never reached %v", path, at)
}

func TestResumeAfterAKillEndsAsTheUnbrokenRunDoes(t *testing.T) {
	t.Parallel()
	path, crashed := writeMeeting(t), filepath.Join(t.TempDir(), "crashed.opfor")
	victim := launch(t, "run", path, "--speed", "60", "--dis", "off", "--record", crashed, "--seed", "4")
	awaitRecorded(t, crashed, 65*time.Second)
	if err := victim.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	<-victim.news
	if victim.Wait() == nil {
		t.Fatal("it ended by itself")
	}
	want := launch(t, "run", path, "--speed", "max", "--record", "off", "--seed", "4").end()
	for _, at := range [][]string{nil, {"--at", "12.3s"}} {
		if got := launch(t, append([]string{"resume", crashed, "--speed", "max"}, at...)...).end(); got.StateHash != want.StateHash || got.Seed != 4 {
			t.Errorf("resumed %v, it ends as %+v, not %+v", at, got, want)
		}
	}
}

func TestInterruptEndsARunCleanly(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "stopped.opfor")
	e := launch(t, "run", writeMeeting(t), "--dis", "off", "--record", path, "--console")
	if _, err := io.WriteString(e.keys, "wait 1h\n"); err != nil {
		t.Fatal(err)
	}
	awaitRecorded(t, path, 100*time.Millisecond)
	if err := e.Process.Signal(os.Interrupt); err != nil {
		t.Skip("this system cannot interrupt a process:", err)
	}
	summary := e.end()
	r, err := recording.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	last := r.Last()
	if r.Time(last.End).Seconds() != summary.SimSeconds || last.Checkpoints[0].Hash != summary.StateHash || !strings.HasPrefix(summary.Result.Reason, "stopped early") {
		t.Errorf("the recording ends at tick %d, and the run as %+v", last.End, summary)
	}
}
