//go:build unix

package bridge_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/federate/internal/stage"
	"github.com/opfor/opfor/scenario/exercise"
)

func buildOpfor(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "opfor")
	if out, err := exec.Command("go", "build", "-o", path, "../../../cmd/opfor").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return path
}

// An engine is an opfor process, in a process group of its own, that has joined the federation Range.
type engine struct {
	*exec.Cmd
	keys    io.Writer
	summary bytes.Buffer
	news    *bufio.Reader // its standard error
}

func launch(t *testing.T, opfor, classpath string, arguments ...string) *engine {
	arguments = append(arguments, "--hla", "java:Range", "--rti-classpath", classpath, "--record", "off", "--json")
	e := &engine{Cmd: exec.CommandContext(t.Context(), opfor, arguments...)}
	e.Stdout, e.SysProcAttr = &e.summary, &syscall.SysProcAttr{Setpgid: true}
	e.keys = must(e.StdinPipe())
	e.news = bufio.NewReader(io.TeeReader(must(e.StderrPipe()), os.Stderr))
	check(e.Start())
	e.await(t, "HLA in java:Range")
	return e
}

func (e *engine) await(t *testing.T, phrase string) {
	for {
		line, err := e.news.ReadString('\n')
		if err != nil {
			t.Fatalf("it never said %q", phrase)
		}
		if strings.Contains(line, phrase) {
			return
		}
	}
}

// end waits for the engine, and for its Java to go too.
func (e *engine) end(t *testing.T) (summary exercise.Summary) {
	if bytes.Contains(must(io.ReadAll(e.news)), []byte("could not resign")) {
		t.Error("it did not resign")
	}
	if err := e.Wait(); err != nil {
		t.Fatalf("%v: %v", e.Args, err)
	}
	e.awaitJava(t)
	check(json.Unmarshal(e.summary.Bytes(), &summary))
	return summary
}

func (e *engine) awaitJava(t *testing.T) {
	for deadline := time.Now().Add(15 * time.Second); syscall.Kill(-e.Process.Pid, 0) == nil; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("Java outlives Opfor")
		}
	}
}

func publishedModules(t *testing.T) (flags []string) {
	for _, module := range stage.Data(t, "hla/rpr2/RPR-*.xml") {
		flags = append(flags, "--fom", module)
	}
	return flags
}

func TestPorticoHostsABattleInOurFOM(t *testing.T) { fight(t) }

func TestPorticoHostsABattleInThePublishedFOM(t *testing.T) { fight(t, publishedModules(t)...) }

func fight(t *testing.T, flags ...string) {
	classpath, isolated := portico(t)
	if !isolated {
		return
	}
	opfor, engines := buildOpfor(t), map[string]*engine{}
	for _, side := range []string{"Red", "Blue"} {
		arguments := []string{"run", "testdata/battle.yaml", "--sides", side, "--paused", "--speed", "4", "--until", "60s"}
		engines[side] = launch(t, opfor, classpath, append(arguments, flags...)...)
	}
	for _, e := range engines {
		must(io.WriteString(e.keys, "\n"))
	}
	for side, e := range engines {
		s := e.end(t)
		t.Logf("%s: %+v, %d shots, %+v", side, s.Sides, s.Shots, *s.HLA)
		if len(s.Sides) != 1 || s.Sides[0].Start != 12 || s.Sides[0].Alive == 12 || s.HLA.Received == 0 || s.HLA.Malformed > 0 {
			t.Errorf("%s did not fight", side)
		}
	}
}

func TestPorticoEncodersReadOurPositions(t *testing.T) {
	modules := publishedModules(t)
	classpath, isolated := portico(t)
	if !isolated {
		return
	}
	e := launch(t, buildOpfor(t), classpath, append([]string{"run", "testdata/parade.yaml"}, modules...)...)
	observer := exec.CommandContext(t.Context(), "timeout", "120", "java", "-cp", classpath+":"+classpath+"/*", "testdata/Observer.java", "Range", "2")
	observer.Stderr = os.Stderr
	report := string(must(observer.Output()))
	t.Log(report)

	const degree = math.Pi / 180
	for name, want := range map[string]struct{ latitude, longitude, heading float64 }{"North": {50.01, 11.004, 0}, "East": {49.995, 10.99, 90}} {
		var at r3.Vec
		var psi, theta float64
		var spare int
		_, line, _ := strings.Cut(report, "platform "+name+" ")
		must(fmt.Sscan(line, &at.X, &at.Y, &at.Z, &psi, &theta, &spare))

		// WGS 84, from its defining constants.
		const radius, flattening = 6378137, 1 / 298.257223563
		const squared = flattening * (2 - flattening)
		sinLat, cosLat := math.Sincos(want.latitude * degree)
		sinLon, cosLon := math.Sincos(want.longitude * degree)
		up, east := r3.Vec{X: cosLat * cosLon, Y: cosLat * sinLon, Z: sinLat}, r3.Vec{X: -sinLon, Y: cosLon}
		north := r3.Cross(up, east)
		offset := r3.Sub(at, r3.Scale(radius/math.Sqrt(1-squared*sinLat*sinLat), r3.Vec{X: up.X, Y: up.Y, Z: up.Z * (1 - squared)}))
		miss := math.Hypot(r3.Dot(offset, east), r3.Dot(offset, north))
		nose := r3.Vec{X: math.Cos(psi) * math.Cos(theta), Y: math.Sin(psi) * math.Cos(theta), Z: -math.Sin(theta)}
		heading := math.Atan2(r3.Dot(nose, east), r3.Dot(nose, north)) / degree
		height := r3.Dot(offset, up) // sea level is about 48 m above the ellipsoid here
		t.Logf("%s is %.3f m from its place, at a height of %.1f m, heading %.2f", name, miss, height, heading)
		if miss > 0.05 || math.Abs(height-48) > 3 || math.Abs(heading-want.heading) > 0.1 || spare != 0 {
			t.Errorf("%s is wrong, or has %d bytes to spare", name, spare)
		}
	}

	// Ctrl-C reaches the whole group, and Java must last until Opfor has resigned.
	check(syscall.Kill(-e.Process.Pid, syscall.SIGINT))
	e.end(t)
}

func TestPorticoIsRejoinedIfJavaDiesAndLeftIfOpforDoes(t *testing.T) {
	classpath, isolated := portico(t)
	if !isolated {
		return
	}
	e := launch(t, buildOpfor(t), classpath, "run", "testdata/parade.yaml", "--until", "5m")
	for _, children := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", e.Process.Pid))) {
		for _, java := range strings.Fields(string(must(os.ReadFile(children)))) {
			check(syscall.Kill(must(strconv.Atoi(java)), syscall.SIGKILL))
		}
	}
	e.await(t, "the Java process ended (signal: killed)")
	e.await(t, "rejoined")

	check(e.Process.Kill())
	if e.Wait() == nil {
		t.Fatal("it ended by itself")
	}
	e.awaitJava(t)
}
