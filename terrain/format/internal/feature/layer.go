// Package feature reads roads, water, woods and buildings from OpenStreetMap, GeoJSON and shapefiles, and writes GeoJSON.
package feature

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/clip"
	"github.com/paulmach/orb/project"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/format/internal/crs"
	"github.com/opfor/opfor/terrain/format/internal/input"
	"github.com/opfor/opfor/terrain/geo"
)

// World is the area that leaves nothing out.
var World = orb.Bound{Min: orb.Point{-180, -90}, Max: orb.Point{180, 90}}

// ErrNoKind is the error for a layer of which nothing says what it is.
var ErrNoKind = errors.New("neither its attributes nor its name say what its features are; " +
	"give the layer a kind: road, river, lake, sea, wood, marsh, building, ford or place")

// Layer is what one file has in an area.
type Layer struct {
	Features []terrain.Feature // each a single point, line or polygon
	Coast    Coast
	Notes    []string

	area    orb.Bound // longitudes may run past ±180°, and then the features' do too
	kind    *terrain.Kind
	named   *terrain.Kind // the kind that the file's name suggests
	told    int           // shapes whose attributes say what they are, even if that is nothing to Opfor
	untold  int
	misfits int // roads that are not lines
}

// Read returns a file's features, cut to an area. With a kind, everything in a GeoJSON file or a shapefile is of that kind, and
// only that kind is taken from OpenStreetMap.
func Read(file input.File, kind *terrain.Kind, area orb.Bound) (*Layer, error) {
	l := &Layer{area: area, kind: kind, named: kindInName(file.Stem())}
	var err error
	switch file.Format {
	case input.GeoJSON:
		err = l.readGeoJSON(file)
	case input.Shapefile:
		err = l.readShapefile(file)
	case input.OSMPBF:
		err = l.readOSM(file, scanPBF)
	default:
		err = l.readOSM(file, scanXML)
	}
	switch {
	case err != nil:
		return nil, file.Blame(err)
	case l.untold == 0:
	case l.named != nil:
		l.notef("took %d features with no telling attributes as kind %q, from the file's name; give the layer a kind if that is wrong", l.untold, l.named)
	case l.told == 0:
		return nil, file.Blame(ErrNoKind)
	default:
		l.notef("left out %d features whose attributes do not say what they are", l.untold)
	}
	if l.misfits > 0 {
		l.notef("left out %d roads that are points or areas, not lines", l.misfits)
	}
	return l, nil
}

func (l *Layer) notef(format string, args ...any) {
	l.Notes = append(l.Notes, fmt.Sprintf(format, args...))
}

// addRecord adds a shape from a GeoJSON file or a shapefile.
func (l *Layer) addRecord(t tags, system geo.CRS, shape orb.Geometry) error {
	if shape == nil {
		return nil
	}
	var err error
	shape = project.Geometry(shape, func(p orb.Point) orb.Point {
		v := r2.Vec{X: p[0], Y: p[1]}
		if !crs.Holds(system, v) {
			err = impossible(system, v)
		}
		if system.Zone == 0 {
			return p
		}
		at := system.Unproject(v)
		return orb.Point{at.Lon, at.Lat}
	})
	if err != nil {
		return err
	}
	f, verdict, err := t.describeRecord()
	switch {
	case l.kind != nil:
		f = t.as(*l.kind, f)
	case err != nil:
		return err
	case verdict == untold:
		l.untold++
		if l.named == nil {
			return nil
		}
		f = t.as(*l.named, f)
	default:
		l.told++
		if verdict == irrelevant {
			return nil
		}
	}
	l.add(t.detail(f), shape, verdict == coastline && f.Kind == terrain.KindSea)
	return nil
}

func impossible(system geo.CRS, p r2.Vec) error {
	switch {
	case system.Zone == 0 && crs.Holds(system, r2.Vec{X: p.Y, Y: p.X}):
		return fmt.Errorf("[%g, %g] has a latitude beyond 90°, so the two look swapped; longitude comes first in this format", p.X, p.Y)
	case system.Zone == 0:
		return fmt.Errorf("[%g, %g] is not in degrees, and %w", p.X, p.Y, crs.Missing{})
	}
	return fmt.Errorf("[%g, %g] cannot be in %v", p.X, p.Y, system)
}

// convert adds to an error about a coordinate system the command that cures it.
func convert(file input.File, err error) error {
	if !errors.As(err, new(crs.Foreign)) && !errors.As(err, new(crs.Missing)) {
		return err
	}
	return crs.Advise(err, "ogr2ogr", fmt.Sprintf("-t_srs EPSG:4326 %s %s", input.Quote(file.Stem()+"-wgs84.geojson"), file.GDALArgument()))
}

// add takes the parts of a shape that lie in the area.
func (l *Layer) add(f terrain.Feature, shape orb.Geometry, coast bool) {
	for _, part := range parts(shape) {
		line, isLine := part.(orb.LineString)
		if f.Kind == terrain.KindRoad && !isLine {
			l.misfits++
			continue
		}
		if isLine && coast {
			l.Coast.lines = append(l.Coast.lines, line)
			continue
		}
		if isLine && isArea(f.Kind) && f.Width == 0 && orb.Ring(line).Closed() {
			part = orb.Polygon{orb.Ring(line)}
		}
		for _, placed := range placements(part, l.area) {
			for _, f.Geometry = range cut(placed, l.area) {
				l.Features = append(l.Features, f)
			}
		}
	}
}

func isArea(kind terrain.Kind) bool {
	return slices.Contains([]terrain.Kind{terrain.KindLake, terrain.KindSea, terrain.KindWood, terrain.KindMarsh, terrain.KindBuilding}, kind)
}

// parts returns the single points, lines and closed polygons of a shape, without the degenerate.
func parts(shape orb.Geometry) []orb.Geometry {
	switch shape := shape.(type) {
	case orb.Point:
		return []orb.Geometry{shape}
	case orb.LineString:
		if len(shape) >= 2 {
			return []orb.Geometry{shape}
		}
	case orb.Polygon:
		var polygon orb.Polygon
		for i, ring := range shape {
			if ring = closed(ring); len(ring) >= 4 {
				polygon = append(polygon, ring)
			} else if i == 0 {
				return nil
			}
		}
		if polygon != nil {
			return []orb.Geometry{polygon}
		}
	case orb.MultiPoint:
		return allParts(shape)
	case orb.MultiLineString:
		return allParts(shape)
	case orb.MultiPolygon:
		return allParts(shape)
	case orb.Collection:
		return allParts(shape)
	}
	return nil
}

func allParts[T orb.Geometry](shapes []T) (all []orb.Geometry) {
	for _, shape := range shapes {
		all = append(all, parts(shape)...)
	}
	return all
}

// placements returns a part at each of its longitudes, 360° apart, at which it reaches into an area.
func placements(part orb.Geometry, area orb.Bound) (placed []orb.Geometry) {
	bound := part.Bound()
	if bound.Max[0]-bound.Min[0] > 180 {
		// It may jump at the antimeridian. A step of the full 360° is no jump, but the edge of a shape that spans the world.
		last, turn := math.NaN(), 0.0
		part = project.Geometry(orb.Clone(part), func(p orb.Point) orb.Point {
			if step := math.Abs(p[0] - last); step > 180 && step < 360 {
				turn += math.Copysign(360, last-p[0])
			}
			last = p[0]
			return orb.Point{p[0] + turn, p[1]}
		})
		bound = part.Bound()
	}
	for _, shift := range []float64{0, -360, 360} {
		east := func(p orb.Point) orb.Point { return orb.Point{p[0] + shift, p[1]} }
		switch {
		case !area.Intersects(orb.Bound{Min: east(bound.Min), Max: east(bound.Max)}):
		case shift == 0:
			placed = append(placed, part)
		default:
			placed = append(placed, project.Geometry(orb.Clone(part), east))
		}
	}
	return placed
}

// cut returns what lies in an area of a part.
func cut(part orb.Geometry, area orb.Bound) []orb.Geometry {
	if bound := part.Bound(); area.Contains(bound.Min) && area.Contains(bound.Max) {
		return []orb.Geometry{part}
	}
	return parts(clip.Geometry(area, orb.Clone(part)))
}
