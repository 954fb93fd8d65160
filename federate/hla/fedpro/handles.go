package fedpro

import (
	"context"

	"google.golang.org/protobuf/proto"

	"github.com/opfor/opfor/federate/hla/internal/wire"
)

// askHandle makes a call whose result is a handle.
func askHandle[H ~string](ctx context.Context, c *Client, call wire.Call, request proto.Message) (H, error) {
	var result wire.Subject
	err := c.call(ctx, call, request, &result)
	return H(result.Subject.GetData()), err
}

// ObjectClass looks up a class by its dotted name. If the FOM lacks it, the exception is NameNotFound.
func (c *Client) ObjectClass(ctx context.Context, name string) (ObjectClass, error) {
	return askHandle[ObjectClass](ctx, c, wire.Call_GetObjectClassHandle, &wire.Text{Text: name})
}

// Attribute looks up an attribute that a class declares or inherits.
func (c *Client) Attribute(ctx context.Context, class ObjectClass, name string) (Member, error) {
	return askHandle[Member](ctx, c, wire.Call_GetAttributeHandle, &wire.Named{Class: opaque(class), Name: name})
}

// InteractionClass looks up a class by its dotted name.
func (c *Client) InteractionClass(ctx context.Context, name string) (InteractionClass, error) {
	return askHandle[InteractionClass](ctx, c, wire.Call_GetInteractionClassHandle, &wire.Text{Text: name})
}

// Parameter looks up a parameter that a class declares or inherits.
func (c *Client) Parameter(ctx context.Context, class InteractionClass, name string) (Member, error) {
	return askHandle[Member](ctx, c, wire.Call_GetParameterHandle, &wire.Named{Class: opaque(class), Name: name})
}

// Transport looks up a transportation type: HLAreliable or HLAbestEffort.
func (c *Client) Transport(ctx context.Context, name string) (Transport, error) {
	return askHandle[Transport](ctx, c, wire.Call_GetTransportationTypeHandle, &wire.Text{Text: name})
}

// Federate looks up a joined federate.
func (c *Client) Federate(ctx context.Context, name string) (Federate, error) {
	return askHandle[Federate](ctx, c, wire.Call_GetFederateHandle, &wire.Text{Text: name})
}

// FederateName returns the name of a joined federate.
func (c *Client) FederateName(ctx context.Context, federate Federate) (string, error) {
	var name wire.Text
	err := c.call(ctx, wire.Call_GetFederateName, subject(federate), &name)
	return name.Text, err
}
