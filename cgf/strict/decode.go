package strict

import (
	"encoding"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/opfor/opfor/cgf/problem"
)

// Decoder fills Go values from one file's tree. It goes on past each mistake, and leaves that field as it was.
type Decoder struct {
	File     string
	Problems *problem.List
	Nameless *yaml.Node // a mapping whose name is not to start messages, such as the whole document
}

// Decode fills what target points to. Fields that the node does not give keep their values; a list is replaced whole.
// Messages start with label, which says what is being read.
func (d Decoder) Decode(n *yaml.Node, label string, target any) {
	d.value(n, place{key: label}, reflect.ValueOf(target).Elem())
}

// place is how a message names a value: by its key, and by the name of the nearest thing around it that has one.
type place struct{ owner, key string }

func (d Decoder) reportf(n *yaml.Node, at place, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	for _, prefix := range []string{at.key, at.owner} {
		if prefix != "" {
			message = prefix + ": " + message
		}
	}
	d.Problems.Addf(d.File, n.Line, "%s", message)
}

type located interface{ origin() *Origin }

// value reports whether it could set v.
func (d Decoder) value(n *yaml.Node, at place, v reflect.Value) bool {
	if absent(n) {
		return false
	}
	n = Follow(n)
	switch target := v.Addr().Interface().(type) {
	case interface{ keepAsWritten() }:
		target.(located).origin().Node = n
		return true
	case *Text, encoding.TextUnmarshaler:
		return d.scalar(n, at, v)
	}
	switch v.Kind() {
	case reflect.Pointer:
		fresh := reflect.New(v.Type().Elem())
		if !d.value(n, at, fresh.Elem()) {
			return false
		}
		v.Set(fresh)
	case reflect.Slice:
		items := Items(n)
		list := reflect.MakeSlice(v.Type(), len(items), len(items))
		kept := 0
		for _, item := range items {
			if d.value(item, at, list.Index(kept)) {
				kept++
			}
		}
		v.Set(list.Slice(0, kept))
	case reflect.Struct:
		return d.structure(n, at, v)
	default:
		return d.scalar(n, at, v)
	}
	return true
}

func (d Decoder) scalar(n *yaml.Node, at place, v reflect.Value) bool {
	if n.Kind == yaml.SequenceNode {
		d.reportf(n, at, "expected a single value, not a list; write it without the brackets")
		return false
	}
	if n.Kind == yaml.MappingNode {
		d.reportf(n, at, "expected a single value, not keys; quote text that has a colon")
		return false
	}
	err := setScalar(strings.TrimSpace(n.Value), n.Line, v)
	if err != nil {
		d.reportf(n, at, "%v", err)
	}
	return err == nil
}

func setScalar(text string, line int, v reflect.Value) error {
	switch target := v.Addr().Interface().(type) {
	case *Text:
		*target = Text{text, line}
		return nil
	case encoding.TextUnmarshaler:
		return target.UnmarshalText([]byte(text))
	}
	switch {
	case v.Kind() == reflect.String:
		v.SetString(text)
	case v.Kind() == reflect.Bool:
		switch strings.ToLower(text) {
		case "true", "yes", "on":
			v.SetBool(true)
		case "false", "no", "off":
			v.SetBool(false)
		default:
			return fmt.Errorf("%q is not true or false", text)
		}
	case v.CanFloat():
		number, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return fmt.Errorf("%q is not a number", text)
		}
		v.SetFloat(number)
	default:
		number, err := strconv.ParseUint(text, 10, v.Type().Bits())
		if err != nil {
			return fmt.Errorf("%q is not a whole number from 0 to %d", text, uint64(math.MaxUint64)>>(64-v.Type().Bits()))
		}
		v.SetUint(number)
	}
	return nil
}

func (d Decoder) structure(n *yaml.Node, at place, v reflect.Value) bool {
	shape := shapeOf(v.Type())
	if n.Kind != yaml.MappingNode && shape.short == nil {
		d.reportf(n, at, "expected keys such as %s", strings.Join(shape.names[:min(len(shape.names), 4)], ", "))
		return false
	}
	origin := new(Origin)
	if target, ok := v.Addr().Interface().(located); ok {
		origin = target.origin()
	}
	*origin = Origin{Node: n}
	if n.Kind != yaml.MappingNode {
		return d.value(n, at, v.FieldByIndex(shape.short.index))
	}

	if name := origin.Value("name"); name != nil && name.Value != "" && n != d.Nameless {
		at = place{owner: name.Value}
	}
	var given, excused uint64 // a bit for each field
	for key, value := range Pairs(n) {
		f := shape.fields[problem.Fold(key.Value)]
		switch {
		case f == nil:
			excused |= d.unknown(key, at, shape)
			origin.Flawed = true
		case given&f.bit != 0:
			d.reportf(key, at, "%s is given twice", f.name)
		case !absent(value):
			given |= f.bit
			if f.required && value.Kind == yaml.ScalarNode && strings.TrimSpace(value.Value) == "" {
				d.reportf(key, at, "%s is empty", f.name)
			} else if !d.value(value, place{at.owner, f.name}, v.FieldByIndex(f.index)) {
				origin.Flawed = true
			}
		}
	}
	for _, f := range shape.required {
		if (given|excused)&f.bit == 0 {
			origin.Flawed = true
			d.reportf(n, at, "%s is missing", f.name)
		}
	}
	return true
}

// unknown reports a key that the struct lacks, and returns the bit of the field that was probably meant.
func (d Decoder) unknown(key *yaml.Node, at place, shape *shape) uint64 {
	if key.Tag == "!!float" || key.Tag == "!!int" {
		d.reportf(key, at, "stray number %s; between { and }, quote a value that has a comma", key.Value)
		return 0
	}
	meant, ok := problem.Closest(key.Value, shape.names)
	if !ok {
		d.reportf(key, at, "unknown key %q; the keys here are %s", key.Value, strings.Join(shape.names, ", "))
		return 0
	}
	d.reportf(key, at, "unknown key %q; did you mean %q?", key.Value, meant)
	return shape.fields[problem.Fold(meant)].bit
}
