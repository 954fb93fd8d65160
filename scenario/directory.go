package scenario

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/cgf/strict"
)

// directory finds units by what people call them.
type directory struct {
	sides   []string                // keys, by SideID
	paths   []string                // keys from the side down, by UnitID - 1
	titles  []string                // Side/Name, by UnitID - 1
	endings map[string][]cgf.UnitID // by the key of each ending of a path, and of Side/Name
}

// scope is where a name is used: the key of a unit's path or of a side, or nothing.
type scope struct{ path string }

func (d *directory) scopeOf(id cgf.UnitID) scope { return scope{d.paths[id-1]} }

// find prefers the units nearest to the scope: its subordinates, then its siblings, and so on out to the other sides.
func (d *directory) find(name string, from scope, hint bool) (cgf.UnitID, error) {
	key := KeyOf(name)
	for path := from.path; path != ""; path = path[:max(strings.LastIndex(path, "/"), 0)] {
		if found := d.endings[path+"/"+key]; len(found) == 1 {
			return found[0], nil
		}
	}
	found := d.endings[key]
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		var titles []string
		for _, id := range found[:min(len(found), 3)] {
			titles = append(titles, strconv.Quote(d.titles[id-1]))
		}
		return 0, fmt.Errorf("%d units are called %q; say which, as in %s", len(found), name, strings.Join(titles, " or "))
	case slices.Contains(d.sides, key):
		return 0, fmt.Errorf("%s is a side, where a unit is needed", name)
	}
	var choices []string
	if hint {
		for _, title := range d.titles {
			_, name, _ := strings.Cut(title, "/")
			choices = append(choices, name, title)
		}
	}
	return 0, fmt.Errorf("no unit %q%s", name, problem.Suggest(name, choices))
}

// nameUnits gives each unit a name that is unique in its side, and fills the directory. A template's subordinates, and namesakes
// under different parents, take their parent's name in front.
func (l *loader) nameUnits() {
	d := &directory{endings: make(map[string][]cgf.UnitID, 2*len(l.Units))}
	l.directory = d
	for _, side := range l.Sides {
		d.sides = append(d.sides, KeyOf(side.Name))
	}
	type sideKey struct {
		side cgf.SideID
		key  string
	}
	keys := make([]string, len(l.Units))
	namesakes := make(map[sideKey]int, len(l.Units))
	for i := range l.Units {
		keys[i] = KeyOf(l.Units[i].Name)
		namesakes[sideKey{l.Units[i].Side, keys[i]}]++
	}

	lines := make(map[string]int, len(l.Units)) // by the key of a title
	for i := range l.Units {
		u := &l.Units[i]
		path := d.sides[u.Side] + "/" + keys[i]
		if u.Parent != 0 {
			path = d.paths[u.Parent-1] + "/" + keys[i]
			if l.drafts[i].templated || namesakes[sideKey{u.Side, keys[i]}] > 1 {
				u.Name = l.Unit(u.Parent).Name + "/" + u.Name
			}
		}
		title := l.Sides[u.Side].Name + "/" + u.Name
		d.paths, d.titles = append(d.paths, path), append(d.titles, title)
		for j := range u.Entities {
			if u.Entities[j].Name = u.Name; len(u.Entities) > 1 {
				u.Entities[j].Name += "/" + strconv.Itoa(j+1)
			}
		}

		titleKey := KeyOf(title)
		if first, taken := lines[titleKey]; taken {
			// Below a namesake every name is taken, and only the topmost is worth a word.
			if l.drafts[i].namesake = true; keys[i] != "" && (u.Parent == 0 || !l.draft(u.Parent).namesake) {
				l.reportf(u.Line, "%s: the unit at line %d has the same name; give each its own", u.Name, first)
			}
			continue
		}
		lines[titleKey] = u.Line
		if titleKey != path {
			d.endings[titleKey] = append(d.endings[titleKey], u.ID)
		}
		d.endings[path] = append(d.endings[path], u.ID)
		for id, ending := u.ID, keys[i]; ; ending = keys[id-1] + "/" + ending {
			d.endings[ending] = append(d.endings[ending], u.ID)
			if id = l.Unit(id).Parent; id == 0 {
				break
			}
		}
		if _, name, _ := strings.Cut(titleKey, "/"); !strings.HasSuffix(path, "/"+name) {
			d.endings[name] = append(d.endings[name], u.ID)
		}
	}
}

// findUnit is directory.find while loading.
func (l *loader) findUnit(name string, from scope) (cgf.UnitID, error) {
	id, err := l.directory.find(name, from, l.hinting())
	if err != nil {
		l.hints++
		if l.hinting() && slices.ContainsFunc(l.waiting, func(waiting string) bool { return KeyOf(waiting) == KeyOf(name) }) {
			err = fmt.Errorf("%s is unplaced; give it a position, and remove its unplaced", name)
		}
	}
	return id, err
}

// unit returns the unit that a text names, or reports it and returns 0.
func (l *loader) unit(subject string, name strict.Text, from scope) cgf.UnitID {
	if name.Line == 0 || l.overrun {
		return 0
	}
	id, err := l.findUnit(name.Value, from)
	if err != nil {
		l.reportf(name.Line, "%s: %v", subject, err)
	}
	return id
}

// FindSide returns the side of a name, in any letter case.
func (s *Scenario) FindSide(name string) (cgf.SideID, error) {
	if i := slices.Index(s.directory.sides, KeyOf(name)); i >= 0 {
		return cgf.SideID(i), nil
	}
	if len(s.Sides) == 0 {
		return 0, fmt.Errorf("no side %q; the scenario has none", name)
	}
	names := make([]string, len(s.Sides))
	for i, side := range s.Sides {
		names[i] = side.Name
	}
	return 0, fmt.Errorf("no side %q; the sides are %s", name, strings.Join(names, ", "))
}

// side returns the side that a text names, or reports it.
func (l *loader) side(subject string, name strict.Text) (cgf.SideID, bool) {
	side, err := l.FindSide(name.Value)
	if err != nil && name.Line > 0 && !l.overrun {
		l.reportf(name.Line, "%s: %v", subject, err)
	}
	return side, err == nil
}

// Group is a whole side, or a unit with all below it.
type Group struct {
	Name string
	Side cgf.SideID
	Unit cgf.UnitID // 0 for the whole side

	// The scenario's own units and entities in the group, each from the first up to but not including the end.
	FirstUnit, EndUnit     cgf.UnitID
	FirstEntity, EndEntity cgf.EntityID
}

// FindGroup returns the side of a name, or else the unit.
func (s *Scenario) FindGroup(name string) (Group, error) {
	if side, err := s.FindSide(name); err == nil {
		return s.sideGroup(side), nil
	}
	id, err := s.FindUnit(name)
	if err != nil {
		return Group{}, err
	}
	return s.unitGroup(id), nil
}

func (s *Scenario) unitGroup(id cgf.UnitID) Group {
	u := s.Unit(id)
	return Group{Name: u.Name, Side: u.Side, Unit: id, FirstUnit: id, EndUnit: u.endUnit, FirstEntity: u.firstEntity, EndEntity: u.endEntity}
}

func (s *Scenario) sideGroup(side cgf.SideID) Group {
	bySide := func(u Unit, side int) int { return int(u.Side) - side }
	first, _ := slices.BinarySearchFunc(s.Units, int(side), bySide)
	end, _ := slices.BinarySearchFunc(s.Units, int(side)+1, bySide)
	group := Group{Name: s.Sides[side].Name, Side: side, FirstUnit: cgf.UnitID(first + 1), EndUnit: cgf.UnitID(end + 1)}
	if first < end {
		group.FirstEntity, group.EndEntity = s.Units[first].firstEntity, s.Units[end-1].endEntity
	}
	return group
}

// group returns the side or unit that a text names, or reports it.
func (l *loader) group(subject string, name strict.Text, from scope) (Group, bool) {
	if side, err := l.FindSide(name.Value); err == nil {
		return l.sideGroup(side), true
	}
	if id := l.unit(subject, name, from); id != 0 {
		return l.unitGroup(id), true
	}
	return Group{}, false
}
