package geo

import (
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/spatial/r2"
)

// UTM is a position in its own grid zone. North of 84° N and south of 80° S, where UTM ends, Zone is 0 and the coordinates
// are those of the polar grid, UPS.
type UTM struct {
	Zone              int
	Band              byte    // the latitude band's letter; N and later are north of the equator
	Easting, Northing float64 // metres
}

// bands are 8° high from 80° S, but for X, which is 12°.
const bands = "CDEFGHJKLMNPQRSTUVWX"

const (
	polarScale  = 0.994
	polarOrigin = 2000e3 // the pole's easting and northing
)

// UTM returns the position in the zone that it lies in, Norway's and Svalbard's wider zones included.
func (p LatLon) UTM() UTM {
	lon := WrapLongitude(p.Lon, 0)
	if lon == 180 {
		lon = -180
	}
	if p.Lat < -80 || p.Lat >= 84 {
		u := UTM{Band: 'A'}
		if p.Lat > 0 {
			u.Band = 'Y'
		}
		v := r2.Scale(polarScale, u.polarMap().Project(p))
		u.Easting, u.Northing = polarOrigin+v.X, polarOrigin+v.Y
		if u.Easting >= polarOrigin {
			u.Band++
		}
		return u
	}
	u := UTM{Zone: int(math.Floor(lon/6)) + 31, Band: bands[min(max(int(math.Floor(p.Lat/8))+10, 0), len(bands)-1)]}
	switch {
	case u.Band == 'V' && lon >= 3 && lon < 6:
		u.Zone = 32
	case u.Band == 'X' && lon >= 0 && lon < 42:
		u.Zone = 31 + 2*int((lon+3)/12)
	}
	v := u.CRS().Project(p)
	u.Easting, u.Northing = v.X, v.Y
	return u
}

// CRS returns the coordinate system of the position's zone; near the poles, that is degrees.
func (u UTM) CRS() CRS { return CRS{Zone: u.Zone, South: u.Zone != 0 && u.south()} }

// LatLon returns the position in degrees.
func (u UTM) LatLon() LatLon {
	if u.Zone == 0 {
		return u.polarMap().Unproject(r2.Scale(1/polarScale, r2.Vec{X: u.Easting - polarOrigin, Y: u.Northing - polarOrigin}))
	}
	return u.CRS().Unproject(r2.Vec{X: u.Easting, Y: u.Northing})
}

// String returns the position to the nearest metre, as in "32U 682740 5541740".
func (u UTM) String() string {
	zone := strings.TrimPrefix(u.gridZone(), "0")
	return fmt.Sprintf("%s %.0f %.0f", zone, u.Easting, u.Northing)
}

func (u UTM) gridZone() string {
	if u.Zone == 0 {
		return string(u.Band)
	}
	return fmt.Sprintf("%02d%c", u.Zone, u.Band)
}

func (u UTM) south() bool { return u.Band < 'N' }

func (u UTM) polarMap() *Map {
	if u.south() {
		return NewMap(LatLon{Lat: -90})
	}
	return NewMap(LatLon{Lat: 90})
}

// nearBand reports whether the position lies within so many metres of its latitude band.
func (u UTM) nearBand(metres float64) bool {
	const metresPerDegree = 110e3
	south := float64(8*strings.IndexByte(bands, u.Band) - 80)
	north := south + 8
	if u.Band == 'X' {
		north = 84
	}
	lat, slack := u.LatLon().Lat, metres/metresPerDegree
	return lat >= south-slack && lat <= north+slack
}
