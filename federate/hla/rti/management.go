package rti

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/opfor/opfor/federate/hla/internal/wire"
)

// The classes of the management object model that the RTI serves.
const (
	federationClass   = "HLAobjectRoot.HLAmanager.HLAfederation"
	requestSyncPoints = wire.FederationTopics + ".HLArequest.HLArequestSynchronizationPoints"
	reportSyncPoints  = wire.FederationTopics + ".HLAreport.HLAreportSynchronizationPoints"

	rtiVersion = "Opfor"
)

// theRTI stands as the owner of management objects and the sender of reports.
var theRTI = &federate{Handle: math.MaxUint32}

// The attributes of the management objects that have values.
var federateFacts = map[string]func(*federate) []byte{
	"HLAfederateHandle":       func(m *federate) []byte { return counted(m.Handle.bytes()) },
	"HLAfederateName":         func(m *federate) []byte { return wire.EncodeText(m.Name) },
	"HLAfederateType":         func(m *federate) []byte { return wire.EncodeText(m.Type) },
	"HLAfederateHost":         func(m *federate) []byte { return wire.EncodeText(m.link.conn.RemoteAddr().String()) },
	"HLARTIversion":           func(*federate) []byte { return wire.EncodeText(rtiVersion) },
	"HLAtimeConstrained":      func(m *federate) []byte { return boolean(m.Clock.Constrained) },
	"HLAtimeRegulating":       func(m *federate) []byte { return boolean(m.Clock.Regulating) },
	"HLAasynchronousDelivery": func(m *federate) []byte { return boolean(m.Clock.Asynchronous) },
	"HLAtimeManagerState":     func(m *federate) []byte { return boolean(m.Clock.Advancing) },
	"HLAlogicalTime":          func(m *federate) []byte { return m.timeFact(m.Clock.Time) },
	"HLAlookahead":            func(m *federate) []byte { return m.timeFact(m.Clock.Lookahead) },
	"HLAGALT":                 func(m *federate) []byte { return m.timeFact(m.galt()) },
	"HLALITS":                 func(m *federate) []byte { return m.timeFact(m.lits()) },
	"HLAROlength":             func(m *federate) []byte { return integer(len(m.Inbox.Held)) },
	"HLATSOlength":            func(m *federate) []byte { return integer(len(m.Inbox.Timeline)) },
}

var federationFacts = map[string]func(*federation) []byte{
	"HLAfederationName": func(f *federation) []byte { return wire.EncodeText(f.name) },
	"HLAfederatesInFederation": func(f *federation) []byte {
		return array(f.Federates, func(m *federate) []byte { return counted(m.Handle.bytes()) })
	},
	"HLARTIversion":             func(*federation) []byte { return wire.EncodeText(rtiVersion) },
	"HLAtimeImplementationName": func(f *federation) []byte { return wire.EncodeText(string(f.time)) },
}

func integer(n int) []byte { return binary.BigEndian.AppendUint32(nil, uint32(n)) }

func counted(b []byte) []byte { return append(integer(len(b)), b...) }

func boolean(b bool) []byte {
	if b {
		return integer(1)
	}
	return integer(0)
}

// array encodes an HLAvariableArray of elements that are aligned to four bytes.
func array[T any](elements []T, encode func(T) []byte) []byte {
	b := integer(len(elements))
	for _, element := range elements {
		b = append(append(b, make([]byte, -len(b)&3)...), encode(element)...)
	}
	return b
}

// timeFact encodes a time, as no bytes if it is undefined.
func (m *federate) timeFact(t float64) []byte {
	return counted(m.federation.maybe(t).Result.Value.GetData())
}

// managementInteractions are part of every federation's model.
var managementInteractions = []declaration{
	{name: "HLAinteractionRoot"},
	{name: "HLAinteractionRoot.HLAmanager"},
	{name: wire.FederationTopics},
	{name: wire.FederationTopics + ".HLArequest"},
	{name: requestSyncPoints},
	{name: wire.RequestSyncStatus},
	{name: wire.FederationTopics + ".HLAreport"},
	{name: reportSyncPoints, members: []member{{name: "HLAsyncPoints"}}},
	{name: wire.ReportSyncStatus, members: []member{{name: "HLAsyncPointName"}, {name: "HLAsyncPointFederates"}}},
}

// mirror registers a management object.
func (f *federation) mirror(class, name string) handle {
	o := f.newObject(f.model.objects.named(class), name, theRTI.Handle)
	o.Modes = make([]mode, len(o.Owners))
	for slot := range o.Owners {
		o.Owners[slot] = theRTI.Handle
	}
	f.show(o)
	return o.Handle
}

// reflectMirror answers a request for a management object's values.
func (m *federate) reflectMirror(o *object, slots []int) {
	f, c := m.federation, m.federation.objectClass(o.Class)
	_, interests := m.subscription(c)
	subject := slices.IndexFunc(f.Federates, func(other *federate) bool { return other.Mirror == o.Handle })
	var values []byte
	for _, slot := range slots {
		switch member := c.members[slot]; {
		case slot >= len(interests) || !interests[slot].active():
		case subject >= 0 && federateFacts[member.name] != nil:
			values = wire.AppendValue(values, member.handle.bytes(), federateFacts[member.name](f.Federates[subject]))
		case c.name == federationClass && federationFacts[member.name] != nil:
			values = wire.AppendValue(values, member.handle.bytes(), federationFacts[member.name](f))
		}
	}
	if len(values) > 0 {
		item := parcel{Kind: wire.Callback_ReflectAttributeValues, Object: o.Handle, Urgent: true}
		(&posting{sender: theRTI}).forward(m, item, &wire.Receiving, o.Handle, values)
	}
}

// answerManagement sends the reports that an interaction asks for, if it is such a request.
func (m *federate) answerManagement(c *class) {
	f := m.federation
	switch c.name {
	case requestSyncPoints:
		f.report(reportSyncPoints, array(f.SyncPoints, func(p *syncPoint) []byte { return wire.EncodeText(p.Label) }))
	case wire.RequestSyncStatus:
		for _, point := range f.SyncPoints {
			f.report(wire.ReportSyncStatus, wire.EncodeText(point.Label), array(point.Members, func(h handle) []byte {
				status := wire.WaitingAtSyncPoint
				if slices.Contains(point.Awaited, h) {
					status = wire.MovingToSyncPoint
				}
				return append(counted(h.bytes()), integer(status)...)
			}))
		}
	}
}

func (f *federation) report(class string, parameters ...[]byte) {
	c := f.model.interactions.named(class)
	var values []byte
	for i, data := range parameters {
		values = wire.AppendValue(values, c.members[len(c.parent.members)+i].handle.bytes(), data)
	}
	for _, to := range f.Federates {
		if to.Receives[c.handle].active() {
			(&posting{sender: theRTI}).forward(to, parcel{Kind: wire.Callback_ReceiveInteraction, Urgent: true}, &wire.Receiving, c.handle, values)
		}
	}
}
