package fedpro

import (
	"cmp"
	"context"

	"google.golang.org/protobuf/proto"

	"github.com/opfor/opfor/federate/hla/internal/wire"
)

// Publish declares that the federate may register objects of a class, and own these of their attributes.
func (c *Client) Publish(ctx context.Context, class ObjectClass, attributes []Member) error {
	return c.call(ctx, wire.Call_PublishObjectClassAttributes, members(class, attributes, nil), nil)
}

// Subscribe asks for the objects of a class and its subclasses, and for updates of these attributes.
func (c *Client) Subscribe(ctx context.Context, class ObjectClass, attributes []Member) error {
	return c.call(ctx, wire.Call_SubscribeObjectClassAttributes, members(class, attributes, nil), nil)
}

// Unsubscribe undoes Subscribe. Subscriptions with regions stay.
func (c *Client) Unsubscribe(ctx context.Context, class ObjectClass) error {
	return c.call(ctx, wire.Call_UnsubscribeObjectClass, subject(class), nil)
}

// PublishInteraction declares that the federate may send interactions of a class.
func (c *Client) PublishInteraction(ctx context.Context, class InteractionClass) error {
	return c.call(ctx, wire.Call_PublishInteractionClass, subject(class), nil)
}

// SubscribeInteraction asks for the interactions of a class and its subclasses.
func (c *Client) SubscribeInteraction(ctx context.Context, class InteractionClass) error {
	return c.call(ctx, wire.Call_SubscribeInteractionClass, subject(class), nil)
}

// ReserveName asks for an object's name. It may be used once [NameReserved] has arrived.
func (c *Client) ReserveName(name string) error {
	return c.pipe(wire.Call_ReserveObjectInstanceName, &wire.Text{Text: name})
}

// ReleaseName gives up a reserved name.
func (c *Client) ReleaseName(name string) error {
	return c.pipe(wire.Call_ReleaseObjectInstanceName, &wire.Text{Text: name})
}

// A Registration describes a new object.
type Registration struct {
	Class ObjectClass
	Name  string // reserved beforehand; the RTI chooses one if it is empty

	// Regions, if any, are associated with the Attributes from the start.
	Regions    []Region
	Attributes []Member
}

func (r Registration) request() (wire.Call, proto.Message) {
	var named wire.Call
	if r.Name != "" {
		named = 1
	}
	if len(r.Regions) == 0 {
		return wire.Call_RegisterObjectInstance + named, &wire.Named{Class: opaque(r.Class), Name: r.Name}
	}
	request := &wire.AttributeRegions{Subject: opaque(r.Class), Pairs: regionPairs(r.Attributes, r.Regions), Text: []byte(r.Name)}
	return wire.Call_RegisterObjectInstanceWithRegions + named, request
}

// Register creates objects, in one round trip, and returns a handle for each. The handle of one
// that was refused is empty, and the error is the first refusal.
func (c *Client) Register(ctx context.Context, registrations ...Registration) ([]Object, error) {
	objects := make([]Object, len(registrations))
	replies := make([]chan answer, len(registrations))
	for i, registration := range registrations {
		replies[i] = make(chan answer, 1)
		call, request := registration.request()
		if err := c.start(ctx, openCall{call: call, reply: replies[i]}, request); err != nil {
			return objects, err
		}
	}
	var first error
	for i, reply := range replies {
		var result wire.Subject
		first = cmp.Or(first, c.await(ctx, reply, &result))
		objects[i] = Object(result.Subject.GetData())
	}
	return objects, first
}

// Update sends new values of attributes that the federate owns.
func (c *Client) Update(object Object, values []Value, tag []byte) error {
	return c.post(outgoing{call: wire.Call_UpdateAttributeValues, layout: &wire.Sending, subject: string(object), values: values, tag: tag})
}

// UpdateAt is Update with a timestamp.
func (c *Client) UpdateAt(object Object, values []Value, tag []byte, at Time) (*Receipt, error) {
	return c.postAt(outgoing{call: wire.Call_UpdateAttributeValues, layout: &wire.Sending, subject: string(object), values: values, tag: tag}, at)
}

// Send sends an interaction: to everyone who subscribes, or only to those whose regions overlap the given ones.
func (c *Client) Send(class InteractionClass, values []Value, tag []byte, regions ...Region) error {
	return c.post(interaction(class, values, tag, regions))
}

// SendAt is Send with a timestamp.
func (c *Client) SendAt(class InteractionClass, values []Value, tag []byte, at Time, regions ...Region) (*Receipt, error) {
	return c.postAt(interaction(class, values, tag, regions), at)
}

// Delete deletes an object whose HLAprivilegeToDeleteObject the federate owns.
func (c *Client) Delete(object Object, tag []byte) error {
	return c.post(outgoing{call: wire.Call_DeleteObjectInstance, layout: &wire.Deleting, subject: string(object), tag: tag})
}

// DeleteAt is Delete with a timestamp.
func (c *Client) DeleteAt(object Object, tag []byte, at Time) (*Receipt, error) {
	return c.postAt(outgoing{call: wire.Call_DeleteObjectInstance, layout: &wire.Deleting, subject: string(object), tag: tag}, at)
}

// Forget makes the RTI treat another federate's object as undiscovered.
func (c *Client) Forget(object Object) error {
	return c.pipe(wire.Call_LocalDeleteObjectInstance, subject(object))
}

// RequestValues asks the owners of an object's attributes for an update.
func (c *Client) RequestValues(object Object, attributes []Member, tag []byte) error {
	return c.pipe(wire.Call_RequestInstanceAttributeValueUpdate, members(object, attributes, tag))
}

// RequestClassValues asks for an update of every object of a class and its subclasses.
func (c *Client) RequestClassValues(class ObjectClass, attributes []Member, tag []byte) error {
	return c.pipe(wire.Call_RequestClassAttributeValueUpdate, members(class, attributes, tag))
}

// SetTransport overrides the FOM's transport for attributes of a class that the federate comes to own from now on.
func (c *Client) SetTransport(ctx context.Context, class ObjectClass, attributes []Member, transport Transport) error {
	request := &wire.MembersWith{Subject: opaque(class), Members: handleSet(attributes), With: opaque(transport)}
	return c.call(ctx, wire.Call_ChangeDefaultAttributeTransportationType, request, nil)
}

// SetInteractionTransport overrides the FOM's transport for a class that the federate publishes.
func (c *Client) SetInteractionTransport(ctx context.Context, class InteractionClass, transport Transport) error {
	return c.call(ctx, wire.Call_RequestInteractionTransportationTypeChange, &wire.Related{First: opaque(class), Second: opaque(transport)}, nil)
}

// An outgoing is an update, an interaction or a deletion.
type outgoing struct {
	call    wire.Call
	layout  *wire.Layout
	subject string
	values  []Value
	regions []Region
	tag     []byte
	stamp   []byte
	receipt *Receipt
}

func interaction(class InteractionClass, values []Value, tag []byte, regions []Region) outgoing {
	m := outgoing{call: wire.Call_SendInteraction, layout: &wire.Sending, subject: string(class), values: values, tag: tag, regions: regions}
	if len(regions) > 0 {
		m.call, m.layout = wire.Call_SendInteractionWithRegions, &wire.SendingRegional
	}
	return m
}

func (c *Client) postAt(m outgoing, at Time) (*Receipt, error) {
	m.call++
	m.stamp, m.receipt = c.timeType().Encode(float64(at)), new(Receipt)
	return m.receipt, c.post(m)
}

func (c *Client) post(m outgoing) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.admit(context.Background()); err != nil {
		return err
	}
	c.body = wire.AppendOpaque(c.body[:0], 1, m.subject)
	if m.layout.Values != 0 {
		c.values = c.values[:0]
		for _, value := range m.values {
			c.values = wire.AppendValue(c.values, value.Member, value.Data)
		}
		c.body = wire.AppendField(c.body, m.layout.Values, c.values)
	}
	if m.layout.Regions != 0 {
		c.values = c.values[:0]
		for _, region := range m.regions {
			c.values = wire.AppendOpaque(c.values, 1, region)
		}
		c.body = wire.AppendField(c.body, m.layout.Regions, c.values)
	}
	if len(m.tag) > 0 {
		c.body = wire.AppendField(c.body, m.layout.Tag, m.tag)
	}
	if m.stamp != nil {
		c.body = wire.AppendOpaque(c.body, m.layout.Time, m.stamp)
	}
	return c.transmit(openCall{call: m.call, receipt: m.receipt}, c.body)
}
