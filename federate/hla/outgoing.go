package hla

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/hla/rpr"
)

// maxInteractions is the most that wait for a slow RTI. Updates are bounded by their objects: a newer one replaces the last.
const maxInteractions = 100_000

// outgoing is the link's audience. It keeps the latest word on each of our objects, and a queue of what the RTI has not been told.
type outgoing struct {
	directory *directory
	tally     *tally
	ready     chan struct{} // the queue has something

	mu           sync.Mutex // held from Begin to End
	now          time.Duration
	objects      map[subject]*object
	made         uint64 // how many objects have been
	queue        []queued
	interactions int // in the queue
	connected    bool
	held         bool // the RTI takes nothing for now
}

// object is one of ours.
type object struct {
	subject
	name   string
	serial uint64
	latest news
	queued bool

	registration // belongs to the sender
}

// news is an object's state, or an interaction.
type news struct {
	object *object       // nil for an interaction
	at     time.Duration // wire time
	gone   bool
	whole  bool // every attribute is wanted, changed or not

	state       federate.State     // of a body
	other       func(*rpr.Message) // writes any other object
	interaction *rpr.Message
}

// queued is an entry in the queue: an object, whose latest news is read when its turn comes, or else an interaction.
type queued struct {
	object      *object
	at          time.Duration
	interaction *rpr.Message
}

func newOutgoing(d *directory, t *tally) *outgoing {
	return &outgoing{directory: d, tally: t, ready: make(chan struct{}, 1), objects: map[subject]*object{}, connected: true}
}

// Begin starts what is said at a wire time.
func (o *outgoing) Begin(now time.Duration) {
	o.mu.Lock()
	o.now = now
}

// End lets it go to the RTI.
func (o *outgoing) End() {
	if len(o.queue) > 0 {
		select {
		case o.ready <- struct{}{}:
		default:
		}
	}
	o.mu.Unlock()
}

// note returns the place for news of a subject, or nil if it has gone.
func (o *outgoing) note(s subject, gone bool) *news {
	ours := o.objects[s]
	switch {
	case ours == nil && gone:
		return nil
	case ours == nil:
		o.made++
		ours = &object{subject: s, name: o.directory.nameOf(s), serial: o.made}
		o.objects[s] = ours
	case gone:
		delete(o.objects, s)
	}
	o.enqueue(ours)
	if ours.latest.gone = gone; gone {
		o.directory.strike(s, ours.name)
		return nil
	}
	ours.latest.at = o.now
	return &ours.latest
}

func (o *outgoing) enqueue(object *object) {
	if o.connected && !object.queued {
		object.queued, o.queue = true, append(o.queue, queued{object: object})
	}
}

func (o *outgoing) describe(s subject, gone bool, write func(*rpr.Message)) {
	if n := o.note(s, gone); n != nil {
		n.other = write
	}
}

// interact encodes at once, while the objects that it mentions still have their names.
func (o *outgoing) interact(write func(*rpr.Message)) {
	if !o.connected || o.interactions == maxInteractions {
		o.tally.unsent.Add(1)
		return
	}
	m := &rpr.Message{Names: o.directory}
	write(m)
	o.interactions++
	o.queue = append(o.queue, queued{at: o.now, interaction: m})
}

// State notes an entity. Heartbeats count too: the publisher reckons afresh from each, so peers must have it if it differs at all.
func (o *outgoing) State(s *federate.State) {
	if n := o.note(subject{s.ID, body}, s.Gone); n != nil {
		n.state = *s
	}
}

// Aggregate notes a unit.
func (o *outgoing) Aggregate(a *federate.Aggregate) {
	kept := *a
	kept.Members, kept.Subordinates = slices.Clone(a.Members), slices.Clone(a.Subordinates)
	o.describe(subject{a.ID, unit}, a.Gone, func(m *rpr.Message) { m.Aggregate(&kept) })
}

// Emitter notes a radar and its beams. One that is off has no objects.
func (o *outgoing) Emitter(e *federate.Emitter) {
	kept, beams, system := *e, e.Beams(), subject{e.Entity, radar}
	if e.On {
		o.describe(system, false, func(m *rpr.Message) { m.Emitter(&kept) })
	}
	for i := range federate.MaxBeams {
		var name string
		if i < len(beams) {
			name = o.objects[system].name
		}
		o.describe(subject{e.Entity, firstBeam + role(i)}, i >= len(beams), func(m *rpr.Message) { m.Beam(&kept, beams[i], name) })
	}
	if !e.On {
		o.note(system, true)
	}
}

// Transponder notes an aircraft's IFF.
func (o *outgoing) Transponder(t *federate.Transponder) {
	kept := *t
	o.describe(subject{t.Entity, transponder}, !t.On, func(m *rpr.Message) { m.Transponder(&kept) })
}

// Radio notes a unit's set.
func (o *outgoing) Radio(r *federate.Radio) {
	kept := *r
	o.describe(subject{r.Entity, radio}, !r.On, func(m *rpr.Message) { m.Radio(&kept) })
}

// Screen notes a smoke screen.
func (o *outgoing) Screen(s *federate.Screen) {
	kept := *s
	o.describe(subject{s.ID, screen}, s.Gone, func(m *rpr.Message) { m.Screen(&kept) })
}

// Shot sends a firing or a detonation.
func (o *outgoing) Shot(s *federate.Shot) { o.interact(func(m *rpr.Message) { m.Shot(s) }) }

// Collision sends a collision.
func (o *outgoing) Collision(c *federate.Collision) {
	o.interact(func(m *rpr.Message) { m.Collision(c) })
}

// Service sends a step in resupply or repair.
func (o *outgoing) Service(s *federate.Service) { o.interact(func(m *rpr.Message) { m.Service(s) }) }

// Order sends a Start or a Freeze.
func (o *outgoing) Order(r *federate.Request, simulated time.Duration) {
	o.interact(func(m *rpr.Message) { m.Request(r, simulated) })
}

// Answer sends what a manager's request gets back.
func (o *outgoing) Answer(a *federate.Answer) { o.interact(func(m *rpr.Message) { m.Answer(a) }) }

// provide has all of an object's attributes sent again.
func (o *outgoing) provide(object *object) {
	o.mu.Lock()
	defer o.End()
	if !object.latest.gone {
		object.latest.whole = true
		o.enqueue(object)
	}
}

// connect says whether there is a session. A new one knows none of our objects.
func (o *outgoing) connect(connected bool) {
	o.mu.Lock()
	defer o.End()
	if connected == o.connected {
		return
	}
	o.tally.unsent.Add(uint64(o.interactions))
	o.connected, o.held, o.queue, o.interactions = connected, false, nil, 0
	for _, ours := range o.objects {
		ours.registration, ours.queued = registration{}, false
	}
	o.repeat()
}

// hold keeps the queue back while the federation saves or restores. What was already on its way is refused, so afterwards all is
// told again.
func (o *outgoing) hold(held bool) {
	o.mu.Lock()
	defer o.End()
	if o.held = held; !held {
		o.repeat()
	}
}

// repeat queues every object whole, in the order of their making.
func (o *outgoing) repeat() {
	for _, ours := range slices.SortedFunc(maps.Values(o.objects), func(a, b *object) int { return cmp.Compare(a.serial, b.serial) }) {
		ours.latest.whole = true
		o.enqueue(ours)
	}
}

// maxBatch is the most news that is taken at once, which keeps both the lock and the copies short.
const maxBatch = 4096

// take appends the news that is next in the queue. What is wanted whole is brought up to the present.
func (o *outgoing) take(batch []news) []news {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.held {
		return batch
	}
	count := min(len(o.queue), maxBatch)
	for _, q := range o.queue[:count] {
		if q.object == nil {
			o.interactions--
			batch = append(batch, news{at: q.at, interaction: q.interaction})
			continue
		}
		n := q.object.latest
		if n.object = q.object; n.whole {
			n.state, n.at = n.state.After((o.now - n.at).Seconds()), o.now
		}
		q.object.queued, q.object.latest.whole = false, false
		batch = append(batch, n)
	}
	clear(o.queue[:count])
	o.queue = o.queue[count:]
	return batch
}
