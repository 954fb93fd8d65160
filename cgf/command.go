package cgf

import (
	"time"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

// Command is a change to the world, as plain data. One that makes no sense is refused with an Alert, and changes nothing.
// A command that sets something about a unit sets it for its subordinates too.
type Command interface {
	apply(w *World) error
}

// Order queues tasks for a unit. With Replace, it first drops those that it has and halts, and no event comes of them.
type Order struct {
	Unit    UnitID
	Tasks   []Task
	Replace bool
	Ticket  uint32 // the latest order's comes back in Done or Failed
	Reason  string
	Source  string
}

// SetROE changes a unit's rules of engagement.
type SetROE struct {
	Unit UnitID
	ROE  ROE
}

// SetFormation changes a unit's formation from its next move on, and its spacing unless that is 0.
type SetFormation struct {
	Unit      UnitID
	Formation Formation
	Spacing   float64
}

// SetPosture changes the posture of those members of a unit that can take it.
type SetPosture struct {
	Unit    UnitID
	Posture Posture
}

// SetDifficulty changes those parts of a unit's difficulty that are given.
type SetDifficulty struct {
	Unit         UnitID
	Skill        *Skill
	OpeningRange *float64
	AimToMiss    *bool
}

// Send puts a message on the radio. It is Received after a delay, once the two are in range. One From 0 is the controller's,
// and arrives at once.
type Send struct {
	From, To      UnitID
	Subject, Body string // the world does not read them
}

// AddUnit brings in a unit that the scenario did not have. The world gives it and its entities the next free IDs.
type AddUnit struct{ Spec UnitSpec }

// Reinforce puts a reserve on the map.
type Reinforce struct{ Unit UnitID }

// RemoveUnit takes a unit off the map, back into reserve.
type RemoveUnit struct{ Unit UnitID }

// RemoveEntity takes one local entity off the map. It leaves its unit for good, unless it is the last: then the unit goes into reserve.
type RemoveEntity struct{ Entity EntityID }

// Place sets a unit down elsewhere at once, and keeps its tasks.
type Place struct {
	Unit    UnitID
	At      r2.Vec
	Heading *geo.Angle
}

// Revive undoes all damage to a unit.
type Revive struct{ Unit UnitID }

// Refill gives a unit its full ammunition and fuel.
type Refill struct{ Unit UnitID }

// Inflict damages a unit's members, or the one Entity if that is given.
type Inflict struct {
	Unit   UnitID
	Entity EntityID
	Damage Damage
}

// TestRound sends one round from nobody that hits Target, or else lands At a place.
type TestRound struct {
	Weapon catalog.WeaponID
	Target EntityID
	At     r2.Vec
}

// SetWeather changes the weather.
type SetWeather struct{ Weather Weather }

// Reseed changes the seed of all later draws, to branch a run.
type Reseed struct{ Seed uint64 }

// Reflect brings remote entities up to date, as of the start of the tick. The world carries them on from there.
type Reflect struct {
	Entities []Reflection
	// Smoothing is the time over which an entity glides to where it is said to be; with 0 it jumps.
	Smoothing time.Duration `cbor:",omitempty"`
	Clamp     bool          `cbor:",omitempty"` // land entities are put on our ground, whatever height they are said to have
}

// Reflection is the state of a remote entity. Its ID is that of an external unit's member, or else a visitor's.
type Reflection struct {
	_            struct{} `cbor:",toarray"`
	Entity       Entity   // the world sets its Unit and Remote
	Acceleration r3.Vec
	Steered      bool   // its velocity turns with its heading
	Marking      string // needed only in a visitor's first
}

// Forget removes remote entities that left or timed out. A Reflect may bring them back.
type Forget struct{ Entities []EntityID }

// RemoteShot is a shot by a remote entity. Shooter and Target are 0 where unknown.
type RemoteShot struct {
	Shot            ShotID // the network layer's own count, from FirstRemoteShot
	Shooter, Target EntityID
	Weapon          catalog.WeaponID
	From, At        r3.Vec
}

// FirstRemoteShot is the first ID for shots that come from the network.
const FirstRemoteShot ShotID = 1 << 31

// RemoteFire reports that a remote entity fired. It gives the shooter away.
type RemoteFire struct{ RemoteShot }

// RemoteDetonation reports where a remote round ended. The world assesses the damage to its own entities.
type RemoteDetonation struct {
	RemoteShot
	Result Result
}

// RemoteSmoke puts up, moves or ends a peer's smoke screen.
type RemoteSmoke struct {
	Key    uint64 // the network's name for it; not 0
	Center r3.Vec
	Radius float64
	Life   time.Duration // how long it stays with no further word; 0 ends it
}

// ReflectAggregates replaces the frame's aggregates.
type ReflectAggregates struct{ Aggregates []Aggregate }

// RemoteCollision reports that the remote entity Other ran into our Entity.
type RemoteCollision struct{ Entity, Other EntityID }

// RemoteService reports that the remote entity Other took a step in resupply or repair with our Entity.
type RemoteService struct {
	Entity, Other EntityID
	Step          ServiceStep
}
