package dis

import (
	"cmp"
	"slices"

	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis/pdu"
)

func writeScreen(h pdu.Header, s *federate.Screen, sequence uint16) pdu.PDU {
	p := &pdu.EnvironmentalProcess{
		Header: h, Process: pdu.ID(s.ID), ProcessType: s.Type, State: pdu.ProcessActive, Sequence: sequence,
		Records: []pdu.EnvironmentRecord{pdu.SphereRecord(location(s.Center), float32(s.Radius), vector(s.Velocity))},
	}
	if s.Gone {
		p.State = pdu.LastOfProcess
	}
	return p
}

// readScreen returns false for a process that is no smoke. Many are not: some simulators send their routes and areas this way.
func readScreen(p *pdu.EnvironmentalProcess, types *federate.TypeMap) (s federate.Screen, ok bool) {
	if !types.IsSmoke(p.ProcessType) && !slices.ContainsFunc(p.Records, func(r pdu.EnvironmentRecord) bool { return r.Type == pdu.SmokeState }) {
		return s, false
	}
	// Before version 7, senders leave the state at zero while the process is active.
	s.ID, s.Gone = federate.ID(p.Process), p.State&pdu.LastOfProcess != 0 || p.Version >= 7 && p.State&pdu.ProcessActive == 0
	for i := range p.Records {
		if center, radius, shaped := p.Records[i].Sphere(); shaped {
			s.Center, s.Radius = vec(center), float64(radius)
			return s, true
		}
	}
	return s, s.Gone
}

// maxParts is the most parts that an aggregate lists, so that it fits a datagram.
const maxParts = 200

func writeAggregate(h pdu.Header, a *federate.Aggregate) pdu.PDU {
	p := &pdu.AggregateState{
		Header: h, Aggregate: pdu.ID(a.ID), Force: uint8(a.Force), State: pdu.Disaggregated, AggregateType: a.Type, CharacterSet: pdu.ASCII,
		Size: vector(a.Size), Orientation: angles(a.Orientation), Location: location(a.Position), Velocity: vector(a.Velocity),
	}
	copy(p.Marking[:], federate.Text([]byte(a.Name)))
	for _, id := range a.Subordinates[:min(len(a.Subordinates), maxParts)] {
		p.Aggregates = append(p.Aggregates, pdu.ID(id))
	}
	for _, id := range a.Members[:min(len(a.Members), maxParts-len(p.Aggregates))] {
		p.Entities = append(p.Entities, pdu.ID(id))
	}
	return p
}

func readAggregate(p *pdu.AggregateState) *federate.Aggregate {
	a := &federate.Aggregate{
		ID: federate.ID(p.Aggregate), Name: cmp.Or(federate.Text(p.Marking[:]), p.Aggregate.String()), Force: federate.ForceOf(p.Force), Type: p.AggregateType,
		Position: vec(p.Location), Orientation: euler(p.Orientation), Strength: len(p.Entities),
	}
	for _, silent := range p.SilentEntities {
		a.Strength += int(silent.Count)
	}
	// DIS cannot deactivate an aggregate, but one that has split into no parts is no more.
	a.Gone = p.State == pdu.Disaggregated && a.Strength+len(p.Aggregates)+len(p.SilentAggregates) == 0
	return a
}
