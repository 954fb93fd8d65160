package terrain

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
)

const (
	// MaxSize is the most metres that a play area may measure on a side.
	MaxSize = 1500e3
	// surround is how many metres beyond the play area elevation data is still used, for aircraft and remote entities.
	surround = 100e3
)

// Terrain is the ground, ready for questions. It is immutable and safe for concurrent use.
type Terrain struct {
	bounds  r2.Box
	layers  layers
	cover   cover
	decks   decks
	tallest float64 // metres, of any wood or building
	source  Source
	chart   *geo.Map
	shapes  []Shape
	roads   []RoadLine
}

// New builds the ground. It keeps the source's slices, which the caller must leave unchanged.
func New(source Source) (*Terrain, error) {
	if err := source.check(); err != nil {
		return nil, err
	}
	t := &Terrain{source: source, chart: geo.NewMap(source.Origin), bounds: source.Bounds}
	footprints := make([]r2.Box, len(source.Grids))
	for i := range source.Grids {
		footprints[i] = source.Grids[i].footprint(t.chart)
		if source.Bounds == (r2.Box{}) {
			t.bounds = t.bounds.Union(footprints[i])
		}
	}
	if size := t.bounds.Size(); !(size.X > 0 && size.Y > 0 && size.X <= MaxSize && size.Y <= MaxSize) {
		return nil, fmt.Errorf("the play area is %.6g×%.6g km; give it sides above 0 and up to %g km", size.X/1000, size.Y/1000, MaxSize/1000)
	}
	if !slices.ContainsFunc(footprints, func(box r2.Box) bool { return overlap(box, t.bounds) }) {
		return nil, errors.New("no elevation data lies in the play area; move the area or add data")
	}

	var laying sync.WaitGroup
	laying.Go(func() { t.layGrids(footprints) })
	t.shapes = projectFeatures(source.Features, t.chart, t.bounds)
	t.roads = roadsOf(t.shapes)
	var err error
	t.cover, err = newCover(t.shapes, t.bounds)
	laying.Wait()
	if err != nil {
		return nil, err
	}
	t.raiseCanopy()
	t.decks = newDecks(t.roads, t.Height)
	return t, nil
}

func (s *Source) check() error {
	if !(math.Abs(s.Origin.Lat) <= 90) || !finite(s.Origin.Lon) {
		return fmt.Errorf("the origin %g, %g is not a latitude and longitude", s.Origin.Lat, s.Origin.Lon)
	}
	if len(s.Grids) == 0 {
		return errors.New("the terrain has no elevation data")
	}
	for i := range s.Grids {
		if err := s.Grids[i].check(); err != nil {
			return fmt.Errorf("grid %q %w", s.Grids[i].Name, err)
		}
	}
	for i := range s.Features {
		f := &s.Features[i]
		if err := f.check(); err != nil {
			return fmt.Errorf("feature %d (%s %q) %w", i+1, f.Kind, f.Name, err)
		}
	}
	return nil
}

func (t *Terrain) layGrids(footprints []r2.Box) {
	for i, footprint := range footprints {
		// The outline was sampled, and may bulge a little between the samples.
		footprint = grown(footprint, 1+1e-4*r2.Norm(footprint.Size()))
		if box := intersection(footprint, grown(t.bounds, surround)); !box.Empty() {
			t.layers = append(t.layers, newLayer(&t.source.Grids[i], t.chart, box))
		}
	}
	slices.SortStableFunc(t.layers, func(a, b *layer) int { return cmp.Compare(a.spacing, b.spacing) })
}

// Source returns what the terrain was built from. The caller must leave it unchanged.
func (t *Terrain) Source() Source { return t.source }

// Map returns the projection that positions are on.
func (t *Terrain) Map() *geo.Map { return t.chart }

// Bounds returns the play area.
func (t *Terrain) Bounds() r2.Box { return t.bounds }

// Shapes returns the features that reach into the play area. The caller must leave them unchanged.
func (t *Terrain) Shapes() []Shape { return t.shapes }

// Roads returns the roads that reach into the play area. The caller must leave them unchanged.
func (t *Terrain) Roads() []RoadLine { return t.roads }

// Covers reports whether there is elevation data at p. Elsewhere the ground is at sea level, and impassable.
func (t *Terrain) Covers(p r2.Vec) bool {
	l, _ := t.layers.find(p)
	return l != nil
}

// Height returns the metres of the bare earth above sea level, on the bilinear surface of the finest grid at p.
func (t *Terrain) Height(p r2.Vec) float64 {
	if l, g := t.layers.find(p); l != nil {
		return l.height(g)
	}
	return 0
}
