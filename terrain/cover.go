package terrain

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

// cellSide is the metres across the smallest square of cover.
const cellSide = 2

// cover is a raster of materials, held as a table of square trees. Each node splits its square 4×4 and fills one cache line.
// A square of one material has no node, and equal nodes are shared, so memory follows the length of edges and not the area.
type cover struct {
	box           r2.Box // on the map; all is open outside it
	width, height uint   // cells
	shift         uint   // a root's side is 1<<shift cells
	cols          uint
	roots         []square
	tops          []int16 // for each root: metres above sea level that no wood or building in it passes
	nodes         []node
}

// square is a material or, from materialCount up, the index of a node. Its top byte holds the flags of all that is in it.
type square uint32

type node [16]square

const squareIndex = 1<<24 - 1

func uniform(m material) square { return square(materials[m].flags)<<24 | square(m) }

func (s square) flags() flags { return flags(s >> 24) }
func (s square) mixed() bool  { return int(s&squareIndex) >= materialCount }

// place returns a position on the map in cells.
func (c *cover) place(p r2.Vec) r2.Vec { return r2.Scale(1.0/cellSide, r2.Sub(p, c.box.Min)) }

func (c *cover) root(x, y uint) square { return c.roots[y>>(c.shift&63)*c.cols+x>>(c.shift&63)] }

func (c *cover) child(s square, x, y, shift uint) square {
	return c.nodes[s&squareIndex][y>>(shift&63)&3<<2|x>>(shift&63)&3]
}

// descend returns the material of a cell, and the shift of the square that it is part of.
func (c *cover) descend(x, y uint) (material, uint) {
	s, shift := c.root(x, y), c.shift
	for s.mixed() {
		shift -= 2
		s = c.child(s, x, y, shift)
	}
	return material(s), shift
}

// lowestWood returns the metres of the lowest trees in a box on the map, or 0 unless it is all wood.
func (c *cover) lowestWood(box r2.Box) float64 {
	if !inside(&c.box, box.Min) || !inside(&c.box, box.Max) {
		return 0
	}
	low, high := c.place(box.Min), c.place(box.Max)
	lowest := float32(tallestWood)
	for y := uint(low.Y); y <= min(uint(high.Y), c.height-1); {
		north := c.height
		for x := uint(low.X); x <= min(uint(high.X), c.width-1); {
			m, shift := c.descend(x, y)
			if materials[m].surface != Wood {
				return 0
			}
			lowest = min(lowest, materials[m].height)
			x, north = (x>>shift+1)<<shift, min(north, (y>>shift+1)<<shift)
		}
		y = north
	}
	return float64(lowest)
}

// meets reports whether a material with any of the flags lies on the segment from a to b.
func (c *cover) meets(a, b r2.Vec, want flags) bool {
	s := whole
	if inside(&c.box, a) && inside(&c.box, b) {
		if c.around(c.place(a), c.place(b))&want == 0 {
			return false
		}
	} else {
		if materials[open].flags&want != 0 {
			return true
		}
		var ok bool
		if s, ok = s.clip(a, b, c.box); !ok {
			return false
		}
	}
	var w walk
	w.start(c, a, b, s)
	_, _, found := w.next(want)
	return found
}

// around returns at least the flags of all that lies between two places in the box. It looks only at roots.
func (c *cover) around(a, b r2.Vec) flags {
	ax, ay := min(uint(int(a.X)), c.width-1), min(uint(int(a.Y)), c.height-1)
	bx, by := min(uint(int(b.X)), c.width-1), min(uint(int(b.Y)), c.height-1)
	if (max(ax, bx)-min(ax, bx)|(max(ay, by)-min(ay, by)))>>(c.shift&63) != 0 {
		return math.MaxUint8
	}
	return (c.root(ax, ay) | c.root(bx, ay) | c.root(ax, by) | c.root(bx, by)).flags()
}

// walk goes along a segment through the cover, in strides as long as the squares that it meets.
type walk struct {
	cover         *cover
	origin, delta r2.Vec // cells
	perCell       r2.Vec // shares of the segment
	x, y          int    // the next cell
	rest          span
}

// start begins a walk over a span of the segment from a to b. The span must lie in the cover's box.
func (w *walk) start(c *cover, a, b r2.Vec, s span) {
	w.cover = c
	w.origin = c.place(a)
	w.delta = r2.Sub(c.place(b), w.origin)
	w.delta = r2.Add(w.delta, r2.Vec{}) // turns -0 into 0, so that a coordinate that stands still leaves at +Inf
	w.perCell = r2.Vec{X: 1 / w.delta.X, Y: 1 / w.delta.Y}
	w.seek(s)
}

// seek moves the walk to another span of its segment.
func (w *walk) seek(s span) {
	w.rest = s
	w.x = min(max(int(w.origin.X+s.from*w.delta.X), 0), int(w.cover.width)-1)
	w.y = min(max(int(w.origin.Y+s.from*w.delta.Y), 0), int(w.cover.height)-1)
}

// next returns the next square of one material that has any of the flags, and the span that crosses it.
func (w *walk) next(want flags) (material, span, bool) {
	c := w.cover
	x, y, from := w.x, w.y, w.rest.from
	east, north := int(^math.Float64bits(w.delta.X)>>63), int(^math.Float64bits(w.delta.Y)>>63)
	for from <= w.rest.to && uint(x) < c.width && uint(y) < c.height {
		s, shift := c.root(uint(x), uint(y)), c.shift
		for s.flags()&want != 0 && s.mixed() {
			shift -= 2
			s = c.child(s, uint(x), uint(y), shift)
		}
		side := 1 << (shift & 63)
		west, south := x&-side, y&-side
		edgeX, edgeY := west+east*side, south+north*side
		leaveX, leaveY := (float64(edgeX)-w.origin.X)*w.perCell.X, (float64(edgeY)-w.origin.Y)*w.perCell.Y
		crossed := span{from, leaveY}
		// The coordinate that crosses no edge is held within the square, so that rounding cannot skip or repeat one.
		if leaveX < leaveY || w.delta.Y == 0 {
			crossed.to = leaveX
			x, y = edgeX+east-1, min(max(int(w.origin.Y+leaveX*w.delta.Y), south), south+side-1)
		} else {
			x, y = min(max(int(w.origin.X+leaveY*w.delta.X), west), west+side-1), edgeY+north-1
		}
		from = crossed.to
		if s.flags()&want != 0 {
			w.x, w.y, w.rest.from = x, y, from
			if !(crossed.to < w.rest.to) {
				crossed.to = w.rest.to
			}
			return material(s), crossed, true
		}
	}
	return open, span{}, false
}
