package mapview

import (
	"fmt"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/ui/mapview/internal/paint"
)

// gesture is a drag in progress.
type gesture struct {
	kind    gestureKind
	from    r2.Vec // on the map
	move    Move
	heading geo.Angle // before a turn
	graphic Graphic   // as it is being reshaped
	index   int       // of the corner held
}

type gestureKind uint8

const (
	idle gestureKind = iota
	panning
	boxing
	shifting
	turning
	reshaping
	abandoned
)

// handle is a spot that can be dragged to edit the selection.
type handle struct {
	kind  handleKind
	at    r2.Vec // on the map
	index int    // of the corner that it is, or would become
}

type handleKind uint8

const (
	corner handleKind = iota
	midpoint
	knob
)

// editable returns the graphic that has handles, or nil.
func (m *Map) editable() *Graphic {
	if m.OnReshape == nil || len(m.selection) != 1 || !m.Shows(Graphics) {
		return nil
	}
	return m.graphic(m.selection[0])
}

// pivot returns the middle of the selection and the heading of its first unit, if there is anything to turn.
func (m *Map) pivot() (at r2.Vec, heading geo.Angle, turns bool) {
	var places geo.Area
	if len(m.selection) == 0 {
		return at, 0, false
	}
	take := func(p *piece) {
		if m.selected[p.item] {
			if places = append(places, p.at); !turns {
				heading, turns = p.heading, true
			}
		}
	}
	for i := range m.forces.groups {
		if g := &m.forces.groups[i]; g.count > 0 {
			take(&g.piece)
		}
	}
	for i := range m.forces.pieces {
		if p := &m.forces.pieces[i]; p.item.Kind == EntityItem {
			take(p)
		}
	}
	for i := range m.graphics {
		if g := &m.graphics[i]; m.selected[g.item()] && len(g.Points) > 0 {
			places, turns = append(places, geo.Area(g.Points).Center()), turns || len(g.Points) > 1
		}
	}
	if len(places) == 0 {
		return at, 0, false
	}
	return places.Center(), heading, turns || len(places) > 1
}

func (m *Map) handles() (all []handle) {
	const arm, shortest = 62, 5 * grip // Fyne's units: to the knob, and along a leg that has a midpoint
	if m.tool.takesClicks() {
		return nil
	}
	if g := m.editable(); g != nil {
		for i, p := range g.Points {
			all = append(all, handle{corner, p, i})
		}
		for i, line := 1, g.outline(); i < len(line); i++ {
			if geo.Distance(line[i-1], line[i]) > shortest*m.camera.scale {
				all = append(all, handle{midpoint, geo.Lerp(line[i-1], line[i], 0.5), i})
			}
		}
	}
	if m.OnMove != nil {
		if at, heading, ok := m.pivot(); ok {
			all = append(all, handle{kind: knob, at: r2.Add(at, r2.Scale(arm*m.camera.scale, heading.Direction()))})
		}
	}
	return all
}

func (m *Map) handleAt(screen r2.Vec) (handle, bool) {
	for _, h := range m.handles() {
		if geo.Distance(m.camera.toScreen(h.at), screen) <= grip+2 {
			return h, true
		}
	}
	return handle{}, false
}

func (m *Map) removeCorner(index int) {
	if g := m.editable(); len(g.Points) > g.fewest() {
		m.OnReshape(g.ID, slices.Delete(slices.Clone(g.Points), index, index+1))
	}
}

// grab decides what a drag from a position does.
func (m *Map) grab(screen r2.Vec) gesture {
	item := m.hit(screen)
	g := gesture{kind: panning, from: m.camera.toMap(screen)}
	h, onHandle := m.handleAt(screen)
	switch {
	case m.mouse.button == desktop.MouseButtonTertiary || m.tool.takesClicks():
	case onHandle && h.kind == knob:
		g.kind, g.move.Items = turning, m.Selection()
		g.move.Pivot, g.heading, _ = m.pivot()
	case onHandle:
		g.kind, g.graphic, g.index = reshaping, *m.editable(), h.index
		if g.graphic.Points = slices.Clone(g.graphic.Points); h.kind == midpoint {
			g.graphic.Points = slices.Insert(g.graphic.Points, h.index, h.at)
		}
	case m.mouse.adding():
		g.kind = boxing
	case item.Kind != NoItem && m.OnMove != nil:
		if p := m.forces.find(item); !m.selected[item] && (p == nil || !p.selected) {
			m.choose(item)
		}
		g.kind, g.move.Items = shifting, m.Selection()
		g.move.Pivot, _, _ = m.pivot()
	}
	return g
}

// Dragged implements fyne.Draggable.
func (m *Map) Dragged(e *fyne.DragEvent) {
	g := &m.mouse.gesture
	if g.kind == idle {
		*g = m.grab(vec(e.Position.Subtract(e.Dragged)))
	}
	m.mouse.screen, m.mouse.over = vec(e.Position), Item{}
	switch at := m.ToMap(e.Position); g.kind {
	case panning:
		m.camera.pan(vec(fyne.NewPos(e.Dragged.DX, e.Dragged.DY)))
		m.layout.fresh = false
	case shifting:
		g.move.Shift = r2.Sub(at, g.from)
	case turning:
		step := 1.0 // degrees
		if m.mouse.adding() {
			step = 15
		}
		heading := geo.Angle(math.Round(geo.Bearing(r2.Sub(at, g.move.Pivot)).Degrees()/step)*step) * geo.Degree
		g.move.Turn = (heading - g.heading).Wrap()
	case reshaping:
		g.graphic.Points[g.index] = at
	}
	m.controls.read(m.ToMap(e.Position))
	m.pacer.hurry()
}

// DragEnd implements fyne.Draggable.
func (m *Map) DragEnd() {
	g := m.mouse.gesture
	m.mouse.gesture = gesture{}
	switch {
	case g.kind == boxing:
		m.choose(append(m.Selection(), m.boxed(geo.Line{g.from, m.camera.toMap(m.mouse.screen)}.Bounds())...)...)
	case (g.kind == shifting || g.kind == turning) && m.OnMove != nil:
		m.OnMove(g.move)
	case g.kind == reshaping && m.OnReshape != nil:
		m.OnReshape(g.graphic.ID, g.graphic.Points)
	}
	m.changed()
}

const ghost = 175 // opacity

func (m *Map) drawGesture(p *painter, l *layout) {
	g, at := &m.mouse.gesture, m.camera.toMap(m.mouse.screen)
	switch g.kind {
	case boxing:
		box := p.cover(r2.Box{Min: g.from, Max: at})
		p.Box(box, faded(p.accent, 0.14))
		p.Frame(box, p.px(1), p.accent)
	case shifting:
		p.cased(p.accent, 1.5, 8, p.pixel(g.from), p.pixel(at))
		m.drawGhosts(p, l, g.move)
		p.note(course(g.from, at), p.around(p.pixel(g.from), 26), side{0, int(math.Copysign(1, at.Y-g.from.Y))}, p.ink)
	case turning:
		p.cased(p.accent, 1.5, 0, p.pixel(g.move.Pivot), p.pixel(at))
		m.drawGhosts(p, l, g.move)
		p.note(fmt.Sprintf("%03.0f°", (g.heading+g.move.Turn).Compass()), m.cursor(p), right, p.ink)
	case reshaping:
		p.drawGraphic(&g.graphic, 0.4)
		p.dot(p.pixel(at), 4, p.accent, p.ink)
	default:
		m.drawHandles(p)
	}
	if s := m.mouse.carrying; s != nil {
		p.Stamp(p.sprite(*s, details[0].size), paint.Whole(p.pixel(at)), ghost)
	}
}

func (m *Map) drawGhosts(p *painter, l *layout, move Move) {
	for _, item := range move.Items {
		if g := m.graphic(item); g != nil {
			moved := *g
			moved.Points = nil
			for _, point := range g.Points {
				moved.Points = append(moved.Points, move.Apply(point))
			}
			p.drawGraphic(&moved, 0.4)
		}
	}
	for _, k := range l.markers {
		if k.chosen {
			moved := *k.piece
			moved.heading += move.Turn
			k.piece, k.pixel = &moved, paint.Whole(p.pixel(move.Apply(k.at)))
			m.drawBeneath(p, &k)
			p.Stamp(m.spriteOf(p, &k), k.pixel, ghost)
		}
	}
}

func (m *Map) drawHandles(p *painter) {
	for _, h := range m.handles() {
		switch at := p.pixel(h.at); h.kind {
		case corner:
			p.Box(p.around(at, 5), p.panel)
			p.Frame(p.around(at, 5), p.px(2), p.accent)
		case midpoint:
			p.dot(at, 2.5, p.panel, p.accent)
		case knob:
			pivot, _, _ := m.pivot()
			p.Line(p.pen(p.accent, 1.5, 6), geo.Lerp(p.pixel(pivot), at, 0.35), at)
			p.dot(at, 5.5, p.accent, p.panel)
		}
	}
}
