package federate

import (
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

const earthRadius = 6371e3 // metres

// belief is what peers were last told about an entity. It is kept on the map, so that checking it needs no conversion, and in
// small numbers, because reading the beliefs is most of the cost of publishing.
type belief struct {
	told, beat float64 // wire seconds: when they were told, and when they must be again
	x, y       float64
	z          float32
	vx, vy, vz float32 // for each simulated second, like the other rates

	heading, pitch, roll, turnRate float32
	turret, turretRate, gun        float32

	rate  float32 // simulated seconds in one of wire time
	look  look
	shown bool
}

// look is the part of a state of which any change is sent. With more than four fields, Go would not keep it in registers.
type look struct {
	kind   catalog.TypeID
	force  cgf.Force
	damage cgf.Damage
	stance stance
}

type stance struct {
	posture cgf.Posture
	gait    Gait
}

func (b *belief) learn(e *cgf.Entity, l look, now float64, rate float32, beat float64) {
	*b = belief{
		told: now, beat: beat, rate: rate, look: l, shown: true,
		x: e.Position.X, y: e.Position.Y, z: float32(e.Position.Z),
		vx: float32(e.Velocity.X), vy: float32(e.Velocity.Y), vz: float32(e.Velocity.Z),
		heading: float32(e.Attitude.Heading), pitch: float32(e.Attitude.Pitch), roll: float32(e.Attitude.Roll),
		turnRate: float32(e.TurnRate), turret: float32(e.Turret), turretRate: float32(e.TurretRate), gun: float32(e.Gun),
	}
}

// position returns where peers have the entity after t simulated seconds.
func (b *belief) position(t float64) r3.Vec {
	vx, vy, bend := float64(b.vx), float64(b.vy), float64(b.turnRate)*t/2
	east, north := (vx+vy*bend)*t, (vy-vx*bend)*t
	// They reckon in ECEF, so the earth curves away beneath them.
	return r3.Vec{X: b.x + east, Y: b.y + north, Z: float64(b.z) + float64(b.vz)*t + (east*east+north*north)*(0.5/earthRadius)}
}

// holds reports whether peers' dead reckoning is still within the thresholds of the entity.
func (b *belief) holds(e *cgf.Entity, now float64, within *Thresholds) bool {
	limit := within.Angle * within.Angle
	t := (now - b.told) * float64(b.rate)
	heading := (e.Attitude.Heading - geo.Angle(float64(b.heading)+float64(b.turnRate)*t)).Wrap()
	pitch, roll := e.Attitude.Pitch-geo.Angle(b.pitch), e.Attitude.Roll-geo.Angle(b.roll)
	turret := (e.Turret - geo.Angle(float64(b.turret)+float64(b.turretRate)*t)).Wrap()
	gun := e.Gun - geo.Angle(b.gun)
	return r3.Norm2(r3.Sub(e.Position, b.position(t))) <= within.Distance*within.Distance &&
		// The single turn between two near attitudes. On a slope, heading and roll are partly about the same axis.
		heading*heading+pitch*pitch+roll*roll-2*heading*roll*e.Attitude.Pitch <= limit &&
		turret*turret <= limit && gun*gun <= limit
}

// entity returns the entity as peers have it, at rest.
func (b *belief) entity(id cgf.EntityID, now float64) cgf.Entity {
	return cgf.Entity{
		ID: id, Type: b.look.kind, Force: b.look.force, Damage: b.look.damage, Posture: b.look.stance.posture,
		Position: b.position((now - b.told) * float64(b.rate)),
		Attitude: geo.Attitude{Heading: geo.Angle(b.heading), Pitch: geo.Angle(b.pitch), Roll: geo.Angle(b.roll)},
		Turret:   geo.Angle(b.turret), Gun: geo.Angle(b.gun),
	}
}

// carriedOn returns an entity as it will be after a short time, in seconds.
func carriedOn(e *cgf.Entity, t float64) *cgf.Entity {
	later := *e
	later.Position = r3.Add(e.Position, r3.Scale(t, e.Velocity))
	later.Attitude.Heading += e.TurnRate * geo.Angle(t)
	later.Turret += e.TurretRate * geo.Angle(t)
	return &later
}
