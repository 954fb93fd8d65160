package terrain

import (
	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/terrain/geo"
)

// Ground is what an entity stands on.
type Ground struct {
	Height  float64 // metres above sea level; of the deck, on a bridge
	Slope   r2.Vec  // rise over run, to the east and to the north
	Surface Surface
}

// Ground returns the top of the ground at p.
func (t *Terrain) Ground(p r2.Vec) Ground { return t.ground(p, &Foothold{}) }

// Foothold remembers the posts and the square of cover that an entity was last on. On a large map nearly all of a query's
// time goes in fetching those from memory. It changes no answer, and its zero value is ready; it serves one Terrain only.
type Foothold struct {
	posts    corners
	cell     int    // its index in the layer, plus one
	x, y     uint32 // a cell of cover in the square
	layer    int32
	shift    uint8 // of the square, plus one
	material material
}

func (t *Terrain) ground(p r2.Vec, hold *Foothold) Ground {
	g := t.earth(p, hold)
	if g.Surface = materials[t.cover.under(p, hold)].surface; g.Surface == Bridge {
		return t.decks.carry(p, g)
	}
	return g
}

// Footing is Ground for an entity that was last at about the height p.Z. One that is passing under a bridge stays under it.
func (t *Terrain) Footing(p r3.Vec, hold *Foothold) Ground {
	const headroom = 3 // metres
	at := geo.Flat(p)
	g := t.ground(at, hold)
	if g.Surface == Bridge && g.Height-p.Z > headroom {
		if under := t.earth(at, hold); p.Z-under.Height < g.Height-p.Z {
			under.Surface = Bridge
			return under
		}
	}
	return g
}

// earth returns the height and slope of the bare earth.
func (t *Terrain) earth(p r2.Vec, hold *Foothold) Ground {
	for i, l := range t.layers {
		if !inside(&l.box, p) {
			continue
		}
		patch, x, y := l.warp.locate(p)
		if g := patch.at(x, y); inside(&l.extent, g) {
			col, row := l.cellOf(g)
			if cell := row*l.cols + col + 1; cell != hold.cell || i != int(hold.layer) {
				hold.posts, hold.cell, hold.layer = l.corners(col, row), cell, int32(i)
			}
			c, u, v := hold.posts.surface(), g.X-float64(col), g.Y-float64(row)
			height := c.at(u, v)
			if l.straddle > 0 {
				c = l.averaged(col, row)
			}
			slope := patch.gradient(x, y, r2.Vec{X: c.x + c.xy*v, Y: c.y + c.xy*u})
			return Ground{Height: height, Slope: r2.Scale(l.warp.perMetre, slope)}
		}
	}
	return Ground{}
}

func (c *cover) at(p r2.Vec) material { return c.under(p, &Foothold{}) }

func (c *cover) under(p r2.Vec, hold *Foothold) material {
	if !inside(&c.box, p) {
		return open
	}
	p = c.place(p)
	x, y := min(uint(int(p.X)), c.width-1), min(uint(int(p.Y)), c.height-1)
	if hold.shift == 0 || ((uint32(x)^hold.x)|(uint32(y)^hold.y))>>((hold.shift-1)&31) != 0 {
		m, shift := c.descend(x, y)
		hold.x, hold.y, hold.shift, hold.material = uint32(x), uint32(y), uint8(shift+1), m
	}
	return hold.material
}
