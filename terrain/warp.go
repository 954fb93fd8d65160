package terrain

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

// warp stands in for a costly projection from the map to a grid's columns and rows. It is a quadratic on each square of a
// lattice, good to a few millimetres.
type warp struct {
	min        r2.Vec
	perMetre   float64 // squares
	cols, rows int
	patches    []patch
}

// patch is a pair of quadratics in x and y, which run from 0 to 1 across its square.
type patch struct{ c, x, y, xx, xy, yy r2.Vec }

func newWarp(box r2.Box, side float64, exact func(r2.Vec) r2.Vec) warp {
	size := box.Size()
	w := warp{min: box.Min, perMetre: 1 / side, cols: int(size.X/side) + 1, rows: int(size.Y/side) + 1}
	w.patches = make([]patch, w.cols*w.rows)
	for i := range w.patches {
		col, row := float64(i%w.cols), float64(i/w.cols)
		w.patches[i] = fitPatch(func(x, y float64) r2.Vec {
			return exact(r2.Add(box.Min, r2.Scale(side, r2.Vec{X: col + x, Y: row + y})))
		})
	}
	return w
}

// fitPatch takes central differences about the middle of the square.
func fitPatch(f func(x, y float64) r2.Vec) patch {
	middle, east, west, north, south := f(0.5, 0.5), f(1, 0.5), f(0, 0.5), f(0.5, 1), f(0.5, 0)
	bend := func(a, b r2.Vec) r2.Vec { return r2.Scale(2, r2.Sub(r2.Add(a, b), r2.Scale(2, middle))) }
	p := patch{xx: bend(east, west), yy: bend(north, south)}
	p.xy = r2.Sub(r2.Add(f(1, 1), f(0, 0)), r2.Add(f(1, 0), f(0, 1)))
	p.x = r2.Sub(r2.Sub(east, west), r2.Add(p.xx, r2.Scale(0.5, p.xy)))
	p.y = r2.Sub(r2.Sub(north, south), r2.Add(p.yy, r2.Scale(0.5, p.xy)))
	p.c = r2.Sub(middle, p.at(0.5, 0.5))
	return p
}

// locate returns the patch under p, which must be finite and in or beside the warp's box, and p's place in it.
func (w *warp) locate(p r2.Vec) (q *patch, x, y float64) {
	x, y = (p.X-w.min.X)*w.perMetre, (p.Y-w.min.Y)*w.perMetre
	col, row := min(int(x), w.cols-1), min(int(y), w.rows-1)
	return &w.patches[row*w.cols+col], x - float64(col), y - float64(row)
}

func (w *warp) at(p r2.Vec) r2.Vec {
	q, x, y := w.locate(p)
	return q.at(x, y)
}

func (q *patch) at(x, y float64) r2.Vec {
	return r2.Vec{
		X: q.c.X + x*(q.x.X+x*q.xx.X+y*q.xy.X) + y*(q.y.X+y*q.yy.X),
		Y: q.c.Y + x*(q.x.Y+x*q.xx.Y+y*q.xy.Y) + y*(q.y.Y+y*q.yy.Y),
	}
}

// gradient turns a rise per column and per row into a rise per side of the square, along the map's axes.
func (q *patch) gradient(x, y float64, rise r2.Vec) r2.Vec {
	xy := r2.Dot(q.xy, rise)
	return r2.Vec{
		X: r2.Dot(q.x, rise) + 2*x*r2.Dot(q.xx, rise) + y*xy,
		Y: r2.Dot(q.y, rise) + 2*y*r2.Dot(q.yy, rise) + x*xy,
	}
}

// straightFor returns the metres over which a straight line on the map strays by at most so many cells from one on the grid.
func (w *warp) straightFor(cells float64) float64 {
	var bend float64
	for _, q := range w.patches {
		// Patches far outside the projection's domain are NaN, and fail the comparison.
		if b := r2.Norm(q.xx) + r2.Norm(q.yy) + r2.Norm(q.xy)/2; b > bend {
			bend = b
		}
	}
	return math.Sqrt(4*cells/bend) / w.perMetre
}
