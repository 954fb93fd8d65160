package cgf_test

import (
	"math"
	"math/rand/v2"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/opfor/opfor/terrain/format"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/terrain/route"
)

// wander sends units of every kind to random places, and checks that all get there with no collision.
func wander(t *testing.T, config cgf.Config, area r2.Box, seed uint64) {
	f := newField(t, config)
	random := rand.New(rand.NewPCG(seed, 0))
	kinds := []string{"M1A2", "BMP-2", "M1083", "blue-rifleman", "BTR-80", "T-72B"}
	const units = 12
	for i := range units {
		kind := f.equipment(kinds[i%len(kinds)])
		reach := 300 * kind.Cruise
		for {
			from := at(area.Min.X+random.Float64()*area.Size().X, area.Min.Y+random.Float64()*area.Size().Y)
			to := r2.Add(from, r2.Scale(reach, geo.Angle(random.Float64()*7).Direction()))
			found, err := config.Planner.Find(route.Request{From: from, To: to, Mobility: kind.Mobility()})
			if err == nil && config.Terrain.Passable(kind.Mobility(), from, from) && found.Line.Length() < 2*reach {
				unit := f.add(blue, kind.Name, 3+random.IntN(5), from, facing(geo.Angle(random.IntN(360))), in(cgf.Formation(random.IntN(7))))
				f.order(unit, cgf.Task{Kind: cgf.Move, Path: geo.Line{to}, Mode: route.Mode(random.IntN(2))})
				break
			}
		}
	}
	f.forbidCollisions()
	f.until(2*time.Hour, func() bool { return f.Tick()%100 == 0 && f.count(0, cgf.Done)+f.count(0, cgf.Failed) == units })
	for _, e := range f.events {
		if e.Kind == cgf.Alert || e.Kind == cgf.Failed {
			t.Errorf("seed %d: unit %d (%s) at %v: %v %s: %s, at %.0f", seed, e.Unit, f.View(e.Unit).Equipment().Name, time.Duration(e.Tick)*f.setup.Step, e.Kind, e.Text, e.Reason, e.At)
		}
	}
	if n := f.count(0, cgf.Done); n != units {
		t.Errorf("seed %d: %d of %d arrived", seed, n, units)
	}
}

func TestUnitsFindTheirWayAcrossGeneratedCountry(t *testing.T) {
	if testing.Short() {
		t.Skip("a long drive on one goroutine")
	}
	t.Parallel()
	wander(t, country(), r2.NewBox(-2000, -2000, 2000, 2000), 1)
}

const bayreuthFolder = "../../shared/data/terrain/bayreuth/"

var loadBayreuth = sync.OnceValue(func() cgf.Config {
	source, _, err := format.Load(format.Request{
		Elevation: []string{bayreuthFolder + "N49E011.hgt.zip", bayreuthFolder + "N50E011.hgt.zip"},
		Features:  []format.Layer{{Path: bayreuthFolder + "north-bayreuth.osm.pbf"}},
		Origin:    geo.LatLon{Lat: 50.01, Lon: 11.545}, Bounds: r2.NewBox(-7000, -7000, 7000, 7000),
	})
	return configOn(must(source, err))
})

func bayreuth(t *testing.T) cgf.Config {
	if _, err := os.Stat(bayreuthFolder); err != nil {
		t.Skip("the reference data is absent")
	}
	return loadBayreuth()
}

func TestUnitsFindTheirWayThroughRealVillages(t *testing.T) {
	if testing.Short() {
		t.Skip("a long drive on one goroutine")
	}
	t.Parallel()
	wander(t, bayreuth(t), r2.NewBox(-3500, -3500, 3500, 3500), 1)
}

// convoyAcrossBayreuth orders 30 trucks from the south-west of the map to its north-east, over the Red Main.
func convoyAcrossBayreuth(t *testing.T) (*field, cgf.UnitID) {
	f := newField(t, bayreuth(t))
	onRoad := func(lat, lon float64) (nearest r2.Vec) {
		p := f.config.Terrain.Map().Project(geo.LatLon{Lat: lat, Lon: lon})
		nearest = at(1e9, 0)
		for _, r := range f.config.Terrain.Roads() {
			if q := r.Line.Nearest(p); r.Class == terrain.Main && geo.Distance(p, q) < geo.Distance(p, nearest) {
				nearest = q
			}
		}
		return nearest
	}
	convoy := f.add(blue, "M1083", 30, onRoad(49.995, 11.503), facing(340))
	f.order(convoy, cgf.Task{Kind: cgf.Move, Path: geo.Line{onRoad(50.045, 11.600)}, Mode: route.ByRoad})
	return f, convoy
}

func TestConvoyCrossesBayreuthByRoadAndBridge(t *testing.T) {
	if testing.Short() {
		t.Skip("a long drive on one goroutine")
	}
	t.Parallel()
	f, convoy := convoyAcrossBayreuth(t)
	f.forbidCollisions()
	collisions, ground := f.watch, f.config.Terrain
	steps, bridged := map[terrain.Surface]int{}, map[cgf.EntityID]bool{}
	f.watch = func() {
		collisions()
		for _, e := range f.Frame().Entities {
			surface := ground.Ground(geo.Flat(e.Position)).Surface
			if steps[surface]++; surface == terrain.Bridge {
				bridged[e.ID] = true
			} else if math.Abs(e.Position.Z-ground.Height(geo.Flat(e.Position))) > 0.001 {
				t.Fatalf("truck %d is off the ground at %.1f", e.ID, e.Position)
			}
		}
	}
	f.finish(time.Hour, convoy)
	all := 30 * int(f.Tick())
	if offRoad := all - steps[terrain.Road] - steps[terrain.Trail] - steps[terrain.Bridge]; offRoad > all/50 || len(bridged) != 30 || f.count(0, cgf.Alert) != 0 {
		t.Errorf("steps by surface %v; %d trucks crossed a bridge; %d alerts", steps, len(bridged), f.count(0, cgf.Alert))
	}
}
