package terrain

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

const (
	slabShift = 3
	slabCells = 1 << slabShift // between the centres of slabs
	stride    = 8              // the most columns or rows of a ray that one slab answers for
	// slabReach is how far from its centre a slab holds. A stride whose middle is nearest to that centre stays within it.
	slabReach = (slabCells + stride) / 2
)

// slab is a pair of parallel planes with the ground between them. Most of a sight line is plainly above or below the slabs, and
// so never reads the heights, which are too many to stay in the cache.
type slab struct {
	top       float32 // metres, of the upper plane at the slab's centre
	x, y      float32 // metres of rise for each column and row
	thickness uint16  // in thicknessUnit
	bulge     uint8   // in bulgeUnit: how far the ground can rise above a straight line from one column or row to the next
	canopy    uint8   // in canopyUnit: the tallest wood or building
}

// Metres.
const (
	thicknessUnit = 0.5
	bulgeUnit     = 0.125
	canopyUnit    = 4
	rounding      = 0.01 // covers what float32 loses
)

// unbounded is the bulge of ground too rough to say.
const unbounded = math.MaxUint8

func slabIndex(g r2.Vec) (col, row int) {
	return int(g.X+slabCells/2) >> slabShift, int(g.Y+slabCells/2) >> slabShift
}

// slabAt returns the slab for a stride whose middle is at g, and the height of its top there.
func (l *layer) slabAt(g r2.Vec) (*slab, float64) {
	col, row := slabIndex(g)
	s := &l.slabs[row*l.slabCols+col]
	return s, float64(s.top) + float64(s.x)*(g.X-float64(col<<slabShift)) + float64(s.y)*(g.Y-float64(row<<slabShift))
}

// stridesOf returns how many strides it takes to go so far on a grid.
func stridesOf(delta r2.Vec) int {
	return max(int(math.Abs(delta.X)), int(math.Abs(delta.Y)))/stride + 1
}

func (l *layer) fitSlabs() {
	l.slabCols, l.slabRows = slabIndex(l.extent.Max)
	l.slabCols, l.slabRows = l.slabCols+1, l.slabRows+1
	l.slabs = make([]slab, l.slabCols*l.slabRows)
	bulges := l.bulges()
	l.peak = math.Inf(-1)
	for i := range l.slabs {
		col, row := i%l.slabCols<<slabShift, i/l.slabCols<<slabShift
		s := l.fitSlab(col, row)
		// A ray is sampled up to a cell beyond the ends of its stride.
		const reach = slabReach + 2
		for y := max(row-reach, 0) >> blockShift; y <= min((row+reach)>>blockShift, l.blockRows-1); y++ {
			for x := max(col-reach, 0) >> blockShift; x <= min((col+reach)>>blockShift, l.blockCols-1); x++ {
				s.bulge = max(s.bulge, bulges[y*l.blockCols+x])
			}
		}
		l.slabs[i] = s
		l.peak = max(l.peak, float64(s.top)+slabReach*(math.Abs(float64(s.x))+math.Abs(float64(s.y))))
	}
}

func (l *layer) fitSlab(col, row int) slab {
	west, east := max(col-slabReach, 0), min(col+slabReach, l.cols-1)
	south, north := max(row-slabReach, 0), min(row+slabReach, l.rows-1)
	var s slab
	for y := south; y <= north; y++ {
		s.x += l.heights[y*l.cols+east] - l.heights[y*l.cols+west]
	}
	for x := west; x <= east; x++ {
		s.y += l.heights[north*l.cols+x] - l.heights[south*l.cols+x]
	}
	s.x /= float32((north - south + 1) * (east - west))
	s.y /= float32((east - west + 1) * (north - south))

	low, high := float32(math.MaxFloat32), float32(-math.MaxFloat32)
	for y := south; y <= north; y++ {
		plane := s.y*float32(y-row) + s.x*float32(west-col)
		for _, h := range l.heights[y*l.cols+west : y*l.cols+east+1] {
			low, high = min(low, h-plane), max(high, h-plane)
			plane += s.x
		}
	}
	s.top, s.thickness = high+rounding, uint16(min((high-low+2*rounding)/thicknessUnit+1, math.MaxUint16))
	return s
}

// bulges returns the bulge in each block. Along a line no steeper than the diagonal, the ground bends by the twist of its cells
// and by the crease where it passes from one to the next, and rises above its chord by at most a quarter of each.
func (l *layer) bulges() []uint8 {
	bulges := make([]uint8, l.blockCols*l.blockRows)
	for i := range bulges {
		col, row := i%l.blockCols<<blockShift, i/l.blockCols<<blockShift
		var twist, crease float32
		for y := row; y < min(row+blockCells, l.rows-1); y++ {
			below, here, above := l.heights[max(y-1, 0)*l.cols:], l.heights[y*l.cols:], l.heights[(y+1)*l.cols:]
			for x := col; x < min(col+blockCells, l.cols-1); x++ {
				t := here[x] - here[x+1] - above[x] + above[x+1]
				twist = max(twist, t, -t)
				crease = max(crease, 2*here[x]-here[max(x-1, 0)]-here[x+1], 2*here[x]-below[x]-above[x])
			}
		}
		bulges[i] = uint8(min((twist+crease)/4/bulgeUnit+1, unbounded))
	}
	return bulges
}
