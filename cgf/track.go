package cgf

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
)

// track is a route, measured for following. It never changes once made.
type track struct {
	_      struct{} `cbor:",toarray"`
	Points []trackPoint
}

type trackPoint struct {
	_      struct{} `cbor:",toarray"`
	At     r2.Vec
	Along  float64 // metres from the start
	OnRoad bool    // of the leg that ends here
}

func newTrack(line geo.Line, onRoad []bool) *track {
	t := &track{Points: make([]trackPoint, 1, len(line)+1)}
	t.Points[0].At = line[0]
	for i := 1; i < len(line); i++ {
		last := t.Points[len(t.Points)-1]
		if leg := geo.Distance(last.At, line[i]); leg > 0.01 {
			t.Points = append(t.Points, trackPoint{At: line[i], Along: last.Along + leg, OnRoad: i <= len(onRoad) && onRoad[i-1]})
		}
	}
	if len(t.Points) == 1 {
		t.Points = append(t.Points, trackPoint{At: r2.Add(line[0], r2.Vec{Y: 0.01}), Along: 0.01})
	}
	return t
}

func (t *track) length() float64 { return t.Points[len(t.Points)-1].Along }

// leg returns the index of the point that ends the leg at a distance along.
func (t *track) leg(along float64) int {
	low, high := 1, len(t.Points)-1
	for low < high {
		if middle := (low + high) / 2; t.Points[middle].Along > along {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return low
}

// at returns the point at a distance along, and the way that the track runs there. Off either end, it runs straight on.
func (t *track) at(along float64) (p, forward r2.Vec, onRoad bool) {
	i := t.leg(along)
	from, to := &t.Points[i-1], &t.Points[i]
	forward = r2.Scale(1/(to.Along-from.Along), r2.Sub(to.At, from.At))
	return r2.Add(from.At, r2.Scale(along-from.Along, forward)), forward, to.OnRoad
}

// beside returns the point so many metres to the right of the track. Far from the track it rounds the corners, or it would jump at each.
func (t *track) beside(along, right float64) r2.Vec {
	p, forward, _ := t.at(along)
	if reach := math.Abs(right); reach > keepRight {
		before, _, _ := t.at(along - 2*reach)
		after, _, _ := t.at(along + 2*reach)
		forward, _ = direction(before, after)
	}
	return r2.Add(p, r2.Scale(right, rightOf(forward)))
}

// nearest returns how far along the first so many metres of the track it comes closest to p.
func (t *track) nearest(p r2.Vec, within float64) (along float64) {
	best := math.Inf(1)
	for i := 1; i < len(t.Points) && t.Points[i-1].Along <= within; i++ {
		from := &t.Points[i-1]
		q := geo.NearestOnSegment(from.At, t.Points[i].At, p)
		if distance := geo.Distance(p, q); distance < best {
			best, along = distance, from.Along+geo.Distance(from.At, q)
		}
	}
	return along
}
