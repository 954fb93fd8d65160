package dis

import (
	"math"

	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis/pdu"
)

func writeEmitter(h pdu.Header, e *federate.Emitter) pdu.PDU {
	system := pdu.Emitter{Function: pdu.MultiFunction, Number: 1, Offset: pdu.Vector{0, 0, float32(-e.Height)}}
	for _, b := range e.Beams() {
		beam := pdu.Beam{
			Number: b.Number, Function: b.Function, Frequency: float32(e.Frequency), Power: float32(e.Power), PulseRate: float32(b.PulseRate),
			PulseWidth: float32(b.PulseWidth), AzimuthSweep: float32(e.Sector / 2), Elevation: float32(b.Elevation), ElevationSweep: float32(b.ElevationSweep),
		}
		if b.Target != (federate.ID{}) {
			beam.Tracks = []pdu.Track{{Entity: pdu.ID(b.Target)}}
		}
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
	p.Modes[mode3] = modeOn | t.Code()
	p.Modes[modeC] = modeOn | uint16(min(math.Round(math.Abs(t.Altitude)/hundredFeet), 1260))<<1 | uint16(bitIf(t.Altitude < 0, 1))
	if t.Friendly {
		p.Modes[mode4], p.Alternate = modeOn|uncoded, validReply
	}
	return p
}

func writeRadio(h pdu.Header, r *federate.Radio) pdu.PDU {
	const angle, frequencyModulation, generic = 3, 1, 1
	p := &pdu.Transmitter{
		Radio:     pdu.Radio{Header: h, Entity: pdu.ID(r.Entity), Number: 1},
		RadioType: r.SetType(),
		Location:  location(r.Position), Frequency: r.Frequency, Bandwidth: federate.RadioChannel, Power: float32(r.Power),
		Modulation: angle, Detail: frequencyModulation, System: generic, State: pdu.RadioOff,
	}
	if r.On {
		p.State = pdu.RadioIdle
	}
	return p
}
