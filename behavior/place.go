package behavior

import (
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
)

func number(n float64) lua.LValue { return lua.LNumber(n) }

func (v *Value) angle() geo.Angle { return geo.Angle(v.Number) * geo.Degree }

// nearest returns the point of a place that is closest to p, which is p itself inside an area.
func (v *Value) nearest(p r2.Vec) r2.Vec {
	if v.Kind != Area {
		return geo.Line(v.Points).Nearest(p)
	}
	if geo.Area(v.Points).Contains(p) {
		return p
	}
	return v.outline().Nearest(p)
}

// DistanceTo returns the metres from the nearest part of a place to a point; 0 inside an area.
func (v *Value) DistanceTo(p r2.Vec) float64 { return geo.Distance(v.nearest(p), p) }

// outline returns a place's points as a line, closed for an area.
func (v *Value) outline() geo.Line {
	if v.Kind == Area {
		return slices.Concat(v.Points, v.Points[:1])
	}
	return v.Points
}

// shape returns the place whose method this is, having paid for a pass over its points.
func (c *Call) shape() *Value {
	c.Charge(c.L, len(c.Self().Points))
	return c.Self()
}

// direction returns the unit vector from a to b, or north if they are the same.
func direction(a, b r2.Vec) r2.Vec { return geo.Bearing(r2.Sub(b, a)).Direction() }

var placeAPI = []Class{
	{Doc: "Places. Wherever a place is needed, a script may also give a graphic's name, a position as text, a friendly unit or a contact.", Functions: []Function{
		{
			Name: "place", Doc: "Returns a graphic by its name, or the point at a position in any notation.", Returns: "Place",
			Params: []Param{required("name", PlaceType, "")},
			Run:    func(c *Call) lua.LValue { return c.Lua(c.Args[0]) },
		},
		{
			Name: "point", Doc: "Returns the point so many metres east and north of the map's origin.", Returns: "Place",
			Params: []Param{required("x", NumberType, ""), required("y", NumberType, "")},
			Run:    func(c *Call) lua.LValue { return c.point(r2.Vec{X: c.Args[0].Number, Y: c.Args[1].Number}) },
		},
		{
			Name: "line", Doc: "Returns the line through a list of places.", Returns: "Place",
			Params: []Param{required("points", LineType, "")},
			Run:    func(c *Call) lua.LValue { return c.Lua(c.Args[0]) },
		},
		{
			Name: "area", Doc: "Returns the area with a list of corners.", Returns: "Place",
			Params: []Param{required("corners", AreaType, "")},
			Run:    func(c *Call) lua.LValue { return c.Lua(c.Args[0]) },
		},
	}},
	{
		Name: "Place", Object: true,
		Doc: "A point, a line or an area. Where one point is needed, a line stands for its middle and an area for its centre. " +
			"Points can be added, subtracted, and multiplied or divided by a number; `#place` counts its points.",
		Functions: []Function{
			{Name: "x", Field: true, Doc: "Metres east of the map's origin.", Returns: "number", Run: func(c *Call) lua.LValue { return number(c.shape().Point().X) }},
			{Name: "y", Field: true, Doc: "Metres north of the map's origin.", Returns: "number", Run: func(c *Call) lua.LValue { return number(c.shape().Point().Y) }},
			{Name: "name", Field: true, Doc: "The graphic's name, or else a description.", Returns: "string", Run: func(c *Call) lua.LValue { return lua.LString(c.Self().String()) }},
			{
				Name: "kind", Field: true, Doc: "Which kind of place it is.", Returns: `"point"|"line"|"area"`,
				Run: func(c *Call) lua.LValue { return lua.LString((PointType + Type(c.Self().Kind-Point)).String()) },
			},
			{Name: "center", Doc: "Returns the point that stands for it.", Returns: "Place", Run: func(c *Call) lua.LValue { return c.point(c.shape().Point()) }},
			{
				Name: "points", Doc: "Returns its points or corners.", Returns: "Place[]",
				Run: func(c *Call) lua.LValue {
					return c.list(len(c.Self().Points), func(i int) lua.LValue { return c.point(c.Self().Points[i]) })
				},
			},
			{
				Name: "distance_to", Doc: "Returns the metres from its nearest part to a point; 0 inside an area.", Returns: "number",
				Params: []Param{required("to", PointType, "")},
				Run: func(c *Call) lua.LValue {
					return number(c.shape().DistanceTo(c.Args[0].Point()))
				},
			},
			{
				Name: "bearing_to", Doc: "Returns the degrees clockwise from grid north to a point.", Returns: "number",
				Params: []Param{required("to", PointType, "")},
				Run: func(c *Call) lua.LValue {
					return number(geo.Bearing(r2.Sub(c.Args[0].Point(), c.shape().Point())).Compass())
				},
			},
			{
				Name: "offset", Doc: "Returns the point at a bearing and a distance from it.", Returns: "Place",
				Params: []Param{required("bearing", AngleType, ""), required("distance", DistanceType, "")},
				Run: func(c *Call) lua.LValue {
					return c.point(r2.Add(c.shape().Point(), r2.Scale(c.Args[1].Number, c.Args[0].angle().Direction())))
				},
			},
			{
				Name: "toward", Doc: "Returns the next bound: the point a distance from it towards another, but not past that.", Returns: "Place",
				Params: []Param{required("to", PointType, ""), required("distance", DistanceType, "")},
				Run: func(c *Call) lua.LValue {
					return c.point(geo.Line{c.shape().Point(), c.Args[0].Point()}.Along(c.Args[1].Number))
				},
			},
			{
				Name: "away_from", Doc: "Returns the point a distance from it, directly away from another.", Returns: "Place",
				Params: []Param{required("from", PointType, ""), required("distance", DistanceType, "")},
				Run: func(c *Call) lua.LValue {
					here := c.shape().Point()
					return c.point(r2.Add(here, r2.Scale(c.Args[1].Number, direction(c.Args[0].Point(), here))))
				},
			},
			{
				Name: "flank", Doc: "Returns the point a distance to its left or right, as seen from another.", Returns: "Place",
				Params: []Param{
					required("seen_from", PointType, ""), required("side", ChoiceType, "").of([]string{"left", "right"}),
					required("distance", DistanceType, ""),
				},
				Run: func(c *Call) lua.LValue {
					here, distance := c.shape().Point(), c.Args[2].Number
					if c.Args[1].Text == "left" {
						distance = -distance
					}
					ahead := direction(c.Args[0].Point(), here)
					return c.point(r2.Add(here, r2.Scale(distance, r2.Vec{X: ahead.Y, Y: -ahead.X})))
				},
			},
			{
				Name: "nearest", Doc: "Returns its point that is closest to another.", Returns: "Place",
				Params: []Param{required("to", PointType, "")},
				Run:    func(c *Call) lua.LValue { return c.point(c.shape().nearest(c.Args[0].Point())) },
			},
			{
				Name: "contains", Doc: "Reports whether it is an area with a point inside.", Returns: "boolean",
				Params: []Param{required("point", PointType, "")},
				Run: func(c *Call) lua.LValue {
					return lua.LBool(c.Self().Kind == Area && geo.Area(c.shape().Points).Contains(c.Args[0].Point()))
				},
			},
			{
				Name: "between", Doc: "Reports whether the straight way between two points crosses the line, or the area's edge.", Returns: "boolean",
				Params: []Param{required("from", PointType, ""), required("to", PointType, "")},
				Run: func(c *Call) lua.LValue {
					return lua.LBool(c.shape().outline().Crosses(c.Args[0].Point(), c.Args[1].Point()))
				},
			},
			{Name: "length", Doc: "Returns the metres along a line, or round an area.", Returns: "number", Run: func(c *Call) lua.LValue { return number(c.shape().outline().Length()) }},
			{
				Name: "along", Doc: "Returns the point a distance along a line or round an area, or else its end.", Returns: "Place",
				Params: []Param{required("distance", DistanceType, "")},
				Run:    func(c *Call) lua.LValue { return c.point(c.shape().outline().Along(c.Args[0].Number)) },
			},
			{
				Name: "reversed", Doc: "Returns it with its points in the other order.", Returns: "Place",
				Run: func(c *Call) lua.LValue {
					reversed := *c.shape()
					reversed.Points = slices.Clone(reversed.Points)
					slices.Reverse(reversed.Points)
					return c.Lua(reversed)
				},
			},
			{
				Name: "circle", Doc: "Returns a round area about it.", Returns: "Place",
				Params: []Param{required("radius", DistanceType, "")},
				Run: func(c *Call) lua.LValue {
					centre, corners := c.shape().Point(), make(geo.Area, 16)
					for i := range corners {
						corners[i] = r2.Add(centre, r2.Scale(c.Args[0].Number, geo.Angle(float64(i)*math.Pi/8).Direction()))
					}
					return c.Lua(AreaValue(c.Self().Text, corners))
				},
			},
		},
	},
}

// bindOperators gives places their arithmetic, and makes two handles on one contact equal.
func (s *Shell) bindOperators() {
	operand := func(L *lua.LState, n int) *Value {
		if object, ok := L.Get(n).(*lua.LUserData); ok {
			if h, ok := object.Value.(*handle); ok && h.Points != nil {
				s.Charge(L, callFee+len(h.Points))
				return &h.Value
			}
		}
		L.RaiseError("a place is needed here, not a %s", L.Get(n).Type())
		return nil
	}
	arithmetic := func(operate func(L *lua.LState) r2.Vec) lua.LGFunction {
		return func(L *lua.LState) int {
			p := operate(L)
			if !(math.Abs(p.X)+math.Abs(p.Y) <= largest) {
				L.RaiseError("the result is not a point on the map")
			}
			L.Push(s.point(p))
			return 1
		}
	}
	answer := func(L *lua.LState, v lua.LValue) int { L.Push(v); return 1 }
	s.L.SetFuncs(s.types["Place"], map[string]lua.LGFunction{
		"__add": arithmetic(func(L *lua.LState) r2.Vec { return r2.Add(operand(L, 1).Point(), operand(L, 2).Point()) }),
		"__sub": arithmetic(func(L *lua.LState) r2.Vec { return r2.Sub(operand(L, 1).Point(), operand(L, 2).Point()) }),
		"__unm": arithmetic(func(L *lua.LState) r2.Vec { return r2.Scale(-1, operand(L, 1).Point()) }),
		"__div": arithmetic(func(L *lua.LState) r2.Vec { return r2.Scale(1/float64(L.CheckNumber(2)), operand(L, 1).Point()) }),
		"__mul": arithmetic(func(L *lua.LState) r2.Vec {
			if factor, ok := L.Get(1).(lua.LNumber); ok {
				return r2.Scale(float64(factor), operand(L, 2).Point())
			}
			return r2.Scale(float64(L.CheckNumber(2)), operand(L, 1).Point())
		}),
		"__len": func(L *lua.LState) int { return answer(L, lua.LNumber(len(operand(L, 1).Points))) },
		"__eq": func(L *lua.LState) int {
			return answer(L, lua.LBool(slices.Equal(operand(L, 1).Points, operand(L, 2).Points)))
		},
	})
	if contacts := s.types["Contact"]; contacts != nil {
		s.L.SetFuncs(contacts, map[string]lua.LGFunction{
			"__eq": func(L *lua.LState) int { return answer(L, lua.LBool(operand(L, 1).Number == operand(L, 2).Number)) },
		})
	}
}
