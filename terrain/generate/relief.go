package generate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
)

const (
	nodeSpacing = 240                             // metres
	nodeArea    = nodeSpacing * nodeSpacing / 1e6 // km²
	inlandLevel = 140                             // metres, where rivers leave a country with no coast
)

// drainage says where the rain goes from each node.
type drainage struct {
	order    []int32   // every node after the one that it drains to
	receiver []int32   // itself, at an outlet
	area     []float32 // km² that drain through it
}

// erode shapes the relief as rivers do. Where the land rises as fast as it wears, a stream's slope falls with the square root
// of its catchment; so find the drainage, rebuild the heights up each stream by that law, and repeat until the divides settle.
func (c *country) erode() {
	const rounds = 5
	l := c.lattice
	downhill := r2.Vec{X: 1}
	if !c.Coast {
		downhill = []r2.Vec{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}}[c.random.IntN(4)]
	}
	var outlets []int
	steepness := make([]float64, l.nodes())
	c.relief = make([]float32, l.nodes())
	for node := range c.relief {
		p := l.position(node)
		steepness[node] = c.steepness(p)
		inland := l.reach - r2.Dot(p, downhill)
		if inland < 1 || c.ashore(p) < 0 {
			outlets = append(outlets, node)
		} else {
			c.relief[node] = float32(inland/1500 + 500*steepness[node] + 25*c.field(landforms).fractal(p, 7000, 4))
		}
	}
	for round := range rounds {
		c.drain(outlets, noise(round))
		settled := make([]float32, l.nodes())
		for _, node := range c.drains.order {
			if to := c.drains.receiver[node]; to != node {
				run := r2.Norm(r2.Sub(l.position(int(node)), l.position(int(to))))
				slope := steepness[node] * math.Sqrt(nodeArea/float64(c.drains.area[node]))
				settled[node] = settled[to] + float32(run*slope)
			}
		}
		// Soil creep rounds the hills, but cannot fill a valley whose stream carries the soil away.
		c.relief = l.blurred(settled)
		for node, area := range c.drains.area {
			c.relief[node] += (settled[node] - c.relief[node]) * float32(ramp(float64(area), 0.1, 1))
		}
	}
}

// steepness returns the slope of the highest hillsides about p: gentle in the basins, steep along the ranges, and slight by the sea.
func (c *country) steepness(p r2.Vec) float64 {
	upland := ramp(c.field(uplands).fractal(p, 16_000, 2), -0.5, 0.6)
	ridge := 1 - ramp(math.Abs(c.field(ridges).fractal(p, 12_000, 2)), 0, 0.35)
	return (0.05 + 0.05*upland + (0.03+0.13*upland)*ridge) * (0.1 + 0.9*ramp(c.ashore(p), 0, 2200))
}

// drain floods the relief from its outlets up, so that water finds the lowest way out of every hollow.
func (c *country) drain(outlets []int, jitter noise) {
	const (
		waiting = -2
		unseen  = -1
	)
	l := c.lattice
	d := drainage{make([]int32, 0, l.nodes()), slices.Repeat([]int32{unseen}, l.nodes()), make([]float32, l.nodes())}
	var shore frontier
	for _, node := range outlets {
		d.receiver[node] = int32(node)
		shore.push(node, -math.MaxFloat32)
	}
	for len(shore) > 0 {
		node := shore.pop()
		to, steepest := d.receiver[node], math.Inf(-1)
		outlet := int(to) == node
		for other, run := range l.neighbours(node) {
			switch r := d.receiver[other]; {
			case r == unseen:
				d.receiver[other] = waiting
				shore.push(other, c.relief[other])
			case r != waiting && !outlet:
				// Chance in the choice keeps streams from running along the lattice.
				fall := float64(c.relief[node]-c.relief[other]) / run * (1 + 0.35*jitter.white(node, other))
				if fall > steepest {
					to, steepest = int32(other), fall
				}
			}
		}
		d.receiver[node] = to
		d.order = append(d.order, int32(node))
	}
	for _, node := range slices.Backward(d.order) {
		d.area[node] += nodeArea
		if to := d.receiver[node]; to != node {
			d.area[to] += d.area[node]
		}
	}
	c.drains = d
}

// land returns the height of the land before rivers cut their beds.
func (c *country) land(p r2.Vec) float64 {
	height := c.lattice.sample(c.relief, p)
	if !c.Coast {
		return inlandLevel + height
	}
	return (height + 2) * ramp(c.ashore(p), 45, 250)
}

// slope returns the rise over run of the relief at p.
func (c *country) slope(p r2.Vec) float64 {
	const step = 60 // metres
	at := func(dx, dy float64) float64 { return c.lattice.sample(c.relief, r2.Vec{X: p.X + dx, Y: p.Y + dy}) }
	return math.Hypot(at(step, 0)-at(-step, 0), at(0, step)-at(0, -step)) / (2 * step)
}
