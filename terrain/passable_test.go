package terrain_test

import (
	"math"
	"slices"
	"testing"

	"github.com/paulmach/orb"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/generate"
	"github.com/opfor/opfor/terrain/geo"
)

var (
	everyone = []terrain.Mobility{terrain.Foot, terrain.Wheeled, terrain.Tracked, terrain.Amphibious, terrain.Ship}
	onLand   = everyone[:4]
)

// riverside has a river along x = 0, crossed in a different way every 200 m.
func riverside(t *testing.T) *terrain.Terrain {
	across := func(y float64) orb.LineString { return line(-100, y, 100, y) }
	return field(t, level(50),
		terrain.Feature{Kind: terrain.KindRoad, Class: terrain.Main, Bridge: true, Geometry: across(0)},
		terrain.Feature{Kind: terrain.KindRoad, Class: terrain.Minor, Geometry: across(200)},
		terrain.Feature{Kind: terrain.KindRoad, Class: terrain.Track, Ford: true, Geometry: across(400)},
		terrain.Feature{Kind: terrain.KindFord, Geometry: line(0, 600)[0]},
		terrain.Feature{Kind: terrain.KindRoad, Class: terrain.Path, Bridge: true, Geometry: across(800)},
		terrain.Feature{Kind: terrain.KindRoad, Class: terrain.Main, Tunnel: true, Geometry: across(-200)},
		terrain.Feature{Kind: terrain.KindRiver, Width: 60, Geometry: line(0, -2100, 0, 2100)},
		terrain.Feature{Kind: terrain.KindRiver, Width: 2, Geometry: line(500, -2100, 500, 2100)},
		terrain.Feature{Kind: terrain.KindRiver, Tunnel: true, Geometry: line(700, -2100, 700, 2100)},
		terrain.Feature{Kind: terrain.KindMarsh, Geometry: rectangle(-900, 0, -800, 100)},
		terrain.Feature{Kind: terrain.KindBuilding, Geometry: orb.Polygon{rectangle(-560, -60, -440, 60), rectangle(-520, -20, -480, 20)}},
	)
}

func whoCanGo(ground *terrain.Terrain, a, b r2.Vec) []terrain.Mobility {
	return slices.DeleteFunc(slices.Clone(everyone), func(m terrain.Mobility) bool { return !ground.Passable(m, a, b) })
}

func TestWhoCrossesWhat(t *testing.T) {
	ground := riverside(t)
	afloat := []terrain.Mobility{terrain.Amphibious, terrain.Ship}
	for name, c := range map[string]struct {
		a, b r2.Vec
		want []terrain.Mobility
	}{
		"river":              {xy(-90, 100), xy(90, 100), afloat[:1]},
		"bridge":             {xy(-90, 4.4), xy(90, -4.4), onLand},
		"untagged crossing":  {xy(-90, 203.4), xy(90, 203.4), onLand},
		"ford on a track":    {xy(-90, 400), xy(90, 400), onLand},
		"ford at a point":    {xy(-90, 600), xy(90, 600), onLand},
		"tunnel":             {xy(-90, -200), xy(90, -200), onLand},
		"footbridge":         {xy(-90, 800), xy(90, 800), []terrain.Mobility{terrain.Foot, terrain.Amphibious}},
		"under the bridges":  {xy(0, -300), xy(0, 300), afloat},
		"under a footbridge": {xy(0, 700), xy(0, 900), afloat},
		"up a ford":          {xy(0, 300), xy(0, 500), afloat[:1]},
		"bridge's dry end":   {xy(80, 0), xy(80, 0), onLand},
		"ditch and culvert":  {xy(400, 0), xy(800, 0), onLand},
		"marsh":              {xy(-950, 50), xy(-750, 50), []terrain.Mobility{terrain.Foot, terrain.Tracked, terrain.Amphibious}},
		"building":           {xy(-600, 0), xy(-400, 0), nil},
		"courtyard":          {xy(-510, 0), xy(-490, 10), onLand},
		"edge of the map":    {xy(1990, 0), xy(2010, 0), nil},
	} {
		if got := whoCanGo(ground, c.a, c.b); !slices.Equal(got, c.want) {
			t.Errorf("%s: %v can go, want %v", name, got, c.want)
		}
	}
}

func TestRoadsClimbWhatTheLandForbids(t *testing.T) {
	for grade, want := range map[float64][]terrain.Mobility{
		0.3: onLand, 0.5: {terrain.Foot, terrain.Tracked, terrain.Amphibious}, 0.8: {terrain.Foot}, 1.2: nil,
	} {
		ground := field(t, func(p r2.Vec) float64 { return grade * p.X },
			terrain.Feature{Kind: terrain.KindRoad, Class: terrain.Track, Geometry: line(-500, -300, 500, 300)})
		if got := whoCanGo(ground, xy(0, 500), xy(0, 900)); !slices.Equal(got, want) {
			t.Errorf("%v can cross a slope of %v, want %v", got, grade, want)
		}
		if got := whoCanGo(ground, xy(-500, -300), xy(500, 300)); !slices.Equal(got, onLand) {
			t.Errorf("only %v can take a road up a slope of %v", got, grade)
		}
	}
}

func TestKerbsInFineDataStopNobodyButCliffsDo(t *testing.T) {
	for step, want := range map[float64][]terrain.Mobility{0.6: onLand, 5: nil} {
		g := sampled(origin, utm32, 0.5, 100, func(p r2.Vec) float64 { return math.Copysign(step/2, p.X) })
		ground := build(t, terrain.Source{Origin: origin, Grids: []terrain.Grid{g}})
		if got := whoCanGo(ground, xy(-15, 0), xy(15, 3)); !slices.Equal(got, want) {
			t.Errorf("%v can climb a step of %v m, want %v", got, step, want)
		}
	}
}

func TestLongEdgesFollowTheirParallel(t *testing.T) {
	center := geo.LatLon{Lat: 60, Lon: 180}
	ground := build(t, terrain.Source{
		Origin: center, Bounds: square(5000), Grids: []terrain.Grid{sampled(center, geo.CRS{}, 0.1, 9, level(0))},
		Features: []terrain.Feature{{Kind: terrain.KindSea, Geometry: orb.Ring{{177, 60}, {-177, 60}, {-177, 62}, {177, 62}}}},
	})
	if north, south := ground.Ground(xy(0, 5)).Surface, ground.Ground(xy(0, -5)).Surface; north != terrain.Water || south != terrain.Open {
		t.Errorf("%v lies north of the parallel, and %v south", north, south)
	}
}

// clutter scatters features of every kind, at every angle.
func clutter() []terrain.Feature {
	r := random()
	var features []terrain.Feature
	for i := range 900 {
		a := pointIn(r, square(2000))
		f := terrain.Feature{Kind: terrain.KindBuilding, Height: 3 + 20*r.Float64()}
		size := 40.0
		if i%3 == 0 {
			f.Kind, size = []terrain.Kind{terrain.KindWood, terrain.KindRoad, terrain.KindLake, terrain.KindMarsh}[i/3%4], 400
		}
		b, c := pointNear(r, a, size/4, size), pointNear(r, a, size/4, size)
		f.Geometry = orb.Ring(line(a.X, a.Y, b.X, b.Y, c.X, c.Y))
		if f.Kind == terrain.KindRoad {
			f.Class, f.Geometry = terrain.RoadClass(i%5), line(a.X, a.Y, b.X, b.Y, c.X, c.Y)
		}
		features = append(features, f)
	}
	return features
}

func TestPassableIsSymmetricAndAgreesWithAFineMarch(t *testing.T) {
	ground := field(t, func(p r2.Vec) float64 { return 3 * rough(p) }, clutter()...)
	r, passed, grazed := random(), 0, 0
	for i := range 4000 {
		m, a := onLand[i%4], pointIn(r, square(1700))
		b := pointNear(r, a, 0, []float64{60, 60, 300}[i%3])
		if i%5 == 0 {
			a, b = xy(math.Round(a.X), math.Round(a.Y)), xy(math.Round(a.X)+float64(i%3*20), math.Round(a.Y)+40)
		}
		got, marched := ground.Passable(m, a, b), true
		for s, n := 0.0, math.Ceil(geo.Distance(a, b)/0.25); s <= n && marched; s++ {
			p := geo.Lerp(a, b, s/n)
			marched = ground.Passable(m, p, p)
			if g := ground.Ground(p); marched && m.Pace(g.Surface, r2.Norm(g.Slope)) == 0 {
				t.Fatalf("%v can stand at %v but not move", m, p)
			}
		}
		switch {
		case got != ground.Passable(m, b, a) || got && !marched:
			t.Fatalf("%v from %v to %v: passable %v, marched %v", m, a, b, got, marched)
		case got:
			passed++
		case marched:
			grazed++
		}
	}
	if passed < 1000 || passed > 3500 || grazed > 8 {
		t.Errorf("%d passed, and %d more by the march alone", passed, grazed)
	}
}

func TestCoverFollowsTheFeaturesOutlines(t *testing.T) {
	ground := field(t, level(0), clutter()...)
	r := random()
	for _, s := range ground.Shapes() {
		outline := s.Lines[0]
		for range 100 {
			p := pointNear(r, outline.Along(r.Float64()*outline.Length()), 0, 10)
			if max(math.Abs(p.X), math.Abs(p.Y)) > 2000 {
				continue
			}
			surface, offset := ground.Ground(p).Surface, geo.Distance(p, outline.Nearest(p))
			within := s.Filled && geo.Area(outline).Contains(p)
			switch {
			case s.Kind == terrain.KindRoad && s.Class != terrain.Path && offset <= s.Width/2 && !ground.Passable(terrain.Wheeled, p, p),
				s.Kind == terrain.KindBuilding && within && (surface == terrain.Water || !surface.Graded() && surface != terrain.Building),
				s.Kind == terrain.KindLake && within && offset > 1.5 && !surface.Graded() && surface != terrain.Building,
				s.Kind == terrain.KindWood && within && offset > 5.7 && surface == terrain.Open:
				t.Fatalf("%v is %v, %.1f m from the outline of a %v", p, surface, offset, s.Kind)
			}
		}
	}
	for range 2000 {
		p := pointIn(r, square(2000))
		if ground.Ground(p).Surface != terrain.Open && !slices.ContainsFunc(ground.Shapes(), func(s terrain.Shape) bool {
			return s.Filled && geo.Area(s.Lines[0]).Contains(p) || geo.Distance(p, s.Lines[0].Nearest(p)) < 9
		}) {
			t.Fatalf("%v is %v, far from every feature", p, ground.Ground(p).Surface)
		}
	}
}

func TestViaductCarriesItsTrafficOverThoseBelow(t *testing.T) {
	valley := func(p r2.Vec) float64 { return 100 + 0.01*p.X - max(0, 30-math.Abs(p.X)/8) }
	ground := field(t, valley,
		terrain.Feature{Kind: terrain.KindRoad, Bridge: true, Geometry: line(-300, 0, 20, 0)},
		terrain.Feature{Kind: terrain.KindRoad, Bridge: true, Geometry: line(300, 0, 20, 0)},
		terrain.Feature{Kind: terrain.KindRoad, Class: terrain.Minor, Geometry: line(50, -300, 50, 300)})
	p := xy(50, 2)
	deck := ground.Ground(p)
	if math.Abs(deck.Height-100.5) > 0.01 || math.Abs(deck.Slope.X-0.01) > 1e-4 || deck.Surface != terrain.Bridge {
		t.Errorf("deck is %+v", deck)
	}
	if got := ground.Footing(geo.Raised(p, 100.4), new(terrain.Foothold)); got != deck {
		t.Errorf("on the deck, footing is %+v", got)
	}
	if got := ground.Footing(geo.Raised(p, valley(p)+0.2), new(terrain.Foothold)).Height; math.Abs(got-valley(p)) > 0.01 {
		t.Errorf("under the deck, footing is at %v m, want %v", got, valley(p))
	}
}

func TestNearestPassableFindsTheBank(t *testing.T) {
	ground := riverside(t)
	for _, c := range []struct {
		m          terrain.Mobility
		from, want r2.Vec
		slack      float64
	}{
		{terrain.Tracked, xy(90, 90), xy(90, 90), 0},
		{terrain.Tracked, xy(20, 100), xy(30, 100), 3},
		{terrain.Ship, xy(200, -900), xy(30, -900), 12},
		{terrain.Foot, xy(2150, 300), xy(2000, 300), 1},
	} {
		got, ok := ground.NearestPassable(c.m, c.from, 200)
		if !ok || !ground.Passable(c.m, got, got) || geo.Distance(c.from, got) > geo.Distance(c.from, c.want)+c.slack {
			t.Errorf("%v from %v: got %v, %v; want about %v", c.m, c.from, got, ok, c.want)
		}
	}
	if got, ok := ground.NearestPassable(terrain.Tracked, xy(0, 100), 20); ok {
		t.Errorf("found %v in midstream", got)
	}
}

func TestPaceFallsWithSlopeAndRoughGoing(t *testing.T) {
	m := terrain.Tracked
	if up, down := m.Pace(terrain.Road, 0.15), m.Pace(terrain.Road, -0.3); up != 0.5 || down != 0.85 {
		t.Errorf("pace is %v up a quarter of the limit, and %v down half of it", up, down)
	}
	paces := []float64{
		m.Pace(terrain.Road, 0), m.Pace(terrain.Open, 0), m.Pace(terrain.Open, -0.2), m.Pace(terrain.Open, 0.2),
		m.Pace(terrain.Wood, 0.2), m.Pace(terrain.Open, 0.61),
	}
	if slices.Reverse(paces); !slices.IsSorted(paces) || paces[0] != 0 || paces[1] == 0 || paces[5] != 1 {
		t.Errorf("paces, slowest first, are %v", paces)
	}
}

func TestFootholdChangesNoAnswer(t *testing.T) {
	source, err := generate.Country(generate.Options{Center: geo.LatLon{Lat: 50, Lon: 11.55}, Size: 4000, Seed: 3})
	if err != nil {
		t.Fatal(err)
	}
	ground, err := terrain.New(source)
	if err != nil {
		t.Fatal(err)
	}
	var hold terrain.Foothold
	for step := range 100_000 {
		// A spiral out through woods, villages and rivers, and off the map.
		metres := float64(step)
		p := r2.Scale(10*math.Sqrt(metres), geo.Angle(0.2*math.Sqrt(metres)).Direction())
		if got, want := ground.Footing(geo.Raised(p, 1e4), &hold), ground.Ground(p); got != want {
			t.Fatalf("at %.1f it gave %+v, want %+v", p, got, want)
		}
	}
}
