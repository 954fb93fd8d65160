package interchange

import (
	"cmp"
	"errors"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/scenario/symbol"
	"github.com/opfor/opfor/terrain/geo"
)

// Export is a force at one moment, ready to be written for another tool.
type Export struct {
	name, description string
	time              time.Time // zero if the scenario has none
	chart             *geo.Map
	sides             []cgf.Side
	units             []posted // by UnitID - 1, so each comes after its parent
	graphics          []scenario.Graphic
}

// posted is a unit, with where it is.
type posted struct {
	cgf.UnitInfo
	scenario.Provenance
	dis       catalog.EntityType
	formation cgf.Formation
	pose
	members []member
	tally   symbol.Tally // with those below it
}

type pose struct {
	at      r2.Vec    // NaN for nowhere
	heading geo.Angle // from grid north
	height  float64   // metres above the ground, for aircraft
}

type member struct {
	*catalog.Equipment
	number int // in its unit, from 1
	pose
	damage cgf.Damage
}

// ExportScenario returns a scenario's force as it starts, with its reserves and its unplaced units.
func ExportScenario(file string) (*Export, error) {
	d, err := edit.Open(file)
	if err != nil {
		return nil, err
	}
	s := scenario.SketchForces(file, d.Text())
	if err := s.Faults.Err(); err != nil {
		return nil, err
	}
	x := &Export{name: s.Name, description: s.Description, time: s.Start, chart: s.Chart, sides: s.Sides, graphics: s.Graphics}
	for i := range s.Units {
		u := &s.Units[i]
		p := posted{UnitInfo: u.UnitInfo, Provenance: u.Provenance, dis: u.DIS, formation: u.Formation, pose: startOf(u, s.Catalog)}
		if len(u.Entities) > 0 {
			for j, at := range u.Stations(s.Catalog) {
				p.members = append(p.members, member{Equipment: s.Catalog.Equipment[u.Entities[j].Type], number: j + 1, pose: pose{at, p.heading, p.height}})
			}
		}
		x.units = append(x.units, p)
	}
	return x, nil
}

func startOf(u *scenario.Unit, c *catalog.Catalog) pose {
	p := pose{at: u.At, heading: u.Heading}
	if u.Altitude != nil {
		p.height = *u.Altitude
	} else if len(u.Entities) > 0 {
		p.height = c.Equipment[u.Entities[0].Type].Altitude
	}
	return p
}

// ExportRun returns what is left of a run's force at a time: all but the destroyed, and visitors from the network.
func ExportRun(a *recording.Attempt, at time.Duration) (*Export, error) {
	r := a.Recording()
	frame, err := a.Player().Seek(at)
	if err != nil {
		return nil, err
	}
	// The recording's own copy of the scenario has the identities, and the reserves that never came on.
	ground, err := r.Terrain()
	if err != nil {
		return nil, err
	}
	s, err := scenario.LoadBundle(r.Texts, ground)
	if err != nil {
		return nil, errors.Join(errors.New("the scenario in the recording cannot be read"), err)
	}
	x := &Export{name: s.Name, description: s.Description, chart: r.Map, sides: a.Roster.Sides, graphics: s.Graphics}
	if !r.Start.IsZero() {
		x.time = r.Start.Add(frame.Time)
	}
	states := make(map[cgf.EntityID]*cgf.Entity, len(frame.Entities))
	for i := range frame.Entities {
		states[frame.Entities[i].ID] = &frame.Entities[i]
	}
	for _, info := range a.Roster.Units {
		x.units = append(x.units, posted{UnitInfo: info, pose: nowhere})
	}
	numbers := make([]int, len(x.units))
	for _, info := range a.Roster.Entities {
		if info.Unit == 0 {
			continue
		}
		numbers[info.Unit-1]++
		p, m := &x.units[info.Unit-1], member{Equipment: r.Equipment(info.Type), number: numbers[info.Unit-1]}
		switch e := states[info.ID]; {
		case e != nil && e.Alive():
			m.pose, m.damage = pose{at: geo.Flat(e.Position), heading: e.Attitude.Heading}, e.Damage
			if m.Domain() == catalog.Air {
				m.height = max(e.Position.Z-ground.Height(m.at), 0)
			}
		case e == nil && int(p.ID) <= len(s.Units) && s.Unit(p.ID).Reserve:
			m.pose = startOf(s.Unit(p.ID), s.Catalog)
		default:
			continue
		}
		if p.members = append(p.members, m); len(p.members) == 1 {
			p.pose = m.pose
		}
	}
	for i, u := range s.Units[:min(len(s.Units), len(x.units))] {
		x.units[i].Provenance, x.units[i].dis, x.units[i].formation = u.Provenance, u.DIS, u.Formation
	}
	return x, nil
}

// count fills in each unit's tally, which stays empty for one with nothing left.
func (x *Export) count() {
	for i := range x.units {
		x.units[i].tally = symbol.Tally{}
	}
	for i := range x.units {
		for _, m := range x.units[i].members {
			for id := x.units[i].ID; id != 0; id = x.units[id-1].Parent {
				x.units[id-1].tally[m.Role]++
			}
		}
	}
}

// ownName returns a unit's name without its parent's in front.
func (x *Export) ownName(u *posted) string {
	if u.Parent == 0 {
		return u.Name
	}
	return strings.TrimPrefix(u.Name, x.units[u.Parent-1].Name+"/")
}

func (x *Export) sideHandle(id cgf.SideID) string { return handle("side/" + x.sides[id].Name) }

func (x *Export) unitHandle(u *posted) string {
	return handle(cmp.Or(u.Identity, "unit/"+x.sides[u.Side].Name+"/"+u.Name))
}

func (x *Export) memberHandle(u *posted, m *member) string {
	return handle(x.unitHandle(u) + "/" + strconv.Itoa(m.number))
}
