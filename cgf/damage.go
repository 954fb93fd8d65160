package cgf

import (
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf/catalog"
)

// passengerLoss is the probability that a passenger dies with its carrier.
const passengerLoss = 0.5

// strike gives a round its chance to kill. A remote entity's owner does that instead; the round is only remembered, for the credit.
func (w *World) strike(victim actor, r *round, chance float64) {
	if victim.Remote {
		slot, _ := w.slot(victim.ID)
		w.Echoes[slot].Struck = &credit{Shot: r.Shot, Shooter: r.Shooter, Unit: r.Unit, Weapon: r.Weapon, From: r.From, When: w.now}
		return
	}
	// The key holds the shot as well, as one shooter may land several rounds in a tick.
	key := uint64(r.Shooter)<<32 | uint64(r.Shot)
	if !victim.Alive() || w.unit(victim.Unit).Invulnerable || w.dice.of(uint32(victim.ID), forKill).uniform(key) >= chance {
		return
	}
	damage := Destroyed
	if wound := w.dice.of(uint32(victim.ID), forWound).uniform(key); wound < victim.kind.Partial {
		if damage = MobilityKill; wound < victim.kind.Partial/2 && r.Mishap == 0 {
			damage = FirepowerKill
		}
	}
	w.harm(victim, damage, Event{Entity: r.Shooter, Other: r.Unit, Weapon: r.Weapon, Shot: r.Shot, From: r.From, Reason: r.Reason})
}

// harm adds to a local entity's damage. The cause holds the Damaged event's credit.
func (w *World) harm(victim actor, damage Damage, cause Event) {
	if victim.kind.domain == catalog.Air && !damage.Moves() {
		damage = Destroyed
	}
	if damage |= victim.Damage; damage == victim.Damage {
		return
	}
	u := w.unit(victim.Unit)
	var led []*unit
	if damage == Destroyed {
		led = w.ledBy(victim)
	}
	victim.Damage = damage
	w.raiseDamage(victim, cause)
	if !damage.Moves() {
		victim.halt()
	}
	if damage != Destroyed {
		return
	}

	victim.drive.Speed, victim.TurnRate, victim.TurretRate, victim.gunner.Target = 0, 0, 0, 0
	if victim.kind.domain == catalog.Air {
		victim.Velocity.Z -= 1 // so that one that was hovering falls too
	} else {
		victim.Velocity = r3.Vec{}
	}
	for _, passenger := range w.aboard(u, victim.ID) {
		w.alight(passenger)
		if victim.kind.domain != catalog.Land || w.dice.of(uint32(passenger.ID), forEscape).uniform(0) < passengerLoss {
			if !w.unit(passenger.Unit).Invulnerable {
				w.harm(passenger, Destroyed, cause)
			}
		}
	}
	w.succeed(led)
}

func (w *World) raiseDamage(victim actor, cause Event) {
	cause.Kind, cause.Unit, cause.Target, cause.Damage = Damaged, victim.Unit, victim.ID, victim.Damage
	cause.At, cause.Remote = victim.Position, victim.Remote
	w.raise(cause)
}

// ledBy returns the units, from its own upwards, that an entity leads.
func (w *World) ledBy(a actor) (led []*unit) {
	for id := a.Unit; id != 0; id = w.unit(id).Parent {
		if leader, ok := w.leader(w.unit(id)); ok && leader.ID == a.ID {
			led = append(led, w.unit(id))
		}
	}
	return led
}

// succeed hands units whose leader has died to the next in line, or else strikes them off.
func (w *World) succeed(led []*unit) {
	for _, u := range led {
		if next, ok := w.leader(u); ok {
			u.Radio.Silent = w.now + successionDelay
			w.raise(Event{Kind: Succeeded, Unit: u.ID, Entity: next.ID, Other: next.Unit, Remote: u.External})
			continue
		}
		if w.View(u.ID).Strength().Alive > 0 {
			continue // it has reserves, or simulators yet to join
		}
		u.Eliminated, u.Contacts = true, nil
		w.raise(Event{Kind: Eliminated, Unit: u.ID, Remote: u.External})
		if len(u.Tasks) > 0 {
			w.wake(u)
		}
	}
}

// mend undoes the damage to a local entity.
func (w *World) mend(a actor) {
	if a.Damage == Intact {
		return
	}
	wasDead := !a.Alive()
	a.Damage = Intact
	if wasDead && !a.Mounted {
		w.put(a, a.flat(), a.Attitude.Heading)
		if a.kind.domain == catalog.Air {
			a.takeOff(nil)
		}
	}
	w.restoreUnit(a)
}

// restoreUnit announces that an entity is whole again, and brings its units back into play.
func (w *World) restoreUnit(a actor) {
	w.raise(Event{Kind: Repaired, Unit: a.Unit, Target: a.ID, At: a.Position, Remote: a.Remote})
	for id := a.Unit; id != 0; id = w.unit(id).Parent {
		w.unit(id).Eliminated = false
	}
}
