package behavior

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	lua "github.com/yuin/gopher-lua"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

func contactValue(id cgf.EntityID, at r2.Vec) Value {
	return Value{Kind: Contact, Number: float64(id), Points: []r2.Vec{at}}
}

// contact returns the thinking unit's contact on an entity, or nil.
func (r *Runtime) contact(id cgf.EntityID) *cgf.Contact {
	if r.turn.mind == nil {
		return nil
	}
	for contact := range r.turn.view.Contacts() {
		if contact.Entity == id {
			return contact
		}
	}
	return nil
}

// filter picks some of a unit's contacts.
type filter struct {
	area    geo.Area
	within  float64 // metres; negative for any range
	age     time.Duration
	level   cgf.Level
	domain  string
	role    string
	visible bool
}

var anyContact = filter{within: -1, age: -1}

var filterParams = []Param{
	optional("within", DistanceType, "of the unit"), optional("area", AreaType, ""), optional("age", DurationType, "at most, since last seen"),
	optional("level", ChoiceType, "at least").of(cgf.Levels[cgf.Spotted:]), optional("domain", ChoiceType, "").of(catalog.Domains),
	optional("role", ChoiceType, "").of(catalog.Roles), optional("visible", BooleanType, "only those in sight now"),
}

// filterOf reads arguments in the order of filterParams.
func filterOf(args []Value) filter {
	f := filter{
		area: args[1].Points, within: -1, age: -1, level: chosen(cgf.Levels, args[3]), domain: args[4].Text, role: args[5].Text,
		visible: args[6].True(),
	}
	if args[0].Given() {
		f.within = args[0].Number
	}
	if args[2].Given() {
		f.age = args[2].Duration()
	}
	return f
}

// matching returns the thinking unit's contacts that pass a filter. They are valid until the next call.
func (r *Runtime) matching(L *lua.LState, f filter) []*cgf.Contact {
	var here r2.Vec
	if f.within >= 0 {
		here = r.turn.view.Position()
	}
	found, looked := r.found[:0], 0
	for c := range r.turn.view.Contacts() {
		looked++
		if c.Level >= f.level && (c.Visible || !f.visible) && (f.age < 0 || r.now-c.Seen <= f.age) &&
			(f.domain == "" || c.Domain.String() == f.domain) && (f.role == "" || c.Role.String() == f.role) &&
			(f.within < 0 || geo.Distance(here, c.Position) <= f.within) && (f.area == nil || f.area.Contains(c.Position)) {
			found = append(found, c)
		}
	}
	r.found = found
	r.shell.Charge(L, looked*(1+len(f.area)/8))
	return found
}

// nearerTo orders contacts by their distance from a point.
func nearerTo(p r2.Vec) func(a, b *cgf.Contact) int {
	return func(a, b *cgf.Contact) int {
		return cmp.Or(cmp.Compare(r2.Norm2(r2.Sub(a.Position, p)), r2.Norm2(r2.Sub(b.Position, p))), cmp.Compare(a.Entity, b.Entity))
	}
}

func (c *Call) matching() []*cgf.Contact { return c.runtime.matching(c.L, filterOf(c.Args)) }

func (c *Call) contactObject(contact *cgf.Contact) lua.LValue {
	return c.NewObject("Contact", &handle{Value: contactValue(contact.Entity, contact.Position), shell: c.Shell, contact: new(*contact), looked: c.Calls()})
}

var contactFunctions = []Function{
	{
		Name: "contacts", Doc: "Returns the enemies that it knows of and does not believe destroyed, nearest first.", Returns: "Contact[]", Params: filterParams,
		Run: func(c *Call) lua.LValue {
			found := c.matching()
			slices.SortFunc(found, nearerTo(c.view().Position()))
			return c.list(len(found), func(i int) lua.LValue { return c.contactObject(found[i]) })
		},
	},
	{
		Name: "enemies", Doc: "Returns how many contacts it has.", Returns: "integer", Params: filterParams,
		Run: func(c *Call) lua.LValue { return lua.LNumber(len(c.matching())) },
	},
	{
		Name: "enemies_in", Doc: "Returns how many of its contacts it believes to be inside an area.", Returns: "integer",
		Params: []Param{required("area", AreaType, "")},
		Run: func(c *Call) lua.LValue {
			f := anyContact
			f.area = c.Args[0].Points
			return lua.LNumber(len(c.runtime.matching(c.L, f)))
		},
	},
	{
		Name: "nearest_enemy", Doc: "Returns its nearest contact, or nil.", Returns: "Contact?", Params: filterParams,
		Run: func(c *Call) lua.LValue {
			if found := c.matching(); len(found) > 0 {
				return c.contactObject(slices.MinFunc(found, nearerTo(c.view().Position())))
			}
			return nil
		},
	},
	{
		Name: "enemy_center", Doc: "Returns the middle of its contacts, or nil.", Returns: "Place?", Params: filterParams,
		Run: func(c *Call) lua.LValue {
			var positions geo.Area
			for _, contact := range c.matching() {
				positions = append(positions, contact.Position)
			}
			if positions == nil {
				return nil
			}
			return c.point(positions.Center())
		},
	},
}

// belief returns what the unit now believes of the contact whose field this is, or nil if it has lost it.
func (c *Call) belief() *cgf.Contact {
	h := c.self.Value.(*handle)
	if h.looked != c.Calls() {
		h.contact, h.looked = nil, c.Calls()
		if contact := c.runtime.contact(cgf.EntityID(h.Number)); contact != nil {
			h.contact = new(*contact)
		}
	}
	return h.contact
}

// contactField describes a field that is nil once the contact is lost.
func contactField(name, returns, doc string, get func(*Call, *cgf.Contact) lua.LValue) Function {
	return Function{Name: name, Field: true, Doc: doc, Returns: returns + "?", Run: func(c *Call) lua.LValue {
		if contact := c.belief(); contact != nil {
			return get(c, contact)
		}
		return nil
	}}
}

var contactClass = Class{
	Name: "Contact", Object: true,
	Doc: "What the unit believes about one enemy. One kept in unit.mem stays up to date; once it is lost, only id, lost and position remain.",
	Functions: []Function{
		{
			Name: "id", Field: true, Doc: "A name for it that can be a table's key.", Returns: "string",
			Run: func(c *Call) lua.LValue { return lua.LString(fmt.Sprintf("C%.0f", c.Self().Number)) },
		},
		{
			Name: "lost", Field: true, Doc: "Whether the unit has lost it, or believes it destroyed.", Returns: "boolean",
			Run: func(c *Call) lua.LValue { return lua.LBool(c.belief() == nil) },
		},
		{
			Name: "position", Field: true, Doc: "Where it is believed to be.", Returns: "Place",
			Run: func(c *Call) lua.LValue {
				if contact := c.belief(); contact != nil {
					return c.point(contact.Position)
				}
				return c.point(c.Self().Point())
			},
		},
		contactField("distance", "number", "Metres from the unit.", func(c *Call, k *cgf.Contact) lua.LValue {
			return number(geo.Distance(c.runtime.turn.view.Position(), k.Position))
		}),
		contactField("error", "number", "Metres by which the position may be off.", func(_ *Call, k *cgf.Contact) lua.LValue { return lua.LNumber(k.Error) }),
		contactField("age", "number", "Seconds since it was last seen.", func(c *Call, k *cgf.Contact) lua.LValue { return number((c.runtime.now - k.Seen).Seconds()) }),
		contactField("level", "string", `"detected", "recognized" or "identified".`, func(_ *Call, k *cgf.Contact) lua.LValue { return lua.LString(k.Level.String()) }),
		contactField("domain", "string", `"land", "air" or "sea".`, func(_ *Call, k *cgf.Contact) lua.LValue { return lua.LString(k.Domain.String()) }),
		contactField("role", "string", `Such as "tank"; "unknown" until it is recognized.`, func(_ *Call, k *cgf.Contact) lua.LValue { return lua.LString(k.Role.String()) }),
		contactField("type", "string", "The name of its equipment, once identified.", func(c *Call, k *cgf.Contact) lua.LValue {
			if k.Level < cgf.Identified {
				return nil
			}
			return lua.LString(c.World().Config().Catalog.Equipment[k.Type].Name)
		}),
		contactField("speed", "number", "Its metres a second when last seen.", func(_ *Call, k *cgf.Contact) lua.LValue { return number(r2.Norm(k.Velocity)) }),
		contactField("heading", "number", "The degrees that it was travelling.", func(_ *Call, k *cgf.Contact) lua.LValue { return number(geo.Bearing(k.Velocity).Compass()) }),
		contactField("visible", "boolean", "Whether it was seen in the latest look.", func(_ *Call, k *cgf.Contact) lua.LValue { return lua.LBool(k.Visible) }),
		contactField("reported_by", "Unit", "Who saw it, unless the unit itself did.", func(c *Call, k *cgf.Contact) lua.LValue { return c.unit(k.From) }),
	},
}
