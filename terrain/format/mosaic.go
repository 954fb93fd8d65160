package format

import (
	"image"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/format/internal/elevation"
	"github.com/opfor/opfor/terrain/geo"
)

// mosaic is the files whose posts lie on one lattice. They become as few grids as their shape allows, so that the ground runs on
// unbroken between tiles that share no row.
type mosaic struct {
	crs          geo.CRS
	origin, step r2.Vec
	spacing      float64 // a post's share of the ground, roughly, in square metres
	tiles        []tile
	blocks       []image.Rectangle // a grid each
}

// tile is the part of a file that the play area needs.
type tile struct {
	raster *elevation.Raster
	first  image.Point     // the file's south-west post, on the lattice
	posts  image.Rectangle // on the lattice
}

// plan sorts the rasters that reach into an area into mosaics.
func plan(rasters []*elevation.Raster, a area) (mosaics []*mosaic) {
	for _, r := range rasters {
		for origin, posts := range needed(r, a) {
			i := slices.IndexFunc(mosaics, func(m *mosaic) bool { return m.fits(r, origin) })
			if i < 0 {
				i, mosaics = len(mosaics), append(mosaics, newMosaic(r, origin, a.middle))
			}
			m := mosaics[i]
			first := m.nearest(origin)
			m.tiles = append(m.tiles, tile{r, first, posts.Add(first)})
		}
	}
	for _, m := range mosaics {
		m.divide()
	}
	return slices.DeleteFunc(mosaics, func(m *mosaic) bool { return len(m.blocks) == 0 })
}

// needed yields the posts of a raster that an area needs, with the raster's origin at a longitude near the area's.
func needed(r *elevation.Raster, a area) iter.Seq2[r2.Vec, image.Rectangle] {
	return func(yield func(r2.Vec, image.Rectangle) bool) {
		all, center := image.Rect(0, 0, r.Cols, r.Rows), geo.Lerp(r.Origin, r.NorthEast(), 0.5)
		shifts := []float64{0}
		switch {
		case r.CRS.Zone == 0 && a.whole:
			shifts[0] = geo.WrapLongitude(center.X, a.middle.Lon) - center.X
		case r.CRS.Zone == 0:
			shifts = append(shifts, -360, 360) // a file of the whole world may be needed at both of its ends
		case !a.whole && math.Abs(geo.WrapLongitude(r.CRS.Unproject(center).Lon-a.middle.Lon, 0)) > 90:
			return // so far from the zone, the area's coordinates would mean nothing
		}
		for _, shift := range shifts {
			origin, posts := r2.Add(r.Origin, r2.Vec{X: shift}), all
			if !a.whole {
				posts = all.Intersect(postsIn(a.in(r.CRS), origin, r.Step))
			}
			if !posts.Empty() && !yield(origin, posts) {
				return
			}
		}
	}
}

// postsIn returns the posts of a lattice that a box needs, with some to spare.
func postsIn(box r2.Box, origin, step r2.Vec) image.Rectangle {
	const spare = 4
	index := func(at, origin, step float64) int { return int(math.Floor(min(max((at-origin)/step, -1e9), 1e9))) }
	return image.Rect(index(box.Min.X, origin.X, step.X), index(box.Min.Y, origin.Y, step.Y),
		index(box.Max.X, origin.X, step.X)+2, index(box.Max.Y, origin.Y, step.Y)+2).Inset(-spare)
}

func newMosaic(r *elevation.Raster, origin r2.Vec, near geo.LatLon) *mosaic {
	m := &mosaic{crs: r.CRS, origin: origin, step: r.Step, spacing: r.Step.X * r.Step.Y}
	if r.CRS.Zone == 0 {
		const metresPerDegree = 111e3
		m.spacing *= metresPerDegree * metresPerDegree * math.Cos(near.Lat*float64(geo.Degree))
	}
	return m
}

func (m *mosaic) at(p image.Point) r2.Vec {
	return r2.Add(m.origin, r2.Vec{X: float64(p.X) * m.step.X, Y: float64(p.Y) * m.step.Y})
}

func (m *mosaic) nearest(v r2.Vec) image.Point {
	return image.Pt(int(math.Round((v.X-m.origin.X)/m.step.X)), int(math.Round((v.Y-m.origin.Y)/m.step.Y)))
}

// fits reports whether a raster's first and last posts, and so all, lie on the lattice, but for the rounding in its header.
func (m *mosaic) fits(r *elevation.Raster, origin r2.Vec) bool {
	const tolerance = 1e-3 // posts
	on := func(v r2.Vec, p image.Point) bool {
		off := r2.Sub(v, m.at(p))
		return math.Abs(off.X) < tolerance*m.step.X && math.Abs(off.Y) < tolerance*m.step.Y
	}
	first, last := m.nearest(origin), r2.Add(origin, r2.Sub(r.NorthEast(), r.Origin))
	return r.CRS == m.crs && on(origin, first) && on(last, first.Add(image.Pt(r.Cols-1, r.Rows-1)))
}

// span is a run of columns: the first, and the one after the last.
type span [2]int

// spansOf returns the runs of posts that tiles, sorted from the west, have on a row.
func spansOf(tiles []tile, row int) (spans []span) {
	for _, t := range tiles {
		switch last := len(spans) - 1; {
		case row < t.posts.Min.Y || row >= t.posts.Max.Y:
		case last >= 0 && t.posts.Min.X <= spans[last][1]:
			spans[last][1] = max(spans[last][1], t.posts.Max.X)
		default:
			spans = append(spans, span{t.posts.Min.X, t.posts.Max.X})
		}
	}
	return spans
}

// divide covers the tiles with rectangles that share their edge rows. A missing tile stays a hole: it is no void to be filled.
func (m *mosaic) divide() {
	sorted := slices.SortedFunc(slices.Values(m.tiles), func(a, b tile) int { return a.posts.Min.X - b.posts.Min.X })
	// The ground between two rows changes shape only at a tile's edge.
	var edges []int
	for _, t := range m.tiles {
		edges = append(edges, t.posts.Min.Y-1, t.posts.Min.Y, t.posts.Max.Y-1, t.posts.Max.Y)
	}
	slices.Sort(edges)
	edges = slices.Compact(edges)
	for i, row := range edges[:len(edges)-1] {
		above := spansOf(sorted, row+1)
		for _, a := range spansOf(sorted, row) {
			for _, b := range above {
				if west, east := max(a[0], b[0]), min(a[1], b[1]); east-west >= 2 {
					m.extend(image.Rect(west, row, east, edges[i+1]+1))
				}
			}
		}
	}
}

// extend adds a band of posts to the block below it, if that is as wide, or else as a block of its own.
func (m *mosaic) extend(band image.Rectangle) {
	for i, b := range m.blocks {
		if b.Min.X == band.Min.X && b.Max.X == band.Max.X && b.Max.Y == band.Min.Y+1 {
			m.blocks[i].Max.Y = band.Max.Y
			return
		}
	}
	m.blocks = append(m.blocks, band)
}

func (m *mosaic) posts() (count int) {
	for _, b := range m.blocks {
		count += b.Dx() * b.Dy()
	}
	return count
}

// rasters returns the files that have posts in a rectangle.
func (m *mosaic) rasters(posts image.Rectangle) (rasters []*elevation.Raster) {
	for _, t := range m.tiles {
		if t.posts.Overlaps(posts) && !slices.Contains(rasters, t.raster) {
			rasters = append(rasters, t.raster)
		}
	}
	return rasters
}

// read returns the mosaic's grids, voids and all. Where files overlap, the first that has a height gives it.
func (m *mosaic) read(report func(error)) []terrain.Grid {
	patches := make([]elevation.Patch, len(m.blocks))
	read := func(t tile) (elevation.Patch, error) { return t.raster.Read(t.posts.Sub(t.first)) }
	inOrder(m.tiles, read, func(t tile, part elevation.Patch, err error) {
		if err != nil {
			report(err)
			return
		}
		part.Rectangle = t.posts
		for i, block := range m.blocks {
			switch {
			case !block.Overlaps(t.posts):
			case patches[i].Heights != nil:
				overlay(patches[i], part)
			case block == t.posts:
				patches[i] = part
			default:
				patches[i] = elevation.NewPatch(block)
				overlay(patches[i], part)
			}
		}
	})
	grids := make([]terrain.Grid, len(m.blocks))
	for i, b := range m.blocks {
		grids[i] = terrain.Grid{
			Name: nameOf(m.rasters(b)), CRS: m.crs, Origin: m.at(b.Min), Step: m.step, Cols: b.Dx(), Rows: b.Dy(), Heights: patches[i].Heights,
		}
	}
	return grids
}

// overlay gives a patch's voids the heights of another.
func overlay(patch, other elevation.Patch) {
	both := patch.Intersect(other.Rectangle)
	for y := both.Min.Y; y < both.Max.Y; y++ {
		to, from := patch.Row(y)[both.Min.X-patch.Min.X:][:both.Dx()], other.Row(y)[both.Min.X-other.Min.X:]
		for x, height := range to {
			if elevation.IsVoid(height) {
				to[x] = from[x]
			}
		}
	}
}
