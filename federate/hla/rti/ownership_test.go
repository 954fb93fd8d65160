package rti_test

import (
	"errors"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/opfor/opfor/federate/hla/fedpro"
	"github.com/opfor/opfor/federate/hla/rti"
)

func twoAndATank(t *testing.T) (a, b *peer, tank fedpro.Object) {
	server := listen(t, rti.Options{Resume: 20 * time.Millisecond})
	a, b = player(t, server, "a"), player(t, server, "b")
	tank = a.newTank()
	expect[fedpro.Discovered](b)
	return a, b, tank
}

func TestOfferedAttributesMoveOnConfirmation(t *testing.T) {
	a, b, tank := twoAndATank(t)
	both := list(a.place, a.turret)
	a.ok(a.OfferOwnership(a.ctx, tank, both, []byte("yours?")))
	same(t, expect[fedpro.OwnershipOffered](b), fedpro.OwnershipOffered{Object: tank, Attributes: both, Tag: []byte("yours?")})
	b.ok(b.AcquireIfAvailable(b.ctx, tank, both, nil))
	same(t, expect[fedpro.TakerFound](a).Attributes, both)
	same(t, must(b.Owns(b.ctx, tank, b.place)), false)
	a.ok(a.ConfirmDivestiture(a.ctx, tank, both, []byte("its mind")))
	same(t, expect[fedpro.Acquired](b), fedpro.Acquired{Object: tank, Attributes: both, Tag: []byte("its mind")})
	b.ok(b.Update(tank, list(value(b.place, "ford")), nil))
	same(t, expect[fedpro.Reflected](a).Producer, b.self)
	a.ok(a.QueryOwnership(a.ctx, tank, both))
	same(t, expect[fedpro.Ownership](a), fedpro.Ownership{Object: tank, Attributes: both, Owner: b.self})
}

func TestFailedTransferLeavesTheOwner(t *testing.T) {
	a, b, tank := twoAndATank(t)
	place := list(a.place)
	b.ok(b.AcquireIfAvailable(b.ctx, tank, place, nil))
	expect[fedpro.Unavailable](b)
	b.ok(b.Acquire(b.ctx, tank, place, nil))
	expect[fedpro.ReleaseWanted](a)
	a.ok(a.DenyRelease(a.ctx, tank, place, []byte("busy")))
	same(t, string(expect[fedpro.Unavailable](b).Tag), "busy")

	a.ok(a.OfferOwnership(a.ctx, tank, place, nil))
	b.ok(b.Acquire(b.ctx, tank, place, nil))
	expect[fedpro.TakerFound](a)
	b.Close()
	a.refused(a.ConfirmDivestiture(a.ctx, tank, place, nil), "NoAcquisitionPending")
	same(t, must(a.Owns(a.ctx, tank, a.place)), true)
}

func TestLostFederateCanLeaveItsObjectsToOthers(t *testing.T) {
	a, b, tank := twoAndATank(t)
	a.ok(a.SetAutomaticResign(a.ctx, fedpro.Divest))
	a.cut(true)
	offered := expect[fedpro.OwnershipOffered](b).Attributes
	same(t, offered, list(b.privilege, b.place, b.smoke, b.turret))
	b.ok(b.Acquire(b.ctx, tank, offered, nil))
	expect[fedpro.Acquired](b)
	b.ok(b.Delete(tank, nil))
	b.quiet()
}

// Each federate keeps its own belief, from its calls' results and its callbacks alone.
func TestNoTwoFederatesEverBelieveTheyOwnAnAttribute(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		server := listen(t, rti.Options{})
		peers := list(player(t, server, "a"), player(t, server, "b"), player(t, server, "c"))
		tank, attributes := peers[0].newTank(), list(peers[0].place, peers[0].turret)
		believer := map[fedpro.Member]*peer{attributes[0]: peers[0], attributes[1]: peers[0]}
		for range 15 {
			p := peers[rapid.IntRange(0, 2).Draw(t, "who")]
			some := rapid.SampledFrom(list(attributes, attributes[:1], attributes[1:])).Draw(t, "which")
			var err error
			var lost []fedpro.Member
			switch rapid.IntRange(0, 8).Draw(t, "action") {
			case 0:
				err = p.Acquire(p.ctx, tank, some, nil)
			case 1:
				err = p.AcquireIfAvailable(p.ctx, tank, some, nil)
			case 2:
				err = p.OfferOwnership(p.ctx, tank, some, nil)
			case 3:
				lost, err = some, p.ConfirmDivestiture(p.ctx, tank, some, nil)
			case 4:
				lost, err = p.DivestIfWanted(p.ctx, tank, some, nil)
			case 5:
				lost, err = some, p.Divest(p.ctx, tank, some, nil)
			case 6:
				err = p.CancelOffer(p.ctx, tank, some)
			case 7:
				err = p.CancelAcquisition(p.ctx, tank, some)
			case 8:
				err = p.DenyRelease(p.ctx, tank, some, nil)
			}
			if errors.As(err, new(*fedpro.Exception)) {
				lost, err = nil, nil
			}
			p.ok(err)
			for _, attribute := range lost {
				same(t, believer[attribute] == p, true)
				delete(believer, attribute)
			}
			for _, q := range peers {
				for _, callback := range q.drain() {
					acquired, _ := callback.(fedpro.Acquired)
					for _, attribute := range acquired.Attributes {
						same(t, believer[attribute] == nil, true)
						believer[attribute] = q
					}
				}
			}
			same(t, must(p.Owns(p.ctx, tank, some[0])), believer[some[0]] == p)
		}
	})
}
