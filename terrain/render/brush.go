package render

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/clip"
	"golang.org/x/image/vector"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
)

// Stroke draws lines, such as routes or tracks, so many pixels wide on a picture of the view. A line of one point is a dot.
func Stroke(picture *image.RGBA, v View, pixels float64, ink color.Color, lines ...geo.Line) {
	b := newBrush(picture, v)
	for _, line := range lines {
		b.stroke(line, pixels)
	}
	b.paint(color.NRGBAModel.Convert(ink).(color.NRGBA))
}

// brush gathers shapes and then paints them all in one colour, so that where they overlap the ink is no darker.
//
// The rasterizer adds up signed areas. Every outline is therefore given to it clockwise on the screen, and every hole
// anticlockwise.
type brush struct {
	picture *image.RGBA
	view    View
	raster  *vector.Rasterizer
	mask    *image.Alpha
	loaded  bool
	points  []orb.Point
}

func newBrush(picture *image.RGBA, v View) *brush {
	return &brush{picture: picture, view: v, raster: vector.NewRasterizer(v.Width, v.Height), mask: image.NewAlpha(picture.Rect)}
}

// pixels returns a line in pixels, without the points that are too close together to show. It lasts until the next call.
func (b *brush) pixels(line geo.Line, finest float64) []orb.Point {
	points := b.points[:0]
	for i, p := range line {
		x, y := b.view.Pixel(p)
		if i == 0 || i == len(line)-1 || math.Abs(x-points[len(points)-1][0])+math.Abs(y-points[len(points)-1][1]) > finest {
			points = append(points, orb.Point{x, y})
		}
	}
	b.points = points
	return points
}

func (b *brush) frame(margin float64) orb.Bound {
	return orb.Bound{Max: orb.Point{float64(b.view.Width), float64(b.view.Height)}}.Pad(margin)
}

// fill adds an area. Its rings after the first are holes.
func (b *brush) fill(rings []geo.Line) {
	for i, line := range rings {
		if len(line) < 3 || !b.view.shows(line.Bounds(), 0) {
			continue
		}
		want := orb.CCW // with Y down, clockwise
		if i > 0 {
			want = orb.CW
		}
		ring := orb.Ring(b.pixels(line, min(1, line.Bounds().Size().X/b.view.scale()/8)))
		ring = append(ring, ring[0])
		if ring.Orientation() != want {
			ring.Reverse()
		}
		if bound, frame := ring.Bound(), b.frame(1); !frame.Contains(bound.Min) || !frame.Contains(bound.Max) {
			ring = clip.Ring(frame, ring)
		}
		b.outline(ring...)
	}
}

func (b *brush) outline(points ...orb.Point) {
	if len(points) < 3 {
		return
	}
	b.raster.MoveTo(float32(points[0][0]), float32(points[0][1]))
	for _, p := range points[1:] {
		b.raster.LineTo(float32(p[0]), float32(p[1]))
	}
	b.raster.ClosePath()
	b.loaded = true
}

// stroke adds a line so many pixels wide, with round joints and ends.
func (b *brush) stroke(line geo.Line, width float64) {
	if len(line) == 1 {
		b.disc(b.pixels(line, 0)[0], width/2)
	}
	for _, part := range b.visible(line, width) {
		for i, p := range part {
			if width > 2 {
				b.disc(p, width/2)
			}
			if i > 0 {
				b.bar(vec(part[i-1]), vec(p), width)
			}
		}
	}
}

// dash adds a line of dashes, each so many pixels long, with gaps of half that.
func (b *brush) dash(line geo.Line, width, dash float64) {
	for _, part := range b.visible(line, width) {
		start := 0.0 // of the next dash, from the start of the leg
		for i := 1; i < len(part); i++ {
			p, q := vec(part[i-1]), vec(part[i])
			length := geo.Distance(p, q)
			for ; length > 0 && start < length; start += 1.5 * dash {
				b.bar(geo.Lerp(p, q, max(start, 0)/length), geo.Lerp(p, q, min((start+dash)/length, 1)), width)
				if start+dash > length {
					break
				}
			}
			start -= length
		}
	}
}

// visible returns, in pixels, the parts of a line that come within a margin of the picture.
func (b *brush) visible(line geo.Line, margin float64) orb.MultiLineString {
	points := orb.LineString(b.pixels(line, 1.5))
	if bound, frame := points.Bound(), b.frame(margin); !frame.Contains(bound.Min) || !frame.Contains(bound.Max) {
		return clip.LineString(frame, points)
	}
	return orb.MultiLineString{points}
}

func vec(p orb.Point) r2.Vec { return r2.Vec{X: p[0], Y: p[1]} }

func (b *brush) bar(p, q r2.Vec, width float64) {
	length := geo.Distance(p, q)
	if length == 0 {
		return
	}
	x, y := (q.Y-p.Y)*width/2/length, (p.X-q.X)*width/2/length
	b.outline(orb.Point{p.X + x, p.Y + y}, orb.Point{q.X + x, q.Y + y}, orb.Point{q.X - x, q.Y - y}, orb.Point{p.X - x, p.Y - y})
}

var circle = func() (points [24]r2.Vec) {
	for i := range points {
		points[i].Y, points[i].X = math.Sincos(2 * math.Pi * float64(i) / float64(len(points)))
	}
	return points
}()

func (b *brush) disc(center orb.Point, radius float64) {
	if !b.frame(radius).Contains(center) {
		return
	}
	stride := 1
	if radius < 4 {
		stride = 3
	}
	points := make([]orb.Point, 0, len(circle))
	for i := 0; i < len(circle); i += stride {
		points = append(points, orb.Point{center[0] + radius*circle[i].X, center[1] + radius*circle[i].Y})
	}
	b.outline(points...)
}

// paint inks what has been added, and empties the brush.
func (b *brush) paint(ink color.NRGBA) {
	b.paintPattern(func(_, _ int) color.NRGBA { return ink })
}

func (b *brush) paintPattern(pattern func(x, y int) color.NRGBA) {
	if !b.loaded {
		return
	}
	b.raster.DrawOp = draw.Src
	b.raster.Draw(b.mask, b.mask.Rect, image.Opaque, image.Point{})
	for y := range b.view.Height {
		row := b.picture.Pix[y*b.picture.Stride:]
		for x, cover := range b.mask.Pix[y*b.mask.Stride:][:b.view.Width] {
			// The rasterizer's running sum drifts by a level or two, which would tint the whole picture.
			if cover > 3 {
				ink := pattern(x, y)
				blend(row[4*x:], ink, int(cover)*int(ink.A)/255)
			}
		}
	}
	b.raster.Reset(b.view.Width, b.view.Height)
	b.loaded = false
}

// blend lays ink over a pixel, with an opacity out of 255.
func blend(pixel []uint8, ink color.NRGBA, opacity int) {
	mix := func(under, over uint8) uint8 {
		return uint8((int(under)*(255-opacity) + int(over)*opacity + 127) / 255)
	}
	pixel[3], pixel[2], pixel[1], pixel[0] = mix(pixel[3], 255), mix(pixel[2], ink.B), mix(pixel[1], ink.G), mix(pixel[0], ink.R)
}
