package cgf

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

// usualSpacing is the metres between members, by how they move.
var usualSpacing = [...]float64{
	catalog.Foot: 8, catalog.Wheeled: 40, catalog.Tracked: 50, catalog.Amphibious: 50,
	catalog.Ship: 900, catalog.Rotor: 150, catalog.FixedWing: 500,
}

// waveSize is the most members in one wedge, vee or echelon. A larger unit forms several, one behind another.
const waveSize = 13

// station returns where the member of a rank belongs, in metres to the right of (X) and behind (Y) the formation's front.
func (f Formation) station(rank, count int, spacing float64) r2.Vec {
	if f == Column {
		return r2.Vec{Y: float64(rank) * spacing}
	}
	place, depth := rank, 0.0
	if f != Line {
		place, depth = rank%waveSize, float64(rank/waveSize)*2*spacing
	}
	file := float64((place + 1) / 2) // out from the middle, to the right and to the left by turns
	side := float64(place%2*2 - 1)
	diagonal := spacing / math.Sqrt2
	switch f {
	case Line:
		return r2.Vec{X: side * file * spacing}
	case EchelonLeft:
		return r2.Vec{X: -float64(place) * diagonal, Y: depth + float64(place)*diagonal}
	case EchelonRight:
		return r2.Vec{X: float64(place) * diagonal, Y: depth + float64(place)*diagonal}
	case Vee:
		return r2.Vec{X: side * file * diagonal, Y: depth + (float64(min(count, waveSize)/2)-file)*diagonal}
	default:
		return r2.Vec{X: side * file * diagonal, Y: depth + file*diagonal}
	}
}

func rightOf(forward r2.Vec) r2.Vec { return r2.Vec{X: forward.Y, Y: -forward.X} }

// direction returns the unit vector from a to b and the distance. The vector is zero where they are the same.
func direction(a, b r2.Vec) (r2.Vec, float64) {
	distance := geo.Distance(a, b)
	if distance == 0 {
		return r2.Vec{}, 0
	}
	return r2.Scale(1/distance, r2.Sub(b, a)), distance
}

func clamp[T cmp.Ordered](v, low, high T) T {
	if v < low {
		return low
	}
	if v > high {
		return high
	}
	return v
}
