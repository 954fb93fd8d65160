// Package format opens the terrain files that exercise staff have, and writes the ground as played for other simulators.
//
// Heights come from GeoTIFF, DTED, SRTM and Esri ASCII, and stay on their own posts: nothing is resampled. Features come from
// OpenStreetMap, GeoJSON and shapefiles. A file may be gzipped or in a zip archive, and a folder stands for the files in it.
// Only what the play area needs is held in memory.
package format

import (
	"errors"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/format/internal/input"
	"github.com/opfor/opfor/terrain/geo"
)

// Layer is a file of features, or a folder or archive of them.
type Layer struct {
	Path string
	// Kind is what all of the layer's features are, for one with no telling attributes. From OpenStreetMap it picks that kind alone.
	Kind *terrain.Kind
}

// Request says what to load.
type Request struct {
	Elevation []string // files, folders or archives; the finest wins where they overlap, and then the first
	Features  []Layer
	Origin    geo.LatLon // of the map. With zero Bounds, the zero value stands for the middle of the data
	Bounds    r2.Box     // the play area on that map; zero for all of the data
}

// Load reads the ground of a play area. The notes tell of whatever was filled, assumed or left out. The error joins one for each
// bad file, which starts with the file's name. A source with no grids, or with all of some far-flung data, can be looked into but not played.
func Load(request Request) (source terrain.Source, notes []string, err error) {
	l := &loader{source: terrain.Source{Origin: request.Origin, Bounds: request.Bounds}}
	defer l.finder.Close()

	rasters := l.openRasters(request.Elevation)
	if err := l.settleArea(rasters); err != nil {
		return terrain.Source{}, nil, errors.Join(append(l.problems, err)...)
	}
	l.loadGrids(rasters)
	l.loadFeatures(request.Features)
	if len(l.problems) > 0 {
		return terrain.Source{}, nil, errors.Join(l.problems...)
	}
	return l.source, l.notes, nil
}

// Sort makes a request of paths that may hold heights, features or both. A path that is neither is left for Load to report.
func Sort(paths []string) (request Request) {
	var finder input.Finder
	defer finder.Close()
	for _, path := range paths {
		files, _ := finder.Find(path)
		features := slices.ContainsFunc(files, func(f input.File) bool { return !f.Format.IsElevation() })
		if !features || slices.ContainsFunc(files, func(f input.File) bool { return f.Format.IsElevation() }) {
			request.Elevation = append(request.Elevation, path)
		}
		if features {
			request.Features = append(request.Features, Layer{Path: path})
		}
	}
	return request
}

// loader is one Load under way.
type loader struct {
	finder   input.Finder
	source   terrain.Source
	area     area
	notes    []string
	problems []error
}

// report records each of an error's problems once, though a folder may be named for both heights and features.
func (l *loader) report(err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, err := range joined.Unwrap() {
			l.report(err)
		}
	} else if err != nil && !slices.ContainsFunc(l.problems, func(known error) bool { return known.Error() == err.Error() }) {
		l.problems = append(l.problems, err)
	}
}

func (l *loader) notef(format string, args ...any) {
	l.notes = append(l.notes, fmt.Sprintf(format, args...))
}

// find returns the files of heights, or else those of features, that a path stands for.
func (l *loader) find(path string, heights bool) []input.File {
	all, err := l.finder.Find(path)
	l.report(err)
	files := slices.DeleteFunc(slices.Clone(all), func(f input.File) bool { return f.Format.IsElevation() != heights })
	switch {
	case len(files) > 0 || err != nil:
	case len(all) == 0:
		l.report(fmt.Errorf("%s: it holds no terrain files", path))
	case heights:
		l.report(fmt.Errorf("%s: it holds features (%s), not heights; list it under features", path, all[0].Format))
	default:
		l.report(fmt.Errorf("%s: it holds heights (%s), not features; list it under elevation", path, all[0].Format))
	}
	return files
}

// inOrder works on several items at once, and hands the results to use one at a time and in order, so that few are ever held.
func inOrder[In, Out any](items []In, work func(In) (Out, error), use func(In, Out, error)) {
	var workers errgroup.Group
	workers.SetLimit(min(runtime.GOMAXPROCS(0), 8))
	turn := make(chan struct{})
	close(turn)
	for _, item := range items {
		mine, next := turn, make(chan struct{})
		turn = next
		workers.Go(func() error {
			result, err := work(item)
			<-mine
			use(item, result, err)
			close(next)
			return nil
		})
	}
	_ = workers.Wait() // errors go to use
}
