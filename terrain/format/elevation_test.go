package format_test

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/format"
	"github.com/opfor/opfor/terrain/geo"
)

func TestReferenceFilesGiveGDALsHeights(t *testing.T) {
	for _, name := range []string{
		"bayreuth/N49E011.hgt.zip", "bayreuth/N50E011.hgt.zip", "bayreuth/dem-utm32n.tif", "tujunga/bigtujunga.tif",
		"formats/craterlake-elev-16bit-30m.tif", "formats/n00_e006_3arc_v2.dt1", "formats/n43.dt0", "formats/n55_w003_zone2.dt1.gz",
		"spearfish/dem_wgs84_utm13n.tif",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ground, _ := open(t, files(data(t, name)))
			wantHeights(t, ground, gdalSamples(t, data(t, name)), 0.1)
		})
	}
}

func TestEveryEncodingGivesGDALsHeights(t *testing.T) {
	t.Parallel()
	samples := gdalSamples(t, data(t, "encodings/f32_lerc.tif")) // they all hold the same heights
	paths, _ := filepath.Glob(filepath.Join(data(t, "encodings"), "*.tif"))
	for _, path := range append(paths, data(t, "encodings/esri.asc")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			if filepath.Base(path) == "f32_lerc.tif" {
				path = followAdvice(t, refusal(t, files(path), path+": it is compressed with LERC", "gdalwarp -t_srs EPSG:32611"), "")
			}
			ground, _ := open(t, files(path))
			wantHeights(t, ground, samples, 0.1)
		})
	}
}

func BenchmarkLoad(b *testing.B) {
	bayreuth := files(data(b, "bayreuth/N49E011.hgt.zip"), data(b, "bayreuth/N50E011.hgt.zip"), data(b, "bayreuth/north-bayreuth.osm.pbf"))
	for _, c := range []struct {
		name    string
		request format.Request
	}{
		{"Bayreuth20km", around(bayreuth, 50.01, 11.55, 20e3)},
		{"BayreuthWhole", bayreuth},
		{"BayreuthFolder", files(data(b, "bayreuth"))},
		{"Tujunga", files(data(b, "tujunga"))},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				source, _, err := format.Load(c.request)
				must(b, err)
				_, err = terrain.New(source)
				must(b, err)
			}
		})
	}
}

func TestOtherTIFFLayoutsGiveGDALsHeights(t *testing.T) {
	t.Parallel()
	source := data(t, "encodings/i16_bigtiff.tif")
	samples := gdalSamples(t, source)
	for name, options := range map[string]string{
		"plain":                "",
		"one strip":            "-co BLOCKYSIZE=203 -co COMPRESS=LZW",
		"32-bit differences":   "-ot Int32 -co COMPRESS=ZSTD -co PREDICTOR=2 -co ENDIANNESS=BIG -co BIGTIFF=YES",
		"float differences":    "-ot Float32 -co COMPRESS=DEFLATE -co PREDICTOR=2 -co TILED=YES -co BLOCKXSIZE=48 -co BLOCKYSIZE=32",
		"doubles, predicted":   "-ot Float64 -co COMPRESS=LZW -co PREDICTOR=3",
		"two bands":            "-b 1 -b mask -co COMPRESS=DEFLATE -co PREDICTOR=2",
		"two planes":           "-b 1 -b mask -co INTERLEAVE=BAND -co TILED=YES -co COMPRESS=PACKBITS",
		"NAD83":                "-a_srs EPSG:26911",
		"NAD83(2011), NAVD88":  "-a_srs EPSG:6340+5703",
		"zone spelt out":       "-a_srs '+proj=tmerc +lon_0=-117 +k=0.9996 +x_0=500000 +datum=WGS84'",
		"heights in feet":      "-ot Float32 -scale 0 0.3048 0 1 -a_srs EPSG:26911+8228",
		"Esri's GeoTIFF habit": "-co GEOTIFF_KEYS_FLAVOR=ESRI_PE",
	} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			gdal(t, folder, "gdal_translate -q %s '%s' dem.tif", options, source)
			ground, _ := open(t, files(folder))
			wantHeights(t, ground, samples, 0.01)
		})
	}
}

func TestEveryHemisphereGivesGDALsHeights(t *testing.T) {
	source := data(t, "encodings/i16_bigtiff.tif")
	for name, place := range map[string]string{
		"south.tif":        "-a_srs EPSG:32756 -a_ullr 300000 6260000 309030 6253910",
		"etrs89.asc":       "-a_srs EPSG:25832 -a_ullr 300000 6260000 309030 6253910",
		"antimeridian.tif": "-a_srs EPSG:4326 -a_ullr 179.95 -16.8 180.05 -16.87",
		"zone60.tif":       "-a_srs EPSG:32760 -a_ullr 815000 8140000 824030 8133910",
		"s35_w071.dt0":     "-a_srs EPSG:4326 -outsize 121 121 -a_ullr -71.004166666667 -33.995833333333 -69.995833333333 -35.004166666667 -scale 0 1 -1500 -1499",
		"S17W180.hgt":      "-a_srs EPSG:4326 -outsize 1201 1201 -a_ullr -180.000416666667 -15.999583333333 -178.999583333333 -17.000416666667 -scale 0 1 -1500 -1499",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), name)
			gdal(t, ".", "gdal_translate -q %s '%s' '%s'", place, source, path)
			ground, _ := open(t, files(path))
			wantHeights(t, ground, gdalSamples(t, path), 0.1)
		})
	}
}

func TestOneSecondSRTMIsPlacedByItsName(t *testing.T) {
	t.Parallel()
	const side = 3601
	tile := make([]byte, 2*side*side)
	binary.BigEndian.PutUint16(tile[2*(side*900+1800):], 1234) // 15′ from the north edge, 30′ from the west
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = w.Write(tile)
	must(t, w.Close())
	ground, _ := open(t, around(files(write(t, t.TempDir(), "s03w060.SRTMGL1.HGT.gz", packed.Bytes())), -2.25, -59.5, 1000))
	wantHeights(t, ground, []sample{{geo.LatLon{Lat: -2.25, Lon: -59.5}, 1234}, {geo.LatLon{Lat: -2.25, Lon: -59.5 + 0.5/3600}, 617}}, 0.01)
}

func TestEsriGridReadsAsWindowsSavesIt(t *testing.T) {
	const grid = "ncols 3\nnrows 2\nxllcorner 10.995\nyllcorner 49.995\ncellsize 0.01\n1.5 2 3\n4 5 6\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(grid)
	for name, text := range map[string]string{
		"plain.asc":   grid,
		"WINDOWS.ASC": "\ufeff" + strings.ToUpper(strings.ReplaceAll(grid, "\n", "\r\n")),
		"german.asc":  strings.ReplaceAll(grid, ".", ","),
		"utf16.txt":   utf16,
		"rewrap.asc":  strings.TrimSpace(strings.Replace(grid, "3\n4 5", "\n\n3\t4\n5", 1)),
	} {
		source, notes, err := format.Load(files(write(t, t.TempDir(), name, text)))
		must(t, err)
		if g := source.Grids[0]; !slices.Equal(g.Heights, []float32{4, 5, 6, 1.5, 2, 3}) || geo.Distance(g.Origin, r2.Vec{X: 11, Y: 50}) > 1e-9 {
			t.Errorf("%s: got %+v", name, g)
		}
		wantIn(t, notes, "taken as degrees on WGS84")
	}
}

func TestVoidsAreFilledAndReported(t *testing.T) {
	// The counts are gdalinfo's. The first file declares no value for its voids.
	for name, want := range map[string]string{"craterlake-elev-16bit-30m.tif": "filled 39489 voids", "n00_e006_3arc_v2.dt1": "filled 4072 voids"} {
		source, notes, err := format.Load(files(data(t, "formats/"+name)))
		must(t, err)
		wantIn(t, notes, name, want)
		if heights := source.Grids[0].Heights; !(slices.Min(heights) > -100 && slices.Max(heights) < 2600) {
			t.Errorf("%s: heights run from %g to %g", name, slices.Min(heights), slices.Max(heights))
		}
	}
}

func TestVoidInAHillsideFollowsTheSlope(t *testing.T) {
	slope := func(lat, lon float64) float64 { return 500 + 2000*(lat-50) + 1000*(lon-11) }
	ground, _ := open(t, files(esri(t, t.TempDir(), "hill.asc", 50, 11, 0.001, 101, 101, func(lat, lon float64) float64 {
		if math.Hypot(lat-50.05, lon-11.05) < 0.02 {
			return -1000
		}
		return slope(lat, lon)
	})))
	for lat := 50.03; lat < 50.07; lat += 0.003 {
		wantHeights(t, ground, []sample{{geo.LatLon{Lat: lat, Lon: 11.045}, slope(lat, 11.045)}}, 2) // of some 90 m across the void
	}
}

func TestVoidAroundACraterStaysAtTheRim(t *testing.T) {
	ground, _ := open(t, files(esri(t, t.TempDir(), "crater.asc", 50, 11, 0.001, 150, 150, func(lat, lon float64) float64 {
		if share := math.Hypot(lat-50.07, lon-11.08) / 0.04; share <= 1 {
			return 1000 + 500*share
		}
		return -1000
	})))
	for _, lat := range []float64{50.001, 50.02, 50.12, 50.148} {
		wantHeights(t, ground, []sample{{geo.LatLon{Lat: lat, Lon: 11.08}, 1500}}, 15) // the rim's own posts are up to 12 m lower
	}
}
