package interchange

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/cgf/strict"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/scenario/edit/tree"
)

// Blank returns a scenario to import into: it has the source's name and date, and a bare plain that fits whatever is put on it.
func (s *Source) Blank() (*edit.Document, error) {
	head := tree.File{Root: tree.Block(
		text("format", fmt.Sprint(scenario.Format)), label("name", s.name), label("description", s.description),
		text("duration", "30m"), text("start", when(!s.start.IsZero(), s.start.Format(time.RFC3339))),
		tree.Pair{Key: "terrain", Value: tree.Block(tree.Pair{Key: "generate", Value: tree.Map(text("flat", "true"))})},
		tree.Pair{Key: "sides", Value: tree.List()},
	)}
	s.guessf("the file has no terrain, so the ground is a bare plain; give the scenario your own")
	return edit.FromText(s.name, []byte(head.Text()))
}

// Into writes the source into a scenario, as one step of undo, and completes the Report. What the scenario has already is
// replaced, but for the keys that the source knows nothing of, such as doctrine. A source can be used only once.
func (s *Source) Into(d *edit.Document, types Table) error {
	sketch := scenario.SketchForces(d.Location(), d.Text())
	if err := s.outfit(sketch.Catalog, types); err != nil {
		return err
	}
	s.pruneHeadings()
	ground := s.survey(d.Root(), sketch.Chart.Origin())
	s.fit(ground)
	before := d.Root()
	d.Together(func() {
		s.rename(d)
		d.Edit(func(e *tree.Editor) {
			w := &writer{Source: s, matches: s.match(d.Root()), editor: e, moved: map[*record]*tree.Node{}}
			w.writeGraphics()
			w.writeSides()
			s.bound(e, ground)
			s.flood(e, ground)
		})
	})
	if len(d.Text()) > strict.MaxBytes && d.Root() != before {
		d.Undo()
		return fmt.Errorf("the scenario would be larger than the limit of %d MB", strict.MaxBytes>>20)
	}
	return nil
}

// Line is a side, a unit or a graphic, for a preview.
type Line struct {
	Depth                int // 0 for a side or a graphic
	Name, Type, Position string
	Unplaced             bool
}

// Preview lists what Into has written: each side followed by its units, and then the graphics.
func (s *Source) Preview() (lines []Line) {
	var walk func(units []*unit, depth int)
	walk = func(units []*unit, depth int) {
		for _, u := range units {
			line := Line{Depth: depth, Name: u.name, Unplaced: u.waits}
			var kinds []string
			for _, h := range u.makeup {
				kinds = append(kinds, when(h.count > 1, fmt.Sprintf("%d × ", h.count))+h.kind)
			}
			if line.Type = strings.Join(kinds, ", "); u.at != nil {
				line.Position = u.at.String()
			}
			lines = append(lines, line)
			walk(u.below, depth+1)
		}
	}
	for _, side := range s.sides {
		lines = append(lines, Line{Name: side.name, Type: side.force.String()})
		walk(side.units, 1)
	}
	for _, g := range s.graphics {
		lines = append(lines, Line{Name: g.name, Type: string(g.shape), Position: g.points[0].String()})
	}
	return lines
}

// pruneHeadings drops the headings that have nothing under them, which a scenario cannot hold.
func (s *Source) pruneHeadings() {
	empty := func(u *unit) bool { return u.heading && len(u.below) == 0 }
	for _, u := range slices.Backward(s.units) {
		if u.below = slices.DeleteFunc(u.below, empty); empty(u) {
			s.dropf("%s: a force with no units", u.name)
		}
	}
	for _, side := range s.sides {
		side.units = slices.DeleteFunc(side.units, empty)
	}
	s.units = slices.DeleteFunc(s.units, empty)
}

// rename gives what the scenario has its names in the source, so that every mention follows.
func (s *Source) rename(d *edit.Document) {
	m := s.match(d.Root())
	wanted := map[*record]string{}
	for u, r := range m.units {
		wanted[r] = u.name
	}
	for g, r := range m.graphics {
		wanted[r] = g.name
	}
	// From the bottom up, since a path has the names of those above.
	for _, r := range slices.Backward(m.all) {
		if name, ok := wanted[r]; ok && name != r.name {
			if _, err := d.Rename(r.path, name); err != nil {
				s.dropf("%s: its new name %q: %v", r.name, name, err)
			}
		}
	}
}

type writer struct {
	*Source
	matches
	editor *tree.Editor
	moved  map[*record]*tree.Node // taken from under their old parents
}

// assign sets keys. One with no value is removed if the pairs are complete, and otherwise left as it is.
func (w *writer) assign(path tree.Path, complete bool, pairs ...tree.Pair) {
	for _, pair := range pairs {
		if pair.Value != nil {
			w.editor.Set(path.Key(pair.Key), pair.Value)
		} else if complete && w.editor.At(path.Key(pair.Key)) != nil {
			w.editor.Remove(path.Key(pair.Key))
		}
	}
}

// taken returns the names in a list of the scenario.
func (w *writer) taken(list tree.Path) names {
	taken := names{}
	for _, item := range w.editor.At(list).Items() {
		taken[scenario.KeyOf(item.Get("name").String())] = 1
	}
	return taken
}

func (w *writer) writeGraphics() {
	taken := w.taken(edit.Graphics)
	for _, g := range w.Source.graphics {
		known := []tree.Pair{label("symbol", g.Symbol), label("id", g.Identity)}
		if r := w.matches.graphics[g]; r != nil {
			w.Replaced++
			w.assign(r.path, true, g.pairs()...)
			w.assign(r.path, false, known...)
		} else {
			w.editor.Append(edit.Graphics, tree.Map(slices.Concat([]tree.Pair{label("name", taken.claim(g.name, &w.Report))}, g.pairs(), known)...))
		}
	}
}

func (w *writer) writeSides() {
	moves := map[*record]bool{}
	for _, u := range w.Source.units {
		if r := w.matches.units[u]; r != nil && r.parent != w.parentOf(u) {
			moves[r] = true
		}
	}
	for _, r := range slices.Backward(w.all) {
		if moves[r] {
			w.moved[r] = w.editor.Take(r.path)[0]
		}
		if !r.claimed && r.parent.claimed && (r.node.Has("type") || r.node.Has("units")) {
			w.guessf("%s: it is not in this file, and is kept; delete it if it has left the force", r.name)
		}
	}
	for _, side := range w.Source.sides {
		path := edit.Sides.Named(side.name, 0)
		if r := w.matches.sides[side]; r != nil {
			path = r.path
		} else {
			w.editor.Append(edit.Sides, tree.Block(label("name", side.name), text("force", side.force.String())))
		}
		w.writeUnits(path, side.units, adrift)
	}
}

// footing is what a unit with no position gets from those above it.
type footing uint8

const (
	adrift   footing = iota // nothing
	waiting                 // one of them is unplaced
	anchored                // a position
)

// stand returns whether a unit is to be marked as unplaced, and the footing that it gives those below.
func (w *writer) stand(u *unit, above footing, placed bool) (unplaced tree.Pair, below footing) {
	marked := u.remote || !placed && (u.beached || above == adrift && u.needsPlace())
	switch {
	case marked:
		below = waiting
	case placed:
		below = anchored
	default:
		below = above
	}
	if u.waits = below == waiting; !placed && len(u.makeup) > 0 && below == anchored {
		w.guessf("%s: it has no position, and stands with its parent", u.name)
	} else if !placed && len(u.makeup) > 0 {
		w.guessf("%s: it has no position, and waits to be placed", u.name)
	}
	return text("unplaced", when(marked, "true")), below
}

func (w *writer) writeUnits(parent tree.Path, units []*unit, above footing) {
	list := parent.Key("units")
	taken := w.taken(list)
	for _, u := range units {
		r := w.matches.units[u]
		if r == nil {
			name := taken.claim(u.name, &w.Report)
			unplaced, below := w.stand(u, above, u.at != nil)
			w.editor.Append(list, tree.Block(slices.Concat([]tree.Pair{label("name", name)}, u.makeupPairs(), []tree.Pair{unplaced}, u.givenPairs())...))
			w.writeUnits(list.Named(name, 0), u.below, below)
			continue
		}
		name := r.name
		if node := w.moved[r]; node != nil {
			name = taken.claim(name, &w.Report)
			w.editor.Append(list, node)
			w.editor.Set(list.Index(len(w.editor.At(list).Items())-1).Key("name"), tree.Name(name))
		}
		path := list.Named(name, 0)
		w.writeUnits(path, u.below, w.replace(path, u, r, above))
	}
}

// replace brings a unit's entry up to date, and returns the footing that it gives those below.
func (w *writer) replace(path tree.Path, u *unit, r *record, above footing) footing {
	w.Replaced++
	// A guess on the same evidence as before is no reason to undo the author's choice.
	same := func(pair tree.Pair) bool {
		return pair.Value == nil || !slices.Contains([]string{"symbol", "dis", "echelon"}, pair.Key) ||
			problem.Fold(pair.Value.String()) == problem.Fold(r.node.Get(pair.Key).String())
	}
	settled := u.guessed && u.kind == "" && u.count == 0 && r.node.Get("type") != nil
	for _, pair := range u.givenPairs() {
		settled = settled && same(pair)
	}
	if !settled {
		w.assign(path, true, u.makeupPairs()...)
	}
	w.assign(path, false, slices.DeleteFunc(u.givenPairs(), func(pair tree.Pair) bool {
		return pair.Key == "id" && r.id != "" && handle(r.id) == u.Identity
	})...)
	if u.at == nil && r.node.Has("at") && r.node.Has("unplaced") {
		u.waits = true
		return waiting
	}
	unplaced, below := w.stand(u, above, u.at != nil || r.node.Has("at"))
	w.assign(path, true, unplaced)
	return below
}
