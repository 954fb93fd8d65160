package hla

import (
	"math"
	"time"

	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/hla/fedpro"
	"github.com/opfor/opfor/federate/hla/rpr"
	"github.com/opfor/opfor/terrain/geo"
)

const (
	// grace is how long peers' objects outlast the RTI: as long as DIS waits for a silent entity.
	grace = 12 * time.Second
	// untilRemoved is the time-out of what HLA holds, which has no heartbeats.
	untilRemoved = 1000 * time.Hour
	// maxObjects is the most peers' objects that are followed, and maxClocks the most applications that are timed.
	maxObjects, maxClocks = 2_000_000, 1000
	// unnumberedSite is given to objects that come with an ID of zero. DIS keeps the number from every real site.
	unnumberedSite = 0xFFFE
)

// peerObject is another federate's platform, life form, aggregate or smoke screen.
type peerObject struct {
	rpr.Entity
	class   *class
	name    string
	subject subject     // its id is zero until that is known
	claimed federate.ID // the ID that it gave
	named   bool

	sent              time.Duration // its latest timestamp, past the hour
	heard             time.Duration // wire time, like the rest
	movedAt, turnedAt time.Duration // when its Spatial was true, and its articulations
}

// discover asks for an object's values, which its owner would otherwise send only as they change.
func (r *receiver) discover(c *fedpro.Discovered) error {
	class := r.objects[c.Class]
	if class == nil {
		return nil
	}
	if len(r.peers) == maxObjects {
		r.link.Alerts.Addf("the federation has more than %d objects; ignoring new ones", maxObjects)
		return nil
	}
	roles := map[string]role{"AggregateEntity": unit, "EnvironmentProcess": screen}
	r.peers[c.Object] = &peerObject{class: class, name: c.Name, subject: subject{role: roles[class.Name]}}
	return r.RequestValues(c.Object, class.members, rpr.AppendTag(nil, time.Now()))
}

func (r *receiver) reflect(c *fedpro.Reflected, now time.Duration) {
	o := r.peers[c.Object]
	if o == nil {
		return
	}
	r.f.tally.received.Add(1)
	sent, stamped := rpr.ReadTag(c.Tag)
	// Best effort may reorder updates. An overtaken one can still be the only word on what seldom changes.
	overtaken := stamped && o.Known() && federate.Overtaken(federate.Arrival{Sent: sent, Heard: now}, o.sent, o.heard)
	moved, turned := false, false
	for _, v := range r.named(o.class, c.Values) {
		if overtaken && (v.Name == rpr.Spatial || v.Name == rpr.Articulations) {
			continue
		}
		if err := o.Read(v); err != nil {
			r.f.tally.malformed.Add(1)
			r.link.Alerts.Addf("skipping a malformed attribute of %.80q: %v", o.name, err)
			continue
		}
		moved, turned = moved || v.Name == rpr.Spatial, turned || v.Name == rpr.Articulations
	}
	r.identify(o, now)
	made := now
	if stamped && !overtaken {
		o.sent, o.heard = sent, now
		if moved {
			made -= r.late(o.subject.id, sent, now)
		}
	}
	if moved {
		o.movedAt = made
	}
	if turned {
		o.turnedAt = made
	}
	if o.Known() {
		r.show(o, now)
	}
}

// identify files an object under its ID, when that comes or changes.
func (r *receiver) identify(o *peerObject, now time.Duration) {
	id, named := o.ID()
	if !named || o.named && id == o.claimed {
		return
	}
	r.withdraw(o, now, 0)
	if o.named, o.claimed = true, id; id == (federate.ID{}) {
		r.unnumbered++
		id = federate.ID{Site: unnumberedSite, Application: uint16(r.unnumbered >> 15), Number: uint16(r.unnumbered&0x7FFF) + 1}
	}
	if o.subject.id = id; !r.link.Numbering.Owns(id) {
		r.f.directory.enter(o.subject, o.name)
	}
}

// late returns how long an update was on its way.
func (r *receiver) late(id federate.ID, sent, now time.Duration) time.Duration {
	id.Number = 0
	clock := r.clocks[id]
	if math.IsInf(r.link.Clock.Speed(), 1) || clock == nil && len(r.clocks) == maxClocks {
		return 0
	}
	if clock == nil {
		clock = new(federate.PeerClock)
		r.clocks[id] = clock
	}
	return clock.Hear(sent, now)
}

func (r *receiver) show(o *peerObject, now time.Duration) {
	id := o.subject.id
	if r.link.Numbering.Owns(id) {
		r.f.tally.clashing.Add(1)
		r.link.Alerts.Addf("ignoring another federate that uses our site %d and application %d; give one of us another application number", id.Site, id.Application)
		return
	}
	if o.subject.role != body {
		r.scenery(o, federate.Arrival{Heard: now, Timeout: untilRemoved})
		return
	}
	// A state has one time, which is that of its position.
	s := o.State()
	if s.ID = id; !s.Frozen {
		s.Turret = (s.Turret + s.TurretRate*geo.Angle((o.movedAt-o.turnedAt).Seconds())).Wrap()
	}
	r.link.Remotes.Update(&s, federate.Arrival{Sent: o.sent, Heard: now, Late: now - o.movedAt, Held: true})
}

// scenery shows an aggregate or a screen for a time, or with none takes it away.
func (r *receiver) scenery(o *peerObject, at federate.Arrival) {
	if o.subject.role == unit {
		a := o.Aggregate()
		if a.ID, a.Gone = o.subject.id, at.Timeout == 0; a.Name == "" {
			a.Name = federate.Text([]byte(o.name[:min(len(o.name), 31)]))
		}
		r.link.Remotes.Aggregate(&a, at)
	} else if s, smoke := o.Screen(r.link.Types); smoke {
		s.ID, s.Gone = o.subject.id, s.Gone || at.Timeout == 0
		r.link.Remotes.Screen(&s, at)
	}
}

func (r *receiver) remove(handle fedpro.Object, now, after time.Duration) {
	if o := r.peers[handle]; o != nil {
		delete(r.peers, handle)
		r.withdraw(o, now, after)
	}
}

// withdraw lets what an object stood for go after a time, unless a newer object has taken it over, as a restarted federate's does.
func (r *receiver) withdraw(o *peerObject, now, after time.Duration) {
	switch {
	case !o.named || !r.f.directory.strike(o.subject, o.name):
	case o.subject.role == body:
		r.link.Remotes.Release(o.subject.id, now, after)
	case o.Known():
		r.scenery(o, federate.Arrival{Heard: now, Timeout: after})
	}
}

// release is for the end of a session. What comes back in the next, soon enough, is never missed.
func (r *receiver) release() {
	for handle := range r.peers {
		r.remove(handle, r.link.Clock.Now(), grace)
	}
}
