package dis

import (
	"net/netip"
	"slices"
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate"
)

const (
	// queuedFrames is how far sending may fall behind before it slows the run.
	queuedFrames = 3
	// idleAfter is how long the link waits for a frame before it sends heartbeats from the last.
	idleAfter = 200 * time.Millisecond
	// stalledAfter is how overdue a frame may be, in both wire and simulated time, before our entities are shown as frozen.
	stalledAfter = time.Second
)

// Link is a world's connection to a DIS exercise. One goroutine, the one that steps the world, makes all calls but those to
// Counters, Warnings, Traffic and Requests. Sending and receiving run beside it.
type Link struct {
	step     time.Duration
	clock    *federate.Clock
	warnings federate.Warnings
	outlet   *outlet
	listener *Listener // nil if nothing is heard
	receiver *receiver
	remotes  *federate.Remotes // nil in a replay

	requests chan bool

	jobs  chan func()    // for the sending goroutine, in order
	spare chan *snapshot // for Publish to fill
	done  chan struct{}

	// These belong to the sending goroutine.
	sender *sender
	last   *snapshot
}

// snapshot is a frame that outlives its tick.
type snapshot struct {
	frame  cgf.Frame
	events []cgf.Event
	at     federate.Moment
}

// Counters are running totals of PDUs, unless they say otherwise.
type Counters struct {
	Sent          uint64
	Unsent        uint64 // datagrams that the system would not take
	Received      uint64 // well formed, in our exercise and not our own
	Malformed     uint64
	OtherExercise uint64
	Clashing      uint64 // from another sender with our site and application
	Overflowed    uint64 // datagrams lost because they came faster than they were read; known only on Linux
	Unrecorded    uint64 // datagrams acted on, but not kept for Traffic
	federate.Tally
}

// Open joins an exercise, and publishes the world's present frame.
func Open(o Options, scene federate.Scene, frame *cgf.Frame) (*Link, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	o = o.withDefaults()
	epoch := time.Now()
	l := &Link{
		step: scene.Step, clock: federate.NewClock(frame.Time, o.Speed), last: new(snapshot),
		jobs: make(chan func(), 256), spare: make(chan *snapshot, queuedFrames), done: make(chan struct{}),
		requests: make(chan bool, 16),
	}
	to, err := o.destination()
	if err != nil {
		return nil, err
	}
	if l.outlet, err = openOutlet(to, &l.warnings); err != nil {
		return nil, err
	}
	if o.Application == 0 {
		// No two sockets on a machine have the same port. The remainder leaves room for a large engine's further numbers.
		o.Application = l.outlet.from.Port()%65000 + 1
	}
	numbering := federate.NewNumbering(o.Site, o.Application)
	if !o.Replay {
		l.remotes = federate.NewRemotes(scene, numbering, &l.warnings, frame)
		if l.listener, err = listenBeside(to, o.Listen, &l.warnings); err != nil {
			l.outlet.conn.Close()
			return nil, err
		}
	}
	l.receiver = &receiver{
		exercise: o.Exercise, keep: o.KeepTraffic, epoch: epoch, applications: map[uint32]bool{},
		numbering: numbering, remotes: l.remotes, warnings: &l.warnings, managed: l.obey,
	}
	l.sender = newSender(o, federate.NewPublisher(scene, numbering, l.remotes), numbering.Self(), epoch, l.outlet.write)
	for range queuedFrames {
		l.spare <- new(snapshot)
	}
	go l.send()
	if l.listener != nil {
		l.listener.Start(l.hear)
	}
	l.Publish(frame, nil)
	l.clock.Jump(frame.Time) // the first tick may come at once or after a while
	return l, nil
}

func (l *Link) hear(datagram []byte, from, to netip.AddrPort) {
	if !l.outlet.sent(from) {
		l.receiver.receive(datagram, from, to, l.clock.Now())
	}
}

// Publish hands over a committed frame and its events. It copies them, and waits only if sending has fallen three frames behind.
func (l *Link) Publish(frame *cgf.Frame, events []cgf.Event) { l.publish(frame, events, false) }

func (l *Link) publish(frame *cgf.Frame, events []cgf.Event, rewound bool) {
	s := <-l.spare
	s.at = federate.Moment{Now: l.clock.Stamp(frame.Time), Rate: l.clock.Rate()}
	frame.CopyTo(&s.frame)
	s.events = s.events[:0]
	for i := range events {
		if federate.Tells(&events[i]) {
			s.events = append(s.events, events[i])
		}
	}
	l.jobs <- func() {
		l.spare <- l.last
		l.last = s
		if rewound {
			l.sender.publisher.Rewind()
		}
		l.greet()
		l.sender.publish(&s.frame, s.events, s.at)
	}
}

// send is the sending goroutine.
func (l *Link) send() {
	defer close(l.done)
	idle := time.NewTicker(idleAfter / 2)
	defer idle.Stop()
	for {
		select {
		case job, open := <-l.jobs:
			if !open {
				l.sender.leave(l.clock.Now())
				return
			}
			job()
		case <-idle.C:
			if now := l.clock.Now(); len(l.jobs) == 0 && now-l.last.at.Now >= idleAfter {
				l.repeat(now)
			}
		}
	}
}

// repeat publishes the last frame again, as of a later wire time.
func (l *Link) repeat(now time.Duration) {
	at := l.last.at
	at.Now, at.Age = now, (now-at.Now).Seconds()*at.Rate
	if limit := l.step.Seconds() + stalledAfter.Seconds()*max(at.Rate, 1); at.Age > limit {
		at.Age, at.Rate = limit, 0
	}
	l.greet()
	l.sender.publish(&l.last.frame, nil, at)
}

func (l *Link) greet() {
	if l.receiver.joined.Swap(false) {
		l.sender.publisher.Greet(l.sender.now)
	}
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
	l.clock.SetSpeed(speed)
	if l.remotes != nil {
		l.remotes.Refresh()
	}
	if speed == 0 {
		now := l.clock.Now()
		l.jobs <- func() {
			l.last.at.Rate = 0
			l.repeat(now)
		}
	}
}

// Rewind publishes a frame that does not follow on from the last, after a reset or a seek. Entity IDs stay, event IDs are fresh
// and wire time goes on. The next Commands replace the frame's remote entities with those that are on the network now.
func (l *Link) Rewind(frame *cgf.Frame) {
	if l.remotes != nil {
		l.remotes.Rewind(frame)
	}
	l.clock.Jump(frame.Time)
	l.publish(frame, nil, true)
}

// Relay sends again the radio traffic in a recorded datagram, which a replay's frames do not hold.
func (l *Link) Relay(datagram []byte) {
	now, datagram := l.clock.Now(), slices.Clone(datagram)
	l.jobs <- func() { l.sender.relay(datagram, now) }
}

// Counters returns the totals so far. After Close they are final.
func (l *Link) Counters() Counters {
	c := l.receiver.count()
	c.Sent, c.Unsent = l.sender.sent.Load(), l.outlet.unsent.Load()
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
	select {
	case <-l.done:
		return nil
	default:
	}
	if l.listener != nil {
		l.listener.Close() // first, since what it hears makes jobs
	}
	close(l.jobs)
	<-l.done
	return l.outlet.conn.Close()
}
