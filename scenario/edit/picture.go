package edit

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/edit/tree"
	"github.com/opfor/opfor/terrain/geo"
)

// Picture is what the loader made of one version of a document, whatever its problems.
type Picture struct {
	*scenario.Sketch
	Root     *tree.Node // the version
	Things   []*Thing   // each side followed by its units, then figures, triggers and objectives
	Problems []Problem

	byPath map[tree.Path]*Thing
	sides  []*Thing // by SideID
	units  []*Thing // by UnitID - 1
}

// Kind says what a Thing is.
type Kind uint8

// The kinds of thing. Graphics, obstacles and features are the figures.
const (
	Side Kind = iota
	Unit
	Graphic
	Obstacle
	Feature
	Trigger
	Objective
)

// Lists holds where each kind is written, but for units.
var Lists = map[Kind]tree.Path{Side: Sides, Graphic: Graphics, Obstacle: Obstacles, Feature: Features, Trigger: Triggers, Objective: Objectives}

// KindOf returns the kind of thing that a path names. It is false for any other path.
func KindOf(path tree.Path) (Kind, bool) {
	if path == "" || path.Owner() != path {
		return 0, false
	}
	for kind, list := range Lists {
		if path.Parent() == list {
			return kind, true
		}
	}
	return Unit, path.Within(Sides)
}

// Thing is something in a scenario that can be selected.
type Thing struct {
	Kind   Kind
	Path   tree.Path
	Name   string     // as written
	Entry  *tree.Node // nil for a template's subordinate that has none
	Faulty bool

	// Of sides and units.
	Side      cgf.SideID
	Parent    *Thing
	Children  []*Thing
	Unit      *scenario.Unit
	Templated bool // it comes from its parent's template

	// Of figures, and of units that are on the map. Points is nil if a position is wrong or missing.
	Shape  scenario.Shape
	Points geo.Line
}

// Problem is a mistake in a scenario or one of its files.
type Problem struct {
	problem.Problem
	Own     bool      // it is in the scenario, and not in a script or a catalogue
	Culprit tree.Path // the root for the scenario as a whole
}

// Find returns the thing at a path, or nil.
func (p *Picture) Find(path tree.Path) *Thing { return p.byPath[path] }

// Doctrine returns a doctrine of the library, or a sound script that the scenario uses, or else nil.
func (p *Picture) Doctrine(name string) *behavior.Doctrine {
	for _, doctrine := range p.Doctrines {
		if doctrine.Name == name || scenario.OnDisk("", doctrine.Name) == scenario.OnDisk("", name) {
			return doctrine
		}
	}
	for _, doctrine := range p.Doctrines {
		if problem.Fold(doctrine.Name) == problem.Fold(name) {
			return doctrine
		}
	}
	return nil
}

func draw(file string, content tree.File, sketch func(file, text string) *scenario.Sketch) *Picture {
	p := &Picture{Sketch: sketch(file, content.Text()), Root: content.Root, byPath: map[tree.Path]*Thing{}}
	p.drawForces()
	for kind := Graphic; kind <= Objective; kind++ {
		p.Root.At(Lists[kind]).Each(Lists[kind], func(path tree.Path, entry *tree.Node) {
			if entry.Get("file") == nil {
				p.trace(p.add(&Thing{Kind: kind, Path: path, Name: path.Last(), Entry: entry}))
			}
		})
	}
	p.blame(file, content)
	return p
}

func (p *Picture) add(t *Thing) *Thing {
	p.Things, p.byPath[t.Path] = append(p.Things, t), t
	return t
}

func (p *Picture) drawForces() {
	entries := map[tree.Path]*tree.Node{}
	enter := func(t *Thing) *Thing {
		t.Entry.Get("units").Each(t.Path.Key("units"), func(path tree.Path, entry *tree.Node) { entries[path] = entry })
		return p.add(t)
	}
	next, id := 0, 0
	namesakes := map[tree.Path]int{}
	p.Root.At(Sides).Each(Sides, func(path tree.Path, entry *tree.Node) {
		if id >= len(p.Sides) {
			return
		}
		side := enter(&Thing{Kind: Side, Path: path, Name: path.Last(), Entry: entry, Side: cgf.SideID(id)})
		p.sides = append(p.sides, side)
		for id++; next < len(p.Units) && p.Units[next].Side == side.Side; next++ {
			u, source := &p.Units[next], p.Sources[next]
			t := &Thing{Kind: Unit, Name: source.Name, Side: u.Side, Parent: side, Unit: u, Templated: source.Templated, Shape: scenario.Point}
			if u.Parent != 0 {
				t.Parent = p.units[u.Parent-1]
			}
			first := t.Parent.Path.Key("units").Named(t.Name, 0)
			t.Path = first.Parent().Named(t.Name, namesakes[first])
			namesakes[first]++
			if t.Entry = entries[t.Path]; !math.IsNaN(u.At.X) {
				t.Points = geo.Line{u.At}
			}
			p.units, t.Parent.Children = append(p.units, enter(t)), append(t.Parent.Children, t)
		}
	})
}

var shapes = []scenario.Shape{scenario.Point, scenario.Line, scenario.Area}

// ShapeOf returns the shape of a figure, or nothing if it has none.
func ShapeOf(entry *tree.Node) scenario.Shape {
	for _, shape := range shapes {
		if entry.Get(string(shape)) != nil {
			return shape
		}
	}
	return ""
}

// trace finds a figure's points.
func (p *Picture) trace(t *Thing) {
	if t.Shape = ShapeOf(t.Entry); t.Shape == "" {
		return
	}
	for _, item := range t.Entry.Get(string(t.Shape)).Items() {
		points := p.place(item.String())
		if points == nil {
			t.Points = nil
			return
		}
		t.Points = append(t.Points, points...)
	}
	if last := len(t.Points) - 1; t.Shape == scenario.Area && last > 0 && t.Points[0] == t.Points[last] {
		t.Points = t.Points[:last]
	}
	if t.Shape == scenario.Point && len(t.Points) > 1 {
		t.Points = geo.Line{t.Points.Bounds().Center()}
	}
}

// place returns the points of a position or a graphic, or nil if it is wrong.
func (p *Picture) place(text string) geo.Line {
	value, err := p.Place(text)
	if err != nil || slices.ContainsFunc(value.Points, func(at r2.Vec) bool { return math.IsNaN(at.X) }) {
		return nil
	}
	return value.Points
}

// blame ties each problem to the innermost thing whose lines hold it. One in a script goes to the first thing that names the script.
func (p *Picture) blame(file string, content tree.File) {
	if len(p.Faults) == 0 {
		return
	}
	p.Problems = make([]Problem, len(p.Faults))
	var own []*Problem // in order of line
	for i, fault := range p.Faults {
		if p.Problems[i] = (Problem{Problem: fault, Own: fault.File == file}); p.Problems[i].Own {
			own = append(own, &p.Problems[i])
		}
	}
	culprits := map[*tree.Node]tree.Path{p.Root.At(Terrain): Terrain}
	for _, t := range slices.Backward(p.Things) {
		culprits[t.Entry] = t.Path
	}
	content.Trace(func(n *tree.Node, first, last int) {
		if path, ok := culprits[n]; ok {
			for i := sort.Search(len(own), func(i int) bool { return own[i].Line >= first }); i < len(own) && own[i].Line <= last; i++ {
				if own[i].Culprit == "" {
					own[i].Culprit = path
				}
			}
		}
	})
	users := map[string]tree.Path{}
	if len(own) < len(p.Problems) {
		for _, r := range slices.Backward(references(p.Root, nil)) {
			if r.kind == fileName {
				users[scenario.OnDisk(p.Folder, r.text)] = r.path.Owner()
			}
		}
	}
	for i := range p.Problems {
		fault := &p.Problems[i]
		if !fault.Own {
			fault.Culprit = users[fault.File]
		}
		if t := p.Find(fault.Culprit); t != nil {
			t.Faulty = true
		}
	}
}
