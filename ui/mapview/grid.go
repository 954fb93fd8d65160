package mapview

import (
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/clip"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/ui/mapview/internal/paint"
)

// drawGrid rules some pixels with the MGRS grid of each zone that they lie in.
func (p *painter) drawGrid(chart *geo.Map, area image.Rectangle) {
	const closest, across = 52, 4 // Fyne's units between lines; samples
	if area.Empty() {
		return
	}
	spacing := math.Pow(10, max(math.Ceil(math.Log10(closest*p.ratio*p.scale)), 2))
	var samples []geo.LatLon
	var zones []geo.CRS
	for i := range (across + 1) * (across + 1) {
		x, y := float64(area.Min.X+area.Dx()*(i%(across+1))/across), float64(area.Min.Y+area.Dy()*(i/(across+1))/across)
		at := chart.Unproject(r2.Vec{X: (x + p.corner.X) * p.scale, Y: -(y + p.corner.Y) * p.scale})
		samples = append(samples, at)
		if zone := at.UTM().CRS(); zone.Zone != 0 && !slices.Contains(zones, zone) {
			zones = append(zones, zone)
		}
	}
	for _, zone := range zones {
		var corners geo.Line
		for _, at := range samples {
			corners = append(corners, zone.Project(at))
		}
		g, b := grid{p, chart, zone, area, spacing, len(zones) > 1}, corners.Bounds()
		for x := math.Ceil(b.Min.X/spacing) * spacing; x < b.Max.X; x += spacing {
			g.rule(r2.Vec{X: x, Y: b.Max.Y + spacing}, r2.Vec{X: x, Y: b.Min.Y - spacing}, x, below)
		}
		for y := math.Ceil(b.Min.Y/spacing) * spacing; y < b.Max.Y; y += spacing {
			g.rule(r2.Vec{X: b.Min.X - spacing, Y: y}, r2.Vec{X: b.Max.X + spacing, Y: y}, y, right)
		}
	}
}

// grid is one zone's grid being drawn.
type grid struct {
	*painter
	chart   *geo.Map
	zone    geo.CRS
	area    image.Rectangle
	spacing float64 // metres
	shared  bool    // another zone is in view
}

// rule draws the part of a grid line that is in its zone, and numbers its start.
func (g grid) rule(from, to r2.Vec, metres float64, numbered side) {
	legs := 4
	if g.shared {
		legs = 96
	}
	var line orb.LineString
	for i := range legs + 1 {
		if at := g.zone.Unproject(geo.Lerp(from, to, float64(i)/float64(legs))); !g.shared || at.UTM().CRS() == g.zone {
			pixel := g.pixel(g.chart.Project(at))
			line = append(line, orb.Point{pixel.X, pixel.Y})
		}
	}
	pen := g.pen(faded(g.grid, 0.26), 1, 0)
	if math.Mod(metres, 10*g.spacing) == 0 {
		pen.Ink = faded(g.grid, 0.5)
	}
	low, high := centre(g.area.Min), centre(g.area.Max)
	for n, part := range clip.LineString(orb.Bound{Min: orb.Point{low.X, low.Y}, Max: orb.Point{high.X, high.Y}}, line) {
		points := make(geo.Line, len(part))
		for i, point := range part {
			points[i] = r2.Vec{X: point[0], Y: point[1]}
		}
		if g.Line(pen, points...); n == 0 {
			at := paint.Whole(points[0])
			g.label(g.text(gridNumber(metres, g.spacing), 11, false, g.grid), image.Rectangle{Min: at, Max: at}, numbered)
		}
	}
}

// gridNumber returns the digits that a grid reference takes from a line: kilometres within its 100 km square, and from
// close by hundreds of metres too.
func gridNumber(metres, spacing float64) string {
	within := int(metres) % 100_000
	if spacing < 1000 {
		return fmt.Sprintf("%03d", within/100)
	}
	return fmt.Sprintf("%02d", within/1000)
}
