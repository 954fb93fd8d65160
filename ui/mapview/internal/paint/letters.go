package paint

import (
	"bytes"
	"image"
	"image/color"
	"io"
	"log"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"github.com/go-text/render"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
)

// Text is some words and how they look.
type Text struct {
	Words     string
	Size      int // pixels
	Bold      bool
	Ink, Halo color.NRGBA
}

// Letters turns text into sprites, and remembers the recent ones. Its zero value is ready.
type Letters struct {
	fonts        *fontscan.FontMap
	faces        [2]*font.Face // regular and bold
	shaper       shaping.HarfbuzzShaper
	segmenter    shaping.Segmenter
	recent, aged map[Text]*Sprite
}

// Ready returns a text's sprite if it has been made, or else nil.
func (l *Letters) Ready(t Text) *Sprite {
	if sprite := l.recent[t]; sprite != nil {
		return sprite
	}
	return l.aged[t]
}

// Sprite returns a text's sprite, whose point (0, 0) is its top left corner.
func (l *Letters) Sprite(t Text) *Sprite {
	const generation = 4000
	sprite := l.Ready(t)
	if sprite == nil {
		if l.recent == nil || len(l.recent) == generation {
			l.recent, l.aged = map[Text]*Sprite{}, l.recent
		}
		sprite = NewSprite(ring(l.write(t), t))
		l.recent[t] = sprite
	}
	return sprite
}

// weight finds each letter in the interface's font or, as for Chinese, among the system's.
type weight struct {
	*Letters
	face *font.Face
}

// ResolveFace returns the font for a letter.
func (w weight) ResolveFace(letter rune) *font.Face {
	if _, ok := w.face.NominalGlyph(letter); ok {
		return w.face
	}
	if w.fonts == nil {
		w.fonts = fontscan.NewFontMap(log.New(io.Discard, "", 0))
		if err := w.fonts.UseSystemFonts(""); err != nil {
			fyne.LogError("finding the system's fonts", err)
		}
		w.fonts.SetQuery(fontscan.Query{Families: []string{fontscan.SansSerif}})
	}
	if face := w.fonts.ResolveFace(letter); face != nil {
		return face
	}
	return w.face
}

func (l *Letters) weight(bold bool) weight {
	face, file := &l.faces[0], theme.DefaultTextFont()
	if bold {
		face, file = &l.faces[1], theme.DefaultTextBoldFont()
	}
	if *face == nil {
		var err error
		if *face, err = font.ParseTTF(bytes.NewReader(file.Content())); err != nil {
			panic(err) // the font is compiled in
		}
	}
	return weight{l, *face}
}

const rim = 2 // pixels of halo

// write returns the letters in white, on one line, cut short if they would cross the map.
func (l *Letters) write(t Text) *image.RGBA {
	const longest = 140
	letters := []rune(strings.NewReplacer("\n", " ", "\r", "", "\t", " ").Replace(t.Words))
	if len(letters) > longest {
		letters = append(letters[:longest], '…')
	}
	var runs []shaping.Output
	width := 0
	for _, input := range l.segmenter.Split(shaping.Input{Text: letters, RunEnd: len(letters), Size: fixed.I(t.Size)}, l.weight(t.Bold)) {
		if len(letters) > 0 {
			runs = append(runs, l.shaper.Shape(input))
			width += runs[len(runs)-1].Advance.Ceil()
		}
	}
	picture := image.NewRGBA(image.Rect(0, 0, width+2*rim, t.Size*5/4+2*rim))
	writer, x := render.Renderer{FontSize: float32(t.Size), Color: color.White}, rim
	for _, run := range runs {
		writer.DrawShapedRunAt(run, picture, x, rim+t.Size)
		if !slices.Contains(l.faces[:], run.Face) {
			writer.DrawShapedRunAt(run, picture, x, rim+t.Size) // once leaves the thin strokes of Chinese too pale
		}
		x += run.Advance.Ceil()
	}
	return picture
}

// ring inks white letters, and surrounds them with their halo.
func ring(letters *image.RGBA, t Text) *image.RGBA {
	picture := image.NewRGBA(letters.Rect)
	from, to, width := words(letters), words(picture), letters.Rect.Dx()
	for i, pixel := range from {
		for dy := -rim; dy <= rim && pixel != 0; dy++ {
			for dx := -rim; dx <= rim; dx++ {
				if j, far := i+dy*width+dx, dx*dx+dy*dy; j >= 0 && j < len(to) && far <= rim*rim {
					to[j] += pixel >> 24 / uint32(1+far/4*2)
				}
			}
		}
	}
	for i, near := range to {
		ink := dim(opaque(t.Ink), from[i]>>24+from[i]>>31)
		to[i] = dim(dim(opaque(t.Halo), min(near, 256)*uint32(t.Halo.A)/255), 256-ink>>24) + ink
	}
	return picture
}
