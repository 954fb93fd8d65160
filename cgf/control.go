package cgf

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/terrain/geo"
)

// change applies a setting to a unit and its subordinates.
func (w *World) change(id UnitID, set func(*unit)) error {
	u, err := w.findUnit(id)
	if err == nil {
		w.descend(u, set)
	}
	return err
}

// changeMembers applies a setting to the local members of a unit and of its subordinates.
func (w *World) changeMembers(id UnitID, set func(actor)) error {
	return w.change(id, func(u *unit) {
		for a := range w.present(u) {
			if !a.Remote {
				set(a)
			}
		}
	})
}

func (c SetROE) apply(w *World) error {
	return w.change(c.Unit, func(u *unit) { u.Fight.ROE, u.Fight.Reassign = c.ROE, true })
}

func (c SetFormation) apply(w *World) error {
	if !sane(c.Spacing) || c.Spacing < 0 {
		return errNotFinite
	}
	return w.change(c.Unit, func(u *unit) {
		u.Formation, u.Spacing = cmp.Or(c.Formation, u.Formation), cmp.Or(c.Spacing, u.Spacing)
	})
}

func (c SetPosture) apply(w *World) error {
	if c.Posture > DugIn {
		return errors.New("there is no such posture")
	}
	return w.changeMembers(c.Unit, func(a actor) { a.assume(c.Posture) })
}

func (c SetDifficulty) apply(w *World) error {
	if c.Skill != nil && *c.Skill > Elite || c.OpeningRange != nil && !sane(*c.OpeningRange) {
		return errNotFinite
	}
	return w.change(c.Unit, func(u *unit) {
		if c.Skill != nil {
			u.Difficulty.Skill = *c.Skill
		}
		if c.OpeningRange != nil {
			u.Difficulty.OpeningRange = *c.OpeningRange
		}
		if c.AimToMiss != nil {
			u.Difficulty.AimToMiss = *c.AimToMiss
		}
		u.Fight.Reassign = true
	})
}

func (c AddUnit) apply(w *World) error {
	spec := c.Spec
	spec.ID, spec.Entities = UnitID(len(w.Units)+1), slices.Clone(spec.Entities)
	for i := range spec.Entities {
		spec.Entities[i].ID = w.LastID + 1 + EntityID(i)
	}
	if err := w.enlist(&spec); err != nil {
		return err
	}
	if spec.Reserve {
		return nil
	}
	return Reinforce{spec.ID}.apply(w)
}

func (c Reinforce) apply(w *World) error {
	var arriving []*unit
	err := w.change(c.Unit, func(u *unit) {
		if !u.OnMap {
			arriving = append(arriving, u)
		}
	})
	if err != nil {
		return err
	}
	w.deploy(arriving)
	for id := c.Unit; id != 0; id = w.unit(id).Parent {
		w.unit(id).Eliminated = false
	}
	return nil
}

func (c RemoveUnit) apply(w *World) error { return w.change(c.Unit, w.withdraw) }

func (c RemoveEntity) apply(w *World) error {
	e := w.Entity(c.Entity)
	if e == nil || e.Remote {
		return fmt.Errorf("entity %d is not ours, or not on the map", c.Entity)
	}
	u := w.unit(e.Unit)
	if len(u.Members) == 1 {
		w.withdraw(u)
		return nil
	}
	for _, passenger := range w.aboard(u, e.ID) {
		w.alight(passenger)
	}
	// Its unit's task starts again, since progress is kept member by member.
	u.Tasks = w.View(u.ID).Tasks()
	w.endTask(u)
	if w.halt(u); len(u.Tasks) > 0 {
		w.wake(u)
	}
	led := w.ledBy(w.actor(e.ID))
	u.Members = slices.DeleteFunc(slices.Clone(u.Members), func(id EntityID) bool { return id == c.Entity })
	w.removeEntity(c.Entity)
	w.succeed(led)
	return nil
}

func (c Place) apply(w *World) error {
	top, err := w.findUnit(c.Unit)
	if err != nil {
		return err
	}
	if !sane(c.At.X, c.At.Y) || c.Heading != nil && !sane(float64(*c.Heading)) {
		return errNotFinite
	}
	if !w.config.Terrain.Covers(c.At) {
		return errors.New("the place is off the terrain")
	}
	offset := r2.Sub(c.At, w.position(top))
	leaving := map[UnitID]bool{}
	w.descend(top, func(u *unit) { leaving[u.ID] = u.simulated() })
	others := w.crowd(leaving)
	w.descend(top, func(u *unit) {
		at, heading := r2.Add(w.position(u), offset), w.View(u.ID).Heading()
		if c.Heading != nil {
			heading = *c.Heading
		}
		if !u.simulated() {
			u.Center, u.Heading = at, heading
			return
		}
		// Its task starts again from the new place.
		u.Tasks = w.View(u.ID).Tasks()
		w.endTask(u)
		w.setDown(u, at, heading, others)
		if len(u.Tasks) > 0 {
			w.wake(u)
		}
	})
	return nil
}

func (c Revive) apply(w *World) error { return w.changeMembers(c.Unit, w.mend) }

func (c Refill) apply(w *World) error {
	return w.changeMembers(c.Unit, func(a actor) {
		refill(a, 1)
		a.gunner.Stock = int32(a.kind.Supplies)
	})
}

func (c Inflict) apply(w *World) error {
	if info := w.info(c.Entity); info != nil {
		c.Unit = info.Unit
	}
	return w.changeMembers(c.Unit, func(a actor) {
		if c.Entity == 0 || c.Entity == a.ID {
			w.harm(a, c.Damage&Destroyed, Event{Reason: "the controller ruled it"})
		}
	})
}

func (c TestRound) apply(w *World) error {
	if int(c.Weapon) >= len(w.config.Catalog.Weapons) {
		return fmt.Errorf("there is no weapon %d", c.Weapon)
	}
	if !sane(c.At.X, c.At.Y) {
		return errNotFinite
	}
	r := round{Due: w.now, Weapon: c.Weapon, Target: c.Target, Told: true, Result: Burst, Reason: "the controller fired a test round"}
	r.At = geo.Raised(c.At, w.config.Terrain.Height(c.At))
	if e := w.Entity(c.Target); e != nil {
		r.At, r.Result = e.Position, Hit
	} else if c.Target != 0 {
		return fmt.Errorf("entity %d is not on the map", c.Target)
	}
	r.From = r3.Add(r.At, r3.Vec{Z: 100})
	w.launch(&r)
	return nil
}

func (c SetWeather) apply(w *World) error {
	weather := c.Weather
	if !sane(weather.Visibility, weather.Rain, weather.Wind.X, weather.Wind.Y) {
		return errNotFinite
	}
	weather.Visibility, weather.Rain = max(weather.Visibility, 0), clamp(weather.Rain, 0, 1)
	w.state.Frame.Weather = weather
	return nil
}

func (c Reseed) apply(w *World) error {
	w.state.Seed, w.dice = c.Seed, newDice(c.Seed, w.Tick())
	return nil
}
