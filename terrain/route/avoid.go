package route

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
)

// avoided is an area that a route must keep out of.
type avoided struct {
	area geo.Area
	box  r2.Box
}

// avoidedAreas are in order of their western edges.
type avoidedAreas []avoided

func (s *search) noteAvoided() {
	s.avoided = s.avoided[:0]
	for _, area := range s.request.Avoid {
		if len(area) > 0 {
			s.avoided = append(s.avoided, avoided{area, geo.Line(area).Bounds()})
		}
	}
	slices.SortStableFunc(s.avoided, func(a, b avoided) int { return cmp.Compare(a.box.Min.X, b.box.Min.X) })
}

// free reports whether a straight leg is passable and keeps out of the avoided areas.
func (s *search) free(a, b r2.Vec) bool { return s.passable(a, b) && !s.avoided.entered(a, b) }

func (s *search) insideAvoided(p r2.Vec) bool { return s.avoided.entered(p, p) }

// appendNear appends the areas that may reach into a box.
func (areas avoidedAreas) appendNear(near avoidedAreas, box r2.Box) avoidedAreas {
	for i := 0; i < len(areas) && !(areas[i].box.Min.X > box.Max.X); i++ {
		if overlap(areas[i].box, box) {
			near = append(near, areas[i])
		}
	}
	return near
}

// entered reports whether a straight leg enters any of the areas.
func (areas avoidedAreas) entered(a, b r2.Vec) bool {
	if len(areas) == 0 {
		return false
	}
	// Rounding must not make a leg that grazes a corner free one way and blocked the other.
	if b.X < a.X || b.X == a.X && b.Y < a.Y {
		a, b = b, a
	}
	box := r2.Box{Min: r2.Vec{X: a.X, Y: min(a.Y, b.Y)}, Max: r2.Vec{X: b.X, Y: max(a.Y, b.Y)}}
	var few [4]avoided
	return slices.ContainsFunc(areas.appendNear(few[:0], box), func(v avoided) bool { return v.area.Touches(a, b) })
}

// touched reports whether an edge from one of a region's nodes might cross the border of an avoided area.
func (s *search) touched(region int32) bool {
	return len(s.avoided) > 0 && s.touchesBlock(s.sheet.regions[region].block)
}

func (s *search) touchesBlock(block int32) bool {
	l := s.blocks.label(block)
	if l.fact == unknown {
		box := grow(s.sheet.blockBox(block), longestEdge*s.sheet.spacing)
		l.fact = factOf(slices.ContainsFunc(s.avoided, func(v avoided) bool { return v.borderMeets(box) }))
	}
	return l.fact == yes
}

func (v avoided) borderMeets(box r2.Box) bool {
	if !overlap(v.box, box) {
		return false
	}
	corners := geo.Area{box.Min, {X: box.Max.X, Y: box.Min.Y}, box.Max, {X: box.Min.X, Y: box.Max.Y}}
	for i, p := range v.area {
		if corners.Touches(p, v.area[(i+1)%len(v.area)]) {
			return true
		}
	}
	return false
}

// exits returns standing places just outside the avoided areas, for a place inside one, the nearest first.
func (s *search) exits(p r2.Vec) []r2.Vec {
	var exits []r2.Vec
	for _, v := range s.avoided {
		for i, a := range v.area {
			b := v.area[(i+1)%len(v.area)]
			length := geo.Distance(a, b)
			if length == 0 {
				continue
			}
			// The nearest point of a border may be in a lake or another area, so others are tried, ever further from it.
			along := r2.Scale(1/length, r2.Sub(b, a))
			nearest, out := geo.NearestOnSegment(a, b, p), r2.Scale(clearance+1, left(along))
			for offset := 0.0; offset < length; offset = math.Max(2*offset, 10) {
				for _, q := range [...]r2.Vec{r2.Add(nearest, r2.Scale(offset, along)), r2.Sub(nearest, r2.Scale(offset, along))} {
					q = geo.NearestOnSegment(a, b, q)
					exits = append(exits, r2.Add(q, out), r2.Sub(q, out))
				}
			}
		}
	}
	slices.SortStableFunc(exits, func(a, b r2.Vec) int { return cmp.Compare(r2.Norm2(r2.Sub(a, p)), r2.Norm2(r2.Sub(b, p))) })
	const mostExits = 16
	usable := exits[:0]
	for _, q := range slices.Compact(exits) {
		if len(usable) < mostExits && s.free(q, q) {
			usable = append(usable, q)
		}
	}
	return usable
}

// leaveAvoided adds to the route the shortest way out of any avoided area that it starts in, and returns where that ends.
func (s *search) leaveAvoided(from r2.Vec) (r2.Vec, error) {
	if !s.insideAvoided(from) {
		return from, nil
	}
	exits := s.exits(from)
	if i := slices.IndexFunc(exits, func(exit r2.Vec) bool { return s.passable(from, exit) }); i >= 0 &&
		geo.Distance(from, exits[i]) <= 1.5*geo.Distance(from, exits[0]) {
		s.route = append(s.route, waypoint{at: exits[i]})
		return exits[i], nil
	}
	avoided := s.avoided
	defer func() { s.avoided = avoided }()
	s.avoided = nil
	for _, exit := range exits {
		if s.travel(from, exit) == nil {
			return exit, nil
		}
	}
	return from, errAvoided
}
