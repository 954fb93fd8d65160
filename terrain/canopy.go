package terrain

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
)

// raiseCanopy notes how high woods and buildings stand, in the tables that let a sight line pass over them unexamined.
func (t *Terrain) raiseCanopy() {
	c := &t.cover
	tallest := make([]float32, len(c.nodes))
	for i := range materialCount {
		tallest[i] = materials[i].height
	}
	for i := materialCount; i < len(tallest); i++ {
		for _, s := range &c.nodes[i] { // a node comes after its children
			tallest[i] = max(tallest[i], tallest[s&squareIndex])
		}
	}
	c.tops = slices.Repeat([]int16{math.MinInt16}, len(c.roots))
	side := float64(int(cellSide) << c.shift)
	for i, s := range c.roots {
		if s.flags()&screens == 0 {
			continue
		}
		corner := r2.Add(c.box.Min, r2.Scale(side, r2.Vec{X: float64(uint(i) % c.cols), Y: float64(uint(i) / c.cols)}))
		box, height := r2.Box{Min: corner, Max: r2.Add(corner, r2.Vec{X: side, Y: side})}, float64(tallest[s&squareIndex])
		t.tallest = max(t.tallest, height)
		for _, l := range t.layers {
			if onGrid, ok := l.boxOnGrid(box); ok {
				l.addCanopy(onGrid, height)
				_, ground := l.heightRange(onGrid)
				c.tops[i] = max(c.tops[i], int16(math.Ceil(ground+height)+1))
			}
		}
	}
	for _, l := range t.layers {
		l.raiseFloors(c, t.chart)
	}
}

// boxOnGrid returns a box on the grid around every sight line through a small box on the map.
func (l *layer) boxOnGrid(box r2.Box) (r2.Box, bool) {
	if !overlap(box, l.box) {
		return box, false
	}
	box = intersection(box, l.box)
	corners := geo.Line{box.Min, box.Max, {X: box.Min.X, Y: box.Max.Y}, {X: box.Max.X, Y: box.Min.Y}}
	for i, p := range corners {
		corners[i] = l.warp.at(p)
	}
	box = intersection(grown(corners.Bounds(), straying), l.extent)
	return box, !box.Empty()
}

// addCanopy tells the slabs whose strides can reach a box on the grid of a wood or building in it.
func (l *layer) addCanopy(box r2.Box, height float64) {
	reach := intersection(grown(box, stride/2), l.extent)
	west, south := slabIndex(reach.Min)
	east, north := slabIndex(reach.Max)
	for y := south; y <= north; y++ {
		for x := west; x <= east; x++ {
			s := &l.slabs[y*l.slabCols+x]
			s.canopy = max(s.canopy, uint8(math.Ceil(height/canopyUnit)))
		}
	}
}

// screened reports whether the woods or buildings along a span block the ray.
func (r *ray) screened(s span) bool {
	c := r.cover
	s, ok := s.clip(r.a, r.b, c.box)
	if !ok {
		return false
	}
	var w walk
	w.start(c, r.a, r.b, s)
	perRoot := 1 / float64(uint(1)<<c.shift)
	x := newCrossings(w.origin.X*perRoot, w.delta.X*perRoot, s.from, int(c.cols)-1)
	y := newCrossings(w.origin.Y*perRoot, w.delta.Y*perRoot, s.from, int(c.height>>c.shift)-1)
	for from := s.from; from < s.to && uint(x.cell) < c.cols && uint(y.cell) < c.height>>c.shift; {
		to := min(x.next, y.next, s.to)
		if top := float64(c.tops[y.cell*int(c.cols)+x.cell]); r.z.at(from) < top || r.z.at(to) < top {
			if w.seek(span{from, to}); r.blockedAlong(&w) {
				return true
			}
		}
		from = to
		stepNearer(&x, &y)
	}
	return false
}

// blockedAlong passes the ray through the woods and buildings that remain on a walk.
func (r *ray) blockedAlong(w *walk) bool {
	// Squares of one material in a row are taken together, as soon as there are enough of them to block the ray.
	var run span
	var of material
	for {
		m, s, ok := w.next(screens)
		if ok && m == of && s.from == run.to {
			run.to = s.to
		} else {
			if r.blockedBy(of, run) {
				return true
			}
			of, run = m, s
		}
		if !ok {
			return false
		}
		if (run.to-run.from)*r.length > woodDepth {
			if r.blockedBy(of, run) {
				return true
			}
			run.from = run.to
		}
	}
}

// blockedBy passes the ray through a span of wood or building, whose top follows the ground.
func (r *ray) blockedBy(m material, s span) bool {
	const step = 32 // metres over which the ground is taken as straight
	if m >= lowestBuilding {
		s = span{max(s.from, r.indoors.from/r.length), min(s.to, r.indoors.to/r.length)}
	}
	if !(s.from < s.to) {
		return false
	}
	height, metres := float64(materials[m].height), (s.to-s.from)*r.length
	n := math.Ceil(metres / step)
	before := r.gap(s.from) - height
	for k := 1.0; k <= n; k++ {
		after := r.gap(s.at(k/n)) - height
		below := shareBelow(before, after)
		if r.trees += below * metres / n; r.trees > woodDepth || below > 0 && m >= lowestBuilding {
			return true
		}
		before = after
	}
	return false
}

// shareBelow returns the share of a straight line from a to b that is below zero.
func shareBelow(a, b float64) float64 {
	if (a < 0) != (b < 0) {
		return -min(a, b) / math.Abs(a-b)
	}
	if a < 0 {
		return 1
	}
	return 0
}

// endsInThicket reports whether the woods at the piece's far end are enough to block it. A walk would come to them last.
func (r *ray) endsInThicket() bool {
	const depth = woodDepth * 1.5 // metres, to allow for a track or two
	if r.length < 2*depth || materials[r.cover.at(r.b)].surface != Wood {
		return false
	}
	trees := r.trees
	r.trees = 0
	blocked := r.screened(span{1 - depth/r.length, 1})
	r.trees = trees
	return blocked
}
