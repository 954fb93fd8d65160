package dis

import (
	"net/netip"
	"slices"
	"sync"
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

// Aggregates usually beat every 30 s, and environmental processes every 15 s.
const (
	aggregateTimeout = 72 * time.Second
	screenTimeout    = 36 * time.Second
)

// maxPeers bounds the applications that are greeted and timed. Later ones wait for the heartbeats, and are taken to have no delay.
const maxPeers = 1000

// receiver turns datagrams into news for the remote entities. It is safe for concurrent use.
type receiver struct {
	exercise  uint8
	keep      bool
	omitted   typeSet
	types     *federate.TypeMap
	base      *timebase
	numbering *federate.Numbering
	remotes   *federate.Remotes
	warnings  *federate.Warnings
	requested func(federate.Request) // nil if nothing is obeyed
	greet     func()                 // takes word of a new application; may be nil

	mu           sync.Mutex
	peers        map[uint32]*peer // by site and application
	counters     Counters
	traffic      []federate.Packet
	trafficBytes int

	state      federate.State
	entity     pdu.EntityState
	fire       pdu.Fire
	detonation pdu.Detonation
}

// peer is another application.
type peer struct {
	clock    federate.PeerClock
	quiet    time.Duration // from when its silence is remarkable
	entities bool          // it has sent states, whose timestamps are the ones to trust
}

func newReceiver(o Options, numbering *federate.Numbering, remotes *federate.Remotes, base *timebase, warnings *federate.Warnings) *receiver {
	return &receiver{
		exercise: o.Exercise, keep: o.KeepTraffic, omitted: setOf(o.Omit), types: o.Policy.Types, base: base,
		numbering: numbering, remotes: remotes, warnings: warnings, peers: map[uint32]*peer{},
	}
}

// receive takes in a datagram that arrived at a wire time, and reports whether any of it counted as received.
func (r *receiver) receive(datagram []byte, from, to netip.AddrPort, now time.Duration) bool {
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
	return r.counters.Received > received
}

func (r *receiver) take(raw pdu.Raw, now time.Duration) (err error) {
	h := raw.Header()
	switch {
	case h.Exercise != r.exercise:
		r.counters.OtherExercise++
		return nil
	case r.omitted[h.Type]:
		r.counters.Omitted++
		return nil
	}
	var sender federate.ID
	if sender.Site, sender.Application = raw.Sender(); !r.clashes(sender) {
		err = r.act(raw, &h, federate.Arrival{Sent: h.Timestamp.PastHour(), Heard: now, Late: r.time(sender, &h, now)})
	}
	if err == nil {
		r.counters.Received++
	}
	return err
}

// time greets a new peer, follows its clock, and returns how late a PDU of its is.
func (r *receiver) time(sender federate.ID, h *pdu.Header, now time.Duration) time.Duration {
	key := uint32(sender.Site)<<16 | uint32(sender.Application)
	p := r.peers[key]
	if p == nil {
		if key == 0 || len(r.peers) == maxPeers {
			return 0
		}
		p = new(peer)
		r.peers[key] = p
	}
	if now >= p.quiet && r.greet != nil {
		r.greet() // it is new, or may have been restarted
	}
	p.quiet = now + longTimeout
	state := h.Type == pdu.TypeEntityState || h.Type == pdu.TypeEntityStateUpdate
	if p.entities = p.entities || state; p.entities && !state || h.Timestamp == 0 {
		return 0
	}
	estimated := p.clock.Hear(h.Timestamp.PastHour(), now)
	r.base.follow(sender, &p.clock, now)
	return r.base.late(h.Timestamp, now, estimated)
}

func (r *receiver) act(raw pdu.Raw, h *pdu.Header, at federate.Arrival) error {
	switch h.Type {
	case pdu.TypeEntityState:
		if err := r.entity.Decode(raw); err != nil {
			return err
		}
		readState(&r.state, &r.entity)
		at.Timeout = timeout(h.Version, &r.state)
		r.remotes.Update(&r.state, at)
	case pdu.TypeFire:
		if err := r.fire.Decode(raw); err != nil {
			return err
		}
		if shot := readFire(&r.fire); r.fire.OfMunition() {
			r.remotes.Shoot(&shot, at)
		}
	case pdu.TypeDetonation:
		if err := r.detonation.Decode(raw); err != nil {
			return err
		}
		if shot := readDetonation(&r.detonation); r.detonation.OfMunition() {
			r.remotes.Shoot(&shot, at)
		}
	default:
		if p := pdu.New(h.Type); p != nil && !h.Type.Radio() {
			if err := pdu.Decode(raw, p); err != nil {
				return err
			}
			r.actOnRare(p, at)
		}
	}
	return nil
}

func (r *receiver) actOnRare(p pdu.PDU, at federate.Arrival) {
	switch p := p.(type) {
	case *pdu.EntityStateUpdate:
		if state, known := r.remotes.Last(federate.ID(p.Entity)); known {
			readUpdate(&state, p)
			at.Timeout = timeout(p.Version, &state)
			r.remotes.Update(&state, at)
		}
	case *pdu.Collision:
		r.remotes.Collide(&federate.Collision{Entity: federate.ID(p.Entity), Other: federate.ID(p.Other)})
	case *pdu.EnvironmentalProcess:
		if screen, ok := readScreen(p, r.types); ok {
			at.Timeout = screenTimeout
			r.remotes.Screen(&screen, at)
		}
	case *pdu.AggregateState:
		at.Timeout = aggregateTimeout
		r.remotes.Aggregate(readAggregate(p), at)
	default:
		for _, service := range readService(p) {
			r.remotes.Serve(&service)
		}
		if request, ok := readRequest(p, r.base.moment); ok && r.requested != nil {
			r.requested(request)
		}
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
	r.traffic = append(r.traffic, federate.Packet{Time: r.base.epoch.Add(now), From: from, To: to, Data: slices.Clone(datagram)})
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
