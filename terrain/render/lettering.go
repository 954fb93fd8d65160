package render

import (
	"image"
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/f64"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
)

var typeface = sync.OnceValue(func() *opentype.Font {
	f, err := opentype.Parse(gomedium.TTF)
	if err != nil {
		panic(err) // the font is compiled in
	}
	return f
})

// pen is a size and colour of lettering.
type pen struct {
	face font.Face
	ink  color.NRGBA
}

func newPen(pixels float64, ink color.NRGBA) pen {
	face, err := opentype.NewFace(typeface(), &opentype.FaceOptions{Size: pixels, DPI: 72})
	if err != nil {
		panic(err) // as above
	}
	return pen{face, ink}
}

// lacks reports whether a letter would come out as an empty box.
func (p pen) lacks(letter rune) bool {
	_, ok := p.face.GlyphAdvance(letter)
	return !ok
}

// lettering writes on a picture, leaving out whatever would crowd what it has already written or run off the edge.
type lettering struct {
	picture *image.RGBA
	view    View
	halo    color.NRGBA
	taken   []image.Rectangle
}

// write centres text on a position, turned anticlockwise by tilt, with so many pixels of room around it.
func (l *lettering) write(text string, at r2.Vec, tilt geo.Angle, p pen, room int) (written bool) {
	const halo = 2
	metrics := p.face.Metrics()
	width, height := font.MeasureString(p.face, text).Ceil()+2*halo, metrics.Height.Ceil()+2*halo
	sin, cos := math.Sincos(float64(tilt))
	x, y := l.view.Pixel(at)
	reach := image.Pt(int(float64(width)*math.Abs(cos)+float64(height)*math.Abs(sin))/2, int(float64(width)*math.Abs(sin)+float64(height)*math.Abs(cos))/2)
	box := image.Rectangle{Min: image.Pt(int(x), int(y)).Sub(reach), Max: image.Pt(int(x), int(y)).Add(reach)}
	if text == "" || strings.ContainsFunc(text, p.lacks) || !box.In(l.picture.Rect) || slices.ContainsFunc(l.taken, box.Inset(-room).Overlaps) {
		return false
	}
	l.taken = append(l.taken, box)

	letters := image.NewAlpha(image.Rect(0, 0, width, height))
	(&font.Drawer{Dst: letters, Src: image.Opaque, Face: p.face, Dot: fixed.P(halo, halo+metrics.Ascent.Round())}).DrawString(text)
	label := image.NewRGBA(letters.Rect)
	for i := range 9 {
		draw.DrawMask(label, label.Rect, image.NewUniform(l.halo), image.Point{}, letters, image.Pt(i%3-1, i/3-1), draw.Over)
	}
	draw.DrawMask(label, label.Rect, image.NewUniform(p.ink), image.Point{}, letters, image.Point{}, draw.Over)

	// Whole pixels keep level text sharp.
	x, y = math.Round(x), math.Round(y)
	midX, midY := float64(width/2), float64(height/2)
	place := f64.Aff3{cos, sin, x - cos*midX - sin*midY, -sin, cos, y + sin*midX - cos*midY}
	draw.CatmullRom.Transform(l.picture, place, label, label.Rect, draw.Over, nil)
	return true
}

// upright returns the tilt of text that runs along a direction and reads from the left.
func upright(along r2.Vec) geo.Angle {
	return geo.Angle(math.Remainder(math.Atan2(along.Y, along.X), math.Pi))
}

// writeHeights numbers the bold contours here and there, where they run straight and dry.
func (l *lettering) writeHeights(r *relief, open func(r2.Vec) bool) {
	const apart = 110 // pixels between the places tried
	p, scale, bold := newPen(10, r.style.inks().height), l.view.scale(), r.interval*indexEvery
	step := apart * scale
	for y := math.Ceil(l.view.Bounds.Min.Y/step) * step; y < l.view.Bounds.Max.Y; y += step {
		for x := math.Ceil(l.view.Bounds.Min.X/step) * step; x < l.view.Bounds.Max.X; x += step {
			at := r2.Vec{X: x, Y: y}
			height, _ := r.at(at)
			level := math.Round(height/bold) * bold
			if at, along, ok := r.findContour(at, level, step/2); ok && open(at) {
				l.write(strconv.Itoa(int(level)), at, upright(along), p, 70)
			}
		}
	}
}

// findContour goes up or down the slope from p, for at most reach metres, to a straight piece of a contour.
func (r *relief) findContour(p r2.Vec, level, reach float64) (at, along r2.Vec, ok bool) {
	scale := r.view.scale()
	at = p
	for range 6 {
		height, slope := r.at(at)
		if r2.Norm2(slope) < 1e-8 {
			break
		}
		move := r2.Scale((level-height)/r2.Norm2(slope), slope)
		if at = r2.Add(at, move); geo.Distance(at, p) > reach || !r.view.Bounds.Contains(at) {
			break
		}
		if r2.Norm(move) < scale/4 {
			along = r2.Scale(10*scale/r2.Norm(slope), r2.Vec{X: slope.Y, Y: -slope.X})
			for _, end := range [...]r2.Vec{r2.Add(at, along), r2.Sub(at, along)} {
				if !r.view.Bounds.Contains(end) {
					return at, along, false
				}
				if h, _ := r.at(end); math.Abs(h-level) > 1.5*scale*r2.Norm(slope) {
					return at, along, false
				}
			}
			return at, along, true
		}
	}
	return at, along, false
}
