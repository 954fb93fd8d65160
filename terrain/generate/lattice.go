package generate

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

// lattice is a square of nodes about the map's origin, numbered row by row from the south-west.
type lattice struct {
	side           int
	reach, spacing float64 // metres
}

func newLattice(reach, spacing float64) lattice {
	half := math.Ceil(reach / spacing)
	return lattice{2*int(half) + 1, half * spacing, spacing}
}

func (l lattice) nodes() int { return l.side * l.side }

func (l lattice) position(node int) r2.Vec {
	return r2.Vec{X: float64(node%l.side)*l.spacing - l.reach, Y: float64(node/l.side)*l.spacing - l.reach}
}

// line returns the nearest column or row to a coordinate.
func (l lattice) line(x float64) int { return min(max(int((x+l.reach)/l.spacing+0.5), 0), l.side-1) }

// within visits the nodes that are nearest to any point of a box.
func (l lattice) within(box r2.Box) func(func(int) bool) {
	return func(yield func(int) bool) {
		west, east := l.line(box.Min.X), l.line(box.Max.X)
		for row, north := l.line(box.Min.Y), l.line(box.Max.Y); row <= north; row++ {
			for col := west; col <= east; col++ {
				if !yield(row*l.side + col) {
					return
				}
			}
		}
	}
}

func around(p r2.Vec, radius float64) r2.Box {
	return r2.NewBox(p.X-radius, p.Y-radius, p.X+radius, p.Y+radius)
}

// neighbours visits the eight nodes around one, each with its distance in metres.
func (l lattice) neighbours(node int) func(func(int, float64) bool) {
	return func(yield func(int, float64) bool) {
		col, row := node%l.side, node/l.side
		for y := max(row-1, 0); y <= min(row+1, l.side-1); y++ {
			for x := max(col-1, 0); x <= min(col+1, l.side-1); x++ {
				distance := l.spacing
				if x != col && y != row {
					distance *= math.Sqrt2
				}
				if (x != col || y != row) && !yield(y*l.side+x, distance) {
					return
				}
			}
		}
	}
}

// sample returns the cubic B-spline through a value for each node.
func (l lattice) sample(values []float32, p r2.Vec) float64 {
	col, across := l.weights(p.X)
	row, up := l.weights(p.Y)
	var sum float64
	for i, weight := range &up {
		v := values[(row+i)*l.side+col:][:4]
		sum += weight * (across[0]*float64(v[0]) + across[1]*float64(v[1]) + across[2]*float64(v[2]) + across[3]*float64(v[3]))
	}
	return sum
}

func (l lattice) weights(x float64) (first int, weights [4]float64) {
	x = min(max((x+l.reach)/l.spacing, 1), float64(l.side)-2.001)
	t := x - float64(int(x))
	s := 1 - t
	const sixth = 1.0 / 6
	return int(x) - 1, [4]float64{s * s * s * sixth, 4*sixth + t*t*(t/2-1), 4*sixth + s*s*(s/2-1), t * t * t * sixth}
}

// blurred returns each value averaged with its neighbours'.
func (l lattice) blurred(values []float32) []float32 {
	out := make([]float32, len(values))
	for node, value := range values {
		sum, count := value, float32(1)
		for other := range l.neighbours(node) {
			sum, count = sum+values[other], count+1
		}
		out[node] = sum / count
	}
	return out
}

// frontier is a heap of nodes, least key first.
type frontier []keyed

type keyed struct {
	key  float32
	node int32
}

func (f *frontier) push(node int, key float32) {
	*f = append(*f, keyed{})
	h, i := *f, len(*f)-1
	for ; i > 0 && h[(i-1)/2].key > key; i = (i - 1) / 2 {
		h[i] = h[(i-1)/2]
	}
	h[i] = keyed{key, int32(node)}
}

func (f *frontier) pop() int {
	h := *f
	top, last, i := h[0], h[len(h)-1], 0
	*f = h[:len(h)-1]
	for child := 1; child < len(h)-1; i, child = child, 2*child+1 {
		if h[child+1].key < h[child].key {
			child++
		}
		if last.key <= h[child].key {
			break
		}
		h[i] = h[child]
	}
	h[i] = last
	return int(top.node)
}
