package terrain

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/terrain/geo"
)

// Viewshed is the ground that can be seen from one place. The rest, within its radius, is dead ground. It is immutable.
type Viewshed struct {
	terrain              *Terrain
	eye                  r3.Vec
	radius, targetHeight float64

	// Samples lie where spokes from the eye cross evenly spaced rings.
	spokes, rings int
	perMetre      float64 // rings
	seen          []uint8 // 1 or 0, spoke by spoke; the first spoke is repeated at the end
}

const (
	ringSpacing        = 30 // metres, at most, unless that would need too many rings
	minRings, maxRings = 64, 1024
	fineRings          = 200 // the most that a finer grid is given
	spokesPerRing      = 2
	minSpokes          = 320
)

// Viewshed finds where a target, so many metres above the bare earth, can be seen from an eye, out to a radius in metres.
func (t *Terrain) Viewshed(eye r3.Vec, radius, targetHeight float64) *Viewshed {
	v := &Viewshed{terrain: t, eye: eye, radius: -1, targetHeight: targetHeight}
	if !(radius > 0) || !finite(eye.X+eye.Y+eye.Z) {
		return v
	}
	v.radius = min(radius, 2*MaxSize)
	spacing := float64(ringSpacing)
	if l, _ := t.layers.find(geo.Flat(eye)); l != nil {
		spacing = min(spacing, max(l.spacing, v.radius/fineRings))
	}
	v.rings = int(min(max(v.radius/spacing, minRings), maxRings))
	v.perMetre = float64(v.rings) / max(v.radius, 1)
	v.spokes = max(spokesPerRing*v.rings, minSpokes)
	v.seen = make([]uint8, (v.spokes+1)*(v.rings+1))
	for i := range v.spokes {
		v.sweep(spokeDirection(float64(i)/float64(v.spokes)), v.spoke(i))
	}
	copy(v.spoke(v.spokes), v.spoke(0))
	return v
}

func (v *Viewshed) spoke(i int) []uint8 { return v.seen[i*(v.rings+1):][:v.rings+1] }

// Visible reports whether a target at p is within the radius and can be seen. Where the samples around p disagree, an exact
// sight line settles it, so the edges of dead ground are sharp at any scale.
func (v *Viewshed) Visible(p r2.Vec) bool {
	offset := r2.Sub(p, geo.Flat(v.eye))
	distance := math.Sqrt(r2.Norm2(offset))
	if !(distance <= v.radius) {
		return false
	}
	if ring := min(int(distance*v.perMetre), v.rings-1); ring > 0 {
		i := min(int(turnOf(offset)*float64(v.spokes)), v.spokes-1)*(v.rings+1) + ring
		if n := v.seen[i] + v.seen[i+1] + v.seen[i+v.rings+1] + v.seen[i+v.rings+2]; n%4 == 0 {
			return n != 0
		}
	}
	return v.terrain.Sight(v.eye, geo.Raised(p, v.terrain.Height(p)+v.targetHeight))
}

// turnOf measures a direction from 0 to 1, anticlockwise from east, along a diamond. That needs no trigonometry.
func turnOf(offset r2.Vec) float64 {
	x := offset.X / (math.Abs(offset.X) + math.Abs(offset.Y))
	return 0.5 - math.Copysign(1+x, offset.Y)/4
}

// spokeDirection is the inverse of turnOf.
func spokeDirection(turn float64) r2.Vec {
	x := 4*math.Abs(0.5-turn) - 1
	return r2.Unit(r2.Vec{X: x, Y: math.Copysign(1-math.Abs(x), 0.5-turn)})
}

// sweep marks the samples that are seen along one spoke.
func (v *Viewshed) sweep(direction r2.Vec, seen []uint8) {
	t, length := v.terrain, float64(v.rings)/v.perMetre
	s := spoke{
		a: geo.Flat(v.eye), cover: &t.cover, seen: seen, each: 1 / float64(v.rings), length: length,
		datum: profile{start: v.eye.Z, sag: length * length * opticalDrop}, targetHeight: v.targetHeight + graze,
		next: 1, horizon: math.Inf(-1),
	}
	s.b = r2.Add(s.a, r2.Scale(length, direction))
	t.layers.every(s.a, s.b, whole, math.Inf(1), func(p piece) bool {
		s.cross(p)
		return true
	})
}
