package route

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
)

const (
	blockSide  = 8 // posts
	blockPosts = blockSide * blockSide
	// longestEdge bounds every edge of a sheet, in spacings: a diagonal between posts that are both nudged outward.
	longestEdge = 2.5
)

// compass holds the steps to a post's neighbours. Entries four apart are opposite.
var compass = [8]struct{ x, y int }{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}

// sheet is the graph of one mobility class over a box of the map. It is immutable once surveyed.
//
// Nodes are numbered posts first, block by block so that neighbours share cache lines, and then road points, also by block.
type sheet struct {
	mover
	box                  r2.Box
	spacing              float64 // metres between posts
	blockCols, blockRows int
	posts                int32
	leastSlowness        float64              // the cost of a metre of the best going
	stride               [blockPosts][8]int32 // what to add to a post's number to get each neighbour's

	nodes      []node  // with one extra, which ends the last node's links
	nudges     []uint8 // for each post: 0, or one more than the compass direction in which it stands off its place
	links      []edge
	roadPoints []roadPoint
	firstRoad  []int32 // for each block, and one extra: the number of its first road point

	regions    []region // with one extra, which ends the last region's borders
	borders    []edge
	components []component
}

type node struct {
	steps     [8]stepCost // to the neighbouring posts
	region    int32       // none for a node without edges
	firstLink int32
}

// edge leads to a node, or to a region.
type edge struct {
	to         int32
	cost, back float32 // metres at road speed, each way
}

// stepCost is a cost in spacings as a tiny float: 32 values to the octave, from a half up to 128. Zero is no way.
type stepCost uint8

const (
	stepCostShift = 18
	stepCostBias  = 126 << 5
)

func packCost(spacings float64) stepCost {
	rounded := int(math.Float32bits(float32(spacings))+1<<(stepCostShift-1)) >> stepCostShift
	return stepCost(min(max(rounded-stepCostBias, 1), math.MaxUint8))
}

func (c stepCost) spacings() float32 {
	return math.Float32frombits((uint32(c) + stepCostBias) << stepCostShift)
}

// edges appends the edges of a node.
func (s *sheet) edges(list []edge, n int32) []edge {
	spacing := float32(s.spacing)
	for d, cost := range &s.nodes[n].steps {
		if cost != 0 {
			to := n + s.stride[uint32(n)%blockPosts][d]
			list = append(list, edge{to, cost.spacings() * spacing, s.nodes[to].steps[d^4].spacings() * spacing})
		}
	}
	return append(list, s.linksOf(n)...)
}

// linksOf returns the edges of a node that are not steps between posts.
func (s *sheet) linksOf(n int32) []edge {
	return s.links[s.nodes[n].firstLink:s.nodes[n+1].firstLink]
}

// isRoad reports whether a node is a road point, and not a post.
func (s *sheet) isRoad(n int32) bool { return n >= s.posts }

func (s *sheet) blockOf(n int32) int32 {
	if s.isRoad(n) {
		return s.roadPoints[n-s.posts].block
	}
	return n / blockPosts
}

// class returns the class of the road that a node is on, or noRoad.
func (s *sheet) class(n int32) terrain.RoadClass {
	if s.isRoad(n) {
		return s.roadPoints[n-s.posts].class
	}
	return noRoad
}

// post returns the number of the post in a column and row, or none off the sheet.
func (s *sheet) post(col, row int) int32 {
	if col < 0 || row < 0 || col >= s.blockCols*blockSide || row >= s.blockRows*blockSide {
		return none
	}
	return s.number(col, row)
}

func (s *sheet) number(col, row int) int32 {
	return int32((row/blockSide*s.blockCols+col/blockSide)*blockPosts + row%blockSide*blockSide + col%blockSide)
}

// cell returns the column and row of the post to the south-west of p.
func (s *sheet) cell(p r2.Vec) (col, row int) {
	return int(math.Floor((p.X-s.box.Min.X)/s.spacing - 0.5)), int(math.Floor((p.Y-s.box.Min.Y)/s.spacing - 0.5))
}

// place returns a post's position before any nudge.
func (s *sheet) place(n int32) r2.Vec {
	block, within, cols := uint32(n)/blockPosts, uint32(n)%blockPosts, uint32(s.blockCols)
	col, row := block%cols*blockSide+within%blockSide, block/cols*blockSide+within/blockSide
	return r2.Vec{X: s.box.Min.X + (float64(col)+0.5)*s.spacing, Y: s.box.Min.Y + (float64(row)+0.5)*s.spacing}
}

// position returns where a node stands.
func (s *sheet) position(n int32) r2.Vec {
	if s.isRoad(n) {
		return s.roadPoints[n-s.posts].at
	}
	return s.nudged(s.place(n), s.nudges[n])
}

func (s *sheet) nudged(p r2.Vec, nudge uint8) r2.Vec {
	if nudge == 0 {
		return p
	}
	d := compass[nudge-1]
	return r2.Vec{X: p.X + float64(d.x)*s.spacing/3, Y: p.Y + float64(d.y)*s.spacing/3}
}

// blockAt returns the column and row of the block that holds p, or of the nearest one.
func (s *sheet) blockAt(p r2.Vec) (col, row int) {
	side := s.spacing * blockSide
	return min(max(int((p.X-s.box.Min.X)/side), 0), s.blockCols-1), min(max(int((p.Y-s.box.Min.Y)/side), 0), s.blockRows-1)
}

// blockBox returns the ground that a block covers.
func (s *sheet) blockBox(block int32) r2.Box {
	side := s.spacing * blockSide
	corner := r2.Add(s.box.Min, r2.Vec{X: float64(int(block)%s.blockCols) * side, Y: float64(int(block)/s.blockCols) * side})
	return r2.Box{Min: corner, Max: r2.Add(corner, r2.Vec{X: side, Y: side})}
}

// members returns the range of nodes among which a region's lie: the posts of its block, or the road points.
func (s *sheet) members(block int32, road bool) (first, end int32) {
	if road {
		return s.firstRoad[block], s.firstRoad[block+1]
	}
	return block * blockPosts, (block + 1) * blockPosts
}

// near appends the nodes with edges that lie within reach of p, in no special order.
func (s *sheet) near(list []neighbour, p r2.Vec, reach float64) []neighbour {
	consider := func(n int32) {
		if s.nodes[n].region == none {
			return
		}
		if d2 := r2.Norm2(r2.Sub(s.position(n), p)); d2 <= reach*reach {
			list = append(list, neighbour{n, d2})
		}
	}
	box := grow(r2.Box{Min: p, Max: p}, reach)
	west, south := s.cell(box.Min)
	east, north := s.cell(box.Max)
	for row := south + 1; row <= north; row++ {
		for col := west + 1; col <= east; col++ {
			if n := s.post(col, row); n != none {
				consider(n)
			}
		}
	}
	west, south = s.blockAt(box.Min)
	east, north = s.blockAt(box.Max)
	for row := south; row <= north; row++ {
		for n := s.firstRoad[row*s.blockCols+west]; n < s.firstRoad[row*s.blockCols+east+1]; n++ {
			consider(n)
		}
	}
	return list
}

type neighbour struct {
	node      int32
	distance2 float64 // squared
}

func grow(b r2.Box, margin float64) r2.Box {
	m := r2.Vec{X: margin, Y: margin}
	return r2.Box{Min: r2.Sub(b.Min, m), Max: r2.Add(b.Max, m)}
}

func overlap(a, b r2.Box) bool {
	return a.Min.X <= b.Max.X && b.Min.X <= a.Max.X && a.Min.Y <= b.Max.Y && b.Min.Y <= a.Max.Y
}
