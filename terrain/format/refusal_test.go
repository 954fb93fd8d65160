package format_test

import (
	"bytes"
	"encoding/binary"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/format"
)

// refusal returns the text of the error that a request must get.
func refusal(t *testing.T, request format.Request, wants ...string) string {
	t.Helper()
	_, _, err := format.Load(request)
	if err == nil {
		t.Fatalf("%+v loads; want an error with %q", request, wants)
	}
	wantIn(t, err, wants...)
	return err.Error()
}

func TestNAD27IsRefusedWithCommandsThatConvertIt(t *testing.T) {
	t.Parallel()
	dem := followAdvice(t, refusal(t, files(data(t, "spearfish/sfdem.tif")), "NAD27", "gdalwarp -t_srs EPSG:32613"), "")
	roads := followAdvice(t, refusal(t, files(data(t, "spearfish/roads.shp")), "NAD_1927", "ogr2ogr -t_srs EPSG:4326"), "")
	ground, _ := open(t, files(dem, roads))
	wantHeights(t, ground, gdalSamples(t, dem), 0.1)
	if got, want := len(features(t, files(roads))), len(features(t, files(data(t, "spearfish/roads_wgs84.geojson")))); got != want || got < 800 {
		t.Errorf("got %d roads, want %d", got, want)
	}
}

func TestForeignRastersAreRefusedWithCommandsThatConvertThem(t *testing.T) {
	source := data(t, "encodings/i16_bigtiff.tif")
	for _, c := range []struct{ make, file, want string }{
		{"gdalwarp -t_srs EPSG:3857 $S dem.tif", "dem.tif", "EPSG:3857"},
		{"gdalwarp -t_srs EPSG:2229 $S dem.tif; gzip dem.tif", "dem.tif.gz", "not the metre"},
		{"gdalwarp -t_srs '+proj=laea +lat_0=34 +lon_0=-118 +datum=WGS84' $S \"Ann's dem.tif\"", "Ann's dem.tif", "projection of its own"},
		{"gdalwarp -t_srs EPSG:3310 $S a.tif; gdal_translate a.tif dem.asc", "dem.asc", "California"},
		{"gdalwarp -t_srs EPSG:4979 $S dem.tif", "dem.tif", "above the ellipsoid"},
		{"gdal_translate -co COMPRESS=LZMA $S dem.tif", "dem.tif", "LZMA"},
		{"gdal_translate -co NBITS=12 -ot UInt16 -a_nodata none $S dem.tif", "dem.tif", "12 bits"},
		{"gdal_translate -a_ullr 388313 3795827 397343 3801917 $S dem.tif", "dem.tif", "north to south"},
		{"gdal_translate $S dem.asc; rm dem.prj", "dem.asc", "dem.prj is not beside it"},
		{"gdal_translate -co PROFILE=BASELINE -co TFW=YES $S dem.tif", "dem.tif", "does not say what coordinate system"},
	} {
		t.Run(c.want, func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			gdal(t, folder, "S='%s'; %s", source, c.make)
			converted := followAdvice(t, refusal(t, files(filepath.Join(folder, c.file)), c.file+": ", c.want), "32611")
			ground, _ := open(t, files(converted))
			if height := ground.Height(at(ground, 34.325, -118.165)); height < 900 || height > 1800 {
				t.Errorf("the converted file has %g m in the San Gabriel Mountains", height)
			}
		})
	}
}

func TestTruncatedFilesAreNamedAsCutShort(t *testing.T) {
	t.Parallel()
	for _, name := range []string{
		"bayreuth/N49E011.hgt.zip", "bayreuth/north-bayreuth.osm.pbf", "bayreuth/north-bayreuth.osm.gz", "encodings/esri.asc",
		"encodings/f32_cog_deflate_pred3.tif", "encodings/i16_bigtiff.tif", "formats/n43.dt0", "formats/n55_w003_zone2.dt1.gz",
		"spearfish/roads_wgs84.geojson",
	} {
		whole := read(t, data(t, name))
		for _, keep := range []int{200, len(whole) / 3, len(whole) - 30} {
			folder := t.TempDir()
			write(t, folder, "esri.prj", read(t, data(t, "encodings/esri.prj")))
			path := write(t, folder, filepath.Base(name), whole[:keep])
			refusal(t, files(path), path, "cut short")
		}
	}
}

func TestDamagedFilesAreRefused(t *testing.T) {
	t.Parallel()
	for _, name := range []string{
		"bayreuth/N49E011.hgt.zip", "bayreuth/north-bayreuth.osm.pbf", "encodings/f64_deflate.tif", "formats/n43.dt0", "formats/n55_w003_zone2.dt1.gz",
	} {
		contents := read(t, data(t, name))
		copy(contents[len(contents)/2:], "scratch")
		path := write(t, t.TempDir(), filepath.Base(name), contents)
		refusal(t, files(path), path, "again")
	}
}

func TestBadFilesAreNamedWithTheirCause(t *testing.T) {
	const header = "ncols 2\nnrows 2\nxllcorner 11\nyllcorner 50\ncellsize 0.01\n"
	point := func(coordinates string) string { return `{"type": "Point", "coordinates": ` + coordinates + `}` }
	for _, c := range []struct{ name, contents, want string }{
		{"dem.tif", "", "empty"},
		{"dem.tif", "Dear Sir, please find the heights attached.", "not the GeoTIFF file that its name says"},
		{"N50E011.hgt", "II*\x00\x08\x00\x00\x00", "named as SRTM but holds GeoTIFF"},
		{"N50E011.hgt.zip", "<!DOCTYPE html><title>Log in</title>", "holds a web page"},
		{"N50E011.hgt", strings.Repeat("\x01", 1000), "it has 1000 bytes"},
		{"hill.hgt", strings.Repeat("\x01", 2*1201*1201), "placed by its name"},
		{"N95E011.hgt", strings.Repeat("\x01", 2*1201*1201), "cannot be geographic"},
		{"map.osm.pbf", `<?xml version="1.0"?><osm version="0.6"></osm>`, "named as OSM PBF but holds OSM XML"},
		{"orders.docx", "anything", "not a terrain file"},
		{"dem.asc", header + "1 2\n3 x\n", `dem.asc:7: "x" is not a number`},
		{"dem.asc", header + "1 2\n3 4\n5 6\n", "dem.asc:8: it has more heights"},
		{"dem.asc", "ncols 2\nnrows 2\n1 2 3 4", "needs xllcorner"},
		{"dem.asc", header + "-9999 -9999 -9999 -9999", "every post is a void"},
		{"map.osm", "<osm>\n<node id='1' lat='north' lon='1'/></osm>", `map.osm:2: lat="north" is not in degrees`},
		{"map.osm", "<osm>\n\n<node id=1/></osm>", "map.osm:3: "},
		{"a.geojson", "{\"type\": \"FeatureCollection\",\n\"features\": [,]}", "a.geojson:2: it is not valid JSON"},
		{"a.geojson", "{\"type\": \"FeatureCollection\",\n\"features\": 7}", "a.geojson:2: GeoJSON has no number here"},
		{"a.geojson", `{"type": "Topology"}`, "not a GeoJSON feature"},
		{"a.geojson", point("[11, 50]"), "give the layer a kind"},
		{"a.geojson", point("[[11, 50]]"), "not those of a Point"},
		{"a.geojson", point("[11, null]"), "not those of a Point"},
		{"a.geojson", point("[11]"), "not those of a Point"},
		{"a.geojson", point("[34, -118]"), "longitude comes first"},
		{"a.geojson", point("[682740, 5541740]"), "ogr2ogr -s_srs EPSG:CODE"},
		{"a.geojson", `{"type": "Feature", "properties": {"kind": "road", "class": "mian"}, "geometry": ` + point("[11, 50]") + "}", `feature 1: no road class "mian"`},
	} {
		path := write(t, t.TempDir(), c.name, c.contents)
		refusal(t, files(path), path, c.want)
	}
}

func TestEveryBadFileIsReportedAtOnce(t *testing.T) {
	folder := t.TempDir()
	dem := esri(t, t.TempDir(), "dem.asc", 50, 11, 0.01, 5, 5, level(1))
	write(t, folder, "a.tif", "no")
	roads := write(t, t.TempDir(), "roads.geojson", `{"type": "LineString", "coordinates": [[11, 50], [11.1, 50]]}`)
	err := refusal(t, format.Request{
		Elevation: []string{folder, "absent.dt1", roads, t.TempDir()},
		Features:  []format.Layer{{Path: folder}, {Path: dem}},
	}, "a.tif: it is not", "absent.dt1: no such file", "list it under features", "list it under elevation", "holds no terrain files")
	if lines := strings.Count(err, "\n") + 1; lines != 5 {
		t.Errorf("got %d lines, want one for each of 5 problems:\n%v", lines, err)
	}
}

func TestPlayAreaOffTheDataIsRefused(t *testing.T) {
	dem := files(esri(t, t.TempDir(), "dem.asc", 50, 11, 0.01, 5, 5, level(1)))
	refusal(t, around(dem, 11.02, 50.02, 1000), "dem.asc: no elevation data around 11.02", "covers 50.000, 11.000 to 50.040, 11.040", "look swapped")
	refusal(t, around(dem, 50, 11, 2*terrain.MaxSize), "3000 by 3000 km")
}

func TestOversizeClaimsAreRefusedBeforeMemoryIsTaken(t *testing.T) {
	folder := t.TempDir()
	gdal(t, folder, "gdal_create -outsize 30000 30000 -ot Int16 -a_srs EPSG:32632 -a_ullr 600000 5600000 630000 5570000 "+
		"-co TILED=YES -co BLOCKXSIZE=2048 -co BLOCKYSIZE=2048 -co SPARSE_OK=YES sparse.tif")
	sparse := filepath.Join(folder, "sparse.tif")
	claim := func(name string, width uint32) string {
		const widthTag = "\x00\x01\x03\x00\x01\x00\x00\x00"
		tiff := read(t, sparse)
		entry := tiff[bytes.Index(tiff, []byte(widthTag)):]
		entry[2] = 4 // 32 bits
		binary.LittleEndian.PutUint32(entry[8:], width)
		return write(t, folder, name, tiff)
	}
	const place = "xllcorner 0\nyllcorner 0\ncellsize 0.00001\n1 2 3"
	for path, want := range map[string]string{
		sparse:                     "holds 900 million posts, and the limit is 400 million",
		claim("wide.tif", 4e9):     "claims 4000000000 by 30000 posts, and the limit is 1048576",
		claim("unbacked.tif", 1e6): "lists 225 of their",
		write(t, folder, "wide.asc", "ncols 2000000000\nnrows 2000000000\n"+place): "the limit is 1048576",
		write(t, folder, "empty.asc", "ncols 19000\nnrows 19000\n"+place):          "cut short",
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		refusal(t, files(path), path, want)
		runtime.ReadMemStats(&after)
		if taken := after.TotalAlloc - before.TotalAlloc; taken > 5<<20 {
			t.Errorf("%s: took %d bytes", path, taken)
		}
	}
	refusal(t, files(sparse), "gdalwarp -tr 3 3 -r average")
}

func TestFolderOfMixedFilesJustOpens(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	esri(t, folder, "heights/dem.asc", 50, 11, 0.01, 5, 5, level(7))
	write(t, folder, "heights/._dem.asc", "\x00\x05\x16\x07")
	write(t, folder, "heights/dem.asc.aux.xml", "<PAMDataset/>")
	write(t, folder, "README.txt", "Terrain for the exercise")
	write(t, folder, "manifest.json", `{"files": 3}`)
	write(t, folder, "fences.geojson", `{"type": "LineString", "coordinates": [[11, 50], [11.1, 50]]}`)
	gdal(t, folder, "gdal_create -outsize 8 8 -bands 3 -a_srs EPSG:3857 -a_ullr 0 8 8 0 photo.tif; gdaldem hillshade -q heights/dem.asc shade.tif")
	ground, notes := open(t, files(folder))
	wantIn(t, notes, "photo.tif: it is a picture", "shade.tif: it is a picture", "fences.geojson: neither")
	if got := ground.Height(at(ground, 50.02, 11.02)); got != 7 {
		t.Errorf("got %g m, want 7", got)
	}
	refusal(t, files(filepath.Join(folder, "photo.tif")), "it is a picture")
}
