package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario/recording"
)

// liveRun is `opfor run --console` in a process of its own.
type liveRun struct {
	t         *testing.T
	process   *exec.Cmd
	console   io.Writer
	answers   *bufio.Reader
	recording string
}

// startLive runs a scenario's text. The prefix is a command that is to run opfor, if any.
func startLive(t *testing.T, scenario string, prefix []string, flags ...string) *liveRun {
	t.Helper()
	folder := t.TempDir()
	file, e := filepath.Join(folder, "scenario.yaml"), &liveRun{t: t, recording: filepath.Join(folder, "run.opfor")}
	e.check(os.WriteFile(file, []byte(scenario), 0o600))
	line := slices.Concat(prefix, []string{"opfor", "run", file, "--console", "--workers", "1", "--record", e.recording}, flags)
	e.process = exec.CommandContext(t.Context(), line[0], line[1:]...)
	var err error
	e.console, err = e.process.StdinPipe()
	e.check(err)
	answers, err := e.process.StdoutPipe()
	e.check(err)
	e.answers, e.process.Stderr = bufio.NewReader(answers), t.Output()
	e.check(e.process.Start())
	t.Cleanup(func() { _ = e.process.Wait() }) // the context has killed it, if it had not ended
	return e
}

func (e *liveRun) check(err error) {
	e.t.Helper()
	if err != nil {
		e.t.Fatal(err)
	}
}

// await asks for the status until it matches a pattern, and returns the match.
func (e *liveRun) await(pattern string) []string {
	e.t.Helper()
	var status string
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		fmt.Fprintln(e.console, "status()")
		for status = ""; !strings.Contains(status, " remote"); {
			var err error
			status, err = e.answers.ReadString('\n')
			e.check(err)
		}
		if match := regexp.MustCompile(pattern).FindStringSubmatch(status); match != nil {
			return match
		}
	}
	e.t.Fatalf("never %q, only %s", pattern, status)
	return nil
}

// quit ends the run, and returns what it recorded.
func (e *liveRun) quit() *recording.Attempt {
	e.t.Helper()
	fmt.Fprintln(e.console, "quit()")
	_, err := io.Copy(io.Discard, e.answers)
	e.check(err)
	e.check(e.process.Wait())
	r, err := recording.Open(e.recording)
	e.check(err)
	e.t.Cleanup(func() { r.Close() })
	return r.Last()
}

const airDefence = `
name: Convoy escort
terrain:
  generate: {center: "36.005, -122.985", size: 8km, flat: true}
sides:
  - name: Red
    force: opposing
    units:
      - {name: Guns, type: ZSU-23-4, count: 2, at: "36.007, -122.984", heading: 290}
`

func TestTheConvoyCaptureIsPlayedIntoALiveScenario(t *testing.T) {
	capture, _ := filepath.Abs("../../../shared/data/dis/captures/vrforces-v5-convoy-attack.pcap")
	if _, err := os.Stat(capture); err != nil || testing.Short() {
		t.Skip("it needs the reference data, and some seconds")
	}
	t.Parallel()
	free, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	address := fmt.Sprint("127.255.255.255:", free.LocalAddr().(*net.UDPAddr).Port)
	free.Close()
	live := startLive(t, airDefence, nil, "--dis", address, "--speed", "8", "--dis-clamp")
	live.await("0 remote")
	if out, err := exec.Command("opfor", "replay", capture, "--dis", address, "--speed", "8", "--exercise", "1").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	live.await(" 0 remote")

	attempt := live.quit()
	names := map[cgf.EntityID]string{}
	for _, info := range attempt.Roster.Entities {
		names[info.ID] = info.Name
	}
	helicopters, ourShots, killers := []string{"O1:3001_0", "O1:3001_1", "O1:3001_2"}, 0, map[string]string{}
	for e := range attempt.Events(0, attempt.End) {
		if e.Kind == cgf.Fired && !e.Remote && slices.Contains(helicopters, names[e.Target]) {
			ourShots++
		}
		if e.Kind == cgf.Damaged && e.Remote && e.Damage == cgf.Destroyed {
			killers[names[e.Target]] = names[e.Entity]
		}
	}
	// In the capture, entities 72, 73 and 74 are destroyed, each after a Detonation that names it.
	if ourShots == 0 || len(killers) != 3 {
		t.Fatalf("%d shots at helicopters, and the kills %v", ourShots, killers)
	}
	report := filepath.Join(t.TempDir(), "report.html")
	live.check(exec.Command("opfor", "report", live.recording, "-o", report).Run())
	page, err := os.ReadFile(report)
	live.check(err)
	text := regexp.MustCompile(`<[^>]*>`).ReplaceAllString(strings.ReplaceAll(string(page), "</tr>", "\n"), " ")
	for _, victim := range []string{"O1:3001_4", "O1:3001_5", "O1:3001_6"} {
		killer := killers[victim]
		if !slices.Contains(helicopters, killer) || !regexp.MustCompile(victim+".*"+killer+"|"+killer+".*"+victim).MatchString(text) {
			t.Errorf("the report does not credit %s to %q", victim, killer)
		}
	}
}
