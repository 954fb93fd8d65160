package overlay

import (
	"image"
	"slices"

	"github.com/paulmach/orb"
)

// sides are a pixel's four: the neighbour across each, and its ends, anticlockwise as seen in a picture.
var sides = [4]struct{ across, from, to image.Point }{
	{image.Pt(0, -1), image.Pt(1, 0), image.Pt(0, 0)},
	{image.Pt(-1, 0), image.Pt(0, 0), image.Pt(0, 1)},
	{image.Pt(0, 1), image.Pt(0, 1), image.Pt(1, 1)},
	{image.Pt(1, 0), image.Pt(1, 1), image.Pt(1, 0)},
}

// trace returns the outlines of a mask's patches, in pixels, as polygons that GIS tools hold to be valid.
func trace(mask *image.Alpha) orb.MultiPolygon {
	polygons := orb.MultiPolygon{}
	taken := make([]bool, len(mask.Pix))
	for i, alpha := range mask.Pix {
		if alpha != 0 && !taken[i] {
			polygons = append(polygons, outline(edgesOfPatch(mask, image.Pt(i%mask.Stride, i/mask.Stride), taken)))
		}
	}
	return polygons
}

// edgesOfPatch floods a patch from a pixel, and returns the sides that face outside it.
func edgesOfPatch(mask *image.Alpha, seed image.Point, taken []bool) (edges [][2]image.Point) {
	taken[mask.PixOffset(seed.X, seed.Y)] = true
	for queue := []image.Point{seed}; len(queue) > 0; queue = queue[1:] {
		for _, side := range sides {
			next := queue[0].Add(side.across)
			if mask.AlphaAt(next.X, next.Y).A == 0 {
				edges = append(edges, [2]image.Point{queue[0].Add(side.from), queue[0].Add(side.to)})
			} else if i := mask.PixOffset(next.X, next.Y); !taken[i] {
				taken[i], queue = true, append(queue, next)
			}
		}
	}
	return edges
}

// outline follows a patch's edges, and cuts off a ring whenever it meets its own path, so that no ring touches itself.
func outline(edges [][2]image.Point) orb.Polygon {
	onward := map[image.Point][]image.Point{}
	for _, edge := range edges {
		onward[edge[0]] = append(onward[edge[0]], edge[1])
	}
	polygon := orb.Polygon{nil}
	for _, edge := range edges {
		var path []image.Point
		steps := map[image.Point]int{}
		for p := edge[0]; len(onward[p]) > 0; {
			steps[p], path = len(path), append(path, p)
			p, onward[p] = onward[p][0], onward[p][1:]
			step, met := steps[p]
			if !met {
				continue
			}
			// Y runs down a picture, which reverses the sense.
			if ring := corners(path[step:]); ring.Orientation() == orb.CW {
				polygon[0] = ring
			} else {
				polygon = append(polygon, ring)
			}
			for _, passed := range path[step:] {
				delete(steps, passed)
			}
			path = slices.Delete(path, step, len(path))
		}
	}
	return polygon
}

// corners returns a loop as a ring of the points at which it turns.
func corners(loop []image.Point) (ring orb.Ring) {
	for i, p := range loop {
		if before, after := loop[(i+len(loop)-1)%len(loop)], loop[(i+1)%len(loop)]; p.Sub(before) != after.Sub(p) {
			ring = append(ring, orb.Point{float64(p.X), float64(p.Y)})
		}
	}
	return append(ring, ring[0])
}
