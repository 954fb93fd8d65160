package format

import (
	"errors"
	"slices"

	"github.com/paulmach/orb"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/format/internal/feature"
	"github.com/opfor/opfor/terrain/format/internal/input"
)

// featureMargin is how many degrees beyond the play area features are kept, so that none is cut where it shows.
const featureMargin = 0.01

func (l *loader) loadFeatures(layers []Layer) {
	type job struct {
		file input.File
		kind *terrain.Kind
	}
	var jobs []job
	for _, layer := range layers {
		for _, file := range l.find(layer.Path, false) {
			// A file that came with its folder may also be named by itself, to be given a kind.
			if !file.Found || !slices.ContainsFunc(layers, func(other Layer) bool { return other.Path == file.Label }) {
				jobs = append(jobs, job{file, layer.Kind})
			}
		}
	}
	area := l.area.degrees
	if area != feature.World {
		area = area.Pad(featureMargin)
	}
	var coast feature.Coast
	known := featureSet{}
	read := func(j job) (*feature.Layer, error) { return feature.Read(j.file, j.kind, area) }
	inOrder(jobs, read, func(j job, layer *feature.Layer, err error) {
		switch {
		case j.file.Found && errors.Is(err, feature.ErrNoKind):
			l.notef("%v; left out", err)
			return
		case err != nil:
			l.report(err)
			return
		case len(layer.Features) == 0 && !j.file.Found && layer.Coast.Empty():
			l.notef("%s: it has no features in the play area", j.file.Label)
		}
		for _, note := range layer.Notes {
			l.notef("%s: %s", j.file.Label, note)
		}
		coast.Add(layer.Coast)
		if len(jobs) > 1 {
			layer.Features = slices.DeleteFunc(layer.Features, known.repeats)
		}
		l.source.Features = append(l.source.Features, layer.Features...)
	})
	sea, looseEnds := coast.Sea(area, l.atSeaLevel)
	if looseEnds > 0 {
		l.notef("the coastline has %d loose ends in the play area, and was carried straight on to the nearest edge; a larger extract would cure that", looseEnds)
	}
	l.source.Features = append(l.source.Features, sea...)
}

// atSeaLevel reports whether no post rises above the sea.
func (l *loader) atSeaLevel() bool {
	return len(l.source.Grids) > 0 && !slices.ContainsFunc(l.source.Grids, func(g terrain.Grid) bool { return slices.Max(g.Heights) > 0 })
}

// featureSet finds the features that several files hold, as extracts that overlap do.
type featureSet map[featureKey][]orb.Geometry

type featureKey struct {
	attributes terrain.Feature // without the geometry
	bound      orb.Bound
}

// repeats reports whether the set already held a feature, and adds it if not.
func (s featureSet) repeats(f terrain.Feature) bool {
	shape := f.Geometry
	f.Geometry = nil
	key := featureKey{f, shape.Bound()}
	if slices.ContainsFunc(s[key], func(other orb.Geometry) bool { return orb.Equal(shape, other) }) {
		return true
	}
	s[key] = append(s[key], shape)
	return false
}
