package interchange

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/simplify"

	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/terrain/geo"
)

// addGraphic takes the result of reading a graphic, and gives it the shape that its points allow.
func (s *Source) addGraphic(g graphic, err error) {
	if g.name = tidy(g.name); g.name == "" {
		g.name = fmt.Sprintf("Graphic %d", len(s.graphics)+1)
		s.guessf("%s: it has no name, so it is given this one", g.name)
	}
	for _, at := range g.points {
		err = cmp.Or(err, plausible(at))
	}
	if len(g.points) == 0 {
		err = cmp.Or(err, errors.New("it has no points"))
	}
	if err != nil {
		s.dropf("%s: %v", g.name, err)
		return
	}
	g.points = slices.CompactFunc(g.points, func(a, b geo.LatLon) bool { return a.String() == b.String() })
	if last := len(g.points) - 1; g.shape == scenario.Area && last > 0 && g.points[0] == g.points[last] {
		g.points = g.points[:last]
	}
	switch count := len(g.points); {
	case count == 1:
		g.shape = scenario.Point
	case count == 2 && g.shape == scenario.Area:
		a, b := g.points[0], g.points[1]
		if g.points = []geo.LatLon{a, {Lat: a.Lat, Lon: b.Lon}, b, {Lat: b.Lat, Lon: a.Lon}}; a.Lat == b.Lat || a.Lon == b.Lon {
			g.shape, g.points = scenario.Line, []geo.LatLon{a, b}
		}
		s.guessf("%s: an area of two points is taken as the box between them", g.name)
	case count > scenario.MaxPoints:
		line := make(orb.LineString, count)
		for i, at := range g.points {
			line[i] = orb.Point{at.Lon, at.Lat}
		}
		g.points = nil
		for _, p := range simplify.VisvalingamKeep(scenario.MaxPoints).LineString(line) {
			g.points = append(g.points, geo.LatLon{Lat: p.Lat(), Lon: p.Lon()})
		}
		s.guessf("%s: its %d points are thinned to %d", g.name, count, len(g.points))
	}
	s.graphics = append(s.graphics, &g)
}

// part returns the graphic for one of a figure's several parts.
func (g graphic) part(index, count int) graphic {
	if count > 1 && g.name != "" {
		g.name = fmt.Sprintf("%s %d", g.name, index+1)
	}
	if count > 1 && g.Identity != "" {
		g.Identity = fmt.Sprintf("%s#%d", g.Identity, index+1)
	}
	return g
}

// feature is a GeoJSON feature. Its coordinates are read late, so that one bad feature does not spoil the rest.
type feature struct {
	ID         loose
	Properties map[string]loose
	Geometry   *geometry
}

type geometry struct {
	Type        string
	Coordinates json.RawMessage
	Geometries  []*geometry
}

var geometryKinds = map[string]scenario.Shape{"point": scenario.Point, "linestring": scenario.Line, "polygon": scenario.Area}

// property returns the first of some properties that a feature has, in any letter case.
func (f *feature) property(names ...string) string {
	keys := slices.Sorted(maps.Keys(f.Properties))
	for _, name := range names {
		for _, key := range keys {
			if strings.EqualFold(strings.TrimSpace(key), name) && f.Properties[key] != "" {
				return string(f.Properties[key])
			}
		}
	}
	return ""
}

func (s *Source) readGeoJSON(data []byte) error {
	var file struct {
		feature
		geometry
		Name     loose
		Features []feature
	}
	if err := decodeJSON(data, &file); err != nil {
		return err
	}
	s.Format, s.name = "GeoJSON", string(file.Name)
	if !strings.EqualFold(file.Type, "FeatureCollection") {
		file.Geometry = cmp.Or(file.Geometry, &file.geometry)
		file.Features = []feature{file.feature}
	}
	for _, f := range file.Features {
		g := graphic{name: f.property("name", "title", "label", "uniqueDesignation")}
		g.Identity, g.Symbol = string(f.ID), f.property("sidc")
		s.addGeometry(g, f.Geometry)
	}
	return nil
}

func (s *Source) addGeometry(g graphic, figure *geometry) {
	if figure == nil {
		s.addGraphic(g, nil)
		return
	}
	for i, part := range figure.Geometries {
		s.addGeometry(g.part(i, len(figure.Geometries)), part)
	}
	if len(figure.Geometries) > 0 {
		return
	}
	kind, several := strings.CutPrefix(strings.ToLower(figure.Type), "multi")
	parts := []json.RawMessage{figure.Coordinates}
	if several {
		parts = rawList(figure.Coordinates)
	}
	if g.shape = geometryKinds[kind]; g.shape == "" || len(parts) == 0 {
		s.addGraphic(g, fmt.Errorf("its %q has no point, line or polygon", figure.Type))
		return
	}
	for i, coordinates := range parts {
		part := g.part(i, len(parts))
		if g.shape == scenario.Point {
			coordinates = slices.Concat([]byte("["), coordinates, []byte("]"))
		} else if rings := rawList(coordinates); g.shape == scenario.Area && len(rings) > 0 {
			coordinates = rings[0]
			s.dropCount(len(rings)-1, part.name+": its holes")
		}
		var err error
		part.points, err = lonLats(coordinates)
		s.addGraphic(part, err)
	}
}

// rawList returns the items of a JSON list, or none for anything else.
func rawList(data json.RawMessage) (items []json.RawMessage) {
	if json.Unmarshal(data, &items) != nil {
		return nil
	}
	return items
}

func lonLat(data json.RawMessage) (geo.LatLon, error) {
	var numbers []json.Number
	if json.Unmarshal(data, &numbers) != nil || len(numbers) < 2 {
		return geo.LatLon{}, fmt.Errorf("%.40s is not a longitude and a latitude", strings.Join(strings.Fields(string(data)), " "))
	}
	return degrees(string(numbers[0]), string(numbers[1]))
}

func degrees(longitude, latitude string) (geo.LatLon, error) {
	lon, badLon := strconv.ParseFloat(longitude, 64)
	lat, badLat := strconv.ParseFloat(latitude, 64)
	if badLon != nil || badLat != nil {
		return geo.LatLon{}, fmt.Errorf("%q and %q are not a longitude and a latitude", longitude, latitude)
	}
	return geo.LatLon{Lat: lat, Lon: lon}, nil
}

func lonLats(data json.RawMessage) (points []geo.LatLon, err error) {
	for _, item := range rawList(data) {
		at, err := lonLat(item)
		if err != nil {
			return nil, err
		}
		points = append(points, at)
	}
	return points, nil
}

func (s *Source) readKML(root *element) {
	s.Format, s.name = "KML", root.child("Document", "name").value()
	for _, placemark := range root.all("Placemark") {
		g := graphic{name: placemark.child("name").value()}
		for _, attr := range placemark.Attrs {
			if attr.Name.Local == "id" {
				g.Identity = attr.Value
			}
		}
		figures := slices.Concat(placemark.all("Polygon"), placemark.all("LineString"), placemark.all("Point"))
		if len(figures) == 0 {
			s.addGraphic(g, nil)
		}
		for i, figure := range figures {
			part := g.part(i, len(figures))
			part.shape = geometryKinds[strings.ToLower(figure.XMLName.Local)]
			s.dropCount(len(figure.all("innerBoundaryIs")), part.name+": its holes")
			var fault error
			for _, tuple := range strings.Fields(strings.ReplaceAll(cmp.Or(figure.child("outerBoundaryIs"), figure).text("coordinates"), ", ", ",")) {
				numbers := strings.Split(tuple+",", ",")
				at, err := degrees(numbers[0], numbers[1])
				part.points, fault = append(part.points, at), cmp.Or(fault, err)
			}
			s.addGraphic(part, fault)
		}
	}
	s.dropCount(len(root.all("GroundOverlay"))+len(root.all("NetworkLink")), "pictures and network links")
}
