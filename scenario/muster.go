package scenario

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/cgf/problem"
)

// The limits of an order of battle.
const (
	MaxSides    = math.MaxUint8
	MaxUnits    = 500_000
	MaxEntities = 1_000_000
	MaxName     = 100 // characters, for a side or a unit
)

// draft is what loading needs to know about a unit, besides what the scenario keeps.
type draft struct {
	entry     *UnitEntry // blank for a template's subordinate that the author left alone
	written   string     // its name in its entry, or else in its template
	settings  Settings   // with those handed down
	external  *ExternalEntry
	templated bool // a template's subordinate
	aboard    bool // its template has it mounted
	carried   bool // it is meant to start mounted, and needs no position
	laidOut   bool // it has no position of its own
	atLine    int  // of the position that it has, or is laid out from
	namesake  bool // its name is taken
	faulty    bool // it or a unit below lacks members, through a mistake that has been reported
}

func (l *loader) draft(id cgf.UnitID) *draft { return &l.drafts[id-1] }

// leader returns the equipment of a unit's first member, or nil if it has only subordinates.
func (s *Scenario) leader(u *Unit) *catalog.Equipment {
	if len(u.Entities) == 0 {
		return nil
	}
	return s.Catalog.Equipment[u.Entities[0].Type]
}

// subordinates returns the units directly below one.
func (s *Scenario) subordinates(u *Unit) (below []*Unit) {
	for id := u.ID + 1; id < u.endUnit; id = s.Unit(id).endUnit {
		below = append(below, s.Unit(id))
	}
	return below
}

// muster writes out the order of battle, and numbers its units and entities.
func (l *loader) muster(sides []SideEntry) {
	if len(sides) > MaxSides {
		l.reportf(sides[MaxSides].Line(), "more than the limit of %d sides", MaxSides)
		sides = sides[:MaxSides]
	}
	names := l.register("side")
	for i := range sides {
		side := &sides[i]
		side.Name = l.shorten(side.Name, side.Line())
		names.add(side.Name, side.Line())
		l.Sides = append(l.Sides, cgf.Side{Name: side.Name, Force: side.Force})
		for j := range side.Units {
			if !l.enlist(&side.Units[j], nil, cgf.UnitInfo{Side: cgf.SideID(i)}, draft{settings: side.Settings}) {
				l.reportf(side.Units[j].Line(), "%s: past the limit of %d entities or %d units", side.Units[j].Name, MaxEntities, MaxUnits)
				l.Units, l.drafts, l.overrun = nil, nil, true
				return
			}
		}
	}
}

// shorten refuses a name past the limit, and cuts it, since every entity below would repeat it.
func (l *loader) shorten(name string, line int) string {
	if len(name) <= MaxName {
		return name
	}
	cut := fmt.Sprintf("%.*s", MaxName, name)
	if cut != name {
		l.reportf(line, "%.20s...: the name is longer than the limit of %d characters", name, MaxName)
	}
	return cut
}

var blankEntry UnitEntry

// enlist adds a unit and all below it, from its entry, from its place in a template or from both. It is false past the limits.
func (l *loader) enlist(entry *UnitEntry, slot *catalog.Subordinate, info cgf.UnitInfo, above draft) bool {
	d := draft{entry: entry, settings: entry.over(above.settings), external: cmp.Or(entry.External, above.external)}
	line := entry.Line()
	var makeup catalog.Template
	if info.Name = entry.Name; slot != nil {
		makeup, info.Name, d.templated, d.aboard = slot.Template, slot.Name, true, slot.Mounted
		line = cmp.Or(line, l.Unit(info.Parent).Line)
	}
	d.written, info.Name = cmp.Or(entry.Name, info.Name), l.shorten(info.Name, line)
	if entry != &blankEntry {
		makeup, d.faulty = l.compose(entry, makeup)
	}
	if l.Entities+len(makeup.Members) > MaxEntities || len(l.Units) == MaxUnits {
		return false
	}

	info.ID, info.Echelon = cgf.UnitID(len(l.Units)+1), cmp.Or(entry.Echelon, makeup.Echelon)
	info.External = d.external != nil && (d.external.Enabled == nil || *d.external.Enabled)
	unit := Unit{UnitSpec: cgf.UnitSpec{UnitInfo: info}, Line: line, firstEntity: cgf.EntityID(l.Entities + 1)}
	unit.Provenance, unit.DIS = entry.Provenance, entry.DIS
	unit.Entities = make([]cgf.EntityInfo, len(makeup.Members))
	for i, equipment := range makeup.Members {
		l.Entities++
		unit.Entities[i] = cgf.EntityInfo{ID: cgf.EntityID(l.Entities), Unit: info.ID, Type: equipment.ID, Force: l.Sides[info.Side].Force}
	}
	d.settings.apply(&unit.UnitSpec, l.leader(&unit))
	l.checkSuits(entry, l.leader(&unit), len(makeup.Units)+len(entry.Units) > 0)
	l.Units, l.drafts = append(l.Units, unit), append(l.drafts, d)

	if !l.enlistBelow(entry, makeup.Units, cgf.UnitInfo{Parent: info.ID, Side: info.Side}, d) {
		return false
	}
	u := l.Unit(info.ID)
	u.endUnit, u.endEntity = cgf.UnitID(len(l.Units)+1), cgf.EntityID(l.Entities+1)
	if u.endEntity == u.firstEntity && u.endUnit == u.ID+1 && !d.faulty {
		l.reportf(line, "%s: give it a type, or units below it%s", info.Name, l.suggestSlot(info, above))
		l.draft(u.ID).faulty = true
	}
	if l.draft(u.ID).faulty && info.Parent != 0 {
		l.draft(info.Parent).faulty = true
	}
	if u.Echelon == catalog.NoEchelon {
		u.Echelon = l.guessEchelon(u)
	}
	return true
}

// compose returns what an entry is made of. What it does not say comes from its place in a template.
func (l *loader) compose(entry *UnitEntry, slot catalog.Template) (makeup catalog.Template, faulty bool) {
	written := entry.Makeup
	if markings := markingsOf(entry); written.Count == nil && len(written.Members) == 0 && len(markings) > 1 && l.Catalog.Find(written.Type.Value) != nil {
		written.Count = new(uint16(min(len(markings), math.MaxUint16)))
	}
	if written.Type.Line == 0 && written.Count != nil && len(slot.Members) > 0 {
		written.Type.Value, written.Type.Line = slot.Members[0].Name, entry.LineOf("count")
	}
	makeup = l.Catalog.Compose(written, func(line int, message string) {
		l.reportf(cmp.Or(line, entry.Line()), "%s: %s", entry.Name, message)
		faulty = true
	})
	makeup.Echelon = cmp.Or(makeup.Echelon, slot.Echelon)
	if written.Type.Line == 0 {
		makeup.Members = slices.Concat(slot.Members, makeup.Members)
	}
	if l.Catalog.FindTemplate(written.Type.Value) == nil {
		makeup.Units = slot.Units
	}
	return makeup, faulty || entry.Flawed && len(makeup.Members)+len(makeup.Units) == 0
}

// enlistBelow adds a template's subordinates, each with the entry of its name if there is one, and then the other entries.
func (l *loader) enlistBelow(entry *UnitEntry, slots []catalog.Subordinate, info cgf.UnitInfo, above draft) bool {
	used := make([]bool, len(entry.Units))
	byName := map[string]int{}
	for j := len(entry.Units) - 1; j >= 0 && len(slots) > 0; j-- {
		byName[KeyOf(entry.Units[j].Name)] = j
	}
	for i := range slots {
		sub := &blankEntry
		if j, ok := byName[KeyOf(slots[i].Name)]; ok {
			sub, used[j] = &entry.Units[j], true
		}
		if !l.enlist(sub, &slots[i], info, above) {
			return false
		}
	}
	for j := range entry.Units {
		sub := &entry.Units[j]
		// If the template's name is wrong, there is no telling what an entry meant to add to.
		if orphan := above.faulty && sub.Type.Line == 0 && len(sub.Units) == 0; orphan {
			sub.Flawed = true
		}
		if !used[j] && !l.enlist(sub, nil, info, above) {
			return false
		}
	}
	return true
}

// suggestSlot offers the template's subordinate that an empty entry may have meant to add to.
func (l *loader) suggestSlot(info cgf.UnitInfo, above draft) string {
	if above.entry == nil || !l.hinting() {
		return ""
	}
	l.hints++
	var names []string
	for id := info.Parent + 1; id < info.ID; id = l.Unit(id).endUnit {
		if l.draft(id).templated {
			names = append(names, l.Unit(id).Name)
		}
	}
	return problem.Suggest(info.Name, names)
}

// checkSuits refuses a setting that a unit is given outright, and that could mean nothing to it or to any below it.
func (l *loader) checkSuits(entry *UnitEntry, leader *catalog.Equipment, hasSubordinates bool) {
	if leader == nil {
		return
	}
	if entry.Altitude != nil && *entry.Altitude == 0 && leader.Motion == catalog.FixedWing {
		l.reportf(entry.LineOf("altitude"), "%s: %s starts in flight; give an altitude above 0", entry.Name, leader.Name)
	}
	if hasSubordinates {
		return
	}
	if entry.Posture != nil && !suits(*entry.Posture, leader) {
		l.reportf(entry.LineOf("posture"), "%s: %s cannot be %s", entry.Name, leader.Name, entry.Posture)
	}
	if entry.Altitude != nil && leader.Domain() != catalog.Air {
		l.reportf(entry.LineOf("altitude"), "%s: %s does not fly, and has no altitude", entry.Name, leader.Name)
	}
}

// guessEchelon gives a unit the size that its map symbol should show.
func (l *loader) guessEchelon(u *Unit) catalog.Echelon {
	echelon, count := catalog.NoEchelon, len(u.Entities)
	switch leader := l.leader(u); {
	case count < 2:
	case leader.Motion == catalog.Foot && count <= 4:
		echelon = catalog.Team
	case leader.Motion == catalog.Foot && count <= 15:
		echelon = catalog.Squad
	case count == 2:
		echelon = catalog.Section
	case count <= 6 || leader.Motion == catalog.Foot && count <= 50:
		echelon = catalog.Platoon
	default:
		echelon = catalog.Company
	}
	for _, sub := range l.subordinates(u) {
		echelon = max(echelon, catalog.Platoon, min(sub.Echelon+1, catalog.Division))
	}
	return echelon
}
