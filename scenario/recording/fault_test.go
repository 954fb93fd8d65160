//go:build unix

package recording_test

import (
	"bufio"
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/scenario/recording"
)

// TestMain lets the test binary be a process that records until it is killed, or until its files reach a limit.
func TestMain(m *testing.M) {
	path := os.Getenv("RECORD_TO")
	if path == "" {
		os.Exit(m.Run())
	}
	limited := os.Getenv("RECORD_LIMITED") != ""
	if limited {
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 300 << 10, Max: 300 << 10}); err != nil {
			panic(err)
		}
	}
	w, err := recording.Create(path, header, plain(), catalog.Default())
	if err != nil {
		panic(err)
	}
	c := newCircles(100)
	tick := cgf.Tick(0)
	for ; w.Err() == nil; tick++ {
		c.play(w, tick, tick, "a")
		if !limited {
			fmt.Println(tick)
			time.Sleep(10 * time.Millisecond)
		} else if tick%100 == 0 {
			_ = w.Flush()
		}
	}
	c.play(w, tick, tick+2000, "a") // more than the queue holds
	fmt.Println(w.Close(&c.Frame))
}

func recorder(path string, env ...string) *exec.Cmd {
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(append(os.Environ(), env...), "RECORD_TO="+path)
	return cmd
}

func write(t *testing.T, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "copy.opfor")
	check(t, os.WriteFile(path, data, 0o444))
	return path
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return data
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("error %v, want %q", err, want)
	}
}

func TestKilledRunOpensInPlaceAndCopiedAlone(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "killed.opfor")
	cmd := recorder(path)
	out, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	// Kill it two seconds after it has recorded tick 50.
	for lines := bufio.NewScanner(out); lines.Scan() && lines.Text() != "50"; {
	}
	time.Sleep(2 * time.Second)
	live := open(t, path)
	check(t, cmd.Process.Kill())
	_ = cmd.Wait()
	check(t, live.Close())

	before := read(t, path)
	for _, path := range []string{path, write(t, before)} {
		r := open(t, path)
		a := r.Last()
		if a.End < 50 {
			t.Errorf("%s ends at tick %d", path, a.End)
		}
		expectSame(t, fmt.Sprint("a0-", a.End), story(a))
		expectOnCircles(t, a.Player(), 50*step)
		check(t, r.Close())
		if !bytes.Equal(before, read(t, path)) {
			t.Errorf("reading altered %s", path)
		}
	}
}

func TestFullDiskStopsTheRecordingAndNotTheRun(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "full.opfor")
	out, err := recorder(path, "RECORD_LIMITED=1").CombinedOutput()
	check(t, err)
	if !strings.Contains(string(out), "full.opfor: recording has stopped") {
		t.Errorf("it said %q", out)
	}
	for _, path := range []string{path, write(t, read(t, path))} {
		a := open(t, path).Last()
		expectSame(t, fmt.Sprint("a0-", a.End), story(a))
		expectOnCircles(t, a.Player(), 500*step)
	}
}

// recordInPieces records ticks 0 to 999 in chunks of 100.
func recordInPieces(t *testing.T) string {
	w, path := create(t)
	c := newCircles(60)
	for from := cgf.Tick(0); from < 1000; from += 100 {
		c.play(w, from, from+99, "a")
		check(t, w.Flush())
	}
	check(t, w.Close(&c.Frame))
	return path
}

func TestDamagedChunkIsNamedAndTheRestPlays(t *testing.T) {
	path := recordInPieces(t)
	query(t, path, "UPDATE chunks SET data = unhex(substr(hex(data), 1, 40) || 'A5A5' || substr(hex(data), 45)) WHERE first_tick = 200")
	r := open(t, path)
	a := r.Last()
	expectSame(t, "a0-199 a300-999", story(a))
	p := a.Player()
	expectOnCircles(t, p, 195*step)
	_, err := p.Seek(350 * step)
	expectError(t, err, "is damaged: cannot read the tracks from 0:20 to 0:39")
	expectOnCircles(t, p, 400*step)
	expectOnCircles(t, p, 100*step)
	for _, err = range a.Inputs(0, a.End) {
	}
	expectError(t, err, "cannot read the inputs from 0:20 to 0:29")
	expectSame(t, 3, len(r.Damage()))
}

func TestMissingRowsAreNeverMistakenForAQuietSpell(t *testing.T) {
	path := recordInPieces(t)
	query(t, path, "DELETE FROM chunks WHERE first_tick = 400")
	a := open(t, path).Last()
	_, err := a.Player().Seek(550 * step)
	expectError(t, err, "cannot read the tracks")
	for _, err = range a.Inputs(0, a.End) {
	}
	expectError(t, err, "cannot read the inputs")
	expectOnCircles(t, a.Player(), 600*step)
}

func TestFramesNameOnlyWhatADamagedCatalogueAndRosterStillHave(t *testing.T) {
	path := recordInPieces(t)
	query(t, path, "DELETE FROM equipment; DELETE FROM weapons; DELETE FROM units")
	r := open(t, path)
	var names []any
	for m := range r.Last().Moments(5, 5) {
		e := m.Frame.Entities[0]
		names = append(names, r.Catalog.Equipment[e.Type].Name, r.Catalog.Weapons[m.Events[0].Weapon].Name, e.Unit)
	}
	expectSame(t, []any{"unknown", "unknown", cgf.UnitID(0)}, names)
}

func TestFileCutShortPlaysUpToTheCut(t *testing.T) {
	data := read(t, recordInPieces(t))
	r := open(t, write(t, data[:len(data)-9000]))
	a := r.Last()
	if a.End < 500 || a.End >= 999 || len(r.Damage()) == 0 {
		t.Errorf("it ends at tick %d, with damage %q", a.End, r.Damage())
	}
	expectOnCircles(t, a.Player(), 500*step)
}

// SQLite moves a commit from its log into the file page by page, in order, so a kill can leave the start new and the rest old.
func TestFileCaughtHalfwayThroughACommitKeepsAllBefore(t *testing.T) {
	w, path := create(t)
	c := newCircles(60)
	for from := cgf.Tick(0); from < 500; from += 100 {
		c.play(w, from, from+99, "a")
		check(t, w.Flush())
	}
	before := read(t, path)
	c.play(w, 500, 999, "a")
	check(t, w.Flush())
	after := read(t, path)
	check(t, w.Close(nil))
	for cut := 0; cut < len(after); cut += 4096 {
		a := open(t, write(t, append(after[:cut:cut], before[min(cut, len(before)):]...))).Last()
		expectOnCircles(t, a.Player(), 490*step)
		if got := story(a); !strings.HasPrefix(got, "a0-") || got[3:6] < "499" {
			t.Errorf("cut at %d, it has %s", cut, got)
		}
	}
}

func TestOverwrittenPagesGiveErrorsAndNeverWrongTracks(t *testing.T) {
	data := read(t, recordInPieces(t))
	random := rand.NewChaCha8([32]byte{})
	opened := 0
	for page := 0; page < len(data); page += 4096 {
		spoilt := bytes.Clone(data)
		_, _ = random.Read(spoilt[page : page+4096])
		r, err := recording.Open(write(t, spoilt))
		if err != nil {
			continue
		}
		opened++
		p := r.Last().Player()
		for tick := cgf.Tick(0); tick < r.Last().End; tick += 100 {
			if _, err := p.Seek(r.Time(tick)); err == nil {
				expectOnCircles(t, p, r.Time(tick))
			}
		}
		story(r.Last())
		r.Close()
	}
	if vital := len(data)/4096 - opened; vital > 8 {
		t.Errorf("the loss of any of %d pages makes the file unreadable", vital)
	}
}

func TestWhatIsNoRecordingOfOursIsRefusedByName(t *testing.T) {
	w, newer := create(t)
	check(t, w.Close(nil))
	query(t, newer, "PRAGMA user_version = 2")
	query(t, newer, "UPDATE about SET release = '3.1.0'")
	for path, want := range map[string]string{
		newer:                             "recorded in format 2 by Opfor 3.1.0, and this release reads only up to format 1",
		write(t, nil):                     "copy.opfor: not an Opfor recording",
		write(t, []byte("name: Ridge\n")): "copy.opfor: not an Opfor recording",
		"absent.opfor":                    "absent.opfor: no such file",
	} {
		_, err := recording.Open(path)
		expectError(t, err, want)
	}
}
