package review

import (
	"fmt"
	"slices"
	"time"

	"github.com/opfor/opfor/cgf"
)

// comparison sets attempts side by side, a column each. Sides, objectives and crews are matched by name.
type comparison struct {
	Outcome, Crews table
}

// ledger builds a table whose rows are named, and whose columns are filled one attempt at a time.
type ledger struct {
	table
	rows map[string]int
}

func newLedger(first string, titles []string) *ledger {
	return &ledger{table{Columns: append([]string{first}, titles...)}, map[string]int{}}
}

func (l *ledger) set(name cell, attempt int, value cell) {
	key := name.Text + "\x00" + name.Class
	if _, ok := l.rows[key]; !ok {
		l.rows[key] = len(l.Rows)
		l.add(append([]cell{name}, slices.Repeat([]cell{blank}, len(l.Columns)-1)...)...)
	}
	value.Moment = false // it belongs to no one map
	l.Rows[l.rows[key]].Cells[1+attempt] = value
}

func compare(debriefs []*debrief, sections []section) *comparison {
	var titles []string
	for _, s := range sections {
		titles = append(titles, s.Title)
	}
	outcome, crews := newLedger("", titles), newLedger("Crew", titles)
	for i, d := range debriefs {
		s := &sections[i]
		outcome.set(text("Began"), i, text(s.Began))
		outcome.set(text("Result"), i, cell{Text: s.Result, Detail: s.Reason})
		outcome.set(text("Length"), i, period(d.end))
		for _, o := range d.file.Objectives {
			verdict, at := d.verdict(o.Name)
			if verdict.Detail = ""; at != never {
				verdict.Text += " at " + period(at).Text
			}
			outcome.set(text("Objective: "+o.Name), i, verdict)
		}
		for side, sum := range d.sideTotals() {
			if sum.start == 0 {
				continue
			}
			name := func(what string) cell { return d.sideCell(side, d.sideName(side)+": "+what) }
			outcome.set(name("destroyed"), i, text(fmt.Sprintf("%s of %s", number(sum.destroyed), number(sum.start))))
			outcome.set(name("first shot"), i, period(d.accounts[side].firstShot))
			outcome.set(name("hits"), i, text(number(sum.hits)+" from "+count(sum.shots, "shot", "shots")))
		}
		outcome.set(text("Fratricide"), i, amount(s.Incidents))
		outcome.set(text("Interventions"), i, amount(d.entries[control].total))
		for _, c := range d.crews {
			crews.set(d.memberCell(c.member), i, d.crewSummary(c))
		}
	}
	return &comparison{outcome.table, crews.table}
}

func (d *debrief) crewSummary(c *crew) cell {
	r := d.record(c.member)
	summary := d.fateCell(c.member)
	if !r.present {
		return summary
	}
	if r.damage == cgf.Intact {
		summary.Class = "good"
	}
	summary.Detail = "did not fire"
	if r.shots > 0 {
		summary.Detail = fmt.Sprintf("fired at %s, %d of %d hit, killed %s", period(r.firstShot).Text, r.hits, r.shots, credit(r).Text)
	}
	if c.exposed >= time.Second {
		summary.Detail += "; exposed " + period(c.exposed).Text
	}
	return summary
}
