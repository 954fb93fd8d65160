package generate

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

// noise is a smooth random field over the map, between about -1 and 1.
type noise uint64

// The fields of a country.
const (
	landforms noise = iota
	ridges
	uplands
	hummocks
	meandersEast
	meandersNorth
	shores
	detours
	forests
	parcels
	bogs
)

// field returns one of the country's fields.
func (c *country) field(n noise) noise { return noise(noise(c.Seed).hash(int(n), 0)) }

func (n noise) hash(x, y int) uint64 {
	h := uint64(n) + uint64(x)*0x9e3779b97f4a7c15 + uint64(y)*0xc2b2ae3d27d4eb4f
	h = (h ^ h>>32) * 0xd6e8feb86659fd93
	h = (h ^ h>>32) * 0xd6e8feb86659fd93
	return h ^ h>>32
}

// white returns an independent value for each pair of whole numbers.
func (n noise) white(x, y int) float64 { return float64(int32(n.hash(x, y))) / (1 << 31) }

// at returns gradient noise whose humps are about so many metres across.
func (n noise) at(p r2.Vec, size float64) float64 {
	// The lattice is turned and shifted, so that neither it nor its zeros line up with the map.
	x, y := (0.8*p.X+0.6*p.Y)/size+0.37, (0.8*p.Y-0.6*p.X)/size+0.61
	col, row := math.Floor(x), math.Floor(y)
	x, y = x-col, y-row
	corner := func(dx, dy int) float64 {
		h := n.hash(int(col)+dx, int(row)+dy)
		return float64(int32(h))*(x-float64(dx)) + float64(int32(h>>32))*(y-float64(dy))
	}
	u, v := ease(x), ease(y)
	return mix(mix(corner(0, 0), corner(1, 0), u), mix(corner(0, 1), corner(1, 1), u), v) / (1 << 30)
}

// fractal adds finer and fainter octaves.
func (n noise) fractal(p r2.Vec, size float64, octaves int) float64 {
	sum, weight := 0.0, 1.0
	for range octaves {
		sum += weight * n.at(p, size)
		n, p, size, weight = n+1, r2.Vec{X: 0.6*p.X - 0.8*p.Y, Y: 0.8*p.X + 0.6*p.Y}, size/2.1, weight/2
	}
	return sum
}

func mix(a, b, share float64) float64 { return a + (b-a)*share }

func ease(x float64) float64 { return x * x * (3 - 2*x) }

// ramp rises smoothly from 0 to 1 as x goes from low to high.
func ramp(x, low, high float64) float64 { return ease(min(max((x-low)/(high-low), 0), 1)) }
