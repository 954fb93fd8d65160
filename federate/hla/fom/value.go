package fom

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Decode reads a value by its data type, and writes it out as in `{Site: 1, Marking: "T1", Force: Friendly}`. Every byte must be
// used.
func (m *Model) Decode(dataType string, value []byte) (string, error) {
	s, err := m.shapeOf(dataType)
	if err != nil {
		return "", err
	}
	r := reading{Decoder: NewDecoder(value)}
	text := r.value(s)
	switch {
	case r.err != nil:
		return "", r.err
	case r.Err() != nil:
		return "", r.Err()
	case r.Left() > 0:
		return "", fmt.Errorf("%d of the %d bytes are left over after %s", r.Left(), len(value), text)
	}
	return text, nil
}

// maxReadings bounds the work on types that take no bytes, in arrays that claim to have billions of them.
const maxReadings = 1 << 20

type reading struct {
	Decoder
	readings int
	err      error
}

func (r *reading) failed() bool { return r.err != nil || r.short }

func (r *reading) value(s *shape) string {
	if r.readings++; r.readings > maxReadings {
		r.err = fmt.Errorf("the value has more than %d parts", maxReadings)
	}
	if s == nil || r.failed() {
		return "{}"
	}
	r.Align(s.boundary)
	switch s.Kind {
	case Basic:
		return r.basic(s)
	case Enumerated:
		number := r.value(s.of)
		if i := slices.IndexFunc(s.Enumerators, func(e Enumerator) bool { return slices.Contains(e.Values, number) }); i >= 0 {
			return s.Enumerators[i].Name
		}
		return number
	case Array:
		return r.array(s)
	case FixedRecord:
		parts := make([]string, len(s.fields))
		for i, f := range s.fields {
			parts[i] = s.Fields[i].Name + ": " + r.value(f)
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case VariantRecord:
		return r.variant(s)
	default:
		return r.value(s.of)
	}
}

func (r *reading) basic(s *shape) string {
	b := slices.Clone(r.Octets((s.Bits + 7) / 8))
	if len(b) == 0 || len(b) > 8 {
		return fmt.Sprintf("0x%x", b)
	}
	if s.LittleEndian {
		slices.Reverse(b)
	}
	var bits uint64
	for _, octet := range b {
		bits = bits<<8 | uint64(octet)
	}
	switch spare := 64 - 8*len(b); {
	case s.floating() && len(b) == 4:
		return strconv.FormatFloat(float64(math.Float32frombits(uint32(bits))), 'f', -1, 32)
	case s.floating():
		return strconv.FormatFloat(math.Float64frombits(bits), 'f', -1, 64)
	case strings.HasPrefix(s.Name, "HLAinteger"):
		return strconv.FormatInt(int64(bits)<<spare>>spare, 10)
	default:
		return strconv.FormatUint(bits, 10)
	}
}

func (r *reading) array(s *shape) string {
	count := -1 // to the end
	switch s.Encoding {
	case terminatedArray:
		if bytes.IndexByte(r.data[min(r.at, len(r.data)):], 0) < 0 {
			r.short = true
		}
		return strconv.Quote(string(r.Terminated()))
	case paddingTo32:
		r.Align(4)
		return "[]"
	case paddingTo64:
		r.Align(8)
		return "[]"
	case variableArray:
		count = int(r.Uint32())
	case fixedArray:
		count = 1
		for dimension := range strings.SplitSeq(s.Cardinality, ",") {
			n, err := strconv.ParseUint(strings.TrimSpace(dimension), 10, 31)
			if err != nil {
				r.err = fmt.Errorf("the fixed array %s has the cardinality %q, which is no number", s.Name, s.Cardinality)
			}
			count = min(count*int(n), maxReadings)
		}
	case lengthlessArray:
	default:
		r.err = fmt.Errorf("%s has the encoding %q, which is not known", s.Name, s.Encoding)
	}
	switch {
	case count >= 0 && s.of.Name == "HLAASCIIchar":
		return strconv.Quote(string(r.Octets(count)))
	case count >= 0 && s.of.Name == "HLAunicodeChar":
		return strconv.Quote(unicodeText(r.Octets(2 * count)))
	}
	var parts []string
	for !r.failed() && (len(parts) < count || count < 0 && r.Left() > 0) {
		parts = append(parts, r.value(s.of))
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

func (r *reading) variant(s *shape) string {
	chooser := r.value(s.of)
	text := "{" + s.Discriminant + ": " + chooser
	i := slices.IndexFunc(s.Fields, func(f Field) bool { return s.chooses(f.When, chooser) })
	if i < 0 {
		i = slices.IndexFunc(s.Fields, func(f Field) bool { return f.When == "HLAother" })
	}
	// The extensible kinds give the alternative's length, so that one that is not known can be passed over.
	length := 0
	if s.Encoding == extendableVariant || s.Encoding == extendedVariant {
		length = int(r.Uint32())
	}
	if i >= 0 && s.fields[i] != nil {
		r.Align(s.boundary)
		return text + ", " + s.Fields[i].Name + ": " + r.value(s.fields[i]) + "}"
	}
	if length > 0 {
		r.Align(s.boundary)
		r.Octets(length)
	}
	return text + "}"
}
