package feature

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/format/internal/crs"
	"github.com/opfor/opfor/terrain/format/internal/input"
	"github.com/opfor/opfor/terrain/geo"
)

// object is any GeoJSON object: a collection, a feature or a geometry.
type object struct {
	Type string
	CRS  struct {
		Properties struct{ Name string }
	}
	Features    []object
	Properties  map[string]any
	Geometry    *object
	Geometries  []object
	Coordinates json.RawMessage
}

func (l *Layer) readGeoJSON(file input.File) error {
	text, err := file.ReadAll(input.File.OpenText)
	if err != nil {
		return err
	}
	// A file may hold one object, or a feature on each line.
	decoder := json.NewDecoder(bytes.NewReader(text))
	for count := 0; ; {
		var top object
		start := decoder.InputOffset()
		if err := decoder.Decode(&top); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return explainJSON(err, text, start)
		}
		system, err := namedSystem(top.CRS.Properties.Name)
		if err != nil {
			return convert(file, err)
		}
		if top.Type != "FeatureCollection" {
			top.Features = []object{top}
		}
		for _, o := range top.Features {
			count++
			shape, err := o.shape()
			if err == nil {
				err = l.addRecord(o.tags(), system, shape)
			}
			if err != nil {
				return convert(file, fmt.Errorf("feature %d: %w", count, err))
			}
		}
	}
}

func explainJSON(err error, text []byte, start int64) error {
	line := func(offset int64) int { return 1 + bytes.Count(text[:min(offset, int64(len(text)))], []byte("\n")) }
	var syntax *json.SyntaxError
	var mismatch *json.UnmarshalTypeError
	switch {
	case errors.As(err, &syntax):
		return input.LineError{Line: line(syntax.Offset), Err: fmt.Errorf("it is not valid JSON: %w", err)}
	case errors.As(err, &mismatch):
		return input.LineError{Line: line(start + mismatch.Offset), Err: fmt.Errorf("GeoJSON has no %s here", mismatch.Value)}
	}
	return err
}

var epsgName = regexp.MustCompile(`(?i)EPSG.*\b(\d+)$`)

// namedSystem reads the "crs" member, which today's GeoJSON has dropped but GDAL still writes.
func namedSystem(name string) (geo.CRS, error) {
	if name == "" || strings.HasSuffix(name, "CRS84") || strings.HasSuffix(name, "CRS83") {
		return geo.CRS{}, nil
	}
	if m := epsgName.FindStringSubmatch(name); m != nil {
		code, _ := strconv.Atoi(m[1])
		return crs.FromEPSG(code)
	}
	return geo.CRS{}, crs.Foreign{Name: strconv.Quote(name)}
}

func (o object) tags() tags {
	t := tags{}
	for _, key := range slices.Sorted(maps.Keys(o.Properties)) { // keys may differ only in case
		if value := o.Properties[key]; value != nil && value != "" {
			t[strings.ToLower(key)] = fmt.Sprint(value)
		}
	}
	return t
}

func (o object) shape() (orb.Geometry, error) {
	switch o.Type {
	case "Feature":
		if o.Geometry == nil {
			return nil, nil
		}
		return o.Geometry.shape()
	case "GeometryCollection":
		var all orb.Collection
		for _, member := range o.Geometries {
			shape, err := member.shape()
			if err != nil {
				return nil, err
			}
			all = append(all, parts(shape)...)
		}
		return all, nil
	case "Point":
		return coordinates[orb.Point](o)
	case "MultiPoint":
		return coordinates[orb.MultiPoint](o)
	case "LineString":
		return coordinates[orb.LineString](o)
	case "MultiLineString":
		return coordinates[orb.MultiLineString](o)
	case "Polygon":
		return coordinates[orb.Polygon](o)
	case "MultiPolygon":
		return coordinates[orb.MultiPolygon](o)
	}
	return nil, fmt.Errorf(`"type": %.30q is not a GeoJSON feature or geometry`, o.Type)
}

func coordinates[T orb.Geometry](o object) (orb.Geometry, error) {
	if len(bytes.Trim(o.Coordinates, "[] \t\r\n")) == 0 && o.Coordinates != nil {
		return nil, nil // an empty shape
	}
	var shape T
	if !wholePositions(o.Coordinates) || json.Unmarshal(o.Coordinates, &shape) != nil {
		return nil, fmt.Errorf("its coordinates are not those of a %s", o.Type)
	}
	return shape, nil
}

// wholePositions reports whether each innermost array has two numbers or more. The JSON decoder would take a missing one, or a
// null, for 0.
func wholePositions(coordinates []byte) bool {
	innermost, commas := false, 0
	for _, b := range coordinates {
		switch b {
		case '[':
			innermost, commas = true, 0
		case ',':
			commas++
		case 'n':
			if !innermost || commas < 2 {
				return false
			}
		case ']':
			if innermost && commas == 0 {
				return false
			}
			innermost = false
		}
	}
	return true
}

// Collection returns features as GeoJSON, with the attributes that Read understands.
func Collection(features []terrain.Feature) *geojson.FeatureCollection {
	collection := geojson.NewFeatureCollection()
	for _, f := range features {
		out := geojson.NewFeature(f.Geometry)
		out.Properties = geojson.Properties{
			"kind": f.Kind, "name": f.Name, "width": f.Width, "height": f.Height, "bridge": f.Bridge, "tunnel": f.Tunnel, "ford": f.Ford,
		}
		maps.DeleteFunc(out.Properties, func(_ string, value any) bool { return value == "" || value == 0.0 || value == false })
		if f.Kind == terrain.KindRoad {
			out.Properties["class"] = f.Class
		}
		collection.Append(out)
	}
	return collection
}
