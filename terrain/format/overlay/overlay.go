// Package overlay shows the answer to a question about the ground: drawn on the map as a PNG, or as GeoJSON for other tools.
package overlay

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"path/filepath"
	"strings"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"
	"github.com/paulmach/orb/project"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/format/save"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/terrain/render"
)

// Overlay is marks on a box of the map.
type Overlay struct {
	Bounds r2.Box
	Region Region
	Marks  []Mark
}

// Mark is a line, or with one point a dot.
type Mark struct {
	Line       geo.Line
	Ink        color.Color
	Properties map[string]any // for GeoJSON
}

// Region is the ground that passes a test. With no test there is none.
type Region struct {
	Contains   func(r2.Vec) bool
	Ink        color.Color
	Properties map[string]any // for GeoJSON
}

// CheckName refuses a file name that does not say which format to write.
func CheckName(path string) error {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".png", ".geojson", ".json":
		return nil
	}
	return fmt.Errorf("%s: end the name in .png or .geojson, to say which to write", path)
}

// Save writes the overlay in the format that the name asks for. A picture has so many pixels on its longer side.
func (o Overlay) Save(path string, t *terrain.Terrain, pixels int) error {
	if err := CheckName(path); err != nil {
		return err
	}
	var file bytes.Buffer
	var err error
	if strings.EqualFold(filepath.Ext(path), ".png") {
		err = png.Encode(&file, o.picture(t, render.Fit(o.Bounds, pixels)))
	} else {
		err = json.NewEncoder(&file).Encode(o.collection(t.Map()))
	}
	if err != nil {
		return err
	}
	return save.Bytes(path, file.Bytes())
}

func (o Overlay) picture(t *terrain.Terrain, view render.View) image.Image {
	picture := render.Map(t, view)
	if o.Region.Contains != nil {
		draw.DrawMask(picture, picture.Rect, image.NewUniform(o.Region.Ink), image.Point{}, o.Region.mask(view), image.Point{}, draw.Over)
	}
	width := func(m Mark) float64 {
		if len(m.Line) == 1 {
			return 11
		}
		return 4
	}
	// A white edge keeps a mark apart from the map's own lines.
	for _, m := range o.Marks {
		render.Stroke(picture, view, width(m)+3, color.White, m.Line)
	}
	for _, m := range o.Marks {
		render.Stroke(picture, view, width(m), m.Ink, m.Line)
	}
	return picture
}

func (r Region) mask(view render.View) *image.Alpha {
	mask := image.NewAlpha(image.Rect(0, 0, view.Width, view.Height))
	for y := range view.Height {
		for x := range view.Width {
			if r.Contains(view.Position(float64(x)+0.5, float64(y)+0.5)) {
				mask.SetAlpha(x, y, color.Alpha{A: 255})
			}
		}
	}
	return mask
}

// regionCells is how many cells across a region's outline is traced and its area is measured.
const regionCells = 500

// Area returns the square metres of the region that lie in a box.
func (r Region) Area(bounds r2.Box) float64 {
	view := render.Fit(bounds, regionCells)
	mask, size := r.mask(view), view.Bounds.Size()
	return size.X * size.Y * float64(bytes.Count(mask.Pix, []byte{255})) / float64(len(mask.Pix))
}

func (o Overlay) collection(m *geo.Map) *geojson.FeatureCollection {
	const digits = 1e7 // to a centimetre
	collection := geojson.NewFeatureCollection()
	add := func(shape orb.Geometry, place func(orb.Point) r2.Vec, properties map[string]any) {
		f := geojson.NewFeature(orb.Round(project.Geometry(shape, func(p orb.Point) orb.Point {
			at := m.Unproject(place(p))
			return orb.Point{geo.WrapLongitude(at.Lon, m.Origin().Lon), at.Lat}
		}), digits))
		f.Properties = properties
		collection.Append(f)
	}
	if o.Region.Contains != nil {
		view := render.Fit(o.Bounds, regionCells)
		add(trace(o.Region.mask(view)), func(p orb.Point) r2.Vec { return view.Position(p[0], p[1]) }, o.Region.Properties)
	}
	for _, mark := range o.Marks {
		line := make(orb.LineString, len(mark.Line))
		for i, p := range mark.Line {
			line[i] = orb.Point{p.X, p.Y}
		}
		var shape orb.Geometry = line
		if len(line) == 1 {
			shape = line[0]
		}
		add(shape, func(p orb.Point) r2.Vec { return r2.Vec{X: p[0], Y: p[1]} }, mark.Properties)
	}
	return collection
}
