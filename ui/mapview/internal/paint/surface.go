// Package paint draws on a picture fast enough to redraw a whole window every frame. General rasterisers sweep a shape's
// whole bounding box; these routines touch only the pixels that change. Coordinates are pixels, and may lie far off the picture.
package paint

import (
	"image"
	"image/color"
	"math"
	"unsafe"

	"gonum.org/v1/gonum/spatial/r2"
)

// Surface is an opaque picture being drawn.
type Surface struct {
	*image.RGBA
	words     []uint32
	columns   []int32
	crossings []float64
}

// NewSurface returns a surface of a size.
func NewSurface(width, height int) *Surface {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	return &Surface{RGBA: picture, words: words(picture)}
}

// words views each pixel as one number, with red lowest: Fyne runs only on little-endian processors.
func words(picture *image.RGBA) []uint32 {
	return unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(picture.Pix))), len(picture.Pix)/4)
}

func (s *Surface) row(y int) []uint32 { return s.words[y*s.Rect.Max.X:][:s.Rect.Max.X] }

func opaque(c color.NRGBA) uint32 { return uint32(c.R) | uint32(c.G)<<8 | uint32(c.B)<<16 | 0xff<<24 }

// dim scales all four channels by a share of 256, two at a time.
func dim(pixel, share uint32) uint32 {
	const lanes = 0x00ff00ff
	return (pixel&lanes*share)>>8&lanes | (pixel>>8&lanes*share)&^lanes
}

// over lays a premultiplied pixel on an opaque one.
func over(under, pixel uint32) uint32 { return dim(under, 256-pixel>>24) + pixel | 0xff<<24 }

func span(row []uint32, ink color.NRGBA) {
	pixel := opaque(ink)
	if ink.A == 255 {
		for i := range row {
			row[i] = pixel
		}
		return
	}
	pixel = dim(pixel, uint32(ink.A)+1)
	for i, under := range row {
		row[i] = over(under, pixel)
	}
}

// Whole returns the pixel that holds a position.
func Whole(p r2.Vec) image.Point {
	const far = 1 << 28
	return image.Pt(int(math.Floor(min(max(p.X, -far), far))), int(math.Floor(min(max(p.Y, -far), far))))
}

// Box fills a rectangle.
func (s *Surface) Box(r image.Rectangle, ink color.NRGBA) {
	r = r.Intersect(s.Rect)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		span(s.row(y)[r.Min.X:r.Max.X], ink)
	}
}

// Frame outlines a rectangle, on its inside.
func (s *Surface) Frame(r image.Rectangle, width int, ink color.NRGBA) {
	s.Around(r, r.Inset(width), ink)
}

// Around fills a rectangle but for a hole.
func (s *Surface) Around(r, hole image.Rectangle, ink color.NRGBA) {
	if hole = hole.Intersect(r); hole.Empty() {
		s.Box(r, ink)
		return
	}
	s.Box(image.Rect(r.Min.X, r.Min.Y, r.Max.X, hole.Min.Y), ink)
	s.Box(image.Rect(r.Min.X, hole.Max.Y, r.Max.X, r.Max.Y), ink)
	s.Box(image.Rect(r.Min.X, hole.Min.Y, hole.Min.X, hole.Max.Y), ink)
	s.Box(image.Rect(hole.Max.X, hole.Min.Y, r.Max.X, hole.Max.Y), ink)
}

// Blit copies an opaque picture, whose top left corner falls at a position, magnified, and only within a clip.
func (s *Surface) Blit(picture *image.RGBA, corner r2.Vec, zoom float64, clip image.Rectangle) {
	size, source, half := picture.Rect.Size(), words(picture), r2.Vec{X: 0.5, Y: 0.5}
	far := r2.Add(corner, r2.Vec{X: zoom * float64(size.X), Y: zoom * float64(size.Y)})
	r := image.Rectangle{Min: Whole(r2.Add(corner, half)), Max: Whole(r2.Add(far, half))}.Intersect(clip).Intersect(s.Rect)
	if r.Empty() {
		return
	}
	from := func(to int, corner float64, size int) int {
		return min(max(int((float64(to)+0.5-corner)/zoom), 0), size-1)
	}
	s.columns = s.columns[:0]
	for x := r.Min.X; x < r.Max.X; x++ {
		s.columns = append(s.columns, int32(from(x, corner.X, size.X)))
	}
	for y := r.Min.Y; y < r.Max.Y; y++ {
		row, line := s.row(y)[r.Min.X:r.Max.X], source[from(y, corner.Y, size.Y)*size.X:][:size.X]
		if zoom == 1 {
			copy(row, line[s.columns[0]:])
			continue
		}
		for i, column := range s.columns[:len(row)] {
			row[i] = line[column]
		}
	}
}

// Sprite is a small picture with transparency, placed by its point (0, 0).
type Sprite struct {
	Rect image.Rectangle
	rows []spriteRow
}

// spriteRow leaves out the clear pixels at each end, and knows its longest opaque run, which needs no blending.
type spriteRow struct {
	x          int
	pixels     []uint32
	solid, end int
}

// NewSprite prepares a picture for stamping, and keeps it.
func NewSprite(picture *image.RGBA) *Sprite {
	sprite := &Sprite{Rect: picture.Rect}
	for y := range picture.Rect.Dy() {
		row := spriteRow{x: picture.Rect.Min.X, pixels: words(picture)[y*picture.Stride/4:][:picture.Rect.Dx()]}
		for len(row.pixels) > 0 && row.pixels[0] == 0 {
			row.x, row.pixels = row.x+1, row.pixels[1:]
		}
		for len(row.pixels) > 0 && row.pixels[len(row.pixels)-1] == 0 {
			row.pixels = row.pixels[:len(row.pixels)-1]
		}
		start := 0
		for i, pixel := range row.pixels {
			if pixel>>24 != 255 {
				start = i + 1
			} else if i+1-start > row.end-row.solid {
				row.solid, row.end = start, i+1
			}
		}
		sprite.rows = append(sprite.rows, row)
	}
	return sprite
}

// Stamp draws a sprite, with an opacity out of 255.
func (s *Surface) Stamp(sprite *Sprite, at image.Point, opacity uint8) {
	box := sprite.Rect.Add(at)
	plain := opacity == 255 && box.In(s.Rect)
	for y := max(box.Min.Y, 0); y < min(box.Max.Y, s.Rect.Max.Y); y++ {
		line, row := &sprite.rows[y-box.Min.Y], s.row(y)
		x := at.X + line.x
		if !plain {
			for i := max(-x, 0); i < min(len(line.pixels), len(row)-x); i++ {
				row[x+i] = over(row[x+i], dim(line.pixels[i], uint32(opacity)+1))
			}
			continue
		}
		row = row[x:][:len(line.pixels)]
		for i, pixel := range line.pixels[:line.solid] {
			row[i] = over(row[i], pixel)
		}
		copy(row[line.solid:line.end], line.pixels[line.solid:])
		for i := line.end; i < len(row); i++ {
			row[i] = over(row[i], line.pixels[i])
		}
	}
}
