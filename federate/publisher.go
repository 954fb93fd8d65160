package federate

import (
	"iter"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

// Publisher decides what peers must be told about the frames of a world. It is not safe for concurrent use.
type Publisher struct {
	scene     Scene
	numbering *Numbering
	remotes   *Remotes // nil if remote entities are published as our own

	beliefs  cgf.Table[belief]
	entries  cgf.Table[entry]
	known    []cgf.EntityID // every entity that has been shown
	shown    int            // how many are now
	named    int            // how much of the roster has been read
	lifeForm []bool         // by TypeID

	events    map[cgf.ShotID]uint16 // of rounds in flight
	lastEvent uint16
	indexed   bool // the entries' indexes have been set from the present frame

	missiles []missile
	fittings
	echelons
	screens []screen

	state State
	shot  Shot
}

// entry is what is seldom needed about an entity, kept apart so that a pass over the beliefs reads less memory.
type entry struct {
	marking Marking
	known   bool
	index   int32 // in a recent frame
}

// NewPublisher returns a publisher that has told peers nothing yet. It publishes local entities and events, and looks up the
// targets of their shots in remotes. With no remotes it publishes everything, as a replay does.
func NewPublisher(scene Scene, numbering *Numbering, remotes *Remotes) *Publisher {
	p := &Publisher{scene: scene.agreed(), numbering: numbering, remotes: remotes, events: map[cgf.ShotID]uint16{}}
	for _, equipment := range scene.Catalog.Equipment {
		p.lifeForm = append(p.lifeForm, equipment.DIS.Kind == KindLifeForm)
	}
	return p
}

// SetThresholds changes what counts as news. It brings every heartbeat within the new interval.
func (p *Publisher) SetThresholds(t Thresholds, now time.Duration) {
	p.scene.Thresholds = t.OrDefaults()
	for i, id := range p.known {
		b := p.beliefs.At(id)
		b.beat = min(b.beat, now.Seconds()+p.scene.Heartbeat.Seconds()*float64(i+1)/float64(len(p.known)))
	}
}

// Moment places a frame on the wire.
type Moment struct {
	Now  time.Duration // wire time
	Rate float64       // simulated seconds in one of wire time; 0 while paused
	Age  float64       // simulated seconds since the frame, if it is being used again for want of a newer one
}

// States yields the states that are due: those that peers have wrong by more than the thresholds, heartbeats, and a last one for
// each entity that has left the frame or boarded a carrier. A state is valid until the next.
func (p *Publisher) States(frame *cgf.Frame, at Moment) iter.Seq[*State] {
	return func(yield func(*State) bool) {
		p.readRoster(&frame.Roster)
		now, rate := at.Now.Seconds(), float32(at.Rate)
		population := float64(len(frame.Entities))
		if p.shown > 0 {
			population = float64(p.shown)
		}
		visible, told := 0, 0
		for i := range frame.Entities {
			e := &frame.Entities[i]
			if !p.shows(e) {
				continue
			}
			visible++
			if at.Age > 0 {
				e = carriedOn(e, at.Age)
			}
			b, look := p.beliefs.At(e.ID), look{e.Type, e.Force, e.Damage, stance{e.Posture, Standing}}
			if p.lifeForm[e.Type] {
				look.stance.gait = gaitOf(e)
			}
			same := b.shown && b.rate == rate && b.look == look && b.holds(e, now, &p.scene.Thresholds)
			if same && now < b.beat {
				continue
			}
			if !b.shown {
				p.introduce(e.ID)
			}
			// The more that are told at once, the earlier the next beat of the later ones, so that beats spread out evenly.
			b.learn(e, look, now, rate, now+p.scene.Heartbeat.Seconds()*(1-min(float64(told)/population, 0.98)))
			told++
			state := p.describe(e, look.stance.gait, at.Rate)
			if state.Unchanged = same; !yield(state) {
				return
			}
		}
		if visible < p.shown {
			p.withdraw(frame, now, yield)
		}
	}
}

func (p *Publisher) shows(e *cgf.Entity) bool { return !e.Mounted && (!e.Remote || p.remotes == nil) }

func (p *Publisher) readRoster(roster *cgf.Roster) {
	for ; p.named < len(roster.Entities); p.named++ {
		info := &roster.Entities[p.named]
		p.entries.At(info.ID).marking = MarkingOf(info.Marking)
		// Taking applications in the roster's order makes the numbering the same whenever entities first appear.
		if p.remotes == nil || info.Unit != 0 && !roster.Unit(info.Unit).External {
			p.numbering.enrol(info)
			p.fit(roster, info)
		}
	}
}

func (p *Publisher) introduce(id cgf.EntityID) {
	p.shown++
	if entry := p.entries.At(id); !entry.known {
		entry.known = true
		p.known = append(p.known, id)
	}
}

// withdraw yields a last state for each entity that peers know and the frame does not show.
func (p *Publisher) withdraw(frame *cgf.Frame, now float64, yield func(*State) bool) {
	p.indexed = false
	for _, id := range p.known {
		b := p.beliefs.At(id)
		if !b.shown {
			continue
		}
		if e := p.find(frame, id); e != nil && p.shows(e) {
			continue
		}
		b.shown = false
		p.shown--
		last := b.entity(id, now)
		state := p.describe(&last, Standing, 0)
		state.Frozen, state.Gone = false, true
		if !yield(state) {
			return
		}
	}
}

// find returns an entity of the frame, or nil. The caller clears indexed for each new frame.
func (p *Publisher) find(frame *cgf.Frame, id cgf.EntityID) *cgf.Entity {
	if i := int(p.entries.Get(id).index); i < len(frame.Entities) && frame.Entities[i].ID == id {
		return &frame.Entities[i]
	}
	if p.indexed {
		return nil
	}
	p.indexed = true
	for i := range frame.Entities {
		p.entries.At(frame.Entities[i].ID).index = int32(i)
	}
	return p.find(frame, id)
}

// Rewind says that the next frame does not follow on from the last. Every entity is then sent afresh under the ID that it had,
// and no event ID is used again.
func (p *Publisher) Rewind() {
	p.named = 0
	clear(p.events)
	for _, id := range p.known {
		p.beliefs.At(id).beat = 0
	}
	for i := range p.missiles {
		p.missiles[i].ended = true
	}
	p.fittings = fittings{}
	p.summed = 0
}

// Greet brings every heartbeat forward, so that a peer that has just joined need not wait for them.
func (p *Publisher) Greet(now time.Duration) {
	const gap = 1e-4 // seconds between entities: a small exercise goes at once, and a very large one no faster than it beats
	for i, id := range p.known {
		b := p.beliefs.At(id)
		b.beat = min(b.beat, now.Seconds()+float64(i)*gap)
	}
	for i := range p.fitted {
		p.fitted[i].beat = 0
	}
	for i := range p.screens {
		p.screens[i].beat = 0
	}
	for i := range p.formations {
		p.formations[i].beat = 0
	}
}

func gaitOf(e *cgf.Entity) Gait {
	const walking, running = 0.1, 2.5 // metres a second
	switch speed2 := r3.Norm2(e.Velocity); {
	case speed2 > running*running:
		return Running
	case speed2 > walking*walking:
		return Walking
	default:
		return Standing
	}
}

// dustOf returns the size of the dust cloud or wake that an entity raises. It goes with other news, and is none itself.
func dustOf(equipment *catalog.Equipment, e *cgf.Entity) uint8 {
	const small, medium, large = 2, 6, 12 // metres a second
	switch speed2 := r3.Norm2(e.Velocity); {
	case speed2 < small*small || equipment.Domain() == catalog.Air:
		return 0
	case speed2 < medium*medium:
		return 1
	case speed2 < large*large:
		return 2
	default:
		return 3
	}
}

// describe converts an entity for the network.
func (p *Publisher) describe(e *cgf.Entity, gait Gait, rate float64) *State {
	equipment := p.scene.Catalog.Equipment[e.Type]
	place := p.origin(e)
	p.state = State{
		ID: p.numbering.id(e.ID), Type: equipment.DIS, Marking: p.entries.Get(e.ID).marking,
		Force: e.Force, Damage: e.Damage, Posture: e.Posture, Gait: gait, Frozen: rate == 0,
		Supplies: equipment.Supplies > 0, Repairs: equipment.Repairs,
		Motion:   Motion{Algorithm: Static, Position: place.ECEF, Orientation: place.Euler(e.Attitude)},
		Turreted: equipment.Traverse > 0, Turret: e.Turret.Wrap(), TurretRate: e.TurretRate * geo.Angle(rate), Gun: e.Gun,
	}
	if rate > 0 && !p.lifeForm[e.Type] && e.Alive() {
		p.state.Dust = dustOf(equipment, e)
	}
	m := &p.state.Motion
	if rate > 0 && e.Velocity != (r3.Vec{}) {
		m.Algorithm, m.Velocity = FPW, place.VectorToECEF(r3.Scale(rate, e.Velocity))
	}
	if rate > 0 && e.TurnRate != 0 {
		turn := float64(e.TurnRate) * rate
		m.Algorithm, m.AngularVelocity = RVW, r3.Scale(turn, vertical(e.Attitude))
		m.Acceleration = place.VectorToECEF(r3.Scale(turn*rate, r3.Vec{X: e.Velocity.Y, Y: -e.Velocity.X}))
	}
	return &p.state
}

// origin returns the place of the point by which the network locates an entity.
func (p *Publisher) origin(e *cgf.Entity) geo.Place {
	return p.scene.Map.Place(r3.Add(e.Position, r3.Vec{Z: p.scene.Catalog.Equipment[e.Type].OriginHeight}))
}
