package author

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/scenario/edit/tree"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/ui/mapview"
	"github.com/opfor/opfor/ui/text"
)

// suggesting returns a text field with a menu of values. What has been typed and not entered narrows the menu.
func (s *sheet) suggesting(key, placeholder string, read reader, suggestions func() []*fyne.MenuItem) *entry {
	const most = 120 // a longer menu is slow to open, and no use
	e := s.field(key, placeholder, read)
	e.ActionItem = flat("", theme.MenuDropDownIcon(), func() {
		var items []*fyne.MenuItem
		for _, item := range suggestions() {
			if len(items) < most && (e.Text == e.shown || strings.Contains(problem.Fold(item.Label), problem.Fold(e.Text))) {
				items = append(items, item)
			}
		}
		if len(items) == 0 {
			items = append(items, &fyne.MenuItem{Label: text.T("None yet"), Disabled: true})
		}
		dropMenu(e, items)
	})
	return e
}

// mentions lists the things that pass a test, each to be named by a key.
func (s *sheet) mentions(key string, test func(*edit.Thing) bool) (items []*fyne.MenuItem) {
	for _, t := range s.w.all(test) {
		name := s.w.picture.Mention(t)
		items = append(items, &fyne.MenuItem{Label: name, Icon: s.w.icon(t), Action: s.doing(func() { s.set(key, tree.Name(name)) })})
	}
	return items
}

func ofKind(kind edit.Kind) func(*edit.Thing) bool {
	return func(t *edit.Thing) bool { return t.Kind == kind }
}

// mention adds a field that names a side or a trigger.
func (s *sheet) mention(label, key, placeholder string, kind edit.Kind) {
	s.row(label, s.suggesting(key, placeholder, names, func() []*fyne.MenuItem { return s.mentions(key, ofKind(kind)) }))
}

// who adds a field that names a unit, or a side too.
func (s *sheet) who(label, key, placeholder string, orSide bool) {
	field := s.suggesting(key, placeholder, names, func() []*fyne.MenuItem {
		return s.mentions(key, func(t *edit.Thing) bool {
			return t.Kind == edit.Side && orSide || t.Kind == edit.Unit && (!t.Templated || !t.Parent.Templated) && t.Unit.MountedIn == 0
		})
	})
	s.row(label, field, flat("", pickIcon, func() {
		s.pick(text.F("%s: click a unit. Esc cancels.", label), func(p mapview.Pointer) {
			if t := s.w.board.thing(p.Item); t != nil && t.Kind == edit.Unit {
				s.set(key, tree.Name(s.w.picture.Mention(t)))
			}
		})
	}))
}

// pick makes an edit from a click on the map, unless the selection has changed meanwhile.
func (s *sheet) pick(prompt string, change func(mapview.Pointer)) {
	s.commit()
	subject := s.subject
	s.w.board.pick(prompt, func(p mapview.Pointer) {
		if s.subject == subject {
			s.doing(func() { change(p) })()
		}
	})
}

// where adds a field for a place. Its button picks a point or a graphic on the map, or else draws with the first of some tools.
// The menu has the graphics of a shape, or all for none, and the tools.
func (s *sheet) where(label, key, placeholder string, shape scenario.Shape, picks bool, tools ...tool) {
	draw := func(t tool) {
		s.commit()
		subject := s.subject
		s.w.board.draw(t.figure(), func(points []geo.LatLon) {
			if s.subject == subject {
				s.doing(func() { s.set(key, tree.Name(s.w.doc.AddFigure(t.figure(), points).Last())) })()
			}
		})
	}
	field := s.suggesting(key, placeholder, names, func() []*fyne.MenuItem {
		items := s.mentions(key, func(t *edit.Thing) bool {
			return t.Kind == edit.Graphic && t.Path != s.subject && (shape == "" || t.Shape == shape)
		})
		for _, t := range tools {
			items = append(items, &fyne.MenuItem{Label: text.F("Draw: %s", text.T(t.label)), Icon: theme.DocumentCreateIcon(), Action: func() { draw(t) }})
		}
		return items
	})
	s.row(label, field, flat("", pickIcon, func() {
		if !picks {
			draw(tools[0])
			return
		}
		s.pick(text.F("%s: click a place or a graphic. Esc cancels.", label), func(p mapview.Pointer) {
			if t := s.w.board.thing(p.Item); t != nil && t.Kind == edit.Graphic && t.Path != s.subject {
				s.set(key, tree.Name(t.Name))
			} else {
				s.set(key, edit.Outline(scenario.Point, s.w.board.positions(p.At)))
			}
		})
	}))
}
