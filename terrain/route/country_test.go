package route_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/format"
	"github.com/opfor/opfor/terrain/generate"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/terrain/route"
)

func generated(t testing.TB, size float64) *terrain.Terrain {
	t.Helper()
	source, err := generate.Country(generate.Options{Center: origin, Size: size, Seed: 3, Coast: size < 20e3})
	if err != nil {
		t.Fatal(err)
	}
	return build(t, source)
}

func sharedFile(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join("../../../shared/data/terrain", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("needs %s", path)
	}
	return path
}

func load(t testing.TB, request format.Request) *terrain.Terrain {
	t.Helper()
	source, _, err := format.Load(request)
	if err != nil {
		t.Fatal(err)
	}
	return build(t, source)
}

func tujunga(t testing.TB) *terrain.Terrain {
	return load(t, format.Request{Elevation: []string{sharedFile(t, "tujunga/bigtujunga.tif")}, Origin: geo.LatLon{Lat: 34.32, Lon: -118.15}})
}

func bayreuth(t testing.TB) *terrain.Terrain {
	return load(t, format.Request{
		Elevation: []string{sharedFile(t, "bayreuth/dem-utm32n.tif")},
		Features:  []format.Layer{{Path: sharedFile(t, "bayreuth/north-bayreuth.osm.pbf")}},
		Origin:    geo.LatLon{Lat: 50.01, Lon: 11.545},
		Bounds:    r2.NewBox(-6000, -5500, 6000, 5500),
	})
}

// randomRequests returns requests between standing places that are from least to most metres apart.
func randomRequests(ground *terrain.Terrain, m terrain.Mobility, n int, least, most float64) []route.Request {
	random, bounds := rand.New(rand.NewPCG(5, 6)), ground.Bounds()
	var requests []route.Request
	for len(requests) < n {
		from := r2.Add(bounds.Min, at(random.Float64()*bounds.Size().X, random.Float64()*bounds.Size().Y))
		to := r2.Add(from, r2.Scale(least+(most-least)*random.Float64(), geo.Angle(random.Float64()*2*math.Pi).Direction()))
		if ground.Passable(m, from, from) && ground.Passable(m, to, to) {
			requests = append(requests, route.Request{From: from, To: to, Mobility: m})
		}
	}
	return requests
}

// villageRequests returns requests from 20 to 200 m long that start and end beside buildings.
func villageRequests(ground *terrain.Terrain, n int) []route.Request {
	var doors []r2.Vec
	for _, shape := range ground.Shapes() {
		if p := r2.Sub(shape.Bounds.Min, at(3, 3)); shape.Kind == terrain.KindBuilding && ground.Passable(terrain.Tracked, p, p) {
			doors = append(doors, p)
		}
	}
	random := rand.New(rand.NewPCG(7, 8))
	var requests []route.Request
	for len(requests) < n {
		from, to := doors[random.IntN(len(doors))], doors[random.IntN(len(doors))]
		if d := geo.Distance(from, to); d > 20 && d < 200 {
			requests = append(requests, tracked(from, to))
		}
	}
	return requests
}

func TestCostIsWithinFivePerCentOfGonum(t *testing.T) {
	slow(t)
	for name, open := range map[string]func(testing.TB) *terrain.Terrain{
		"Tujunga": tujunga, "Bayreuth": bayreuth, "generated": func(t testing.TB) *terrain.Terrain { return generated(t, 20e3) },
	} {
		t.Run(name, func(t *testing.T) {
			ground := open(t)
			p := route.NewPlanner(ground)
			compared := 0
			for _, request := range slices.Concat(randomRequests(ground, terrain.Tracked, 1, 10e3, 10e3),
				randomRequests(ground, terrain.Tracked, 3, 2e3, 4e3), randomRequests(ground, terrain.Foot, 2, 1e3, 3e3)) {
				o := newOracle(ground, request.Mobility, request.From)
				goal := o.gridNode(request.To)
				request.To = o.position(goal)
				best := o.cost(goal)
				if math.IsInf(best, 1) {
					continue
				}
				compared++
				r := find(t, ground, p, request)
				driven := marchedCost(ground, request.Mobility, r.Line)
				if driven > 1.05*best || math.Abs(r.Cost/driven-1) > 0.05 {
					t.Errorf("%+v: said to cost %.0f, driven for %.0f; gonum finds %.0f", request, r.Cost, driven, best)
				}
			}
			if compared < 4 {
				t.Errorf("gonum found only %d of the routes", compared)
			}
		})
	}
}

func TestShortRoutesSucceedInRealVillages(t *testing.T) {
	ground := bayreuth(t)
	p := route.NewPlanner(ground)
	for _, request := range villageRequests(ground, 500) {
		r, err := p.Find(request)
		if err == nil {
			checkRoute(t, ground, request, r)
		} else if !walledIn(ground, request.From) && !walledIn(ground, request.To) {
			t.Errorf("%+v: %v", request, err)
		}
	}
}

// walledIn reports whether a tracked vehicle, in steps of 3 m, cannot get 100 m from p.
func walledIn(ground *terrain.Terrain, p r2.Vec) bool {
	seen, queue := map[r2.Vec]bool{{}: true}, []r2.Vec{{}}
	for ; len(queue) > 0; queue = queue[1:] {
		if r2.Norm(queue[0]) > 100 {
			return false
		}
		for _, step := range []r2.Vec{at(3, 0), at(-3, 0), at(0, 3), at(0, -3)} {
			if next := r2.Add(queue[0], step); !seen[next] && ground.Passable(terrain.Tracked, r2.Add(p, queue[0]), r2.Add(p, next)) {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return true
}

// variedRequests mixes classes, modes, lengths and avoided areas, with ends that may be anywhere.
func variedRequests(n int, reach float64) []route.Request {
	random := rand.New(rand.NewPCG(9, 10))
	around := func(p r2.Vec, metres float64) r2.Vec {
		return r2.Add(p, at((2*random.Float64()-1)*metres, (2*random.Float64()-1)*metres))
	}
	requests := make([]route.Request, n)
	for i := range requests {
		r, size := &requests[i], []float64{40, 250, 1000, 3000}[random.IntN(4)]
		r.Mobility, r.Mode, r.From = terrain.Mobility(random.IntN(5)), route.Mode(random.IntN(3)), around(r2.Vec{}, reach)
		r.To, r.Threats = around(r.From, size), []r2.Vec{around(r.From, 2000)}
		for range random.IntN(3) * random.IntN(4) {
			center := around(r.From, size)
			var corners geo.Area
			for range random.IntN(7) {
				corners = append(corners, around(center, size/2))
			}
			if len(corners) > 0 {
				r.Avoid = append(r.Avoid, corners)
			}
		}
	}
	return requests
}

func TestEveryRouteKeepsItsPromises(t *testing.T) {
	ground := generated(t, 10e3)
	p := route.NewPlanner(ground)
	found := 0
	for _, request := range variedRequests(1500, 5000) {
		r, err := p.Find(request)
		if err == nil {
			found++
			checkRoute(t, ground, request, r)
		} else if !errors.Is(err, route.ErrNoRoute) {
			t.Fatalf("%+v: %v", request, err)
		}
		if len(request.Avoid) == 0 && p.Reachable(request.Mobility, request.From, request.To) != (err == nil) {
			t.Errorf("%+v: Reachable disagrees with Find's %v", request, err)
		}
	}
	if found < 600 {
		t.Errorf("only %d routes were found", found)
	}
}

func TestRouteDoesNotDependOnWhatElseIsAsked(t *testing.T) {
	ground, requests := generated(t, 6e3), variedRequests(150, 3000)
	want, alone := make([]route.Route, len(requests)), route.NewPlanner(ground)
	for i, request := range requests {
		want[i], _ = alone.Find(request)
	}
	shared := route.NewPlanner(ground)
	var workers sync.WaitGroup
	for seed := range uint64(3) {
		workers.Go(func() {
			for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(requests)) {
				if got, _ := shared.Find(requests[i]); !reflect.DeepEqual(got, want[i]) {
					t.Errorf("%+v: got %v, and alone %v", requests[i], got, want[i])
				}
			}
		})
	}
	workers.Wait()
}
