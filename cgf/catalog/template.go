package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/opfor/opfor/cgf/problem"
)

// Template is a unit ready made: its own entities, its subordinates or both.
type Template struct {
	Name    string
	Echelon Echelon
	Members []*Equipment // the first leads
	Units   []Subordinate
}

// Subordinate is a unit within a template.
type Subordinate struct {
	Template      // with the subordinate's own name
	Mounted  bool // starts aboard its parent's members
}

// MaxMembers is the most entities in one unit, not counting its subordinates'.
const MaxMembers = 1000

// maxNesting is how deep templates may lie within one another.
const maxNesting = 10

// Compose returns the unit that a makeup describes. It calls report for each thing wrong, with its line or else 0.
func (c *Catalog) Compose(m Makeup, report func(line int, message string)) Template {
	var unit Template
	members := m.Members
	switch template := c.FindTemplate(m.Type.Value); {
	case template != nil && m.Count != nil && (len(template.Units) > 0 || len(slices.Compact(slices.Clone(template.Members))) != 1):
		report(m.Type.Line, fmt.Sprintf("count is for a single type of equipment, and the template %s is mixed; list the units one by one", template.Name))
	case template != nil && m.Count != nil:
		unit.Echelon = template.Echelon
		first := MemberEntry{Type: m.Type, Count: m.Count}
		first.Type.Value = template.Members[0].Name
		members = append([]MemberEntry{first}, members...)
	case template != nil:
		unit = *template
		unit.Members = slices.Clip(unit.Members)
	case m.Type.Line > 0:
		members = append([]MemberEntry{{Type: m.Type, Count: m.Count}}, members...)
	case m.Count != nil:
		report(0, "count needs a type")
	}

	for _, member := range members {
		count := 1
		if member.Count != nil {
			count = int(*member.Count)
		}
		switch equipment := c.Find(member.Type.Value); {
		case member.Type.Line == 0: // reported as missing
		case equipment == nil && c.FindTemplate(member.Type.Value) != nil:
			report(member.Type.Line, fmt.Sprintf("%s is a template; list it under units, not members", member.Type.Value))
		case equipment == nil:
			hint := cmp.Or(problem.Suggest(member.Type.Value, c.TypeNames()), "; docs/catalogue.md lists the types, and shows how to add one")
			report(member.Type.Line, fmt.Sprintf("no equipment %q%s", member.Type.Value, hint))
		case count < 1 || len(unit.Members)+count > MaxMembers:
			report(member.Type.Line, fmt.Sprintf("count must be from 1 to %d for one unit; split a larger one into subordinates", MaxMembers))
		case len(unit.Members) > 0 && unit.Members[0].Domain() != equipment.Domain():
			report(member.Type.Line, fmt.Sprintf("%s and %s cannot keep formation together; make them separate units", unit.Members[0].Name, equipment.Name))
		default:
			unit.Members = append(unit.Members, slices.Repeat([]*Equipment{equipment}, count)...)
		}
	}
	return unit
}

// organise builds the templates, each after those that it uses.
func (d *Draft) organise(c *Catalog) {
	entries := d.templates.entries
	for _, e := range entries {
		template := &Template{Name: e.Name}
		c.Templates = append(c.Templates, template)
		c.templates[problem.Fold(e.Name)] = template
	}

	const building = -1
	depth := make([]int, len(entries)) // 0 until begun
	var build func(i int)
	compose := func(i int, m Makeup, line int) Template {
		e := &entries[i]
		report := func(at int, message string) { d.problems.Addf(e.file, cmp.Or(at, line), "%s: %s", e.Name, message) }
		if used, ok := d.templates.index[problem.Fold(m.Type.Value)]; ok {
			if build(used); depth[used] == building || depth[used] == maxNesting {
				report(m.Type.Line, fmt.Sprintf("%s contains itself, or templates more than %d deep", m.Type.Value, maxNesting))
				return Template{}
			}
		}
		return c.Compose(m, report)
	}
	depthOf := func(m Makeup) int {
		if used, ok := d.templates.index[problem.Fold(m.Type.Value)]; ok && depth[used] < maxNesting {
			return depth[used]
		}
		return 0
	}
	build = func(i int) {
		if depth[i] != 0 {
			return
		}
		depth[i] = building
		e := &entries[i]
		d.require(&e.Entry, "name", c.Find(e.Name) == nil, "different from every equipment's")
		d.require(&e.Entry, "type, members or units", e.Type.Line > 0 || len(e.Members)+len(e.Units) > 0, "given")
		template := compose(i, e.Makeup, e.Line())
		template.Name, template.Echelon, template.Units = e.Name, cmp.Or(e.Echelon, template.Echelon), slices.Clip(template.Units)
		deepest := max(depthOf(e.Makeup), 0)
		names := map[string]bool{}
		for _, sub := range e.Units {
			if name := strings.ToLower(sub.Name); names[name] || strings.Contains(name, "/") {
				d.problems.Addf(e.file, sub.Line(), "%s: each subordinate needs a name of its own, with no /", e.Name)
			}
			names[strings.ToLower(sub.Name)] = true
			unit := compose(i, sub.Makeup, sub.Line())
			unit.Name, unit.Echelon = sub.Name, cmp.Or(sub.Echelon, unit.Echelon)
			template.Units = append(template.Units, Subordinate{unit, sub.Mounted})
			deepest = max(deepest, depthOf(sub.Makeup))
		}
		*c.Templates[i], depth[i] = template, deepest+1
	}
	for i := range entries {
		build(i)
	}
}
