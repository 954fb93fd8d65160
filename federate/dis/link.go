package dis

import (
	"net/netip"
	"slices"
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate"
)

// Link is a world's connection to a DIS exercise. One goroutine, the one that steps the world, makes all calls but those to
// Counters, Warnings and Traffic. Sending and receiving run beside it.
type Link struct {
	clock    *federate.Clock
	warnings federate.Warnings
	outlet   *outlet
	listener *Listener // nil if nothing is heard
	receiver *receiver
	remotes  *federate.Remotes // nil in a replay
	inbox    *federate.Inbox
	steward  *federate.Steward
	outbox   *federate.Outbox
	sender   *sender // belongs to the outbox's goroutine

	frameTime time.Duration // of the last frame published
	closed    bool
}

// Counters are running totals of PDUs, unless they say otherwise.
type Counters struct {
	Sent          uint64
	Unsent        uint64 // datagrams that the system would not take
	Shed          uint64 // left unsent for want of bandwidth, nearly all because a newer one replaced them
	Received      uint64 // well formed, in our exercise and not our own
	Malformed     uint64
	OtherExercise uint64
	Omitted       uint64 // of a type that is not taken in
	Clashing      uint64 // from another sender with our site and application
	Overflowed    uint64 // datagrams lost because they came faster than they were read; known only on Linux
	Unrecorded    uint64 // datagrams acted on, but not kept for Traffic
	federate.Tally
}

// Open joins an exercise, and publishes the world's present frame.
func Open(o Options, scene federate.Scene, frame *cgf.Frame) (*Link, error) {
	o, scene, err := o.prepare(scene)
	if err != nil {
		return nil, err
	}
	epoch := time.Now()
	l := &Link{clock: federate.NewClock(frame.Time, o.Speed)}
	if l.outlet, err = openOutlet(o, &l.warnings); err != nil {
		return nil, err
	}
	if o.Application == 0 {
		// No two sockets on a machine have the same port. The remainder leaves room for a large engine's further numbers.
		o.Application = l.outlet.from.Port()%65000 + 1
	}
	numbering := federate.NewNumbering(o.Site, o.Application)
	if !o.Replay {
		l.remotes = federate.NewRemotes(scene, numbering, &l.warnings, frame)
		if l.listener, err = listenBeside(l.outlet.to, o, &l.warnings); err != nil {
			l.outlet.conn.Close()
			return nil, err
		}
	}
	base := newTimebase(o.Clock, epoch)
	base.setSpeed(o.Speed)
	l.receiver = newReceiver(o, numbering, l.remotes, base, &l.warnings)
	l.receiver.requested = l.request
	l.inbox, l.steward = federate.NewInbox(numbering, &l.warnings), federate.NewSteward(scene, numbering, l.answer)
	l.sender = newSender(o, federate.NewPublisher(scene, numbering, l.remotes), numbering.Self(), base, l.outlet.write)
	l.outbox = federate.NewOutbox(l.clock, l.sender.publisher, l.send)
	l.Publish(frame, nil)
	l.clock.Jump(frame.Time) // the first tick may come at once or after a while
	if l.listener != nil {
		l.listener.Start(l.hear)
	}
	return l, nil
}

func (l *Link) hear(datagram []byte, from, to netip.AddrPort) {
	if !l.outlet.sent(from) {
		l.receiver.receive(datagram, from, to, l.clock.Now())
	}
}

// send runs on the outbox's goroutine.
func (l *Link) send(frame *cgf.Frame, events []cgf.Event, at federate.Moment) {
	if l.receiver.joined.Swap(false) {
		l.sender.publisher.Greet(l.sender.now)
	}
	l.sender.publish(frame, events, at)
	if t := l.sender.throttle; t != nil && t.behind(l.sender.now) {
		l.warnings.Addf("there is more to send than --dis-bandwidth allows, so peers hear late and may time our entities out; raise it, or the thresholds")
	}
}

// Publish hands over a committed frame and its events. It copies them, and waits only if sending has fallen three frames behind.
func (l *Link) Publish(frame *cgf.Frame, events []cgf.Event) {
	l.frameTime = frame.Time
	l.outbox.Publish(frame, events)
}

// Commands returns what the network has to tell the world before its next tick. They are valid until the next call.
func (l *Link) Commands() []cgf.Command {
	if l.remotes == nil {
		return nil
	}
	return l.remotes.Commands(l.clock.Now(), l.clock.Rate())
}

// SetSpeed gives the simulated seconds in one of the wall clock. At 0 our entities are frozen, and keep beating. At +Inf the
// world runs as fast as it can, and the wire runs on simulation time.
func (l *Link) SetSpeed(speed float64) {
	l.receiver.base.setSpeed(speed)
	l.outbox.SetSpeed(speed)
	if l.remotes != nil {
		l.remotes.Refresh()
	}
}

// SetThresholds changes when our entities' states are sent.
func (l *Link) SetThresholds(t federate.Thresholds) { l.outbox.SetThresholds(t) }

// Rewind publishes a frame that does not follow on from the last, after a reset or a seek. Entity IDs stay, event IDs are fresh
// and wire time goes on. The next Commands replace the frame's remote entities with those that are on the network now.
func (l *Link) Rewind(frame *cgf.Frame) {
	if l.remotes != nil {
		l.remotes.Rewind(frame)
	}
	l.frameTime = frame.Time
	l.outbox.Rewind(frame)
}

// Relay sends again the radio traffic in a recorded datagram, which a replay's frames do not hold.
func (l *Link) Relay(datagram []byte) {
	now, datagram := l.clock.Now(), slices.Clone(datagram)
	l.outbox.Do(func() { l.sender.relay(datagram, now) })
}

// Counters returns the totals so far. After Close they are final.
func (l *Link) Counters() Counters {
	c := l.receiver.count()
	c.Sent, c.Unsent = l.sender.sent.Load(), l.outlet.unsent.Load()
	if l.sender.throttle != nil {
		c.Shed = l.sender.throttle.shed.Load()
	}
	if l.remotes != nil {
		c.Tally = l.remotes.Tally()
	}
	if l.listener != nil {
		c.Overflowed = l.listener.Overflowed()
	}
	return c
}

// Warnings returns what the user should be told, since the last call.
func (l *Link) Warnings() []string {
	if l.listener != nil && l.listener.Overflowed() > 0 {
		l.warnings.Addf("datagrams arrived faster than they could be read, and some were lost; raise the system's net.core.rmem_max to 8 MB or more")
	}
	return l.warnings.Take()
}

// Traffic returns the datagrams of our exercise that have arrived since the last call, if the link keeps them. They are the
// caller's to keep.
func (l *Link) Traffic() []federate.Packet { return l.receiver.takeTraffic() }

// Close sends what is queued, deactivates our entities and leaves the exercise. A second call does nothing.
func (l *Link) Close() error {
	if l.closed {
		return nil
	}
	if l.closed = true; l.listener != nil {
		l.listener.Close() // first, since what it hears makes jobs
	}
	l.outbox.Close()
	l.sender.linger()
	return l.outlet.conn.Close()
}
