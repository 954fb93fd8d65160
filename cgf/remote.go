package cgf

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

// echo is what the world keeps about a remote entity between updates.
type echo struct {
	_      struct{} `cbor:",toarray"`
	Motion *motion  // nil for steady motion
	Struck *credit
}

type motion struct {
	Acceleration r3.Vec
	Steered      bool
	Clamped      bool   `cbor:",omitempty"`
	Glide        *glide `cbor:",omitempty"`
}

// credit is the last round that could have harmed a remote entity.
type credit struct {
	Shot    ShotID
	Shooter EntityID
	Unit    UnitID
	Weapon  catalog.WeaponID
	From    r3.Vec
	When    time.Duration
}

// creditTime is how long after a hit a remote entity's damage is put down to it.
const creditTime = 10 * time.Second

func (c Reflect) apply(w *World) (err error) {
	for i := range c.Entities {
		err = cmp.Or(w.reflect(&c.Entities[i], &c), err)
	}
	return err
}

func (w *World) reflect(r *Reflection, c *Reflect) error {
	e := r.Entity
	if !sane(e.Position.X, e.Position.Y, e.Position.Z, e.Velocity.X, e.Velocity.Y, e.Velocity.Z, r.Acceleration.X, r.Acceleration.Y,
		r.Acceleration.Z, float64(e.Attitude.Heading), float64(e.TurnRate), float64(e.TurretRate)) {
		return errNotFinite
	}
	if int(e.Type) >= len(w.kinds) || e.Force > Neutral || e.Damage > Destroyed || e.Posture > DugIn {
		return fmt.Errorf("entity %d has an unknown type, force, damage or posture", e.ID)
	}
	info := w.info(e.ID)
	switch {
	case info == nil && e.ID >= FirstVisitor:
		w.register(EntityInfo{ID: e.ID, Type: e.Type, Force: e.Force, Name: r.Marking, Marking: r.Marking})
		info = w.info(e.ID)
	case info == nil || info.Unit != 0 && !w.unit(info.Unit).External:
		return fmt.Errorf("entity %d is not remote", e.ID)
	}
	e.Unit, e.Remote, e.Mounted, w.Remotes = info.Unit, true, false, true

	slot, known := w.slot(e.ID)
	if !known {
		w.addEntity(e)
		slot, _ = w.slot(e.ID)
	}
	ground, m := w.config.Terrain.Footing(e.Position, &w.footholds[slot]), motion{Acceleration: r.Acceleration, Steered: r.Steered}
	if c.Clamp && w.kinds[e.Type].domain == catalog.Land {
		e.Position.Z, e.Velocity.Z, m.Acceleration.Z, m.Clamped = ground.Height, 0, 0, true
	}
	sunk := float32(max(ground.Height-e.Position.Z, 0))
	if known {
		m.Glide = w.startGlide(&w.state.Frame.Entities[slot], &e, c.Smoothing)
	}
	a, echo := w.actorAt(slot), &w.Echoes[slot]
	before := a.Damage
	var led []*unit
	if e.Damage == Destroyed && before != Destroyed {
		led = w.ledBy(a)
	}
	*a.Entity = e
	a = w.actorAt(slot)
	a.sign.Surface, a.sign.Sunk = ground.Surface, sunk
	if echo.Motion = nil; m != (motion{}) {
		echo.Motion = new(m)
	}
	switch e.Damage {
	case before:
	case Intact:
		w.restoreUnit(a)
	default:
		var cause Event
		if c := echo.Struck; c != nil && w.now-c.When < creditTime {
			cause = Event{Entity: c.Shooter, Other: c.Unit, Weapon: c.Weapon, Shot: c.Shot, From: c.From}
		}
		w.raiseDamage(a, cause)
		w.succeed(led)
	}
	return nil
}

func (c Forget) apply(w *World) error {
	for _, id := range c.Entities {
		e := w.Entity(id)
		if e == nil || !e.Remote {
			continue
		}
		if e.Unit != 0 {
			u := w.unit(e.Unit)
			fates := make([]Damage, len(u.Members))
			copy(fates, u.Fates)
			fates[slices.Index(u.Members, id)] = e.Damage
			u.Center, u.Fates = w.position(u), fates
		}
		w.removeEntity(id)
	}
	return nil
}

func (c ReflectAggregates) apply(w *World) error {
	for _, a := range c.Aggregates {
		if !sane(a.Position.X, a.Position.Y, a.Position.Z, float64(a.Heading)) {
			return errNotFinite
		}
	}
	w.state.Frame.Aggregates = slices.Clone(c.Aggregates)
	return nil
}

// reckon carries remote entities on through the tick.
func (w *World) reckon() {
	if !w.Remotes {
		return
	}
	entities, dt := w.state.Frame.Entities, geo.Angle(w.dt)
	w.parallel(len(entities), 4096, func(_ *worker, _, from, to int) {
		for slot := from; slot < to; slot++ {
			e := &entities[slot]
			if !e.Remote {
				continue
			}
			before, m := e.Velocity, w.Echoes[slot].Motion
			if m != nil {
				if m.Steered {
					turn := (e.TurnRate * dt).Direction()
					flat := geo.Flat(e.Velocity)
					e.Velocity = geo.Raised(r2.Add(r2.Scale(turn.Y, flat), r2.Scale(turn.X, rightOf(flat))), e.Velocity.Z)
				}
				e.Velocity = r3.Add(e.Velocity, r3.Scale(w.dt, m.Acceleration))
			}
			e.Position = r3.Add(e.Position, r3.Scale(w.dt/2, r3.Add(before, e.Velocity)))
			e.Attitude.Heading = (e.Attitude.Heading + e.TurnRate*dt).Wrap()
			e.Turret = (e.Turret + e.TurretRate*dt).Wrap()
			if m != nil {
				w.adjust(e, m, &w.footholds[slot])
			}
		}
	})
}

// LastRemoteShot returns the highest ID of a shot from the network, for the network layer to count on from after a Restore.
func (w *World) LastRemoteShot() ShotID { return w.LastRemote }

func (w *World) remoteRound(s RemoteShot) (round, error) {
	if int(s.Weapon) >= len(w.config.Catalog.Weapons) {
		return round{}, fmt.Errorf("there is no weapon %d", s.Weapon)
	}
	if !sane(s.From.X, s.From.Y, s.From.Z, s.At.X, s.At.Y, s.At.Z) {
		return round{}, errNotFinite
	}
	w.LastRemote = max(w.LastRemote, s.Shot)
	r := round{Due: w.now, Shot: s.Shot, Shooter: s.Shooter, Target: s.Target, Weapon: s.Weapon, From: s.From, At: s.At, Remote: true, Told: true}
	if info := w.info(s.Shooter); info != nil {
		r.Unit = info.Unit
	}
	return r, nil
}

func (c RemoteFire) apply(w *World) error {
	r, err := w.remoteRound(c.RemoteShot)
	if err != nil {
		return err
	}
	if slot, ok := w.slot(c.Shooter); ok {
		w.Signs[slot].Flash = w.now + flashTime
	}
	w.raiseShot(Fired, &r)
	return nil
}

func (c RemoteDetonation) apply(w *World) error {
	r, err := w.remoteRound(c.RemoteShot)
	if err != nil {
		return err
	}
	if r.Result = c.Result; r.Result == Hit && r.Target == 0 {
		r.Target = w.entityAt(r.At)
	}
	w.Rounds = append(w.Rounds, r)
	w.creditAhead(&r)
	return nil
}

// creditAhead remembers a peer's round against the remote entities that it may have harmed, now, since word of the harm can come
// in the same tick. Their owner may count a round as lethal that our catalogue would not, so any that ends close by is kept.
func (w *World) creditAhead(r *round) {
	if target := w.Entity(r.Target); target != nil && target.Remote && r.Result == Hit {
		w.strike(w.actor(r.Target), r, 0)
		return
	}
	const closeBy = 15 // metres
	reach := closeBy + w.config.Catalog.Weapons[r.Weapon].Blast
	for run := range w.surface.around(geo.Flat(r.At), reach) {
		for i := range run {
			slot, present := w.slot(run[i].id)
			if !present || r.Result == SmokeBurst || geo.Distance(run[i].flat(), geo.Flat(r.At)) > reach {
				continue
			}
			// A near miss does not take the credit from a round that has only just landed.
			if a, last := w.actorAt(slot), w.Echoes[slot].Struck; a.Remote && (last == nil || w.now-last.When > time.Second) {
				w.strike(a, r, 0)
			}
		}
	}
}

// entityAt returns the local entity that a point lies on, for a simulator that reports a hit but not on what.
func (w *World) entityAt(p r3.Vec) (found EntityID) {
	best := math.Inf(1)
	for i := range w.state.Frame.Entities {
		e := &w.state.Frame.Entities[i]
		reach := w.kinds[e.Type].Length/2 + 3
		if distance2 := r3.Norm2(r3.Sub(e.Position, p)); distance2 < min(best, reach*reach) && !e.Remote && !e.Mounted {
			found, best = e.ID, distance2
		}
	}
	return found
}
