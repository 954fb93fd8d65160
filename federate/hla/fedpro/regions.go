package fedpro

import (
	"context"

	"github.com/opfor/opfor/federate/hla/internal/wire"
)

func regionPairs(attributes []Member, regions []Region) *wire.RegionPairs {
	return &wire.RegionPairs{Pairs: []*wire.RegionPairs_Pair{{Attributes: handleSet(attributes), Regions: handleSet(regions)}}}
}

// Dimension looks up a dimension, and returns it with its upper bound.
func (c *Client) Dimension(ctx context.Context, name string) (Dimension, uint32, error) {
	dimension, err := askHandle[Dimension](ctx, c, wire.Call_GetDimensionHandle, &wire.Text{Text: name})
	if err != nil {
		return "", 0, err
	}
	var bound wire.Number
	err = c.call(ctx, wire.Call_GetDimensionUpperBound, subject(dimension), &bound)
	return dimension, bound.Value, err
}

// CreateRegion makes a region. It can be used once each dimension's range has been set and committed.
func (c *Client) CreateRegion(ctx context.Context, dimensions ...Dimension) (Region, error) {
	return askHandle[Region](ctx, c, wire.Call_CreateRegion, &wire.Subjects{Subjects: handleSet(dimensions)})
}

// SetRange sets a region's extent on one dimension, from lower up to but not including upper.
func (c *Client) SetRange(region Region, dimension Dimension, lower, upper uint32) error {
	request := &wire.Range{Region: opaque(region), Dimension: opaque(dimension), Bounds: &wire.Bounds{Lower: lower, Upper: upper}}
	return c.pipe(wire.Call_SetRangeBounds, request)
}

// CommitRegions puts the ranges that were set into effect.
func (c *Client) CommitRegions(regions ...Region) error {
	return c.pipe(wire.Call_CommitRegionModifications, &wire.Subjects{Subjects: handleSet(regions)})
}

// DeleteRegion deletes a region that is no longer in use.
func (c *Client) DeleteRegion(region Region) error {
	return c.pipe(wire.Call_DeleteRegion, subject(region))
}

// Associate adds regions to those in which updates of an object's attributes are sent. With none, they go everywhere.
func (c *Client) Associate(object Object, attributes []Member, regions ...Region) error {
	return c.pipe(wire.Call_AssociateRegionsForUpdates, &wire.AttributeRegions{Subject: opaque(object), Pairs: regionPairs(attributes, regions)})
}

// Unassociate undoes Associate.
func (c *Client) Unassociate(object Object, attributes []Member, regions ...Region) error {
	return c.pipe(wire.Call_UnassociateRegionsForUpdates, &wire.AttributeRegions{Subject: opaque(object), Pairs: regionPairs(attributes, regions)})
}

// SubscribeIn is Subscribe for what is sent in regions that overlap these.
func (c *Client) SubscribeIn(ctx context.Context, class ObjectClass, attributes []Member, regions ...Region) error {
	request := &wire.AttributeSubscription{Class: opaque(class), Pairs: regionPairs(attributes, regions), Active: true}
	return c.call(ctx, wire.Call_SubscribeObjectClassAttributesWithRegions, request, nil)
}

// UnsubscribeIn undoes SubscribeIn.
func (c *Client) UnsubscribeIn(ctx context.Context, class ObjectClass, attributes []Member, regions ...Region) error {
	request := &wire.AttributeRegions{Subject: opaque(class), Pairs: regionPairs(attributes, regions)}
	return c.call(ctx, wire.Call_UnsubscribeObjectClassAttributesWithRegions, request, nil)
}

// SubscribeInteractionIn is SubscribeInteraction for what is sent in regions that overlap these.
func (c *Client) SubscribeInteractionIn(ctx context.Context, class InteractionClass, regions ...Region) error {
	request := &wire.InteractionSubscription{Class: opaque(class), Active: true, Regions: handleSet(regions)}
	return c.call(ctx, wire.Call_SubscribeInteractionClassWithRegions, request, nil)
}

// AdviseScope asks for [InScope] and [OutOfScope] callbacks about objects already discovered.
func (c *Client) AdviseScope(ctx context.Context) error {
	return c.call(ctx, wire.Call_SetAttributeScopeAdvisorySwitch, &wire.Flag{Value: true}, nil)
}
