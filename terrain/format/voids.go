package format

import (
	"fmt"
	"slices"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/format/internal/elevation"
)

// fillVoids gives the voids of grids, sorted from the finest, the heights that another grid has there, and failing that the
// heights of their surroundings. It leaves out grids that are nothing but voids.
func (l *loader) fillVoids(grids []terrain.Grid) []terrain.Grid {
	grids = slices.DeleteFunc(grids, func(g terrain.Grid) bool {
		empty := !slices.ContainsFunc(g.Heights, func(height float32) bool { return !elevation.IsVoid(height) })
		if empty {
			l.notef("%s: it has only voids in the play area; left out", g.Name)
		}
		return empty
	})
	// All borrow before any makes heights up, so that what they borrow is real.
	borrowed := make([]int, len(grids))
	for i := range grids {
		borrowed[i] = borrow(&grids[i], slices.Concat(grids[:i], grids[i+1:]))
	}
	for i, g := range grids {
		madeUp, from := field{g.Cols, g.Rows, g.Heights}.fill(), "their surroundings"
		if borrowed[i] > 0 {
			from = fmt.Sprintf("other files (%d) and their surroundings (%d)", borrowed[i], madeUp)
		}
		if voids := borrowed[i] + madeUp; voids > 0 {
			l.notef("%s: filled %d voids, of %d posts loaded, from %s", g.Name, voids, len(g.Heights), from)
		}
	}
	return grids
}

func borrow(g *terrain.Grid, others []terrain.Grid) (count int) {
	if len(others) == 0 {
		return 0
	}
	for i, height := range g.Heights {
		if !elevation.IsVoid(height) {
			continue
		}
		if height, ok := heightOn(others, post(g, i%g.Cols, i/g.Cols)); ok {
			g.Heights[i] = height
			count++
		}
	}
	return count
}

// field is heights, row by row.
type field struct {
	cols, rows int
	heights    []float32
}

// at returns a post's height, or the nearest's for one beyond the edge.
func (f field) at(col, row int) float32 {
	return f.heights[min(max(row, 0), f.rows-1)*f.cols+min(max(col, 0), f.cols-1)]
}

// between returns the bilinear height at a place given in posts.
func (f field) between(x, y float64) float32 {
	x, y = max(x, 0), max(y, 0)
	col, row := int(x), int(y)
	u, v := float32(x-float64(col)), float32(y-float64(row))
	return (f.at(col, row)*(1-u)+f.at(col+1, row)*u)*(1-v) + (f.at(col, row+1)*(1-u)+f.at(col+1, row+1)*u)*v
}

// fill stretches a smooth skin over the voids, which stays within the heights around them. It starts from a filled field of half
// the size, so a few rounds of averaging settle a void of any width. The field must have one height at least.
func (f field) fill() (count int) {
	const rounds = 12
	var voids []int32
	for i, height := range f.heights {
		if elevation.IsVoid(height) {
			voids = append(voids, int32(i))
		}
	}
	if len(voids) == 0 {
		return 0
	}
	half := f.halved()
	f.favourRims(half, voids)
	half.fill()
	for _, i := range voids {
		f.heights[i] = half.between(float64(int(i)%f.cols)/2-0.25, float64(int(i)/f.cols)/2-0.25)
	}
	for range rounds {
		for _, i := range voids {
			col, row := int(i)%f.cols, int(i)/f.cols
			f.heights[i] = (f.at(col-1, row) + f.at(col+1, row) + f.at(col, row-1) + f.at(col, row+1)) / 4
		}
		slices.Reverse(voids) // so that no direction is favoured
	}
	return len(voids)
}

// favourRims gives each of the half field's posts that takes in part of a void's rim the height of that part alone. Ground
// further off would otherwise draw the fill away from the rim, and leave a lip.
func (f field) favourRims(half field, voids []int32) {
	type mean struct{ sum, count float32 }
	rims := map[int]mean{}
	for _, i := range voids {
		for _, step := range [4][2]int{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
			col, row := int(i)%f.cols+step[0], int(i)/f.cols+step[1]
			if height := f.at(col, row); !elevation.IsVoid(height) { // beyond the edge is the void itself
				post := row/2*half.cols + col/2
				rims[post] = mean{rims[post].sum + height, rims[post].count + 1}
			}
		}
	}
	for post, rim := range rims {
		half.heights[post] = rim.sum / rim.count
	}
}

// halved returns the means of the heights in each square of four posts.
func (f field) halved() field {
	half := field{cols: (f.cols + 1) / 2, rows: (f.rows + 1) / 2}
	half.heights = make([]float32, 0, half.cols*half.rows)
	for row := 0; row < f.rows; row += 2 {
		for col := 0; col < f.cols; col += 2 {
			var sum, count float32
			for _, height := range [4]float32{f.at(col, row), f.at(col+1, row), f.at(col, row+1), f.at(col+1, row+1)} {
				if !elevation.IsVoid(height) {
					sum, count = sum+height, count+1
				}
			}
			half.heights = append(half.heights, sum/count) // a void, if there were none
		}
	}
	return half
}
