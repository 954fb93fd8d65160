package mapview

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/ui/mapview/internal/paint"
	"github.com/opfor/opfor/ui/text"
)

const margin, buttonSide = 10, 32 // Fyne's units

// controls is the map's renderer: the raster, and over it the buttons and the readout. The readout is apart from the raster
// so that moving the mouse does not redraw the map.
type controls struct {
	m       *Map
	rows    [2][]*button // from the top: the view's buttons, then the tools
	plates  [3]*canvas.Rectangle
	readout *canvas.Text
	pointed *button
}

// button is an icon that names itself when pointed at.
type button struct {
	widget.Button
	owner *controls
	name  func() string
	tool  Tool
}

// MouseIn implements desktop.Hoverable.
func (b *button) MouseIn(e *desktop.MouseEvent) {
	b.Button.MouseIn(e)
	b.owner.pointed = b
	b.owner.m.pacer.request()
}

// MouseOut implements desktop.Hoverable.
func (b *button) MouseOut() {
	b.Button.MouseOut()
	b.owner.pointed = nil
	b.owner.m.pacer.request()
}

func outlineIcon(name, path string) fyne.Resource {
	svg := `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path fill="#000" d="` + path + `"/></svg>`
	return theme.NewThemedResource(fyne.NewStaticResource("map-"+name+".svg", []byte(svg)))
}

func newControls(m *Map) *controls {
	c := &controls{m: m, readout: canvas.NewText("", color.Black)}
	c.readout.TextSize = 12
	for i := range c.plates {
		c.plates[i] = &canvas.Rectangle{CornerRadius: 5, StrokeWidth: 1}
	}
	add := func(row int, icon fyne.Resource, name func() string, tapped func()) *button {
		b := &button{owner: c, name: name}
		b.Icon, b.OnTapped, b.Importance = icon, tapped, widget.LowImportance
		b.ExtendBaseWidget(b)
		c.rows[row] = append(c.rows[row], b)
		return b
	}
	add(0, outlineIcon("layers", "M12 2L22 9L12 16L2 9Z M4 13L12 18.5L20 13L22 14.5L12 21.5L2 14.5Z"), func() string { return text.T("Layers") }, c.showLayers)
	add(0, theme.ContentAddIcon(), func() string { return text.T("Zoom in") }, func() { m.step(1) })
	add(0, theme.ContentRemoveIcon(), func() string { return text.T("Zoom out") }, func() { m.step(-1) })
	add(0, theme.ViewFullScreenIcon(), func() string { return text.T("Show everything") }, m.FitAll)
	measure := func(t Tool, icon fyne.Resource, name func() string) {
		add(1, icon, name, func() {
			if m.tool.kind == t {
				m.Cancel()
			} else {
				m.Use(t)
			}
		}).tool = t
	}
	measure(Distance, outlineIcon("distance", "M1 7H5V12H7V7H9V10H11V7H13V12H15V7H17V10H19V7H23V17H1Z"), func() string { return text.T("Distance") })
	measure(SightLine, outlineIcon("sight", "M1 21L8 12L12 16L16 11L23 21Z M1 7L22 3L22.4 5L1.4 9Z"), func() string { return text.T("Sight line") })
	measure(Viewshed, theme.VisibilityIcon(), func() string { return text.T("Viewshed") })
	measure(WeaponRange, outlineIcon("range", "M11 1H13V8H11Z M11 16H13V23H11Z M1 11H8V13H1Z M16 11H23V13H16Z M10.5 10.5H13.5V13.5H10.5Z "+
		"M12 3C17 3 21 7 21 12C21 17 17 21 12 21C7 21 3 17 3 12C3 7 7 3 12 3Z M12 5C8.1 5 5 8.1 5 12C5 15.9 8.1 19 12 19C15.9 19 19 15.9 19 12C19 8.1 15.9 5 12 5Z"), func() string { return text.T("Weapon range") })
	return c
}

// CreateRenderer implements fyne.Widget.
func (m *Map) CreateRenderer() fyne.WidgetRenderer {
	m.controls.Refresh()
	return m.controls
}

// Objects implements fyne.WidgetRenderer.
func (c *controls) Objects() []fyne.CanvasObject {
	objects := []fyne.CanvasObject{c.m.raster, c.plates[0], c.plates[1], c.plates[2], c.readout}
	for _, row := range c.rows {
		for _, b := range row {
			objects = append(objects, b)
		}
	}
	return objects
}

// MinSize implements fyne.WidgetRenderer.
func (c *controls) MinSize() fyne.Size { return fyne.NewSize(320, 320) }

// Destroy implements fyne.WidgetRenderer.
func (c *controls) Destroy() {}

// Layout implements fyne.WidgetRenderer.
func (c *controls) Layout(size fyne.Size) {
	c.m.raster.Resize(size)
	c.m.camera.resize(size)
	c.m.layout.fresh = false
	at := fyne.NewPos(size.Width-margin-buttonSide, margin+14) // under the grid's numbers
	for i, row := range c.rows {
		c.plates[i].Move(at)
		c.plates[i].Resize(fyne.NewSize(buttonSide, buttonSide*float32(len(row))))
		for _, b := range row {
			b.Move(at)
			b.Resize(fyne.NewSquareSize(buttonSide))
			at.Y += buttonSide
		}
		at.Y += margin
	}
	c.placeReadout()
}

// Refresh implements fyne.WidgetRenderer.
func (c *controls) Refresh() {
	colours := &dayColours
	if grey := color.GrayModel.Convert(theme.ColorForWidget(theme.ColorNameBackground, c.m)).(color.Gray); grey.Y < 128 {
		colours = &nightColours
	}
	c.m.painter.colours, c.readout.Color = colours, colours.ink
	for _, plate := range c.plates {
		plate.FillColor, plate.StrokeColor = colours.panel, faded(colours.ink, 0.25)
	}
	for _, object := range c.Objects() {
		object.Refresh()
	}
}

// reserve keeps labels out from under the buttons, the readout and the scale bar.
func (c *controls) reserve(p *painter) {
	for _, plate := range c.plates {
		at, size := plate.Position(), plate.Size()
		p.reserve(image.Rect(0, 0, p.px(float64(size.Width)), p.px(float64(size.Height))).Add(paint.Whole(r2.Scale(p.ratio, vec(at)))))
	}
	p.reserve(image.Rect(0, p.Rect.Max.Y-p.px(margin+25), p.px(200), p.Rect.Max.Y))
}

func (c *controls) press(t Tool) {
	for _, b := range c.rows[1] {
		if b.Importance = widget.LowImportance; b.tool == t {
			b.Importance = widget.HighImportance
		}
		b.Refresh()
	}
}

func (c *controls) showLayers() {
	checks := c.m.layerChecks()
	offset := fyne.NewPos(-checks.MinSize().Width-2*margin, 0)
	widget.ShowPopUpAtRelativePosition(checks, c.m.window(), offset, c.rows[0][0])
}

// read shows the position and height of a place.
func (c *controls) read(at r2.Vec) {
	t := c.m.terrain
	if t == nil {
		return
	}
	position := t.Map().Unproject(at)
	words := fmt.Sprintf("%s     %.5f, %.5f", spaced(position), position.Lat, position.Lon)
	if t.Covers(at) {
		words += "     " + text.F("%.0f m", t.Height(at))
	}
	if words != c.readout.Text {
		c.readout.Text = words
		c.placeReadout()
		c.readout.Refresh()
	}
}

// spaced returns a grid reference as it is spoken: square, easting, northing.
func spaced(p geo.LatLon) string {
	reference := p.MGRS()
	if n := len(reference); n > 10 {
		return reference[:n-10] + " " + reference[n-10:n-5] + " " + reference[n-5:]
	}
	return reference
}

func (c *controls) placeReadout() {
	plate, size := c.plates[2], c.readout.MinSize()
	plate.Hidden = c.readout.Text == ""
	plate.Resize(size.AddWidthHeight(16, 8))
	plate.Move(fyne.NewPos(float32(c.m.camera.size.X), float32(c.m.camera.size.Y)).Subtract(plate.Size()).SubtractXY(margin, margin))
	c.readout.Resize(size)
	c.readout.Move(plate.Position().AddXY(8, 4))
}

// drawFurniture draws the scale bar, and says what is being pointed at.
func (m *Map) drawFurniture(p *painter) {
	if m.terrain != nil {
		p.drawScaleBar()
	}
	if b := m.controls.pointed; b != nil {
		p.note(b.name(), p.around(r2.Scale(p.ratio, vec(b.Position().AddXY(buttonSide/2, buttonSide/2))), buttonSide/2+6), left, p.ink)
	} else if piece := m.forces.find(m.mouse.over); piece != nil && !m.tool.following() {
		p.note(m.forces.describe(piece), p.around(p.pixel(piece.at), details[0].size+4), above, p.ink)
	}
}

func (f *forces) describe(p *piece) string {
	var parts []string
	if name := f.name(p); p.item.Kind != ContactItem {
		parts = append(parts, name)
	} else if name == "" {
		parts = append(parts, text.T("unidentified contact"))
	}
	if e := f.equipment(p); e != nil {
		parts = append(parts, e.Name)
	}
	if p.item.Kind == UnitItem && f.catalog != nil {
		g := &f.groups[f.unit(p.item)]
		parts = append(parts, fmt.Sprintf("%d / %d", g.alive, g.all))
	}
	if p.item.Kind == AggregateItem && f.aggregates[p.item.ID].Strength > 0 {
		parts = append(parts, fmt.Sprint(f.aggregates[p.item.ID].Strength))
	}
	if p.symbol.Damage != cgf.Intact {
		parts = append(parts, [...]string{text.T("mobility kill"), text.T("firepower kill"), text.T("destroyed")}[p.symbol.Damage-1])
	}
	if p.remote {
		parts = append(parts, text.T("simulated elsewhere"))
	}
	return strings.Join(parts, "  ·  ")
}

// roundLength returns the longest of 1, 2 or 5 times a power of ten that is no more than so many metres.
func roundLength(most float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(most)))
	for _, times := range [...]float64{5, 2} {
		if times*power <= most {
			return times * power
		}
	}
	return power
}

func (p *painter) drawScaleBar() {
	const longest, parts = 150, 4
	metres := roundLength(longest * p.ratio * p.scale)
	words := p.letters.Sprite(p.text(length(metres), 12, false, p.ink))
	width := int(metres / p.scale)
	plate := image.Rect(0, -p.px(25), width+words.Rect.Dx()+p.px(22), 0).Add(image.Pt(p.px(margin), p.Rect.Max.Y-p.px(margin)))
	p.plate(plate)
	bar := image.Rect(0, 0, width, p.px(6)).Add(plate.Min).Add(image.Pt(p.px(9), p.px(10)))
	p.Frame(bar, 1, p.ink)
	for i := 0; i < parts; i += 2 {
		p.Box(image.Rect(bar.Min.X+i*width/parts, bar.Min.Y, bar.Min.X+(i+1)*width/parts, bar.Max.Y), p.ink)
	}
	p.Stamp(words, right.of(bar.Inset(-p.px(5)), words.Rect.Size()).Min, 255)
}
