package prompt

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"
)

var esc = &fyne.KeyEvent{Name: fyne.KeyEscape}

func newWindow(t *testing.T) fyne.Window {
	test.NewTempApp(t)
	w := test.NewTempWindow(t, widget.NewLabel(""))
	w.Resize(fyne.NewSize(1000, 700))
	return w
}

func TestEscCancelsOnlyTheTopmostDialogAndNeverChooses(t *testing.T) {
	w := newWindow(t)
	risky := Choice{"Discard it", func() { t.Error("Esc made a choice") }}
	Ask(w, "No way out", "", risky)
	Ask(w, "Save your changes?", "", Cancel(), risky)
	Tell(w, "News", "")
	Open(w, t.TempDir(), []string{".yaml"}, func(string) { t.Error("Esc chose a file") })
	for _, want := range []int{3, 2, 1, 1} {
		if Escape(w, esc); len(w.Canvas().Overlays().List()) != want {
			t.Fatalf("%d dialogs are open, want %d", len(w.Canvas().Overlays().List()), want)
		}
	}
}

func TestEscCancelsAFormFromAnyField(t *testing.T) {
	w := newWindow(t)
	for tabs := range 4 {
		form := NewForm(w, "Form", "")
		form.AddEntry("Name", "", "")
		form.AddSelect("Kind", []string{"a"})
		form.AddCheck("On", true)
		form.AddCombo("Type", []string{"a"})
		form.Show("Apply", func() { t.Error("Esc confirmed the form") })
		for range tabs {
			w.Canvas().FocusNext()
		}
		focused := w.Canvas().Focused()
		if focused.TypedKey(esc); w.Canvas().Overlays().Top() != nil {
			t.Fatalf("the form stays open from a %T", focused)
		}
	}
}

type watchedField struct {
	widget.Entry
	focused bool
}

func (f *watchedField) FocusGained() { f.focused = true }
func (f *watchedField) FocusLost()   { f.focused = false }

func TestClosedFormLeavesNoCursorBlinking(t *testing.T) {
	w := newWindow(t)
	for way, leave := range map[string]func(*Form){"confirming": func(f *Form) { f.Settle(nil) }, "cancelling": func(*Form) { Escape(w, esc) }} {
		form, field := NewForm(w, "Form", ""), new(watchedField)
		field.ExtendBaseWidget(field)
		form.Add("Name", field)
		form.Show("Apply", func() {})
		if w.Canvas().Focus(field); !field.focused {
			t.Fatal("the field did not take the focus")
		}
		if leave(form); field.focused {
			t.Errorf("after %s the field keeps the focus", way)
		}
	}
}
