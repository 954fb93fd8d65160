package prompt

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/ui/text"
)

// Form is a dialog of labelled fields. It stays open, and says why, until what was typed is accepted.
type Form struct {
	window  fyne.Window
	rows    *fyne.Container
	intro   *widget.Label
	refusal *widget.Label
	body    *container.Scroll
	dialog  *dialog.CustomDialog
	confirm *widget.Button
	first   textField
	groups  []*group
}

// textField is a field that is typed in.
type textField interface {
	fyne.CanvasObject
	fyne.Focusable
	fyne.Shortcutable
}

// NewForm returns a form with no fields. The introduction may be empty.
func NewForm(w fyne.Window, title, intro string) *Form {
	f := &Form{window: w, rows: container.New(layout.NewFormLayout()), intro: Paragraph(intro), refusal: Paragraph("")}
	f.intro.Hidden, f.refusal.Hidden, f.refusal.Importance = intro == "", true, widget.DangerImportance
	f.body = container.NewVScroll(container.NewVBox(f.intro, f.refusal, f.rows))
	f.dialog = dialog.NewCustomWithoutButtons(title, f.body, w)
	return f
}

// Add adds a field.
func (f *Form) Add(label string, field fyne.CanvasObject) {
	f.rows.Add(widget.NewLabelWithStyle(label, fyne.TextAlignTrailing, fyne.TextStyle{Bold: true}))
	f.rows.Add(field)
}

// group is some of the form's rows, which show together.
type group struct {
	from, to int
	hidden   bool
}

// AddGroup returns what shows or hides the fields that a function adds. Groups may lie within groups.
func (f *Form) AddGroup(add func()) (show func(bool)) {
	g := &group{from: len(f.rows.Objects)}
	add()
	g.to, f.groups = len(f.rows.Objects), append(f.groups, g)
	return func(shown bool) {
		if g.hidden == !shown {
			return
		}
		g.hidden = !shown
		for i, object := range f.rows.Objects {
			if slices.ContainsFunc(f.groups, func(g *group) bool { return g.hidden && g.from <= i && i < g.to }) {
				object.Hide()
			} else {
				object.Show()
			}
		}
		if f.confirm != nil {
			f.refit()
		}
	}
}

// AddSection adds a check box, and beneath it a group that shows while that is checked.
func (f *Form) AddSection(label string, checked bool, add func()) *widget.Check {
	check, first := f.AddCheck(label, checked), f.first
	check.OnChanged = f.AddGroup(add)
	if check.OnChanged(checked); !checked {
		f.first = first // a hidden field cannot take the keys
	}
	return check
}

// OnClosed has a function called when the form goes, whether it was accepted or not.
func (f *Form) OnClosed(closed func()) { f.dialog.SetOnClosed(closed) }

// AddEntry adds a line of text, with any buttons to its right. Enter in it confirms the form.
func (f *Form) AddEntry(label, value, placeholder string, buttons ...fyne.CanvasObject) *widget.Entry {
	field := &entryField{window: f.window}
	field.ExtendBaseWidget(field)
	field.Text, field.PlaceHolder = value, placeholder
	return f.addText(label, field, &field.Entry, buttons)
}

// AddCombo is AddEntry with a list of suggestions, if there are any.
func (f *Form) AddCombo(label string, suggestions []string, buttons ...fyne.CanvasObject) *widget.Entry {
	if len(suggestions) == 0 {
		return f.AddEntry(label, "", "", buttons...)
	}
	field := &comboField{window: f.window}
	field.ExtendBaseWidget(field)
	field.SetOptions(suggestions)
	return f.addText(label, field, &field.Entry, buttons)
}

func (f *Form) addText(label string, field textField, entry *widget.Entry, buttons []fyne.CanvasObject) *widget.Entry {
	entry.Wrapping = fyne.TextWrap(fyne.TextTruncateClip) // as widget.NewEntry has it, so that long text scrolls
	entry.OnSubmitted = func(string) {
		if !f.confirm.Disabled() {
			f.confirm.OnTapped()
		}
	}
	if f.Add(label, container.NewBorder(nil, nil, nil, container.NewHBox(buttons...), field)); f.first == nil {
		f.first = field
	}
	return entry
}

// AddSelect adds a choice of one from a list.
func (f *Form) AddSelect(label string, options []string) *widget.Select {
	field := &selectField{window: f.window}
	field.ExtendBaseWidget(field)
	field.Options = options
	f.Add(label, field)
	return &field.Select
}

// AddCheck adds a check box.
func (f *Form) AddCheck(label string, checked bool) *widget.Check {
	field := &checkField{window: f.window}
	field.ExtendBaseWidget(field)
	field.Text, field.Checked = label, checked
	f.Add("", field)
	return &field.Check
}

// AddFolder adds the name of a folder, which can be typed or browsed to.
func (f *Form) AddFolder(label, value, placeholder string) (entry *widget.Entry) {
	browse := widget.NewButtonWithIcon(text.T("Browse…"), theme.FolderOpenIcon(), func() { Folder(f.window, entry.Text, entry.SetText) })
	entry = f.AddEntry(label, value, placeholder, browse)
	return entry
}

// Show opens the form. Confirming it calls submit, which must see that Settle is called, at once or later.
func (f *Form) Show(confirm string, submit func()) {
	f.confirm = widget.NewButton(confirm, func() {
		f.confirm.Disable()
		submit()
	})
	f.confirm.Importance = widget.HighImportance
	f.dialog.SetButtons([]fyne.CanvasObject{widget.NewButton(text.T("Cancel"), f.Suspend), f.confirm})
	if f.Resume(); f.first != nil {
		f.window.Canvas().Focus(f.first)
		f.first.TypedShortcut(&fyne.ShortcutSelectAll{})
	}
}

// Settle closes the form, or shows why what was typed is refused. It reports whether it closed.
func (f *Form) Settle(err error) bool {
	if err == nil {
		f.Suspend()
		return true
	}
	f.confirm.Enable()
	f.refusal.SetText(err.Error())
	f.refusal.Show()
	f.refit()
	f.body.ScrollToTop()
	return false
}

func (f *Form) refit() {
	f.rows.Refresh()
	fit(f.window, f.body)
	f.dialog.Resize(f.dialog.MinSize())
}

// Suspend takes the form out of the way, such as for a click on the map.
func (f *Form) Suspend() {
	// A field that goes with the focus on it has its cursor blink on unseen, and each blink redraws the whole window.
	f.window.Canvas().Unfocus()
	f.dialog.Hide()
}

// Resume brings the form back.
func (f *Form) Resume() {
	fit(f.window, f.body)
	f.dialog.Show()
}

// Seed reads a seed as typed. It is nil for a blank.
func Seed(typed string) (*uint64, error) {
	if typed = strings.TrimSpace(typed); typed == "" {
		return nil, nil
	}
	seed, err := strconv.ParseUint(typed, 10, 64)
	if err != nil {
		return nil, errors.New(text.T("A seed is a whole number, 0 or more."))
	}
	return &seed, nil
}
