package paint

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"
)

var white = color.NRGBA{255, 255, 255, 255}

func TestShapesCoverTheirArea(t *testing.T) {
	middle := r2.Vec{X: 50, Y: 50}
	for name, c := range map[string]struct {
		draw func(*Surface)
		area float64
	}{
		"slanted line":  {func(s *Surface) { s.Line(Pen{Ink: white, Width: 4}, r2.Vec{X: 20, Y: 10}, middle) }, 50*4 + 4*math.Pi},
		"line from far": {func(s *Surface) { s.Line(Pen{Ink: white, Width: 2}, r2.Vec{X: -1e9, Y: 50}, r2.Vec{X: 1e9, Y: 50}) }, 200},
		"disc":          {func(s *Surface) { s.Disc(middle, 30, 1, white) }, 900 * math.Pi},
		"polygon":       {func(s *Surface) { s.Fill(white, Circle(r2.Vec{}, 60)...) }, 900 * math.Pi},
	} {
		s, area := NewSurface(100, 100), 0.0
		c.draw(s)
		for i := 0; i < len(s.Pix); i += 4 {
			area += float64(s.Pix[i]) / 255
		}
		if math.Abs(area/c.area-1) > 0.02 {
			t.Errorf("%s covers %.1f pixels, want %.1f", name, area, c.area)
		}
	}
}

func TestStampAgreesWithTheStandardLibrary(t *testing.T) {
	random, picture := rand.New(rand.NewPCG(1, 1)), image.NewRGBA(image.Rect(-6, -4, 7, 5))
	for i := range 13 * 9 {
		picture.Set(i%13-6, i/13-4, color.NRGBA{uint8(random.Uint32()), 90, 250, [...]uint8{0, 77, 255, 255}[random.IntN(4)]})
	}
	for range 200 {
		got, want, at := NewSurface(30, 30), NewSurface(30, 30), image.Pt(random.IntN(60)-15, random.IntN(60)-15)
		got.Box(got.Rect, white)
		want.Box(want.Rect, white)
		got.Stamp(NewSprite(picture), at, 255)
		draw.Draw(want.RGBA, picture.Rect.Add(at), picture, picture.Rect.Min, draw.Over)
		for i := range got.Pix {
			if d := int(got.Pix[i]) - int(want.Pix[i]); d*d > 4 {
				t.Fatalf("at %v: byte %d is %d, want %d", at, i, got.Pix[i], want.Pix[i])
			}
		}
	}
}
