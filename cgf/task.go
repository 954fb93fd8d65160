package cgf

import (
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/terrain/route"
)

// Task is one step in a unit's queue. Its kind says which other fields count; those left zero take sensible defaults.
// The world never writes through its slices and pointers.
type Task struct {
	Kind   TaskKind
	Path   geo.Line // one point, or several
	Area   geo.Area
	Facing *r2.Vec // a place to face
	Unit   UnitID
	Target EntityID // one of the unit's contacts

	// How to travel, for every task that does.
	Speed     float64  // metres a second
	Altitude  *float64 // aircraft: metres above the ground; 0 lands a helicopter
	Formation Formation
	Mode      route.Mode // a concealed route hides from Facing and from the unit's contacts
	Reverse   bool

	Stance   terrain.Stance
	Radius   float64 // metres
	Duration time.Duration
	Rounds   int // for each gun
}

// TaskKind says what a task does. Each ends in done, or in failed with a reason. Given to a unit that has only subordinates,
// a task passes to each of them, and those that travel keep their places within the whole.
type TaskKind uint8

// The kinds of task.
const (
	// Move goes through the points of Path. It is done when every member that can move has arrived.
	Move TaskKind = iota
	// Follow keeps Radius behind Unit. It is done after Duration, if given, or else once Unit has travelled, has finished its
	// tasks and has been caught up. It fails if Unit is lost, or stays put for ten minutes.
	Follow
	// Hold halts, and is done once stopped and Duration has passed.
	Hold
	// Wait is done after Duration.
	Wait
	// Face turns every member towards Facing.
	Face
	// TakeCover sends each member to the best position of Stance within Radius, against Facing or else the nearest contact.
	TakeCover
	// Occupy moves to the end of Path and there takes cover, in positions that see Facing unless Stance says otherwise.
	Occupy
	// Engage fights Target, or the contacts in Area, or any, whatever the rules of engagement, and closes in on those that it cannot
	// shoot from where it is. It is done when none is left, or after Duration, and fails if it knows of none or cannot harm them.
	Engage
	// Suppress fires the unit's own weapons at the ground within Radius of Path's point, for Duration or for Rounds.
	Suppress
	// CallForFire has Unit, or else the side's nearest free guns in range, shell Path's point or the contact Target with Rounds
	// each. It is done when they have fired.
	CallForFire
	// Smoke throws the unit's grenades; or, given a point in Path, has its own or others' guns screen it.
	Smoke
	// Breach clears a lane through the obstacle that lies between the unit and Path's point.
	Breach
	// Mount walks to the carriers of Unit and boards them.
	Mount
	// Dismount leaves the carriers or, given to carriers, unloads their passengers.
	Dismount
	// Resupply goes to Unit, or to the side's nearest supplies, and refills and repairs. Given to suppliers, it serves Unit.
	Resupply
	// Orbit circles Path's point at Radius for Duration, or for one lap.
	Orbit
)

// Formation is how a unit's members keep station.
type Formation uint8

// The formations. In a task, DefaultFormation means the unit's own; for a unit, column for wheels and wedge for the rest.
const (
	DefaultFormation Formation = iota
	Column
	Line
	Wedge
	EchelonLeft
	EchelonRight
	Vee
)

// ROE is a unit's rules of engagement.
type ROE uint8

// The rules of engagement.
const (
	WeaponsFree ROE = iota
	ReturnFire
	WeaponsHold
)

// Skill is how well a unit's crews spot, shoot and stand up to fire.
type Skill uint8

// The skill levels.
const (
	Regular Skill = iota
	Novice
	Veteran
	Elite
)
