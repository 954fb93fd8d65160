package cgf

import (
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf/catalog"
)

// body is an entity as others find it during a tick: as it was when the tick began.
type body struct {
	x, y, top float32 // metres
	signature float32 // share of a visual sensor's range at which it shows
	vx, vy    float32 // metres a second
	id        EntityID
	kind      catalog.TypeID
	force     Force
	flags     bodyFlags
}

type bodyFlags uint8

const (
	wrecked  bodyFlags = 1 << iota
	hidden             // aboard a carrier
	flashing           // has just fired
	airborne           // is an aircraft
	underWay           // has somewhere to go, though it may be held up
	disarmed           // has a firepower kill
)

func (b *body) flat() r2.Vec     { return r2.Vec{X: float64(b.x), Y: float64(b.y)} }
func (b *body) velocity() r2.Vec { return r2.Vec{X: float64(b.vx), Y: float64(b.vy)} }
func (b *body) peak() r3.Vec     { return r3.Vec{X: float64(b.x), Y: float64(b.y), Z: float64(b.top)} }

// body returns nil for an entity that is not on the map.
func (w *World) body(id EntityID) *body {
	if slot, ok := w.slot(id); ok {
		return &w.bodies[slot]
	}
	return nil
}

// survey notes where everything is, for the parallel phase to read.
func (w *World) survey() {
	n := len(w.state.Frame.Entities)
	w.bodies = slices.Grow(w.bodies[:0], n)[:n]
	w.intents = slices.Grow(w.intents[:0], n)[:n]
	w.parallel(n, 4096, func(_ *worker, _, from, to int) {
		for slot := from; slot < to; slot++ {
			w.note(&w.bodies[slot], w.actorAt(slot))
			w.intents[slot] = w.Drives[slot].intent()
		}
	})
	w.surface.fill(w.bodies, 0)
	w.sky.fill(w.bodies, airborne)
}

func (w *World) note(b *body, a actor) {
	var flags bodyFlags
	if !a.Alive() {
		flags |= wrecked
	}
	if !a.Damage.Fires() {
		flags |= disarmed
	}
	if a.Mounted {
		flags |= hidden
	}
	if a.sign.Flash > w.now {
		flags |= flashing
	}
	if a.kind.domain == catalog.Air {
		flags |= airborne
	}
	if a.drive.Mode >= marching {
		flags |= underWay
	}
	*b = body{
		x: float32(a.Position.X), y: float32(a.Position.Y), top: float32(a.eye().Z), signature: float32(signature(a, flags)),
		vx: float32(a.Velocity.X), vy: float32(a.Velocity.Y), id: a.ID, kind: a.Type, force: a.Force, flags: flags,
	}
}

// grid sorts bodies into square cells, row by row, so that each row of a query is one run of memory.
type grid struct {
	west, south float32
	perMetre    float32 // cells
	cols, rows  int32
	starts      []int32 // of each cell's bodies in sorted, and then the end
	sorted      []body
	cells       []int32 // scratch: each body's cell, or -1
}

// fill takes the bodies that are aircraft, or those that are not.
func (g *grid) fill(bodies []body, layer bodyFlags) {
	g.sorted = g.sorted[:0]
	if !g.layOut(bodies, layer) {
		return
	}
	size := int(g.cols*g.rows) + 2
	g.starts = slices.Grow(g.starts[:0], size)[:size]
	clear(g.starts)
	g.cells = slices.Grow(g.cells[:0], len(bodies))[:len(bodies)]
	// Counts go two places on and become starts one place on, which the last pass moves to their own.
	for i := range bodies {
		g.cells[i] = -1
		if b := &bodies[i]; b.flags&(airborne|hidden) == layer {
			g.cells[i] = g.row(b.y)*g.cols + g.col(b.x)
			g.starts[g.cells[i]+2]++
		}
	}
	for cell := 2; cell < size; cell++ {
		g.starts[cell] += g.starts[cell-1]
	}
	count := int(g.starts[size-1])
	g.sorted = slices.Grow(g.sorted, count)[:count]
	for i, cell := range g.cells {
		if cell >= 0 {
			g.sorted[g.starts[cell+1]] = bodies[i]
			g.starts[cell+1]++
		}
	}
}

// layOut sizes the grid at about a cell for each body. It covers the bulk of them, and its border cells take the stragglers.
func (g *grid) layOut(bodies []body, layer bodyFlags) bool {
	var n, sumX, sumY, sumXX, sumYY float64
	for i := range bodies {
		if b := &bodies[i]; b.flags&(airborne|hidden) == layer {
			x, y := float64(b.x), float64(b.y)
			n, sumX, sumY, sumXX, sumYY = n+1, sumX+x, sumY+y, sumXX+x*x, sumYY+y*y
		}
	}
	if n == 0 {
		return false
	}
	meanX, meanY := sumX/n, sumY/n
	const deviations, least = 1.8, 10 // an even spread ends 1.73 standard deviations from its mean
	halfWidth := deviations*math.Sqrt(max(sumXX/n-meanX*meanX, 0)) + least
	halfHeight := deviations*math.Sqrt(max(sumYY/n-meanY*meanY, 0)) + least
	cell := max(math.Sqrt(4*halfWidth*halfHeight/n), 2*max(halfWidth, halfHeight)/n, least)
	g.west, g.south, g.perMetre = float32(meanX-halfWidth), float32(meanY-halfHeight), float32(1/cell)
	g.cols, g.rows = int32(2*halfWidth/cell)+1, int32(2*halfHeight/cell)+1
	return true
}

func (g *grid) col(x float32) int32 { return int32(clamp((x-g.west)*g.perMetre, 0, float32(g.cols-1))) }
func (g *grid) row(y float32) int32 {
	return int32(clamp((y-g.south)*g.perMetre, 0, float32(g.rows-1)))
}

// around yields runs of bodies that hold all those within a radius of p, and some beyond.
func (g *grid) around(p r2.Vec, radius float64) iter.Seq[[]body] {
	return func(yield func([]body) bool) {
		if len(g.sorted) == 0 {
			return
		}
		first, last := g.col(float32(p.X-radius)), g.col(float32(p.X+radius))
		for row, top := g.row(float32(p.Y-radius)), g.row(float32(p.Y+radius)); row <= top; row++ {
			if !yield(g.sorted[g.starts[row*g.cols+first]:g.starts[row*g.cols+last+1]]) {
				return
			}
		}
	}
}
