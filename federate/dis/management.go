package dis

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis/pdu"
)

// Order sends a Start/Resume or a Stop/Freeze.
func (s *sender) Order(r *federate.Request, simulated time.Duration) {
	m, when := pdu.Management{Header: s.header, Originator: pdu.ID(r.From), Receiver: pdu.ID(r.To)}, s.base.clockTime(r.At)
	if r.Kind == federate.Start {
		s.tell(&pdu.StartResume{Management: m, RealTime: when, Request: r.Number, SimulationTime: pdu.ClockTimeOf(time.Unix(0, 0).Add(simulated))})
	} else {
		s.tell(&pdu.StopFreeze{Management: m, RealTime: when, Request: r.Number, Reason: uint8(r.Code), Behavior: pdu.KeepTransmitting | pdu.KeepReceiving})
	}
}

// Answer sends what a manager's request gets back.
func (s *sender) Answer(a *federate.Answer) { s.tell(writeAnswer(s.header, a)) }

func writeAnswer(h pdu.Header, a *federate.Answer) pdu.PDU {
	m := pdu.Management{Header: h, Originator: pdu.ID(a.From), Receiver: pdu.ID(a.To)}
	switch a.Kind {
	case federate.Act:
		response := &pdu.ActionResponse{Management: m, Request: a.Number, Result: pdu.Complete, Datums: writeDatums(a.Data)}
		if a.Refused {
			response.Result = pdu.Rejected
		}
		return response
	case federate.Query, federate.Set:
		return &pdu.Data{Management: m, Request: a.Number, Datums: writeDatums(a.Data)}
	case federate.Report:
		return &pdu.EventReport{Management: m, Event: a.Number}
	}
	flags := [...]uint16{
		federate.Start: pdu.OfStartResume, federate.Freeze: pdu.OfStopFreeze, federate.Create: pdu.OfCreateEntity, federate.Remove: pdu.OfRemoveEntity,
	}
	acknowledge := &pdu.Acknowledge{Management: m, Flag: flags[a.Kind], Response: pdu.AbleToComply, Request: a.Number}
	if a.Refused {
		acknowledge.Response = pdu.UnableToComply
	}
	return acknowledge
}

func writeDatums(data []federate.Datum) (d pdu.Datums) {
	for _, datum := range data {
		if len(datum.Value) == 4 {
			d.Fixed = append(d.Fixed, pdu.FixedDatum{ID: datum.ID, Value: binary.BigEndian.Uint32(datum.Value)})
		} else {
			d.Variable = append(d.Variable, pdu.VariableDatum{ID: datum.ID, Bits: uint32(8 * len(datum.Value)), Value: datum.Value})
		}
	}
	return d
}

func readDatums(d *pdu.Datums) (data []federate.Datum) {
	for _, datum := range d.Fixed {
		data = append(data, federate.Datum{ID: datum.ID, Value: binary.BigEndian.AppendUint32(nil, datum.Value)})
	}
	for _, datum := range d.Variable {
		data = append(data, federate.Datum{ID: datum.ID, Value: datum.Value})
	}
	return data
}

// readRequest returns what a PDU asks, or false if it asks nothing. When reads a stated time.
func readRequest(p pdu.PDU, when func(pdu.ClockTime) time.Time) (r federate.Request, ok bool) {
	var m *pdu.Management
	switch p := p.(type) {
	case *pdu.StartResume:
		m, r = &p.Management, federate.Request{Kind: federate.Start, Number: p.Request, At: when(p.RealTime)}
	case *pdu.StopFreeze:
		m, r = &p.Management, federate.Request{Kind: federate.Freeze, Number: p.Request, At: when(p.RealTime), Code: uint32(p.Reason)}
	case *pdu.CreateEntity:
		m, r = &p.Management, federate.Request{Kind: federate.Create, Number: p.Request}
	case *pdu.RemoveEntity:
		m, r = &p.Management, federate.Request{Kind: federate.Remove, Number: p.Request}
	case *pdu.ActionRequest:
		m, r = &p.Management, federate.Request{Kind: federate.Act, Number: p.Request, Code: p.Action, Data: readDatums(&p.Datums)}
	case *pdu.DataQuery:
		m, r = &p.Management, federate.Request{Kind: federate.Query, Number: p.Request, Interval: p.Interval.PastHour()}
		for _, id := range slices.Concat(p.Fixed, p.Variable) {
			r.Data = append(r.Data, federate.Datum{ID: id})
		}
	case *pdu.SetData:
		m, r = &p.Management, federate.Request{Kind: federate.Set, Number: p.Request, Data: readDatums(&p.Datums)}
	case *pdu.EventReport:
		m, r = &p.Management, federate.Request{Kind: federate.Report, Code: p.Event}
	case *pdu.Comment:
		m, r = &p.Management, federate.Request{Kind: federate.Comment, Data: readDatums(&p.Datums)}
	default:
		return r, false
	}
	r.From, r.To = federate.ID(m.Originator), federate.ID(m.Receiver)
	return r, true
}
