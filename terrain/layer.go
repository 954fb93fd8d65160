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

// position returns where on the earth a place on the grid is.
func (g *Grid) position(col, row float64) geo.LatLon {
	return g.CRS.Unproject(r2.Vec{X: g.Origin.X + col*g.Step.X, Y: g.Origin.Y + row*g.Step.Y})
}

// place is the inverse of position.
func (g *Grid) place(p geo.LatLon) r2.Vec {
	offset := g.CRS.Project(p)
	if g.CRS.Zone == 0 {
		offset.X = geo.WrapLongitude(offset.X, g.Origin.X+float64(g.Cols-1)*g.Step.X/2)
	}
	offset = r2.Sub(offset, g.Origin)
	return r2.Vec{X: offset.X / g.Step.X, Y: offset.Y / g.Step.Y}
}

// cellSize returns a cell's sides in metres on the map.
func (g *Grid) cellSize(m *geo.Map, col, row float64) r2.Vec {
	p := m.Project(g.position(col, row))
	return r2.Vec{X: geo.Distance(p, m.Project(g.position(col+1, row))), Y: geo.Distance(p, m.Project(g.position(col, row+1)))}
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
			outline = append(outline, m.Project(g.position(p.X, p.Y)))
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
	l.warp = newWarp(box, side, func(p r2.Vec) r2.Vec { return g.place(m.Unproject(p)) })
	l.straight = min(max(l.warp.straightFor(straying), 100), 5000)

	middle := g.place(center)
	cell := g.cellSize(m, middle.X, middle.Y)
	l.spacing = math.Sqrt(cell.X * cell.Y)
	l.blockCols, l.blockRows = (l.cols-1)>>blockShift+1, (l.rows-1)>>blockShift+1
	l.layFloors()
	l.fitSlabs()
	l.markSteep(func(col, row int) r2.Vec { return g.cellSize(m, float64(col), float64(row)) })
	return l
}

// markSteep finds who is stopped by each cell. A bilinear cell is steepest at a corner.
func (l *layer) markSteep(cellSize func(col, row int) r2.Vec) {
	const (
		tile   = 32   // cells that share one measure of their size
		margin = 1.01 // covers the change in size across a tile
	)
	l.steep = make([]flags, len(l.heights))
	l.steepBlocks = make([]flags, l.blockCols*l.blockRows)
	for south := 0; south < l.rows-1; south += tile {
		for west := 0; west < l.cols-1; west += tile {
			north, east := min(south+tile, l.rows-1), min(west+tile, l.cols-1)
			size := cellSize((west+east)/2, (south+north)/2)
			perX, perY := margin/(size.X*size.X), margin/(size.Y*size.Y)
			for row := south; row < north; row++ {
				for col := west; col < east; col++ {
					c := l.cell(col, row)
					x, y := max(c.x*c.x, (c.x+c.xy)*(c.x+c.xy)), max(c.y*c.y, (c.y+c.xy)*(c.y+c.xy))
					if barred := barredByGrade(x*perX + y*perY); barred != 0 {
						l.steep[row*l.cols+col] = barred
						l.steepBlocks[row>>blockShift*l.blockCols+col>>blockShift] |= barred
					}
				}
			}
		}
	}
}

func barredByGrade(squared float64) flags {
	var barred flags
	for m, limit := range &maxGrade {
		if squared > limit*limit {
			barred |= bars(Mobility(m))
		}
	}
	return barred
}

// bilinear is the surface of one cell, in x and y from 0 to 1.
type bilinear struct{ c, x, y, xy float64 }

func (b bilinear) at(x, y float64) float64 { return b.c + b.x*x + (b.y+b.xy*x)*y }

func (l *layer) cell(col, row int) bilinear {
	posts := l.heights[row*l.cols+col:]
	sw, se, nw, ne := float64(posts[0]), float64(posts[1]), float64(posts[l.cols]), float64(posts[l.cols+1])
	return bilinear{sw, se - sw, nw - sw, ne - nw - se + sw}
}

// cellOf returns the cell under a position within the extent.
func (l *layer) cellOf(g r2.Vec) (col, row int) {
	return min(int(g.X), l.cols-2), min(int(g.Y), l.rows-2)
}

func (l *layer) height(g r2.Vec) float64 {
	col, row := l.cellOf(g)
	return l.cell(col, row).at(g.X-float64(col), g.Y-float64(row))
}

// piece is a part of a segment that lies on one layer, or on none.
type piece struct {
	layer *layer
	span  span
	a, b  r2.Vec // its ends on the layer's grid
}

// layers is all of the elevation data, finest first.
type layers []*layer

// find returns the finest layer under p, or nil, and p's position on its grid.
func (ls layers) find(p r2.Vec) (*layer, r2.Vec) {
	for _, l := range ls {
		if inside(&l.box, p) {
			if g := l.warp.at(p); inside(&l.extent, g) {
				return l, g
			}
		}
	}
	return nil, r2.Vec{}
}

// single returns the segment as one piece, in the usual case that it is one.
func (ls layers) single(a, b r2.Vec) (l *layer, ga, gb r2.Vec) {
	for _, l := range ls {
		if inside(&l.box, a) && inside(&l.box, b) {
			qa, ax, ay := l.warp.locate(a)
			qb, bx, by := l.warp.locate(b)
			if ga, gb = qa.at(ax, ay), qb.at(bx, by); inside(&l.extent, ga) && inside(&l.extent, gb) {
				return l, ga, gb
			}
			break
		}
		if overlap(l.box, r2.NewBox(a.X, a.Y, b.X, b.Y)) {
			break
		}
	}
	return nil, ga, gb
}

// every cuts a span of the segment from a to b into pieces of at most so many metres, each on its finest layer, and reports
// whether all pass a test.
func (ls layers) every(a, b r2.Vec, s span, longest float64, test func(piece) bool) bool {
	for i, l := range ls {
		boxed, ok := s.clip(a, b, l.box)
		if !ok {
			continue
		}
		coarser := func(from, to float64) bool { return from >= to || ls[i+1:].every(a, b, span{from, to}, longest, test) }
		n := math.Floor((boxed.to-boxed.from)*geo.Distance(a, b)/min(longest, l.straight)) + 1
		done := s.from
		for k := 0.0; k < n; k++ {
			part := boxed.part(span{k / n, (k + 1) / n})
			ga, gb := l.warp.at(geo.Lerp(a, b, part.from)), l.warp.at(geo.Lerp(a, b, part.to))
			on, ok := whole.clip(ga, gb, l.extent)
			if !ok {
				continue
			}
			p := piece{l, part.part(on), geo.Lerp(ga, gb, on.from), geo.Lerp(ga, gb, on.to)}
			if !coarser(done+seam, p.span.from) || !test(p) {
				return false
			}
			done = p.span.to
		}
		return coarser(done+seam, s.to)
	}
	return test(piece{span: s})
}

// seam is the share of a segment that rounding may leave between two pieces.
const seam = 1e-12
