package route_test

import (
	"math"
	"testing"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/terrain/route"
)

func TestAvoidedAreaIsGoneRound(t *testing.T) {
	ground := square(t, 3000, flat, road(terrain.Main, at(0, -2900), at(0, 2900)))
	p := route.NewPlanner(ground)
	for _, mode := range []route.Mode{route.Fastest, route.ByRoad} {
		request := tracked(at(0, -2000), at(0, 2000), rectangle(-2000, -2, 900, 2))
		request.Mode = mode
		if x := crossingX(t, find(t, ground, p, request).Line); x < 902 || x > 945 {
			t.Errorf("%v: crosses at %.0f, want just east of 900", mode, x)
		}
	}
}

func TestLaneThroughMinefieldIsFound(t *testing.T) {
	ground := square(t, 3000, flat)
	p := route.NewPlanner(ground)
	for x := 500.0; x < 540; x += 7 {
		r := find(t, ground, p, tracked(at(0, -2000), at(0, 2000), rectangle(-4000, -100, x, 100), rectangle(x+5, -100, 4000, 100)))
		if got := crossingX(t, r.Line); math.Abs(got-x-2.5) > 1.5 {
			t.Errorf("crosses at %.1f, want down the middle of the lane at %.1f", got, x+2.5)
		}
	}
}

func TestStartInsideAvoidedAreaLeavesByTheShortestWay(t *testing.T) {
	ground := square(t, 3000, flat)
	p := route.NewPlanner(ground)
	field := rectangle(-500, -100, 500, 400)
	r := find(t, ground, p, tracked(at(30, 0), at(0, 2000), field))
	if geo.Distance(r.Line[1], at(30, -100)) > 6 {
		t.Errorf("leaves at %v, want through the south side", r.Line[1])
	}
	r = find(t, ground, p, tracked(at(30, 0), at(0, 2000), field, rectangle(-900, -900, 900, -90)))
	if geo.Distance(r.Line[1], at(30, 400)) > 6 {
		t.Errorf("leaves at %v, want through the north side, as another area lies south", r.Line[1])
	}
}

func TestAvoidedAreasCanSealOffAnEnd(t *testing.T) {
	ground := square(t, 3000, flat, river(20, at(-4000, -2000), at(4000, -2000)), road(terrain.Main, at(0, -2900), at(0, 2900)))
	p := route.NewPlanner(ground)
	ring := []geo.Area{rectangle(-400, -400, 400, -399), rectangle(-400, 399, 400, 400), rectangle(-400, -400, -399, 400), rectangle(399, -400, 400, 400)}
	refuses(t, p, tracked(at(2000, 2000), at(100, 0), ring...))
	refuses(t, p, tracked(at(100, 0), at(2000, 2000), ring...))
	refuses(t, p, tracked(at(380, 0), at(420, 0), ring...))
	refuses(t, p, tracked(at(2000, 2000), at(100, 0), rectangle(-400, -400, 400, 400)))
	refuses(t, p, tracked(at(2000, 2000), at(2000, -2500), rectangle(-30, -2030, 30, -1970)))
	find(t, ground, p, tracked(at(2000, 2000), at(100, 0), ring[:3]...))
}
