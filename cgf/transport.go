package cgf

import (
	"cmp"
	"slices"
	"time"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

const (
	// boardingReach is how near, in metres, soldiers must be to their carriers' leader to board.
	boardingReach = 60
	// boardingTime is how long getting in or out takes.
	boardingTime = 10 * time.Second
)

func (a actor) afoot() bool { return a.kind.soldier && !a.Mounted }

// aboard returns the living passengers in one of a unit's vehicles, or in all of them if the vehicle is 0.
func (w *World) aboard(carrier *unit, vehicle EntityID) (passengers []actor) {
	for _, id := range carrier.Passengers {
		for a := range w.living(w.unit(id)) {
			if a.Mounted && (a.sign.Carrier == vehicle || vehicle == 0 && w.info(a.sign.Carrier).Unit == carrier.ID) {
				passengers = append(passengers, a)
			}
		}
	}
	return passengers
}

func (w *World) freeSeats(carrier *unit, vehicle actor) int {
	if vehicle.Remote || !vehicle.Damage.Moves() {
		return 0
	}
	return vehicle.kind.Seats - len(w.aboard(carrier, vehicle.ID))
}

// board puts as many of a unit's soldiers in a carrier's vehicles as there are seats for. They start with the emptiest vehicle,
// so that a squad stays together.
func (w *World) board(u, carrier *unit) {
	u.Carrier = carrier.ID
	if !slices.Contains(carrier.Passengers, u.ID) {
		carrier.Passengers = append(slices.Clip(carrier.Passengers), u.ID)
	}
	var vehicle EntityID
	seats := 0
	for a := range w.living(u) {
		if !a.afoot() {
			continue
		}
		if seats == 0 {
			for v := range w.living(carrier) {
				if free := w.freeSeats(carrier, v); free > seats {
					vehicle, seats = v.ID, free
				}
			}
		}
		if seats == 0 {
			return
		}
		seats--
		a.halt()
		a.Mounted, a.sign.Carrier, a.gunner.Target, a.drive.Speed, u.Riding = true, vehicle, 0, 0, true
	}
}

// alight puts a passenger on the ground behind its vehicle.
func (w *World) alight(a actor) {
	u, vehicle := w.unit(a.Unit), w.actor(a.sign.Carrier)
	others := crowd{}
	carrier := w.unit(vehicle.Unit)
	for _, id := range append([]UnitID{carrier.ID}, carrier.Passengers...) {
		for other := range w.living(w.unit(id)) {
			if !other.Mounted && geo.Distance(other.flat(), vehicle.flat()) < boardingReach {
				others.add(other.flat())
			}
		}
	}
	door := r2.Sub(vehicle.flat(), r2.Scale(vehicle.kind.Length/2+7, vehicle.Attitude.Heading.Direction()))
	a.Mounted, a.sign.Carrier, a.Posture = false, 0, Upright
	w.put(a, w.freeSpot(a, door, vehicle.flat(), others), vehicle.Attitude.Heading)
	u.Riding = w.any(u, func(a actor) bool { return a.Mounted })
}

func (w *World) unloadAll(carrier *unit) {
	for _, a := range w.aboard(carrier, 0) {
		w.alight(a)
	}
}

// carryPassengers keeps those that are mounted with their vehicles.
func (w *World) carryPassengers() {
	entities := w.state.Frame.Entities
	for slot := range w.Signs {
		if id := w.Signs[slot].Carrier; id != 0 {
			if e, vehicle := &entities[slot], w.Entity(id); vehicle != nil {
				e.Position, e.Velocity, e.Attitude, e.TurnRate = vehicle.Position, vehicle.Velocity, vehicle.Attitude, vehicle.TurnRate
			}
		}
	}
}

// mount is the task of walking to carriers and boarding them or, for carriers, of waiting for their soldiers to.
func (w *World) mount(u *unit, task *Task) outcome {
	const approaching, boarding = 1, 2
	p := &u.Progress
	if !w.any(u, actor.afoot) {
		if p.Phase == 0 && !u.Riding {
			w.halt(u)
			return w.delegate(u, task, u.Passengers)
		}
		return done
	}
	if p.Phase == 0 {
		if p.Partner = cmp.Or(task.Unit, u.Carrier); p.Partner == 0 {
			return failed("it has no carriers")
		}
		p.Phase = approaching
	}
	carrier := w.unit(p.Partner)
	if carrier.Eliminated {
		return failed(w.name(carrier) + " was destroyed")
	}
	if !w.any(carrier, func(v actor) bool { return w.freeSeats(carrier, v) > 0 }) {
		return failed(w.name(carrier) + " has no free seats")
	}
	waiting := !w.any(carrier, func(v actor) bool {
		return v.drive.Speed != 0 || v.kind.domain == catalog.Air && v.Position.Z > max(w.config.Terrain.Height(v.flat()), 0)+1
	})
	if p.Phase == approaching || !waiting {
		p.Phase = approaching
		if result := w.approach(u, task, carrier, boardingReach); result != done {
			return result
		}
		if !waiting {
			return running
		}
		p.Phase, p.Since = boarding, w.now
	}
	if w.now-p.Since < boardingTime {
		return running
	}
	if w.board(u, carrier); w.any(u, actor.afoot) {
		return failed(w.name(carrier) + " has too few seats")
	}
	return done
}

// dismount is the task of getting out, or of letting passengers out. The carriers stop for it, and helicopters land.
func (w *World) dismount(u *unit) outcome {
	carrier := u
	if u.Riding {
		carrier = w.unit(u.Carrier)
	} else if len(w.aboard(u, 0)) == 0 {
		return done
	}
	p := &u.Progress
	if p.Phase == 0 && carrier == u {
		w.halt(u)
		for v := range w.living(u) {
			v.drive.Altitude = 0
		}
	}
	if p.Phase == 0 || w.any(carrier, func(v actor) bool {
		return v.Velocity != r3.Vec{} || v.drive.Altitude > 0 && v.kind.domain == catalog.Air
	}) {
		p.Phase, p.Since = 1, w.now
		if w.now-p.Started > rendezvousTime {
			return failed(w.name(carrier) + " did not stop")
		}
	}
	if w.now-p.Since < boardingTime {
		return running
	}
	for _, a := range w.aboard(carrier, 0) {
		if carrier == u || a.Unit == u.ID {
			w.alight(a)
		}
	}
	return done
}
