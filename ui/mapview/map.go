// Package mapview is the map: one widget for authoring, live runs and playback. It draws what it is given and reports what
// the user does, and knows nothing of files or runs.
//
// Call its methods on the interface's goroutine. Positions are metres on the terrain's geo.Map. Everything is drawn into one
// raster, at a capped rate and only after a change; the ground comes from tiles that are rendered in the background.
package mapview

import (
	"bytes"
	"image/png"
	"slices"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/scenario/symbol"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/terrain/render"
)

// Map is the map widget.
type Map struct {
	widget.BaseWidget

	OnHover     func(Pointer)
	OnTap       func(Pointer)
	OnDoubleTap func(Pointer)
	OnMenu      func(Pointer)        // a right click, which leaves a selection as it is
	OnSelect    func([]Item)         // the user changed the selection
	OnKey       func(*fyne.KeyEvent) // a key that the map has no use for
	OnToolEnd   func()               // picking, drawing or measuring was finished or given up
	// OnMove, if set, lets the user drag and turn the selection. The map moves nothing itself.
	OnMove func(Move)
	// OnReshape, if set, gives a selected graphic handles.
	OnReshape func(id uint32, points geo.Line)

	terrain        *terrain.Terrain
	places         []render.Place
	forces         forces
	graphics       []Graphic
	routes, tracks []Path
	trails         trails
	flashes        []flash
	hidden         Layer

	selection []Item
	selected  map[Item]bool
	mouse     mouse
	tool      tool

	camera   camera
	layout   layout
	tiles    tiles
	painter  painter
	pacer    pacer
	raster   *canvas.Raster
	controls *controls
}

// New returns an empty map.
func New() *Map {
	m := &Map{hidden: Tracks, camera: camera{scale: 8, goal: 8, ratio: 1}}
	m.raster = canvas.NewRaster(m.draw)
	m.raster.ScaleMode = canvas.ImageScalePixels
	m.pacer.refresh = m.raster.Refresh
	m.tiles.arrived = m.pacer.request
	m.painter.colours = &dayColours
	m.controls = newControls(m)
	m.ExtendBaseWidget(m)
	return m
}

// changed has the symbols laid out and drawn again.
func (m *Map) changed() {
	m.layout.fresh = false
	m.pacer.request()
}

// SetTerrain sets the ground. Unless it has the origin of the last, the map turns to show all of it.
func (m *Map) SetTerrain(t *terrain.Terrain) {
	if t == m.terrain {
		return
	}
	elsewhere := t == nil || m.terrain == nil || t.Map().Origin() != m.terrain.Map().Origin()
	m.terrain, m.places, m.tool.viewshed = t, nil, nil
	if elsewhere {
		m.tiles.forget()
	}
	if t != nil {
		m.survey()
		m.places = render.Places(func(yield func(*terrain.Shape) bool) {
			for i, shapes := 0, t.Shapes(); i < len(shapes) && yield(&shapes[i]); i++ {
			}
		})
		if m.camera.limits = t.Bounds(); elsewhere {
			m.Fit(t.Bounds())
		}
	}
	m.changed()
}

// SetFrame shows a moment of a run, in place of any authored units. The caller may reuse the frame at once. Nil clears it.
func (m *Map) SetFrame(f *cgf.Frame, c *catalog.Catalog) {
	switch {
	case f != nil:
		m.forces.takeFrame(f, c)
		m.trails.extend(f, m.Shows(Tracks))
	case m.forces.catalog != nil:
		m.forces, m.trails, m.flashes = forces{}, trails{}, nil
	}
	m.changed()
}

// SetUnits shows units being authored, in place of any frame.
func (m *Map) SetUnits(units []Unit) {
	if len(units) > 0 || m.forces.catalog == nil {
		m.forces, m.trails, m.flashes = authored(units), trails{}, nil
		m.changed()
	}
}

// SetKnowledge shows a side's own force and its contacts, in place of the truth. Nil shows the truth again.
func (m *Map) SetKnowledge(k *Knowledge) {
	if k != nil && (!m.forces.believing || k.Side != m.forces.side) {
		m.flashes = nil // they would give the enemy away
	}
	m.forces.believe(k)
	m.changed()
}

// SetGraphics sets the points, lines and areas. The map keeps the slice.
func (m *Map) SetGraphics(graphics []Graphic) {
	m.graphics = graphics
	m.changed()
}

// SetRoutes shows where the selection is going. The map keeps the slice.
func (m *Map) SetRoutes(routes []Path) {
	m.routes = routes
	m.changed()
}

// SetTracks shows where things have been, in place of the trails that the map gathers itself. The map keeps the slice.
func (m *Map) SetTracks(tracks []Path) {
	m.tracks = tracks
	m.changed()
}

// Selection returns what is selected, in the order that it was chosen.
func (m *Map) Selection() []Item { return slices.Clone(m.selection) }

// Select replaces the selection, without calling OnSelect.
func (m *Map) Select(items ...Item) {
	m.selection, m.selected = nil, map[Item]bool{}
	for _, item := range items {
		if item.Kind != NoItem && !m.selected[item] {
			m.selection, m.selected[item] = append(m.selection, item), true
		}
	}
	m.changed()
}

// choose is Select for the user.
func (m *Map) choose(items ...Item) {
	before := m.selection
	if m.Select(items...); m.OnSelect != nil && !slices.Equal(before, m.selection) {
		m.OnSelect(m.Selection())
	}
}

var icons sync.Map // of resources, by symbol

// Icon returns a symbol as a picture for a list, tree or button.
func Icon(s symbol.Symbol) fyne.Resource {
	icon, ok := icons.Load(s)
	if !ok {
		var file bytes.Buffer
		_ = png.Encode(&file, s.Icon(48)) // to memory
		icon, _ = icons.LoadOrStore(s, fyne.NewStaticResource(s.Letters()+".png", file.Bytes()))
	}
	return icon.(fyne.Resource)
}
