package mapview

import (
	"image"
	"math"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/scenario/symbol"
	"github.com/opfor/opfor/terrain/geo"
)

// mouse is what the pointer is doing.
type mouse struct {
	inside   bool
	screen   r2.Vec // within the widget
	over     Item
	button   desktop.MouseButton
	modifier fyne.KeyModifier
	tapped   time.Time
	tappedAt r2.Vec
	wheel    float64 // rungs turned and not yet zoomed
	gesture  gesture
	carrying *symbol.Symbol // from the palette
}

// adding reports whether a key is held that adds to the selection.
func (m *mouse) adding() bool {
	return m.modifier&(fyne.KeyModifierShift|fyne.KeyModifierShortcutDefault) != 0
}

func (m *Map) pointer(e *fyne.PointEvent) Pointer {
	return Pointer{At: m.ToMap(e.Position), Item: m.hit(vec(e.Position)), Screen: e.AbsolutePosition}
}

func call(callback func(Pointer), p Pointer) {
	if callback != nil {
		callback(p)
	}
}

// MouseIn implements desktop.Hoverable.
func (m *Map) MouseIn(e *desktop.MouseEvent) { m.MouseMoved(e) }

// MouseMoved implements desktop.Hoverable.
func (m *Map) MouseMoved(e *desktop.MouseEvent) {
	p := m.pointer(&e.PointEvent)
	if p.Item != m.mouse.over || m.tool.following() {
		m.pacer.hurry()
	}
	m.mouse.inside, m.mouse.screen, m.mouse.over = true, vec(e.Position), p.Item
	m.controls.read(p.At)
	call(m.OnHover, p)
}

// MouseOut implements desktop.Hoverable.
func (m *Map) MouseOut() {
	m.mouse.inside, m.mouse.over = false, Item{}
	m.pacer.request()
}

// MouseDown implements desktop.Mouseable.
func (m *Map) MouseDown(e *desktop.MouseEvent) {
	m.mouse.button, m.mouse.modifier = e.Button, e.Modifier
	m.focus()
}

// MouseUp implements desktop.Mouseable.
func (m *Map) MouseUp(*desktop.MouseEvent) {}

func (m *Map) window() fyne.Canvas { return fyne.CurrentApp().Driver().CanvasForObject(m) }

func (m *Map) focus() {
	if c := m.window(); c != nil && c.Focused() != m {
		c.Focus(m)
	}
}

// Cursor implements desktop.Cursorable.
func (m *Map) Cursor() desktop.Cursor {
	switch {
	case m.tool.takesClicks():
		return desktop.CrosshairCursor
	case m.mouse.over.Kind != NoItem:
		return desktop.PointerCursor
	default:
		return desktop.DefaultCursor
	}
}

// Tapped implements fyne.Tappable. It finds double clicks itself, since Fyne would hold back every click to wait for a second.
func (m *Map) Tapped(e *fyne.PointEvent) {
	p, screen := m.pointer(e), vec(e.Position)
	second := time.Since(m.mouse.tapped) < fyne.CurrentApp().Driver().DoubleTapDelay() && geo.Distance(screen, m.mouse.tappedAt) < grip/2
	if m.mouse.tapped, m.mouse.tappedAt, m.mouse.screen = time.Now(), screen, screen; second {
		m.mouse.tapped = time.Time{}
	}
	h, onHandle := m.handleAt(screen)
	switch {
	case m.tool.takesClicks() && second:
		m.finish()
	case m.tool.takesClicks():
		m.click(p)
	case onHandle && h.kind == corner && second:
		m.removeCorner(h.index)
	case second:
		call(m.OnDoubleTap, p)
	case onHandle && p.Item.Kind == NoItem:
	case !m.mouse.adding():
		m.choose(p.Item)
		call(m.OnTap, p)
	case m.selected[p.Item]:
		m.choose(slices.DeleteFunc(m.Selection(), func(item Item) bool { return item == p.Item })...)
	default:
		m.choose(append(m.Selection(), p.Item)...)
	}
}

// TappedSecondary implements fyne.SecondaryTappable.
func (m *Map) TappedSecondary(e *fyne.PointEvent) {
	if !m.tool.takesClicks() {
		call(m.OnMenu, m.pointer(e))
	} else if !m.finish() {
		m.Cancel()
	}
}

// Scrolled implements fyne.Scrollable. A notch of a wheel zooms by two rungs; a touchpad's small steps add up.
func (m *Map) Scrolled(e *fyne.ScrollEvent) {
	const perRung, most = 5, 2
	m.mouse.wheel += min(max(float64(e.Scrolled.DY)/perRung, -most), most)
	if rungs := math.Trunc(m.mouse.wheel); rungs != 0 {
		m.mouse.wheel -= rungs
		m.zoom(rungs, vec(e.Position))
	}
}

// FocusGained implements fyne.Focusable.
func (m *Map) FocusGained() {}

// FocusLost implements fyne.Focusable.
func (m *Map) FocusLost() {}

// TypedRune implements fyne.Focusable.
func (m *Map) TypedRune(r rune) {
	switch r {
	case '+', '=':
		m.step(1)
	case '-':
		m.step(-1)
	default:
		if c := m.window(); c != nil && c.OnTypedRune() != nil {
			c.OnTypedRune()(r)
		}
	}
}

var arrows = map[fyne.KeyName]r2.Vec{fyne.KeyLeft: {X: 80}, fyne.KeyRight: {X: -80}, fyne.KeyUp: {Y: 80}, fyne.KeyDown: {Y: -80}}

// TypedKey implements fyne.Focusable. Keys that the map has no use for go to OnKey or, without that, to the window.
func (m *Map) TypedKey(e *fyne.KeyEvent) {
	by, arrow := arrows[e.Name]
	switch c := m.window(); {
	case e.Name == fyne.KeyEscape && m.mouse.gesture.kind != idle:
		m.mouse.gesture = gesture{kind: abandoned}
	case m.toolKey(e.Name):
	case e.Name == fyne.KeyEscape && len(m.selection) > 0:
		m.choose()
	case arrow:
		m.camera.pan(by)
	case e.Name == fyne.KeyHome:
		m.FitAll()
	case m.OnKey != nil:
		m.OnKey(e)
	case c != nil && c.OnTypedKey() != nil:
		c.OnTypedKey()(e)
	}
	m.changed()
}

// within converts a position in the window, and reports whether it is over the map.
func (m *Map) within(absolute fyne.Position) (r2.Vec, bool) {
	screen := vec(absolute.Subtract(fyne.CurrentApp().Driver().AbsolutePositionForObject(m)))
	return screen, m.Visible() && r2.Box{Max: m.camera.size}.Contains(screen)
}

// DragOver shows a symbol that is being dragged from elsewhere, at a position in the window.
func (m *Map) DragOver(absolute fyne.Position, s symbol.Symbol) {
	m.mouse.carrying = nil
	if screen, ok := m.within(absolute); ok {
		m.mouse.screen, m.mouse.carrying = screen, &s
		m.controls.read(m.camera.toMap(screen))
	}
	m.pacer.hurry()
}

// Drop ends such a drag. It returns the place under a position in the window, if that is over the map.
func (m *Map) Drop(absolute fyne.Position) (r2.Vec, bool) {
	m.mouse.carrying = nil
	m.changed()
	m.advance()
	screen, ok := m.within(absolute)
	return m.camera.toMap(screen), ok
}

// cursor returns the pixels about the pointer.
func (m *Map) cursor(p *painter) image.Rectangle {
	return p.around(r2.Scale(p.ratio, m.mouse.screen), 16)
}
