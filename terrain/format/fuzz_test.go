package format_test

import (
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/opfor/opfor/terrain/format"
)

// fuzz loads a file of any contents, which must be refused or give sound ground. testdata/README tells of the seeds.
func fuzz(f *testing.F, name, seeds string) {
	paths, _ := filepath.Glob(filepath.Join("testdata", seeds))
	for _, path := range paths {
		if _, _, err := format.Load(files(path)); err != nil {
			f.Fatalf("the seed does not load: %v", err)
		}
		f.Add(read(f, path))
	}
	folder := f.TempDir()
	write(f, folder, "woods.dbf", read(f, "testdata/woods.dbf"))
	f.Fuzz(func(t *testing.T, contents []byte) {
		request := files(write(t, folder, name, contents))
		source, _, err := format.Load(around(request, 50.05, 11.05, 15e3))
		if err != nil {
			wantIn(t, err, folder)
		}
		for _, g := range source.Grids {
			if len(g.Heights) != g.Cols*g.Rows || !(slices.Max(g.Heights)-slices.Min(g.Heights) < 21e3) {
				t.Fatalf("got %+v", g)
			}
		}
		for _, feature := range source.Features {
			if b := feature.Geometry.Bound(); !(math.Abs(b.Left()-11) < 1 && math.Abs(b.Top()-50) < 1) {
				t.Fatalf("got %+v", feature)
			}
		}
	})
}

func FuzzGeoTIFF(f *testing.F)   { fuzz(f, "dem.tif", "*.tif") }
func FuzzDTED(f *testing.F)      { fuzz(f, "dem.dt0", "*.dt0") }
func FuzzEsri(f *testing.F)      { fuzz(f, "dem.asc", "*.asc") }
func FuzzOSMXML(f *testing.F)    { fuzz(f, "map.osm", "*.osm") }
func FuzzGeoJSON(f *testing.F)   { fuzz(f, "woods.geojson", "*.geojson") }
func FuzzShapefile(f *testing.F) { fuzz(f, "woods.shp", "*.shp") }
