package rpr

import (
	"slices"
	"time"

	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis/pdu"
	"github.com/opfor/opfor/federate/hla/fom"
)

// requests holds the class of each kind of request.
var requests = []string{
	federate.Start: "StartResume", federate.Freeze: "StopFreeze", federate.Create: "CreateEntity", federate.Remove: "RemoveEntity",
	federate.Act: "ActionRequest", federate.Query: "DataQuery", federate.Set: "SetData", federate.Comment: "Comment", federate.Report: "EventReport",
}

// acknowledged holds the flag by which each kind of request is acknowledged.
var acknowledged = map[federate.RequestKind]uint16{federate.Create: 1, federate.Remove: 2, federate.Start: 3, federate.Freeze: 4}

// Request writes a Start or a Freeze, made at a time in the simulation.
func (m *Message) Request(r *federate.Request, simulated time.Duration) {
	m.addressed(requests[r.Kind], r.From, r.To)
	m.uint32("RequestIdentifier", r.Number)
	m.clockTime("RealWorldTime", r.At)
	if r.Kind == federate.Start {
		m.clockTime("SimulationTime", time.Unix(0, 0).Add(simulated))
		return
	}
	m.octet("Reason", uint8(r.Code))
	m.flag("ReflectValues", true)
	m.flag("UpdateAttributes", true)
	m.flag("RunInternalSimulationClock", false)
}

// Answer writes what a request gets back.
func (m *Message) Answer(a *federate.Answer) {
	const able, complete = 1, 4 // each is followed by its opposite
	switch a.Kind {
	case federate.Report:
		m.addressed("EventReport", a.From, a.To)
		m.uint32("EventType", a.Number)
		m.data(a.Data)
		return
	case federate.Act:
		m.addressed("ActionResponse", a.From, a.To)
		m.uint32("RequestStatus", complete+uint32(boolean(a.Refused)))
		m.data(a.Data)
	case federate.Query, federate.Set:
		m.addressed("Data", a.From, a.To)
		m.data(a.Data)
	default:
		m.addressed("Acknowledge", a.From, a.To)
		m.uint16("AcknowledgeFlag", acknowledged[a.Kind])
		m.uint16("ResponseFlag", able+uint16(boolean(a.Refused)))
	}
	m.uint32("RequestIdentifier", a.Number)
}

func (m *Message) addressed(class string, from, to federate.ID) {
	m.begin(class)
	m.id("OriginatingEntity", from)
	m.id("ReceivingEntity", to)
}

// clockTime writes a time. Unlike DIS's, it has no bit to say whether it is absolute.
func (m *Message) clockTime(name string, t time.Time) {
	clock := pdu.ClockTimeOf(t)
	m.e.Uint32(uint32(clock.Hour))
	m.uint32(name, uint32(clock.PastHour>>1))
}

const fixedDatum = 4 // bytes

func (m *Message) data(data []federate.Datum) {
	variable := 0
	for _, d := range data {
		if len(d.Value) == fixedDatum {
			m.e.Uint32(d.ID)
			m.e.Octets(d.Value...)
		} else {
			variable++
		}
	}
	m.end("FixedDatums")
	m.e.Uint32(uint32(variable))
	for _, d := range data {
		if len(d.Value) != fixedDatum {
			words := max((len(d.Value)+7)/8, 1)
			m.e.Align(8)
			m.e.Uint32(d.ID)
			m.e.Uint32(uint32(8 * len(d.Value)))
			m.e.Uint32(uint32(words))
			m.e.Align(8)
			m.e.Octets(d.Value...)
			m.e.Octets(make([]byte, 8*words-len(d.Value))...)
		}
	}
	m.end("VariableDatumSet")
}

// maxData is the most datums that are read from one list.
const maxData = 1000

func readRequest(class string, values []Value) (*federate.Request, error) {
	r := &federate.Request{Kind: federate.RequestKind(slices.Index(requests, class))}
	needed := []string{"ReceivingEntity"}
	if r.Kind == federate.Comment || r.Kind == federate.Report {
		needed = nil
	}
	return r, each(values, func(name string, d *fom.Decoder) {
		switch name {
		case "OriginatingEntity":
			r.From = readID(d)
		case "ReceivingEntity":
			r.To = readID(d)
		case "RequestIdentifier":
			r.Number = d.Uint32()
		case "RealWorldTime":
			r.At = pdu.ClockTime{Hour: int32(d.Uint32()), PastHour: pdu.Timestamp(d.Uint32() << 1)}.Time()
		case "Reason":
			r.Code = uint32(d.Octet())
		case "ActionRequestCode", "EventType":
			r.Code = d.Uint32()
		case "TimeInterval":
			r.Interval = pdu.Timestamp(d.Uint32()).PastHour()
		case "FixedDatumIdentifiers", "VariableDatumIdentifiers":
			for n := 0; d.Left() > 0 && n < maxData; n++ {
				r.Data = append(r.Data, federate.Datum{ID: d.Uint32()})
			}
		case "FixedDatums":
			for n := 0; d.Left() > 0 && n < maxData; n++ {
				r.Data = append(r.Data, federate.Datum{ID: d.Uint32(), Value: slices.Clone(d.Octets(fixedDatum))})
			}
		case "VariableDatumSet":
			for n := min(d.Uint32(), maxData); n > 0 && d.Err() == nil; n-- {
				d.Align(8)
				id, bits, words := d.Uint32(), d.Uint32(), d.Uint32()
				d.Align(8)
				value := d.Octets(8 * int(words))
				r.Data = append(r.Data, federate.Datum{ID: id, Value: slices.Clone(value[:min((int(bits)+7)/8, len(value))])})
			}
		}
	}, needed...)
}
