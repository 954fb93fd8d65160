package federate

import (
	"math"

	"gonum.org/v1/gonum/num/quat"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/terrain/geo"
)

// Algorithm is a way of dead reckoning, numbered as in DIS and the RPR FOM. In the names, F keeps the orientation fixed and R
// rotates it; P keeps the velocity and V accelerates; W gives both in ECEF and B in body axes.
type Algorithm uint8

// The algorithms.
const (
	Static Algorithm = iota + 1
	FPW
	RPW
	RVW
	FVW
	FPB
	RPB
	RVB
	FVB
)

// Moves reports whether the algorithm uses a velocity.
func (a Algorithm) Moves() bool { return a >= FPW && a <= FVB }

// Rotates reports whether it uses an angular velocity.
func (a Algorithm) Rotates() bool { return a == RPW || a == RVW || a == RPB || a == RVB }

// Accelerates reports whether it uses an acceleration.
func (a Algorithm) Accelerates() bool { return a == RVW || a == FVW || a == RVB || a == FVB }

func (a Algorithm) inBodyAxes() bool { return a >= FPB && a <= FVB }

// Motion is where a body is and how it goes on from there.
type Motion struct {
	Algorithm       Algorithm
	Position        r3.Vec // ECEF
	Velocity        r3.Vec
	Acceleration    r3.Vec
	Orientation     geo.Euler
	AngularVelocity r3.Vec // about the body's axes
}

// trim zeroes what the algorithm does not use, where peers leave all manner of things.
func (m *Motion) trim() {
	if !m.Algorithm.Moves() {
		m.Velocity = r3.Vec{}
	}
	if !m.Algorithm.Accelerates() {
		m.Acceleration = r3.Vec{}
	}
	if !m.Algorithm.Rotates() {
		m.AngularVelocity = r3.Vec{}
	}
}

// After dead-reckons the motion by so many seconds. The result's velocity and acceleration are in ECEF whatever the algorithm.
// For a body-axis algorithm, that acceleration leaves out the part that only turns the velocity with the body.
func (m Motion) After(t float64) Motion {
	m.trim()
	turning := m.AngularVelocity != r3.Vec{}
	if !turning && !m.Algorithm.inBodyAxes() {
		return m.accelerated(t)
	}
	start := rotationOf(m.Orientation)
	end := start
	if turning {
		turn := r3.NewRotation(r3.Norm(m.AngularVelocity)*t, m.AngularVelocity)
		end = r3.Rotation(quat.Mul(quat.Number(start), quat.Number(turn)))
		m.Orientation = eulerOf(end)
	}
	if !m.Algorithm.inBodyAxes() {
		return m.accelerated(t)
	}
	m.Position = r3.Add(m.Position, start.Rotate(m.bodyTravel(t)))
	m.Velocity = end.Rotate(r3.Add(m.Velocity, r3.Scale(t, m.Acceleration)))
	m.Acceleration = end.Rotate(m.Acceleration)
	return m
}

func (m Motion) accelerated(t float64) Motion {
	m.Position = r3.Add(m.Position, m.straightTravel(t))
	m.Velocity = r3.Add(m.Velocity, r3.Scale(t, m.Acceleration))
	return m
}

func (m *Motion) straightTravel(t float64) r3.Vec {
	return r3.Add(r3.Scale(t, m.Velocity), r3.Scale(t*t/2, m.Acceleration))
}

// bodyTravel integrates a velocity and an acceleration that turn with the body. The result is in its axes as they were at first.
func (m *Motion) bodyTravel(t float64) r3.Vec {
	rate := r3.Norm(m.AngularVelocity)
	angle := rate * t
	if math.Abs(angle) < 1e-5 {
		return m.straightTravel(t) // the limit of what follows, which would divide by zero
	}
	axis := r3.Scale(1/rate, m.AngularVelocity)
	// The part of a vector along the axis stays as it is, and the rest goes round.
	swept := func(v r3.Vec, along, across, round float64) r3.Vec {
		axial := r3.Scale(r3.Dot(v, axis), axis)
		return r3.Add(r3.Add(r3.Scale(along, axial), r3.Scale(across, r3.Sub(v, axial))), r3.Scale(round, r3.Cross(axis, v)))
	}
	sin, cos := math.Sincos(angle)
	return r3.Add(
		swept(m.Velocity, t, sin/rate, (1-cos)/rate),
		swept(m.Acceleration, t*t/2, (cos+angle*sin-1)/(rate*rate), (sin-angle*cos)/(rate*rate)))
}

// rotationOf returns the rotation that takes a vector in body axes to ECEF.
func rotationOf(e geo.Euler) r3.Rotation {
	var z, y, x quat.Number
	z.Kmag, z.Real = math.Sincos(float64(e.Psi) / 2)
	y.Jmag, y.Real = math.Sincos(float64(e.Theta) / 2)
	x.Imag, x.Real = math.Sincos(float64(e.Phi) / 2)
	return r3.Rotation(quat.Mul(quat.Mul(z, y), x))
}

// eulerOf undoes rotationOf. It finds the sum and the difference of psi and phi, which stay sound when the nose is along Z.
func eulerOf(q r3.Rotation) geo.Euler {
	a, b, c, d := q.Real-q.Jmag, q.Kmag+q.Imag, q.Real+q.Jmag, q.Kmag-q.Imag
	sum, difference := geo.Angle(math.Atan2(b, a)), geo.Angle(math.Atan2(d, c))
	theta := 2*math.Atan2(math.Sqrt(c*c+d*d), math.Sqrt(a*a+b*b)) - math.Pi/2
	return geo.Euler{Psi: (sum + difference).Wrap(), Theta: geo.Angle(theta), Phi: (sum - difference).Wrap()}
}

// vertical returns the direction down in the axes of a body. A change of heading alone is a turn about it.
func vertical(a geo.Attitude) r3.Vec {
	sinPitch, cosPitch := math.Sincos(float64(a.Pitch))
	sinRoll, cosRoll := math.Sincos(float64(a.Roll))
	return r3.Vec{X: -sinPitch, Y: sinRoll * cosPitch, Z: cosRoll * cosPitch}
}
