package terrain_test

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/format"
	"github.com/opfor/opfor/terrain/generate"
	"github.com/opfor/opfor/terrain/geo"
)

var (
	origin = geo.LatLon{Lat: 50, Lon: 11.55}
	chart  = geo.NewMap(origin)
	utm32  = geo.CRS{Zone: 32}
)

func xy(x, y float64) r2.Vec { return r2.Vec{X: x, Y: y} }

func square(half float64) r2.Box { return r2.NewBox(-half, -half, half, half) }

// sampled returns a grid of n×n posts about a centre, with heights given on that centre's map.
func sampled(center geo.LatLon, crs geo.CRS, step float64, n int, height func(r2.Vec) float64) terrain.Grid {
	m, half := geo.NewMap(center), step*float64(n-1)/2
	g := terrain.Grid{CRS: crs, Origin: r2.Sub(crs.Project(center), xy(half, half)), Step: xy(step, step), Cols: n, Rows: n}
	for i := range n * n {
		post := r2.Add(g.Origin, xy(step*float64(i%n), step*float64(i/n)))
		g.Heights = append(g.Heights, float32(height(m.Project(crs.Unproject(post)))))
	}
	return g
}

func level(height float64) func(r2.Vec) float64 { return func(r2.Vec) float64 { return height } }

// rough is rolling ground with a few metres of jitter, so that every cell is twisted.
func rough(p r2.Vec) float64 {
	return 300 + 25*math.Sin(p.X/410)*math.Cos(p.Y/530) + 9*math.Sin((p.X+2*p.Y)/190) + 1.5*math.Sin(p.X*p.Y)
}

func build(t testing.TB, source terrain.Source) *terrain.Terrain {
	t.Helper()
	ground, err := terrain.New(source)
	if err != nil {
		t.Fatal(err)
	}
	return ground
}

// field returns 4 km of ground at 30 m.
func field(t testing.TB, height func(r2.Vec) float64, features ...terrain.Feature) *terrain.Terrain {
	t.Helper()
	grids := []terrain.Grid{sampled(origin, utm32, 30, 150, height)}
	return build(t, terrain.Source{Origin: origin, Bounds: square(2000), Grids: grids, Features: features})
}

// line takes x and y in turn, in metres.
func line(coordinates ...float64) orb.LineString {
	var l orb.LineString
	for i := 0; i < len(coordinates); i += 2 {
		p := chart.Unproject(xy(coordinates[i], coordinates[i+1]))
		l = append(l, orb.Point{p.Lon, p.Lat})
	}
	return l
}

func rectangle(west, south, east, north float64) orb.Ring {
	return orb.Ring(line(west, south, east, south, east, north, west, north, west, south))
}

func above(ground *terrain.Terrain, p r2.Vec, height float64) r3.Vec {
	return geo.Raised(p, ground.Height(p)+height)
}

func random() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func pointIn(r *rand.Rand, box r2.Box) r2.Vec {
	return r2.Add(box.Min, xy(r.Float64()*box.Size().X, r.Float64()*box.Size().Y))
}

func pointNear(r *rand.Rand, p r2.Vec, least, most float64) r2.Vec {
	return r2.Add(p, r2.Scale(least+r.Float64()*(most-least), geo.Angle(r.Float64()*2*math.Pi).Direction()))
}

const sharedData = "../../shared/data/terrain"

var grounds = map[string]*terrain.Terrain{}

// named returns one of the grounds that speeds are measured on.
func named(t testing.TB, name string) *terrain.Terrain {
	if grounds[name] != nil {
		return grounds[name]
	}
	var source terrain.Source
	var err error
	if size, ok := map[string]float64{"20km": 20e3, "20km-bare": 20e3, "100km": 100e3, "100km-bare": 100e3}[name]; ok {
		source, err = generate.Country(generate.Options{Center: origin, Size: size, Seed: 3})
		if strings.HasSuffix(name, "bare") {
			source.Features = nil
		}
	} else {
		if _, err := os.Stat(sharedData); err != nil {
			t.Skipf("no real terrain: %v", err)
		}
		in := func(file string) string { return filepath.Join(sharedData, name, file) }
		source, _, err = format.Load(map[string]format.Request{
			"tujunga": {Elevation: []string{in("bigtujunga.tif")}},
			"bayreuth": {
				Elevation: []string{in("N49E011.hgt.zip"), in("N50E011.hgt.zip")}, Features: []format.Layer{{Path: in("north-bayreuth.osm.pbf")}},
				Origin: origin, Bounds: square(5000),
			},
		}[name])
	}
	if err != nil {
		t.Fatal(err)
	}
	grounds[name] = build(t, source)
	return grounds[name]
}

// vehiclePairs returns an eye at 2.5 m and a target at 2.3 m, between so many metres apart.
func vehiclePairs(ground *terrain.Terrain, n int, least, most float64) [][2]r3.Vec {
	r := random()
	var rays [][2]r3.Vec
	for len(rays) < n {
		a := pointIn(r, ground.Bounds())
		if b := pointNear(r, a, least, most); ground.Bounds().Contains(b) && ground.Covers(a) && ground.Covers(b) {
			rays = append(rays, [2]r3.Vec{above(ground, a, 2.5), above(ground, b, 2.3)})
		}
	}
	return rays
}
