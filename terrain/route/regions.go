package route

import (
	"iter"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
)

// region is the posts of one block that connect within it, or likewise its road points.
type region struct {
	x, y        float32 // of the hub
	hub         int32   // the node that stands for the region
	block       int32
	component   int32
	firstBorder int32
}

func (r *region) at() r2.Vec { return r2.Vec{X: float64(r.x), Y: float64(r.y)} }

// component is a set of regions that all reach each other.
type component struct {
	regions int
	cut     bool // it runs off the sheet, so it may join others beyond
}

// spoke is the cost between a node and its region's hub.
type spoke struct{ out, in float32 }

// divide groups the nodes into regions, and prices the way from each hub to the hubs of the regions that it borders.
func (s *sheet) divide() {
	spokes := make([]spoke, len(s.nodes))
	rows := make([][]region, s.blockRows)
	s.eachBlockRow(func(row int) {
		var f frontier
		for block := int32(row * s.blockCols); block < int32((row+1)*s.blockCols); block++ {
			rows[row] = s.divideBlock(rows[row], block, false, &f, spokes)
			rows[row] = s.divideBlock(rows[row], block, true, &f, spokes)
		}
	})

	// Regions were numbered from the start of their row.
	starts := make([]int, s.blockRows+1)
	for row, regions := range rows {
		starts[row+1] = starts[row] + len(regions)
	}
	s.regions = append(slices.Concat(rows...), region{})
	s.eachBlockRow(func(row int) {
		west, east := row*s.blockCols, (row+1)*s.blockCols
		for _, nodes := range [][]node{s.nodes[west*blockPosts : east*blockPosts], s.nodes[s.firstRoad[west]:s.firstRoad[east]]} {
			for i := range nodes {
				if nodes[i].region != none {
					nodes[i].region += int32(starts[row])
				}
			}
		}
	})

	borders := make([][]edge, s.blockRows)
	counts := make([]int32, len(s.regions))
	s.eachBlockRow(func(row int) {
		borders[row] = make([]edge, 0, 10*len(rows[row]))
		for r := starts[row]; r < starts[row+1]; r++ {
			before := len(borders[row])
			borders[row] = s.findBorders(borders[row], int32(r), spokes)
			counts[r] = int32(len(borders[row]) - before)
		}
	})
	s.borders = slices.Concat(borders...)
	for r := 1; r < len(s.regions); r++ {
		s.regions[r].firstBorder = s.regions[r-1].firstBorder + counts[r-1]
	}
}

// divideBlock appends the regions among a block's posts or road points.
func (s *sheet) divideBlock(regions []region, block int32, road bool, f *frontier, spokes []spoke) []region {
	first, end := s.members(block, road)
	for n := first; n < end; n++ {
		s.nodes[n].region = none
	}
	var buffer [16]edge
	f.reset(int(end - first))
	for hub := s.chooseHub(block, first, end); hub != none; hub = s.chooseHub(block, first, end) {
		f.offer(hub-first, none, 0, 0)
		for v, cost := f.next(unreached); v != none; v, cost = f.next(unreached) {
			n := first + v
			s.nodes[n].region = int32(len(regions))
			for _, e := range s.edges(buffer[:0], n) {
				if e.to >= first && e.to < end && cost+e.cost < f.label(e.to-first).cost {
					f.offer(e.to-first, v, cost+e.cost, 0)
					spokes[e.to] = spoke{cost + e.cost, spokes[n].in + e.back}
				}
			}
		}
		at := s.position(hub)
		regions = append(regions, region{x: float32(at.X), y: float32(at.Y), hub: hub, block: block})
	}
	return regions
}

// chooseHub returns the best of the nodes that have edges but no region yet. A hub should be central and on good going, as
// the routes that cross its region will be.
func (s *sheet) chooseHub(block, first, end int32) int32 {
	const blockedStep = 8 // spacings
	center := s.blockBox(block).Center()
	hub, best := int32(none), unreached
	for n := first; n < end; n++ {
		if s.nodes[n].region != none || s.nodes[n].steps == [8]stepCost{} && len(s.linksOf(n)) == 0 {
			continue
		}
		score := 6 * float32(geo.Distance(s.position(n), center)/s.spacing)
		for _, step := range s.nodes[n].steps {
			if step == 0 {
				score += blockedStep
			} else {
				score += step.spacings()
			}
		}
		if score < best {
			hub, best = n, score
		}
	}
	return hub
}

// findBorders appends one edge for each region that r borders.
func (s *sheet) findBorders(list []edge, r int32, spokes []spoke) []edge {
	var buffer [16]edge
	start := len(list)
	for n := range s.membersOf(r) {
		for _, e := range s.edges(buffer[:0], n) {
			other := s.nodes[e.to].region
			if other == r {
				continue
			}
			border := edge{other, spokes[n].out + e.cost + spokes[e.to].in, spokes[e.to].out + e.back + spokes[n].in}
			if i := slices.IndexFunc(list[start:], func(b edge) bool { return b.to == other }); i < 0 {
				list = append(list, border)
			} else {
				known := &list[start+i]
				known.cost, known.back = min(known.cost, border.cost), min(known.back, border.back)
			}
		}
	}
	return list
}

// membersOf yields the nodes of a region.
func (s *sheet) membersOf(r int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		first, end := s.members(s.regions[r].block, s.isRoad(s.regions[r].hub))
		for n := first; n < end; n++ {
			if s.nodes[n].region == r && !yield(n) {
				return
			}
		}
	}
}

func (s *sheet) bordersOf(r int32) []edge {
	return s.borders[s.regions[r].firstBorder:s.regions[r+1].firstBorder]
}

func (s *sheet) componentOf(n int32) int32 { return s.regions[s.nodes[n].region].component }

func (s *sheet) findComponents() {
	bounds := s.terrain.Bounds()
	cut := func(block int32) bool {
		b := grow(s.blockBox(block), s.spacing)
		return b.Min.X < s.box.Min.X && s.box.Min.X > bounds.Min.X || b.Max.X > s.box.Max.X && s.box.Max.X < bounds.Max.X ||
			b.Min.Y < s.box.Min.Y && s.box.Min.Y > bounds.Min.Y || b.Max.Y > s.box.Max.Y && s.box.Max.Y < bounds.Max.Y
	}
	seen := make([]bool, len(s.regions)-1)
	var queue []int32
	for seed := range seen {
		if seen[seed] {
			continue
		}
		var c component
		seen[seed], queue = true, append(queue[:0], int32(seed))
		for ; c.regions < len(queue); c.regions++ {
			r := queue[c.regions]
			s.regions[r].component = int32(len(s.components))
			c.cut = c.cut || cut(s.regions[r].block)
			for _, border := range s.bordersOf(r) {
				if !seen[border.to] {
					seen[border.to], queue = true, append(queue, border.to)
				}
			}
		}
		s.components = append(s.components, c)
	}
}
