package umpire

import (
	"math"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/terrain/geo"
)

// A test of a place looks at each entity concerned once a period. A large force is looked at a slice at a time, so that no tick
// pays for all of it.
const (
	period        = time.Second
	smallestSlice = 1024 // entities
)

// sweep is a pass over the roster's entities.
type sweep struct {
	Next      int // index into those concerned
	Count     int
	Contested bool
}

// survey carries on a test's sweep, or starts one if it is time.
func (u *Umpire) survey(t *test, p *progress) {
	ticks := u.ticks(period)
	if p.Sweep.Next == 0 && int(u.world.Tick())%ticks != 0 {
		return
	}
	// The roster lists the scenario's entities in order of ID, and after them visitors and those that the controller added.
	roster := &u.world.Frame().Roster
	named, later := roster.Entities[:u.scenario.Entities], roster.Entities[u.scenario.Entities:]
	if t.Kind != scenario.Holds {
		named = named[max(t.Group.FirstEntity, 1)-1 : max(t.Group.EndEntity, 1)-1]
	}
	total := len(named) + len(later)
	end := min(p.Sweep.Next+max(smallestSlice, total/ticks+1), total)
	for i := p.Sweep.Next; i < end; i++ {
		if i < len(named) {
			u.inspect(t, p, &named[i])
		} else {
			u.inspect(t, p, &later[i-len(named)])
		}
	}
	if p.Sweep.Next = end; end == total {
		p.Count, p.Contested, p.Sweep = p.Sweep.Count+len(p.Crossed), p.Sweep.Contested, sweep{}
	}
}

func (u *Umpire) inspect(t *test, p *progress, info *cgf.EntityInfo) {
	own := u.belongs(info, &t.Group)
	if !own && (t.Kind != scenario.Holds || !info.Force.Hostile(u.scenario.Sides[t.Group.Side].Force)) {
		return
	}
	e := u.world.Entity(info.ID)
	if e == nil || !e.Alive() || !near(e, t.bounds) {
		if len(p.Near) > 0 {
			delete(p.Near, info.ID)
		}
		return
	}

	at := geo.Flat(e.Position)
	if t.Kind == scenario.Holds {
		// Aircraft neither hold ground nor deny it.
		if u.scenario.Catalog.Equipment[e.Type].Domain() != catalog.Air && geo.Area(t.Place.Points).Contains(at) {
			if own {
				p.Sweep.Count++
			} else {
				p.Sweep.Contested = true
			}
		}
		return
	}

	from, tracked := p.Near[info.ID]
	if !tracked {
		from = at
	}
	if p.Near == nil {
		p.Near, p.Crossed = map[cgf.EntityID]r2.Vec{}, map[cgf.EntityID]bool{}
	}
	p.Near[info.ID] = at
	switch {
	case t.Kind == scenario.Enters && geo.Area(t.Place.Points).Touches(from, at):
		p.Sweep.Count++
	case t.Kind == scenario.Crosses && t.Place.Points.Crosses(from, at):
		p.Crossed[info.ID] = true
	}
}

// near reports whether an entity could have been within a box at the last sweep, or could be by the next.
func near(e *cgf.Entity, box r2.Box) bool {
	const slack = 200 // metres, for a remote entity's jumps, and for what starts from rest
	reach := slack + 3*period.Seconds()*(math.Abs(e.Velocity.X)+math.Abs(e.Velocity.Y))
	p := e.Position
	return p.X > box.Min.X-reach && p.X < box.Max.X+reach && p.Y > box.Min.Y-reach && p.Y < box.Max.Y+reach
}

// belongs reports whether an entity is in a group. A visitor belongs to the sides of its force.
func (u *Umpire) belongs(info *cgf.EntityInfo, g *scenario.Group) bool {
	switch {
	case int(info.ID) <= u.scenario.Entities:
		return info.ID >= g.FirstEntity && info.ID < g.EndEntity
	case info.Unit == 0:
		return g.Unit == 0 && info.Force == u.scenario.Sides[g.Side].Force
	}
	roster := &u.world.Frame().Roster
	id := info.Unit
	for id != 0 && id != g.Unit {
		id = roster.Unit(id).Parent
	}
	return id == g.Unit && roster.Unit(info.Unit).Side == g.Side
}
