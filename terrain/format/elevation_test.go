package format_test

import (
	"path/filepath"
	"testing"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/format"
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
				_, _, err := format.Load(files(path))
				wantIn(t, err, path+": it is compressed with LERC", "gdalwarp -t_srs EPSG:32611")
				path = followAdvice(t, err, "")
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
