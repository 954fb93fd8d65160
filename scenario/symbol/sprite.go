package symbol

import (
	_ "embed"
	"encoding/json"
	"image"
	"image/color"
	"math"
	"slices"
	"sync"

	"github.com/fogleman/gg"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"

	"github.com/opfor/opfor/cgf"
)

//go:embed artwork/artwork.json
var artworkFile []byte

// mark is one outline or piece of text, about the symbol's centre, in hundredths of the symbol's size.
type mark struct {
	Path []struct {
		Op string
		N  []float64
	}
	Fill, Stroke string // "fill", "ink", "paper" or none
	Width        float64

	Text string
	Size float64
	At   [2]float64 // the middle of the baseline
}

type artwork struct {
	Marks    []mark
	Symbols  map[string][4][]int // by kind and role, then force; the frame comes first
	Echelons [4][][]int          // by force, then echelon
	font     *opentype.Font
}

var art = sync.OnceValue(func() (a artwork) {
	err := json.Unmarshal(artworkFile, &a)
	if err == nil {
		a.font, err = opentype.Parse(gobold.TTF)
	}
	if err != nil {
		panic(err) // both are compiled in
	}
	return a
})

var (
	fills     = [...]color.NRGBA{cgf.Other: {255, 255, 128, 255}, cgf.Friendly: {128, 224, 255, 255}, cgf.Opposing: {255, 128, 128, 255}, cgf.Neutral: {170, 255, 170, 255}}
	wreckFill = color.NRGBA{176, 176, 176, 255}
	ink       = color.NRGBA{12, 14, 18, 255}
	paper     = color.NRGBA{255, 255, 255, 255}
	damageInk = color.NRGBA{176, 0, 24, 255}
)

// Fill returns the standard's colour for a force's frames.
func Fill(force cgf.Force) color.NRGBA { return fills[force%4] }

// Sprite draws the symbol with a thin white rim, so that it reads on any ground. The size is the standard's measure, in
// pixels: the height of a friendly unit's frame. The symbol's position is the point (0, 0) of the picture.
func (s Symbol) Sprite(size float64) *image.RGBA {
	marks := s.marks()
	reach := int(math.Ceil(1.3*size)) + 3
	c := gg.NewContext(2*reach, 2*reach)
	c.Translate(float64(reach), float64(reach))
	c.Scale(size/100, size/100)
	width := func(m *mark) float64 { return max(m.Width*size/100*1.2, min(size/18, 1)) }
	paints := map[string]color.NRGBA{"fill": Fill(s.Force), "ink": ink, "paper": paper}
	if s.Damage == cgf.Destroyed {
		grey := func(tint uint8) uint8 { return uint8((3*int(wreckFill.R) + int(tint)) / 4) }
		paints["fill"] = color.NRGBA{grey(paints["fill"].R), grey(paints["fill"].G), grey(paints["fill"].B), 255}
		paints["ink"] = color.NRGBA{84, 84, 84, 255}
	}

	c.SetRGBA(1, 1, 1, 0.85)
	for i, m := range marks {
		m.trace(c)
		c.SetLineWidth(width(m) + min(size/11, 2.4))
		if i >= len(marks)-len(s.echelon()) {
			c.SetLineWidth(width(m) + size/6) // the echelon has no fill behind it
		}
		c.Stroke()
	}
	for i, m := range marks {
		if m.Text != "" {
			c.SetColor(paints["ink"])
			m.write(c, size/100)
			continue
		}
		m.trace(c)
		if m.Fill != "" {
			c.SetColor(paints[m.Fill])
			c.FillPreserve()
		}
		if m.Stroke != "" {
			if i == 0 && s.Suspected {
				c.SetDash(size/7, size/5)
			}
			c.SetColor(paints[m.Stroke])
			c.SetLineWidth(width(m))
			c.StrokePreserve()
			c.SetDash()
		}
		c.ClearPath()
	}
	s.strike(c, size)

	picture := c.Image().(*image.RGBA)
	picture.Rect = picture.Rect.Sub(image.Pt(reach, reach))
	return trim(picture)
}

func (s Symbol) marks() (marks []*mark) {
	a, known := art(), s.code().symbol
	indexes := a.Symbols[known.kind()+" "+known.Role.String()][s.Force%4]
	for _, i := range slices.Concat(indexes, s.echelon()) {
		marks = append(marks, &a.Marks[i])
	}
	return marks
}

func (s Symbol) echelon() []int {
	if above := art().Echelons[s.Force%4]; s.Unit && int(s.Echelon) < len(above) {
		return above[s.Echelon]
	}
	return nil
}

// strike adds the standard's slash for damage, or its cross for destruction.
func (s Symbol) strike(c *gg.Context, size float64) {
	if s.Damage == cgf.Intact {
		return
	}
	c.DrawLine(-52, 62, 52, -62)
	c.SetColor(damageInk)
	if s.Damage == cgf.Destroyed {
		c.DrawLine(-52, -62, 52, 62)
		c.SetColor(ink)
	}
	c.SetLineWidth(max(size/12, 1))
	c.Stroke()
}

func (m *mark) trace(c *gg.Context) {
	for _, step := range m.Path {
		switch n := step.N; step.Op {
		case "M":
			c.MoveTo(n[0], n[1])
		case "L":
			c.LineTo(n[0], n[1])
		case "Q":
			c.QuadraticTo(n[0], n[1], n[2], n[3])
		case "C":
			c.CubicTo(n[0], n[1], n[2], n[3], n[4], n[5])
		case "Z":
			c.ClosePath()
		}
	}
}

// write draws the text at its final size, since scaled glyphs would blur.
func (m *mark) write(c *gg.Context, scale float64) {
	face, err := opentype.NewFace(art().font, &opentype.FaceOptions{Size: m.Size * scale, DPI: 72})
	if err != nil {
		panic(err) // the font is compiled in
	}
	x, y := c.TransformPoint(m.At[0], m.At[1])
	c.Push()
	c.Identity()
	c.SetFontFace(face)
	c.DrawStringAnchored(m.Text, x, y, 0.5, 0)
	c.Pop()
}

// trim drops a picture's empty edges.
func trim(picture *image.RGBA) *image.RGBA {
	var used image.Rectangle
	for y := picture.Rect.Min.Y; y < picture.Rect.Max.Y; y++ {
		for x := picture.Rect.Min.X; x < picture.Rect.Max.X; x++ {
			if picture.RGBAAt(x, y).A > 0 {
				used = used.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return picture.SubImage(used).(*image.RGBA)
}

// Icon draws the symbol in the middle of a square of so many pixels, for a list or a tree.
func (s Symbol) Icon(pixels int) image.Image {
	const trial = 50
	size := s.Sprite(trial).Rect.Size()
	sprite := s.Sprite(float64(trial*(pixels-2)) / float64(max(size.X, size.Y, trial*3/2)))
	c := gg.NewContext(pixels, pixels)
	corner := image.Pt(pixels, pixels).Sub(sprite.Rect.Size()).Div(2).Sub(sprite.Rect.Min)
	c.DrawImage(sprite, corner.X, corner.Y)
	return c.Image()
}
