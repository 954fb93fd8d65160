package dis

import (
	"sync/atomic"
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis/pdu"
)

const (
	maxDatagram = 1400 // bytes: clear of fragmentation on any usual network
	// bundleAbove is the PDUs in a second past which they share datagrams. Some peers read only the first PDU of a datagram, so
	// it is left until a datagram each would cost a share of a core.
	bundleAbove = 5000
)

// sender turns frames into datagrams, for a socket or a file. It is not safe for concurrent use.
type sender struct {
	publisher *federate.Publisher
	self      pdu.ID
	epoch     time.Time // of wire time
	write     func(datagram []byte, at time.Time)
	sent      atomic.Uint64 // PDUs

	now     time.Duration
	header  pdu.Header
	request uint32
	changes map[uint16]*[1 << 16]uint8 // by application and entity, the count for its articulations

	datagram   []byte
	second     time.Duration // when the present count of PDUs began
	thisSecond int
	lastSecond int

	state      pdu.EntityState
	fire       pdu.Fire
	detonation pdu.Detonation
}

func newSender(o Options, publisher *federate.Publisher, self federate.ID, epoch time.Time, write func([]byte, time.Time)) *sender {
	return &sender{
		publisher: publisher, self: pdu.ID(self), epoch: epoch, write: write,
		header: pdu.Header{Version: o.Version, Exercise: o.Exercise}, changes: map[uint16]*[1 << 16]uint8{},
	}
}

// advance sets the wire time of what is sent next. It never goes back.
func (s *sender) advance(now time.Duration) {
	s.now = max(s.now, now)
	s.header.Timestamp = pdu.RelativeTimestamp(s.epoch.Add(s.now))
	if s.now-s.second >= time.Second {
		s.second, s.lastSecond, s.thisSecond = s.now, s.thisSecond, 0
	}
}

// publish sends whatever a frame and its events make due.
func (s *sender) publish(frame *cgf.Frame, events []cgf.Event, at federate.Moment) {
	s.advance(at.Now)
	at.Now = s.now
	s.state.Header, s.fire.Header, s.detonation.Header = s.header, s.header, s.header
	for shot := range s.publisher.Shots(frame, events, at.Rate) {
		if shot.Detonation {
			writeDetonation(&s.detonation, shot)
			s.add(&s.detonation)
		} else {
			writeFire(&s.fire, shot)
			s.add(&s.fire)
		}
	}
	for state := range s.publisher.States(frame, at) {
		writeState(&s.state, state, s.change(state.ID))
		s.add(&s.state)
	}
	s.flush()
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

// leave deactivates every entity.
func (s *sender) leave(now time.Duration) { s.publish(&cgf.Frame{}, nil, federate.Moment{Now: now}) }

// relay sends the radio traffic in a recorded datagram as part of our exercise, now. It changes the datagram.
func (s *sender) relay(datagram []byte, now time.Duration) {
	s.advance(now)
	for raw, err := range pdu.Split(datagram) {
		if err == nil && raw.Header().Type.Radio() {
			raw.Restamp(s.header.Exercise, s.header.Timestamp)
			s.write(raw, s.epoch.Add(s.now))
			s.sent.Add(1)
		}
	}
}

// tell sends a PDU in a datagram of its own.
func (s *sender) tell(p pdu.PDU) {
	s.add(p)
	s.flush()
}

// add puts a PDU in the datagram. All that share one are a multiple of eight bytes long, as version 7 requires.
func (s *sender) add(p pdu.PDU) {
	before := len(s.datagram)
	s.datagram = p.Append(s.datagram)
	if len(s.datagram) > maxDatagram {
		s.write(s.datagram[:before], s.epoch.Add(s.now))
		s.datagram = append(s.datagram[:0], s.datagram[before:]...)
	}
	s.sent.Add(1)
	if s.thisSecond++; max(s.thisSecond, s.lastSecond) <= bundleAbove {
		s.flush()
	}
}

func (s *sender) flush() {
	if len(s.datagram) > 0 {
		s.write(s.datagram, s.epoch.Add(s.now))
		s.datagram = s.datagram[:0]
	}
}
