package review

import (
	"context"
	"slices"
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/terrain"
)

// never is the time of what did not happen.
const never time.Duration = -1

// A page keeps this much of each kind of thing, so that it stays quick however large the exercise was.
const (
	mostRows   = 1500
	mostShots  = 3000 // drawn on the map
	chartSteps = 60   // bars of fire
)

// debrief is what an attempt's events and frames add up to.
type debrief struct {
	*cast
	end time.Duration

	records    []record // by member
	accounts   []account
	ammunition map[load]*record
	kills      []cgf.Event
	friendly   sampled[cgf.Event] // hits on the shooter's own side
	shots      sampled[cgf.Event]
	entries    [topics]sampled[entry]
	objectives map[string]*ruling // by name
	ended      *ruling

	crews    []*crew
	trainees bool          // the crews are people
	interval time.Duration // between looks at the frames
	movers   []*mover
	grouped  bool // some movers are whole units
	hidden   int  // entities that no mover stands for
	obstacle []cgf.Obstacle
}

// record is what one entity did and suffered, or the sum for several.
type record struct {
	present             bool // at some time
	aboard              bool // a carrier, when last seen alive
	shots, hits, struck int
	kills, inferred     int // enemies that it destroyed, and how many of those are its by inference
	firstShot           time.Duration
	damage              cgf.Damage
	damaged             time.Duration // when that last changed
}

// account is a side's part.
type account struct {
	firstContact, firstShot, firstLoss time.Duration
	fire                               [chartSteps]int
	strength                           []reading
}

// reading is a side's living entities from a time on.
type reading struct {
	time  time.Duration
	alive int
}

// ruling is the last word on an objective, or on the exercise.
type ruling struct {
	cgf.Event
	order int
}

type load struct {
	side   int
	weapon catalog.WeaponID
}

// topic sorts the timeline's entries, the most important first.
type topic uint8

const (
	milestone topic = iota
	control
	fault
	loss
	conduct
	topics
)

type entry struct {
	time  time.Duration
	order int // among all events
	topic topic
	side  int
	text  string
	kind  cgf.EventKind
}

// sampled keeps items spread evenly over all that it was offered, up to a limit.
type sampled[T any] struct {
	items       []T
	total, skip int // one is kept in every 2^skip
}

// offer calls item only if it is to be kept.
func (s *sampled[T]) offer(limit int, item func() T) {
	if len(s.items) == limit && s.total%(1<<s.skip) == 0 {
		for i := range (limit + 1) / 2 {
			s.items[i] = s.items[2*i]
		}
		s.items, s.skip = s.items[:(limit+1)/2], s.skip+1
	}
	if s.total%(1<<s.skip) == 0 {
		s.items = append(s.items, item())
	}
	s.total++
}

// newDebrief reads an attempt through. Without the ground, it judges no sight lines.
func newDebrief(ctx context.Context, a *recording.Attempt, ground *terrain.Terrain) (*debrief, error) {
	d := &debrief{cast: newCast(a), end: a.Recording().Time(a.End), ammunition: map[load]*record{}, objectives: map[string]*ruling{}}
	d.records = slices.Repeat([]record{{firstShot: never, damaged: never}}, len(d.order))
	d.accounts = slices.Repeat([]account{{firstContact: never, firstShot: never, firstLoss: never}}, len(d.sides))
	order := 0
	for e := range a.Events(0, a.End) {
		if order++; order%4096 == 0 && ctx.Err() != nil {
			break
		}
		d.tally(e, order)
	}
	d.survey(ctx, ground)
	return d, ctx.Err()
}

// record returns a member's record, or a spare one for nobody.
func (d *debrief) record(m *member) *record {
	if m.index < 0 {
		return &record{}
	}
	return &d.records[m.index]
}

func (d *debrief) spent(side int, weapon catalog.WeaponID) *record {
	key := load{side, weapon}
	if d.ammunition[key] == nil {
		d.ammunition[key] = &record{}
	}
	return d.ammunition[key]
}

func (d *debrief) tally(e *cgf.Event, order int) {
	now, side := d.file.Time(e.Tick), d.sideOf(e)
	note := func(topic topic, text func() string) {
		d.entries[topic].offer(mostRows, func() entry { return entry{now, order, topic, side, text(), e.Kind} })
	}
	described := func() string { return d.describe(e) }
	account := &account{}
	if side >= 0 {
		account = &d.accounts[side]
	}
	switch e.Kind {
	case cgf.Detected:
		if account.firstContact == never {
			account.firstContact = now
			note(milestone, func() string {
				return "First contact for " + d.sideName(side) + ": " + d.unitName(e.Unit) + " detected " + d.member(e.Target).Name + "."
			})
		}
	case cgf.Fired:
		if account.firstShot == never {
			account.firstShot = now
			note(milestone, func() string { return "First shot for " + d.sideName(side) + ": " + d.describeShot(e) + "." })
		}
		account.fire[min(int(now*chartSteps/max(d.end, 1)), chartSteps-1)]++
		d.tallyShot(e, side)
	case cgf.Detonated:
		d.tallyImpact(e, side)
	case cgf.Damaged:
		if e.Damage == cgf.Destroyed && account.firstLoss == never {
			account.firstLoss = now
		}
		d.tallyDamage(e)
		note(loss, described)
	case cgf.Repaired:
		r := d.record(d.member(e.Target))
		r.damage, r.damaged = cgf.Intact, now
		note(loss, described)
	case cgf.Appeared:
		d.record(d.member(e.Entity)).present = true // even if it has gone again by the next look
	case cgf.Objective:
		d.overrule(d.objectives[e.Text])
		d.objectives[e.Text] = &ruling{*e, order}
		note(milestone, described)
	case cgf.Ended:
		d.overrule(d.ended)
		d.ended = &ruling{*e, order}
		note(milestone, described)
	case cgf.Triggered, cgf.Bookmark:
		note(milestone, described)
	case cgf.Intervention:
		note(control, described)
	case cgf.Alert, cgf.ScriptError:
		note(fault, described)
	case cgf.Eliminated, cgf.Broken, cgf.Rallied:
		note(loss, described)
	case cgf.Transition, cgf.Failed, cgf.LowSupplies, cgf.Shelled, cgf.AirAttack, cgf.Log:
		note(conduct, described)
	}
}

// overrule takes an earlier ruling off the timeline. A run that is stopped is judged as it stands, and again if it is resumed.
func (d *debrief) overrule(old *ruling) {
	if s := &d.entries[milestone]; old != nil {
		s.items, s.total = slices.DeleteFunc(s.items, func(e entry) bool { return e.order == old.order }), s.total-1
	}
}

func (d *debrief) tallyShot(e *cgf.Event, side int) {
	shooter := d.record(d.member(e.Entity))
	if shooter.shots++; shooter.firstShot == never {
		shooter.firstShot = d.file.Time(e.Tick)
	}
	d.spent(side, e.Weapon).shots++
	if _, placed := recording.Range(e); placed {
		d.shots.offer(mostShots, func() cgf.Event { return *e })
	}
}

func (d *debrief) tallyImpact(e *cgf.Event, side int) {
	if e.Result != cgf.Hit {
		return
	}
	shooter, victim := d.member(e.Entity), d.member(e.Target)
	d.record(victim).struck++
	if fratricide(shooter, victim) {
		d.friendly.offer(mostRows, func() cgf.Event { return *e })
		return
	}
	d.record(shooter).hits++
	d.spent(side, e.Weapon).hits++
}

func (d *debrief) tallyDamage(e *cgf.Event) {
	killer, victim := d.member(e.Entity), d.member(e.Target)
	d.kills = append(d.kills, *e)
	d.record(victim).damage, d.record(victim).damaged = e.Damage, d.file.Time(e.Tick)
	if e.Damage != cgf.Destroyed || e.Shot == 0 || !killer.Force.Hostile(victim.Force) {
		return
	}
	for _, r := range []*record{d.record(killer), d.spent(killer.side, e.Weapon)} {
		if r.kills++; e.Remote {
			r.inferred++
		}
	}
}

// total is the sum of several entities' records.
type total struct {
	record
	start, damaged, destroyed int
}

func (t *total) add(r *record) {
	if !r.present {
		return
	}
	t.start++
	switch r.damage {
	case cgf.Destroyed:
		t.destroyed++
	case cgf.MobilityKill, cgf.FirepowerKill:
		t.damaged++
	}
	t.shots, t.hits, t.kills, t.inferred = t.shots+r.shots, t.hits+r.hits, t.kills+r.kills, t.inferred+r.inferred
}

// sideTotals sums the records by side.
func (d *debrief) sideTotals() []total {
	totals := make([]total, len(d.sides))
	for _, m := range d.order {
		totals[m.side].add(d.record(m))
	}
	return totals
}
