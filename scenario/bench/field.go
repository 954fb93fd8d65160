package bench

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/terrain/route"
)

// field is the square on which a workload's platoons start.
type field struct {
	ground  *terrain.Terrain
	planner *route.Planner
	half    float64 // metres from the middle to a side
	dice    *rand.Rand
}

// sector returns where a side may go. At the front, the first side has the west.
func (f *field) sector(layout Layout, side int) r2.Box {
	box := r2.NewBox(-f.half, -f.half, f.half, f.half)
	if layout == Front && side == 0 {
		box.Max.X = 0
	} else if layout == Front {
		box.Min.X = 0
	}
	return box
}

// stripWidth is the metres across the strips in which units are listed, so that neighbours on the map are neighbours in memory.
const stripWidth = 4000

// deploy returns each side's starting points: one in each cell of a lattice, strip by strip.
func (f *field) deploy(layout Layout, platoons int) (starts [len(sides)][]r2.Vec) {
	rows := int(math.Round(math.Sqrt(float64(platoons))))
	for row := range rows {
		cols := platoons*(row+1)/rows - platoons*row/rows
		cell := r2.Vec{X: 2 * f.half / float64(cols), Y: 2 * f.half / float64(rows)}
		for col := range cols {
			side := (row + col) % 2
			if layout == Front {
				// A cell astride the line goes to each side in turn.
				side = (2*col + row%2) / cols
			}
			middle := r2.Vec{X: (float64(col)+0.5)*cell.X - f.half, Y: (float64(row)+0.5)*cell.Y - f.half}
			starts[side] = append(starts[side], f.start(middle, cell, f.sector(layout, side)))
		}
	}
	for _, points := range starts {
		slices.SortStableFunc(points, func(a, b r2.Vec) int {
			return cmp.Compare(math.Floor(a.X/stripWidth), math.Floor(b.X/stripWidth))
		})
	}
	return starts
}

// start draws a point in a cell from which a platoon can get away. If the cell has none, as in a lake, it looks ever further.
func (f *field) start(middle, cell r2.Vec, sector r2.Box) r2.Vec {
	for spread := 1.0; ; spread *= 1.03 {
		p := r2.Add(middle, r2.Vec{X: (f.dice.Float64() - 0.5) * cell.X * spread, Y: (f.dice.Float64() - 0.5) * cell.Y * spread})
		away := r2.Add(p, r2.Scale(1000, geo.Angle(2*math.Pi*f.dice.Float64()).Direction()))
		if sector.Contains(p) && f.roomy(p) && f.planner.Reachable(terrain.Tracked, p, away) {
			return p
		}
		if spread*cell.X > 4*f.half {
			spread = 1
		}
	}
}

// roomy reports whether the ground can be driven on for some way round a point, whose coordinates will be rounded.
func (f *field) roomy(p r2.Vec) bool {
	const room = 10 // metres
	return f.ground.Passable(terrain.Tracked, r2.Add(p, r2.Vec{X: -room}), r2.Add(p, r2.Vec{X: room})) &&
		f.ground.Passable(terrain.Tracked, r2.Add(p, r2.Vec{Y: -room}), r2.Add(p, r2.Vec{Y: room}))
}
