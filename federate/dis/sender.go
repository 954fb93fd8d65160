package dis

import (
	"sync/atomic"
	"time"

	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis/pdu"
)

const (
	maxDatagram = 1400 // bytes: clear of fragmentation on any usual network
	// bundleAbove is the PDUs in a second past which they share datagrams. Some peers read only the first PDU of a datagram, so
	// it is left until a datagram each would cost a share of a core.
	bundleAbove = 2000
)

// sender turns frames into datagrams, for a socket or a file. It is the publisher's audience, and not safe for concurrent use.
type sender struct {
	base     *timebase
	omitted  typeSet
	throttle *throttle // nil with no cap on the bandwidth
	write    func(datagram []byte, at time.Time)
	sent     atomic.Uint64 // PDUs

	now      time.Duration
	header   pdu.Header
	sequence uint16                     // of environmental processes
	changes  map[uint16]*[1 << 16]uint8 // by application and entity, the count for its articulations

	datagram   []byte
	second     time.Duration // when the present count of PDUs began
	thisSecond int
	lastSecond int

	state      pdu.EntityState
	fire       pdu.Fire
	detonation pdu.Detonation
}

func newSender(o Options, base *timebase, write func([]byte, time.Time)) *sender {
	s := &sender{
		base: base, omitted: setOf(o.Omit), write: write,
		header: pdu.Header{Version: o.Version, Exercise: o.Exercise}, changes: map[uint16]*[1 << 16]uint8{},
	}
	if o.Bandwidth > 0 {
		s.throttle = newThrottle(o.Bandwidth)
	}
	return s
}

// advance sets the wire time of what is sent next. It never goes back.
func (s *sender) advance(now time.Duration) {
	s.now = max(s.now, now)
	s.header.Timestamp = s.base.stamp(s.now)
	s.state.Header, s.fire.Header, s.detonation.Header = s.header, s.header, s.header
	if s.now-s.second >= time.Second {
		s.second, s.lastSecond, s.thisSecond = s.now, s.thisSecond, 0
	}
}

func (s *sender) Shot(shot *federate.Shot) {
	before := len(s.datagram)
	if shot.Detonation {
		writeDetonation(&s.detonation, shot)
		s.datagram = s.detonation.Append(s.datagram)
	} else {
		writeFire(&s.fire, shot)
		s.datagram = s.fire.Append(s.datagram)
	}
	s.admit(before, event, federate.ID{})
}

func (s *sender) State(state *federate.State) {
	writeState(&s.state, state, s.change(state.ID))
	before := len(s.datagram)
	s.datagram = s.state.Append(s.datagram)
	s.admit(before, urgencyOf(state.Unchanged), state.ID)
}

func (s *sender) Collision(c *federate.Collision) {
	s.add(writeCollision(s.header, c), event, c.Entity)
}
func (s *sender) Service(v *federate.Service) { s.add(writeService(s.header, v), event, v.From) }

func (s *sender) Emitter(e *federate.Emitter) {
	s.add(writeEmitter(s.header, e), urgencyOf(e.Unchanged), e.Entity)
}

func (s *sender) Transponder(t *federate.Transponder) {
	s.add(writeTransponder(s.header, t), urgencyOf(t.Unchanged), t.Entity)
}

func (s *sender) Radio(r *federate.Radio) {
	s.add(writeRadio(s.header, r), urgencyOf(r.Unchanged), r.Entity)
}

func (s *sender) Screen(screen *federate.Screen) {
	s.sequence++
	s.add(writeScreen(s.header, screen, s.sequence), urgencyOf(screen.Unchanged), screen.ID)
}

func (s *sender) Aggregate(a *federate.Aggregate) {
	s.add(writeAggregate(s.header, a), urgencyOf(a.Unchanged), a.ID)
}

// change counts an entity's updates. Some peers ignore an articulation whose count is the same as before.
func (s *sender) change(id federate.ID) uint8 {
	counts := s.changes[id.Application]
	if counts == nil {
		counts = new([1 << 16]uint8)
		s.changes[id.Application] = counts
	}
	counts[id.Number]++
	return counts[id.Number] - 1
}

// relay sends the radio traffic in a recorded datagram as part of our exercise, now. It changes the datagram.
func (s *sender) relay(datagram []byte) {
	for raw, err := range pdu.Split(datagram) {
		if err == nil && raw.Header().Type.Radio() {
			raw.Restamp(s.header.Exercise, s.header.Timestamp)
			s.datagram = append(s.datagram, raw...)
			s.admit(0, event, federate.ID{})
			s.finish()
		}
	}
}

// tell sends a management PDU.
func (s *sender) tell(p pdu.PDU) {
	s.add(p, event, federate.ID{})
	s.finish()
}

func (s *sender) add(p pdu.PDU, u urgency, subject federate.ID) {
	before := len(s.datagram)
	s.datagram = pdu.Append(s.datagram, p)
	s.admit(before, u, subject)
}

// admit decides about the PDU that has just been put at the end of the datagram.
func (s *sender) admit(before int, u urgency, subject federate.ID) {
	switch raw := pdu.Raw(s.datagram[before:]); {
	case s.omitted[raw.Type()]:
		s.datagram = s.datagram[:before]
	case s.throttle != nil:
		s.throttle.put(raw, u, pdu.ID(subject), s.now)
		s.datagram = s.datagram[:before]
	default:
		s.bundle(before)
	}
}

// bundle sends the datagram unless more may join it. Each PDU starts at a multiple of eight bytes, as version 7 requires.
func (s *sender) bundle(before int) {
	if len(s.datagram) > maxDatagram && before > 0 {
		s.write(s.datagram[:before], s.base.epoch.Add(s.now))
		s.datagram = append(s.datagram[:0], s.datagram[before:]...)
	}
	s.sent.Add(1)
	if s.thisSecond++; max(s.thisSecond, s.lastSecond) <= bundleAbove || len(s.datagram)%8 != 0 {
		s.flush()
	}
}

// finish sends all that may go now, and reports whether nothing is left waiting.
func (s *sender) finish() bool {
	all := s.throttle == nil || s.throttle.drain(s.now, func(raw pdu.Raw) {
		before := len(s.datagram)
		s.datagram = append(s.datagram, raw...)
		s.bundle(before)
	})
	s.flush()
	return all
}

// linger gives what waits for bandwidth a little time to go. Peers time out whatever they are not told has left.
func (s *sender) linger() {
	const limit = 2 * time.Second
	for deadline := s.now + limit; !s.finish() && s.now < deadline; s.now += saving / 2 {
		time.Sleep(saving / 2)
	}
}

func (s *sender) flush() {
	if len(s.datagram) > 0 {
		s.write(s.datagram, s.base.epoch.Add(s.now))
		s.datagram = s.datagram[:0]
	}
}
