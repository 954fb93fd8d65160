package author

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/terrain/geo"
)

var triangle = []r2.Vec{{X: -400, Y: -300}, {X: 400, Y: -300}, {Y: 400}}

// twoPlatoons has Blue's 1 Plt in the west and Red's in the east, which is selected.
func twoPlatoons(t *testing.T) *desk {
	d := newDesk(t, bare)
	d.deploy("Blue tank platoon", r2.Vec{X: -1200})
	d.deploy("Red tank platoon", r2.Vec{X: 1200})
	return d
}

func TestScenarioIsBuiltWithTheMouseAndLoads(t *testing.T) {
	d := twoPlatoons(t)
	d.press("Area")
	d.click(triangle...)
	d.enter("Name", "EA HAMMER")
	d.click(r2.Vec{X: 1200})
	d.pickFrom("Doctrine", "Ambush")
	if len(d.picture.Problems) != 2 {
		t.Errorf("an ambush with no zone and no fallback has the problems %v", d.picture.Faults)
	}
	d.suggest("Zone", "EA HAMMER")
	d.aim("Fallback", r2.Vec{X: 1600, Y: 900})
	d.sound()

	file := filepath.Join(t.TempDir(), "built.yaml")
	if err := d.doc.SaveAs(file); err != nil {
		t.Fatal(err)
	}
	s, err := scenario.Load(file)
	if err != nil {
		t.Fatal(err)
	}
	blue, red := s.Units[0], s.Units[1]
	zone, fallback := red.Assignment.Params.Get("zone"), red.Assignment.Params.Get("fallback")
	if blue.Side != 0 || red.Side != 1 || len(blue.Entities) != 4 || red.Assignment.Doctrine != "ambush" || zone.Text != "EA HAMMER" {
		t.Errorf("it loads as %+v", s.Units)
	}
	for want, got := range map[r2.Vec]r2.Vec{{X: -1200}: blue.At, {X: 1200}: red.At, triangle[2]: zone.Points[2], {X: 1600, Y: 900}: fallback.Point()} {
		if geo.Distance(want, got) > 10 {
			t.Errorf("what was put at %v is at %v", want, got)
		}
	}

	built := d.doc.Text()
	for d.doc.CanUndo() {
		d.Undo()
	}
	if d.settle(); d.doc.Text() != bare || len(d.selection) > 0 {
		t.Errorf("undone, it has %q selected and is\n%s", d.selection, d.doc.Text())
	}
	for d.doc.CanRedo() {
		d.Redo()
	}
	if d.doc.Text() != built {
		t.Errorf("redone, it is\n%s", d.doc.Text())
	}
}

func TestDropOutsideTheMapAddsNothing(t *testing.T) {
	d := newDesk(t, bare)
	d.drag(d.row(d.palette.list, "Blue tank platoon"), absolute(d.inspector.scroll).AddXY(50, 50))
	if d.doc.CanUndo() {
		t.Errorf("it is\n%s", d.doc.Text())
	}
}

func TestUnitIsDraggedOnTheMap(t *testing.T) {
	d := twoPlatoons(t)
	m, from, to := d.Map(), d.Map().ToScreen(r2.Vec{X: 1200}), d.Map().ToScreen(r2.Vec{X: 600, Y: 800})
	m.MouseDown(&desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: from}, Button: desktop.MouseButtonPrimary})
	m.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: to}, Dragged: fyne.NewDelta(to.X-from.X, to.Y-from.Y)})
	m.DragEnd()
	if at, _ := m.Locate(m.Selection()[0]); geo.Distance(at, r2.Vec{X: 600, Y: 800}) > 15 {
		t.Errorf("before the check, the map shows it at %v", at)
	}
	if d.settle(); geo.Distance(d.picture.Units[1].At, r2.Vec{X: 600, Y: 800}) > 15 {
		t.Errorf("it is at %v", d.picture.Units[1].At)
	}
}

func TestTreeGroupsAndResubordinates(t *testing.T) {
	d := newDesk(t, bare)
	for i, kind := range []string{"Blue tank platoon", "Blue tank platoon", "Blue scout section"} {
		d.deploy(kind, r2.Vec{X: 500 * float64(i)})
	}
	d.open("1 Plt")
	d.tapRow(d.contents.list, "2 Plt", fyne.KeyModifierShortcutDefault)
	d.pickFrom("Rules of fire", "Hold")
	d.press("Group under a new unit")
	d.drag(d.row(d.contents.list, "1 Sec"), absolute(d.row(d.contents.list, "A Coy")).AddXY(60, 10))
	d.palette.search.SetText("blue mortar section")
	d.drag(d.row(d.palette.list, "Blue mortar"), absolute(d.row(d.contents.list, "A Coy")).AddXY(60, 10))
	d.sound()
	var names []string
	for _, sub := range d.picture.Things[1].Children {
		names = append(names, sub.Name)
	}
	if want := []string{"1 Plt", "2 Plt", "1 Sec", "2 Sec"}; !slices.Equal(names, want) || strings.Count(d.doc.Text(), "roe: hold") != 2 {
		t.Errorf("A Coy has %q in\n%s", names, d.doc.Text())
	}
}

func TestCopiesArePastedAtThePointerAndDeleted(t *testing.T) {
	d := twoPlatoons(t)
	d.Copy()
	d.Map().MouseMoved(&desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: d.Map().ToScreen(r2.Vec{Y: 1000})}})
	d.Paste()
	d.settle()
	if u := d.picture.Units[2]; u.Name != "2 Plt" || u.Side != 1 || geo.Distance(u.At, r2.Vec{Y: 1000}) > 10 {
		t.Errorf("the copy is %s of side %d, at %v", u.Name, u.Side, u.At)
	}
	d.SelectAll()
	d.Map().TypedKey(&fyne.KeyEvent{Name: fyne.KeyDelete})
	if d.doc.Text() != bare {
		t.Errorf("with all deleted, it is\n%s", d.doc.Text())
	}
}

func TestPlanIsBuiltStepByStep(t *testing.T) {
	d := twoPlatoons(t)
	d.pickFrom("Doctrine", "Plan, step by step")
	d.press("Add a step")
	d.menu("Move")
	d.aim("To", r2.Vec{})
	more := func() {
		test.Tap(find(t, d.window, "more", func(b *widget.Button) bool { return b.Icon == theme.MoreHorizontalIcon() }))
	}
	more()
	d.menu("Speed")
	d.enter("Speed", "20km/h")
	more()
	d.menu("Until", "Enemy within")
	d.enter("Enemy within", "1km")
	d.press("Add a step")
	d.menu("Wait")
	d.enter("Duration", "2m")
	test.Tap(find(t, d.window, "up", func(b *widget.Button) bool { return b.Icon == theme.MoveUpIcon() && !b.Disabled() }))
	d.settle()
	d.sound()
	d.wants(`
        plan:
          - wait: 2m
          - move: {to: "50.00000, 11.55000", speed: 20km/h}
            until: {enemy_within: 1km}
`)
}

func TestRulesAndWeatherAreBuiltInTheInspector(t *testing.T) {
	d := twoPlatoons(t)
	d.press("Posture and conduct")
	d.pickFrom("Reserve", "Yes")
	d.press("Add")
	d.menu("Trigger")
	d.press("Conditions")
	d.menu("Crosses")
	d.aim("Crosses", r2.Vec{Y: -1000}, r2.Vec{Y: 1000})
	d.aim("Unit or side", r2.Vec{X: -1200})
	d.press("Add an action")
	d.menu("Bring on a reserve")
	d.suggest("Unit", "Red/1 Plt")
	d.press("Add")
	d.menu("Objective")
	d.pickFrom("Aim", "Bring about")
	d.suggest("Unit or side", "Red")
	d.open("Test")
	d.enter("Visibility", "2km")
	d.enter("Wind from", "270")
	d.enter("Wind speed", "5m/s")
	d.sound()
	d.wants("when: {time: 5m, crosses: PL 1, unit: Blue/1 Plt}", "- reinforce: ", "achieve: {unit: Red, losses: 50%}",
		"weather: {visibility: 2km, wind: {from: 270, speed: 5m/s}}\nterrain:")
}

func TestDrawnLakeStrandsTheUnitAndTheProblemLeadsToIt(t *testing.T) {
	d := newDesk(t, bare)
	d.deploy("Blue tank platoon", r2.Vec{})
	d.press("Terrain…")
	d.menu("Lake")
	d.click(triangle...)
	d.tapRow(d.problems.list, "1 Plt: it is in water", 0)
	if len(d.selection) != 1 || d.selection[0].Last() != "1 Plt" || d.problems.status.Text != "1 problem" {
		t.Errorf("with %s, the selection is %q", d.problems.status.Text, d.selection)
	}
	d.drag(d.row(d.contents.list, "1 Plt"), d.onMap(r2.Vec{X: 1000}))
	d.sound()
}

func TestHalfTypedTextIsKeptAndATakenNameRefused(t *testing.T) {
	d := newDesk(t, bare)
	d.deploy("Blue tank platoon", r2.Vec{})
	d.deploy("Blue tank platoon", r2.Vec{X: 900})
	d.enter("Name", "1 plt")
	if name := d.control("Name")[0].(*entry).Text; name != "2 Plt" {
		t.Errorf("the field shows %s", name)
	}
	test.Type(d.control("Heading")[0].(*entry), "90")
	d.control("Name")[0].(*entry).SetText("Reserve")
	d.open("1 Plt")
	d.wants("- name: Reserve\n", "heading: 90\n")
}

func TestLookingAtEverythingChangesNothing(t *testing.T) {
	text := strings.Replace(demo(t), "size: 12km, seed: 3", "size: 12km, flat: true", 1)
	d := newDesk(t, text)
	for _, title := range []string{"Posture and conduct", "Make-up", "Network"} {
		d.inspector.unfolded[title] = true
	}
	for _, thing := range d.picture.Things {
		if !thing.Templated || thing.Name == "1 Sqd" && thing.Side == 1 {
			d.choose(thing.Path)
		}
	}
	if d.Commit(); d.doc.Text() != text {
		t.Errorf("it has become\n%s", d.doc.Text())
	}
}

func TestWheelScrollsTheInspectorEvenOverAField(t *testing.T) {
	d := twoPlatoons(t)
	d.press("Posture and conduct")
	test.Scroll(d.window.Canvas(), absolute(d.control("Count")[0]).AddXY(40, 15), 0, -60)
	if d.inspector.scroll.Offset.Y == 0 {
		t.Error("it has not moved")
	}
}
