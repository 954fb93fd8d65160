package terrain_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

// march steps along a ray every 0.1 m, and gives visit the distance, the place and the ray's height over the ground.
func march(ground *terrain.Terrain, a, b r3.Vec, visit func(along float64, p r2.Vec, clearance float64)) {
	length := geo.Distance(geo.Flat(a), geo.Flat(b))
	for along := 0.05; along < length; along += 0.1 {
		p := r3.Add(a, r3.Scale(along/length, r3.Sub(b, a)))
		bulge := along * (length - along) * (1 - 0.13) / (2 * 6_371_000)
		visit(along, geo.Flat(p), p.Z-bulge-ground.Height(geo.Flat(p)))
	}
}

// checkCloseCalls moves a ray to just clear the bare ground, and then to just touch it. It reports whether the ray was clear.
func checkCloseCalls(t *testing.T, ground *terrain.Terrain, a, b r3.Vec, slack float64) bool {
	t.Helper()
	least := math.Inf(1)
	march(ground, a, b, func(_ float64, _ r2.Vec, clearance float64) { least = min(least, clearance) })
	for _, margin := range []float64{slack, -slack} {
		lift := r3.Vec{Z: margin - least}
		if a, b := r3.Add(a, lift), r3.Add(b, lift); ground.Sight(a, b) != (margin > 0) || ground.Sight(b, a) != (margin > 0) {
			t.Fatalf("wrong from %v to %v, which clears by %v m", a, b, margin)
		}
	}
	return least > 0
}

func TestSightOverHillsAndMountainsAgreesWithAFineMarch(t *testing.T) {
	for name, slack := range map[string]float64{"20km-bare": 0.02, "tujunga": 0.15} {
		t.Run(name, func(t *testing.T) {
			ground := named(t, name)
			for _, ray := range vehiclePairs(ground, 25, 100, 7000) {
				checkCloseCalls(t, ground, ray[0], ray[1], slack)
			}
		})
	}
}

func TestSightIsSymmetricAndAgreesWithAFineMarch(t *testing.T) {
	fine := sampled(origin, utm32, 3, 200, func(p r2.Vec) float64 { return rough(p) + 2 })
	for name, c := range map[string]struct {
		grids []terrain.Grid
		slack float64 // metres
	}{
		"UTM":        {[]terrain.Grid{sampled(origin, utm32, 30, 150, rough)}, 0.02},
		"geographic": {[]terrain.Grid{sampled(origin, geo.CRS{}, 1.0/3600, 250, rough)}, 0.05},
		"nested":     {[]terrain.Grid{fine, sampled(origin, utm32, 30, 90, rough), sampled(origin, geo.CRS{}, 1.0/1200, 50, rough)}, 0.1},
	} {
		ground := build(t, terrain.Source{Origin: origin, Grids: c.grids})
		r, visible := random(), 0
		for i := range 100 {
			from := pointIn(r, square(1000))
			a, b := above(ground, from, 2.5), above(ground, pointNear(r, from, 1, 1200), 2.3)
			if i%10 == 0 {
				b = above(ground, r2.Add(from, xy(0, 900)), 2.3)
			}
			if checkCloseCalls(t, ground, a, b, c.slack) {
				visible++
			}
		}
		if visible < 10 || visible > 90 {
			t.Errorf("%s: %d rays are clear, which tests little", name, visible)
		}
	}
}

func TestSightThroughCoverAgreesWithAFineMarch(t *testing.T) {
	features := append(clutter(), terrain.Feature{Kind: terrain.KindWood, Geometry: rectangle(-1500, -1500, -300, 0)})
	for i := range features {
		features[i].Height = 12
	}
	ground := field(t, rough, features...)
	r, screened, clear := random(), 0, 0
	for range 500 {
		from := pointIn(r, square(1100))
		a, b := above(ground, from, 2+25*r.Float64()), above(ground, pointNear(r, from, 10, 900), 2+15*r.Float64())
		length := geo.Distance(geo.Flat(a), geo.Flat(b))
		// Index 0 takes cover to be a little lower than it is, and 1 a little higher.
		var trees [2]float64
		var walled [2]bool
		least := math.Inf(1)
		march(ground, a, b, func(along float64, p r2.Vec, clearance float64) {
			least = min(least, clearance)
			for i, top := range []float64{11, 13} {
				if clearance < top {
					switch ground.Ground(p).Surface {
					case terrain.Wood:
						trees[i] += 0.1
					case terrain.Building:
						walled[i] = walled[i] || along > 3 && along < length-3
					}
				}
			}
		})
		switch got := ground.Sight(a, b); {
		case got != ground.Sight(b, a):
			t.Fatalf("sight between %v and %v is one-way", a, b)
		case least < 0.05:
		case trees[0] > 51 || walled[0]:
			if screened++; got {
				t.Fatalf("%v sees %v through %v m of trees, or a wall", a, b, trees)
			}
		case trees[1] < 49 && !walled[1]:
			if clear++; !got {
				t.Fatalf("%v does not see %v", a, b)
			}
		}
	}
	if screened < 30 || clear < 30 {
		t.Errorf("%d screened and %d clear rays test little", screened, clear)
	}
}

func TestHorizonIsWhereTheTablesPutIt(t *testing.T) {
	// From h metres, the optical horizon is 3.83√h km away, and the radar horizon 4.12√h km.
	for _, n := range []int{3, 200} { // off the data, and on it
		ground := build(t, terrain.Source{Origin: origin, Grids: []terrain.Grid{sampled(origin, utm32, 500, n, level(0))}})
		for km, want := range map[float64][2]bool{38: {true, true}, 38.6: {false, true}, 41: {false, true}, 41.5: {false, false}} {
			a, b := r3.Vec{X: -km * 500, Z: 25}, r3.Vec{X: km * 500, Z: 25}
			if got := [2]bool{ground.Sight(a, b), ground.RadarSight(a, b)}; got != want {
				t.Errorf("at %v km, sight and radar are %v, want %v", km, got, want)
			}
		}
	}
}

func TestWoodLineConcealsButDoesNotBlind(t *testing.T) {
	ground := field(t, level(0),
		terrain.Feature{Kind: terrain.KindWood, Geometry: rectangle(0, -500, 900, 500)},
		terrain.Feature{Kind: terrain.KindRoad, Class: terrain.Track, Geometry: line(-100, 300, 1000, 300)},
		terrain.Feature{Kind: terrain.KindBuilding, Geometry: rectangle(-520, -810, -500, -790)})
	for name, c := range map[string]struct {
		a, b r3.Vec
		want bool
	}{
		"from the wood line":  {r3.Vec{X: 30, Z: 2}, r3.Vec{X: -1500, Z: 2}, true},
		"from deep inside":    {r3.Vec{X: 70, Z: 2}, r3.Vec{X: -1500, Z: 2}, false},
		"along a forest road": {r3.Vec{X: 800, Y: 300, Z: 2}, r3.Vec{X: -100, Y: 300, Z: 2}, true},
		"over the trees":      {r3.Vec{X: -100, Z: 22}, r3.Vec{X: 1000, Z: 22}, true},
		"straight up":         {r3.Vec{X: 400, Z: 2}, r3.Vec{X: 400, Z: 900}, true},
		"through a house":     {r3.Vec{X: -600, Y: -800, Z: 2}, r3.Vec{X: -400, Y: -800, Z: 2}, false},
		"over a house":        {r3.Vec{X: -600, Y: -800, Z: 9}, r3.Vec{X: -400, Y: -800, Z: 9}, true},
		"from a window":       {r3.Vec{X: -500.5, Y: -800, Z: 2}, r3.Vec{X: -400, Y: -800, Z: 2}, true},
	} {
		if got := ground.Sight(c.a, c.b); got != c.want {
			t.Errorf("%s: sight is %v", name, got)
		}
	}
}
