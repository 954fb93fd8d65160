package rpr

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/federate"
)

func (m *Message) embedded(class string, host federate.ID, height float64) {
	m.begin(class)
	m.id("EntityIdentifier", host)
	m.object("HostObjectIdentifier", host)
	m.vector("RelativePosition", r3.Vec{Z: -height})
}

// Emitter writes a radar, without its beams.
func (m *Message) Emitter(e *federate.Emitter) {
	const multiFunction = 1
	m.embedded("EmitterSystem", e.Entity, e.Height)
	m.octet("EmitterFunctionCode", multiFunction)
	m.uint16("EmitterType", 0)
	m.octet("EmitterIndex", 1)
	m.event(e.Event, e.Entity)
}

// Beam writes a beam of the radar whose object is named.
func (m *Message) Beam(e *federate.Emitter, b federate.Beam, system string) {
	m.begin("RadarBeam")
	m.e.Terminated(system)
	m.end("EmitterSystemIdentifier")
	m.event(e.Event, e.Entity)
	m.octet("BeamIdentifier", b.Number)
	m.octet("BeamFunctionCode", b.Function)
	m.uint16("BeamParameterIndex", 0)
	m.float("BeamAzimuthCenter", 0)
	m.float("BeamAzimuthSweep", float64(e.Sector/2))
	m.float("BeamElevationCenter", float64(b.Elevation))
	m.float("BeamElevationSweep", float64(b.ElevationSweep))
	m.float("SweepSynch", 0)
	m.float("EffectiveRadiatedPower", e.Power)
	m.float("EmissionFrequency", e.Frequency)
	m.float("FrequencyRange", 0)
	m.float("PulseRepetitionFrequency", b.PulseRate)
	m.float("PulseWidth", b.PulseWidth)
	m.flag("HighDensityTrack", false)
	m.objects("TrackObjectIdentifiers", m.Names.Name, b.Target)
}

// Transponder writes an aircraft's IFF.
func (m *Message) Transponder(t *federate.Transponder) {
	const markTransponder, markXII, hundredFeet = 1, 2, 30.48
	m.embedded("NatoIFFTransponder", t.Entity, 0)
	m.event(t.Event, t.Entity)
	m.uint16("SystemType", markTransponder)
	m.uint16("SystemName", markXII)
	for _, name := range []string{"SystemIsOn", "SystemIsOperational", "Mode3AEnabled", "Mode3AIsOn", "Mode5CEnabled", "Mode5CIsOn", "Mode5CAltitudeAvailable"} {
		m.flag(name, t.On)
	}
	m.flag("Mode4Enabled", t.Friendly)
	m.flag("Mode4IsOn", t.Friendly && t.On)
	m.uint16("Mode3ACode", t.Code())
	m.uint16("Mode5CAltitude", uint16(int16(math.Round(t.Altitude/hundredFeet))))
}

// Radio writes a transmitter that is silent.
func (m *Message) Radio(r *federate.Radio) {
	m.embedded("RadioTransmitter", r.Entity, 0)
	m.uint16("RadioIndex", 1)
	m.entityType("RadioSystemType", r.SetType())
	m.location("WorldLocation", r.Position)
	m.e.Uint32(uint32(r.Frequency >> 32))
	m.uint32("Frequency", uint32(r.Frequency))
	m.float("FrequencyBandwidth", federate.RadioChannel)
	m.float("TransmittedPower", r.Power)
	m.flag("TransmitterOperationalStatus", r.On)
}
