package behavior

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/strict"
	"github.com/opfor/opfor/terrain/geo"
)

// Value is plain data: a parameter, what a script remembers, or what it sends. It never changes once made, so that snapshots
// can share it. The zero Value is nil.
type Value struct {
	_      struct{} `cbor:",toarray"`
	Kind   Kind     `json:"kind"`
	Number float64  `json:"number,omitzero"`  // metres, seconds, metres a second or degrees; 1 for true; the ID of a unit or contact
	Text   string   `json:"text,omitzero"`    // also a place's name, if it has one
	Points []r2.Vec `json:"points,omitempty"` // of a place, or where a contact was last believed to be
	Keys   []Value  `json:"keys,omitempty"`   // a table's, in order
	Items  []Value  `json:"items,omitempty"`  // a list's, or a table's by key
}

// Kind says what a Value holds.
type Kind uint8

// The kinds of value.
const (
	Nil Kind = iota
	Boolean
	Number
	Text
	Unit
	Contact
	Point
	Line
	Area
	List
	Table
)

var kindNames = [...]string{"nothing", "a boolean", "a number", "text", "a unit", "a contact", "a point", "a line", "an area", "a list", "a table"}

// BooleanValue returns true or false.
func BooleanValue(b bool) Value {
	if b {
		return Value{Kind: Boolean, Number: 1}
	}
	return Value{Kind: Boolean}
}

// NumberValue returns a number.
func NumberValue(n float64) Value { return Value{Kind: Number, Number: n} }

// TextValue returns text.
func TextValue(text string) Value { return Value{Kind: Text, Text: text} }

// UnitValue returns a reference to a unit.
func UnitValue(id cgf.UnitID) Value { return Value{Kind: Unit, Number: float64(id)} }

// PointValue returns a point. Its name, which may be empty, is what explanations call it.
func PointValue(name string, p r2.Vec) Value {
	return Value{Kind: Point, Text: name, Points: []r2.Vec{p}}
}

// LineValue returns a line.
func LineValue(name string, l geo.Line) Value { return Value{Kind: Line, Text: name, Points: l} }

// AreaValue returns an area.
func AreaValue(name string, a geo.Area) Value { return Value{Kind: Area, Text: name, Points: a} }

// ListValue returns a list.
func ListValue(items ...Value) Value { return Value{Kind: List, Items: items} }

// Given reports whether the value is not nil.
func (v *Value) Given() bool { return v.Kind != Nil }

// True reports whether a boolean is true.
func (v *Value) True() bool { return v.Number != 0 }

// Unit returns a unit's ID, or 0 for nil.
func (v *Value) Unit() cgf.UnitID { return cgf.UnitID(v.Number) }

// Duration returns a number of seconds as a duration.
func (v *Value) Duration() time.Duration {
	return time.Duration(math.Round(v.Number * float64(time.Second)))
}

// Point returns the one point that stands for a place: the middle of a line, or the centre of an area.
func (v *Value) Point() r2.Vec {
	switch v.Kind {
	case Line:
		line := geo.Line(v.Points)
		return line.Along(line.Length() / 2)
	case Area:
		return geo.Area(v.Points).Center()
	}
	return v.Points[0]
}

func (v *Value) isPlace() bool { return v.Kind >= Point && v.Kind <= Area }

// Equal reports whether two values hold the same. A place's name makes no difference.
func (v *Value) Equal(to *Value) bool {
	same := func(a, b Value) bool { return a.Equal(&b) }
	return v.Kind == to.Kind && v.Number == to.Number && (v.Text == to.Text || v.isPlace()) && slices.Equal(v.Points, to.Points) &&
		slices.EqualFunc(v.Keys, to.Keys, same) && slices.EqualFunc(v.Items, to.Items, same)
}

func compareKeys(a, b Value) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Number, b.Number), strings.Compare(a.Text, b.Text))
}

// Get returns a table's item, or nil.
func (v *Value) Get(key string) Value {
	for i := range v.Keys {
		if v.Keys[i].Text == key && v.Keys[i].Kind == Text {
			return v.Items[i]
		}
	}
	return Value{}
}

// With returns a copy of a table, or of nil, in which a key has an item.
func (v *Value) With(key string, item Value) Value {
	i, found := slices.BinarySearchFunc(v.Keys, TextValue(key), compareKeys)
	rest := i
	if found {
		rest++
	}
	return Value{
		Kind:  Table,
		Keys:  slices.Concat(v.Keys[:i], []Value{TextValue(key)}, v.Keys[rest:]),
		Items: slices.Concat(v.Items[:i], []Value{item}, v.Items[rest:]),
	}
}

// String writes the value for people.
func (v Value) String() string {
	switch {
	case v.Kind == Nil:
		return "nil"
	case v.Kind == Boolean:
		return strconv.FormatBool(v.True())
	case v.Kind == Number:
		return strconv.FormatFloat(v.Number, 'g', 14, 64)
	case v.Kind == Text, v.Text != "":
		return v.Text
	case v.Kind == Unit:
		return fmt.Sprintf("unit %d", v.Unit())
	case v.Kind == Contact:
		return fmt.Sprintf("contact C%.0f", v.Number)
	case v.Kind == Point:
		return fmt.Sprintf("point(%.0f, %.0f)", v.Points[0].X, v.Points[0].Y)
	case v.isPlace():
		return fmt.Sprintf("%s of %d points", kindNames[v.Kind], len(v.Points))
	}
	parts := make([]string, len(v.Items))
	for i, item := range v.Items {
		if parts[i] = item.String(); v.Kind == Table {
			parts[i] = v.Keys[i].String() + " = " + parts[i]
		}
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// The limits on a value, which bound what a script can make the exercise keep.
const (
	maxDepth = 12
	maxItems = 2000
)

var errTooLarge = fmt.Errorf("it has more than %d items, or is nested more than %d deep, or holds itself", maxItems, maxDepth)

// readValue returns YAML as it was typed: texts, lists and tables, which Param.Accept then gives their meaning.
func readValue(n *yaml.Node) (Value, error) {
	room := maxItems
	return readNested(n, 0, &room)
}

func readNested(n *yaml.Node, depth int, room *int) (v Value, err error) {
	if *room--; *room < 0 || depth > maxDepth {
		return v, errTooLarge
	}
	switch n = strict.Follow(n); {
	case n == nil || n.Tag == "!!null":
	case n.Kind == yaml.SequenceNode:
		v = ListValue(make([]Value, len(n.Content))...)
		for i, item := range n.Content {
			if v.Items[i], err = readNested(item, depth+1, room); err != nil {
				return v, err
			}
		}
	case n.Kind == yaml.MappingNode:
		v.Kind = Table
		for key, node := range strict.Pairs(n) {
			item, err := readNested(node, depth+1, room)
			if err != nil {
				return v, err
			}
			if earlier := v.Get(key.Value); earlier.Given() {
				return v, errors.New(key.Value + " is given twice")
			}
			v = v.With(key.Value, item)
		}
	default:
		v = TextValue(n.Value)
	}
	return v, nil
}
