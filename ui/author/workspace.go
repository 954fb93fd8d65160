// Package author is the workspace in which a scenario is built: the map, the order of battle, a palette, an inspector and
// the list of problems. It only shows and forwards; the edits are package edit's.
package author

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/scenario/edit/tree"
	"github.com/opfor/opfor/ui/mapview"
)

// Do carries the results of background work to the interface's goroutine. Tests replace it, since Fyne's test driver has none.
var Do = fyne.Do

// Workspace edits one document.
type Workspace struct {
	// OnChange is called after each edit, undo and redo.
	OnChange func()
	// OnEditDoctrine, if set, gives doctrines a button that opens them. The path is empty for one of the library's.
	OnEditDoctrine func(name, path string)

	window    fyne.Window
	doc       *edit.Document
	picture   *edit.Picture // nil until the first check; it may lag behind the document
	checks    int           // how many have been asked for
	selection []tree.Path
	closed    bool

	content   fyne.CanvasObject
	board     *board
	tools     *toolbar
	contents  *contents
	palette   *palette
	inspector *inspector
	problems  *problems
}

// New returns a workspace, and starts to load the document's ground.
func New(window fyne.Window, doc *edit.Document) *Workspace {
	w := &Workspace{window: window, doc: doc}
	w.board = newBoard(w)
	w.tools, w.contents, w.palette, w.inspector, w.problems = newToolbar(w), newContents(w), newPalette(w), newInspector(w), newProblems(w)

	left := container.NewVSplit(w.contents.panel, w.palette.panel)
	inner := container.NewHSplit(container.NewBorder(w.tools.panel, w.problems.panel, nil, nil, w.board.Map), w.inspector.panel)
	outer := container.NewHSplit(left, inner)
	left.Offset, inner.Offset, outer.Offset = 0.52, 0.72, 0.18
	w.content = outer
	w.inspector.rebuild()
	w.Recheck()
	return w
}

// Content returns the workspace's widgets.
func (w *Workspace) Content() fyne.CanvasObject { return w.content }

// Map returns the workspace's map.
func (w *Workspace) Map() *mapview.Map { return w.board.Map }

// Close drops the results of checks that are still under way. The document stays open.
func (w *Workspace) Close() { w.closed = true }

// Commit takes whatever has been typed into a field and not yet entered.
func (w *Workspace) Commit() { w.inspector.commit() }

// Recheck checks the document again, as is needed after a file that it names has changed.
func (w *Workspace) Recheck() {
	w.checks++
	check, do := w.checks, Do
	w.problems.checking()
	w.doc.Check(func(p *edit.Picture) {
		do(func() {
			if !w.closed && (check == w.checks || w.picture == nil) {
				w.show(p, check == w.checks)
			}
		})
	})
}

// show puts a picture in every panel. One that is not current cannot tell what still exists.
func (w *Workspace) show(p *edit.Picture, current bool) {
	w.picture = p
	if current {
		w.selection = slices.DeleteFunc(w.selection, func(path tree.Path) bool {
			_, isThing := edit.KindOf(path)
			return isThing && p.Find(path) == nil
		})
		w.problems.show(p)
	}
	w.board.show(p)
	w.palette.show()
	w.contents.show()
	w.inspector.update()
}

// typed follows an edit that leaves the inspector's fields as they are.
func (w *Workspace) typed() {
	w.tools.update()
	w.Recheck()
	if w.OnChange != nil {
		w.OnChange()
	}
}

// edited follows any other edit.
func (w *Workspace) edited() {
	w.inspector.rebuild()
	w.typed()
}

// added follows an edit that makes or moves things, and selects them.
func (w *Workspace) added(paths ...tree.Path) {
	if paths = slices.DeleteFunc(paths, func(path tree.Path) bool { return path == "" }); len(paths) > 0 {
		w.selection, w.contents.reveal = paths, paths[0]
	}
	w.edited()
}

// choose replaces the selection.
func (w *Workspace) choose(paths ...tree.Path) {
	w.Commit()
	w.selection = paths
	if len(paths) > 0 {
		w.contents.reveal = paths[len(paths)-1]
		w.palette.follow(w.thing(paths[0]))
	}
	w.board.highlight()
	w.contents.show()
	w.inspector.rebuild()
}

// jumpTo selects something and brings it into view.
func (w *Workspace) jumpTo(path tree.Path) {
	w.choose(path)
	w.board.reveal(w.thing(path))
}

// thing returns what the picture has at a path, or nil.
func (w *Workspace) thing(path tree.Path) *edit.Thing {
	if w.picture == nil {
		return nil
	}
	return w.picture.Find(path)
}

// all returns the things that pass a test, in order.
func (w *Workspace) all(test func(*edit.Thing) bool) (things []*edit.Thing) {
	if w.picture != nil {
		for _, t := range w.picture.Things {
			if test(t) {
				things = append(things, t)
			}
		}
	}
	return things
}
