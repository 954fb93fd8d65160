package generate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

const shoreStep = 40 // metres between the points of the coast

// addSea draws a coast of bays and headlands, with the eastern quarter or so of the country under water.
func (c *country) addSea() {
	reach := c.lattice.reach
	sway := min(0.07*c.Size, 6000)
	for y := -reach; y <= reach+shoreStep; y += shoreStep {
		x := c.half / 2
		if !c.Flat {
			x += sway * c.field(shores).fractal(r2.Vec{Y: y}, 4*sway, 6)
		}
		c.shore = append(c.shore, r2.Vec{X: x, Y: y})
	}
	corners := geo.Line{{X: reach, Y: -reach}, {X: reach, Y: c.shore[len(c.shore)-1].Y}}
	outline := append(corners, c.shore...)
	slices.Reverse(outline[len(corners):])
	c.add(terrain.Feature{Kind: terrain.KindSea, Geometry: c.polygon(outline)})
}

// ashore returns how many metres west of the coast p is.
func (c *country) ashore(p r2.Vec) float64 {
	if !c.Coast {
		return math.Inf(1)
	}
	along := min(max((p.Y-c.shore[0].Y)/shoreStep, 0), float64(len(c.shore))-1.001)
	i := int(along)
	return mix(c.shore[i].X, c.shore[i+1].X, along-float64(i)) - p.X
}
