package mapview

import (
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/ui/mapview/internal/paint"
)

// details are the ways of drawing symbols, from few in view to very many.
var details = [...]detail{
	{size: 26, room: 8000, labels: true, arrows: true, icons: true},
	{size: 20, room: 2600, labels: true, arrows: true, icons: true},
	{size: 14, room: 900, icons: true},
	{size: 8, room: 200},
	{size: 4},
}

type detail struct {
	size                  float64 // of a unit's symbol, in Fyne's units
	room                  float64 // the least area of the screen for each symbol
	labels, arrows, icons bool
}

// marker is a symbol on the screen.
type marker struct {
	*piece
	unit   *group // if it is one
	pixel  image.Point
	chosen bool
}

// tag is a label that can be clicked.
type tag struct {
	item Item
	box  image.Rectangle
}

// layout is which symbols show, and where.
type layout struct {
	fresh   bool
	view    view
	detail  int
	wrecks  []marker
	markers []marker // the topmost last
	opened  []*group // shown as their own entities
	tags    []tag    // as last drawn
}

// crowded reports whether a unit's parts would overlap at a scale. A unit keeps its state near the limit, or it would flicker
// as its formation breathes.
func (g *group) crowded(scale float64) bool {
	parts, least, apart := float64(g.standing+g.subordinate), 25.0, 13.0 // metres across; Fyne's units between parts
	if g.standing == 0 {
		least, apart = 400, 28
	} else if g.subordinate > 0 {
		parts = float64(g.standing) // dismounts keep close to their carriers
	} else if g.standing == 1 {
		least = 70
	}
	needed := apart * scale * max(min(parts-1, 2*math.Sqrt(parts)), 1)
	if g.collapsed {
		needed *= 1.15
	}
	return max(geo.Distance(g.bounds.Min, g.bounds.Max), least) < needed
}

func (m *Map) arrange() *layout {
	m.advance()
	l, f := &m.layout, &m.forces
	if l.fresh {
		return l
	}
	l.fresh, l.view, l.wrecks, l.markers, l.opened = true, m.camera.view(), l.wrecks[:0], l.markers[:0], l.opened[:0]
	m.collapse()
	box := l.view.box(details[0].size * m.camera.ratio)
	within := func(p r2.Vec) bool { return p.X > box.Min.X && p.X < box.Max.X && p.Y > box.Min.Y && p.Y < box.Max.Y }
	place := func(p *piece, unit *group, chosen bool) {
		list := &l.markers
		if p.wreck() {
			list = &l.wrecks
		}
		*list = append(*list, marker{p, unit, paint.Whole(l.view.pixel(p.at)), chosen})
	}
	entities := slices.ContainsFunc(m.selection, func(item Item) bool { return item.Kind == EntityItem || item.Kind == AggregateItem })
	for i := range f.pieces {
		p, shown := &f.pieces[i], true
		p.selected = entities && m.selected[p.item]
		if p.group != none {
			g := &f.groups[p.group]
			if shown = g.shownAs == none || p.wreck(); !shown && p.selected {
				f.groups[g.shownAs].holds = true
			}
			p.selected = p.selected || g.selected && !p.wreck()
		}
		if shown && within(p.at) && f.knows(p.symbol.Force) {
			place(p, nil, p.selected)
		}
	}
	for i := range f.contacts {
		if p := &f.contacts[i]; within(p.at) {
			place(p, nil, m.selected[p.item])
		}
	}
	for i := range f.groups {
		switch g := &f.groups[i]; {
		case g.count == 0 || !within(g.at) || !f.knows(g.symbol.Force):
		case g.shownAs == int32(i):
			place(&g.piece, g, g.selected || g.holds)
		case g.shownAs == none && g.standing > 0:
			l.opened = append(l.opened, g)
		}
	}

	room := m.camera.size.X * m.camera.size.Y / float64(len(l.markers)+len(l.wrecks)/4+1)
	for l.detail > 0 && room > 1.2*details[l.detail-1].room {
		l.detail--
	}
	for room < details[l.detail].room {
		l.detail++
	}
	return l
}

// collapse decides, from the top down, which units stand for all that is within them.
func (m *Map) collapse() {
	groups, grouping := m.forces.groups, m.Shows(Grouping)
	for i := range groups {
		g := &groups[i]
		g.collapsed = g.count > 0 && (g.solid || grouping && g.crowded(m.camera.scale))
		g.shownAs, g.holds, g.selected = none, false, len(m.selection) > 0 && m.selected[g.item]
		if g.group != none {
			g.shownAs, g.selected = groups[g.group].shownAs, g.selected || groups[g.group].selected
		}
		if g.shownAs == none && g.collapsed {
			g.shownAs = int32(i)
		} else if g.shownAs != none && g.selected {
			groups[g.shownAs].holds = true
		}
	}
}

// grip is how near, in Fyne's units, the pointer must come to a line or handle.
const grip = 7

// hit returns what is at a position within the widget.
func (m *Map) hit(screen r2.Vec) Item {
	l := m.arrange()
	pixel := paint.Whole(r2.Scale(m.camera.ratio, screen))
	for _, markers := range [...][]marker{l.markers, l.wrecks} {
		var found Item
		reach := int(max(0.75*details[l.detail].size, grip) * m.camera.ratio)
		best := reach * reach
		for i := range markers {
			if d := markers[i].pixel.Sub(pixel); d.X*d.X+d.Y*d.Y <= best {
				found, best = markers[i].item, d.X*d.X+d.Y*d.Y
			}
		}
		if found.Kind != NoItem {
			return found
		}
	}
	for _, t := range l.tags {
		if pixel.In(t.box) {
			return t.item
		}
	}
	return m.hitGraphic(m.camera.toMap(screen))
}

// hitGraphic takes the inside of an area only once that is selected, so that the map can be dragged from within one.
func (m *Map) hitGraphic(at r2.Vec) (found Item) {
	best := grip * m.camera.scale
	for i := range m.graphics {
		g := &m.graphics[i]
		if len(g.Points) == 0 || !m.Shows(Graphics) {
			continue
		}
		if away := max(geo.Distance(g.outline().Nearest(at), at)-g.Width/2, 0); away <= best {
			found, best = g.item(), away
		} else if found.Kind == NoItem && g.Shape == scenario.Area && m.selected[g.item()] && geo.Area(g.Points).Contains(at) {
			found = g.item()
		}
	}
	return found
}

// boxed returns the living symbols, and the whole graphics, within a box of the map.
func (m *Map) boxed(box r2.Box) (items []Item) {
	for _, k := range m.arrange().markers {
		if box.Contains(k.at) {
			items = append(items, k.item)
		}
	}
	for i := range m.graphics {
		g := &m.graphics[i]
		if m.Shows(Graphics) && len(g.Points) > 0 && !slices.ContainsFunc(g.Points, func(p r2.Vec) bool { return !box.Contains(p) }) {
			items = append(items, g.item())
		}
	}
	return items
}
