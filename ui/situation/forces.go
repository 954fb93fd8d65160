package situation

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario/symbol"
	"github.com/opfor/opfor/ui/mapview"
	"github.com/opfor/opfor/ui/text"
)

// forces is the order of battle as a tree, with each unit's strength. A node's ID is its unit's, or for a side -1 - its SideID.
type forces struct {
	board    *Board
	roster   cgf.Roster
	foreseen bool           // the roster is a recording's last, and frames do not change it
	entries  cgf.Table[int] // 1 + each entity's index in the roster

	children       map[widget.TreeNodeID][]widget.TreeNodeID
	symbols        []symbol.Symbol // by UnitID
	shown, counted []strength      // by UnitID

	tree      *widget.Tree
	rows      map[widget.TreeNodeID]*forceRow // that have been in view; one may since have been given to another node
	following bool                            // the tree is being made to follow the map, and must not answer
}

type strength struct{ alive, present int }

func unitNode(id cgf.UnitID) widget.TreeNodeID { return strconv.Itoa(int(id)) }

func sideNode(id cgf.SideID) widget.TreeNodeID { return strconv.Itoa(-1 - int(id)) }

func (f *forces) build() fyne.CanvasObject {
	f.rows = map[widget.TreeNodeID]*forceRow{}
	f.tree = widget.NewTree(
		func(node widget.TreeNodeID) []widget.TreeNodeID { return f.children[node] },
		func(node widget.TreeNodeID) bool { return node == "" || len(f.children[node]) > 0 },
		func(bool) fyne.CanvasObject { return newForceRow(f) },
		func(node widget.TreeNodeID, _ bool, row fyne.CanvasObject) { row.(*forceRow).show(node) },
	)
	f.tree.HideSeparators = true
	f.tree.OnSelected = func(node widget.TreeNodeID) {
		if n, _ := strconv.Atoi(node); !f.following {
			f.board.Select(cgf.UnitID(max(n, 0)))
			f.board.Map.Reveal(mapview.Item{Kind: mapview.UnitItem, ID: uint32(max(n, 0))})
		}
	}
	f.unfold()
	f.highlight(f.board.Unit())
	return f.tree
}

// How many top units a side may have and still start with the first of them unfolded, or unfolded itself.
const fewUnits, manyUnits = 12, 100

func (f *forces) unfold() {
	for _, side := range f.children[""] {
		top := f.children[side]
		if len(top) <= manyUnits {
			f.tree.OpenBranch(side)
		}
		if len(top) <= fewUnits && len(f.children[top[0]]) > 0 {
			f.tree.OpenBranch(top[0])
		}
	}
}

func (f *forces) highlight(id cgf.UnitID) {
	f.following = true
	defer func() { f.following = false }()
	if id == 0 {
		f.tree.UnselectAll()
		return
	}
	for above := f.roster.Unit(id).Parent; above != 0; above = f.roster.Unit(above).Parent {
		f.tree.OpenBranch(unitNode(above))
	}
	f.tree.OpenBranch(sideNode(f.roster.Unit(id).Side))
	f.tree.Select(unitNode(id))
}

func (f *forces) enrol(roster cgf.Roster) {
	regrouped, known := f.children == nil || len(roster.Units) != len(f.roster.Units), len(f.roster.Entities)
	if len(roster.Entities) < known {
		f.entries, known = cgf.Table[int]{}, 0
	}
	f.roster = roster
	for i := known; i < len(roster.Entities); i++ {
		*f.entries.At(roster.Entities[i].ID) = i + 1
	}
	if !regrouped {
		return
	}
	if f.regroup(); f.tree != nil {
		f.tree.Refresh()
	}
}

func (f *forces) update(frame *cgf.Frame) {
	first := f.children == nil
	if !f.foreseen {
		f.enrol(frame.Roster)
	}
	f.counted = append(f.counted[:0], make([]strength, len(f.roster.Units)+1)...)
	for i := range frame.Entities {
		if e := &frame.Entities[i]; int(e.Unit) < len(f.counted) {
			if f.counted[e.Unit].present++; e.Alive() {
				f.counted[e.Unit].alive++
			}
		}
	}
	for _, u := range slices.Backward(f.roster.Units) {
		f.counted[u.Parent].alive += f.counted[u.ID].alive
		f.counted[u.Parent].present += f.counted[u.ID].present
	}
	if !slices.Equal(f.counted, f.shown) {
		f.shown, f.counted = f.counted, f.shown
		// Refreshing the tree would go through all of its nodes.
		for node, row := range f.rows {
			if row.node == node {
				row.show(node)
			} else {
				delete(f.rows, node)
			}
		}
	}
	if first {
		f.unfold()
	}
}

func (f *forces) regroup() {
	f.children = map[widget.TreeNodeID][]widget.TreeNodeID{}
	for _, u := range f.roster.Units {
		above := unitNode(u.Parent)
		if u.Parent == 0 {
			if above = sideNode(u.Side); f.children[above] == nil {
				f.children[""] = append(f.children[""], above)
			}
		}
		f.children[above] = append(f.children[above], unitNode(u.ID))
	}
	tallies, equipment := make([]symbol.Tally, len(f.roster.Units)+1), f.board.catalog.Equipment
	for _, e := range f.roster.Entities {
		for id := e.Unit; id != 0 && int(id) < len(tallies) && int(e.Type) < len(equipment); id = f.roster.Unit(id).Parent {
			tallies[id][equipment[e.Type].Role]++
		}
	}
	f.symbols, f.shown = make([]symbol.Symbol, len(tallies)), make([]strength, len(tallies))
	for _, u := range f.roster.Units {
		f.symbols[u.ID] = symbol.OfUnit(f.roster.Sides[u.Side].Force, tallies[u.ID].Role(), u.Echelon)
	}
}

// forceRow is one line of the tree.
type forceRow struct {
	widget.BaseWidget
	forces      *forces
	node        widget.TreeNodeID
	icon        *canvas.Image
	name, count *widget.Label
}

func newForceRow(f *forces) *forceRow {
	r := &forceRow{forces: f, icon: &canvas.Image{FillMode: canvas.ImageFillContain}, name: &widget.Label{Truncation: fyne.TextTruncateEllipsis}, count: &widget.Label{}}
	r.icon.SetMinSize(fyne.NewSquareSize(24))
	r.ExtendBaseWidget(r)
	return r
}

func (r *forceRow) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.NewBorder(nil, nil, r.icon, r.count, r.name))
}

func (r *forceRow) show(node widget.TreeNodeID) {
	f := r.forces
	n, _ := strconv.Atoi(node)
	if n == 0 || n >= len(f.shown) {
		return // the tree is measuring a row, or has yet to follow a reset
	}
	name, count, icon := r.name.Text, r.count.Text, r.icon.Resource
	f.rows[node] = r
	r.node, r.name.TextStyle.Bold, r.icon.Hidden, r.count.Importance = node, n < 0, n < 0, widget.MediumImportance
	var s strength
	if n < 0 {
		r.name.Text, r.icon.Resource = f.roster.Sides[-1-n].Name, nil
		for _, top := range f.children[node] {
			id, _ := strconv.Atoi(top)
			s = strength{s.alive + f.shown[id].alive, s.present + f.shown[id].present}
		}
	} else {
		u := &f.roster.Units[n-1]
		r.name.Text, s = strings.TrimPrefix(u.Name, f.board.UnitName(u.Parent)+"/"), f.shown[n]
		r.icon.Resource = mapview.Icon(f.symbols[n])
	}
	switch r.count.Text = fmt.Sprintf("%d/%d", s.alive, s.present); {
	case s.present == 0:
		r.count.Text = text.T("off map")
	case 2*s.alive <= s.present:
		r.count.Importance = widget.DangerImportance
	}
	if r.name.Text != name || r.count.Text != count || r.icon.Resource != icon {
		r.Refresh()
	}
}

func (r *forceRow) Tapped(*fyne.PointEvent) { r.forces.tree.Select(r.node) }

func (r *forceRow) TappedSecondary(e *fyne.PointEvent) {
	r.forces.tree.Select(r.node)
	r.forces.board.menu(nil, mapview.Item{}, e.AbsolutePosition)
}
