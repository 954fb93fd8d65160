package cgf

import (
	"slices"
	"time"

	"github.com/opfor/opfor/terrain/geo"
)

// ServiceStep is a step in resupply or repair between entities of two simulators.
type ServiceStep string

// The steps. Moving apart cancels a service.
const (
	ResupplyRequested ServiceStep = "asks for supplies"
	ResupplyOffered   ServiceStep = "offers supplies"
	ResupplyReceived  ServiceStep = "has received supplies"
	ResupplyCancelled ServiceStep = "cancels the resupply"
	OfferWithdrawn    ServiceStep = "withdraws its offer"
	RepairRequested   ServiceStep = "asks for repair"
	RepairCompleted   ServiceStep = "has completed the repair"
	RepairAccepted    ServiceStep = "has been repaired"
)

// service is a resupply or a repair under way between a local entity and a remote one.
type service struct {
	Entity, Other EntityID
	Last          ServiceStep   // the last step that ours took
	Repair        bool          // or else resupply
	Supplier      bool          // ours is
	Transfer      time.Duration // how long it takes, once agreed
	Again         time.Duration // when to take the last step again, in case it was lost; 0 for never
	Due           time.Duration // when the work is done; 0 until it begins
	Deadline      time.Duration // when to give up
	Ended, Served bool          // it waits only for its unit's task to hear how it went
}

const (
	// serviceRepeat is how often a request is repeated until it is answered.
	serviceRepeat = 5 * time.Second
	// servicePatience is how long either party waits for a word from the other.
	servicePatience = 30 * time.Second
)

func (w *World) takeStep(s *service, step ServiceStep) {
	s.Last = step
	w.raise(Event{Kind: Serviced, Unit: w.info(s.Entity).Unit, Entity: s.Entity, Other: w.info(s.Other).Unit, Target: s.Other, Text: string(step)})
}

// together reports whether both parties are alive and near enough.
func (w *World) together(s *service) bool {
	ours, theirs := w.Entity(s.Entity), w.Entity(s.Other)
	return ours != nil && theirs != nil && !ours.Remote && theirs.Remote && ours.Alive() && theirs.Alive() && !ours.Force.Hostile(theirs.Force) &&
		geo.Distance(geo.Flat(ours.Position), geo.Flat(theirs.Position)) < 2*supplyReach
}

// requestServices has each member of a local unit ask an external one for what it needs.
func (w *World) requestServices(customer, supplier *unit, transfer time.Duration) {
	w.Services = slices.DeleteFunc(w.Services, func(s service) bool { return !s.Supplier && w.info(s.Entity).Unit == customer.ID })
	for a := range w.living(customer) {
		ask := func(step ServiceStep, patience time.Duration, can func(actor) bool) {
			for from := range w.living(supplier) {
				s := service{Entity: a.ID, Other: from.ID, Last: step, Repair: step == RepairRequested, Transfer: transfer, Again: w.now, Deadline: w.now + patience}
				if can(from) && w.together(&s) {
					w.Services = append(w.Services, s)
					return
				}
			}
		}
		ask(ResupplyRequested, servicePatience, func(from actor) bool { return from.kind.Supplies > 0 })
		if a.Damage != Intact {
			ask(RepairRequested, 2*repairTime, func(from actor) bool { return from.kind.Repairs })
		}
	}
}

// awaitServices is the rest of a resupply task whose supplier is external.
func (w *World) awaitServices(customer, supplier *unit) outcome {
	served := false
	for _, s := range w.Services {
		if s.Supplier || w.info(s.Entity).Unit != customer.ID {
			continue
		}
		if !s.Ended {
			return running
		}
		served = served || s.Served
	}
	if !served {
		return failed(w.name(supplier) + " gave nothing")
	}
	return done
}

func (w *World) runServices() {
	if len(w.Services) == 0 {
		return
	}
	for i := range w.Services {
		switch s := &w.Services[i]; {
		case s.Ended:
		case w.now >= s.Deadline || !w.together(s):
			if s.Ended = true; !s.Repair && s.Supplier {
				w.takeStep(s, OfferWithdrawn)
			} else if !s.Repair {
				w.takeStep(s, ResupplyCancelled)
			}
		case s.Due != 0 && w.now >= s.Due && s.Repair:
			s.Due, s.Again = 0, w.now+serviceRepeat
			w.takeStep(s, RepairCompleted)
		case s.Due != 0 && w.now >= s.Due:
			refill(w.actor(s.Entity), 1)
			s.Ended, s.Served = true, true
			w.takeStep(s, ResupplyReceived)
		case s.Again != 0 && w.now >= s.Again:
			s.Again = w.now + serviceRepeat
			w.takeStep(s, s.Last)
		}
	}
	w.Services = slices.DeleteFunc(w.Services, func(s service) bool {
		return s.Ended && (s.Supplier || len(w.unit(w.info(s.Entity).Unit).Tasks) == 0)
	})
}

func (c RemoteService) apply(w *World) error {
	repair := c.Step == RepairRequested || c.Step == RepairCompleted || c.Step == RepairAccepted
	fresh := service{Entity: c.Entity, Other: c.Other, Repair: repair, Supplier: true}
	if !w.together(&fresh) {
		return nil
	}
	a := w.actor(c.Entity)
	i := slices.IndexFunc(w.Services, func(s service) bool {
		return !s.Ended && s.Entity == c.Entity && s.Other == c.Other && s.Repair == repair
	})
	if i < 0 {
		switch {
		case c.Step == RepairCompleted && a.Damage == Intact:
			w.takeStep(&fresh, RepairAccepted) // our first answer was lost
			return nil
		case c.Step == ResupplyRequested && a.gunner.Stock > 0:
		case c.Step == RepairRequested && a.kind.Repairs:
			fresh.Due = w.now + repairTime
		default:
			return nil
		}
		i, w.Services = len(w.Services), append(w.Services, fresh)
	}
	switch s := &w.Services[i]; {
	case c.Step == ResupplyCancelled, c.Step == OfferWithdrawn, s.Supplier && c.Step == RepairAccepted:
		s.Ended = true
	case s.Supplier && c.Step == ResupplyRequested:
		s.Deadline = w.now + repairTime // the customer sets the pace of the transfer
		w.takeStep(s, ResupplyOffered)
	case s.Supplier && c.Step == ResupplyReceived:
		if s.Ended = true; !w.unit(a.Unit).Unlimited {
			a.gunner.Stock = max(a.gunner.Stock-1, 0)
		}
	case s.Supplier && c.Step == RepairRequested:
		s.Deadline = w.now + servicePatience
	case !s.Supplier && c.Step == ResupplyOffered && s.Due == 0:
		s.Again, s.Due, s.Deadline = 0, w.now+s.Transfer, w.now+s.Transfer+servicePatience
	case !s.Supplier && c.Step == RepairCompleted:
		w.mend(a)
		s.Ended, s.Served = true, true
		w.takeStep(s, RepairAccepted)
	}
	return nil
}
