package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/terrain/route"
)

// How many metres a unit may be moved, onto ground where it can stand.
const (
	givenLeeway   = 50  // a map is no finer than this about a wall or a bank
	laidOutLeeway = 500 // the author did not choose the spot
)

// checkArms refuses orders to fight, unless the unit or one below it can shoot.
func (l *loader) checkArms(id cgf.UnitID, line int, orders string) {
	if id == 0 || l.draft(id).faulty {
		return
	}
	armed := func(e cgf.EntityInfo) bool { return len(l.Catalog.Equipment[e.Type].Weapons) > 0 }
	if !slices.ContainsFunc(l.tree(id), func(u Unit) bool { return slices.ContainsFunc(u.Entities, armed) }) {
		l.reportf(line, "%s: it is unarmed, and %s needs weapons", l.Unit(id).Name, orders)
	}
}

// mobilities returns the classes by which a unit's own members cross the ground; none for passengers and aircraft.
func (s *Scenario) mobilities(u *Unit) (classes []terrain.Mobility) {
	for _, e := range u.Entities {
		equipment := s.Catalog.Equipment[e.Type]
		if u.MountedIn == 0 && equipment.Domain() != catalog.Air && !slices.Contains(classes, equipment.Mobility()) {
			classes = append(classes, equipment.Mobility())
		}
	}
	return classes
}

// checkGround stands each unit on the ground, and sees that it can get to where it is sent.
func (l *loader) checkGround() {
	if l.Terrain == nil {
		return
	}
	l.places.chart = l.Terrain.Map() // the same, unless the scenario has no positions and the data chose the origin
	if l.Planner == nil {
		l.Planner = route.NewPlanner(l.Terrain)
	}
	var surveys sync.WaitGroup
	surveyed := map[terrain.Mobility]bool{}
	for i := range l.Units {
		for _, class := range l.mobilities(&l.Units[i]) {
			if !surveyed[class] {
				surveyed[class] = true
				surveys.Go(func() { l.Planner.Prepare(class) })
			}
		}
	}
	l.standUnits()
	surveys.Wait()
	for _, errand := range l.errands {
		l.checkErrand(errand)
	}
}

func (l *loader) standUnits() {
	var moved []*Unit
	stranded := map[int]bool{} // by the line of a position, which a whole battalion may share
	for i := range l.Units {
		u, d := &l.Units[i], &l.drafts[i]
		if len(u.Entities) == 0 || d.carried || !somewhere(u.At) {
			continue
		}
		asked := u.At
		if fault := l.stand(u, d.laidOut); fault == "" && !d.laidOut && u.At != asked {
			moved = append(moved, u)
		} else if fault != "" {
			if u.At = nowhere; !stranded[d.atLine] {
				l.reportf(d.atLine, "%s: %s", u.Name, fault)
			}
			stranded[d.atLine] = true
		}
	}
	for i := range l.Units {
		if u := &l.Units[i]; u.MountedIn != 0 {
			u.At = l.Unit(u.MountedIn).At
		}
	}
	if len(moved) > 0 {
		note := fmt.Sprintf("%s: %s starts up to %d m from its position, on the nearest ground where it can stand", source(l.file, moved[0].Line), moved[0].Name, givenLeeway)
		if len(moved) > 1 {
			note += fmt.Sprintf(" (and %d more)", len(moved)-1)
		}
		l.Notes = append(l.Notes, note)
	}
}

// stand moves a unit off a wall or a bank. It returns what is wrong if there is no ground for it nearby.
func (l *loader) stand(u *Unit, laidOut bool) (fault string) {
	leeway, where := float64(givenLeeway), "it is"
	if laidOut {
		leeway, where = laidOutLeeway, "as laid out, it is"
	}
	leader := l.leader(u)
	off := l.offMap(u.At)
	if leader.Domain() != catalog.Air && (off == "" || laidOut) {
		// The leader's class decides: the world finds the others their own ground.
		if at, ok := l.Terrain.NearestPassable(leader.Mobility(), u.At, leeway); ok {
			u.At = at
			return ""
		}
		if off == "" {
			return fmt.Sprintf("%s %s, with no ground for %s within %.0f m", where, l.obstruction(leader.Mobility(), u.At), leader.Name, leeway)
		}
	}
	if off == "" {
		return ""
	}
	return where + " " + off
}

// offMap says how a point lies outside the ground, if it does.
func (l *loader) offMap(p r2.Vec) string {
	switch {
	case !l.Terrain.Bounds().Contains(p):
		return fmt.Sprintf("outside the play area, %.1f km from its middle", geo.Distance(p, l.Terrain.Bounds().Center())/1000)
	case !l.Terrain.Covers(p):
		return "off the elevation data"
	}
	return ""
}

// obstruction says why a class cannot stand at a point.
func (l *loader) obstruction(class terrain.Mobility, p r2.Vec) string {
	if fault := l.offMap(p); fault != "" {
		return fault
	}
	switch surface := l.Terrain.Ground(p).Surface; {
	case class == terrain.Ship:
		return "on land"
	case class.Pace(surface, 0) > 0:
		return "on too steep a slope"
	case surface == terrain.Water:
		return "in water"
	default:
		return "in a " + surface.String()
	}
}

// checkErrand tries a unit's goals from its start. A unit with no members of its own is judged by its first subordinate that has.
func (l *loader) checkErrand(e errand) {
	tree := l.tree(e.unit)
	first := slices.IndexFunc(tree, func(u Unit) bool { return len(u.Entities) > 0 })
	if first < 0 || !somewhere(tree[first].At) {
		return
	}
	u := &tree[first]
	for _, class := range l.mobilities(u) {
		for _, goal := range e.goals {
			if !somewhere(goal.At) || l.Planner.Reachable(class, u.At, goal.At) {
				continue
			}
			why := fmt.Sprintf("no %s route leads there", class)
			if _, ok := l.Terrain.NearestPassable(class, goal.At, givenLeeway); !ok {
				why = "that is " + l.obstruction(class, goal.At)
			}
			position := l.places.chart.Unproject(goal.At)
			l.reportf(cmp.Or(goal.Line, e.line), "%s: %s: it cannot reach %.5f, %.5f: %s", tree[0].Name, goal.What, position.Lat, position.Lon, why)
		}
	}
}
