package terrain_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

func TestPositionsLieWhereTheRidgePutsThem(t *testing.T) {
	// A round-topped ridge runs along x = 0. The threat is far to the east, level with the crest.
	ground := field(t, func(p r2.Vec) float64 { return -min(p.X*p.X/4000, 30, math.Abs(p.X-1800)/10) })
	request := terrain.PositionRequest{Radius: 250, Threat: xy(1800, 0), Mobility: terrain.Tracked, Height: 2.5, Spacing: 40}
	// A point h metres up is level with the crest at x = -√(4000 h): -100 m for the turret, and -77 m for the hull.
	for stance, want := range map[terrain.Stance][2]float64{
		terrain.Hidden: {-250, -92}, terrain.HullDown: {-102, -70}, terrain.Overwatch: {-102, -70},
	} {
		for _, x := range []float64{-200, 0, 60} {
			request.Stance, request.Near, request.Taken = stance, xy(x, 0), nil
			for range 3 {
				p, ok := ground.FindPosition(request)
				if !ok || p.X < want[0]+min(x, 0) || p.X > want[1] || stance != terrain.Hidden && p.X < want[0] || geo.Distance(p, request.Near) > 250 {
					t.Fatalf("%v from %v m, after %v: got %v, %v", stance, x, request.Taken, p, ok)
				}
				for _, other := range request.Taken {
					if geo.Distance(p, other) < 40 {
						t.Errorf("%v crowds %v", p, other)
					}
				}
				request.Taken = append(request.Taken, p)
			}
		}
	}
}

func TestBarePlainOffersOnlyOverwatch(t *testing.T) {
	ground := field(t, level(0))
	for stance, want := range map[terrain.Stance]bool{terrain.Hidden: false, terrain.HullDown: false, terrain.Overwatch: true} {
		p, ok := ground.FindPosition(terrain.PositionRequest{Radius: 200, Threat: xy(1500, 0), Height: 2.5, Stance: stance})
		if ok != want || p != xy(0, 0) {
			t.Errorf("%v: got %v, %v", stance, p, ok)
		}
	}
}

func TestOverwatchTakesTheWoodLineOnItsOwnBank(t *testing.T) {
	ground := field(t, level(0),
		terrain.Feature{Kind: terrain.KindWood, Geometry: rectangle(-500, 80, 0, 500)},
		terrain.Feature{Kind: terrain.KindWood, Geometry: rectangle(-500, -500, 0, -40)},
		terrain.Feature{Kind: terrain.KindRiver, Geometry: line(-900, -25, 900, -25)})
	p, ok := ground.FindPosition(terrain.PositionRequest{Radius: 200, Threat: xy(1500, 0), Mobility: terrain.Tracked, Height: 2.5, Stance: terrain.Overwatch})
	if !ok || ground.Ground(p).Surface != terrain.Wood || p.Y < 0 || p.X < -60 {
		t.Errorf("got %v, %v", p, ok)
	}
}

func TestPositionsHoldTheirStanceOnAnyGround(t *testing.T) {
	ground, found := named(t, "20km"), 0
	for i, ray := range vehiclePairs(ground, 900, 500, 2500) {
		request := terrain.PositionRequest{
			Near: geo.Flat(ray[0]), Radius: 300, Threat: geo.Flat(ray[1]), Mobility: terrain.Wheeled, Height: 3, Stance: terrain.Stance(i % 3),
		}
		p, ok := ground.FindPosition(request)
		if !ok {
			continue
		}
		found++
		threat := above(ground, request.Threat, 2.5)
		turret, hull := ground.Sight(above(ground, p, 3), threat), ground.Sight(above(ground, p, 1.8), threat)
		if turret == (request.Stance == terrain.Hidden) || hull && request.Stance == terrain.HullDown || !ground.Passable(terrain.Wheeled, p, p) {
			t.Fatalf("%+v: at %v, turret seen %v, hull seen %v", request, p, turret, hull)
		}
	}
	if found < 400 {
		t.Errorf("found only %d positions", found)
	}
}
