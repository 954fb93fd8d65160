package review

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/terrain/geo"
)

// Explanation is why a unit was doing what it was at one time. Times are in seconds from the start.
type Explanation struct {
	Unit     string  `json:"unit"`
	Side     string  `json:"side"`
	Attempt  int     `json:"attempt"`
	Seconds  float64 `json:"seconds"`
	External bool    `json:"external"` // simulated elsewhere, so its reasons are not known

	Start    int     `json:"start"`   // entities, its subordinates' included
	Present  int     `json:"present"` // on the map, wrecks included
	Alive    int     `json:"alive"`
	Damaged  int     `json:"damaged"`
	Position string  `json:"position,omitempty"` // MGRS
	Speed    float64 `json:"speed"`              // metres a second

	State    *Step  `json:"state"`             // its own, or else that of the nearest commander that has one
	Earlier  []Step `json:"earlier,omitempty"` // the few states before, latest first
	Decision *Step  `json:"decision,omitempty"`
	Order    *Step  `json:"order"`
	Outcome  *Step  `json:"outcome,omitempty"` // of that order: done or failed
	Notes    []Step `json:"notes,omitempty"`   // the latest of anything else that bears on it

	Contacts []Known `json:"contacts"`
	Unheard  int     `json:"unheard"` // enemies that only the rest of its side knew of
	Fire     []Fire  `json:"fire"`    // for the unit and each subordinate that has entities

	Sentences []string `json:"sentences"` // all of it in plain words; those that begin with spaces belong to the one before
}

// Step is something that happened to a unit, or that it did.
type Step struct {
	Kind    string  `json:"kind"`
	Unit    string  `json:"unit"`
	Seconds float64 `json:"seconds"`
	Text    string  `json:"text,omitempty"`
	Reason  string  `json:"reason,omitempty"`
	Source  string  `json:"source,omitempty"` // FILE:LINE
	Line    string  `json:"line,omitempty"`   // what that line says

	event cgf.Event
}

// Known is an enemy that the unit knew of, as of when it last learned more about what it was.
type Known struct {
	Enemy      string  `json:"enemy"` // the truth, which the unit may not have known
	Level      string  `json:"level"`
	As         string  `json:"as,omitempty"` // its role once recognised, and its type once identified
	Since      float64 `json:"since"`
	Learned    float64 `json:"learned"`
	Position   string  `json:"position"` // MGRS, as believed
	SeenBy     string  `json:"seen_by,omitempty"`
	ReportedBy string  `json:"reported_by,omitempty"`

	at r2.Vec
}

// Fire is whether a unit was firing, and why.
type Fire struct {
	Unit   string  `json:"unit"`
	Firing bool    `json:"firing"`
	Since  float64 `json:"since"`
	Reason string  `json:"reason"`
	Shots  int     `json:"shots"`
	Hits   int     `json:"hits"`
	Last   *Shot   `json:"last_shot,omitempty"`

	alive, present int
}

// Shot is a round fired.
type Shot struct {
	Seconds float64 `json:"seconds"`
	Shooter string  `json:"shooter"`
	Weapon  string  `json:"weapon"`
	Target  string  `json:"target,omitempty"`
	Range   float64 `json:"range"` // metres
	Reason  string  `json:"reason,omitempty"`

	event cgf.Event
}

// How much of the past an explanation keeps.
const (
	earlierStates = 3
	latestNotes   = 5
)

// inquiry is an explanation in the making.
type inquiry struct {
	*cast
	Explanation
	unit   *cgf.UnitInfo
	tick   cgf.Tick
	center r2.Vec
	fire   map[cgf.UnitID]*Fire
}

// Explain says why a unit was doing what it was at a time. It is named as in the scenario, with its superiors or side before it if
// need be ("A Coy/1 Plt"), or by the name or marking of one of its entities.
func Explain(a *recording.Attempt, name string, at time.Duration) (*Explanation, error) {
	q := &inquiry{cast: newCast(a), fire: map[cgf.UnitID]*Fire{}}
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

func (c *cast) findUnit(name string) (*cgf.UnitInfo, error) {
	// Names as typed come first; then letter case, spaces and punctuation make no difference.
	for _, fold := range []func(string) string{strings.TrimSpace, problem.Fold} {
		var found []cgf.UnitID
		want := fold(name)
		for _, u := range c.Roster.Units {
			if fold(u.Name) == want || fold(c.unitName(u.ID)) == want || strings.Contains(name, "/") && c.hasPath(&u, want, fold) {
				found = append(found, u.ID)
			}
		}
		for _, m := range c.order {
			if len(found) == 0 && want != "" && (fold(m.Name) == want || fold(m.Marking) == want) {
				if c.unit(m.Unit) == nil {
					return nil, fmt.Errorf("%q came from another simulator and is in no unit, so its reasons are not recorded", name)
				}
				found = append(found, m.Unit)
			}
		}
		if len(found) == 1 {
			return c.unit(found[0]), nil
		}
		if len(found) > 1 {
			return nil, fmt.Errorf("%q could be any of %d units; name one, such as %q or %q", name, len(found), c.unitName(found[0]), c.unitName(found[1]))
		}
	}
	names := c.unitNames[1:]
	hint := problem.Suggest(name, names)
	if hint == "" && len(names) > 0 {
		const listed = 12
		if hint = "; the units are " + strings.Join(names[:min(len(names), listed)], ", "); len(names) > listed {
			hint += " and " + number(len(names)-listed) + " more"
		}
	}
	return nil, fmt.Errorf("no unit %q%s", name, hint)
}

// hasPath reports whether a unit is meant by its name after those of its superiors or its side.
func (c *cast) hasPath(u *cgf.UnitInfo, want string, fold func(string) string) bool {
	for full := ""; u != nil; u = c.unit(u.Parent) {
		if full = strings.TrimSuffix(u.Name+"/"+full, "/"); fold(full) == want || fold(c.sideName(int(u.Side))+"/"+full) == want {
			return true
		}
	}
	return false
}

func (c *cast) seconds(tick cgf.Tick) float64 {
	return float64(c.file.Time(tick)) / float64(time.Second)
}

// recall goes through the events so far. It returns the latest damage of entities, which frames show only at their next sample.
func (q *inquiry) recall() map[cgf.EntityID]cgf.Damage {
	damage := map[cgf.EntityID]cgf.Damage{}
	states := map[cgf.UnitID][]Step{}
	for e := range q.Events(0, q.tick) {
		own := e.Unit == q.unit.ID
		if e.Kind == cgf.Transition && q.within(q.unit.ID, e.Unit) {
			states[e.Unit] = keepLatest(states[e.Unit], q.step(e), earlierStates+1)
		}
		if !q.within(e.Unit, q.unit.ID) {
			continue
		}
		switch e.Kind {
		case cgf.Stance, cgf.Fired, cgf.Detonated:
			q.noteFire(e)
		case cgf.Damaged, cgf.Repaired:
			damage[e.Target] = e.Damage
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
	for _, s := range []*Step{q.State, q.Decision, q.Order} {
		if s != nil {
			s.Line = q.quote(s.Source)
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
		f.Last = &Shot{q.seconds(e.Tick), q.member(e.Entity).Name, q.weaponName(e), q.member(e.Target).Name, float64(int(metres + 0.5)), e.Reason, *e}
	case e.Result == cgf.Hit:
		f.Hits++
	}
}

// quote returns the line that FILE:LINE names, if the recording has just one such file and no script was reloaded.
func (q *inquiry) quote(source string) string {
	colon := strings.LastIndexByte(source, ':')
	line, err := strconv.Atoi(source[colon+1:])
	if colon < 0 || err != nil {
		return ""
	}
	text, ok := q.file.Texts[source[:colon]]
	if !ok {
		for name, candidate := range q.file.Texts {
			if path.Base(name) == path.Base(source[:colon]) {
				if text != "" {
					return ""
				}
				text = candidate
			}
		}
	}
	if lines := strings.Split(text, "\n"); line >= 1 && line <= len(lines) {
		return strings.TrimSpace(lines[line-1])
	}
	return ""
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
	if q.Present > 0 {
		if q.center = r2.Scale(1/float64(q.Present), all); q.Alive > 0 {
			q.center, q.Speed = r2.Scale(1/float64(q.Alive), living), float64(int(q.Speed/float64(q.Alive)*10+0.5))/10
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
			known.As = q.file.Equipment(enemy.Type).Role.String()
		case cgf.Identified:
			known.As = q.typeName(enemy)
		}
		q.Explanation.Contacts = append(q.Explanation.Contacts, known)
	}
	q.Unheard = len(unheard)
}
