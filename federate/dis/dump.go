package dis

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/netip"
	"strings"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis/pdu"
	"github.com/opfor/opfor/terrain/geo"
)

// Entry is one PDU of some traffic, for showing. Its String is a line for people, and its JSON has every field.
type Entry struct {
	packet *federate.Packet
	raw    pdu.Raw
	body   pdu.PDU // nil if the type's is not known
}

// Entries returns the well-formed PDUs in a packet, and what is wrong with each of the others.
func Entries(packet *federate.Packet) (entries []Entry, faults []error) {
	for raw, err := range pdu.Split(packet.Data) {
		if err != nil {
			return entries, append(faults, err)
		}
		entry := Entry{packet, raw, pdu.New(raw.Header().Type)}
		if entry.body != nil {
			if err := pdu.Decode(raw, entry.body); err != nil {
				faults = append(faults, fmt.Errorf("%v: %w", raw.Header().Type, err))
				continue
			}
		}
		entries = append(entries, entry)
	}
	return entries, faults
}

// String returns the PDU's main facts on one line.
func (e Entry) String() string {
	var when string
	if !e.packet.Time.IsZero() {
		when = e.packet.Time.UTC().Format("15:04:05.000  ")
	}
	h := e.raw.Header()
	return fmt.Sprintf("%sv%d exercise %d  %-12v  %s", when, h.Version, h.Exercise, h.Type, e.facts())
}

func (e Entry) facts() string {
	switch p := e.body.(type) {
	case *pdu.EntityState:
		var s federate.State
		readState(&s, p)
		facts := fmt.Sprintf("%v %q %v %v at %s, %.1f m/s", s.ID, s.Marking, s.Force, s.Type, where(p.Location), r3.Norm(s.Motion.Velocity))
		return facts + condition(&s)
	case *pdu.Fire:
		return fmt.Sprintf("%s from %s", exchange(&p.Engagement, &p.Descriptor), where(p.Location))
	case *pdu.Detonation:
		return fmt.Sprintf("%s at %s, result %d", exchange(&p.Engagement, &p.Descriptor), where(p.Location), p.Result)
	case *pdu.EntityStateUpdate:
		return fmt.Sprintf("%v at %s, %.1f m/s", p.Entity, where(p.Location), r3.Norm(vec(p.Velocity)))
	case *pdu.Collision:
		return fmt.Sprintf("%v with %v, event %v, %.1f m/s", p.Entity, p.Other, p.Event, r3.Norm(vec(p.Velocity)))
	case *pdu.Acknowledge:
		return fmt.Sprintf("%v to %v, request %d, response %d", p.Originator, p.Receiver, p.Request, p.Response)
	case *pdu.ActionResponse:
		return fmt.Sprintf("%v to %v, request %d, result %d", p.Originator, p.Receiver, p.Request, p.Result)
	case *pdu.Data:
		return fmt.Sprintf("%v to %v, request %d, %d datums", p.Originator, p.Receiver, p.Request, len(p.Fixed)+len(p.Variable))
	case *pdu.TransferOwnership:
		return fmt.Sprintf("%v to %v, request %d, of %v", p.Originator, p.Receiver, p.Request, p.Entity)
	case *pdu.Emission:
		beams := 0
		for _, system := range p.Systems {
			beams += len(system.Beams)
		}
		return fmt.Sprintf("%v, %d systems, %d beams", p.Entity, len(p.Systems), beams)
	case *pdu.Designator:
		return fmt.Sprintf("%v -> %v, code %d, at %s", p.Entity, p.Target, p.Code, where(p.Location))
	case *pdu.IFF:
		return fmt.Sprintf("%v, system %d, modes %04x", p.Entity, p.SystemType, p.Modes)
	case *pdu.Transmitter:
		return fmt.Sprintf("%v radio %d, %.3f MHz, state %d", p.Entity, p.Number, float64(p.Frequency)/1e6, p.State)
	case *pdu.Signal:
		return fmt.Sprintf("%v radio %d, %d bits", p.Entity, p.Number, p.Bits)
	case *pdu.Receiver:
		return fmt.Sprintf("%v radio %d, state %d", p.Entity, p.Number, p.State)
	case *pdu.AggregateState:
		a := readAggregate(p)
		return fmt.Sprintf("%v %q %v %v at %s, %d entities, %d aggregates", a.ID, a.Name, a.Force, a.Type, where(p.Location), a.Strength, len(p.Aggregates))
	case *pdu.EnvironmentalProcess:
		return fmt.Sprintf("%v %v, %d records", p.Process, p.ProcessType, len(p.Records))
	}
	if services := readService(e.body); len(services) > 0 {
		return fmt.Sprintf("%v %s, to %v", services[0].From, services[0].Step, services[0].To)
	}
	r, asks := readRequest(e.body, pdu.ClockTime.Time)
	switch {
	case !asks:
		return fmt.Sprintf("%d bytes", len(e.raw))
	case r.Kind == federate.Comment:
		return fmt.Sprintf("%v to %v, %q", r.From, r.To, r.Text())
	default:
		return fmt.Sprintf("%v to %v, request %d, code %d, %d datums", r.From, r.To, r.Number, r.Code, len(r.Data))
	}
}

func condition(s *federate.State) string {
	var text strings.Builder
	if s.Damage != cgf.Intact {
		text.WriteString(", " + s.Damage.String())
	}
	if s.Posture != cgf.Upright {
		text.WriteString(", " + s.Posture.String())
	}
	if s.Frozen {
		text.WriteString(", frozen")
	}
	if s.Gone {
		text.WriteString(", deactivated")
	}
	return text.String()
}

func exchange(e *pdu.Engagement, d *pdu.Descriptor) string {
	return fmt.Sprintf("%v -> %v, event %v, %v", e.Shooter, e.Target, e.Event, d.Type)
}

func where(l pdu.Location) string {
	position, height := geo.FromECEF(vec(l))
	return fmt.Sprintf("%v, %.1f m", position, height)
}

// MarshalJSON returns one object: the PDU's fields, then its type's name and where and when it was heard. A body that is not
// known is given in hexadecimal.
func (e Entry) MarshalJSON() ([]byte, error) {
	context := struct {
		Name string         `json:"name"`
		Body string         `json:"body,omitzero"`
		Time time.Time      `json:"time,omitzero"`
		From netip.AddrPort `json:"from,omitzero"`
	}{Name: e.raw.Header().Type.String(), Time: e.packet.Time.UTC(), From: e.packet.From}
	var fields any = e.body
	if e.body == nil {
		fields, context.Body = e.raw.Header(), hex.EncodeToString(e.raw[pdu.HeaderSize:])
	}
	first, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	second, err := json.Marshal(context)
	if err != nil {
		return nil, err
	}
	first[len(first)-1] = ','
	return append(first, second[1:]...), nil
}
