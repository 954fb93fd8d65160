package route_test

import (
	"math"
	"testing"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/route"
)

func TestThousandKilometresKeepFineDetail(t *testing.T) {
	slow(t)
	ground := square(t, 500e3, flat,
		river(10, at(-600e3, 0), at(0, 0), at(70e3, 0), at(600e3, 0)), road(terrain.Main, at(70e3, -200), at(70e3, 200)),
		area(terrain.KindLake, rectangle(0, 5000, 900, 5300), rectangle(400, 5100, 500, 5200)))
	p := route.NewPlanner(ground)
	p.Prepare(terrain.Tracked, at(0, 0))
	slowness := 1 / terrain.Tracked.Pace(terrain.Open, 0)

	// Round a lake smaller than the spacing of the whole map's sheet.
	r := find(t, ground, p, tracked(at(100, 4000), at(100, 6300)))
	if want := (2*math.Hypot(100, 1000) + 300) * slowness; r.Cost > 1.02*want {
		t.Errorf("round the lake costs %.0f, want %.0f", r.Cost, want)
	}
	refuses(t, p, tracked(at(100, 4000), at(450, 5150)))

	// By a bridge that lies beyond every window, and from corner to corner.
	for _, c := range [][2]float64{{0, 2000}, {-450e3, 450e3}} {
		r := find(t, ground, p, tracked(at(c[0], -c[1]), at(c[0], c[1])))
		if x := crossingX(t, r.Line); math.Abs(x-70e3) > 6 {
			t.Errorf("crosses at %.0f, want the bridge", x)
		}
		if want := 2 * math.Hypot(70e3-c[0], c[1]) * slowness; r.Cost > 1.05*want {
			t.Errorf("by the bridge costs %.0f, want %.0f", r.Cost, want)
		}
	}
}
