package format

import (
	"image"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
)

// withSeams adds a thin grid wherever two grids of different lattices meet without overlapping, as Copernicus tiles do at 50°,
// where their spacing changes. A trench of no data, one post wide, would otherwise run between them.
func withSeams(grids []terrain.Grid) []terrain.Grid {
	for i := range grids {
		g := grids[i]
		others := slices.DeleteFunc(slices.Clone(grids), func(other terrain.Grid) bool { return other.CRS == g.CRS && other.Name == g.Name })
		if len(others) == 0 {
			continue
		}
		east, north := image.Pt(1, 0), image.Pt(0, 1)
		grids = slices.Concat(grids,
			seams(&g, others, image.Pt(0, 0), east, image.Pt(0, -1)),
			seams(&g, others, image.Pt(0, g.Rows-1), east, north),
			seams(&g, others, image.Pt(0, 0), north, image.Pt(-1, 0)),
			seams(&g, others, image.Pt(g.Cols-1, 0), north, east))
	}
	return grids
}

// seams walks along one edge of a grid, and bridges each stretch that other grids miss by less than a post.
func seams(g *terrain.Grid, others []terrain.Grid, start, along, outward image.Point) (found []terrain.Grid) {
	covered := func(p image.Point) bool {
		_, ok := heightOn(others, post(g, p.X, p.Y))
		return ok
	}
	own := image.Rect(0, 0, g.Cols, g.Rows)
	gap := func(p image.Point) bool { return p.In(own) && covered(p.Add(outward)) && !covered(p) }
	for p := start; p.In(own); p = p.Add(along) {
		var posts image.Rectangle
		for ; gap(p); p = p.Add(along) {
			posts = posts.Union(unit(p)).Union(unit(p.Add(outward)))
		}
		// Grids that are turned to each other leave a gap of a few posts wherever their edges cross, which is no trench.
		if max(posts.Dx(), posts.Dy()) < min(64, max(along.X*g.Cols, along.Y*g.Rows)/2) || min(posts.Dx(), posts.Dy()) < 2 {
			continue
		}
		seam := terrain.Grid{
			Name: "seam beside " + g.Name, CRS: g.CRS, Step: g.Step, Cols: posts.Dx(), Rows: posts.Dy(),
			Origin: r2.Add(g.Origin, r2.Vec{X: float64(posts.Min.X) * g.Step.X, Y: float64(posts.Min.Y) * g.Step.Y}),
		}
		for row := posts.Min.Y; row < posts.Max.Y; row++ {
			for col := posts.Min.X; col < posts.Max.X; col++ {
				height, ok := heightOn(others, post(g, col, row))
				if !ok {
					height = g.Heights[row*g.Cols+col]
				}
				seam.Heights = append(seam.Heights, height)
			}
		}
		found = append(found, seam)
	}
	return found
}

func unit(p image.Point) image.Rectangle { return image.Rect(p.X, p.Y, p.X+1, p.Y+1) }
