package generate

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

// Metres between posts.
const (
	postSpacing  = 30
	plainSpacing = 300
)

// newGrid returns a level grid over the play area, in the UTM zone of its centre, as other simulators expect.
func (c *country) newGrid(spacing float64) terrain.Grid {
	zone := int(geo.WrapLongitude(c.Center.Lon, 0)+180)/6%60 + 1
	g := terrain.Grid{Name: "generated", CRS: geo.CRS{Zone: zone, South: c.Center.Lat < 0}, Step: r2.Vec{X: spacing, Y: spacing}}
	var corners geo.Line
	for _, p := range around(r2.Vec{}, c.half*1.002+spacing).Vertices() {
		corners = append(corners, g.CRS.Project(c.chart.Unproject(p)))
	}
	box := corners.Bounds()
	g.Origin = r2.Vec{X: spacing * math.Floor(box.Min.X/spacing), Y: spacing * math.Floor(box.Min.Y/spacing)}
	g.Cols, g.Rows = int((box.Max.X-g.Origin.X)/spacing)+2, int((box.Max.Y-g.Origin.Y)/spacing)+2
	g.Heights = make([]float32, g.Cols*g.Rows)
	return g
}

// sculptor sets a grid's posts from the plan on the map.
type sculptor struct {
	*country
	grid terrain.Grid
}

// sculpt returns the heights: the relief, roughened, with level beds for the rivers and lakes.
func (c *country) sculpt() terrain.Grid {
	s := sculptor{c, c.newGrid(postSpacing)}
	const run = 64 // posts, over which a row is as good as straight on the map
	rough := c.field(hummocks)
	for row := range s.grid.Rows {
		for first := 0; first < s.grid.Cols; first += run {
			a, b := s.position(first, row), s.position(first+run, row)
			for col := first; col < min(first+run, s.grid.Cols); col++ {
				p := geo.Lerp(a, b, float64(col-first)/run)
				height := c.land(p)
				height += min(height/10, 1) * (2*rough.at(p, 380) + 0.5*(rough+1).at(p, 110))
				s.grid.Heights[row*s.grid.Cols+col] = float32(height)
			}
		}
	}
	// Hollows beside a river are filled before any bed is cut, so that no fill can dam a river.
	s.shapeBanks(func(height, level, bank float64) float64 { return max(height, level-bank) })
	s.shapeBanks(func(height, level, bank float64) float64 { return min(height, level+bank) })
	for i, h := range s.grid.Heights {
		s.grid.Heights[i] = float32(math.Round(float64(h)*16) / 16) // fine enough to be smooth, and packs small
	}
	return s.grid
}

func (s *sculptor) position(col, row int) r2.Vec {
	post := r2.Add(s.grid.Origin, r2.Scale(postSpacing, r2.Vec{X: float64(col), Y: float64(row)}))
	return s.chart.Project(s.grid.CRS.Unproject(post))
}

// shapeBanks limits the heights near water to a trough: level at the water, and then ever steeper.
func (s *sculptor) shapeBanks(limit func(height, level, bank float64) float64) {
	const (
		floor = 45  // metres of level ground beside the water: a cell's diagonal
		reach = 240 // metres from the water, where the trough is too deep to touch anything
	)
	shape := func(height *float32, level, distance float64) {
		if out := max(distance-floor, 0); distance < reach {
			*height = float32(limit(float64(*height), level, out*out/(10*(reach-distance))+out/50))
		}
	}
	for _, r := range s.rivers {
		const stride = 2 // points
		for i := 0; i < len(r.line)-1; i += stride {
			j := min(i+stride, len(r.line)-1)
			a, b := r.line[i], r.line[j]
			if s.ashore(a) < -reach {
				continue
			}
			for p, height := range s.posts(geo.Lerp(a, b, 0.5), reach+geo.Distance(a, b)/2+r.widths[i]/2) {
				if q := geo.NearestOnSegment(a, b, p); s.ashore(p) > floor {
					shape(height, mix(r.levels[i], r.levels[j], geo.Distance(a, q)/geo.Distance(a, b)), geo.Distance(p, q)-r.widths[i]/2)
				}
			}
		}
	}
	for _, l := range s.lakes {
		for p, height := range s.posts(l.center(), l.reach()+reach) {
			shape(height, l.level, l.distance(p))
		}
	}
}

// posts visits the posts in a square about a point, each with its position on the map.
func (s *sculptor) posts(center r2.Vec, radius float64) func(func(r2.Vec, *float32) bool) {
	return func(yield func(r2.Vec, *float32) bool) {
		g := &s.grid
		at := r2.Scale(1.0/postSpacing, r2.Sub(g.CRS.Project(s.chart.Unproject(center)), g.Origin))
		col, row, n := int(at.X+0.5), int(at.Y+0.5), int(radius/postSpacing)+1
		middle := s.position(col, row)
		east := r2.Sub(s.position(col+1, row), middle)
		for y := max(row-n, 0); y <= min(row+n, g.Rows-1); y++ {
			start := r2.Add(middle, r2.Scale(float64(y-row), leftOf(east)))
			for x := max(col-n, 0); x <= min(col+n, g.Cols-1); x++ {
				if !yield(r2.Add(start, r2.Scale(float64(x-col), east)), &g.Heights[y*g.Cols+x]) {
					return
				}
			}
		}
	}
}
