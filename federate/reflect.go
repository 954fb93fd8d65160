package federate

import (
	"math"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/terrain/geo"
)

// reflector is the memory that Commands uses again at each tick.
type reflector struct {
	forgotten []cgf.EntityID // guarded by the lock; the rest belongs to the caller of Commands
	due       []due
	arrivals  []cgf.Reflection
	updates   []cgf.Reflection
	commands  []cgf.Command
	rewound   bool // the world's remote entities are from another time, and are not to glide
}

// due is a state on its way to the world. It is a copy, so that it can be converted while the network's goroutine carries on.
type due struct {
	state   State
	entity  cgf.Entity // with only its identity set
	made    time.Duration
	arrival bool // the world does not have it yet
}

// Commands returns what the world must be told before a tick that ends now, in wire time. Rate is the simulated seconds in one
// of wire time. The commands are valid until the next call.
func (r *Remotes) Commands(now time.Duration, rate float64) []cgf.Command {
	start := now
	if rate > 0 {
		start -= time.Duration(float64(r.scene.Step) / rate)
	} else {
		rate = 1
	}
	smoothing := time.Duration(float64(r.scene.Smoothing) * rate)
	if r.rewound {
		smoothing, r.rewound = 0, false
	}
	shots, forgotten := r.collect(now)
	r.arrivals, r.updates = r.arrivals[:0], r.updates[:0]
	for i := range r.due {
		d := &r.due[i]
		if reflection := r.reflect(d, (start - d.made).Seconds(), rate); d.arrival {
			reflection.Marking = d.state.name()
			r.arrivals = append(r.arrivals, reflection)
		} else {
			r.updates = append(r.updates, reflection)
		}
	}
	// Shooters and targets exist before their shots, and shots land before the damage that they caused is shown.
	r.commands = r.commands[:0]
	if len(r.arrivals) > 0 {
		r.commands = append(r.commands, cgf.Reflect{Entities: r.arrivals, Clamp: r.scene.Clamp})
	}
	r.commands = append(r.commands, shots...)
	if len(r.updates) > 0 {
		r.commands = append(r.commands, cgf.Reflect{Entities: r.updates, Clamp: r.scene.Clamp, Smoothing: smoothing})
	}
	if len(forgotten) > 0 {
		r.commands = append(r.commands, cgf.Forget{Entities: forgotten})
	}
	r.commands = r.appendScenery(r.commands, now, rate)
	return r.commands
}

// collect does the part of Commands that needs the lock. It leaves the states to convert in due.
func (r *Remotes) collect(now time.Duration) (shots []cgf.Command, forgotten []cgf.EntityID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.due = r.due[:0]
	for i, wake := range r.wake {
		if wake > now {
			continue
		}
		switch s := &r.slots[i]; {
		case now >= s.expires:
			r.expire(int32(i))
		case !s.live:
			r.hide(s)
			r.wake[i] = s.expires
		default:
			entity := cgf.Entity{ID: s.entity, Type: s.kind, Force: s.state.Force}
			if s.member != nil && s.member.Unit != 0 {
				entity.Force = s.member.Force
			}
			r.due = append(r.due, due{s.state, entity, s.made, !s.shown})
			s.shown, r.wake[i] = true, min(s.expires, now+s.state.Motion.horizon())
		}
	}
	shots, forgotten = r.shots, r.forgotten
	r.shots, r.forgotten = nil, nil
	return shots, forgotten
}

func (r *Remotes) hide(s *slot) {
	if s.shown {
		s.shown = false
		r.forgotten = append(r.forgotten, s.entity)
	}
}

// horizon returns how long the world can carry a motion on by itself. It works on the map and turns only the heading, so it must
// be corrected: seldom for the curve of the earth, and often for a body that pitches or rolls.
func (m *Motion) horizon() time.Duration {
	if m.Velocity == (r3.Vec{}) && m.Acceleration == (r3.Vec{}) && m.AngularVelocity == (r3.Vec{}) {
		return time.Hour
	}
	seconds := 2 * Heartbeat.Seconds()
	if rate := r3.Norm(m.AngularVelocity); rate > 0 {
		axis := rotationOf(m.Orientation).Rotate(m.AngularVelocity)
		tumble := r3.Norm(r3.Cross(axis, r3.Unit(m.Position)))
		// The line from the earth's centre is up to 0.2° off the vertical, so even a level turn seems to tumble a little.
		seconds = min(seconds, float64(geo.Degree)/max(tumble-rate*0.004, 0))
		if m.Algorithm.inBodyAxes() && m.Acceleration != (r3.Vec{}) {
			seconds = 0
		}
	}
	return time.Duration(seconds * float64(time.Second))
}

// reflect dead-reckons a state by t seconds of wire time, and puts it on the map with its rates in simulated time.
func (r *Remotes) reflect(d *due, t, rate float64) cgf.Reflection {
	s := &d.state
	m := s.Motion.After(t)
	if !r.nearby(m.Position) || !within(m.Velocity, maxSpeed) {
		m = Motion{Position: s.Motion.Position, Orientation: m.Orientation}
	}
	place := r.onMap(m.Position)
	e := d.entity
	e.Damage, e.Posture = s.Damage, s.Posture
	e.Position = r3.Sub(place.Map, r3.Vec{Z: r.scene.Catalog.Equipment[e.Type].OriginHeight})
	e.Velocity = r3.Scale(1/rate, place.VectorToMap(m.Velocity))
	e.Attitude = place.Attitude(m.Orientation)
	if m.AngularVelocity != (r3.Vec{}) {
		down := vertical(e.Attitude)
		// Heading has no meaning with the nose straight up or down, so its rate is kept finite there.
		level := math.Max(down.Y*down.Y+down.Z*down.Z, 0.01)
		e.TurnRate = geo.Angle((m.AngularVelocity.Y*down.Y + m.AngularVelocity.Z*down.Z) / level / rate)
	}
	e.Turret, e.TurretRate, e.Gun = (s.Turret + s.TurretRate*geo.Angle(t)).Wrap(), s.TurretRate/geo.Angle(rate), s.Gun.Wrap()
	return cgf.Reflection{
		Entity:       e,
		Acceleration: r3.Scale(1/(rate*rate), place.VectorToMap(m.Acceleration)),
		Steered:      m.Algorithm.inBodyAxes() && m.Algorithm.Rotates(),
	}
}

// Refresh has every remote entity reflected again, as is needed when the speed changes or a pause ends.
func (r *Remotes) Refresh() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i := range r.slots {
		if r.slots[i].live {
			r.wake[i] = 0
		}
	}
}

// Rewind says that the world has been put back to a frame. The next commands replace its remote entities with those that are on
// the network now. Shots that have not reached the world yet are dropped.
func (r *Remotes) Rewind(frame *cgf.Frame) {
	r.Refresh()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.shots, r.forgotten, r.rewound = nil, nil, true
	r.regrouped = len(r.aggregates) > 0 || len(frame.Aggregates) > 0
	for i := range r.slots {
		r.slots[i].shown = false
	}
	for i := range frame.Entities {
		e := &frame.Entities[i]
		if !e.Remote {
			continue
		}
		if i := r.byEntity.Get(e.ID) - 1; i >= 0 && r.slots[i].entity == e.ID {
			r.slots[i].shown, r.wake[i] = true, 0
		} else {
			r.forgotten = append(r.forgotten, e.ID)
		}
	}
}
