package control

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/exercise"
	"github.com/opfor/opfor/scenario/exercise/console"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/ui/mapview"
	"github.com/opfor/opfor/ui/prompt"
	"github.com/opfor/opfor/ui/situation"
	"github.com/opfor/opfor/ui/text"
)

// order is what is known of a command before its form is filled in.
type order struct {
	desk   *Desk
	units  []string // whom it is for
	place  string   // that was clicked, if any
	entity string   // the marking of the one that was clicked, if any
}

func (o order) tasks(name string, args []behavior.Value) (calls []console.Call) {
	for _, unit := range o.units {
		calls = append(calls, console.Call{Unit: unit, Name: name, Args: args})
	}
	return calls
}

// commands returns a call for each unit, with that as its first argument, or else one call.
func (o order) commands(name string, args []behavior.Value) (calls []console.Call) {
	if o.units == nil {
		return []console.Call{{Name: name, Args: args}}
	}
	for _, unit := range o.units {
		calls = append(calls, console.Call{Name: name, Args: append([]behavior.Value{behavior.TextValue(unit)}, args...)})
	}
	return calls
}

// items returns a menu's items, which give their commands at once unless there is more to ask.
func (o order) items(offers []offer, areTasks bool) (items []*fyne.MenuItem) {
	for _, offer := range offers {
		f, label, calls := o.desk.console.Describe(offer.command, areTasks), text.T(offer.label), o.tasks
		params := f.Params
		if !areTasks {
			if calls = o.commands; o.units != nil {
				params = params[1:]
			}
		}
		if len(params) == 0 {
			items = append(items, fyne.NewMenuItem(label, func() { o.desk.issue(calls(f.Name, nil)...) }))
			continue
		}
		items = append(items, fyne.NewMenuItem(label+"…", func() {
			o.ask(label, f.Doc, params, func(args []behavior.Value) []console.Call { return calls(f.Name, args) })
		}))
	}
	return items
}

func (o order) doctrineItems() (items []*fyne.MenuItem) {
	var names []string
	for _, d := range slices.Concat(o.desk.session.scenario.Doctrines, behavior.Library()) {
		names = append(names, d.Name)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		items = append(items, fyne.NewMenuItem(text.Doctrine(name)+"…", func() {
			// A reload may have changed its parameters.
			o.desk.act(func(c exercise.Control) {
				if d, err := c.Simulation().Behavior().Doctrine(name); err == nil {
					fyne.Do(func() { o.askDoctrine(d) })
				}
			})
		}))
	}
	return items
}

func (o order) askDoctrine(d *behavior.Doctrine) {
	o.ask(text.Doctrine(d.Name), d.Summary, d.Params, func(args []behavior.Value) []console.Call {
		var params behavior.Value
		for i, arg := range args {
			if arg.Given() {
				params = params.With(d.Params[i].Name, arg)
			}
		}
		return o.commands("order", []behavior.Value{behavior.TextValue(d.Name), params})
	})
}

// ask shows a form built from parameters, and gives the calls that are made of its values.
func (o order) ask(title, intro string, params []behavior.Param, calls func([]behavior.Value) []console.Call) {
	if len(o.units) == 1 {
		title = o.units[0] + ": " + title
	}
	form := prompt.NewForm(o.desk.host.Window, title, text.T(intro))
	readers := make([]func() behavior.Value, len(params))
	for i := range params {
		readers[i] = o.addField(form, &params[i])
	}
	form.Show(text.T("Give the order"), func() {
		args := make([]behavior.Value, len(readers))
		for i, read := range readers {
			args[i] = read()
		}
		o.desk.execute(script(calls(args)), func(err error) { form.Settle(err) })
	})
}

// addField adds a parameter's field, and returns what reads it. The console checks what was typed.
func (o *order) addField(form *prompt.Form, p *behavior.Param) func() behavior.Value {
	if p.Name == "params" || p.Name == "data" {
		return func() behavior.Value { return behavior.Value{} } // tables are for the console
	}
	label := text.Word(p.Name)
	if p.Required() {
		label += " *"
	}
	switch p.Type {
	case behavior.ChoiceType:
		return addChoice(form, label, p, p.Choices)
	case behavior.BooleanType:
		return addChoice(form, label, p, []string{"yes", "no"})
	}
	var (
		typed   *widget.Entry
		value   string
		buttons []fyne.CanvasObject
	)
	if shape, isPlace := shapeOf(p); isPlace {
		if p.Required() && shape != scenario.Area {
			value, o.place = o.place, ""
			if p.Type == behavior.AnyType {
				value = cmp.Or(o.entity, value)
			}
		}
		buttons = append(buttons, widget.NewButtonWithIcon(text.T("On the map"), theme.SearchIcon(), func() { o.desk.pick(form, shape, typed.SetText) }))
	}
	typed = form.AddCombo(label, o.choices(p), buttons...)
	typed.Text, typed.PlaceHolder = value, hint(p)
	return func() behavior.Value { return valueOf(p, typed.Text) }
}

func addChoice(form *prompt.Form, label string, p *behavior.Param, choices []string) func() behavior.Value {
	field := form.AddSelect(label, nil)
	field.PlaceHolder = cmp.Or(hint(p), " ")
	for _, choice := range choices {
		field.Options = append(field.Options, text.Word(choice))
	}
	return func() (v behavior.Value) {
		if i := field.SelectedIndex(); i >= 0 {
			v = behavior.TextValue(choices[i])
		}
		return v
	}
}

// hint is what an empty field shows: its default, and what it is for.
func hint(p *behavior.Param) string {
	const columns = 54
	words := cmp.Or(text.T(p.Doc), examples[p.Type])
	if p.Default.Given() {
		usual := p.Default.String()
		if p.Type == behavior.BooleanType {
			if usual = "no"; p.Default.True() {
				usual = "yes"
			}
		}
		words = strings.TrimSuffix(text.Word(usual)+": "+words, ": ")
	}
	return situation.Clip(words, columns)
}

// examples show how a quantity is typed, where a parameter says nothing of itself.
var examples = map[behavior.Type]string{
	behavior.DistanceType: "500m", behavior.SpeedType: "20km/h", behavior.DurationType: "90s", behavior.ShareType: "50%",
}

// separator parts the places of a line or an area, and the items of a list.
const separator = ";"

func valueOf(p *behavior.Param, typed string) behavior.Value {
	if typed = strings.TrimSpace(typed); typed == "" {
		return behavior.Value{}
	}
	if _, isPlace := shapeOf(p); p.Type != behavior.ListType && (!isPlace || !strings.Contains(typed, separator)) {
		return behavior.TextValue(typed)
	}
	var items []behavior.Value
	for item := range strings.SplitSeq(typed, separator) {
		items = append(items, behavior.TextValue(strings.TrimSpace(item)))
	}
	return behavior.ListValue(items...)
}

// shapeOf returns what to draw on the map for a parameter, if it takes a place.
func shapeOf(p *behavior.Param) (scenario.Shape, bool) {
	switch {
	case p.Type == behavior.AreaType, p.Type == behavior.TargetType && p.Name == "target":
		return scenario.Area, true
	case p.Type == behavior.LineType, p.Type == behavior.ListType && p.Of == behavior.PointType:
		return scenario.Line, true
	default:
		return scenario.Point, p.Type == behavior.PointType || p.Type == behavior.PlaceType || p.Type == behavior.TargetType || p.Name == "at"
	}
}

// mostChoices keeps a list short enough to open at once. Anything else can be typed.
const mostChoices = 150

func (o *order) choices(p *behavior.Param) (choices []string) {
	played, roster := o.desk.session.scenario, o.desk.board.Roster()
	shape, isPlace := shapeOf(p)
	switch {
	case isPlace:
		for _, g := range played.Graphics {
			if shape != scenario.Area || g.Shape == scenario.Area {
				choices = append(choices, g.Name)
			}
		}
	case p.Type == behavior.UnitType, p.Name == "unit", p.Name == "commander":
		for _, u := range roster.Units[:min(len(roster.Units), mostChoices)] {
			choices = append(choices, console.Title(roster, u.ID))
		}
	case p.Name == "side":
		for _, side := range roster.Sides {
			choices = append(choices, side.Name)
		}
	case p.Name == "type":
		choices = played.Catalog.TypeNames()
	case p.Name == "weapon":
		for _, weapon := range played.Catalog.Weapons {
			choices = append(choices, weapon.Name)
		}
	}
	return choices[:min(len(choices), mostChoices)]
}

// pick puts a form aside while a place is drawn on the map.
func (d *Desk) pick(form *prompt.Form, shape scenario.Shape, set func(string)) {
	m := d.board.Map
	form.Suspend()
	m.Draw(shape, mapview.Control, func(points geo.Line) {
		references := make([]string, len(points))
		for i, at := range points {
			references[i] = d.reference(at)
		}
		set(strings.Join(references, separator+" "))
	})
	m.OnToolEnd = func() {
		m.OnToolEnd = nil
		form.Resume()
	}
}
