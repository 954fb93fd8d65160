package scenario

import (
	"slices"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/federate"
)

// Enumeration is a type that a scenario sends.
type Enumeration struct {
	Type  catalog.EntityType `json:"type"`
	Name  string             `json:"name"`
	Kind  string             `json:"kind"`            // "entity", "munition", "missile" (which also flies as an entity) or "smoke"
	Count int                `json:"count,omitempty"` // of entities, reserves included
}

// Enumerations lists the types that the scenario's own units send, as a type map has them: entities first, in the catalogue's order.
func (s *Scenario) Enumerations(types *federate.TypeMap) []Enumeration {
	counts, fired, smoke := make([]int, len(s.Catalog.Equipment)), make([]bool, len(s.Catalog.Weapons)), false
	for i := range s.Units {
		for _, e := range s.Units[i].Entities {
			if !s.Units[i].External {
				counts[e.Type]++
			}
		}
	}
	sent, list := types.Apply(s.Catalog), []Enumeration{}
	for id, e := range sent.Equipment {
		if counts[id] == 0 {
			continue
		}
		list = append(list, Enumeration{e.DIS, e.Name, "entity", counts[id]})
		smoke = smoke || e.Smoke > 0 || slices.ContainsFunc(e.Weapons, func(m catalog.Mount) bool { return m.Weapon.Smoke })
		for _, m := range e.Weapons {
			fired[m.Weapon.ID] = true
		}
	}
	for id, w := range sent.Weapons {
		if fired[id] && w.Fire == catalog.Guided {
			list = append(list, Enumeration{Type: w.DIS, Name: w.Name, Kind: "missile"})
		} else if fired[id] {
			list = append(list, Enumeration{Type: w.DIS, Name: w.Name, Kind: "munition"})
		}
	}
	if smoke {
		list = append(list, Enumeration{Type: types.Smoke(), Name: "smoke", Kind: "smoke"})
	}
	return list
}
