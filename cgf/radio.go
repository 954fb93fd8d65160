package cgf

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

const (
	// radioDelay is the time to compose, send and take in a message, for regular crews.
	radioDelay = 4 * time.Second
	// A unit reports news at most so often, and what it is still watching so often.
	newsInterval   = 6 * time.Second
	reportInterval = 20 * time.Second
	// successionDelay is how long a unit is off the air after it loses its leader.
	successionDelay = 20 * time.Second
	// messageLife is how long a sender keeps trying to get an order or signal through.
	messageLife = 10 * time.Minute
	// earshot is the range, in metres, of those that have no radio.
	earshot = 300
	// interest is the least range, in metres, within which a unit takes note of contacts reported from above.
	interest = 6000
)

// radio is a unit's place on the net.
type radio struct {
	_        struct{}      `cbor:",toarray"`
	News     bool          // it has gained or destroyed a contact since it last reported
	Reported time.Duration // when that was
	Silent   time.Duration // until when it is off the air
	Inbox    []message     // reports that it will read at its next look
}

// message is a report of contacts, or else an order or signal.
type message struct {
	From, To      UnitID
	Sent, Due     time.Duration
	Contacts      []Contact
	Subject, Body string
}

func (c Send) apply(w *World) error {
	if _, err := w.findUnit(c.To); err != nil {
		return err
	}
	m := message{From: c.From, To: c.To, Sent: w.now, Due: w.now, Subject: c.Subject, Body: c.Body}
	if c.From != 0 && c.From != c.To {
		from, err := w.findUnit(c.From)
		if err != nil {
			return err
		}
		// Whole seconds, like the retries, so that messages arrive in the order sent.
		m.Due = (w.now + w.delay(from)).Truncate(time.Second)
	}
	w.Messages = append(w.Messages, m)
	return nil
}

func (w *World) delay(u *unit) time.Duration {
	return time.Duration(float64(radioDelay) * skills[u.Difficulty.Skill].time)
}

// relayMessages delivers what is due. An order waits until it can get through; a report is dropped, as another will follow.
func (w *World) relayMessages() {
	w.Messages = slices.DeleteFunc(w.Messages, func(m message) bool { return m.Due <= w.now && w.relay(m) })
	for i := range w.Messages {
		if m := &w.Messages[i]; m.Due <= w.now {
			m.Due = (w.now + time.Second).Truncate(time.Second)
		}
	}
}

// relay reports whether it is finished with a message.
func (w *World) relay(m message) bool {
	to := w.unit(m.To)
	through := m.From == 0 || m.From == m.To || w.inTouch(w.unit(m.From), to)
	switch {
	case len(m.Contacts) > 0:
		if through && to.simulated() {
			to.Radio.Inbox = append(slices.Clip(to.Radio.Inbox), m)
		}
	case through:
		w.raise(Event{Kind: Received, Unit: m.To, Other: m.From, Text: m.Subject, Reason: m.Body})
	case to.Eliminated || to.External || w.unit(m.From).Eliminated:
	case w.now-m.Sent < messageLife:
		return false
	default:
		w.raise(Event{Kind: Alert, Unit: m.From, Other: m.To, Text: "out of radio range", Reason: "a message never reached " + w.name(to)})
	}
	return true
}

// inTouch reports whether two units' leaders can talk now.
func (w *World) inTouch(a, b *unit) bool {
	from, ok := w.leader(a)
	if !ok || a.Radio.Silent > w.now || b.Radio.Silent > w.now {
		return false
	}
	to, ok := w.leader(b)
	return ok && (w.hears(from, to) || w.hears(w.signaller(a, from, b), w.signaller(b, to, a)))
}

func (w *World) hears(a, b actor) bool {
	return geo.Distance(a.flat(), b.flat()) <= max(min(w.radioRange(a), w.radioRange(b)), earshot)
}

// signaller returns who speaks for a unit to another. One with no members of its own uses the best radio below it, so that a
// brigade is not cut off when its senior survivor is a rifleman. The other unit cannot speak for both.
func (w *World) signaller(u *unit, best actor, other *unit) actor {
	if best.Unit == u.ID {
		return best
	}
	for _, id := range u.Subordinates {
		sub := w.unit(id)
		if leader, ok := w.leader(sub); ok && sub != other {
			if a := w.signaller(sub, leader, other); w.radioRange(a) > w.radioRange(best) {
				best = a
			}
		}
	}
	return best
}

func (w *World) radioRange(a actor) float64 {
	if a.Mounted {
		return max(a.kind.Radio, w.actor(a.sign.Carrier).kind.Radio)
	}
	return a.kind.Radio
}

// report sends what has changed among a unit's contacts to its commander and its subordinates.
func (t *turn) report() {
	u := t.u
	interval := reportInterval
	if u.Radio.News {
		interval = newsInterval
	}
	if u.Parent == 0 && len(u.Subordinates) == 0 || u.Radio.Reported != 0 && t.now-u.Radio.Reported < interval || u.Radio.Silent > t.now {
		return
	}
	var changed []Contact
	for i := range u.Contacts {
		if c := &u.Contacts[i]; c.Unreported {
			c.Unreported = false
			changed = append(changed, *c)
		}
	}
	if changed == nil {
		return
	}
	u.Radio.News, u.Radio.Reported = false, t.now
	m := message{From: u.ID, Sent: t.now, Due: t.now + t.delay(u), Contacts: changed}
	if m.To = u.Parent; m.To != 0 {
		t.out.messages = append(t.out.messages, m)
	}
	for _, m.To = range u.Subordinates {
		t.out.messages = append(t.out.messages, m)
	}
}

// readReports takes in whatever is newer than what the unit has.
func (t *turn) readReports() {
	u := t.u
	if len(u.Radio.Inbox) == 0 {
		return
	}
	concern := math.Inf(1)
	if len(u.Subordinates) == 0 {
		concern = interest
		for _, a := range t.members {
			concern = max(concern, 1.5*a.kind.weaponRange())
		}
	}
	for _, m := range u.Radio.Inbox {
		for _, told := range m.Contacts {
			if told.Domain == catalog.Air || geo.Distance(told.Position, u.Center) < concern {
				told.From = cmp.Or(told.From, m.From)
				t.learn(told)
			}
		}
	}
	u.Radio.Inbox = nil
}

func (t *turn) learn(told Contact) {
	told.Visible, told.Observer, told.Unreported = false, 0, true
	var c *Contact
	if i := t.known.Get(told.Entity); i > 0 {
		c = &t.u.Contacts[i-1]
	} else {
		c = t.addContact(Contact{Destroyed: told.Destroyed, Entity: told.Entity})
	}
	if told.Seen <= c.Seen {
		return
	}
	old := *c
	if *c = told; old.Level > told.Level {
		c.Level, c.Role, c.Type = old.Level, old.Role, old.Type
	}
	switch {
	case told.Destroyed:
		c.Destroyed = old.Destroyed
		t.strikeOff(c)
	case c.Level > old.Level || old.Destroyed:
		t.u.Radio.News = true
		at := geo.Raised(c.Position, t.config.Terrain.Height(c.Position))
		t.raise(Event{Kind: Detected, Other: c.From, Target: c.Entity, Level: c.Level, At: at})
	}
}
