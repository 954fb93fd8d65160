package render

import (
	"cmp"
	"image"
	"image/color"
	"runtime"
	"slices"
	"sync"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

var (
	woodInk     = color.NRGBA{178, 209, 156, 255}
	marshInk    = color.NRGBA{203, 226, 212, 255}
	reedInk     = color.NRGBA{104, 160, 190, 255}
	waterInk    = color.NRGBA{158, 202, 228, 255}
	bankInk     = color.NRGBA{84, 146, 194, 255}
	fordInk     = color.NRGBA{222, 236, 238, 255}
	buildingInk = color.NRGBA{84, 74, 72, 235}
	nameInk     = color.NRGBA{38, 34, 32, 255}
	marginInk   = color.NRGBA{226, 226, 222, 215} // over what lies outside the play area
)

// Map draws a view of the terrain. It is safe for concurrent use.
func Map(t *terrain.Terrain, v View) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, max(v.Width, 0), max(v.Height, 0)))
	if picture.Rect.Empty() || !(v.Bounds.Size().X > 0 && v.Bounds.Size().Y > 0) {
		return picture
	}
	s := sheet{brush: newBrush(picture, v), scale: v.scale()}
	shapes := t.Shapes()
	for i := range shapes {
		if shape := &shapes[i]; v.shows(shape.Bounds, shape.Width+8*s.scale) {
			s.shapes[shape.Kind] = append(s.shapes[shape.Kind], shape)
		}
	}
	ground := newRelief(t, v)

	s.drawCover()
	ground.draw(picture)
	s.drawWater()
	s.drawBuildings()
	s.drawRoads()
	s.drawMargin(t.Bounds())
	if ground.partial {
		s.blankOffData(t)
	}

	letters := lettering{picture: picture, view: v}
	s.writeNames(&letters)
	letters.writeHeights(ground, func(p r2.Vec) bool {
		surface := t.Ground(p).Surface
		return t.Bounds().Contains(p) && t.Covers(p) && (surface == terrain.Open || surface == terrain.Wood)
	})
	return picture
}

// sheet is a map being drawn.
type sheet struct {
	*brush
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
	s.paint(woodInk)
	for _, marsh := range s.shapes[terrain.KindMarsh] {
		s.add(marsh, 0, 0)
	}
	s.paintPattern(func(x, y int) color.NRGBA {
		if y%4 == 0 && (x+y/4*5)%10 < 6 {
			return reedInk
		}
		return marshInk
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
	s.paint(bankInk)
	for _, w := range waters {
		if w.Filled || w.Width/s.scale >= thinnest {
			s.add(w, 0, 0)
		}
	}
	s.paint(waterInk)

	const farthestFords = 40 // metres a pixel
	if fords := s.shapes[terrain.KindFord]; s.scale < farthestFords {
		for layer, ink := range [...]color.NRGBA{bankInk, fordInk} {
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
	s.paint(buildingInk)
}

func (s *sheet) drawMargin(playArea r2.Box) {
	box := func(b r2.Box) geo.Line {
		return geo.Line{b.Min, {X: b.Max.X, Y: b.Min.Y}, b.Max, {X: b.Min.X, Y: b.Max.Y}}
	}
	if !playArea.Contains(s.view.Bounds.Min) || !playArea.Contains(s.view.Bounds.Max) {
		s.fill([]geo.Line{box(s.view.Bounds), box(playArea)})
		s.paint(marginInk)
	}
}

func (s *sheet) blankOffData(t *terrain.Terrain) {
	inBands(s.view.Height, func(first, end int) {
		for y := first; y < end; y++ {
			for x := range s.view.Width {
				if !t.Covers(s.view.Position(float64(x)+0.5, float64(y)+0.5)) {
					blend(s.picture.Pix[s.picture.PixOffset(x, y):], marginInk, 255)
				}
			}
		}
	})
}

// writeNames names places, those with the most houses about them first and largest, and then lakes and rivers.
func (s *sheet) writeNames(l *lettering) {
	const (
		square = 1000 // metres
		town   = 250  // houses
	)
	key := func(p r2.Vec) [2]int { return [2]int{int(p.X/square + 1e6), int(p.Y/square + 1e6)} }
	houses := map[[2]int]int{}
	for _, b := range s.shapes[terrain.KindBuilding] {
		houses[key(b.Bounds.Min)]++
	}
	size := func(place *terrain.Shape) (n int) {
		for _, corner := range r2.NewBox(-square/2, -square/2, square/2, square/2).Vertices() {
			n += houses[key(r2.Add(place.Bounds.Center(), corner))]
		}
		return n
	}
	places := s.shapes[terrain.KindPlace]
	sizes := map[*terrain.Shape]int{}
	for _, place := range places {
		sizes[place] = size(place)
	}
	slices.SortStableFunc(places, func(a, b *terrain.Shape) int { return cmp.Compare(sizes[b], sizes[a]) })
	large, small := newPen(15, nameInk), newPen(12, nameInk)
	room := int(min(6+s.scale/2, 45))
	for _, place := range places {
		p := small
		if sizes[place] >= town && s.scale < 60 {
			p = large
		}
		l.write(place.Name, r2.Add(place.Bounds.Center(), r2.Vec{Y: 10 * s.scale}), 0, p, room)
	}

	const shortestNamed = 90 // pixels
	blue := newPen(11, color.NRGBA{40, 100, 160, 255})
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
