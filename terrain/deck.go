package terrain

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
)

// deck is a short, straight stretch of a bridge.
type deck struct {
	a, b         r2.Vec
	start, climb float64 // metres: the height at a, and the rise to b
	reach        float64 // metres from the centre line
}

// decks finds the stretches of bridge that reach into each square of the map.
type decks map[[2]int32][]deck

const deckSquare = 64 // metres

func deckKey(p r2.Vec) [2]int32 {
	return [2]int32{int32(math.Floor(p.X / deckSquare)), int32(math.Floor(p.Y / deckSquare))}
}

// newDecks runs each bridge at an even grade from the ground at one end to the ground at the other.
func newDecks(roads []RoadLine, height func(r2.Vec) float64) decks {
	ds := decks{}
	for _, b := range wholeBridges(roads) {
		length := b.Line.Length()
		level := height(b.Line[0])
		grade := (height(b.Line[len(b.Line)-1]) - level) / length
		for i := 1; i < len(b.Line); i++ {
			leg := geo.Distance(b.Line[i-1], b.Line[i])
			for k, n := 0.0, math.Ceil(leg/deckSquare); k < n; k++ {
				from, to := geo.Lerp(b.Line[i-1], b.Line[i], k/n), geo.Lerp(b.Line[i-1], b.Line[i], (k+1)/n)
				ds.add(deck{from, to, level, grade * leg / n, b.Width/2 + 2*cellSide})
				level += grade * leg / n
			}
		}
	}
	return ds
}

// wholeBridges joins the bridges that a map has cut into several roads, so that their decks do not sag at the cuts.
func wholeBridges(roads []RoadLine) []RoadLine {
	ends := map[r2.Vec][]int{}
	for i, r := range roads {
		if r.Bridge {
			first, last := r.Line[0], r.Line[len(r.Line)-1]
			ends[first] = append(ends[first], i)
			ends[last] = append(ends[last], i)
		}
	}
	var bridges []RoadLine
	used := map[int]bool{}
	for i, r := range roads {
		if !r.Bridge || used[i] {
			continue
		}
		used[i] = true
		for range 2 {
			r.Line = reversed(r.Line)
			for {
				end := r.Line[len(r.Line)-1]
				meeting := ends[end]
				if len(meeting) != 2 || used[meeting[0]] && used[meeting[1]] {
					break
				}
				next := meeting[0]
				if used[next] {
					next = meeting[1]
				}
				line := roads[next].Line
				if line[0] != end {
					line = reversed(line)
				}
				used[next], r.Line, r.Width = true, append(r.Line, line[1:]...), max(r.Width, roads[next].Width)
			}
		}
		bridges = append(bridges, r)
	}
	return bridges
}

func reversed(line geo.Line) geo.Line {
	line = slices.Clone(line)
	slices.Reverse(line)
	return line
}

func (ds decks) add(d deck) {
	box := grown(r2.NewBox(d.a.X, d.a.Y, d.b.X, d.b.Y), d.reach)
	low, high := deckKey(box.Min), deckKey(box.Max)
	for y := low[1]; y <= high[1]; y++ {
		for x := low[0]; x <= high[0]; x++ {
			ds[[2]int32{x, y}] = append(ds[[2]int32{x, y}], d)
		}
	}
}

// carry lifts the ground at p onto the nearest deck, if that is higher.
func (ds decks) carry(p r2.Vec, earth Ground) Ground {
	nearest, carried := math.Inf(1), earth
	for _, d := range ds[deckKey(p)] {
		q := geo.NearestOnSegment(d.a, d.b, p)
		if offset := geo.Distance(p, q); offset <= d.reach && offset < nearest {
			slope := r2.Scale(d.climb/r2.Norm2(r2.Sub(d.b, d.a)), r2.Sub(d.b, d.a))
			nearest, carried = offset, Ground{d.start + r2.Dot(slope, r2.Sub(q, d.a)), slope, Bridge}
		}
	}
	if carried.Height < earth.Height {
		return earth
	}
	return carried
}
