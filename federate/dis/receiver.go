package dis

import (
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis/pdu"
)

// An entity is dropped after 2.4 heartbeats of silence. Version 7 lets all but moving aircraft beat only once a minute.
const (
	shortTimeout = federate.Heartbeat * 12 / 5
	longTimeout  = time.Minute * 12 / 5
)

// maxTraffic is the most bytes of traffic that wait to be recorded.
const maxTraffic = 64 << 20

// maxGreetings bounds how often a flood of new applications can make us repeat ourselves. Later ones wait for the heartbeats.
const maxGreetings = 1000

// receiver turns datagrams into news for the remote entities. It is safe for concurrent use.
type receiver struct {
	exercise  uint8
	keep      bool
	epoch     time.Time // of wire time
	numbering *federate.Numbering
	remotes   *federate.Remotes
	warnings  *federate.Warnings
	managed   func(m pdu.Management, at pdu.ClockTime, request uint32) // takes each Start/Resume and Stop/Freeze

	joined atomic.Bool // a new application has been heard, and not yet greeted

	mu           sync.Mutex
	applications map[uint32]bool // those heard, by site and number
	counters     Counters
	traffic      []federate.Packet
	trafficBytes int

	state      federate.State
	entity     pdu.EntityState
	fire       pdu.Fire
	detonation pdu.Detonation
}

// receive takes in a datagram that arrived at a wire time.
func (r *receiver) receive(datagram []byte, from, to netip.AddrPort, now time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	received := r.counters.Received
	for raw, err := range pdu.Split(datagram) {
		if err == nil {
			err = r.take(raw, now)
		}
		if err != nil {
			r.counters.Malformed++
			r.warnings.Addf("skipping a malformed PDU from %v: %v", from.Addr(), err)
		}
	}
	if r.keep && r.counters.Received > received {
		r.record(datagram, from, to, now)
	}
}

func (r *receiver) take(raw pdu.Raw, now time.Duration) error {
	h := raw.Header()
	if h.Exercise != r.exercise {
		r.counters.OtherExercise++
		return nil
	}
	at := federate.Arrival{Sent: h.Timestamp.PastHour(), Heard: now}
	switch h.Type {
	case pdu.TypeEntityState:
		if err := r.entity.Decode(raw); err != nil {
			return err
		}
		if readState(&r.state, &r.entity); !r.clashes(r.state.ID) {
			at.Timeout = timeout(h.Version, &r.state)
			r.remotes.Update(&r.state, at)
			r.notice(r.state.ID)
		}
	case pdu.TypeFire:
		if err := r.fire.Decode(raw); err != nil {
			return err
		}
		if shot := readFire(&r.fire); r.fire.OfMunition() && !r.clashes(shot.Event) {
			r.remotes.Shoot(&shot, at)
		}
	case pdu.TypeDetonation:
		if err := r.detonation.Decode(raw); err != nil {
			return err
		}
		if shot := readDetonation(&r.detonation); r.detonation.OfMunition() && !r.clashes(shot.Event) {
			r.remotes.Shoot(&shot, at)
		}
	case pdu.TypeStartResume:
		var start pdu.StartResume
		if err := start.Decode(raw); err != nil {
			return err
		}
		r.managed(start.Management, start.RealTime, start.Request)
	case pdu.TypeStopFreeze:
		var stop pdu.StopFreeze
		if err := stop.Decode(raw); err != nil {
			return err
		}
		r.managed(stop.Management, stop.RealTime, stop.Request)
	}
	r.counters.Received++
	return nil
}

// notice sets joined if an entity is the first of its application.
func (r *receiver) notice(id federate.ID) {
	application := uint32(id.Site)<<16 | uint32(id.Application)
	if len(r.applications) < maxGreetings && !r.applications[application] {
		r.applications[application] = true
		r.joined.Store(true)
	}
}

// clashes reports whether a PDU from another socket bears one of our own IDs.
func (r *receiver) clashes(id federate.ID) bool {
	if !r.numbering.Owns(id) {
		return false
	}
	r.counters.Clashing++
	r.warnings.Addf("ignoring another sender that uses our site %d and application %d; give one of us another application number", id.Site, id.Application)
	return true
}

func timeout(version uint8, s *federate.State) time.Duration {
	flying := s.Type.Domain == federate.DomainAir && s.Motion.Velocity != r3.Vec{} && !s.Frozen
	if version >= 7 && !flying {
		return longTimeout
	}
	return shortTimeout
}

func (r *receiver) record(datagram []byte, from, to netip.AddrPort, now time.Duration) {
	if r.trafficBytes+len(datagram) > maxTraffic {
		r.counters.Unrecorded++
		r.warnings.Addf("more than %d MB of traffic arrived between two ticks; the rest is acted on but not recorded", maxTraffic>>20)
		return
	}
	r.trafficBytes += len(datagram)
	r.traffic = append(r.traffic, federate.Packet{Time: r.epoch.Add(now), From: from, To: to, Data: slices.Clone(datagram)})
}

func (r *receiver) takeTraffic() []federate.Packet {
	r.mu.Lock()
	defer r.mu.Unlock()
	traffic := r.traffic
	r.traffic, r.trafficBytes = nil, 0
	return traffic
}

func (r *receiver) count() Counters {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.counters
}
