package edit

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/scenario/edit/tree"
)

// The lists of a scenario, and its terrain.
var (
	Sides      = tree.Path("").Key("sides")
	Graphics   = tree.Path("").Key("graphics")
	Obstacles  = tree.Path("").Key("obstacles")
	Triggers   = tree.Path("").Key("triggers")
	Objectives = tree.Path("").Key("objectives")
	Terrain    = tree.Path("").Key("terrain")
	Features   = Terrain.Key("features")
)

// Document is a scenario being edited.
type Document struct {
	file    string // absolute; empty until it is first saved
	title   string // of one with no file
	disk    []byte // what the file held when it was last read or written
	saved   *tree.Node
	history []version
	at      int // the current version

	checker  *checker
	keeper   *keeper
	restored *Recovery
}

// version is one state of a document.
type version struct {
	tree.File
	folder string // that its paths are relative to
}

func newDocument(file string, content tree.File) *Document {
	d := &Document{file: file, saved: content.Root, checker: &checker{}}
	d.history = []version{{content, filepath.Dir(d.Location())}}
	return d
}

func (d *Document) current() *version { return &d.history[d.at] }

// Root returns the whole document.
func (d *Document) Root() *tree.Node { return d.current().Root }

// Text returns the document as it would be saved.
func (d *Document) Text() string { return d.current().Text() }

// File returns where the document is saved, or nothing if it never has been.
func (d *Document) File() string { return d.file }

// Location returns the file to give scenario.LoadText. For a document never saved, that is in the working folder.
func (d *Document) Location() string {
	if d.file != "" {
		return d.file
	}
	file, _ := filepath.Abs("untitled.yaml") // without a working folder, the name alone will do
	return file
}

// Title returns the scenario's name, or else its file's.
func (d *Document) Title() string {
	if name := d.Root().Get("name").String(); name != "" {
		return name
	}
	if d.file == "" {
		return d.title
	}
	return strings.TrimSuffix(filepath.Base(d.file), filepath.Ext(d.file))
}

// Modified reports whether there is unsaved work.
func (d *Document) Modified() bool { return d.Root() != d.saved }

// CanUndo reports whether there is an edit to take back.
func (d *Document) CanUndo() bool { return d.at > 0 }

// CanRedo reports whether there is an edit to make again.
func (d *Document) CanRedo() bool { return d.at < len(d.history)-1 }

// Undo takes back the last edit, if there is one.
func (d *Document) Undo() { d.turnTo(max(d.at-1, 0)) }

// Redo makes again the last edit that was taken back, if there is one.
func (d *Document) Redo() { d.turnTo(min(d.at+1, len(d.history)-1)) }

func (d *Document) turnTo(at int) {
	d.at = at
	*d.current() = d.current().movedTo(filepath.Dir(d.Location()))
	d.safeguard()
}

// ranks puts new keys where people would type them.
var ranks = map[string]int{
	"weather": 1, "terrain": 2, "catalog": 3, "graphics": 4, "obstacles": 5, "sides": 6, "triggers": 7, "objectives": 8,
	"type": -3, "count": -2, "members": -1, "doctrine": 1, "params": 2, "plan": 3, "units": 4,
	"then": 1, "if": 3, "until": 4, "iffailed": 5, "features": 1,
}

// change makes one step of undo from some edits, unless they change nothing.
func (d *Document) change(edits func(e *tree.Editor)) {
	e := d.current().Edit(ranks)
	edits(e)
	if next := e.File(); !next.Root.Equal(d.Root()) {
		d.history = append(d.history[:d.at+1], version{next, d.current().folder})
		d.at++
		d.safeguard()
	}
}

// Edit makes one step of undo from edits of the tree itself. Mentions do not follow them.
func (d *Document) Edit(edits func(e *tree.Editor)) { d.change(edits) }

// Fork returns a copy on which to try edits, on any one goroutine.
func (d *Document) Fork() *Document { return newDocument(d.file, d.current().File) }

// Adopt takes what a fork has become, as one step of undo. The document must not have changed since.
func (d *Document) Adopt(fork *Document) {
	if fork.Modified() {
		d.history = append(d.history[:d.at+1], *fork.current())
		d.turnTo(d.at + 1)
	}
}

// Together makes one step of undo from all the edits that a function makes.
func (d *Document) Together(edits func()) {
	first := d.at + 1
	if edits(); d.at > first {
		d.history, d.at = append(d.history[:first], *d.current()), first
	}
}

// SetEach is Set for one key of several sides or units.
func (d *Document) SetEach(paths []tree.Path, key string, value *tree.Node) {
	p := d.outline()
	d.change(func(e *tree.Editor) {
		for _, path := range paths {
			if t := p.Find(path); t != nil && t.Kind <= Unit {
				set(e, path.Key(key), value)
			}
		}
	})
}

// Set gives a key or an item a value, or removes it for nil.
func (d *Document) Set(path tree.Path, value *tree.Node) {
	if d.Has(path.Owner()) {
		d.change(func(e *tree.Editor) { set(e, path, value) })
	}
}

// Has reports whether a path leads to something written, or to a template's subordinate.
func (d *Document) Has(path tree.Path) bool {
	if d.Root().At(path) != nil {
		return true
	}
	return path.Within(Sides) && d.outline().Find(path) != nil
}

// Append adds an item to a list, such as a step to a plan.
func (d *Document) Append(list tree.Path, item *tree.Node) {
	if d.Has(list.Owner()) {
		d.change(func(e *tree.Editor) { e.Append(list, item) })
	}
}

// Reorder moves a list's item to another index.
func (d *Document) Reorder(list tree.Path, from, to int) {
	if items := d.Root().At(list).Items(); min(from, to) < 0 || max(from, to) >= len(items) {
		return
	}
	d.change(func(e *tree.Editor) {
		// A step that is a bare word has no keys for Take to carry.
		if item := e.At(list.Index(from)); item.IsMap() {
			e.Insert(list, to, e.Take(list.Index(from))[0])
		} else {
			e.Remove(list.Index(from))
			e.Insert(list, to, item)
		}
	})
}

func set(e *tree.Editor, path tree.Path, value *tree.Node) {
	if value == nil {
		remove(e, path)
		return
	}
	if e.Set(path, value); path.Last() == "at" && e.At(path.Parent()).Has("unplaced") {
		e.Remove(path.Parent().Key("unplaced"))
	}
}

// dispensable are the keys that say nothing when they are empty.
var dispensable = []string{
	"graphics", "obstacles", "triggers", "objectives", "features", "units", "members", "params", "wind", "if", "until", "all", "any",
	"elevation", "catalog",
}

// remove takes things out, along with the keys that this leaves empty.
func remove(e *tree.Editor, paths ...tree.Path) {
	e.Remove(paths...)
	var parents []tree.Path
	for _, path := range paths {
		parents = append(parents, path.Parent())
	}
	prune(e, parents...)
}

func prune(e *tree.Editor, paths ...tree.Path) {
	for _, path := range slices.Compact(paths) {
		n := e.At(path)
		empty := n.IsMap() && len(n.Keys()) == 0 || n.IsList() && len(n.Items()) == 0
		if empty && (slices.Contains(dispensable, problem.Fold(path.Last())) || path == tree.Path("").Key("weather")) {
			remove(e, path)
		}
	}
}
