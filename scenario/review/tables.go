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
	"github.com/opfor/opfor/terrain/geo"
)

// inferredMark follows credit for damage that another simulator reported without saying who did it.
const inferredMark = "†"

// table is any table of the report.
type table struct {
	Columns []string // one that begins with # holds numbers
	Rows    []row
	Empty   string // said in place of a table without rows
	Note    string
}

type row struct {
	Class string
	Cells []cell
}

type cell struct {
	Text   string
	Detail string  // in small print
	Class  string  // a side's colour, or a warning
	Value  float64 // to sort by, in a column of numbers
	Moment bool    // Value is a time that the map can show
	Indent int
}

// Heading returns the title of a column.
func (t table) Heading(column int) string { return strings.TrimPrefix(t.Columns[column], "#") }

// Numeric reports whether a column holds numbers.
func (t table) Numeric(column int) bool { return strings.HasPrefix(t.Columns[column], "#") }

func (t *table) add(cells ...cell) { t.Rows = append(t.Rows, row{Cells: cells}) }

// partial notes that the table shows only some of its rows, if so.
func (t *table) partial(total int, where string) {
	if total > len(t.Rows) {
		t.Note = strings.TrimSpace(fmt.Sprintf("%s of %s are shown; %s %s", number(len(t.Rows)), number(total), where, t.Note))
	}
}

const inExport = "opfor export lists them all."

var blank = cell{Text: "–", Class: "none", Value: -1}

func text(s string) cell {
	if s == "" {
		return blank
	}
	return cell{Text: s}
}

func amount(n int) cell {
	if n == 0 {
		return cell{Text: "0", Class: "none"}
	}
	return cell{Text: number(n), Value: float64(n)}
}

func share(part, whole int) cell {
	if whole == 0 {
		return blank
	}
	percent := 100 * float64(part) / float64(whole)
	return cell{Text: fmt.Sprintf("%.0f%%", percent), Value: percent}
}

func period(t time.Duration) cell {
	if t < 0 {
		return blank
	}
	return cell{Text: recording.Clock(t), Value: t.Seconds()}
}

func moment(t time.Duration) cell {
	c := period(t)
	c.Moment = t != never
	return c
}

func length(metres float64, known bool) cell {
	if !known {
		return blank
	}
	return cell{Text: distance(metres), Value: metres}
}

func credit(r *record) cell {
	c := amount(r.kills)
	if r.inferred > 0 {
		c.Text += inferredMark
	}
	return c
}

// colour returns the class of a side: its force, and a shade if it is not that force's first.
func (c *cast) colour(side int) string {
	if side < 0 {
		return "other"
	}
	allies := 0
	for _, s := range c.sides[:side] {
		if s.Force == c.sides[side].Force {
			allies++
		}
	}
	return c.sides[side].Force.String() + [...]string{"", "-2", "-3"}[allies%3]
}

func (c *cast) sideCell(side int, name string) cell {
	if side < 0 {
		return text(name)
	}
	return cell{Text: name, Class: "side " + c.colour(side)}
}

func (c *cast) memberCell(m *member) cell {
	who := c.sideCell(m.side, m.Name)
	who.Detail = c.typeName(m)
	return who
}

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

// objectiveList returns the scenario's objectives, and any others that events name.
func (d *debrief) objectiveList() []recording.Objective {
	list := slices.Clone(d.file.Objectives)
	for _, e := range d.objectives {
		if !slices.ContainsFunc(list, func(o recording.Objective) bool { return o.Name == e.Text }) {
			list = append(list, recording.Objective{Name: e.Text})
		}
	}
	return list
}

// verdict returns the last word on an objective, and its time.
func (d *debrief) verdict(objective string) (outcome cell, at time.Duration) {
	for _, e := range slices.Backward(d.objectives) {
		if e.Text == objective {
			word, detail, _ := strings.Cut(e.Reason, ": ")
			outcome = cell{Text: word, Detail: detail, Class: "bad"}
			if strings.HasPrefix(word, "met") {
				outcome.Class = "good"
			}
			return outcome, d.file.Time(e.Tick)
		}
	}
	return cell{Text: "undecided", Class: "none"}, never
}

func (d *debrief) objectivesTable() table {
	t := table{Columns: []string{"Objective", "Side", "Outcome", "#At"}, Empty: "The scenario set no objectives."}
	for _, o := range d.objectiveList() {
		outcome, at := d.verdict(o.Name)
		side := slices.IndexFunc(d.sides, func(s cgf.Side) bool { return s.Name == o.Side })
		t.add(cell{Text: o.Name, Detail: o.Description}, d.sideCell(side, o.Side), outcome, moment(at))
	}
	return t
}

func (d *debrief) fate(r *record) cell {
	switch {
	case !r.present:
		return cell{Text: "never appeared", Class: "none"}
	case r.damage == cgf.Intact:
		return text("intact")
	default:
		return cell{Text: fates[r.damage] + " at " + recording.Clock(r.damaged), Class: "bad"}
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
		t.add(who, sight, moment(r.firstShot), delay, amount(r.shots), amount(r.hits), credit(r), amount(r.struck), exposed, text(strings.Join(lines, ", ")), d.fate(r))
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
		if effect = text(fates[e.Damage]); e.Remote && e.Entity != 0 {
			by.Text += inferredMark
		}
		if fratricide(shooter, victim) {
			effect.Class, effect.Detail = "bad", "fratricide"
		} else if victim.Force == cgf.Neutral {
			effect.Class, effect.Detail = "bad", "neutral"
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
