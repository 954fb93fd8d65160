package rti_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/opfor/opfor/federate/hla/fedpro"
	"github.com/opfor/opfor/federate/hla/rti"
)

// A timekeeper is the property test's own account of a federate.
type timekeeper struct {
	*peer
	name                    string
	regulating, constrained bool
	lookahead, now          fedpro.Time
	mode                    fedpro.AdvanceMode // of the last request
	asked                   fedpro.Time
	waiting, closed         bool // closed: it was promised everything up to and including now
	flushed                 bool // it has had messages ahead of its time
	last                    *letter
	due                     map[string]*letter // sent to it in timestamp order, and not yet delivered
	got                     map[fedpro.Retraction]*letter
	sent                    []*letter
}

type letter struct {
	tag, sender string
	serial      int
	at          fedpro.Time
	receipt     *fedpro.Receipt
	retracted   bool
}

func (a *letter) compare(b *letter) int {
	return cmp.Or(cmp.Compare(a.at, b.at), strings.Compare(a.sender, b.sender), cmp.Compare(a.serial, b.serial))
}

func (k *timekeeper) strict() bool {
	return k.mode == fedpro.TimeAdvance || k.mode == fedpro.NextMessage
}

// earliest is the first whole time with which the standard lets it stamp a message.
func (k *timekeeper) earliest() fedpro.Time {
	from := k.now
	if k.waiting {
		from = k.asked
	}
	if k.lookahead == 0 && (k.closed || k.waiting && k.strict()) {
		return from + 1
	}
	return from + k.lookahead
}

// listen takes in the callbacks so far, and checks each against the standard's promises.
func (k *timekeeper) listen(t *rapid.T) {
	for _, callback := range k.drain() {
		switch c := callback.(type) {
		case fedpro.Received:
			l := k.due[string(c.Tag)]
			same(t, c.Order == fedpro.TimestampOrder, l != nil)
			if l == nil {
				continue
			}
			if !k.waiting || c.Time < k.now || c.Time == k.now && k.closed || c.Time != l.at || l.retracted {
				t.Fatalf("%s at %v (waiting: %v) got %+v", k.name, k.now, k.waiting, l)
			}
			if k.mode != fedpro.FlushQueue && c.Time > k.asked {
				t.Fatalf("%s asked for %v and got %+v", k.name, k.asked, l)
			}
			if k.last != nil && l.compare(k.last) < 0 {
				t.Fatalf("%s got %+v after %+v", k.name, l, k.last)
			}
			delete(k.due, l.tag)
			k.last, k.got[c.Retraction] = l, l
		case fedpro.Retracted:
			if l := k.got[c.Retraction]; l != nil && (!l.retracted || !k.flushed) {
				t.Fatalf("%s was told to undo %+v", k.name, l)
			}
			delete(k.got, c.Retraction)
		case fedpro.Granted:
			early := k.mode != fedpro.TimeAdvance && k.mode != fedpro.TimeAdvanceAvailable && k.constrained
			if !k.waiting || c.Time < k.now || c.Time > k.asked || c.Time < k.asked && !early {
				t.Fatalf("%s at %v asked for %v and was granted %v", k.name, k.now, k.asked, c.Time)
			}
			if k.mode != fedpro.FlushQueue && (k.last != nil && (k.last.at > c.Time || early && k.last.at != c.Time) || k.last == nil && c.Time != k.asked) {
				t.Fatalf("%s asked for %v, and was granted %v after %+v", k.name, k.asked, c.Time, k.last)
			}
			k.closed = k.strict() || k.closed && c.Time == k.now
			k.now, k.waiting, k.last = c.Time, false, nil
			for _, l := range k.due {
				if !l.retracted && (l.at < k.now || l.at == k.now && k.closed) {
					t.Fatalf("%s was granted %v without %+v", k.name, k.now, l)
				}
			}
		default:
			t.Fatalf("%s got %T%+v", k.name, c, c)
		}
	}
}

func (k *timekeeper) ask(mode fedpro.AdvanceMode, to fedpro.Time) {
	k.mode, k.asked, k.waiting = mode, to, true
	k.flushed = k.flushed || mode == fedpro.FlushQueue
	k.ok(k.Advance(k.ctx, mode, to))
}

func TestRandomFederatesKeepCausalityAndNeverDeadlock(t *testing.T) {
	modes := list(fedpro.TimeAdvance, fedpro.TimeAdvanceAvailable, fedpro.NextMessage, fedpro.NextMessageAvailable, fedpro.FlushQueue)
	rapid.Check(t, func(t *rapid.T) {
		server := listen(t, rti.Options{})
		var all []*timekeeper
		for _, name := range rapid.Permutation(list("a", "b", "c", "d", "e")).Draw(t, "names")[:rapid.IntRange(2, 5).Draw(t, "federates")] {
			k := &timekeeper{peer: player(t, server, name), name: name, due: map[string]*letter{}, got: map[fedpro.Retraction]*letter{}}
			// Half are both, and the rest are spread over the other three combinations.
			kind := rapid.IntRange(0, 5).Draw(t, "kind")
			k.regulating, k.constrained = kind < 4, kind < 3 || kind == 4
			if k.regulating {
				k.lookahead = fedpro.Time(rapid.IntRange(0, 3).Draw(t, "lookahead"))
				k.ok(k.EnableRegulation(k.ctx, k.lookahead))
				expect[fedpro.Regulating](k.peer)
			}
			if k.constrained {
				k.ok(k.EnableConstrained(k.ctx))
				expect[fedpro.Constrained](k.peer)
			}
			all = append(all, k)
		}
		settle := func() {
			for _, k := range all {
				k.listen(t)
			}
			if !slices.ContainsFunc(all, func(k *timekeeper) bool { return !k.waiting }) {
				t.Fatalf("deadlock")
			}
		}
		steps := 40
		if testing.Short() {
			steps = 10
		}
		for serial := range steps {
			k := all[rapid.IntRange(0, len(all)-1).Draw(t, "who")]
			ahead := fedpro.Time(rapid.IntRange(0, 4).Draw(t, "ahead"))
			switch action := rapid.IntRange(0, 9).Draw(t, "action"); {
			case action < 5 && !k.waiting:
				k.ask(rapid.SampledFrom(modes).Draw(t, "mode"), fedpro.Time(math.Ceil(float64(k.now)))+ahead)
			case action == 9 && len(k.sent) > 0:
				if l := k.sent[len(k.sent)-1]; l.at > k.earliest() && !l.retracted {
					k.ok(k.Retract(k.ctx, l.receipt))
					k.ok(k.Flush(k.ctx))
					l.retracted = true
				}
			default:
				l := &letter{tag: fmt.Sprint(serial), sender: k.name, serial: serial, at: k.earliest() + ahead}
				l.receipt = k.shoot(l.at, l.tag)
				if k.regulating {
					k.sent = append(k.sent, l)
				}
				for _, to := range all {
					if to != k && to.constrained && k.regulating {
						to.due[l.tag] = l
					}
				}
			}
			settle()
		}

		// Everyone runs to the end, by which time every message must have been delivered or taken back.
		const end = 1000
		for finished := false; !finished; settle() {
			finished = true
			for _, k := range all {
				if !k.waiting && k.now < end {
					k.ask(fedpro.NextMessage, end)
				}
				finished = finished && k.now == end
			}
		}
		for _, k := range all {
			for _, l := range k.got {
				if l.retracted {
					t.Fatalf("%s was never told to undo %+v", k.name, l)
				}
			}
		}
	})
}

func TestTiesBreakTheSameWayWhateverTheDelays(t *testing.T) {
	for range 5 {
		server := listen(t, rti.Options{})
		reader := player(t, server, "reader").keepTime(1)
		names := list("a", "b", "c")
		rand.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
		var senders []*peer
		for _, name := range names {
			senders = append(senders, player(t, server, name).keepTime(1))
		}
		reader.ok(reader.Advance(reader.ctx, fedpro.NextMessage, 9))
		for i, p := range senders {
			p.shoot(5, names[i]+"1")
			p.shoot(5, names[i]+"2")
			p.ok(p.Advance(p.ctx, fedpro.TimeAdvance, 9))
		}
		for _, want := range list("a1", "a2", "b1", "b2", "c1", "c2") {
			same(t, string(expect[fedpro.Received](reader).Tag), want)
		}
		same(t, expect[fedpro.Granted](reader).Time, 5)
	}
}

func TestDeadRegulatorIsNamedAndThenResigned(t *testing.T) {
	server := listen(t, rti.Options{Resume: 50 * time.Millisecond})
	a, b, c := player(t, server, "a").keepTime(1), player(t, server, "b").keepTime(1), join(t, server, "c").keepTime(1)
	tank := b.newTank()
	expect[fedpro.Discovered](a)
	a.ok(a.Advance(a.ctx, fedpro.TimeAdvance, 10))
	same(t, must(a.AwaitedForTime(a.ctx, 10)), list("b", "c"))
	c.ok(c.Advance(c.ctx, fedpro.TimeAdvance, 10))
	same(t, must(a.AwaitedForTime(a.ctx, 10)), list("b"))
	a.quiet()
	b.cut(true)
	same(t, expect[fedpro.Removed](a).Object, tank)
	same(t, expect[fedpro.Granted](a).Time, 10)
}

func TestBoundsFollowLookaheadAndQueue(t *testing.T) {
	server := listen(t, rti.Options{})
	a := player(t, server, "a").keepTime(1)
	bound := func(at fedpro.Time, defined bool, err error) fedpro.Time {
		if a.ok(err); !defined {
			return -1
		}
		return at
	}
	same(t, bound(a.GALT(a.ctx)), -1)
	b := player(t, server, "b")
	b.ok(b.EnableRegulation(b.ctx, 5))
	expect[fedpro.Regulating](b)
	b.shoot(4, "too early")
	same(t, expect[fedpro.Refused](b).Err.Name, "InvalidLogicalTime")
	b.shoot(6, "")
	step := func(to fedpro.Time) {
		b.ok(b.Advance(b.ctx, fedpro.TimeAdvance, to))
		expect[fedpro.Granted](b)
	}
	step(3)
	same(t, list(bound(a.GALT(a.ctx)), bound(a.LITS(a.ctx))), list[fedpro.Time](8, 6))

	// A smaller lookahead cannot break the promise already made.
	b.ok(b.ModifyLookahead(b.ctx, 1))
	step(4)
	same(t, bound(a.GALT(a.ctx)), 8)
	step(9)
	same(t, bound(a.GALT(a.ctx)), 10)
	b.refused(b.Advance(b.ctx, fedpro.TimeAdvance, 8), "LogicalTimeAlreadyPassed")
	b.ok(b.DisableRegulation(b.ctx))
	same(t, bound(a.GALT(a.ctx)), -1)
	a.ok(a.DisableConstrained(a.ctx))
	same(t, expect[fedpro.Received](a).Order, fedpro.ReceiveOrder)
}

func TestLatecomerCannotSendIntoThePast(t *testing.T) {
	server := listen(t, rti.Options{})
	a := player(t, server, "a").keepTime(1)
	a.ok(a.Advance(a.ctx, fedpro.TimeAdvance, 50))
	expect[fedpro.Granted](a)
	b := player(t, server, "b")
	b.ok(b.EnableRegulation(b.ctx, 1))
	same(t, expect[fedpro.Regulating](b).Time, 50)

	// One that has run ahead is constrained only when the regulators have caught up.
	c := player(t, server, "c")
	c.ok(c.Advance(c.ctx, fedpro.TimeAdvance, 60))
	expect[fedpro.Granted](c)
	c.ok(c.EnableConstrained(c.ctx))
	c.quiet()
	a.ok(a.Advance(a.ctx, fedpro.TimeAdvance, 60))
	b.ok(b.Advance(b.ctx, fedpro.TimeAdvance, 60))
	same(t, expect[fedpro.Constrained](c).Time, 60)
	same(t, must(c.LogicalTime(c.ctx)), 60)
}

func TestReceiveOrderWaitsForAnAdvance(t *testing.T) {
	server := listen(t, rti.Options{})
	a, b := player(t, server, "a").keepTime(1), player(t, server, "b").keepTime(1)
	tank := a.newTank()
	expect[fedpro.Discovered](b)
	must(a.UpdateAt(tank, list(value(a.place, "hill"), value(a.smoke, "thick")), nil, 2))
	a.ok(a.Advance(a.ctx, fedpro.TimeAdvance, 2))
	b.quiet()
	b.ok(b.Advance(b.ctx, fedpro.TimeAdvance, 2))
	smoke, place := expect[fedpro.Reflected](b), expect[fedpro.Reflected](b)
	same(t, list(smoke.Order, place.Order), list(fedpro.ReceiveOrder, fedpro.TimestampOrder))
	same(t, list(smoke.Values, place.Values), list(list(value(a.smoke, "thick")), list(value(a.place, "hill"))))
	expect[fedpro.Granted](a)
	expect[fedpro.Granted](b)

	// The FOM's order and transport can be overridden.
	b.ok(b.EnableAsynchronousDelivery(b.ctx))
	a.ok(a.SetObjectOrder(tank, list(a.place), fedpro.ReceiveOrder))
	must(a.UpdateAt(tank, list(value(a.place, "ford")), nil, 3))
	same(t, expect[fedpro.Reflected](b).Envelope, fedpro.Envelope{Producer: a.self, Timed: true, Time: 3})
	reliable := must(a.Transport(a.ctx, "HLAreliable"))
	a.ok(a.SetOrder(a.ctx, a.tank, list(a.smoke), fedpro.TimestampOrder))
	a.ok(a.SetTransport(a.ctx, a.tank, list(a.smoke), reliable))
	a.ok(a.SetInteractionTransport(a.ctx, a.shot, reliable))
	a.ok(a.SetInteractionOrder(a.ctx, a.shot, fedpro.ReceiveOrder))
	must(a.UpdateAt(a.newTank(), list(value(a.place, "hill"), value(a.smoke, "thin")), nil, 3))
	a.shoot(3, "")
	expect[fedpro.Discovered](b)
	same(t, expect[fedpro.Received](b).Order, fedpro.ReceiveOrder)
	b.ok(b.Advance(b.ctx, fedpro.FlushQueue, 3))
	same(t, len(expect[fedpro.Reflected](b).Values), 2)
}

func TestRetractedDeletionBringsTheObjectBack(t *testing.T) {
	server := listen(t, rti.Options{})
	a, b := player(t, server, "a").keepTime(1), player(t, server, "b").keepTime(1)
	tank := a.newTank()
	expect[fedpro.Discovered](b)
	receipt := must(a.DeleteAt(tank, nil, 5))
	a.ok(a.Flush(a.ctx))
	b.ok(b.Advance(b.ctx, fedpro.FlushQueue, 9))
	removed := expect[fedpro.Removed](b)
	same(t, expect[fedpro.Granted](b), fedpro.Granted{Time: 1, Optimistic: 5})
	a.ok(a.Retract(a.ctx, receipt))
	same(t, expect[fedpro.Retracted](b).Retraction, removed.Retraction)

	receipt = must(a.UpdateAt(tank, list(value(a.place, "hill")), nil, 1))
	a.ok(a.Retract(a.ctx, receipt))
	same(t, expect[fedpro.Refused](a).Err.Name, "MessageCanNoLongerBeRetracted")
	b.ok(b.Advance(b.ctx, fedpro.FlushQueue, 9))
	same(t, expect[fedpro.Reflected](b).Object, tank)
}

func TestZeroLookaheadFederatesConverseWithinOneInstant(t *testing.T) {
	server := listen(t, rti.Options{})
	a, b := player(t, server, "a").keepTime(0), player(t, server, "b").keepTime(0)
	b.ok(b.Advance(b.ctx, fedpro.NextMessageAvailable, 9))
	a.shoot(0, "now")
	same(t, expect[fedpro.Received](b).Time, 0)
	same(t, expect[fedpro.Granted](b).Time, 0)
	b.shoot(0, "at once")
	b.quiet()
}

func TestGALTAllowsForAReplyFromAFederateAwaitingItsNextMessage(t *testing.T) {
	server := listen(t, rti.Options{})
	a, b := player(t, server, "a").keepTime(1), player(t, server, "b").keepTime(2)
	b.ok(b.Advance(b.ctx, fedpro.NextMessage, 100))
	galt, _, err := a.GALT(a.ctx)
	a.ok(err)
	same(t, galt, 1+2)
}
