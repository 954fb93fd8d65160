package edit

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/edit/tree"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/format"
	"github.com/opfor/opfor/terrain/geo"
)

// Ground says where a new scenario is played.
type Ground struct {
	Center *geo.LatLon // nil for the middle of the files
	Size   r2.Vec      // metres, east to west and north to south; cut to what the files cover

	Files []string // of elevation and features; with none, a square of ground is generated

	Seed        uint64
	Flat, Coast bool
}

// centred returns the ground in the middle of its files. That is the middle of the features, if they map a fair area, since
// they seldom cover all of the elevation.
func (g Ground) centred() (Ground, error) {
	const fair = 2000 // metres
	source, _, err := format.Load(format.Sort(g.Files))
	if err != nil {
		return g, err
	}
	chart, box := geo.NewMap(source.Origin), source.Bounds
	if box == (r2.Box{}) {
		ground, err := terrain.New(terrain.Source{Origin: source.Origin, Grids: source.Grids})
		if err != nil {
			return g, fmt.Errorf("%w; or give the centre of the play area", err)
		}
		box = ground.Bounds()
	}
	var east, north []float64
	for _, feature := range source.Features {
		middle := feature.Geometry.Bound().Center()
		if at := chart.Project(geo.LatLon{Lat: middle.Lat(), Lon: middle.Lon()}); box.Contains(at) {
			east, north = append(east, at.X), append(north, at.Y)
		}
	}
	slices.Sort(east)
	slices.Sort(north)
	// A few roads and rivers run far past the edge of any extract.
	if first, last := len(east)/100, len(east)-1-len(east)/100; last > 0 && min(east[last]-east[first], north[last]-north[first]) > fair {
		box = r2.NewBox(east[first], north[first], east[last], north[last])
	}
	g.Center, g.Size = new(chart.Unproject(box.Center())), r2.Vec{X: min(box.Size().X, g.Size.X), Y: min(box.Size().Y, g.Size.Y)}
	return g, nil
}

// New returns a scenario with a friendly side and an opposing one, and no units. It loads the ground, which may take seconds.
func New(name string, g Ground) (_ *Document, err error) {
	if len(g.Files) > 0 && len(format.Sort(g.Files).Elevation) == 0 {
		return nil, errors.New("none of the files holds heights; add a GeoTIFF, DTED, SRTM or ASCII grid")
	}
	if g.Center == nil {
		if g, err = g.centred(); err != nil {
			return nil, err
		}
	}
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
	var faults []error
	for _, fault := range d.checker.check(d.Location(), d.current().File).Faults {
		faults = append(faults, errors.New(fault.Message))
	}
	if len(faults) > 0 {
		return nil, errors.Join(faults...)
	}
	return d, nil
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
			pair("center", position(*g.Center, nil)), pair("size", tree.Text(strconv.FormatFloat(g.Size.X/1000, 'f', -1, 64)+"km")),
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
	chart, half := geo.NewMap(*g.Center), r2.Scale(0.5, g.Size)
	corners := Outline(scenario.Line, []geo.LatLon{chart.Unproject(r2.Scale(-1, half)), chart.Unproject(half)})
	return tree.Block(pair("elevation", files(request.Elevation)), pair("area", corners), pair("features", files(features)))
}
