package wire

import (
	"encoding/binary"
	"math"
)

// TimeType names one of the standard's two representations of logical time.
type TimeType string

// The types of logical time. Each travels as eight big-endian bytes.
const (
	FloatTime   TimeType = "HLAfloat64Time"
	IntegerTime TimeType = "HLAinteger64Time"
)

// Known reports whether k is one of the standard's types.
func (k TimeType) Known() bool { return k == FloatTime || k == IntegerTime }

// Encode returns the bytes of a time or an interval. Integer time is rounded.
func (k TimeType) Encode(t float64) []byte {
	bits := math.Float64bits(t)
	if k == IntegerTime {
		bits = math.MaxInt64
		if t < math.MaxInt64 {
			bits = uint64(int64(math.Round(t)))
		}
	}
	return binary.BigEndian.AppendUint64(make([]byte, 0, 8), bits)
}

// Decode reads a time or an interval, and reports whether it is one: a number, and not negative.
func (k TimeType) Decode(data []byte) (float64, bool) {
	if len(data) != 8 {
		return 0, false
	}
	bits := binary.BigEndian.Uint64(data)
	t := math.Float64frombits(bits)
	if k == IntegerTime {
		t = float64(int64(bits))
	}
	return t, t >= 0
}
