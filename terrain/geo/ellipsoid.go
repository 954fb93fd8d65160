package geo

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/spatial/r3"
)

// The WGS84 ellipsoid.
const (
	equatorRadius = 6378137.0 // metres
	flattening    = 1 / 298.257223563
	poleRadius    = equatorRadius * (1 - flattening)
	e2            = flattening * (2 - flattening) // the eccentricity, squared

	// Powers of the third flattening, in which the series are written. Four terms are good to a few micrometres.
	n1 = flattening / (2 - flattening)
	n2 = n1 * n1
	n3 = n2 * n1
	n4 = n3 * n1
)

// LatLon is a position on WGS84, in degrees north and east.
type LatLon struct{ Lat, Lon float64 }

// String returns decimal degrees, to about a tenth of a metre, in a form that Parse reads.
func (p LatLon) String() string { return fmt.Sprintf("%.6f, %.6f", p.Lat, p.Lon) }

// WrapLongitude returns the same meridian within 180° of another, so that sums and differences hold across the antimeridian.
func WrapLongitude(lon, near float64) float64 {
	if math.Abs(lon-near) <= 180 {
		return lon
	}
	return lon - 360*math.Round((lon-near)/360)
}

// ECEF returns the earth-centred coordinates of the point so many metres above the ellipsoid.
func (p LatLon) ECEF(ellipsoidHeight float64) r3.Vec {
	return toECEF(turnOfDegrees(p.Lat), turnOfDegrees(p.Lon), ellipsoidHeight)
}

// FromECEF returns the position under a point, and the point's height above the ellipsoid.
func FromECEF(e r3.Vec) (LatLon, float64) {
	lat, lon, height := fromECEF(e)
	return latLonOf(lat, lon), height
}

// turn is an angle held as its sine and cosine, which keeps trigonometry off the hot paths.
type turn struct{ sin, cos float64 }

func turnOf(a Angle) turn {
	sin, cos := math.Sincos(float64(a))
	return turn{sin, cos}
}

func turnOfDegrees(degrees float64) turn { return turnOf(Angle(degrees) * Degree) }

// toward returns the angle of the vector (x, y), which is zero for no vector at all.
func toward(y, x float64) turn {
	length := math.Sqrt(x*x + y*y)
	if length == 0 {
		return turn{0, 1}
	}
	return turn{y / length, x / length}
}

func (t turn) plus(u turn) turn { return turn{t.sin*u.cos + t.cos*u.sin, t.cos*u.cos - t.sin*u.sin} }

func (t turn) minus(u turn) turn { return t.plus(turn{-u.sin, u.cos}) }

func (t turn) angle() Angle { return Angle(math.Atan2(t.sin, t.cos)) }

func latLonOf(lat, lon turn) LatLon { return LatLon{lat.angle().Degrees(), lon.angle().Degrees()} }

// primeVertical returns the ellipsoid's radius of curvature from east to west.
func primeVertical(lat turn) float64 { return equatorRadius / math.Sqrt(1-e2*lat.sin*lat.sin) }

func toECEF(lat, lon turn, height float64) r3.Vec {
	radius := primeVertical(lat)
	axial := (radius + height) * lat.cos
	return r3.Vec{X: axial * lon.cos, Y: axial * lon.sin, Z: (radius*(1-e2) + height) * lat.sin}
}

// fromECEF takes two steps of Bowring's method, which is exact to rounding from the sea bed to far beyond any orbit.
func fromECEF(e r3.Vec) (lat, lon turn, height float64) {
	axial := math.Sqrt(e.X*e.X + e.Y*e.Y)
	y, x := e.Z, axial*(1-e2)
	for range 2 {
		reduced := toward(y*(1-flattening), x)
		y = e.Z + e2/(1-e2)*poleRadius*reduced.sin*reduced.sin*reduced.sin
		// Near the earth's centre, where some simulators park their unplaced entities, x would turn negative.
		x = max(axial-e2*equatorRadius*reduced.cos*reduced.cos*reduced.cos, 0)
	}
	lat = toward(y, x)
	height = axial*lat.cos + e.Z*lat.sin - equatorRadius*math.Sqrt(1-e2*lat.sin*lat.sin)
	return lat, toward(e.Y, e.X), height
}

// conformal returns the latitude on the sphere to which the ellipsoid maps with its angles kept, and the ratio of the geodetic
// latitude's cosine to that latitude's, which stays finite at the poles.
func conformal(lat turn) (sphere turn, ratio float64) {
	q := e2 * lat.sin * lat.sin
	eta := e2 * lat.sin * (1 + q*(1.0/3+q*(1.0/5+q*(1.0/7+q*(1.0/9))))) // e·atanh(e·sin)
	eta2 := eta * eta
	sinh, cosh := eta*(1+eta2*(1.0/6+eta2*(1.0/120))), 1+eta2*(0.5+eta2*(1.0/24))
	ratio = cosh - lat.sin*sinh
	return turn{(lat.sin*cosh - sinh) / ratio, lat.cos / ratio}, ratio
}

// geodetic undoes conformal.
func geodetic(sphere turn) turn {
	const (
		c1 = 2*n1 - 2*n2/3 - 2*n3 + 116*n4/45
		c2 = 7*n2/3 - 8*n3/5 - 227*n4/45
		c3 = 56*n3/15 - 136*n4/35
		c4 = 4279 * n4 / 630
	)
	// The sum of cₖ·sin(2k·latitude), as a polynomial in the double angle's cosine. It is under 0.2°.
	double := sphere.plus(sphere)
	d := double.sin * (c1 - c3 + double.cos*(2*c2-4*c4+double.cos*(4*c3+double.cos*8*c4)))
	d2 := d * d
	return sphere.plus(turn{d * (1 - d2*(1.0/6)), 1 - d2*(0.5-d2*(1.0/24))})
}
