package federate

import (
	"math"
	"slices"
	"sync"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

// reorderWindow is how long a packet may plausibly be overtaken. A timestamp that goes back after a longer silence is taken for
// a restarted simulator's.
const reorderWindow = 2 * time.Second

// never is the wake time of a slot that needs no attention.
const never = time.Duration(math.MaxInt64)

// Remotes keeps what peers have said, and turns it into commands. Any goroutine may give it news; Commands, Refresh and Rewind
// are for the one that steps the world.
type Remotes struct {
	scene     Scene
	numbering *Numbering
	warnings  *Warnings
	centre    r3.Vec // of the map, in ECEF

	mu    sync.Mutex
	slots []slot
	wake  []time.Duration // for each slot, when Commands must next look at it; apart, so that the scan is quick
	seating
	equipment map[catalog.EntityType]match[catalog.TypeID]
	weapons   map[catalog.EntityType]match[catalog.WeaponID]
	volleys
	scenery
	tally Tally

	reflector
}

// slot is one of the world's remote entities, and the entity on the network that plays it.
type slot struct {
	state   State
	sent    time.Duration // the state's timestamp, past the hour
	heard   time.Duration // its arrival
	made    time.Duration // the wire time at which it was true
	expires time.Duration
	beating time.Duration  // when it would expire if it were not held
	entity  cgf.EntityID   // 0 for a visitor that has not been live yet
	kind    catalog.TypeID // what it is taken for

	live  bool // the network has it
	shown bool // the world has it
	seat
}

// Tally counts the remote entities, and the news that had no effect.
type Tally struct {
	Remote     int    // entities present now
	Stale      uint64 // states overtaken by a newer one
	Duplicates uint64 // shots told twice
	Absurd     uint64 // states and shots with impossible values, or far from the map
	Refused    uint64 // states and shots past a limit
	Filtered   uint64 // states and shots that the filter kept out
}

// Arrival says when news came.
type Arrival struct {
	Sent    time.Duration // its timestamp, past the hour by the sender's clock
	Heard   time.Duration // wire time
	Late    time.Duration // how long it was on its way, as far as is known; see PeerClock
	Timeout time.Duration // for a state: how long to wait for the next
	Held    bool          // for a state: there may never be another, and it stands until Release
}

// NewRemotes returns the table for a world whose present frame is given. Remote entities already in that frame, as in a resumed
// world, are forgotten unless the network still has them.
func NewRemotes(scene Scene, numbering *Numbering, warnings *Warnings, frame *cgf.Frame) *Remotes {
	r := &Remotes{
		scene: scene.agreed(), numbering: numbering, warnings: warnings, centre: scene.Map.Place(r3.Vec{}).ECEF,
		equipment: map[catalog.EntityType]match[catalog.TypeID]{},
		weapons:   map[catalog.EntityType]match[catalog.WeaponID]{},
	}
	r.lastShot = max(scene.LastRemoteShot, cgf.FirstRemoteShot-1)
	r.seatRoster(&frame.Roster)
	r.Rewind(frame)
	return r
}

// Tally returns the counts so far.
func (r *Remotes) Tally() Tally {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.tally
}

// Update takes in an entity's state. Only platforms and life forms reach the world.
func (r *Remotes) Update(s *State, at Arrival) {
	if !s.Gone && s.Type.Kind != KindPlatform && s.Type.Kind != KindLifeForm {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	i, known := r.byID[s.ID.key()]
	if known && Overtaken(at, r.slots[i].sent, r.slots[i].heard) {
		if at.Held && r.slots[i].live {
			r.slots[i].expires = never
		}
		r.tally.Stale++
		return
	}
	unwanted := !s.Gone && !r.wanted(s.ID, s.Force, s.Motion.Position)
	if unwanted {
		r.tally.Filtered++
	}
	if s.Gone || unwanted {
		if known {
			r.slots[i].sent, r.slots[i].heard = at.Sent, at.Heard
			r.drop(i, at.Heard)
		}
		return
	}
	if s.Frozen {
		s.Motion.Algorithm, s.TurretRate = Static, 0
	}
	s.Motion.trim()
	if !r.plausible(s) {
		r.tally.Absurd++
		r.warnings.Addf("ignoring states from %d:%d that have impossible values or lie over %.0f km from the map", s.ID.Site, s.ID.Application, maxDistance/1000)
		return
	}
	if !known || r.slots[i].unsettled(s) {
		if i, known = r.seatFor(s, at.Heard); !known {
			r.tally.Refused++
			return
		}
	}
	slot := &r.slots[i]
	if s.Type != slot.state.Type {
		slot.kind = r.kindOf(slot, s.Type)
	}
	if !slot.live || slot.state.ID != s.ID {
		slot.expires, slot.beating = 0, 0
	}
	if at.Held {
		slot.expires = never
	} else if slot.beating = at.Heard + at.Timeout; slot.expires != never {
		slot.expires = slot.beating
	}
	slot.state, slot.sent, slot.heard = *s, at.Sent, at.Heard
	slot.made = at.Heard - at.Late
	r.setLive(i, true)
}

// Last returns an entity's latest state, for a protocol that sends only the parts that change.
func (r *Remotes) Last(id ID) (s State, known bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i, known := r.byID[id.key()]; known && r.slots[i].live {
		return r.slots[i].state, true
	}
	return s, false
}

// wanted reports whether the filter lets an entity in.
func (r *Remotes) wanted(id ID, force cgf.Force, ecef r3.Vec) bool {
	f := &r.scene.Filter
	return !f.ignores(id) && (len(f.Forces) == 0 || slices.Contains(f.Forces, force)) && f.covers(ecef)
}

// Overtaken reports whether a state that is arriving is older than the last, which was sent and heard at the times given.
func Overtaken(at Arrival, sent, heard time.Duration) bool {
	behind := (sent - at.Sent + time.Hour) % time.Hour
	return behind > 0 && behind < time.Hour/2 && at.Heard-heard < reorderWindow
}

// Release ends the hold on an entity. It goes after a time, or later if its heartbeats still come by another wire.
func (r *Remotes) Release(id ID, now, after time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	i, known := r.byID[id.key()]
	if !known || !r.slots[i].live {
		return
	}
	if until := max(now+after, r.slots[i].beating); until > now {
		r.slots[i].expires, r.wake[i] = until, 0
	} else {
		r.drop(i, now)
	}
}

// drop takes an entity off the network. Its slot is kept a while, against states that its leaving overtook.
func (r *Remotes) drop(i int32, now time.Duration) {
	if r.slots[i].expires == never {
		r.slots[i].expires = now + Heartbeat
	}
	r.setLive(i, false)
}

// setLive records whether the network has a slot's entity, and has Commands look at it.
func (r *Remotes) setLive(i int32, live bool) {
	if slot := &r.slots[i]; live && !slot.live {
		r.tally.Remote++
	} else if !live && slot.live {
		r.tally.Remote--
	}
	r.slots[i].live, r.wake[i] = live, 0
}

// networkID returns the name on the network of a remote entity, or none.
func (r *Remotes) networkID(entity cgf.EntityID) ID {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := r.byEntity.Get(entity) - 1; i >= 0 && r.slots[i].entity == entity {
		return r.slots[i].state.ID
	}
	return ID{}
}

// The most that is believed. Rates leave room for a peer that runs many times faster than the wall clock.
const (
	maxDistance     = 2000e3 // metres from the map's origin
	minRadius       = 6340e3 // metres from the earth's centre: below any sea bed
	maxSpeed        = 100e3  // metres a second
	maxAcceleration = 1e6    // metres a second, each second
	maxAngle        = 1000   // radians, or radians a second
)

// plausible, like nearby, is written so that NaN fails it.
func (r *Remotes) plausible(s *State) bool {
	m := &s.Motion
	angles := r3.Vec{X: float64(m.Orientation.Psi), Y: float64(m.Orientation.Theta), Z: float64(m.Orientation.Phi)}
	turret := r3.Vec{X: float64(s.Turret), Y: float64(s.TurretRate), Z: float64(s.Gun)}
	return r.nearby(m.Position) && within(m.Velocity, maxSpeed) && within(m.Acceleration, maxAcceleration) &&
		within(m.AngularVelocity, maxAngle) && within(angles, maxAngle) && within(turret, maxAngle)
}

func (r *Remotes) nearby(ecef r3.Vec) bool {
	return within(r3.Sub(ecef, r.centre), maxDistance) && !within(ecef, minRadius)
}

func within(v r3.Vec, length float64) bool { return r3.Norm2(v) <= length*length }

// match is the catalogue's nearest entry to a type.
type match[T any] struct {
	id    T
	exact bool
}

// maxMatches bounds the memory of types, which a peer can invent without end.
const maxMatches = 4096

func remember[T any](matches map[catalog.EntityType]match[T], t catalog.EntityType, m match[T]) {
	if len(matches) == maxMatches {
		clear(matches)
	}
	matches[t] = m
}

// kindOf returns the equipment that an entity of a type is taken for.
func (r *Remotes) kindOf(s *slot, t catalog.EntityType) catalog.TypeID {
	m, seen := r.equipment[t]
	if !seen {
		equipment, exact := r.scene.Catalog.NearestEquipment(t)
		if mapped := r.scene.Types.equipmentOf(r.scene.Catalog, t); mapped != nil {
			equipment, exact = mapped, true
		}
		m = match[catalog.TypeID]{equipment.ID, exact}
		remember(r.equipment, t, m)
	}
	if m.exact {
		return m.id
	}
	if s.member != nil {
		m.id = s.member.Type // the scenario knows better than a guess
	}
	if !seen {
		r.warnings.Addf("entity type %v is not in the catalogue; taking it for %s", t, r.scene.Catalog.Equipment[m.id].Name)
	}
	return m.id
}

// weaponOf returns the weapon that a munition is taken for.
func (r *Remotes) weaponOf(t catalog.EntityType) *catalog.Weapon {
	m, seen := r.weapons[t]
	if !seen {
		weapon, exact := r.scene.Catalog.NearestWeapon(t)
		if mapped := r.scene.Types.weaponOf(r.scene.Catalog, t); mapped != nil {
			weapon, exact = mapped, true
		}
		m = match[catalog.WeaponID]{weapon.ID, exact}
		remember(r.weapons, t, m)
		if !exact {
			r.warnings.Addf("munition type %v is not in the catalogue; taking it for %s", t, weapon.Name)
		}
	}
	return r.scene.Catalog.Weapons[m.id]
}

func (r *Remotes) onMap(ecef r3.Vec) geo.Place { return r.scene.Map.PlaceOfECEF(ecef) }
