package fedpro

import (
	"bytes"

	"google.golang.org/protobuf/proto"

	"github.com/opfor/opfor/federate/hla/internal/wire"
)

// decode returns a callback that shares no memory with body, or nil for a kind that Opfor has no use for.
func (c *Client) decode(kind wire.Callback, body []byte) (Callback, error) {
	switch kind {
	case wire.Callback_ReflectAttributeValues, wire.Callback_ReflectAttributeValuesWithTime:
		object, values, envelope, err := c.decodeMessage(&wire.Receiving, body)
		return Reflected{Object(object), values, envelope}, err
	case wire.Callback_ReceiveInteraction, wire.Callback_ReceiveInteractionWithTime:
		class, values, envelope, err := c.decodeMessage(&wire.Receiving, body)
		return Received{InteractionClass(class), values, envelope}, err
	case wire.Callback_RemoveObjectInstance, wire.Callback_RemoveObjectInstanceWithTime:
		object, _, envelope, err := c.decodeMessage(&wire.Removing, body)
		return Removed{Object(object), envelope}, err
	}
	if decoder := decoders[kind]; decoder != nil {
		return decoder(c, body)
	}
	return nil, nil
}

func (c *Client) decodeMessage(layout *wire.Layout, body []byte) (subject []byte, values []Value, e Envelope, err error) {
	var f wire.Fields
	if err := f.Split(bytes.Clone(body)); err != nil {
		return nil, nil, e, err
	}
	for rest := f[layout.Values]; len(rest) > 0; {
		var handle, data []byte
		if handle, data, rest, err = wire.CutValue(rest); err != nil {
			return nil, nil, e, err
		}
		values = append(values, Value{Member(handle), data})
	}
	e = Envelope{Tag: f[layout.Tag], Producer: Federate(wire.Unwrap(f[layout.Producer]))}
	if stamp := f[layout.Time]; stamp != nil {
		t, _ := c.timeType().Decode(wire.Unwrap(stamp))
		e.Timed, e.Time, e.Retraction = true, Time(t), Retraction(wire.Unwrap(f[layout.Time+3]))
		if order := f[layout.Time+2]; len(order) == 1 {
			e.Order = Order(order[0])
		}
	}
	return wire.Unwrap(f[1]), values, e, nil
}

type decoder func(*Client, []byte) (Callback, error)

// from makes a decoder of a function from a wire message to a callback.
func from[M any, P interface {
	*M
	proto.Message
}](convert func(*Client, P) Callback) decoder {
	return func(c *Client, body []byte) (Callback, error) {
		message := P(new(M))
		if err := proto.Unmarshal(body, message); err != nil {
			return nil, err
		}
		return convert(c, message), nil
	}
}

func fromText(convert func(string) Callback) decoder {
	return from(func(_ *Client, m *wire.Text) Callback { return convert(m.Text) })
}

func fromTime(convert func(Time) Callback) decoder {
	return from(func(c *Client, m *wire.Subject) Callback { return convert(c.timeOf(m.Subject)) })
}

func fromAttributes[C interface {
	Callback
	~struct {
		Object     Object
		Attributes []Member
		Tag        []byte
	}
}]() decoder {
	return from(func(_ *Client, m *wire.Members) Callback {
		return C(Attributes{Object(m.Subject.GetData()), handlesOf[Member](m.Members), m.Tag})
	})
}

func always(callback Callback) decoder {
	return func(*Client, []byte) (Callback, error) { return callback, nil }
}

func listed(listing *wire.Listing) []Listed {
	var list []Listed
	for _, entry := range listing.GetEntries() {
		list = append(list, Listed{entry.Name, entry.Kind})
	}
	return list
}

// failure puts into words the reason that a save or a restore failed. Both have the same numbers,
// but for the one about time, which only a save has.
func failure(reason uint32, timed bool) string {
	switch {
	case reason == 1:
		return "a federate reported a failure"
	case reason == 2:
		return "a federate resigned"
	case reason == 4 && timed:
		return "its time could not be honoured"
	case reason >= 4:
		return "it was aborted"
	}
	return "the RTI failed"
}

var (
	decodeExpulsion = fromText(func(reason string) Callback { return Expelled{reason} })
	decodeOwnership = from(func(_ *Client, m *wire.MembersWith) Callback {
		return Ownership{Object(m.Subject.GetData()), handlesOf[Member](m.Members), Federate(m.With.GetData())}
	})
	decodeSave = from(func(c *Client, m *wire.Save) Callback { return SaveWanted{m.Label, m.Time != nil, c.timeOf(m.Time)} })
)

var decoders = map[wire.Callback]decoder{
	wire.Callback_ConnectionLost:   decodeExpulsion,
	wire.Callback_FederateResigned: decodeExpulsion,
	wire.Callback_ReportFederationExecutions: from(func(_ *Client, m *wire.FederationListing) Callback {
		return Federations{listed(m.Listing)}
	}),
	wire.Callback_ReportFederationExecutionMembers: from(func(_ *Client, m *wire.MemberListing) Callback {
		return Federates{m.Federation, true, listed(m.Listing)}
	}),
	wire.Callback_ReportFederationExecutionDoesNotExist: fromText(func(name string) Callback { return Federates{Federation: name} }),

	wire.Callback_SynchronizationPointRegistrationSucceeded: fromText(func(label string) Callback { return SyncRegistered{label, true} }),
	wire.Callback_SynchronizationPointRegistrationFailed:    fromText(func(label string) Callback { return SyncRegistered{label, false} }),
	wire.Callback_AnnounceSynchronizationPoint: from(func(_ *Client, m *wire.SyncPoint) Callback {
		return SyncAnnounced{m.Label, m.Tag}
	}),
	wire.Callback_FederationSynchronized: from(func(_ *Client, m *wire.SyncResult) Callback {
		return Synchronized{m.Label, handlesOf[Federate](m.Failed)}
	}),

	wire.Callback_ObjectInstanceNameReservationSucceeded: fromText(func(name string) Callback { return NameReserved{name, true} }),
	wire.Callback_ObjectInstanceNameReservationFailed:    fromText(func(name string) Callback { return NameReserved{name, false} }),
	wire.Callback_DiscoverObjectInstance: from(func(_ *Client, m *wire.Discovery) Callback {
		return Discovered{Object(m.Object.GetData()), ObjectClass(m.Class.GetData()), m.Name, Federate(m.Producer.GetData())}
	}),
	wire.Callback_ProvideAttributeValueUpdate: fromAttributes[ValuesWanted](),
	wire.Callback_AttributesInScope:           fromAttributes[InScope](),
	wire.Callback_AttributesOutOfScope:        fromAttributes[OutOfScope](),

	wire.Callback_RequestAttributeOwnershipAssumption:              fromAttributes[OwnershipOffered](),
	wire.Callback_RequestDivestitureConfirmation:                   fromAttributes[TakerFound](),
	wire.Callback_RequestAttributeOwnershipRelease:                 fromAttributes[ReleaseWanted](),
	wire.Callback_AttributeOwnershipAcquisitionNotification:        fromAttributes[Acquired](),
	wire.Callback_AttributeOwnershipUnavailable:                    fromAttributes[Unavailable](),
	wire.Callback_ConfirmAttributeOwnershipAcquisitionCancellation: fromAttributes[AcquisitionCancelled](),
	wire.Callback_InformAttributeOwnership:                         decodeOwnership,
	wire.Callback_AttributeIsNotOwned:                              decodeOwnership,
	wire.Callback_AttributeIsOwnedByRTI:                            decodeOwnership,

	wire.Callback_TimeRegulationEnabled:  fromTime(func(t Time) Callback { return Regulating{t} }),
	wire.Callback_TimeConstrainedEnabled: fromTime(func(t Time) Callback { return Constrained{t} }),
	wire.Callback_TimeAdvanceGrant:       fromTime(func(t Time) Callback { return Granted{t, t} }),
	wire.Callback_FlushQueueGrant: from(func(c *Client, m *wire.Related) Callback {
		return Granted{c.timeOf(m.First), c.timeOf(m.Second)}
	}),
	wire.Callback_RequestRetraction: from(func(_ *Client, m *wire.Subject) Callback {
		return Retracted{Retraction(m.Subject.GetData())}
	}),

	wire.Callback_InitiateFederateSave:         decodeSave,
	wire.Callback_InitiateFederateSaveWithTime: decodeSave,
	wire.Callback_FederationSaved:              always(Saved{}),
	wire.Callback_FederationNotSaved:           from(func(_ *Client, m *wire.Number) Callback { return Saved{failure(m.Value, true)} }),

	wire.Callback_RequestFederationRestoreSucceeded: fromText(func(label string) Callback { return RestoreAccepted{label, true} }),
	wire.Callback_RequestFederationRestoreFailed:    fromText(func(label string) Callback { return RestoreAccepted{label, false} }),
	wire.Callback_FederationRestoreBegun:            always(RestoreBegun{}),
	wire.Callback_InitiateFederateRestore: from(func(_ *Client, m *wire.Restore) Callback {
		return RestoreWanted{m.Label, m.Name, Federate(m.Federate.GetData())}
	}),
	wire.Callback_FederationRestored:    always(Restored{}),
	wire.Callback_FederationNotRestored: from(func(_ *Client, m *wire.Number) Callback { return Restored{failure(m.Value, false)} }),
}
