package mapview

import (
	"math"
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/symbol"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

var (
	west, east, area = Item{UnitItem, 70}, Item{UnitItem, 5}, Item{GraphicItem, 3}
	triangle         = geo.Line{xy(0, 400), xy(800, 400), xy(0, 1000)}
)

// desk is a map being authored, at 4 m a pixel.
func desk(t *testing.T) stage {
	s := newStage(t, 800, 600)
	s.SetUnits([]Unit{{ID: 70, Parent: 9, At: xy(-400, 0), Placed: true}, {ID: 5, Parent: 9, At: xy(400, 0), Placed: true}, {ID: 9}})
	s.SetGraphics([]Graphic{{ID: 3, Shape: scenario.Area, Points: triangle}})
	s.look(r2.Vec{}, 4)
	return s
}

func TestClicksAndBoxesSelect(t *testing.T) {
	s := desk(t)
	var got []Item
	s.OnSelect = func(items []Item) { got = items }
	for i, step := range []struct {
		do   func()
		want []Item
	}{
		{func() { s.tap(xy(-400, 20), 0) }, []Item{west}},
		{func() { s.tap(xy(400, 404), fyne.KeyModifierShift) }, []Item{west, area}},
		{func() { s.tap(xy(-400, 0), fyne.KeyModifierShift) }, []Item{area}},
		{func() { s.tap(xy(-900, -900), 0) }, nil},
		{func() { s.drag(xy(600, -200), xy(-600, 600), fyne.KeyModifierShift) }, []Item{west, east}},
		{func() { s.key(fyne.KeyEscape) }, nil},
	} {
		if step.do(); !slices.Equal(got, step.want) {
			t.Errorf("step %d: got %v, want %v", i, got, step.want)
		}
	}
}

func TestDoubleAndRightClicksSayWhatWasHit(t *testing.T) {
	s := desk(t)
	var got []Item
	s.OnDoubleTap = func(p Pointer) { got = append(got, p.Item) }
	s.OnMenu = s.OnDoubleTap
	s.tap(xy(400, 0), 0)
	s.tap(xy(400, 0), 0)
	s.TappedSecondary(new(s.event(xy(-400, 0))))
	if !slices.Equal(got, []Item{east, west}) || !slices.Equal(s.Selection(), []Item{east}) {
		t.Errorf("got %v, with %v selected", got, s.Selection())
	}
}

func TestDragPansUnlessThingsMayBeMoved(t *testing.T) {
	s := desk(t)
	if s.drag(xy(400, 0), xy(600, 100), 0); s.Center() != xy(-200, -100) {
		t.Errorf("the centre is %v", s.Center())
	}
	var moves []Move
	s.OnMove = func(m Move) { moves = append(moves, m) }
	s.pull(xy(400, 0), xy(0, -400), 0)
	s.key(fyne.KeyEscape)
	s.DragEnd()
	s.drag(xy(400, 0), xy(600, 100), 0)
	if len(moves) != 1 || moves[0].Apply(xy(400, 0)) != xy(600, 100) || !slices.Equal(moves[0].Items, []Item{east}) {
		t.Errorf("got %v", moves)
	}
}

func TestKnobTurnsTheSelectionAboutItsMiddle(t *testing.T) {
	s := desk(t)
	var got Move
	s.OnMove = func(m Move) { got = m }
	s.Select(west, east)
	s.drag(s.handles()[0].at, xy(1000, 0), 0)
	if math.Abs(got.Turn.Degrees()-90) > 1e-6 || geo.Distance(got.Apply(xy(400, 0)), xy(0, -400)) > 1e-6 {
		t.Errorf("got %+v", got)
	}
}

func TestHandlesMoveAddAndRemoveCorners(t *testing.T) {
	s := desk(t)
	got := triangle
	s.OnReshape = func(id uint32, points geo.Line) {
		got = points
		s.SetGraphics([]Graphic{{ID: id, Shape: scenario.Area, Points: points}})
	}
	s.Select(area)
	s.drag(xy(800, 400), xy(800, 600), 0)
	s.drag(xy(0, 700), xy(-400, 700), 0)
	for _, corner := range []r2.Vec{xy(0, 400), xy(0, 1000)} { // the second must stay, or there would be no area
		s.tap(corner, 0)
		s.tap(corner, 0)
	}
	if want := (geo.Line{xy(800, 600), xy(0, 1000), xy(-400, 700)}); !slices.Equal(got, want) || triangle[1] != xy(800, 400) {
		t.Errorf("got %v, from %v", got, triangle)
	}
}

func TestEveryWayOfFinishingAnAreaGivesItsCorners(t *testing.T) {
	for name, finish := range map[string]func(stage){
		"enter":        func(s stage) { s.key(fyne.KeyReturn) },
		"double click": func(s stage) { s.tap(triangle[2], 0) },
		"right click":  func(s stage) { s.TappedSecondary(new(s.event(r2.Vec{}))) },
		"first corner": func(s stage) { s.tap(triangle[0], 0) },
	} {
		s := desk(t)
		var got geo.Line
		s.Draw(scenario.Area, Control, func(points geo.Line) { got = points })
		s.tap(triangle[0], 0)
		s.tap(xy(-800, 0), 0)
		s.key(fyne.KeyReturn) // too soon
		s.key(fyne.KeyBackspace)
		s.tap(triangle[1], 0)
		s.tap(triangle[2], 0)
		if finish(s); !slices.Equal(got, triangle) || s.tool.kind != NoTool {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestPickReportsOneClickUnlessCancelled(t *testing.T) {
	s := desk(t)
	var got []Pointer
	pick := func(p Pointer) { got = append(got, p) }
	s.Pick("", pick)
	s.key(fyne.KeyEscape)
	s.tap(xy(0, -400), 0)
	s.Pick("", pick)
	s.tap(xy(400, 8), 0)
	s.tap(xy(0, -800), 0)
	if len(got) != 1 || got[0].At != xy(400, 8) || got[0].Item != east {
		t.Errorf("got %v", got)
	}
}

func TestDropLandsOnlyOnTheMap(t *testing.T) {
	s := desk(t)
	corner := application().Driver().AbsolutePositionForObject(s.Map)
	s.DragOver(corner.AddXY(500, 200), symbol.Symbol{})
	if at, ok := s.Drop(corner.AddXY(500, 200)); !ok || at != xy(400, 400) {
		t.Errorf("got %v, %v", at, ok)
	}
	if _, ok := s.Drop(corner.AddXY(-5, 200)); ok {
		t.Error("it landed beside the map")
	}
}

func TestUnitsRangesTakeInItsSubordinates(t *testing.T) {
	s := newStage(t, 400, 400)
	s.SetFrame(company(), armoury)
	if got := s.forces.reaches(Item{UnitItem, 1}); !slices.Equal(got, []reach{{"Missile", 0, 4000}, {"Gun", 0, 3000}}) {
		t.Errorf("got %v", got)
	}
}

// ridge is a plain with a wall 20 m high that runs north through the origin.
func ridge(t *testing.T) *terrain.Terrain {
	crs := geo.CRS{Zone: 32}
	grid := terrain.Grid{CRS: crs, Origin: r2.Sub(crs.Project(meridian), xy(1500, 1500)), Step: xy(30, 30), Cols: 101, Rows: 101, Heights: make([]float32, 101*101)}
	for row := range 101 {
		grid.Heights[row*101+50] = 20
	}
	ground, err := terrain.New(terrain.Source{Origin: meridian, Grids: []terrain.Grid{grid}})
	if err != nil {
		t.Fatal(err)
	}
	return ground
}

func TestRidgeHidesWhatIsBehindItUntilTheEyeIsRaised(t *testing.T) {
	ground := ridge(t)
	if low, high := trace(ground, xy(-1000, 0), xy(1000, 0), 2), trace(ground, xy(-1000, 0), xy(1000, 0), 100); low.clear() || !low.seen[50] || !high.clear() {
		t.Errorf("clear from 2 m: %v; from 100 m: %v", low.clear(), high.clear())
	}
	s := newStage(t, 400, 400)
	s.SetTerrain(ground)
	s.ShowLayer(Grid, false)
	s.look(r2.Vec{}, 8)
	s.Use(Viewshed)
	s.tap(xy(-1000, 0), 0)
	lit := func(x int) bool {
		c := s.picture().RGBAAt(x, 250)
		return int(c.G) > int(c.B)+50
	}
	if !lit(130) || lit(330) {
		t.Error("the viewshed does not end at the ridge")
	}
	for range 4 {
		s.key(fyne.KeyPageUp)
	}
	if !lit(330) {
		t.Error("the far side is still dark from 100 m up")
	}
}
