package cgf

import (
	"iter"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

// View is what a unit knows: its own state and its contacts. It is all that doctrine may read. It is valid until the next Step.
// Its sums and shares take in the unit's subordinates.
type View struct {
	w *World
	u *unit
}

// View returns the view of a unit in the roster.
func (w *World) View(id UnitID) View { return View{w, w.unit(id)} }

// Info returns the unit's roster entry.
func (v View) Info() *UnitInfo { return v.w.state.Frame.Roster.Unit(v.u.ID) }

// Subordinates returns the units directly below it.
func (v View) Subordinates() []UnitID { return v.u.Subordinates }

// Members returns its own entities, in order of succession.
func (v View) Members() []EntityID { return v.u.Members }

// Present reports whether it is on the map, not in reserve.
func (v View) Present() bool { return v.u.OnMap }

// Position returns the mean position of its living members or, if it has none, of its subordinates'.
func (v View) Position() r2.Vec { return v.w.position(v.u) }

// Heading returns its leader's.
func (v View) Heading() geo.Angle {
	if leader, ok := v.w.leader(v.u); ok {
		return leader.Attitude.Heading
	}
	return v.u.Heading
}

// Speed returns its leader's, in metres a second.
func (v View) Speed() float64 {
	if leader, ok := v.w.leader(v.u); ok {
		return math.Sqrt(r3.Norm2(leader.Velocity))
	}
	return 0
}

// Posture returns its leader's.
func (v View) Posture() Posture {
	if leader, ok := v.w.leader(v.u); ok {
		return leader.Posture
	}
	return Upright
}

// Living returns how many of its own entities are not destroyed.
func (v View) Living() (count int) {
	for range v.w.living(v.u) {
		count++
	}
	return count
}

// Strength counts entities. Reserves count as whole, and remote entities as they were last seen.
type Strength struct {
	Start, Alive int
	Mobile       int // alive, with no mobility kill
	Armed        int // alive, with weapons and no firepower kill
}

// Strength counts its entities.
func (v View) Strength() (s Strength) {
	v.w.descend(v.u, func(u *unit) {
		for i, id := range u.Members {
			damage := Intact
			if e := v.w.Entity(id); e != nil {
				damage = e.Damage
			} else if i < len(u.Fates) {
				damage = u.Fates[i]
			}
			s.Start++
			if damage != Destroyed {
				s.Alive++
			}
			if damage.Moves() {
				s.Mobile++
			}
			if damage.Fires() && len(v.w.kinds[v.w.info(id).Type].Weapons) > 0 {
				s.Armed++
			}
		}
	})
	return s
}

// each calls visit for every living local entity in the unit and below it.
func (v View) each(visit func(actor)) {
	v.w.descend(v.u, func(u *unit) {
		for a := range v.w.living(u) {
			if !a.Remote {
				visit(a)
			}
		}
	})
}

// mean returns the mean of a figure over those entities, or 0.
func (v View) mean(figure func(actor) float64) float64 {
	sum, count := 0.0, 0
	v.each(func(a actor) { sum, count = sum+figure(a), count+1 })
	return sum / float64(max(count, 1))
}

// stores counts soldiers apart from vehicles, lest the full pouches of its many passengers hide a carrier's empty racks.
func (v View) stores(of int) float64 {
	var soldiers, vehicles stores
	v.each(func(a actor) {
		if a.kind.Motion == catalog.Foot {
			soldiers.add(a)
		} else {
			vehicles.add(a)
		}
	})
	return min(soldiers.share(of), vehicles.share(of))
}

// Ammunition returns the share left of the main weapons' loads: its vehicles' or its soldiers', whichever is less.
func (v View) Ammunition() float64 { return v.stores(ammunition) }

// Fuel returns the share left of full tanks.
func (v View) Fuel() float64 { return v.stores(fuel) }

// Morale runs from 1, fresh, down to 0.
func (v View) Morale() float64 {
	return v.mean(func(a actor) float64 { return v.w.unit(a.Unit).Morale })
}

// Suppression runs from 0 up to 1, pinned down.
func (v View) Suppression() float64 {
	return v.mean(func(a actor) float64 { return float64(a.gunner.Suppression) })
}

// Equipment returns its leader's, or nil if it has never had one.
func (v View) Equipment() *catalog.Equipment {
	if leader, ok := v.w.leader(v.u); ok {
		return leader.kind.Equipment
	}
	if len(v.u.Members) > 0 {
		return v.w.kinds[v.w.info(v.u.Members[0]).Type].Equipment
	}
	return nil
}

// WeaponRange returns the metres that its longest working weapon reaches.
func (v View) WeaponRange() (metres float64) {
	v.each(func(a actor) {
		if a.armed() {
			metres = max(metres, a.kind.weaponRange())
		}
	})
	return metres
}

// ROE returns its rules of engagement.
func (v View) ROE() ROE { return v.u.Fight.ROE }

// Carrier returns the unit that it is mounted in, or 0.
func (v View) Carrier() UnitID {
	if v.u.Riding {
		return v.u.Carrier
	}
	return 0
}

// Passengers returns the units that are mounted in it.
func (v View) Passengers() (riding []UnitID) {
	for _, id := range v.u.Passengers {
		if v.w.View(id).Carrier() == v.u.ID {
			riding = append(riding, id)
		}
	}
	return riding
}

// Busy reports whether it has tasks.
func (v View) Busy() bool { return len(v.u.Tasks) > 0 }

// Tasks returns what remains of its queue. Ordering these again resumes it.
func (v View) Tasks() []Task {
	tasks := slices.Clone(v.u.Tasks)
	if len(tasks) == 0 || !v.u.Progress.Begun {
		return tasks
	}
	first := &tasks[0]
	if (first.Kind == Move || first.Kind == Occupy) && v.u.Progress.Phase == 1 && len(v.u.March.Goals) > 0 {
		first.Path = v.u.March.goalsLeft()
	}
	if first.Duration > 0 && first.Kind != Resupply {
		first.Duration = max(first.Duration-(v.w.now-v.u.Progress.Started), 1)
	}
	return tasks
}

// Contacts yields the enemies that it knows of and does not know to be destroyed, the first gained first.
func (v View) Contacts() iter.Seq[*Contact] {
	return func(yield func(*Contact) bool) {
		for i := range v.u.Contacts {
			if c := &v.u.Contacts[i]; !c.Destroyed && !yield(c) {
				return
			}
		}
	}
}

// Firing reports whether it has a target or a fire mission.
func (v View) Firing() bool {
	return v.u.Fight.Stance == firing || slices.ContainsFunc(v.u.Fight.Missions, func(m mission) bool { return !m.Over })
}

// CanCallFire reports whether a call for fire on a place would find guns.
func (v View) CanCallFire(at r2.Vec) bool { return v.w.findGuns(v.u, 0, &mission{At: at}) != nil }

// FiredOn returns how long ago it was last under direct fire.
func (v View) FiredOn() (ago time.Duration, ever bool) {
	return v.w.now - v.u.Fight.FiredOn, v.u.Fight.FiredOn != 0
}
