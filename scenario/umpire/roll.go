package umpire

import (
	"fmt"
	"slices"
	"strings"

	"github.com/opfor/opfor/cgf"
)

// listed is the most units that get an alert each on one tick, and the most markings that an alert names.
const listed = 8

// Roll tells the controller of simulators that have not joined, that have left, or that are back. When it begins depends on the wall
// clock, so it is no part of the umpire's state. The zero value is ready to use.
type Roll struct {
	mustered bool
	missing  map[cgf.EntityID]bool
}

// Rewind has the next call look at everyone again, as it must once the world has been put back.
func (r *Roll) Rewind() { r.mustered = false }

// Call returns the alerts for a step that the umpire has judged. Begin once the simulators have had time to join, and then call it
// for every step.
func (r *Roll) Call(u *Umpire, events []cgf.Event) []cgf.Event {
	var changed []cgf.EntityID
	for i := range events {
		if e := &events[i]; (e.Kind == cgf.Appeared || e.Kind == cgf.Removed) && e.Remote && e.Unit != 0 {
			changed = append(changed, e.Entity)
		}
	}
	if r.missing == nil {
		r.missing = map[cgf.EntityID]bool{}
	}
	roster := &u.world.Frame().Roster
	if !r.mustered {
		r.mustered = true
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
		case missing == r.missing[id] || int(id) > u.scenario.Entities:
		case u.scenario.Unit(roster.Entities[id-1].Unit).MountedIn != 0:
			// Passengers are off the network whenever they are aboard. Their carriers answer for the simulator.
		case missing:
			r.missing[id] = true
			gone = append(gone, &roster.Entities[id-1])
		default:
			delete(r.missing, id)
			back = append(back, &roster.Entities[id-1])
		}
	}
	return append(u.alerts(gone, "missing from the network", "nothing is heard from its simulator; to rehearse without it, use stand-ins"),
		u.alerts(back, "now on the network", "its simulator has joined")...)
}

// alerts tells of entities unit by unit, or all in one if there are many units.
func (u *Umpire) alerts(entities []*cgf.EntityInfo, news, reason string) (alerts []cgf.Event) {
	var units [][]*cgf.EntityInfo
	for i, e := range entities {
		if i == 0 || e.Unit != entities[i-1].Unit {
			units = append(units, nil)
		}
		units[len(units)-1] = append(units[len(units)-1], e)
	}
	alert := cgf.Event{Kind: cgf.Alert, Tick: u.world.Tick(), Reason: reason}
	if len(units) > listed {
		alert.Text = fmt.Sprintf("%s, of %d external units: %s", news, len(units), markings(entities))
		return []cgf.Event{alert}
	}
	for _, members := range units {
		alert.Unit, alert.Text = members[0].Unit, news+": "+markings(members)
		alerts = append(alerts, alert)
	}
	return alerts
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
