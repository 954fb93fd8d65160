package federate

import (
	"os"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/cgf/strict"
)

// TypeMap holds the types that an exercise has agreed on, where they differ from the catalogue's. A nil one changes nothing.
type TypeMap struct {
	file    string
	entries []mapping
}

// mapping gives the types of a piece of equipment, a weapon or smoke. The first is sent, and all are recognised.
type mapping struct {
	name  string
	line  int
	types []catalog.EntityType
}

// smokeName stands in a map for smoke screens, and smokeType is what they are otherwise sent as.
const smokeName = "smoke"

var smokeType = catalog.EntityType{Kind: KindWeather, Domain: DomainLand, Category: 20}

// LoadTypeMap reads a YAML file of lines such as "M1A2: 1.1.225.1.1.2.0", each with a type or a list of them.
func LoadTypeMap(path string) (*TypeMap, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	root, err := strict.Parse(path, text)
	if err != nil {
		return nil, err
	}
	var problems problem.List
	if root == nil || strict.Follow(root).Kind != yaml.MappingNode {
		problems.Addf(path, 1, "a type map has a line for each name in the catalogue that it changes, such as M1A2: 1.1.225.1.1.2.0")
		return nil, problems.Err()
	}
	m, lines := &TypeMap{file: path}, map[string]int{}
	for key, value := range strict.Pairs(root) {
		entry, items := mapping{name: key.Value, line: key.Line}, []*yaml.Node{value}
		if strict.Follow(value).Kind == yaml.SequenceNode && len(strict.Items(value)) > 0 {
			items = strict.Items(value)
		}
		for _, item := range items {
			t, err := catalog.ParseEntityType(strict.Follow(item).Value)
			problems.Include(err, path, item.Line)
			entry.types = append(entry.types, t)
		}
		if first := lines[problem.Fold(key.Value)]; first != 0 {
			problems.Addf(path, key.Line, "%s is mapped on line %d already; give it a list of types there", key.Value, first)
		}
		lines[problem.Fold(key.Value)] = key.Line
		m.entries = append(m.entries, entry)
	}
	return m, problems.Err()
}

// Check returns the names in the map that a catalogue lacks, and the types that are of the wrong kind, as a problem.List.
func (m *TypeMap) Check(c *catalog.Catalog) error {
	if m == nil {
		return nil
	}
	var problems problem.List
	for _, entry := range m.entries {
		switch kind := entry.types[0].Kind; {
		case entry.is(smokeName):
		case slices.ContainsFunc(c.Equipment, func(e *catalog.Equipment) bool { return entry.is(e.Name) }):
			if kind != KindPlatform && kind != KindLifeForm {
				problems.Addf(m.file, entry.line, "%s is equipment, so its type must be of kind 1 or 3", entry.name)
			}
		case !slices.ContainsFunc(c.Weapons, func(w *catalog.Weapon) bool { return entry.is(w.Name) }):
			names := []string{smokeName}
			for _, e := range c.Equipment {
				names = append(names, e.Name)
			}
			for _, w := range c.Weapons {
				names = append(names, w.Name)
			}
			problems.Addf(m.file, entry.line, "no equipment or weapon %q%s", entry.name, problem.Suggest(entry.name, names))
		}
	}
	return problems.Err()
}

func (m *mapping) is(name string) bool { return problem.Fold(m.name) == problem.Fold(name) }

// sent returns the type that a name is sent as.
func (m *TypeMap) sent(name string, own catalog.EntityType) catalog.EntityType {
	if m != nil {
		if i := slices.IndexFunc(m.entries, func(entry mapping) bool { return entry.is(name) }); i >= 0 {
			return m.entries[i].types[0]
		}
	}
	return own
}

// Smoke returns the type that smoke screens are sent as.
func (m *TypeMap) Smoke() catalog.EntityType { return m.sent(smokeName, smokeType) }

// IsSmoke reports whether a process of a type is a smoke screen.
func (m *TypeMap) IsSmoke(t catalog.EntityType) bool {
	return m.means(t, smokeName) || t.Kind == smokeType.Kind && t.Category == smokeType.Category
}

// Knows reports whether the map has a type.
func (m *TypeMap) Knows(t catalog.EntityType) bool {
	return m != nil && slices.ContainsFunc(m.entries, func(entry mapping) bool { return slices.Contains(entry.types, t) })
}

func (m *TypeMap) means(t catalog.EntityType, name string) bool {
	return m != nil && slices.ContainsFunc(m.entries, func(entry mapping) bool { return slices.Contains(entry.types, t) && entry.is(name) })
}

func (m *TypeMap) equipmentOf(c *catalog.Catalog, t catalog.EntityType) *catalog.Equipment {
	if i := slices.IndexFunc(c.Equipment, func(e *catalog.Equipment) bool { return m.means(t, e.Name) }); i >= 0 {
		return c.Equipment[i]
	}
	return nil
}

func (m *TypeMap) weaponOf(c *catalog.Catalog, t catalog.EntityType) *catalog.Weapon {
	if i := slices.IndexFunc(c.Weapons, func(w *catalog.Weapon) bool { return m.means(t, w.Name) }); i >= 0 {
		return c.Weapons[i]
	}
	return nil
}

// Apply returns a catalogue whose lists of equipment and weapons have the types that are to be sent.
func (m *TypeMap) Apply(c *catalog.Catalog) *catalog.Catalog {
	if m == nil {
		return c
	}
	mapped := &catalog.Catalog{}
	for _, e := range c.Equipment {
		changed := *e
		changed.DIS = m.sent(e.Name, e.DIS)
		mapped.Equipment = append(mapped.Equipment, &changed)
	}
	for _, w := range c.Weapons {
		changed := *w
		changed.DIS = m.sent(w.Name, w.DIS)
		mapped.Weapons = append(mapped.Weapons, &changed)
	}
	return mapped
}
