package terrain

import (
	"math"
	"math/bits"

	"github.com/paulmach/orb"
	"gonum.org/v1/gonum/spatial/r2"
)

const (
	tileShift  = 8
	tileCells  = 1 << tileShift
	leafCells  = 4
	tileLeaves = tileCells / leafCells
)

// leaf is the smallest node's worth of cells, row by row.
type leaf [leafCells * leafCells]material

// canvas is one tile of cover while it is painted. Its leaves are split into cells only where something fine touches them.
type canvas struct {
	origin  r2.Vec // cells
	coarse  [tileLeaves][tileLeaves]material
	split   [tileLeaves]uint64 // a bit for each leaf
	leaves  [tileLeaves][tileLeaves]leaf
	toggles [tileCells][tileCells/64 + 1]uint64 // where each row enters or leaves the polygon in hand

	// The stroke in hand is painted in pixels, which are leaves for a coarse material and cells for the rest.
	material material
	inLeaves bool
	scale    float64 // pixels in a cell
	pixels   int     // across the tile
}

func (c *canvas) reset(origin r2.Vec) {
	c.origin = origin
	clear(c.coarse[:])
	clear(c.split[:])
}

// paint lays a stroke on the tile. All coarse strokes come before the first fine one.
func (c *canvas) paint(s *stroke) {
	c.material, c.inLeaves, c.scale, c.pixels = s.material, false, 1, tileCells
	if s.material.coarse() {
		c.inLeaves, c.scale, c.pixels = true, 1.0/leafCells, tileLeaves
	}
	switch {
	case s.line != nil:
		for i := 1; i < len(s.line); i++ {
			c.capsule(c.pixel(s.line[i-1]), c.pixel(s.line[i]), s.radius*c.scale)
		}
	case s.polygon != nil:
		c.fill(s.polygon)
	default:
		for y := range c.pixels {
			c.row(y, 0, c.pixels)
		}
	}
}

func (c *canvas) pixel(p r2.Vec) r2.Vec { return r2.Scale(c.scale, r2.Sub(p, c.origin)) }

// firstPixel returns the first pixel whose centre is not before a coordinate.
func (c *canvas) firstPixel(x float64) int { return min(max(int(math.Ceil(x-0.5)), 0), c.pixels) }

// row paints the pixels from one up to, but not including, another.
func (c *canvas) row(y, from, to int) {
	if c.inLeaves {
		for x := from; x < to; x++ {
			c.coarse[y][x] = c.material
		}
		return
	}
	leafY, offset := y/leafCells, y%leafCells*leafCells
	for x := from; x < to; x++ {
		leafX := uint(x) / leafCells
		l := &c.leaves[leafY][leafX]
		if c.split[leafY]&(1<<leafX) == 0 {
			c.split[leafY] |= 1 << leafX
			for i := range l {
				l[i] = c.coarse[leafY][leafX]
			}
		}
		cell := &l[offset+x%leafCells]
		*cell = c.material.over(*cell)
	}
}

// capsule paints the pixels whose centres are within a radius of a segment.
func (c *canvas) capsule(a, b r2.Vec, radius float64) {
	if a.Y > b.Y {
		a, b = b, a
	}
	if max(a.X, b.X)+radius < 0 || min(a.X, b.X)-radius > float64(c.pixels) {
		return
	}
	var side r2.Vec
	var slant float64
	if a.Y < b.Y {
		side, slant = r2.Scale(radius, r2.Unit(r2.Vec{X: a.Y - b.Y, Y: b.X - a.X})), (b.X-a.X)/(b.Y-a.Y)
	}
	// edge returns where a row meets the west (-1) or east (1) outline: a straight side between two round caps.
	edge := func(y, sign float64) float64 {
		end := b
		switch along := y + sign*side.Y; {
		case a.Y == b.Y:
			end.X = sign * max(sign*a.X, sign*b.X)
		case along < a.Y:
			end = a
		case along <= b.Y:
			return a.X - sign*side.X + (along-a.Y)*slant
		}
		return end.X + sign*math.Sqrt(max(radius*radius-(y-end.Y)*(y-end.Y), 0))
	}
	for y, last := c.firstPixel(a.Y-radius), c.firstPixel(b.Y+radius); y < last; y++ {
		c.row(y, c.firstPixel(edge(float64(y)+0.5, -1)), c.firstPixel(edge(float64(y)+0.5, 1)))
	}
}

// fill paints the pixels whose centres are in a polygon. A building takes every cell that it touches.
func (c *canvas) fill(polygon orb.Polygon) {
	south, north := c.pixels, 0
	for _, ring := range polygon {
		for i := 1; i < len(ring); i++ {
			a, b := c.pixel(r2.Vec{X: ring[i-1][0], Y: ring[i-1][1]}), c.pixel(r2.Vec{X: ring[i][0], Y: ring[i][1]})
			if a.Y > b.Y {
				a, b = b, a
			}
			if c.material >= lowestBuilding {
				c.trace(a, b)
			}
			from, to := c.firstPixel(a.Y), c.firstPixel(b.Y)
			slant := (b.X - a.X) / (b.Y - a.Y)
			for y := from; y < to; y++ {
				x := c.firstPixel(a.X + (float64(y)+0.5-a.Y)*slant)
				c.toggles[y][x/64] ^= 1 << (x % 64)
			}
			south, north = min(south, from), max(north, to)
		}
	}
	for y := south; y < north; y++ {
		entry := -1
		for i, word := range c.toggles[y] {
			for ; word != 0; word &= word - 1 {
				if x := i*64 + bits.TrailingZeros64(word); entry < 0 {
					entry = x
				} else {
					c.row(y, entry, x)
					entry = -1
				}
			}
		}
		clear(c.toggles[y][:])
	}
}

// trace paints every pixel that a segment touches, from its southern end a.
func (c *canvas) trace(a, b r2.Vec) {
	for y, last := c.firstPixel(a.Y-0.5), c.firstPixel(b.Y+0.5); y < last; y++ {
		s := whole.between(a.Y, b.Y, float64(y), float64(y+1))
		from, to := a.X+s.from*(b.X-a.X), a.X+s.to*(b.X-a.X)
		c.row(y, c.firstPixel(min(from, to)-0.5), c.firstPixel(max(from, to)+0.5))
	}
}

// plain reports whether a square of leaves is all one material, with none split.
func (c *canvas) plain(x, y, side int) bool {
	first := c.coarse[y][x]
	for row := y; row < y+side; row++ {
		if c.split[row]>>x&(1<<side-1) != 0 {
			return false
		}
		for _, m := range c.coarse[row][x : x+side] {
			if m != first {
				return false
			}
		}
	}
	return true
}
