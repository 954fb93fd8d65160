package cgf

import (
	"cmp"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

// sensing is what light and weather leave of a band of sensors.
type sensing struct {
	share float64 // of their range
	limit float64 // metres
}

func (s sensing) of(sensor *catalog.Sensor) float64 { return min(sensor.Range*s.share, s.limit) }

// lightAndWeather works out how far each band reaches now.
func (w *World) lightAndWeather() {
	weather := &w.state.Frame.Weather
	visibility := cmp.Or(weather.Visibility, math.Inf(1))
	w.reach[catalog.Visual] = sensing{w.Daylight() * (1 - 0.5*weather.Rain), visibility}
	w.reach[catalog.Thermal] = sensing{1 - 0.4*weather.Rain, 2.5 * visibility}
	w.reach[catalog.Radar] = sensing{1 - 0.2*weather.Rain, math.Inf(1)}
}

// Daylight returns the share of their range that the light leaves to visual sensors: all with the sun 3° up, and a tenth
// from the end of nautical twilight.
func (w *World) Daylight() float64 {
	if w.Start == 0 {
		return 1
	}
	sun := sunElevation(time.Unix(w.Start, 0).Add(w.now), w.config.Terrain.Map().Origin()).Degrees()
	return 0.1 + 0.9*clamp((sun+12)/15, 0, 1)
}

// sunElevation uses the Astronomical Almanac's low-precision formulas, which are good to about a minute of arc.
func sunElevation(at time.Time, p geo.LatLon) geo.Angle {
	const degree = float64(geo.Degree)
	days := at.Sub(time.Date(2000, 1, 1, 12, 0, 0, 0, time.UTC)).Hours() / 24
	anomaly := (357.529 + 0.98560028*days) * degree
	longitude := (280.459 + 0.98564736*days + 1.915*math.Sin(anomaly) + 0.020*math.Sin(2*anomaly)) * degree
	sinTilt, cosTilt := math.Sincos(23.439 * degree)
	sinLongitude, cosLongitude := math.Sincos(longitude)
	declination := math.Asin(sinTilt * sinLongitude)
	hourAngle := (280.46061837+360.98564736629*days+p.Lon)*degree - math.Atan2(cosTilt*sinLongitude, cosLongitude)
	sinLatitude, cosLatitude := math.Sincos(p.Lat * degree)
	return geo.Angle(math.Asin(sinLatitude*math.Sin(declination) + cosLatitude*math.Cos(declination)*math.Cos(hourAngle)))
}

// The clouds that grenades and shells make.
const (
	grenadeCloud = 35 // metres in radius
	grenadeLife  = 60 * time.Second
	shellCloud   = 70
	shellLife    = 150 * time.Second
)

func (w *World) addCloud(at r2.Vec, radius float64, life time.Duration) {
	center := geo.Raised(at, max(w.config.Terrain.Height(at), 0))
	w.state.Frame.Smoke = append(w.state.Frame.Smoke, Cloud{Center: center, Radius: radius, Until: w.now + life})
}

func (w *World) driftSmoke() {
	frame := &w.state.Frame
	frame.Smoke = slices.DeleteFunc(frame.Smoke, func(c Cloud) bool { return c.Until <= w.now })
	if frame.Weather.Wind == (r2.Vec{}) {
		return
	}
	for i := range frame.Smoke {
		if frame.Smoke[i].Key != 0 {
			continue // its owner's wind moves it
		}
		at := r2.Add(geo.Flat(frame.Smoke[i].Center), r2.Scale(w.dt, frame.Weather.Wind))
		frame.Smoke[i].Center = geo.Raised(at, max(w.config.Terrain.Height(at), 0))
	}
}

// obscured reports whether the line between two points passes through one of some clouds.
func obscured(clouds []Cloud, a, b r3.Vec) bool {
	line := r3.Sub(b, a)
	for i := range clouds {
		c := &clouds[i]
		offset := r3.Sub(c.Center, a)
		share := clamp(r3.Dot(offset, line)/max(r3.Norm2(line), 1e-9), 0, 1)
		if r3.Norm2(r3.Sub(offset, r3.Scale(share, line))) < c.Radius*c.Radius {
			return true
		}
	}
	return false
}
