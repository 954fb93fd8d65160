package format

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/format/internal/elevation"
	"github.com/opfor/opfor/terrain/format/internal/input"
	"github.com/opfor/opfor/terrain/geo"
)

// maxPosts is the most posts that are loaded at once, at four bytes each: 3″ data for 1,000 km square, as far north as 70°.
const maxPosts = 400_000_000

func (l *loader) openRasters(paths []string) (rasters []*elevation.Raster) {
	for _, path := range paths {
		var pictures []error
		before := len(rasters)
		inOrder(l.find(path, true), elevation.Open, func(file input.File, r *elevation.Raster, err error) {
			switch {
			case file.Found && errors.Is(err, elevation.ErrPicture):
				pictures = append(pictures, err)
			case err != nil:
				l.report(err)
			default:
				rasters = append(rasters, r)
				if r.Note != "" {
					l.notef("%s: %s", file.Label, r.Note)
				}
			}
		})
		for _, err := range pictures {
			if len(rasters) == before {
				l.report(err)
			}
			l.notef("%v; left out", err)
		}
	}
	return rasters
}

func (l *loader) loadGrids(rasters []*elevation.Raster) {
	mosaics := plan(rasters, l.area)
	if err := checkSize(mosaics); err != nil {
		l.report(err)
		return
	}
	slices.SortStableFunc(mosaics, func(a, b *mosaic) int { return cmp.Compare(a.spacing, b.spacing) })
	var grids []terrain.Grid
	for _, m := range mosaics {
		grids = append(grids, m.read(l.report)...)
	}
	if len(l.problems) > 0 {
		return
	}
	grids = l.fillVoids(grids)
	if len(grids) == 0 && len(rasters) > 0 {
		l.report(l.nothingInArea(rasters, len(mosaics) > 0))
	}
	l.source.Grids = withSeams(grids)
}

// ErrNoData is wrapped by the error for a play area in which the elevation files have no heights.
var ErrNoData = errors.New("no elevation data")

func (l *loader) nothingInArea(rasters []*elevation.Raster, voids bool) error {
	name := nameOf(rasters)
	if voids {
		return fmt.Errorf("%s: %w around %v, where every post is a void", name, ErrNoData, l.area.middle)
	}
	if l.area.whole {
		return fmt.Errorf("%s: a single row of posts makes no ground", name)
	}
	data, hint := dataArea(rasters), ""
	if data.degrees.Contains([2]float64{l.area.middle.Lat, l.area.middle.Lon}) {
		hint = "; latitude and longitude look swapped"
	}
	return fmt.Errorf("%s: %w around %v: the data covers %v%s", name, ErrNoData, l.area.middle, data, hint)
}

// nameOf names files to the user.
func nameOf(rasters []*elevation.Raster) string {
	switch first := rasters[0].File.Label; len(rasters) {
	case 1:
		return first
	case 2:
		return first + " and " + rasters[1].File.Label
	default:
		return fmt.Sprintf("%s and %d more", first, len(rasters)-1)
	}
}

// checkSize refuses, before any memory is taken, more posts than the limit.
func checkSize(mosaics []*mosaic) error {
	total := 0
	for _, m := range mosaics {
		total += m.posts()
	}
	if total <= maxPosts {
		return nil
	}
	largest := slices.MaxFunc(mosaics, func(a, b *mosaic) int { return cmp.Compare(a.posts(), b.posts()) })
	r := largest.tiles[0].raster
	step := r2.Scale(math.Ceil(math.Sqrt(2*float64(total)/maxPosts)), r.Step)
	err := fmt.Errorf("the play area holds %d million posts, and the limit is %d million; make it smaller, or thin each such file",
		total/1e6, maxPosts/1_000_000)
	return fmt.Errorf("%s: %w", r.File.Label, r.Advise(err, fmt.Sprintf("-tr %.12g %.12g -r average", step.X, step.Y)))
}

// post returns the position of one of a grid's posts, or of where one beyond its edge would be.
func post(g *terrain.Grid, col, row int) geo.LatLon {
	return g.Position(float64(col), float64(row))
}

// heightOn returns the height at a position on the first of the grids that has one there.
func heightOn(grids []terrain.Grid, p geo.LatLon) (float32, bool) {
	const slack = 1e-6 // posts; for rounding error on an edge
	for i := range grids {
		g := &grids[i]
		if v := g.Place(p); min(v.X, v.Y, float64(g.Cols-1)-v.X, float64(g.Rows-1)-v.Y) >= -slack {
			if height := (field{g.Cols, g.Rows, g.Heights}).between(v.X, v.Y); !elevation.IsVoid(height) {
				return height, true
			}
		}
	}
	return 0, false
}
