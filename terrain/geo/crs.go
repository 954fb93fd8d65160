package geo

import (
	"fmt"
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/spatial/r2"
)

// CRS is the coordinate system of a terrain file: a UTM zone, in metres, or for Zone 0 degrees, with X the longitude.
type CRS struct {
	Zone  int
	South bool
}

const (
	falseEasting  = 500e3
	falseNorthing = 10000e3 // south of the equator
	// utmRadius is the metres on a central meridian for each radian of rectified latitude.
	utmRadius = 0.9996 * equatorRadius / (1 + n1) * (1 + n2/4 + n4/64)
)

// Krüger's series, from the sphere's transverse Mercator to the ellipsoid's, and back.
var (
	krugerForward = [4]float64{n1/2 - 2*n2/3 + 5*n3/16 + 41*n4/180, 13*n2/48 - 3*n3/5 + 557*n4/1440, 61*n3/240 - 103*n4/140, 49561 * n4 / 161280}
	krugerInverse = [4]float64{n1/2 - 2*n2/3 + 37*n3/96 - n4/360, n2/48 + n3/15 - 437*n4/1440, 17*n3/480 - 37*n4/840, 4397 * n4 / 161280}
)

// String names the system.
func (c CRS) String() string {
	switch {
	case c.Zone == 0:
		return "geographic"
	case c.South:
		return fmt.Sprintf("UTM zone %d south", c.Zone)
	}
	return fmt.Sprintf("UTM zone %d north", c.Zone)
}

// Project returns a position's coordinates. A UTM zone carries on smoothly past its edges and over the equator.
func (c CRS) Project(p LatLon) r2.Vec {
	if c.Zone == 0 {
		return r2.Vec{X: p.Lon, Y: p.Lat}
	}
	lat, _ := conformal(turnOfDegrees(p.Lat))
	east := turnOfDegrees(p.Lon - c.meridian())
	z := complex(math.Atan2(lat.sin, lat.cos*east.cos), math.Atanh(lat.cos*east.sin))
	z += sineSeries(&krugerForward, z)
	return r2.Add(c.falseOrigin(), r2.Vec{X: utmRadius * imag(z), Y: utmRadius * real(z)})
}

// Unproject returns the position of coordinates, with its longitude between -180° and 180°.
func (c CRS) Unproject(p r2.Vec) LatLon {
	if c.Zone == 0 {
		return LatLon{p.Y, WrapLongitude(p.X, 0)}
	}
	p = r2.Sub(p, c.falseOrigin())
	z := complex(p.Y/utmRadius, p.X/utmRadius)
	z -= sineSeries(&krugerInverse, z)
	along, across := turnOf(Angle(real(z))), math.Sinh(imag(z))
	lat := geodetic(toward(along.sin, math.Sqrt(across*across+along.cos*along.cos)))
	return LatLon{lat.angle().Degrees(), WrapLongitude(c.meridian()+Angle(math.Atan2(across, along.cos)).Degrees(), 0)}
}

func (c CRS) meridian() float64 { return float64(6*c.Zone - 183) }

func (c CRS) falseOrigin() r2.Vec {
	if c.South {
		return r2.Vec{X: falseEasting, Y: falseNorthing}
	}
	return r2.Vec{X: falseEasting}
}

// sineSeries sums cₖ·sin(2kz) by Clenshaw's recurrence.
func sineSeries(c *[4]float64, z complex128) complex128 {
	twiceCos := 2 * cmplx.Cos(2*z)
	var next, afterNext complex128
	for k := len(c) - 1; k >= 0; k-- {
		next, afterNext = twiceCos*next-afterNext+complex(c[k], 0), next
	}
	return next * cmplx.Sin(2*z)
}
