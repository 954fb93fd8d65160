package terrain

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
)

// A block's floor is a height that no ray passes beneath unblocked: its lowest ground, or the treetops if it is deep in a wood.
const (
	floorsPerMetre = 2
	// thicket is the metres on each side of a point that must be under the trees for them to block a ray.
	thicket = woodDepth/2 + 1
)

func (l *layer) layFloors() {
	l.floors = make([]int16, l.blockCols*l.blockRows)
	const margin = 0.25 // metres that a cliff can fall within the rim
	for i := range l.floors {
		ground, _ := l.heightRange(l.blockBox(i%l.blockCols, i/l.blockCols))
		l.floors[i] = int16(math.Floor(floorsPerMetre * (ground - margin)))
	}
}

func (l *layer) blockBox(col, row int) r2.Box {
	corner := r2.Vec{X: float64(col << blockShift), Y: float64(row << blockShift)}
	return r2.Box{Min: corner, Max: r2.Add(corner, r2.Vec{X: blockCells, Y: blockCells})}
}

// raiseFloors lifts the floors of the blocks that are deep in woods.
func (l *layer) raiseFloors(c *cover, m *geo.Map) {
	if blockCells*l.spacing < thicket {
		return // so many small blocks would take long to raise
	}
	for i := range l.floors {
		block := l.blockBox(i%l.blockCols, i/l.blockCols)
		middle := block.Center()
		if !inside(&l.extent, middle) {
			continue
		}
		if col, row := slabIndex(middle); l.slabs[row*l.slabCols+col].canopy == 0 {
			continue
		}
		center := m.Project(l.grid.Position(middle.X, middle.Y))
		if materials[c.at(center)].surface != Wood || !inside(&l.box, center) {
			continue
		}
		// The warp's gradients are the columns and rows in a metre. They are at right angles, since the map is conformal.
		patch, x, y := l.warp.locate(center)
		cols := r2.Scale(l.warp.perMetre, patch.gradient(x, y, r2.Vec{X: 1}))
		rows := r2.Scale(l.warp.perMetre, patch.gradient(x, y, r2.Vec{Y: 1}))
		const half = blockCells/2 + 2*straying
		east, north := r2.Scale(half/r2.Norm2(cols), cols), r2.Scale(half/r2.Norm2(rows), rows)
		reach := r2.Vec{X: math.Abs(east.X) + math.Abs(north.X) + thicket, Y: math.Abs(east.Y) + math.Abs(north.Y) + thicket}
		if trees := c.lowestWood(r2.Box{Min: r2.Sub(center, reach), Max: r2.Add(center, reach)}); trees > 0 {
			ground, _ := l.heightRange(grown(block, thicket*max(r2.Norm(cols), r2.Norm(rows))))
			l.floors[i] = max(l.floors[i], int16(math.Floor(floorsPerMetre*(ground+trees))))
		}
	}
}

// buried reports whether a few samples prove the piece blocked, as they do for most that are. It tries evenly spaced floors,
// and then the ground where the ray comes nearest to one. The loop is all whole numbers, with no branch to mispredict.
func (r *ray) buried() bool {
	const (
		probes  = 12
		one     = 1 << 32
		highest = 1e8 // metres that fixed point can hold
	)
	if r.length < 4*thicket || math.Abs(r.z.start)+math.Abs(r.z.rise) > highest {
		return false
	}
	l, inset := r.layer, thicket/r.length
	each := (1 - 2*inset) / (probes - 1)
	start := r.at(inset)
	// Shifting by the rim keeps coordinates from falling below zero.
	x, dx := int64((start.X+2*rim)*(one/blockCells)), int64(r.delta.X*each*(one/blockCells))
	y, dy := int64((start.Y+2*rim)*(one/blockCells)), int64(r.delta.Y*each*(one/blockCells))
	// The chord lies above the sagging ray. It is taken at its highest within a thicket, and has the probe's number in its low bits.
	rise := r.z.rise + r.z.sag
	const mask = 15
	z := int64((r.z.start+(rise+math.Abs(rise))*inset)*(one*floorsPerMetre)) &^ mask
	dz := int64(rise*each*(one*floorsPerMetre))&^mask + 1
	least := int64(math.MaxInt64)
	floors, cols := l.floors, int64(l.blockCols)
	for range probes {
		least = min(least, z-int64(floors[y>>32*cols+x>>32])<<32)
		x, y, z = x+dx, y+dy, z+dz
	}
	return least < 0 || r.gap(inset+float64(least&mask)*each) < 0
}
