package scenario

import (
	"slices"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
)

func (s *Scenario) seats(u *Unit) (seats int) {
	for _, e := range u.Entities {
		seats += s.Catalog.Equipment[e.Type].Seats
	}
	return seats
}

// onFoot reports whether a unit has members, all of them soldiers.
func (s *Scenario) onFoot(u *Unit) bool {
	return len(u.Entities) > 0 &&
		!slices.ContainsFunc(u.Entities, func(e cgf.EntityInfo) bool { return s.Catalog.Equipment[e.Type].Motion != catalog.Foot })
}

// mount puts soldiers aboard their carriers.
func (l *loader) mount() {
	type booking struct {
		carrier cgf.UnitID
		line    int
		made    bool // by mounted_in, here or above
	}
	bookings := make([]booking, len(l.Units))
	loads := make([]struct{ soldiers, line int }, len(l.Units))
	for i := range l.Units {
		u, d := &l.Units[i], &l.drafts[i]
		b := booking{line: u.Line}
		if u.Parent != 0 && bookings[u.Parent-1].made {
			b = bookings[u.Parent-1]
		}
		if name := d.entry.MountedIn; name.Line > 0 {
			b = booking{l.unit(u.Name, name, l.directory.scopeOf(u.ID)), name.Line, true}
			if !d.faulty && !slices.ContainsFunc(l.tree(u.ID), func(u Unit) bool { return l.onFoot(&u) }) {
				l.reportf(name.Line, "%s: only soldiers on foot can be mounted", u.Name)
			}
		}
		bookings[i] = b
		if !l.onFoot(u) {
			continue
		}

		aboard := d.aboard
		assign(&aboard, d.settings.Mounted)
		outright := d.entry.Mounted != nil
		switch {
		case outright && !aboard:
			continue
		case !outright && d.entry.At.Line > 0 && d.entry.MountedIn.Line == 0:
			continue // a position of its own puts it on foot
		case b.made:
		case aboard && u.Parent != 0 && (l.seats(l.Unit(u.Parent)) > 0 || d.aboard):
			b.carrier = u.Parent
		case aboard && outright && (u.Parent == 0 || !l.draft(u.Parent).faulty):
			l.reportf(d.entry.LineOf("mounted"), "%s: it has no parent with seats; name its carriers with mounted_in", u.Name)
		}
		if d.carried = b.made || b.carrier != 0; b.carrier != 0 && l.board(u, l.Unit(b.carrier), b.line) {
			load := &loads[b.carrier-1]
			load.soldiers, load.line = load.soldiers+len(u.Entities), b.line
		}
	}
	for i, load := range loads {
		if carrier := &l.Units[i]; load.soldiers > 0 && load.soldiers > l.seats(carrier) {
			l.reportf(load.line, "%s: too few seats: it has %d, and %d soldiers start aboard", carrier.Name, l.seats(carrier), load.soldiers)
		}
	}
}

// board puts a unit aboard, or reports why it cannot ride with that carrier.
func (l *loader) board(u, carrier *Unit, line int) bool {
	switch {
	case l.draft(carrier.ID).faulty:
	case l.seats(carrier) == 0:
		l.reportf(line, "%s: %s has no vehicles of its own with seats", u.Name, carrier.Name)
	case l.Sides[u.Side].Force.Hostile(l.Sides[carrier.Side].Force):
		l.reportf(line, "%s: it cannot ride with its enemy %s", u.Name, carrier.Name)
	case carrier.External && !u.External:
		l.reportf(line, "%s: it cannot start aboard %s, which is external; give it mounted: false", u.Name, carrier.Name)
	case u.Reserve && !carrier.Reserve:
		l.reportf(line, "%s: it is a reserve, and its carrier %s is not", u.Name, carrier.Name)
	case carrier.Reserve && !u.Reserve:
		l.reportf(line, "%s: its carrier %s is a reserve, so give it reserve: true as well", u.Name, carrier.Name)
	default:
		u.MountedIn, u.Posture = carrier.ID, cgf.Upright
	}
	return u.MountedIn != 0
}
