package render

import (
	"cmp"
	"image"
	"image/color"
	"iter"
	"runtime"
	"slices"
	"sync"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

// Map draws a view of the terrain as on paper. It is safe for concurrent use.
func Map(t *terrain.Terrain, v View) *image.RGBA { return Style{}.Map(t, v) }

// Map draws a view of the terrain in the style. Views that adjoin at one scale fit together as tiles.
func (style Style) Map(t *terrain.Terrain, v View) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, max(v.Width, 0), max(v.Height, 0)))
	if picture.Rect.Empty() || !(v.Bounds.Size().X > 0 && v.Bounds.Size().Y > 0) {
		return picture
	}
	s := sheet{brush: newBrush(picture, v), scale: v.scale(), inks: style.inks()}
	shapes := t.Shapes()
	for i := range shapes {
		if shape := &shapes[i]; style.Hidden&layers[shape.Kind] == 0 && v.shows(shape.Bounds, shape.Width+8*s.scale) {
			s.shapes[shape.Kind] = append(s.shapes[shape.Kind], shape)
		}
	}
	ground := newRelief(t, v, style)

	s.drawCover()
	ground.draw(picture)
	s.drawWater()
	s.drawBuildings()
	s.drawRoads()
	s.drawMargin(t.Bounds())
	if ground.partial {
		s.blankOffData(t)
	}

	letters := lettering{picture: picture, view: v, halo: s.inks.halo}
	s.writeNames(&letters)
	if style.Hidden&Contours != 0 {
		return picture
	}
	letters.writeHeights(ground, func(p r2.Vec) bool {
		surface := t.Ground(p).Surface
		return t.Bounds().Contains(p) && t.Covers(p) && (surface == terrain.Open || surface == terrain.Wood)
	})
	return picture
}

// sheet is a map being drawn.
type sheet struct {
	*brush
	inks   *inks
	scale  float64                                 // metres across a pixel
	shapes [terrain.KindPlace + 1][]*terrain.Shape // those in view, by kind
}

// add puts a shape on the brush at its true size, grown by a rim, with lines and points at least so many pixels wide.
func (s *sheet) add(shape *terrain.Shape, least, rim float64) {
	if !shape.Filled {
		s.stroke(shape.Lines[0], max(shape.Width/s.scale, least)+2*rim)
		return
	}
	s.fill(shape.Lines)
	for i := 0; rim > 0 && i < len(shape.Lines); i++ {
		s.stroke(shape.Lines[i], 2*rim)
	}
}

func (s *sheet) drawCover() {
	for _, wood := range s.shapes[terrain.KindWood] {
		s.add(wood, 0, 0)
	}
	s.paint(s.inks.wood)
	for _, marsh := range s.shapes[terrain.KindMarsh] {
		s.add(marsh, 0, 0)
	}
	s.paintPattern(func(x, y int) color.NRGBA {
		if y%4 == 0 && (x+y/4*5)%10 < 6 {
			return s.inks.reed
		}
		return s.inks.marsh
	})
}

func (s *sheet) drawWater() {
	waters := slices.Concat(s.shapes[terrain.KindSea], s.shapes[terrain.KindLake], s.shapes[terrain.KindRiver])
	waters = slices.DeleteFunc(waters, func(w *terrain.Shape) bool {
		return w.Tunnel || !w.Filled && s.scale > 12*w.Width // a brook would be clutter from this far
	})
	// A line too thin to show two banks is all bank.
	const thinnest = 1.5 // pixels
	for _, w := range waters {
		if w.Filled || w.Width/s.scale >= thinnest {
			s.add(w, 0, min(max(1/s.scale, 0.7), 1.3))
		} else {
			s.add(w, 0.7+1.4*w.Width/s.scale, 0)
		}
	}
	s.paint(s.inks.bank)
	for _, w := range waters {
		if w.Filled || w.Width/s.scale >= thinnest {
			s.add(w, 0, 0)
		}
	}
	s.paint(s.inks.water)

	const farthestFords = 40 // metres a pixel
	if fords := s.shapes[terrain.KindFord]; s.scale < farthestFords {
		for layer, ink := range [...]color.NRGBA{s.inks.bank, s.inks.ford} {
			for _, ford := range fords {
				s.stroke(geo.Line{ford.Bounds.Center()}, min(max(20/s.scale, 6), 14)-2.5*float64(layer))
			}
			s.paint(ink)
		}
	}
}

func (s *sheet) drawBuildings() {
	for _, b := range s.shapes[terrain.KindBuilding] {
		// From afar a house is drawn larger than life, so that its village shows.
		if size := b.Bounds.Size(); max(size.X, size.Y, b.Width) < 2*s.scale {
			x, y := s.view.Pixel(b.Bounds.Center())
			side := min(max(18/s.scale, 0.45), 1.7)
			s.bar(r2.Vec{X: x - side/2, Y: y}, r2.Vec{X: x + side/2, Y: y}, side)
		} else {
			s.add(b, 0, 0)
		}
	}
	s.paint(s.inks.building)
}

func (s *sheet) drawMargin(playArea r2.Box) {
	box := func(b r2.Box) geo.Line {
		return geo.Line{b.Min, {X: b.Max.X, Y: b.Min.Y}, b.Max, {X: b.Min.X, Y: b.Max.Y}}
	}
	if !playArea.Contains(s.view.Bounds.Min) || !playArea.Contains(s.view.Bounds.Max) {
		s.fill([]geo.Line{box(s.view.Bounds), box(playArea)})
		s.paint(s.inks.margin)
	}
}

func (s *sheet) blankOffData(t *terrain.Terrain) {
	inBands(s.view.Height, func(first, end int) {
		for y := first; y < end; y++ {
			for x := range s.view.Width {
				if !t.Covers(s.view.Position(float64(x)+0.5, float64(y)+0.5)) {
					blend(s.picture.Pix[s.picture.PixOffset(x, y):], s.inks.margin, 255)
				}
			}
		}
	})
}

// Place is a name on the map.
type Place struct {
	Name   string
	At     r2.Vec
	Houses int // within about a kilometre
}

// Town reports whether the place deserves larger letters than a village.
func (p Place) Town() bool { return p.Houses >= 250 }

// Places returns the places among some shapes, those with the most houses about them first.
func Places(shapes iter.Seq[*terrain.Shape]) (places []Place) {
	const square = 1000 // metres
	key := func(p r2.Vec) [2]int { return [2]int{int(p.X/square + 1e6), int(p.Y/square + 1e6)} }
	houses := map[[2]int]int{}
	for shape := range shapes {
		switch shape.Kind {
		case terrain.KindBuilding:
			houses[key(shape.Bounds.Min)]++
		case terrain.KindPlace:
			places = append(places, Place{Name: shape.Name, At: shape.Bounds.Center()})
		}
	}
	for i := range places {
		for _, corner := range r2.NewBox(-square/2, -square/2, square/2, square/2).Vertices() {
			places[i].Houses += houses[key(r2.Add(places[i].At, corner))]
		}
	}
	slices.SortStableFunc(places, func(a, b Place) int { return cmp.Compare(b.Houses, a.Houses) })
	return places
}

// writeNames names places, the largest first, and then lakes and rivers.
func (s *sheet) writeNames(l *lettering) {
	places := Places(slices.Values(slices.Concat(s.shapes[terrain.KindBuilding], s.shapes[terrain.KindPlace])))
	large, small := newPen(15, s.inks.name), newPen(12, s.inks.name)
	room := int(min(6+s.scale/2, 45))
	for _, place := range places {
		p := small
		if place.Town() && s.scale < 60 {
			p = large
		}
		l.write(place.Name, r2.Add(place.At, r2.Vec{Y: 10 * s.scale}), 0, p, room)
	}

	const shortestNamed = 90 // pixels
	blue := newPen(11, s.inks.waterName)
	named := map[string]bool{}
	for _, w := range slices.Concat(s.shapes[terrain.KindLake], s.shapes[terrain.KindRiver]) {
		if w.Name == "" || named[w.Name] || w.Tunnel || r2.Norm(w.Bounds.Size()) < shortestNamed*s.scale {
			continue
		}
		at, tilt := w.Bounds.Center(), geo.Angle(0)
		if line := w.Lines[0]; !w.Filled {
			middle := line.Length() / 2
			a, b := line.Along(middle-30*s.scale), line.Along(middle+30*s.scale)
			tilt = upright(r2.Sub(b, a))
			at = r2.Add(geo.Lerp(a, b, 0.5), r2.Scale(w.Width/2+10*s.scale, (-tilt).Direction()))
		} else if !geo.Area(line).Contains(at) {
			continue
		}
		named[w.Name] = l.write(w.Name, at, tilt, blue, room)
	}
}

// inBands shares rows among the processors.
func inBands(rows int, work func(first, end int)) {
	var workers sync.WaitGroup
	bands := runtime.GOMAXPROCS(0)
	for band := range bands {
		workers.Go(func() { work(rows*band/bands, rows*(band+1)/bands) })
	}
	workers.Wait()
}
