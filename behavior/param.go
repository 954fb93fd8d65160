package behavior

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/enum"
	"github.com/opfor/opfor/cgf/quantity"
)

// Param describes a parameter of a doctrine, a task or a Lua function.
type Param struct {
	Name, Doc string
	Type      Type
	Of        Type     // of a list's items
	Choices   []string // for ChoiceType
	Default   Value    // as typed, such as "90s"
	Optional  bool     // may be left out, even with no default
	Goal      bool     // a place that the unit must be able to reach

	Annotation string // a LuaLS type that says more than Type does, such as a function's
}

func required(name string, t Type, doc string) Param { return Param{Name: name, Type: t, Doc: doc} }

func optional(name string, t Type, doc string) Param {
	return Param{Name: name, Type: t, Doc: doc, Optional: true}
}

func defaulted(name string, t Type, value, doc string) Param {
	return Param{Name: name, Type: t, Doc: doc, Default: TextValue(value)}
}

func (p Param) of(choices []string) Param {
	p.Choices = choices
	return p
}

func (p Param) goal() Param {
	p.Goal = true
	return p
}

// Type says what a parameter takes.
type Type uint8

// The types. A quantity is text with its unit, or a number of metres, metres a second, seconds or degrees.
const (
	AnyType Type = iota
	BooleanType
	NumberType
	CountType
	ShareType
	DistanceType
	SpeedType
	DurationType
	AngleType
	TextType
	ChoiceType
	UnitType
	ContactType
	PointType // a line or an area stands for its middle
	LineType  // a line, or one or more points
	AreaType
	PlaceType  // a point, a line or an area, kept as it is
	TargetType // a contact, or else a place
	ListType
	LuaType // for a Function only: any Lua value, such as a function, left unconverted in Call.Raw
)

var typeNames = enum.Names[Type]{
	"any", "boolean", "number", "count", "share", "distance", "speed", "duration", "angle", "text", "choice", "unit", "contact",
	"point", "line", "area", "place", "target", "list", "value",
}

func (t Type) String() string { return typeNames.Of(t) }

// Required reports whether the parameter must be given.
func (p *Param) Required() bool { return !p.Optional && !p.Default.Given() }

// Takes describes the parameter's type for people.
func (p *Param) Takes() string {
	switch {
	case p.Type == ChoiceType:
		return "one of " + strings.Join(p.Choices, ", ")
	case p.Type == ListType && p.Of != AnyType:
		return "list of " + p.Of.String() + "s"
	}
	return p.Type.String()
}

// Names gives meaning to the names that people type.
type Names struct {
	Place    func(text string) (Value, error) // a graphic, or a position in any notation
	Unit     func(name string) (cgf.UnitID, error)
	Doctrine func(name string) (*Doctrine, error)

	locate func(Value) (r2.Vec, error) // where a unit or a contact is now; only while an exercise runs
}

// largest is far past any real quantity, and keeps a duration's nanoseconds within 64 bits.
const largest = 1e9

// Accept checks a value and converts it to the parameter's type. Nil gives the default.
func (p *Param) Accept(v Value, names Names) (Value, error) {
	if !v.Given() {
		if p.Required() {
			return v, errors.New("is missing")
		}
		if v = p.Default; !v.Given() {
			return v, nil
		}
	}
	return p.convert(p.Type, v, names)
}

func (p *Param) convert(to Type, v Value, names Names) (Value, error) {
	switch {
	case to == AnyType:
		return v, nil
	case to == BooleanType && v.Kind == Text:
		return readBoolean(v.Text)
	case to >= NumberType && to <= AngleType && (v.Kind == Number || v.Kind == Text):
		return acceptNumber(to, v)
	case to == TextType && v.Kind != Text && v.Kind < List:
		return TextValue(v.String()), nil
	case to == ChoiceType && v.Kind == Text:
		var i uint8
		if err := enum.Names[uint8](p.Choices).Parse([]byte(v.Text), &i); err != nil {
			return v, err
		}
		return TextValue(p.Choices[i]), nil
	case to == UnitType && v.Kind == Text:
		id, err := names.Unit(v.Text)
		return UnitValue(id), err
	case to >= PointType && to <= PlaceType:
		return acceptPlace(to, v, names)
	case to == TargetType && v.Kind != Contact:
		return acceptPlace(PlaceType, v, names)
	case to == ListType:
		return p.acceptList(v, names)
	case to == BooleanType && v.Kind == Boolean, to == TextType && v.Kind == Text, to == UnitType && v.Kind == Unit,
		to == ContactType && v.Kind == Contact, to == TargetType:
		return v, nil
	}
	return v, mismatch(to, v)
}

func mismatch(want Type, got Value) error {
	if got.Text != "" {
		return fmt.Errorf("%q is %s, where %s is needed", got.Text, kindNames[got.Kind], withArticle(want))
	}
	return fmt.Errorf("%s was given, where %s is needed", kindNames[got.Kind], withArticle(want))
}

func withArticle(t Type) string {
	switch t {
	case TextType:
		return "text"
	case AreaType, AngleType:
		return "an " + t.String()
	}
	return "a " + t.String()
}

func readBoolean(text string) (Value, error) {
	var i uint8
	err := enum.Names[uint8]{"false", "true", "no", "yes", "off", "on"}.Parse([]byte(text), &i)
	return BooleanValue(i%2 == 1), err
}

func acceptNumber(to Type, v Value) (_ Value, err error) {
	n := v.Number
	if v.Kind == Text {
		if n, err = readNumber(to, v.Text); err != nil {
			return v, err
		}
	}
	switch {
	case math.IsNaN(n) || math.Abs(n) > largest:
		err = fmt.Errorf("%g is out of range", n)
	case n < 0 && to != NumberType && to != AngleType:
		err = fmt.Errorf("%g is negative, which %s cannot be", n, withArticle(to))
	case to == CountType && n != math.Trunc(n):
		err = fmt.Errorf("%g is not a whole number", n)
	case to == ShareType && n > 1:
		err = fmt.Errorf("%g is not a share from 0 to 1", n)
	}
	return NumberValue(n), err
}

func readNumber(to Type, text string) (float64, error) {
	switch to {
	case ShareType:
		return quantity.Share(text)
	case DistanceType:
		return quantity.Length(text)
	case SpeedType:
		return quantity.Speed(text)
	case DurationType:
		duration, err := quantity.Duration(text)
		return duration.Seconds(), err
	case AngleType:
		angle, err := quantity.Heading(text)
		return angle.Degrees(), err
	}
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a number", text)
	}
	return n, nil
}

func acceptPlace(to Type, v Value, names Names) (_ Value, err error) {
	switch {
	case v.Kind == Text:
		v, err = names.Place(v.Text)
	case (v.Kind == Unit || v.Kind == Contact) && names.locate != nil:
		var at r2.Vec
		at, err = names.locate(v)
		v = PointValue("", at)
	case v.Kind == List && to != PointType:
		v, err = joinPlaces(to, v.Items, names)
	}
	switch {
	case err != nil:
		return v, err
	case !v.isPlace(), to == AreaType && v.Kind != Area:
		return v, mismatch(to, v)
	case to == PointType && v.Kind != Point:
		return PointValue(v.Text, v.Point()), nil
	case to == LineType && v.Kind != Line:
		return LineValue(v.Text, []r2.Vec{v.Point()}), nil
	}
	return v, nil
}

// joinPlaces makes one line, or an area, of a list of points and lines.
func joinPlaces(to Type, places []Value, names Names) (Value, error) {
	var points []r2.Vec
	for _, place := range places {
		part, err := acceptPlace(LineType, place, names)
		if err != nil {
			return part, err
		}
		if points = append(points, part.Points...); len(points) > maxItems {
			return part, errTooLarge
		}
	}
	switch {
	case len(points) == 0:
		return Value{}, errors.New("the list has no points")
	case to == AreaType && len(points) < 3:
		return Value{}, errors.New("an area needs at least three corners")
	case to == AreaType:
		return AreaValue("", points), nil
	}
	return LineValue("", points), nil
}

func (p *Param) acceptList(v Value, names Names) (list Value, err error) {
	if v.Kind == Table {
		return v, mismatch(ListType, v)
	}
	if v.Kind != List {
		v = ListValue(v)
	}
	list = ListValue(make([]Value, len(v.Items))...)
	for i, item := range v.Items {
		if list.Items[i], err = p.convert(p.Of, item, names); err != nil {
			return v, fmt.Errorf("item %d: %w", i+1, err)
		}
		// YAML's numbers arrive as text, and a list of no declared type has nothing else to turn them back.
		if p.Of == AnyType && item.Kind == Text {
			if number, err := acceptNumber(NumberType, item); err == nil {
				list.Items[i] = number
			}
		}
	}
	return list, nil
}
