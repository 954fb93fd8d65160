package terrain

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
)

const (
	blockShift = 2 // a block is 4×4 cells
	blockCells = 1 << blockShift
	// rim widens a grid by a hair, in cells, so that rounding in the warp opens no crack between grids that share an edge.
	rim = 1e-3
	// straying is the most cells by which a sight line, walked straight on a grid, leaves its line on the map.
	straying = 0.03
	// maxElevation is the most metres from sea level that a post can be. Anything further is a void in disguise.
	maxElevation = 12_000
)

// layer is a grid laid on the map. Positions on the grid are in columns and rows from its south-west post.
type layer struct {
	grid       *Grid
	box        r2.Box // on the map, around the part in use
	warp       warp
	extent     r2.Box // on the grid
	cols, rows int
	heights    []float32
	spacing    float64 // metres, the geometric mean of a cell's sides
	straddle   int     // cells on each side that a slope is averaged over
	straight   float64 // metres for which a sight line is taken as straight on the grid

	slabCols, slabRows int
	slabs              []slab
	peak               float64 // metres; no post is higher

	blockCols, blockRows int
	steep                []flags // for each cell, who cannot stand on it
	floors               []int16
	steepBlocks          []flags
}

func (g *Grid) check() error {
	switch {
	case g.Cols < 2 || g.Rows < 2:
		return fmt.Errorf("has %d×%d posts; it needs at least 2×2", g.Cols, g.Rows)
	case len(g.Heights)/g.Cols != g.Rows || len(g.Heights)%g.Cols != 0:
		return fmt.Errorf("has %d heights for %d×%d posts", len(g.Heights), g.Cols, g.Rows)
	case !(g.Step.X > 0 && g.Step.Y > 0) || !finite(g.Step.X+g.Step.Y+g.Origin.X+g.Origin.Y):
		return errors.New("needs a finite origin and a positive step")
	case g.CRS.Zone < 0 || g.CRS.Zone > 60:
		return fmt.Errorf("is in UTM zone %d; zones run from 1 to 60", g.CRS.Zone)
	}
	for i, h := range g.Heights {
		if !(h >= -maxElevation && h <= maxElevation) {
			return fmt.Errorf("has a height of %g m at column %d, row %d; fill its voids", h, i%g.Cols, i/g.Cols)
		}
	}
	return nil
}

func finite(x float64) bool { return x-x == 0 }

// Position returns where on the earth a place on the grid is.
func (g *Grid) Position(col, row float64) geo.LatLon {
	return g.CRS.Unproject(r2.Vec{X: g.Origin.X + col*g.Step.X, Y: g.Origin.Y + row*g.Step.Y})
}

// Place is the inverse of Position: it returns the column and row, with their fractions.
func (g *Grid) Place(p geo.LatLon) r2.Vec {
	offset := g.CRS.Project(p)
	if g.CRS.Zone == 0 {
		offset.X = geo.WrapLongitude(offset.X, g.Origin.X+float64(g.Cols-1)*g.Step.X/2)
	}
	offset = r2.Sub(offset, g.Origin)
	return r2.Vec{X: offset.X / g.Step.X, Y: offset.Y / g.Step.Y}
}

// cellSize returns a cell's sides in metres on the map.
func (g *Grid) cellSize(m *geo.Map, col, row float64) r2.Vec {
	p := m.Project(g.Position(col, row))
	return r2.Vec{X: geo.Distance(p, m.Project(g.Position(col+1, row))), Y: geo.Distance(p, m.Project(g.Position(col, row+1)))}
}

// footprint returns a box on the map around the grid.
func (g *Grid) footprint(m *geo.Map) r2.Box {
	const (
		samples     = 64
		degree      = 111e3  // metres
		continental = 3000e3 // metres; the outline of a larger grid does not project
	)
	cols, rows := float64(g.Cols-1), float64(g.Rows-1)
	side := max(cols*g.Step.X, rows*g.Step.Y)
	if g.CRS.Zone == 0 {
		side = degree * max(cols*g.Step.X*math.Cos(m.Origin().Lat*math.Pi/180), rows*g.Step.Y)
	}
	if side > continental {
		return grown(r2.Box{}, continental)
	}
	var outline geo.Line
	for i := range samples + 1 {
		share := float64(i) / samples
		for _, p := range []r2.Vec{{X: share * cols}, {X: share * cols, Y: rows}, {Y: share * rows}, {X: cols, Y: share * rows}} {
			outline = append(outline, m.Project(g.Position(p.X, p.Y)))
		}
	}
	return outline.Bounds()
}

// newLayer lays the part of a grid that is in a box on the map.
func newLayer(g *Grid, m *geo.Map, box r2.Box) *layer {
	l := &layer{grid: g, box: box, cols: g.Cols, rows: g.Rows, heights: g.Heights}
	l.extent = grown(r2.Box{Max: r2.Vec{X: float64(g.Cols - 1), Y: float64(g.Rows - 1)}}, rim)

	// Meridians converge ever faster towards the poles, so patches must shrink.
	center := m.Unproject(box.Center())
	side := min(max(8192*math.Cos(center.Lat*math.Pi/180), 2048), 4096)
	l.warp = newWarp(box, side, func(p r2.Vec) r2.Vec { return g.Place(m.Unproject(p)) })
	l.straight = min(max(l.warp.straightFor(straying), 100), 5000)

	middle := g.Place(center)
	cell := g.cellSize(m, middle.X, middle.Y)
	l.spacing = math.Sqrt(cell.X * cell.Y)
	l.straddle = int(min(wheelbase/l.spacing/2, float64(l.cols)))
	l.blockCols, l.blockRows = (l.cols-1)>>blockShift+1, (l.rows-1)>>blockShift+1
	l.layFloors()
	l.fitSlabs()
	l.markSteep(func(col, row int) r2.Vec { return g.cellSize(m, float64(col), float64(row)) })
	return l
}

// bilinear is the surface of one cell, in x and y from 0 to 1.
type bilinear struct{ c, x, y, xy float64 }

func (b bilinear) at(x, y float64) float64 { return b.c + b.x*x + (b.y+b.xy*x)*y }

// corners are the heights of a cell's posts.
type corners struct{ sw, se, nw, ne float32 }

func (c corners) surface() bilinear {
	sw, se, nw := float64(c.sw), float64(c.se), float64(c.nw)
	return bilinear{sw, se - sw, nw - sw, float64(c.ne) - nw - se + sw}
}

func (l *layer) corners(col, row int) corners {
	posts := l.heights[row*l.cols+col:]
	return corners{posts[0], posts[1], posts[l.cols], posts[l.cols+1]}
}

// cellOf returns the cell under a position within the extent.
func (l *layer) cellOf(g r2.Vec) (col, row int) {
	return min(int(g.X), l.cols-2), min(int(g.Y), l.rows-2)
}

func (l *layer) height(g r2.Vec) float64 {
	col, row := l.cellOf(g)
	return l.corners(col, row).surface().at(g.X-float64(col), g.Y-float64(row))
}

// heightRange returns the lowest and highest posts of the cells in a box on the grid.
func (l *layer) heightRange(box r2.Box) (lowest, highest float64) {
	west, east := max(int(box.Min.X), 0), min(int(math.Ceil(box.Max.X)), l.cols-1)
	low, high := float32(maxElevation), float32(-maxElevation)
	for row := max(int(box.Min.Y), 0); row <= min(int(math.Ceil(box.Max.Y)), l.rows-1); row++ {
		for _, h := range l.heights[row*l.cols+west : row*l.cols+east+1] {
			low, high = min(low, h), max(high, h)
		}
	}
	return float64(low), float64(high)
}
