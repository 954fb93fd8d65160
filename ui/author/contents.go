package author

import (
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/scenario/edit/tree"
	"github.com/opfor/opfor/ui/mapview"
	"github.com/opfor/opfor/ui/prompt"
	"github.com/opfor/opfor/ui/text"
)

// contents is the tree of all that the scenario has: the order of battle, and then its figures and rules.
type contents struct {
	w     *Workspace
	panel fyne.CanvasObject
	list  *rows

	branches []branch // those in view
	chosen   map[tree.Path]bool
	opened   map[tree.Path]bool // what the user has opened or shut
	reveal   tree.Path          // to bring into view once it is there
	target   *edit.Thing        // that something is being dragged over
}

type branch struct {
	line
	path  tree.Path
	thing *edit.Thing // nil for the scenario, its terrain and the headings
}

var kindHeadings = map[edit.Kind]string{
	edit.Graphic: text.Key("Graphics"), edit.Obstacle: text.Key("Obstacles"), edit.Feature: text.Key("Terrain"),
	edit.Trigger: text.Key("Triggers"), edit.Objective: text.Key("Objectives"),
}

func newContents(w *Workspace) *contents {
	c := &contents{w: w, opened: map[tree.Path]bool{}}
	c.list = newRows(func() int { return len(c.branches) }, c.line)
	c.list.tapped, c.list.folded, c.list.lifted, c.list.key = c.tap, c.fold, c.lift, c.typedKey
	c.list.menu = func(i int, at fyne.Position) { w.showMenu(c.branches[i].thing, at) }
	add := menuButton(text.T("Add"), theme.ContentAddIcon(), w.additions)
	c.panel = container.NewBorder(container.NewBorder(nil, nil, nil, add, heading(text.T("Order of battle"))), prompt.Strut(250, 0), nil, nil, c.list)
	return c
}

func (c *contents) line(i int) line {
	b := c.branches[i]
	if b.thing != nil {
		b.icon, b.detail = c.w.icon(b.thing), c.detail(b.thing)
	}
	b.chosen, b.target = c.chosen[b.path], b.thing != nil && b.thing == c.target
	return b.line
}

// icon returns a thing's picture.
func (w *Workspace) icon(t *edit.Thing) fyne.Resource {
	switch {
	case t.Kind <= edit.Unit:
		return mapview.Icon(w.board.symbols[t])
	case t.Kind == edit.Trigger:
		return triggerIcon
	case t.Kind == edit.Objective:
		return objectiveIcon
	case t.Shape == scenario.Point:
		return pointIcon
	case t.Shape == scenario.Area:
		return areaIcon
	case styleOf(edit.Figure{Kind: t.Kind, Name: t.Name, Shape: t.Shape}) == mapview.Axis:
		return routeIcon
	}
	return lineIcon
}

func (c *contents) detail(t *edit.Thing) string {
	switch {
	case t.Kind == edit.Side:
		return text.Word(c.w.board.force(t.Side).String())
	case t.Kind == edit.Objective:
		return t.Entry.Get("side").String()
	case t.Kind != edit.Unit:
		return text.Word(t.Entry.Get("kind").String())
	case t.Entry.Get("doctrine") != nil:
		return text.Doctrine(t.Entry.Get("doctrine").String())
	case t.Entry.Get("plan") != nil:
		return text.T("Plan")
	case t.Unit.MountedIn != 0:
		return text.T("Mounted")
	case t.Points == nil && len(t.Unit.Entities) > 0:
		return text.T("Not placed")
	}
	return holdings(c.w.picture.Holdings(t))
}

func holdings(all []edit.Holding) (words string) {
	for i, h := range all {
		if i > 0 {
			words += ", "
		}
		words += strconv.Itoa(h.Count) + "\u00a0×\u00a0" + typeTitle(h.Equipment.Name)
	}
	return words
}

// show lists what is in view.
func (c *contents) show() {
	p := c.w.picture
	if p == nil {
		return
	}
	c.chosen = make(map[tree.Path]bool, len(c.w.selection))
	for _, path := range c.w.selection {
		c.chosen[path] = true
	}
	wanted := p.Find(c.reveal)
	if wanted != nil {
		c.opened[wanted.Path.Parent()] = true
		for above := wanted.Parent; above != nil; above = above.Parent {
			c.opened[above.Path] = true
		}
	}
	blamed := func(path tree.Path) bool {
		return slices.ContainsFunc(p.Problems, func(p edit.Problem) bool { return p.Culprit == path })
	}

	c.branches = append(c.branches[:0], branch{line: line{title: c.w.doc.Title(), icon: theme.DocumentIcon(), depth: 1, bold: true, faulty: blamed("")}})
	byKind := map[edit.Kind][]*edit.Thing{}
	for _, t := range p.Things {
		if t.Kind == edit.Side {
			c.grow(t, 1)
		} else if t.Kind > edit.Unit {
			byKind[t.Kind] = append(byKind[t.Kind], t)
		}
	}
	for kind := edit.Graphic; kind <= edit.Objective; kind++ {
		things := byKind[kind]
		b := branch{path: edit.Lists[kind], line: line{title: text.T(kindHeadings[kind]), icon: theme.FolderIcon(), depth: 1, bold: true, folds: len(things) > 0}}
		if b.open = c.isOpen(b.path, true); kind == edit.Feature {
			b.icon, b.faulty = terrainIcon, blamed(edit.Terrain)
		} else if len(things) == 0 {
			continue
		}
		b.faulty = b.faulty || !b.open && slices.ContainsFunc(things, faulty)
		if c.branches = append(c.branches, b); b.open {
			for _, t := range things {
				c.grow(t, 2)
			}
		}
	}
	c.list.Refresh()
	if i := c.index(c.reveal); wanted != nil && i >= 0 {
		c.list.ScrollTo(i)
		c.reveal = ""
	}
}

func faulty(t *edit.Thing) bool { return t.Faulty || slices.ContainsFunc(t.Children, faulty) }

func (c *contents) isOpen(path tree.Path, usually bool) bool {
	if open, ok := c.opened[path]; ok {
		return open
	}
	return usually
}

func (c *contents) grow(t *edit.Thing, depth int) {
	const few = 200 // things, above which units start shut
	b := branch{path: t.Path, thing: t, line: line{title: t.Name, depth: depth, bold: t.Kind == edit.Side, folds: len(t.Children) > 0}}
	b.open = b.folds && c.isOpen(t.Path, t.Kind == edit.Side || !t.Children[0].Templated && len(c.w.picture.Things) < few)
	if b.faulty = t.Faulty || !b.open && faulty(t); t.Name == "" {
		b.title = text.T("(no name)")
	}
	if c.branches = append(c.branches, b); b.open {
		for _, sub := range t.Children {
			c.grow(sub, depth+1)
		}
	}
}

func (c *contents) index(path tree.Path) int {
	return slices.IndexFunc(c.branches, func(b branch) bool { return b.path == path })
}

func (c *contents) fold(i int) {
	c.opened[c.branches[i].path] = !c.branches[i].open
	c.show()
}

// cursor returns the row that was chosen last, or -1.
func (c *contents) cursor() int {
	if len(c.w.selection) == 0 {
		return -1
	}
	return c.index(c.w.selection[len(c.w.selection)-1])
}

func (c *contents) tap(i int, modifier fyne.KeyModifier) {
	b, from, selection := c.branches[i], c.cursor(), slices.Clone(c.w.selection)
	switch {
	case modifier&fyne.KeyModifierShift != 0 && from >= 0:
		for _, between := range c.branches[min(from, i) : max(from, i)+1] {
			if between.thing != nil && !c.chosen[between.path] {
				selection = append(selection, between.path)
			}
		}
		c.w.choose(selection...)
	case modifier&fyne.KeyModifierShortcutDefault == 0 || b.thing == nil:
		c.w.jumpTo(b.path)
	case c.chosen[b.path]:
		c.w.choose(slices.DeleteFunc(selection, func(path tree.Path) bool { return path == b.path })...)
	default:
		c.w.choose(append(selection, b.path)...)
	}
	c.w.window.Canvas().Focus(c.list)
}

func (c *contents) typedKey(e *fyne.KeyEvent) {
	switch i := c.cursor(); {
	case e.Name == fyne.KeyDown && i+1 < len(c.branches):
		c.tap(i+1, 0)
		c.list.ScrollTo(i + 1)
	case e.Name == fyne.KeyUp && i > 0:
		c.tap(i-1, 0)
		c.list.ScrollTo(i - 1)
	case i >= 0 && c.branches[i].folds && (e.Name == fyne.KeyLeft && c.branches[i].open || e.Name == fyne.KeyRight && !c.branches[i].open):
		c.fold(i)
	default:
		c.w.typedKey(e)
	}
}

// aim marks the side or unit under a drag, and returns it or nil.
func (c *contents) aim(absolute fyne.Position) *edit.Thing {
	var target *edit.Thing
	if i := c.list.at(absolute); i >= 0 && c.branches[i].thing != nil && c.branches[i].thing.Kind <= edit.Unit {
		target = c.branches[i].thing
	}
	c.mark(target)
	return target
}

func (c *contents) mark(target *edit.Thing) {
	if target != c.target {
		c.target = target
		c.list.Refresh()
	}
}

// lift drags units: onto another to put them below it, or onto the map to place the one.
func (c *contents) lift(i int) (over, drop func(fyne.Position)) {
	t := c.branches[i].thing
	if t == nil || t.Kind != edit.Unit {
		return nil, nil
	}
	if !c.chosen[t.Path] {
		c.w.choose(t.Path)
	}
	board, sign := c.w.board, c.w.board.symbols[t]
	over = func(absolute fyne.Position) {
		board.DragOver(absolute, sign)
		c.aim(absolute)
	}
	return over, func(absolute fyne.Position) {
		c.w.Commit()
		target := c.aim(absolute)
		c.mark(nil)
		if at, ok := board.drop(absolute); ok {
			c.w.doc.Place(t.Path, at)
			c.w.edited()
		} else if target != nil && target != t {
			c.w.added(c.w.doc.Subordinate(target.Path, c.w.selection...)...)
		}
	}
}
