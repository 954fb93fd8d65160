package federate

import (
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
)

const (
	// maxShots bounds both the shots that wait for a tick, and each generation of those remembered.
	maxShots = 100_000
	// shotMemory is the least that a shot is remembered for, short of a flood: longer than a shell flies.
	shotMemory = 3 * time.Minute
)

// volleys pairs remote firings with their ends, and knows those that it has heard before.
type volleys struct {
	shots    []cgf.Command // waiting for a tick
	lastShot cgf.ShotID

	heard  recent[telling, struct{}]
	flying recent[round, flight]
}

// round is what a firing and its end have in common.
type round struct{ event, shooter ID }

// roundOf leaves out the event's application where the shooter is known, since HLA does not carry it and DIS does.
func roundOf(s *Shot) round {
	if s.Shooter != (ID{}) {
		return round{ID{Number: s.Event.Number}, s.Shooter}
	}
	return round{event: s.Event}
}

// telling is the same for two reports only if they are of the same thing. An event ID is not enough: it wraps round, the rounds
// of a burst may share one, and some peers leave it at zero.
type telling struct {
	round
	detonation bool
	target     ID
	position   r3.Vec
	sent       time.Duration // only where the event has no number
}

type flight struct {
	shot   cgf.ShotID
	muzzle r3.Vec
	ended  bool // its end overtook its firing
}

// recent is a map that forgets, a generation at a time.
type recent[K comparable, V any] struct {
	young, old map[K]V
	born       time.Duration
}

func (m *recent[K, V]) get(key K) (V, bool) {
	if value, ok := m.young[key]; ok {
		return value, true
	}
	value, ok := m.old[key]
	return value, ok
}

func (m *recent[K, V]) put(key K, value V, now time.Duration) {
	if m.young == nil || len(m.young) >= maxShots || now-m.born > shotMemory {
		m.young, m.old, m.born = map[K]V{}, m.young, now
	}
	m.young[key] = value
}

func (m *recent[K, V]) remove(key K) {
	delete(m.young, key)
	delete(m.old, key)
}

// Shoot takes in a firing or a detonation. Each has its effect without the other, and none if it has been heard before.
func (r *Remotes) Shoot(s *Shot, at Arrival) {
	r.mu.Lock()
	defer r.mu.Unlock()
	told := telling{round: roundOf(s), detonation: s.Detonation, target: s.Target, position: s.Position}
	if s.Event.Number == 0 {
		told.sent = at.Sent
	}
	_, repeated := r.heard.get(told)
	switch {
	case !r.nearby(s.Position):
		r.tally.Absurd++
		r.warnings.Addf("ignoring shots from %d:%d that lie deep underground or over %.0f km from the map", s.Event.Site, s.Event.Application, maxDistance/1000)
	case r.scene.Filter.ignores(s.Shooter) || !r.scene.Filter.covers(s.Position):
		r.tally.Filtered++
	case repeated:
		r.tally.Duplicates++
	case len(r.shots) == maxShots:
		r.tally.Refused++
		r.warnings.Addf("more than %d remote shots in one tick; ignoring the rest", maxShots)
	default:
		r.heard.put(told, struct{}{}, at.Heard)
		r.shots = append(r.shots, r.command(s, at.Heard))
	}
}

func (r *Remotes) command(s *Shot, now time.Duration) cgf.Command {
	weapon, place := r.weaponOf(s.Munition), r.onMap(s.Position)
	shot := cgf.RemoteShot{Shooter: r.entityOf(s.Shooter), Target: r.entityOf(s.Target), Weapon: weapon.ID, From: place.Map, At: place.Map}
	// The line of fire, where nothing better is known: as far as the stated range, or else a second's flight.
	var line r3.Vec
	if speed := r3.Norm(s.Velocity); speed > 0 && speed < maxSpeed {
		line = place.VectorToMap(s.Velocity)
		if s.Range > 0 && s.Range < maxDistance {
			line = r3.Scale(s.Range/speed, line)
		}
	}

	key := roundOf(s)
	f, paired := r.flying.get(key)
	if paired = paired && f.ended != s.Detonation && (s.Detonation || s.Event.Number != 0); paired {
		shot.Shot = f.shot
		r.flying.remove(key)
	} else {
		r.lastShot = max(r.lastShot+1, cgf.FirstRemoteShot)
		shot.Shot = r.lastShot
		r.flying.put(key, flight{shot.Shot, place.Map, s.Detonation}, now)
	}
	if !s.Detonation {
		shot.At = r3.Add(shot.From, line)
		return cgf.RemoteFire{RemoteShot: shot}
	}
	if paired {
		shot.From = f.muzzle
	} else if i, known := r.byID[s.Shooter.key()]; known && r.slots[i].live {
		shot.From = r.onMap(r.slots[i].state.Motion.Position).Map
	} else {
		shot.From = r3.Sub(shot.At, line)
	}
	return cgf.RemoteDetonation{RemoteShot: shot, Result: result(s, weapon)}
}

// entityOf returns the world's name for an entity on the network, or 0.
func (r *Remotes) entityOf(id ID) cgf.EntityID {
	if i, known := r.byID[id.key()]; known {
		return r.slots[i].entity
	}
	return r.numbering.entity(id)
}

func result(s *Shot, weapon *catalog.Weapon) cgf.Result {
	switch o := s.Outcome; {
	case o == Dud || o >= firstMiss && o <= lastMiss:
		return cgf.Missed
	case s.Warhead/1000 == Smoke/1000:
		return cgf.SmokeBurst
	case o == EntityImpact || o >= firstHit && o <= lastHit || o == airHit || o >= firstKill && o <= lastKill:
		return cgf.Hit
	case o == EntityProximate && weapon.Fire == catalog.Guided:
		return cgf.Hit // its proximity fuse did what it is for
	case weapon.Blast == 0:
		return cgf.Missed
	default:
		return cgf.Burst
	}
}
