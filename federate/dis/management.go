package dis

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis/pdu"
)

// Freeze pauses, and sends Stop/Freeze to have every peer do the same, for a reset.
func (l *Link) Freeze() {
	l.order(federate.Freeze, time.Now(), pdu.StopForReset)
	l.SetSpeed(0)
}

// Resume runs at a speed, and sends Start/Resume to have every peer run too.
func (l *Link) Resume(speed float64) {
	l.SetSpeed(speed)
	l.order(federate.Start, time.Now(), 0)
}

// Order tells everyone to Start or to Freeze at a time. It comes back among our own requests then.
func (l *Link) Order(kind federate.RequestKind, at time.Time) {
	l.order(kind, at, pdu.Recess)
	self := federate.ID(l.sender.self)
	l.inbox.Put(federate.Request{Kind: kind, To: self, At: at})
}

func (l *Link) order(kind federate.RequestKind, at time.Time, reason uint8) {
	now, frameTime := l.clock.Now(), l.frameTime
	l.outbox.Do(func() {
		s := l.sender
		s.advance(now)
		s.request++
		m, when := pdu.Management{Header: s.header, Originator: s.self, Receiver: pdu.Everyone}, s.base.clockTime(at)
		if kind == federate.Start {
			s.tell(&pdu.StartResume{Management: m, RealTime: when, Request: s.request, SimulationTime: pdu.ClockTimeOf(time.Unix(0, 0).Add(frameTime))})
		} else {
			s.tell(&pdu.StopFreeze{Management: m, RealTime: when, Request: s.request, Reason: reason, Behavior: pdu.KeepTransmitting | pdu.KeepReceiving})
		}
	})
}

// Requests returns the management requests for us whose time has come, and how long it is until the next one's. A Start or a Freeze
// has been acknowledged, and the caller should obey it, with SetSpeed. The rest are for Handle.
func (l *Link) Requests() (due []federate.Request, next time.Duration) { return l.inbox.Take() }

// Handle answers a request, and returns what the caller is to do about it.
func (l *Link) Handle(w *cgf.World, r *federate.Request) federate.Ruling {
	ruling := l.steward.Handle(w, r)
	if ruling.Refresh {
		l.receiver.joined.Store(true)
	}
	return ruling
}

// Observe tells managers what they have asked to be kept told. Call it after each tick with its events, and while paused with none.
func (l *Link) Observe(w *cgf.World, events []cgf.Event) { l.steward.Observe(w, events) }

// request takes in a peer's request, on the listening goroutine.
func (l *Link) request(r federate.Request) {
	if l.inbox.Put(r) && r.Kind <= federate.Freeze {
		// Waiting for room would let a flood of requests stop us hearing. A manager that gets no answer asks again.
		l.outbox.Try(l.answering(federate.Answer{Kind: r.Kind, From: federate.ID(l.sender.self), To: r.From, Number: r.Number}))
	}
}

func (l *Link) answer(a federate.Answer) { l.outbox.Do(l.answering(a)) }

func (l *Link) answering(a federate.Answer) func() {
	now := l.clock.Now()
	return func() {
		l.sender.advance(now)
		l.sender.tell(writeAnswer(l.sender.header, &a))
	}
}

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
