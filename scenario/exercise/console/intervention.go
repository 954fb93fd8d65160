package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/exercise"
	"github.com/opfor/opfor/terrain/geo"
)

var (
	heading = takes("heading", behavior.AngleType, "from true north")

	difficultyParams = []behavior.Param{
		orEveryone, takes("skill", behavior.ChoiceType, "", cgf.Skills...),
		takes("opening_range", behavior.DistanceType, "beyond which it holds direct fire; 0 for its weapons' own"),
		takes("aim_to_miss", behavior.BooleanType, ""),
	}
	weatherParams = []behavior.Param{
		takes("visibility", behavior.DistanceType, "0 for no limit"), takes("rain", behavior.ShareType, "100% is a downpour"),
		takes("wind_from", behavior.AngleType, "from true north"), takes("wind_speed", behavior.SpeedType, ""),
	}
)

func (c *Console) interventionFunctions() []behavior.Function {
	simple := func(name, verb, doc string, make func(cgf.UnitID) cgf.Command) behavior.Function {
		return command(name, doc, func(call *behavior.Call) {
			g := c.group(call, call.Args[0])
			c.submit(call, g.commands(verb+" "+g.name, make))
		}, unitOrSide)
	}
	return []behavior.Function{
		command("move", "Sets a unit down elsewhere at once. It keeps its tasks.", c.move, oneUnit, needs("to", behavior.PointType, ""), heading),
		simple("revive", "revived", "Undoes all damage.", func(id cgf.UnitID) cgf.Command { return cgf.Revive{Unit: id} }),
		simple("resupply", "resupplied", "Fills up ammunition and fuel at once.", func(id cgf.UnitID) cgf.Command { return cgf.Refill{Unit: id} }),
		command("damage", "Rules a unit, or one entity, damaged.", c.damage,
			needs("unit", behavior.TextType, "a unit with all below it, a side, or an entity such as 1 Plt/2"),
			takes("damage", behavior.ChoiceType, "by default destroyed", cgf.Damages[1:]...)),
		command("add", "Brings in a unit that the scenario does not have.", c.add,
			needs("name", behavior.TextType, ""), needs("type", behavior.TextType, "equipment or a template"), needs("at", behavior.PointType, ""),
			takes("side", behavior.TextType, "needed unless it has a commander"), takes("commander", behavior.TextType, "the unit above it"),
			takes("count", behavior.CountType, "of that equipment"), heading,
			takes("doctrine", behavior.TextType, ""), takes("params", behavior.AnyType, "the doctrine's, by name")),
		simple("remove", "removed", "Takes a unit off the map, into reserve.", func(id cgf.UnitID) cgf.Command { return cgf.RemoveUnit{Unit: id} }),
		simple("reinforce", "brought on", "Puts a reserve on the map.", func(id cgf.UnitID) cgf.Command { return cgf.Reinforce{Unit: id} }),
		command("test_round", "Fires one round from nobody, to prove that a simulator takes hits.", c.testRound,
			needs("at", behavior.TextType, "an entity's name or marking, a unit for its leader, or a place"),
			takes("weapon", behavior.TextType, "by default "+testWeapon)),
		command("weather", "Changes those parts of the weather that are given.", c.weather, weatherParams...),
		command("difficulty", "Changes how hard a unit is to fight.", c.difficulty, difficultyParams...),
	}
}

func degrees(v behavior.Value) geo.Angle { return geo.Angle(v.Number) * geo.Degree }

func (c *Console) move(call *behavior.Call) {
	ground := c.sim().Scenario().Terrain
	place := cgf.Place{Unit: c.ownUnit(call, call.Args[0]), At: call.Args[1].Point()}
	if !ground.Covers(place.At) {
		call.Failf("%s is off the terrain", c.show(call.Raw[1]))
	}
	if call.Args[2].Given() {
		at := ground.Map().Place(geo.Raised(place.At, 0))
		place.Heading = new(degrees(call.Args[2]) - at.Convergence())
	}
	note := "moved " + c.roster().Unit(place.Unit).Name + " to " + c.show(call.Raw[1])
	c.submit(call, exercise.Input{Commands: exercise.Commands{place}, Note: note, Unit: place.Unit})
}

// findEntity returns the entity of a name or a marking, or nil.
func (c *Console) findEntity(call *behavior.Call, v behavior.Value) (found *cgf.EntityInfo) {
	entities := c.roster().Entities
	for i := range entities {
		if e := &entities[i]; v.Kind == behavior.Text && v.Text != "" && c.isCalled(e, v.Text) {
			if found != nil {
				call.Failf("several entities are called %q; give a marking, or the side too as in Red/1 Plt/2", v.Text)
			}
			found = e
		}
	}
	return found
}

func (c *Console) isCalled(e *cgf.EntityInfo, name string) bool {
	if side, rest, ok := strings.Cut(name, "/"); ok && e.Unit != 0 && strings.EqualFold(side, c.roster().Sides[c.roster().Unit(e.Unit).Side].Name) {
		name = rest
	}
	return strings.EqualFold(e.Name, name) || strings.EqualFold(e.Marking, name)
}

func (c *Console) damage(call *behavior.Call) {
	damage := cgf.Destroyed
	if call.Args[1].Given() {
		damage = chosen(call, cgf.Damages, call.Args[1])
	}
	if e := c.findEntity(call, call.Args[0]); e != nil {
		if e.Unit == 0 || c.roster().Unit(e.Unit).External {
			call.Failf("%s is simulated elsewhere, and assesses its own damage; try test_round", e.Name)
		}
		inflict := cgf.Inflict{Entity: e.ID, Damage: damage}
		c.submit(call, exercise.Input{Commands: exercise.Commands{inflict}, Note: fmt.Sprintf("ruled %s %v", e.Name, damage), Unit: e.Unit})
		return
	}
	g := c.group(call, call.Args[0])
	c.submit(call, g.commands(fmt.Sprintf("ruled %s %v", g.name, damage), func(id cgf.UnitID) cgf.Command { return cgf.Inflict{Unit: id, Damage: damage} }))
}

// rosterAhead returns the roster as it will be once the units that wait to be added are.
func (c *Console) rosterAhead() *cgf.Roster {
	roster := *c.roster()
	roster.Units, roster.Entities = slices.Clip(roster.Units), slices.Clip(roster.Entities)
	for _, in := range c.control.Pending() {
		for _, command := range in.Commands {
			if add, ok := command.(cgf.AddUnit); ok {
				roster.Units, roster.Entities = append(roster.Units, add.Spec.UnitInfo), append(roster.Entities, add.Spec.Entities...)
			}
		}
	}
	return &roster
}

func (c *Console) add(call *behavior.Call) {
	played, args := c.sim().Scenario(), call.Args
	r := scenario.Recruitment{Name: args[0].Text, Type: args[1].Text, At: args[2].Point(), Count: int(args[5].Number), Heading: degrees(args[6])}
	var err error
	switch {
	case args[4].Given():
		r.Parent = c.ownUnit(call, args[4])
	case args[3].Given():
		r.Side, err = played.FindSide(args[3].Text)
		call.Check(err)
	default:
		call.Failf("add needs a side or a commander")
	}
	specs, err := played.Recruit(c.rosterAhead(), r)
	call.Check(err)
	in := exercise.Input{Note: fmt.Sprintf("added %s (%s) at %s", specs[0].Name, r.Type, c.show(call.Raw[2])), Unit: specs[0].ID}
	for _, spec := range specs {
		in.Commands = append(in.Commands, cgf.AddUnit{Spec: spec})
	}
	if args[7].Given() {
		assignment := behavior.Assignment{Doctrine: args[7].Text, Params: args[8]}
		in.Behavior = []behavior.Input{{Kind: behavior.Assign, Unit: in.Unit, Assignment: assignment, Reason: controllersReason}}
	}
	c.try(call, in)
}

const testWeapon = "125mm APFSDS"

func (c *Console) testRound(call *behavior.Call) {
	equipment, name := c.sim().Scenario().Catalog, cmp.Or(call.Args[1].Text, testWeapon)
	weapon := equipment.FindWeapon(name)
	if weapon == nil {
		var names []string
		for _, w := range equipment.Weapons {
			names = append(names, w.Name)
		}
		call.Failf("no weapon %q%s", name, problem.Suggest(name, names))
	}
	round := cgf.TestRound{Weapon: weapon.ID}
	round.Target, round.At = c.aim(call, call.Args[0])
	note := "fired a test round of " + weapon.Name + " at " + c.show(call.Raw[0])
	c.submit(call, exercise.Input{Commands: exercise.Commands{round}, Note: note})
}

// aim returns the entity that a value means, or else the place.
func (c *Console) aim(call *behavior.Call, v behavior.Value) (cgf.EntityID, r2.Vec) {
	world := c.sim().World()
	var candidates []cgf.EntityID
	if e := c.findEntity(call, v); e != nil {
		candidates = []cgf.EntityID{e.ID}
	} else if id, err := c.findUnit(v); err == nil {
		candidates = world.View(id).Members()
	} else {
		point := needs("at", behavior.PointType, "")
		place, err := point.Accept(v, behavior.Names{Place: c.sim().Scenario().Place})
		if err != nil {
			call.Failf("%s is no entity or unit, and no place: %w", c.show(call.Raw[0]), err)
		}
		return 0, place.Point()
	}
	for _, id := range candidates {
		if e := world.Entity(id); e != nil && (e.Alive() || len(candidates) == 1) {
			return id, r2.Vec{}
		}
	}
	call.Failf("%s has no living entity of its own on the map", c.show(call.Raw[0]))
	return 0, r2.Vec{}
}

func given(v behavior.Value) *float64 {
	if !v.Given() {
		return nil
	}
	return &v.Number
}

func (c *Console) weather(call *behavior.Call) {
	weather := c.sim().World().Frame().Weather
	for _, in := range c.control.Pending() {
		for _, command := range in.Commands {
			if set, ok := command.(cgf.SetWeather); ok {
				weather = set.Weather
			}
		}
	}
	change, details := scenario.WeatherChange{Visibility: given(call.Args[0]), Rain: given(call.Args[1])}, c.describe(call, weatherParams, 0)
	from, speed := call.Args[2], call.Args[3]
	switch {
	case details == "":
		call.Failf(`give what changes, as in weather{visibility = "800m", rain = "50%%"}`)
	case from.Given() != speed.Given() && (from.Given() || speed.Number > 0):
		call.Failf("give both wind_from and wind_speed")
	case speed.Given():
		change.Wind = new(scenario.Wind(degrees(from), speed.Number))
	}
	c.submit(call, exercise.Input{Commands: exercise.Commands{cgf.SetWeather{Weather: change.Applied(weather)}}, Note: "changed the weather: " + details})
}

func (c *Console) difficulty(call *behavior.Call) {
	g, details := c.group(call, call.Args[0]), c.describe(call, difficultyParams, 1)
	if details == "" {
		call.Failf(`give what changes, as in difficulty("Red", {skill = "novice"})`)
	}
	set := cgf.SetDifficulty{OpeningRange: given(call.Args[2])}
	if call.Args[1].Given() {
		set.Skill = new(chosen(call, cgf.Skills, call.Args[1]))
	}
	if call.Args[3].Given() {
		set.AimToMiss = new(call.Args[3].True())
	}
	c.submit(call, g.commands("changed the difficulty of "+g.name+": "+details, func(id cgf.UnitID) cgf.Command {
		set.Unit = id
		return set
	}))
}
