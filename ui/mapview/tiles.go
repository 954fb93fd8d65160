package mapview

import (
	"cmp"
	"image"
	"maps"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/render"
	"github.com/opfor/opfor/ui/mapview/internal/paint"
)

const (
	tileSide   = 512 // pixels; a tile takes 1 MiB
	spareTiles = 72  // kept besides those wanted
)

// tileKey counts tiles east and south from the map's origin. The zero key is the overview: all the ground in one picture.
type tileKey struct {
	scale float64 // metres across a pixel
	image.Point
}

// edition is all that decides how a tile looks.
type edition struct {
	terrain  *terrain.Terrain
	style    render.Style
	viewshed *viewshed
}

type tile struct {
	edition
	view          render.View
	bare, picture *image.RGBA // without the viewshed, and with it
	used          int         // in which frame
}

// tiles renders the ground in the background. Until a tile comes, its place is filled from an older edition or another scale.
type tiles struct {
	arrived func()

	mu      sync.Mutex
	edition edition
	cache   map[tileKey]*tile
	wanted  []tileKey // the most urgent first
	working bool
	frame   int
}

func (t *tiles) forget() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.cache, t.wanted, t.edition = nil, nil, edition{}
}

// keys lists the tiles of a scale that cover some pixels of a view.
func keys(v *view, r image.Rectangle, scale float64) (all []tileKey) {
	if r.Empty() {
		return nil
	}
	index := func(x, y int) image.Point {
		return paint.Whole(r2.Scale(v.scale/scale/tileSide, r2.Add(v.corner, r2.Vec{X: float64(x) + 0.5, Y: float64(y) + 0.5})))
	}
	first, last := index(r.Min.X, r.Min.Y), index(r.Max.X-1, r.Max.Y-1)
	for y := first.Y; y <= last.Y; y++ {
		for x := first.X; x <= last.X; x++ {
			all = append(all, tileKey{scale, image.Pt(x, y)})
		}
	}
	return all
}

func (k tileKey) view() render.View {
	side, x, y := k.scale*tileSide, float64(k.X), float64(k.Y)
	return render.View{Bounds: r2.NewBox(x*side, -y*side, (x+1)*side, -(y+1)*side), Width: tileSide, Height: tileSide}
}

// want asks for the tiles of a view, from its middle outwards, and then for those just beyond it.
func (t *tiles) want(e edition, v view) {
	wanted := keys(&v, v.rect.Inset(-tileSide/3).Intersect(v.cover(e.terrain.Bounds())), v.scale)
	middle := v.box(0).Center()
	away := func(k tileKey) float64 { return r2.Norm2(r2.Sub(k.view().Bounds.Center(), middle)) }
	slices.SortFunc(wanted, func(a, b tileKey) int { return cmp.Compare(away(a), away(b)) })

	t.mu.Lock()
	defer t.mu.Unlock()
	t.edition, t.wanted = e, append([]tileKey{{}}, wanted...)
	if _, missing := t.next(); missing && !t.working {
		t.working = true
		go t.work()
	}
}

func (t *tiles) next() (tileKey, bool) {
	for _, key := range t.wanted {
		if have := t.cache[key]; have == nil || have.edition != t.edition {
			return key, true
		}
	}
	return tileKey{}, false
}

func (t *tiles) work() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for key, ok := t.next(); ok; key, ok = t.next() {
		e, old := t.edition, t.cache[key]
		t.mu.Unlock()
		made := e.render(key, old)
		t.mu.Lock()
		if e.terrain == t.edition.terrain {
			t.store(key, made)
			t.arrived()
		}
	}
	t.working = false
}

func (e edition) render(key tileKey, old *tile) *tile {
	made := &tile{edition: e, view: key.view()}
	if key == (tileKey{}) {
		made.view = render.Fit(e.terrain.Bounds(), tileSide)
	}
	if old != nil && old.terrain == e.terrain && old.style == e.style {
		made.bare = old.bare
	} else {
		made.bare = e.style.Map(e.terrain, made.view)
	}
	made.picture = e.viewshed.tint(made.bare, made.view)
	return made
}

func (t *tiles) store(key tileKey, made *tile) {
	if t.cache == nil {
		t.cache = map[tileKey]*tile{}
	}
	t.cache[key], made.used = made, t.frame
	spare := slices.DeleteFunc(slices.Collect(maps.Keys(t.cache)), func(k tileKey) bool { return slices.Contains(t.wanted, k) })
	slices.SortFunc(spare, func(a, b tileKey) int { return t.cache[b].used - t.cache[a].used })
	for _, k := range spare[min(spareTiles, len(spare)):] {
		delete(t.cache, k)
	}
}

// draw fills some pixels of a view with the best ground that there is so far.
func (t *tiles) draw(s *paint.Surface, v *view, area image.Rectangle, style render.Style) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.frame++
	var scales []float64
	for key := range t.cache {
		if key.scale > v.scale/4.1 && !slices.Contains(scales, key.scale) {
			scales = append(scales, key.scale)
		}
	}
	unlike := func(scale float64) float64 { return math.Abs(math.Log(scale / v.scale)) }
	slices.SortFunc(scales, func(a, b float64) int { return cmp.Or(cmp.Compare(unlike(a), unlike(b)), cmp.Compare(a, b)) })

	for _, key := range keys(v, area, v.scale) {
		corner := key.Mul(tileSide).Sub(paint.Whole(v.corner))
		block := image.Rect(0, 0, tileSide, tileSide).Add(corner).Intersect(area)
		sources := t.covering(v, block, scales)
		if sources == nil {
			s.Box(block, style.Margin())
			sources = []tileKey{{}}
		}
		for _, source := range sources {
			if have := t.cache[source]; have != nil {
				have.used = t.frame
				bounds := have.view.Bounds
				zoom := cmp.Or(source.scale, bounds.Size().X/float64(have.view.Width)) / v.scale
				s.Blit(have.picture, v.pixel(r2.Vec{X: bounds.Min.X, Y: bounds.Max.Y}), zoom, block)
			}
		}
	}
}

// covering returns the tiles of the first scale that has all of a block.
func (t *tiles) covering(v *view, block image.Rectangle, scales []float64) []tileKey {
	for _, scale := range scales {
		if sources := keys(v, block, scale); !slices.ContainsFunc(sources, func(k tileKey) bool { return t.cache[k] == nil }) {
			return sources
		}
	}
	return nil
}
