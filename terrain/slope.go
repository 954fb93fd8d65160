package terrain

import "gonum.org/v1/gonum/spatial/r2"

// wheelbase is the least metres over which a slope is measured, so that kerbs and furrows in fine data stop nobody.
const wheelbase = 3

// averaged returns the slope of a cell across its neighbours, as a plane.
func (l *layer) averaged(col, row int) bilinear {
	west, east := max(col-l.straddle, 0), min(col+1+l.straddle, l.cols-1)
	south, north := max(row-l.straddle, 0), min(row+1+l.straddle, l.rows-1)
	pair := func(i, next int) float64 { return float64(l.heights[i]+l.heights[i+next]) / 2 }
	return bilinear{
		x: (pair(row*l.cols+east, l.cols) - pair(row*l.cols+west, l.cols)) / float64(east-west),
		y: (pair(north*l.cols+col, 1) - pair(south*l.cols+col, 1)) / float64(north-south),
	}
}

// markSteep finds who is stopped by each cell. A bilinear cell is steepest at a corner.
func (l *layer) markSteep(cellSize func(col, row int) r2.Vec) {
	const (
		tile   = 32   // cells that share one measure of their size
		margin = 1.01 // covers the change in size across a tile
	)
	l.steep = make([]flags, len(l.heights))
	l.steepBlocks = make([]flags, l.blockCols*l.blockRows)
	for south := 0; south < l.rows-1; south += tile {
		for west := 0; west < l.cols-1; west += tile {
			north, east := min(south+tile, l.rows-1), min(west+tile, l.cols-1)
			size := cellSize((west+east)/2, (south+north)/2)
			perX, perY := margin/(size.X*size.X), margin/(size.Y*size.Y)
			for row := south; row < north; row++ {
				for col := west; col < east; col++ {
					c := l.corners(col, row).surface()
					if l.straddle > 0 {
						c = l.averaged(col, row)
					}
					x, y := max(c.x*c.x, (c.x+c.xy)*(c.x+c.xy)), max(c.y*c.y, (c.y+c.xy)*(c.y+c.xy))
					if barred := barredByGrade(x*perX + y*perY); barred != 0 {
						l.steep[row*l.cols+col] = barred
						l.steepBlocks[row>>blockShift*l.blockCols+col>>blockShift] |= barred
					}
				}
			}
		}
	}
}

func barredByGrade(squared float64) flags {
	var barred flags
	for m, limit := range &maxGrade {
		if squared > limit*limit {
			barred |= bars(Mobility(m))
		}
	}
	return barred
}
