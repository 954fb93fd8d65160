package scenario

import (
	"fmt"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/cgf/strict"
)

// setAside takes the units that wait to be placed out of the order of battle. A sketch keeps them, with no position.
func (l *loader) setAside(sides []SideEntry) {
	for i := range sides {
		sides[i].Units = l.placed(sides[i].Units, false)
	}
}

func (l *loader) placed(units []UnitEntry, parentWaits bool) []UnitEntry {
	kept := units[:0]
	for _, u := range units {
		waits, led := u.Unplaced || parentWaits && !u.Has("at"), len(u.Units) > 0
		if u.Unplaced {
			u.At = strict.Text{}
		}
		u.Units = l.placed(u.Units, waits)
		if !l.sketching {
			equipped := u.Type.Line > 0 || len(u.Members) > 0
			if waits && equipped {
				l.waiting = append(l.waiting, u.Name)
			}
			if len(u.Units) == 0 && (waits || led && !equipped) {
				continue
			}
			if waits { // it stays only as the commander of those that are placed
				u.Makeup, u.Markings, u.Unplaced = catalog.Makeup{}, nil, false
			}
		}
		kept = append(kept, u)
	}
	return kept
}

func (l *loader) noteWaiting() {
	if len(l.waiting) == 0 {
		return
	}
	note := fmt.Sprintf("%s: %s is unplaced, and takes no part", l.file, l.waiting[0])
	if len(l.waiting) > 1 {
		note += fmt.Sprintf(" (and %d more)", len(l.waiting)-1)
	}
	l.Notes = append(l.Notes, note)
}
