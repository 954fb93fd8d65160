package geo

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"
)

// Euler is a body's orientation as DIS and HLA give it: turns about Z, then Y, then X, from the ECEF axes to the body's
// (forward, right, down).
type Euler struct{ Psi, Theta, Phi Angle }

// Place is one point, known both on the map and in ECEF, with the frame that carries vectors and orientations between the two.
type Place struct {
	Map  r3.Vec // Z is above sea level
	ECEF r3.Vec
	LatLon

	east, north, up r3.Vec // the true directions, as unit vectors in ECEF
	convergence     turn
	// Metres through the air for each metre on the map, which differ by the map's scale and by the height.
	eastStretch, northStretch float64
}

// Place returns the place of a point on the map, whose Z is above sea level.
func (m *Map) Place(p r3.Vec) (place Place) {
	sphere, east := m.unproject(Flat(p))
	lat, lon := geodetic(sphere), east.plus(m.lon)
	place.Map, place.LatLon = p, latLonOf(lat, lon)
	height := p.Z + Geoid(place.LatLon)
	place.ECEF = toECEF(lat, lon, height)
	m.setFrame(&place, lat, lon, height)
	return place
}

// PlaceOfECEF returns the place of a point in ECEF.
func (m *Map) PlaceOfECEF(e r3.Vec) (place Place) {
	lat, lon, height := fromECEF(e)
	sphere, _ := conformal(lat)
	place.ECEF, place.LatLon = e, latLonOf(lat, lon)
	place.Map = Raised(m.project(sphere, lon.minus(m.lon)), height-Geoid(place.LatLon))
	m.setFrame(&place, lat, lon, height)
	return place
}

func (m *Map) setFrame(p *Place, lat, lon turn, ellipsoidHeight float64) {
	p.east = r3.Vec{X: -lon.sin, Y: lon.cos}
	p.north = r3.Vec{X: -lat.sin * lon.cos, Y: -lat.sin * lon.sin, Z: lat.cos}
	p.up = r3.Vec{X: lat.cos * lon.cos, Y: lat.cos * lon.sin, Z: lat.sin}

	sphere, ratio := conformal(lat)
	east := lon.minus(m.lon)
	p.convergence = toward(east.sin*(sphere.sin+m.lat.sin), sphere.cos*m.lat.cos+(1+sphere.sin*m.lat.sin)*east.cos)

	radius := primeVertical(lat)
	stretch := ratio * m.nearness(sphere, east) / m.diameter
	p.eastStretch = stretch * (radius + ellipsoidHeight)
	p.northStretch = stretch * (radius + ellipsoidHeight*(1-e2*lat.sin*lat.sin)/(1-e2))
}

// Convergence returns the true heading of grid north here: a true heading is the grid heading plus this.
func (p *Place) Convergence() Angle { return p.convergence.angle() }

// VectorToECEF turns a velocity or an acceleration on the map into ECEF.
func (p *Place) VectorToECEF(v r3.Vec) r3.Vec {
	c := p.convergence
	return p.fromLocal(r3.Vec{X: (v.X*c.cos + v.Y*c.sin) * p.eastStretch, Y: (v.Y*c.cos - v.X*c.sin) * p.northStretch, Z: v.Z})
}

// VectorToMap undoes VectorToECEF.
func (p *Place) VectorToMap(v r3.Vec) r3.Vec {
	c, local := p.convergence, p.toLocal(v)
	east, north := local.X/p.eastStretch, local.Y/p.northStretch
	return r3.Vec{X: east*c.cos - north*c.sin, Y: north*c.cos + east*c.sin, Z: local.Z}
}

// Euler returns the orientation against ECEF of a body here.
func (p *Place) Euler(a Attitude) Euler {
	forward, right := bodyAxes(turnOf(a.Heading).plus(p.convergence), turnOf(a.Pitch), turnOf(a.Roll))
	psi, theta, phi := bodyTurns(p.fromLocal(swapNED(forward)), p.fromLocal(swapNED(right)))
	return Euler{psi.angle(), theta.angle(), phi.angle()}
}

// Attitude undoes Euler.
func (p *Place) Attitude(e Euler) Attitude {
	forward, right := bodyAxes(turnOf(e.Psi), turnOf(e.Theta), turnOf(e.Phi))
	heading, pitch, roll := bodyTurns(swapNED(p.toLocal(forward)), swapNED(p.toLocal(right)))
	return Attitude{heading.minus(p.convergence).angle(), pitch.angle(), roll.angle()}
}

// fromLocal turns a vector given as true east, north and up into ECEF.
func (p *Place) fromLocal(v r3.Vec) r3.Vec {
	return r3.Add(r3.Add(r3.Scale(v.X, p.east), r3.Scale(v.Y, p.north)), r3.Scale(v.Z, p.up))
}

func (p *Place) toLocal(v r3.Vec) r3.Vec {
	return r3.Vec{X: r3.Dot(v, p.east), Y: r3.Dot(v, p.north), Z: r3.Dot(v, p.up)}
}

// swapNED changes east-north-up to north-east-down, against which attitudes are Z-Y-X turns, and back.
func swapNED(v r3.Vec) r3.Vec { return r3.Vec{X: v.Y, Y: v.X, Z: -v.Z} }

// bodyAxes returns the X and Y axes of a body turned about Z, Y and X.
func bodyAxes(z, y, x turn) (forward, right r3.Vec) {
	forward = r3.Vec{X: y.cos * z.cos, Y: y.cos * z.sin, Z: -y.sin}
	right = r3.Vec{X: x.sin*y.sin*z.cos - x.cos*z.sin, Y: x.sin*y.sin*z.sin + x.cos*z.cos, Z: x.sin * y.cos}
	return forward, right
}

// bodyTurns undoes bodyAxes. The last turn is measured from the first as found, so that the three agree even when forward lies
// along Z and the first is only rounding error: a vehicle heading north on the equator does that.
func bodyTurns(forward, right r3.Vec) (z, y, x turn) {
	z = toward(forward.Y, forward.X)
	y = turn{-forward.Z, math.Sqrt(forward.X*forward.X + forward.Y*forward.Y)}
	x = turn{y.sin*(right.X*z.cos+right.Y*z.sin) + right.Z*y.cos, right.Y*z.cos - right.X*z.sin}
	return z, y, x
}
