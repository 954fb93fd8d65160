package generate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

// Catchments, in km².
const (
	streamArea = 4
	riverArea  = 32
)

const streamWidth = 2 // metres; too narrow to stop anyone

// river is a watercourse from its mouth up to its source. Each point has a level and a width, in metres.
type river struct {
	line           geo.Line
	levels, widths []float64
}

// lake lies along a river, from the point a to the point b.
type lake struct {
	a, b         r2.Vec
	width, level float64 // metres
	outline      noise
}

// traceRivers follows the drainage upstream from each outlet. The larger branch at a fork keeps the river's line.
func (c *country) traceRivers() {
	d := &c.drains
	larger := slices.Repeat([]int32{-1}, len(d.order))
	for _, node := range d.order {
		if to := d.receiver[node]; to != node && d.area[node] >= streamArea && (larger[to] < 0 || d.area[node] > d.area[larger[to]]) {
			larger[to] = node
		}
	}
	riverAt := map[int32]int{}
	for _, node := range d.order {
		mouth := d.receiver[node]
		if _, traced := riverAt[node]; traced || mouth == node || d.area[node] < streamArea {
			continue
		}
		nodes := []int32{mouth}
		for ; node >= 0; node = larger[node] {
			nodes, riverAt[node] = append(nodes, node), len(c.rivers)
		}
		var trunk *river
		if i, ok := riverAt[mouth]; ok {
			trunk = &c.rivers[i]
		}
		c.rivers = append(c.rivers, c.newRiver(nodes, trunk))
	}
}

func (c *country) newRiver(nodes []int32, trunk *river) river {
	var r river
	for _, node := range nodes {
		r.line = append(r.line, c.lattice.position(int(node)))
	}
	if trunk == nil && c.Coast {
		r.line[0].X += nodeSpacing // well out to sea, whichever way it meanders
	}
	r.line = cornersCut(smoothed(r.line))
	for i, p := range r.line {
		sway := r2.Vec{X: c.field(meandersEast).fractal(p, 420, 2), Y: c.field(meandersNorth).fractal(p, 420, 2)}
		r.line[i] = r2.Add(p, r2.Scale(70, sway))
		r.widths = append(r.widths, widthFor(float64(c.drains.area[nodes[max(i*len(nodes)/len(r.line), 1)]])))
	}
	var lowest float64
	if trunk != nil {
		lowest = r.join(trunk)
	}
	r.levels = make([]float64, len(r.line))
	level := math.Inf(1)
	for i, p := range slices.Backward(r.line) {
		level = min(level, c.land(p)-1)
		r.levels[i] = max(level, lowest)
	}
	c.dam(&r)
	return r
}

// widthFor returns a river's width in a few steps, so that long reaches have the same.
func widthFor(area float64) float64 {
	if area < riverArea {
		return streamWidth
	}
	return min(4*math.Round(math.Sqrt(area)/3), 80)
}

// join ends a tributary where it first comes close to its trunk, and returns the trunk's level there.
func (r *river) join(trunk *river) float64 {
	const (
		close   = 70 // metres
		stretch = 40 // points, about a kilometre
	)
	nearest := func(p r2.Vec, from, to int) int {
		best := from
		for i := from; i < to; i++ {
			if geo.Distance(p, trunk.line[i]) < geo.Distance(p, trunk.line[best]) {
				best = i
			}
		}
		return best
	}
	fork := nearest(r.line[0], 0, len(trunk.line))
	first, meeting := 0, fork
	for i := range min(stretch, len(r.line)-1) {
		if j := nearest(r.line[i], max(fork-stretch, 0), min(fork+stretch, len(trunk.line))); geo.Distance(r.line[i], trunk.line[j]) < close {
			first, meeting = i, j
		}
	}
	r.line, r.widths = r.line[first:], r.widths[first:]
	r.line[0] = trunk.line[meeting]
	return trunk.levels[meeting]
}

// dam makes a lake of a level reach, here and there.
func (c *country) dam(r *river) {
	const (
		every   = 60 // points between tries
		chance  = 0.06
		maxFall = 5 // metres along the reach
	)
	for i := every / 2; i+every < len(r.line); i += every {
		end := i + 18 + c.random.IntN(every-25)
		if c.random.Float64() > chance || r.levels[end]-r.levels[i] > maxFall || c.ashore(r.line[i]) < 2500 || r.widths[i] > 30 {
			continue
		}
		l := lake{a: r.line[i], b: r.line[end], level: r.levels[i], outline: noise(c.random.Uint64())}
		l.width = geo.Distance(l.a, l.b) * c.between(0.3, 0.5)
		for j := i; j <= end; j++ {
			r.levels[j] = l.level
		}
		c.lakes = append(c.lakes, l)
	}
}

func (l *lake) center() r2.Vec { return geo.Lerp(l.a, l.b, 0.5) }

// reach returns the most metres from the lake's centre to its shore.
func (l *lake) reach() float64 { return 0.75 * geo.Distance(l.a, l.b) }

// radius returns the metres from the lake's centre to its shore in a direction. It is a ragged ellipse.
func (l *lake) radius(direction r2.Vec) float64 {
	axis := r2.Sub(l.b, l.a)
	along, across := r2.Dot(direction, axis)/r2.Norm2(axis), r2.Cross(direction, r2.Unit(axis))/l.width
	return min((1+0.35*l.outline.fractal(direction, 0.9, 3))/(2*math.Hypot(along, across)), l.reach())
}

// addWaters makes features of the rivers and lakes in the play area.
func (c *country) addWaters() {
	c.waters, c.built = newIndex(c.lattice), newIndex(c.lattice)
	wanted := func(p r2.Vec) bool { return c.inset(p) > -100 && c.ashore(p) > -100 }
	for _, r := range c.rivers {
		for from, to := 0, 1; to < len(r.line); from, to = to, to+1 {
			if !wanted(r.line[from]) {
				continue
			}
			for to+1 < len(r.line) && wanted(r.line[to]) && r.widths[to] == r.widths[from] {
				to++
			}
			reach, width := slices.Clone(r.line[from:to+1]), r.widths[from]
			slices.Reverse(reach) // maps draw rivers the way they flow
			c.add(terrain.Feature{Kind: terrain.KindRiver, Width: width, Geometry: c.lineString(reach)})
			if width > streamWidth {
				c.waters.add(reach, width)
			} else {
				c.built.add(reach, width)
			}
		}
	}
	for _, l := range c.lakes {
		if c.inset(l.center()) < -l.reach() {
			continue
		}
		var outline geo.Line
		for turn := geo.Angle(0); turn > -358*geo.Degree; turn -= 4 * geo.Degree {
			shore := r2.Add(l.center(), r2.Scale(l.radius(turn.Direction()), turn.Direction()))
			outline = append(outline, shore)
			c.waters.add(geo.Line{l.center(), shore}, 50)
		}
		c.add(terrain.Feature{Kind: terrain.KindLake, Geometry: c.polygon(outline)})
	}
}

// distance returns the metres from the shore to p, measured out from the centre. It is negative on the water.
func (l *lake) distance(p r2.Vec) float64 {
	offset := r2.Sub(p, l.center())
	if offset == (r2.Vec{}) {
		return -l.width / 2
	}
	return r2.Norm(offset) - l.radius(r2.Unit(offset))
}
