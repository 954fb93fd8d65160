package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// launchRTI starts opfor rti, and returns the address of a federation in it.
func launchRTI(t *testing.T) string {
	server := exec.CommandContext(t.Context(), "opfor", "rti", "--listen", "127.0.0.1:0")
	out, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // it has been killed
	lines := bufio.NewReader(out)
	opening, _ := lines.ReadString('\n')
	go func() { _, _ = io.Copy(io.Discard, lines) }()
	return strings.TrimSpace(opening[strings.Index(opening, "rti://"):])
}

func TestTwoProcessesFightThroughTheRTI(t *testing.T) {
	t.Parallel()
	pattern, _ := filepath.Abs("../../../shared/data/hla/rpr2/RPR-*.xml")
	modules, _ := filepath.Glob(pattern)
	for name, fom := range map[string][]string{"our FOM": nil, "the real modules": append([]string{"--fom"}, modules...)} {
		t.Run(name, func(t *testing.T) {
			if len(fom) == 1 {
				t.Skip("the RPR FOM is not in ../shared/data/hla")
			}
			url, path, engines := launchRTI(t), writeMeeting(t), map[string]*engine{}
			for _, side := range []string{"Red", "Blue"} {
				args := []string{"run", path, "--sides", side, "--paused", "--hla", url, "--speed", "25", "--until", "60s", "--record", "off"}
				engines[side] = launch(t, append(args, fom...)...)
			}
			for _, e := range engines {
				if _, err := io.WriteString(e.keys, "\n"); err != nil {
					t.Fatal(err)
				}
			}
			for side, e := range engines {
				s := e.end()
				if h := s.HLA; s.Sides[0].Alive == 12 || s.PDUsSent > 0 || h.Received == 0 || h.Malformed+h.Refused+h.Unsent > 0 {
					t.Errorf("%s ended as %+v, with %+v", side, s, h)
				}
			}
		})
	}
}

func TestReplayOntoHLAIsSeenByAFederate(t *testing.T) {
	t.Parallel()
	url, path, record := launchRTI(t), writeMeeting(t), filepath.Join(t.TempDir(), "red.opfor")
	launch(t, "run", path, "--sides", "Red", "--speed", "max", "--until", "20s", "--record", record).end()
	viewer := launch(t, "run", path, "--sides", "Blue", "--hla", url, "--paused", "--record", "off")
	played := launch(t, "replay", record, "--hla", url, "--speed", "20").end()
	if err := viewer.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if seen := viewer.end(); played.PDUsSent > 0 || played.HLA.Sent < 12 || seen.HLA.Received < 12 || seen.HLA.Malformed > 0 {
		t.Errorf("played %+v, and saw %+v", played.HLA, seen.HLA)
	}
}

func TestCaptureIsReplayedOntoHLA(t *testing.T) {
	t.Parallel()
	capture, _ := filepath.Abs("../../../shared/data/dis/captures/vrforces-v5-convoy-attack.pcap")
	if _, err := os.Stat(capture); err != nil {
		t.Skip("the convoy capture is not in ../shared/data/dis")
	}
	const entities = 7
	played := launch(t, "replay", capture, "--hla", launchRTI(t), "--speed", "100").end()
	if h := played.HLA; played.PDUsSent > 0 || h.Sent < entities || h.Refused+h.Unsent > 0 {
		t.Errorf("played %+v", h)
	}
}
