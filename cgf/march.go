package cgf

import (
	"cmp"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/terrain/route"
)

// march is a unit's journey: along one route in formation, or each member to a spot of its own.
type march struct {
	_            struct{} `cbor:",toarray"`
	Status       marchStatus
	NearObstacle bool   // one lies within a look's travel
	Track        *track // nil when the members go to spots
	Number       uint32 // changes with each march, so that routes for an earlier one are dropped
	Speed        float64
	Formation    Formation
	Mode         route.Mode
	Reverse      bool
	Count        int // members in the formation

	Threats []r2.Vec
	Goals   geo.Line  // the points to go through
	Marks   []float64 // how far along the track each lies
	Front   float64   // how far along the track the foremost member is

	Left     float64       // the least that the members have had to go, in metres, in all
	Advanced time.Duration // when that last fell
	Skirting bool          // the route asked for goes round those that held it up
	Replans  uint8
}

type marchStatus uint8

const (
	idle marchStatus = iota
	planning
	travelling
	arrived
	noRoute
	immobile
	rerouting // it has learnt of an obstacle on its way
)

// A march that makes no progress for so long is planned again, so many times, before it fails.
const (
	patience   = time.Minute
	maxReplans = 2
)

// beginMarch ends the last march, and takes the manner of the next from a task.
func (w *World) beginMarch(u *unit, task *Task) {
	u.March = march{
		Status: travelling, Number: u.March.Number + 1, NearObstacle: len(w.state.Frame.Obstacles) > 0,
		Speed: cmp.Or(task.Speed, u.Cruise), Formation: cmp.Or(task.Formation, u.Formation), Mode: task.Mode, Reverse: task.Reverse,
		Left: math.MaxFloat64, Advanced: w.now,
	}
	if task.Mode == route.ByRoad && task.Formation == DefaultFormation {
		u.March.Formation = Column
	}
	for a := range w.living(u) {
		a.halt()
		if task.Altitude != nil {
			a.drive.Altitude = *task.Altitude
		} else if a.drive.Altitude == 0 {
			a.drive.Altitude = a.kind.Altitude
		}
	}
}

// travel sends a unit through some points.
func (w *World) travel(u *unit, task *Task, goals ...r2.Vec) {
	w.beginMarch(u, task)
	u.March.Goals = goals
	if task.Mode == route.Concealed {
		u.March.Threats = w.threats(u, task.Facing)
	}
	w.plan(u, nil)
}

// threats returns the few places that a concealed route most needs to hide from.
func (w *World) threats(u *unit, facing *r2.Vec) []r2.Vec {
	const most, apart = 4, 400
	var places []r2.Vec
	if facing != nil {
		places = append(places, *facing)
	}
	for c := range w.View(u.ID).Contacts() {
		near := func(p r2.Vec) bool { return geo.Distance(p, c.Position) < apart }
		if len(places) < most && c.Domain != catalog.Air && !slices.ContainsFunc(places, near) {
			places = append(places, c.Position)
		}
	}
	return places
}

// plan asks for a route through the march's goals, clear of known obstacles and of the areas given.
func (w *World) plan(u *unit, avoid []geo.Area) {
	m := &u.March
	from, ok := w.startOfRoute(u)
	switch {
	case !ok:
		m.Status = immobile
	case u.Domain == catalog.Air:
		w.follow(u, newTrack(append(geo.Line{from}, m.Goals...), nil))
	default:
		m.Status = planning
		last := len(m.Goals) - 1
		w.requestRoute(routeJob{Unit: u.ID, March: m.Number, Via: m.Goals[:last], Request: route.Request{
			From: from, To: m.Goals[last], Mobility: u.Mobility, Mode: m.Mode, Threats: m.Threats,
			Avoid: append(avoid, w.knownObstacles(u)...),
		}})
	}
}

// startOfRoute picks the member to plan from. A column's route starts at its tail, so that it picks up the rest on its way;
// but at its head where there are no roads to keep to, so that the head need not turn aside to join it. Any other starts in the middle.
func (w *World) startOfRoute(u *unit) (from r2.Vec, ok bool) {
	center, best := w.position(u), math.Inf(1)
	for a := range w.living(u) {
		score := geo.Distance(a.flat(), center)
		if u.March.Formation == Column {
			if score = geo.Distance(a.flat(), u.March.Goals[0]); u.Domain == catalog.Land {
				score = -score
			}
		}
		if a.mobile() && score < best {
			from, best, ok = a.flat(), score, true
		}
	}
	return from, ok
}

func (w *World) receiveRoute(job *routeJob, found *track) {
	u := w.unit(job.Unit)
	switch {
	case job.Entity != 0:
		w.receiveDetour(u, w.actor(job.Entity), found)
	case found == nil:
		u.March.Status = noRoute
		w.wake(u)
	default:
		w.follow(u, found)
	}
}

// follow sets the members off along a track, each to the station that it can take without crossing another's way.
func (w *World) follow(u *unit, t *track) {
	m := &u.March
	m.Status, m.Track, m.Left, m.Advanced, m.Front = travelling, t, math.MaxFloat64, w.now, 0
	m.Marks = make([]float64, len(m.Goals))
	for i, leg := 0, 1; i < len(m.Goals); i++ {
		// The planner may have moved a goal a little, to ground that can be stood on.
		for leg < len(t.Points)-1 && geo.Distance(t.Points[leg].At, m.Goals[i]) > 60 {
			leg++
		}
		m.Marks[i] = t.Points[leg].Along
	}

	type recruit struct {
		actor
		order float64
	}
	var recruits []recruit
	start := t.Points[0].At
	for a := range w.living(u) {
		if !a.mobile() {
			continue
		}
		a.halt()
		d := a.drive
		// A route may come back past its start; joining it there would skip the rest.
		d.Mode, d.Along = marching, t.nearest(a.flat(), min(2*geo.Distance(start, a.flat()), m.Marks[0]))
		p, forward, _ := t.at(d.Along)
		d.Aim, d.Progress = a.flat(), d.Along-geo.Distance(a.flat(), p)
		order := -d.Progress
		if m.Formation != Column {
			order = r2.Dot(r2.Sub(a.flat(), p), rightOf(forward))
		}
		recruits = append(recruits, recruit{a, order})
	}
	m.Count = len(recruits)
	slices.SortStableFunc(recruits, func(a, b recruit) int { return cmp.Compare(a.order, b.order) })
	ranks := make([]int, m.Count)
	for i := range ranks {
		ranks[i] = i
	}
	slices.SortStableFunc(ranks, func(a, b int) int {
		return cmp.Compare(m.Formation.station(a, m.Count, 1).X, m.Formation.station(b, m.Count, 1).X)
	})
	for i, r := range recruits {
		r.drive.Rank = uint32(ranks[i])
	}
}

// sendTo sends one member to a spot, as part of a march that has no track.
func (w *World) sendTo(a actor, spot r2.Vec) {
	a.drive.Mode, a.drive.Spot, a.drive.Aim = going, spot, a.flat()
}

func (w *World) halt(u *unit) {
	u.March = march{Number: u.March.Number + 1}
	for a := range w.living(u) {
		a.halt()
	}
}

// goalsLeft returns the points that a march has yet to go through.
func (m *march) goalsLeft() geo.Line {
	passed := 0
	for passed < len(m.Marks)-1 && m.Marks[passed] <= m.Front {
		passed++
	}
	return m.Goals[passed:]
}

// tend looks after a march for a task: it reports how the march stands, and replans one that is stuck.
func (w *World) tend(u *unit) outcome {
	m := &u.March
	switch m.Status {
	case idle, arrived:
		return done
	case noRoute:
		if !m.Skirting {
			return failed("no route")
		}
		w.replan(u, nil) // there is no way round, but whoever is in the way may yet move
	case immobile:
		return failed(w.whyImmobile(u))
	case rerouting:
		w.replan(u, nil)
	case travelling:
		if w.now-m.Advanced < patience {
			break
		}
		if m.Track == nil {
			// Those that could not reach their spots make do with where they are.
			w.halt(u)
			return done
		}
		if m.Replans == maxReplans {
			const reason = "its way is blocked, and it found no other"
			w.raise(Event{Kind: Alert, Unit: u.ID, Text: "stuck", Reason: reason, At: geo.Raised(u.Center, w.config.Terrain.Height(u.Center))})
			return failed(reason)
		}
		m.Replans++
		w.replan(u, w.blockages(u))
	}
	return running
}

func (w *World) replan(u *unit, avoid []geo.Area) {
	m := &u.March
	m.Goals, m.Marks, m.Track, m.Skirting = m.goalsLeft(), nil, nil, len(avoid) > 0
	m.Number++
	for a := range w.living(u) {
		a.halt()
	}
	w.plan(u, avoid)
}

// blockages returns the ground taken up by halted strangers near those members that are held up. Going round only the nearest
// would lead into the next.
func (w *World) blockages(u *unit) (areas []geo.Area) {
	const reach, most = 60, 64
	var taken []EntityID
	for a := range w.living(u) {
		if a.drive.Blocker == 0 {
			continue
		}
		for run := range w.surface.around(a.flat(), reach) {
			for i := range run {
				b := &run[i]
				if b.flags&(underWay|wrecked) == 0 && geo.Distance(b.flat(), a.flat()) < reach && len(taken) < most &&
					!slices.Contains(u.Members, b.id) && !slices.Contains(taken, b.id) {
					taken, areas = append(taken, b.id), append(areas, square(b.flat(), w.kinds[b.kind].radius+a.kind.radius))
				}
			}
		}
	}
	return areas
}

func square(center r2.Vec, half float64) geo.Area {
	x, y := center.X, center.Y
	return geo.Area{{X: x - half, Y: y - half}, {X: x + half, Y: y - half}, {X: x + half, Y: y + half}, {X: x - half, Y: y + half}}
}

func (w *World) whyImmobile(u *unit) string {
	switch {
	case w.any(u, func(a actor) bool { return a.Mounted }):
		return "it is mounted"
	case w.any(u, func(a actor) bool { return a.Damage.Moves() && a.kind.Range > 0 }):
		return "out of fuel"
	default:
		return "it cannot move"
	}
}
