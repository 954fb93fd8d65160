package review

import (
	"cmp"
	"slices"
	"time"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

// sightRange is the metres within which a clear line to an enemy counts as a chance to see it.
const sightRange = 5000

// crew is an entity that gets a row of its own, with what its track shows.
type crew struct {
	*member
	firstSight time.Duration
	firstEnemy cgf.EntityID
	exposed    time.Duration
	crossings  []crossing

	at      r2.Vec // at the last look
	looked  time.Duration
	watcher cgf.EntityID // an enemy that it was then exposed to
}

type crossing struct {
	line string
	time time.Duration
}

// chooseCrews picks the trainees: what other simulators ran. A run without any has its friendly vehicles stand in.
func (d *debrief) chooseCrews() {
	for i, wanted := range []func(*member) bool{
		func(m *member) bool {
			return m.Force != cgf.Neutral && (d.unit(m.Unit) == nil || d.unit(m.Unit).External)
		},
		func(m *member) bool { return m.Force == cgf.Friendly && !d.isPerson(m) },
		func(m *member) bool { return m.Force == cgf.Friendly },
	} {
		for _, m := range d.order {
			if wanted(m) && len(d.crews) < mostRows {
				d.crews = append(d.crews, &crew{member: m, firstSight: never, looked: never})
			}
		}
		if len(d.crews) > 0 {
			d.trainees = i == 0
			return
		}
	}
}

// body is an entity that can see and be seen, at one look.
type body struct {
	id    cgf.EntityID
	top   r3.Vec
	reach *[catalog.ArmorCount]float64 // metres at which it can harm each class of target by direct fire; nil if disarmed
}

// watch follows the crews through the frames.
type watch struct {
	*debrief
	ground  *terrain.Terrain
	crewOf  []*crew // by member
	reaches map[catalog.TypeID]*[catalog.ArmorCount]float64
	forces  [4][]body // by force, from west to east
}

func newWatch(d *debrief, ground *terrain.Terrain) *watch {
	w := &watch{debrief: d, ground: ground, crewOf: make([]*crew, len(d.order)), reaches: map[catalog.TypeID]*[catalog.ArmorCount]float64{}}
	for _, c := range d.crews {
		w.crewOf[c.index] = c
	}
	return w
}

func (w *watch) reach(id catalog.TypeID) *[catalog.ArmorCount]float64 {
	if w.reaches[id] == nil {
		w.reaches[id] = new([catalog.ArmorCount]float64)
		for _, m := range w.file.Equipment(id).Weapons {
			for armor, kill := range m.Weapon.Kill {
				if kill > 0 && m.Weapon.Fire != catalog.Indirect {
					w.reaches[id][armor] = max(w.reaches[id][armor], m.Weapon.Range)
				}
			}
		}
	}
	return w.reaches[id]
}

func (w *watch) top(e *cgf.Entity) r3.Vec {
	height := w.file.Equipment(e.Type).Height
	switch e.Posture {
	case cgf.Kneeling:
		height *= 0.7
	case cgf.Prone:
		height *= 0.4
	}
	return geo.Raised(geo.Flat(e.Position), e.Position.Z+height)
}

// look takes in a frame, whose entities are those members.
func (w *watch) look(frame *cgf.Frame, members []*member) {
	for force := range w.forces {
		w.forces[force] = w.forces[force][:0]
	}
	for i := range frame.Entities {
		if e := &frame.Entities[i]; e.Alive() && !e.Mounted {
			b := body{id: e.ID, top: w.top(e)}
			if e.Damage.Fires() {
				b.reach = w.reach(e.Type)
			}
			w.forces[e.Force] = append(w.forces[e.Force], b)
		}
	}
	for _, bodies := range w.forces {
		slices.SortFunc(bodies, func(a, b body) int { return cmp.Compare(a.top.X, b.top.X) })
	}
	for i, m := range members {
		e := &frame.Entities[i]
		if m.index < 0 || w.crewOf[m.index] == nil || !e.Alive() {
			continue
		}
		c := w.crewOf[m.index]
		if c.looked != never && frame.Time-c.looked <= w.interval {
			c.cross(w.file.Graphics, geo.Flat(e.Position), frame.Time)
		}
		if c.at, c.looked = geo.Flat(e.Position), frame.Time; w.ground == nil || e.Mounted {
			continue
		}
		if c.watcher = w.threat(e, c.watcher); c.watcher != 0 {
			until := w.end
			if r := w.record(m); r.damage == cgf.Destroyed && r.damaged >= frame.Time {
				until = r.damaged
			}
			c.exposed += min(w.interval, until-frame.Time)
		}
		if c.firstEnemy == 0 {
			if c.firstEnemy = cmp.Or(w.sighted(e), c.watcher); c.firstEnemy != 0 {
				c.firstSight = frame.Time
			}
		}
	}
}

// cross notes the first crossing of each line, on the way to a place.
func (c *crew) cross(graphics []recording.Graphic, to r2.Vec, now time.Duration) {
	for _, g := range graphics {
		if g.Shape != recording.Line || slices.ContainsFunc(c.crossings, func(x crossing) bool { return x.line == g.Name }) {
			continue
		}
		for i := 1; i < len(g.Points); i++ {
			if share, ok := geo.Crossing(c.at, to, g.Points[i-1], g.Points[i]); ok {
				c.crossings = append(c.crossings, crossing{g.Name, c.looked + time.Duration(share*float64(now-c.looked))})
				break
			}
		}
	}
}

// near returns the enemies of an entity that lie within so many metres east or west of it.
func (w *watch) near(e *cgf.Entity, metres float64) []body {
	var bodies []body
	for force := range w.forces {
		if e.Force.Hostile(cgf.Force(force)) {
			bodies = w.forces[force]
		}
	}
	west := func(x float64) int {
		i, _ := slices.BinarySearchFunc(bodies, x, func(b body, x float64) int { return cmp.Compare(b.top.X, x) })
		return i
	}
	return bodies[west(e.Position.X-metres):west(e.Position.X+metres)]
}

// sighted returns the nearest enemy that an entity has a clear line to, or 0.
func (w *watch) sighted(e *cgf.Entity) (nearest cgf.EntityID) {
	top, least := w.top(e), float64(sightRange*sightRange)
	for _, b := range w.near(e, sightRange) {
		if apart2 := r3.Norm2(r3.Sub(b.top, top)); apart2 <= least && w.ground.Sight(top, b.top) {
			nearest, least = b.id, apart2
		}
	}
	return nearest
}

// threat returns an enemy that is in range to harm an entity and has a clear line to it, or 0.
func (w *watch) threat(e *cgf.Entity, likely cgf.EntityID) cgf.EntityID {
	top, armor := w.top(e), w.file.Equipment(e.Type).Armor
	var longest float64
	for _, reach := range w.reaches {
		longest = max(longest, reach[armor])
	}
	near := w.near(e, longest)
	// Whoever had it in view at the last look most likely still has, which saves asking the rest.
	start := max(slices.IndexFunc(near, func(b body) bool { return b.id == likely }), 0)
	for _, part := range [...][]body{near[start:], near[:start]} {
		for _, b := range part {
			if b.reach != nil && r3.Norm2(r3.Sub(b.top, top)) <= b.reach[armor]*b.reach[armor] && w.ground.Sight(top, b.top) {
				return b.id
			}
		}
	}
	return 0
}
