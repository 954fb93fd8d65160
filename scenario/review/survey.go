package review

import (
	"context"
	"slices"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

// The frames are looked at every second, or less often if that would be more looks than these.
const (
	mostLooks     = 3600
	mostCrewLooks = 200_000   // crews times looks
	mostBodyLooks = 5_000_000 // entities times looks
	fewestLooks   = 120
)

// The map shows each entity up to mostSingles of them, and beyond that units, as small as keeps within mostMovers.
const (
	mostSingles = 400
	mostMovers  = 1500
)

// mover is what the map shows as one track: an entity, or the middle of a unit's living entities.
type mover struct {
	name string
	side int
	unit cgf.UnitID // that it is, or is in
	path []waypoint

	sum   r2.Vec // of the frame being looked at
	alive int
}

type waypoint struct {
	time time.Duration
	at   r2.Vec
}

// survey goes through the frames, for strength, tracks and what the crews could see.
func (d *debrief) survey(ctx context.Context, ground *terrain.Terrain) {
	d.chooseCrews()
	looks := time.Duration(max(min(mostLooks, mostCrewLooks/max(len(d.crews), 1), mostBodyLooks/max(len(d.order), 1)), fewestLooks))
	d.interval = max((d.end/looks + time.Second - 1).Truncate(time.Second), time.Second)
	moverOf := d.chooseMovers()
	watch := newWatch(d, ground)

	alive := make([]int, len(d.sides))
	living := make([]bool, len(d.order)) // an entity that leaves is not a loss
	var members []*member                // by place in the frame
	for frame := range d.Frames(0, d.end, d.interval) {
		if ctx.Err() != nil {
			return
		}
		members = slices.Grow(members, max(len(frame.Entities)-len(members), 0))[:len(frame.Entities)]
		for i := range frame.Entities {
			e := &frame.Entities[i]
			if members[i] == nil || members[i].ID != e.ID {
				members[i] = d.member(e.ID)
			}
			m := members[i]
			if m.index < 0 {
				continue
			}
			r := &d.records[m.index]
			if r.present = true; e.Alive() {
				r.aboard = e.Mounted
			}
			if e.Damage != r.damage && frame.Time > r.damaged+max(recording.SampleInterval, d.file.Step) {
				r.damage, r.damaged = e.Damage, frame.Time // no event told of it: it joined that way
			}
			if living[m.index] != e.Alive() {
				if living[m.index] = e.Alive(); e.Alive() {
					alive[m.side]++
				} else {
					alive[m.side]--
				}
			}
			// A passenger's track begins when it first gets out.
			if mover := moverOf[m.index]; mover != nil && e.Alive() && (!e.Mounted || len(mover.path) > 0) {
				mover.sum, mover.alive = r2.Add(mover.sum, geo.Flat(e.Position)), mover.alive+1
			}
		}
		for side := range d.accounts {
			a := &d.accounts[side]
			if n := len(a.strength); n == 0 && alive[side] > 0 || n > 0 && a.strength[n-1].alive != alive[side] {
				a.strength = append(a.strength, reading{frame.Time, alive[side]})
			}
		}
		for _, m := range d.movers {
			m.step(frame.Time)
		}
		watch.look(frame, members)
		d.obstacle = frame.Obstacles
	}
}

// step ends a look.
func (m *mover) step(now time.Duration) {
	if m.alive > 0 {
		m.path = append(m.path, waypoint{now, r2.Scale(1/float64(m.alive), m.sum)})
	}
	m.sum, m.alive = r2.Vec{}, 0
}

// chooseMovers returns each member's mover, or nil for one that the map leaves out.
func (d *debrief) chooseMovers() []*mover {
	single := make([]bool, len(d.order))
	if d.trainees {
		for _, c := range d.crews[:min(len(d.crews), mostSingles)] {
			single[c.index] = true
		}
	}
	// Each entity stands for itself, then for its unit, then for that unit's parent and so on, until there are few enough.
	groups := make([]cgf.UnitID, len(d.order))
	for limit, climbed := mostSingles, true; climbed && countGroups(groups) > limit; limit = mostMovers {
		climbed = false
		for i, m := range d.order {
			above := m.Unit
			if u := d.unit(groups[i]); u != nil {
				above = u.Parent
			}
			if d.unit(above) != nil && !single[i] {
				groups[i], climbed, d.grouped = above, true, true
			}
		}
	}

	stride := countGroups(groups)/(mostMovers+1) + 1
	movers, byUnit, seen := make([]*mover, len(d.order)), map[cgf.UnitID]*mover{}, 0
	for i, m := range d.order {
		next, known := byUnit[groups[i]]
		if !known {
			if seen++; seen%stride == 0 || single[i] {
				next = &mover{name: m.Name + " (" + d.typeName(m) + ")", side: m.side, unit: m.Unit}
				d.movers = append(d.movers, next)
			}
			if groups[i] != 0 {
				if byUnit[groups[i]] = next; next != nil {
					next.name, next.unit = d.unitName(groups[i]), groups[i]
				}
			}
		}
		if movers[i] = next; next == nil {
			d.hidden++
		}
	}
	return movers
}

// countGroups counts each 0 as a group of its own.
func countGroups(groups []cgf.UnitID) (n int) {
	seen := map[cgf.UnitID]bool{}
	for _, g := range groups {
		if g == 0 || !seen[g] {
			n, seen[g] = n+1, true
		}
	}
	return n
}

// simplify drops the waypoints that steady motion between the others gives to within so many metres.
func simplify(path []waypoint, tolerance float64) []waypoint {
	if len(path) < 3 {
		return slices.Clone(path)
	}
	first, last := path[0], path[len(path)-1]
	worst := 0
	limit := tolerance
	for i, p := range path[1 : len(path)-1] {
		steady := geo.Lerp(first.at, last.at, float64(p.time-first.time)/float64(last.time-first.time))
		if off := geo.Distance(steady, p.at); off > limit {
			worst, limit = i+1, off
		}
	}
	if worst == 0 {
		return []waypoint{first, last}
	}
	return append(simplify(path[:worst+1], tolerance), simplify(path[worst:], tolerance)[1:]...)
}
