package author

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/scenario/edit/tree"
	"github.com/opfor/opfor/ui/prompt"
	"github.com/opfor/opfor/ui/text"
)

// The choices of orders that are not doctrines. No doctrine's name folds to these.
const (
	planChoice = "a plan of steps to take"
	fileChoice = "a script to choose from the disk"
)

func (s *sheet) doctrines() (all []option) {
	doctrines := behavior.Library()
	if s.w.picture != nil {
		doctrines = s.w.picture.Doctrines
	}
	for _, doctrine := range doctrines {
		title := text.Doctrine(doctrine.Name)
		if slices.ContainsFunc(all, func(o option) bool { return o.label == title }) {
			title = doctrine.Name
		}
		all = append(all, option{title, doctrine.Name})
	}
	return append(all, option{text.T("Script file…"), fileChoice})
}

// doctrine returns what is known of a doctrine so far, or nil.
func (s *sheet) doctrine(name string) *behavior.Doctrine {
	if s.w.picture != nil {
		return s.w.picture.Doctrine(name)
	}
	doctrine, _ := behavior.Builtin(name)
	return doctrine
}

// orders adds the choice between a doctrine, a plan and neither, and the fields of whichever is chosen.
func (s *sheet) orders(neither string) {
	chosen := s.get("doctrine").String()
	if s.get("plan") != nil {
		chosen = planChoice
	}
	all := append([]option{{neither, ""}, {text.T("Plan, step by step"), planChoice}}, s.doctrines()...)
	s.row(text.T("Doctrine"), s.selector(all, chosen, s.order), s.opener()...)
	if chosen == planChoice {
		s.plan()
	} else if chosen != "" {
		s.params()
	}
}

// order changes the orders. Parameters that the new doctrine shares with the old one stay.
func (s *sheet) order(choice string) {
	var doctrine, plan *tree.Node
	switch choice {
	case fileChoice:
		subject := s.subject
		prompt.Open(s.w.window, filepath.Dir(s.w.doc.Location()), []string{".lua"}, func(file string) {
			if s.subject == subject {
				s.doing(func() { s.order(s.w.doc.PathTo(file)) })()
			}
		})
		return
	case planChoice:
		plan = tree.List()
	case "":
	default:
		doctrine = tree.Text(choice)
	}
	var params []behavior.Param
	if known := s.doctrine(choice); known != nil && doctrine != nil {
		params = known.Params
	}
	for _, key := range s.get("params").Keys() {
		if !hasParam(params, key) {
			s.under("params", "").set(key, nil)
		}
	}
	s.fill(tree.Pair{Key: "doctrine", Value: doctrine}, tree.Pair{Key: "plan", Value: plan})
}

func hasParam(params []behavior.Param, key string) bool {
	return slices.ContainsFunc(params, func(p behavior.Param) bool { return problem.Fold(p.Name) == problem.Fold(key) })
}

// opener returns the button that opens the doctrine, if there is to be one.
func (s *sheet) opener() []fyne.CanvasObject {
	name := s.get("doctrine").String()
	if name == "" || s.w.OnEditDoctrine == nil {
		return nil
	}
	return []fyne.CanvasObject{flat("", theme.DocumentCreateIcon(), func() {
		var file string
		if edit.IsScript(name) {
			file = scenario.OnDisk(filepath.Dir(s.w.doc.Location()), name)
		} else if doctrine := s.doctrine(name); doctrine != nil {
			name = doctrine.Name
		}
		s.w.OnEditDoctrine(name, file)
	})}
}

// params adds a field for each parameter that the doctrine's script declares, and for any other that is given.
func (s *sheet) params() {
	name, form := s.get("doctrine").String(), s.under("params", "")
	source := func() string {
		if doctrine := s.doctrine(name); doctrine != nil {
			return doctrine.Source
		}
		return ""
	}
	built, otherwise := source(), s.outdated
	s.outdated = func() bool { return source() != built || otherwise != nil && otherwise() }

	var params []behavior.Param
	if doctrine := s.doctrine(name); doctrine != nil {
		s.note(text.T(doctrine.Summary))
		params = doctrine.Params
	}
	for _, param := range params {
		form.param(text.Word(param.Name), param)
		s.note(text.Capitalised(text.T(param.Doc)))
	}
	form.strays(params)
}

// strays adds fields for keys that are no parameters, so that they can be emptied.
func (s *sheet) strays(params []behavior.Param) {
	for _, key := range s.node().Keys() {
		if !hasParam(params, key) && key != "<<" {
			s.row(key, s.field(key, "", names))
		}
	}
}

var examples = map[behavior.Type]string{
	behavior.NumberType: "1.5", behavior.CountType: "3", behavior.ShareType: "50%", behavior.DistanceType: "500m",
	behavior.SpeedType: "20km/h", behavior.DurationType: "5m", behavior.AngleType: "270",
}

// param adds the field that suits a parameter's type.
func (s *sheet) param(label string, p behavior.Param) {
	var usual string
	switch {
	case p.Default.Given():
		usual = p.Default.String()
	case p.Required():
		usual = text.T("Needed")
	}
	placeholder := cmp.Or(usual, text.T("Optional"))
	if sample := examples[p.Type]; sample != "" && !p.Default.Given() {
		placeholder = example(sample)
	}
	takes := p.Type
	if takes == behavior.ListType {
		takes = p.Of
	}
	switch takes {
	case behavior.BooleanType:
		if p.Default.Given() {
			if placeholder = text.T("No"); p.Default.True() || isTrue(tree.Text(usual)) {
				placeholder = text.T("Yes")
			}
		}
		s.choice(label, p.Name, yesOrNo(), placeholder)
	case behavior.ChoiceType:
		s.choice(label, p.Name, options(p.Choices), text.Word(placeholder))
	case behavior.UnitType:
		s.who(label, p.Name, placeholder, false)
	case behavior.PointType:
		s.where(label, p.Name, placeholder, "", true, pointTool)
	case behavior.LineType:
		// Where a move goes to is most often one point.
		s.where(label, p.Name, placeholder, "", p.Name == "to", routeTool, lineTool)
	case behavior.AreaType:
		s.where(label, p.Name, placeholder, scenario.Area, false, areaTool)
	case behavior.PlaceType, behavior.TargetType:
		s.where(label, p.Name, placeholder, "", true, areaTool, lineTool, pointTool)
	default:
		read := tree.Text
		if p.Type == behavior.ListType {
			read = names
		}
		s.row(label, s.field(p.Name, placeholder, read))
	}
}

// optional returns parameters as fields that are shown on demand, under a caption if any is.
func (s *sheet) optional(caption string, params []behavior.Param) (all []extra) {
	for _, p := range params {
		label := text.Word(p.Name)
		all = append(all, extra{s, label, p.Name, func() {
			if caption != "" {
				s.note(caption)
				caption = ""
			}
			s.param(label, p)
		}})
	}
	return all
}

func (s *sheet) plan() {
	s.cards("plan", "", (*sheet).step)
	add := func(label, key string, value *tree.Node) *fyne.MenuItem {
		return fyne.NewMenuItem(label, s.doing(func() { s.w.doc.Append(s.path().Key("plan"), tree.Block(tree.Pair{Key: key, Value: value})) }))
	}
	var tasks, others []*fyne.MenuItem
	for _, action := range behavior.Actions() {
		if item := add(actionTitle(action.Name), action.Name, tree.Map()); action.Instant {
			others = append(others, item)
		} else {
			tasks = append(tasks, item)
		}
	}
	others = append(others, add(text.T("Go to a label"), "goto", tree.Text("start")))
	s.adder(text.T("Add a step"), append(tasks, fyne.NewMenuItemSeparator(),
		add(text.T("Run a doctrine"), "doctrine", tree.Text("defend")),
		add(text.T("Wait until…"), "until", tree.Map(tree.Pair{Key: "time", Value: tree.Text("5m")})),
		submenu(text.T("Other"), others)))
}

func actionTitle(name string) string {
	switch name {
	case "roe":
		return text.T("Rules of fire")
	case "hold":
		return text.T("Hold position")
	}
	return text.Word(name)
}

// step adds the fields of one step of a plan.
func (s *sheet) step(index int) (title string, more []*fyne.MenuItem) {
	action := edit.ActionOf(s.node())
	switch {
	case action != nil:
		title = actionTitle(action.Name)
		if len(action.Params) > 0 {
			args := s.under(action.Name, action.Params[0].Name)
			var rest []behavior.Param
			for i, p := range action.Params {
				if i == 0 || p.Required() {
					args.param(actionTitle(p.Name), p)
				} else {
					rest = append(rest, p)
				}
			}
			more = extras(args.optional("", rest)...)
			args.strays(action.Params)
		}
	case s.get("doctrine") != nil:
		title = text.T("Run a doctrine")
		s.row(text.T("Doctrine"), s.selector(s.doctrines(), s.get("doctrine").String(), s.order), s.opener()...)
		s.params()
	case s.node().Has("goto"):
		title = text.T("Go to a label")
		s.jump(text.T("Label"), "goto")
	case s.node().Has("until"):
		title = text.T("Wait until…")
	default:
		title = strings.Trim(s.node().Inline(), "{}")
	}
	if len(more) > 0 {
		more = append(more, fyne.NewMenuItemSeparator())
	}
	if !s.node().IsMap() && action == nil {
		return title, nil
	}
	more = append(more, submenu(text.T("Only if"), extras(s.under("if", "").optional(text.T("Only if all of these hold:"), behavior.Conditions()[1:])...)))
	if action == nil || !action.Instant {
		more = append(more, submenu(text.T("Until"), extras(s.under("until", "").optional(text.T("Until any of these holds:"), behavior.Conditions())...)))
	}
	return strconv.Itoa(index+1) + ". " + title, append(more, extras(
		extra{s, text.T("Label"), "label", func() { s.row(text.T("Label"), s.field("label", example("start"), tree.Name)) }},
		extra{s, text.T("If it fails"), "if_failed", func() { s.jump(text.T("If it fails"), "if_failed", option{text.T("Next step"), "next"}) }},
	)...)
}

// jump adds a field that names a label of the step's plan.
func (s *sheet) jump(label, key string, others ...option) {
	s.row(label, s.suggesting(key, "", tree.Name, func() (items []*fyne.MenuItem) {
		all := slices.Clone(others)
		for _, step := range s.w.doc.Root().At(s.path().Parent()).Items() {
			if name := step.Get("label").String(); name != "" {
				all = append(all, option{name, name})
			}
		}
		for _, o := range all {
			items = append(items, fyne.NewMenuItem(o.label, s.doing(func() { s.set(key, tree.Name(o.value)) })))
		}
		return items
	}))
}
