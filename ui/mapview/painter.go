package mapview

import (
	"image"
	"image/color"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario/symbol"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/terrain/render"
	"github.com/opfor/opfor/ui/mapview/internal/paint"
)

// colours are the inks of what is drawn over the ground.
type colours struct {
	dark                          bool
	ink, halo, place, grid, panel color.NRGBA
	accent, good, bad, smoke      color.NRGBA
	forces                        [cgf.Neutral + 1]color.NRGBA
	styles                        [Building + 1]color.NRGBA
}

var dayColours = colours{
	ink: color.NRGBA{20, 24, 30, 255}, halo: color.NRGBA{255, 255, 255, 215}, place: color.NRGBA{72, 64, 58, 255},
	grid: color.NRGBA{30, 70, 130, 255}, panel: color.NRGBA{255, 255, 255, 238}, smoke: color.NRGBA{120, 124, 132, 190},
	accent: color.NRGBA{240, 120, 0, 255}, good: color.NRGBA{0, 140, 60, 255}, bad: color.NRGBA{214, 30, 40, 255},
	forces: [...]color.NRGBA{{140, 116, 0, 255}, {0, 84, 190, 255}, {196, 20, 30, 255}, {0, 124, 50, 255}},
	styles: [...]color.NRGBA{
		Control: {28, 28, 40, 255}, Axis: {96, 40, 160, 255}, Minefield: {0, 122, 54, 255}, Barrier: {0, 122, 54, 255},
		Road: {150, 100, 40, 255}, Wood: {60, 120, 50, 255}, Water: {40, 110, 180, 255}, Building: {84, 74, 72, 255},
	},
}

var nightColours = colours{
	dark: true,
	ink:  color.NRGBA{238, 241, 245, 255}, halo: color.NRGBA{16, 19, 23, 215}, place: color.NRGBA{186, 190, 196, 255},
	grid: color.NRGBA{140, 180, 230, 255}, panel: color.NRGBA{30, 34, 41, 238}, smoke: color.NRGBA{200, 204, 210, 170},
	accent: color.NRGBA{255, 176, 46, 255}, good: color.NRGBA{80, 220, 130, 255}, bad: color.NRGBA{255, 96, 96, 255},
	forces: [...]color.NRGBA{{255, 240, 130, 255}, {128, 214, 255, 255}, {255, 138, 138, 255}, {160, 245, 160, 255}},
	styles: [...]color.NRGBA{
		Control: {232, 234, 240, 255}, Axis: {200, 160, 255, 255}, Minefield: {84, 214, 124, 255}, Barrier: {84, 214, 124, 255},
		Road: {214, 176, 110, 255}, Wood: {120, 190, 110, 255}, Water: {110, 176, 240, 255}, Building: {180, 176, 176, 255},
	},
}

func faded(c color.NRGBA, share float64) color.NRGBA {
	c.A = uint8(float64(c.A) * share)
	return c
}

// painter draws one frame after another. Its widths and sizes are in Fyne's units, and its positions in pixels.
type painter struct {
	*paint.Surface
	*colours
	view
	ratio   float64
	letters paint.Letters
	sprites map[spriteKey]*paint.Sprite

	taken     []bool // squares of the screen that labels must keep off
	allowance int    // labels that may still be lettered in this frame
	again     bool   // another frame is needed
}

type spriteKey struct {
	symbol symbol.Symbol
	pixels uint8
}

const square = 4 // pixels

func (p *painter) begin(width, height int, v view, ratio float64) {
	if p.Surface == nil || p.Rect.Max != image.Pt(width, height) {
		p.Surface, p.taken = paint.NewSurface(width, height), make([]bool, (width/square+1)*(height/square+1))
	}
	clear(p.taken)
	p.view, p.ratio, p.allowance, p.again = v, ratio, 12, false
}

// draw is the raster's generator.
func (m *Map) draw(width, height int) image.Image {
	if m.camera.size.X > 0 {
		// Fyne's scales are multiples of a twentieth; the raster's size has been rounded.
		if ratio := max(math.Round(20*float64(width)/m.camera.size.X)/20, 0.25); ratio != m.camera.ratio {
			m.camera.ratio, m.layout.fresh = ratio, false
		}
	}
	l, p := m.arrange(), &m.painter
	p.begin(width, height, l.view, m.camera.ratio)
	if m.mouse.inside && m.mouse.gesture.kind == idle {
		m.mouse.over = m.hit(m.mouse.screen) // things move under a still pointer
	}
	l.tags = l.tags[:0]
	m.controls.reserve(p)

	m.drawGround(p)
	m.drawGraphics(p)
	m.drawPaths(p)
	m.drawRanges(p)
	m.drawSymbols(p, l)
	m.drawFlashes(p, time.Now())
	m.drawLabels(p, l)
	m.drawGesture(p, l)
	m.drawTool(p)
	m.drawFurniture(p)
	if p.again || m.camera.scale != m.camera.goal {
		m.pacer.request()
	}
	return p.RGBA
}

func (m *Map) drawGround(p *painter) {
	// Place names are lettered on the screen, where they stay level, whole and out of the symbols' way.
	style := render.Style{Dark: p.dark, Hidden: render.Layer(m.hidden&groundLayers) | render.PlaceNames}
	if m.terrain == nil {
		p.Box(p.Rect, style.Margin())
		return
	}
	resting := m.camera
	resting.rescale(resting.goal)
	m.tiles.want(edition{m.terrain, style, m.tool.viewshed}, resting.view())

	ground := p.cover(m.terrain.Bounds())
	p.Around(p.Rect, ground, style.Margin())
	m.tiles.draw(p.Surface, &p.view, ground.Intersect(p.Rect), style)
	p.Frame(ground.Inset(-1), 1, faded(p.ink, 0.35))
	if m.Shows(Grid) {
		p.drawGrid(m.terrain.Map(), ground.Intersect(p.Rect))
	}
}

// px converts Fyne's units to whole pixels.
func (p *painter) px(units float64) int { return int(math.Round(units * p.ratio)) }

func (p *painter) pen(ink color.NRGBA, width, dash float64) paint.Pen {
	return paint.Pen{Ink: ink, Width: width * p.ratio, Dash: dash * p.ratio}
}

// cased draws a line on a rim that parts it from the ground.
func (p *painter) cased(ink color.NRGBA, width, dash float64, points ...r2.Vec) {
	p.Line(p.pen(faded(p.halo, 0.6), width+2.4, 0), points...)
	p.Line(p.pen(ink, width, dash), points...)
}

// dot draws a disc with a rim.
func (p *painter) dot(at r2.Vec, radius float64, fill, rim color.NRGBA) {
	p.Disc(at, (radius+1.5)*p.ratio, 1, rim)
	p.Disc(at, radius*p.ratio, 1, fill)
}

// arrowhead draws a head whose tip is at the end of a segment.
func (p *painter) arrowhead(from, tip r2.Vec, length float64, ink color.NRGBA) {
	if from == tip {
		return
	}
	back := r2.Scale(length*p.ratio, r2.Unit(r2.Sub(from, tip)))
	side := r2.Vec{X: 0.42 * back.Y, Y: -0.42 * back.X}
	head := []r2.Vec{tip, r2.Add(tip, r2.Add(back, side)), r2.Add(tip, r2.Sub(back, side)), tip}
	p.Fill(ink, head...)
	p.Line(paint.Pen{Ink: ink, Width: 1}, head...)
}

// ahead returns the pixel so many of Fyne's units along a heading.
func (p *painter) ahead(from r2.Vec, heading geo.Angle, units float64) r2.Vec {
	d := r2.Scale(units*p.ratio, heading.Direction())
	return r2.Vec{X: from.X + d.X, Y: from.Y - d.Y}
}

func (p *painter) sprite(s symbol.Symbol, size float64) *paint.Sprite {
	key := spriteKey{s, uint8(max(p.px(size), 3))}
	sprite := p.sprites[key]
	if sprite == nil {
		if p.sprites == nil {
			p.sprites = map[spriteKey]*paint.Sprite{}
		}
		sprite = paint.NewSprite(s.Sprite(float64(key.pixels)))
		p.sprites[key] = sprite
	}
	return sprite
}

func (p *painter) text(words string, size float64, bold bool, ink color.NRGBA) paint.Text {
	return paint.Text{Words: words, Size: p.px(size), Bold: bold, Ink: ink, Halo: p.halo}
}

// squares calls visit with each row of the squares under a box.
func (p *painter) squares(box image.Rectangle, visit func([]bool)) {
	box = box.Intersect(p.Rect)
	for y := box.Min.Y / square; !box.Empty() && y <= (box.Max.Y-1)/square; y++ {
		visit(p.taken[y*(p.Rect.Max.X/square+1):][box.Min.X/square : (box.Max.X-1)/square+1])
	}
}

func (p *painter) reserve(box image.Rectangle) {
	p.squares(box, func(row []bool) {
		for i := range row {
			row[i] = true
		}
	})
}

func (p *painter) free(box image.Rectangle) bool {
	free := box.In(p.Rect)
	p.squares(box, func(row []bool) {
		for _, taken := range row {
			free = free && !taken
		}
	})
	return free
}

// side is where a label goes, from the box that it names.
type side struct{ x, y int }

var right, left, above, below, middle = side{1, 0}, side{-1, 0}, side{0, -1}, side{0, 1}, side{}

func (s side) of(box image.Rectangle, size image.Point) image.Rectangle {
	corner := box.Min.Add(box.Max).Sub(size).Div(2).Add(image.Pt(s.x*(box.Dx()+size.X)/2, s.y*(box.Dy()+size.Y)/2))
	return image.Rectangle{Min: corner, Max: corner.Add(size)}
}

// label writes on the first side of a box that has room, and returns where; or nothing. Lettering is slow, so a screenful of
// new labels is spread over several frames.
func (p *painter) label(t paint.Text, box image.Rectangle, sides ...side) image.Rectangle {
	roomy := func(s side) bool { return p.free(s.of(box, image.Pt(t.Size, t.Size)).Inset(square)) }
	if t.Words == "" || !slices.ContainsFunc(sides, roomy) {
		return image.Rectangle{}
	}
	if p.letters.Ready(t) == nil {
		if p.allowance--; p.allowance < 0 {
			p.again = true
			return image.Rectangle{}
		}
	}
	sprite := p.letters.Sprite(t)
	for _, s := range sides {
		if at := s.of(box, sprite.Rect.Size()); p.free(at.Inset(square)) {
			p.Stamp(sprite, at.Min, 255)
			p.reserve(at)
			return at
		}
	}
	return image.Rectangle{}
}

// note writes on a small panel beside a box, whatever is there, and keeps it on the screen.
func (p *painter) note(words string, box image.Rectangle, s side, ink color.NRGBA) {
	sprite := p.letters.Sprite(paint.Text{Words: words, Size: p.px(13), Ink: ink})
	pad := image.Pt(p.px(7), p.px(3))
	at := s.of(box, sprite.Rect.Size().Add(pad.Mul(2)))
	at = at.Sub(image.Pt(max(at.Max.X-p.Rect.Max.X, 0), max(at.Max.Y-p.Rect.Max.Y, 0)))
	at = at.Sub(image.Pt(min(at.Min.X, 0), min(at.Min.Y, 0)))
	p.plate(at)
	p.Stamp(sprite, at.Min.Add(pad), 255)
}

func (p *painter) plate(box image.Rectangle) {
	p.Box(box, p.panel)
	p.Frame(box, 1, faded(p.ink, 0.25))
}

// around returns the box that reaches so many of Fyne's units from a pixel.
func (p *painter) around(pixel r2.Vec, units float64) image.Rectangle {
	at := paint.Whole(pixel)
	return image.Rectangle{Min: at, Max: at}.Inset(-p.px(units))
}
