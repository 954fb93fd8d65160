package review

import (
	"cmp"
	"slices"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/terrain/geo"
)

// engagementsTable sums up the kills by who and what.
func (d *debrief) engagementsTable() table {
	type pairing struct {
		side, victimSide int
		killer, victim   string
		weapon           string
	}
	type outcome struct {
		record
		damaged int
		ranges  []float64
	}
	outcomes := map[pairing]*outcome{}
	var pairings []pairing
	for i := range d.kills {
		e := &d.kills[i]
		killer, victim := d.member(e.Entity), d.member(e.Target)
		p := pairing{killer.side, victim.side, d.typeName(killer), d.typeName(victim), d.cause(e)}
		if outcomes[p] == nil {
			outcomes[p], pairings = &outcome{}, append(pairings, p)
		}
		o := outcomes[p]
		if e.Damage != cgf.Destroyed {
			o.damaged++
		} else if o.kills++; e.Remote && e.Shot != 0 {
			o.inferred++
		}
		if metres, ok := recording.Range(e); ok && e.Entity != 0 {
			o.ranges = append(o.ranges, metres)
		}
	}
	slices.SortStableFunc(pairings, func(a, b pairing) int {
		return cmp.Or(cmp.Compare(uint(a.side), uint(b.side)), cmp.Compare(outcomes[b].kills, outcomes[a].kills))
	})
	t := table{Columns: []string{"Killer", "With", "Victim", "#Destroyed", "#Damaged", "#Nearest", "#Median range", "#Furthest"}, Empty: "Nobody was harmed."}
	for _, p := range pairings[:min(len(pairings), mostRows)] {
		o := outcomes[p]
		nearest, median, furthest := blank, blank, blank
		if n := len(o.ranges); n > 0 {
			slices.Sort(o.ranges)
			nearest, median, furthest = length(o.ranges[0], true), length((o.ranges[(n-1)/2]+o.ranges[n/2])/2, true), length(o.ranges[n-1], true)
		}
		t.add(d.sideCell(p.side, p.killer), text(p.weapon), d.sideCell(p.victimSide, p.victim), credit(&o.record), amount(o.damaged), nearest, median, furthest)
	}
	t.partial(len(pairings), inExport)
	return t
}

func (d *debrief) cause(e *cgf.Event) string {
	return cmp.Or(d.weaponName(e), e.Reason, "cause unknown")
}

var blowColumns = []string{"#At", "Shooter", "With", "#Range", "Victim", "Effect", "Where"}

// blow is the row of a hit or of damage.
func (d *debrief) blow(e *cgf.Event) row {
	shooter, victim := d.member(e.Entity), d.member(e.Target)
	by, effect := d.memberCell(shooter), text("hit")
	if e.Kind == cgf.Damaged {
		if effect = text(d.fate(victim, e.Damage)); e.Remote && e.Entity != 0 {
			by.Text += inferredMark
		}
		if fratricide(shooter, victim) {
			effect.Class, effect.Detail = "bad", "fratricide"
		} else if victim.Force == cgf.Neutral {
			effect.Class, effect.Detail = "bad", "neutral"
		} else if d.record(victim).aboard {
			effect.Detail = "as a passenger"
		}
	}
	metres, ranged := recording.Range(e)
	return row{Cells: []cell{moment(d.file.Time(e.Tick)), by, text(d.cause(e)), length(metres, ranged && e.Entity != 0), d.memberCell(victim), effect,
		text(grid(d.file.Map, geo.Flat(e.At)))}}
}

// killsTable puts the crews' own kills and losses first in line, if there is no room for all.
func (d *debrief) killsTable() table {
	t := table{Columns: blowColumns}
	isCrew := map[cgf.EntityID]bool{}
	for _, c := range d.crews {
		isCrew[c.ID] = d.trainees
	}
	theirs := func(e *cgf.Event) bool { return isCrew[e.Entity] || isCrew[e.Target] }
	room := mostRows
	for i := range d.kills {
		if theirs(&d.kills[i]) {
			room--
		}
	}
	for i := range d.kills {
		if e := &d.kills[i]; len(t.Rows) < mostRows && (theirs(e) || room > 0) {
			if t.Rows = append(t.Rows, d.blow(e)); !theirs(e) {
				room--
			}
		}
	}
	t.partial(len(d.kills), inExport)
	return t
}

// fratricideTable has the damage done to friends, and the hits on them that did none. It also returns how many there were.
func (d *debrief) fratricideTable() (table, int) {
	var blows []cgf.Event
	harmful := map[cgf.ShotID]bool{}
	for _, e := range d.kills {
		if fratricide(d.member(e.Entity), d.member(e.Target)) {
			blows, harmful[e.Shot] = append(blows, e), true
		}
	}
	for _, e := range d.friendly.items {
		if !harmful[e.Shot] {
			blows = append(blows, e)
		}
	}
	slices.SortStableFunc(blows, func(a, b cgf.Event) int { return cmp.Compare(a.Tick, b.Tick) })
	t := table{Columns: blowColumns, Empty: "None: nobody hit or harmed their own side."}
	for i := range blows[:min(len(blows), mostRows)] {
		t.Rows = append(t.Rows, d.blow(&blows[i]))
	}
	incidents := max(len(blows), d.friendly.total)
	t.partial(incidents, inExport)
	return t, incidents
}
