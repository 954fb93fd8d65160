package mapview

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/terrain/render"
	"github.com/opfor/opfor/ui/text"
)

// Layer is a kind of thing that the map can show or hide. The lowest eight bits are a render.Layer.
type Layer uint16

const groundLayers Layer = 0xff

// Places is the layer of place names.
const Places = Layer(render.PlaceNames)

// The layers over the ground.
const (
	Grid Layer = 1 << (8 + iota)
	Graphics
	Labels
	Fire
	Tracks
	Grouping // of entities into their units, as the map zooms out
)

// Shows reports whether a layer is on.
func (m *Map) Shows(l Layer) bool { return m.hidden&l == 0 }

// ShowLayer turns a layer on or off.
func (m *Map) ShowLayer(l Layer, on bool) {
	if m.hidden |= l; on {
		m.hidden &^= l
	}
	m.changed()
}

// layerChecks returns a check box for each layer: the ground's on the left, and the exercise's on the right.
func (m *Map) layerChecks() fyne.CanvasObject {
	check := func(name string, l Layer) fyne.CanvasObject {
		c := widget.NewCheck(name, func(on bool) { m.ShowLayer(l, on) })
		c.Checked = m.Shows(l)
		return c
	}
	return container.NewHBox(
		container.NewVBox(
			check(text.T("Shaded relief"), Layer(render.Shading)), check(text.T("Contours"), Layer(render.Contours)),
			check(text.T("Woods and marsh"), Layer(render.Cover)), check(text.T("Water"), Layer(render.Water)),
			check(text.T("Buildings"), Layer(render.Buildings)), check(text.T("Roads"), Layer(render.Roads)),
			check(text.T("Place names"), Places),
		),
		container.NewVBox(
			check(text.T("MGRS grid"), Grid), check(text.T("Graphics and obstacles"), Graphics), check(text.T("Unit names"), Labels),
			check(text.T("Shots and impacts"), Fire), check(text.T("Tracks"), Tracks), check(text.T("Group into units"), Grouping),
		),
	)
}
