package federate

import (
	"fmt"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

// ID names an entity or an event on the network. The zero value is none.
type ID struct{ Site, Application, Number uint16 }

// String returns SITE:APPLICATION:NUMBER.
func (id ID) String() string { return fmt.Sprintf("%d:%d:%d", id.Site, id.Application, id.Number) }

// key packs the ID for Go's fastest kind of map.
func (id ID) key() uint64 {
	return uint64(id.Site)<<32 | uint64(id.Application)<<16 | uint64(id.Number)
}

// Marking is an entity's name on the network. It ends at the first zero, if it has one.
type Marking [11]byte

// MarkingOf returns as much of a name as fits.
func MarkingOf(name string) (m Marking) {
	copy(m[:], name)
	return m
}

// String returns the name without its padding, and with a question mark for each byte that is not printable ASCII.
func (m Marking) String() string { return Text(m[:]) }

// MarshalText returns the same as String.
func (m Marking) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// folded is the form in which markings are matched, since people type them into each simulator.
func (m Marking) folded() string { return strings.ToUpper(m.String()) }

// The kinds and domains of an entity type that matter here.
const (
	KindPlatform = 1
	KindMunition = 2
	KindLifeForm = 3
	KindWeather  = 4

	DomainLand = 1
	DomainAir  = 2
)

// State is what the network says about an entity. Its rates are for each second of wire time.
type State struct {
	ID      ID
	Type    catalog.EntityType
	Marking Marking
	Force   cgf.Force
	Damage  cgf.Damage
	Posture cgf.Posture
	Gait    Gait // of a life form
	Frozen  bool // paused: not to be dead-reckoned
	Gone    bool // it has left the exercise

	// These are only sent.
	Unchanged         bool  // it is a heartbeat, and peers who heard the last have it right
	Dust              uint8 // the size of its dust cloud or wake, from 0 for none to 3
	Supplies, Repairs bool  // what it can do for others

	Motion Motion

	Turreted   bool
	Turret     geo.Angle // from the nose, clockwise
	TurretRate geo.Angle
	Gun        geo.Angle // elevation
}

// After dead-reckons one of our own states by so many seconds.
func (s State) After(t float64) State {
	if t > 0 && !s.Frozen {
		s.Motion, s.Turret = s.Motion.After(t), (s.Turret + s.TurretRate*geo.Angle(t)).Wrap()
	}
	return s
}

// name returns the marking, or for want of one the entity's application and number.
func (s *State) name() string {
	if marking := s.Marking.String(); marking != "" {
		return marking
	}
	return fmt.Sprintf("%d:%d", s.ID.Application, s.ID.Number)
}

// Gait is how a life form is to be animated.
type Gait uint8

// The gaits.
const (
	Standing Gait = iota
	Walking
	Running
)

// Shot is a round being fired or ending, as the network tells it.
type Shot struct {
	Detonation bool // it is the round's end
	Event      ID   // the same for a firing and its end
	Shooter    ID
	Target     ID
	Missile    ID // the entity that the round flies as, if any
	Munition   catalog.EntityType
	Warhead    Warhead
	Rounds     uint16

	Position r3.Vec  // ECEF: of the muzzle, or of the end
	Velocity r3.Vec  // ECEF
	Range    float64 // at firing: metres to the point of aim, or 0
	Offset   r3.Vec  // at the end: from the target's origin, in its body axes
	Outcome  Outcome // at the end
}

// Warhead is a kind of warhead, as SISO-REF-010 numbers them.
type Warhead uint16

// The warheads that are sent.
const (
	HighExplosive Warhead = 1000
	Smoke         Warhead = 2000
	Kinetic       Warhead = 5000
)

// Outcome is a detonation result, as SISO-REF-010 numbers them.
type Outcome uint8

// The outcomes that are told apart.
const (
	EntityImpact    Outcome = 1
	EntityProximate Outcome = 2
	GroundImpact    Outcome = 3
	Detonated       Outcome = 5
	Dud             Outcome = 6

	firstHit, lastHit   Outcome = 7, 10 // high-explosive hits of three sizes, and an armour-piercing one
	airHit              Outcome = 17
	firstKill, lastKill Outcome = 26, 30 // by fragments
	firstMiss, lastMiss Outcome = 31, 33 // failures of a missile
)
