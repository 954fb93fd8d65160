package fom

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// The encodings of arrays and variant records that are understood: the standard's, and those that the RPR FOM adds.
const (
	fixedArray      = "HLAfixedArray"
	variableArray   = "HLAvariableArray"
	terminatedArray = "RPRnullTerminatedArray"
	lengthlessArray = "RPRlengthlessArray"
	paddingTo32     = "RPRpaddingTo32Array"
	paddingTo64     = "RPRpaddingTo64Array"

	plainVariant      = "HLAvariantRecord"
	extendableVariant = "HLAextendableVariantRecord"
	extendedVariant   = "RPRextendedVariantRecord"
)

// maxParts bounds a data type with all its parts written out, which a few lines of a module can make enormous.
const maxParts = 10_000

// shape is a data type with its references followed.
type shape struct {
	*DataType
	of       *shape
	fields   []*shape // nil for an alternative that holds nothing
	boundary int      // bytes
}

func (m *Model) shapeOf(name string) (*shape, error) {
	parts := 0
	var resolve func(name string, depth int) (*shape, error)
	resolve = func(name string, depth int) (s *shape, err error) {
		t := m.types[name]
		if t == nil {
			return nil, fmt.Errorf("no module defines the data type %s", name)
		}
		if parts++; parts > maxParts || depth > maxDepth {
			return nil, fmt.Errorf("the data type %s contains itself, or has more than %d parts", name, maxParts)
		}
		s = &shape{DataType: t, boundary: 1}
		for t.Kind == Basic && s.boundary*8 < t.Bits && s.boundary < 16 {
			s.boundary *= 2
		}
		if t.Kind != Basic && t.Kind != FixedRecord {
			if s.of, err = resolve(t.Of, depth+1); err != nil {
				return nil, err
			}
			s.boundary = s.of.boundary
		}
		for _, f := range t.Fields {
			var field *shape
			if t.Kind != VariantRecord || f.DataType != "" && f.DataType != "NA" {
				if field, err = resolve(f.DataType, depth+1); err != nil {
					return nil, err
				}
				s.boundary = max(s.boundary, field.boundary)
			}
			s.fields = append(s.fields, field)
		}
		switch t.Encoding {
		case variableArray, extendedVariant:
			s.boundary = max(s.boundary, 4)
		case extendableVariant:
			s.boundary = 8
		}
		return s, nil
	}
	return resolve(name, 0)
}

// Layout describes a data type as it is on the wire, with none of its names, as in "{i16 i16 [11]i8}". Two types with the same
// layout can be read as each other.
func (m *Model) Layout(dataType string) (string, error) {
	s, err := m.shapeOf(dataType)
	if err != nil {
		return "", err
	}
	return s.layout(), nil
}

func (s *shape) floating() bool { return strings.Contains(strings.ToLower(s.Name), "float") }

func (s *shape) layout() string {
	if s == nil {
		return "{}"
	}
	var parts []string
	switch s.Kind {
	case Basic:
		text := "i"
		if s.floating() {
			text = "f"
		}
		if text += strconv.Itoa(s.Bits); s.LittleEndian && s.Bits > 8 {
			text += "le"
		}
		return text
	case Array:
		length := map[string]string{fixedArray: s.Cardinality, variableArray: "counted", terminatedArray: "to zero", lengthlessArray: "to end"}
		return "[" + cmp.Or(length[s.Encoding], s.Encoding) + "]" + s.of.layout()
	case FixedRecord:
		for _, f := range s.fields {
			parts = append(parts, f.layout())
		}
		return "{" + strings.Join(parts, " ") + "}"
	case VariantRecord:
		for i, f := range s.fields {
			parts = append(parts, s.choosers(s.Fields[i].When)+":"+f.layout())
		}
		slices.Sort(parts)
		return strings.TrimPrefix(s.Encoding, plainVariant) + "(" + s.of.layout() + " " + strings.Join(parts, " ") + ")"
	default:
		return s.of.layout()
	}
}

// choosers returns the values of the enumerators that choose an alternative.
func (s *shape) choosers(when string) string {
	var values []string
	for _, e := range s.of.Enumerators {
		if s.chooses(when, e.Name) {
			values = append(values, e.Values...)
		}
	}
	return cmp.Or(strings.Join(values, ","), when)
}

// chooses reports whether an enumerator is in a list such as "A, [C .. F]".
func (s *shape) chooses(list, enumerator string) bool {
	place := func(name string) int {
		return slices.IndexFunc(s.of.Enumerators, func(e Enumerator) bool { return e.Name == strings.Trim(name, "[] ") })
	}
	for item := range strings.SplitSeq(list, ",") {
		if strings.TrimSpace(item) == enumerator {
			return true
		}
		if first, last, ranged := strings.Cut(item, ".."); ranged && place(enumerator) >= max(place(first), 0) && place(enumerator) <= place(last) {
			return true
		}
	}
	return false
}
