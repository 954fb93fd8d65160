package control

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario/exercise/console"
	"github.com/opfor/opfor/ui/mapview"
	"github.com/opfor/opfor/ui/text"
)

// offer is a menu's name for one of the console's commands.
type offer struct{ command, label string }

var (
	// atPointer are the tasks that need only the place that was clicked.
	atPointer = []offer{
		{"move_to", text.Key("Move here")}, {"occupy", text.Key("Take up positions here")},
		{"suppress", text.Key("Suppress here")}, {"call_for_fire", text.Key("Call for fire here")},
	}
	tasks = []offer{
		{"move_to", text.Key("Move")}, {"follow", text.Key("Follow a unit")}, {"hold", text.Key("Hold position")}, {"face", text.Key("Face")},
		{"take_cover", text.Key("Take cover")}, {"occupy", text.Key("Take up positions")}, {"engage", text.Key("Engage")},
		{"suppress", text.Key("Suppress")}, {"call_for_fire", text.Key("Call for fire")}, {"smoke", text.Key("Smoke")},
		{"breach", text.Key("Breach")}, {"mount", text.Key("Mount")}, {"dismount", text.Key("Dismount")}, {"orbit", text.Key("Orbit")},
		{"resupply", text.Key("Go for supplies")}, {"set_formation", text.Key("Formation")}, {"set_posture", text.Key("Posture")},
		{"stop", text.Key("Halt")},
	}
	rules = []offer{
		{"fire_at_will", text.Key("Fire at will")}, {"return_fire", text.Key("Return fire only")}, {"hold_fire", text.Key("Hold fire")},
	}
	handling      = []offer{{"take_over", text.Key("Take over")}, {"hand_back", text.Key("Hand back")}}
	interventions = []offer{
		{"move", text.Key("Set down elsewhere")}, {"damage", text.Key("Rule damaged")}, {"revive", text.Key("Revive")},
		{"resupply", text.Key("Resupply at once")}, {"remove", text.Key("Take off the map")}, {"reinforce", text.Key("Bring on")},
		{"difficulty", text.Key("Difficulty")},
	}
	general = []offer{
		{"add", text.Key("Add a unit")}, {"signal", text.Key("Send a signal")}, {"weather", text.Key("Weather")},
		{"test_round", text.Key("Fire a test round")},
	}
)

func (d *Desk) showMenu(at *r2.Vec, clicked mapview.Item, screen fyne.Position) {
	id := d.board.UnitOf(clicked)
	if id != 0 && !slices.Contains(d.board.Units(), id) && !d.isEnemy(id) {
		d.board.Select(id)
	}
	entity := ""
	if clicked.Kind == mapview.EntityItem {
		entity = d.board.Entity(cgf.EntityID(clicked.ID)).Marking
	}
	widget.ShowPopUpMenuAtPosition(fyne.NewMenu("", d.menuItems(at, entity)...), d.host.Window.Canvas(), screen)
}

// isEnemy reports whether a unit is hostile to the selection, so that a right click on it means a target.
func (d *Desk) isEnemy(id cgf.UnitID) bool {
	roster := d.board.Roster()
	force := func(id cgf.UnitID) cgf.Force { return roster.Sides[roster.Unit(id).Side].Force }
	return d.board.Unit() != 0 && force(id).Hostile(force(d.board.Unit()))
}

// menuItems returns what can be done with the selection. The place and the entity's marking are what was clicked, if anything.
func (d *Desk) menuItems(at *r2.Vec, entity string) (items []*fyne.MenuItem) {
	o := order{desk: d, entity: entity}
	if at != nil {
		o.place = d.reference(*at)
	}
	forAll := o.items(general, false)
	for _, id := range d.board.Units() {
		o.units = append(o.units, console.Title(d.board.Roster(), id))
	}
	if len(o.units) == 0 {
		return append([]*fyne.MenuItem{{Label: text.T("Select a unit to give it orders"), Disabled: true}, fyne.NewMenuItemSeparator()}, forAll...)
	}
	heading := o.units[0]
	if len(o.units) > 1 {
		heading = text.F("%d selected units", len(o.units))
	}
	items = append(items, &fyne.MenuItem{Label: heading, Disabled: true})
	for _, task := range atPointer {
		if at != nil {
			items = append(items, fyne.NewMenuItem(text.T(task.label), func() {
				d.issue(o.tasks(task.command, []behavior.Value{behavior.TextValue(o.place)})...)
			}))
		}
	}
	submenu := func(label string, items []*fyne.MenuItem) *fyne.MenuItem {
		return &fyne.MenuItem{Label: label, ChildMenu: fyne.NewMenu("", items...)}
	}
	items = append(items, submenu(text.T("Task"), o.items(tasks, true)), submenu(text.T("Doctrine"), o.doctrineItems()),
		submenu(text.T("Rules of engagement"), o.items(rules, true)), fyne.NewMenuItemSeparator())
	items = append(append(items, o.items(handling, false)...), submenu(text.T("Intervene"), o.items(interventions, false)), fyne.NewMenuItemSeparator())
	return append(items, forAll...)
}

// reference writes a place as the console reads it.
func (d *Desk) reference(at r2.Vec) string {
	return d.session.scenario.Terrain.Map().Unproject(at).MGRS()
}
