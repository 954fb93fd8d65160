package route_test

import (
	"math"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/paulmach/orb"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/terrain/route"
)

var (
	origin = geo.LatLon{Lat: 50, Lon: 9}
	chart  = geo.NewMap(origin)
)

func at(x, y float64) r2.Vec { return r2.Vec{X: x, Y: y} }

func rectangle(west, south, east, north float64) geo.Area {
	return geo.Area{at(west, south), at(east, south), at(east, north), at(west, north)}
}

func lonLat(points ...r2.Vec) orb.LineString {
	var line orb.LineString
	for _, p := range points {
		ll := chart.Unproject(p)
		line = append(line, orb.Point{ll.Lon, ll.Lat})
	}
	return line
}

func area(kind terrain.Kind, rings ...geo.Area) terrain.Feature {
	var polygon orb.Polygon
	for _, ring := range rings {
		polygon = append(polygon, orb.Ring(lonLat(append(ring, ring[0])...)))
	}
	return terrain.Feature{Kind: kind, Geometry: polygon}
}

func road(class terrain.RoadClass, points ...r2.Vec) terrain.Feature {
	return terrain.Feature{Kind: terrain.KindRoad, Class: class, Geometry: lonLat(points...)}
}

func river(width float64, points ...r2.Vec) terrain.Feature {
	return terrain.Feature{Kind: terrain.KindRiver, Width: width, Geometry: lonLat(points...)}
}

func flat(r2.Vec) float64 { return 100 }

// square builds ground that reaches so many metres each way from the origin.
func square(t testing.TB, reach float64, height func(r2.Vec) float64, features ...terrain.Feature) *terrain.Terrain {
	t.Helper()
	crs, step := geo.CRS{Zone: 32}, max(30, reach/200)
	posts := int(2.2*reach/step) + 2
	grid := terrain.Grid{
		Name: "test", CRS: crs, Step: at(step, step), Cols: posts, Rows: posts,
		Origin: r2.Sub(crs.Project(origin), at(1.1*reach, 1.1*reach)),
	}
	for i := range posts * posts {
		grid.Heights = append(grid.Heights, float32(height(at(float64(i%posts)*step-1.1*reach, float64(i/posts)*step-1.1*reach))))
	}
	return build(t, terrain.Source{Origin: origin, Bounds: r2.NewBox(-reach, -reach, reach, reach), Grids: []terrain.Grid{grid}, Features: features})
}

func build(t testing.TB, source terrain.Source) *terrain.Terrain {
	t.Helper()
	ground, err := terrain.New(source)
	if err != nil {
		t.Fatal(err)
	}
	return ground
}

// slow skips a test that only checks figures, and that the race detector would stretch to most of a minute.
func slow(t *testing.T) {
	t.Helper()
	if info, ok := debug.ReadBuildInfo(); testing.Short() || ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("runs without -race and -short")
	}
}

// find returns a route that must exist, and holds it to what every route promises.
func find(t testing.TB, ground *terrain.Terrain, p *route.Planner, request route.Request) route.Route {
	t.Helper()
	r, err := p.Find(request)
	if err != nil {
		t.Fatalf("%+v: %v", request, err)
	}
	checkRoute(t, ground, request, r)
	return r
}

func checkRoute(t testing.TB, ground *terrain.Terrain, request route.Request, r route.Route) {
	t.Helper()
	if len(r.Line) < 2 || len(r.OnRoad) != len(r.Line)-1 {
		t.Fatalf("%+v: %d points and %d legs", request, len(r.Line), len(r.OnRoad))
	}
	if ground.Passable(request.Mobility, request.From, request.From) && r.Line[0] != request.From {
		t.Fatalf("%+v: starts at %v", request, r.Line[0])
	}
	if last := r.Line[len(r.Line)-1]; geo.Distance(last, request.To) > 101 ||
		last != request.To && len(request.Avoid) == 0 && ground.Passable(request.Mobility, request.To, request.To) {
		t.Fatalf("%+v: ends at %v", request, last)
	}
	if math.IsNaN(r.Cost) || r.Cost < r.Line.Length()*0.999 {
		t.Fatalf("%+v: %.0f m cost only %.0f", request, r.Line.Length(), r.Cost)
	}
	outside := false
	for i, b := range r.Line[1:] {
		a := r.Line[i]
		if !ground.Passable(request.Mobility, a, b) {
			t.Fatalf("%+v: leg %v to %v is impassable", request, a, b)
		}
		inside, touches := false, false
		for _, avoided := range request.Avoid {
			inside, touches = inside || avoided.Contains(a), touches || avoided.Touches(a, b)
		}
		if outside = outside || !inside; outside && touches {
			t.Fatalf("%+v: leg %v to %v enters an avoided area", request, a, b)
		}
	}
}

// march calls visit every so many metres along a line.
func march(line geo.Line, step float64, visit func(p r2.Vec)) {
	for i, b := range line[1:] {
		n := math.Ceil(geo.Distance(line[i], b) / step)
		for k := range int(n) {
			visit(geo.Lerp(line[i], b, (float64(k)+0.5)/n))
		}
	}
}

// crossingX returns where a line first crosses the X axis.
func crossingX(t *testing.T, line geo.Line) float64 {
	t.Helper()
	for i, b := range line[1:] {
		if share, ok := geo.Crossing(line[i], b, at(-1e7, 0), at(1e7, 0)); ok {
			return geo.Lerp(line[i], b, share).X
		}
	}
	t.Fatalf("%v does not cross the X axis", line)
	return 0
}
