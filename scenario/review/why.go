package review

import (
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/terrain/geo"
)

// How much of the past an explanation keeps.
const (
	earlierStates = 3
	latestNotes   = 5
)

// inquiry is an explanation in the making.
type inquiry struct {
	*cast
	Explanation
	unit     *cgf.UnitInfo
	tick     cgf.Tick
	center   r2.Vec
	reloaded map[string]cgf.Tick // when each script first was, by its stem
	fire     map[cgf.UnitID]*Fire
}

// Explain says why a unit was doing what it was at a time. It is named as in the scenario, with its superiors or side before it if
// need be ("A Coy/1 Plt"), or by the name or marking of one of its entities.
func Explain(a *recording.Attempt, name string, at time.Duration) (*Explanation, error) {
	q := &inquiry{cast: newCast(a), fire: map[cgf.UnitID]*Fire{}, reloaded: map[string]cgf.Tick{}}
	if end := q.file.Time(a.End); at > end {
		return nil, fmt.Errorf("%s ends at %s, before %s", q.file.Path, recording.Clock(end), recording.Clock(at))
	}
	var err error
	if q.unit, err = q.findUnit(name); err != nil {
		return nil, fmt.Errorf("%s: %w", q.file.Path, err)
	}
	q.tick = q.file.Tick(at)
	q.Explanation = Explanation{
		Unit: q.unitName(q.unit.ID), Side: q.sideName(int(q.unit.Side)), Attempt: a.Number, Seconds: q.seconds(q.tick), External: q.unit.External,
		Contacts: []Known{}, Fire: []Fire{},
	}
	frame, err := a.Player().Seek(at)
	if err != nil {
		return nil, err
	}
	q.muster(frame, q.recall())
	q.listContacts()
	q.narrate()
	return &q.Explanation, nil
}

// recall goes through the events so far. It returns the latest damage of entities, which frames show only at their next sample.
func (q *inquiry) recall() map[cgf.EntityID]cgf.Damage {
	damage := map[cgf.EntityID]cgf.Damage{}
	states, gone := map[cgf.UnitID][]Step{}, map[cgf.UnitID]bool{}
	for e := range q.Events(0, q.tick) {
		own := e.Unit == q.unit.ID
		if u := q.cast.unit(e.Unit); e.Kind == cgf.Transition && u != nil && (u.Parent == q.unit.ID || q.within(q.unit.ID, u.ID)) {
			states[e.Unit], gone[e.Unit] = keepLatest(states[e.Unit], q.step(e), earlierStates+1), false
		}
		if script, ok := strings.CutPrefix(e.Text, "reloaded "); ok && e.Kind == cgf.Intervention && q.reloaded[stem(script)] == 0 {
			q.reloaded[stem(script)] = e.Tick
		}
		if !q.within(e.Unit, q.unit.ID) {
			continue
		}
		switch e.Kind {
		case cgf.Stance, cgf.Fired, cgf.Detonated:
			q.noteFire(e)
		case cgf.Damaged, cgf.Repaired:
			damage[e.Target] = e.Damage
		case cgf.Eliminated:
			if gone[e.Unit] = true; own {
				q.WipedOut = q.seconds(e.Tick)
			}
		case cgf.Decision:
			if own {
				q.Decision = new(q.step(e))
			}
		case cgf.Ordered:
			if own {
				q.Order, q.Outcome = new(q.step(e)), nil
			}
		case cgf.Done, cgf.Failed:
			if own && q.Order != nil {
				q.Outcome = new(q.step(e))
			}
		}
		if (own || e.Kind == cgf.Damaged || e.Kind == cgf.Eliminated) && noteworthy(e.Kind) {
			q.Notes = keepLatest(q.Notes, q.step(e), latestNotes)
		}
	}
	for u := q.unit; u != nil && q.State == nil; u = q.cast.unit(u.Parent) {
		if steps := states[u.ID]; len(steps) > 0 {
			slices.Reverse(steps)
			q.State, q.Earlier = &steps[0], steps[1:]
		}
	}
	for _, id := range slices.Sorted(maps.Keys(states)) {
		if steps := states[id]; q.Roster.Unit(id).Parent == q.unit.ID && !gone[id] {
			q.Below = append(q.Below, steps[len(steps)-1])
		}
	}
	for _, s := range []*Step{q.State, q.Decision, q.Order} {
		if s != nil {
			s.Line = q.quote(s)
		}
	}
	for i := range q.Notes {
		q.Notes[i].Text = q.describe(&q.Notes[i].event)
	}
	return damage
}

func noteworthy(kind cgf.EventKind) bool {
	switch kind {
	case cgf.Damaged, cgf.FiredOn, cgf.AirAttack, cgf.Shelled, cgf.LowSupplies, cgf.Broken, cgf.Rallied, cgf.Succeeded, cgf.Eliminated,
		cgf.Alert, cgf.Log, cgf.ScriptError, cgf.Intervention:
		return true
	default:
		return false
	}
}

func keepLatest(steps []Step, step Step, most int) []Step {
	return append(steps[max(len(steps)+1-most, 0):], step)
}

func (q *inquiry) step(e *cgf.Event) Step {
	return Step{Kind: e.Kind.String(), Unit: q.unitName(e.Unit), Seconds: q.seconds(e.Tick), Text: e.Text, Reason: e.Reason, Source: e.Source, event: *e}
}

func (q *inquiry) fireOf(unit cgf.UnitID) *Fire {
	if q.fire[unit] == nil {
		q.fire[unit] = &Fire{Unit: q.unitName(unit), Reason: "it knows of no enemy"}
	}
	return q.fire[unit]
}

func (q *inquiry) noteFire(e *cgf.Event) {
	f := q.fireOf(e.Unit)
	switch {
	case e.Kind == cgf.Stance:
		f.Firing, f.Since, f.Reason = e.Text == "firing", q.seconds(e.Tick), e.Reason
	case e.Kind == cgf.Fired:
		metres, _ := recording.Range(e)
		f.Shots++
		f.Last = &Shot{q.seconds(e.Tick), q.member(e.Entity).Name, q.weaponName(e), q.member(e.Target).Name, math.Round(metres), e.Reason, *e}
	case e.Result == cgf.Hit:
		f.Hits++
	}
}

// quote returns the line that a step's source names. The recording's texts are those of time zero, so it cannot tell for a script
// that had been reloaded.
func (q *inquiry) quote(s *Step) string {
	colon := strings.LastIndexByte(s.Source, ':')
	line, err := strconv.Atoi(s.Source[colon+1:])
	if colon < 0 || err != nil {
		return ""
	}
	file := s.Source[:colon]
	if tick, reloaded := q.reloaded[stem(file)]; reloaded && s.event.Tick >= tick {
		return ""
	}
	text, _ := scenario.Bundle(q.file.Texts).Text(file)
	if lines := strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n"); line >= 1 && line <= len(lines) {
		return strings.TrimSpace(lines[line-1])
	}
	return ""
}

// stem is what a script's name has in common with that of any file that can replace it.
func stem(script string) string {
	return strings.TrimSuffix(strings.ToLower(path.Base(script)), ".lua")
}

// muster counts and places the unit's entities.
func (q *inquiry) muster(frame *cgf.Frame, damage map[cgf.EntityID]cgf.Damage) {
	for _, m := range q.order {
		if q.within(m.Unit, q.unit.ID) {
			q.Start++
			q.fireOf(m.Unit)
		}
	}
	var living, all r2.Vec
	for _, e := range frame.Entities {
		if !q.within(e.Unit, q.unit.ID) {
			continue
		}
		if latest, ok := damage[e.ID]; ok {
			e.Damage = latest
		}
		q.Present++
		q.fireOf(e.Unit).present++
		all = r2.Add(all, geo.Flat(e.Position))
		if !e.Alive() {
			continue
		}
		q.Alive++
		q.fireOf(e.Unit).alive++
		living, q.Speed = r2.Add(living, geo.Flat(e.Position)), q.Speed+r2.Norm(geo.Flat(e.Velocity))
		if e.Damage != cgf.Intact {
			q.Damaged++
		}
	}
	if q.Alive > 0 {
		q.WipedOut = 0 // it was revived
	}
	if q.Present > 0 {
		if q.center = r2.Scale(1/float64(q.Present), all); q.Alive > 0 {
			q.center, q.Speed = r2.Scale(1/float64(q.Alive), living), math.Round(q.Speed/float64(q.Alive)*10)/10
		}
		q.Position = grid(q.file.Map, q.center)
	}
	for _, id := range slices.Sorted(maps.Keys(q.fire)) {
		f := q.fire[id]
		switch {
		case q.Roster.Unit(id).External:
			f.Reason = "it is simulated elsewhere"
		case f.present == 0:
			f.Firing, f.Reason = false, "it is not on the map"
		case f.alive == 0:
			f.Firing, f.Reason = false, "it has nothing left alive"
		}
		q.Fire = append(q.Fire, *f)
	}
}

// listContacts merges what the unit and its subordinates knew: of each enemy the most, and first-hand if any saw it.
func (q *inquiry) listContacts() {
	var best []recording.Contact
	index, unheard := map[cgf.EntityID]int{}, map[cgf.EntityID]bool{}
	for _, c := range q.cast.Contacts(q.unit.Side, q.tick) {
		i, listed := index[c.Enemy]
		switch {
		case !q.within(c.Unit, q.unit.ID):
			unheard[c.Enemy] = true
		case !listed:
			index[c.Enemy], best = len(best), append(best, c)
		case c.Level > best[i].Level || c.Level == best[i].Level && c.Observer != 0 && best[i].Observer == 0:
			c.Since = best[i].Since
			best[i] = c
		}
	}
	for _, c := range best {
		delete(unheard, c.Enemy)
		enemy := q.member(c.Enemy)
		known := Known{
			Enemy: enemy.Name, Level: c.Level.String(), Since: q.seconds(c.Since), Learned: q.seconds(c.Learned),
			Position: grid(q.file.Map, c.Position), SeenBy: q.member(c.Observer).Name, ReportedBy: q.unitName(c.Reporter), at: c.Position,
		}
		switch c.Level {
		case cgf.Recognized:
			known.As = roleName(q.file.Equipment(enemy.Type).Role)
		case cgf.Identified:
			known.As = q.typeName(enemy)
		}
		q.Contacts = append(q.Contacts, known)
	}
	q.Unheard = len(unheard)
}
