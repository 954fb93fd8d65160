package route

import (
	"fmt"
	"sync"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
)

// Planner finds routes on one terrain. It is safe for concurrent use, and may be shared by many worlds.
type Planner struct {
	terrain  *terrain.Terrain
	atlas    atlas
	searches sync.Pool
}

// NewPlanner returns a planner. It surveys nothing until a class is prepared or asked for.
func NewPlanner(t *terrain.Terrain) *Planner {
	return &Planner{terrain: t, atlas: atlas{terrain: t}, searches: sync.Pool{New: func() any { return new(search) }}}
}

// Prepare surveys the ground for a class, which would otherwise stall its first Find. A play area over about 200 km across
// is surveyed finely only where routes are asked for, so name the places where units of the class start.
func (p *Planner) Prepare(m terrain.Mobility, near ...r2.Vec) { p.atlas.prepare(m, near) }

// Find returns a route, or an error that wraps ErrNoRoute. The answer is a pure function of the request.
//
// An end that cannot be stood on, such as one inside a building, moves to the nearest standing ground within 50 m.
func (p *Planner) Find(request Request) (Route, error) {
	s := p.begin(request)
	defer p.searches.Put(s)
	from, to, err := s.standEnds()
	if err != nil {
		return Route{}, err
	}
	s.route = append(s.route[:0], waypoint{at: from})
	if from, err = s.leaveAvoided(from); err != nil {
		return Route{}, err
	}
	if err := s.travel(from, to); err != nil {
		return Route{}, err
	}
	return s.finish(), nil
}

// Reachable reports whether Find, with no areas to avoid, would find a route.
func (p *Planner) Reachable(m terrain.Mobility, from, to r2.Vec) bool {
	s := p.begin(Request{From: from, To: to, Mobility: m})
	defer p.searches.Put(s)
	from, to, err := s.standEnds()
	return err == nil && s.reachable(from, to)
}

func (p *Planner) begin(request Request) *search {
	s := p.searches.Get().(*search)
	s.mover, s.request, s.atlas = newMover(p.terrain, request.Mobility), request, &p.atlas
	s.noteAvoided()
	s.noteThreats()
	return s
}

// The reasons for no route are made once, so that a refusal allocates nothing.
var (
	errStart   = fmt.Errorf("%w: there is no ground to stand on near the start", ErrNoRoute)
	errGoal    = fmt.Errorf("%w: there is no ground to stand on near the goal", ErrNoRoute)
	errCutOff  = fmt.Errorf("%w: the ground between start and goal cannot be crossed", ErrNoRoute)
	errAvoided = fmt.Errorf("%w: the areas to avoid block every way", ErrNoRoute)
)
