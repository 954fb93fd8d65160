package cgf

import (
	"cmp"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

const (
	// rendezvousTime is the longest that a unit waits for another, or tries to catch it.
	rendezvousTime = 10 * time.Minute
	// searchTime is how long a unit that is told to engage waits for a first contact.
	searchTime = 30 * time.Second
	// positionsPerTick keeps a thousand orders to take cover from stalling a tick.
	positionsPerTick = 48
)

// moveThrough is the task of going through some points.
func (w *World) moveThrough(u *unit, task *Task, points geo.Line) outcome {
	if u.Progress.Phase == 0 {
		u.Progress.Phase = 1
		w.travel(u, task, points...)
	}
	return w.tend(u)
}

func (w *World) hold(u *unit, task *Task) outcome {
	if u.Progress.Phase == 0 {
		u.Progress.Phase = 1
		w.halt(u)
	}
	if w.any(u, func(a actor) bool { return a.drive.Speed != 0 && a.kind.Motion != catalog.FixedWing }) {
		return running
	}
	return w.sleepUntil(u, u.Progress.Started+task.Duration)
}

// face turns the members on the spot, and is done when they have turned.
func (w *World) face(u *unit, place r2.Vec) outcome {
	const longest = time.Minute // a soldier that is busy firing turns to its target instead
	result := done
	for a := range w.living(u) {
		if !a.mobile() || a.kind.Motion == catalog.FixedWing || a.gunner.Target != 0 && a.kind.soldier {
			continue
		}
		a.drive.Want = geo.Bearing(r2.Sub(place, a.flat()))
		if math.Abs((a.drive.Want-a.Attitude.Heading).Wrap().Degrees()) > 2 && w.now-u.Progress.Since < longest {
			result = running
		}
	}
	return result
}

// threatTo returns the place that a task says to face, or else that of the nearest contact on the surface.
func (w *World) threatTo(u *unit, task *Task) (place r2.Vec, known bool) {
	if task.Facing != nil {
		return *task.Facing, true
	}
	best := math.Inf(1)
	for c := range w.View(u.ID).Contacts() {
		if distance := geo.Distance(c.Position, u.Center); distance < best && c.Domain != catalog.Air {
			place, best, known = c.Position, distance, true
		}
	}
	return place, known
}

// occupy is the task of moving to a place, if one is given, and taking up positions there.
func (w *World) occupy(u *unit, task *Task) outcome {
	const moving, choosing, dispersing, turning = 1, 2, 3, 4
	p := &u.Progress
	if p.Phase <= moving {
		if task.Kind == Occupy {
			if result := w.moveThrough(u, task, task.Path); result != done {
				return result
			}
		}
		threat, known := w.threatTo(u, task)
		if !known {
			threat = r2.Add(w.position(u), r2.Scale(1500, w.View(u.ID).Heading().Direction()))
		}
		w.beginMarch(u, task)
		u.March.Status = planning
		p.Phase, p.Point = choosing, threat
	}
	if p.Phase == choosing {
		if !w.choosePositions(u, task) {
			w.Wakes[u.ID-1] = w.Tick() + 1
			return running
		}
		p.Phase, u.March.Status, u.March.Advanced = dispersing, travelling, w.now
	}
	if p.Phase == dispersing {
		// Those that cannot move make the best of where they are.
		if w.any(u, actor.mobile) && w.tend(u) == running {
			return running
		}
		p.Phase, p.Since = turning, w.now
	}
	return w.face(u, p.Point)
}

// choosePositions finds each member a position, as far as this tick's allowance goes, and reports whether all have one.
func (w *World) choosePositions(u *unit, task *Task) bool {
	p := &u.Progress
	for _, id := range u.Members[len(p.Spots):] {
		a := w.actor(id)
		spot := a.flat()
		// A prepared position is better than any that the ground offers.
		if a.mobile() && a.kind.domain == catalog.Land && a.Posture != DugIn && a.Posture != HullDown {
			if w.positioned++; w.positioned > positionsPerTick {
				return false
			}
			radius := 150.0
			if a.kind.soldier {
				radius = 40
			}
			spot = w.takePosition(u, a, terrain.PositionRequest{
				Near: spot, Radius: cmp.Or(task.Radius, radius), Threat: p.Point, Mobility: a.kind.mobility, Height: a.kind.Height,
				Stance: task.Stance, Taken: p.Spots, Spacing: u.Spacing / 2,
			})
		}
		p.Spots = append(slices.Clip(p.Spots), spot)
	}
	return true
}

// takePosition sends a member to the best position that it can find, and returns that. Where no crest hides the hull, it
// settles for seeing the threat; and where nothing serves, it stays.
func (w *World) takePosition(u *unit, a actor, request terrain.PositionRequest) r2.Vec {
	spot, ok := w.config.Terrain.FindPosition(request)
	if !ok && request.Stance == terrain.HullDown {
		request.Stance = terrain.Overwatch
		spot, ok = w.config.Terrain.FindPosition(request)
	}
	ok = ok && !slices.ContainsFunc(w.knownObstacles(u), func(area geo.Area) bool { return area.Touches(a.flat(), spot) })
	switch {
	case request.Stance == terrain.Hidden || !ok:
		a.drive.Settle = Prone
	case request.Stance == terrain.HullDown && !a.kind.soldier:
		a.drive.Settle = HullDown
	default:
		a.drive.Settle = Kneeling
	}
	if !ok {
		return a.flat()
	}
	w.sendTo(a, spot)
	return spot
}

// pursue keeps a unit travelling to a place that may move. It plans again when the place has moved by more than the slack.
func (w *World) pursue(u *unit, task *Task, place r2.Vec, slack float64) outcome {
	m := &u.March
	slack = max(slack, 0.2*geo.Distance(u.Center, place))
	if m.Status == idle || m.Status != planning && (len(m.Goals) == 0 || geo.Distance(m.Goals[len(m.Goals)-1], place) > slack) {
		w.retarget(u, task, place)
	}
	return w.tend(u)
}

// retarget is travel for a unit that may be under way: it rolls on until it has the new route.
func (w *World) retarget(u *unit, task *Task, place r2.Vec) {
	w.travel(u, task, place)
	for a := range w.living(u) {
		if u.March.Status == planning && a.mobile() {
			a.drive.WantSpeed, a.drive.Crowded = a.drive.Speed, true
		}
	}
}

// approach takes a unit to within reach of another's leader.
func (w *World) approach(u *unit, task *Task, other *unit, reach float64) outcome {
	leader, ok := w.leader(other)
	if !ok || other.Force.Hostile(u.Force) {
		return failed(w.name(other) + " is not there")
	}
	if w.any(u, func(a actor) bool { return !a.Mounted && geo.Distance(a.flat(), leader.flat()) < reach }) {
		w.halt(u)
		if w.now-u.Progress.Since > rendezvousTime {
			return failed(w.name(other) + " did not stop")
		}
		return done
	}
	if u.Progress.Since = w.now; w.now-u.Progress.Started > 6*rendezvousTime {
		return failed("it could not catch " + w.name(other))
	}
	result := w.pursue(u, task, leader.flat(), reach/2)
	if result == done && geo.Distance(w.position(u), leader.flat()) > reach+float64(len(u.Members))*u.Spacing {
		return failed("it could not get close to " + w.name(other))
	}
	return result
}

// followUnit is the task of keeping behind another unit.
func (w *World) followUnit(u *unit, task *Task) outcome {
	const waiting, following = 1, 2
	p, other := &u.Progress, w.unit(task.Unit)
	leader, ok := w.leader(other)
	if !ok || other.Force.Hostile(u.Force) || other == u {
		return failed(w.name(other) + " is not there")
	}
	there := w.position(other)
	if p.Phase == 0 {
		p.Phase, p.Point = waiting, there
	}
	if geo.Distance(there, p.Point) > 30 {
		p.Phase, p.Point, p.Since = following, there, w.now
	}
	if task.Duration > 0 && w.now-p.Started >= task.Duration {
		return done
	}

	gap := cmp.Or(task.Radius, 2*u.Spacing) + float64(len(other.Members))*other.Spacing/2
	ours, _ := w.leader(u)
	distance := geo.Distance(ours.flat(), there)
	if distance > gap {
		// It hurries when it is far behind, and otherwise keeps the other's pace.
		pace := *task
		pace.Speed = cmp.Or(task.Speed, ours.kind.Speed)
		result := w.pursue(u, &pace, there, gap/2)
		if result.failure != "" {
			return result
		}
		u.March.Speed = min(pace.Speed, math.Sqrt(r3.Norm2(leader.Velocity))+(distance-gap)/10+1)
		if result == running {
			return running
		}
	} else if u.March.Status != idle {
		w.halt(u)
	}
	switch idleFor := w.now - p.Since; {
	case task.Duration > 0:
	case p.Phase == following && len(other.Tasks) == 0 && idleFor > 15*time.Second && (!other.External || idleFor > time.Minute):
		return done
	case idleFor > rendezvousTime:
		return failed(w.name(other) + " did not move")
	}
	return running
}

// attack is the Engage task.
func (w *World) attack(u *unit, task *Task) outcome {
	const searching, fighting = 1, 2
	p, f := &u.Progress, &u.Fight
	if p.Phase == 0 {
		p.Phase = searching
		f.Engaging, f.Target, f.Area, f.Reassign = true, task.Target, task.Area, true
		w.halt(u)
	}
	if task.Duration > 0 && w.now-p.Started >= task.Duration {
		return done
	}
	if !w.any(u, func(a actor) bool { return a.armed() && !a.Mounted }) {
		return failed("it has no working weapon with ammunition")
	}
	var nearest *Contact
	known := false
	for c := range w.View(u.ID).Contacts() {
		if !f.concerns(c.Entity, c.Position) {
			continue
		}
		known = true
		if w.mayHarm(u, c) && (nearest == nil || geo.Distance(c.Position, u.Center) < geo.Distance(nearest.Position, u.Center)) {
			nearest = c
		}
	}
	switch {
	case nearest != nil:
	case known:
		return failed("it cannot harm the enemy")
	case p.Phase == fighting:
		return done
	case w.now-p.Started > searchTime && task.Duration == 0:
		return failed("it knows of no enemy to engage")
	default:
		return running
	}
	p.Phase = fighting
	if f.Stance == firing {
		p.Since = w.now
		if u.March.Status != idle {
			w.halt(u)
		}
	} else if w.now-p.Since > 3*lookPeriod && (nearest.Domain == u.Domain || u.Domain == catalog.Air) {
		if result := w.pursue(u, task, nearest.Position, 150); result.failure != "" {
			return result
		}
	}
	if w.now-p.Since > rendezvousTime {
		return failed("it could not get a shot")
	}
	return running
}

func (a actor) armed() bool {
	return a.Damage.Fires() && slices.ContainsFunc(a.gunner.Rounds[:], func(n int32) bool { return n > 0 })
}

// mayHarm reports whether a unit has a weapon for a contact, as far as it can tell what that is.
func (w *World) mayHarm(u *unit, c *Contact) bool {
	info := w.info(c.Entity)
	return c.Level < Recognized || w.any(u, func(a actor) bool {
		for i, m := range a.kind.Weapons {
			if a.Damage.Fires() && a.gunner.Rounds[i] > 0 && m.Weapon.Fire != catalog.Indirect && m.Weapon.Kill[w.kinds[info.Type].Armor] > 0 {
				return true
			}
		}
		return false
	})
}

// orbit is the task of going round a place, clockwise.
func (w *World) orbit(u *unit, task *Task) outcome {
	const corners = 16
	p := &u.Progress
	if task.Duration > 0 && w.now-p.Started >= task.Duration {
		return done
	}
	if p.Phase > 0 {
		if result := w.tend(u); result != done || task.Duration == 0 {
			return result
		}
	}
	leader, _ := w.leader(u)
	radius := cmp.Or(task.Radius, 10*u.Spacing)
	if leader.kind.Motion == catalog.FixedWing {
		radius = max(radius, 1.5*leader.kind.turnRadius())
	}
	start := geo.Bearing(r2.Sub(leader.flat(), task.Path[0]))
	var lap geo.Line
	for i := 1; i <= corners; i++ {
		corner := r2.Add(task.Path[0], r2.Scale(radius, (start+geo.Angle(i)*2*math.Pi/corners).Direction()))
		if u.Domain == catalog.Air || w.config.Planner.Reachable(u.Mobility, leader.flat(), corner) {
			lap = append(lap, corner)
		}
	}
	if len(lap) == 0 {
		return failed("no route")
	}
	p.Phase = 1
	w.travel(u, task, lap...)
	return running
}
