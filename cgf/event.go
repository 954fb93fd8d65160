package cgf

import (
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf/catalog"
)

// Event is something that happened. Its kind says which other fields are set.
type Event struct {
	Kind   EventKind
	Result Result
	Damage Damage
	Level  Level
	Remote bool // it came from the network, and is not to be sent there again
	Weapon catalog.WeaponID
	Tick   Tick
	Unit   UnitID   // whose event it is
	Other  UnitID   // the other unit concerned
	Entity EntityID // who acted
	Target EntityID // who was acted on
	Shot   ShotID
	Ticket uint32 // of the Order that it answers

	From, At r3.Vec
	Text     string // what
	Reason   string // why
	Source   string // FILE:LINE of the script or scenario that decided it, if any
}

// EventKind says what happened. Recordings store its word, not its number.
type EventKind uint8

// The kinds of event that the world raises.
const (
	// Fired: Entity of Unit fired Weapon, as Shot, From its muzzle towards At; at Target of Other, or at an area. Reason says why.
	Fired EventKind = iota
	// Detonated: that Shot, fired From there, ended At a place with a Result.
	Detonated
	// Damaged: Target of Unit, At a place, now has Damage. Entity of Other did it with Weapon and Shot, From there, if Shot is
	// not 0; otherwise Reason gives the cause, if known. For a Remote target the credit is inferred from the last hit on it.
	Damaged
	// Repaired: Target of Unit is intact again.
	Repaired
	// Appeared and Removed: Entity of Unit joined or left the frame after the start.
	Appeared
	Removed
	// Detected: Unit gained a contact on Target, believed At a place, or raised its Level. Its own Entity saw it, or Other reported it.
	Detected
	// Lost: Unit dropped its contact on Target, for a Reason.
	Lost
	// FiredOn: Unit came under direct fire, or air attack, after a lull.
	FiredOn
	AirAttack
	// Shelled: shells began to fall on Unit, At a place.
	Shelled
	// Stance: whether Unit is firing has changed. Text is "firing" or "not firing", and Reason says why.
	Stance
	// Ordered: Unit was given the tasks described in Text, for a Reason.
	Ordered
	// Done: Unit finished its queue of tasks. Failed: it gave up the task in Text, for a Reason, and dropped the rest.
	Done
	Failed
	// Received: a Send from Other reached Unit. Text is its subject, and Reason its body.
	Received
	// LowSupplies: Unit fell below a quarter of its "ammunition" or "fuel", as Text says.
	LowSupplies
	// Broken and Rallied: Unit's morale gave way, or came back.
	Broken
	Rallied
	// Succeeded: Unit lost its leader, and Entity (or the subordinate Other) took over.
	Succeeded
	// Eliminated: Unit, with its subordinates, has nothing left alive.
	Eliminated
	// Alert: something needs the controller's eye, as Text says: a stuck unit, a missing simulator, a refused command.
	Alert

	// The floors above raise the rest.

	// Transition: Unit entered the state in Text, for a Reason.
	Transition
	// Decision: a rule table chose the option in Text, for a Reason.
	Decision
	// Log: a script wrote Text.
	Log
	// ScriptError: Text went wrong at Source.
	ScriptError
	// Triggered: the scenario's trigger named in Text fired, for a Reason.
	Triggered
	// Objective: the objective named in Text was met or lost, as Reason says.
	Objective
	// Intervention: the controller did Text.
	Intervention
	// Bookmark: the controller named this moment Text.
	Bookmark
	// Ended: the exercise came to the result in Text, for a Reason.
	Ended

	// The world raises these two for the network, between Entity of Unit and the remote Target.

	// Collided: they ran into each other At a place.
	Collided
	// Serviced: Entity took the ServiceStep in Text.
	Serviced
)

// Result is how a round ended.
type Result uint8

// The results.
const (
	Missed Result = iota // struck the ground, or flew on past an aircraft
	Hit
	Burst      // a shell or mine, whose blast reaches all around
	SmokeBurst // a smoke shell, which harms nobody
)
