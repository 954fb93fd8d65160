package cgf

import (
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

// Our own entities keep out of each other's way. A trainee's need not.

// touch is a local and a remote entity that have lately run into each other.
type touch struct {
	Entity, Other EntityID
	Until         time.Duration
}

const (
	// touchPeriod is how often a remote entity is tested. At road speed it goes less than its own width meanwhile.
	touchPeriod = 200 * time.Millisecond
	// touchTime is how long two must have been apart for their meeting to be a new collision.
	touchTime = 5 * time.Second
	// A vehicle takes no harm below the first closing speed, in metres a second, and always does at the second.
	harmlessCrash, fatalCrash = 8, 30
	// A soldier is run over at this speed.
	fatalToSoldier = 5
)

// meetRemotes finds the local entities that moving remote ones have run into.
func (w *World) meetRemotes() {
	if !w.Remotes {
		return
	}
	w.Touches = slices.DeleteFunc(w.Touches, func(t touch) bool { return t.Until <= w.now })
	entities, period := w.state.Frame.Entities, int(w.ticks(touchPeriod))
	for slot := int(w.Tick()) % period; slot < len(entities); slot += period {
		e := &entities[slot]
		if !e.Remote || e.Velocity == (r3.Vec{}) {
			continue
		}
		k, here := &w.kinds[e.Type], geo.Flat(e.Position)
		if k.soldier || k.domain == catalog.Air {
			continue
		}
		const drift = 3 // metres that a body may have moved since the survey
		reach := k.radius + w.widest[k.domain] + drift
		for run := range w.surface.around(here, reach) {
			for i := range run {
				if b := &run[i]; b.id != e.ID && geo.Distance(b.flat(), here) < reach {
					if a := w.actor(b.id); !a.Remote && geo.Distance(a.flat(), here) < a.kind.radius+k.radius {
						w.collide(a, w.actorAt(slot))
					}
				}
			}
		}
	}
}

func (c RemoteCollision) apply(w *World) error {
	ours, theirs := w.Entity(c.Entity), w.Entity(c.Other)
	if ours != nil && theirs != nil && !ours.Remote && theirs.Remote {
		w.collide(w.actor(c.Entity), w.actor(c.Other))
	}
	return nil
}

// collide stops a local entity and gives it its chance of harm, once for each meeting, whoever noticed it.
func (w *World) collide(a, other actor) {
	if a.Mounted {
		return
	}
	if i := slices.IndexFunc(w.Touches, func(t touch) bool { return t.Entity == a.ID && t.Other == other.ID }); i >= 0 {
		w.Touches[i].Until = w.now + touchTime
		return
	}
	w.Touches = append(w.Touches, touch{a.ID, other.ID, w.now + touchTime})
	w.raise(Event{
		Kind: Collided, Unit: a.Unit, Entity: a.ID, Other: other.Unit, Target: other.ID, At: r3.Scale(0.5, r3.Add(a.Position, other.Position)),
	})
	closing := math.Sqrt(r3.Norm2(r3.Sub(a.Velocity, other.Velocity)))
	kill := (closing - harmlessCrash) / (fatalCrash - harmlessCrash)
	switch {
	case other.kind.soldier:
		return
	case a.kind.domain == catalog.Air:
		kill = 1
	case a.kind.soldier:
		kill = closing / fatalToSoldier
	default:
		a.drive.Speed = 0
	}
	if kill > 0 {
		w.Rounds = append(w.Rounds, round{
			Due: w.now, Shooter: other.ID, Unit: other.Unit, Target: a.ID, At: a.Position, Mishap: min(kill, 1), Reason: "a collision",
		})
	}
}
