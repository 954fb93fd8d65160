// Package situation shows a battle, live or recorded: the map, the order of battle, the event log, and why a unit acts as it does.
// Control and playback each feed a Board, and add their own panels to it.
package situation

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/ui/mapview"
	"github.com/opfor/opfor/ui/text"
)

// Board is the picture of one battle. It is for the UI goroutine. Its state outlives its widgets, which Build makes anew for a
// change of language.
type Board struct {
	Map *mapview.Map
	Log *Log
	Why *Why

	// OnChange is called when the user changes the selection or the viewpoint.
	OnChange func()
	// OnMenu is called for a right click, on the map or, with no place, in the order of battle. It may be nil.
	OnMenu func(at *r2.Vec, clicked mapview.Item, screen fyne.Position)

	catalog   *catalog.Catalog
	forces    forces
	selected  []cgf.UnitID
	viewpoint Viewpoint
	chooser   *widget.Select
	now       time.Duration
	fitted    bool
}

// Viewpoint is whose knowledge the map shows. The zero value is the truth.
type Viewpoint struct {
	Believed bool
	Side     cgf.SideID
	Unit     cgf.UnitID // with its subordinates; 0 for the whole side
}

// Includes reports whether what a unit knows is part of the picture.
func (v Viewpoint) Includes(roster *cgf.Roster, id cgf.UnitID) bool {
	return v.Believed && roster.Unit(id).Side == v.Side && (v.Unit == 0 || Within(roster, id, v.Unit))
}

// Within reports whether a unit is another, or is below it.
func Within(roster *cgf.Roster, id, superior cgf.UnitID) bool {
	for id > superior && int(id) <= len(roster.Units) {
		id = roster.Unit(id).Parent
	}
	return id == superior
}

// New returns a board with nobody on it. Call Build before anything else.
func New(ground *terrain.Terrain, equipment *catalog.Catalog, sides []cgf.Side, graphics []scenario.Graphic) *Board {
	b := &Board{Map: mapview.New(), Why: new(Why), catalog: equipment}
	b.forces = forces{board: b, roster: cgf.Roster{Sides: sides}}
	b.Log = newLog(b)
	b.Map.SetTerrain(ground)
	drawn := make([]mapview.Graphic, len(graphics))
	for i, g := range graphics {
		drawn[i] = mapview.Graphic{ID: uint32(i + 1), Name: g.Name, Shape: g.Shape, Points: g.Points}
	}
	b.Map.SetGraphics(drawn)
	b.Map.OnSelect = func(items []mapview.Item) {
		var units []cgf.UnitID
		seen := map[cgf.UnitID]bool{0: true}
		for _, item := range items {
			if id := b.UnitOf(item); !seen[id] {
				units, seen[id] = append(units, id), true
			}
		}
		b.adopt(units)
	}
	b.Map.OnMenu = func(p mapview.Pointer) { b.menu(&p.At, p.Item, p.Screen) }
	return b
}

func (b *Board) menu(at *r2.Vec, clicked mapview.Item, screen fyne.Position) {
	if b.OnMenu != nil {
		b.OnMenu(at, clicked, screen)
	}
}

// Build returns the board's widgets, with further tabs beside the map and below it.
func (b *Board) Build(beside, below []*container.TabItem) fyne.CanvasObject {
	views := []string{text.T("The truth")}
	for _, side := range b.Roster().Sides {
		views = append(views, text.F("What %s knows", side.Name))
	}
	chosen := 0
	if b.chooser != nil {
		chosen = b.chooser.SelectedIndex()
	}
	b.chooser = widget.NewSelect(append(views, text.T("What the selection knows")), nil)
	b.chooser.SetSelectedIndex(chosen)
	b.chooser.OnChanged = func(string) { b.changed() }
	b.Map.Refresh()

	left := container.NewBorder(b.chooser, nil, nil, nil, b.forces.build())
	right := container.NewAppTabs(append([]*container.TabItem{container.NewTabItem(text.T("Why"), b.Why.build())}, beside...)...)
	bottom := container.NewAppTabs(append([]*container.TabItem{container.NewTabItem(text.T("Events"), b.Log.build())}, below...)...)
	b.Log.raise = func() { bottom.SelectIndex(0) }
	middle := &container.Split{Leading: b.Map, Trailing: bottom, Offset: 0.74}
	rest := &container.Split{Horizontal: true, Leading: middle, Trailing: right, Offset: 0.72}
	return &container.Split{Horizontal: true, Leading: left, Trailing: rest, Offset: 0.17}
}

// Show draws a frame, with the shots and impacts that led to it. The contacts are those known from a viewpoint, which may be one
// that the user has just left.
func (b *Board) Show(frame *cgf.Frame, effects []cgf.Event, from Viewpoint, contacts []cgf.Contact) {
	b.now = frame.Time
	b.forces.update(frame)
	b.Log.setTime(b.now)
	if from.Believed {
		b.Map.SetKnowledge(&mapview.Knowledge{Side: from.Side, Contacts: contacts})
	} else {
		b.Map.SetKnowledge(nil)
	}
	b.Map.SetFrame(frame, b.catalog)
	b.Map.AddEvents(effects)
	if !b.fitted {
		b.fitted = true
		b.Map.FitAll()
	}
	if id := b.Unit(); int(id) > len(b.Roster().Units) {
		b.Select(0) // a reset has gone back to before it was added
	}
}

// mostEffects is how many shots and impacts are drawn for one frame.
const mostEffects = 2000

// AddEffect adds an event to those for Show, if it is one that the map draws and there is room.
func AddEffect(effects []cgf.Event, e *cgf.Event) []cgf.Event {
	if (e.Kind == cgf.Fired || e.Kind == cgf.Detonated) && len(effects) < mostEffects {
		return append(effects, *e)
	}
	return effects
}

// Foresee gives the roster that a recording ends with, so that the log can name those who have yet to come.
func (b *Board) Foresee(roster cgf.Roster) {
	b.forces.enrol(roster)
	b.forces.foreseen = true
}

// Roster returns that of the latest frame.
func (b *Board) Roster() *cgf.Roster { return &b.forces.roster }

// Entity returns what is known of an entity, which is blank for one that the roster lacks.
func (b *Board) Entity(id cgf.EntityID) cgf.EntityInfo {
	if n := b.forces.entries.Get(id); n > 0 {
		return b.forces.roster.Entities[n-1]
	}
	return cgf.EntityInfo{}
}

// UnitOf returns the unit that a thing on the map is, or belongs to. It is 0 for none.
func (b *Board) UnitOf(item mapview.Item) cgf.UnitID {
	switch item.Kind {
	case mapview.UnitItem:
		return cgf.UnitID(item.ID)
	case mapview.EntityItem:
		return b.Entity(cgf.EntityID(item.ID)).Unit
	default:
		return 0
	}
}

// Units returns the selected units.
func (b *Board) Units() []cgf.UnitID { return b.selected }

// Unit returns the first selected unit, or 0.
func (b *Board) Unit() cgf.UnitID {
	if len(b.selected) == 0 {
		return 0
	}
	return b.selected[0]
}

// Select selects one unit, or none for 0.
func (b *Board) Select(id cgf.UnitID) {
	if id == 0 {
		b.Map.Select()
		b.adopt(nil)
		return
	}
	b.Map.Select(mapview.Item{Kind: mapview.UnitItem, ID: uint32(id)})
	b.adopt([]cgf.UnitID{id})
}

func (b *Board) adopt(units []cgf.UnitID) {
	before := b.Unit()
	b.selected = units
	if b.Unit() != before {
		b.forces.highlight(b.Unit())
		b.Why.Show(nil, nil)
	}
	b.Log.selectionChanged()
	b.changed()
}

func (b *Board) changed() {
	switch chosen, roster := b.chooser.SelectedIndex(), b.Roster(); {
	case chosen == 0:
		b.viewpoint = Viewpoint{}
	case chosen <= len(roster.Sides):
		b.viewpoint = Viewpoint{Believed: true, Side: cgf.SideID(chosen - 1)}
	case b.Unit() != 0:
		b.viewpoint = Viewpoint{Believed: true, Side: roster.Unit(b.Unit()).Side, Unit: b.Unit()}
	}
	b.OnChange()
}

// Viewpoint returns whose knowledge the user has asked to see.
func (b *Board) Viewpoint() Viewpoint { return b.viewpoint }
