package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/scenario/recording"
)

// cast names the sides, units and entities of an attempt. It answers for any ID, as a damaged roster may lack some.
type cast struct {
	*recording.Attempt
	file      *recording.Reader
	sides     []cgf.Side // the roster's, then those made up for visitors
	members   map[cgf.EntityID]*member
	order     []*member // as in the roster
	unitNames []string  // by ID; one that is not unique has its parent's or side's before it
}

// member is an entity with its side.
type member struct {
	cgf.EntityInfo
	side  int // in cast.sides; -1 if the roster does not have the entity
	index int // in cast.order
}

func newCast(a *recording.Attempt) *cast {
	c := &cast{Attempt: a, file: a.Recording(), sides: slices.Clone(a.Roster.Sides), members: map[cgf.EntityID]*member{}}
	namesakes := map[string]int{}
	for _, u := range a.Roster.Units {
		namesakes[u.Name]++
	}
	c.unitNames = make([]string, len(a.Roster.Units)+1)
	for _, u := range a.Roster.Units {
		if c.unitNames[u.ID] = u.Name; namesakes[u.Name] > 1 {
			c.unitNames[u.ID] = cmp.Or(c.unitNames[u.Parent], c.sides[u.Side].Name) + "/" + u.Name
		}
	}
	clear(namesakes)
	for _, e := range a.Roster.Entities {
		namesakes[e.Name]++
	}
	for _, e := range a.Roster.Entities {
		m := &member{EntityInfo: e, index: len(c.order)}
		u := c.unit(e.Unit)
		if u != nil {
			m.side = int(u.Side)
		} else {
			m.side = c.visitorSide(e.Force)
		}
		switch {
		case e.Name != "" && namesakes[e.Name] == 1:
		case u != nil && c.unitNames[u.ID] != u.Name && strings.HasPrefix(e.Name, u.Name+"/"):
			m.Name = c.unitNames[u.ID] + e.Name[len(u.Name):]
		default:
			m.Name = fmt.Sprintf("%s #%d", cmp.Or(e.Name, "entity"), e.ID%cgf.FirstVisitor)
		}
		c.members[e.ID], c.order = m, append(c.order, m)
	}
	return c
}

// visitorSide returns the side of entities that the scenario does not name: its only one of their force, or else one of their own.
func (c *cast) visitorSide(force cgf.Force) int {
	var same []int
	for i, side := range c.sides {
		if side.Force == force {
			same = append(same, i)
		}
	}
	if n := len(same); n == 1 || n > 1 && same[n-1] >= len(c.Roster.Sides) {
		return same[n-1]
	}
	c.sides = append(c.sides, cgf.Side{Name: "Visitors (" + force.String() + ")", Force: force})
	return len(c.sides) - 1
}

// unit returns a unit's entry, or nil.
func (c *cast) unit(id cgf.UnitID) *cgf.UnitInfo {
	if id == 0 || int(id) > len(c.Roster.Units) {
		return nil
	}
	return c.Roster.Unit(id)
}

// within reports whether a unit is another, or one of its subordinates.
func (c *cast) within(id, superior cgf.UnitID) bool {
	for u := c.unit(id); u != nil; u = c.unit(u.Parent) {
		if u.ID == superior {
			return true
		}
	}
	return false
}

func (c *cast) depth(id cgf.UnitID) (levels int) {
	for u := c.unit(id); u != nil; u = c.unit(u.Parent) {
		levels++
	}
	return levels
}

func (c *cast) unitName(id cgf.UnitID) string {
	if int(id) >= len(c.unitNames) {
		return fmt.Sprint("unit #", id)
	}
	return c.unitNames[id]
}

func (c *cast) member(id cgf.EntityID) *member {
	if m := c.members[id]; m != nil {
		return m
	}
	m := &member{side: -1, index: -1}
	if id != 0 {
		m.ID, m.Name = id, fmt.Sprint("entity #", id%cgf.FirstVisitor)
	}
	return m
}

func (c *cast) sideName(side int) string {
	if side < 0 {
		return ""
	}
	return c.sides[side].Name
}

// sideOf returns whose event it is, or -1.
func (c *cast) sideOf(e *cgf.Event) int {
	if u := c.unit(e.Unit); u != nil {
		return int(u.Side)
	}
	if e.Kind == cgf.Damaged || e.Kind == cgf.Repaired {
		return c.member(e.Target).side
	}
	return c.member(e.Entity).side
}

func (c *cast) typeName(m *member) string {
	if m.side < 0 {
		return ""
	}
	return c.file.Equipment(m.Type).Name
}

func (c *cast) isPerson(m *member) bool {
	return m.side >= 0 && c.file.Equipment(m.Type).Armor == catalog.Personnel
}

// weaponName is empty for an event without a round, whose weapon means nothing.
func (c *cast) weaponName(e *cgf.Event) string {
	if e.Shot == 0 && e.Kind != cgf.FiredOn && e.Kind != cgf.AirAttack && e.Kind != cgf.Shelled {
		return ""
	}
	return c.file.Weapon(e.Weapon).Name
}

func (c *cast) clock(tick cgf.Tick) string { return recording.Clock(c.file.Time(tick)) }

func (c *cast) seconds(tick cgf.Tick) float64 {
	return float64(c.file.Time(tick)) / float64(time.Second)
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
	if len(names) == 0 {
		return nil, fmt.Errorf("no unit %q: the recording holds no units, as when it has only other simulators' entities, whose reasons are not recorded", name)
	}
	hint := problem.Suggest(name, names)
	if hint == "" {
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
