package generate

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

const plantingSpacing = 60 // metres

// plant leaves woods on the ground that is worst to farm, which is steep and far from a village, and marsh by slow rivers.
func (c *country) plant() {
	woodiness, wetness := c.soils()
	l := newLattice(c.half+2*plantingSpacing, plantingSpacing)
	woods, marsh := make([]float32, l.nodes()), make([]float32, l.nodes())
	forest, parcel, bog := c.field(forests), c.field(parcels), c.field(bogs)
	for node := range woods {
		p := l.position(node)
		woods[node], marsh[node] = -1, -1
		if c.ashore(p) < 120 {
			continue
		}
		if wet := c.lattice.sample(wetness, p); wet > 0.1 {
			marsh[node] = float32(wet - 1 + 0.3*bog.fractal(p, 300, 2))
		}
		// Land is cleared or left a parcel at a time, which gives woods their straight edges, and leaves copses among the fields.
		if suited := c.lattice.sample(woodiness, p); suited > -0.8 && marsh[node] < 0 {
			owner, center := parcel.parcel(p)
			woods[node] = float32(suited + 0.3*forest.at(center, 700) + 0.08*forest.at(p, 200) + 0.9*math.Pow(owner, 15))
		}
	}
	for _, rings := range l.outlines(woods) {
		c.add(terrain.Feature{Kind: terrain.KindWood, Height: math.Round(c.between(14, 22)), Geometry: c.polygon(rings...)})
	}
	for _, rings := range l.outlines(marsh) {
		c.add(terrain.Feature{Kind: terrain.KindMarsh, Geometry: c.polygon(rings...)})
	}
}

// soils returns how well each node suits woods, which grow above 0, and marsh, which lies above 1.
func (c *country) soils() (woodiness, wetness []float32) {
	l := c.lattice
	woodiness, wetness = make([]float32, l.nodes()), make([]float32, l.nodes())
	for node := range woodiness {
		p := l.position(node)
		slope := c.slope(p)
		woodiness[node] = float32(0.45*c.field(forests).fractal(p, 3500, 2) + 6*min(slope, 0.12) - 0.5)
		if c.waters.near(p, 200) {
			wetness[node] = float32(2.2 * ramp(c.field(bogs).at(p, 2500), 0.15, 0.45) * (1 - ramp(slope, 0.01, 0.035)))
		}
	}
	for _, v := range c.villages {
		for node := range l.within(around(v.center, v.radius+900)) {
			farmed := float32(1 - ramp(geo.Distance(l.position(node), v.center), v.radius, v.radius+900))
			woodiness[node] -= farmed
			wetness[node] *= 1 - farmed
		}
	}
	return woodiness, wetness
}

// parcel returns a value from -1 to 1 for the plot of land that p is in, and the plot's middle. Plots are the cells around
// scattered points.
func (n noise) parcel(p r2.Vec) (value float64, center r2.Vec) {
	const size = 260 // metres
	col, row := int(math.Floor(p.X/size)), int(math.Floor(p.Y/size))
	least := math.Inf(1)
	for y := row - 1; y <= row+1; y++ {
		for x := col - 1; x <= col+1; x++ {
			h := n.hash(x, y)
			q := r2.Vec{X: size * (float64(x) + float64(uint16(h))/(1<<16)), Y: size * (float64(y) + float64(uint16(h>>16))/(1<<16))}
			if d := r2.Norm2(r2.Sub(p, q)); d < least {
				least, center, value = d, q, float64(int32(h>>32))/(1<<31)
			}
		}
	}
	return value, center
}
