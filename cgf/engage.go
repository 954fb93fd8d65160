package cgf

import (
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

// fight is how a unit stands towards the enemy.
type fight struct {
	_        struct{} `cbor:",toarray"`
	Active   bool     // some member has a target, or a turret to bring back
	Reassign bool     // targets are to be shared out afresh
	ROE      ROE
	Stance   stance
	Missions []mission // the first is being fired
	Missiles []missile // its homing rounds in flight

	// An Engage task lifts the rules of engagement, for its target or area if it has one.
	Engaging bool
	Target   EntityID
	Area     geo.Area

	FiredOn, Shelled, Strafed time.Duration // when it last was; 0 for never
}

// gunner is one entity's weapons and crew.
type gunner struct {
	_           struct{} `cbor:",toarray"`
	Target      EntityID
	Mount       uint8  // the weapon chosen for it
	Smoke       uint8  // salvoes left
	Salvo       uint16 // shots fired in the present mission
	Suppression float32
	Stock       int32 // refills that it has for others
	Ready       time.Duration
	Rounds      [catalog.MaxMounts]int32
}

// stance is whether a unit is firing, or else the nearest that it has come to it.
type stance uint8

const (
	noContact stance = iota
	notInSight
	notRecognized
	cannotHarm
	outOfRange
	notOpening
	masked
	holding
	notFiredOn
	noAmmunition
	firing
)

var stanceReasons = [...]string{
	noContact:     "it knows of no enemy",
	notInSight:    "no enemy that it knows of is in sight",
	notRecognized: "it has not yet recognised what it sees",
	cannotHarm:    "it has no working weapon that can harm what it sees",
	outOfRange:    "the enemy is out of range",
	notOpening:    "the enemy is beyond its opening range",
	masked:        "no gun has a clear line to the enemy",
	holding:       "its weapons are held",
	notFiredOn:    "it may only return fire, and has not been fired on",
	noAmmunition:  "it is out of ammunition",
}

// returnFireTime is how long after being fired on a unit may return fire.
const returnFireTime = time.Minute

// target is a contact that may be fired on, for the length of an assignment.
type target struct {
	*body
	observer EntityID
	guns     int // laid on it
}

func (k *kind) weaponRange() (metres float64) {
	for _, m := range k.Weapons {
		metres = max(metres, m.Weapon.Range)
	}
	return metres
}

// engage has each member lay its weapon and fire when it is ready.
func (t *turn) engage() {
	f := &t.u.Fight
	if f.Active {
		t.checkTargets()
	}
	if f.Reassign {
		t.assignTargets()
	}
	onMission := len(f.Missions) > 0 && t.fireMission()
	if !f.Active || onMission {
		return
	}
	f.Active = false
	for _, a := range t.members {
		if a.gunner.Target != 0 {
			t.fireAt(a, t.body(a.gunner.Target))
		} else {
			t.traverse(a, 0, 0)
		}
		f.Active = f.Active || a.gunner.Target != 0 || a.Turret != 0 || a.TurretRate != 0
	}
}

// checkTargets lets go of targets that are gone. A gunner sees the one that it is laid on die.
func (t *turn) checkTargets() {
	for _, a := range t.members {
		if a.gunner.Target == 0 {
			continue
		}
		b := t.body(a.gunner.Target)
		if b != nil && b.flags&(wrecked|hidden) == 0 && a.Damage.Fires() {
			continue
		}
		if c := t.u.contact(a.gunner.Target); c != nil && b != nil && b.flags&wrecked != 0 {
			c.Seen = t.now
			t.strikeOff(c)
		}
		a.gunner.Target, t.u.Fight.Reassign = 0, true
	}
}

// assignTargets shares the unit's visible contacts among its members. Those that can go on with their target do.
func (t *turn) assignTargets() {
	f := &t.u.Fight
	f.Reassign = false
	stance := t.listTargets()
	if f.Missiles = slices.DeleteFunc(f.Missiles, func(m missile) bool { return m.Due < t.now }); len(f.Missiles) > 0 {
		stance = firing
	}
	for _, a := range t.members {
		g := a.gunner
		if g.Target == 0 {
			continue
		}
		i := slices.IndexFunc(t.targets, func(c target) bool { return c.id == g.Target })
		if i < 0 {
			g.Target = 0
		} else if mount, worth, _ := t.bestWeapon(a, t.targets[i].body); worth == 0 || mount != g.Mount {
			g.Target = 0
		} else {
			t.targets[i].guns++
			stance = firing
		}
	}
	for _, a := range t.members {
		if a.gunner.Target == 0 && len(t.targets) > 0 {
			stance = max(stance, t.chooseTarget(a))
		}
	}
	// A unit that may not fire lays its guns all the same, so that an ambush opens at once.
	f.Active = f.Active || stance == firing
	if stance == firing && !t.mayFire() {
		if stance = notFiredOn; f.ROE == WeaponsHold {
			stance = holding
		}
	}
	if len(t.members) == 0 {
		f.Stance = noContact // its vehicles are lost or its soldiers aboard, though others below it may fight on
	} else if stance != f.Stance {
		f.Stance = stance
		if stance == firing {
			t.raise(Event{Kind: Stance, Text: "firing", Reason: t.whyFiring()})
		} else {
			t.raise(Event{Kind: Stance, Text: "not firing", Reason: stanceReasons[stance]})
		}
	}
}

func (t *turn) mayFire() bool {
	f := &t.u.Fight
	return f.Engaging || f.ROE == WeaponsFree || f.ROE == ReturnFire && f.FiredOn != 0 && t.now-f.FiredOn < returnFireTime
}

func (t *turn) whyFiring() string {
	switch f := &t.u.Fight; {
	case f.Engaging:
		return "it was ordered to engage"
	case f.ROE == ReturnFire:
		return "it was fired on, and may return fire"
	default:
		return "its weapons are free"
	}
}

// listTargets collects the contacts that can be fired on, and returns what is lacking if there are none.
func (t *turn) listTargets() stance {
	t.targets = t.targets[:0]
	f, stance := &t.u.Fight, noContact
	for i := range t.u.Contacts {
		switch c := &t.u.Contacts[i]; {
		case c.Destroyed:
		case !c.Visible:
			stance = max(stance, notInSight)
		case c.Level < Recognized:
			stance = max(stance, notRecognized)
		default:
			if b := t.body(c.Entity); b != nil && b.flags&(wrecked|hidden) == 0 {
				t.targets = append(t.targets, target{body: b, observer: c.Observer})
			}
		}
	}
	// A unit with an order to engage fires at others too only if it is free to, and has none of those ordered in sight.
	if f.Engaging && (f.Target != 0 || len(f.Area) > 0) {
		other := func(c target) bool { return !f.concerns(c.id, c.flat()) }
		if f.ROE != WeaponsFree || slices.ContainsFunc(t.targets, func(c target) bool { return !other(c) }) {
			t.targets = slices.DeleteFunc(t.targets, other)
		}
	}
	return stance
}

// concerns reports whether an Engage task means an entity at a place.
func (f *fight) concerns(id EntityID, at r2.Vec) bool {
	return (f.Target == 0 || f.Target == id) && (len(f.Area) == 0 || f.Area.Contains(at))
}

// chooseTarget lays a member on the best target that it has a line to: near, dangerous, easy to kill and not yet covered.
func (t *turn) chooseTarget(a actor) stance {
	const tries = 2
	var tried [tries]*target
	stance := cannotHarm
	for try := range tries {
		var best *target
		var bestMount uint8
		var bestScore float64
		for i := range t.targets {
			c := &t.targets[i]
			mount, worth, lack := t.bestWeapon(a, c.body)
			stance = max(stance, lack)
			if worth == 0 || slices.Contains(tried[:try], c) {
				continue
			}
			score := worth * t.threat(a, c.body) / float64(1+2*c.guns)
			if c.observer == a.ID {
				score *= 1.5
			}
			if score > bestScore {
				best, bestMount, bestScore = c, mount, score
			}
		}
		if best == nil {
			break
		}
		if tried[try] = best; best.observer != a.ID && !t.hasLine(a, best.body) {
			continue
		}
		g := a.gunner
		g.Target, g.Mount = best.id, bestMount
		g.Ready = max(g.Ready, t.now+t.slowed(a, a.kind.Weapons[bestMount].Weapon.Aim))
		best.guns++
		return firing
	}
	return stance
}

// threat weighs a target by the harm that it could do to a member.
func (t *turn) threat(a actor, b *body) float64 {
	harm := 0.0
	if b.flags&disarmed == 0 {
		for _, m := range t.kinds[b.kind].Weapons {
			harm = max(harm, m.Weapon.Kill[a.kind.Armor])
		}
	}
	return 0.2 + harm
}

// bestWeapon returns the member's weapon that kills a target fastest, and how good it is; or else what is lacking.
func (t *turn) bestWeapon(a actor, b *body) (mount uint8, worth float64, lack stance) {
	lack = cannotHarm
	if !a.Damage.Fires() {
		return 0, 0, lack
	}
	armor := t.kinds[b.kind].Armor
	distance := math.Sqrt(r3.Norm2(r3.Sub(b.peak(), a.Position)))
	for i, m := range a.kind.Weapons {
		weapon := m.Weapon
		switch opening := t.u.Difficulty.OpeningRange; {
		case weapon.Kill[armor] == 0 || weapon.Fire == catalog.Indirect:
		case weapon.Homing && t.doomed(b.id):
		case a.gunner.Rounds[i] == 0:
			lack = max(lack, noAmmunition)
		case distance > weapon.Range || distance < weapon.MinRange:
			lack = max(lack, outOfRange)
		case opening > 0 && distance > opening:
			lack = max(lack, notOpening)
		default:
			lack = max(lack, masked)
			if w := weapon.Kill[armor] / (weapon.Reload.Seconds() + 1) * (1.2 - distance/weapon.Range); w > worth {
				mount, worth = uint8(i), w
			}
		}
	}
	return mount, worth, lack
}

// hasLine reports whether a member can see a target to shoot at it. One that has radar for it fires through smoke.
func (t *turn) hasLine(a actor, b *body) bool {
	domain := t.kinds[b.kind].domain
	radar := slices.ContainsFunc(a.kind.Sensors, func(s catalog.Sensor) bool { return s.Band == catalog.Radar && s.Detects[domain] })
	return t.sees(a.eye(), b.peak(), radar, t.state.Frame.Smoke)
}

// slowed returns how long a drill takes this crew now.
func (t *turn) slowed(a actor, drill time.Duration) time.Duration {
	factor := skills[t.u.Difficulty.Skill].time * (1 + float64(a.gunner.Suppression))
	if t.u.Broken {
		factor *= 2
	}
	return time.Duration(float64(drill) * factor)
}

// lay turns a member's weapon towards a point, and reports whether it bears.
func (t *turn) lay(a actor, at r3.Vec) bool {
	offset := r3.Sub(at, a.Position)
	flat := geo.Flat(offset)
	return t.traverse(a, (geo.Bearing(flat) - a.Attitude.Heading).Wrap(), incline(offset.Z/max(math.Sqrt(r2.Norm2(flat)), 1))-a.Attitude.Pitch)
}

func (t *turn) traverse(a actor, bearing, elevation geo.Angle) bool {
	if a.kind.Traverse == 0 {
		if a.kind.soldier && a.drive.Mode == halted && bearing != 0 {
			a.drive.Want = (a.Attitude.Heading + bearing).Wrap()
		}
		return true
	}
	dt := geo.Angle(t.dt)
	off := (bearing - a.Turret).Wrap()
	step := clamp(off, -a.kind.Traverse*dt, a.kind.Traverse*dt)
	a.Turret, a.TurretRate, a.Gun = (a.Turret + step).Wrap(), step/dt, elevation
	if step == off {
		a.Turret = bearing
	}
	return step == off
}

// fireAt takes a member's next shot at its target, if it is ready.
func (t *turn) fireAt(a actor, b *body) {
	g := a.gunner
	if !t.lay(a, b.peak()) || g.Ready > t.now || !t.mayFire() {
		return
	}
	weapon, k := a.kind.Weapons[g.Mount].Weapon, &t.kinds[b.kind]
	if weapon.Homing && t.doomed(b.id) || !t.hasLine(a, b) {
		g.Target = 0
		return
	}
	r := t.shoot(a, g.Mount, b.peak())
	r.Target, r.Reason = b.id, t.whyFiring()
	r.At = r3.Add(r.At, geo.Raised(r2.Scale((r.Due-t.now).Seconds(), b.velocity()), -k.Height/2))
	r.Draw = t.dice.of(uint32(a.ID), forShot).uniform(0)
	r.Spread = t.spread(a, weapon, b) * math.Sqrt(r3.Norm2(r3.Sub(b.peak(), r.From)))
	r.Wide = t.u.Difficulty.AimToMiss
	t.out.rounds = append(t.out.rounds, r)
	if f := &t.u.Fight; weapon.Homing {
		f.Missiles = append(f.Missiles, missile{Target: b.id, Due: r.Due, Kill: weapon.Reliability * weapon.Kill[k.Armor]})
		f.Reassign = true
	}
	if g.Rounds[g.Mount] == 0 {
		g.Target = 0
	}
}

// spread returns the standard deviation of a shot, in radians.
func (t *turn) spread(a actor, weapon *catalog.Weapon, b *body) float64 {
	spread := float64(weapon.Dispersion) * skills[t.u.Difficulty.Skill].spread * (1 + 2*float64(a.gunner.Suppression))
	if weapon.Fire == catalog.Guided {
		return spread
	}
	if a.drive.Speed != 0 {
		spread *= 1.6
	}
	if b.vx != 0 || b.vy != 0 {
		spread *= 1.3
	}
	return spread
}

// shoot spends a shot, and returns its round.
func (t *turn) shoot(a actor, mount uint8, at r3.Vec) round {
	g, weapon := a.gunner, a.kind.Weapons[mount].Weapon
	if !t.u.Unlimited {
		g.Rounds[mount]--
	}
	from := a.eye()
	flight := time.Duration(math.Sqrt(r3.Norm2(r3.Sub(at, from))) / weapon.Speed * float64(time.Second))
	// What is left of the last reload carries over, so that the rate of fire does not depend on the tick.
	g.Ready = max(g.Ready, t.now-t.state.Step+1) + t.slowed(a, weapon.Reload)
	if weapon.Fire == catalog.Guided && !weapon.Homing {
		g.Ready = max(g.Ready, t.now+flight)
	}
	a.sign.Flash = t.now + flashTime
	return round{Shooter: a.ID, Unit: t.u.ID, Weapon: weapon.ID, From: from, At: at, Due: t.now + flight}
}
