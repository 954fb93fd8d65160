package mapview

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/scenario/symbol"
	"github.com/opfor/opfor/terrain/geo"
)

const none = -1 // in place of an index

// piece is what one symbol stands for: an entity, a contact or a unit.
type piece struct {
	item    Item
	at      r2.Vec
	heading geo.Angle
	group   int32 // that it belongs to
	kind    catalog.TypeID
	symbol  symbol.Symbol
	doubt   float32 // metres by which a contact may be off

	pointed  bool // its heading is worth showing
	remote   bool
	faint    bool
	faulty   bool
	selected bool // it is, or it is part of a unit that is
}

func (p *piece) wreck() bool { return p.symbol.Damage == cgf.Destroyed }

// group is a unit. Its sums take in its subordinates.
type group struct {
	piece
	name  string
	reach float64 // metres that an authored unit's weapons reach

	standing    int32 // things of its own on the map that are alive
	subordinate int32 // units directly below it that have such things
	alive, all  int32 // with passengers
	count       int32 // positions in sum and bounds
	sum         r2.Vec
	bounds      r2.Box

	solid     bool  // it has nothing to open into
	collapsed bool  // by its own size on the screen
	shownAs   int32 // the highest of itself and its superiors that is collapsed
	holds     bool  // something within it is selected
}

func (g *group) include(sum r2.Vec, count int32, low, high r2.Vec) {
	if g.count == 0 {
		g.bounds = r2.Box{Min: low, Max: high}
	}
	b := &g.bounds
	b.Min.X, b.Min.Y, b.Max.X, b.Max.Y = min(b.Min.X, low.X), min(b.Min.Y, low.Y), max(b.Max.X, high.X), max(b.Max.Y, high.Y)
	g.sum, g.count = r2.Add(g.sum, sum), g.count+count
}

// forces is a frame, or the units being authored, in the one form that the map draws.
type forces struct {
	groups   []group // each after its superior
	pieces   []piece
	contacts []piece

	catalog    *catalog.Catalog // nil when authoring
	roster     cgf.Roster
	names      cgf.Table[string]
	smoke      []cgf.Cloud
	obstacles  []cgf.Obstacle
	aggregates []cgf.Aggregate

	believing bool
	side      cgf.SideID // whose belief is shown
}

// viewer returns the force whose belief is shown.
func (f *forces) viewer() cgf.Force {
	if int(f.side) < len(f.roster.Sides) {
		return f.roster.Sides[f.side].Force
	}
	return cgf.Other
}

// knows reports whether the truth about a force is shown.
func (f *forces) knows(force cgf.Force) bool { return !f.believing || force == f.viewer() }

func same[T any](a, b []T) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

func (f *forces) takeRoster(r cgf.Roster, c *catalog.Catalog) {
	if f.catalog == c && same(f.roster.Units, r.Units) && same(f.roster.Entities, r.Entities) {
		return
	}
	before := f.groups
	f.catalog, f.roster, f.groups = c, r, make([]group, len(r.Units))
	tallies := make([]symbol.Tally, len(r.Units))
	for _, e := range r.Entities {
		*f.names.At(e.ID) = e.Name
		for id := e.Unit; id != 0; id = r.Unit(id).Parent {
			tallies[id-1][c.Equipment[e.Type].Role]++
		}
	}
	for i, u := range r.Units {
		g := &f.groups[i]
		g.item, g.group, g.name, g.remote = Item{UnitItem, uint32(u.ID)}, int32(u.Parent)-1, u.Name, u.External
		g.symbol = symbol.OfUnit(r.Sides[u.Side].Force, tallies[i].Role(), u.Echelon)
		g.collapsed = i < len(before) && before[i].collapsed
	}
}

func (f *forces) takeFrame(frame *cgf.Frame, c *catalog.Catalog) {
	const crawl = 0.3 // metres a second
	f.takeRoster(frame.Roster, c)
	f.smoke, f.obstacles = append(f.smoke[:0], frame.Smoke...), append(f.obstacles[:0], frame.Obstacles...)
	for i := range f.groups {
		g := &f.groups[i]
		g.standing, g.subordinate, g.alive, g.all, g.count, g.sum, g.pointed = 0, 0, 0, 0, 0, r2.Vec{}, false
	}
	f.pieces = f.pieces[:0]
	for i := range frame.Entities {
		e := &frame.Entities[i]
		at := geo.Flat(e.Position)
		if e.Unit != 0 {
			g := &f.groups[e.Unit-1]
			if g.all++; e.Alive() {
				g.alive++
			}
			if e.Alive() && !e.Mounted {
				g.standing++
				g.include(at, 1, at, at)
				if !g.pointed && math.Abs(e.Velocity.X)+math.Abs(e.Velocity.Y) > crawl {
					g.heading, g.pointed = e.Attitude.Heading, true
				}
			}
		}
		if !e.Mounted {
			s := symbol.OfEquipment(e.Force, c.Equipment[e.Type])
			s.Damage = e.Damage
			f.pieces = append(f.pieces, piece{
				item: Item{EntityItem, uint32(e.ID)}, at: at, heading: e.Attitude.Heading, group: int32(e.Unit) - 1,
				kind: e.Type, symbol: s, pointed: e.Alive(), remote: e.Remote,
			})
		}
	}
	f.aggregates = frame.Aggregates
	for i, a := range f.aggregates {
		f.pieces = append(f.pieces, piece{
			item: Item{AggregateItem, uint32(i)}, at: geo.Flat(a.Position), heading: a.Heading, group: none, kind: unidentified,
			symbol: symbol.OfUnit(a.Force, catalog.UnknownRole, a.Echelon), pointed: true, remote: true,
		})
	}
	f.sumUp()
}

// sumUp adds each unit into its superior, and stands it in the middle of what it has.
func (f *forces) sumUp() {
	for i := len(f.groups) - 1; i >= 0; i-- {
		g := &f.groups[i]
		if g.count > 0 {
			g.at = r2.Scale(1/float64(g.count), g.sum)
		}
		if g.group == none {
			continue
		}
		above := &f.groups[g.group]
		above.alive, above.all = above.alive+g.alive, above.all+g.all
		if g.count > 0 {
			above.subordinate++
			above.include(g.sum, g.count, g.bounds.Min, g.bounds.Max)
			if g.pointed && !above.pointed {
				above.heading, above.pointed = g.heading, true
			}
		}
	}
}

func authored(units []Unit) (f forces) {
	known, below := map[uint32]bool{}, map[uint32][]*Unit{}
	for i := range units {
		known[units[i].ID] = true
	}
	for i := range units {
		parent := units[i].Parent
		if !known[parent] {
			parent = 0
		}
		below[parent] = append(below[parent], &units[i])
	}
	var order []*Unit
	var add func(parent uint32, above int32)
	add = func(parent uint32, above int32) {
		subordinates := below[parent]
		delete(below, parent) // so that a repeated ID cannot loop
		for _, u := range subordinates {
			order = append(order, u)
			f.author(u, above, len(below[u.ID]) == 0)
			add(u.ID, int32(len(f.groups)-1))
		}
	}
	add(0, none)
	f.sumUp()
	for i, u := range order {
		switch g := &f.groups[i]; {
		case !u.Placed:
		case g.count == 0: // its subordinates have no places of their own
			g.solid, g.at = true, u.At
			g.include(u.At, 1, u.At, u.At)
		case g.subordinate == 0:
			g.at = u.At
		}
	}
	return f
}

func (f *forces) author(u *Unit, above int32, lowest bool) {
	g := group{name: u.Name, reach: u.Range, solid: lowest && len(u.Members) == 0, standing: int32(len(u.Members))}
	g.piece = piece{
		item: Item{UnitItem, u.ID}, heading: u.Heading, group: above, symbol: u.Symbol, pointed: u.Placed, faint: u.Faint, faulty: u.Faulty,
	}
	if g.solid && u.Placed {
		g.include(u.At, 1, u.At, u.At)
	}
	for _, member := range u.Members {
		p := g.piece
		p.at, p.group, p.symbol = member.At, int32(len(f.groups)), symbol.Symbol{Force: u.Symbol.Force, Role: member.Role}
		f.pieces = append(f.pieces, p)
		g.include(p.at, 1, p.at, p.at)
	}
	f.groups = append(f.groups, g)
}

func (f *forces) believe(k *Knowledge) {
	if f.believing, f.contacts = k != nil, f.contacts[:0]; k == nil {
		return
	}
	f.side = k.Side
	enemy := cgf.Opposing
	if f.viewer() == cgf.Opposing {
		enemy = cgf.Friendly
	}
	contacts := slices.SortedStableFunc(slices.Values(k.Contacts), func(a, b cgf.Contact) int {
		return cmp.Or(cmp.Compare(a.Entity, b.Entity), cmp.Compare(b.Level, a.Level), cmp.Compare(b.Seen, a.Seen))
	})
	for _, c := range slices.CompactFunc(contacts, func(a, b cgf.Contact) bool { return a.Entity == b.Entity }) {
		p := piece{
			item: Item{ContactItem, uint32(c.Entity)}, at: c.Position, heading: geo.Bearing(c.Velocity), group: none, kind: unidentified,
			symbol: symbol.OfContact(enemy, &c), doubt: c.Error, pointed: c.Velocity != r2.Vec{} && !c.Destroyed,
		}
		if c.Level == cgf.Identified {
			p.kind = c.Type
		}
		f.contacts = append(f.contacts, p)
	}
}

const unidentified catalog.TypeID = math.MaxUint16

// equipment returns what an entity is or a contact is known to be, or nil.
func (f *forces) equipment(p *piece) *catalog.Equipment {
	if p.item.Kind == UnitItem || f.catalog == nil || int(p.kind) >= len(f.catalog.Equipment) {
		return nil
	}
	return f.catalog.Equipment[p.kind]
}

// unit returns the index of a unit's group.
func (f *forces) unit(item Item) int {
	if i := int(item.ID) - 1; i >= 0 && i < len(f.groups) && f.groups[i].item == item {
		return i
	}
	for i := range f.groups {
		if f.groups[i].item == item {
			return i
		}
	}
	return none
}

// find returns the piece of an item that is on the map, or nil.
func (f *forces) find(item Item) *piece {
	var among []piece
	switch item.Kind {
	case UnitItem:
		if i := f.unit(item); i != none && f.groups[i].count > 0 && f.knows(f.groups[i].symbol.Force) {
			return &f.groups[i].piece
		}
	case EntityItem, AggregateItem:
		among = f.pieces
	case ContactItem:
		among = f.contacts
	}
	for i := range among {
		if p := &among[i]; p.item == item && (item.Kind == ContactItem || f.knows(p.symbol.Force)) {
			return p
		}
	}
	return nil
}

// name returns a piece's label. A contact's says no more than is known.
func (f *forces) name(p *piece) string {
	switch p.item.Kind {
	case UnitItem:
		return f.groups[f.unit(p.item)].name
	case AggregateItem:
		return f.aggregates[p.item.ID].Name
	case EntityItem:
		return f.names.Get(cgf.EntityID(p.item.ID))
	}
	if e := f.equipment(p); e != nil {
		return e.Name
	}
	return ""
}

// positions returns where everything that may be shown is.
func (f *forces) positions() (all geo.Line) {
	for i := range f.pieces {
		if f.knows(f.pieces[i].symbol.Force) {
			all = append(all, f.pieces[i].at)
		}
	}
	for i := range f.groups {
		if g := &f.groups[i]; g.solid && g.count > 0 {
			all = append(all, g.at)
		}
	}
	for i := range f.contacts {
		all = append(all, f.contacts[i].at)
	}
	return all
}
