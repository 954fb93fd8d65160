package scenario

import (
	"reflect"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/terrain/route"
)

// Sketch is as much of a scenario as can be made out, for an editor to show. It is not for running: its Terrain may be nil,
// and a position that is wrong or missing is NaN.
type Sketch struct {
	*Scenario
	Chart   *geo.Map     // that its positions are on
	Faults  problem.List // its problems and warnings
	Sources []UnitSource // by UnitID - 1
}

// UnitSource tells how a unit is written.
type UnitSource struct {
	Name      string // in its entry, or else in its parent's template
	Templated bool   // it comes from its parent's template
}

// UnitSeenFrom returns the unit that a name means in the orders of a unit or of a side, or anywhere for nil. It is 0 for none.
func (s *Sketch) UnitSeenFrom(name string, from *Group) cgf.UnitID {
	var where scope
	if from != nil && from.Unit != 0 {
		where = s.directory.scopeOf(from.Unit)
	} else if from != nil {
		where.path = s.directory.sides[from.Side]
	}
	id, _ := s.directory.find(name, where, false)
	return id
}

// SketchForces is LoadText without the ground, and with a result whatever the problems.
func SketchForces(file, text string) *Sketch {
	l, _ := begin(file, text, nil)
	return l.sketch()
}

// begin builds a scenario on the map of some ground, or on one of its own for nil.
func begin(file, text string, ground *terrain.Terrain) (*loader, *groundPlan) {
	l := loaderBeside(file, text)
	l.Terrain, l.sketching = ground, true
	document := l.decode()
	if document == nil {
		document = &Document{Tick: usualTick}
	}
	plan := l.build(document)
	l.Terrain = nil
	return l, plan
}

func (l *loader) sketch() *Sketch {
	asked := make([]r2.Vec, len(l.Units))
	for i := range l.Units {
		asked[i] = l.Units[i].At
	}
	l.checkGround()
	s := &Sketch{Scenario: l.Scenario, Chart: l.places.chart, Faults: l.faults(), Sources: make([]UnitSource, len(l.Units))}
	for i, d := range l.drafts {
		// A unit is shown where its author put it, even in a lake, so that it can be dragged out.
		if s.Sources[i] = (UnitSource{d.written, d.templated}); !d.laidOut || !somewhere(l.Units[i].At) {
			l.Units[i].At = asked[i]
		}
	}
	return s
}

// Sketcher checks one version of a scenario after another, and loads the ground again only when it has to.
// The zero value is ready, and is not safe for concurrent use.
type Sketcher struct {
	plan    *groundPlan
	source  terrain.Source
	notes   []string
	ground  *terrain.Terrain
	planner *route.Planner
}

// Sketch is LoadText with a result whatever the problems.
func (k *Sketcher) Sketch(file, text string) *Sketch {
	// Files give the same ground on any map, so the map need not shift with each unit that is moved.
	var kept *terrain.Terrain
	if k.plan != nil && k.plan.options == nil && k.plan.loose {
		kept = k.ground
	}
	l, plan := begin(file, text, kept)
	if plan != nil && kept != nil && !k.serves(plan, l.extent) {
		l, plan = begin(file, text, nil)
	}
	if plan == nil {
		return l.sketch()
	}

	if !k.serves(plan, l.extent) {
		source, err := l.fetch(plan)
		if *k = (Sketcher{plan: plan, source: source, notes: l.Notes}); err != nil {
			l.raise(plan, source, err)
			return l.sketch()
		}
	}
	if k.ground == nil || !reflect.DeepEqual(plan.drawn, k.plan.drawn) {
		k.ground, k.planner, k.plan.drawn = l.raise(plan, k.source, nil), nil, plan.drawn
	}
	l.Terrain, l.Planner, l.Notes = k.ground, k.planner, slices.Clone(k.notes)
	s := l.sketch()
	k.planner = l.Planner
	return s
}

// serves reports whether the ground that has been fetched will do for a plan, and for a scenario's positions.
func (k *Sketcher) serves(plan *groundPlan, positions extent) bool {
	if k.ground == nil || plan.whole != k.plan.whole || plan.loose != k.plan.loose || !reflect.DeepEqual(plan.options, k.plan.options) {
		return false
	}
	have, want := k.plan.request, plan.request
	switch {
	case !slices.Equal(have.Elevation, want.Elevation) || !reflect.DeepEqual(have.Features, want.Features):
		return false
	case want.Origin != k.ground.Map().Origin():
		return false
	case plan.whole || have.Bounds == want.Bounds:
		return true
	case !plan.loose || !positions.begun:
		return plan.loose
	}
	// A play area that follows the positions is kept until they have used up half of its margin.
	needed := r2.Box{Min: geo.Lerp(positions.box.Min, want.Bounds.Min, 0.5), Max: geo.Lerp(positions.box.Max, want.Bounds.Max, 0.5)}
	return k.ground.Bounds().Contains(needed.Min) && k.ground.Bounds().Contains(needed.Max)
}
