package scenario

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/quantity"
	"github.com/opfor/opfor/cgf/strict"
	"github.com/opfor/opfor/terrain/geo"
)

// Recruitment describes a unit to add to a running exercise.
type Recruitment struct {
	Name, Type string // the type is equipment or a template
	Count      int    // of equipment; 0 for the usual
	Side       cgf.SideID
	Parent     cgf.UnitID // 0 for none; otherwise its side is the unit's
	At         r2.Vec
	Heading    geo.Angle // from true north
}

// Recruit returns a new unit and its subordinates, named, marked, laid out and checked as the scenario's own are. Their IDs are
// those that the world of the roster will give them, if they are its next AddUnit commands and in this order.
func (s *Scenario) Recruit(roster *cgf.Roster, r Recruitment) ([]cgf.UnitSpec, error) {
	if r.Parent != 0 {
		r.Side = roster.Unit(r.Parent).Side
	}
	if KeyOf(r.Name) == "" {
		return nil, errors.New("the unit needs a name")
	}
	entry := UnitEntry{Name: r.Name}
	entry.Type, entry.Heading = strict.Text{Value: r.Type, Line: 1}, new(quantity.Direction(r.Heading))
	entry.At = strict.Text{Value: "here", Line: 1}
	if r.Count != 0 {
		entry.Count = new(uint16(min(max(r.Count, 0), math.MaxUint16)))
	}

	// The unit is loaded as a scenario of its own, on the same ground.
	here := map[string]Graphic{entry.At.Value: {Shape: Point, Points: geo.Line{r.At}}}
	l := &loader{Scenario: &Scenario{Catalog: s.Catalog, Terrain: s.Terrain, places: &gazetteer{s.places.chart, here}}}
	l.muster([]SideEntry{{Name: s.Sides[r.Side].Name, Force: s.Sides[r.Side].Force, Units: []UnitEntry{entry}}})
	l.nameUnits()
	l.mount()
	l.position()
	taken := make(map[string]int, len(roster.Entities))
	for _, e := range roster.Entities {
		taken[strings.ToUpper(e.Marking)] = 0
	}
	l.mark(taken)
	l.standUnits()
	if len(l.problems) > 0 {
		return nil, errors.New(l.problems[0].Message)
	}

	before := cgf.UnitID(len(roster.Units))
	specs := make([]cgf.UnitSpec, len(l.Units))
	for i, u := range l.Units {
		if slices.ContainsFunc(roster.Units, func(info cgf.UnitInfo) bool { return info.Side == r.Side && strings.EqualFold(info.Name, u.Name) }) {
			return nil, fmt.Errorf("%s already has a unit called %q", s.Sides[r.Side].Name, u.Name)
		}
		u.ID, u.Parent, u.Side = u.ID+before, u.Parent+before, r.Side
		if u.MountedIn != 0 {
			u.MountedIn += before
		}
		specs[i] = u.UnitSpec
	}
	specs[0].Parent = r.Parent
	return specs, nil
}
