package terrain

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/paulmach/orb"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
)

// Shape is one point, line or polygon of a feature, on the map.
type Shape struct {
	Kind                 Kind
	Class                RoadClass
	Bridge, Tunnel, Ford bool
	Filled               bool // a polygon
	Name                 string
	Width, Height        float64    // metres, with the usual filled in
	Bounds               r2.Box     // around the lines, without the width
	Lines                []geo.Line // a polygon's closed rings, the outer first; or else one line. A point is a line of one
}

// RoadLine is a stretch of road on the map. Roads that join share a point exactly.
type RoadLine struct {
	Class                RoadClass
	Bridge, Tunnel, Ford bool
	Width                float64 // metres
	Line                 geo.Line
}

// Sizes in metres.
const (
	narrowestRoad  = 7 // for vehicles, so that two can pass
	narrowestRiver = 5 // anything less is a stream or ditch, and stops nobody
	widestRoad     = 100
	widestFeature  = 10_000
)

var (
	usualWidth = [...]float64{
		KindRiver: 20, KindLake: 50, KindSea: 500, KindWood: 20, KindMarsh: 50, KindBuilding: 10, KindFord: 40, KindPlace: 0,
	}
	usualRoadWidth = [...]float64{Highway: 12, Main: 9, Minor: 7, Track: 7, Path: 2}
	usualHeight    = [len(usualWidth)]float64{KindWood: 20, KindBuilding: 8}
)

// perDegree is how finely features are placed: to a centimetre, as in OpenStreetMap. Recordings then hold them exactly.
const perDegree = 1e7

func snap(degrees float64) int64 { return int64(math.Round(degrees * perDegree)) }

// part is one point, line or polygon of a geometry.
type part struct {
	filled bool
	lines  []orb.Ring
}

// partsOf takes a geometry apart, and drops what is empty.
func partsOf(g orb.Geometry) []part {
	switch g := g.(type) {
	case orb.Point:
		return partsOf(orb.LineString{g})
	case orb.LineString:
		if len(g) > 0 {
			return []part{{lines: []orb.Ring{orb.Ring(g)}}}
		}
	case orb.Polygon:
		if len(g) > 0 && len(g[0]) > 0 {
			return []part{{filled: true, lines: g}}
		}
	case orb.Ring:
		return partsOf(orb.Polygon{g})
	case orb.Bound:
		return partsOf(g.ToPolygon())
	case orb.MultiPoint:
		return partsOfAll(g)
	case orb.MultiLineString:
		return partsOfAll(g)
	case orb.MultiPolygon:
		return partsOfAll(g)
	case orb.Collection:
		return partsOfAll(g)
	}
	return nil
}

func partsOfAll[G orb.Geometry](geometries []G) []part {
	var parts []part
	for _, g := range geometries {
		parts = append(parts, partsOf(g)...)
	}
	return parts
}

func (f *Feature) check() error {
	switch {
	case int(f.Kind) >= len(usualWidth) || int(f.Class) >= len(usualRoadWidth):
		return errors.New("is of no known kind or class")
	case !(f.Width >= 0 && f.Width <= widestFeature):
		return fmt.Errorf("is %g m wide; give a width from 0 to %d m", f.Width, widestFeature)
	case !(f.Height >= 0) || !finite(f.Height):
		return fmt.Errorf("is %g m high; give a height of 0 or more", f.Height)
	}
	for _, p := range partsOf(f.Geometry) {
		for _, line := range p.lines {
			for _, q := range line {
				if !(math.Abs(q.Lat()) <= 90 && math.Abs(q.Lon()) <= 360) {
					return fmt.Errorf("has a point at %g, %g, which is not a longitude and latitude", q.Lon(), q.Lat())
				}
			}
		}
	}
	return nil
}

func (f *Feature) width() float64 {
	width := f.Width
	switch {
	case f.Kind == KindRoad && width == 0:
		return usualRoadWidth[f.Class]
	case f.Kind == KindRoad && f.Class != Path:
		return min(max(width, narrowestRoad), widestRoad)
	case f.Kind == KindRoad:
		return min(width, widestRoad)
	case width == 0:
		return usualWidth[f.Kind]
	}
	return width
}

// projectFeatures returns the shapes that reach into a box on the map.
func projectFeatures(features []Feature, m *geo.Map, box r2.Box) []Shape {
	shapes := make([]Shape, 0, len(features))
	for i := range features {
		f := &features[i]
		for _, p := range partsOf(f.Geometry) {
			s := Shape{
				Kind: f.Kind, Class: f.Class, Bridge: f.Bridge, Tunnel: f.Tunnel, Ford: f.Ford, Filled: p.filled,
				Name: f.Name, Width: f.width(), Height: f.Height,
			}
			if s.Height == 0 {
				s.Height = usualHeight[f.Kind]
			}
			for _, line := range p.lines {
				if len(line) > 0 {
					s.Lines = append(s.Lines, projectLine(line, m, p.filled))
				}
			}
			if s.Bounds = s.Lines[0].Bounds(); overlap(grown(s.Bounds, s.Width/2), box) {
				shapes = append(shapes, s)
			}
		}
	}
	return shapes
}

// projectLine adds points to long edges, which are straight in longitude and latitude but curve on the map.
func projectLine(points orb.Ring, m *geo.Map, closed bool) geo.Line {
	const longest = 0.1 // degrees
	if closed && points[0] != points[len(points)-1] {
		points = append(slices.Clip(points), points[0])
	}
	line := make(geo.Line, 0, len(points))
	var last geo.LatLon
	for i, point := range points {
		p := geo.LatLon{Lat: float64(snap(point.Lat())) / perDegree, Lon: float64(snap(point.Lon())) / perDegree}
		north, east := p.Lat-last.Lat, geo.WrapLongitude(p.Lon, last.Lon)-last.Lon
		for k, n := 1.0, math.Ceil(max(math.Abs(north), math.Abs(east))/longest); i > 0 && k < n; k++ {
			line = append(line, m.Project(geo.LatLon{Lat: last.Lat + north*k/n, Lon: last.Lon + east*k/n}))
		}
		line, last = append(line, m.Project(p)), p
	}
	return line
}

func roadsOf(shapes []Shape) []RoadLine {
	var roads []RoadLine
	for _, s := range shapes {
		if s.Kind == KindRoad && len(s.Lines[0]) > 1 {
			roads = append(roads, RoadLine{s.Class, s.Bridge, s.Tunnel, s.Ford, s.Width, s.Lines[0]})
		}
	}
	return roads
}
