package federate

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/opfor/opfor/cgf"
)

// Wire is a protocol's side of a link. Whatever it is told, it is told on one goroutine and between a Begin and an End.
type Wire interface {
	// Start has it begin to hear, and to give what it hears to the link's Remotes and Ask.
	Start(*Link)

	Begin(now time.Duration) // wire time, which never goes back
	Audience
	Order(r *Request, simulated time.Duration) // a Start or a Freeze
	Answer(*Answer)
	End()

	// Close comes after everything of ours has been told as gone.
	Close() error
}

// Manner says who a link is on the network, and how it begins.
type Manner struct {
	Site, Application uint16
	Speed             float64 // as for Link.SetSpeed: 0 is paused
	Replay            bool    // publish remote entities and their shots too, and hear nothing
}

// DefaultSite is the site of a link that is given none.
const DefaultSite = 1

// CheckNumbers refuses a site or an application that is reserved: the highest mean "all" and "assign me one".
func CheckNumbers(site, application uint16) error {
	if highest := uint16(Assign - 1); max(site, application) > highest {
		return fmt.Errorf("site and application numbers run from 1 to %d", highest)
	}
	return nil
}

// Link is a world's connection to its peers, over one wire or several. They all carry the same entities and events under the
// same IDs, and fill one table of remote entities, so that nothing is seen twice at either end.
//
// One goroutine, the one that steps the world, makes all calls but those to Ask, Greet and Warnings. Sending and receiving run
// beside it.
type Link struct {
	// These are for the wires.
	Clock     *Clock
	Numbering *Numbering
	Remotes   *Remotes // nil in a replay
	Types     *TypeMap
	Alerts    *Warnings
	// TimeOf gives the time of day with which to stamp a wire time. A wire may replace it before Start.
	TimeOf func(time.Duration) time.Time

	wires     []Wire
	inbox     *Inbox
	steward   *Steward
	outbox    *Outbox
	greet     atomic.Bool
	frameTime time.Duration // of the last frame published

	mu     sync.Mutex
	closed bool
	asked  []asked // lately

	// These belong to the outbox's goroutine.
	publisher *Publisher
	now       time.Duration
	orders    uint32
}

// NewLink returns a link for a world whose present frame is given. It does nothing until Start.
func NewLink(scene Scene, frame *cgf.Frame, m Manner, alerts *Warnings) *Link {
	epoch := time.Now()
	l := &Link{
		Clock: NewClock(frame.Time, m.Speed), Numbering: NewNumbering(m.Site, m.Application), Types: scene.Types, Alerts: alerts,
		TimeOf: epoch.Add,
	}
	if !m.Replay {
		l.Remotes = NewRemotes(scene, l.Numbering, alerts, frame)
	}
	l.inbox, l.steward = NewInbox(l.Numbering, alerts), NewSteward(scene, l.Numbering, func(a Answer) { l.outbox.Do(l.answering(a)) })
	l.publisher = NewPublisher(scene, l.Numbering, l.Remotes)
	return l
}

// Start sets the wires going, and publishes the present frame on them.
func (l *Link) Start(frame *cgf.Frame, wires ...Wire) {
	l.wires, l.outbox = wires, NewOutbox(l.Clock, l.publisher, l.send)
	// A wire that hears of our entities before they are numbered would not know them.
	l.publisher.readRoster(&frame.Roster)
	for _, w := range wires {
		w.Start(l)
	}
	l.Publish(frame, nil)
	l.Clock.Jump(frame.Time) // the first tick may come at once or after a while
}

// speak runs on the outbox's goroutine.
func (l *Link) speak(now time.Duration, say func()) {
	l.now = max(l.now, now)
	for _, w := range l.wires {
		w.Begin(l.now)
	}
	say()
	for _, w := range l.wires {
		w.End()
	}
}

func (l *Link) send(frame *cgf.Frame, events []cgf.Event, at Moment) {
	if l.greet.Swap(false) {
		l.publisher.Greet(l.now)
	}
	l.speak(at.Now, func() {
		at.Now = l.now
		if len(l.wires) == 1 {
			l.publisher.Tell(l.wires[0], frame, events, at)
		} else {
			l.publisher.Tell(audiences(l.wires), frame, events, at)
		}
	})
}

// Greet has everything of ours told again soon, for a peer that has just come.
func (l *Link) Greet() { l.greet.Store(true) }

// Publish hands over a committed frame and its events. It copies them, and waits only if sending has fallen three frames behind.
func (l *Link) Publish(frame *cgf.Frame, events []cgf.Event) {
	l.frameTime = frame.Time
	l.outbox.Publish(frame, events)
}

// Do has the sending goroutine say something of a wire's own, after all that was handed over before.
func (l *Link) Do(say func()) {
	now := l.Clock.Now()
	l.outbox.Do(func() { l.speak(now, say) })
}

// Commands returns what the network has to tell the world before its next tick. They are valid until the next call.
func (l *Link) Commands() []cgf.Command {
	if l.Remotes == nil {
		return nil
	}
	return l.Remotes.Commands(l.Clock.Now(), l.Clock.Rate())
}

// SetSpeed gives the simulated seconds in one of the wall clock. At 0 our entities are frozen, and keep beating. At +Inf the
// world runs as fast as it can, and the wire runs on simulation time.
func (l *Link) SetSpeed(speed float64) {
	l.outbox.SetSpeed(speed)
	if l.Remotes != nil {
		l.Remotes.Refresh()
	}
}

// SetThresholds changes when our entities' states are sent.
func (l *Link) SetThresholds(t Thresholds) { l.outbox.SetThresholds(t) }

// Rewind publishes a frame that does not follow on from the last, after a reset or a seek. Entity IDs stay, event IDs are fresh
// and wire time goes on. The next Commands replace the frame's remote entities with those that are on the network now.
func (l *Link) Rewind(frame *cgf.Frame) {
	if l.Remotes != nil {
		l.Remotes.Rewind(frame)
	}
	l.frameTime = frame.Time
	l.outbox.Rewind(frame)
}

// The reasons for a Freeze, as SISO-REF-010 numbers them.
const recess, stopForReset = 1, 6

// Freeze pauses, and has every peer do the same, for a reset.
func (l *Link) Freeze() {
	l.order(Freeze, time.Now(), stopForReset)
	l.SetSpeed(0)
}

// Resume runs at a speed, and has every peer run too.
func (l *Link) Resume(speed float64) {
	l.SetSpeed(speed)
	l.order(Start, time.Now(), 0)
}

// Order tells everyone to Start or to Freeze at a time. It comes back among our own requests then.
func (l *Link) Order(kind RequestKind, at time.Time) {
	l.order(kind, at, recess)
	l.inbox.Put(Request{Kind: kind, To: l.Numbering.Self(), At: at})
}

func (l *Link) order(kind RequestKind, at time.Time, reason uint32) {
	frameTime := l.frameTime
	l.Do(func() {
		l.orders++
		for _, w := range l.wires {
			w.Order(&Request{Kind: kind, From: l.Numbering.Self(), To: ID{All, All, All}, Number: l.orders, At: at, Code: reason}, frameTime)
		}
	})
}

// asked is a request that may come again by another wire.
type asked struct {
	Request
	heard time.Time
}

// Ask takes in a peer's request, on any goroutine.
func (l *Link) Ask(r Request) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.closed && !l.echoes(r) && l.inbox.Put(r) && r.Kind <= Freeze {
		// Waiting for room would let a flood of requests stop us hearing. A manager that gets no answer asks again.
		l.outbox.Try(l.answering(Answer{Kind: r.Kind, From: l.Numbering.Self(), To: r.From, Number: r.Number}))
	}
}

// echoes reports whether a request has just been heard.
func (l *Link) echoes(r Request) bool {
	const window, remembered = time.Second, 64
	if len(l.wires) == 1 {
		return false
	}
	r.At = time.Time{} // protocols round it differently
	if slices.ContainsFunc(l.asked, func(a asked) bool { return time.Since(a.heard) < window && reflect.DeepEqual(a.Request, r) }) {
		return true
	}
	l.asked = append(l.asked[max(len(l.asked)-remembered, 0):], asked{r, time.Now()})
	return false
}

func (l *Link) answering(a Answer) func() {
	now := l.Clock.Now()
	return func() {
		l.speak(now, func() {
			for _, w := range l.wires {
				w.Answer(&a)
			}
		})
	}
}

// Requests returns the management requests for us whose time has come, and how long it is until the next one's. A Start or a Freeze
// has been acknowledged, and the caller should obey it, with SetSpeed. The rest are for Handle.
func (l *Link) Requests() (due []Request, next time.Duration) { return l.inbox.Take() }

// Handle answers a request, and returns what the caller is to do about it.
func (l *Link) Handle(w *cgf.World, r *Request) Ruling {
	ruling := l.steward.Handle(w, r)
	if ruling.Refresh {
		l.Greet()
	}
	return ruling
}

// Observe tells managers what they have asked to be kept told. Call it after each tick with its events, and while paused with none.
func (l *Link) Observe(w *cgf.World, events []cgf.Event) { l.steward.Observe(w, events) }

// Warnings returns what the user should be told, since the last call.
func (l *Link) Warnings() []string { return l.Alerts.Take() }

// Close sends what is queued, takes our entities off the network and closes the wires. A second call does nothing.
func (l *Link) Close() (err error) {
	l.mu.Lock()
	closed := l.closed
	l.closed = true
	l.mu.Unlock()
	if closed {
		return nil
	}
	l.outbox.Close()
	for _, w := range l.wires {
		err = errors.Join(err, w.Close())
	}
	return err
}
