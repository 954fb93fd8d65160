package geo

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

// Map is the plane on which the world is simulated: metres east (X) and north (Y) of an origin. It is the oblique stereographic
// projection that PROJ calls "stere", so it keeps angles, and has no zones or seams. Its scale is true at the origin, and within
// 0.02% at 100 km and 0.2% at 500 km. A Map is immutable.
type Map struct {
	origin   LatLon
	lat, lon turn    // of the origin, on the conformal sphere
	diameter float64 // of that sphere, in metres
}

// NewMap returns the map about an origin.
func NewMap(origin LatLon) *Map {
	lat := turnOfDegrees(origin.Lat)
	sphere, ratio := conformal(lat)
	return &Map{origin: origin, lat: sphere, lon: turnOfDegrees(origin.Lon), diameter: 2 * primeVertical(lat) * ratio}
}

// Origin returns the position of the map's point (0, 0).
func (m *Map) Origin() LatLon { return m.origin }

// Project returns a position's point on the map.
func (m *Map) Project(p LatLon) r2.Vec {
	sphere, _ := conformal(turnOfDegrees(p.Lat))
	return m.project(sphere, turnOfDegrees(p.Lon-m.origin.Lon))
}

// Unproject returns the position of a point on the map, with its longitude between -180° and 180°.
func (m *Map) Unproject(p r2.Vec) LatLon {
	sphere, east := m.unproject(p)
	return latLonOf(geodetic(sphere), east.plus(m.lon))
}

// nearness is one plus the cosine of the arc from the origin: 2 there, and kept just above 0 at its antipode.
// Here and below, lat is on the conformal sphere and east is the longitude from the origin's.
func (m *Map) nearness(lat, east turn) float64 {
	return max(1+m.lat.sin*lat.sin+m.lat.cos*lat.cos*east.cos, 1e-12)
}

func (m *Map) project(lat, east turn) r2.Vec {
	scale := m.diameter / m.nearness(lat, east)
	return r2.Vec{X: scale * lat.cos * east.sin, Y: scale * (m.lat.cos*lat.sin - m.lat.sin*lat.cos*east.cos)}
}

func (m *Map) unproject(p r2.Vec) (lat, east turn) {
	u, v := p.X/m.diameter, p.Y/m.diameter
	nearness := 2 / (1 + u*u + v*v)
	x, y, up := nearness*u, nearness*v, nearness-1
	outward := up*m.lat.cos - y*m.lat.sin
	return turn{up*m.lat.sin + y*m.lat.cos, math.Sqrt(x*x + outward*outward)}, toward(x, outward)
}
