package interchange

import (
	"strings"

	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/scenario/edit/tree"
)

// record is a side, a unit or a graphic that the scenario has already.
type record struct {
	path     tree.Path
	node     *tree.Node
	name, id string
	parent   *record
	below    map[string]*record // by the key of a name
	claimed  bool
}

// matches pairs what a source has with what the scenario has: by identity, and failing that by name.
type matches struct {
	all      []*record // each before those below it
	sides    map[*side]*record
	units    map[*unit]*record
	graphics map[*graphic]*record
}

// sideName is a unit's name within a side.
type sideName struct{ side, name string }

func (s *Source) match(root *tree.Node) matches {
	m := matches{sides: map[*side]*record{}, units: map[*unit]*record{}, graphics: map[*graphic]*record{}}
	byID, byName := map[string]*record{}, map[sideName][]*record{}
	var walk func(parent *record, list tree.Path, side string)
	walk = func(parent *record, list tree.Path, side string) {
		parent.below = map[string]*record{}
		parent.node.Get(list.Last()).Each(list, func(path tree.Path, n *tree.Node) {
			r := &record{path: path, node: n, name: n.Get("name").String(), id: n.Get("id").String(), parent: parent}
			key := scenario.KeyOf(r.name)
			if m.all, parent.below[key] = append(m.all, r), r; r.id != "" {
				byID[strings.ToLower(r.id)], byID[handle(r.id)] = r, r
			}
			if side == "" {
				walk(r, path.Key("units"), key)
				return
			}
			byName[sideName{side, key}] = append(byName[sideName{side, key}], r)
			walk(r, path.Key("units"), side)
		})
	}
	sides, graphics := &record{node: root}, &record{node: root}
	walk(sides, edit.Sides, "")
	walk(graphics, edit.Graphics, "")

	claim := func(r *record, fits bool) *record {
		if r == nil || r.claimed || !fits {
			return nil
		}
		r.claimed = true
		return r
	}
	namesakes := map[sideName]int{}
	for _, u := range s.units {
		r := byID[strings.ToLower(u.Identity)]
		m.units[u] = claim(r, r != nil && r.parent != graphics && r.parent != sides)
		namesakes[sideName{scenario.KeyOf(u.side.name), scenario.KeyOf(u.name)}]++
	}
	for _, g := range s.graphics {
		r := byID[strings.ToLower(g.Identity)]
		m.graphics[g] = claim(r, r != nil && r.parent == graphics)
	}
	for _, g := range s.graphics {
		if m.graphics[g] == nil {
			m.graphics[g] = claim(graphics.below[scenario.KeyOf(g.name)], true)
		}
	}
	for _, side := range s.sides {
		m.sides[side] = claim(sides.below[scenario.KeyOf(side.name)], true)
	}
	for _, u := range s.units {
		key := sideName{scenario.KeyOf(u.side.name), scenario.KeyOf(u.name)}
		if parent := m.parentOf(u); m.units[u] == nil && parent != nil {
			m.units[u] = claim(parent.below[key.name], true)
		}
		if found := byName[key]; m.units[u] == nil && len(found) == 1 {
			m.units[u] = claim(found[0], namesakes[key] == 1 && (found[0].id == "" || u.Identity == ""))
		}
	}
	return m
}

// parentOf returns the record of a unit's parent in the source, or of its side.
func (m matches) parentOf(u *unit) *record {
	if u.parent != nil {
		return m.units[u.parent]
	}
	return m.sides[u.side]
}
