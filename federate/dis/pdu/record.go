package pdu

import (
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"

	"github.com/opfor/opfor/cgf/catalog"
)

var wire = binary.BigEndian

// ID names an entity or an event.
type ID struct{ Site, Application, Number uint16 }

// Everyone addresses a management PDU to all entities of all applications.
var Everyone = ID{0xFFFF, 0xFFFF, 0xFFFF}

// String returns SITE:APPLICATION:NUMBER.
func (id ID) String() string { return fmt.Sprintf("%d:%d:%d", id.Site, id.Application, id.Number) }

// MarshalText returns the same as String.
func (id ID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

func (id *ID) decode(b []byte) {
	id.Site, id.Application, id.Number = wire.Uint16(b), wire.Uint16(b[2:]), wire.Uint16(b[4:])
}

func (id *ID) encode(b []byte) {
	wire.PutUint16(b, id.Site)
	wire.PutUint16(b[2:], id.Application)
	wire.PutUint16(b[4:], id.Number)
}

func decodeType(t *catalog.EntityType, b *[8]byte) {
	t.Kind, t.Domain, t.Country = b[0], b[1], wire.Uint16(b[2:])
	t.Category, t.Subcategory, t.Specific, t.Extra = b[4], b[5], b[6], b[7]
}

func encodeType(t *catalog.EntityType, b *[8]byte) {
	b[0], b[1], b[4], b[5], b[6], b[7] = t.Kind, t.Domain, t.Category, t.Subcategory, t.Specific, t.Extra
	wire.PutUint16(b[2:], t.Country)
}

// Vector is X, Y and Z, or the Euler angles psi, theta and phi in radians.
type Vector [3]float32

func (v *Vector) decode(b *[12]byte) {
	v[0] = math.Float32frombits(wire.Uint32(b[0:]))
	v[1] = math.Float32frombits(wire.Uint32(b[4:]))
	v[2] = math.Float32frombits(wire.Uint32(b[8:]))
}

func (v *Vector) encode(b *[12]byte) {
	wire.PutUint32(b[0:], math.Float32bits(v[0]))
	wire.PutUint32(b[4:], math.Float32bits(v[1]))
	wire.PutUint32(b[8:], math.Float32bits(v[2]))
}

// flaw is zero if all parts are finite, and otherwise NaN. Adding flaws checks a whole PDU with one branch.
func (v *Vector) flaw() float32 { return v[0]*0 + v[1]*0 + v[2]*0 }

// Location is a point in ECEF, in metres.
type Location [3]float64

func (l *Location) decode(b *[24]byte) {
	l[0] = math.Float64frombits(wire.Uint64(b[0:]))
	l[1] = math.Float64frombits(wire.Uint64(b[8:]))
	l[2] = math.Float64frombits(wire.Uint64(b[16:]))
}

func (l *Location) encode(b *[24]byte) {
	wire.PutUint64(b[0:], math.Float64bits(l[0]))
	wire.PutUint64(b[8:], math.Float64bits(l[1]))
	wire.PutUint64(b[16:], math.Float64bits(l[2]))
}

func (l *Location) flaw() float32 { return float32(l[0]*0 + l[1]*0 + l[2]*0) }

// Parameter is a variable parameter record. It is kept as its bytes, since its layout depends on the first.
type Parameter [parameterSize]byte

const (
	parameterSize = 16
	maxParameters = 255
)

// Articulation is a parameter that gives one measure of a moving part.
type Articulation struct {
	Change     uint8   `json:"change"`      // counts the changes of Value
	AttachedTo uint16  `json:"attached_to"` // the parent's place in the list, from 1; 0 for the hull
	Type       uint32  `json:"type"`        // a part plus a measure
	Value      float32 `json:"value"`       // radians, or radians a second
}

// The parts and measures whose sum is an articulation's type.
const (
	PrimaryTurret = 4096
	PrimaryGun    = 4416

	Azimuth     = 11
	AzimuthRate = 12
	Elevation   = 13
)

// Parameter returns the articulation's record.
func (a Articulation) Parameter() (p Parameter) {
	p[1] = a.Change
	wire.PutUint16(p[2:], a.AttachedTo)
	wire.PutUint32(p[4:], a.Type)
	wire.PutUint32(p[8:], math.Float32bits(a.Value))
	return p
}

// Articulation reads the record as an articulation, and reports whether it is one with a finite value.
func (p *Parameter) Articulation() (Articulation, bool) {
	a := Articulation{p[1], wire.Uint16(p[2:]), wire.Uint32(p[4:]), math.Float32frombits(wire.Uint32(p[8:]))}
	return a, p[0] == 0 && a.Value*0 == 0
}

// MarshalJSON writes an articulation as an object, and any other record in hexadecimal.
func (p *Parameter) MarshalJSON() ([]byte, error) {
	if a, ok := p.Articulation(); ok {
		return json.Marshal(a)
	}
	return json.Marshal(hex.EncodeToString(p[:]))
}

func decodeParameters(into []Parameter, b []byte, count uint8) ([]Parameter, error) {
	into = into[:0]
	if len(b) < int(count)*parameterSize {
		return into, ErrShort
	}
	for i := range int(count) {
		into = append(into, Parameter(b[i*parameterSize:]))
	}
	return into, nil
}

func encodeParameters(parameters []Parameter, b []byte) {
	for i := range parameters {
		*(*Parameter)(b[i*parameterSize:]) = parameters[i]
	}
}
