package control

import (
	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario/exercise"
	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/scenario/umpire"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/ui/mapview"
	"github.com/opfor/opfor/ui/situation"
)

// interest is what the user is looking at.
type interest struct {
	units     []cgf.UnitID
	viewpoint situation.Viewpoint
}

// picture is a copy of all that the window shows, taken between two ticks.
type picture struct {
	interest
	news
	frame     cgf.Frame
	status    exercise.Status
	triggers  []umpire.TriggerStatus
	bookmarks []recording.Bookmark
	contacts  []cgf.Contact
	routes    []mapview.Path

	// These are of the first selected unit, or else of the nearest commander that has a doctrine.
	thinker  cgf.UnitID
	thinking behavior.Status
	levels   []behavior.Level
}

// take fills the picture in, reusing the memory of its frame.
func (p *picture) take(c exercise.Control) {
	sim := c.Simulation()
	world := sim.World()
	world.Frame().CopyTo(&p.frame)
	roster := &p.frame.Roster
	p.status, p.triggers, p.bookmarks = c.Status(), c.Triggers(), c.Bookmarks()
	p.contacts, p.routes, p.thinker, p.thinking, p.levels = nil, nil, 0, behavior.Status{}, nil

	chosen := map[cgf.UnitID]bool{}
	for _, id := range p.units {
		chosen[id] = true
	}
	for _, u := range roster.Units {
		if p.viewpoint.Includes(roster, u.ID) {
			for contact := range world.View(u.ID).Contacts() {
				p.contacts = append(p.contacts, *contact)
			}
		}
		if chosen[u.ID] || chosen[u.Parent] {
			chosen[u.ID] = true
			p.addRoute(world.View(u.ID), roster.Sides[u.Side].Force)
		}
	}
	if len(p.units) == 0 || int(p.units[0]) > len(roster.Units) {
		return
	}
	for id := p.units[0]; id != 0; id = roster.Unit(id).Parent {
		if status := sim.Behavior().Status(id); status.Doctrine != "" || status.Manual {
			p.thinker, p.thinking, p.levels = id, status, sim.Behavior().Levels(id)
			return
		}
	}
}

// addRoute adds the places that a unit's tasks take it to.
func (p *picture) addRoute(unit cgf.View, force cgf.Force) {
	line := geo.Line{unit.Position()}
	for _, task := range unit.Tasks() {
		switch task.Kind {
		case cgf.Move, cgf.Occupy, cgf.Breach, cgf.Orbit:
			line = append(line, task.Path...)
		}
	}
	if len(line) > 1 {
		p.routes = append(p.routes, mapview.Path{Force: force, Points: line})
	}
}
