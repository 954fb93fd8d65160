package terrain_test

import (
	"math"
	"runtime"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

// bilinearAt interpolates a grid by way of the exact projections.
func bilinearAt(g terrain.Grid, m *geo.Map, p r2.Vec) float64 {
	q := r2.Sub(g.CRS.Project(m.Unproject(p)), g.Origin)
	if g.CRS.Zone == 0 {
		q.X = math.Mod(q.X+720, 360)
	}
	col, u := math.Modf(q.X / g.Step.X)
	row, v := math.Modf(q.Y / g.Step.Y)
	post := func(dx, dy int) float64 { return float64(g.Heights[(int(row)+dy)*g.Cols+int(col)+dx]) }
	return (1-v)*((1-u)*post(0, 0)+u*post(1, 0)) + v*((1-u)*post(0, 1)+u*post(1, 1))
}

func TestHeightIsTheSourcesBilinearSurface(t *testing.T) {
	for name, c := range map[string]struct {
		center     geo.LatLon
		crs        geo.CRS
		step, half float64
	}{
		"UTM":          {origin, utm32, 100, 8000},
		"southern UTM": {geo.LatLon{Lat: -34, Lon: 151}, geo.CRS{Zone: 56, South: true}, 100, 8000},
		"geographic":   {origin, geo.CRS{}, 1.0 / 1200, 5000},
		"antimeridian": {geo.LatLon{Lat: -17, Lon: -179.99}, geo.CRS{}, 1.0 / 1200, 8000},
		"arctic":       {geo.LatLon{Lat: 80, Lon: 16}, geo.CRS{}, 1.0 / 300, 6000},
		"1,000 km":     {origin, geo.CRS{}, 0.1, 500e3},
	} {
		r := random()
		g := sampled(c.center, c.crs, c.step, 200, func(r2.Vec) float64 { return 100 * r.Float64() })
		ground := build(t, terrain.Source{Origin: c.center, Bounds: square(c.half), Grids: []terrain.Grid{g}})
		for range 2000 {
			p := pointIn(r, ground.Bounds())
			want := bilinearAt(g, ground.Map(), p)
			if got := ground.Height(p); math.Abs(got-want) > 0.01 || ground.Ground(p).Height != got || !ground.Covers(p) {
				t.Fatalf("%s: height at %v is %v, want %v", name, p, got, want)
			}
		}
	}
}

func TestSlopeIsAlongTheMapsAxes(t *testing.T) {
	plane := func(p r2.Vec) float64 { return 0.2*p.X - 0.1*p.Y }
	for _, g := range []terrain.Grid{sampled(origin, utm32, 30, 100, plane), sampled(origin, geo.CRS{}, 1.0/1200, 100, plane)} {
		ground := build(t, terrain.Source{Origin: origin, Grids: []terrain.Grid{g}})
		if got := ground.Ground(xy(321, -654)).Slope; geo.Distance(got, xy(0.2, -0.1)) > 1e-4 {
			t.Errorf("slope in zone %d is %v", g.CRS.Zone, got)
		}
	}
}

func TestFinestGridWins(t *testing.T) {
	ground := build(t, terrain.Source{Origin: origin, Grids: []terrain.Grid{
		sampled(origin, geo.CRS{}, 0.01, 50, level(100)), sampled(origin, utm32, 2, 101, level(120)), sampled(origin, utm32, 30, 101, level(110)),
	}})
	for x, want := range map[float64]float64{50: 120, 1000: 110, 10_000: 100, 90_000: 0} {
		if got := ground.Height(xy(x, 0)); got != want || ground.Covers(xy(x, 0)) != (want > 0) {
			t.Errorf("height %v m east is %v, want %v", x, got, want)
		}
	}
}

func TestTilesThatShareAnEdgeHaveNoCrack(t *testing.T) {
	west := sampled(origin, geo.CRS{}, 1.0/1200, 101, level(500))
	east := west
	east.Origin.X += 100 * west.Step.X
	ground := build(t, terrain.Source{Origin: origin, Grids: []terrain.Grid{west, east}})
	r := random()
	for range 500 {
		a, b := pointIn(r, r2.NewBox(0, -3000, 2900, 3000)), pointIn(r, r2.NewBox(3100, -3000, 6000, 3000))
		if !ground.Passable(terrain.Wheeled, a, b) || !ground.Sight(above(ground, a, 5), above(ground, b, 5)) {
			t.Fatalf("the seam parts %v from %v", a, b)
		}
	}
}

func TestMemoryFollowsTheDataNotTheArea(t *testing.T) {
	source := terrain.Source{
		Origin: origin, Bounds: square(500e3),
		Grids: []terrain.Grid{sampled(origin, geo.CRS{}, 0.1, 200, level(0))},
		Features: []terrain.Feature{
			{Kind: terrain.KindSea, Geometry: orb.Polygon{rectangle(-600e3, -600e3, 600e3, 600e3), rectangle(-5000, -5000, 5000, 5000)}},
			{Kind: terrain.KindRoad, Geometry: line(-4000, -3000, 4000, 3000)},
		},
	}
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / 1e6
	}
	before := heap()
	ground := build(t, source)
	if used := heap() - before; used > 50 {
		t.Errorf("1,000 km of sea takes %.0f MB", used)
	}
	for p, want := range map[r2.Vec]terrain.Surface{
		xy(400e3, -499e3): terrain.Water, xy(5003, 0): terrain.Water, xy(4997, 0): terrain.Open, xy(400, 300): terrain.Road,
	} {
		if got := ground.Ground(p).Surface; got != want {
			t.Errorf("surface at %v is %v, want %v", p, got, want)
		}
	}
}

func TestQueriesAreSafeAnywhere(t *testing.T) {
	ground := field(t, rough, terrain.Feature{Kind: terrain.KindWood, Geometry: rectangle(-900, -900, 900, 900)})
	values := []float64{0, 2000, -2300, 1e7, -1e300, 5e-324, math.Inf(1), math.NaN()}
	for _, x := range values {
		for _, y := range values {
			p := xy(x, y)
			onMap := math.Abs(x) <= 2000 && math.Abs(y) <= 2000
			if ground.Passable(terrain.Foot, xy(0, 0), p) != onMap {
				t.Errorf("passable to %v is not %v", p, onMap)
			}
			if !(math.Abs(x) < 1e4) && ground.Ground(p) != (terrain.Ground{}) {
				t.Errorf("ground at %v is %v", p, ground.Ground(p))
			}
			for _, z := range values {
				a, b := geo.Raised(p, z), geo.Raised(xy(z, 0), 400)
				if ground.Sight(a, b) != ground.Sight(b, a) {
					t.Errorf("sight between %v and %v is one-way", a, b)
				}
				ground.NearestPassable(terrain.Ship, p, z)
				ground.FindPosition(terrain.PositionRequest{Near: p, Radius: z, Stance: terrain.HullDown})
			}
			ground.Viewshed(geo.Raised(p, 400), y, 2).Visible(xy(y, x))
		}
	}
}

func TestQueriesDoNotAllocate(t *testing.T) {
	ground := field(t, rough, terrain.Feature{Kind: terrain.KindWood, Geometry: rectangle(-90, -90, 90, 90)})
	if n := testing.AllocsPerRun(10, func() {
		ground.Ground(xy(5, 5))
		ground.Passable(terrain.Wheeled, xy(-900, 5), xy(900, 50))
		ground.Sight(geo.Raised(xy(-9000, 0), 900), above(ground, xy(0, 0), 2))
		ground.NearestPassable(terrain.Ship, xy(0, 0), 20)
		ground.FindPosition(terrain.PositionRequest{Radius: 200, Threat: xy(900, 900), Height: 2.3, Stance: terrain.HullDown})
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestBadSourceIsRefusedWithItsCause(t *testing.T) {
	for want, spoil := range map[string]func(*terrain.Source){
		"no elevation data":      func(s *terrain.Source) { s.Grids = nil },
		"lies in the play area":  func(s *terrain.Source) { s.Bounds = r2.NewBox(9e3, 9e3, 10e3, 10e3) },
		"up to 1500 km":          func(s *terrain.Source) { s.Bounds = square(1e6) },
		"not a latitude":         func(s *terrain.Source) { s.Origin.Lat = 91 },
		"at least 2×2":           func(s *terrain.Source) { s.Grids[0].Cols = 1 },
		"100 heights for 10×11":  func(s *terrain.Source) { s.Grids[0].Rows = 11 },
		"positive step":          func(s *terrain.Source) { s.Grids[0].Step.Y = -30 },
		"column 3, row 2":        func(s *terrain.Source) { s.Grids[0].Heights[23] = -32767 },
		"feature 1 (road \"A9\"": func(s *terrain.Source) { s.Features[0].Width = -1 },
		"not a longitude":        func(s *terrain.Source) { s.Features[0].Geometry = orb.Point{680000, 5540000} },
	} {
		source := terrain.Source{
			Origin: origin, Grids: []terrain.Grid{sampled(origin, utm32, 30, 10, rough)}, Features: []terrain.Feature{{Name: "A9"}},
		}
		spoil(&source)
		if _, err := terrain.New(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v does not say %q", err, want)
		}
	}
}

func TestNamesReadBackInAnyCase(t *testing.T) {
	var m terrain.Mobility
	if err := m.UnmarshalText([]byte("Amphibious")); err != nil || m != terrain.Amphibious || m.String() != "amphibious" {
		t.Errorf("read %v, %v", m, err)
	}
	var k terrain.Kind
	if err := k.UnmarshalText([]byte("forest")); err == nil || !strings.Contains(err.Error(), "wood") {
		t.Errorf("error %v does not list the kinds", err)
	}
}
