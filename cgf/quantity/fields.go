package quantity

import (
	"time"

	"github.com/opfor/opfor/terrain/geo"
)

// These types are for the fields of a document: each reads itself from text.
type (
	// Metres is a length.
	Metres float64
	// MetresPerSecond is a speed.
	MetresPerSecond float64
	// Acceleration is in metres a second, each second.
	Acceleration float64
	// Period is a duration.
	Period time.Duration
	// Radians is an angle.
	Radians geo.Angle
	// RadiansPerSecond is a rate of turn.
	RadiansPerSecond geo.Angle
	// Direction is a heading, clockwise from true north.
	Direction geo.Angle
	// Fraction is a share, from 0 to 1.
	Fraction float64
)

func set[F, V ~float64 | ~int64](field *F, parse func(string) (V, error), text []byte) error {
	value, err := parse(string(text))
	if err == nil {
		*field = F(value)
	}
	return err
}

// UnmarshalText reads a length.
func (m *Metres) UnmarshalText(text []byte) error { return set(m, Length, text) }

// UnmarshalText reads a speed.
func (m *MetresPerSecond) UnmarshalText(text []byte) error { return set(m, Speed, text) }

// UnmarshalText reads an acceleration.
func (a *Acceleration) UnmarshalText(text []byte) error { return set(a, acceleration.parse, text) }

// UnmarshalText reads a duration.
func (p *Period) UnmarshalText(text []byte) error { return set(p, Duration, text) }

// UnmarshalText reads an angle.
func (r *Radians) UnmarshalText(text []byte) error { return set(r, Angle, text) }

// UnmarshalText reads a rate of turn.
func (r *RadiansPerSecond) UnmarshalText(text []byte) error { return set(r, turnRate.parse, text) }

// UnmarshalText reads a heading.
func (d *Direction) UnmarshalText(text []byte) error { return set(d, Heading, text) }

// UnmarshalText reads a share.
func (f *Fraction) UnmarshalText(text []byte) error { return set(f, Share, text) }
