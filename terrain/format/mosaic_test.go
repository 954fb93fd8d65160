package format_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/format"
	"github.com/opfor/opfor/terrain/geo"
)

// ramp is a plane, which bilinear heights follow exactly. It carries on across the antimeridian.
func ramp(lat, lon float64) float64 { return 10*lat + 5*math.Mod(lon+360, 360) }

// wantRamp walks between two positions in steps of well under a post.
func wantRamp(t *testing.T, ground *terrain.Terrain, from, to geo.LatLon) {
	t.Helper()
	var samples []sample
	for share := 0.0; share <= 1; share += 0.001 {
		p := geo.LatLon{Lat: from.Lat + share*(to.Lat-from.Lat), Lon: from.Lon + share*(to.Lon-from.Lon)}
		samples = append(samples, sample{p, ramp(p.Lat, p.Lon)})
	}
	wantHeights(t, ground, samples, 0.01)
}

func TestOnlyThePlayAreaIsLoadedFromTilesThatMeet(t *testing.T) {
	t.Parallel()
	tiles := []string{data(t, "bayreuth/N49E011.hgt.zip"), data(t, "bayreuth/N50E011.hgt.zip")}
	ground, _ := open(t, around(files(append(tiles, data(t, "tujunga"), data(t, "formats"))...), 50, 11.55, 30e3))
	grids := ground.Source().Grids
	if len(grids) != 1 || grids[0].Cols > 530 || grids[0].Rows > 340 { // 30 km is 503 by 324 posts
		t.Fatalf("got %d grids, the first of %d by %d posts", len(grids), grids[0].Cols, grids[0].Rows)
	}
	for _, tile := range tiles {
		for _, s := range gdalSamples(t, tile) {
			if ground.Bounds().Contains(ground.Map().Project(s.LatLon)) {
				wantHeights(t, ground, []sample{s}, 0.1)
			}
		}
	}
}

func TestPartOfAFileHasTheWholeFilesHeights(t *testing.T) {
	for _, name := range []string{"encodings/i16_deflate_pred2_tiled_bigendian.tif", "encodings/i16_packbits.tif", "encodings/esri.asc", "formats/n43.dt0"} {
		whole, _ := open(t, files(data(t, name)))
		middle := whole.Map().Unproject(geo.Lerp(whole.Bounds().Min, whole.Bounds().Max, 0.7))
		part, _ := open(t, around(files(data(t, name)), middle.Lat, middle.Lon, 1500))
		for _, corner := range part.Bounds().Vertices() {
			p := part.Map().Unproject(corner)
			wantHeights(t, part, []sample{{p, whole.Height(whole.Map().Project(p))}}, 0.01)
		}
	}
}

func TestTilesThatShareNoRowLeaveNoTrenchAndAMissingTileStaysMissing(t *testing.T) {
	folder := t.TempDir()
	for i := range 9 {
		if i != 4 {
			esri(t, folder, fmt.Sprintf("%d/tile.asc", i), 50+0.1*float64(i/3), 11+0.1*float64(i%3), 0.01, 10, 10, ramp)
		}
	}
	ground, _ := open(t, files(folder))
	corners := []geo.LatLon{{Lat: 50.05, Lon: 11.05}, {Lat: 50.05, Lon: 11.25}, {Lat: 50.25, Lon: 11.25}, {Lat: 50.25, Lon: 11.05}}
	for i, corner := range corners {
		wantRamp(t, ground, corner, corners[(i+1)%4])
	}
	if ground.Covers(at(ground, 50.15, 11.15)) {
		t.Error("the missing tile is covered")
	}
}

func TestTilesOfDifferentSpacingLeaveNoTrench(t *testing.T) {
	folder := t.TempDir()
	esri(t, folder, "south.asc", 49.9, 11, 0.001, 100, 101, ramp)
	esri(t, folder, "north.asc", 50.0015, 11, 0.0015, 67, 50, ramp)
	ground, _ := open(t, files(folder))
	wantRamp(t, ground, geo.LatLon{Lat: 49.99, Lon: 11.02}, geo.LatLon{Lat: 50.01, Lon: 11.08})
}

func TestTilesJoinAcrossTheAntimeridian(t *testing.T) {
	tiles, world := t.TempDir(), t.TempDir()
	esri(t, tiles, "west.asc", -17, 179, 0.05, 20, 21, ramp)
	esri(t, tiles, "east.asc", -17, -180, 0.05, 20, 21, ramp)
	esri(t, world, "world.asc", -89.5, -179.5, 1, 360, 180, ramp)
	for _, request := range []format.Request{files(tiles), around(files(tiles), -16.5, -179.9, 200e3), around(files(world), -16.5, 179.9, 200e3)} {
		ground, _ := open(t, request)
		if n := len(ground.Source().Grids); n != 1 {
			t.Errorf("got %d grids", n)
		}
		wantRamp(t, ground, geo.LatLon{Lat: -16.6, Lon: 179.5}, geo.LatLon{Lat: -16.4, Lon: 180.5})
	}
}

func TestFineGroundLiesInsideAThousandKilometresOfCoarse(t *testing.T) {
	folder := t.TempDir()
	esri(t, folder, "coarse.asc", 40, 0, 0.1, 230, 200, level(100))
	esri(t, folder, "fine.asc", 50, 11, 0.0003, 100, 100, func(_, lon float64) float64 {
		if lon > 11.02 {
			return -1000 // the collar that reprojection leaves
		}
		return 300
	})
	ground, notes := open(t, around(files(folder), 50, 11, 1000e3))
	samples := []sample{{geo.LatLon{Lat: 50.01, Lon: 11.01}, 300}, {geo.LatLon{Lat: 50.01, Lon: 11.025}, 100}}
	for _, corner := range ground.Bounds().Vertices() {
		samples = append(samples, sample{ground.Map().Unproject(corner), 100})
	}
	wantHeights(t, ground, samples, 0.01)
	wantIn(t, notes, "filled 3300 voids", "other files (3300)")
}

func TestFirstFileWinsOnOneLatticeExceptInItsVoids(t *testing.T) {
	folder := t.TempDir()
	patchy := esri(t, folder, "z.asc", 50, 11, 0.01, 10, 10, func(lat, _ float64) float64 {
		if lat > 50.055 {
			return -1000
		}
		return 1
	})
	ground, _ := open(t, files(patchy, esri(t, folder, "a.asc", 50, 11, 0.01, 10, 10, level(2))))
	wantHeights(t, ground, []sample{{geo.LatLon{Lat: 50.02, Lon: 11.05}, 1}, {geo.LatLon{Lat: 50.08, Lon: 11.05}, 2}}, 1e-6)
}
