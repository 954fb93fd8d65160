package cgf

import (
	"slices"
	"time"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

// Frame is the truth at the end of a tick: all that a map, a recording or a network needs.
type Frame struct {
	Tick Tick
	Time time.Duration
	// Entities holds local and remote entities, wrecks and passengers included. The order changes only when one is added or removed.
	Entities  []Entity
	Smoke     []Cloud
	Obstacles []Obstacle
	Weather   Weather
	Roster    Roster
	// Aggregates are the units that peers show as a whole. The slice is replaced, and never written through.
	Aggregates []Aggregate `cbor:",omitempty"`
}

// Aggregate is a remote unit, as its own simulator sums it up. It is shown, but neither seen nor shot at.
type Aggregate struct {
	Name     string
	Force    Force
	Echelon  catalog.Echelon
	Domain   catalog.Domain
	Position r3.Vec // of its centre
	Heading  geo.Angle
	Strength int // entities, where it tells
}

// CopyTo makes dst a copy that outlives the next step, reusing its memory.
func (f *Frame) CopyTo(dst *Frame) {
	entities, smoke := append(dst.Entities[:0], f.Entities...), append(dst.Smoke[:0], f.Smoke...)
	*dst = *f
	dst.Entities, dst.Smoke, dst.Obstacles = entities, smoke, slices.Clone(f.Obstacles)
}

// Entity is what can be seen of one vehicle, aircraft, ship or soldier.
type Entity struct {
	_       struct{} `cbor:",toarray"`
	ID      EntityID
	Unit    UnitID // 0 for a visitor
	Type    catalog.TypeID
	Force   Force
	Damage  Damage
	Posture Posture
	Remote  bool // simulated elsewhere
	Mounted bool // inside a carrier, whose position it shares; it cannot be seen or shot

	Position r3.Vec // of its underside: metres on the map and above sea level
	Velocity r3.Vec // metres a second
	Attitude geo.Attitude
	TurnRate geo.Angle // of the heading, a second

	Turret     geo.Angle // from the nose, clockwise
	TurretRate geo.Angle // a second
	Gun        geo.Angle // elevation
}

// Alive reports whether the entity is not destroyed.
func (e *Entity) Alive() bool { return e.Damage != Destroyed }

// Force decides who fights whom. The values are those of DIS.
type Force uint8

// The forces.
const (
	Other Force = iota
	Friendly
	Opposing
	Neutral
)

// Hostile reports whether two forces fight each other.
func (f Force) Hostile(to Force) bool {
	return f == Friendly && to == Opposing || f == Opposing && to == Friendly
}

// Damage is what an entity has lost.
type Damage uint8

// The kinds of damage. A mobility kill and a firepower kill together destroy.
const (
	Intact Damage = iota
	MobilityKill
	FirepowerKill
	Destroyed
)

// Moves reports whether an entity so damaged can move.
func (d Damage) Moves() bool { return d&MobilityKill == 0 }

// Fires reports whether an entity so damaged can fire.
func (d Damage) Fires() bool { return d&FirepowerKill == 0 }

// Posture is how much of itself an entity shows.
type Posture uint8

// The postures. Kneeling and Prone are for soldiers and HullDown is for vehicles. Moving off ends HullDown and DugIn.
const (
	Upright Posture = iota
	Kneeling
	Prone
	HullDown
	DugIn
)

// Cloud is a smoke screen: a sphere that drifts with the wind, and blocks all but radar.
type Cloud struct {
	Center r3.Vec
	Radius float64 // metres
	Until  time.Duration
	Remote bool   `cbor:",omitempty"` // a peer made it
	Key    uint64 `cbor:",omitempty"` // the network's name for it, if a peer keeps it up to date
}

// Weather is the same over the whole play area.
type Weather struct {
	Visibility float64 // metres; 0 for no limit
	Rain       float64 // 0 for none, 1 for a downpour
	Wind       r2.Vec  // metres a second, the way it blows
}

// Obstacle is a minefield, or a barrier such as a ditch.
type Obstacle struct {
	Name    string
	Kind    ObstacleKind
	Parts   []geo.Area // a breach cuts a part in two
	Density float64    // a minefield's mines for each square metre
	Known   [4]bool    // by Force: who routes round it
}

// ObstacleKind says what an obstacle does.
type ObstacleKind uint8

// The kinds of obstacle.
const (
	Minefield ObstacleKind = iota // damages what crosses it
	Barrier                       // stops vehicles
)

// Roster names everything that has been in the world or may come. Its slices only grow and their items never change, so
// frames share them, and a reader need look only at what lies past the length that it last saw.
type Roster struct {
	Sides    []Side
	Units    []UnitInfo   // by UnitID - 1
	Entities []EntityInfo // in order of first mention
}

// Unit returns a unit's entry.
func (r *Roster) Unit(id UnitID) *UnitInfo { return &r.Units[id-1] }

// Side is one party to the exercise.
type Side struct {
	Name  string
	Force Force
}

// UnitInfo is what never changes about a unit.
type UnitInfo struct {
	ID, Parent UnitID
	Side       SideID
	Name       string
	Echelon    catalog.Echelon
	External   bool // simulated elsewhere
}

// EntityInfo is what never changes about an entity.
type EntityInfo struct {
	ID      EntityID
	Unit    UnitID // 0 for a visitor
	Type    catalog.TypeID
	Force   Force
	Name    string // for people, such as "1 Plt/2"
	Marking string // for the network: at most 11 ASCII characters
}
