package author

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/scenario/edit/tree"
	"github.com/opfor/opfor/scenario/symbol"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/ui/mapview"
	"github.com/opfor/opfor/ui/text"
)

// palette offers the catalogue's templates and equipment, to drag onto the map or the order of battle.
type palette struct {
	w      *Workspace
	panel  fyne.CanvasObject
	side   *widget.Select
	search *widget.Entry
	list   *rows

	catalog *catalog.Catalog
	stock   []offer
	found   []offer
	sides   []*edit.Thing
}

// offer is one type of unit.
type offer struct {
	kind          string // as the catalogue names it
	title, detail string
	name          string // of the first unit made from it
	words         string // that a search looks in
	symbol        symbol.Symbol
	force         cgf.Force // that its name is for; cgf.Other for any
}

var (
	colours    = map[string]cgf.Force{"blue": cgf.Friendly, "red": cgf.Opposing}
	firstNames = map[catalog.Echelon]string{
		catalog.Team: text.Key("1 Team"), catalog.Squad: text.Key("1 Sqd"), catalog.Section: text.Key("1 Sec"), catalog.Platoon: text.Key("1 Plt"),
		catalog.Company: text.Key("A Coy"), catalog.Battalion: text.Key("1 Bn"), catalog.Brigade: text.Key("1 Bde"), catalog.Division: text.Key("1 Div"),
	}
)

func newPalette(w *Workspace) *palette {
	p := &palette{w: w, search: widget.NewEntry()}
	p.side = widget.NewSelect(nil, func(string) { p.filter() })
	p.side.PlaceHolder = text.T("Side")
	p.search.PlaceHolder, p.search.OnChanged = text.T("Search"), func(string) {
		p.filter()
		p.list.ScrollToTop()
	}
	p.search.OnSubmitted = func(string) {
		if len(p.found) > 0 {
			p.arm(0, 0)
		}
	}
	p.list = newRows(func() int { return len(p.found) }, func(i int) line {
		return line{title: p.found[i].title, detail: p.found[i].detail, icon: mapview.Icon(p.symbol(p.found[i]))}
	})
	p.list.tapped, p.list.lifted = p.arm, p.lift
	top := container.NewVBox(heading(text.T("Drag a unit onto the map")), container.NewGridWithColumns(2, p.side, p.search))
	p.panel = container.NewBorder(top, nil, nil, nil, p.list)
	return p
}

var initials = strings.NewReplacer(" at ", " AT ", " manpads ", " MANPADS ", " sam ", " SAM ")

// typeTitle returns a name in the catalogue as people read it. One such as blue-tank-platoon is translated part by part.
func typeTitle(name string) string {
	parts := strings.Split(name, "-")
	switch last := len(parts) - 1; {
	case name != strings.ToLower(name):
		return name
	case text.Current() == text.English || last == 0:
		return initials.Replace(text.Word(name))
	case parts[1] == "at": // anti-tank, not the parameter
		return text.Word(parts[0]) + text.Word(strings.Join(parts[1:], " "))
	default:
		return text.Word(parts[0]) + text.Word(strings.Join(parts[1:last], " ")) + text.Word(parts[last])
	}
}

func stock(c *catalog.Catalog) (offers []offer) {
	add := func(o offer, more ...string) {
		colour, _, _ := strings.Cut(o.kind, "-")
		o.title, o.force = typeTitle(o.kind), colours[colour]
		o.name = cmp.Or(o.name, o.title+" 1")
		for _, words := range append(more, o.kind, o.title, o.detail) {
			o.words += problem.Fold(words) + " "
		}
		offers = append(offers, o)
	}
	for _, t := range c.Templates {
		leader, count := census(t)
		o := offer{kind: t.Name, name: text.T(firstNames[t.Echelon]), symbol: symbol.OfTemplate(cgf.Other, t)}
		if leader != nil && leader.Motion != catalog.Foot {
			o.detail = holdings([]edit.Holding{{Equipment: leader, Count: count}})
		}
		add(o)
	}
	// Those that fight, and of a size to start with, come first.
	slices.SortStableFunc(offers, func(a, b offer) int {
		rank := func(o offer) catalog.Role {
			if o.symbol.Echelon > catalog.Company {
				return catalog.Civilian
			}
			return o.symbol.Role
		}
		return cmp.Compare(rank(a), rank(b))
	})
	for _, e := range c.Equipment {
		o := offer{kind: e.Name, symbol: symbol.OfEquipment(cgf.Other, e)}
		if typeTitle(e.Name) == e.Name { // a designation, which does not say what it is
			o.detail = roleTitle(e.Role)
		}
		add(o, e.Role.String())
	}
	return offers
}

func roleTitle(role catalog.Role) string {
	title := text.Word(role.String())
	if slices.Contains([]string{"ifv", "apc", "sam", "shorad", "uav"}, role.String()) {
		return strings.ToUpper(title)
	}
	return title
}

// census returns a template's first equipment, and how many of that it has in all.
func census(t *catalog.Template) (leader *catalog.Equipment, count int) {
	var walk func(*catalog.Template)
	walk = func(t *catalog.Template) {
		for _, member := range t.Members {
			if leader = cmp.Or(leader, member); member == leader {
				count++
			}
		}
		for i := range t.Units {
			walk(&t.Units[i].Template)
		}
	}
	walk(t)
	return leader, count
}

func (p *palette) show() {
	if c := p.w.picture.Catalog; c != p.catalog {
		p.catalog, p.stock = c, stock(c)
	}
	index := max(p.side.SelectedIndex(), 0)
	p.sides, p.side.Options, p.side.Selected = p.w.all(func(t *edit.Thing) bool { return t.Kind == edit.Side }), nil, ""
	for _, side := range p.sides {
		p.side.Options = append(p.side.Options, side.Name)
	}
	if len(p.sides) > 0 {
		p.side.Selected = p.side.Options[min(index, len(p.sides)-1)]
	}
	p.side.Refresh()
	p.filter()
}

// follow turns to the side of what has been selected.
func (p *palette) follow(t *edit.Thing) {
	if t != nil && t.Kind <= edit.Unit && int(t.Side) != p.side.SelectedIndex() {
		p.side.SetSelectedIndex(int(t.Side))
	}
}

// sideFor returns the side that an offer goes to: the one chosen, unless the offer is plainly another's. It is nil if there are none.
func (p *palette) sideFor(o offer) *edit.Thing {
	if len(p.sides) == 0 {
		return nil
	}
	chosen := p.sides[max(p.side.SelectedIndex(), 0)]
	if o.force.Hostile(p.w.board.force(chosen.Side)) {
		if i := slices.IndexFunc(p.sides, func(side *edit.Thing) bool { return p.w.board.force(side.Side) == o.force }); i >= 0 {
			return p.sides[i]
		}
	}
	return chosen
}

func (p *palette) symbol(o offer) symbol.Symbol {
	if side := p.sideFor(o); side != nil {
		o.symbol.Force = p.w.board.force(side.Side)
	}
	return o.symbol
}

// filter lists what has every word searched for. Another side's templates come last, and only in a search.
func (p *palette) filter() {
	terms := strings.Fields(p.search.Text)
	var own, others []offer
	for _, o := range p.stock {
		switch {
		case slices.ContainsFunc(terms, func(term string) bool { return !strings.Contains(o.words, problem.Fold(term)) }):
		case p.sideFor(o) == p.sideFor(offer{}):
			own = append(own, o)
		case len(terms) > 0:
			others = append(others, o)
		}
	}
	p.found = append(own, others...)
	p.list.Refresh()
}

// arm is for those who would sooner click twice than drag.
func (p *palette) arm(i int, _ fyne.KeyModifier) {
	o := p.found[i]
	p.w.board.pick(text.F("Click where to put it: %s. Esc cancels.", o.title), func(at mapview.Pointer) {
		p.place(o, p.w.board.positions(at.At)[0])
	})
}

func (p *palette) lift(i int) (over, drop func(fyne.Position)) {
	w, o := p.w, p.found[i]
	w.Commit()
	over = func(absolute fyne.Position) {
		w.board.DragOver(absolute, p.symbol(o))
		w.contents.aim(absolute)
	}
	return over, func(absolute fyne.Position) {
		parent := w.contents.aim(absolute)
		w.contents.mark(nil)
		if at, ok := w.board.drop(absolute); ok {
			p.place(o, at)
		} else if parent != nil {
			var at *geo.LatLon
			if !parent.Anchored() && w.board.ready() {
				at = &w.board.positions(w.board.beside(parent))[0]
			}
			w.added(w.doc.AddUnit(parent.Path, o.name, o.kind, at))
		}
	}
}

func (p *palette) place(o offer, at geo.LatLon) {
	var path tree.Path
	p.w.doc.Together(func() {
		if side := p.sideFor(o); side != nil {
			path = side.Path
		} else {
			path = p.w.doc.AddSide(text.T("Side 1"), cmp.Or(o.force, cgf.Friendly))
		}
		path = p.w.doc.AddUnit(path, o.name, o.kind, &at)
	})
	p.w.added(path)
}
