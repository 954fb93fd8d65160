package author

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/scenario/edit/tree"
	"github.com/opfor/opfor/ui/prompt"
	"github.com/opfor/opfor/ui/text"
)

// typing gives a shortcut to the text field that has the focus, and reports whether there is one.
func (w *Workspace) typing(shortcut fyne.Shortcut) bool {
	field, ok := w.window.Canvas().Focused().(interface {
		fyne.Shortcutable
		SelectedText() string
	})
	if ok {
		field.TypedShortcut(shortcut)
	}
	return ok
}

// Undo takes back the last edit, which is whatever is half typed if anything is.
func (w *Workspace) Undo() {
	w.Commit()
	w.board.Cancel()
	w.doc.Undo()
	w.edited()
}

// Redo makes again the last edit that was taken back.
func (w *Workspace) Redo() {
	w.Commit()
	w.board.Cancel()
	w.doc.Redo()
	w.edited()
}

// Copy puts the selection on the clipboard, as YAML.
func (w *Workspace) Copy() {
	if !w.typing(&fyne.ShortcutCopy{Clipboard: fyne.CurrentApp().Clipboard()}) {
		w.copy()
	}
}

func (w *Workspace) copy() {
	if piece := w.doc.Copy(w.selection...); piece != "" {
		fyne.CurrentApp().Clipboard().SetContent(piece)
	}
}

// Cut is Copy and then Delete.
func (w *Workspace) Cut() {
	if !w.typing(&fyne.ShortcutCut{Clipboard: fyne.CurrentApp().Clipboard()}) {
		w.copy()
		w.Delete()
	}
}

// Paste adds what is on the clipboard, where the pointer last was on the map.
func (w *Workspace) Paste() {
	clipboard := fyne.CurrentApp().Clipboard()
	if w.typing(&fyne.ShortcutPaste{Clipboard: clipboard}) {
		return
	}
	var to edit.Placement
	if w.board.ready() {
		at := w.board.Center()
		if w.board.pointer != nil && w.window.Canvas().Focused() != w.contents.list {
			at = *w.board.pointer
		}
		to.At = &w.board.positions(at)[0]
	}
	if len(w.selection) == 1 && w.selection[0].Parent() == edit.Sides {
		to.Parent = w.selection[0]
	}
	w.paste(clipboard.Content(), to)
}

func (w *Workspace) paste(piece string, to edit.Placement) {
	if paths, err := w.doc.Paste(piece, to); err != nil {
		prompt.Tell(w.window, text.T("Nothing to paste"), text.T("The clipboard holds no units, graphics or rules."))
	} else {
		w.added(paths...)
	}
}

// Duplicate puts a copy of the selection beside it, under the same commander.
func (w *Workspace) Duplicate() {
	w.Commit()
	var to edit.Placement
	if i := slices.IndexFunc(w.selection, isUnit); i >= 0 {
		to.Parent = w.selection[i].Parent().Parent()
	}
	if piece := w.doc.Copy(w.selection...); piece != "" {
		w.paste(piece, to)
	}
}

func isUnit(path tree.Path) bool {
	kind, ok := edit.KindOf(path)
	return ok && kind == edit.Unit
}

// Delete removes the selection.
func (w *Workspace) Delete() {
	w.Commit()
	w.doc.Delete(w.selection...)
	w.selection = nil
	w.board.highlight()
	w.edited()
}

// SelectAll selects every unit and figure.
func (w *Workspace) SelectAll() {
	if w.typing(&fyne.ShortcutSelectAll{}) {
		return
	}
	var paths []tree.Path
	for _, t := range w.all(func(t *edit.Thing) bool {
		return t.Kind == edit.Unit && t.Parent.Kind == edit.Side || t.Kind > edit.Unit && t.Points != nil
	}) {
		paths = append(paths, t.Path)
	}
	w.choose(paths...)
}

func (w *Workspace) group() {
	w.Commit()
	w.added(w.doc.Group(text.T("A Coy"), w.selection...))
}

// typedKey takes the keys that the map and the tree have no use for.
func (w *Workspace) typedKey(e *fyne.KeyEvent) {
	switch others := w.window.Canvas().OnTypedKey(); {
	case e.Name == fyne.KeyDelete || e.Name == fyne.KeyBackspace:
		w.Delete()
	case e.Name == fyne.KeyF2:
		w.inspector.focusName()
	case others != nil:
		others(e)
	}
}

// showMenu answers a right click on a thing, or on nothing.
func (w *Workspace) showMenu(t *edit.Thing, at fyne.Position) {
	if t != nil && !slices.Contains(w.selection, t.Path) {
		w.choose(t.Path)
	}
	w.window.Canvas().Focus(w.board.Map)
	item := func(label string, icon fyne.Resource, action func(), possible bool) *fyne.MenuItem {
		return &fyne.MenuItem{Label: label, Icon: icon, Action: action, Disabled: !possible}
	}
	some := slices.ContainsFunc(w.selection, func(path tree.Path) bool { return w.thing(path) != nil })
	widget.ShowPopUpMenuAtPosition(fyne.NewMenu("",
		item(text.T("Cut"), theme.ContentCutIcon(), w.Cut, some),
		item(text.T("Copy"), theme.ContentCopyIcon(), w.Copy, some),
		item(text.T("Paste"), theme.ContentPasteIcon(), w.Paste, true),
		item(text.T("Duplicate"), theme.ContentAddIcon(), w.Duplicate, some),
		item(text.T("Delete"), theme.DeleteIcon(), w.Delete, some),
		fyne.NewMenuItemSeparator(),
		item(text.T("Rename"), theme.DocumentCreateIcon(), w.inspector.focusName, some && len(w.selection) == 1),
		item(text.T("Group under a new unit"), theme.ListIcon(), w.group, slices.ContainsFunc(w.selection, isUnit)),
	), w.window.Canvas(), at)
}

// additions lists what can be added without the map.
func (w *Workspace) additions() []*fyne.MenuItem {
	item := func(label string, icon fyne.Resource, add func() tree.Path) *fyne.MenuItem {
		return &fyne.MenuItem{Label: label, Icon: icon, Action: func() {
			w.Commit()
			w.added(add())
		}}
	}
	side := w.palette.sideFor(offer{})
	objective := item(text.T("Objective"), objectiveIcon, func() tree.Path { return w.doc.AddObjective(text.T("Objective 1"), side.Name) })
	objective.Disabled = side == nil
	return []*fyne.MenuItem{
		item(text.T("Trigger"), triggerIcon, func() tree.Path { return w.doc.AddTrigger(text.T("Trigger 1")) }),
		objective,
		item(text.T("Side"), theme.AccountIcon(), func() tree.Path { return w.doc.AddSide(text.T("Side 1"), cgf.Neutral) }),
		{Label: text.T("Group under a new unit"), Icon: theme.ListIcon(), Action: w.group, Disabled: !slices.ContainsFunc(w.selection, isUnit)},
	}
}
