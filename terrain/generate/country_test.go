package generate_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/generate"
	"github.com/opfor/opfor/terrain/geo"
)

var center = geo.LatLon{Lat: 50, Lon: 11.55}

func build(o generate.Options) *terrain.Terrain {
	source, err := generate.Country(o)
	if err != nil {
		panic(err)
	}
	ground, err := terrain.New(source)
	if err != nil {
		panic(err)
	}
	return ground
}

var countries = sync.OnceValue(func() []*terrain.Terrain {
	return []*terrain.Terrain{
		build(generate.Options{Center: center, Size: 20e3, Seed: 3}),
		build(generate.Options{Center: geo.LatLon{Lat: -41, Lon: 179.99}, Size: 24e3, Seed: 8, Coast: true}),
	}
})

func shapes(ground *terrain.Terrain, kind terrain.Kind) []terrain.Shape {
	return slices.DeleteFunc(slices.Clone(ground.Shapes()), func(s terrain.Shape) bool { return s.Kind != kind })
}

func TestCountryHasEveryKindOfFeature(t *testing.T) {
	for kind := terrain.KindRoad; kind <= terrain.KindPlace; kind++ {
		if len(shapes(countries()[0], kind))+len(shapes(countries()[1], kind)) == 0 {
			t.Errorf("no %v", kind)
		}
	}
}

func TestRiversRunDownhill(t *testing.T) {
	for _, ground := range countries() {
		for _, river := range shapes(ground, terrain.KindRiver) {
			lowest := math.Inf(1)
			for _, p := range river.Lines[0] {
				if !ground.Bounds().Contains(p) {
					continue
				}
				if lowest = min(lowest, ground.Height(p)); ground.Height(p) > lowest+0.5 {
					t.Fatalf("a river has climbed %.1f m at %v", ground.Height(p)-lowest, p)
				}
			}
		}
	}
}

func TestRoadsJoinEveryVillageAndBridgeEveryRiver(t *testing.T) {
	for _, ground := range countries() {
		net, ids := simple.NewUndirectedGraph(), map[r2.Vec]simple.Node{}
		node := func(p r2.Vec) simple.Node {
			if _, ok := ids[p]; !ok {
				ids[p] = simple.Node(len(ids))
			}
			return ids[p]
		}
		for _, road := range ground.Roads() {
			for i, b := range road.Line[1:] {
				a := road.Line[i]
				if a != b {
					net.SetEdge(net.NewEdge(node(a), node(b)))
				}
				if ground.Bounds().Contains(b) && !ground.Passable(terrain.Wheeled, a, b) {
					t.Fatalf("the road from %v to %v is impassable", a, b)
				}
				if p := geo.Lerp(a, b, 0.5); !road.Bridge && ground.Passable(terrain.Ship, p, p) {
					t.Fatalf("the road at %v is in the water", p)
				}
			}
		}
		if parts := len(topo.ConnectedComponents(net)); parts != 1 {
			t.Errorf("the roads are in %d parts", parts)
		}
		names := map[string]bool{"": true}
		for _, place := range shapes(ground, terrain.KindPlace) {
			if _, ok := ids[place.Lines[0][0]]; !ok || names[place.Name] {
				t.Errorf("%q has no road, or no name of its own", place.Name)
			}
			names[place.Name] = true
		}
	}
}

func TestTanksCanReachNearlyAllLand(t *testing.T) {
	const step = 25 // metres
	for _, ground := range countries() {
		n := int(ground.Bounds().Size().X / step)
		at := func(i int) r2.Vec {
			return r2.Add(ground.Bounds().Min, r2.Vec{X: float64(i%n) * step, Y: float64(i/n) * step})
		}
		reached, land := make([]bool, n*n), 0
		queue := []int{n*n/2 + n/4}
		for !ground.Passable(terrain.Tracked, at(queue[0]), at(queue[0])) {
			queue[0]++
		}
		for k := 0; k < len(queue); k++ {
			i := queue[k]
			for _, j := range [...]int{i - 1, i + 1, i - n, i + n} {
				if j >= 0 && j < n*n && !reached[j] && (j/n == i/n || j%n == i%n) && ground.Passable(terrain.Tracked, at(i), at(j)) {
					reached[j], queue = true, append(queue, j)
				}
			}
		}
		for i := range reached {
			if ground.Ground(at(i)).Surface != terrain.Water {
				land++
			}
		}
		if share := float64(len(queue)) / float64(land); share < 0.98 {
			t.Errorf("tanks reach %.1f%% of the land", 100*share)
		}
	}
}

func TestItIsGoodTankCountry(t *testing.T) {
	ground, r := countries()[0], rand.New(rand.NewPCG(1, 2))
	const rays = 5000
	clear := 0.0
	for range rays {
		a := r2.Vec{X: 14e3*r.Float64() - 7e3, Y: 14e3*r.Float64() - 7e3}
		b := r2.Add(a, r2.Scale(3000*math.Sqrt(r.Float64()), geo.Angle(2*math.Pi*r.Float64()).Direction()))
		if ground.Sight(geo.Raised(a, ground.Height(a)+2.5), geo.Raised(b, ground.Height(b)+2.3)) {
			clear += 1.0 / rays
		}
	}
	if clear < 0.15 || clear > 0.25 {
		t.Errorf("%.0f%% of sight lines are clear", 100*clear)
	}
}

// Scenarios are placed on generated ground, so what a seed gives must never change.
func TestSeedAlwaysGivesTheSameCountry(t *testing.T) {
	o := generate.Options{Center: center, Size: 6e3, Seed: 3}
	if !reflect.DeepEqual(build(o).Source(), build(o).Source()) {
		t.Error("one seed gave two countries")
	}
	ground := countries()[0]
	town := shapes(ground, terrain.KindPlace)[0]
	got := fmt.Sprintf("%d shapes; %s at %.0f, %.1f m", len(ground.Shapes()), town.Name, town.Lines[0][0], ground.Height(town.Lines[0][0]))
	if want := "2450 shapes; Bradfield at {3120 6546}, 166.9 m"; got != want {
		t.Errorf("seed 3 gives %s, and gave %s", got, want)
	}
}

func TestEverySizeAndPlaceIsCovered(t *testing.T) {
	for i, p := range []geo.LatLon{{Lat: 0, Lon: 0}, {Lat: 83, Lon: 5.99}, {Lat: -70, Lon: -180}, {Lat: 60, Lon: 180}} {
		for _, o := range []generate.Options{{Size: 500}, {Size: 3e3, Coast: true}, {Size: 200e3, Flat: true}} {
			o.Center, o.Seed = p, uint64(i)
			ground := build(o)
			for _, corner := range ground.Bounds().Vertices() {
				if !ground.Covers(corner) || math.Abs(corner.X) != o.Size/2 {
					t.Errorf("%+v does not cover %v", o, corner)
				}
			}
		}
	}
}

func TestFlatIsABarePlainAndItsCoastIsToTheEast(t *testing.T) {
	plain := build(generate.Options{Center: center, Size: 10e3, Flat: true})
	if g := plain.Ground(r2.Vec{X: 4000, Y: 123}); g != (terrain.Ground{}) || len(plain.Shapes()) != 0 {
		t.Errorf("the plain is %+v", g)
	}
	for _, flat := range []bool{true, false} {
		ground := build(generate.Options{Center: center, Size: 10e3, Flat: flat, Coast: true})
		south, north := r2.Vec{X: 4200, Y: -4999}, r2.Vec{X: 4200, Y: 4999}
		if !ground.Passable(terrain.Ship, south, north) || ground.Height(south) != 0 || ground.Ground(r2.Vec{}).Surface == terrain.Water {
			t.Errorf("flat %v: no open sea to the east", flat)
		}
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	for want, o := range map[string]generate.Options{
		"201 km": {Size: 201e3}, "0.5 to 200 km": {}, "NaN km": {Size: math.NaN()}, "within 83°": {Size: 5e3, Center: geo.LatLon{Lat: 89}},
	} {
		if _, err := generate.Country(o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v does not say %q", err, want)
		}
	}
}

func BenchmarkCountry100km(b *testing.B) {
	for b.Loop() {
		build(generate.Options{Center: center, Size: 100e3, Seed: 1})
	}
}
