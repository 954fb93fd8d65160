package scenario

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/terrain/geo"
)

const usualDensity = 1.0 / 200 // mines for each square metre

var usualWidth = [...]float64{cgf.Minefield: 100, cgf.Barrier: 10} // metres

func (l *loader) readObstacles(entries []ObstacleEntry) {
	names := l.register("obstacle")
	for i := range entries {
		e := &entries[i]
		names.add(e.Name, e.Line())
		obstacle := cgf.Obstacle{Name: e.Name, Kind: e.Kind}
		width := cmp.Or(float64(e.Width), usualWidth[e.Kind])
		switch outline := l.outline(e.Name, e.Origin, &e.Outline); outline.Shape {
		case Point:
			obstacle.Parts = []geo.Area{strip(outline.Points[0], outline.Points[0], width)}
		case Line:
			for i, p := range outline.Points[1:] {
				obstacle.Parts = append(obstacle.Parts, strip(outline.Points[i], p, width))
			}
		case Area:
			obstacle.Parts = []geo.Area{geo.Area(outline.Points)}
		}

		switch {
		case e.Kind != cgf.Minefield && e.Mines != nil:
			l.reportf(e.LineOf("mines"), "%s: only a minefield has mines", e.Name)
		case e.Mines != nil:
			obstacle.Density = float64(*e.Mines) / max(squareMetres(obstacle.Parts), 1)
		case e.Kind == cgf.Minefield:
			obstacle.Density = usualDensity
		}
		for _, name := range e.KnownTo {
			if side, ok := l.side(e.Name, name); ok {
				obstacle.Known[l.Sides[side].Force] = true
			}
		}
		l.Obstacles = append(l.Obstacles, obstacle)
	}
}

// strip returns the rectangle round a leg. It runs half its width past each end, so that a bend leaves no gap.
func strip(a, b r2.Vec, width float64) geo.Area {
	along := r2.Scale(width/2, geo.Bearing(r2.Sub(b, a)).Direction())
	across := r2.Vec{X: along.Y, Y: -along.X}
	a, b = r2.Sub(a, along), r2.Add(b, along)
	return geo.Area{r2.Add(a, across), r2.Add(b, across), r2.Sub(b, across), r2.Sub(a, across)}
}

func squareMetres(parts []geo.Area) (sum float64) {
	for _, part := range parts {
		var twice float64
		for i, p := range part {
			twice += r2.Cross(p, part[(i+1)%len(part)])
		}
		sum += math.Abs(twice) / 2
	}
	return sum
}
