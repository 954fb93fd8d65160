package terrain

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
)

// maxRoots bounds the table of small roots. A larger cover has a root for each tile, and so one more level to descend.
const maxRoots = 4 << 20

// newCover paints the part of the shapes that is within a box.
func newCover(shapes []Shape, within r2.Box) (cover, error) {
	c := cover{shift: tileShift - 2}
	for i := range shapes {
		if s := &shapes[i]; s.Kind != KindPlace {
			c.box = c.box.Union(intersection(grown(s.Bounds, 2*s.Width+leafCells*cellSide), grown(within, cellSide)))
		}
	}
	// Cells are set off from round coordinates, so that the lines that people and planners draw do not run through corners.
	const tile = tileCells * cellSide
	c.box.Min = r2.Vec{X: tile*math.Floor(c.box.Min.X/tile) - 0.0137, Y: tile*math.Floor(c.box.Min.Y/tile) - 0.0291}
	cols, rows := int(c.box.Size().X/tile)+1, int(c.box.Size().Y/tile)+1
	c.box.Max = r2.Add(c.box.Min, r2.Vec{X: float64(cols * tile), Y: float64(rows * tile)})
	c.width, c.height = uint(cols*tileCells), uint(rows*tileCells)
	if cols*rows*len(node{}) > maxRoots {
		c.shift = tileShift
	}
	c.cols = c.width >> c.shift
	c.roots = make([]square, c.cols*(c.height>>c.shift))
	c.nodes = make([]node, materialCount)

	p := painter{cover: &c, leaves: map[leaf]square{}, shared: map[node]square{}}
	p.paint(c.strokesOf(shapes), 0, 0, cols, rows)
	if len(c.nodes) > squareIndex {
		return c, errors.New("the features are too many and too intricate to hold; use a smaller play area or fewer layers")
	}
	c.nodes = slices.Clone(c.nodes)
	return c, nil
}

// painter builds a cover's trees, a tile at a time.
type painter struct {
	cover  *cover
	canvas canvas
	leaves map[leaf]square
	shared map[node]square
}

// paint halves a range of tiles until it is all one material, or is one tile.
func (p *painter) paint(strokes []*stroke, west, south, east, north int) {
	box := r2.NewBox(float64(west*tileCells), float64(south*tileCells), float64(east*tileCells), float64(north*tileCells))
	var kept []*stroke
	ground, plain := open, true
	for _, s := range strokes {
		if s = s.narrowed(box); s != nil {
			kept = append(kept, s)
			ground, plain = s.material.over(ground), plain && s.solid()
		}
	}
	switch {
	case plain || len(p.cover.nodes) > squareIndex:
		p.plant(west, south, east, north, uniform(ground))
	case east-west > north-south:
		p.paint(kept, west, south, (west+east)/2, north)
		p.paint(kept, (west+east)/2, south, east, north)
	case north-south > 1:
		p.paint(kept, west, south, east, (south+north)/2)
		p.paint(kept, west, (south+north)/2, east, north)
	default:
		p.canvas.reset(box.Min)
		for _, s := range kept {
			p.canvas.paint(s)
		}
		p.harvest(west, south)
	}
}

// plant sets every root in a range of tiles.
func (p *painter) plant(west, south, east, north int, s square) {
	c := p.cover
	perTile := tileCells >> c.shift
	for y := south * perTile; y < north*perTile; y++ {
		for x := west * perTile; x < east*perTile; x++ {
			c.roots[y*int(c.cols)+x] = s
		}
	}
}

// harvest turns the canvas into the roots of a tile.
func (p *painter) harvest(col, row int) {
	c := p.cover
	perTile := tileCells >> c.shift
	side := tileLeaves / perTile
	for y := range perTile {
		for x := range perTile {
			c.roots[(row*perTile+y)*int(c.cols)+col*perTile+x] = p.tree(x*side, y*side, side)
		}
	}
}

// tree returns the square of the canvas that starts at a leaf and is so many leaves across.
func (p *painter) tree(x, y, side int) square {
	if p.canvas.plain(x, y, side) {
		return uniform(p.canvas.coarse[y][x])
	}
	var n node
	if side > 1 {
		side /= 4
		for i := range n {
			n[i] = p.tree(x+i%4*side, y+i/4*side, side)
		}
		return p.join(&n, side == 1)
	}
	l := &p.canvas.leaves[y][x]
	s, ok := p.leaves[*l]
	if !ok {
		for i, m := range l {
			n[i] = uniform(m)
		}
		s = p.join(&n, false)
		p.leaves[*l] = s
	}
	return s
}

// join returns the square of a node. Only small nodes recur often enough to be worth sharing.
func (p *painter) join(n *node, share bool) square {
	var union, differences square
	for _, s := range n {
		union, differences = union|s, differences|(s^n[0])
	}
	if differences == 0 && !n[0].mixed() {
		return n[0]
	}
	if share {
		if s, ok := p.shared[*n]; ok {
			return s
		}
	}
	s := union&^squareIndex | square(len(p.cover.nodes))
	p.cover.nodes = append(p.cover.nodes, *n)
	if share {
		p.shared[*n] = s
	}
	return s
}
