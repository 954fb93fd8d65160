package author

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/scenario/edit"
)

var application = sync.OnceValue(func() fyne.App {
	app := test.NewApp()
	app.Settings().SetTheme(theme.DefaultTheme())
	return &quietApp{app}
})

// quietApp drops what the map hands over from its own goroutines, which the test driver would run beside the test.
type quietApp struct{ fyne.App }

type quietDriver struct{ fyne.Driver }

func (a *quietApp) Driver() fyne.Driver          { return quietDriver{a.App.Driver()} }
func (quietDriver) DoFromGoroutine(func(), bool) {}

const bare = `format: 1
name: Test
terrain:
  generate: {center: "50.0, 11.55", size: 4km, flat: true}
sides:
  - name: Blue
    force: friendly
  - name: Red
    force: opposing
`

// desk is a workspace in a window, with someone at the mouse and keyboard.
type desk struct {
	*Workspace
	t       testing.TB
	results chan func()
}

func newDesk(t testing.TB, text string) *desk {
	doc, err := edit.FromText("test", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return deskFor(t, doc)
}

func newWindow(t testing.TB) fyne.Window {
	fyne.SetCurrentApp(application())
	window := application().NewWindow("")
	window.Resize(fyne.NewSize(1366, 690))
	t.Cleanup(window.Close)
	return window
}

func deskFor(t testing.TB, doc *edit.Document) *desk {
	d := &desk{t: t, results: make(chan func(), 1000)}
	Do = func(f func()) { d.results <- f }
	window := newWindow(t)
	d.Workspace = New(window, doc)
	window.SetContent(d.Content())
	window.Resize(fyne.NewSize(1366, 690))
	d.settle()
	return d
}

func demo(t testing.TB) string {
	text, err := os.ReadFile("testdata/attack.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// settle waits until the document as it stands has been checked.
func (d *desk) settle() {
	d.t.Helper()
	for d.picture == nil || d.picture.Root != d.doc.Root() {
		select {
		case f := <-d.results:
			f()
		case <-time.After(time.Minute):
			d.t.Fatal("the check never came")
		}
	}
}

// visible lists what can be seen: in the topmost menu or dialog, or else in the window.
func visible(window fyne.Window) (all []fyne.CanvasObject) {
	var walk func(fyne.CanvasObject)
	walk = func(o fyne.CanvasObject) {
		if !o.Visible() {
			return
		}
		all = append(all, o)
		switch o := o.(type) {
		case *fyne.Container:
			for _, child := range o.Objects {
				walk(child)
			}
		case fyne.Widget:
			for _, child := range test.WidgetRenderer(o).Objects() {
				walk(child)
			}
		}
	}
	if top := window.Canvas().Overlays().Top(); top != nil {
		walk(top)
	} else {
		walk(window.Content())
	}
	return all
}

func find[T fyne.CanvasObject](t testing.TB, window fyne.Window, what string, is func(T) bool) T {
	t.Helper()
	for _, o := range visible(window) {
		if found, ok := o.(T); ok && is(found) {
			return found
		}
	}
	t.Fatalf("%s is not to be seen", what)
	panic("unreachable")
}

func (d *desk) press(label string) {
	d.t.Helper()
	test.Tap(find(d.t, d.window, label, func(b *widget.Button) bool { return b.Text == label }))
	d.settle()
}

// menu chooses from the menu that is open, and from its submenus.
func (d *desk) menu(labels ...string) {
	d.t.Helper()
	open := find(d.t, d.window, "a menu", func(*widget.PopUpMenu) bool { return true })
	items := menuItems(open)
	for _, label := range labels {
		i := slices.IndexFunc(items, func(item *fyne.MenuItem) bool { return item.Label == label })
		if i < 0 {
			d.t.Fatalf("the menu has no %s", label)
		}
		if items[i].ChildMenu != nil {
			items = items[i].ChildMenu.Items
			continue
		}
		open.Hide()
		items[i].Action()
	}
	d.settle()
}

// control returns the field beside the last label that has some words, followed by its buttons.
func (d *desk) control(label string) (controls []fyne.CanvasObject) {
	d.t.Helper()
	for _, o := range visible(d.window) {
		if c, ok := o.(*fyne.Container); ok && c.Layout == (labelled{}) && c.Objects[0].(*widget.Label).Text == label {
			if controls = c.Objects[1:]; len(controls) > 0 {
				if border, ok := controls[0].(*fyne.Container); ok {
					controls = append(border.Objects[:1:1], border.Objects[1].(*fyne.Container).Objects...)
				}
			}
		}
	}
	if controls == nil {
		d.t.Fatalf("there is no field %s", label)
	}
	return controls
}

func (d *desk) enter(label, value string) {
	d.t.Helper()
	e := d.control(label)[0].(*entry)
	d.window.Canvas().Focus(e)
	e.SetText(value)
	e.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	d.settle()
}

func (d *desk) pickFrom(label, value string) {
	d.t.Helper()
	list := d.control(label)[0].(*widget.Select)
	if !slices.Contains(list.Options, value) {
		d.t.Fatalf("%s offers %q, not %s", label, list.Options, value)
	}
	list.SetSelected(value)
	d.settle()
}

func (d *desk) suggest(label, value string) {
	d.t.Helper()
	test.Tap(d.control(label)[0].(*entry).ActionItem.(*widget.Button))
	d.menu(value)
}

// aim presses the button beside a field, and clicks on the map.
func (d *desk) aim(label string, points ...r2.Vec) {
	d.t.Helper()
	test.Tap(d.control(label)[1].(*widget.Button))
	d.click(points...)
}

// click clicks on the map, and finishes a line or an area with Enter.
func (d *desk) click(points ...r2.Vec) {
	for _, at := range points {
		d.Map().Tapped(&fyne.PointEvent{Position: d.Map().ToScreen(at)})
	}
	if len(points) > 1 {
		d.Map().TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	}
	d.settle()
}

func absolute(o fyne.CanvasObject) fyne.Position {
	return application().Driver().AbsolutePositionForObject(o)
}

func (d *desk) onMap(at r2.Vec) fyne.Position { return absolute(d.Map()).Add(d.Map().ToScreen(at)) }

func (d *desk) row(list *rows, title string) *row {
	d.t.Helper()
	return find(d.t, d.window, title, func(r *row) bool { return r.list == list && strings.HasPrefix(r.title, title) })
}

func (d *desk) tapRow(list *rows, title string, modifier fyne.KeyModifier) {
	d.t.Helper()
	r := d.row(list, title)
	r.MouseDown(&desktop.MouseEvent{Modifier: modifier})
	r.Tapped(&fyne.PointEvent{Position: fyne.NewPos(120, 10)})
}

func (d *desk) open(title string) {
	d.t.Helper()
	d.tapRow(d.contents.list, title, 0)
}

func (d *desk) drag(r *row, to fyne.Position) {
	r.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{AbsolutePosition: to}})
	r.DragEnd()
	d.settle()
}

// deploy searches the palette, and drags what it finds onto the map.
func (d *desk) deploy(title string, at r2.Vec) {
	d.t.Helper()
	d.palette.search.SetText(title)
	d.drag(d.row(d.palette.list, title), d.onMap(at))
}

func (d *desk) wants(parts ...string) {
	d.t.Helper()
	for _, part := range parts {
		if !strings.Contains(d.doc.Text(), part) {
			d.t.Errorf("the scenario lacks\n%s\nin\n%s", part, d.doc.Text())
		}
	}
}

func (d *desk) sound() {
	d.t.Helper()
	if len(d.picture.Problems) > 0 {
		d.t.Errorf("%v\nin\n%s", d.picture.Faults, d.doc.Text())
	}
}

func menuItems(menu *widget.PopUpMenu) (items []*fyne.MenuItem) {
	for _, o := range menu.Items {
		if field := reflect.ValueOf(o).Elem().FieldByName("Item"); field.IsValid() {
			items = append(items, field.Interface().(*fyne.MenuItem))
		}
	}
	return items
}
