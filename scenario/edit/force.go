package edit

import (
	"slices"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/edit/tree"
	"github.com/opfor/opfor/terrain/geo"
)

func pair(key string, value *tree.Node) tree.Pair { return tree.Pair{Key: key, Value: value} }

// AddSide adds a side. Here and in all that adds things, a name that is taken gives way to the next like it.
func (d *Document) AddSide(name string, force cgf.Force) tree.Path {
	return d.add(Sides, name, tree.Block, pair("force", tree.Text(force.String())))
}

// AddTrigger adds a trigger that alerts the controller after five minutes, to be changed into what is wanted.
func (d *Document) AddTrigger(name string) tree.Path {
	return d.add(Triggers, name, tree.Block,
		pair("when", tree.Map(pair("time", tree.Text("5m")))), pair("then", tree.List(tree.Block(pair("message", tree.Name(name))))))
}

// AddObjective adds an objective for a side, which is to keep half of its strength until it is changed.
func (d *Document) AddObjective(name, side string) tree.Path {
	return d.add(Objectives, name, tree.Block,
		pair("side", tree.Name(side)), pair("prevent", tree.Map(pair("unit", tree.Name(side)), pair("losses", tree.Text("50%")))))
}

func (d *Document) add(list tree.Path, name string, entry func(...tree.Pair) *tree.Node, pairs ...tree.Pair) tree.Path {
	name = namesIn(d.Root().At(list)).claim(name)
	d.Append(list, entry(append([]tree.Pair{pair("name", tree.Name(name))}, pairs...)...))
	return list.Named(name, 0)
}

// AddUnit adds equipment or a template to a side or below a unit. With no position, it is laid out with its parent.
// It returns nothing if there is no such parent.
func (d *Document) AddUnit(parent tree.Path, name, kind string, at *geo.LatLon) tree.Path {
	if !d.Has(parent) {
		return ""
	}
	name = d.namesBelow(parent).claim(name)
	pairs := []tree.Pair{pair("name", tree.Name(name)), pair("type", tree.Name(kind))}
	if at != nil {
		pairs = append(pairs, pair("at", position(*at, nil)))
	}
	entry := tree.Block(pairs...)
	d.change(func(e *tree.Editor) {
		e.Append(parent.Key("units"), entry)
		added := names{}
		added.gather(entry, d.known().Catalog)
		d.keepMentions(e, nil, added)
	})
	return parent.Key("units").Named(name, 0)
}

// gather adds the names of a unit and of all below it.
func (n names) gather(entry *tree.Node, c *catalog.Catalog) {
	n[scenario.KeyOf(entry.Get("name").String())] = 0
	var slots func(t *catalog.Template)
	slots = func(t *catalog.Template) {
		for i := range t.Units {
			n[scenario.KeyOf(t.Units[i].Name)] = 0
			slots(&t.Units[i].Template)
		}
	}
	if t := c.FindTemplate(entry.Get("type").String()); t != nil {
		slots(t)
	}
	for _, sub := range entry.Get("units").Items() {
		n.gather(sub, c)
	}
}

// outermost returns the paths that are not within another of them, once each.
func outermost(paths []tree.Path) (outer []tree.Path) {
	taken := make(map[tree.Path]bool, len(paths))
	for _, path := range paths {
		taken[path] = false
	}
	for _, path := range paths {
		above := path.Parent()
		for _, given := taken[above]; above != "" && !given; _, given = taken[above] {
			above = above.Parent()
		}
		if above == "" && !taken[path] {
			outer, taken[path] = append(outer, path), true
		}
	}
	return outer
}

// things returns what some paths name, leaving out whatever is within another of them.
func (p *Picture) things(paths []tree.Path) (things []*Thing) {
	for _, path := range outermost(slices.DeleteFunc(slices.Clone(paths), func(path tree.Path) bool { return p.Find(path) == nil })) {
		things = append(things, p.Find(path))
	}
	return things
}

// Delete removes things. What mentions them is left to show as a problem, except that a unit at a deleted point stays there.
func (d *Document) Delete(paths ...tree.Path) {
	p := d.outline()
	d.change(func(e *tree.Editor) {
		var doomed []tree.Path
		points := map[string]geo.LatLon{}
		for _, t := range p.things(paths) {
			d.release(e, t.Path)
			if doomed = append(doomed, t.Path); t.Kind == Graphic && t.Shape == scenario.Point && t.Points != nil {
				points[scenario.KeyOf(t.Name)] = p.Chart.Unproject(t.Points[0])
			}
		}
		for _, t := range p.units {
			if name := t.Entry.Get("at").String(); len(points) > 0 {
				if at, ok := points[scenario.KeyOf(name)]; ok {
					e.Set(t.Path.Key("at"), position(at, nil))
				}
			}
		}
		remove(e, doomed...)
	})
}

// Subordinate puts units below another, or directly in a side. They stay where they are on the map. It returns their new paths.
func (d *Document) Subordinate(parent tree.Path, units ...tree.Path) (paths []tree.Path) {
	d.change(func(e *tree.Editor) {
		if target := d.outline().Find(parent); target != nil && target.Kind <= Unit {
			paths = d.transfer(e, d.outline().things(units), parent, d.namesBelow(parent))
		}
	})
	return paths
}

// Group puts units below a new one, which takes the place of the first of them. It returns nothing if there are none.
func (d *Document) Group(name string, units ...tree.Path) (path tree.Path) {
	things := slices.DeleteFunc(d.outline().things(units), func(t *Thing) bool { return t.Kind != Unit })
	if len(things) == 0 {
		return ""
	}
	first := things[0]
	name = d.namesBelow(first.Parent.Path).claim(name)
	path = first.Path.Parent().Named(name, 0)
	d.change(func(e *tree.Editor) {
		d.release(e, first.Path)
		e.Insert(path.Parent(), slices.Index(e.At(path.Parent()).Items(), e.At(first.Path)), tree.Block(pair("name", tree.Name(name))))
		d.transfer(e, things, path, names{})
	})
	return path
}

func (d *Document) transfer(e *tree.Editor, things []*Thing, parent tree.Path, taken names) (paths []tree.Path) {
	p, list := d.outline(), parent.Key("units")
	things = slices.DeleteFunc(things, func(t *Thing) bool {
		// Nor can a unit go below a namesake, whose path would change as it left.
		return t.Kind != Unit || t.Path.Parent() == list || list.Within(t.Path.Parent()) && t.Name == below(list, t.Path.Parent())
	})
	if len(things) == 0 {
		return nil
	}
	var old, lists []tree.Path
	for _, t := range things {
		d.release(e, t.Path)
		p.pin(e, t)
		old, lists = append(old, t.Path), append(lists, t.Path.Parent())
	}
	moved := moves{}
	for i, item := range e.Take(old...) {
		name := taken.claim(things[i].Name)
		e.Append(list, item)
		e.Set(list.Index(len(e.At(list).Items())-1).Key("name"), tree.Name(name))
		paths = append(paths, list.Named(name, 0))
		moved[old[i]] = paths[i]
	}
	prune(e, lists...)
	d.keepMentions(e, moved, nil)
	return paths
}

// below returns the name by which a path goes on from a list that it is within.
func below(path, list tree.Path) string {
	for path.Parent() != list {
		path = path.Parent()
	}
	return path.Last()
}

// pin writes down the place and heading that a unit has from its parent, so that it keeps them when it leaves.
func (p *Picture) pin(e *tree.Editor, t *Thing) {
	if t.Entry.Get("at") == nil && t.Points != nil && t.Anchored() && t.Entry.Get("mounted_in") == nil {
		e.Set(t.Path.Key("at"), position(p.Chart.Unproject(t.Points[0]), nil))
	}
	if heading := t.Inherited("heading"); heading != nil && t.Entry.Get("heading") == nil {
		e.Set(t.Path.Key("heading"), tree.Text(heading.String()))
	}
	if t.Unit.MountedIn != 0 && t.Entry.Get("mounted_in") == nil {
		e.Remove(t.Path.Key("mounted"))
	}
}

// Anchored reports whether a unit has a position, or is laid out from one above it.
func (t *Thing) Anchored() bool { return t.Entry.Get("at") != nil || t.Inherited("at") != nil }

// Inherited returns a key's value in the nearest unit or side above that gives it, or nil.
func (t *Thing) Inherited(key string) *tree.Node {
	for above := t.Parent; above != nil; above = above.Parent {
		if value := above.Entry.Get(key); value != nil {
			return value
		}
	}
	return nil
}
