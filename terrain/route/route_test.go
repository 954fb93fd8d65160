package route_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/terrain/route"
)

func tracked(from, to r2.Vec, avoid ...geo.Area) route.Request {
	return route.Request{From: from, To: to, Mobility: terrain.Tracked, Avoid: avoid}
}

func refuses(t *testing.T, p *route.Planner, request route.Request) {
	t.Helper()
	if r, err := p.Find(request); !errors.Is(err, route.ErrNoRoute) {
		t.Errorf("%+v: got %v, %v; want no route", request, r.Line, err)
	}
	if len(request.Avoid) == 0 && p.Reachable(request.Mobility, request.From, request.To) {
		t.Errorf("%+v: said to be reachable", request)
	}
}

func TestPlainIsCrossedStraight(t *testing.T) {
	ground := square(t, 3000, flat)
	p := route.NewPlanner(ground)
	for _, to := range []r2.Vec{at(-1000, -700), at(-999, -700), at(-960, -680), at(-700, -500), at(2500, 900), at(-2990, 2990)} {
		r := find(t, ground, p, tracked(at(-1000, -700), to))
		want := geo.Distance(at(-1000, -700), to) / terrain.Tracked.Pace(terrain.Open, 0)
		if len(r.Line) != 2 || math.Abs(r.Cost-want) > 0.01 {
			t.Errorf("to %v: %v costs %.2f, want one leg costing %.2f", to, r.Line, r.Cost, want)
		}
	}
}

func TestRiverIsCrossedOnlyAtBridgeOrFord(t *testing.T) {
	bridge := road(terrain.Minor, at(2000, -30), at(2000, 30))
	bridge.Bridge = true
	ford := terrain.Feature{Kind: terrain.KindFord, Width: 12, Geometry: lonLat(at(-2013, 0))[0]}
	ground := square(t, 3000, flat, river(8, at(-4000, 0), at(4000, 0)), bridge, ford)
	p := route.NewPlanner(ground)
	for _, c := range []struct {
		mobility   terrain.Mobility
		x, crosses float64
	}{
		{terrain.Tracked, 500, 2000}, {terrain.Wheeled, 1900, 2000}, {terrain.Foot, 2030, 2000},
		{terrain.Tracked, -500, -2013}, {terrain.Wheeled, -2100, -2013}, {terrain.Amphibious, 300, 300},
	} {
		for _, y := range []float64{20, 900} {
			r := find(t, ground, p, route.Request{From: at(c.x, -y), To: at(c.x, y), Mobility: c.mobility})
			if x := crossingX(t, r.Line); math.Abs(x-c.crosses) > 20 {
				t.Errorf("%v from x=%.0f, y=%.0f crosses at %.0f, want %.0f", c.mobility, c.x, y, x, c.crosses)
			}
		}
	}
}

func TestUnreachableGoalIsRefused(t *testing.T) {
	ground := square(t, 3000, flat, river(6, at(-4000, 0), at(4000, 0)),
		area(terrain.KindLake, rectangle(500, 500, 2500, 2500), rectangle(1400, 1400, 1440, 1440)))
	p := route.NewPlanner(ground)
	for _, to := range []r2.Vec{at(0, -10), at(0, -2000), at(1420, 1420), at(1000, 1000), at(0, 9000), at(math.NaN(), 0), at(math.Inf(1), 0)} {
		refuses(t, p, tracked(at(0, 10), to))
		refuses(t, p, tracked(to, at(0, 10)))
	}
}

func TestShipRoundsHeadland(t *testing.T) {
	coast := geo.Area{at(0, -4000), at(4000, -4000), at(4000, 4000), at(0, 4000), at(0, 200), at(2000, 200), at(2000, -200), at(0, -200)}
	ground := square(t, 3000, flat, area(terrain.KindSea, coast))
	p := route.NewPlanner(ground)
	r := find(t, ground, p, route.Request{From: at(300, -2000), To: at(300, 2000), Mobility: terrain.Ship})
	if shortest := 2*math.Hypot(1700, 1800) + 400; r.Cost < shortest-10 || r.Cost > 1.02*shortest {
		t.Errorf("cost %.0f, want about %.0f", r.Cost, shortest)
	}
	refuses(t, p, route.Request{From: at(300, -2000), To: at(-1000, 0), Mobility: terrain.Ship})
}

func TestSteepRidgeStopsWheelsButNotTracks(t *testing.T) {
	const grade = 0.5
	ridge := func(p r2.Vec) float64 { return max(0, 150-grade*math.Abs(p.Y)) }
	ground := square(t, 2000, ridge)
	p := route.NewPlanner(ground)
	request := tracked(at(0, -1000), at(0, 1000))
	find(t, ground, p, request)
	request.Mobility = terrain.Wheeled
	refuses(t, p, request)
}

func TestByRoadKeepsToTheRoadsLine(t *testing.T) {
	var bends geo.Line
	for x := -2000.0; x <= 2000; x += 25 {
		bends = append(bends, at(x, 400*math.Sin(x/200)))
	}
	ground := square(t, 3000, flat, road(terrain.Main, bends...))
	p := route.NewPlanner(ground)
	request := route.Request{From: geo.Lerp(bends[3], bends[4], 0.4), To: bends[150], Mobility: terrain.Tracked, Mode: route.ByRoad}
	r := find(t, ground, p, request)
	march(r.Line, 2, func(q r2.Vec) {
		if off := geo.Distance(bends.Nearest(q), q); off > 1 {
			t.Fatalf("%v is %.1f m off the road's line", q, off)
		}
	})
	if slices.Contains(r.OnRoad, false) || math.Abs(r.Cost-r.Line.Length()) > 1 {
		t.Errorf("%.0f m cost %.0f, on road %v", r.Line.Length(), r.Cost, r.OnRoad)
	}
	request.Mode = route.Fastest
	if cut := find(t, ground, p, request); cut.Cost >= r.Cost {
		t.Errorf("the fastest route costs %.0f, and the road %.0f", cut.Cost, r.Cost)
	}
}

func TestShortMoveAlongARoadDoesNotDoubleBack(t *testing.T) {
	ground := square(t, 1000, flat, road(terrain.Main, at(-900, 0), at(900, 0)))
	p := route.NewPlanner(ground)
	for x := 0.0; x < 60; x += 3 {
		r := find(t, ground, p, route.Request{From: at(x, 1), To: at(x+10, 1), Mobility: terrain.Wheeled, Mode: route.ByRoad})
		if math.Abs(r.Cost-10) > 0.01 || !r.OnRoad[0] {
			t.Errorf("%v costs %.1f, want 10 m of road", r.Line, r.Cost)
		}
	}
}

func TestFastestTakesARoadThatPays(t *testing.T) {
	ground := square(t, 3000, flat, road(terrain.Main, at(-2900, 300), at(2900, 300)))
	r := find(t, ground, route.NewPlanner(ground), tracked(at(-2500, 0), at(2500, 0)))
	// Snell's law gives the best angle at which to join and leave.
	slowness := 1 / terrain.Tracked.Pace(terrain.Open, 0)
	if best := 5000 + 2*300*math.Sqrt(slowness*slowness-1); math.Abs(r.Cost/best-1) > 0.01 {
		t.Errorf("cost %.0f, want %.0f", r.Cost, best)
	}
}

func TestConcealedGoesBehindTheRidge(t *testing.T) {
	ridge := func(p r2.Vec) float64 { return max(0, 20-0.1*math.Abs(p.Y-300)) }
	ground := square(t, 3000, ridge)
	p := route.NewPlanner(ground)
	request := tracked(at(-2500, 0), at(2500, 0))
	request.Threats = []r2.Vec{at(0, -1500)}
	seen := func(mode route.Mode) (metres float64) {
		request.Mode = mode
		march(find(t, ground, p, request).Line, 10, func(q r2.Vec) {
			if ground.Sight(geo.Raised(request.Threats[0], 2.5), geo.Raised(q, ground.Height(q)+2.5)) {
				metres += 10
			}
		})
		return metres
	}
	if fastest, concealed := seen(route.Fastest), seen(route.Concealed); fastest < 4900 || concealed > 800 {
		t.Errorf("seen for %.0f m when fastest and %.0f m when concealed", fastest, concealed)
	}
}

func TestRouteKeepsClearOfBuildings(t *testing.T) {
	house := rectangle(-20, -15, 20, 15)
	ground := square(t, 1000, flat, area(terrain.KindBuilding, house))
	p := route.NewPlanner(ground)
	walls := append(geo.Line(house), house[0])
	for degrees := geo.Angle(0); degrees < 360; degrees += 7 {
		for _, metres := range []float64{45, 120, 700} {
			from := r2.Scale(metres, (degrees * geo.Degree).Direction())
			r := find(t, ground, p, tracked(from, r2.Scale(-1, from)))
			march(r.Line, 1, func(q r2.Vec) {
				if gap := geo.Distance(walls.Nearest(q), q); gap < 1.5 {
					t.Fatalf("%v passes %.1f m from the wall", r.Line, gap)
				}
			})
			if r.Line.Length() > 2*metres+45 {
				t.Errorf("%v is %.0f m long", r.Line, r.Line.Length())
			}
		}
	}
}

// village has houses 8 m apart, without streets, and far wider than the lattice's spacing.
func village() (houses []terrain.Feature) {
	for y := -150.0; y < 150; y += 22 {
		for x := -150 + math.Mod(y+150, 13); x < 150; x += 26 {
			houses = append(houses, area(terrain.KindBuilding, rectangle(x, y, x+18, y+14)))
		}
	}
	return houses
}

func TestDenseVillageIsThreaded(t *testing.T) {
	ground := square(t, 1000, flat, village()...)
	p := route.NewPlanner(ground)
	random := rand.New(rand.NewPCG(1, 2))
	inVillage := func() r2.Vec { return at(random.Float64()*200-100, random.Float64()*200-100) }
	for range 100 {
		from, to := inVillage(), inVillage()
		if r := find(t, ground, p, tracked(from, to)); r.Line.Length() > 1.8*geo.Distance(from, to)+60 {
			t.Errorf("%v to %v takes %.0f m", from, to, r.Line.Length())
		}
		find(t, ground, p, tracked(from, at(800, 700)))
		find(t, ground, p, tracked(at(-800, 100), to))
	}
}

func TestEndInsideABuildingMovesOut(t *testing.T) {
	ground := square(t, 1000, flat, area(terrain.KindBuilding, rectangle(-10, -10, 10, 10)))
	r := find(t, ground, route.NewPlanner(ground), tracked(at(500, 0), at(0, 6)))
	if last := r.Line[len(r.Line)-1]; geo.Distance(last, at(0, 10)) > 5 {
		t.Errorf("ends at %v, want by the north wall", last)
	}
}

func TestModeNamesRoundTrip(t *testing.T) {
	for _, mode := range []route.Mode{route.Fastest, route.ByRoad, route.Concealed} {
		text, _ := mode.MarshalText()
		var got route.Mode
		if err := got.UnmarshalText(text); err != nil || got != mode {
			t.Errorf("%s came back as %v, %v", text, got, err)
		}
	}
	const want = `no route mode "scenic"; use one of fastest, road, concealed`
	if err := new(route.Mode).UnmarshalText([]byte("scenic")); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
