// Package symbol draws MIL-STD-2525 and APP-6 symbols, and reads and writes their 15-letter and 20-digit codes.
//
// The outlines in artwork/artwork.json are generated from milsymbol, under the MIT licence beside them.
package symbol

//go:generate npm --prefix artwork install --no-package-lock
//go:generate npm --prefix artwork run generate

import (
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
)

// Symbol is all that decides how an entity, unit or contact is drawn. The zero value is unknown land equipment.
type Symbol struct {
	Force     cgf.Force // cgf.Other is drawn as unknown
	Role      catalog.Role
	Domain    catalog.Domain // of equipment whose Role is unknown
	Unit      bool           // a unit, not one piece of equipment
	Echelon   catalog.Echelon
	Damage    cgf.Damage
	Suspected bool // believed rather than seen: the frame is dashed
}

// OfEquipment returns the symbol of one entity.
func OfEquipment(force cgf.Force, e *catalog.Equipment) Symbol {
	return Symbol{Force: force, Role: e.Role, Domain: e.Domain()}
}

// OfUnit returns the symbol of a unit whose main equipment has a role.
func OfUnit(force cgf.Force, role catalog.Role, echelon catalog.Echelon) Symbol {
	return Symbol{Force: force, Role: role, Unit: true, Echelon: echelon}
}

// OfTemplate returns the symbol of a unit made from a template.
func OfTemplate(force cgf.Force, t *catalog.Template) Symbol {
	var tally Tally
	var count func(*catalog.Template)
	count = func(t *catalog.Template) {
		for _, member := range t.Members {
			tally[member.Role]++
		}
		for i := range t.Units {
			count(&t.Units[i].Template)
		}
	}
	count(t)
	return OfUnit(force, tally.Role(), t.Echelon)
}

// OfContact returns the symbol of what a unit believes about an entity of a force. Until that is recognised, its frame is
// the unknown one.
func OfContact(force cgf.Force, c *cgf.Contact) Symbol {
	s := Symbol{Domain: c.Domain, Suspected: !c.Visible}
	if c.Level >= cgf.Recognized {
		s.Force, s.Role = force, c.Role
	}
	if c.Destroyed {
		s.Damage, s.Suspected = cgf.Destroyed, false
	}
	return s
}

// Tally counts the entities of a unit and its subordinates, by role.
type Tally [catalog.Civilian + 1]int32

// Role returns what the unit is known by: its commonest equipment, where a vehicle outweighs the soldiers that it can carry.
func (t *Tally) Role() (main catalog.Role) {
	const vehicle = 12 // soldiers
	var most int32
	for role := catalog.Tank; role <= catalog.Civilian; role++ {
		weight := t[role]
		if role < catalog.Rifleman && role != catalog.Truck && role != catalog.Supply {
			weight *= vehicle
		}
		if weight > most {
			main, most = role, weight
		}
	}
	return main
}

// kind is the symbol's column in the table of codes.
func (s Symbol) kind() string {
	switch {
	case s.Unit:
		return "unit"
	case s.Role == catalog.UnknownRole && s.Domain == catalog.Air:
		return "air"
	case s.Role == catalog.UnknownRole && s.Domain == catalog.Sea:
		return "sea"
	default:
		return "equipment"
	}
}
