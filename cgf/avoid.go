package cgf

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

// horizon is how many seconds ahead an entity looks for collisions.
const horizon = 3

// swerves holds the changes of course to try, the best first. Right goes before left, so that two that meet pass each other.
var swerves = courses(15, -15, 30, -30, 50, -50, 75, -75, 100, -100, 135, -135)

// avoid returns the course and speed nearest to those wanted that hit nobody. An entity queues behind those going its way,
// goes round the rest, and makes way for one that has the better right.
func (t *turn) avoid(a actor, toward r2.Vec, speed, left float64) (r2.Vec, float64) {
	d := a.drive
	if speed = min(speed, max(d.Limit, 1)); d.Shoving > 0 {
		d.Shoving, speed = d.Shoving-1, min(speed, yieldSpeed)
	}
	t.gatherNear(a, a.kind.Length+t.widest[a.kind.domain]+8+(horizon+1)*max(math.Abs(d.Speed), speed))
	bumped := d.Bumped
	d.Crowded, d.Bumped, d.Toward = false, 0, toward
	if len(t.near) == 0 {
		d.Blocker, d.Held, d.Yielding, d.Right = 0, 0, 0, 0
		return toward, speed
	}
	for _, b := range t.near {
		closing := max(math.Abs(d.Speed), speed, yieldSpeed) + math.Sqrt(r2.Norm2(b.velocity()))
		d.Crowded = d.Crowded || geo.Distance(b.flat(), a.flat())-a.kind.radius-t.kinds[b.kind].radius < 0.7*closing+1.5
	}
	t.heedClaims(a)
	if d.Blocker = 0; d.Yielding > 0 {
		toward, speed = t.makeWay(a)
	} else {
		speed = t.queue(a, toward, speed)
		// A crawl would find no collision in time, and creep right up to whatever it is.
		probe := max(speed, min(a.kind.Cruise, 3))
		if when, b := t.collision(a, r2.Scale(probe, toward)); when < horizon && when*probe < left && (d.Blocker == 0 || speed > 1) {
			d.Blocker = b.id
			toward, speed = t.swerve(a, toward, speed, probe, when)
		}
	}
	d.Blocker = cmp.Or(bumped, d.Blocker)
	t.countHeld(a, left)
	return toward, speed
}

// queue returns the speed at which an entity keeps its distance from those going its way, and takes them out of near.
func (t *turn) queue(a actor, toward r2.Vec, speed float64) float64 {
	d, others := a.drive, t.near[:0]
	for _, b := range t.near {
		theirs, other := t.intent(b), &t.kinds[b.kind]
		overtakes := other.soldier && !a.kind.soldier || theirs.waiting
		if b.flags&underWay == 0 || overtakes || r2.Dot(theirs.toward(), toward) < 0.5 || theirs.blocker == a.ID && a.ID < b.id {
			others = append(others, b)
			continue
		}
		offset := r2.Sub(b.flat(), a.flat())
		ahead, aside := r2.Dot(offset, toward), math.Abs(r2.Cross(offset, toward))
		if ahead <= 0 || aside > a.kind.radius+other.radius+0.4 {
			continue
		}
		gap := ahead - (a.kind.Length+other.Length)/2 - a.kind.radius - 1
		if queued := max(r2.Dot(b.velocity(), toward)+gap/1.5, 0); queued < speed {
			speed, d.Blocker = queued, b.id
		}
	}
	if t.near = others; d.Blocker != 0 {
		t.queueBehind(a, t.body(d.Blocker))
	}
	return speed
}

// queueBehind notes that waiting in moving traffic is no lack of progress, and changes places with a mate that should be behind.
func (t *turn) queueBehind(a actor, b *body) {
	i := slices.IndexFunc(t.members, func(m actor) bool { return m.ID == b.id })
	if i < 0 {
		if r2.Norm2(b.velocity()) > 1 {
			t.u.March.Advanced = t.now
		}
		return
	}
	if mate := t.members[i]; a.drive.Mode == marching && mate.drive.Mode == marching && t.station(mate).Y > t.station(a).Y {
		a.drive.Rank, mate.drive.Rank = mate.drive.Rank, a.drive.Rank
	}
}

// gatherNear collects, in near, what an entity could run into within a radius.
func (t *turn) gatherNear(a actor, radius float64) {
	t.near = t.near[:0]
	here := a.flat()
	for run := range t.surface.around(here, radius) {
		for i := range run {
			b := &run[i]
			if r2.Norm2(r2.Sub(b.flat(), here)) > radius*radius || b.id == a.ID {
				continue
			}
			switch {
			case b.flags&wrecked != 0 && t.kinds[b.kind].soldier:
			case a.drive.Shoving == 0 || !t.canShove(a, b):
				t.near = append(t.near, b)
			case geo.Distance(b.flat(), here) < a.kind.radius+t.kinds[b.kind].radius:
				a.drive.Shoving = shoveFor // it is not yet through
			}
		}
	}
}

// collision returns the seconds until an entity at a velocity would first touch one of those near, and which.
func (t *turn) collision(a actor, velocity r2.Vec) (first float64, which *body) {
	first = math.Inf(1)
	for _, b := range t.near {
		offset, closing := r2.Sub(b.flat(), a.flat()), r2.Sub(velocity, b.velocity())
		approach := r2.Dot(offset, closing)
		if approach <= 0 {
			continue
		}
		apart := a.kind.radius + t.kinds[b.kind].radius + 0.3
		speed2 := r2.Norm2(closing)
		if root := approach*approach - speed2*(r2.Norm2(offset)-apart*apart); root > 0 {
			if when := max((approach-math.Sqrt(root))/speed2, 0); when < first {
				first, which = when, b
			}
		}
	}
	return first, which
}

// swerve returns the least change of course that is clear. Failing one, it slows so as to stop short.
func (t *turn) swerve(a actor, toward r2.Vec, speed, probe, when float64) (r2.Vec, float64) {
	here, right := a.flat(), rightOf(toward)
	// Having begun to pass on one side, keep to it.
	side := 1.0
	if r2.Dot(a.drive.Forward, right) < -0.2 {
		side = -1
	}
	for _, turn := range swerves {
		if side*turn.X < 0 && a.sign.Surface == terrain.Bridge && a.drive.Held < claimAfter {
			continue // the left of a bridge is for those coming the other way
		}
		course := r2.Add(r2.Scale(turn.Y, toward), r2.Scale(side*turn.X, right))
		if turn.Y < 0.6 && when > 1 && a.drive.Held == 0 {
			break // braking is better than a sharp turn
		}
		if later, _ := t.collision(a, r2.Scale(probe, course)); later >= horizon &&
			t.open(a, here, r2.Add(here, r2.Scale(min(probe, 2+2*a.kind.radius), course))) {
			return course, min(max(speed, 1), probe*max(turn.Y, 0.4))
		}
	}
	return toward, min(speed, max(probe*when-1, 0)/2)
}

// wouldCollide reports whether a step takes an entity into another's footprint.
func (t *turn) wouldCollide(a actor, to r2.Vec) bool {
	here := a.flat()
	t.gatherNear(a, a.kind.radius+t.widest[a.kind.domain]+4)
	for _, b := range t.near {
		// The other may be taking a step of its own.
		apart := a.kind.radius + t.kinds[b.kind].radius + 0.1
		after := min(geo.Distance(to, b.flat()), geo.Distance(to, r2.Add(b.flat(), r2.Scale(t.dt, b.velocity()))))
		if after < apart && geo.Distance(to, b.flat()) < geo.Distance(here, b.flat()) {
			a.drive.Bumped = b.id
			return true
		}
	}
	return false
}
