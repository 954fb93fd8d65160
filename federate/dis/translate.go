package dis

import (
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis/pdu"
	"github.com/opfor/opfor/terrain/geo"
)

func vector(v r3.Vec) pdu.Vector     { return pdu.Vector{float32(v.X), float32(v.Y), float32(v.Z)} }
func location(v r3.Vec) pdu.Location { return pdu.Location{v.X, v.Y, v.Z} }

func vec[T float32 | float64](v [3]T) r3.Vec {
	return r3.Vec{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])}
}

func angles(e geo.Euler) pdu.Vector {
	return pdu.Vector{float32(e.Psi), float32(e.Theta), float32(e.Phi)}
}

func euler(v pdu.Vector) geo.Euler {
	return geo.Euler{Psi: geo.Angle(v[0]), Theta: geo.Angle(v[1]), Phi: geo.Angle(v[2])}
}

// writeState fills the body of an Entity State PDU. Change is the count for its articulations.
func writeState(p *pdu.EntityState, s *federate.State, change uint8) {
	m := &s.Motion
	p.Entity, p.Force, p.EntityType, p.AlternativeType = pdu.ID(s.ID), uint8(s.Force), s.Type, s.Type
	p.Appearance, p.CharacterSet, p.Marking = appearance(s), pdu.ASCII, s.Marking
	p.Algorithm, p.Location, p.Velocity = uint8(m.Algorithm), location(m.Position), vector(m.Velocity)
	p.Acceleration, p.AngularVelocity = vector(m.Acceleration), vector(m.AngularVelocity)
	p.Orientation = angles(m.Orientation)
	p.Capabilities = bitIf(s.Supplies, givesAmmunition|givesFuel) | bitIf(s.Repairs, givesRepair)
	p.Parameters = p.Parameters[:0]
	if s.Turreted {
		p.Parameters = append(p.Parameters,
			pdu.Articulation{Change: change, Type: pdu.PrimaryTurret + pdu.Azimuth, Value: float32(s.Turret)}.Parameter(),
			pdu.Articulation{Change: change, Type: pdu.PrimaryTurret + pdu.AzimuthRate, Value: float32(s.TurretRate)}.Parameter(),
			pdu.Articulation{Change: change, AttachedTo: 1, Type: pdu.PrimaryGun + pdu.Elevation, Value: float32(s.Gun)}.Parameter())
	}
}

func readState(s *federate.State, p *pdu.EntityState) {
	*s = federate.State{
		ID: federate.ID(p.Entity), Type: p.EntityType, Marking: p.Marking, Force: federate.ForceOf(p.Force),
		Motion: federate.Motion{
			Algorithm: federate.Algorithm(p.Algorithm), Position: vec(p.Location), Velocity: vec(p.Velocity),
			Acceleration: vec(p.Acceleration), AngularVelocity: vec(p.AngularVelocity),
			Orientation: euler(p.Orientation),
		},
	}
	readAppearance(s, p.Appearance)
	readParameters(s, p.Parameters)
}

// readUpdate brings an entity's last state up to date.
func readUpdate(s *federate.State, p *pdu.EntityStateUpdate) {
	m := &s.Motion
	m.Position, m.Velocity, m.Orientation = vec(p.Location), vec(p.Velocity), euler(p.Orientation)
	if s.Frozen {
		m.Algorithm = federate.FPW // freezing took away the one that it had
	}
	readAppearance(s, p.Appearance)
	readParameters(s, p.Parameters)
}

func readParameters(s *federate.State, parameters []pdu.Parameter) {
	for i := range parameters {
		a, ok := parameters[i].Articulation()
		if !ok {
			continue
		}
		switch a.Type {
		case pdu.PrimaryTurret + pdu.Azimuth:
			s.Turreted, s.Turret = true, geo.Angle(a.Value)
		case pdu.PrimaryTurret + pdu.AzimuthRate:
			s.TurretRate = geo.Angle(a.Value)
		case pdu.PrimaryGun + pdu.Elevation:
			s.Gun = geo.Angle(a.Value)
		}
	}
}

func engagement(s *federate.Shot) (pdu.Engagement, pdu.Descriptor) {
	d := pdu.Descriptor{Type: s.Munition, Warhead: uint16(s.Warhead), Fuse: s.Fuse(), Quantity: s.Rounds, Rate: s.RateOfFire()}
	return pdu.Engagement{Shooter: pdu.ID(s.Shooter), Target: pdu.ID(s.Target), Munition: pdu.ID(s.Missile), Event: pdu.ID(s.Event)}, d
}

func writeFire(p *pdu.Fire, s *federate.Shot) {
	p.Engagement, p.Descriptor = engagement(s)
	p.Location, p.Velocity, p.Range = location(s.Position), vector(s.Velocity), float32(s.Range)
}

func writeDetonation(p *pdu.Detonation, s *federate.Shot) {
	p.Engagement, p.Descriptor = engagement(s)
	p.Location, p.Velocity, p.Offset, p.Result = location(s.Position), vector(s.Velocity), vector(s.Offset), uint8(s.Outcome)
}

func readShot(e *pdu.Engagement, d *pdu.Descriptor, at pdu.Location, velocity pdu.Vector) federate.Shot {
	return federate.Shot{
		Event: federate.ID(e.Event), Shooter: federate.ID(e.Shooter), Target: federate.ID(e.Target),
		Munition: d.Type, Warhead: federate.Warhead(d.Warhead), Rounds: d.Quantity, Position: vec(at), Velocity: vec(velocity),
	}
}

func readFire(p *pdu.Fire) federate.Shot {
	s := readShot(&p.Engagement, &p.Descriptor, p.Location, p.Velocity)
	s.Range = float64(p.Range)
	return s
}

func readDetonation(p *pdu.Detonation) federate.Shot {
	s := readShot(&p.Engagement, &p.Descriptor, p.Location, p.Velocity)
	s.Detonation, s.Offset, s.Outcome = true, vec(p.Offset), federate.Outcome(p.Result)
	return s
}
