package cgf

import (
	"math"
	"time"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

// round is a shot on its way, or some other harm about to be done.
type round struct {
	_       struct{} `cbor:",toarray"`
	Due     time.Duration
	Shot    ShotID
	Shooter EntityID
	Unit    UnitID // the shooter's
	Target  EntityID
	Weapon  catalog.WeaponID
	Smoke   bool
	Wide    bool // aimed to miss
	Remote  bool
	Told    bool // its Result is given, not drawn
	Result  Result
	From    r3.Vec
	At      r3.Vec
	Spread  float64 // metres: the standard deviation at the target
	Draw    float64 // it hits if its chance is above this
	Mishap  float64 // for harm that is no shot: the probability that it kills
	Reason  string
}

// lull is how long a unit must have been left in peace for fire on it to be news.
const lull = 30 * time.Second

// mishap returns harm that befalls an entity in this tick, with no shot fired.
func (t *turn) mishap(a actor, cause string, kill float64) round {
	return round{Due: t.now, Target: a.ID, At: a.Position, Mishap: kill, Reason: cause}
}

// launch puts a round in flight.
func (w *World) launch(r *round) {
	if r.Mishap == 0 {
		w.LastShot++
		w.state.Stats.Shots++
		r.Shot = w.LastShot
		w.raiseShot(Fired, r)
		r.Reason = ""
	}
	w.Rounds = append(w.Rounds, *r)
}

func (w *World) raiseShot(kind EventKind, r *round) {
	event := Event{
		Kind: kind, Result: r.Result, Remote: r.Remote, Weapon: r.Weapon, Unit: r.Unit, Entity: r.Shooter, Target: r.Target,
		Shot: r.Shot, From: r.From, At: r.At, Reason: r.Reason,
	}
	if info := w.info(r.Target); info != nil {
		event.Other = info.Unit
	}
	w.raise(event)
}

// resolveImpacts lands the rounds that are due. One that is in the air lands even if its shooter has died, unless it needs guiding.
func (w *World) resolveImpacts() {
	rounds, kept := w.Rounds, 0
	for i := range rounds {
		if r := &rounds[i]; r.Due <= w.now {
			w.land(r)
			continue
		}
		if kept != i {
			rounds[kept] = rounds[i]
		}
		kept++
	}
	w.Rounds = rounds[:kept]
}

func (w *World) land(r *round) {
	slot, aimed := w.slot(r.Target)
	var victim actor
	if aimed {
		victim = w.actorAt(slot)
	}
	if r.Mishap > 0 {
		if aimed {
			w.strike(victim, r, r.Mishap)
		}
		return
	}
	weapon := w.config.Catalog.Weapons[r.Weapon]
	switch {
	case r.Told:
	case r.Smoke:
		r.Result = SmokeBurst
	case aimed && w.hits(r, weapon, victim):
		r.Result, r.At = Hit, geo.Raised(victim.flat(), victim.Position.Z+victim.kind.Height/2)
	case weapon.Fire == catalog.Indirect:
		r.Result = Burst
	case aimed:
		r.At = w.nearMiss(r, victim)
	}
	w.raiseShot(Detonated, r)

	if r.Result == SmokeBurst {
		w.burstSmoke(r)
		return
	}
	if aimed && !victim.Mounted {
		w.underFire(victim, r, weapon, 1)
		if r.Result == Hit {
			w.strike(victim, r, weapon.Kill[victim.kind.Armor]*aspect(victim, r.From))
		}
	}
	dud := r.Remote && r.Result == Missed && weapon.Blast > 0
	if !dud && (weapon.Blast > 0 || r.Target == 0) {
		w.blast(r, weapon)
	}
}

// hits decides whether an aimed round hits: its errors are circular normal, and the target is a disc of the area that it shows.
func (w *World) hits(r *round, weapon *catalog.Weapon, victim actor) bool {
	if r.Wide || victim.Mounted || weapon.Fire == catalog.Guided && !w.stillGuided(r, weapon, victim) {
		return false
	}
	chance := 1.0
	if r.Spread > 0 {
		k := victim.kind
		toward, _ := direction(victim.flat(), geo.Flat(r.From))
		forward := victim.Attitude.Heading.Direction()
		facing := r2.Dot(toward, forward)
		area := k.Height * (k.Width*math.Abs(facing) + k.Length*math.Abs(r2.Cross(toward, forward)))
		if victim.Posture != HullDown || facing > 0.5 {
			area *= postures[victim.Posture].target
		}
		chance = 1 - math.Exp(-area/(2*math.Pi*r.Spread*r.Spread))
	}
	return r.Draw < weapon.Reliability*chance
}

// stillGuided reports whether a missile can see its target at the end: by itself if it homes, or else through its gunner.
func (w *World) stillGuided(r *round, weapon *catalog.Weapon, victim actor) bool {
	if weapon.Homing {
		return victim.kind.domain != catalog.Air || w.config.Terrain.RadarSight(r.From, victim.eye())
	}
	slot, ok := w.slot(r.Shooter)
	if !ok {
		return false
	}
	gunner := w.actorAt(slot)
	return gunner.Damage.Fires() && w.config.Terrain.Sight(gunner.eye(), victim.eye()) &&
		(victim.kind.domain != catalog.Land || !obscured(w.state.Frame.Smoke, gunner.eye(), victim.eye()))
}

// nearMiss returns where a round that missed ends up.
func (w *World) nearMiss(r *round, victim actor) r3.Vec {
	offset := w.dice.of(uint32(r.Shooter), forShot).scatter(2, 5+3*r.Spread)
	away, _ := direction(r2.Vec{}, offset)
	p := r2.Add(victim.flat(), r2.Add(offset, r2.Scale(victim.kind.Length, away)))
	if victim.kind.domain == catalog.Air {
		return geo.Raised(p, victim.Position.Z)
	}
	return geo.Raised(p, max(w.config.Terrain.Height(p), 0))
}

// aspect returns what the victim's armour leaves of a kill probability, for a shot from a place.
func aspect(victim actor, from r3.Vec) float64 {
	toward, _ := direction(victim.flat(), geo.Flat(from))
	if r2.Dot(toward, victim.Attitude.Heading.Direction()) > math.Sqrt2/2 {
		return victim.kind.Front
	}
	return 1
}

// armors holds, for each class of target, the share of a blast's radius that is lethal to it, and how easily it is suppressed.
var armors = [catalog.ArmorCount]struct{ blast, nerves float64 }{
	catalog.Personnel: {1, 1}, catalog.Soft: {0.7, 0.7}, catalog.Light: {0.3, 0.35}, catalog.Heavy: {0.15, 0.15},
	catalog.Helicopter: {0.7, 0.3}, catalog.Aeroplane: {0.7, 0}, catalog.Vessel: {0.5, 0},
}

// blast harms and suppresses all around a round, friend or foe, by the Carleton damage function.
func (w *World) blast(r *round, weapon *catalog.Weapon) {
	reach := max(4*weapon.Blast, 25)
	const drift = 5 // metres that a body may have moved since the survey
	for run := range w.surface.around(geo.Flat(r.At), reach+drift) {
		for i := range run {
			b := &run[i]
			if b.flags&wrecked != 0 || geo.Distance(b.flat(), geo.Flat(r.At)) > reach+drift || b.id == r.Target && r.Result == Hit {
				continue
			}
			victim := w.actor(b.id)
			distance := math.Sqrt(r3.Norm2(r3.Sub(victim.Position, r.At)))
			if distance > reach {
				continue
			}
			if b.id != r.Target {
				w.underFire(victim, r, weapon, 1-distance/reach)
			}
			if lethal := weapon.Blast * armors[victim.kind.Armor].blast; distance < 3*lethal && !r.Wide {
				shelter := postures[victim.Posture].target
				if victim.Posture == HullDown {
					shelter = 1
				}
				w.strike(victim, r, shelter*weapon.Kill[victim.kind.Armor]*math.Exp(-distance*distance/(lethal*lethal)))
			}
		}
	}
}

// underFire suppresses an entity, and tells its unit.
func (w *World) underFire(victim actor, r *round, weapon *catalog.Weapon, nearness float64) {
	if victim.Remote || !victim.Alive() {
		return
	}
	u, g := w.unit(victim.Unit), victim.gunner
	shock := nearness * weapon.Suppression * armors[victim.kind.Armor].nerves / skills[u.Difficulty.Skill].nerve
	g.Suppression += (1 - g.Suppression) * float32(min(shock, 1))
	if victim.kind.soldier && g.Suppression > pinned && victim.Posture < Prone {
		victim.Posture = Prone
	}

	tell := func(kind EventKind, last *time.Duration) {
		if *last == 0 || w.now-*last > lull {
			// It does not name the shooter, whom the unit may not have seen.
			w.raise(Event{Kind: kind, Unit: u.ID, Target: victim.ID, Weapon: r.Weapon, At: r.At})
			u.Fight.Reassign = true
		}
		*last = w.now
	}
	shooter := w.info(r.Shooter)
	if weapon.Fire == catalog.Indirect {
		tell(Shelled, &u.Fight.Shelled)
	} else if shooter == nil || shooter.Force != u.Force {
		tell(FiredOn, &u.Fight.FiredOn)
		if shooter != nil && w.kinds[shooter.Type].domain == catalog.Air && u.Domain != catalog.Air {
			tell(AirAttack, &u.Fight.Strafed)
		}
	}
}
