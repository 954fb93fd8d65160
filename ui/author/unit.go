package author

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/scenario/edit/tree"
	"github.com/opfor/opfor/ui/mapview"
	"github.com/opfor/opfor/ui/text"
)

func (s *sheet) side() {
	s.choice(text.T("Force"), "force", options(append(cgf.Forces[1:len(cgf.Forces):len(cgf.Forces)], cgf.Forces[0])), "")
	s.note(text.T("Friendly and opposing forces fight each other."))
	s.strength()
	s.section(text.T("For all its units"), true, func() {
		s.facing()
		s.settings()
	})
}

func (s *sheet) unit() {
	t := s.thing()
	s.outdated = func() bool { return t == nil && s.thing() != nil }
	var kind, count, at string
	if t != nil && t.Templated {
		kind, count = text.T("From its template"), text.T("From its template")
	}
	if t != nil && t.Inherited("at") != nil {
		at = text.T("With its parent")
	}
	s.equipment(kind, true)
	s.text(text.T("Count"), "count", cmp.Or(count, text.T("As the type has it")))
	s.strength()
	s.where(text.T("Position"), "at", at, "", true)
	s.facing()
	s.section(text.T("Orders"), true, func() { s.orders(text.T("None: hold and fight")) })
	s.section(text.T("Posture and conduct"), false, s.settings)
	s.section(text.T("Make-up"), false, func() {
		s.choice(text.T("Echelon"), "echelon", options(catalog.Echelons[1:]), text.T("By its size"))
		s.who(text.T("Rides with"), "mounted_in", "", false)
		s.cards("members", "type", func(card *sheet, _ int) (string, []*fyne.MenuItem) {
			card.equipment("", false)
			card.text(text.T("Count"), "count", "1")
			return text.T("Further equipment"), nil
		})
		s.adder(text.T("Add equipment"), s.types(false, func(kind *tree.Node) {
			s.w.doc.Append(s.path().Key("members"), tree.Map(tree.Pair{Key: "type", Value: kind}))
		}))
	})
	s.section(text.T("Network"), false, s.network)
}

func (s *sheet) equipment(placeholder string, templates bool) {
	s.row(text.T("Type"), s.suggesting("type", placeholder, tree.Name, func() []*fyne.MenuItem {
		return s.types(templates, func(kind *tree.Node) { s.set("type", kind) })
	}))
}

// types lists the catalogue's equipment, and its templates too.
func (s *sheet) types(templates bool, chosen func(kind *tree.Node)) (items []*fyne.MenuItem) {
	for _, o := range s.w.palette.stock {
		if templates || !o.symbol.Unit {
			items = append(items, &fyne.MenuItem{
				Label: o.title, Icon: mapview.Icon(s.w.palette.symbol(o)), Action: s.doing(func() { chosen(tree.Name(o.kind)) }),
			})
		}
	}
	return items
}

// strength adds a note of all that a side or a unit has.
func (s *sheet) strength() {
	note := s.note("")
	s.updates = append(s.updates, func() {
		if t := s.thing(); t != nil {
			note.set(holdings(s.w.picture.Strength(t)))
		}
	})
}

// inherited returns a setting as the subject has it from above, or nothing.
func (s *sheet) inherited(key string) string {
	if t := s.thing(); t != nil {
		return t.Inherited(key).String()
	}
	return ""
}

func (s *sheet) facing() {
	s.text(text.T("Heading"), "heading", cmp.Or(s.inherited("heading"), text.T("Degrees from north")))
}

// settings adds the keys that a side or a unit hands down.
func (s *sheet) settings() {
	choice := func(label, key string, values []string) {
		s.choice(label, key, options(values), text.Word(cmp.Or(s.inherited(key), values[0])))
	}
	flag := func(label, key, usual string) {
		if above := s.inherited(key); above != "" {
			if usual = text.T("No"); isTrue(tree.Text(above)) {
				usual = text.T("Yes")
			}
		}
		s.choice(label, key, yesOrNo(), usual)
	}
	quantity := func(label, key, placeholder string) { s.text(label, key, cmp.Or(s.inherited(key), placeholder)) }
	choice(text.T("Rules of fire"), "roe", cgf.ROEs)
	choice(text.T("Posture"), "posture", cgf.Postures)
	choice(text.T("Formation"), "formation", cgf.Formations)
	quantity(text.T("Spacing"), "spacing", example("50m"))
	quantity(text.T("Altitude"), "altitude", text.T("For aircraft"))
	flag(text.T("Mounted"), "mounted", text.T("As the type has it"))
	flag(text.T("Reserve"), "reserve", text.T("No"))
	choice(text.T("Skill"), "skill", cgf.Skills)
	quantity(text.T("Opening range"), "opening_range", example("1500m"))
	quantity(text.T("Ammunition"), "ammunition", example("50%, unlimited"))
	quantity(text.T("Fuel"), "fuel", example("25%"))
	flag(text.T("Aims to miss"), "aim_to_miss", text.T("No"))
	flag(text.T("Invulnerable"), "invulnerable", text.T("No"))
	flag(text.T("Never breaks"), "steadfast", text.T("No"))
}

func (s *sheet) network() {
	external := s.under("external", "enabled")
	state := external.get("enabled").String()
	if state == "" && s.get("external") != nil {
		state = "true"
	}
	where := []option{{"(" + text.T("As its parent") + ")", ""}, {text.T("Here"), "false"}, {text.T("By crews elsewhere"), "true"}}
	s.row(text.T("Simulated"), s.selector(where, state, func(value string) {
		if value == "" {
			s.set("external", nil)
		} else {
			external.set("enabled", tree.Text(value))
		}
	}))
	if !isTrue(tree.Text(state)) {
		s.row(text.T("Markings"), s.field("markings", text.T("From its name"), names))
		return
	}
	s.row(text.T("Markings"), external.field("markings", example("A21; A22"), names))
	s.note(text.T("Or know the simulator by its address:"))
	external.text(text.T("Site"), "site", "")
	external.text(text.T("Application"), "application", "")
}

// several is for a selection of more than one thing.
func (s *sheet) several() {
	if len(s.forces()) == 0 {
		s.note(text.T("Drag them to move them together, or right-click for more."))
		return
	}
	s.many = true
	s.button(text.T("Group under a new unit"), theme.ListIcon(), s.w.group)
	s.note(text.T("These apply to each side and unit that is selected."))
	s.facing()
	s.settings()
}

func (s *sheet) forces() (things []*edit.Thing) {
	for _, path := range s.w.selection {
		if t := s.w.thing(path); t != nil && t.Kind <= edit.Unit {
			things = append(things, t)
		}
	}
	return things
}

// common returns a key's value if all of the selected sides and units agree on it, as of the last check.
func (s *sheet) common(key string) *tree.Node {
	picture, things := s.w.picture, s.forces()
	s.outdated = func() bool { return s.w.picture != picture }
	for _, t := range things {
		if !t.Entry.Get(key).Equal(things[0].Entry.Get(key)) {
			return nil
		}
	}
	return things[0].Entry.Get(key)
}
