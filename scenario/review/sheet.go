package review

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html/template"
	"image/jpeg"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/terrain/render"
)

const (
	sheetPixels = 2000 // across the picture of the ground
	sheetAspect = 1.6
	mostLabels  = 60 // of units
)

// sheet is the ground under the attempts of one recording.
type sheet struct {
	render.View
	ID      string
	Picture template.URL // empty if the terrain is lost
	Grid    []gridLine
}

func newSheet(id string, ground *terrain.Terrain, debriefs []*debrief) (*sheet, error) {
	s := &sheet{ID: id, View: render.Fit(battlefield(debriefs), sheetPixels)}
	s.drawGrid(debriefs[0].file.Map)
	if ground == nil {
		return s, nil
	}
	var picture bytes.Buffer
	err := jpeg.Encode(&picture, render.Map(ground, s.View), &jpeg.Options{Quality: 82})
	s.Picture = template.URL("data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(picture.Bytes()))
	return s, err
}

// gridLine is a line of the MGRS grid, labelled with its kilometres at the sheet's edge.
type gridLine struct {
	Points string
	Label  label
}

// drawGrid draws the grid of the zone in the middle of the sheet.
func (s *sheet) drawGrid(ground *geo.Map) {
	utm := ground.Unproject(s.Bounds.Center()).UTM()
	zone := geo.CRS{Zone: utm.Zone, South: utm.Band < 'N'}
	var corners geo.Line
	for _, corner := range s.Bounds.Vertices() {
		corners = append(corners, zone.Project(ground.Unproject(corner)))
	}
	box := corners.Bounds()
	spacing := 1000 * roundStep(box.Size().X/1000/16)
	add := func(metres float64, from, to r2.Vec, edge geo.Line) {
		from, to = ground.Project(zone.Unproject(from)), ground.Project(zone.Unproject(to))
		line := gridLine{Points: s.points(geo.Line{from, to})}
		if share, ok := geo.Crossing(from, to, edge[0], edge[1]); ok {
			line.Label.X, line.Label.Y = s.place(geo.Lerp(from, to, share))
			line.Label.Text = fmt.Sprintf("%02d", int(metres/1000)%100)
		}
		s.Grid = append(s.Grid, line)
	}
	northWest := r2.Vec{X: s.Bounds.Min.X, Y: s.Bounds.Max.Y}
	for x := math.Ceil(box.Min.X/spacing) * spacing; x < box.Max.X; x += spacing {
		add(x, r2.Vec{X: x, Y: box.Min.Y - spacing}, r2.Vec{X: x, Y: box.Max.Y + spacing}, geo.Line{northWest, s.Bounds.Max})
	}
	for y := math.Ceil(box.Min.Y/spacing) * spacing; y < box.Max.Y; y += spacing {
		add(y, r2.Vec{X: box.Min.X - spacing, Y: y}, r2.Vec{X: box.Max.X + spacing, Y: y}, geo.Line{northWest, s.Bounds.Min})
	}
}

// battlefield returns a box around the tracks and graphics, in the shape of the sheet.
func battlefield(debriefs []*debrief) r2.Box {
	var corners geo.Line
	for _, d := range debriefs {
		for _, m := range d.movers {
			if len(m.path) > 0 {
				box := trace(m.path).Bounds()
				corners = append(corners, box.Min, box.Max)
			}
		}
		for _, g := range d.file.Graphics {
			corners = append(corners, g.Points...)
		}
	}
	if len(corners) == 0 {
		corners = geo.Line{{}}
	}
	box := corners.Bounds()
	width := max(box.Size().X*1.16, box.Size().Y*1.14*sheetAspect, 1500)
	half := r2.Vec{X: width / 2, Y: width / sheetAspect / 2}
	return r2.Box{Min: r2.Sub(box.Center(), half), Max: r2.Add(box.Center(), half)}
}

func trace(path []waypoint) (line geo.Line) {
	for _, p := range path {
		line = append(line, p.at)
	}
	return line
}

// overlay is what one attempt draws on its sheet, in the sheet's pixels. Times are in seconds.
type overlay struct {
	*sheet
	End            float64
	MetresPerPixel float64
	Centre         string // MGRS
	Shapes         []shape
	Tracks         []track
	Kills          []blow
	Shots          []blow
	Sides          []label
	Crowded        bool
	Note           string
}

type shape struct {
	Class, Points string
	Label         label
}

type track struct {
	Class, Name, Label string
	Points, Times      string
	X, Y               float64 // at its end
	Gone               bool    // it was destroyed or left before the end
}

// blow is a round's flight, which begins where it ends if the shooter is not known.
type blow struct {
	Time           float64
	X1, Y1, X2, Y2 float64
	Class          string // of the shooter
	Victim         string `json:",omitempty"` // class
	Text           string `json:",omitempty"`
	Destroyed      bool   `json:",omitempty"`
}

func (s *sheet) place(p r2.Vec) (x, y float64) {
	x, y = s.Pixel(p)
	return tenths(x), tenths(y)
}

func (s *sheet) points(line []r2.Vec) string {
	var points []string
	for _, p := range line {
		x, y := s.place(p)
		points = append(points, fmt.Sprintf("%g,%g", x, y))
	}
	return strings.Join(points, " ")
}

func (d *debrief) overlay(s *sheet) overlay {
	o := overlay{sheet: s, End: d.end.Seconds(), MetresPerPixel: s.Bounds.Size().X / float64(s.Width), Centre: grid(d.file.Map, s.Bounds.Center()),
		Crowded: len(d.movers) > mostSingles/2, Shots: []blow{}}
	for side, sum := range d.sideTotals() {
		if sum.start > 0 {
			o.Sides = append(o.Sides, label{Text: d.sideName(side), Class: d.colour(side)})
		}
	}
	d.drawShapes(&o)
	d.drawTracks(&o)
	for i := range d.shots.items {
		o.Shots = append(o.Shots, d.flight(s, &d.shots.items[i]))
	}
	stride := len(d.kills)/(mostRows+1) + 1
	for i := 0; i < len(d.kills); i += stride {
		e := &d.kills[i]
		b := d.flight(s, e)
		b.Victim, b.Text, b.Destroyed = d.colour(d.member(e.Target).side), d.clock(e.Tick)+" "+d.describe(e), e.Damage == cgf.Destroyed
		o.Kills = append(o.Kills, b)
	}

	var notes []string
	if d.grouped {
		notes = append(notes, "A track follows the middle of a unit.")
	}
	if d.hidden > 0 {
		notes = append(notes, count(d.hidden, "entity is", "entities are")+" left off.")
	}
	if stride > 1 {
		notes = append(notes, fmt.Sprintf("One kill in %d is drawn.", stride))
	}
	if d.shots.skip > 0 {
		notes = append(notes, "One shot in "+number(1<<d.shots.skip)+" is drawn.")
	}
	o.Note = strings.Join(notes, " ")
	return o
}

func (d *debrief) flight(s *sheet, e *cgf.Event) blow {
	b := blow{Time: d.seconds(e.Tick), Class: d.colour(d.member(e.Entity).side)}
	b.X2, b.Y2 = s.place(geo.Flat(e.At))
	b.X1, b.Y1 = b.X2, b.Y2
	if _, known := recording.Range(e); known {
		b.X1, b.Y1 = s.place(geo.Flat(e.From))
	}
	return b
}

func (d *debrief) drawShapes(o *overlay) {
	add := func(class, name string, points []r2.Vec, closed bool) {
		at := slices.MaxFunc(points, func(a, b r2.Vec) int { return int(math.Round(a.Y - b.Y)) })
		if closed {
			at.X, points = geo.Area(points).Center().X, append(slices.Clone(points), points[0])
		}
		if len(d.file.Graphics) > mostLabels {
			name = ""
		}
		x, y := o.place(at)
		o.Shapes = append(o.Shapes, shape{class, o.points(points), label{X: x, Y: y, Text: name}})
	}
	for _, g := range d.file.Graphics[:min(len(d.file.Graphics), mostRows)] {
		add(string(g.Shape), g.Name, g.Points, g.Shape != recording.Line)
	}
	for _, obstacle := range d.obstacle[:min(len(d.obstacle), mostRows)] {
		name := obstacle.Name
		if slices.ContainsFunc(d.file.Graphics, func(g recording.Graphic) bool { return g.Name == name }) {
			name = ""
		}
		for _, part := range obstacle.Parts {
			if len(part) > 0 {
				add("obstacle", name, part, true)
				name = ""
			}
		}
	}
}

func (d *debrief) drawTracks(o *overlay) {
	// Of each unit, the mover that lasts longest carries the name.
	bearers := map[cgf.UnitID]*mover{}
	for _, m := range d.movers {
		if b := bearers[m.unit]; len(m.path) > 0 && (b == nil || m.path[len(m.path)-1].time > b.path[len(b.path)-1].time) {
			bearers[m.unit] = m
		}
	}
	// Where names collide the first is shown, so superiors go first.
	movers := slices.Clone(d.movers)
	slices.SortStableFunc(movers, func(a, b *mover) int { return d.depth(a.unit) - d.depth(b.unit) })
	for _, m := range movers {
		if len(m.path) == 0 {
			continue
		}
		path := simplify(m.path, o.MetresPerPixel*float64(1+len(d.movers)/mostSingles))
		var times []string
		for _, p := range path {
			times = append(times, decimal(p.time.Seconds(), 1))
		}
		last := path[len(path)-1]
		t := track{Class: d.colour(m.side), Name: m.name, Points: o.points(trace(path)), Times: strings.Join(times, " "), Gone: last.time < d.end}
		t.X, t.Y = o.place(last.at)
		if bearers[m.unit] == m && len(bearers) <= mostLabels {
			t.Label = d.unitName(m.unit)
		}
		o.Tracks = append(o.Tracks, t)
	}
}
