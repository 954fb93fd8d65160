package federate

import (
	"iter"
	"math"
	"time"

	"gonum.org/v1/gonum/num/quat"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
)

// Shots yields the firings and detonations among a frame's events, in their order. Send them before the frame's states, so that
// cause goes before effect. A shot is valid until the next.
func (p *Publisher) Shots(frame *cgf.Frame, events []cgf.Event, rate float64) iter.Seq[*Shot] {
	return func(yield func(*Shot) bool) {
		p.readRoster(&frame.Roster)
		p.indexed = false
		for i := range events {
			e := &events[i]
			if isShot(e) && (!e.Remote || p.remotes == nil) && !yield(p.describeShot(frame, e, rate)) {
				return
			}
		}
	}
}

func isShot(e *cgf.Event) bool { return e.Kind == cgf.Fired || e.Kind == cgf.Detonated }

func (p *Publisher) describeShot(frame *cgf.Frame, e *cgf.Event, rate float64) *Shot {
	weapon := p.scene.Catalog.Weapons[e.Weapon]
	target := p.find(frame, e.Target)
	s := &p.shot
	*s = Shot{
		Detonation: e.Kind == cgf.Detonated, Event: p.event(e), Shooter: p.networkID(frame, e.Entity), Target: p.networkID(frame, e.Target),
		Munition: weapon.DIS, Warhead: warhead(weapon, e.Result), Rounds: uint16(weapon.Burst),
	}
	path, where := r3.Sub(e.At, e.From), e.From
	if s.Detonation {
		where = e.At
	}
	place := p.scene.Map.Place(where)
	s.Position, s.Range = place.ECEF, r3.Norm(path)
	if s.Range > 0 {
		s.Velocity = place.VectorToECEF(r3.Scale(weapon.Speed*rate/s.Range, path))
	}
	if weapon.Fire == catalog.Guided {
		s.Missile = p.guide(frame, e, weapon)
	}
	if !s.Detonation {
		p.lockOn(e, target, frame.Time+time.Duration(s.Range/weapon.Speed*float64(time.Second)))
		return s
	}
	switch {
	case e.Result == cgf.Hit:
		s.Outcome = EntityImpact
	case e.Result != cgf.Missed:
		s.Outcome = Detonated
	case target != nil && p.scene.Catalog.Equipment[target.Type].Domain() == catalog.Air:
		s.Outcome = Dud
	default:
		s.Outcome = GroundImpact
	}
	if target != nil && e.Result == cgf.Hit {
		s.Offset = p.offset(target, s.Position)
	}
	return s
}

// offset returns a point in ECEF as seen from an entity's origin, in its body axes.
func (p *Publisher) offset(e *cgf.Entity, point r3.Vec) r3.Vec {
	origin := p.origin(e)
	toBody := r3.Rotation(quat.Conj(quat.Number(rotationOf(origin.Euler(e.Attitude)))))
	return toBody.Rotate(r3.Sub(point, origin.ECEF))
}

// event returns a new event ID for a firing, and the same for its end. A round that was already in flight when the world was
// restored gets a new one too.
func (p *Publisher) event(e *cgf.Event) ID {
	id := p.numbering.Self()
	if number, fired := p.events[e.Shot]; fired && e.Kind == cgf.Detonated {
		delete(p.events, e.Shot)
		id.Number = number
		return id
	}
	if id.Number = p.nextEvent(); e.Kind == cgf.Fired {
		p.events[e.Shot] = id.Number
	}
	return id
}

func (p *Publisher) nextEvent() uint16 {
	p.lastEvent = p.lastEvent%math.MaxUint16 + 1
	return p.lastEvent
}

func (p *Publisher) networkID(frame *cgf.Frame, id cgf.EntityID) ID {
	if id == 0 {
		return ID{}
	}
	if p.remotes != nil {
		if e := p.find(frame, id); e == nil || e.Remote {
			return p.remotes.networkID(id)
		}
	}
	return p.numbering.id(id)
}

func warhead(weapon *catalog.Weapon, result cgf.Result) Warhead {
	switch {
	case result == cgf.SmokeBurst:
		return Smoke
	case weapon.Blast > 0 || weapon.Fire != catalog.Direct:
		return HighExplosive
	default:
		return Kinetic
	}
}
