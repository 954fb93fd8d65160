package edit

import (
	"slices"
	"strconv"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/scenario/edit/tree"
)

// release frees a template's subordinate to be renamed, moved or deleted, by writing out the templates above it.
func (d *Document) release(e *tree.Editor, path tree.Path) {
	p := d.outline()
	if t := p.Find(path); t != nil && t.Templated {
		d.release(e, t.Parent.Path)
		if template := p.Catalog.FindTemplate(e.At(t.Parent.Path).Get("type").String()); template != nil {
			e.Remove(t.Parent.Path.Key("type"))
			p.writeOut(e, t.Parent, template)
		}
	}
}

// writeOut makes a unit's entry say all that it had from a template, or from its place in one.
func (p *Picture) writeOut(e *tree.Editor, t *Thing, template *catalog.Template) {
	if e.At(t.Path).Get("echelon") == nil && template.Echelon != catalog.NoEchelon {
		e.Set(t.Path.Key("echelon"), tree.Text(template.Echelon.String()))
	}
	if e.At(t.Path).Get("type") == nil {
		p.writeMembers(e, t)
	}
	list := t.Path.Key("units")
	for i := range template.Units {
		slot, sub := &template.Units[i], t.Children[i]
		if e.At(sub.Path) == nil {
			e.Insert(list, i, tree.Map(pair("name", tree.Name(sub.Name))))
		} else if e.At(sub.Path) != e.At(list.Index(i)) {
			e.Insert(list, i, e.Take(sub.Path)[0])
		}
		like := slices.IndexFunc(p.Catalog.Templates, func(t *catalog.Template) bool { return alike(t, &slot.Template) })
		switch kind := sub.Entry.Get("type"); {
		case p.Catalog.FindTemplate(kind.String()) != nil:
		case like >= 0 && kind == nil && sub.Entry.Get("count") == nil:
			e.Set(sub.Path.Key("type"), tree.Name(p.Catalog.Templates[like].Name))
		default:
			p.writeOut(e, sub, &slot.Template)
		}
		if slot.Mounted && sub.Entry.Get("mounted") == nil && sub.Inherited("mounted") == nil {
			e.Set(sub.Path.Key("mounted"), tree.Text("true"))
		}
	}
}

func alike(a, b *catalog.Template) bool {
	return a.Echelon == b.Echelon && slices.Equal(a.Members, b.Members) && slices.EqualFunc(a.Units, b.Units, func(a, b catalog.Subordinate) bool {
		return a.Name == b.Name && a.Mounted == b.Mounted && alike(&a.Template, &b.Template)
	})
}

// Holding is some entities of one type.
type Holding struct {
	Equipment *catalog.Equipment
	Count     int
}

// Holdings returns a unit's own members, in order.
func (p *Picture) Holdings(t *Thing) (holdings []Holding) {
	for _, entity := range t.Unit.Entities {
		equipment := p.Catalog.Equipment[entity.Type]
		if len(holdings) == 0 || holdings[len(holdings)-1].Equipment != equipment {
			holdings = append(holdings, Holding{Equipment: equipment})
		}
		holdings[len(holdings)-1].Count++
	}
	return holdings
}

// Strength returns all that a side or a unit has, with those below it.
func (p *Picture) Strength(t *Thing) (all []Holding) {
	var count func(*Thing)
	count = func(t *Thing) {
		if t.Kind == Unit {
			for _, h := range p.Holdings(t) {
				if i := slices.IndexFunc(all, func(other Holding) bool { return other.Equipment == h.Equipment }); i >= 0 {
					all[i].Count += h.Count
				} else {
					all = append(all, h)
				}
			}
		}
		for _, sub := range t.Children {
			count(sub)
		}
	}
	count(t)
	return all
}

func (p *Picture) writeMembers(e *tree.Editor, t *Thing) {
	var members []*tree.Node
	for i, h := range p.Holdings(t) {
		kind, count := tree.Name(h.Equipment.Name), tree.Text(strconv.Itoa(h.Count))
		if i == 0 {
			e.Set(t.Path.Key("type"), kind)
			e.Set(t.Path.Key("count"), count)
		} else {
			members = append(members, tree.Map(pair("type", kind), pair("count", count)))
		}
	}
	if members != nil {
		e.Set(t.Path.Key("members"), tree.List(members...))
	}
}
