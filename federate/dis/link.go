package dis

import (
	"net/netip"
	"slices"
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate"
)

// Link is a world's connection to a DIS exercise. Counters and Traffic are safe for concurrent use.
type Link struct {
	*federate.Link
	wire *wire
}

// wire is the link's way onto DIS.
type wire struct {
	*sender  // belongs to the link's sending goroutine
	link     *federate.Link
	outlet   *outlet
	listener *Listener // nil if nothing is heard
	receiver *receiver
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

	Socket netip.AddrPort // no count: where our datagrams come from
}

// Open joins an exercise, and publishes the world's present frame. The link also takes over any wires that are given to go beside
// DIS, unless it fails.
func Open(o Options, scene federate.Scene, frame *cgf.Frame, beside ...federate.Wire) (*Link, error) {
	o, scene, err := o.prepare(scene)
	if err != nil {
		return nil, err
	}
	w, warnings := new(wire), new(federate.Warnings)
	if w.outlet, err = openOutlet(o, warnings); err != nil {
		return nil, err
	}
	if o.Application == 0 {
		// No two sockets on a machine have the same port. The remainder leaves room for a large engine's further numbers.
		o.Application = w.outlet.from.Port()%65000 + 1
	}
	if !o.Replay {
		if w.listener, err = listenBeside(w.outlet.to, o, warnings); err != nil {
			w.outlet.conn.Close()
			return nil, err
		}
	}
	link := federate.NewLink(scene, frame, federate.Manner{Site: o.Site, Application: o.Application, Speed: o.Speed, Replay: o.Replay}, warnings)
	base := newTimebase(o.Clock, link.TimeOf(0))
	base.setSpeed(o.Speed)
	w.sender, w.receiver = newSender(o, base, w.outlet.write), newReceiver(o, link.Numbering, link.Remotes, base, warnings)
	w.receiver.requested, w.receiver.greet, link.TimeOf = link.Ask, link.Greet, base.timeOf
	link.Start(frame, append([]federate.Wire{w}, beside...)...)
	return &Link{link, w}, nil
}

func (w *wire) Start(link *federate.Link) {
	if w.link = link; w.listener != nil {
		w.listener.Start(w.hear)
	}
}

func (w *wire) hear(datagram []byte, from, to netip.AddrPort) {
	if !w.outlet.sent(from) {
		w.receiver.receive(datagram, from, to, w.link.Clock.Now())
	}
}

func (w *wire) Begin(now time.Duration) {
	w.base.setSpeed(w.link.Clock.Speed())
	w.advance(now)
}

func (w *wire) End() {
	if w.finish(); w.throttle != nil && w.throttle.behind(w.now) {
		w.link.Alerts.Addf("there is more to send than --dis-bandwidth allows, so peers hear late and may time our entities out; raise it, or the thresholds")
	}
	if w.listener != nil && w.listener.Overflowed() > 0 {
		w.link.Alerts.Addf("datagrams arrived faster than they could be read, and some were lost; raise the system's net.core.rmem_max to 8 MB or more")
	}
}

func (w *wire) Close() error {
	if w.listener != nil {
		w.listener.Close()
	}
	w.linger()
	return w.outlet.conn.Close()
}

// Relay sends again the radio traffic in a recorded datagram, which a replay's frames do not hold.
func (l *Link) Relay(datagram []byte) {
	datagram = slices.Clone(datagram)
	l.Do(func() { l.wire.relay(datagram) })
}

// Counters returns the totals so far. After Close they are final.
func (l *Link) Counters() Counters {
	w := l.wire
	c := w.receiver.count()
	c.Socket = w.outlet.from
	c.Sent, c.Unsent = w.sent.Load(), w.outlet.unsent.Load()
	if w.throttle != nil {
		c.Shed = w.throttle.shed.Load()
	}
	if l.Remotes != nil {
		c.Tally = l.Remotes.Tally()
	}
	if w.listener != nil {
		c.Overflowed = w.listener.Overflowed()
	}
	return c
}

// Traffic returns the datagrams of our exercise that have arrived since the last call, if the link keeps them. They are the
// caller's to keep.
func (l *Link) Traffic() []federate.Packet { return l.wire.receiver.takeTraffic() }
