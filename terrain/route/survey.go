package route

import (
	"math"
	"runtime"
	"sync"
	"sync/atomic"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
)

// survey builds the sheet of a box.
func survey(m mover, box r2.Box, spacing float64) *sheet {
	size := box.Size()
	s := &sheet{
		mover: m, box: box, spacing: spacing,
		blockCols: int(size.X/spacing)/blockSide + 1,
		blockRows: int(size.Y/spacing)/blockSide + 1,
	}
	s.posts = int32(s.blockCols * s.blockRows * blockPosts)
	s.setStrides()

	roads := s.traceRoads()
	if s.leastSlowness = 1; len(s.roadPoints) == 0 {
		s.leastSlowness = m.usualSlowness
	}
	s.nodes = make([]node, int(s.posts)+len(s.roadPoints)+1)
	s.nudges = make([]uint8, s.posts)
	s.eachBlockRow(s.standPosts)
	s.eachBlockRow(s.priceSteps)
	s.link(roads)
	s.divide()
	s.findComponents()
	return s
}

func (s *sheet) setStrides() {
	// Counted from the second block of the second row, no neighbour has a negative column or row.
	for i := range blockPosts {
		col, row := blockSide+i%blockSide, blockSide+i/blockSide
		for d, step := range compass {
			s.stride[i][d] = s.number(col+step.x, row+step.y) - s.number(col, row)
		}
	}
}

// eachBlockRow shares the rows of blocks among the processors.
func (s *sheet) eachBlockRow(work func(blockRow int)) {
	var next atomic.Int32
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), s.blockRows) {
		workers.Go(func() {
			for row := int(next.Add(1)) - 1; row < s.blockRows; row = int(next.Add(1)) - 1 {
				work(row)
			}
		})
	}
	workers.Wait()
}

// noFooting marks a post with no standing ground near it. No edge leads to one, so its position is never asked for.
const noFooting = math.MaxUint8

// standPosts nudges each post that falls on an obstacle onto ground beside it, which keeps narrow ridges, valley floors and
// river banks connected.
func (s *sheet) standPosts(blockRow int) {
	first := int32(blockRow * s.blockCols * blockPosts)
	for n := first; n < first+int32(s.blockCols*blockPosts); n++ {
		s.nudges[n] = noFooting
		place := s.place(n)
		for _, nudge := range [...]uint8{0, 1, 3, 5, 7, 2, 4, 6, 8} {
			if p := s.nudged(place, nudge); s.passable(p, p) {
				s.nudges[n] = nudge
				break
			}
		}
	}
}

// footing is a post as priceSteps sees it.
type footing struct {
	node int32 // none without standing ground
	at   r2.Vec
	sample
}

// priceSteps prices both ways of every step that leads east or north from a row of blocks.
func (s *sheet) priceSteps(blockRow int) {
	cols := s.blockCols * blockSide
	look := func(footings []footing, row int) {
		for i := range footings {
			footings[i].node = none
			if n := s.post(i-1, row); n != none && s.nudges[n] != noFooting {
				at := s.position(n)
				footings[i] = footing{n, at, s.sample(at, false)}
			}
		}
	}
	// Each has an empty place at either end, so that every post has neighbours.
	rows := [2][]footing{make([]footing, cols+2), make([]footing, cols+2)}
	look(rows[0], blockRow*blockSide)
	for row := blockRow * blockSide; row < (blockRow+1)*blockSide; row++ {
		look(rows[1], row+1)
		for i := 1; i <= cols; i++ {
			a := &rows[0][i]
			if a.node == none {
				continue
			}
			for d, step := range compass[:4] {
				if b := &rows[step.y][i+step.x]; b.node != none && s.passable(a.at, b.at) {
					middle, half := s.sample(geo.Lerp(a.at, b.at, 0.5), false), geo.Distance(a.at, b.at)/2
					s.nodes[a.node].steps[d] = packCost((s.stretch(a.sample, middle, half) + s.stretch(middle, b.sample, half)) / s.spacing)
					s.nodes[b.node].steps[d^4] = packCost((s.stretch(b.sample, middle, half) + s.stretch(middle, a.sample, half)) / s.spacing)
				}
			}
		}
		rows[0], rows[1] = rows[1], rows[0]
	}
}
