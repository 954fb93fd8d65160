package recording

import (
	"cmp"
	"maps"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/terrain/geo"
)

// Contact is an enemy that a unit knew of. Apart from Since, it is as of when the unit last learned more about what it was.
type Contact struct {
	Unit     cgf.UnitID
	Enemy    cgf.EntityID
	Level    cgf.Level
	Observer cgf.EntityID // the member that saw it; 0 if it was reported
	Reporter cgf.UnitID   // who saw it, if it was reported
	Position r2.Vec       // as believed
	Learned  cgf.Tick
	Since    cgf.Tick // when the unit first knew of it
}

// Contacts returns what the units of a side knew at the end of a tick, in the order that they came to know it. What a unit
// knew dies with it.
func (a *Attempt) Contacts(side cgf.SideID, tick cgf.Tick) []Contact {
	type pair struct {
		unit  cgf.UnitID
		enemy cgf.EntityID
	}
	known, eliminated := map[pair]Contact{}, map[cgf.UnitID]cgf.Tick{}
	for e := range a.Events(0, tick) {
		if e.Kind == cgf.Eliminated {
			eliminated[e.Unit] = e.Tick
		}
		if e.Kind != cgf.Detected && e.Kind != cgf.Lost || e.Unit == 0 || int(e.Unit) > len(a.Roster.Units) || a.Roster.Unit(e.Unit).Side != side {
			continue
		}
		key := pair{e.Unit, e.Target}
		if e.Kind == cgf.Lost {
			delete(known, key)
			continue
		}
		since := e.Tick
		if before, ok := known[key]; ok {
			since = before.Since
		}
		known[key] = Contact{e.Unit, e.Target, e.Level, e.Entity, e.Other, geo.Flat(e.At), e.Tick, since}
	}
	maps.DeleteFunc(known, func(_ pair, c Contact) bool {
		end, ok := eliminated[c.Unit]
		return ok && c.Learned <= end
	})
	return slices.SortedFunc(maps.Values(known), func(a, b Contact) int {
		return cmp.Or(cmp.Compare(a.Since, b.Since), cmp.Compare(a.Enemy, b.Enemy), cmp.Compare(a.Unit, b.Unit))
	})
}
