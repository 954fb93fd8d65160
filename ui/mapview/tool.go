package mapview

import (
	"fmt"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/ui/mapview/internal/paint"
	"github.com/opfor/opfor/ui/text"
)

// Tool is something other than selecting that clicks may do.
type Tool uint8

// The tools.
const (
	NoTool Tool = iota
	Distance
	SightLine
	Viewshed
	WeaponRange
	picking
	drawing
)

// tool is the tool in use, and how far it has got.
type tool struct {
	kind     Tool
	sketch   Graphic
	complete bool // a measurement, which stays until the next click
	eye      int  // index into eyeHeights
	viewshed *viewshed

	prompt string
	picked func(Pointer)
	drawn  func(geo.Line)
}

func (t *tool) takesClicks() bool { return t.kind != NoTool && t.kind != WeaponRange }

// following reports whether a line runs to the pointer.
func (t *tool) following() bool { return len(t.sketch.Points) > 0 && !t.complete }

func (m *Map) take(t tool) {
	m.tool, m.mouse.tappedAt = t, r2.Vec{X: math.Inf(1)}
	m.controls.press(t.kind)
	if t.kind != NoTool {
		m.focus()
	}
	m.changed()
}

// Use takes up a measuring tool.
func (m *Map) Use(t Tool) {
	m.Cancel()
	m.take(tool{kind: t, sketch: Graphic{Shape: scenario.Line}})
}

// Pick shows a prompt, and reports the next click.
func (m *Map) Pick(prompt string, picked func(Pointer)) {
	m.take(tool{kind: picking, prompt: prompt, picked: picked})
}

// Draw lets the user click out a shape, and reports it unless it is given up.
func (m *Map) Draw(shape scenario.Shape, style Style, drawn func(geo.Line)) {
	m.take(tool{kind: drawing, sketch: Graphic{Shape: shape, Style: style}, drawn: drawn})
}

// Cancel puts down the tool in use, if there is one.
func (m *Map) Cancel() {
	if m.tool.kind == NoTool {
		return
	}
	if m.take(tool{}); m.OnToolEnd != nil {
		m.OnToolEnd()
	}
}

// click gives a click to the tool. The tool is put down before its callback, which may take up another.
func (m *Map) click(p Pointer) {
	t := &m.tool
	if t.kind == picking {
		picked := t.picked
		m.Cancel()
		picked(p)
		return
	}
	if piece := m.forces.find(p.Item); piece != nil && t.kind != drawing {
		p.At = piece.at
	}
	if t.complete {
		t.sketch.Points, t.complete = nil, false
	}
	points := t.sketch.Points
	closing := t.sketch.Shape == scenario.Area && len(points) > 2 && geo.Distance(points[0], p.At) < grip*m.camera.scale
	if !closing && (len(points) == 0 || points[len(points)-1] != p.At) {
		t.sketch.Points = append(points, p.At)
	}
	if t.kind == Viewshed {
		t.complete = true
		m.survey()
	} else if closing || t.sketch.Shape == scenario.Point || t.kind == SightLine {
		m.finish()
	}
	m.changed()
}

// finish ends a drawing or measurement, if it has enough points.
func (m *Map) finish() bool {
	t := m.tool
	if !t.following() || len(t.sketch.Points) < t.sketch.fewest() {
		return false
	}
	m.tool.complete = true
	if m.changed(); t.kind == drawing {
		m.Cancel()
		t.drawn(t.sketch.Points)
	}
	return true
}

// toolKey reports whether the tool had a use for a key.
func (m *Map) toolKey(key fyne.KeyName) bool {
	t := &m.tool
	sighting := t.kind == SightLine || t.kind == Viewshed
	switch {
	case t.kind == NoTool:
		return false
	case key == fyne.KeyEscape:
		m.Cancel()
	case key == fyne.KeyReturn || key == fyne.KeyEnter:
		m.finish()
	case (key == fyne.KeyBackspace || key == fyne.KeyDelete) && t.takesClicks():
		if t.following() {
			t.sketch.Points = t.sketch.Points[:len(t.sketch.Points)-1]
		}
	case key == fyne.KeyPageUp && sighting:
		t.eye = min(t.eye+1, len(eyeHeights)-1)
		m.survey()
	case key == fyne.KeyPageDown && sighting:
		t.eye = max(t.eye-1, 0)
		m.survey()
	default:
		return false
	}
	return true
}

func (t *tool) instruction() string {
	switch {
	case t.kind == picking && t.prompt != "":
		return t.prompt
	case t.kind == picking || t.sketch.Shape == scenario.Point:
		return text.T("Click a place on the map. Esc cancels.")
	case t.kind == drawing:
		return text.T("Click each point. Double-click or Enter finishes, Backspace goes back, Esc cancels.")
	case t.kind == Distance:
		return text.T("Click each point. Double-click finishes, Esc closes.")
	case t.kind == SightLine:
		return text.F("Click the observer, then the target. Eye height %s (Page Up, Page Down).", length(eyeHeights[t.eye]))
	case t.kind == Viewshed:
		return text.F("Click the observer. Eye height %s (Page Up, Page Down).", length(eyeHeights[t.eye]))
	default:
		return text.T("Point at or select a unit to see how far its weapons reach.")
	}
}

func length(metres float64) string {
	if metres < 999.5 {
		return fmt.Sprintf("%.0f m", metres)
	}
	return fmt.Sprintf("%.4g km", math.Round(metres/10)/100)
}

// course gives the distance and bearing from one place to another.
func course(from, to r2.Vec) string {
	return fmt.Sprintf("%s   %03d°", length(geo.Distance(from, to)), int(geo.Bearing(r2.Sub(to, from)).Compass()+0.5)%360)
}

func (m *Map) drawTool(p *painter) {
	t := &m.tool
	if t.kind == NoTool {
		return
	}
	sketch := t.sketch
	if t.following() && m.mouse.inside {
		sketch.Points = append(slices.Clip(sketch.Points), m.camera.toMap(m.mouse.screen))
	}
	switch points := sketch.Points; {
	case t.kind == drawing:
		p.drawGraphic(&sketch, 0.4)
		if len(points) > 1 {
			p.note(length(points.Length()), m.cursor(p), right, p.ink)
		}
	case t.kind == Distance:
		p.cased(p.accent, 2.5, 0, p.pixels(points)...)
		for i := 1; i < len(points); i++ {
			words := course(points[i-1], points[i])
			if i > 1 {
				words = text.F("%s   total %s", words, length(points[:i+1].Length()))
			}
			if spot := p.around(p.pixel(points[i]), 10); points[i] != points[i-1] && spot.Overlaps(p.Rect) {
				p.note(words, spot, right, p.ink)
			}
		}
	case t.kind == SightLine && len(points) == 2 && m.terrain != nil:
		p.drawSight(trace(m.terrain, points[0], points[1], eyeHeights[t.eye]))
	case t.viewshed != nil:
		p.cased(p.good, 1.5, 0, paint.Circle(p.pixel(points[0]), t.viewshed.radius/p.scale)...)
	}
	for _, point := range t.sketch.Points {
		p.dot(p.pixel(point), 3.5, p.panel, p.accent)
	}
	p.note(t.instruction(), p.around(r2.Vec{X: float64(p.Rect.Max.X / 2)}, 24), below, p.ink)
}

// reach is how far one weapon fires.
type reach struct {
	name     string
	min, max float64 // metres
}

// reaches returns those of an item's weapons, the longest first. For a unit they include its subordinates'.
func (f *forces) reaches(item Item) (all []reach) {
	unit := none
	if item.Kind == UnitItem {
		if unit = f.unit(item); f.groups[unit].reach > 0 {
			return []reach{{max: f.groups[unit].reach}}
		}
	}
	seen := map[*catalog.Weapon]bool{}
	add := func(p *piece) {
		for e, i := f.equipment(p), 0; e != nil && p.symbol.Damage.Fires() && i < len(e.Weapons); i++ {
			if w := e.Weapons[i].Weapon; !seen[w] {
				all, seen[w] = append(all, reach{w.Name, w.MinRange, w.Range}), true
			}
		}
	}
	add(f.find(item))
	for i := 0; unit != none && i < len(f.pieces); i++ {
		for g := f.pieces[i].group; int(g) >= unit; g = f.groups[g].group {
			if int(g) == unit {
				add(&f.pieces[i])
			}
		}
	}
	slices.SortStableFunc(all, func(a, b reach) int { return int(b.max - a.max) })
	return all
}

func (m *Map) drawRanges(p *painter) {
	const most = 8 // items
	if m.tool.kind != WeaponRange {
		return
	}
	items := slices.Clip(m.selection[:min(len(m.selection), most)])
	if !m.selected[m.mouse.over] {
		items = append(items, m.mouse.over)
	}
	for _, item := range items {
		piece := m.forces.find(item)
		if piece == nil {
			continue
		}
		at, ink := p.pixel(piece.at), p.forces[piece.symbol.Force%4]
		for i, r := range m.forces.reaches(item) {
			ring := paint.Circle(at, r.max/p.scale)
			if i == 0 && len(items) <= 2 {
				p.Fill(faded(ink, 0.07), ring...)
			}
			if p.Line(p.pen(ink, 1.6, 0), ring...); r.min > 12*p.scale {
				p.Line(p.pen(ink, 1, 7), paint.Circle(at, r.min/p.scale)...)
			}
			name := p.text(r.name+" "+length(r.max), 11, true, ink)
			for n := 0; n < len(ring) && p.label(name, p.around(ring[n], 0), middle).Empty() && !p.again; n += len(ring) / 12 {
			}
		}
	}
}
