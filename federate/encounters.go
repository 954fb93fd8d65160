package federate

import (
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
)

// Collision says that an entity has run into another. The owner of each tells it.
type Collision struct {
	Entity, Other ID // the teller's, and the one that it met
	Event         ID
	Velocity      r3.Vec  // ECEF: the teller's
	Mass          float64 // kilograms: the teller's
	Offset        r3.Vec  // from the other's origin, in its body axes
}

// Service is a step in resupply or repair.
type Service struct {
	Step     cgf.ServiceStep
	From, To ID // who takes the step, and the other party
	// Supplies are what is asked for, offered or received. They are only sent: a resupply counts as a full load whatever they are.
	Supplies []Supply
}

// Supply is an amount of something.
type Supply struct {
	Type     catalog.EntityType
	Quantity float64 // rounds, or litres
}

// fuel is the type of fuel as a supply.
var fuel = catalog.EntityType{Kind: 6, Category: 1}

// tellEncounters tells of collisions and services, which are always between one of ours and a remote entity.
func (p *Publisher) tellEncounters(to Audience, frame *cgf.Frame, events []cgf.Event, rate float64) {
	for i := range events {
		e := &events[i]
		if e.Kind != cgf.Collided && e.Kind != cgf.Serviced {
			continue
		}
		ours, theirs := p.find(frame, e.Entity), p.find(frame, e.Target)
		if ours == nil || theirs == nil {
			continue
		}
		from, other := p.networkID(frame, e.Entity), p.networkID(frame, e.Target)
		if e.Kind == cgf.Serviced {
			step, customer := cgf.ServiceStep(e.Text), ours
			if step == cgf.ResupplyOffered {
				customer = theirs
			}
			to.Service(&Service{Step: step, From: from, To: other, Supplies: p.load(customer)})
			continue
		}
		place, event := p.scene.Map.Place(e.At), p.numbering.Self()
		event.Number = p.nextEvent()
		to.Collision(&Collision{
			Entity: from, Other: other, Event: event, Velocity: place.VectorToECEF(r3.Scale(rate, ours.Velocity)),
			Mass: mass(p.scene.Catalog.Equipment[ours.Type]), Offset: p.offset(theirs, place.ECEF),
		})
	}
}

// mass is notional, since the catalogue has none: the equipment's box, at a density that suits its armour.
func mass(e *catalog.Equipment) float64 {
	density := 200.0
	switch e.Armor {
	case catalog.Heavy:
		density = 850
	case catalog.Light:
		density = 400
	}
	return density * e.Length * e.Width * e.Height
}

// load returns an entity's full load.
func (p *Publisher) load(e *cgf.Entity) (supplies []Supply) {
	equipment := p.scene.Catalog.Equipment[e.Type]
	for _, m := range equipment.Weapons {
		supplies = append(supplies, Supply{p.scene.Catalog.Weapons[m.Weapon.ID].DIS, float64(m.Rounds * m.Weapon.Burst)})
	}
	if equipment.Range > 0 {
		supplies = append(supplies, Supply{fuel, litres(equipment)})
	}
	return supplies
}

// litres returns the notional size of an entity's tanks: a tank burns four litres a kilometre, and the rest by their mass.
func litres(e *catalog.Equipment) float64 { return e.Range / 1000 * 4 * mass(e) / 60e3 }

// Collide takes in a peer's word that its entity has run into another. It matters only if that is ours.
func (r *Remotes) Collide(c *Collision) {
	r.encounter(c.Other, c.Entity, func(ours, theirs cgf.EntityID) cgf.Command { return cgf.RemoteCollision{Entity: ours, Other: theirs} })
}

// Serve takes in a peer's step in resupply or repair. It matters only if the other party is ours.
func (r *Remotes) Serve(s *Service) {
	r.encounter(s.To, s.From, func(ours, theirs cgf.EntityID) cgf.Command {
		return cgf.RemoteService{Entity: ours, Other: theirs, Step: s.Step}
	})
}

func (r *Remotes) encounter(ours, theirs ID, command func(ours, theirs cgf.EntityID) cgf.Command) {
	r.mu.Lock()
	defer r.mu.Unlock()
	entity := r.numbering.entity(ours)
	switch i, known := r.byID[theirs.key()]; {
	case entity == 0 || !known || !r.slots[i].live:
	case len(r.shots) == maxShots:
		r.tally.Refused++
	default:
		r.shots = append(r.shots, command(entity, r.slots[i].entity))
	}
}
