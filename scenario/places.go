package scenario

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/cgf/strict"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

// Graphic is a point, line or area on the map.
type Graphic struct {
	Name   string // empty for one written out where it is used
	Shape  Shape
	Points geo.Line
	Provenance
}

// Shape says how a graphic's points join.
type Shape string

// The shapes.
const (
	Point Shape = "point"
	Line  Shape = "line"
	Area  Shape = "area"
)

var (
	fewestPoints = map[Shape]int{Point: 1, Line: 2, Area: 3}
	articled     = map[Shape]string{Point: "a point", Line: "a line", Area: "an area"}
)

func (g Graphic) value() behavior.Value {
	switch g.Shape {
	case Point:
		return behavior.PointValue(g.Name, g.Points[0])
	case Line:
		return behavior.LineValue(g.Name, g.Points)
	case Area:
		return behavior.AreaValue(g.Name, geo.Area(g.Points))
	}
	return behavior.Value{}
}

// nowhere stands for a position that has been reported as wrong. Checks pass over it.
var nowhere = r2.Vec{X: math.NaN(), Y: math.NaN()}

func somewhere(p r2.Vec) bool { return !math.IsNaN(p.X) }

// KeyOf gives a name one spelling, whatever its letter case, spacing and Unicode form.
func KeyOf(name string) string {
	key := strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(name))), " ")
	return strings.ReplaceAll(strings.ReplaceAll(key, " /", "/"), "/ ", "/")
}

// gazetteer finds places by name or by coordinates.
type gazetteer struct {
	chart    *geo.Map
	graphics map[string]Graphic // by key
}

// farthest is how many metres from the middle of the map a position may be.
const farthest = terrain.MaxSize / 2

// separation returns the straight distance between two positions, which unlike the map holds on the far side of the earth.
func separation(a, b geo.LatLon) float64 {
	from, to := a.ECEF(0), b.ECEF(0)
	return math.Hypot(math.Hypot(from.X-to.X, from.Y-to.Y), from.Z-to.Z)
}

func swapped(p geo.LatLon) geo.LatLon { return geo.LatLon{Lat: p.Lon, Lon: p.Lat} }

const swappedHint = "; latitude and longitude seem swapped: latitude comes first"

func (g *gazetteer) find(text string, hint bool) (Graphic, error) {
	if len(g.graphics) > 0 {
		if graphic, ok := g.graphics[KeyOf(text)]; ok {
			return graphic, nil
		}
	}
	position, err := geo.Parse(text)
	if err != nil {
		return Graphic{}, g.unknown(text, err, hint)
	}
	if away := separation(position, g.chart.Origin()); away > farthest {
		advice := ""
		if separation(swapped(position), g.chart.Origin()) <= farthest {
			advice = swappedHint
		}
		return Graphic{}, fmt.Errorf("%q is %.0f km from the rest of the scenario%s", text, away/1000, advice)
	}
	return Graphic{Shape: Point, Points: geo.Line{g.chart.Project(position)}}, nil
}

// unknown explains a text that is neither a graphic nor a position, as whichever it looks like.
func (g *gazetteer) unknown(text string, notPosition error, hint bool) error {
	var names []string
	if hint {
		for _, graphic := range g.graphics {
			names = append(names, graphic.Name)
		}
	}
	suggestion := problem.Suggest(text, names)
	digits := 0
	for _, r := range text {
		if unicode.IsDigit(r) {
			digits++
		}
	}
	switch {
	case suggestion == "" && strings.Trim(text, "+-.0123456789") == "" && digits > 0:
		return fmt.Errorf("%s is only half of a position; between brackets or braces, put each position in quotes", text)
	case suggestion == "" && digits >= 4:
		return notPosition
	}
	return fmt.Errorf("no graphic %q%s", text, suggestion)
}

// findPlace is gazetteer.find for a place that the play area must hold.
func (l *loader) findPlace(text string) (Graphic, error) {
	graphic, err := l.places.find(text, l.hinting())
	if err != nil {
		l.hints++
	} else if graphic.Name == "" {
		l.extent.add(graphic.Points[0])
	}
	return graphic, err
}

// place returns what a text gives, or reports it and returns a point that is nowhere.
func (l *loader) place(subject string, text strict.Text) Graphic {
	graphic, err := l.findPlace(text.Value)
	if err != nil {
		l.reportf(text.Line, "%s: %v", subject, err)
		return Graphic{Shape: Point, Points: geo.Line{nowhere}}
	}
	return graphic
}

// point returns a position, or the middle of a graphic.
func (l *loader) point(subject string, text strict.Text) r2.Vec {
	value := l.place(subject, text).value()
	return value.Point()
}

// figure returns a line or an area, given as the name of one or as a list of points.
func (l *loader) figure(subject string, line int, shape Shape, texts []strict.Text) Graphic {
	figure := Graphic{Shape: shape}
	for _, text := range texts {
		part := l.place(subject, text)
		if len(texts) == 1 && part.Shape == shape {
			return part
		}
		if alone := len(texts) == 1 && part.Name != ""; somewhere(part.Points[0]) && (alone || part.Shape == Area) {
			l.reportf(text.Line, "%s: %s is %s, and cannot make %s", subject, part.Name, articled[part.Shape], articled[shape])
			part.Points = geo.Line{nowhere}
		}
		figure.Points, l.points = append(figure.Points, part.Points...), l.points+len(part.Points)
		if len(figure.Points) > MaxPoints || l.points > MaxPointsInAll {
			l.reportf(line, "%s: past the limit of %d points in a line or an area, or %d in all", subject, MaxPoints, MaxPointsInAll)
			figure.Points = geo.Line{nowhere}
			break
		}
	}
	figure.Points = slices.Compact(figure.Points)
	if last := len(figure.Points) - 1; shape == Area && last > 0 && figure.Points[0] == figure.Points[last] {
		figure.Points = figure.Points[:last]
	}
	sound := !slices.ContainsFunc(figure.Points, func(p r2.Vec) bool { return !somewhere(p) })
	if sound && len(figure.Points) >= fewestPoints[shape] {
		return figure
	}
	if sound {
		l.reportf(line, "%s: %s needs at least %d different points", subject, articled[shape], fewestPoints[shape])
	}
	figure.Points = slices.Repeat(geo.Line{nowhere}, fewestPoints[shape])
	return figure
}

// The limits on lines and areas.
const (
	MaxPoints      = 2000
	MaxPointsInAll = 2_000_000
)

// given counts which of some keys an entry has.
func given(entry strict.Origin, keys ...string) (count int) {
	for _, key := range keys {
		if entry.Has(key) {
			count++
		}
	}
	return count
}

func (l *loader) outline(subject string, entry strict.Origin, o *Outline) Graphic {
	switch {
	case given(entry, "point", "line", "area") != 1:
		l.reportf(entry.Line(), "%s: give one of point, line and area", subject)
	case entry.Has("line"):
		return l.figure(subject, entry.LineOf("line"), Line, o.Path)
	case entry.Has("area"):
		return l.figure(subject, entry.LineOf("area"), Area, o.Area)
	case o.Point.Line > 0:
		return Graphic{Shape: Point, Points: geo.Line{l.point(subject, o.Point)}}
	}
	return Graphic{Shape: Area, Points: geo.Line{nowhere, nowhere, nowhere}}
}

func (l *loader) readGraphics(entries []GraphicEntry) {
	l.places.graphics = make(map[string]Graphic, len(entries))
	l.Graphics = make([]Graphic, len(entries))
	names := l.register("graphic")
	// Points come first, so that lines and areas can be made of any of them.
	for _, points := range []bool{true, false} {
		for i := range entries {
			e := &entries[i]
			if (e.Point.Line > 0) != points {
				continue
			}
			l.Graphics[i] = l.outline(e.Name, e.Origin, &e.Outline)
			l.Graphics[i].Provenance = e.Provenance
			if l.Graphics[i].Name = e.Name; names.add(e.Name, e.Line()) {
				l.places.graphics[KeyOf(e.Name)] = l.Graphics[i]
			}
		}
	}
}

// register refuses a name that is taken.
type register struct {
	loader *loader
	kind   string
	lines  map[string]int // by key
}

func (l *loader) register(kind string) register { return register{l, kind, map[string]int{}} }

func (r register) add(name string, line int) bool {
	key := KeyOf(name)
	if first, taken := r.lines[key]; taken && key != "" {
		r.loader.reportf(line, "%s: the %s at line %d has the same name; give each its own", name, r.kind, first)
		return false
	}
	r.lines[key] = line
	return true
}
