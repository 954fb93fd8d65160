package federate

import (
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

// Aggregate is a unit as a whole. Its ID is apart from those of entities: ours is the unit's number.
type Aggregate struct {
	ID        ID
	Name      string
	Force     cgf.Force
	Type      catalog.EntityType // of kind 1, with the echelon as its category
	Gone      bool
	Unchanged bool // it is a heartbeat

	Position    r3.Vec // ECEF: of its centre
	Orientation geo.Euler
	Velocity    r3.Vec // ECEF
	Size        r3.Vec // metres: its length, width and height

	Strength     int  // entities, whether they are listed or not
	Members      []ID // its own entities
	Subordinates []ID // aggregates
}

// echelonCategories holds the category of an aggregate type for each echelon.
var echelonCategories = [...]uint8{
	catalog.Team: 12, catalog.Squad: 13, catalog.Section: 14, catalog.Platoon: 3, catalog.Company: 5, catalog.Battalion: 6,
	catalog.Brigade: 8, catalog.Division: 9,
}

func echelonOf(category uint8) catalog.Echelon {
	const element, battery, regiment, corps, force = 2, 4, 7, 10, 11
	switch category {
	case element:
		return catalog.Section
	case battery:
		return catalog.Company
	case regiment:
		return catalog.Brigade
	case corps, force:
		return catalog.Division
	}
	return catalog.Echelon(max(slices.Index(echelonCategories[:], category), 0))
}

const (
	// sumPeriod is how often aggregates are worked out and reflected, in wire time.
	sumPeriod = time.Second
	// aggregateDrift is how many metres an aggregate moves before peers are told.
	aggregateDrift = 25
)

// formation is a unit's living entities, summed up with those of its subordinates, and what peers were last told of it.
type formation struct {
	sum

	told     Aggregate
	center   r3.Vec
	strength int // 0 while it is not shown
	beat     time.Duration
}

type sum struct {
	count              int
	position, velocity r3.Vec
	facing             r2.Vec
	low, high          r3.Vec
	kind               catalog.TypeID // of the first
	members            []ID
	subordinates       []ID
}

func (s *sum) add(other *sum) {
	if s.count == 0 {
		s.low, s.high, s.kind = other.low, other.high, other.kind
	}
	s.count += other.count
	s.position, s.velocity, s.facing = r3.Add(s.position, other.position), r3.Add(s.velocity, other.velocity), r2.Add(s.facing, other.facing)
	s.low = r3.Vec{X: min(s.low.X, other.low.X), Y: min(s.low.Y, other.low.Y), Z: min(s.low.Z, other.low.Z)}
	s.high = r3.Vec{X: max(s.high.X, other.high.X), Y: max(s.high.Y, other.high.Y), Z: max(s.high.Z, other.high.Z)}
}

type echelons struct {
	formations []formation   // by UnitID - 1
	summed     time.Duration // when they next will be
}

func (p *Publisher) tellAggregates(to Audience, frame *cgf.Frame, at Moment) {
	if p.scene.Aggregates == catalog.NoEchelon || at.Now < p.summed && len(frame.Entities) > 0 {
		return
	}
	p.summed = at.Now + sumPeriod
	units := frame.Roster.Units
	p.formations = append(p.formations, make([]formation, max(len(units)-len(p.formations), 0))...)
	for i := range p.formations {
		f := &p.formations[i]
		f.sum = sum{members: f.members[:0], subordinates: f.subordinates[:0]}
	}
	for i := range frame.Entities {
		if e := &frame.Entities[i]; e.Unit != 0 && e.Alive() && p.shows(e) {
			f := &p.formations[e.Unit-1]
			f.add(&sum{count: 1, position: e.Position, velocity: e.Velocity, facing: e.Attitude.Heading.Direction(), low: e.Position, high: e.Position, kind: e.Type})
			f.members = append(f.members, p.numbering.id(e.ID))
		}
	}
	// Each unit comes after its parent, so going backwards finishes a unit before it is added to its parent.
	for i := len(p.formations) - 1; i >= 0; i-- {
		f := &p.formations[i]
		if f.count == 0 {
			if f.strength > 0 {
				f.told.Gone, f.told.Unchanged, f.told.Strength, f.told.Members, f.told.Subordinates, f.strength = true, false, 0, nil, nil, 0
				to.Aggregate(&f.told)
			}
			continue
		}
		unit := &units[i]
		published := unit.Echelon >= p.scene.Aggregates && unit.ID <= perApplication
		if published {
			p.tellAggregate(to, f, &frame.Roster, unit, at)
		}
		if unit.Parent == 0 {
			continue
		}
		parent := &p.formations[unit.Parent-1]
		if parent.add(&f.sum); published {
			parent.subordinates = append(parent.subordinates, f.told.ID)
		} else {
			parent.members, parent.subordinates = append(parent.members, f.members...), append(parent.subordinates, f.subordinates...)
		}
	}
}

func (p *Publisher) tellAggregate(to Audience, f *formation, roster *cgf.Roster, unit *cgf.UnitInfo, at Moment) {
	center := r3.Scale(1/float64(f.count), f.position)
	unchanged := f.count == f.strength && within(r3.Sub(center, f.center), aggregateDrift)
	if unchanged && at.Now < f.beat {
		return
	}
	f.center, f.strength, f.beat = center, f.count, at.Now+p.scene.Heartbeat
	place, heading, leader := p.scene.Map.Place(center), math.Atan2(f.facing.X, f.facing.Y), p.scene.Catalog.Equipment[f.kind]
	box, id := r3.Sub(f.high, f.low), p.numbering.Self()
	id.Number = uint16(unit.ID)
	sin, cos := math.Abs(math.Sin(heading)), math.Abs(math.Cos(heading))
	f.told = Aggregate{
		ID: id, Name: unit.Name, Force: roster.Sides[unit.Side].Force, Unchanged: unchanged,
		Type:     catalog.EntityType{Kind: 1, Domain: leader.DIS.Domain, Country: leader.DIS.Country, Category: echelonCategories[unit.Echelon]},
		Position: place.ECEF, Orientation: place.Euler(geo.Attitude{Heading: geo.Angle(heading)}),
		Velocity: place.VectorToECEF(r3.Scale(at.Rate/float64(f.count), f.velocity)),
		Size:     r3.Vec{X: box.X*sin + box.Y*cos + leader.Length, Y: box.X*cos + box.Y*sin + leader.Width, Z: box.Z + leader.Height},
		Strength: f.count, Members: f.members, Subordinates: f.subordinates,
	}
	to.Aggregate(&f.told)
}
