package author

import (
	"image/color"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/scenario/edit/tree"
)

// sheet adds the fields of one mapping to a box.
type sheet struct {
	*inspector
	box  *fyne.Container
	root *tree.Path // in place of the subject
	form edit.Form  // its path goes on from there
	many bool       // it is for every side and unit that is selected
}

func (s *sheet) path() tree.Path {
	if s.root != nil {
		return *s.root + s.form.Path
	}
	return s.subject + s.form.Path
}

func (s *sheet) node() *tree.Node { return s.w.doc.Root().At(s.path()) }

// under returns a sheet for a key's mapping, whose lone value is for a short key.
func (s *sheet) under(key, short string) *sheet {
	inner := *s
	inner.form = edit.Form{Path: s.form.Path.Key(key), Short: short}
	return &inner
}

func (s *sheet) get(key string) *tree.Node {
	if s.many {
		return s.common(key)
	}
	return edit.Form{Path: s.path(), Short: s.form.Short}.Get(s.w.doc.Root(), key)
}

func (s *sheet) set(key string, value *tree.Node) {
	if s.many {
		s.w.doc.SetEach(s.w.selection, key, value)
	} else {
		s.fill(tree.Pair{Key: key, Value: value})
	}
}

func (s *sheet) fill(pairs ...tree.Pair) {
	s.w.doc.Fill(edit.Form{Path: s.path(), Short: s.form.Short}, pairs...)
}

// doing returns an action that makes an edit, after which the fields are made afresh.
func (s *sheet) doing(change func()) func() {
	return func() {
		s.commit()
		s.w.board.Cancel() // a click on the map may have been meant for a field that this moves or removes
		s.w.doc.Together(change)
		s.w.edited()
	}
}

// labelled lays out a label and its field, so that all fields line up.
type labelled struct{}

const labelWidth = 122

func (labelled) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(labelWidth, objects[1].MinSize().Height)
}

func (labelled) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	objects[0].Resize(fyne.NewSize(labelWidth+theme.InnerPadding(), size.Height))
	objects[1].Move(fyne.NewPos(labelWidth, 0))
	objects[1].Resize(fyne.NewSize(size.Width-labelWidth, size.Height))
}

func (s *sheet) row(label string, field fyne.CanvasObject, buttons ...fyne.CanvasObject) {
	if len(buttons) > 0 {
		field = container.NewBorder(nil, nil, nil, container.NewHBox(buttons...), field)
	}
	name := widget.NewLabel(label)
	name.Truncation = fyne.TextTruncateEllipsis
	s.box.Add(container.New(labelled{}, name, field))
}

func (s *sheet) note(words string) *remark {
	r := newRemark(words, theme.ColorNamePlaceHolder)
	s.box.Add(r.Container)
	return r
}

// section adds a heading that folds away some fields.
func (s *sheet) section(title string, usuallyOpen bool, fields func()) {
	open, chosen := s.unfolded[title]
	if !chosen {
		open = usuallyOpen
	}
	button := flat(title, theme.MenuExpandIcon(), func() {
		s.commit()
		s.unfolded[title] = !open
		s.rebuild()
	})
	button.Alignment = widget.ButtonAlignLeading
	s.box.Add(widget.NewSeparator())
	if s.box.Add(button); open {
		button.Icon = theme.MenuDropDownIcon()
		fields()
	}
}

// extra is a field that is shown only while it has a value or has been asked for.
type extra struct {
	sheet      *sheet
	label, key string
	add        func()
}

func (e extra) shown() bool {
	return e.sheet.get(e.key) != nil || e.sheet.revealed[e.sheet.form.Path.Key(e.key)]
}

// extras adds the fields that are shown, and returns menu items that show and remove each.
func extras(all ...extra) (items []*fyne.MenuItem) {
	for _, e := range all {
		shown := e.shown()
		if shown {
			e.add()
		}
		items = append(items, &fyne.MenuItem{Label: e.label, Checked: shown, Action: e.sheet.doing(func() {
			if e.sheet.revealed[e.sheet.form.Path.Key(e.key)] = !shown; shown {
				e.sheet.set(e.key, nil)
			}
		})})
	}
	return items
}

func submenu(label string, items []*fyne.MenuItem) *fyne.MenuItem {
	return &fyne.MenuItem{Label: label, ChildMenu: fyne.NewMenu("", items...)}
}

func (s *sheet) button(label string, icon fyne.Resource, tapped func()) *widget.Button {
	button := widget.NewButtonWithIcon(label, icon, tapped)
	s.box.Add(container.NewHBox(layout.NewSpacer(), button))
	return button
}

// adder adds a button that drops a menu.
func (s *sheet) adder(label string, items []*fyne.MenuItem) {
	button := s.button(label, theme.ContentAddIcon(), nil)
	button.OnTapped = func() { dropMenu(button, items) }
}

// cards adds a frame for each item of a key's list, with a menu that moves and removes it. The contents return the title of
// each, and any further items for that menu.
func (s *sheet) cards(key, short string, contents func(card *sheet, index int) (title string, more []*fyne.MenuItem)) {
	count := len(s.get(key).Items())
	for i := range count {
		card := *s
		card.box, card.form = container.NewVBox(), edit.Form{Path: s.form.Path.Key(key).Index(i), Short: short}
		title, more := contents(&card, i)
		action := func(icon fyne.Resource, possible bool, change func()) *widget.Button {
			button := flat("", icon, s.doing(func() {
				clear(s.revealed) // they go by index
				change()
			}))
			enable(button, possible)
			return button
		}
		buttons := container.New(layout.NewCustomPaddedHBoxLayout(0),
			action(theme.MoveUpIcon(), i > 0, func() { s.w.doc.Reorder(s.path().Key(key), i, i-1) }),
			action(theme.MoveDownIcon(), i+1 < count, func() { s.w.doc.Reorder(s.path().Key(key), i, i+1) }),
			action(theme.DeleteIcon(), true, func() { s.w.doc.Set(card.path(), nil) }))
		if len(more) > 0 {
			buttons.Add(menuButton("", theme.MoreHorizontalIcon(), func() []*fyne.MenuItem { return more }))
		}
		card.box.Objects = slices.Insert(card.box.Objects, 0, fyne.CanvasObject(container.NewBorder(nil, nil, nil, buttons, heading(title))))
		s.box.Add(container.New(layout.NewCustomPaddedLayout(0, 0, theme.Padding(), 0), container.NewStack(newFrame(), container.NewPadded(card.box))))
	}
}

// frame is a rounded outline in the theme's colour.
type frame struct {
	widget.BaseWidget
	outline canvas.Rectangle
}

func newFrame() *frame {
	f := &frame{outline: canvas.Rectangle{FillColor: color.Transparent}}
	f.ExtendBaseWidget(f)
	f.Refresh()
	return f
}

// CreateRenderer implements fyne.Widget.
func (f *frame) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(&f.outline) }

// Refresh implements fyne.CanvasObject.
func (f *frame) Refresh() {
	f.outline.StrokeColor, f.outline.StrokeWidth, f.outline.CornerRadius = theme.Color(theme.ColorNameInputBorder), 1, theme.InputRadiusSize()
	f.BaseWidget.Refresh()
}
