package rti_test

import (
	"testing"

	"github.com/opfor/opfor/federate/hla/fedpro"
	"github.com/opfor/opfor/federate/hla/rti"
)

func (p *peer) region(dimension string, lower, upper uint32) (fedpro.Region, func(lower, upper uint32)) {
	d, bound, err := p.Dimension(p.ctx, dimension)
	p.ok(err)
	same(p.t, bound, 100)
	region := must(p.CreateRegion(p.ctx, d))
	move := func(lower, upper uint32) {
		p.ok(p.SetRange(region, d, lower, upper))
		p.ok(p.CommitRegions(region))
		p.ok(p.Flush(p.ctx))
	}
	move(lower, upper)
	return region, move
}

func TestUpdatesReachOnlyOverlappingRegions(t *testing.T) {
	server := listen(t, rti.Options{})
	a, b, all := player(t, server, "a"), join(t, server, "b"), player(t, server, "all")
	place := list(a.place)
	sector, look := b.region("X", 20, 30)
	b.ok(b.AdviseScope(b.ctx))
	b.ok(b.SubscribeIn(b.ctx, b.vehicle, place, sector))
	spot, drive := a.region("X", 10, 20)
	tank := must(a.Register(a.ctx, fedpro.Registration{Class: a.tank, Attributes: place, Regions: list(spot)}))[0]
	expect[fedpro.Discovered](all)
	update := func() {
		a.ok(a.Update(tank, list(value(a.place, "here")), nil))
		expect[fedpro.Reflected](all)
	}
	update()
	b.quiet()

	drive(20, 21)
	expect[fedpro.Discovered](b)
	same(t, expect[fedpro.InScope](b).Attributes, place)
	update()
	expect[fedpro.Reflected](b)
	look(21, 30)
	same(t, expect[fedpro.OutOfScope](b).Attributes, place)
	update()
	b.quiet()

	// With no region, an attribute is everywhere.
	a.ok(a.DeleteRegion(spot))
	same(t, expect[fedpro.Refused](a).Err.Name, "RegionInUseForUpdateOrSubscription")
	a.ok(a.Unassociate(tank, place, spot))
	expect[fedpro.InScope](b)
	a.ok(a.Associate(tank, place, spot))
	expect[fedpro.OutOfScope](b)
	a.ok(a.Delete(tank, nil))
	a.ok(a.DeleteRegion(spot))
	expect[fedpro.Removed](b)
	b.ok(b.UnsubscribeIn(b.ctx, b.vehicle, place, sector))
	b.ok(b.DeleteRegion(sector))
	a.quiet()
	b.quiet()
}

func TestInteractionsReachOnlyOverlappingRegions(t *testing.T) {
	server := listen(t, rti.Options{})
	a, b := player(t, server, "a"), join(t, server, "b")
	sector, _ := b.region("X", 20, 30)
	b.ok(b.SubscribeInteractionIn(b.ctx, b.shot, sector))
	near, _ := a.region("X", 29, 40)
	far, move := a.region("X", 30, 40)
	a.ok(a.Send(a.shot, nil, []byte("far"), far))
	a.ok(a.Send(a.shot, nil, []byte("both"), far, near))
	a.ok(a.Send(a.shot, nil, []byte("anywhere")))
	same(t, list(expect[fedpro.Received](b).Tag, expect[fedpro.Received](b).Tag), list([]byte("both"), []byte("anywhere")))

	move(90, 101)
	same(t, expect[fedpro.Refused](a).Err.Name, "InvalidRangeBound")
	sideways, _ := a.region("Y", 0, 1)
	a.refused(a.SubscribeInteractionIn(a.ctx, a.shot, sideways), "InvalidRegionContext")
	a.refused(a.SubscribeInteractionIn(a.ctx, a.shot, sector), "RegionNotCreatedByThisFederate")
}
