package edit

import (
	"cmp"
	"errors"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/edit/tree"
	"github.com/opfor/opfor/terrain/geo"
)

// ErrNothingToPaste is for text that is no part of a scenario.
var ErrNothingToPaste = errors.New("the clipboard holds no units, graphics or rules")

// Copy returns things as a piece of a scenario, in YAML. It is empty if there are none.
func (d *Document) Copy(paths ...tree.Path) string {
	p := d.outline()
	things := p.things(paths)
	if len(things) == 0 {
		return ""
	}
	source := d.current().Edit(ranks)
	for _, t := range things {
		if t.Kind == Unit {
			d.release(source, t.Path)
			p.pin(source, t)
		}
	}
	source.File()
	piece := tree.File{Root: tree.Block(pair("format", tree.Text("1")))}.Edit(ranks)
	for _, t := range things {
		list := t.Path.Parent()
		if t.Kind == Unit {
			side := p.sides[t.Side]
			if list = Sides.Named(side.Name, 0).Key("units"); piece.At(list.Parent()) == nil {
				piece.Append(Sides, tree.Block(pair("name", tree.Name(side.Name)), pair("force", tree.Text(p.Sides[t.Side].Force.String()))))
			}
		}
		piece.Append(list, source.At(t.Path).Copy())
	}
	// It may be pasted in another folder.
	for _, r := range references(piece.File().Root, nil) {
		if r.kind == fileName {
			piece.Set(r.path, tree.Text(scenario.OnDisk(d.current().folder, r.text)))
		}
	}
	return piece.File().Text()
}

// Placement says where pasted things go.
type Placement struct {
	// Parent takes the units, if they are all of one side. Otherwise each goes to the side of its own side's name.
	Parent tree.Path
	// At is where the middle of the things goes. Without it, they go a little to the south-east of where they were.
	At *geo.LatLon
}

// Paste adds the things in a piece of a scenario, and returns their paths. Among themselves they keep their mentions of one another.
func (d *Document) Paste(text string, to Placement) (paths []tree.Path, err error) {
	piece, err := tree.Parse("clipboard", []byte(text))
	if err != nil {
		return nil, ErrNothingToPaste
	}
	if to.Parent != "" && (len(piece.Root.At(Sides).Items()) != 1 || !d.Has(to.Parent)) {
		to.Parent = ""
	}
	root := d.adapt(piece, to)
	d.change(func(e *tree.Editor) {
		for kind := Graphic; kind <= Objective; kind++ {
			root.At(Lists[kind]).Each(Lists[kind], func(path tree.Path, n *tree.Node) {
				e.Append(Lists[kind], n.Copy())
				paths = append(paths, path)
			})
		}
		added, equipment := names{}, d.known().Catalog
		root.At(Sides).Each(Sides, func(side tree.Path, n *tree.Node) {
			parent := d.destination(side, to)
			n.Get("units").Each(parent.Key("units"), func(path tree.Path, unit *tree.Node) {
				if d.Root().At(parent) != nil || parent == to.Parent {
					e.Append(path.Parent(), unit.Copy())
				}
				added.gather(unit, equipment)
				paths = append(paths, path)
			})
			if e.At(parent) == nil && parent != to.Parent {
				e.Append(Sides, n.Copy())
				paths = append(paths, parent)
			}
		})
		d.keepMentions(e, nil, added)
	})
	if len(paths) == 0 {
		return nil, ErrNothingToPaste
	}
	return paths, nil
}

// destination returns where the units of a pasted side go.
func (d *Document) destination(side tree.Path, to Placement) tree.Path {
	if to.Parent != "" {
		return to.Parent
	}
	return Sides.Named(side.Last(), 0)
}

// adapt gives a piece its new positions, paths and names.
func (d *Document) adapt(piece tree.File, to Placement) *tree.Node {
	type oldName struct {
		kind referent
		key  string
	}
	renamed := map[oldName]string{}
	newNames := map[tree.Path]string{} // by index, since renaming changes the paths that go by name
	rename := func(list tree.Path, taken names, mentions ...referent) {
		for i, item := range piece.Root.At(list).Items() {
			if old := item.Get("name").String(); old != "" {
				name := taken.claim(old)
				newNames[list.Index(i)] = name
				for _, kind := range mentions {
					renamed[oldName{kind, scenario.KeyOf(old)}] = name
				}
			}
		}
	}
	for kind, mentions := range map[Kind][]referent{Graphic: {placeName}, Obstacle: nil, Feature: nil, Trigger: {triggerName}, Objective: nil} {
		rename(Lists[kind], namesIn(d.Root().At(Lists[kind])), mentions...)
	}
	piece.Root.At(Sides).Each(Sides, func(side tree.Path, _ *tree.Node) {
		taken := names{}
		if parent := d.destination(side, to); d.Has(parent) {
			taken = d.namesBelow(parent)
		}
		rename(side.Key("units"), taken, unitName, groupName)
	})

	e := piece.Edit(ranks)
	var own []reference // the positions of the things themselves, not those in their orders
	var positions []geo.LatLon
	for _, r := range references(piece.Root, d.known()) {
		name, known := renamed[oldName{r.kind, scenario.KeyOf(r.text)}]
		key := r.path.Parent()
		if key == r.path.Owner() {
			key = r.path
		}
		switch {
		case known:
			e.Set(r.path, tree.Name(name))
		case r.kind == fileName:
			e.Set(r.path, tree.Text(d.PathTo(r.text)))
		case r.kind == placeName && key.Parent() == r.path.Owner() && key.Parent() != "":
			at, err := geo.Parse(r.text)
			if err != nil {
				value, unknown := d.known().Place(r.text)
				if unknown != nil || len(d.known().place(r.text)) == 0 || len(value.Points) > 1 && key.Last() != "at" {
					continue
				}
				at = d.known().Chart.Unproject(value.Point())
			}
			own, positions = append(own, r), append(positions, at)
		}
	}
	if len(own) > 0 {
		chart := geo.NewMap(positions[0])
		points := make(geo.Line, len(positions))
		for i, at := range positions {
			points[i] = chart.Project(at)
		}
		const aside = 200 // metres
		middle := points.Bounds().Center()
		carry := shift(chart.Unproject(middle), *cmp.Or(to.At, new(chart.Unproject(r2.Add(middle, r2.Vec{X: aside, Y: -aside})))))
		for i, r := range own {
			e.Set(r.path, position(carry(positions[i]), tree.Text(r.text)))
		}
	}
	for path, name := range newNames {
		e.Set(path.Key("name"), tree.Name(name))
	}
	return e.File().Root
}
