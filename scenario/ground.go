package scenario

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/paulmach/orb"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/cgf/strict"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/format"
	"github.com/opfor/opfor/terrain/generate"
	"github.com/opfor/opfor/terrain/geo"
)

// usualMargin is the metres of play area round a scenario's positions.
const usualMargin = 5000

// extent is the box round some points.
type extent struct {
	box   r2.Box
	begun bool
}

func (e *extent) add(p r2.Vec) {
	if !somewhere(p) {
		return
	}
	if !e.begun {
		e.box, e.begun = r2.Box{Min: p, Max: p}, true
	}
	e.box = geo.Line{e.box.Min, e.box.Max, p}.Bounds()
}

// chooseOrigin returns the middle of the map: the centre of generated ground, or else of the scenario's positions.
func (l *loader) chooseOrigin(d *Document) geo.LatLon {
	covered := func(p geo.LatLon) bool {
		_, _, err := format.Load(format.Request{Elevation: l.paths(d.Terrain.Elevation), Origin: p, Bounds: r2.NewBox(-100, -100, 100, 100)})
		return err == nil
	}
	var positions []geo.LatLon
	gather := func(texts ...strict.Text) {
		for _, text := range texts {
			if text.Line == 0 {
				continue
			}
			if p, err := geo.Parse(text.Value); err == nil {
				positions = append(positions, p)
			}
		}
	}
	if g := d.Terrain.Generate; g != nil && g.Center.Line > 0 {
		gather(g.Center)
		for _, graphic := range d.Graphics {
			if KeyOf(graphic.Name) == KeyOf(g.Center.Value) {
				gather(graphic.Point)
			}
		}
		if len(positions) > 0 {
			return positions[0]
		}
	}
	if gather(d.Terrain.Area...); len(positions) > 0 {
		return middle(positions, covered)
	}
	for _, graphic := range d.Graphics {
		gather(graphic.Point)
		gather(graphic.Path...)
		gather(graphic.Area...)
	}
	var walk func([]UnitEntry)
	walk = func(units []UnitEntry) {
		for i := range units {
			gather(units[i].At)
			walk(units[i].Units)
		}
	}
	for _, side := range d.Sides {
		walk(side.Units)
	}
	return middle(positions, covered)
}

// middle returns the centre of the box round some positions, leaving out any that are mistyped onto another continent. Where it
// is not plain which those are, covered tells whether there is elevation data at one.
func middle(positions []geo.LatLon, covered func(geo.LatLon) bool) geo.LatLon {
	if len(positions) == 0 {
		return geo.LatLon{}
	}
	sorted := slices.SortedFunc(slices.Values(positions), func(a, b geo.LatLon) int { return cmp.Compare(a.Lat, b.Lat) })
	typical := sorted[len(sorted)/2]
	remote := func(p geo.LatLon) bool { return separation(p, typical) > 2*farthest }
	if i := slices.IndexFunc(positions, remote); i >= 0 && !covered(typical) && covered(positions[i]) {
		typical = positions[i]
	}
	chart := geo.NewMap(typical)
	var all extent
	for _, p := range positions {
		if !remote(p) {
			all.add(chart.Project(p))
		}
	}
	return chart.Unproject(all.box.Center())
}

func (l *loader) paths(names []strict.Text) (paths []string) {
	for _, name := range names {
		paths = append(paths, OnDisk(l.Folder, name.Value))
	}
	return paths
}

// groundPlan is all that it takes to load a scenario's ground.
type groundPlan struct {
	request format.Request
	options *generate.Options // nil if the ground comes from files
	whole   bool              // the play area is all of the generated country
	loose   bool              // the play area follows the scenario's positions
	drawn   []terrain.Feature

	files []strict.Text // each path, with its line
	line  int           // for any other fault
}

// planGround checks the terrain's entry. It returns nil if that is too wrong to try.
func (l *loader) planGround(e *TerrainEntry) *groundPlan {
	before := len(l.problems)
	line := e.Line()
	if line > 0 && given(e.Origin, "elevation", "generate") != 1 {
		l.reportf(line, "terrain: give either elevation files or generate")
	}
	request := format.Request{Elevation: l.paths(e.Elevation), Origin: l.places.chart.Origin(), Bounds: l.playArea(e)}
	var files []strict.Text // each path, with its line
	for i, path := range request.Elevation {
		files = append(files, strict.Text{Value: path, Line: e.Elevation[i].Line})
	}
	var options *generate.Options
	if e.Generate != nil {
		options, line = l.country(e.Generate, request.Bounds), e.LineOf("generate")
	} else if len(request.Elevation) > 0 {
		line = e.LineOf("elevation")
	}
	whole := options != nil && e.Generate.Has("size") && given(e.Origin, "area", "margin") == 0
	sound := len(l.problems) == before && (options != nil || len(request.Elevation) > 0)

	var drawn []terrain.Feature
	for i := range e.Features {
		if f := &e.Features[i]; f.File == "" {
			drawn = append(drawn, l.draw(f)...)
		} else if given(f.Origin, "name", "point", "line", "area", "class", "bridge", "ford", "width", "height") > 0 {
			l.reportf(f.Line(), "%s: a file of features takes only a kind", f.File)
		} else {
			request.Features = append(request.Features, format.Layer{Path: OnDisk(l.Folder, f.File), Kind: f.Kind})
			files = append(files, strict.Text{Value: OnDisk(l.Folder, f.File), Line: f.Line()})
		}
	}
	if !sound {
		return nil
	}
	return &groundPlan{request: request, options: options, whole: whole, loose: len(e.Area) == 0, drawn: drawn, files: files, line: line}
}

// raise makes the ground from what fetch returned, and reports what is wrong with it.
func (l *loader) raise(plan *groundPlan, source terrain.Source, err error) (ground *terrain.Terrain) {
	if err == nil {
		source.Features = slices.Concat(source.Features, plan.drawn)
		ground, err = terrain.New(source)
	}
	l.blame(err, plan.files, plan.line)
	return ground
}

// blame reports what is wrong with the terrain. An error about a file starts with its path, and goes at the line that names it.
func (l *loader) blame(err error, files []strict.Text, line int) {
	var faults problem.List
	faults.Include(err, l.file, line)
	for _, fault := range faults {
		longest := 0
		for _, file := range files {
			if strings.HasPrefix(fault.Message, file.Value) && len(file.Value) > longest {
				fault.Line, longest = file.Line, len(file.Value)
			}
		}
		l.problems = append(l.problems, fault)
	}
	if errors.Is(err, format.ErrNoData) {
		if i := slices.IndexFunc(l.drafts, func(d draft) bool { return d.atLine > 0 }); i >= 0 {
			l.reportf(l.drafts[i].atLine, "%s: it is off the elevation data, as is the whole play area", l.Units[i].Name)
		}
	}
}

// fetch reads the files, and generates the country if there are options for one. The play area may be the whole of that.
func (l *loader) fetch(plan *groundPlan) (source terrain.Source, err error) {
	request, options := plan.request, plan.options
	if options == nil {
		source, l.Notes, err = format.Load(request)
		return source, err
	}
	if source, err = generate.Country(*options); err != nil {
		return source, err
	}
	if !plan.whole {
		source.Bounds = request.Bounds
	}
	if len(request.Features) > 0 {
		request.Bounds = source.Bounds
		var files terrain.Source
		files, l.Notes, err = format.Load(request)
		source.Features = append(source.Features, files.Features...)
	}
	return source, err
}

// playArea returns the area that is given, or else one round every position. It is zero for a scenario with no positions.
func (l *loader) playArea(e *TerrainEntry) r2.Box {
	margin := float64(usualMargin)
	held := l.extent
	if len(e.Area) > 0 {
		margin, held = 0, extent{}
		for _, text := range e.Area {
			for _, p := range l.place("terrain: area", text).Points {
				held.add(p)
			}
		}
	}
	assign(&margin, (*float64)(e.Margin))
	if !held.begun {
		return r2.Box{}
	}
	box := r2.NewBox(held.box.Min.X-margin, held.box.Min.Y-margin, held.box.Max.X+margin, held.box.Max.Y+margin)
	if size := box.Size(); min(size.X, size.Y) < 100 && (len(e.Area) > 0 || e.Generate == nil) {
		l.reportf(e.LineOf("area"), "terrain: the play area is under 100 m across; give two opposite corners, or a wider margin")
	}
	return box
}

func (l *loader) country(e *GenerateEntry, play r2.Box) *generate.Options {
	options := &generate.Options{Center: l.places.chart.Origin(), Size: float64(e.Size), Seed: e.Seed, Flat: e.Flat, Coast: e.Coast}
	if e.Center.Line > 0 {
		if center := l.place("terrain: center", e.Center); center.Shape != Point {
			l.reportf(e.Center.Line, "terrain: center must be a point, and %s is not", center.Name)
		}
	}
	if e.Size == 0 {
		options.Size = max(2*max(-play.Min.X, -play.Min.Y, play.Max.X, play.Max.Y), usualMargin)
	}
	return options
}

// draw returns a feature of the scenario's own, or none if it is wrong.
func (l *loader) draw(e *FeatureEntry) []terrain.Feature {
	subject := cmp.Or(e.Name, "features")
	if !e.Has("kind") {
		l.reportf(e.Line(), "%s: give a file, or a kind with its point, line or area", subject)
		return nil
	}
	outline := l.outline(subject, e.Origin, &e.Outline)
	if e.Kind == nil || !somewhere(outline.Points[0]) {
		return nil
	}
	if road := *e.Kind == terrain.KindRoad; road && outline.Shape != Line {
		l.reportf(e.Line(), "%s: a road is a line", subject)
		return nil
	} else if !road && given(e.Origin, "class", "bridge", "ford") > 0 {
		l.reportf(e.Line(), "%s: class, bridge and ford are for a road", subject)
	}
	feature := terrain.Feature{
		Kind: *e.Kind, Class: terrain.Minor, Bridge: e.Bridge, Ford: e.Ford, Name: e.Name, Width: float64(e.Width), Height: float64(e.Height),
	}
	assign(&feature.Class, e.Class)
	var points orb.LineString
	for _, p := range outline.Points {
		position := l.places.chart.Unproject(p)
		points = append(points, orb.Point{position.Lon, position.Lat})
	}
	switch outline.Shape {
	case Point:
		feature.Geometry = points[0]
	case Line:
		feature.Geometry = points
	case Area:
		feature.Geometry = orb.Polygon{orb.Ring(append(points, points[0]))}
	}
	return []terrain.Feature{feature}
}
