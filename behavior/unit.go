package behavior

import (
	"slices"
	"strconv"

	lua "github.com/yuin/gopher-lua"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

const ownUnitClass = "OwnUnit"

// doctrineAPI is everything that doctrine can call. It is filled in at start-up, because its functions refer to it.
var (
	doctrineAPI  []Class
	ownFunctions = map[string]*Function{}
)

func init() {
	status := append(StatusFunctions(), commandFunctions...)
	own := slices.Concat(mindFunctions, OrderFunctions(issue), contactFunctions, groundFunctions, ownCommandFunctions)
	doctrineAPI = slices.Concat(declarationAPI, []Class{
		{
			Name: ownUnitClass, Object: true, Extends: "Unit", Functions: own,
			Doc: "The unit that a doctrine's functions are given. Tasks join its queue, which ends in the event `done` or `failed`.",
		},
		{
			Name: "Unit", Object: true, Functions: status,
			Doc: "Any friendly unit. A doctrine knows its status, but never its contacts. For a unit with subordinates, figures cover them all.",
		},
		contactClass,
	}, placeAPI, terrainAPI)
	for _, functions := range [][]Function{status, own} {
		for i := range functions {
			ownFunctions[functions[i].Name] = &functions[i]
		}
	}
}

// view returns what is known of the unit whose method this is. Doctrine may ask only about its friends.
func (c *Call) view() cgf.View {
	id := c.Self().Unit()
	if c.own != nil && c.self != c.own {
		c.Check(c.runtime.friendly(id))
	}
	return c.World().View(id)
}

func flies(equipment *catalog.Equipment) bool { return equipment.Domain() == catalog.Air }

func (c *Call) unitList(ids []cgf.UnitID) lua.LValue {
	return c.list(len(ids), func(i int) lua.LValue { return c.unit(ids[i]) })
}

// strength returns the share of a unit's members that are not destroyed.
func strength(view cgf.View) float64 {
	s := view.Strength()
	return float64(s.Alive) / float64(max(s.Start, 1))
}

// underFire is for how many seconds a unit counts as under fire, unless a script says otherwise.
const underFire = 15

func firedOnWithin(view cgf.View, seconds float64) bool {
	ago, ever := view.FiredOn()
	return ever && ago.Seconds() <= seconds
}

// StatusFunctions returns the methods by which a unit tells of itself, for a class named Unit.
func StatusFunctions() []Function {
	ask := func(name, returns, doc string, answer func(cgf.View) lua.LValue) Function {
		return Function{Name: name, Doc: doc, Returns: returns, Run: func(c *Call) lua.LValue { return answer(c.view()) }}
	}
	figure := func(name, doc string, answer func(cgf.View) float64) Function {
		return ask(name, "number", doc, func(v cgf.View) lua.LValue { return number(answer(v)) })
	}
	count := func(name, doc string, answer func(cgf.Strength) int) Function {
		return ask(name, "integer", doc, func(v cgf.View) lua.LValue { return lua.LNumber(answer(v.Strength())) })
	}
	equipment := func(name, doc string, answer func(*catalog.Equipment) string) Function {
		return ask(name, "string?", doc, func(v cgf.View) lua.LValue {
			if e := v.Equipment(); e != nil {
				return lua.LString(answer(e))
			}
			return nil
		})
	}
	return []Function{
		{
			Name: "name", Field: true, Doc: "Its name.", Returns: "string",
			Run: func(c *Call) lua.LValue { return lua.LString(c.World().View(c.Self().Unit()).Info().Name) },
		},
		{Name: "position", Doc: "Returns where it is.", Returns: "Place", Run: func(c *Call) lua.LValue { return c.point(c.view().Position()) }},
		figure("heading", "Returns the degrees clockwise from grid north that it faces.", func(v cgf.View) float64 { return v.Heading().Compass() }),
		figure("speed", "Returns its metres a second.", cgf.View.Speed),
		{
			Name: "distance_to", Doc: "Returns the metres to the nearest part of a place; 0 inside an area.", Returns: "number",
			Params: []Param{required("place", PlaceType, "")},
			Run:    func(c *Call) lua.LValue { return number(c.Args[0].DistanceTo(c.view().Position())) },
		},
		{
			Name: "bearing_to", Doc: "Returns the degrees clockwise from grid north to a point.", Returns: "number",
			Params: []Param{required("point", PointType, "")},
			Run: func(c *Call) lua.LValue {
				return number(geo.Bearing(r2.Sub(c.Args[0].Point(), c.view().Position())).Compass())
			},
		},
		{
			Name: "is_in", Doc: "Reports whether it is inside an area.", Returns: "boolean", Params: []Param{required("area", AreaType, "")},
			Run: func(c *Call) lua.LValue { return lua.LBool(geo.Area(c.Args[0].Points).Contains(c.view().Position())) },
		},
		figure("strength", "Returns the share of its members, from 0 to 1, that are not destroyed.", strength),
		count("alive", "Returns how many of its members are not destroyed.", func(s cgf.Strength) int { return s.Alive }),
		count("mobile", "Returns how many of its members can move.", func(s cgf.Strength) int { return s.Mobile }),
		count("armed", "Returns how many of its members can fire.", func(s cgf.Strength) int { return s.Armed }),
		figure("members", "Returns how many entities of its own are not destroyed, leaving out its subordinates'.", func(v cgf.View) float64 {
			return float64(v.Living())
		}),
		ask("posture", "string", "Returns its leader's posture, such as \"hull-down\".", func(v cgf.View) lua.LValue { return lua.LString(v.Posture().String()) }),
		figure("ammunition", "Returns the share of its ammunition that is left: its vehicles' or its soldiers', whichever is less.", cgf.View.Ammunition),
		figure("fuel", "Returns the share of its fuel that is left.", cgf.View.Fuel),
		figure("morale", "Returns its morale, from 0 to 1.", cgf.View.Morale),
		figure("suppression", "Returns how suppressed it is, from 0 to 1.", cgf.View.Suppression),
		figure("weapon_range", "Returns the metres that its weapons reach.", cgf.View.WeaponRange),
		equipment("type", "Returns the name of its leader's equipment.", func(e *catalog.Equipment) string { return e.Name }),
		equipment("role", "Returns the role of its leader's equipment, such as \"tank\".", func(e *catalog.Equipment) string { return e.Role.String() }),
		equipment("domain", "Returns \"land\", \"air\" or \"sea\".", func(e *catalog.Equipment) string { return e.Domain().String() }),
		ask("echelon", "string", "Returns its echelon, such as \"platoon\".", func(v cgf.View) lua.LValue { return lua.LString(v.Info().Echelon.String()) }),
		ask("roe", `"free"|"return"|"hold"`, "Returns its rules of engagement.", func(v cgf.View) lua.LValue { return lua.LString(v.ROE().String()) }),
		ask("busy", "boolean", "Reports whether it had tasks at the end of the last tick.", func(v cgf.View) lua.LValue { return lua.LBool(v.Busy()) }),
		ask("firing", "boolean", "Reports whether it is firing.", func(v cgf.View) lua.LValue { return lua.LBool(v.Firing()) }),
		{
			Name: "under_fire", Doc: "Reports whether it has been fired on lately.", Returns: "boolean",
			Params: []Param{{Name: "within", Type: DurationType, Default: NumberValue(underFire)}},
			Run:    func(c *Call) lua.LValue { return lua.LBool(firedOnWithin(c.view(), c.Args[0].Number)) },
		},
		{Name: "commander", Doc: "Returns the unit above it.", Returns: "Unit?", Run: func(c *Call) lua.LValue { return c.unit(c.view().Info().Parent) }},
		{
			Name: "subordinates", Doc: "Returns the units directly below it that can take orders: alive, on the map and simulated here.", Returns: "Unit[]",
			Run: func(c *Call) lua.LValue {
				return c.unitList(slices.DeleteFunc(slices.Clone(c.view().Subordinates()), func(id cgf.UnitID) bool {
					sub := c.World().View(id)
					return !sub.Present() || sub.Info().External || sub.Strength().Alive == 0
				}))
			},
		},
		{Name: "carrier", Doc: "Returns the unit that it is riding in.", Returns: "Unit?", Run: func(c *Call) lua.LValue { return c.unit(c.view().Carrier()) }},
		{Name: "passengers", Doc: "Returns the units riding in it.", Returns: "Unit[]", Run: func(c *Call) lua.LValue { return c.unitList(c.view().Passengers()) }},
	}
}

// logFee is what an event or a message costs, in instructions. It bounds how many one call can make.
const logFee = 500

var mindFunctions = []Function{
	{
		Name: "params", Field: true, Doc: "The doctrine's parameters, by name. Quantities are in metres, seconds and degrees.", Returns: "table<string, any>",
		Run: func(c *Call) lua.LValue {
			params, err := c.runtime.params(c.runtime.turn.doctrine())
			c.Check(err)
			return params
		},
	},
	{
		Name: "mem", Field: true, Returns: "table",
		Doc: "What the doctrine remembers: up to " + strconv.Itoa(maxItems) + " numbers, texts, booleans, places, units, contacts and tables of those.",
		Run: func(c *Call) lua.LValue { return c.runtime.memory() },
	},
	{
		Name: "state", Field: true, Doc: "The name of the state that this function belongs to.", Returns: "string",
		Run: func(c *Call) lua.LValue { return lua.LString(c.runtime.turn.frame().State) },
	},
	{Name: "time", Doc: "Returns the seconds since the exercise began.", Returns: "number", Run: func(c *Call) lua.LValue { return number(c.runtime.now.Seconds()) }},
	{
		Name: "time_in_state", Doc: "Returns the seconds spent in this state, not counting interruptions.", Returns: "number",
		Run: func(c *Call) lua.LValue { return number((c.runtime.now - c.runtime.turn.frame().Entered).Seconds()) },
	},
	{
		Name: "log", Doc: "Writes an event that holds the text. So does print.", Params: []Param{optional("text", AnyType, "or any plain data")},
		Run: func(c *Call) lua.LValue {
			text := c.Args[0].String()
			if c.Args[0].Kind == Unit {
				text = c.runtime.name(c.Args[0].Unit())
			}
			c.runtime.log(c.L, text)
			return nil
		},
	},
	{
		Name: "decide", Returns: "any",
		Doc: "Scores a list of rules, each `{ choose = VALUE, score = NUMBER or function(unit), why = TEXT }`, and returns the choice of " +
			"the highest above 0, or nil. The first wins a tie. An event records the winner and every score.",
		Params: []Param{{Name: "rules", Type: LuaType, Annotation: "{ choose: any, score: any, why: string? }[]"}},
		Run:    decide,
	},
}
