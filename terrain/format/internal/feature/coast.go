package feature

import (
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/clip"

	"github.com/opfor/opfor/terrain"
)

// Coast is OpenStreetMap's coastline: lines with the land on their left. That map has no shape for the sea itself.
type Coast struct {
	lines   []orb.LineString
	extents orb.MultiPoint // the corners of the areas that the lines' files say that they cover
}

// Empty reports whether there is no coastline.
func (c *Coast) Empty() bool { return len(c.lines) == 0 }

// Add takes in another file's part of the coast.
func (c *Coast) Add(other Coast) {
	if !other.Empty() {
		c.lines, c.extents = append(c.lines, other.lines...), append(c.extents, other.extents...)
	}
}

// Sea returns the sea in an area, and the number of loose ends of coastline that it had to carry on to the edge. With no shore
// in the area, it is all sea if the ground is low, and else all land.
func (c *Coast) Sea(area orb.Bound, low func() bool) (sea []terrain.Feature, looseEnds int) {
	if c.Empty() {
		return nil, 0
	}
	chains := join(c.placed(area), true)
	shores, loops, looseEnds := cutCoast(chains, area)
	if looseEnds > 0 && len(c.extents) > 0 && area.Intersects(c.extents.Bound()) {
		// The extract is smaller than the area, and says nothing of what lies beyond it.
		area = clip.Bound(area, c.extents.Bound())
		shores, loops, looseEnds = cutCoast(chains, area)
	}
	outlines := rim(area).close(shores)
	var islands []orb.Ring
	for _, loop := range loops {
		if loop.Orientation() == orb.CCW {
			islands = append(islands, loop)
		} else {
			outlines = append(outlines, loop)
		}
	}
	polygons, strays := nest(outlines, islands)
	if len(shores) == 0 && (len(strays) > 0 || len(loops) == 0 && low()) {
		polygons = append(polygons, append(orb.Polygon{area.ToRing()}, strays...))
	}
	for _, polygon := range parts(polygons) {
		sea = append(sea, terrain.Feature{Kind: terrain.KindSea, Geometry: polygon})
	}
	return sea, looseEnds
}

// placed returns the lines that reach into an area, once each, though extracts that overlap hold the same ones.
func (c *Coast) placed(area orb.Bound) (lines []orb.LineString) {
	seen := map[[2]orb.Point]bool{}
	for _, line := range c.lines {
		if start := [2]orb.Point(line); !seen[start] {
			seen[start] = true
			for _, placed := range placements(line, area) {
				lines = append(lines, placed.(orb.LineString))
			}
		}
	}
	return lines
}

// cutCoast returns the stretches of coast that run from one place on an area's edge to another, and the loops inside it.
func cutCoast(chains []orb.LineString, area orb.Bound) (shores []orb.LineString, loops []orb.Ring, looseEnds int) {
	var pieces []orb.LineString
	for _, chain := range chains {
		for _, piece := range clip.LineString(area, chain) {
			if bound := piece.Bound(); bound.Min != bound.Max {
				pieces = append(pieces, piece)
			}
		}
	}
	// An island on the edge is also parted where its line starts.
	for _, piece := range join(pieces, true) {
		if isLoop(piece) {
			loops = append(loops, orb.Ring(piece))
			continue
		}
		for range 2 {
			tip := piece[len(piece)-1]
			if _, onEdge := rim(area).nearest(tip); onEdge != tip {
				piece = append(piece, onEdge)
				looseEnds++
			}
			piece.Reverse()
		}
		shores = append(shores, piece)
	}
	return shores, loops, looseEnds
}

// rim is an area's edge. Places on it run clockwise from 0 at the south-west corner, 1 to a side.
type rim orb.Bound

func (r rim) corner(i int) orb.Point {
	return [4]orb.Point{r.Min, {r.Min[0], r.Max[1]}, r.Max, {r.Max[0], r.Min[1]}}[i%4]
}

func (r rim) nearest(p orb.Point) (place float64, onEdge orb.Point) {
	west, north, east, south := p[0]-r.Min[0], r.Max[1]-p[1], r.Max[0]-p[0], p[1]-r.Min[1]
	x, y := west/(west+east), south/(south+north)
	switch min(west, north, east, south) {
	case west:
		return y, orb.Point{r.Min[0], p[1]}
	case north:
		return 1 + x, orb.Point{p[0], r.Max[1]}
	case east:
		return 3 - y, orb.Point{r.Max[0], p[1]}
	}
	return 4 - x, orb.Point{p[0], r.Min[1]}
}

// close makes outlines of the sea. As it lies to the right of a shore, its outline goes on clockwise along the rim to the next.
func (r rim) close(shores []orb.LineString) (outlines []orb.Ring) {
	for len(shores) > 0 {
		outline := shores[0]
		shores = shores[1:]
		for {
			from, _ := r.nearest(outline[len(outline)-1])
			ahead := func(shore orb.LineString) float64 {
				to, _ := r.nearest(shore[0])
				return math.Mod(to-from+4, 4)
			}
			next, way := -1, ahead(outline)
			for i, shore := range shores {
				if ahead(shore) < way {
					next, way = i, ahead(shore)
				}
			}
			for corner := math.Floor(from) + 1; corner < from+way; corner++ {
				outline = append(outline, r.corner(int(corner)))
			}
			if next < 0 {
				break
			}
			outline = append(outline, shores[next]...)
			shores = slices.Delete(shores, next, next+1)
		}
		outlines = append(outlines, closed(orb.Ring(outline)))
	}
	return outlines
}
