package behavior

import (
	"errors"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/enum"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/terrain/route"
)

var (
	stances = enum.Names[terrain.Stance]{terrain.Hidden: "hidden", terrain.HullDown: "hull-down", terrain.Overwatch: "overwatch"}
	modes   = enum.Names[route.Mode]{route.Fastest: "fastest", route.ByRoad: "road", route.Concealed: "concealed"}
)

const stanceDoc = "out of the threat's sight, seeing it over a crest, or seeing it from concealment"

// chosen returns the value of an accepted choice, or the first if none was made.
func chosen[T ~uint8](words enum.Names[T], v Value) T { return T(max(slices.Index(words, v.Text), 0)) }

// task describes a kind of task and its arguments, for Lua and for plans alike. A parameter's name says which field it sets.
type task struct {
	kind   cgf.TaskKind
	method string
	doc    string
	params signature
}

// travelling adds the parameters of every task that travels.
func travelling(own ...Param) signature {
	return append(own,
		optional("speed", SpeedType, "by default, the equipment's cruising speed"),
		optional("formation", ChoiceType, "by default, the unit's own").of(cgf.Formations),
		optional("by", ChoiceType, "the kind of route; a concealed one hides from facing and from the unit's contacts").of(modes),
		optional("altitude", DistanceType, "for aircraft, above the ground; 0 lands a helicopter"),
	)
}

var (
	facing     = optional("facing", PointType, "where the threat is")
	stance     = defaulted("stance", ChoiceType, "hull-down", stanceDoc).of(stances)
	coverRange = optional("radius", DistanceType, "how far to look for positions")
	rounds     = optional("rounds", CountType, "for each gun")
	reverse    = optional("reverse", BooleanType, "back up, keeping the front to the enemy")
)

var tasks = []task{
	{cgf.Move, "move_to", "Goes to a point, or through the points of a line or a list.",
		travelling(required("to", LineType, "where to go").goal(), facing, reverse)},
	{cgf.Move, "follow_route", "Goes through the points of a line or a list; the same as move_to.",
		travelling(required("route", LineType, "the way to go").goal(), facing, reverse)},
	{cgf.Follow, "follow", "Keeps behind a friendly unit, for a time or else until that has finished its tasks.",
		travelling(required("unit", UnitType, "whom to follow"), optional("distance", DistanceType, "to keep behind"), optional("duration", DurationType, ""))},
	{cgf.Hold, "hold", "Halts, and is done once stopped and the time has passed.", signature{optional("duration", DurationType, "")}},
	{cgf.Wait, "wait", "Is done after a time.", signature{required("duration", DurationType, "how long")}},
	{cgf.Face, "face", "Turns every member towards a place.", signature{required("facing", PointType, "what to face")}},
	{cgf.TakeCover, "take_cover", "Sends each member to the best position nearby, against facing or else the nearest contact.",
		travelling(facing, stance, coverRange, reverse)},
	{cgf.Occupy, "occupy", "Goes to a place, and there takes positions that see facing.",
		travelling(required("at", PointType, "where").goal(), facing, stance, coverRange)},
	{cgf.Engage, "engage", "Fights a contact, those in an area or any, whatever the rules of engagement, and closes in if it must.",
		travelling(optional("target", TargetType, "a contact or an area"), optional("duration", DurationType, "at most"))},
	{cgf.Suppress, "suppress", "Fires the unit's own weapons at the ground about a point.",
		signature{required("at", PointType, "where"), optional("duration", DurationType, ""), optional("radius", DistanceType, ""), rounds}},
	{cgf.CallForFire, "call_for_fire", "Has guns shell a point or a contact, and is done when they have fired.", signature{
		required("at", TargetType, "a contact or a place"), rounds,
		optional("guns", UnitType, "by default, the side's nearest free guns in range"), optional("radius", DistanceType, "over which to spread the rounds"),
	}},
	{cgf.Smoke, "smoke", "Throws smoke grenades or, given a point, has guns screen it.",
		signature{optional("at", PointType, "what to screen"), rounds, optional("guns", UnitType, "by default, its own or the nearest"), facing}},
	{cgf.Breach, "breach", "Clears a lane through the obstacle between the unit and a point.",
		travelling(required("to", PointType, "a point beyond the obstacle"))},
	{cgf.Mount, "mount", "Walks to another unit's carriers and boards them.", signature{optional("unit", UnitType, "the carriers; by default, those that it last left")}},
	{cgf.Dismount, "dismount", "Leaves the carriers or, given to carriers, unloads their passengers.", nil},
	{cgf.Resupply, "resupply", "Goes to supplies, and refills and repairs. Given to suppliers, it serves the other unit.",
		travelling(optional("unit", UnitType, "by default, the side's nearest supplies"))},
	{cgf.Orbit, "orbit", "Circles a point, for a time or else for one lap.",
		travelling(required("at", PointType, "the centre"), optional("radius", DistanceType, ""), optional("duration", DurationType, ""))},
}

// build makes the task from accepted arguments.
func (t *task) build(args []Value) (cgf.Task, error) {
	built := cgf.Task{Kind: t.kind}
	for i := range args {
		arg := &args[i]
		if !arg.Given() {
			continue
		}
		switch t.params[i].Name {
		case "to", "route", "at", "target":
			switch {
			case arg.Kind == Contact:
				built.Target = cgf.EntityID(arg.Number)
			case t.kind == cgf.Engage && arg.Kind == Area:
				built.Area = arg.Points
			case t.kind == cgf.Engage:
				return built, errors.New("engage takes a contact or an area; to fire at the ground, use suppress")
			case t.kind == cgf.Move:
				built.Path = arg.Points
			default:
				built.Path = geo.Line{arg.Point()}
			}
		case "facing":
			built.Facing = new(arg.Point())
		case "unit", "guns":
			built.Unit = arg.Unit()
		case "speed":
			built.Speed = arg.Number
		case "altitude":
			built.Altitude = new(arg.Number)
		case "formation":
			built.Formation = chosen(cgf.Formations, *arg)
		case "by":
			built.Mode = chosen(modes, *arg)
		case "reverse":
			built.Reverse = arg.True()
		case "stance":
			built.Stance = chosen(stances, *arg)
		case "radius", "distance":
			built.Radius = arg.Number
		case "duration":
			built.Duration = arg.Duration()
		case "rounds":
			built.Rounds = int(arg.Number)
		}
	}
	return built, nil
}

// OrderFunctions returns a unit's methods for every task, and for its rules of engagement, formation and posture. Each makes a
// command for the unit whose method it is, and hands that to issue. A task comes as a cgf.Order that does not Replace.
func OrderFunctions(issue func(*Call, cgf.Command)) []Function {
	var functions []Function
	add := func(name, doc string, params []Param, command func(c *Call, unit cgf.UnitID) cgf.Command) {
		functions = append(functions, Function{Name: name, Doc: doc, Params: params, Run: func(c *Call) lua.LValue {
			issue(c, command(c, c.Self().Unit()))
			return nil
		}})
	}
	for _, t := range tasks {
		add(t.method, t.doc, t.params, func(c *Call, unit cgf.UnitID) cgf.Command {
			built, err := t.build(c.Args)
			c.Check(err)
			return cgf.Order{Unit: unit, Tasks: []cgf.Task{built}}
		})
	}
	add("stop", "Drops its tasks and halts. No event comes of them.", nil,
		func(_ *Call, unit cgf.UnitID) cgf.Command { return cgf.Order{Unit: unit, Replace: true} })
	for roe, text := range [][2]string{
		cgf.WeaponsFree: {"fire_at_will", "Fires on any enemy that it recognizes."},
		cgf.ReturnFire:  {"return_fire", "Fires only when fired on."},
		cgf.WeaponsHold: {"hold_fire", "Fires only when a task says to."},
	} {
		add(text[0], text[1], nil, func(_ *Call, unit cgf.UnitID) cgf.Command { return cgf.SetROE{Unit: unit, ROE: cgf.ROE(roe)} })
	}
	add("set_roe", "Sets its rules of engagement.", []Param{required("roe", ChoiceType, "").of(cgf.ROEs)},
		func(c *Call, unit cgf.UnitID) cgf.Command {
			return cgf.SetROE{Unit: unit, ROE: chosen(cgf.ROEs, c.Args[0])}
		})
	add("set_formation", "Sets its formation, from its next move on.",
		[]Param{required("formation", ChoiceType, "").of(cgf.Formations), optional("spacing", DistanceType, "between members")},
		func(c *Call, unit cgf.UnitID) cgf.Command {
			return cgf.SetFormation{Unit: unit, Formation: chosen(cgf.Formations, c.Args[0]), Spacing: c.Args[1].Number}
		})
	add("set_posture", "Sets the posture of those members that can take it.", []Param{required("posture", ChoiceType, "").of(cgf.Postures)},
		func(c *Call, unit cgf.UnitID) cgf.Command {
			return cgf.SetPosture{Unit: unit, Posture: chosen(cgf.Postures, c.Args[0])}
		})
	return functions
}
