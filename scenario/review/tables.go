package review

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/scenario/recording"
)

func (d *debrief) sidesTable() table {
	t := table{Columns: []string{"Side", "#Took part", "#Destroyed", "#Damaged", "#Intact", "#Losses", "#First contact", "#First shot", "#First loss",
		"#Shots", "#Hits", "#Kills"}, Empty: "Nobody took part."}
	for side, sum := range d.sideTotals() {
		if a := &d.accounts[side]; sum.start > 0 {
			t.add(d.sideCell(side, d.sideName(side)), amount(sum.start), amount(sum.destroyed), amount(sum.damaged), amount(sum.start-sum.destroyed-sum.damaged),
				share(sum.destroyed, sum.start), moment(a.firstContact), moment(a.firstShot), moment(a.firstLoss), amount(sum.shots), amount(sum.hits), credit(&sum.record))
		}
	}
	return t
}

// verdict returns the last word on an objective, and its time.
func (d *debrief) verdict(objective string) (outcome cell, at time.Duration) {
	r := d.objectives[objective]
	if r == nil {
		return cell{Text: "undecided", Class: "none"}, never
	}
	word, detail, _ := strings.Cut(r.Reason, ": ")
	if outcome = (cell{Text: word, Detail: detail, Class: "bad"}); word == "met" {
		outcome.Class = "good"
	}
	return outcome, d.file.Time(r.Tick)
}

func (d *debrief) objectivesTable() table {
	t := table{Columns: []string{"Objective", "Side", "Outcome", "#At"}, Empty: "The scenario set no objectives."}
	for _, o := range d.file.Objectives {
		outcome, at := d.verdict(o.Name)
		side := slices.IndexFunc(d.sides, func(s cgf.Side) bool { return s.Name == o.Side })
		t.add(cell{Text: o.Name, Detail: o.Description}, d.sideCell(side, o.Side), outcome, moment(at))
	}
	return t
}

func (d *debrief) fateCell(m *member) cell {
	switch r := d.record(m); {
	case !r.present:
		return cell{Text: "never appeared", Class: "none"}
	case r.damage == cgf.Intact:
		return text(d.fate(m, r.damage))
	default:
		return cell{Text: d.fate(m, r.damage) + " at " + recording.Clock(r.damaged), Class: "bad"}
	}
}

func (d *debrief) crewsTable(sighted bool) table {
	t := table{Columns: []string{"Crew", "#First sight line", "#First shot", "#Sight to shot", "#Shots", "#Hits", "#Kills", "#Hits taken", "#Time exposed",
		"Lines crossed", "Fate"}, Empty: "There were no crews."}
	for _, c := range d.crews {
		r := d.record(c.member)
		who, sight, delay, exposed := d.memberCell(c.member), moment(c.firstSight), blank, blank
		if d.trainees && c.Marking != c.Name && c.Marking != "" {
			who.Detail = c.Marking + ", " + who.Detail
		}
		if c.firstSight != never {
			if sight.Detail = d.member(c.firstEnemy).Name; r.firstShot != never {
				delay = period(r.firstShot - c.firstSight)
			}
		}
		if sighted && r.present {
			exposed = period(c.exposed)
		}
		slices.SortStableFunc(c.crossings, func(a, b crossing) int { return cmp.Compare(a.time, b.time) })
		var lines []string
		for _, x := range c.crossings {
			lines = append(lines, strings.ReplaceAll(x.line+" "+recording.Clock(x.time), " ", "\u00a0"))
		}
		t.add(who, sight, moment(r.firstShot), delay, amount(r.shots), amount(r.hits), credit(r), amount(r.struck), exposed, text(strings.Join(lines, ", ")), d.fateCell(c.member))
	}
	t.Note = fmt.Sprintf("A sight line is a clear line over the ground, woods and buildings to a living enemy within %s, whether or not the crew noticed it. "+
		"A crew is exposed while such a line runs to an enemy that is in range to harm it. Smoke and darkness are not counted. Both are judged every %.0f s.",
		distance(sightRange), d.interval.Seconds())
	if !sighted {
		t.Note = "Sight lines cannot be judged, because the recording has lost its terrain."
	}
	if len(d.crews) == mostRows {
		t.Note = "Only the first " + number(mostRows) + " crews are shown. " + t.Note
	}
	return t
}

// unitsTable goes as far down the order of battle as fits.
func (d *debrief) unitsTable() table {
	totals, below := make([]total, len(d.Roster.Units)+1), make([][]cgf.UnitID, len(d.Roster.Units)+1)
	for _, m := range d.order {
		for u := d.unit(m.Unit); u != nil; u = d.unit(u.Parent) {
			totals[u.ID].add(d.record(m))
		}
	}
	fielded := 0
	for _, u := range d.Roster.Units {
		if totals[u.ID].start > 0 {
			below[u.Parent], fielded = append(below[u.Parent], u.ID), fielded+1
		}
	}
	depth := 0
	for level, rows := below[0], len(below[0]); len(level) > 0; depth++ {
		var next []cgf.UnitID
		for _, id := range level {
			next = append(next, below[id]...)
		}
		if level, rows = next, rows+len(next); rows > mostRows {
			break
		}
	}
	t := table{Columns: []string{"Unit", "#Took part", "#Destroyed", "#Damaged", "#Losses", "#Shots", "#Hits", "#Kills"}, Empty: "There were no units."}
	var list func(parent cgf.UnitID, indent int)
	list = func(parent cgf.UnitID, indent int) {
		for _, id := range below[parent] {
			if indent > depth || len(t.Rows) == mostRows {
				return
			}
			u, sum := d.unit(id), &totals[id]
			name := d.sideCell(int(u.Side), u.Name)
			name.Indent = indent
			t.add(name, amount(sum.start), amount(sum.destroyed), amount(sum.damaged), share(sum.destroyed, sum.start), amount(sum.shots), amount(sum.hits), credit(&sum.record))
			list(id, indent+1)
		}
	}
	list(0, 0)
	t.partial(fielded, "each includes its subordinates.")
	return t
}

func (d *debrief) ammunitionTable() table {
	carried := map[load]int{}
	for _, m := range d.order {
		if d.record(m).present {
			for _, mount := range d.file.Equipment(m.Type).Weapons {
				carried[load{m.side, mount.Weapon.ID}] += mount.Rounds
			}
		}
	}
	t := table{Columns: []string{"Side", "Weapon", "#Shots", "#Rounds", "#Of a full load", "#Hits", "#Hit rate", "#Kills"}, Empty: "Nobody fired.",
		Note: "A shot is one round or one burst. A full load is what the side's equipment carries, without resupply."}
	for _, l := range slices.SortedFunc(maps.Keys(d.ammunition), func(a, b load) int {
		return cmp.Or(cmp.Compare(uint(a.side), uint(b.side)), cmp.Compare(a.weapon, b.weapon))
	}) {
		r, weapon := d.ammunition[l], d.file.Weapon(l.weapon)
		hits, rate := amount(r.hits), share(r.hits, r.shots)
		if weapon.Fire == catalog.Indirect && r.hits == 0 {
			hits, rate = blank, blank
		}
		t.add(d.sideCell(l.side, d.sideName(l.side)), text(weapon.Name), amount(r.shots), amount(r.shots*max(weapon.Burst, 1)), share(r.shots, carried[l]), hits, rate, credit(r))
	}
	return t
}

var topicNames = [topics]string{milestone: "Milestones", control: "Controller", fault: "Alerts", loss: "Losses", conduct: "Units' actions"}

// timelineTable fills up with the most important topics first.
func (d *debrief) timelineTable() table {
	var entries []entry
	offered := 0
	for _, s := range d.entries {
		kept := s.items
		if room := mostRows - len(entries); len(kept) > room {
			kept = nil
			for i := range room {
				kept = append(kept, s.items[i*len(s.items)/room])
			}
		}
		entries, offered = append(entries, kept...), offered+s.total
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.order, b.order) })
	t := table{Columns: []string{"#At", "Side", "What happened"}, Empty: "Nothing happened."}
	for _, e := range entries {
		t.Rows = append(t.Rows, row{fmt.Sprint("topic-", e.topic), []cell{moment(e.time), d.sideCell(e.side, d.sideName(e.side)), text(e.text)}})
	}
	t.partial(offered, inExport)
	return t
}

func (d *debrief) interventionsTable() table {
	t := table{Columns: []string{"#At", "What the controller did"}, Empty: "None: the controller did not step in."}
	for _, e := range d.entries[control].items {
		t.add(moment(e.time), text(strings.TrimPrefix(e.text, controllerPrefix)))
	}
	t.partial(d.entries[control].total, inExport)
	return t
}
