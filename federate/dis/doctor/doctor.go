// Package doctor listens to a DIS exercise, and names what would keep Opfor from playing in it. It sends nothing.
package doctor

import (
	"context"
	"iter"
	"net/netip"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis"
	"github.com/opfor/opfor/federate/dis/pdu"
	"github.com/opfor/opfor/terrain"
)

// Patient is how Opfor would join.
type Patient struct {
	Options dis.Options
	Catalog *catalog.Catalog // nil for the built-in one
	Terrain *terrain.Terrain // nil if there is no scenario; then only ships' heights can be judged
	Own     netip.AddrPort   // where our own datagrams come from, if we have joined already
}

// DefaultPeriod is long enough to hear every entity that beats at the usual rate.
const DefaultPeriod = federate.Heartbeat + time.Second

// Listen examines the network for a period, or until the context ends.
func Listen(ctx context.Context, p Patient, period time.Duration) (*Report, error) {
	if err := p.Options.Check(); err != nil {
		return nil, err
	}
	listener, err := p.Options.Overhear()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, period)
	defer cancel()
	e := newExamination(p)
	e.live = true
	return e.run(listener.Packets(ctx, period))
}

// Read examines a capture.
func Read(p Patient, packets iter.Seq2[federate.Packet, error]) (*Report, error) {
	return newExamination(p).run(packets)
}

// Anyone can send anything, so what is remembered has limits.
const (
	maxPeers    = 1000
	maxEntities = federate.MaxVisitors
	maxExamples = 100
)

// examination gathers the evidence.
type examination struct {
	Patient
	live  bool
	start time.Time

	peers      map[peerKey]*peer
	entities   int
	unreadable map[netip.Addr]*fault
}

type peerKey struct {
	exercise          uint8
	site, application uint16
}

// peer is an application that has been heard.
type peer struct {
	Peer
	entities  map[uint16]*entity
	munitions map[catalog.EntityType]bool
	senders   map[netip.AddrPort]bool // of its entities' states
	disputed  int                     // states that came from another sender than the entity's last

	clock    federate.PeerClock
	absolute bool
	lead     time.Duration // the most by which its absolute timestamps were ahead of their arrival
}

type entity struct {
	kind     catalog.EntityType
	position r3.Vec
	from     netip.AddrPort
}

// fault is what one host sends that cannot be read.
type fault struct {
	count   int
	first   error
	version uint8
}

func newExamination(p Patient) *examination {
	if p.Catalog == nil {
		p.Catalog = catalog.Default()
	}
	return &examination{Patient: p, peers: map[peerKey]*peer{}, unreadable: map[netip.Addr]*fault{}}
}

func (e *examination) run(packets iter.Seq2[federate.Packet, error]) (*Report, error) {
	if err := e.Options.Policy.Types.Check(e.Catalog); err != nil {
		return nil, err
	}
	e.Catalog = e.Options.Policy.Types.Apply(e.Catalog)
	for packet, err := range packets {
		if err != nil {
			return nil, err
		}
		if packet.Data == nil || e.Own.IsValid() && packet.From == e.Own {
			continue
		}
		if e.start.IsZero() {
			e.start = packet.Time
		}
		for raw, err := range pdu.Split(packet.Data) {
			if err == nil {
				err = e.hear(raw, &packet)
			}
			if err != nil {
				e.complain(packet.From.Addr(), raw, err)
			}
		}
	}
	return e.report(), nil
}

func (e *examination) complain(host netip.Addr, raw []byte, err error) {
	if e.unreadable[host] == nil && len(e.unreadable) < maxPeers {
		e.unreadable[host] = &fault{first: err}
		if len(raw) > 0 {
			e.unreadable[host].version = raw[0]
		}
	}
	if f := e.unreadable[host]; f != nil {
		f.count++
	}
}

func (e *examination) hear(raw pdu.Raw, packet *federate.Packet) error {
	h, body := raw.Header(), pdu.New(raw.Type())
	if body != nil {
		if err := pdu.Decode(raw, body); err != nil {
			return err
		}
	}
	key := peerKey{exercise: h.Exercise}
	key.site, key.application = raw.Sender()
	p := e.peers[key]
	if p == nil {
		if len(e.peers) == maxPeers {
			return nil
		}
		p = &peer{
			Peer:     Peer{Exercise: h.Exercise, Site: key.site, Application: key.application, Version: h.Version, Host: packet.From.Addr()},
			entities: map[uint16]*entity{}, munitions: map[catalog.EntityType]bool{}, senders: map[netip.AddrPort]bool{},
		}
		e.peers[key] = p
	}
	p.PDUs++
	switch body := body.(type) {
	case *pdu.EntityState:
		e.see(p, body, packet)
	case *pdu.Fire:
		p.shoots(body.Descriptor.Type)
	case *pdu.Detonation:
		p.shoots(body.Descriptor.Type)
	}
	return nil
}

func (p *peer) shoots(munition catalog.EntityType) {
	if len(p.munitions) < maxExamples {
		p.munitions[munition] = true
	}
}

func (e *examination) see(p *peer, s *pdu.EntityState, packet *federate.Packet) {
	if !packet.Time.IsZero() {
		stamp := s.Timestamp.PastHour()
		p.clock.Hear(stamp, packet.Time.Sub(e.start))
		if lead := federate.HourWrap(stamp - pdu.RelativeTimestamp(packet.Time).PastHour()); s.Timestamp&pdu.Absolute != 0 && (!p.absolute || lead > p.lead) {
			p.absolute, p.lead = true, lead
		}
	}
	if kind := s.EntityType.Kind; kind != federate.KindPlatform && kind != federate.KindLifeForm {
		return
	}
	if len(p.senders) < maxExamples {
		p.senders[packet.From] = true
	}
	old := p.entities[s.Entity.Number]
	switch {
	case old != nil && old.from != packet.From:
		p.disputed++
	case old == nil && e.entities == maxEntities:
		return
	case old == nil:
		e.entities++
	}
	p.entities[s.Entity.Number] = &entity{s.EntityType, r3.Vec{X: s.Location[0], Y: s.Location[1], Z: s.Location[2]}, packet.From}
}
