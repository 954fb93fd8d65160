package interchange

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/symbol"
)

// outfitter chooses what each unit is made of.
type outfitter struct {
	*Report
	catalog    *catalog.Catalog
	own, usual Table
	closest    map[string]string // the type most like a name, which is slow to find
}

func (s *Source) outfit(c *catalog.Catalog, own Table) error {
	usual, err := parseTable("types.csv", []byte(BuiltInTable))
	if err = cmp.Or(err, own.check(c)); err != nil {
		return err
	}
	o := outfitter{&s.Report, c, own, usual, map[string]string{}}
	entities := 0
	for _, u := range s.units {
		if u.icon != nil {
			u.echelon = cmp.Or(u.echelon, u.icon.Echelon)
		}
		o.equip(u)
		for _, h := range u.makeup {
			count, leader := o.strength(h)
			entities, u.domain = entities+count, leader.Domain()
		}
		if entities > scenario.MaxEntities {
			return fmt.Errorf("%s: with their equipment, the units are past the limit of %d entities", u.name, scenario.MaxEntities)
		}
	}
	return nil
}

// strength returns how many entities a holding stands for, and the first.
func (o outfitter) strength(h holding) (count int, leader *catalog.Equipment) {
	t := o.catalog.FindTemplate(h.kind)
	if t == nil {
		return max(h.count, 1), o.catalog.Find(h.kind)
	}
	var walk func(*catalog.Template)
	walk = func(t *catalog.Template) {
		if count += len(t.Members); leader == nil && count > 0 {
			leader = t.Members[0]
		}
		for i := 0; i < len(t.Units) && count <= scenario.MaxEntities; i++ {
			walk(&t.Units[i].Template)
		}
	}
	walk(t)
	return cmp.Or(h.count, count), leader
}

func (o outfitter) equip(u *unit) {
	for _, item := range u.members {
		item.side = u.side
		o.hold(u, o.choose(item))
	}
	for _, h := range u.holdings {
		known, ok := o.named(&unit{kind: h.kind, side: u.side})
		if known.count = h.count; !ok {
			o.dropf("%s: its holding of %d %s is not in the catalogue or the table of types", u.name, h.count, h.kind)
		} else {
			o.hold(u, known)
		}
	}
	// A commander is only its subordinates, unless the source makes it a vehicle or a ship too.
	_, named := o.named(u)
	single := u.icon != nil && !u.icon.Unit && u.icon.Role != catalog.UnknownRole
	platform := isEntity(u.dis) && !slices.ContainsFunc(u.below, func(sub *unit) bool { return sub.item })
	if len(u.makeup) > 0 || len(u.below) > 0 && !named && !single && !platform && !u.item && u.count == 0 {
		if u.kind != "" && !named {
			o.dropf("%s: its type %q is not in the catalogue or the table of types", u.name, u.kind)
		}
		return
	}
	if u.heading {
		return
	}
	h := o.choose(u)
	if t := o.catalog.FindTemplate(h.kind); t != nil && h.count > 0 && (len(t.Units) > 0 || len(slices.Compact(slices.Clone(t.Members))) != 1) {
		if h.count > 1 {
			o.dropf("%s: its count of %d, since %s is a whole unit; list each on its own", u.name, h.count, h.kind)
		}
		h.count = 0
	}
	u.makeup = []holding{h}
}

// hold adds equipment to a unit's own members, if it can be among them.
func (o outfitter) hold(u *unit, h holding) {
	h.count = max(h.count, 1)
	total, e := h.count, o.catalog.Find(h.kind)
	for _, held := range u.makeup {
		total += held.count
	}
	switch last := len(u.makeup) - 1; {
	case e == nil || total > catalog.MaxMembers || last >= 0 && o.catalog.Find(u.makeup[0].kind).Domain() != e.Domain():
		o.dropf("%s: %d %s cannot be among its own members", u.name, h.count, h.kind)
	case last >= 0 && u.makeup[last].kind == h.kind:
		u.makeup[last].count += h.count
	default:
		u.makeup = append(u.makeup, h)
	}
}

func isEntity(t catalog.EntityType) bool {
	const platform, lifeForm = 1, 3
	return t.Kind == platform || t.Kind == lifeForm
}

// named returns what the user's table or the catalogue has by the name of a unit's type.
func (o outfitter) named(u *unit) (holding, bool) {
	if h, ok := o.own.find(&unit{kind: u.kind, side: u.side}, catalog.UnknownRole, u.echelon); ok {
		return h, true
	}
	if e := o.catalog.Find(u.kind); e != nil {
		return holding{kind: e.Name}, true
	}
	if t := o.catalog.FindTemplate(u.kind); t != nil {
		return holding{kind: t.Name}, true
	}
	return holding{}, false
}

func (o outfitter) choose(u *unit) holding {
	h, why := o.match(u)
	if h.count = cmp.Or(u.count, h.count); why != "" {
		if u.guessed = true; u.kind != "" {
			why += fmt.Sprintf("; %q is not in the catalogue", u.kind)
		}
		o.guessf("%s: %s, %s", u.name, h.kind, why)
	}
	return h
}

// match returns a unit's type, and the grounds for it if it is a guess.
func (o outfitter) match(u *unit) (h holding, why string) {
	icon := symbol.Symbol{Unit: true}
	if u.icon != nil {
		icon = *u.icon
	}
	whole := icon.Unit && !u.item && u.count == 0
	role, echelon := catalog.UnknownRole, cmp.Or(u.echelon, catalog.Platoon)
	if whole {
		role = icon.Role
	}
	if h, ok := o.named(u); ok {
		return h, ""
	}
	if h, ok := o.own.find(u, role, echelon); ok {
		return h, ""
	}
	if isEntity(u.dis) {
		e, exact := o.catalog.NearestEquipment(u.dis)
		if exact {
			return holding{kind: e.Name}, ""
		}
		return holding{kind: e.Name}, "the nearest to its DIS type " + u.dis.String()
	}

	why = "from its symbol " + u.Symbol
	if icon.Role == catalog.UnknownRole && icon.Role.UnmarshalText([]byte(u.kind)) == nil {
		why, whole = "from its role", whole && u.echelon != catalog.NoEchelon
	}
	if icon.Role == catalog.UnknownRole {
		if kind := o.resembling(u.kind); kind != "" {
			return holding{kind: kind}, "the nearest in name"
		}
		icon.Role = map[catalog.Domain]catalog.Role{catalog.Land: catalog.Truck, catalog.Air: catalog.Fighter, catalog.Sea: catalog.Warship}[icon.Domain]
		if why = "for want of a known type or symbol"; seagoing(u.Symbol) {
			icon.Role = catalog.Warship
		} else if whole {
			icon.Role = catalog.Rifleman
		}
	}
	if h, ok := o.usual.find(&unit{side: u.side}, icon.Role, echelon); ok && whole {
		return h, why
	}
	return holding{kind: o.ofRole(icon.Role, *u.side.force)}, why
}

// seagoing reports whether a code is of the subsurface sets, for which there is no role.
func seagoing(code string) bool { return len(code) > 5 && (code[2] == 'U' || code[4:6] == "35") }

// resembling returns the type whose name is like a text or one of its words, if any is.
func (o outfitter) resembling(text string) string {
	const mostSearches = 2000
	kind, known := o.closest[text]
	if known || text == "" || len(o.closest) > mostSearches {
		return kind
	}
	for _, word := range append([]string{text}, strings.Fields(tidy(text))...) {
		if kind == "" && (word == text || strings.ContainsAny(word, "0123456789")) {
			// A variant differs at the end of its name: M3A2 is more like M3A3 than M1A2.
			stem := problem.Fold(word)
			kin := slices.DeleteFunc(o.catalog.TypeNames(), func(name string) bool { return !strings.HasPrefix(problem.Fold(name), stem[:min(2, len(stem))]) })
			if found, ok := problem.Closest(word, kin); ok {
				kind = found
			}
		}
	}
	o.closest[text] = kind
	return kind
}

// ofRole returns the equipment of a role that a force would have.
func (o outfitter) ofRole(role catalog.Role, force cgf.Force) string {
	const russia = 222
	kind := ""
	for _, e := range slices.Backward(o.catalog.Equipment) {
		if e.Role == role && (kind == "" || (e.DIS.Country == russia) == (force == cgf.Opposing)) {
			kind = e.Name
		}
	}
	return cmp.Or(kind, o.catalog.Equipment[0].Name)
}
