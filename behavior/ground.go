package behavior

import (
	lua "github.com/yuin/gopher-lua"
	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

// What questions about the ground cost, in instructions: about as many as would take the same time.
const (
	sightFee    = 30 // and one more for each 200 m
	positionFee = 3000
	reachFee    = 500
)

const (
	eyeHeight       = 2.5    // metres: a tank commander's
	maxViewshed     = 10_000 // metres
	coverageSamples = 8      // along each side of an area's box
)

func (c *Call) ground() *terrain.Terrain { return c.World().Config().Terrain }

func (c *Call) above(p r2.Vec, height float64) r3.Vec {
	return geo.Raised(p, c.ground().Height(p)+height)
}

func (c *Call) sees(a, b r3.Vec) bool {
	c.Charge(c.L, sightFee+int(min(geo.Distance(geo.Flat(a), geo.Flat(b)), 1e6)/200))
	return c.ground().Sight(a, b)
}

// samples returns points that stand for a place: a lattice inside an area, or a spread along a line.
func samples(place *Value) (points []r2.Vec) {
	share := func(i int) float64 { return (float64(i) + 0.5) / coverageSamples }
	box := geo.Line(place.Points).Bounds()
	for i := range coverageSamples * coverageSamples {
		switch place.Kind {
		case Line:
			line := geo.Line(place.Points)
			points = append(points, line.Along(line.Length()*share(i)/coverageSamples))
		case Area:
			p := r2.Add(box.Min, r2.Vec{X: box.Size().X * share(i%coverageSamples), Y: box.Size().Y * share(i/coverageSamples)})
			if geo.Area(place.Points).Contains(p) {
				points = append(points, p)
			}
		}
	}
	if points == nil {
		return []r2.Vec{place.Point()}
	}
	return points
}

var heights = []Param{
	defaulted("height", DistanceType, "2.5m", "of the eye above the ground"),
	defaulted("target_height", DistanceType, "2.5m", "of what is looked at"),
}

var terrainAPI = []Class{
	{Name: "terrain", Doc: "Questions about the ground, which every unit knows from its map. Woods and buildings count; smoke and darkness do not.", Functions: []Function{
		{
			Name: "height", Doc: "Returns the metres above sea level.", Returns: "number", Params: []Param{required("at", PointType, "")},
			Run: func(c *Call) lua.LValue { return number(c.ground().Height(c.Args[0].Point())) },
		},
		{
			Name: "surface", Doc: "Returns what the ground is like underfoot.", Params: []Param{required("at", PointType, "")},
			Returns: `"open"|"road"|"trail"|"wood"|"marsh"|"building"|"water"|"bridge"|"ford"`,
			Run:     func(c *Call) lua.LValue { return lua.LString(c.ground().Ground(c.Args[0].Point()).Surface.String()) },
		},
		{
			Name: "sight", Doc: "Reports whether there is a sight line between two points.", Returns: "boolean",
			Params: append([]Param{required("from", PointType, ""), required("to", PointType, "")}, heights...),
			Run: func(c *Call) lua.LValue {
				return lua.LBool(c.sees(c.above(c.Args[0].Point(), c.Args[2].Number), c.above(c.Args[1].Point(), c.Args[3].Number)))
			},
		},
		{
			Name: "coverage", Doc: "Returns the share of a line or an area, from 0 to 1, that can be seen from a point.", Returns: "number",
			Params: append([]Param{required("from", PointType, ""), required("of", PlaceType, "")}, heights...),
			Run: func(c *Call) lua.LValue {
				return number(c.coverage(c.above(c.Args[0].Point(), c.Args[2].Number), &c.Args[1], c.Args[3].Number))
			},
		},
		{
			Name: "dead_ground", Doc: "Reports whether all of a place is hidden from a threat.", Returns: "boolean",
			Params: append([]Param{required("place", PlaceType, ""), required("threat", PointType, "")}, heights...),
			Run: func(c *Call) lua.LValue {
				return lua.LBool(c.coverage(c.above(c.Args[1].Point(), c.Args[2].Number), &c.Args[0], c.Args[3].Number) == 0)
			},
		},
		{
			Name: "viewshed", Doc: "Returns all that can be seen from a point. It is for asking about very many places, and cannot be kept in unit.mem.",
			Returns: "Viewshed",
			Params:  append([]Param{required("from", PointType, ""), defaulted("radius", DistanceType, "3km", "at most 10 km")}, heights...),
			Run: func(c *Call) lua.LValue {
				radius := c.Args[1].Number
				if radius > maxViewshed {
					c.Failf("a viewshed's radius is at most 10 km")
				}
				c.Charge(c.L, positionFee+int(radius*radius/800))
				return c.NewObject("Viewshed", c.ground().Viewshed(c.above(c.Args[0].Point(), c.Args[2].Number), radius, c.Args[3].Number))
			},
		},
	}},
	{Name: "Viewshed", Object: true, Doc: "What can be seen from one point.", Functions: []Function{{
		Name: "sees", Doc: "Reports whether a point can be seen.", Returns: "boolean", Params: []Param{required("point", PointType, "")},
		Run: func(c *Call) lua.LValue { return lua.LBool(c.Object().(*terrain.Viewshed).Visible(c.Args[0].Point())) },
	}}},
}

func (c *Call) coverage(eye r3.Vec, place *Value, targetHeight float64) float64 {
	c.Charge(c.L, coverageSamples*coverageSamples*len(place.Points))
	points, seen := samples(place), 0
	for _, p := range points {
		if c.sees(eye, c.above(p, targetHeight)) {
			seen++
		}
	}
	return float64(seen) / float64(len(points))
}

// groundFunctions are the questions whose answers depend on the unit's equipment.
var groundFunctions = []Function{
	{
		Name: "can_see", Doc: "Reports whether the unit has a sight line to a vehicle standing at a point.", Returns: "boolean",
		Params: []Param{required("point", PointType, "")},
		Run: func(c *Call) lua.LValue {
			view := c.view()
			eye := c.above(view.Position(), eyeHeight)
			if equipment := view.Equipment(); equipment != nil {
				eye = c.above(view.Position(), equipment.Height+equipment.Altitude)
			}
			return lua.LBool(c.sees(eye, c.above(c.Args[0].Point(), eyeHeight)))
		},
	},
	{
		Name: "can_reach", Doc: "Reports whether the ground allows the unit a route to a point.", Returns: "boolean",
		Params: []Param{required("point", PointType, "")},
		Run: func(c *Call) lua.LValue {
			c.Charge(c.L, reachFee)
			view := c.view()
			equipment := view.Equipment()
			return lua.LBool(equipment != nil && (flies(equipment) ||
				c.World().Config().Planner.Reachable(equipment.Mobility(), view.Position(), c.Args[0].Point())))
		},
	},
	{
		Name: "can_call_fire", Doc: "Reports whether the side has guns that are free, in touch and in range of a point.", Returns: "boolean",
		Params: []Param{required("point", PointType, "")},
		Run: func(c *Call) lua.LValue {
			c.Charge(c.L, reachFee)
			return lua.LBool(c.view().CanCallFire(c.Args[0].Point()))
		},
	},
	{
		Name: "find_position", Doc: "Returns the best position that the ground offers the unit against a threat, or nil.", Returns: "Place?",
		Params: []Param{
			required("threat", PointType, ""), optional("near", PointType, "by default, the unit"),
			defaulted("radius", DistanceType, "300m", "how far to look"), defaulted("stance", ChoiceType, "hull-down", stanceDoc).of(stances),
			{Name: "avoid", Type: ListType, Of: PointType, Optional: true, Doc: "positions already taken"},
			defaulted("spacing", DistanceType, "100m", "to keep from those"),
		},
		Run: findPosition,
	},
}

func findPosition(c *Call) lua.LValue {
	c.Charge(c.L, positionFee+20*len(c.Args[4].Items))
	view := c.view()
	request := terrain.PositionRequest{
		Threat: c.Args[0].Point(), Near: view.Position(), Radius: c.Args[2].Number, Stance: chosen(stances, c.Args[3]),
		Spacing: c.Args[5].Number, Mobility: terrain.Tracked, Height: eyeHeight,
	}
	if c.Args[1].Given() {
		request.Near = c.Args[1].Point()
	}
	if equipment := view.Equipment(); equipment != nil {
		request.Mobility, request.Height = equipment.Mobility(), equipment.Height
	}
	for _, taken := range c.Args[4].Items {
		request.Taken = append(request.Taken, taken.Point())
	}
	if p, ok := c.ground().FindPosition(request); ok {
		return c.point(p)
	}
	return nil
}
