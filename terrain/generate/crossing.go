package generate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

// addCrossings makes features of the roads, with a bridge wherever one meets water, and fords the reaches that have none.
func (c *country) addCrossings() {
	const crossingGap = 1500 // metres from a crossing, beyond which a river gets a ford
	crossings := newIndex(newLattice(c.lattice.reach, crossingGap))
	for _, r := range c.roads {
		for line, wet := range c.stretches(r.line) {
			c.add(terrain.Feature{Kind: terrain.KindRoad, Class: r.class, Bridge: wet, Geometry: c.lineString(line)})
			if wet {
				crossings.add(line, 1)
			}
		}
	}
	for _, r := range c.rivers {
		for i, p := range r.line {
			if r.widths[i] > streamWidth && c.inset(p) > 100 && c.ashore(p) > 300 && !crossings.near(p, crossingGap) && !c.nearLake(p, 100) {
				c.add(terrain.Feature{Kind: terrain.KindFord, Width: r.widths[i] + 30, Geometry: c.point(p)})
				crossings.add(geo.Line{p, p}, 1)
			}
		}
	}
}

func (c *country) nearLake(p r2.Vec, metres float64) bool {
	return slices.ContainsFunc(c.lakes, func(l lake) bool {
		return geo.Distance(p, l.center()) < l.reach()+metres && l.distance(p) < metres
	})
}

// stretches cuts a road where it leaves and regains the land, and visits each part with whether it is over water.
func (c *country) stretches(line geo.Line) func(func(geo.Line, bool) bool) {
	const (
		abutment = 12 // metres from the water
		step     = 4  // metres
	)
	return func(yield func(geo.Line, bool) bool) {
		stretch, wet := geo.Line{line[0]}, c.waters.near(line[0], abutment)
		for i := 1; i < len(line); i++ {
			a, b := line[i-1], line[i]
			if length := geo.Distance(a, b); c.waters.near(a, length+abutment) {
				for k, n := 0.5, math.Ceil(length/step); k < n; k++ {
					if p := geo.Lerp(a, b, k/n); c.waters.near(p, abutment) != wet {
						if !yield(append(stretch, p), wet) {
							return
						}
						stretch, wet = geo.Line{p}, !wet
					}
				}
			}
			stretch = append(stretch, b)
		}
		yield(stretch, wet)
	}
}
