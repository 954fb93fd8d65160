package rti_test

import (
	"testing"

	"github.com/opfor/opfor/federate/hla/fedpro"
	"github.com/opfor/opfor/federate/hla/rti"
)

func save(t *testing.T, want fedpro.SaveWanted, ok bool, peers ...*peer) {
	t.Helper()
	for _, p := range peers {
		same(t, expect[fedpro.SaveWanted](p), want)
		p.ok(p.BeginSave(p.ctx))
		p.refused(p.Advance(p.ctx, fedpro.TimeAdvance, 99), "SaveInProgress")
		p.ok(p.FinishSave(p.ctx, ok))
	}
	for _, p := range peers {
		same(t, expect[fedpro.Saved](p).Failure == "", ok)
	}
}

func restore(t *testing.T, label string, ok bool, peers ...*peer) {
	t.Helper()
	peers[0].ok(peers[0].RequestRestore(peers[0].ctx, label))
	same(t, expect[fedpro.RestoreAccepted](peers[0]).OK, true)
	for _, p := range peers {
		expect[fedpro.RestoreBegun](p)
		p.self = expect[fedpro.RestoreWanted](p).Federate
		p.ok(p.FinishRestore(p.ctx, ok))
	}
	for _, p := range peers {
		same(t, expect[fedpro.Restored](p).Failure == "", ok)
	}
}

func TestSaveAtATimeOutlastsTheRTIWithItsQueuedMessages(t *testing.T) {
	options := rti.Options{Saves: t.TempDir()}
	server := listen(t, options)
	a, b := player(t, server, "a").keepTime(1), player(t, server, "b").keepTime(1)
	tank := a.newTank()
	expect[fedpro.Discovered](b)
	a.shoot(4, "before")
	a.shoot(7, "after")
	a.ok(a.RequestSaveAt(a.ctx, "../noon", 5))
	a.ok(a.Advance(a.ctx, fedpro.TimeAdvance, 10))
	a.quiet()
	b.ok(b.Advance(b.ctx, fedpro.TimeAdvance, 10))
	same(t, string(expect[fedpro.Received](b).Tag), "before")
	save(t, fedpro.SaveWanted{Label: "../noon", Timed: true, Time: 5}, true, a, b)
	carryOn := func() {
		same(t, string(expect[fedpro.Received](b).Tag), "after")
		same(t, list(expect[fedpro.Granted](a).Time, expect[fedpro.Granted](b).Time), list[fedpro.Time](10, 10))
	}
	carryOn()
	saved := a.self
	server.Close()

	server = listen(t, options)
	b = join(t, server, "b")
	b.ok(b.RequestRestore(b.ctx, "../noon"))
	same(t, expect[fedpro.RestoreAccepted](b).OK, false)
	a = join(t, server, "a")
	restore(t, "../noon", true, a, b)
	same(t, a.self, saved)
	carryOn()
	same(t, must(a.Owns(a.ctx, tank, a.place)), true)
	a.newTank()
	expect[fedpro.Discovered](b)
}

func TestFailedSaveOrRestoreChangesNothing(t *testing.T) {
	server := listen(t, rti.Options{})
	a, b := join(t, server, "a"), join(t, server, "b")
	a.ok(a.RequestSave(a.ctx, "bad"))
	save(t, fedpro.SaveWanted{Label: "bad"}, false, a, b)
	a.ok(a.RequestRestore(a.ctx, "bad"))
	same(t, expect[fedpro.RestoreAccepted](a).OK, false)

	a.ok(a.RequestSave(a.ctx, "empty"))
	save(t, fedpro.SaveWanted{Label: "empty"}, true, a, b)
	a.ok(a.Publish(a.ctx, a.tank, list(a.place)))
	tank := a.newTank()
	restore(t, "empty", false, a, b)
	same(t, must(a.Owns(a.ctx, tank, a.place)), true)
	restore(t, "empty", true, a, b)
	_, err := a.Owns(a.ctx, tank, a.place)
	a.refused(err, "ObjectInstanceNotKnown")
	a.ok(a.Publish(a.ctx, a.tank, list(a.place)))
	a.newTank()

	a.ok(a.RequestSave(a.ctx, "interrupted"))
	expect[fedpro.SaveWanted](a)
	b.Close()
	same(t, expect[fedpro.Saved](a).Failure, "a federate resigned")
}
