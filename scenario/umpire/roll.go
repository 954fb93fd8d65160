package umpire

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/opfor/opfor/cgf"
)

// grace is how long external units have to join before they count as missing. It is longer than two DIS heartbeats.
const grace = 12 * time.Second

// listed is the most units that get an alert each on one tick, and the most markings that an alert names.
const listed = 8

// callRoll alerts the controller to simulators that have not joined in time, that have left, or that are back. It is given the
// external units' entities that came or went in the last step.
func (u *Umpire) callRoll(changed []cgf.EntityID) {
	roster := &u.world.Frame().Roster
	if !u.state.Mustered && u.world.Now() >= grace {
		u.state.Mustered = true
		for i := range u.scenario.Units {
			// A reserve is not expected until it has shown itself.
			if unit := &u.scenario.Units[i]; roster.Units[i].External && !unit.Reserve {
				for _, e := range unit.Entities {
					changed = append(changed, e.ID)
				}
			}
		}
	}

	var gone, back []*cgf.EntityInfo
	slices.Sort(changed)
	for _, id := range changed {
		missing := u.world.Entity(id) == nil && !u.state.Destroyed[id]
		switch {
		case missing == u.state.Missing[id] || int(id) > u.scenario.Entities:
		case u.scenario.Unit(roster.Entities[id-1].Unit).MountedIn != 0:
			// Passengers are off the network whenever they are aboard. Their carriers answer for the simulator.
		case missing:
			u.state.Missing[id] = true
			gone = append(gone, &roster.Entities[id-1])
		default:
			delete(u.state.Missing, id)
			back = append(back, &roster.Entities[id-1])
		}
	}
	u.alert(gone, "missing from the network", "nothing is heard from its simulator; to rehearse without it, use stand-ins")
	u.alert(back, "now on the network", "its simulator has joined")
}

// alert tells of entities unit by unit, or all in one if there are many units.
func (u *Umpire) alert(entities []*cgf.EntityInfo, news, reason string) {
	var units [][]*cgf.EntityInfo
	for i, e := range entities {
		if i == 0 || e.Unit != entities[i-1].Unit {
			units = append(units, nil)
		}
		units[len(units)-1] = append(units[len(units)-1], e)
	}
	if len(units) > listed {
		u.raise(cgf.Event{Kind: cgf.Alert, Text: fmt.Sprintf("%s, of %d external units: %s", news, len(units), markings(entities)), Reason: reason})
		return
	}
	for _, members := range units {
		u.raise(cgf.Event{Kind: cgf.Alert, Unit: members[0].Unit, Text: news + ": " + markings(members), Reason: reason})
	}
}

func markings(entities []*cgf.EntityInfo) string {
	var names []string
	for _, e := range entities[:min(len(entities), listed)] {
		names = append(names, e.Marking)
	}
	text := strings.Join(names, ", ")
	if len(entities) > listed {
		text += fmt.Sprintf(" and %d more", len(entities)-listed)
	}
	return text
}
