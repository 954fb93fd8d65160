package format_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/format"
	"github.com/opfor/opfor/terrain/generate"
	"github.com/opfor/opfor/terrain/geo"
)

func features(t *testing.T, request format.Request) []terrain.Feature {
	t.Helper()
	source, _, err := format.Load(request)
	must(t, err)
	return source.Features
}

// asNumbers lets shapes be compared within a tolerance, which their own Equal methods do not.
var asNumbers = cmp.Transformer("numbers", func(shape orb.Geometry) (numbers any) {
	text, _ := json.Marshal(shape)
	_ = json.Unmarshal(text, &numbers)
	return numbers
})

func wantSame(t *testing.T, got, want []terrain.Feature, degrees float64) {
	t.Helper()
	if len(got) != len(want) || len(want) == 0 {
		t.Fatalf("got %d features, want %d", len(got), len(want))
	}
	for i := range want {
		a, b := got[i], want[i]
		if a.Geometry, b.Geometry = nil, nil; a == b && orb.Equal(got[i].Geometry, want[i].Geometry) {
			continue
		}
		if diff := cmp.Diff(want[i], got[i], cmpopts.EquateApprox(0, degrees), asNumbers); diff != "" {
			t.Fatalf("feature %d (-want +got):\n%s", i, diff)
		}
	}
}

func TestOSMAgreesWithGDAL(t *testing.T) {
	t.Parallel()
	path := data(t, "bayreuth/north-bayreuth.osm.pbf")
	all := features(t, files(path))
	for _, c := range []struct {
		query string
		match func(terrain.Feature) bool
	}{
		{"Area(geometry)) from multipolygons where natural = 'water'", func(f terrain.Feature) bool { return f.Kind == terrain.KindLake }},
		{"Area(geometry)) from multipolygons where natural = 'wood' or landuse = 'forest'", func(f terrain.Feature) bool { return f.Kind == terrain.KindWood }},
		{"Area(geometry)) from multipolygons where building not in ('roof', 'no')", func(f terrain.Feature) bool { return f.Kind == terrain.KindBuilding }},
		{"Length(geometry)) from lines where highway in ('motorway', 'motorway_link', 'trunk', 'trunk_link')",
			func(f terrain.Feature) bool { return f.Kind == terrain.KindRoad && f.Class == terrain.Highway }},
		{"Length(geometry)) from lines where highway is not null and hstore_get_value(other_tags, 'bridge') != 'no'", func(f terrain.Feature) bool { return f.Bridge }},
	} {
		out := strings.Fields(gdal(t, t.TempDir(), `ogrinfo -q -dialect sqlite -sql "select sum(ST_%s" '%s'`, c.query, path))
		want, err := strconv.ParseFloat(out[len(out)-1], 64)
		must(t, err)
		var got float64
		for _, f := range all {
			if c.match(f) && f.Geometry.Dimensions() == 2 {
				got += planar.Area(f.Geometry)
			} else if c.match(f) {
				got += planar.Length(f.Geometry)
			}
		}
		// GDAL loses the clearings of two woods, whose relations reach outside the extract.
		if math.Abs(got/want-1) > 0.005 {
			t.Errorf("%s: got %g, want %g", c.query, got, want)
		}
	}
}

func TestOSMIsTheSameAsPBFAsXMLAndAsBothAtOnce(t *testing.T) {
	t.Parallel()
	pbf, xml := data(t, "bayreuth/north-bayreuth.osm.pbf"), data(t, "bayreuth/north-bayreuth.osm.gz")
	want := features(t, files(pbf))
	wantSame(t, features(t, files(xml)), want, 0)
	wantSame(t, features(t, files(pbf, pbf)), want, 0)
}

func TestKindPicksFromOSM(t *testing.T) {
	got := features(t, format.Request{Features: []format.Layer{{Path: data(t, "bayreuth/north-bayreuth.osm.pbf"), Kind: new(terrain.KindLake)}}})
	if len(got) != 144 { // as ogrinfo counts natural=water
		t.Errorf("got %d features", len(got))
	}
}

const square = `{"type": "Polygon", "coordinates": [[[11, 50], [11, 50.1], [11.1, 50.1], [11.1, 50], [11, 50]],
	[[11.04, 50.04], [11.06, 50.04], [11.06, 50.06], [11.04, 50.04]]]}`

const line = `{"type": "LineString", "coordinates": [[11, 50, 300], [11.1, 50.1, 310]]}`

func record(properties, geometry string) string {
	return fmt.Sprintf(`{"type": "Feature", "properties": {%s}, "geometry": %s}`, properties, geometry)
}

func TestAttributesSayWhatAFeatureIs(t *testing.T) {
	for properties, want := range map[string]terrain.Feature{
		`"kind": "Road", "class": "main", "bridge": true, "name": "B 85"`: {Class: terrain.Main, Bridge: true, Name: "B 85"},
		`"kind": "road"`: {Class: terrain.Minor},
		`"HIGHWAY": "Motorway", "bridge": "viaduct", "width": "24,5 m"`: {Class: terrain.Highway, Bridge: true, Width: 24.5},
		`"highway": "track", "ford": "yes", "waterway": null`:           {Class: terrain.Track, Ford: true},
		`"highway": "service", "tunnel": "building_passage"`:            {Class: terrain.Minor},
		`"highway": "path", "other_tags": "\"tunnel\"=>\"yes\""`:        {Class: terrain.Path, Tunnel: true},
		`"fclass": "secondary", "bridge": "F", "tunnel": "T"`:           {Class: terrain.Main, Tunnel: true},
		`"F_CODE": "AP010"`:                            {Class: terrain.Track},
		`"waterway": "stream", "tunnel": "culvert"`:    {Kind: terrain.KindRiver, Width: 2, Tunnel: true},
		`"waterway": "river", "width": "wide"`:         {Kind: terrain.KindRiver},
		`"natural": "scrub", "landuse": "forest"`:      {Kind: terrain.KindWood},
		`"natural": "wetland"`:                         {Kind: terrain.KindMarsh},
		`"building": "church", "height": "100 ft"`:     {Kind: terrain.KindBuilding, Height: 30.48},
		`"building": "yes", "building:levels": 4`:      {Kind: terrain.KindBuilding, Height: 12},
		`"place": "village", "name": "Neudrossenfeld"`: {Kind: terrain.KindPlace, Name: "Neudrossenfeld"},
	} {
		want.Geometry = orb.LineString{{11, 50}, {11.1, 50.1}}
		text := record(properties, line) + "\n" + record(`"highway": "proposed"`, line) + "\n" + record(properties, "null")
		wantSame(t, features(t, files(write(t, t.TempDir(), "layer.geojson", text))), []terrain.Feature{want}, 1e-9)
	}
}

func TestLayerWithNoTellingAttributesTakesItsKindFromTheRequestOrElseItsName(t *testing.T) {
	folder := t.TempDir()
	path := write(t, folder, "Lake_District_Roads_UTM30N.geojson", record(`"type": "primary"`, line))
	source, notes, err := format.Load(files(path))
	must(t, err)
	wantIn(t, notes, `as kind "road", from the file's name`)
	want := terrain.Feature{Class: terrain.Main, Geometry: orb.LineString{{11, 50}, {11.1, 50.1}}}
	wantSame(t, source.Features, []terrain.Feature{want}, 0)

	want.Kind, want.Class = terrain.KindRiver, 0
	wantSame(t, features(t, format.Request{Features: []format.Layer{{Path: folder}, {Path: path, Kind: &want.Kind}}}), []terrain.Feature{want}, 0)
	refusal(t, files(write(t, folder, "road_signs.geojson", line)), "give the layer a kind")
}

func TestShapefilesAndProjectedGeoJSONMatchTheirSource(t *testing.T) {
	for name, text := range map[string]string{
		"polygons": record(`"kind": "wood", "name": "Fürstenwald", "height": 18`, square),
		"lines":    record(`"kind": "road", "class": "track", "bridge": true`, line),
		"points":   record(`"kind": "ford"`, `{"type": "MultiPoint", "coordinates": [[11, 50], [11.1, 50]]}`),
		"point":    record(`"kind": "place", "name": "Hölle"`, `{"type": "Point", "coordinates": [11, 50]}`),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			want := features(t, files(write(t, folder, "in.geojson", text)))
			gdal(t, folder, "ogr2ogr -t_srs EPSG:25832 utm.shp in.geojson; ogr2ogr -t_srs EPSG:32632 utm.geojson in.geojson;"+
				"ogr2ogr -lco ENCODING=UTF-8 bare.shp in.geojson; rm bare.prj; mv bare.dbf BARE.DBF")
			var archive bytes.Buffer
			w := zip.NewWriter(&archive)
			for _, name := range []string{"utm.shp", "utm.dbf", "utm.prj"} {
				member, _ := w.Create("layer/" + name)
				_, _ = member.Write(read(t, filepath.Join(folder, name)))
			}
			must(t, w.Close())
			write(t, folder, "utm.zip", archive.Bytes())
			for _, file := range []string{"utm.shp", "utm.geojson", "bare.shp", "utm.zip"} {
				wantSame(t, features(t, files(filepath.Join(folder, file))), want, 1e-8)
			}

			shp := filepath.Join(folder, "utm.shp")
			must(t, os.Remove(filepath.Join(folder, "utm.prj")))
			wantSame(t, features(t, files(followAdvice(t, refusal(t, files(shp), "utm.prj is not beside it"), "25832"))), want, 1e-6)
			for _, part := range []string{"BARE.DBF", "bare.shp"} {
				whole := read(t, filepath.Join(folder, part))
				write(t, folder, part, whole[:len(whole)-9])
				refusal(t, files(filepath.Join(folder, "bare.shp")), part+": the file is cut short")
			}
		})
	}
}

func TestFeaturesAreCutToThePlayAreaAcrossTheAntimeridian(t *testing.T) {
	folder := t.TempDir()
	esri(t, folder, "dem.asc", -17, 179.5, 0.1, 11, 11, level(5))
	write(t, folder, "layer.geojson", record(`"kind": "road"`, `{"type": "LineString", "coordinates": [[170, -16.5], [-170, -16.5]]}`)+
		record(`"kind": "wood"`, `{"type": "Polygon", "coordinates": [[[-180, -16.49], [-179, -16.49], [-179, -16], [-180, -16]]]}`)+
		record(`"kind": "lake"`, square))
	ground, _ := open(t, around(files(folder), -16.5, 179.99, 10e3))
	for want, p := range map[terrain.Surface]geo.LatLon{terrain.Road: {Lat: -16.5, Lon: -179.995}, terrain.Wood: {Lat: -16.48, Lon: -179.99}, terrain.Open: {Lat: -16.48, Lon: 179.99}} {
		if got := ground.Ground(ground.Map().Project(p)).Surface; got != want {
			t.Errorf("at %v: got %v, want %v", p, got, want)
		}
	}
	for _, f := range ground.Source().Features {
		if b := f.Geometry.Bound(); b.Left() < 179.9 || b.Right() > 180.1 {
			t.Errorf("a %v spans %v", f.Kind, b)
		}
	}
}

func TestExportIsReadByGDALAndLoadsBackToTheSameGround(t *testing.T) {
	generated, err := generate.Country(generate.Options{Center: geo.LatLon{Lat: -34.9, Lon: 138.5}, Size: 8e3, Seed: 3, Coast: true})
	must(t, err)
	t.Run("generated", func(t *testing.T) { checkExport(t, generated, "elevation.tif") })
	t.Run("Bayreuth", func(t *testing.T) {
		request := files(data(t, "bayreuth/N50E011.hgt.zip"), data(t, "bayreuth/dem-utm32n.tif"), data(t, "bayreuth/north-bayreuth.osm.pbf"))
		source, _, err := format.Load(around(request, 50.01, 11.55, 25e3))
		must(t, err)
		checkExport(t, source, "elevation-1.tif")
	})
}

func checkExport(t *testing.T, source terrain.Source, finest string) {
	t.Parallel()
	played, err := terrain.New(source)
	must(t, err)
	folder := filepath.Join(t.TempDir(), "ground")
	_, err = format.Export(source, folder)
	must(t, err)
	if _, err := format.Export(source, folder); err == nil {
		t.Error("a second export went into the same folder")
	}

	request := files(folder)
	request.Origin, request.Bounds = source.Origin, source.Bounds
	loaded, _ := open(t, request)
	for i := range 200 * 200 {
		p := source.Bounds.Min
		p.X += source.Bounds.Size().X * (float64(i%200) + 0.5) / 200
		p.Y += source.Bounds.Size().Y * (float64(i/200) + 0.5) / 200
		if got, want := loaded.Ground(p), played.Ground(p); got.Surface != want.Surface || math.Abs(got.Height-want.Height) > 0.01 {
			t.Fatalf("at %v: got %+v, want %+v", p, got, want)
		}
	}
	wantHeights(t, played, gdalSamples(t, filepath.Join(folder, finest)), 0.01)
	wantIn(t, gdal(t, folder, "ogrinfo -so -al features.geojson"), fmt.Sprintf("Feature Count: %d\n", len(source.Features)), "kind: String")
}

func TestCoastlineBecomesSeaOnTheGround(t *testing.T) {
	ground, _ := open(t, files("testdata/hill.asc", "testdata/coast.osm"))
	for lon, want := range map[float64]terrain.Surface{11.06: terrain.Wood, 11.08: terrain.Water} {
		if got := ground.Ground(at(ground, 50.04, lon)).Surface; got != want {
			t.Errorf("at %g° E: got %v, want %v", lon, got, want)
		}
	}
}
