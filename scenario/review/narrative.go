package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/terrain/geo"
)

// listed is the most contacts or subordinates that the sentences go through.
const listed = 10

func (q *inquiry) say(format string, args ...any) {
	// Names come from files and from the network, and must not steer a terminal.
	printable := func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}
	q.Sentences = append(q.Sentences, strings.Map(printable, fmt.Sprintf(format, args...)))
}

func at(seconds float64) string {
	return recording.Clock(time.Duration(seconds * float64(time.Second)))
}

// narrate puts the explanation into sentences.
func (q *inquiry) narrate() {
	q.sayWhere()
	if q.External {
		q.say("It is simulated elsewhere, so its orders and what it knew are not recorded.")
	} else {
		q.sayState()
		q.sayOrder()
		if q.Alive > 0 {
			q.sayContacts()
		}
	}
	// Subordinates that are dead or absent have nothing to explain.
	active := slices.DeleteFunc(slices.Clone(q.Fire), func(f Fire) bool { return f.alive == 0 && f.Unit != q.Unit })
	for _, f := range active[:min(len(active), listed)] {
		q.sayFire(f)
	}
	if more := len(active) - listed; more > 0 {
		q.say("Ask about any of its %s by name.", count(more, "other subordinate", "other subordinates"))
	}
	if len(q.Notes) > 0 {
		q.say("Lately:")
	}
	for _, note := range q.Notes {
		q.say("  %s  %s", at(note.Seconds), note.Text)
	}
}

func (q *inquiry) sayWhere() {
	who := fmt.Sprintf("At %s, %s (%s)", at(q.Seconds), q.Unit, q.Side)
	strength := fmt.Sprintf("%d of %d alive", q.Alive, q.Start)
	if q.Damaged > 0 {
		strength += fmt.Sprintf(", %d of them damaged", q.Damaged)
	}
	switch {
	case q.Present == 0:
		q.say("%s was not on the map.", who)
	case q.Alive == 0:
		q.say("%s lay at %s, wiped out at %s. Ask about an earlier time for what it knew.", who, q.Position, at(q.WipedOut))
	case q.Speed < 0.2:
		q.say("%s was halted at %s, with %s.", who, q.Position, strength)
	default:
		q.say("%s was moving at %.0f km/h through %s, with %s.", who, q.Speed*3.6, q.Position, strength)
	}
}

func (q *inquiry) saySource(s *Step) {
	if s.Line != "" {
		q.say("  %s: %s", s.Source, s.Line)
	} else if s.Source != "" {
		q.say("  %s", s.Source)
	}
}

func (q *inquiry) sayState() {
	s := q.State
	switch {
	case s == nil:
		q.say("It had no doctrine or plan under way.")
	case q.Alive == 0 && s.Unit == q.Unit:
		q.say("Its last state was \"%s\", from %s%s.", s.Text, at(s.Seconds), aside(s.Reason))
	case s.Unit != q.Unit:
		q.say("It had no doctrine of its own. Its commander, %s, had been in the state \"%s\" since %s%s.", s.Unit, s.Text, at(s.Seconds), aside(s.Reason))
	default:
		q.say("It had been in the state \"%s\" since %s%s.", s.Text, at(s.Seconds), aside(s.Reason))
	}
	if s != nil {
		q.saySource(s)
	}
	for _, s := range q.Earlier {
		q.say("  Before that, \"%s\" from %s%s.", s.Text, at(s.Seconds), aside(s.Reason))
	}
	if d := q.Decision; d != nil {
		q.say("At %s it chose \"%s\"%s.", at(d.Seconds), d.Text, aside(d.Reason))
		q.saySource(d)
	}
	for _, s := range q.Below[:min(len(q.Below), listed)] {
		q.say("Under it, %s had been in \"%s\" since %s%s.", s.Unit, s.Text, at(s.Seconds), aside(s.Reason))
	}
}

func (q *inquiry) sayOrder() {
	o := q.Order
	if o == nil {
		if len(q.Below) == 0 {
			q.say("It had been given no task.")
		}
		return
	}
	q.say("Its latest order, at %s, was \"%s\"%s.", at(o.Seconds), o.Text, aside(o.Reason))
	q.saySource(o)
	if end := q.Outcome; end != nil && end.event.Kind == cgf.Done {
		q.say("  It finished at %s.", at(end.Seconds))
	} else if end != nil {
		q.say("  It gave up at %s%s.", at(end.Seconds), aside(end.Reason))
	}
}

func (q *inquiry) sayContacts() {
	contacts := slices.Clone(q.Contacts)
	slices.SortStableFunc(contacts, func(a, b Known) int {
		return cmp.Compare(geo.Distance(a.at, q.center), geo.Distance(b.at, q.center))
	})
	if len(contacts) == 0 {
		q.say("It knew of no enemy.")
	} else {
		q.say("It knew of %s:", count(len(contacts), "enemy", "enemies"))
	}
	for _, c := range contacts[:min(len(contacts), listed)] {
		what, how := strings.Replace(c.Level, "ize", "ise", 1)+" as "+c.As, "seen by "+c.SeenBy
		if c.As == "" {
			what = "not yet recognised"
		}
		if c.SeenBy == "" {
			how = "reported by " + cmp.Or(c.ReportedBy, "radio")
		}
		q.say("  %s, %s, %s at %s, %s to the %s.", c.Enemy, what, how, at(c.Learned), distance(geo.Distance(c.at, q.center)), direction(r2.Sub(c.at, q.center)))
	}
	if len(contacts) > listed {
		q.say("  And %s more, further off.", number(len(contacts)-listed))
	}
	if q.Unheard > 0 {
		q.say("Others on its side knew of %s that it did not.", count(q.Unheard, "enemy", "enemies"))
	}
}

func (q *inquiry) sayFire(f Fire) {
	who := f.Unit
	if who == q.Unit {
		who = "It"
	}
	switch {
	case q.External:
		q.say("%s had fired %s.", who, count(f.Shots, "shot", "shots"))
	case f.Firing && (f.Last == nil || f.Last.Seconds < f.Since):
		q.say("%s had been taking aim since %s, because %s.", who, at(f.Since), f.Reason)
	case f.Firing:
		q.say("%s had been firing since %s, because %s.", who, at(f.Since), f.Reason)
	case f.Since > 0 && f.alive > 0:
		q.say("%s was not firing, because %s (since %s).", who, f.Reason, at(f.Since))
	default:
		q.say("%s was not firing, because %s.", who, f.Reason)
	}
	if s := f.Last; s != nil {
		q.say("  %s so far, with %s. The latest was at %s, when %s%s.", count(f.Shots, "shot", "shots"), count(f.Hits, "hit", "hits"),
			at(s.Seconds), q.describeShot(&s.event), aside(s.Reason))
	}
}

const controllerPrefix = "Controller: "

// describe puts an event into a sentence.
func (c *cast) describe(e *cgf.Event) string {
	unit, actor, target := c.unitName(e.Unit), c.member(e.Entity), c.member(e.Target)
	var text string
	switch e.Kind {
	case cgf.Damaged:
		return c.describeDamage(e)
	case cgf.Repaired:
		text = target.Name + " was repaired"
	case cgf.FiredOn:
		text = unit + " came under fire"
	case cgf.AirAttack:
		text = unit + " came under air attack"
	case cgf.Shelled:
		text = unit + " was shelled"
	case cgf.Failed:
		text = unit + " gave up its task, " + e.Text
	case cgf.LowSupplies:
		text = unit + " ran low on " + e.Text
	case cgf.Broken:
		text = unit + " broke"
	case cgf.Rallied:
		text = unit + " rallied"
	case cgf.Succeeded:
		text = unit + " lost its leader, and " + cmp.Or(actor.Name, c.unitName(e.Other)) + " took over"
	case cgf.Eliminated:
		text = unit + " was wiped out"
	case cgf.Transition:
		text = unit + ` went to "` + e.Text + `"`
	case cgf.ScriptError:
		text = "Script error" + aside(unit) + aside(e.Source) + aside(e.Text)
	case cgf.Triggered:
		text = `Trigger "` + e.Text + `" fired`
	case cgf.Objective:
		return `Objective "` + e.Text + `" was ` + e.Reason + "."
	case cgf.Intervention:
		text = controllerPrefix + strings.TrimSuffix(e.Text, ".")
	case cgf.Bookmark:
		text = "Bookmark" + aside(e.Text)
	case cgf.Ended:
		text = "Result" + aside(e.Text)
	default:
		if text = e.Text; unit != "" {
			text = unit + aside(e.Text)
		}
	}
	return text + aside(e.Reason) + "."
}

func (c *cast) describeShot(e *cgf.Event) string {
	text := cmp.Or(c.member(e.Entity).Name, "somebody") + " fired " + c.weaponName(e) + " at " + cmp.Or(c.member(e.Target).Name, "an area")
	if metres, ok := recording.Range(e); ok {
		text += ", " + distance(metres) + " off"
	}
	return text
}

func (c *cast) describeDamage(e *cgf.Event) string {
	victim, killer := c.member(e.Target), c.member(e.Entity)
	text := fmt.Sprintf("%s (%s) was %s", victim.Name, c.typeName(victim), c.fate(victim, e.Damage))
	if e.Shot == 0 {
		return text + aside(e.Reason) + "."
	}
	if e.Entity != 0 {
		text += " by " + killer.Name
	}
	text += " with " + c.weaponName(e)
	if metres, ok := recording.Range(e); ok && e.Entity != 0 {
		text += " at " + distance(metres)
	}
	if fratricide(killer, victim) {
		text += ": fratricide"
	}
	if e.Remote {
		text += " (inferred)"
	}
	return text + "."
}

// fratricide reports whether a shooter and its victim were on the same side, or on allied ones.
func fratricide(shooter, victim *member) bool {
	if shooter.side < 0 || victim.side < 0 {
		return false
	}
	return shooter.side == victim.side || shooter.Force == victim.Force && (shooter.Force == cgf.Friendly || shooter.Force == cgf.Opposing)
}
