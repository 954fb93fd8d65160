package mapview

import (
	"image"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/ui/mapview/internal/paint"
)

// size returns the size of a marker's symbol. Units are the largest, and wrecks shrink as the map zooms out.
func (m *Map) size(k *marker) float64 {
	const closeBy = 6 // metres across one of Fyne's units
	size := details[m.layout.detail].size
	switch {
	case k.unit != nil || k.symbol.Unit:
		return size
	case k.wreck() && m.camera.scale > closeBy:
		return 0.35 * size
	case k.symbol.Role >= catalog.Rifleman && k.symbol.Role < catalog.Civilian:
		return 0.55 * size
	case k.wreck():
		return 0.6 * size
	default:
		return 0.78 * size
	}
}

func (m *Map) spriteOf(p *painter, k *marker) *paint.Sprite {
	s := k.symbol
	if !details[m.layout.detail].icons {
		s.Role, s.Echelon = catalog.UnknownRole, catalog.NoEchelon
	}
	return p.sprite(s, m.size(k))
}

func centre(pixel image.Point) r2.Vec { return r2.Vec{X: float64(pixel.X), Y: float64(pixel.Y)} }

func (m *Map) drawSymbols(p *painter, l *layout) {
	d := details[l.detail]
	for i := range l.wrecks {
		m.drawMarker(p, &l.wrecks[i], m.spriteOf(p, &l.wrecks[i]))
	}
	for i := 0; d.arrows && i < len(l.markers); i++ {
		m.drawBeneath(p, &l.markers[i])
	}
	var sprite *paint.Sprite
	for i := range l.markers {
		k := &l.markers[i]
		if i == 0 || k.symbol != l.markers[i-1].symbol || (k.unit == nil) != (l.markers[i-1].unit == nil) {
			sprite = m.spriteOf(p, k)
		}
		if m.drawMarker(p, k, sprite); d.icons {
			p.reserve(sprite.Rect.Add(k.pixel))
		}
	}
	for _, cloud := range m.forces.smoke {
		radius := max(cloud.Radius/p.scale, 3)
		p.Disc(p.pixel(r2.Vec{X: cloud.Center.X, Y: cloud.Center.Y}), 1.15*radius, 0.6*radius, faded(p.smoke, 0.8))
	}
}

// drawBeneath draws a symbol's direction, and how far off a contact may be.
func (m *Map) drawBeneath(p *painter, k *marker) {
	at, ink, size := centre(k.pixel), p.forces[k.symbol.Force%4], m.size(k)
	if radius := float64(k.doubt) / p.scale; radius > size*p.ratio {
		p.Line(p.pen(faded(ink, 0.6), 1, 7), paint.Circle(at, radius)...)
	}
	if k.pointed {
		tip := p.ahead(at, k.heading, 1.45*size)
		p.Line(p.pen(ink, size/15, 0), p.ahead(at, k.heading, 0.45*size), p.ahead(at, k.heading, 1.25*size))
		p.arrowhead(at, tip, size/3.6, ink)
		p.reserve(p.around(p.ahead(at, k.heading, 1.3*size), 3))
	}
}

func (m *Map) drawMarker(p *painter, k *marker, sprite *paint.Sprite) {
	opacity := uint8(255)
	if k.faint {
		opacity = 140
	}
	if !details[m.layout.detail].icons {
		if k.chosen {
			p.Box(sprite.Rect.Add(k.pixel).Inset(-1), p.accent)
		}
		p.Stamp(sprite, k.pixel, opacity)
		return
	}
	box := sprite.Rect.Add(k.pixel)
	if k.chosen {
		p.Box(box.Inset(-p.px(3)), faded(p.accent, 0.3))
		p.Frame(box.Inset(-p.px(3)), p.px(2), p.accent)
	} else if k.item == m.mouse.over {
		p.Frame(box.Inset(-p.px(3)), p.px(1), p.accent)
	}
	p.Stamp(sprite, k.pixel, opacity)
	if g := k.unit; g != nil && g.alive < g.all {
		m.drawStrength(p, box, float64(g.alive)/float64(g.all))
	}
	if k.remote {
		p.dot(centre(image.Pt(box.Min.X+p.px(2), box.Max.Y-p.px(3))), 2.5, p.styles[Axis], p.halo)
	}
	if k.faulty {
		corner := r2.Vec{X: float64(box.Max.X), Y: float64(box.Min.Y)}
		p.dot(corner, 6, p.bad, p.halo)
		mark := p.letters.Sprite(paint.Text{Words: "!", Size: p.px(11), Bold: true, Ink: p.panel})
		p.Stamp(mark, middle.of(p.around(corner, 0), mark.Rect.Size()).Min, 255)
	}
}

// drawStrength draws a bar under a unit that has had losses.
func (m *Map) drawStrength(p *painter, box image.Rectangle, share float64) {
	bar := below.of(box, image.Pt(p.px(1.2*details[m.layout.detail].size), p.px(3)+2))
	p.Box(bar, dayColours.ink)
	bar = bar.Inset(1)
	bar.Max.X = bar.Min.X + max(int(share*float64(bar.Dx())), 1)
	switch {
	case share > 0.7:
		p.Box(bar, nightColours.good)
	case share > 0.4:
		p.Box(bar, nightColours.accent)
	default:
		p.Box(bar, nightColours.bad)
	}
}

// drawLabels writes names in order of importance, leaving out those for which there is no room.
func (m *Map) drawLabels(p *painter, l *layout) {
	const entityNames = 1.1 // metres across one of Fyne's units
	write := func(item Item, t paint.Text, box image.Rectangle, sides ...side) {
		if at := p.label(t, box, sides...); !at.Empty() {
			l.tags = append(l.tags, tag{item, at})
		}
	}
	named := m.Shows(Labels) && details[l.detail].labels
	for i := 0; named && i < len(l.markers); i++ {
		if k := &l.markers[i]; k.unit != nil || k.symbol.Unit {
			write(k.item, p.text(m.forces.name(k.piece), 12, true, p.forces[k.symbol.Force%4]), m.spriteOf(p, k).Rect.Add(k.pixel).Inset(-p.px(2)), right, left, below, above)
		}
	}
	for i := 0; named && i < len(l.opened); i++ {
		g := l.opened[i]
		if g.group == none || m.forces.groups[g.group].standing == 0 || g.selected || m.camera.scale < entityNames {
			write(g.item, p.text(g.name, 13, true, p.forces[g.symbol.Force%4]), p.cover(g.bounds).Inset(-p.px(0.7*details[l.detail].size)), above, below, right, left)
		}
	}
	for i := 0; m.Shows(Graphics) && i < len(m.graphics); i++ {
		g := &m.graphics[i]
		for _, box := range p.nameSpots(g) {
			write(g.item(), p.text(g.Name, 12, true, p.styles[g.Style]), box, g.nameSides()...)
		}
	}
	for i := 0; named && i < len(l.markers); i++ {
		if k := &l.markers[i]; k.item.Kind == ContactItem || k.item.Kind == EntityItem && (m.camera.scale < entityNames || k.group == none) {
			write(k.item, p.text(m.forces.name(k.piece), 11, false, p.ink), m.spriteOf(p, k).Rect.Add(k.pixel), right, left, below)
		}
	}
	if m.Shows(Places) && details[l.detail].icons {
		m.drawPlaces(p)
	}
}

func (m *Map) drawPlaces(p *painter) {
	const most = 120
	box, written := p.box(0), 0
	for _, place := range m.places {
		if !box.Contains(place.At) || written == most {
			continue
		}
		t, spot := p.text(place.Name, 12, false, p.place), p.around(p.pixel(place.At), 4)
		if place.Town() {
			t = p.text(place.Name, 14, true, p.place)
		}
		if p.free(spot) {
			if at := p.label(t, spot, above, below); !at.Empty() {
				p.reserve(at.Inset(-p.px(min(4+m.camera.scale, 36))))
				written++
			}
		}
	}
}
