package geo

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

// Angle is in radians. A heading or bearing runs clockwise from north.
type Angle float64

// Degree converts: 90 * geo.Degree is a right angle.
const Degree Angle = math.Pi / 180

// Degrees returns the angle in degrees.
func (a Angle) Degrees() float64 { return float64(a / Degree) }

// Wrap returns the same direction between -180° and 180°.
func (a Angle) Wrap() Angle {
	if a >= -math.Pi && a <= math.Pi {
		return a
	}
	return a - 2*math.Pi*Angle(math.Round(float64(a)/(2*math.Pi)))
}

// Compass returns a heading in degrees, from 0 up to 360.
func (a Angle) Compass() float64 { return math.Mod(a.Wrap().Degrees()+360, 360) }

// Direction returns the unit vector of a heading on the map, where X is east and Y is north.
func (a Angle) Direction() r2.Vec {
	sin, cos := math.Sincos(float64(a))
	return r2.Vec{X: sin, Y: cos}
}

// Bearing returns the heading of a vector on the map.
func Bearing(v r2.Vec) Angle { return Angle(math.Atan2(v.X, v.Y)) }

// Attitude is a body's orientation on the map: heading from grid north, then pitch (nose up), then roll (right side down).
type Attitude struct {
	Heading, Pitch, Roll Angle
}
