package strict

import (
	"encoding"
	"fmt"
	"reflect"
)

type object = map[string]any

// Schema returns the JSON Schema of the files that decode into T, ready for package json. It has keys and keywords in their usual
// spelling only, so that an editor offers those.
func Schema[T any](title string) map[string]any {
	definitions := definitions{}
	root := definitions.mapping(reflect.TypeFor[T]())
	root["$schema"], root["title"], root["definitions"] = "http://json-schema.org/draft-07/schema#", title, definitions
	return root
}

// definitions holds the schema of each struct, by its name.
type definitions map[string]object

func (*Later[T]) laterType() reflect.Type { return reflect.TypeFor[T]() }

func (d definitions) of(t reflect.Type) object {
	single := object{"type": []string{"string", "number"}}
	switch value := reflect.New(t).Interface().(type) {
	case interface{ laterType() reflect.Type }:
		return object{"anyOf": []object{d.of(value.laterType()), {"type": "string"}}}
	case *Text:
		return single
	case encoding.TextUnmarshaler:
		if words := wordsOf(t); len(words) > 0 {
			return object{"enum": words}
		}
		return single
	}
	switch t.Kind() {
	case reflect.Pointer:
		return d.of(t.Elem())
	case reflect.Slice:
		item := d.of(t.Elem())
		return object{"anyOf": []object{{"type": "array", "items": item}, item}}
	case reflect.Struct:
		if _, begun := d[t.Name()]; !begun {
			d[t.Name()] = nil // a unit holds units
			d[t.Name()] = d.mapping(t)
		}
		return object{"allOf": []object{{"$ref": "#/definitions/" + t.Name()}}}
	case reflect.Map:
		return object{"type": "object"}
	case reflect.Interface:
		return object{}
	case reflect.String:
		return single
	case reflect.Bool:
		return object{"type": "boolean"}
	case reflect.Float32, reflect.Float64:
		return object{"type": "number"}
	}
	return object{"type": "integer", "minimum": 0}
}

func (d definitions) mapping(t reflect.Type) object {
	shape, properties := shapeOf(t), object{}
	var short object
	for _, f := range shape.fields {
		declared := t.FieldByIndex(f.index)
		property := d.of(declared.Type)
		if help := declared.Tag.Get("help"); help != "" {
			property["description"] = help
		}
		if properties[f.name] = property; f == shape.short {
			short = property
		}
	}
	schema := object{"type": "object", "properties": properties, "additionalProperties": false}
	var required []string
	for _, f := range shape.required {
		required = append(required, f.name)
	}
	if required != nil {
		schema["required"] = required
	}
	if short != nil {
		return object{"anyOf": []object{schema, short}}
	}
	return schema
}

// wordsOf returns the words of an enumeration: those of its values that read back.
func wordsOf(t reflect.Type) (words []string) {
	if t.Kind() != reflect.Uint8 {
		return nil
	}
	for i := range uint64(256) {
		value := reflect.New(t)
		value.Elem().SetUint(i)
		word := fmt.Sprint(value.Elem().Interface())
		if value.Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(word)) == nil {
			words = append(words, word)
		}
	}
	return words
}
