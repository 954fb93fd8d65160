package author

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/scenario/edit/tree"
	"github.com/opfor/opfor/ui/text"
)

// entry is a text field that reports what was typed when it is left or entered.
type entry struct {
	widget.Entry
	shown   string
	entered func(string) // nil once the field is gone
}

func (s *sheet) entry(value, placeholder string, entered func(string)) *entry {
	e := &entry{shown: value, entered: func(typed string) {
		entered(typed)
		s.w.typed()
	}}
	e.Text, e.PlaceHolder, e.OnSubmitted = value, placeholder, func(string) { e.commit() }
	e.Wrapping = fyne.TextWrap(fyne.TextTruncateClip) // as NewEntry has it
	e.ExtendBaseWidget(e)
	s.entries = append(s.entries, e)
	return e
}

func (e *entry) commit() {
	if e.Text != e.shown && e.entered != nil {
		e.shown = e.Text
		e.entered(strings.TrimSpace(e.Text))
	}
}

func (e *entry) show(value string) {
	e.shown = value
	e.SetText(value)
}

// FocusLost implements fyne.Focusable.
func (e *entry) FocusLost() {
	e.Entry.FocusLost()
	e.commit()
}

// TypedKey implements fyne.Focusable.
func (e *entry) TypedKey(key *fyne.KeyEvent) {
	if key.Name == fyne.KeyEscape {
		e.show(e.shown)
	} else {
		e.Entry.TypedKey(key)
	}
}

// AcceptsTab implements fyne.Tabbable: Tab always goes to the next field.
func (e *entry) AcceptsTab() bool { return false }

// A list is typed with semicolons between its items, since positions have commas.
const separator = "; "

// written returns a value as its field shows it.
func written(n *tree.Node) string {
	if n.IsMap() {
		return n.Inline()
	}
	if !n.IsList() {
		return n.String()
	}
	items := make([]string, len(n.Items()))
	for i, item := range n.Items() {
		if items[i] = item.String(); item.IsList() || item.IsMap() {
			items[i] = item.Inline()
		}
	}
	return strings.Join(items, separator)
}

// reader makes a value of what is typed, which is not empty.
type reader func(typed string) *tree.Node

// names reads one name or position, or a list of them.
func names(typed string) *tree.Node {
	var items []*tree.Node
	for _, item := range strings.FieldsFunc(typed, func(r rune) bool { return r == ';' || r == '；' || r == '\n' }) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, tree.Name(item))
		}
	}
	if len(items) == 1 {
		return items[0]
	}
	return tree.List(items...)
}

// field returns the text field of a key.
func (s *sheet) field(key, placeholder string, read reader) *entry {
	return s.entry(written(s.get(key)), placeholder, func(typed string) {
		if s.revealed[s.form.Path.Key(key)] = true; typed == "" {
			s.set(key, nil)
		} else {
			s.set(key, read(typed))
		}
	})
}

// lines makes a field one of several lines.
func (e *entry) lines(visible int) *entry {
	e.MultiLine, e.Wrapping = true, fyne.TextWrapWord
	e.SetMinRowsVisible(visible)
	return e
}

// text adds a field for a number, a quantity or some words.
func (s *sheet) text(label, key, placeholder string) {
	s.row(label, s.field(key, placeholder, tree.Text))
}

// example returns a placeholder that shows how to write a value.
func example(value string) string { return text.F("e.g. %s", value) }

// option is one of a list to choose from.
type option struct{ label, value string }

func options(values []string) []option {
	all := make([]option, len(values))
	for i, value := range values {
		all[i] = option{text.Word(value), value}
	}
	return all
}

// selector returns a list to choose from. A value that is not among the options is added, so that it shows.
func (s *sheet) selector(all []option, value string, chosen func(value string)) *widget.Select {
	current := slices.IndexFunc(all, func(o option) bool { return problem.Fold(o.value) == problem.Fold(value) })
	if current < 0 {
		current, all = len(all), append(all, option{value, value})
	}
	list := widget.NewSelect(nil, nil)
	for _, o := range all {
		list.Options = append(list.Options, o.label)
	}
	list.Selected, list.PlaceHolder = all[current].label, " "
	list.OnChanged = func(string) {
		if i := list.SelectedIndex(); i != current {
			s.doing(func() { chosen(all[i].value) })()
		}
	}
	return list
}

// choice adds a list of a key's values. Unless usual is empty, the key can be left out, and usual says what that means.
func (s *sheet) choice(label, key string, all []option, usual string) {
	if usual != "" {
		all = append([]option{{"(" + usual + ")", ""}}, all...)
	}
	s.row(label, s.selector(all, s.get(key).String(), func(value string) {
		if value == "" {
			s.set(key, nil)
		} else {
			s.set(key, tree.Text(value))
		}
	}))
}

func yesOrNo() []option { return []option{{text.T("Yes"), "true"}, {text.T("No"), "false"}} }

func isTrue(n *tree.Node) bool {
	return slices.Contains([]string{"true", "yes", "on"}, strings.ToLower(n.String()))
}

// tick adds a box for a key that is false unless it is given.
func (s *sheet) tick(label, key string) {
	box := widget.NewCheck(label, nil)
	box.Checked = isTrue(s.get(key))
	box.OnChanged = func(on bool) {
		s.doing(func() {
			if on {
				s.set(key, tree.Text("true"))
			} else {
				s.set(key, nil)
			}
		})()
	}
	s.box.Add(box)
}
