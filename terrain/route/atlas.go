package route

import (
	"iter"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
)

const (
	finestSpacing = 30    // metres between posts
	mostPosts     = 2.8e6 // on a sheet of the whole map
	// coarsestSpacing is the most metres between posts at which a sheet of the whole map still serves short routes.
	coarsestSpacing = 125

	windowPosts = 800 // along a side
	// keptWindows bounds the memory that windows hold, at some 15 MB each.
	keptWindows = 24
)

// windowSides are in metres.
var windowSides = [...]float64{40e3, 120e3}

// atlas surveys and keeps sheets. One sheet covers the whole map, however large. Where that leaves it coarse, a route is
// first tried on a window: a finer sheet, from a fixed set that overlap by half.
type atlas struct {
	terrain *terrain.Terrain

	mutex   sync.Mutex
	whole   []*folio
	windows []*folio // the most recently used last
}

// folio is a sheet that is surveyed on first use.
type folio struct {
	mobility terrain.Mobility
	box      r2.Box
	sheet    func() *sheet
}

func (a *atlas) wholeSpacing() float64 {
	size := a.terrain.Bounds().Size()
	return max(finestSpacing, math.Sqrt(size.X*size.Y/mostPosts))
}

func (a *atlas) prepare(m terrain.Mobility, near []r2.Vec) {
	a.sheet(&a.whole, m, a.terrain.Bounds(), a.wholeSpacing())
	prepared := map[*sheet]bool{}
	for _, p := range near {
		if len(prepared) == keptWindows {
			return
		}
		if a.terrain.Bounds().Contains(p) {
			for finest := range a.sheets(m, p, p) {
				prepared[finest] = true
				break
			}
		}
	}
}

// sheets yields the sheets that hold both ends, the finest first.
func (a *atlas) sheets(m terrain.Mobility, from, to r2.Vec) iter.Seq[*sheet] {
	return func(yield func(*sheet) bool) {
		whole := a.wholeSpacing()
		for _, side := range windowSides {
			spacing := side / windowPosts
			if whole <= max(coarsestSpacing, spacing) {
				break
			}
			if box, ok := a.window(side, from, to); ok && !yield(a.sheet(&a.windows, m, box, spacing)) {
				return
			}
		}
		yield(a.sheet(&a.whole, m, a.terrain.Bounds(), whole))
	}
}

// window returns the window that is best centred on two ends, if it holds both with room for a detour.
func (a *atlas) window(side float64, from, to r2.Vec) (r2.Box, bool) {
	middle, half := r2.Scale(0.5, r2.Add(from, to)), side/2
	center := r2.Vec{X: math.Round(middle.X/half) * half, Y: math.Round(middle.Y/half) * half}
	box := grow(r2.Box{Min: center, Max: center}, half)
	if inner := grow(box, -side/8); !inner.Contains(from) || !inner.Contains(to) {
		return r2.Box{}, false
	}
	bounds := a.terrain.Bounds()
	return r2.Box{
		Min: r2.Vec{X: max(box.Min.X, bounds.Min.X), Y: max(box.Min.Y, bounds.Min.Y)},
		Max: r2.Vec{X: min(box.Max.X, bounds.Max.X), Y: min(box.Max.Y, bounds.Max.Y)},
	}, true
}

// sheet returns a sheet from a shelf, surveying it if need be. Other sheets can be had meanwhile.
func (a *atlas) sheet(shelf *[]*folio, m terrain.Mobility, box r2.Box, spacing float64) *sheet {
	a.mutex.Lock()
	var f *folio
	if i := slices.IndexFunc(*shelf, func(f *folio) bool { return f.mobility == m && f.box == box }); i >= 0 {
		f = (*shelf)[i]
		*shelf = slices.Delete(*shelf, i, i+1)
	} else {
		f = &folio{m, box, sync.OnceValue(func() *sheet { return survey(newMover(a.terrain, m), box, spacing) })}
	}
	if len(*shelf) == keptWindows {
		*shelf = slices.Delete(*shelf, 0, 1)
	}
	*shelf = append(*shelf, f)
	a.mutex.Unlock()
	return f.sheet()
}
