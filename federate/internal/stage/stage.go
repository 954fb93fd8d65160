// Package stage sets up scenes, frames and oracles for the tests of package federate and its protocols.
package stage

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/terrain/geo"
)

// Step is the length of a tick.
const Step = 100 * time.Millisecond

// Scene returns a scene near Bayreuth, with the built-in catalogue.
func Scene() federate.Scene {
	return federate.Scene{Map: geo.NewMap(geo.LatLon{Lat: 50, Lon: 11.55}), Catalog: catalog.Default(), Step: Step}
}

// Unit is some entities of one type. Those of an external unit are in the roster but not in the frame.
type Unit struct {
	Type     string
	Count    int
	Force    cgf.Force
	External bool
}

// Frame returns a first frame. Its entities are numbered from 1, marked E1, E2 and so on, and stand 50 m apart.
func Frame(units ...Unit) *cgf.Frame {
	f := new(cgf.Frame)
	for i, u := range units {
		unit := cgf.UnitID(i + 1)
		f.Roster.Units = append(f.Roster.Units, cgf.UnitInfo{ID: unit, Name: fmt.Sprint("Unit ", unit), External: u.External})
		for range u.Count {
			n := len(f.Roster.Entities)
			info := cgf.EntityInfo{
				ID: cgf.EntityID(n + 1), Unit: unit, Type: catalog.Default().Find(u.Type).ID, Force: u.Force,
				Name: fmt.Sprint("Entity ", n+1), Marking: fmt.Sprint("E", n+1),
			}
			f.Roster.Entities = append(f.Roster.Entities, info)
			if !u.External {
				at := r3.Vec{X: float64(n%1000) * 50, Y: float64(n/1000) * 50, Z: 400}
				f.Entities = append(f.Entities, cgf.Entity{ID: info.ID, Unit: unit, Type: info.Type, Force: u.Force, Position: at})
			}
		}
	}
	return f
}

// Tick moves every entity on by its rates.
func Tick(f *cgf.Frame) {
	f.Tick++
	f.Time += Step
	const dt = float64(Step) / float64(time.Second)
	for i := range f.Entities {
		e := &f.Entities[i]
		if e.TurnRate != 0 {
			e.Attitude.Heading = (e.Attitude.Heading + e.TurnRate*geo.Angle(dt)).Wrap()
			e.Velocity = r3.Rotate(e.Velocity, -float64(e.TurnRate)*dt, r3.Vec{Z: 1})
		}
		e.Position = r3.Add(e.Position, r3.Scale(dt, e.Velocity))
		e.Turret = (e.Turret + e.TurretRate*geo.Angle(dt)).Wrap()
	}
}

// Data returns the paths that match a pattern in the reference data, and skips the test if there are none.
func Data(t testing.TB, pattern string) []string {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	paths, _ := filepath.Glob(filepath.Join(filepath.Dir(here), "../../../../shared/data", pattern))
	if len(paths) == 0 {
		t.Skipf("no ../shared/data/%s", pattern)
	}
	return paths
}

// Read returns the contents of a file.
func Read(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Tshark returns fields of the first PDU in each packet of a capture on port 3000 that passes a filter. A field that occurs
// several times has commas between its values. It skips the test if tshark is not installed.
func Tshark(t testing.TB, capture, filter string, fields ...string) (rows [][]string) {
	t.Helper()
	if _, err := exec.LookPath("tshark"); err != nil {
		t.Skip("tshark is not installed")
	}
	args := []string{"-n", "-r", capture, "-d", "udp.port==3000,dis", "-Y", filter, "-T", "fields"}
	for _, field := range fields {
		args = append(args, "-e", field)
	}
	out, err := exec.Command("tshark", args...).Output()
	if err != nil {
		t.Fatalf("tshark %v: %v", args, err)
	}
	for line := range strings.Lines(string(out)) {
		rows = append(rows, strings.Split(strings.TrimSuffix(line, "\n"), "\t"))
	}
	return rows
}
