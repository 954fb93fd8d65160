package cgf

import (
	"math"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
)

// Jams are undone by priority inheritance. An entity that is held up claims the right of way, which is the better the lower
// its ID. Whoever is in its way takes on that right, and uses it on the next in turn, to get on or to get clear. So the
// best right in a jam always gains ground.

// These count steerings.
const (
	claimAfter = 4  // held up, before an entity claims the right of way
	claimFor   = 12 // for which a right lasts
	yieldFor   = 6  // for which an entity goes on making way
	shoveAfter = 12 // held up by a hulk, before a vehicle shoves past it
	shoveFor   = 8  // for which it goes on shoving after the last
)

const (
	yieldSpeed = 2.5 // metres a second
	// castAbout is how long a unit may gain no ground before its members shove past hulks.
	castAbout = 10 * time.Second
)

// intent is what an entity's driver signals to others, as of the start of the tick.
type intent struct {
	x, y    float32 // the way that it means to go
	blocker EntityID
	right   uint32
	waiting bool
}

func (i *intent) toward() r2.Vec { return r2.Vec{X: float64(i.x), Y: float64(i.y)} }

func (d *drive) intent() intent {
	return intent{float32(d.Toward.X), float32(d.Toward.Y), d.Blocker, d.Right, d.Waiting}
}

func (w *World) intent(b *body) *intent {
	slot, _ := w.slot(b.id)
	return &w.intents[slot]
}

// heedClaims takes on the best right among those that an entity holds up, and has it make way unless driving on will do.
func (t *turn) heedClaims(a actor) {
	d := a.drive
	for _, b := range t.near {
		theirs := t.intent(b)
		if theirs.blocker != a.ID || theirs.right == 0 || theirs.right < d.Right {
			continue
		}
		// Equal rights have one source; they meet when the claim has gone round in a circle.
		if theirs.right == d.Right && d.Yielding == 0 && (d.Held < 2*claimFor || d.Right == ownRight(a)) {
			d.RightFor = claimFor
			continue
		}
		d.Right, d.RightFor = theirs.right, claimFor
		if r2.Dot(theirs.toward(), d.Toward) < 0.3 || d.Blocker == b.id || d.Yielding > 0 || d.Held >= 2*claimFor {
			away, _ := direction(b.flat(), a.flat())
			d.Yielding, d.Away = yieldFor, theirs.toward()
			d.AwayLeft = r2.Dot(away, rightOf(d.Away)) < 0
		}
	}
}

func ownRight(a actor) uint32 { return math.MaxUint32 - uint32(a.ID) }

// ways holds the courses on which to make way, from the claimant's own: aside if there is room, or else ahead of it.
var ways = courses(90, 60, 35, 15, 0, -15, -35, -60, -90)

func courses(degrees ...geo.Angle) (turns []r2.Vec) {
	for _, d := range degrees {
		turns = append(turns, (d * geo.Degree).Direction())
	}
	return turns
}

// makeWay returns the course and speed that get an entity out of a claimant's way. If others are in its own way, it notes whom to move.
func (t *turn) makeWay(a actor) (r2.Vec, float64) {
	d, here, aside := a.drive, a.flat(), rightOf(a.drive.Away)
	if d.Yielding--; d.AwayLeft {
		aside = r2.Scale(-1, aside)
	}
	best, longest := d.Away, -1.0
	for _, way := range ways {
		course := r2.Add(r2.Scale(way.Y, d.Away), r2.Scale(way.X, aside))
		if !t.open(a, here, r2.Add(here, r2.Scale(2+a.kind.radius, course))) {
			continue
		}
		when, b := t.collision(a, r2.Scale(yieldSpeed, course))
		if when > 1 {
			d.Toward, d.Blocker = course, 0
			return course, yieldSpeed
		}
		if movable := b.flags&underWay != 0 && t.intent(b).right < d.Right; movable && when > longest {
			best, longest, d.Blocker = course, when, b.id
		}
	}
	d.Toward = best
	return best, 0
}

// countHeld keeps count of how long an entity has been held up, and acts on it.
func (t *turn) countHeld(a actor, left float64) {
	d := a.drive
	// Near the end of its way, circling round others counts too.
	if d.Blocker != 0 && (math.Abs(d.Speed) < 0.5 || d.Held > 0 && left < 60) {
		d.Held++
	} else {
		d.Held = 0
	}
	if d.RightFor > 0 {
		d.RightFor--
	} else {
		d.Right = 0
	}
	if d.Held >= claimAfter && ownRight(a) >= d.Right {
		d.Right, d.RightFor = ownRight(a), claimFor
	}
	// Casting about for a gap is no better than standing still.
	thwarted := d.Held >= shoveAfter || t.now-t.u.March.Advanced > castAbout
	switch b := t.body(d.Blocker); {
	case b == nil:
	case thwarted && t.canShove(a, b):
		d.Shoving = shoveFor
	case (thwarted || d.Held >= claimAfter) && t.kinds[b.kind].soldier && !a.kind.soldier:
		t.out.shooed = append(t.out.shooed, shooing{b.id, a.flat(), d.Toward})
	}
}

// shooing is a vehicle's call to a soldier to get out of its way.
type shooing struct {
	soldier      EntityID
	from, toward r2.Vec
}

// stepAside has a halted soldier take a few paces out of a vehicle's way, and then get down again.
func (w *World) stepAside(s shooing) {
	a := w.actor(s.soldier)
	d := a.drive
	if a.Remote || !a.mobile() || d.Mode != halted || d.Yielding > 0 {
		return
	}
	aside := rightOf(s.toward)
	if r2.Dot(r2.Sub(a.flat(), s.from), aside) < 0 {
		aside = r2.Scale(-1, aside)
	}
	// Its course varies, so that if one is barred the next may not be.
	turn := geo.Angle(w.dice.of(uint32(a.ID), forStep).uniform(0)-0.5) * math.Pi
	d.Want, d.WantSpeed, d.Yielding, d.Crowded = (geo.Bearing(aside) + turn).Wrap(), yieldSpeed, yieldFor, true
	d.Settle = min(a.Posture, Prone)
}

// canShove reports whether an entity may push past another: a hulk, which will never move by itself, or a soldier in a crowd.
func (t *turn) canShove(a actor, b *body) bool {
	return !t.Entity(b.id).Damage.Moves() || a.kind.soldier && t.kinds[b.kind].soldier
}
