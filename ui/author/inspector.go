package author

import (
	"errors"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/scenario/edit/tree"
	"github.com/opfor/opfor/ui/prompt"
	"github.com/opfor/opfor/ui/text"
)

// inspector shows the selection's keys as fields. Each field is an edit of its own when it is left or entered.
type inspector struct {
	w      *Workspace
	panel  fyne.CanvasObject
	icon   *widget.Icon
	title  *widget.Label
	faults *remark
	scroll *container.Scroll

	subject  tree.Path // that the fields' paths go on from, so that they outlive a change of name
	selected int
	entries  []*entry
	name     *entry
	updates  []func()           // for the fields that show what a check finds
	outdated func() bool        // whether a check has found what calls for other fields
	revealed map[tree.Path]bool // optional fields that have been asked for and are still empty
	unfolded map[string]bool    // sections, by title
}

func newInspector(w *Workspace) *inspector {
	in := &inspector{
		w: w, icon: widget.NewIcon(nil), title: heading(""), faults: newRemark("", theme.ColorNameError),
		scroll: container.NewVScroll(container.NewVBox()), revealed: map[tree.Path]bool{}, unfolded: map[string]bool{},
	}
	sign := container.New(layout.NewCustomPaddedLayout(0, 0, theme.InnerPadding(), 0), container.NewStack(prompt.Strut(28, 28), in.icon))
	top := container.NewVBox(container.NewBorder(nil, nil, sign, nil, in.title), widget.NewSeparator())
	// Problems go at the foot, where their coming and going moves no field.
	foot := container.NewVBox(prompt.Strut(345, 0), in.faults.Container)
	in.panel = container.NewBorder(top, foot, nil, nil, container.NewStack(in.scroll, newWheel(in.scroll)))
	return in
}

// wheel lies over a scroller and passes it the mouse wheel, which a text field under the pointer would swallow.
type wheel struct {
	widget.Icon
	fyne.Scrollable
}

func newWheel(scroll fyne.Scrollable) *wheel {
	w := &wheel{Scrollable: scroll}
	w.ExtendBaseWidget(w)
	return w
}

func (in *inspector) commit() {
	for _, e := range in.entries {
		e.commit()
	}
}

func (in *inspector) focusName() {
	if in.name != nil {
		in.scroll.ScrollToTop()
		in.w.window.Canvas().Focus(in.name)
		in.name.TypedShortcut(&fyne.ShortcutSelectAll{})
	}
}

// wanted returns what the selection calls for: the path of one thing, or else the root.
func (in *inspector) wanted() tree.Path {
	if len(in.w.selection) == 1 {
		return in.w.selection[0]
	}
	return ""
}

// rebuild makes the fields afresh.
func (in *inspector) rebuild() {
	canvas := in.w.window.Canvas()
	for _, e := range in.entries {
		if e.entered = nil; canvas.Focused() == e {
			canvas.Focus(in.w.board.Map)
		}
	}
	if in.wanted() != in.subject {
		clear(in.revealed)
		in.scroll.Offset = fyne.Position{}
	}
	in.subject, in.selected = in.wanted(), len(in.w.selection)
	in.entries, in.name, in.updates, in.outdated = nil, nil, nil, nil

	s := &sheet{inspector: in, box: container.NewVBox()}
	switch kind, isThing := edit.KindOf(in.subject); {
	case in.selected > 1:
		s.several()
	case in.subject == edit.Terrain || in.subject == edit.Features:
		s.base(edit.Terrain).terrain()
	case !isThing:
		s.base("").scenario()
	default:
		s.naming()
		[...]func(){s.side, s.unit, s.outline, s.obstacle, s.feature, s.trigger, s.objective}[kind]()
	}
	in.scroll.Content = container.New(layout.NewCustomPaddedLayout(theme.Padding(), theme.Padding(), 0, theme.ScrollBarSize()), s.box)
	in.describe()
}

// base makes the fields start from a path other than the selection's.
func (s *sheet) base(path tree.Path) *sheet {
	s.root = &path
	return s
}

// update follows a check.
func (in *inspector) update() {
	typing := slices.ContainsFunc(in.entries, func(e *entry) bool { return in.w.window.Canvas().Focused() == e })
	if in.wanted() != in.subject || in.selected != len(in.w.selection) || !typing && in.outdated != nil && in.outdated() {
		in.rebuild()
	} else {
		in.describe()
	}
}

// describe sets all that comes from the picture.
func (in *inspector) describe() {
	culprit, title, icon := in.subject, in.subject.Last(), fyne.Resource(nil)
	switch _, isThing := edit.KindOf(in.subject); {
	case in.selected > 1:
		title, icon = text.F("%d selected", in.selected), theme.ListIcon()
	case in.subject == edit.Terrain || in.subject == edit.Features:
		culprit, title, icon = edit.Terrain, text.T("Terrain"), terrainIcon
	case !isThing:
		culprit, title, icon = "", text.T("Scenario"), theme.DocumentIcon()
	case in.thing() != nil:
		icon = in.w.icon(in.thing())
	}
	in.title.SetText(title)
	in.icon.SetResource(icon)

	const most = 5
	var faults []string
	if p := in.w.picture; p != nil && in.selected <= 1 {
		for _, problem := range p.Problems {
			if problem.Culprit == culprit && len(faults) < most {
				faults = append(faults, strings.TrimPrefix(wording(problem), title+": "))
			}
		}
	}
	in.faults.set(strings.Join(faults, "\n"))
	for _, update := range in.updates {
		update()
	}
	// Text that wraps knows its height only once it has been given its width.
	in.panel.Refresh()
	in.panel.Refresh()
}

func (in *inspector) thing() *edit.Thing { return in.w.thing(in.subject) }

// naming adds the field of a thing's name.
func (s *sheet) naming() {
	refusal := newRemark("", theme.ColorNameError)
	s.name = s.entry(s.subject.Last(), "", func(name string) {
		path, err := s.w.doc.Rename(s.subject, name)
		switch {
		case errors.Is(err, edit.ErrNameTaken):
			refusal.set(text.F("There is already one called %s.", name))
		case err != nil:
			refusal.set(text.T("It needs a name."))
		default:
			refusal.set("")
			s.subject, s.w.selection = path, []tree.Path{path}
		}
		s.name.show(s.subject.Last())
	})
	s.row(text.T("Name"), s.name)
	s.box.Add(refusal.Container)
}
