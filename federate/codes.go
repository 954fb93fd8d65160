package federate

import (
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

// This file has what DIS and the RPR FOM say alike, in the numbers of SISO-REF-010.

// ForceOf folds the ten friendly, opposing and neutral forces, which are numbered in turn, into one of each.
func ForceOf(code uint8) cgf.Force {
	if code == 0 || code > 30 {
		return cgf.Other
	}
	return cgf.Force((code-1)%3 + 1)
}

// The stances of a life form. Walking and running follow on from standing, as the gaits do.
const (
	standing  = 1
	kneeling  = 4
	prone     = 5
	crawling  = 6
	sitting   = 10
	crouching = 12
)

// Stance returns a life form's stance.
func (s *State) Stance() uint32 {
	switch {
	case s.Damage == cgf.Destroyed, s.Posture == cgf.Prone && s.Gait == Standing:
		return prone
	case s.Posture == cgf.Prone:
		return crawling
	case s.Posture == cgf.Kneeling, s.Posture == cgf.DugIn:
		return kneeling
	default:
		return standing + uint32(s.Gait)
	}
}

// Concealed reports whether the entity is in a prepared position.
func (s *State) Concealed() bool {
	return s.Posture == cgf.DugIn || s.Posture == cgf.HullDown && s.Type.Kind != KindLifeForm
}

// SetPosture undoes Stance and Concealed. The state's type must be set.
func (s *State) SetPosture(stance uint32, concealed bool) {
	switch soldier := s.Type.Kind == KindLifeForm; {
	case soldier && concealed:
		s.Posture = cgf.DugIn
	case soldier && (stance == kneeling || stance >= sitting && stance <= crouching):
		s.Posture = cgf.Kneeling
	case soldier && (stance == prone || stance == crawling):
		s.Posture = cgf.Prone
	case concealed && s.Type.Domain == DomainLand:
		s.Posture = cgf.HullDown
	default:
		s.Posture = cgf.Upright
	}
}

// Fuse returns the round's fuse.
func (s *Shot) Fuse() uint16 {
	const contact = 1000
	if s.Warhead == Kinetic {
		return 0
	}
	return contact
}

// RateOfFire returns a burst's rounds a minute. It is notional: the world fires a burst at once.
func (s *Shot) RateOfFire() uint16 {
	if s.Rounds > 1 {
		return 600
	}
	return 0
}

// Beam is a beam of a radar. Its pulses and elevations are notional.
type Beam struct {
	Number, Function          uint8
	PulseRate                 float64 // hertz
	PulseWidth                float64 // microseconds
	Elevation, ElevationSweep geo.Angle
	Target                    ID // none while it searches
}

// MaxBeams is the most that a radar has.
const MaxBeams = 2

// Beams returns the radar's beams: none if it is off, one that searches, and one more while it tracks.
func (e *Emitter) Beams() (beams []Beam) {
	const search, tracking = 1, 4
	beam := Beam{Number: 1, Function: search, PulseRate: 1000, PulseWidth: 1, Elevation: 20 * geo.Degree, ElevationSweep: 30 * geo.Degree}
	if e.On {
		beams = append(beams, beam)
	}
	if e.On && e.Tracking != (ID{}) {
		beam.Number, beam.Function, beam.PulseRate, beam.Target = 2, tracking, 10_000, e.Tracking
		beams = append(beams, beam)
	}
	return beams
}

// Code returns the squawk with its first digit in the lowest bits.
func (t *Transponder) Code() (code uint16) {
	for digit := range 4 {
		code |= t.Squawk >> (9 - 3*digit) & 7 << (3 * digit)
	}
	return code
}

// RadioChannel is the width of a radio's channel, in hertz.
const RadioChannel = 25e3

// SetType returns the type of the radio itself.
func (r *Radio) SetType() catalog.EntityType {
	const radioKind, voice = 7, 1
	return catalog.EntityType{Kind: radioKind, Domain: r.Type.Domain, Country: r.Type.Country, Category: voice}
}
