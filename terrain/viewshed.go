package terrain

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/terrain/geo"
)

// Viewshed is the ground that can be seen from one place. The rest, within its radius, is dead ground.
type Viewshed struct {
	terrain              *Terrain
	eye                  r3.Vec
	radius, targetHeight float64
}

// Viewshed finds where a target, so many metres above the ground, can be seen from an eye.
func (t *Terrain) Viewshed(eye r3.Vec, radius, targetHeight float64) *Viewshed {
	return &Viewshed{t, eye, math.Abs(radius), targetHeight}
}

// Visible reports whether a target at p is within the radius and can be seen.
func (v *Viewshed) Visible(p r2.Vec) bool {
	return geo.Distance(p, geo.Flat(v.eye)) <= v.radius && v.terrain.Sight(v.eye, geo.Raised(p, v.terrain.Height(p)+v.targetHeight))
}
