package behavior

import (
	"errors"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

const paramClass = "Param"

// paramTypes are those that a doctrine's parameter can have.
var paramTypes = []struct {
	Type
	doc string
}{
	{PointType, "a point. A line or an area stands for its middle"},
	{LineType, "a line, or a list of points"},
	{AreaType, "an area, or a list of its corners"},
	{PlaceType, "a point, a line or an area"},
	{UnitType, "a unit, given by its name"},
	{ContactType, "a contact, which only a doctrine can give"},
	{DurationType, `a time such as "90s", which the script sees in seconds`},
	{DistanceType, `a length such as "2km", which the script sees in metres`},
	{SpeedType, `a speed such as "20km/h", which the script sees in metres a second`},
	{AngleType, `an angle such as 270 or "west", which the script sees in degrees`},
	{ShareType, `a share such as "50%", which the script sees from 0 to 1`},
	{NumberType, "a number"},
	{CountType, "a whole number, from 0"},
	{BooleanType, "true or false"},
	{TextType, "text"},
	{ChoiceType, "one of the words given to `:of`"},
	{ListType, "a list, of the type given to `:of`"},
}

func paramFunctions() (functions []Function) {
	for _, t := range paramTypes {
		functions = append(functions, Function{
			Name: t.String(), Doc: "Declares " + t.doc + ".", Returns: paramClass,
			Params: []Param{optional("about", TextType, "what it is for"), optional("default", AnyType, "")},
			Run: func(c *Call) lua.LValue {
				return c.NewObject(paramClass, Param{Type: t.Type, Doc: c.Args[0].Text, Default: c.Args[1]})
			},
		})
	}
	return functions
}

// refinement describes a method that returns a changed copy of a parameter.
func refinement(name, doc string, params []Param, change func(c *Call, p *Param)) Function {
	return Function{Name: name, Doc: doc, Params: params, Returns: paramClass, Run: func(c *Call) lua.LValue {
		p := c.Object().(Param)
		change(c, &p)
		return c.NewObject(paramClass, p)
	}}
}

func narrow(c *Call, p *Param) {
	var itemTypes []string
	for _, t := range paramTypes {
		if t.Type != ListType && t.Type != ChoiceType {
			itemTypes = append(itemTypes, t.String())
		}
	}
	switch given := c.Args[0].Items; {
	case p.Type == ChoiceType:
		p.Choices = nil
		for _, word := range given {
			p.Choices = append(p.Choices, word.Text)
		}
		if len(given) > 100 {
			c.Failf("a choice is among at most 100 words")
		}
	case p.Type != ListType || len(given) != 1:
		c.Check(errors.New(`of takes a choice's words, or the type of a list's items, such as "point"`))
	case !slices.Contains(itemTypes, given[0].Text):
		c.Check(unknown("type", given[0].Text, itemTypes))
	default:
		p.Of = chosen(typeNames, given[0])
	}
}

var declarationAPI = []Class{
	{Doc: "Declaring a doctrine.", Functions: []Function{{
		Name: "doctrine", Returns: "Doctrine", Params: []Param{{Name: "declaration", Type: LuaType, Annotation: "Doctrine"}},
		Doc: "Declares a doctrine. A script returns one, and may declare others before it, to use as steps or to give to subordinates.",
		Run: func(c *Call) lua.LValue {
			table, ok := c.Raw[0].(*lua.LTable)
			if !ok || !c.loading || len(c.declared) == maxDoctrines {
				c.Failf("doctrine takes a table, when the script is loaded, at most %d times", maxDoctrines)
			}
			c.declared = append(c.declared, table)
			return table
		},
	}}},
	{Name: "param", Doc: "Parameters, such as `param.duration \"how long to fight\" :default \"90s\"`.", Functions: paramFunctions()},
	{Name: paramClass, Object: true, Doc: "A parameter. It must be given, unless it has a default or is optional.", Functions: []Function{
		refinement("default", "Gives it a default, written as in a scenario.", []Param{required("value", AnyType, "")},
			func(c *Call, p *Param) { p.Default = c.Args[0] }),
		refinement("optional", "Lets it be left out; it is then nil.", nil, func(_ *Call, p *Param) { p.Optional = true }),
		refinement("goal", "Has `opfor check` make sure that the unit can get there.", nil, func(_ *Call, p *Param) { p.Goal = true }),
		refinement("of", "Gives a choice its words, or a list the type of its items.", []Param{{Name: "what", Type: ListType, Of: TextType}}, narrow),
	}},
}
