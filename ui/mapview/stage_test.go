package mapview

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/generate"
	"github.com/opfor/opfor/terrain/geo"
)

var application = sync.OnceValue(test.NewApp)

// stage is a map in a window, with a mouse.
type stage struct {
	*Map
	width, height int
}

func newStage(t testing.TB, width, height int) stage {
	s := stage{New(), width, height}
	s.pacer.refresh = func() {} // tests draw when they choose
	w := application().NewWindow("")
	t.Cleanup(w.Close)
	w.SetPadded(false)
	w.SetContent(s.Map)
	w.Resize(fyne.NewSize(float32(width), float32(height)))
	return s
}

// look centres the map on a place, at so many metres a pixel.
func (s stage) look(at r2.Vec, scale float64) {
	s.camera.scale, s.camera.goal = scale, scale
	s.CenterOn(at)
}

// picture draws until all the tiles and labels have come.
func (s stage) picture() *image.RGBA {
	for busy := true; busy; time.Sleep(2 * time.Millisecond) {
		s.draw(s.width, s.height)
		for busy = s.painter.allowance < 0; s.rendering(); busy = true {
			time.Sleep(2 * time.Millisecond)
		}
	}
	return s.draw(s.width, s.height).(*image.RGBA)
}

func (s stage) rendering() bool {
	s.tiles.mu.Lock()
	defer s.tiles.mu.Unlock()
	return s.tiles.working
}

func (s stage) event(at r2.Vec) fyne.PointEvent {
	return fyne.PointEvent{Position: s.ToScreen(at), AbsolutePosition: s.ToScreen(at)}
}

func (s stage) hover(at r2.Vec) { s.MouseMoved(&desktop.MouseEvent{PointEvent: s.event(at)}) }

func (s stage) tap(at r2.Vec, held fyne.KeyModifier) {
	e := s.event(at)
	s.MouseDown(&desktop.MouseEvent{PointEvent: e, Button: desktop.MouseButtonPrimary, Modifier: held})
	s.Tapped(&e)
}

// pull starts a drag, which DragEnd ends.
func (s stage) pull(from, to r2.Vec, held fyne.KeyModifier) {
	a, b := s.event(from), s.event(to)
	s.MouseDown(&desktop.MouseEvent{PointEvent: a, Button: desktop.MouseButtonPrimary, Modifier: held})
	s.Dragged(&fyne.DragEvent{PointEvent: b, Dragged: fyne.NewDelta(b.Position.X-a.Position.X, b.Position.Y-a.Position.Y)})
}

func (s stage) drag(from, to r2.Vec, held fyne.KeyModifier) {
	s.pull(from, to, held)
	s.DragEnd()
}

func (s stage) key(name fyne.KeyName) { s.TypedKey(&fyne.KeyEvent{Name: name}) }

func (s stage) shown() (items []Item) {
	for _, k := range s.arrange().markers {
		items = append(items, k.item)
	}
	return items
}

func xy(x, y float64) r2.Vec { return r2.Vec{X: x, Y: y} }

func country(t testing.TB, o generate.Options) *terrain.Terrain {
	source, err := generate.Country(o)
	if err != nil {
		t.Fatal(err)
	}
	ground, err := terrain.New(source)
	if err != nil {
		t.Fatal(err)
	}
	return ground
}

var armoury = &catalog.Catalog{Equipment: []*catalog.Equipment{
	{Name: "Tank", Role: catalog.Tank, Motion: catalog.Tracked, Weapons: []catalog.Mount{{Weapon: &catalog.Weapon{Name: "Gun", Range: 3000}}}},
	{Name: "IFV", Role: catalog.IFV, Motion: catalog.Tracked, Weapons: []catalog.Mount{{Weapon: &catalog.Weapon{Name: "Missile", Range: 4000}}}},
}}

func emptyFrame() *cgf.Frame {
	return &cgf.Frame{Roster: cgf.Roster{Sides: []cgf.Side{{Name: "Blue", Force: cgf.Friendly}, {Name: "Red", Force: cgf.Opposing}}}}
}

// enlist adds a unit of so many vehicles, in a line eastwards at 80 m.
func enlist(f *cgf.Frame, side cgf.SideID, parent cgf.UnitID, vehicles int, at r2.Vec) cgf.UnitID {
	id := cgf.UnitID(len(f.Roster.Units) + 1)
	f.Roster.Units = append(f.Roster.Units, cgf.UnitInfo{ID: id, Parent: parent, Side: side, Name: fmt.Sprint(id, " Plt"), Echelon: catalog.Platoon})
	for i := range vehicles {
		e := cgf.Entity{ID: cgf.EntityID(len(f.Entities) + 1), Unit: id, Type: catalog.TypeID(id % 2), Force: f.Roster.Sides[side].Force}
		e.Position, e.Velocity.X, e.Attitude.Heading = geo.Raised(r2.Add(at, xy(80*float64(i), 0)), 0), 5, geo.Angle(id)
		f.Entities = append(f.Entities, e)
		f.Roster.Entities = append(f.Roster.Entities, cgf.EntityInfo{ID: e.ID, Unit: id, Type: e.Type, Force: e.Force, Name: fmt.Sprint(id, "/", i+1)})
	}
	return id
}

// melee scatters independent platoons of both sides, ten entities to the square kilometre. It returns the side of their square.
func melee(entities int) (*cgf.Frame, float64) {
	f, side, random := emptyFrame(), math.Sqrt(float64(entities)/10)*1000, rand.New(rand.NewPCG(1, 2))
	for range entities / 4 {
		enlist(f, cgf.SideID(random.IntN(2)), 0, 4, r2.Scale(side, xy(random.Float64()-0.5, random.Float64()-0.5)))
	}
	return f, side
}
