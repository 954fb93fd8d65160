package edit

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"strconv"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/edit/tree"
	"github.com/opfor/opfor/terrain/format"
	"github.com/opfor/opfor/terrain/geo"
)

// Ground says where a new scenario is played.
type Ground struct {
	Center geo.LatLon
	Size   r2.Vec // metres, east to west and north to south

	Files []string // of elevation and features; with none, a square of ground is generated

	Seed        uint64
	Flat, Coast bool
}

// Survey returns the ground that some terrain files cover, cut to at most so many metres on a side. It lies round the features,
// if there are any, since those seldom cover all of the elevation.
func Survey(files []string, most float64) (Ground, error) {
	request := format.Sort(files)
	if len(request.Elevation) == 0 {
		return Ground{}, fmt.Errorf("%w among the files; add a GeoTIFF, DTED, SRTM or ASCII grid", format.ErrNoData)
	}
	source, _, err := format.Load(request)
	if err != nil {
		return Ground{}, err
	}
	chart, box := geo.NewMap(source.Origin), source.Bounds
	var centres geo.Line
	for _, feature := range source.Features {
		middle := feature.Geometry.Bound().Center()
		if at := chart.Project(geo.LatLon{Lat: middle.Lat(), Lon: middle.Lon()}); box.Contains(at) {
			centres = append(centres, at)
		}
	}
	if len(centres) > 0 {
		const least = 2000 // metres
		if mapped := centres.Bounds(); min(mapped.Size().X, mapped.Size().Y) > least {
			box = mapped
		}
	}
	size := r2.Vec{X: math.Floor(min(box.Size().X, most)/100) * 100, Y: math.Floor(min(box.Size().Y, most)/100) * 100}
	return Ground{Center: chart.Unproject(box.Center()), Size: size, Files: files}, nil
}

// New returns a scenario with a friendly side and an opposing one, and no units.
func New(name string, g Ground) *Document {
	side := func(name string, force cgf.Force) *tree.Node {
		return tree.Block(pair("name", tree.Text(name)), pair("force", tree.Text(force.String())))
	}
	d := newDocument("", tree.File{Root: tree.Block(
		pair("format", tree.Text(strconv.Itoa(scenario.Format))),
		pair("name", tree.Name(cmp.Or(name, "Untitled"))),
		pair("seed", tree.Text("1")),
		pair("duration", tree.Text("30m")),
		pair("terrain", g.entry()),
		pair("sides", tree.List(side("Blue", cgf.Friendly), side("Red", cgf.Opposing))),
	)})
	return d
}

func (g Ground) entry() *tree.Node {
	if len(g.Files) == 0 {
		flag := func(on bool) *tree.Node {
			if on {
				return tree.Text("true")
			}
			return nil
		}
		return tree.Block(pair("generate", tree.Map(
			pair("center", position(g.Center, nil)), pair("size", tree.Text(strconv.FormatFloat(g.Size.X/1000, 'f', -1, 64)+"km")),
			pair("seed", tree.Text(strconv.FormatUint(g.Seed, 10))), pair("flat", flag(g.Flat)), pair("coast", flag(g.Coast)),
		)))
	}

	files := func(paths []string) *tree.Node {
		if len(paths) == 0 {
			return nil
		}
		items := make([]*tree.Node, len(paths))
		for i, path := range paths {
			if absolute, err := filepath.Abs(path); err == nil {
				path = absolute
			}
			items[i] = tree.Text(filepath.ToSlash(path))
		}
		return tree.List(items...)
	}
	request := format.Sort(g.Files)
	var features []string
	for _, layer := range request.Features {
		features = append(features, layer.Path)
	}
	chart, half := geo.NewMap(g.Center), r2.Scale(0.5, g.Size)
	corners := Outline(scenario.Line, []geo.LatLon{chart.Unproject(r2.Scale(-1, half)), chart.Unproject(half)})
	return tree.Block(pair("elevation", files(request.Elevation)), pair("area", corners), pair("features", files(features)))
}
