package author

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/ui/text"
)

// tool draws one sort of figure. The first of them is called name, and the rest are numbered on from it.
type tool struct {
	label, name string
	icon        fyne.Resource
	kind        edit.Kind
	sort        string
	shape       scenario.Shape
}

var (
	pointTool = tool{text.Key("Point"), text.Key("CP 1"), pointIcon, edit.Graphic, "", scenario.Point}
	routeTool = tool{text.Key("Route"), text.Key("ROUTE 1"), routeIcon, edit.Graphic, "", scenario.Line}
	lineTool  = tool{text.Key("Phase line"), text.Key("PL 1"), lineIcon, edit.Graphic, "", scenario.Line}
	areaTool  = tool{text.Key("Area"), text.Key("AREA 1"), areaIcon, edit.Graphic, "", scenario.Area}

	obstacleTools = []tool{
		{text.Key("Minefield"), text.Key("Minefield 1"), areaIcon, edit.Obstacle, "minefield", scenario.Area},
		{text.Key("Mine belt"), text.Key("Minefield 1"), lineIcon, edit.Obstacle, "minefield", scenario.Line},
		{text.Key("Barrier"), text.Key("Barrier 1"), lineIcon, edit.Obstacle, "barrier", scenario.Line},
	}
	terrainTools = []tool{
		{text.Key("Road"), text.Key("Road 1"), lineIcon, edit.Feature, "road", scenario.Line},
		{text.Key("Wood"), text.Key("Wood 1"), areaIcon, edit.Feature, "wood", scenario.Area},
		{text.Key("River"), text.Key("River 1"), lineIcon, edit.Feature, "river", scenario.Line},
		{text.Key("Lake"), text.Key("Lake 1"), areaIcon, edit.Feature, "lake", scenario.Area},
		{text.Key("Marsh"), text.Key("Marsh 1"), areaIcon, edit.Feature, "marsh", scenario.Area},
		{text.Key("Building"), text.Key("Building 1"), areaIcon, edit.Feature, "building", scenario.Area},
		{text.Key("Place name"), text.Key("Place 1"), pointIcon, edit.Feature, "place", scenario.Point},
	}
)

func (t tool) figure() edit.Figure {
	return edit.Figure{Kind: t.kind, Name: text.T(t.name), Sort: t.sort, Shape: t.shape}
}

type toolbar struct {
	w          *Workspace
	panel      fyne.CanvasObject
	undo, redo *widget.Button
	held       *widget.Button // that of the tool in use
}

func newToolbar(w *Workspace) *toolbar {
	t := &toolbar{w: w, undo: flat("", theme.ContentUndoIcon(), w.Undo), redo: flat("", theme.ContentRedoIcon(), w.Redo)}
	row := container.NewHBox(t.undo, t.redo, widget.NewSeparator())
	for _, tool := range []tool{pointTool, routeTool, lineTool, areaTool} {
		button := flat(text.T(tool.label), tool.icon, nil)
		button.OnTapped = func() {
			if t.held == button {
				w.board.Cancel()
			} else {
				t.take(tool, button)
			}
		}
		row.Add(button)
	}
	row.Add(t.group(text.T("Obstacle"), minefieldIcon, obstacleTools))
	row.Add(t.group(text.T("Terrain"), terrainIcon, terrainTools))
	t.panel = container.NewHScroll(row)
	t.update()
	return t
}

func (t *toolbar) group(label string, icon fyne.Resource, tools []tool) (button *widget.Button) {
	button = menuButton(label+"…", icon, func() (items []*fyne.MenuItem) {
		for _, tool := range tools {
			items = append(items, &fyne.MenuItem{Label: text.T(tool.label), Icon: tool.icon, Action: func() { t.take(tool, button) }})
		}
		return items
	})
	return button
}

func (t *toolbar) take(tool tool, button *widget.Button) {
	if t.w.board.draw(tool.figure(), func(points []geo.LatLon) { t.w.added(t.w.doc.AddFigure(tool.figure(), points)) }) {
		t.hold(button)
	}
}

// hold shows which tool is in use, if any.
func (t *toolbar) hold(button *widget.Button) {
	if t.held != nil {
		t.held.Importance = widget.LowImportance
		t.held.Refresh()
	}
	if t.held = button; button != nil {
		button.Importance = widget.HighImportance
		button.Refresh()
	}
}

func (t *toolbar) update() {
	enable(t.undo, t.w.doc.CanUndo())
	enable(t.redo, t.w.doc.CanRedo())
}
