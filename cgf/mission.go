package cgf

import (
	"cmp"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

// mission is fire at a piece of ground.
type mission struct {
	For      UnitID // who asked for it
	Number   uint32 // that unit's task
	At       r2.Vec
	Radius   float64
	Rounds   int // for each gun; 0 to fire until the end
	Smoke    bool
	Direct   bool // weapons that need a sight line may join in
	From, To time.Duration
	Fired    int
	Over     bool // it is kept a moment, for the asker to see how it went
}

const (
	// maxMissions is the most that wait at one unit's guns.
	maxMissions = 3
	// missionLife is the longest that a mission of so many rounds may take, its wait included.
	missionLife = 10 * time.Minute
	// The standard deviation, in metres, of the whole fall of shot, with and without an observer who sees the target.
	observedError   = 20
	unobservedError = 100
)

func (k *kind) indirect() bool {
	return slices.ContainsFunc(k.Weapons, func(m catalog.Mount) bool { return m.Weapon.Fire == catalog.Indirect })
}

// weaponFor returns the member's weapon that can fire a mission from where it stands.
func (a actor) weaponFor(m *mission) (mount uint8, ok bool) {
	if !a.Damage.Fires() || a.Mounted {
		return 0, false
	}
	distance, best := geo.Distance(a.flat(), m.At), 0.0
	for i, mounted := range a.kind.Weapons {
		weapon := mounted.Weapon
		if a.gunner.Rounds[i] == 0 || distance > weapon.Range || distance < weapon.MinRange || m.Smoke && !weapon.Smoke ||
			weapon.Fire == catalog.Guided || weapon.Fire == catalog.Direct && !m.Direct {
			continue
		}
		if worth := (weapon.Suppression + 0.01) / (weapon.Reload.Seconds() + 1); worth > best {
			mount, best = uint8(i), worth
		}
	}
	return mount, best > 0
}

// fireMission works on the unit's first mission, and reports whether that has its weapons.
func (t *turn) fireMission() bool {
	f := &t.u.Fight
	f.Missions = slices.DeleteFunc(f.Missions, func(m mission) bool { return m.Over && t.now > m.To+5*time.Second })
	i := slices.IndexFunc(f.Missions, func(m mission) bool { return !m.Over })
	if i < 0 || t.now < f.Missions[i].From {
		return false
	}
	m := &f.Missions[i]
	f.Active = true
	more := false
	for _, a := range t.members {
		if mount, ok := a.weaponFor(m); ok && (m.Rounds == 0 || int(a.gunner.Salvo) < m.Rounds) {
			more = true
			t.fireOn(a, mount, m)
		}
	}
	if !more || t.now >= m.To {
		m.Over, m.To = true, t.now
		for _, a := range t.members {
			a.gunner.Salvo = 0
		}
	}
	return true
}

func (t *turn) fireOn(a actor, mount uint8, m *mission) {
	ground, g, weapon := t.config.Terrain, a.gunner, a.kind.Weapons[mount].Weapon
	indirect := weapon.Fire == catalog.Indirect
	if !t.lay(a, geo.Raised(m.At, ground.Height(m.At))) || g.Ready > t.now || indirect && a.drive.Speed != 0 {
		return
	}
	dice := t.dice.of(uint32(a.ID), forShot)
	spread := float64(weapon.Dispersion) * skills[t.u.Difficulty.Skill].spread * geo.Distance(a.flat(), m.At)
	p := r2.Add(m.At, dice.scatter(0, math.Hypot(spread, m.Radius/2)))
	at := geo.Raised(p, max(ground.Height(p), 0))
	if !indirect && !t.sees(a.eye(), geo.Raised(p, at.Z+2), false, nil) {
		g.Ready = t.now + time.Second
		return
	}
	r := t.shoot(a, mount, at)
	r.Smoke, r.Wide, r.Reason = m.Smoke, t.u.Difficulty.AimToMiss, "it was ordered to fire on the area"
	if m.For != t.u.ID {
		r.Reason = "fire was called for by " + t.name(t.unit(m.For))
	}
	t.out.rounds = append(t.out.rounds, r)
	g.Salvo++
	m.Fired++
}

// suppress is the task of firing a unit's own weapons at the ground.
func (w *World) suppress(u *unit, task *Task) outcome {
	if u.Progress.Phase > 0 {
		return w.awaitMission(u)
	}
	m := w.newMission(u, task, task.Path[0], 50)
	m.Direct = true
	if m.Rounds == 0 {
		m.To = w.now + cmp.Or(task.Duration, time.Minute)
	}
	if !w.canFire(u, &m) {
		return failed("no weapon with ammunition is in range")
	}
	w.halt(u)
	return w.assignMission(u, u, m)
}

// callForFire is the task of having guns shell or screen a place.
func (w *World) callForFire(u *unit, task *Task) outcome {
	if u.Progress.Phase > 0 {
		return w.awaitMission(u)
	}
	var at r2.Vec
	if c := u.contact(task.Target); c != nil {
		at = c.Position
	} else if len(task.Path) > 0 {
		at = task.Path[0]
	} else {
		return failed("it has no such contact")
	}
	m := w.newMission(u, task, at, 60)
	if m.Smoke = task.Kind == Smoke; m.Smoke {
		m.Rounds, m.Radius = cmp.Or(m.Rounds, 2), cmp.Or(task.Radius, 150)
	}
	m.Rounds = cmp.Or(m.Rounds, 3)
	guns := w.findGuns(u, task.Unit, &m)
	if guns == nil {
		return failed("no guns are free, in range and in touch")
	}
	sigma := float64(unobservedError)
	if w.observes(u, at) {
		sigma = observedError
	}
	m.At = r2.Add(at, w.dice.of(uint32(u.ID), forMission).scatter(0, sigma))
	if guns != u {
		m.From += 2 * w.delay(u)
	}
	for a := range w.living(guns) {
		if mount, ok := a.weaponFor(&m); ok {
			m.From += a.kind.Weapons[mount].Weapon.Aim
			break
		}
	}
	return w.assignMission(u, guns, m)
}

func (w *World) newMission(u *unit, task *Task, at r2.Vec, radius float64) mission {
	return mission{
		For: u.ID, Number: u.Progress.Number, At: at, Radius: cmp.Or(task.Radius, radius), Rounds: task.Rounds, From: w.now, To: w.now + missionLife,
	}
}

func (w *World) canFire(u *unit, m *mission) bool {
	return w.any(u, func(a actor) bool { _, ok := a.weaponFor(m); return ok })
}

// observes reports whether some member of a unit, or of those below it, can see shells fall at a place.
func (w *World) observes(u *unit, at r2.Vec) (seen bool) {
	const burstHeight, farthest = 10, 6000
	burst := geo.Raised(at, w.config.Terrain.Height(at)+burstHeight)
	w.descend(u, func(u *unit) {
		seen = seen || w.any(u, func(a actor) bool {
			return !a.Mounted && geo.Distance(a.flat(), at) < farthest &&
				w.config.Terrain.Sight(a.eye(), burst) && !obscured(w.state.Frame.Smoke, a.eye(), burst)
		})
	})
	return seen
}

// findGuns returns the guns that have least to do, and of those the nearest; among those under the unit named, if one is.
func (w *World) findGuns(u *unit, named UnitID, m *mission) (best *unit) {
	bestScore := math.Inf(1)
	consider := func(guns *unit) {
		if !guns.simulated() || guns.Force != u.Force || len(guns.Fight.Missions) >= maxMissions ||
			guns.March.Status == travelling || guns != u && !w.inTouch(u, guns) || !w.canFire(guns, m) {
			return
		}
		if score := float64(len(guns.Fight.Missions))*1e6 + geo.Distance(guns.Center, u.Center); score < bestScore {
			best, bestScore = guns, score
		}
	}
	if named != 0 {
		w.descend(w.unit(named), consider)
		return best
	}
	for _, id := range w.Batteries {
		consider(w.unit(id))
	}
	return best
}

func (w *World) assignMission(u, guns *unit, m mission) outcome {
	guns.Fight.Missions = append(guns.Fight.Missions, m)
	u.Progress.Phase, u.Progress.Partner = 1, guns.ID
	return running
}

func (w *World) awaitMission(u *unit) outcome {
	guns := w.unit(u.Progress.Partner)
	i := slices.IndexFunc(guns.Fight.Missions, func(m mission) bool { return m.For == u.ID && m.Number == u.Progress.Number })
	switch {
	case i < 0 || guns.Fight.Missions[i].Over && guns.Fight.Missions[i].Fired == 0:
		return failed(w.name(guns) + " could not fire on the place")
	case guns.Fight.Missions[i].Over:
		return done
	default:
		return running
	}
}

// cancelOwnMission stops a unit's fire for its own task. A call that it has made to others stands.
func (w *World) cancelOwnMission(u *unit) {
	before := len(u.Fight.Missions)
	u.Fight.Missions = slices.DeleteFunc(u.Fight.Missions, func(m mission) bool { return m.For == u.ID })
	if len(u.Fight.Missions) != before {
		for a := range w.living(u) {
			a.gunner.Salvo = 0
		}
	}
}

// throwSmoke has each member that has grenades screen itself from the threat.
func (w *World) throwSmoke(u *unit, task *Task) outcome {
	threat, known := w.threatTo(u, task)
	thrown := false
	for a := range w.living(u) {
		if a.gunner.Smoke == 0 || a.Mounted {
			continue
		}
		if !u.Unlimited {
			a.gunner.Smoke--
		}
		toward := a.drive.Forward
		if known {
			toward, _ = direction(a.flat(), threat)
		}
		w.addCloud(r2.Add(a.flat(), r2.Scale(grenadeCloud, toward)), grenadeCloud, grenadeLife)
		thrown = true
	}
	// A unit that has none goes on without: a withdrawal must not fail for want of smoke.
	if !thrown && w.any(u, func(a actor) bool { return a.kind.Smoke > 0 }) {
		w.raise(Event{Kind: Log, Unit: u.ID, Text: "has no smoke grenades left"})
	}
	return done
}
