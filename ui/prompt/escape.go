package prompt

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/ui/text"
)

// Escape answers the Esc key by pressing the topmost dialog's Cancel or Close. A question that has neither stays. It reports whether
// the key was Esc.
func Escape(w fyne.Window, key *fyne.KeyEvent) bool {
	if key.Name != fyne.KeyEscape {
		return false
	}
	if top, isDialog := w.Canvas().Overlays().Top().(*widget.PopUp); isDialog {
		if button := wayOut(top.Content); button != nil {
			button.OnTapped()
		}
	}
	return true
}

func wayOut(o fyne.CanvasObject) *widget.Button {
	switch o := o.(type) {
	case *widget.Button:
		if o.Text == text.T("Cancel") || o.Text == text.T("Close") {
			return o
		}
	case *fyne.Container:
		for _, child := range o.Objects {
			if button := wayOut(child); button != nil {
				return button
			}
		}
	}
	return nil
}

// Fyne gives a key to nothing but the widget in focus, so a form's fields must pass Esc on.
type (
	entryField struct {
		widget.Entry
		window fyne.Window
	}
	comboField struct {
		widget.SelectEntry
		window fyne.Window
	}
	selectField struct {
		widget.Select
		window fyne.Window
	}
	checkField struct {
		widget.Check
		window fyne.Window
	}
)

func (f *entryField) TypedKey(key *fyne.KeyEvent) {
	if !Escape(f.window, key) {
		f.Entry.TypedKey(key)
	}
}

func (f *comboField) TypedKey(key *fyne.KeyEvent) {
	if !Escape(f.window, key) {
		f.SelectEntry.TypedKey(key)
	}
}

func (f *selectField) TypedKey(key *fyne.KeyEvent) {
	if !Escape(f.window, key) {
		f.Select.TypedKey(key)
	}
}

func (f *checkField) TypedKey(key *fyne.KeyEvent) {
	if !Escape(f.window, key) {
		f.Check.TypedKey(key)
	}
}
