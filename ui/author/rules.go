package author

import (
	"slices"

	"fyne.io/fyne/v2"

	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/scenario/edit/tree"
	"github.com/opfor/opfor/ui/text"
)

func (s *sheet) trigger() {
	manual := ""
	if isTrue(s.get("manual")) {
		manual = "manual"
	}
	s.row(text.T("Fires"), s.selector([]option{{text.T("On a condition"), ""}, {text.T("By the controller"), "manual"}}, manual, func(value string) {
		if value == "" {
			s.fill(tree.Pair{Key: "manual"}, tree.Pair{Key: "when", Value: tree.Map(tree.Pair{Key: "time", Value: tree.Text("5m")})})
		} else {
			s.fill(tree.Pair{Key: "when"}, tree.Pair{Key: "manual", Value: tree.Text("true")})
		}
	}))
	s.text(text.T("Delay"), "delay", example("30s"))
	if manual == "" || s.get("when") != nil {
		s.section(text.T("When all of these hold"), true, s.under("when", "time").tests)
	}
	s.section(text.T("Then"), true, func() {
		s.cards("then", "", (*sheet).action)
		var items []*fyne.MenuItem
		for _, a := range actions {
			items = append(items, fyne.NewMenuItem(text.T(a.title), s.doing(func() {
				s.w.doc.Append(s.path().Key("then"), tree.Block(tree.Pair{Key: a.key, Value: a.blank}))
			})))
		}
		s.adder(text.T("Add an action"), items)
	})
}

type actionKind struct {
	key, title string
	blank      *tree.Node
}

var actions = []actionKind{
	{"order", text.Key("Give orders"), tree.Map()},
	{"signal", text.Key("Send a signal"), tree.Text("go")},
	{"reinforce", text.Key("Bring on a reserve"), tree.Text("")},
	{"weather", text.Key("Change the weather"), tree.Map()},
	{"message", text.Key("Tell the controller"), tree.Text("")},
	{"end", text.Key("End the exercise"), tree.Map()},
}

func (s *sheet) action(int) (title string, _ []*fyne.MenuItem) {
	i := slices.IndexFunc(actions, func(a actionKind) bool { return s.node().Has(a.key) })
	if i < 0 {
		return s.node().Inline(), nil
	}
	switch actions[i].key {
	case "order":
		order := s.under("order", "")
		order.who(text.T("Unit"), "unit", text.T("Needed"), false)
		order.orders(text.T("Choose…"))
	case "signal":
		signal := s.under("signal", "name")
		signal.text(text.T("Signal"), "name", text.T("Needed"))
		signal.who(text.T("Recipient"), "to", text.T("Everyone"), true)
	case "reinforce":
		s.who(text.T("Unit"), "reinforce", text.T("Needed"), true)
	case "weather":
		s.under("weather", "").weather(text.T("No change"))
	case "message":
		s.text(text.T("Message"), "message", text.T("Needed"))
	case "end":
		end := s.under("end", "reason")
		end.text(text.T("Reason"), "reason", "")
		end.mention(text.T("Winner"), "winner", text.T("By the objectives"), edit.Side)
	}
	return text.T(actions[i].title), nil
}

// tests adds a condition's fields, and a button for more.
func (s *sheet) tests() { s.adder(text.T("Conditions"), s.condition()) }

// condition adds the fields of the tests that a condition has, and returns the menu that changes which those are.
func (s *sheet) condition() []*fyne.MenuItem {
	plain := func(label, key, placeholder string) extra {
		return extra{s, label, key, func() { s.text(label, key, placeholder) }}
	}
	place := func(label, key string, t tool) extra {
		return extra{s, label, key, func() { s.where(label, key, text.T(t.label), t.shape, false, t) }}
	}
	aboutUnit := []extra{
		place(text.T("Crosses"), "crosses", lineTool), place(text.T("Enters"), "enters", areaTool), place(text.T("Holds"), "holds", areaTool),
		plain(text.T("Loses"), "losses", example("50%")), plain(text.T("With at least"), "count", text.T("1 entity")),
	}
	var items []*fyne.MenuItem
	if slices.ContainsFunc(aboutUnit, extra.shown) || s.get("unit") != nil {
		s.who(text.T("Unit or side"), "unit", text.T("Needed"), true)
	}
	for _, item := range extras(aboutUnit...) {
		// The unit goes with the last test that is about it.
		toggle := item.Action
		item.Action = s.doing(func() {
			if toggle(); !slices.ContainsFunc(aboutUnit, extra.shown) {
				s.set("unit", nil)
			}
		})
		items = append(items, item)
	}
	items = append(items, fyne.NewMenuItemSeparator())
	items = append(items, extras(
		plain(text.T("Time reaches"), "time", example("10m")),
		plain(text.T("Signal is sent"), "signal", example("go")),
		extra{s, text.T("After trigger"), "after", func() { s.mention(text.T("After trigger"), "after", "", edit.Trigger) }},
		plain(text.T("Lasting for"), "for", example("1m")),
	)...)
	items = append(items, fyne.NewMenuItemSeparator())
	for _, group := range []struct{ key, title, add string }{
		{"all", text.T("And also"), text.T("And also…")},
		{"any", text.T("One of these"), text.T("An alternative…")},
	} {
		s.cards(group.key, "time", func(card *sheet, _ int) (string, []*fyne.MenuItem) { return group.title, card.condition() })
		items = append(items, fyne.NewMenuItem(group.add, s.doing(func() {
			if s.get(group.key) == nil {
				s.set(group.key, tree.List())
			}
			s.w.doc.Append(s.path().Key(group.key), tree.Map(tree.Pair{Key: "time", Value: tree.Text("10m")}))
		})))
	}
	return items
}

func (s *sheet) objective() {
	s.mention(text.T("Side"), "side", text.T("Needed"), edit.Side)
	aim := "achieve"
	if s.get("prevent") != nil {
		aim = "prevent"
	}
	s.row(text.T("Aim"), s.selector([]option{{text.T("Bring about"), "achieve"}, {text.T("Prevent"), "prevent"}}, aim, func(other string) {
		s.fill(tree.Pair{Key: other, Value: s.get(aim)}, tree.Pair{Key: aim})
	}))
	s.text(text.T("By the time"), "by", text.T("The end"))
	s.text(text.T("Points"), "points", "1")
	s.tick(text.T("Decisive: settling it ends the exercise"), "decisive")
	s.section(text.T("When all of these hold"), true, s.under(aim, "time").tests)
}
