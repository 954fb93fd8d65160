package mapview

import (
	"fyne.io/fyne/v2"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/symbol"
	"github.com/opfor/opfor/terrain/geo"
)

// Item is something on the map that can be pointed at and selected.
type Item struct {
	Kind Kind
	ID   uint32
}

// Kind says what an item's ID numbers.
type Kind uint8

// The kinds of item.
const (
	NoItem        Kind = iota
	UnitItem           // a cgf.UnitID, or the ID of an authored Unit
	EntityItem         // a cgf.EntityID
	ContactItem        // the cgf.EntityID that the contact is of
	GraphicItem        // the ID of a Graphic
	AggregateItem      // an index into the frame's Aggregates
)

// Pointer is where the mouse is, and what is under it.
type Pointer struct {
	At     r2.Vec
	Item   Item
	Screen fyne.Position // in the window, as a pop-up menu needs
}

// Move is a drag of the selection: a turn about a pivot, or a shift.
type Move struct {
	Items        []Item
	Pivot, Shift r2.Vec
	Turn         geo.Angle // clockwise
}

// Apply returns where a position goes.
func (m Move) Apply(p r2.Vec) r2.Vec { return r2.Add(r2.Rotate(p, -float64(m.Turn), m.Pivot), m.Shift) }

// Unit is a unit being authored.
type Unit struct {
	ID, Parent uint32 // the caller's own; 0 is none
	Name       string
	Symbol     symbol.Symbol
	At         r2.Vec
	Placed     bool // At is set; otherwise it stands among its subordinates, or nowhere
	Heading    geo.Angle
	Members    []Member // shown in its place from close by
	Range      float64  // metres that its longest weapon reaches
	Faint      bool     // as for a reserve
	Faulty     bool
}

// Member is one entity of an authored unit.
type Member struct {
	Role catalog.Role
	At   r2.Vec
}

// Graphic is a named point, line or area.
type Graphic struct {
	ID     uint32 // the caller's own
	Name   string
	Shape  scenario.Shape
	Points geo.Line
	Style  Style
	Width  float64 // metres across a line; 0 for a plain stroke
	Faulty bool
}

// Style says what a graphic stands for.
type Style uint8

// The styles.
const (
	Control Style = iota // a control point, phase line or area
	Axis                 // a route, which has a direction
	Minefield
	Barrier
	Road
	Wood
	Water
	Building
)

// Knowledge is what a side, or one of its units, knows of the enemy.
type Knowledge struct {
	Side     cgf.SideID
	Contacts []cgf.Contact // of several on one entity, the best known and then the latest is shown
}

// Path is where something is going, or has been.
type Path struct {
	Force  cgf.Force
	Points geo.Line
}
