package mapview

import (
	"image"
	"image/color"
	"math"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/generate"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/terrain/render"
)

var meridian = geo.LatLon{Lat: 50, Lon: 9} // the middle of UTM zone 32

// company is two Blue platoons a kilometre apart, as units 2 and 3 of unit 1, and a Red platoon, unit 4, far to the north.
func company() *cgf.Frame {
	f := emptyFrame()
	commander := enlist(f, 0, 0, 0, r2.Vec{})
	enlist(f, 0, commander, 4, xy(-500, 0))
	enlist(f, 0, commander, 4, xy(500, 0))
	enlist(f, 1, 0, 4, xy(0, 3000))
	return f
}

func TestEntitiesCollapseUpTheHierarchyAsTheMapZoomsOut(t *testing.T) {
	s := newStage(t, 800, 600)
	s.SetFrame(company(), armoury)
	if s.look(r2.Vec{}, 2); len(s.shown()) != 8 || s.shown()[0] != (Item{EntityItem, 1}) {
		t.Errorf("from close by: %v", s.shown())
	}
	for scale, want := range map[float64][]Item{16: {{UnitItem, 2}, {UnitItem, 3}, {UnitItem, 4}}, 128: {{UnitItem, 1}, {UnitItem, 4}}} {
		if s.look(r2.Vec{}, scale); !slices.Equal(s.shown(), want) {
			t.Errorf("at %v m: got %v, want %v", scale, s.shown(), want)
		}
	}
	if s.Select(Item{EntityItem, 1}); !s.arrange().markers[0].chosen {
		t.Error("the unit that holds the selected entity is not marked")
	}
	if s.ShowLayer(Grouping, false); len(s.shown()) != 12 {
		t.Errorf("ungrouped: %v", s.shown())
	}
}

func TestUnitStandsAmongItsSurvivors(t *testing.T) {
	s, f := newStage(t, 800, 600), company()
	f.Entities[0].Damage, f.Entities[1].Damage = cgf.Destroyed, cgf.Destroyed
	s.SetFrame(f, armoury)
	if at, _ := s.Locate(Item{UnitItem, 2}); at != xy(-300, 0) {
		t.Errorf("it is at %v", at)
	}
	if got := s.forces.describe(s.forces.find(Item{UnitItem, 1})); got != "1 Plt  ·  6 / 8" {
		t.Errorf("the company is described as %q", got)
	}
}

func TestPeersAggregateIsAUnitThatCanBePointedAt(t *testing.T) {
	s, f := newStage(t, 400, 400), emptyFrame()
	f.Aggregates = []cgf.Aggregate{{Name: "2 Bn", Force: cgf.Opposing, Echelon: catalog.Battalion, Strength: 31}}
	s.SetFrame(f, armoury)
	s.hover(r2.Vec{})
	s.picture()
	p := s.forces.find(s.mouse.over)
	if p == nil || !p.symbol.Unit || len(s.layout.tags) != 1 || s.forces.describe(p) != "2 Bn  ·  31  ·  simulated elsewhere" {
		t.Errorf("got %+v, with labels %v", p, s.layout.tags)
	}
}

func TestKnowledgeGivesNothingAway(t *testing.T) {
	s, f := newStage(t, 800, 600), company()
	f.Obstacles = []cgf.Obstacle{{Parts: []geo.Area{{xy(0, 0), xy(900, 900), xy(0, 900)}}, Known: [4]bool{cgf.Opposing: true}}}
	s.SetFrame(f, armoury)
	s.look(r2.Vec{}, 16)
	s.ShowLayer(Tracks, true)
	s.SetKnowledge(&Knowledge{Contacts: []cgf.Contact{
		{Entity: 9, Level: cgf.Spotted, Position: xy(900, 2000)},
		{Entity: 9, Level: cgf.Recognized, Role: catalog.Tank, Position: xy(100, 2000)},
	}})
	s.AddEvents([]cgf.Event{{Kind: cgf.Fired, Unit: 4, Other: 2, From: f.Entities[8].Position}})
	if at, _ := s.Locate(Item{ContactItem, 9}); at != xy(100, 2000) || len(s.shown()) != 3 {
		t.Errorf("the contact is at %v, among %v", at, s.shown())
	}
	if _, found := s.Locate(Item{UnitItem, 4}); found {
		t.Error("the enemy can be located")
	}
	believed := slices.Clone(s.picture().Pix)
	f.Entities, f.Obstacles = f.Entities[:8], nil
	s.ClearEvents()
	if s.SetFrame(f, armoury); !slices.Equal(believed, s.picture().Pix) {
		t.Error("the picture depends on the truth about the enemy")
	}
}

func TestZoomKeepsThePlaceUnderThePointer(t *testing.T) {
	s := newStage(t, 800, 600)
	s.look(r2.Vec{}, 8)
	pointer := fyne.NewPos(100, 450)
	for range 2 {
		s.Scrolled(&fyne.ScrollEvent{PointEvent: fyne.PointEvent{Position: pointer}, Scrolled: fyne.NewDelta(0, 25)})
	}
	s.camera.advance(time.Now().Add(zoomTime))
	if got := s.ToMap(pointer); geo.Distance(got, xy(-2400, -1200)) > 0.01 || s.camera.scale != 4 {
		t.Errorf("the pointer is over %v, at %v m a pixel", got, s.camera.scale)
	}
}

func difference(a, b color.RGBA) float64 {
	return math.Abs(float64(a.R)-float64(b.R)) + math.Abs(float64(a.G)-float64(b.G)) + math.Abs(float64(a.B)-float64(b.B))
}

func TestTilesJoinIntoThePictureOfTheWhole(t *testing.T) {
	s, ground := newStage(t, 700, 600), country(t, generate.Options{Center: meridian, Size: 5000, Seed: 2})
	s.SetTerrain(ground)
	s.ShowLayer(Grid|Places|Layer(render.Contours), false)
	s.look(xy(200, -100), 4)
	style := render.Style{Dark: s.painter.dark, Hidden: render.Contours | render.PlaceNames}
	got, want := s.picture(), style.Map(ground, render.View{Bounds: r2.NewBox(-1200, -1300, 1600, 1100), Width: 700, Height: 600})
	unlike := 0
	for i := range 700 * 550 { // above the scale bar
		if difference(got.RGBAAt(i%700, i/700), want.RGBAAt(i%700, i/700)) > 12 {
			unlike++
		}
	}
	if unlike > 700*550/200 {
		t.Errorf("%d pixels differ", unlike)
	}
}

func TestGridLinesAreWholeKilometresOfUTM(t *testing.T) {
	s, ground := newStage(t, 400, 400), country(t, generate.Options{Center: geo.LatLon{Lat: 50, Lon: 11.99}, Size: 6000, Flat: true})
	s.SetTerrain(ground)
	s.look(r2.Vec{}, 10)
	picture := s.picture()
	inked := func(at geo.LatLon) bool {
		p := s.ToScreen(ground.Map().Project(at))
		return difference(picture.RGBAAt(int(p.X), int(p.Y)), picture.RGBAAt(int(p.X)+9, int(p.Y))) > 15
	}
	for _, side := range []float64{-600, 1400} { // in zones 32 and 33
		on := ground.Map().Unproject(xy(side, 0)).UTM()
		on.Easting, on.Northing = math.Round(on.Easting/1000)*1000, math.Round(on.Northing/1000)*1000+300
		off := on
		if off.Easting += 200; !inked(on.LatLon()) || inked(off.LatLon()) {
			t.Errorf("the line is not at %v", on)
		}
	}
}

func TestReadoutGivesGridReferenceAndHeight(t *testing.T) {
	s := newStage(t, 800, 600)
	s.SetTerrain(country(t, generate.Options{Center: meridian, Size: 2000, Flat: true}))
	s.hover(xy(0.3, 0))
	// 50° N on a central meridian has the northing 5,538,630.7.
	if got, want := s.controls.readout.Text, "32UNA 00000 38630     50.00000, 9.00000     0 m"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMapAtRestAsksForNoFrames(t *testing.T) {
	s := newStage(t, 400, 400)
	var frames atomic.Int32
	s.pacer.refresh = func() { frames.Add(1) }
	s.SetTerrain(country(t, generate.Options{Center: meridian, Size: 2000, Flat: true}))
	s.SetFrame(company(), armoury)
	s.picture()
	waiting := func() bool {
		s.pacer.mu.Lock()
		defer s.pacer.mu.Unlock()
		return s.pacer.waiting
	}
	for waiting() || frames.Load() == 0 {
		time.Sleep(time.Millisecond)
	}
	s.hover(xy(0, -900))
	if s.draw(400, 400); waiting() || s.rendering() {
		t.Error("it asked for more")
	}
}

func TestAnyZoomAndPixelRatioCanBeDrawn(t *testing.T) {
	s, f := newStage(t, 400, 400), company()
	f.Smoke = []cgf.Cloud{{Radius: 60}}
	s.SetFrame(f, armoury)
	s.SetGraphics([]Graphic{{}, {Name: "\n", Shape: "line", Style: Barrier, Width: 50, Points: geo.Line{xy(-1e6, 0), xy(0, 0), xy(0, 0)}}})
	s.Use(WeaponRange)
	s.Select(Item{UnitItem, 1}, Item{UnitItem, 99}, Item{EntityItem, 99})
	for _, pixels := range []int{1, 400, 601} {
		for scale := nearest; scale < 1e4; scale *= 4 {
			s.look(r2.Vec{}, scale)
			picture := s.draw(pixels, pixels).(*image.RGBA)
			if picture.Rect.Dx() != pixels || !picture.Opaque() {
				t.Fatalf("%d pixels at %v m: the picture is %v, or has holes", pixels, scale, picture.Rect)
			}
		}
	}
}
