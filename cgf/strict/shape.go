package strict

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/opfor/opfor/cgf/problem"
)

// shape is what a struct's tags say. A struct has at most 64 keys.
type shape struct {
	names    []string
	fields   map[string]*field // by folded name
	required []*field
	short    *field
}

type field struct {
	name     string
	index    []int
	bit      uint64
	required bool
}

var shapes sync.Map // of reflect.Type to *shape

func shapeOf(t reflect.Type) *shape {
	if known, ok := shapes.Load(t); ok {
		return known.(*shape)
	}
	s := &shape{fields: map[string]*field{}}
	for _, declared := range reflect.VisibleFields(t) {
		tag := strings.Split(declared.Tag.Get("yaml"), ",")
		if tag[0] == "" {
			continue
		}
		f := &field{name: tag[0], index: declared.Index, bit: 1 << len(s.names)}
		s.names = append(s.names, f.name)
		s.fields[problem.Fold(f.name)] = f
		if f.required = slices.Contains(tag[1:], "required"); f.required {
			s.required = append(s.required, f)
		}
		if slices.Contains(tag[1:], "short") {
			s.short = f
		}
	}
	shapes.Store(t, s)
	return s
}

// Knows reports whether the struct that target points to has a key.
func Knows(target any, key string) bool {
	return shapeOf(reflect.TypeOf(target).Elem()).fields[problem.Fold(key)] != nil
}
