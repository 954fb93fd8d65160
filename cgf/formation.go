package cgf

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

// usualSpacing is the metres between members, by how they move.
var usualSpacing = [...]float64{
	catalog.Foot: 8, catalog.Wheeled: 40, catalog.Tracked: 50, catalog.Amphibious: 50,
	catalog.Ship: 900, catalog.Rotor: 150, catalog.FixedWing: 500,
}

// manner is a way of travelling that all of a unit's members can keep to.
type manner struct {
	Domain    catalog.Domain
	Mobility  terrain.Mobility
	Formation Formation
	Cruise    float64 // metres a second
	Spacing   float64 // metres
}

func (s *UnitSpec) manner(c *catalog.Catalog) (m manner) {
	var has [catalog.FixedWing + 1]bool
	for i, entity := range s.Entities {
		e := c.Equipment[entity.Type]
		if i == 0 {
			m.Domain, m.Mobility = e.Domain(), e.Mobility()
		}
		if e.Cruise > 0 && (m.Cruise == 0 || e.Cruise < m.Cruise) {
			m.Cruise = e.Cruise
		}
		has[e.Motion] = true
		m.Spacing = max(m.Spacing, usualSpacing[e.Motion])
	}
	switch {
	case has[catalog.Wheeled]:
		m.Mobility = terrain.Wheeled
	case has[catalog.Tracked], has[catalog.Amphibious] && has[catalog.Foot]:
		m.Mobility = terrain.Tracked
	}
	if m.Formation = Wedge; has[catalog.Wheeled] || has[catalog.Ship] {
		m.Formation = Column
	}
	m.Formation, m.Spacing = cmp.Or(s.Formation, m.Formation), cmp.Or(s.Spacing, m.Spacing)
	return m
}

// Footprint returns the ground that the unit's own members take up, with a gap all round. It is measured from At, with X to the
// right and Y ahead.
func (s *UnitSpec) Footprint(c *catalog.Catalog) r2.Box {
	m := s.manner(c)
	stations := geo.Line{{}}
	for rank := range s.Entities {
		station := m.Formation.station(rank, len(s.Entities), m.Spacing)
		stations = append(stations, r2.Vec{X: station.X, Y: -station.Y})
	}
	box, gap := stations.Bounds(), r2.Vec{X: 0.75 * m.Spacing, Y: 0.75 * m.Spacing}
	return r2.Box{Min: r2.Sub(box.Min, gap), Max: r2.Add(box.Max, gap)}
}

// Stations returns where the unit's own members would start on open ground, in order.
func (s *UnitSpec) Stations(c *catalog.Catalog) []r2.Vec {
	m, ahead := s.manner(c), s.Heading.Direction()
	leader := m.Formation.station(0, len(s.Entities), m.Spacing)
	stations := make([]r2.Vec, len(s.Entities))
	for rank := range stations {
		offset := r2.Sub(m.Formation.station(rank, len(s.Entities), m.Spacing), leader)
		stations[rank] = r2.Add(s.At, r2.Sub(r2.Scale(offset.X, rightOf(ahead)), r2.Scale(offset.Y, ahead)))
	}
	return stations
}

// waveSize is the most members in one wedge, vee or echelon. A larger unit forms several, one behind another.
const waveSize = 13

// station returns where the member of a rank belongs, in metres to the right of (X) and behind (Y) the formation's front.
func (f Formation) station(rank, count int, spacing float64) r2.Vec {
	if f == Column {
		return r2.Vec{Y: float64(rank) * spacing}
	}
	place, depth := rank, 0.0
	if f != Line {
		place, depth = rank%waveSize, float64(rank/waveSize)*2*spacing
	}
	file := float64((place + 1) / 2) // out from the middle, to the right and to the left by turns
	side := float64(place%2*2 - 1)
	diagonal := spacing / math.Sqrt2
	switch f {
	case Line:
		return r2.Vec{X: side * file * spacing}
	case EchelonLeft:
		return r2.Vec{X: -float64(place) * diagonal, Y: depth + float64(place)*diagonal}
	case EchelonRight:
		return r2.Vec{X: float64(place) * diagonal, Y: depth + float64(place)*diagonal}
	case Vee:
		return r2.Vec{X: side * file * diagonal, Y: depth + (float64(min(count, waveSize)/2)-file)*diagonal}
	default:
		return r2.Vec{X: side * file * diagonal, Y: depth + file*diagonal}
	}
}

func rightOf(forward r2.Vec) r2.Vec { return r2.Vec{X: forward.Y, Y: -forward.X} }

// direction returns the unit vector from a to b and the distance. The vector is zero where they are the same.
func direction(a, b r2.Vec) (r2.Vec, float64) {
	distance := geo.Distance(a, b)
	if distance == 0 {
		return r2.Vec{}, 0
	}
	return r2.Scale(1/distance, r2.Sub(b, a)), distance
}

func clamp[T cmp.Ordered](v, low, high T) T {
	if v < low {
		return low
	}
	if v > high {
		return high
	}
	return v
}
