package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/netip"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis"
	"github.com/opfor/opfor/federate/dis/pdu"
	"github.com/opfor/opfor/terrain/geo"
)

// Report is who was heard, and what is wrong.
type Report struct {
	Peers    []Peer    `json:"peers"`
	Findings []Finding `json:"findings"`
}

// Peer is an application on the network.
type Peer struct {
	Exercise    uint8      `json:"exercise"`
	Site        uint16     `json:"site"`
	Application uint16     `json:"application"`
	Version     uint8      `json:"version"`
	Host        netip.Addr `json:"host,omitzero"`
	Entities    int        `json:"entities"`
	PDUs        int        `json:"pdus"`
}

// String names the peer as in "1:3001 at 10.0.0.5".
func (p Peer) String() string {
	name := fmt.Sprintf("%d:%d", p.Site, p.Application)
	if p.Host.IsValid() {
		name += " at " + p.Host.String()
	}
	return name
}

// Finding is one thing that is wrong.
type Finding struct {
	Kind    Kind   `json:"kind"`
	Problem string `json:"problem"`
	Remedy  string `json:"remedy"`
}

// Kind says what a finding is about.
type Kind string

// The kinds of finding.
const (
	Silence       Kind = "silence"
	OtherExercise Kind = "exercise"
	Version       Kind = "version"
	Malformed     Kind = "malformed"
	Clash         Kind = "clash"
	ClockSkew     Kind = "clock"
	UnknownType   Kind = "type"
	Elsewhere     Kind = "position"
	Height        Kind = "height"
)

func (r *Report) addf(kind Kind, remedy, format string, args ...any) {
	r.Findings = append(r.Findings, Finding{kind, fmt.Sprintf(format, args...), remedy})
}

func (e *examination) report() *Report {
	r, exercise := &Report{Peers: []Peer{}, Findings: []Finding{}}, cmp.Or(e.Options.Exercise, dis.DefaultExercise)
	peers := slices.SortedFunc(maps.Values(e.peers), func(a, b *peer) int {
		return cmp.Or(cmp.Compare(a.Exercise, b.Exercise), cmp.Compare(a.Site, b.Site), cmp.Compare(a.Application, b.Application))
	})
	if len(peers)+len(e.unreadable) == 0 {
		e.silence(r)
	}
	e.faults(r)
	company := slices.ContainsFunc(peers, func(p *peer) bool { return p.Exercise == exercise })
	for _, p := range peers {
		p.Entities = len(p.entities)
		if p.Site != 0 || p.Application != 0 || len(peers) == 1 {
			r.Peers = append(r.Peers, p.Peer)
		} else {
			continue // PDUs that do not say whose they are
		}
		if p.Exercise != exercise {
			remedy := fmt.Sprintf("run with --exercise %d", p.Exercise)
			if company {
				remedy = fmt.Sprintf("if it is meant to take part, set it to exercise %d", exercise)
			}
			r.addf(OtherExercise, remedy, "%v is in exercise %d, and we are in %d", p, p.Exercise, exercise)
			if company {
				continue
			}
		}
		if p.Version < 7 && e.Options.Version == 7 {
			r.addf(Version, "run with --dis-version 6", "%v writes version %d, and may not read our 7", p, p.Version)
		}
		e.clashes(r, p)
		e.clocks(r, p)
		e.types(r, p)
		e.places(r, p)
	}
	return r
}

func (e *examination) silence(r *Report) {
	if !e.live {
		r.addf(Silence, "capture UDP on the exercise's port", "the capture has no UDP datagrams")
		return
	}
	address := cmp.Or(e.Options.Listen, e.Options.Address, dis.DefaultAddress)
	remedy := "check that a peer is running, that it sends to this port, and that no firewall is between"
	switch at, _ := netip.ParseAddrPort(address); {
	case at.Addr().IsLoopback():
		remedy = "that address hears only this machine; for a network, give its broadcast address or multicast group with --dis"
	case at.Addr().IsMulticast():
		remedy += "; for multicast, also the peer's TTL and our --dis-interface"
	}
	r.addf(Silence, remedy+". This machine has "+dis.Interfaces(), "nothing was heard on %s", address)
}

func (e *examination) faults(r *Report) {
	for _, host := range slices.SortedFunc(maps.Keys(e.unreadable), netip.Addr.Compare) {
		f, name := e.unreadable[host], "the file"
		if host.IsValid() {
			name = host.String()
		}
		if errors.Is(f.first, pdu.ErrVersion) && f.version > 0 && f.version <= 8 {
			r.addf(Version, "set it to version 5, 6 or 7", "%s sends DIS version %d, which Opfor cannot read", name, f.version)
		} else {
			r.addf(Malformed, "Opfor skips them; see them with opfor dis dump", "%d PDUs from %s cannot be read; the first: %v", f.count, name, f.first)
		}
	}
}

func (e *examination) clashes(r *Report, p *peer) {
	if p.Site == cmp.Or(e.Options.Site, dis.DefaultSite) && p.Application == e.Options.Application && p.Application != 0 {
		r.addf(Clash, "choose another --application, or leave it to Opfor", "%v has our site and application", p)
	}
	var senders []string
	hosts := map[netip.Addr]bool{}
	for _, from := range slices.SortedFunc(maps.Keys(p.senders), netip.AddrPort.Compare) {
		senders, hosts[from.Addr()] = append(senders, from.String()), true
	}
	// One program may send from several ports, and a restarted one takes each entity over once.
	if len(hosts) > 1 || p.disputed > len(p.entities) {
		r.addf(Clash, "give each simulator an application number of its own",
			"site %d and application %d are used by %s", p.Site, p.Application, strings.Join(senders, " and "))
	}
}

func (e *examination) clocks(r *Report, p *peer) {
	const (
		skew  = 100 * time.Millisecond
		drift = 1e-3
	)
	if p.absolute && p.lead.Abs() > skew {
		side := "ahead of"
		if p.lead < 0 {
			side = "behind"
		}
		r.addf(ClockSkew, "synchronise both machines by NTP, or run with --dis-clock relative",
			"%v claims absolute time, but its clock is %v %s ours", p, p.lead.Abs().Round(time.Millisecond), side)
	}
	if e.live && math.Abs(p.clock.Drift()) > drift {
		r.addf(ClockSkew, "check that it keeps real time; Opfor allows for this much, but other peers may not",
			"the clock of %v gains %.1f s an hour on ours", p, p.clock.Drift()*3600)
	}
}

func (e *examination) types(r *Report, p *peer) {
	const remedy = "if that is wrong, name it in a --dis-map file, or add it to the scenario's catalogue"
	byName := func(a, b catalog.EntityType) int { return strings.Compare(a.String(), b.String()) }
	kinds := map[catalog.EntityType]bool{}
	for _, entity := range p.entities {
		kinds[entity.kind] = true
	}
	sorted := slices.SortedFunc(maps.Keys(kinds), byName)
	for _, t := range sorted[:min(len(sorted), maxExamples)] {
		if nearest, exact := e.Catalog.NearestEquipment(t); !exact && !e.Options.Policy.Types.Knows(t) {
			r.addf(UnknownType, remedy, "%v has entities of type %v, which will be taken for %s", p, t, nearest.Name)
		}
	}
	for _, t := range slices.SortedFunc(maps.Keys(p.munitions), byName) {
		if nearest, exact := e.Catalog.NearestWeapon(t); !exact && !e.Options.Policy.Types.Knows(t) {
			r.addf(UnknownType, remedy, "%v fires munitions of type %v, which will be taken for %s", p, t, nearest.Name)
		}
	}
}

// places judges a peer by its middle entity, so that one on a bridge or in a ditch counts for nothing.
func (e *examination) places(r *Report, p *peer) {
	const (
		surface   = 3 // the domain of ships
		tolerance = 3 // metres: an origin may be at an entity's centre
	)
	var gaps, geoids []float64
	var off []geo.LatLon
	for _, number := range slices.Sorted(maps.Keys(p.entities)) {
		entity := p.entities[number]
		at, height := geo.FromECEF(entity.position)
		ground, known := 0.0, entity.kind.Domain == surface
		if e.Terrain != nil {
			var spot r2.Vec
			near := r3.Norm(r3.Sub(entity.position, e.Terrain.Map().Origin().ECEF(0))) < 2000e3
			if near {
				spot = e.Terrain.Map().Project(at)
			}
			if !near || !e.Terrain.Covers(spot) {
				off = append(off, at)
				continue
			}
			if entity.kind.Domain == federate.DomainLand {
				ground, known = e.Terrain.Height(spot), true
			}
		}
		if known && math.Abs(height) < 1e6 {
			gaps, geoids = append(gaps, height-geo.Geoid(at)-ground), append(geoids, geo.Geoid(at))
		}
	}
	if len(off) > len(p.entities)/2 {
		r.addf(Elsewhere, "check that both have loaded the same area", "%d of the %d entities of %v are off our terrain, one of them at %v", len(off), len(p.entities), p, off[0])
	}
	if len(gaps) == 0 {
		return
	}
	slices.Sort(gaps)
	gap, geoid, state := gaps[len(gaps)/2], geoids[0], "float %.0f m above"
	if gap < 0 {
		state = "are buried %.0f m below"
	}
	problem := "the entities of %v " + state + " our ground"
	switch slack := max(tolerance, math.Abs(geoid)/5); {
	case math.Abs(gap) <= tolerance:
	case math.Abs(gap+geoid) < slack:
		r.addf(Height, "have it add the geoid to its heights, which DIS measures from the ellipsoid, or run with --dis-clamp",
			problem+": that is the geoid's height here, so it sends heights above sea level", p, math.Abs(gap))
	case math.Abs(gap-geoid) < slack:
		r.addf(Height, "have it add the geoid only once, or run with --dis-clamp", problem+": that is the geoid's height here, so it has added that twice", p, math.Abs(gap))
	default:
		r.addf(Height, "use the same elevation data, or run with --dis-clamp", problem+", and not by the geoid's height", p, math.Abs(gap))
	}
}
