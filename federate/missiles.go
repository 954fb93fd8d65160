package federate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

// missile is a guided round in flight. The world knows only when it will arrive, so its path is drawn here: straight for where
// its target will then be.
type missile struct {
	id     ID
	shot   cgf.ShotID
	weapon *catalog.Weapon
	force  cgf.Force
	target cgf.EntityID

	position, velocity, aim r3.Vec  // on the map
	at, due                 float64 // simulated seconds: of the position, and of its arrival
	ended                   bool
	belief
}

// overdue is how many simulated seconds a missile flies on past its time, if its end is never told.
const overdue = 2

// guide launches or ends a missile, and returns its ID.
func (p *Publisher) guide(frame *cgf.Frame, e *cgf.Event, weapon *catalog.Weapon) ID {
	if e.Kind == cgf.Detonated {
		i := slices.IndexFunc(p.missiles, func(m missile) bool { return m.shot == e.Shot && !m.ended })
		if i < 0 {
			return ID{}
		}
		p.missiles[i].position, p.missiles[i].ended = e.At, true
		return p.missiles[i].id
	}
	now := frame.Time.Seconds()
	m := missile{
		id: p.numbering.borrow(), shot: e.Shot, weapon: weapon, target: e.Target,
		position: e.From, aim: e.At, at: now, due: now + r3.Norm(r3.Sub(e.At, e.From))/weapon.Speed,
	}
	if shooter := p.find(frame, e.Entity); shooter != nil {
		m.force = shooter.Force
	}
	if m.id != (ID{}) {
		p.missiles = append(p.missiles, m)
	}
	return m.id
}

func (p *Publisher) tellMissiles(to Audience, frame *cgf.Frame, at Moment) {
	now, rate := at.Now.Seconds(), float32(at.Rate)
	for i := range p.missiles {
		m := &p.missiles[i]
		if m.ended = m.ended || len(frame.Entities) == 0 || m.at > m.due+overdue; !m.ended {
			p.fly(m, frame, frame.Time.Seconds()+at.Age)
		}
		level := math.Hypot(m.velocity.X, m.velocity.Y)
		e := cgf.Entity{Position: m.position, Velocity: m.velocity, Attitude: geo.Attitude{
			Heading: geo.Angle(math.Atan2(m.velocity.X, m.velocity.Y)), Pitch: geo.Angle(math.Atan2(m.velocity.Z, level)),
		}}
		if m.ended {
			p.numbering.giveBack(m.id)
		} else if m.shown && now < m.beat && m.rate == rate && m.holds(&e, now, &p.scene.Thresholds) {
			continue
		}
		m.learn(&e, look{}, now, rate, now+p.scene.Heartbeat.Seconds())
		place := p.scene.Map.Place(m.position)
		p.state = State{
			ID: m.id, Type: m.weapon.DIS, Marking: MarkingOf(m.weapon.Name), Force: m.force, Frozen: rate == 0 && !m.ended, Gone: m.ended,
			Motion: Motion{Algorithm: Static, Position: place.ECEF, Orientation: place.Euler(e.Attitude)},
		}
		if m.ended {
			p.state.Damage = cgf.Destroyed
		} else if rate > 0 {
			p.state.Motion.Algorithm, p.state.Motion.Velocity = FPW, place.VectorToECEF(r3.Scale(at.Rate, m.velocity))
		}
		to.State(&p.state)
	}
	p.missiles = slices.DeleteFunc(p.missiles, func(m missile) bool { return m.ended })
}

// fly carries a missile on to a simulated time, and steers it.
func (p *Publisher) fly(m *missile, frame *cgf.Frame, now float64) {
	m.position, m.at = r3.Add(m.position, r3.Scale(min(now, m.due)-min(m.at, m.due), m.velocity)), now
	left := m.due - now
	if left <= 0 || left < p.scene.Step.Seconds() && m.shown {
		return
	}
	if target := p.find(frame, m.target); target != nil {
		m.aim = r3.Add(target.Position, r3.Scale(m.due-frame.Time.Seconds(), target.Velocity))
		m.aim.Z += p.scene.Catalog.Equipment[target.Type].Height / 2
	}
	m.velocity = r3.Scale(1/left, r3.Sub(m.aim, m.position))
}
