package bench

import (
	"math"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/exercise"
	"github.com/opfor/opfor/terrain/geo"
)

func write(t *testing.T, w Workload) string {
	path, err := w.Write(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestWorkloadsAreLaidOutAsDefined(t *testing.T) {
	for layout := range Layout(len(Layouts)) {
		s, err := scenario.Load(write(t, Workload{Layout: layout, Entities: 640, Duration: time.Minute, Seed: 2}))
		if err != nil {
			t.Fatal(err)
		}
		if size := s.Terrain.Bounds().Size(); s.Entities != 640 || len(s.Units) != 160 || math.Abs(size.X*size.Y-64e6) > 1e6 || len(s.Warnings) > 0 {
			t.Errorf("%d entities in %d units on %v metres, with warnings %v", s.Entities, len(s.Units), size, s.Warnings)
		}
		var inner, enemies, red, astray int
		for _, u := range s.Units {
			if red += int(u.Side); u.At.X > 0 != (u.Side == 1) {
				astray++
			}
			if !u.Invulnerable || !u.Unlimited || u.Assignment == nil {
				t.Fatalf("%s would not hold the load", u.Name)
			}
			if r2.Norm(u.At) > 1000 {
				continue
			}
			inner++
			for _, other := range s.Units {
				if other.Side != u.Side && geo.Distance(u.At, other.At) < 3000 {
					enemies += len(other.Entities)
				}
			}
		}
		// Half of ten a square kilometre, in a circle of 3 km, is 141.
		if near := enemies / inner; red < 77 || red > 83 || layout == Front && astray > 0 || layout == Melee && (near < 125 || near > 155) {
			t.Errorf("%s: %d platoons are red, %d are across the middle, and each has %d enemies near", Layouts.Of(layout), red, astray, near)
		}
	}
}

func TestMeleeIsAFullLoad(t *testing.T) {
	path := write(t, Workload{Layout: Melee, Entities: 120, Duration: time.Minute, Seed: 1})
	r, err := Measure(t.Context(), path, 2, exercise.Options{Speed: exercise.Max, RecordIn: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	if r.EntitySteps != 120*600 || *r.MovingAtMinute < 0.9 || r.ClearShare < 0.1 || r.Shots == 0 || r.ScriptErrors > 0 {
		t.Errorf("the load is thin: %+v", r)
	}
	if r.CPUSeconds <= r.StartCPUSeconds || r.FirstTickSeconds <= 0 || r.PeakResidentBytes < 1<<20 || r.RecordingRate <= 0 {
		t.Errorf("the cost was not measured: %+v", r)
	}
}
