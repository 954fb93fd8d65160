package cgf

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

const (
	// turnLag and suspensionLag are the seconds in which a heading, and a pitch or roll, make up most of a difference.
	turnLag       = 0.4
	suspensionLag = 0.7
	// pinned is the suppression above which soldiers lie down and crawl.
	pinned  = 0.6
	crawl   = 0.4 // metres a second
	gravity = 9.81
)

// roll takes a vehicle, soldier or ship through one tick.
func (t *turn) roll(a actor) {
	d, k := a.drive, a.kind
	if d.Speed == 0 && d.WantSpeed == 0 && (d.Want == a.Attitude.Heading || !a.Damage.Moves()) {
		a.Velocity, a.TurnRate = r3.Vec{}, 0
		if d.Settle != Upright && d.Mode == halted {
			a.assume(d.Settle)
			d.Settle = Upright
		}
		return
	}
	off := t.turnToward(a, k.TurnRate)

	// It slows for a turn, and turns on the spot when it faces the wrong way. A ship needs way on to turn.
	want := clamp(d.WantSpeed, -d.Limit, d.Limit) * max(1-float64(off*off), 0)
	if k.domain == catalog.Sea {
		want = max(want, 0.4*d.WantSpeed)
	}
	if k.soldier && a.gunner.Suppression > pinned {
		want = min(want, crawl)
	} else if d.WantSpeed != 0 {
		a.Posture = Upright
	}
	a.accelerate(want, t.dt)

	from := a.Position
	to := r2.Add(a.flat(), r2.Scale(d.Speed*t.dt, d.Forward))
	ground := t.groundFor(a, to)
	if d.Speed != 0 && t.barred(a, to, ground.Surface) {
		d.Speed, to = 0, a.flat()
		ground = t.groundFor(a, to)
	}
	a.Position = geo.Raised(to, ground.Height)
	a.Velocity = geo.Raised(r2.Scale(d.Speed, d.Forward), d.Speed*r2.Dot(ground.Slope, d.Forward))
	a.settle(ground, min(t.dt/suspensionLag, 1))
	t.burnFuel(a)
	if t.u.March.NearObstacle && d.Speed != 0 {
		t.crossMinefields(a, geo.Flat(from))
	}
}

// turnToward turns an entity towards the heading that it wants, and returns the angle still to go.
func (t *turn) turnToward(a actor, rate geo.Angle) geo.Angle {
	d := a.drive
	if d.Want == a.Attitude.Heading {
		a.TurnRate = 0
		return 0
	}
	off, dt := (d.Want - a.Attitude.Heading).Wrap(), geo.Angle(t.dt)
	if math.Abs(float64(off)) < 0.005 {
		a.Attitude.Heading, a.TurnRate = d.Want, 0
	} else {
		a.TurnRate = clamp(off/max(turnLag, dt), -rate, rate)
		a.Attitude.Heading = (a.Attitude.Heading + a.TurnRate*dt).Wrap()
	}
	d.Forward = a.Attitude.Heading.Direction()
	return off - a.TurnRate*dt
}

func (a actor) accelerate(want, dt float64) {
	d := a.drive
	gain := a.kind.Acceleration * dt
	if math.Abs(want) < math.Abs(d.Speed) || want*d.Speed < 0 {
		gain *= 2
	}
	if d.Speed += clamp(want-d.Speed, -gain, gain); math.Abs(d.Speed-want) < 1e-9 {
		d.Speed = want
	}
}

// barred reports whether a step would take an entity into a building, water or another entity, or across a barrier. Steering
// means to avoid them all; this catches the turns that come out wide.
func (t *turn) barred(a actor, to r2.Vec, surface terrain.Surface) bool {
	mobility := a.kind.mobility
	return surface != a.sign.Surface && mobility.Pace(surface, 0) == 0 && mobility.Pace(a.sign.Surface, 0) > 0 ||
		a.drive.Crowded && t.wouldCollide(a, to) ||
		t.u.March.NearObstacle && t.meetsBarrier(a, to)
}

func (w *World) groundFor(a actor, p r2.Vec) terrain.Ground {
	ground := w.config.Terrain.Footing(geo.Raised(p, a.Position.Z), a.foothold)
	if a.kind.domain == catalog.Sea {
		// It floats, under a bridge too, and elevation data may give the sea bed.
		if ground.Surface == terrain.Bridge {
			ground.Surface = terrain.Water
		}
		ground.Height, ground.Slope = max(w.config.Terrain.Height(p), 0), r2.Vec{}
	}
	return ground
}

// settle tilts an entity a share of the way to the lie of the ground, and notes what the ground allows.
func (a actor) settle(ground terrain.Ground, share float64) {
	d, k := a.drive, a.kind
	a.sign.Surface = ground.Surface
	if k.domain == catalog.Air {
		return
	}
	grade := r2.Dot(ground.Slope, d.Forward)
	if !k.soldier {
		a.Attitude.Pitch += geo.Angle(share) * (incline(grade) - a.Attitude.Pitch)
		a.Attitude.Roll += geo.Angle(share) * (incline(-r2.Dot(ground.Slope, rightOf(d.Forward))) - a.Attitude.Roll)
	}
	if d.Speed < 0 {
		grade = -grade
	}
	// Steering has decided that it can go here, so it always can, if only at a crawl.
	d.Limit = k.Speed * max(k.mobility.Pace(ground.Surface, grade), 0.06)
}

// incline is the arctangent, within 0.3° for grades that can be driven, at a tenth of the cost.
func incline(grade float64) geo.Angle {
	grade = clamp(grade, -1.5, 1.5)
	return geo.Angle(grade / (1 + 0.28*grade*grade))
}

func (t *turn) burnFuel(a actor) {
	if a.kind.Range == 0 || t.u.Unlimited {
		return
	}
	speed := math.Abs(a.drive.Speed)
	if a.kind.Motion == catalog.Rotor {
		speed = max(speed, a.kind.Cruise) // hovering costs as much as cruising
	}
	a.drive.Fuel = max(a.drive.Fuel-speed*t.dt, 0)
}

// takeOff starts an aircraft in the air, at the height given or else at its usual one.
func (a actor) takeOff(altitude *float64) {
	d := a.drive
	if d.Altitude = a.kind.Altitude; altitude != nil {
		d.Altitude = *altitude
	}
	if a.kind.Motion == catalog.FixedWing {
		d.Altitude, d.Speed = max(d.Altitude, lowestFlight), a.kind.Cruise
		a.Velocity = geo.Raised(r2.Scale(d.Speed, d.Forward), 0)
	}
	a.Position.Z += d.Altitude
}

// lowestFlight is the least height, in metres, that an aeroplane flies at.
const lowestFlight = 60

// fly takes an aircraft through one tick.
func (t *turn) fly(a actor) {
	d, k, ground := a.drive, a.kind, t.config.Terrain
	floor := max(ground.Height(a.flat()), 0)
	altitude, want := d.Altitude, min(d.WantSpeed, k.Speed)
	if k.Motion == catalog.FixedWing {
		altitude, want = max(altitude, lowestFlight), max(want, k.Stall)
		if d.Mode == halted {
			want, d.Want = k.Cruise, t.circle(a)
		}
	} else {
		if d.Mode != halted {
			altitude = max(altitude, 30) // it lands only where it is going
		} else if a.Position.Z <= floor && altitude == 0 && d.Speed == 0 {
			a.Velocity, a.TurnRate, a.Attitude.Pitch, a.Attitude.Roll = r3.Vec{}, 0, 0, 0
			return
		}
		off := t.turnToward(a, min(k.TurnRate, geo.Angle(gravity*math.Tan(float64(k.Bank))/max(d.Speed, 1))))
		want *= max(1-0.3*float64(off*off), 0.2)
		a.Attitude.Roll += geo.Angle(min(t.dt, 1)) * (incline(float64(a.TurnRate)*d.Speed/gravity) - a.Attitude.Roll)
	}
	if k.Range > 0 && d.Fuel == 0 {
		if altitude, want = 0, 0; k.Motion == catalog.FixedWing {
			t.out.rounds = append(t.out.rounds, t.mishap(a, "it ran out of fuel", 1))
		}
	}
	if a.accelerate(want, t.dt); k.Motion == catalog.FixedWing {
		t.bank(a)
	}

	// It starts to climb early enough for the ground ahead.
	highest := floor
	for _, seconds := range [...]float64{4, 10, 20} {
		highest = max(highest, ground.Height(r2.Add(a.flat(), r2.Scale(seconds*d.Speed, d.Forward)))-0.5*k.Climb*(seconds-4))
	}
	climb := clamp((highest+altitude-a.Position.Z)/3, -k.Climb, k.Climb)
	if altitude == 0 {
		climb = min(climb, -0.5)
	}
	climb = a.Velocity.Z + clamp(climb-a.Velocity.Z, -gravity*t.dt, gravity*t.dt)
	a.Velocity = geo.Raised(r2.Scale(d.Speed, d.Forward), climb)
	a.Position = r3.Add(a.Position, r3.Scale(t.dt, a.Velocity))
	a.Position.Z = max(a.Position.Z, ground.Height(a.flat())+min(altitude, 3), 0)
	if k.Motion == catalog.FixedWing {
		a.Attitude.Pitch = incline(climb / max(d.Speed, 1))
	} else {
		a.Attitude.Pitch = -8 * geo.Degree * geo.Angle(d.Speed/k.Speed)
	}
	t.burnFuel(a)
}

// bank rolls an aeroplane towards the heading that it wants, and turns it at the rate that its bank gives.
func (t *turn) bank(a actor) {
	const rollRate = 60 * geo.Degree
	d, dt := a.drive, geo.Angle(t.dt)
	speed := max(d.Speed, 1)
	off := (d.Want - a.Attitude.Heading).Wrap()
	roll := clamp(geo.Angle(math.Atan(float64(off)/3*speed/gravity)), -a.kind.Bank, a.kind.Bank)
	a.Attitude.Roll += clamp(roll-a.Attitude.Roll, -rollRate*dt, rollRate*dt)
	a.TurnRate = geo.Angle(gravity * math.Tan(float64(a.Attitude.Roll)) / speed)
	a.Attitude.Heading = (a.Attitude.Heading + a.TurnRate*dt).Wrap()
	d.Forward = a.Attitude.Heading.Direction()
}

// circle returns the heading that takes an idle aeroplane round the place where it was halted.
func (t *turn) circle(a actor) geo.Angle {
	radius := 2 * a.kind.turnRadius()
	toward, distance := direction(a.flat(), a.drive.Aim)
	return (geo.Bearing(toward) - 90*geo.Degree + geo.Angle(math.Atan(2*(distance-radius)/radius))).Wrap()
}

// turnRadius returns the metres of an aircraft's tightest turn at its cruising speed.
func (k *kind) turnRadius() float64 {
	return k.Cruise * k.Cruise / (gravity * math.Tan(float64(k.Bank)))
}

// fall brings a destroyed aircraft to the ground.
func (t *turn) fall(a actor) {
	if a.kind.domain != catalog.Air || a.Velocity == (r3.Vec{}) {
		return
	}
	const drag = 0.1 // of its speed, a second
	a.Velocity = r3.Scale(1-drag*t.dt, a.Velocity)
	a.Velocity.Z -= gravity * t.dt
	a.Position = r3.Add(a.Position, r3.Scale(t.dt, a.Velocity))
	if floor := max(t.config.Terrain.Height(a.flat()), 0); a.Position.Z <= floor {
		a.Position.Z, a.Velocity = floor, r3.Vec{}
	}
}
