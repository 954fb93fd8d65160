package render

import (
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
)

// indexEvery is how many contours there are to each bold one.
const indexEvery = 5

// relief is the ground under a view as a smooth surface. The terrain's own is bilinear, and from close by its shading would
// show facets and its contours corners.
type relief struct {
	view       View
	style      Style
	origin     r2.Vec  // of the south-west knot
	step       float64 // metres between knots
	cols, rows int
	knots      []float32
	partial    bool // some of the view has no elevation data

	interval     float64 // metres between contours
	exaggeration float64 // of slopes, for shading
	low, high    float64 // metres; the range of the tints
}

func newRelief(t *terrain.Terrain, v View, style Style) *relief {
	r := &relief{view: v, style: style, step: max(1.5*v.scale(), v.Bounds.Size().Y/float64(v.Height), 0.7*postSpacing(t, v.Bounds.Center()))}

	// Knots are fixed to the map, so that the picture does not shimmer as a view pans.
	r.origin = r2.Vec{X: (math.Floor(v.Bounds.Min.X/r.step) - 2) * r.step, Y: (math.Floor(v.Bounds.Min.Y/r.step) - 2) * r.step}
	r.cols, r.rows = int((v.Bounds.Max.X-r.origin.X)/r.step)+4, int((v.Bounds.Max.Y-r.origin.Y)/r.step)+4
	r.knots = make([]float32, r.cols*r.rows)
	inBands(r.rows, func(first, end int) {
		for i := first * r.cols; i < end*r.cols; i++ {
			p := r2.Add(r.origin, r2.Vec{X: float64(i%r.cols) * r.step, Y: float64(i/r.cols) * r.step})
			if r.knots[i] = float32(t.Height(p)); r.knots[i] == 0 && !t.Covers(p) {
				r.knots[i] = noHeight
			}
		}
	})
	if r.partial = slices.Contains(r.knots, noHeight); r.partial {
		r.extend()
	}
	r.gauge(t)
	return r
}

const noHeight float32 = -math.MaxFloat32

// extend carries the heights a few knots past the edge of the data, which would otherwise be drawn as a cliff.
func (r *relief) extend() {
	for range 3 {
		before := slices.Clone(r.knots)
		for i, height := range before {
			if height != noHeight {
				continue
			}
			for _, j := range [...]int{i - 1, i + 1, i - r.cols, i + r.cols} {
				if j >= 0 && j < len(before) {
					r.knots[i] = max(r.knots[i], before[j])
				}
			}
		}
	}
	for i, height := range r.knots {
		if height == noHeight {
			r.knots[i] = 0
		}
	}
}

// postSpacing returns the metres between the posts of the finest grid at p.
func postSpacing(t *terrain.Terrain, p r2.Vec) float64 {
	const metresPerDegree = 111e3
	finest, at := math.Inf(1), t.Map().Unproject(p)
	for _, g := range t.Source().Grids {
		offset, spacing := r2.Sub(g.CRS.Project(at), g.Origin), g.Step.Y
		if g.CRS.Zone == 0 {
			offset.X, spacing = math.Mod(offset.X+720, 360), spacing*metresPerDegree
		}
		if offset.X >= 0 && offset.Y >= 0 && offset.X <= g.Step.X*float64(g.Cols) && offset.Y <= g.Step.Y*float64(g.Rows) {
			finest = min(finest, spacing)
		}
	}
	if math.IsInf(finest, 1) {
		return 0
	}
	return finest
}

// gauge suits the contours, shading and tints to the country. It looks at all of it, so that they do not change with a pan.
func (r *relief) gauge(t *terrain.Terrain) {
	const (
		looks          = 24 // each way
		contourSpacing = 6  // pixels, on an average slope
	)
	bounds := t.Bounds()
	r.low, r.high = math.Inf(1), math.Inf(-1)
	var slope, count float64
	for i := range looks * looks {
		p := r2.Add(bounds.Min, r2.Vec{X: bounds.Size().X * (float64(i%looks) + 0.5) / looks, Y: bounds.Size().Y * (float64(i/looks) + 0.5) / looks})
		east, north := r2.Add(p, r2.Vec{X: r.step}), r2.Add(p, r2.Vec{Y: r.step})
		if !t.Covers(p) || !t.Covers(east) || !t.Covers(north) {
			continue
		}
		h := t.Height(p)
		slope, count = slope+math.Hypot(t.Height(east)-h, t.Height(north)-h)/r.step, count+1
		r.low, r.high = min(r.low, h), max(r.high, h)
	}
	if count == 0 {
		r.low, count = 0, 1
	}
	slope /= count
	r.high = max(r.high, r.low+400)
	r.exaggeration = min(max(0.24/slope, 1.1), 3.5)
	if r.style.Hidden&Shading != 0 {
		r.exaggeration = 0
	}
	for _, r.interval = range [...]float64{2, 5, 10, 20, 50, 100, 200, 500, 1000} {
		if r.interval >= contourSpacing*slope*r.view.scale() && r.interval >= slope*r.step/3 {
			break
		}
	}
}

// spline holds the weights of four knots for the value, and for the slope, of a cubic B-spline at one place.
type spline struct {
	first        int
	value, slope [4]float32
}

func (r *relief) splineAt(metres float64) spline {
	whole, part := math.Modf(metres / r.step)
	t, u, perMetre := float32(part), float32(1-part), float32(1/r.step)
	return spline{
		first: int(whole) - 1,
		value: [4]float32{u * u * u / 6, (3*t*t*t - 6*t*t + 4) / 6, (3*u*u*u - 6*u*u + 4) / 6, t * t * t / 6},
		slope: [4]float32{-u * u / 2 * perMetre, (1.5*t - 2) * t * perMetre, (2 - 1.5*u) * u * perMetre, t * t / 2 * perMetre},
	}
}

func weigh(weights *[4]float32, knots []float32) float32 {
	return weights[3]*knots[3] + weights[2]*knots[2] + weights[1]*knots[1] + weights[0]*knots[0]
}

// at returns the height and slope at a position within the view.
func (r *relief) at(p r2.Vec) (height float64, slope r2.Vec) {
	across, up := r.splineAt(p.X-r.origin.X), r.splineAt(p.Y-r.origin.Y)
	for i := range 4 {
		row := r.knots[(up.first+i)*r.cols+across.first:]
		height += float64(up.value[i] * weigh(&across.value, row))
		slope.X += float64(up.value[i] * weigh(&across.slope, row))
		slope.Y += float64(up.slope[i] * weigh(&across.value, row))
	}
	return height, slope
}

// draw puts tinted ground under the cover that is on the picture, then shades it and adds contours.
func (r *relief) draw(picture *image.RGBA) {
	columns := make([]spline, r.view.Width)
	for x := range columns {
		columns[x] = r.splineAt(r.view.Position(float64(x)+0.5, 0).X - r.origin.X)
	}
	inBands(r.view.Height, func(first, end int) {
		heights, northSlopes := make([]float32, r.cols), make([]float32, r.cols)
		for y := first; y < end; y++ {
			up := r.splineAt(r.view.Position(0, float64(y)+0.5).Y - r.origin.Y)
			for i := range heights {
				k := up.first*r.cols + i
				column := [4]float32{r.knots[k], r.knots[k+r.cols], r.knots[k+2*r.cols], r.knots[k+3*r.cols]}
				heights[i], northSlopes[i] = weigh(&up.value, column[:]), weigh(&up.slope, column[:])
			}
			r.drawRow(picture.Pix[y*picture.Stride:], columns, heights, northSlopes)
		}
	})
}

func (r *relief) drawRow(row []uint8, columns []spline, heights, northSlopes []float32) {
	inks, contours := r.style.inks(), r.style.Hidden&Contours == 0
	tints := inks.tints
	exaggeration, low, perMetre := float32(r.exaggeration), float32(r.low), float32(float64(len(tints))/(r.high-r.low))
	perInterval, fall := float32(1/r.interval), float32(r.view.scale()/r.interval)
	for x := range columns {
		c, pixel := &columns[x], row[4*x:4*x+4]
		height := weigh(&c.value, heights[c.first:])
		east, north := weigh(&c.slope, heights[c.first:]), weigh(&c.value, northSlopes[c.first:])
		slope := float32(math.Sqrt(float64(east*east + north*north)))

		// The light is from the north-west, as map readers expect. Steep ground darkens whichever way it faces.
		lit := exaggeration * (0.55*(east-north) - 0.16*slope) / (1 + exaggeration*slope)
		shade := [3]float32{1 + 0.75*lit, 1 + 0.7*lit, 1 + 0.55*lit}
		if lit > 0 {
			lit *= inks.highlight
			shade = [3]float32{1 + 0.36*lit, 1 + 0.34*lit, 1 + 0.28*lit}
		}
		tint, bare := &tints[min(max(int((height-low)*perMetre), 0), len(tints)-1)], float32(255-pixel[3])/255
		for i := range 3 {
			pixel[i] = uint8(min(int((float32(pixel[i])+tint[i]*bare)*shade[i]), 255))
		}
		pixel[3] = 255

		if opacity := contourOpacity(height*perInterval, slope*fall); contours && opacity > 0 {
			blend(pixel, inks.contour, opacity)
		}
	}
}

// contourOpacity says how much of a pixel a contour covers, out of 255. The level is in intervals, and changes by so much a pixel.
func contourOpacity(level, change float32) int {
	const (
		flat    = 1e-4 // a plain at a contour's very height must not be inked all over
		crowded = 0.45
	)
	nearest := float32(math.RoundToEven(float64(level)))
	away := max(level-nearest, nearest-level)
	if change < flat || away > 1.2*change {
		return 0
	}
	if int(nearest)%indexEvery == 0 {
		return int(135 * min(1.2-away/change, 1))
	}
	return int(85 * max(0.95-away/change, 0) * min(max(3-3*change/crowded, 0), 1))
}
