// Package render draws a terrain as a topographic map: shaded relief, contours, woods, water, roads, buildings and names,
// with as much detail as the scale can carry.
package render

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

// View is a box of the map and the pixels that show it, north up.
type View struct {
	Bounds        r2.Box // metres
	Width, Height int    // pixels
}

// Fit returns the view of a box whose longer side has so many pixels. The box grows about its centre to make the pixels
// square, and to give a point or a line some ground.
func Fit(bounds r2.Box, longSide int) View {
	const leastSide = 100 // metres
	size := bounds.Size()
	size = r2.Vec{X: max(size.X, leastSide), Y: max(size.Y, leastSide)}
	longSide = max(longSide, 1)
	scale := max(size.X, size.Y) / float64(longSide)
	pixels := func(metres float64) int { return min(int(math.Ceil(metres/scale-1e-9)), longSide) }
	v := View{Width: pixels(size.X), Height: pixels(size.Y)}
	half := r2.Vec{X: float64(v.Width) * scale / 2, Y: float64(v.Height) * scale / 2}
	v.Bounds = r2.Box{Min: r2.Sub(bounds.Center(), half), Max: r2.Add(bounds.Center(), half)}
	return v
}

// Pixel returns where a position on the map falls, from the top left corner of the picture.
func (v View) Pixel(p r2.Vec) (x, y float64) {
	size := v.Bounds.Size()
	return (p.X - v.Bounds.Min.X) / size.X * float64(v.Width), (v.Bounds.Max.Y - p.Y) / size.Y * float64(v.Height)
}

// Position is the inverse of Pixel.
func (v View) Position(x, y float64) r2.Vec {
	size := v.Bounds.Size()
	return r2.Vec{X: v.Bounds.Min.X + x/float64(v.Width)*size.X, Y: v.Bounds.Max.Y - y/float64(v.Height)*size.Y}
}

// scale returns the metres across a pixel.
func (v View) scale() float64 { return v.Bounds.Size().X / float64(v.Width) }

// shows reports whether a box comes within so many metres of the view.
func (v View) shows(b r2.Box, margin float64) bool {
	return b.Min.X-margin <= v.Bounds.Max.X && v.Bounds.Min.X <= b.Max.X+margin &&
		b.Min.Y-margin <= v.Bounds.Max.Y && v.Bounds.Min.Y <= b.Max.Y+margin
}
