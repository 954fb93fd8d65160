package cgf

import (
	"fmt"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

const (
	// barrierSight is the metres at which a unit notices a barrier. It learns of a minefield only by striking a mine.
	barrierSight = 300
	// mineKill is the probability that a mine disables what strikes it.
	mineKill = 0.85
	// A breach is so many metres wide, and takes so long to start and then so long for each metre.
	laneWidth    = 40
	breachTime   = time.Minute
	breachMetre  = time.Second
	breachStands = 30 // metres short of the obstacle, while it works
)

// sighting is a side's discovery of an obstacle.
type sighting struct {
	unit     UnitID
	obstacle int
}

// hinders reports whether an obstacle matters to a way of travelling.
func (o *Obstacle) hinders(domain catalog.Domain, mobility terrain.Mobility) bool {
	return domain != catalog.Air && (o.Kind == Minefield || mobility != terrain.Foot)
}

func (o *Obstacle) contains(p r2.Vec) bool {
	return slices.ContainsFunc(o.Parts, func(part geo.Area) bool { return part.Contains(p) })
}

// enteredBy reports whether going from a to b leads into the obstacle. Leaving it does not count.
func (o *Obstacle) enteredBy(a, b r2.Vec) bool {
	return slices.ContainsFunc(o.Parts, func(part geo.Area) bool { return part.Touches(a, b) && !part.Contains(a) })
}

func (o *Obstacle) distance(p r2.Vec) float64 {
	if o.contains(p) {
		return 0
	}
	nearest := math.Inf(1)
	for _, part := range o.Parts {
		for i := range part {
			nearest = min(nearest, geo.Distance(p, geo.NearestOnSegment(part[i], part[(i+1)%len(part)], p)))
		}
	}
	return nearest
}

func (w *World) knownObstacles(u *unit) (areas []geo.Area) {
	for i := range w.state.Frame.Obstacles {
		if o := &w.state.Frame.Obstacles[i]; o.Known[u.Force] && o.hinders(u.Domain, u.Mobility) {
			areas = append(areas, o.Parts...)
		}
	}
	return areas
}

func (t *turn) crossesKnownObstacle(a actor, from, to r2.Vec) bool {
	for i := range t.state.Frame.Obstacles {
		if o := &t.state.Frame.Obstacles[i]; o.Known[a.Force] && o.hinders(a.kind.domain, a.kind.mobility) && o.enteredBy(from, to) {
			return true
		}
	}
	return false
}

// meetsBarrier reports whether a step leads into a barrier, or into a minefield that the entity knows of.
func (t *turn) meetsBarrier(a actor, to r2.Vec) bool {
	for i := range t.state.Frame.Obstacles {
		o := &t.state.Frame.Obstacles[i]
		if (o.Kind == Barrier || o.Known[a.Force]) && o.hinders(a.kind.domain, a.kind.mobility) && o.contains(to) && !o.contains(a.flat()) {
			return true
		}
	}
	return false
}

// watchForObstacles notes whether a unit could reach one before its next look, and finds the barriers in plain sight.
func (t *turn) watchForObstacles() {
	m := &t.u.March
	m.NearObstacle = false
	if m.Status != travelling || t.u.Domain == catalog.Air {
		return
	}
	for i := range t.state.Frame.Obstacles {
		o := &t.state.Frame.Obstacles[i]
		if o.distance(t.u.Center) > barrierSight+2*float64(len(t.members))*t.u.Spacing+t.spreadOut() {
			continue
		}
		m.NearObstacle = true
		near := func(a actor) bool { return o.distance(a.flat()) < barrierSight }
		if o.Kind == Barrier && !o.Known[t.u.Force] && slices.ContainsFunc(t.members, near) {
			t.out.sighted = append(t.out.sighted, sighting{t.u.ID, i})
		}
	}
}

// spreadOut returns the metres from the unit's centre to its farthest member.
func (t *turn) spreadOut() (metres float64) {
	for _, a := range t.members {
		metres = max(metres, geo.Distance(a.flat(), t.u.Center))
	}
	return metres
}

// crossMinefields gives the mines under an entity's last step their chance. They lie at random, so strikes are a Poisson process.
func (t *turn) crossMinefields(a actor, from r2.Vec) {
	for i := range t.state.Frame.Obstacles {
		o := &t.state.Frame.Obstacles[i]
		if o.Kind != Minefield || !o.contains(a.flat()) {
			continue
		}
		swept := a.kind.Width * geo.Distance(from, a.flat())
		if t.dice.of(uint32(a.ID), forMine).uniform(uint64(i)) < 1-math.Exp(-o.Density*swept) {
			t.out.rounds = append(t.out.rounds, t.mishap(a, "it struck a mine in "+o.Name, mineKill))
			t.out.sighted = append(t.out.sighted, sighting{t.u.ID, i})
		}
	}
}

// discover makes an obstacle known to a unit's force, and has those whose way leads through it plan again.
func (w *World) discover(s sighting) {
	o, force := &w.state.Frame.Obstacles[s.obstacle], w.unit(s.unit).Force
	if o.Known[force] {
		return
	}
	o.Known[force] = true
	w.raise(Event{Kind: Log, Unit: s.unit, Text: fmt.Sprintf("found the %v %s", o.Kind, o.Name)})
	for i := range w.Units {
		u := &w.Units[i]
		if u.Force != force || !o.hinders(u.Domain, u.Mobility) {
			continue
		}
		if m := &u.March; m.Status == planning || m.Status == travelling && m.Track != nil && m.Track.touches(o) {
			m.Status = rerouting
			m.Number++
			for a := range w.living(u) {
				a.halt()
			}
			w.wake(u)
		}
	}
}

func (t *track) touches(o *Obstacle) bool {
	for i := 1; i < len(t.Points); i++ {
		if from := t.Points[i-1].At; o.contains(from) || o.enteredBy(from, t.Points[i].At) {
			return true
		}
	}
	return false
}

// breach is the task of clearing a lane through the first obstacle on the straight way to a point.
func (w *World) breach(u *unit, task *Task) outcome {
	const approaching, clearing = 1, 2
	p := &u.Progress
	if !w.any(u, func(a actor) bool { return a.kind.Breaches && a.mobile() }) {
		return failed("it has no working breaching equipment")
	}
	if p.Phase == 0 {
		p.Point = w.position(u)
	}
	toward, _ := direction(p.Point, task.Path[0])
	index, part, entry, depth := w.firstObstacle(p.Point, task.Path[0])
	switch {
	case index < 0 && p.Phase == 0:
		return failed("there is no obstacle on the way")
	case index < 0:
		return done // another has cleared it
	case p.Phase == 0:
		p.Phase = approaching
		w.discover(sighting{u.ID, index})
		w.travel(u, task, r2.Add(p.Point, r2.Scale(max(entry-breachStands, 0), toward)))
		return running
	case p.Phase == approaching:
		if result := w.tend(u); result != done {
			return result
		}
		p.Phase, p.Since = clearing, w.now
	}
	if w.now-p.Since < breachTime+time.Duration(depth*float64(breachMetre)) {
		return running
	}
	o := &w.state.Frame.Obstacles[index]
	parts := slices.Delete(slices.Clone(o.Parts), part, part+1)
	for _, side := range [...]r2.Vec{rightOf(toward), r2.Scale(-1, rightOf(toward))} {
		if piece := beyond(o.Parts[part], r2.Add(p.Point, r2.Scale(laneWidth/2, side)), side); len(piece) >= 3 {
			parts = append(parts, piece)
		}
	}
	o.Parts = parts
	return done
}

// firstObstacle returns the part of an obstacle that the way from a to b meets first, how far on, and how deep it is there.
func (w *World) firstObstacle(a, b r2.Vec) (index, part int, entry, depth float64) {
	index, entry = -1, math.Inf(1)
	toward, length := direction(a, b)
	// The point may lie within the obstacle, so the far edge is looked for beyond it.
	const farther = 5000
	far := r2.Add(b, r2.Scale(farther, toward))
	for i, o := range w.state.Frame.Obstacles {
		for j, area := range o.Parts {
			first, last := math.Inf(1), 0.0
			for k := range area {
				if share, ok := geo.Crossing(a, far, area[k], area[(k+1)%len(area)]); ok {
					first, last = min(first, share*(length+farther)), max(last, share*(length+farther))
				}
			}
			if area.Contains(a) {
				first = 0
			}
			if first <= length && first < entry {
				index, part, entry, depth = i, j, first, last-first
			}
		}
	}
	return index, part, entry, depth
}

// beyond returns the piece of an area that lies past a point in a direction.
func beyond(area geo.Area, edge, outward r2.Vec) (piece geo.Area) {
	for i, p := range area {
		q := area[(i+1)%len(area)]
		here, next := r2.Dot(r2.Sub(p, edge), outward), r2.Dot(r2.Sub(q, edge), outward)
		if here >= 0 {
			piece = append(piece, p)
		}
		if here*next < 0 {
			piece = append(piece, geo.Lerp(p, q, here/(here-next)))
		}
	}
	return piece
}
