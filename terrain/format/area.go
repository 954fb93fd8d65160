package format

import (
	"fmt"
	"math"

	"github.com/paulmach/orb"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/format/internal/elevation"
	"github.com/opfor/opfor/terrain/format/internal/feature"
	"github.com/opfor/opfor/terrain/geo"
)

// area is a box on some plane, as seen in other coordinate systems.
type area struct {
	outline []geo.LatLon // along its edge, with the pole if that is inside
	middle  geo.LatLon
	degrees orb.Bound // longitudes are near the middle's, and so may run past ±180°
	whole   bool      // it stands for all of the data
}

func newArea(box r2.Box, unproject func(r2.Vec) geo.LatLon) area {
	const steps = 64 // to a side; the edge of the largest area strays some tens of metres from its chords
	a := area{middle: unproject(box.Center())}
	corners := []r2.Vec{box.Min, {X: box.Max.X, Y: box.Min.Y}, box.Max, {X: box.Min.X, Y: box.Max.Y}}
	for i, corner := range corners {
		for step := range steps {
			a.outline = append(a.outline, unproject(geo.Lerp(corner, corners[(i+1)%4], float64(step)/steps)))
		}
	}
	a.measure()
	return a
}

func (a *area) measure() {
	box := a.in(geo.CRS{})
	a.degrees = orb.Bound{Min: orb.Point{box.Min.X, box.Min.Y}, Max: orb.Point{box.Max.X, box.Max.Y}}
}

// playArea is newArea for a box on the map, which may hold a pole.
func playArea(origin geo.LatLon, bounds r2.Box) area {
	m := geo.NewMap(origin)
	a := newArea(bounds, m.Unproject)
	if pole := math.Copysign(90, a.middle.Lat); bounds.Contains(m.Project(geo.LatLon{Lat: pole})) {
		a.outline = append(a.outline, geo.LatLon{Lat: pole, Lon: a.middle.Lon - 180}, geo.LatLon{Lat: pole, Lon: a.middle.Lon + 180})
		a.measure()
	}
	return a
}

func rasterArea(r *elevation.Raster) area {
	return newArea(r2.Box{Min: r.Origin, Max: r.NorthEast()}, r.CRS.Unproject)
}

// in returns the box around the area in a coordinate system.
func (a area) in(system geo.CRS) r2.Box {
	line := make(geo.Line, len(a.outline))
	for i, p := range a.outline {
		line[i] = system.Project(geo.LatLon{Lat: p.Lat, Lon: geo.WrapLongitude(p.Lon, a.middle.Lon)})
	}
	return line.Bounds()
}

// String gives the area's corners in degrees.
func (a area) String() string {
	corner := func(p orb.Point) string { return fmt.Sprintf("%.3f, %.3f", p[1], geo.WrapLongitude(p[0], 0)) }
	return corner(a.degrees.Min) + " to " + corner(a.degrees.Max)
}

// dataArea returns the area around rasters, on whichever side of the antimeridian makes it the narrower.
func dataArea(rasters []*elevation.Raster) area {
	all := area{whole: true}
	var eastward r2.Vec
	for _, r := range rasters {
		a := rasterArea(r)
		all.outline = append(all.outline, a.outline...)
		eastward = r2.Add(eastward, (geo.Angle(a.middle.Lon) * geo.Degree).Direction())
	}
	all.middle.Lon = geo.Bearing(eastward).Degrees()
	all.measure()
	all.middle = geo.CRS{}.Unproject(all.in(geo.CRS{}).Center())
	all.measure()
	return all
}

// settleArea finds the play area, and the map's origin if the request left that open.
func (l *loader) settleArea(rasters []*elevation.Raster) error {
	s := &l.source
	switch size := s.Bounds.Size(); {
	case s.Bounds == r2.Box{} && len(rasters) == 0:
		l.area.degrees = feature.World
	case s.Bounds == r2.Box{}:
		l.area = dataArea(rasters)
		if s.Origin == (geo.LatLon{}) {
			s.Origin = l.area.middle
		}
	case size.X > 0 && size.Y > 0 && max(size.X, size.Y) <= terrain.MaxSize:
		l.area = playArea(s.Origin, s.Bounds)
	default:
		return fmt.Errorf("the play area is %.6g by %.6g km; give it sides above 0 and up to %g km", size.X/1000, size.Y/1000, terrain.MaxSize/1000)
	}
	return nil
}
