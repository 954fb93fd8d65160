package edit

import (
	"fmt"
	"math"
	"strings"
	"unicode"

	"github.com/opfor/opfor/cgf/quantity"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/edit/tree"
	"github.com/opfor/opfor/terrain/geo"
)

// position writes a position to the metre, in the notation of the one that it replaces.
func position(at geo.LatLon, old *tree.Node) *tree.Node {
	text := old.String()
	if _, err := geo.Parse(text); err == nil {
		letters := strings.IndexFunc(text, unicode.IsLetter)
		switch {
		case strings.ContainsAny(text, `'"′″`):
			return tree.Text(at.DMS())
		case letters > 0 && letters <= 2 && len(strings.Fields(text)) == 3 && len(strings.Fields(text)[0]) == letters+1 && !strings.ContainsAny(text, "EW,"):
			return tree.Text(at.UTM().String())
		case letters > 0 && letters <= 3 && !strings.ContainsAny(text, ".,°"):
			return tree.Text(at.MGRS())
		}
	}
	return tree.Text(fmt.Sprintf("%.5f, %.5f", at.Lat, at.Lon))
}

// Outline returns how a point, or the points of a line or an area, are written.
func Outline(shape scenario.Shape, points []geo.LatLon) *tree.Node {
	items := make([]*tree.Node, len(points))
	for i, at := range points {
		items[i] = position(at, nil)
	}
	if shape == scenario.Point {
		return items[0]
	}
	return tree.List(items...)
}

// Figure describes a graphic, an obstacle or a feature to add.
type Figure struct {
	Kind  Kind
	Name  string
	Sort  string // an obstacle's or a feature's kind, such as minefield or wood
	Shape scenario.Shape
}

// AddFigure adds a figure.
func (d *Document) AddFigure(f Figure, points []geo.LatLon) tree.Path {
	var sort *tree.Node
	if f.Kind != Graphic {
		sort = tree.Text(f.Sort)
	}
	return d.add(Lists[f.Kind], f.Name, tree.Map, pair("kind", sort), pair(string(f.Shape), Outline(f.Shape, points)))
}

// Reshape gives a figure new points. Those that have not moved stay as they are written.
func (d *Document) Reshape(path tree.Path, points []geo.LatLon) {
	p := d.outline()
	t := p.Find(path)
	if t == nil || t.Kind == Unit || t.Shape == "" || len(points) == 0 {
		return
	}
	path = path.Key(string(t.Shape))
	old := d.Root().At(path).Items()
	same := func(i, j int) bool {
		at := p.place(old[i].String())
		return len(at) == 1 && geo.Distance(at[0], p.Chart.Project(points[j])) < 0.05
	}
	first, oldEnd, end := 0, len(old), len(points)
	for first < min(oldEnd, end) && same(first, first) {
		first++
	}
	for first < min(oldEnd, end) && same(oldEnd-1, end-1) {
		oldEnd, end = oldEnd-1, end-1
	}
	d.change(func(e *tree.Editor) {
		for i := first; i < end; i++ {
			if i < oldEnd {
				e.Set(path.Index(i), position(points[i], old[i]))
			} else {
				e.Insert(path, i, position(points[i], old[0]))
			}
		}
		for i := oldEnd - 1; i >= end; i-- {
			e.Remove(path.Index(i))
		}
	})
}

// Motion is a drag or a rotation.
type Motion struct {
	Carry func(geo.LatLon) geo.LatLon
	Turn  geo.Angle // clockwise
}

// Move moves units, each with all below it, and figures. What stands at a graphic that moves too goes on naming it.
func (d *Document) Move(m Motion, paths ...tree.Path) {
	p := d.outline()
	things := p.things(paths)
	d.change(func(e *tree.Editor) {
		mover := mover{m, p, e, names{}}
		for _, t := range things {
			if t.Kind == Graphic {
				mover.moving[scenario.KeyOf(t.Name)] = 0
			}
		}
		for _, t := range things {
			switch {
			case t.Kind == Unit:
				mover.unit(t, true)
			case t.Kind > Unit && t.Points != nil:
				mover.figure(t)
			}
		}
	})
}

type mover struct {
	Motion
	picture *Picture
	editor  *tree.Editor
	moving  names // of graphics
}

func (m mover) follows(place *tree.Node) bool {
	if len(m.moving) == 0 {
		return false
	}
	_, ok := m.moving[scenario.KeyOf(place.String())]
	return ok
}

func (m mover) figure(t *Thing) {
	path, written := t.Path.Key(string(t.Shape)), t.Entry.Get(string(t.Shape))
	index := 0
	for _, item := range written.Items() {
		if m.follows(item) {
			index++
			continue
		}
		points := m.picture.place(item.String())
		if t.Shape == scenario.Point {
			points = t.Points
		}
		for i, at := range points {
			if moved := position(m.Carry(m.picture.Chart.Unproject(at)), item); i == 0 {
				m.editor.Set(path.Index(index), moved)
			} else {
				m.editor.Insert(path, index, moved)
			}
			index++
		}
	}
}

// unit moves one that was dragged, or that is below one.
func (m mover) unit(t *Thing, dragged bool) {
	at, heading := t.Entry.Get("at"), t.Entry.Get("heading")
	if t.Points != nil && (at != nil || dragged && t.Anchored()) && !m.follows(at) {
		from := m.picture.Chart.Unproject(t.Points[0])
		if to := m.Carry(from); geo.Distance(m.picture.Chart.Project(to), t.Points[0]) > 0.05 {
			m.editor.Set(t.Path.Key("at"), position(to, at))
		}
	}
	if m.Turn != 0 && (heading != nil || dragged) {
		if heading == nil {
			heading = t.Inherited("heading")
		}
		old, _ := quantity.Heading(heading.String()) // north, if there is none or it is wrong
		m.editor.Set(t.Path.Key("heading"), tree.Text(fmt.Sprint(math.Mod(math.Round((old+m.Turn).Compass()), 360))))
	}
	for _, sub := range t.Children {
		m.unit(sub, false)
	}
}

// Place puts a unit at a position, with all below it.
func (d *Document) Place(unit tree.Path, at geo.LatLon) {
	p := d.outline()
	t := p.Find(unit)
	if t == nil || t.Kind != Unit {
		return
	}
	switch {
	case t.Unit.MountedIn != 0:
		d.Fill(Form{Path: unit}, pair("at", position(at, nil)), pair("mounted_in", nil), pair("mounted", tree.Text("false")))
	case t.Points == nil:
		d.Set(unit.Key("at"), position(at, nil))
	default:
		d.Move(Motion{Carry: shift(p.Chart.Unproject(t.Points[0]), at)}, unit)
	}
}

// shift returns what carries one position to another, and all others by as far in the same direction.
func shift(from, to geo.LatLon) func(geo.LatLon) geo.LatLon {
	source, target := geo.NewMap(from), geo.NewMap(to)
	return func(at geo.LatLon) geo.LatLon { return target.Unproject(source.Project(at)) }
}
