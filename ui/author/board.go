package author

import (
	"math"
	"regexp"

	"fyne.io/fyne/v2"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/cgf/quantity"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/scenario/edit/tree"
	"github.com/opfor/opfor/scenario/symbol"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/ui/mapview"
)

// board joins the map to the document. A thing's ID on the map is its place in the picture, from 1.
type board struct {
	*mapview.Map
	w *Workspace

	ids      map[*edit.Thing]uint32
	symbols  map[*edit.Thing]symbol.Symbol
	units    []mapview.Unit
	graphics []mapview.Graphic
	pointer  *r2.Vec // where the mouse was last seen on the map
	framed   bool    // the camera has been set for this document
}

func newBoard(w *Workspace) *board {
	b := &board{Map: mapview.New(), w: w}
	b.OnSelect = func(items []mapview.Item) { w.choose(b.paths(items)...) }
	b.OnHover = func(p mapview.Pointer) { b.pointer = &p.At }
	b.OnKey = w.typedKey
	b.OnMove = b.move
	b.OnReshape = b.reshape
	b.OnToolEnd = func() { w.tools.hold(nil) }
	b.OnMenu = func(p mapview.Pointer) {
		b.pointer = &p.At
		w.showMenu(b.thing(p.Item), p.Screen)
	}
	return b
}

func (b *board) thing(item mapview.Item) *edit.Thing {
	if item.Kind == mapview.NoItem || b.w.picture == nil || int(item.ID) > len(b.w.picture.Things) {
		return nil
	}
	return b.w.picture.Things[item.ID-1]
}

func (b *board) paths(items []mapview.Item) (paths []tree.Path) {
	for _, item := range items {
		if t := b.thing(item); t != nil {
			paths = append(paths, t.Path)
		}
	}
	return paths
}

func (b *board) item(t *edit.Thing) mapview.Item {
	switch {
	case t == nil || b.ids[t] == 0:
		return mapview.Item{}
	case t.Kind == edit.Unit:
		return mapview.Item{Kind: mapview.UnitItem, ID: b.ids[t]}
	}
	return mapview.Item{Kind: mapview.GraphicItem, ID: b.ids[t]}
}

func (b *board) show(p *edit.Picture) {
	b.ids, b.symbols = make(map[*edit.Thing]uint32, len(p.Things)), make(map[*edit.Thing]symbol.Symbol, len(p.Units))
	b.units, b.graphics = make([]mapview.Unit, 0, len(p.Units)), nil
	for i, t := range p.Things {
		switch id := uint32(i + 1); {
		case t.Kind == edit.Side:
			b.identify(t)
		case t.Kind == edit.Unit && t.Unit.MountedIn == 0:
			b.ids[t], b.units = id, append(b.units, b.unit(id, t))
		case t.Kind > edit.Unit && t.Points != nil:
			width, _ := quantity.Length(t.Entry.Get("width").String()) // one that is wrong is among the problems
			b.ids[t], b.graphics = id, append(b.graphics, mapview.Graphic{
				ID: id, Name: t.Name, Shape: t.Shape, Points: t.Points, Width: width, Faulty: t.Faulty,
				Style: styleOf(edit.Figure{Kind: t.Kind, Name: t.Name, Sort: t.Entry.Get("kind").String(), Shape: t.Shape}),
			})
		}
	}
	b.SetTerrain(p.Terrain)
	b.SetUnits(b.units)
	b.SetGraphics(b.graphics)
	if b.highlight(); !b.framed {
		b.FitAll()
	}
	b.framed = p.Terrain != nil || len(b.ids) > 0
}

// identify chooses the symbols of a side's or a unit's subordinates and its own, and returns what it has in all.
func (b *board) identify(t *edit.Thing) (tally symbol.Tally) {
	p := b.w.picture
	for _, sub := range t.Children {
		for role, count := range b.identify(sub) {
			tally[role] += count
		}
	}
	force := p.Sides[t.Side].Force
	if t.Kind == edit.Side {
		b.symbols[t] = symbol.OfUnit(force, catalog.UnknownRole, catalog.NoEchelon)
		return tally
	}
	for _, entity := range t.Unit.Entities {
		tally[p.Catalog.Equipment[entity.Type].Role]++
	}
	if b.symbols[t] = symbol.OfUnit(force, tally.Role(), t.Unit.Echelon); len(t.Unit.Entities) == 1 && t.Unit.Echelon == catalog.NoEchelon {
		b.symbols[t] = symbol.OfEquipment(force, p.Catalog.Equipment[t.Unit.Entities[0].Type])
	}
	return tally
}

func (b *board) unit(id uint32, t *edit.Thing) mapview.Unit {
	u := mapview.Unit{
		ID: id, Parent: b.ids[t.Parent], Name: t.Name, Symbol: b.symbols[t], Heading: t.Unit.Heading,
		Faint: t.Unit.Reserve || t.Unit.External, Faulty: t.Faulty, Placed: t.Points != nil && (len(t.Unit.Entities) > 0 || len(t.Children) == 0),
	}
	if !u.Placed {
		return u
	}
	u.At = t.Points[0]
	equipment := b.w.picture.Catalog.Equipment
	for i, at := range t.Unit.Stations(b.w.picture.Catalog) {
		member := equipment[t.Unit.Entities[i].Type]
		u.Members = append(u.Members, mapview.Member{Role: member.Role, At: at})
		for _, mount := range member.Weapons {
			u.Range = max(u.Range, mount.Weapon.Range)
		}
	}
	return u
}

var (
	routeName = regexp.MustCompile(`(?i)^(route|rte|axis|msr)\b|路线`)
	styles    = map[string]mapview.Style{
		"minefield": mapview.Minefield, "barrier": mapview.Barrier, "road": mapview.Road, "wood": mapview.Wood, "building": mapview.Building,
		"river": mapview.Water, "lake": mapview.Water, "sea": mapview.Water, "marsh": mapview.Water, "ford": mapview.Road,
	}
)

func styleOf(f edit.Figure) mapview.Style {
	if f.Kind == edit.Graphic && f.Shape == scenario.Line && routeName.MatchString(f.Name) {
		return mapview.Axis
	}
	return styles[scenario.KeyOf(f.Sort)]
}

// highlight marks the selection, and where its orders send it.
func (b *board) highlight() {
	var items []mapview.Item
	var routes []mapview.Path
	for _, path := range b.w.selection {
		t := b.w.thing(path)
		if item := b.item(t); item.Kind != mapview.NoItem {
			items = append(items, item)
			if route := b.route(t); len(route) > 1 {
				routes = append(routes, mapview.Path{Force: b.symbols[t].Force, Points: route})
			}
		}
	}
	b.Select(items...)
	b.SetRoutes(routes)
}

func (b *board) route(t *edit.Thing) geo.Line {
	if t.Kind != edit.Unit || t.Points == nil || t.Unit.Assignment == nil {
		return nil
	}
	var goals []behavior.Goal
	if orders := t.Unit.Assignment; orders.Plan != nil {
		goals = orders.Plan.Goals()
	} else if doctrine := b.w.picture.Doctrine(orders.Doctrine); doctrine != nil {
		goals = doctrine.Goals(orders.Params)
	}
	route := geo.Line{t.Points[0]}
	for _, goal := range goals {
		if !math.IsNaN(goal.At.X) { // which stands for a place that is wrong
			route = append(route, goal.At)
		}
	}
	return route
}

func (b *board) reveal(t *edit.Thing) {
	for t != nil && b.ids[t] == 0 {
		t = t.Parent // soldiers aboard are not drawn
	}
	if t != nil {
		b.Reveal(b.item(t))
	}
}

// positions turns points on the map into ones that do not depend on it.
func (b *board) positions(points ...r2.Vec) []geo.LatLon {
	positions := make([]geo.LatLon, len(points))
	for i, at := range points {
		positions[i] = b.w.picture.Chart.Unproject(at)
	}
	return positions
}

func (b *board) move(m mapview.Move) {
	chart := b.w.picture.Chart
	carry := func(at geo.LatLon) geo.LatLon { return chart.Unproject(m.Apply(chart.Project(at))) }
	b.w.doc.Move(edit.Motion{Carry: carry, Turn: m.Turn}, b.paths(m.Items)...)
	b.anticipate(m)
	b.w.edited()
}

// anticipate shows a move at once, so that nothing springs back while the document is checked.
func (b *board) anticipate(m mapview.Move) {
	moved := map[uint32]bool{}
	for _, item := range m.Items {
		moved[item.ID] = true
	}
	for i := range b.units {
		if u := &b.units[i]; moved[u.ID] || moved[u.Parent] {
			moved[u.ID], u.At, u.Heading = true, m.Apply(u.At), u.Heading+m.Turn
			for j := range u.Members {
				u.Members[j].At = m.Apply(u.Members[j].At)
			}
		}
	}
	for i := range b.graphics {
		if g := &b.graphics[i]; moved[g.ID] {
			points := make(geo.Line, len(g.Points))
			for j, at := range g.Points {
				points[j] = m.Apply(at)
			}
			g.Points = points
		}
	}
	b.SetUnits(b.units)
	b.SetGraphics(b.graphics)
}

func (b *board) reshape(id uint32, points geo.Line) {
	for i := range b.graphics {
		if b.graphics[i].ID == id {
			b.graphics[i].Points = points
			b.w.doc.Reshape(b.w.picture.Things[id-1].Path, b.positions(points...))
		}
	}
	b.SetGraphics(b.graphics)
	b.w.edited()
}

// ready reports whether points on the map mean anything yet.
func (b *board) ready() bool {
	return b.w.picture != nil && (b.w.picture.Terrain != nil || len(b.ids) > 0)
}

// pick asks for a click on the map.
func (b *board) pick(prompt string, picked func(mapview.Pointer)) {
	if b.w.Commit(); b.ready() {
		b.Pick(prompt, picked)
		b.w.window.Canvas().Focus(b.Map)
	}
}

// draw asks for a shape on the map. It reports whether it could.
func (b *board) draw(f edit.Figure, drawn func([]geo.LatLon)) bool {
	if b.w.Commit(); b.ready() {
		b.Draw(f.Shape, styleOf(f), func(points geo.Line) { drawn(b.positions(points...)) })
		b.w.window.Canvas().Focus(b.Map)
	}
	return b.ready()
}

// drop ends a drag from a panel, and returns the position under it if that is on the map.
func (b *board) drop(absolute fyne.Position) (geo.LatLon, bool) {
	if at, ok := b.Drop(absolute); ok && b.ready() {
		b.w.window.Canvas().Focus(b.Map)
		return b.positions(at)[0], true
	}
	return geo.LatLon{}, false
}

func (b *board) force(side cgf.SideID) cgf.Force { return b.w.picture.Sides[side].Force }

// beside returns a place for a new unit that was not dropped on the map: next to its parent, or else in the middle of the view.
func (b *board) beside(parent *edit.Thing) r2.Vec {
	const apart = 300 // metres
	if last := len(parent.Children) - 1; parent.Kind == edit.Unit && last >= 0 && parent.Children[last].Points != nil {
		return r2.Add(parent.Children[last].Points[0], r2.Vec{X: apart})
	}
	return b.Center()
}
