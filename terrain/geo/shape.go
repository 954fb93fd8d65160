package geo

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"
)

// Flat drops the height of a position on the map.
func Flat(p r3.Vec) r2.Vec { return r2.Vec{X: p.X, Y: p.Y} }

// Raised gives a position on the map its height.
func Raised(p r2.Vec, height float64) r3.Vec { return r3.Vec{X: p.X, Y: p.Y, Z: height} }

// Distance returns the metres between two positions on the map. It is several times faster than r2.Norm, which guards against overflow.
func Distance(a, b r2.Vec) float64 { return math.Sqrt(r2.Norm2(r2.Sub(a, b))) }

// Lerp returns the point a share t of the way from a to b.
func Lerp(a, b r2.Vec, t float64) r2.Vec { return r2.Add(a, r2.Scale(t, r2.Sub(b, a))) }

// NearestOnSegment returns the point between a and b that is closest to p.
func NearestOnSegment(a, b, p r2.Vec) r2.Vec {
	ab := r2.Sub(b, a)
	length2 := r2.Norm2(ab)
	if length2 == 0 {
		return a
	}
	return Lerp(a, b, min(max(r2.Dot(r2.Sub(p, a), ab)/length2, 0), 1))
}

// Crossing returns the share of the way from a to b at which that segment meets the segment from c to d.
func Crossing(a, b, c, d r2.Vec) (t float64, ok bool) {
	ab, cd, ac := r2.Sub(b, a), r2.Sub(d, c), r2.Sub(c, a)
	cross := r2.Cross(ab, cd)
	if cross == 0 {
		return 0, false
	}
	t, u := r2.Cross(ac, cd)/cross, r2.Cross(ac, ab)/cross
	return t, t >= 0 && t <= 1 && u >= 0 && u <= 1
}

// Line is a chain of points on the map.
type Line []r2.Vec

// Length returns the metres along the line.
func (l Line) Length() float64 {
	var length float64
	for i := 1; i < len(l); i++ {
		length += Distance(l[i-1], l[i])
	}
	return length
}

// Along returns the point so many metres along the line, or the nearer end for a distance off it.
func (l Line) Along(metres float64) r2.Vec {
	for i := 1; i < len(l); i++ {
		leg := Distance(l[i-1], l[i])
		if metres < leg {
			return Lerp(l[i-1], l[i], max(metres, 0)/max(leg, math.SmallestNonzeroFloat64))
		}
		metres -= leg
	}
	return l[len(l)-1]
}

// Nearest returns the point of the line that is closest to p.
func (l Line) Nearest(p r2.Vec) r2.Vec {
	best := l[0]
	for i := 1; i < len(l); i++ {
		if q := NearestOnSegment(l[i-1], l[i], p); r2.Norm2(r2.Sub(q, p)) < r2.Norm2(r2.Sub(best, p)) {
			best = q
		}
	}
	return best
}

// Crosses reports whether going straight from a to b meets the line.
func (l Line) Crosses(a, b r2.Vec) bool {
	for i := 1; i < len(l); i++ {
		if _, ok := Crossing(a, b, l[i-1], l[i]); ok {
			return true
		}
	}
	return false
}

// Bounds returns the smallest box around the line.
func (l Line) Bounds() r2.Box {
	box := r2.Box{Min: l[0], Max: l[0]}
	for _, p := range l[1:] {
		box.Min = r2.Vec{X: min(box.Min.X, p.X), Y: min(box.Min.Y, p.Y)}
		box.Max = r2.Vec{X: max(box.Max.X, p.X), Y: max(box.Max.Y, p.Y)}
	}
	return box
}

// Area is a polygon on the map. Its last corner joins its first.
type Area []r2.Vec

// Contains reports whether p lies inside the area.
func (a Area) Contains(p r2.Vec) bool {
	inside := false
	for i, j := 0, len(a)-1; i < len(a); i, j = i+1, i {
		if (a[i].Y > p.Y) != (a[j].Y > p.Y) && p.X < a[i].X+(p.Y-a[i].Y)*(a[j].X-a[i].X)/(a[j].Y-a[i].Y) {
			inside = !inside
		}
	}
	return inside
}

// Touches reports whether going straight from p to q enters the area.
func (a Area) Touches(p, q r2.Vec) bool {
	_, closing := Crossing(p, q, a[len(a)-1], a[0])
	return closing || Line(a).Crosses(p, q) || a.Contains(p)
}

// Center returns the mean of the corners.
func (a Area) Center() r2.Vec {
	var sum r2.Vec
	for _, p := range a {
		sum = r2.Add(sum, p)
	}
	return r2.Scale(1/float64(len(a)), sum)
}
