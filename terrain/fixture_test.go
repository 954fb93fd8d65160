package terrain_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/paulmach/orb"
	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/terrain"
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
