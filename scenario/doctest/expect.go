package doctest

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/opfor/opfor/behavior"
)

// expectation is a value that a test is about to judge.
type expectation struct {
	value behavior.Value
	what  string
}

var expectFunction = behavior.Function{
	Name: "expect", Doc: "Begins a check, as in `expect(red:losses(), \"Red's losses\"):at_most(1)`.", Returns: "Expectation",
	Params: []behavior.Param{
		{Name: "value", Type: behavior.AnyType, Optional: true},
		{Name: "what", Type: behavior.TextType, Optional: true, Doc: "what a failure calls it"},
	},
	Run: func(c *behavior.Call) lua.LValue {
		return c.NewObject("Expectation", expectation{c.Args[0], cmp.Or(c.Args[1].Text, "the value")})
	},
}

// check describes a method that fails the test unless the value stands in some way to its arguments. In wanted, each ? stands
// for an argument.
func check(name, wanted string, holds func(value behavior.Value, args []behavior.Value) bool, params ...behavior.Param) behavior.Function {
	doc := wanted
	for _, p := range params {
		doc = strings.Replace(doc, "?", "`"+p.Name+"`", 1)
	}
	return behavior.Function{Name: name, Doc: "Expects " + doc + ".", Params: params, Returns: "Expectation", Run: func(c *behavior.Call) lua.LValue {
		e := c.Object().(expectation)
		if !holds(e.value, c.Args) {
			var message strings.Builder
			for i, part := range strings.Split(wanted, "?") {
				if message.WriteString(part); i < len(c.Args) {
					message.WriteString(show(c.Args[i]))
				}
			}
			c.Failf("%s: expected %s, but got %s", e.what, message.String(), show(e.value))
		}
		return c.NewObject("Expectation", e)
	}}
}

func show(v behavior.Value) string {
	switch v.Kind {
	case behavior.Text:
		return strconv.Quote(v.Text)
	case behavior.Number:
		return strconv.FormatFloat(v.Number, 'g', 6, 64)
	}
	return v.String()
}

func comparison(name, wanted string, holds func(value, limit float64) bool) behavior.Function {
	return check(name, wanted, func(v behavior.Value, args []behavior.Value) bool {
		return v.Kind == behavior.Number && holds(v.Number, args[0].Number)
	}, behavior.Param{Name: "limit", Type: behavior.NumberType})
}

var expectationClass = behavior.Class{
	Name: "Expectation", Object: true, Doc: "A value to be checked. Checks can be chained, as in `:above(0):below(5)`.",
	Functions: []behavior.Function{
		check("is", "?", func(v behavior.Value, args []behavior.Value) bool { return v.Equal(&args[0]) },
			behavior.Param{Name: "wanted", Type: behavior.AnyType, Optional: true, Doc: "tables are compared item by item"}),
		check("holds", "anything but nil or false", func(v behavior.Value, _ []behavior.Value) bool {
			return v.Given() && (v.Kind != behavior.Boolean || v.True())
		}),
		comparison("above", "more than ?", func(value, limit float64) bool { return value > limit }),
		comparison("below", "less than ?", func(value, limit float64) bool { return value < limit }),
		comparison("at_least", "at least ?", func(value, limit float64) bool { return value >= limit }),
		comparison("at_most", "at most ?", func(value, limit float64) bool { return value <= limit }),
		check("about", "?, give or take ?", func(v behavior.Value, args []behavior.Value) bool {
			return v.Kind == behavior.Number && math.Abs(v.Number-args[0].Number) <= args[1].Number
		}, behavior.Param{Name: "wanted", Type: behavior.NumberType}, behavior.Param{Name: "margin", Type: behavior.NumberType}),
		check("near", "a point no further from ? than ? m", func(v behavior.Value, args []behavior.Value) bool {
			return v.Kind == behavior.Point && args[0].DistanceTo(v.Point()) <= args[1].Number
		}, behavior.Param{Name: "place", Type: behavior.PlaceType}, behavior.Param{Name: "within", Type: behavior.DistanceType}),
		check("contains", "text that contains ?", func(v behavior.Value, args []behavior.Value) bool {
			return v.Kind == behavior.Text && strings.Contains(v.Text, args[0].Text)
		}, behavior.Param{Name: "part", Type: behavior.TextType}),
	},
}
