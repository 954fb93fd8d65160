package dis

import (
	"math"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis/pdu"
	"github.com/opfor/opfor/terrain/geo"
)

func writeEmitter(h pdu.Header, e *federate.Emitter) pdu.PDU {
	system := pdu.Emitter{Function: pdu.MultiFunction, Number: 1, Offset: pdu.Vector{0, 0, float32(-e.Height)}}
	// The pulses and the elevations are notional.
	beam := pdu.Beam{
		Number: 1, Function: pdu.Search, Frequency: float32(e.Frequency), Power: float32(e.Power), PulseRate: 1000, PulseWidth: 1,
		AzimuthSweep: float32(e.Sector / 2), Elevation: float32(20 * geo.Degree), ElevationSweep: float32(30 * geo.Degree),
	}
	if e.On {
		system.Beams = append(system.Beams, beam)
	}
	if e.On && e.Tracking != (federate.ID{}) {
		beam.Number, beam.Function, beam.PulseRate, beam.Tracks = 2, pdu.Tracking, 10_000, []pdu.Track{{Entity: pdu.ID(e.Tracking)}}
		system.Beams = append(system.Beams, beam)
	}
	return &pdu.Emission{Header: h, Entity: pdu.ID(e.Entity), Event: pdu.ID(e.Event), Systems: []pdu.Emitter{system}}
}

func writeTransponder(h pdu.Header, t *federate.Transponder) pdu.PDU {
	const (
		markTransponder, markXII = 1, 2
		mode3, mode4, modeC      = 2, 3, 4 // places among the modes
		modeOn                   = 1 << 13
		systemOn                 = 1 << 0
		withoutModes12S          = 1<<1 | 1<<2 | 1<<6
		withoutMode4             = 1 << 4
		layer1                   = 1 << 1
		uncoded, validReply      = 4095, 1 // mode 4 with no key: the answer is given outright
		hundredFeet              = 30.48
	)
	p := &pdu.IFF{
		Header: h, Entity: pdu.ID(t.Entity), Event: pdu.ID(t.Event), SystemType: markTransponder, SystemName: markXII,
		Change: uint8(bitIf(!t.Unchanged, 1)), Present: layer1,
		SystemStatus: uint8(bitIf(t.On, systemOn) | withoutModes12S | bitIf(!t.Friendly, withoutMode4)),
	}
	if !t.On {
		return p
	}
	// The first digit of a code is in its lowest bits.
	for digit := range 4 {
		p.Modes[mode3] |= t.Squawk >> (9 - 3*digit) & 7 << (3 * digit)
	}
	p.Modes[mode3] |= modeOn
	p.Modes[modeC] = modeOn | uint16(min(math.Round(math.Abs(t.Altitude)/hundredFeet), 1260))<<1 | uint16(bitIf(t.Altitude < 0, 1))
	if t.Friendly {
		p.Modes[mode4], p.Alternate = modeOn|uncoded, validReply
	}
	return p
}

func writeRadio(h pdu.Header, r *federate.Radio) pdu.PDU {
	const radioKind, voice, angle, frequencyModulation, generic = 7, 1, 3, 1, 1
	p := &pdu.Transmitter{
		Radio:     pdu.Radio{Header: h, Entity: pdu.ID(r.Entity), Number: 1},
		RadioType: catalog.EntityType{Kind: radioKind, Domain: r.Type.Domain, Country: r.Type.Country, Category: voice},
		Location:  location(r.Position), Frequency: r.Frequency, Bandwidth: 25e3, Power: float32(r.Power),
		Modulation: angle, Detail: frequencyModulation, System: generic, State: pdu.RadioOff,
	}
	if r.On {
		p.State = pdu.RadioIdle
	}
	return p
}
