package fedpro

import (
	"context"

	"github.com/opfor/opfor/federate/hla/internal/wire"
)

// Divest gives attributes up at once. They have no owner until another federate acquires them.
func (c *Client) Divest(ctx context.Context, object Object, attributes []Member, tag []byte) error {
	return c.call(ctx, wire.Call_UnconditionalAttributeOwnershipDivestiture, members(object, attributes, tag), nil)
}

// OfferOwnership looks for a new owner, and keeps the attributes meanwhile. [TakerFound] follows if there is one.
func (c *Client) OfferOwnership(ctx context.Context, object Object, attributes []Member, tag []byte) error {
	return c.call(ctx, wire.Call_NegotiatedAttributeOwnershipDivestiture, members(object, attributes, tag), nil)
}

// ConfirmDivestiture answers [TakerFound] by handing the attributes over. If the taker has gone,
// the exception is NoAcquisitionPending and the federate still owns them.
func (c *Client) ConfirmDivestiture(ctx context.Context, object Object, attributes []Member, tag []byte) error {
	return c.call(ctx, wire.Call_ConfirmDivestiture, members(object, attributes, tag), nil)
}

// CancelOffer undoes OfferOwnership.
func (c *Client) CancelOffer(ctx context.Context, object Object, attributes []Member) error {
	return c.call(ctx, wire.Call_CancelNegotiatedAttributeOwnershipDivestiture, members(object, attributes, nil), nil)
}

// Acquire asks for published attributes, from their owner if they have one. [Acquired] or [Unavailable] follows.
func (c *Client) Acquire(ctx context.Context, object Object, attributes []Member, tag []byte) error {
	return c.call(ctx, wire.Call_AttributeOwnershipAcquisition, members(object, attributes, tag), nil)
}

// AcquireIfAvailable is Acquire, but only for attributes that are unowned or on offer.
func (c *Client) AcquireIfAvailable(ctx context.Context, object Object, attributes []Member, tag []byte) error {
	return c.call(ctx, wire.Call_AttributeOwnershipAcquisitionIfAvailable, members(object, attributes, tag), nil)
}

// CancelAcquisition undoes Acquire.
func (c *Client) CancelAcquisition(ctx context.Context, object Object, attributes []Member) error {
	return c.call(ctx, wire.Call_CancelAttributeOwnershipAcquisition, members(object, attributes, nil), nil)
}

// DivestIfWanted hands over those of the attributes that another federate has asked for, and returns them.
func (c *Client) DivestIfWanted(ctx context.Context, object Object, attributes []Member, tag []byte) ([]Member, error) {
	var result wire.Subjects
	err := c.call(ctx, wire.Call_AttributeOwnershipDivestitureIfWanted, members(object, attributes, tag), &result)
	return handlesOf[Member](result.Subjects), err
}

// DenyRelease answers [ReleaseWanted] by keeping the attributes.
func (c *Client) DenyRelease(ctx context.Context, object Object, attributes []Member, tag []byte) error {
	return c.call(ctx, wire.Call_AttributeOwnershipReleaseDenied, members(object, attributes, tag), nil)
}

// QueryOwnership asks for [Ownership] callbacks.
func (c *Client) QueryOwnership(ctx context.Context, object Object, attributes []Member) error {
	return c.call(ctx, wire.Call_QueryAttributeOwnership, members(object, attributes, nil), nil)
}

// Owns reports whether the federate owns an attribute.
func (c *Client) Owns(ctx context.Context, object Object, attribute Member) (bool, error) {
	var result wire.Flag
	err := c.call(ctx, wire.Call_IsAttributeOwnedByFederate, &wire.Related{First: opaque(object), Second: opaque(attribute)}, &result)
	return result.Value, err
}
