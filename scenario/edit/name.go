package edit

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/edit/tree"
)

// The reasons for which Rename refuses a name.
var (
	ErrNameEmpty = errors.New("it needs a name")
	ErrNameTaken = errors.New("that name is taken")
)

// names is the names in use in a list, by key. For each numbered series, it also holds where the search for a free name has got to.
type names map[string]int

func namesIn(list *tree.Node) names {
	taken := names{}
	for _, item := range list.Items() {
		taken[scenario.KeyOf(item.Get("name").String())] = 0
	}
	return taken
}

// namesBelow returns the names of a side's or a unit's subordinates, written or from a template.
func (d *Document) namesBelow(parent tree.Path) names {
	entry := d.Root().At(parent)
	taken := namesIn(entry.Get("units"))
	if parent.Parent() != Sides {
		for _, sub := range d.outline().Find(parent).Children {
			taken[scenario.KeyOf(sub.Name)] = 0
		}
	}
	return taken
}

var (
	numbered = regexp.MustCompile(`^(\d{1,6})( .*)$|^(.* )(\d{1,6})$`)
	lettered = regexp.MustCompile(`^[A-Y] `)
)

// claim takes a name, or else the next like it that is free: 2 Plt after 1 Plt, B Coy after A Coy, and Scouts 2 after Scouts.
func (taken names) claim(name string) string {
	has := func(name string) bool { _, ok := taken[scenario.KeyOf(name)]; return ok }
	for has(name) && lettered.MatchString(name) {
		name = string(name[0]+1) + name[1:]
	}
	if has(name) {
		before, after, number := name+" ", "", 1
		if parts := numbered.FindStringSubmatch(name); parts != nil {
			before, after = parts[3], parts[2]
			number, _ = strconv.Atoi(parts[1] + parts[4])
		}
		series := before + "\x00" + after
		for number = max(number, taken[series]); has(name); name = before + strconv.Itoa(number) + after {
			number++
		}
		taken[series] = number
	}
	taken[scenario.KeyOf(name)] = 0
	return name
}

// Rename changes a thing's name, and every mention of it. It returns the thing's new path.
func (d *Document) Rename(path tree.Path, name string) (tree.Path, error) {
	name = strings.TrimSpace(name)
	kind, _ := KindOf(path)
	if name == path.Last() || !d.Has(path) {
		return path, nil
	}
	if name == "" && kind != Feature {
		return path, ErrNameEmpty
	}
	taken := namesIn(d.Root().At(path.Parent()))
	if kind == Unit {
		taken = d.namesBelow(path.Parent().Parent())
	}
	old := scenario.KeyOf(path.Last())
	if _, ok := taken[scenario.KeyOf(name)]; ok && scenario.KeyOf(name) != old && kind != Feature {
		return path, ErrNameTaken
	}

	renamed := path.Parent().Named(name, 0)
	d.change(func(e *tree.Editor) {
		if kind == Unit {
			d.release(e, path)
		}
		// Mentions of a name that two things share mean the first.
		if mention, ok := map[Kind]referent{Graphic: placeName, Trigger: triggerName}[kind]; ok && path == path.Parent().Named(path.Last(), 0) {
			for _, r := range references(d.Root(), d.known()) {
				if r.kind == mention && scenario.KeyOf(r.text) == old {
					e.Set(r.path, tree.Name(name))
				}
			}
		}
		index := slices.Index(e.At(path.Parent()).Items(), e.At(path))
		if name == "" {
			e.Remove(path.Key("name"))
		} else {
			e.Set(path.Key("name"), tree.Name(name))
		}
		list := e.At(path.Parent())
		list.Each(path.Parent(), func(p tree.Path, n *tree.Node) {
			if n == list.Items()[index] {
				renamed = p
			}
		})
		if kind <= Unit {
			d.keepMentions(e, moves{path: renamed}, nil)
		}
	})
	return renamed, nil
}

// moves holds the new path of each side or unit that has one.
type moves map[tree.Path]tree.Path

func (m moves) apply(path tree.Path) tree.Path {
	for outer := path; outer != ""; outer = outer.Parent() {
		if moved, ok := m[outer]; ok {
			return moved + path[len(outer):]
		}
	}
	return path
}

// keepMentions rewrites the names of sides and units that no longer mean what they did before some edits to the order of
// battle. If those only added units, they can have upset only mentions of the new names, which saves looking.
func (d *Document) keepMentions(e *tree.Editor, moved moves, added names) {
	mentions := slices.DeleteFunc(references(d.Root(), d.known()), func(r reference) bool {
		_, upset := added[scenario.KeyOf(r.text[strings.LastIndexByte(r.text, '/')+1:])]
		return r.kind < unitName || r.kind > groupName || added != nil && !upset
	})
	if len(mentions) == 0 {
		return
	}
	before := d.outline()
	after := d.outlineOf(e.File())
	follow := func(t *Thing) *Thing {
		if t == nil {
			return nil
		}
		return after.Find(moved.apply(t.Path))
	}
	for _, r := range mentions {
		from := before.Find(r.from)
		if r.fromNamed != "" {
			from = before.resolve(r.fromNamed, groupName, nil)
		}
		meant := follow(before.resolve(r.text, r.kind, from))
		if from = follow(from); meant == nil || after.resolve(r.text, r.kind, from) == meant {
			continue
		}
		for _, name := range after.spellings(meant) {
			if after.resolve(name, r.kind, from) == meant {
				e.Set(moved.apply(r.path), tree.Name(name))
				break
			}
		}
	}
}

// resolve returns the side or unit that a text means when it is seen from another, or nil.
func (p *Picture) resolve(text string, kind referent, from *Thing) *Thing {
	if side, err := p.FindSide(text); kind != unitName && err == nil {
		return p.sides[side]
	}
	var group *scenario.Group
	if from != nil {
		if group = (&scenario.Group{Side: from.Side}); from.Unit != nil {
			group.Unit = from.Unit.ID
		}
	}
	var id cgf.UnitID
	if kind != sideName {
		id = p.UnitSeenFrom(text, group)
	}
	if id == 0 {
		return nil
	}
	return p.units[id-1]
}

// spellings lists the ways to name a side or a unit, shortest first.
func (p *Picture) spellings(t *Thing) []string {
	all := []string{t.Name}
	for above := t.Parent; above != nil; above = above.Parent {
		all = append(all, above.Name+"/"+all[len(all)-1])
	}
	return all
}

// Mention returns the shortest name that means a thing anywhere in the scenario.
func (p *Picture) Mention(t *Thing) string {
	all := p.spellings(t)
	for _, name := range all {
		if t.Kind != Unit || p.resolve(name, groupName, nil) == t {
			return name
		}
	}
	return all[len(all)-1]
}
