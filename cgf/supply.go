package cgf

import (
	"cmp"
	"math"
	"time"

	"github.com/opfor/opfor/terrain/geo"
)

const (
	// lowShare is the share of a full load below which a unit reports that it is short.
	lowShare = 0.25
	// supplyReach is how near, in metres, a supplier must be to an entity to serve it.
	supplyReach = 300
	supplyTime  = 3 * time.Minute
	repairTime  = 10 * time.Minute
)

// refill gives an entity a share of its ammunition, and all of its fuel and smoke.
func refill(a actor, share float64) {
	for i, m := range a.kind.Weapons {
		a.gunner.Rounds[i] = int32(math.Round(float64(m.Rounds) * share))
	}
	a.gunner.Smoke, a.drive.Fuel = uint8(min(a.kind.Smoke, math.MaxUint8)), a.kind.Range
}

// stores adds up what entities have left. Ammunition is that of the main weapon, which is the first.
type stores struct {
	sum   [2]float64
	count [2]int
}

const (
	ammunition = iota
	fuel
)

func (s *stores) add(a actor) {
	if len(a.kind.Weapons) > 0 && a.kind.Weapons[0].Rounds > 0 {
		s.sum[ammunition] += float64(a.gunner.Rounds[0]) / float64(a.kind.Weapons[0].Rounds)
		s.count[ammunition]++
	}
	if a.kind.Range > 0 {
		s.sum[fuel] += a.drive.Fuel / a.kind.Range
		s.count[fuel]++
	}
}

// share returns what is left of a full load. What needs none has all that it needs.
func (s *stores) share(of int) float64 {
	if s.count[of] == 0 {
		return 1
	}
	return s.sum[of] / float64(s.count[of])
}

func (t *turn) checkSupplies() {
	if t.u.Unlimited || len(t.members) == 0 {
		return
	}
	var s stores
	for _, a := range t.members {
		s.add(a)
	}
	for of, name := range [...]string{ammunition: "ammunition", fuel: "fuel"} {
		short := s.share(of) < lowShare
		if short && !t.u.Short[of] {
			t.raise(Event{Kind: LowSupplies, Text: name})
		}
		t.u.Short[of] = short
	}
}

func (a actor) supplies() bool {
	return a.gunner.Stock > 0 || a.kind.Repairs || a.Remote && a.kind.Supplies > 0
}

// resupply is the task of meeting a supplier, or a customer, and making the transfer.
func (w *World) resupply(u *unit, task *Task) outcome {
	const approaching, transferring = 1, 2
	p := &u.Progress
	if p.Phase == 0 {
		if p.Partner = cmp.Or(task.Unit, w.nearestSupplier(u)); p.Partner == 0 {
			return failed("its side has no supplies")
		}
		p.Phase = approaching
	}
	partner := w.unit(p.Partner)
	supplier, customer := partner, u
	if task.Unit != 0 && !w.any(partner, actor.supplies) {
		supplier, customer = u, partner
	}
	if !w.any(supplier, actor.supplies) {
		return failed("there are no supplies left")
	}
	if p.Phase == approaching {
		if result := w.approach(u, task, partner, supplyReach/3); result != done {
			return result
		}
		p.Phase, p.Since = transferring, w.now
		if supplier.External {
			w.requestServices(customer, supplier, cmp.Or(task.Duration, supplyTime))
		}
	}
	if supplier.External {
		return w.awaitServices(customer, supplier)
	}
	wait := supplyTime
	if w.any(supplier, func(a actor) bool { return a.kind.Repairs }) && w.any(customer, func(a actor) bool { return a.Damage != Intact }) {
		wait = repairTime
	}
	if w.now-p.Since < cmp.Or(task.Duration, wait) {
		return running
	}
	if !w.transfer(supplier, customer) {
		return failed(w.name(partner) + " moved off")
	}
	return done
}

// transfer serves those of a customer's members that are in reach, and reports whether any was.
func (w *World) transfer(supplier, customer *unit) (served bool) {
	reach := supplyReach + float64(len(customer.Members))*customer.Spacing
	w.descend(customer, func(u *unit) {
		for a := range w.living(u) {
			filled := false
			for from := range w.living(supplier) {
				if geo.Distance(a.flat(), from.flat()) > reach {
					continue
				}
				if served = true; a.Remote {
					continue // its own simulator asks for what it needs
				}
				if from.kind.Repairs {
					w.mend(a)
				}
				if !filled && from.gunner.Stock > 0 {
					refill(a, 1)
					if filled = true; !supplier.Unlimited {
						from.gunner.Stock--
					}
				}
			}
		}
	})
	return served
}

func (w *World) nearestSupplier(u *unit) (nearest UnitID) {
	best := math.Inf(1)
	for _, id := range w.Depots {
		s := w.unit(id)
		if distance := geo.Distance(w.position(s), u.Center); distance < best && s.Force == u.Force && w.any(s, actor.supplies) {
			nearest, best = id, distance
		}
	}
	return nearest
}
