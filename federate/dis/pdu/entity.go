package pdu

import (
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/federate"
)

// EntityState says where an entity is, how it moves and how it looks.
type EntityState struct {
	Header
	Entity          ID                 `json:"entity"`
	Force           uint8              `json:"force"`
	EntityType      catalog.EntityType `json:"entity_type"`
	AlternativeType catalog.EntityType `json:"alternative_type"` // as other forces see it
	Velocity        Vector             `json:"velocity"`
	Location        Location           `json:"location"`
	Orientation     Vector             `json:"orientation"`
	Appearance      uint32             `json:"appearance"`
	Algorithm       uint8              `json:"algorithm"` // of dead reckoning
	OtherReckoning  [15]byte           `json:"-"`
	Acceleration    Vector             `json:"acceleration"`
	AngularVelocity Vector             `json:"angular_velocity"`
	CharacterSet    uint8              `json:"character_set"`
	Marking         federate.Marking   `json:"marking"`
	Capabilities    uint32             `json:"capabilities"`
	Parameters      []Parameter        `json:"parameters,omitempty"` // only the first 255 are sent
}

// ASCII is the usual character set of a marking.
const ASCII = 1

const entityStateSize = 144

// Decode reads an Entity State PDU.
func (e *EntityState) Decode(r Raw) (err error) {
	if len(r) < entityStateSize {
		return ErrShort
	}
	b := (*[entityStateSize]byte)(r)
	e.decodeHeader((*[HeaderSize]byte)(b[:]))
	e.Entity.decode(b[12:])
	e.Force = b[18]
	decodeType(&e.EntityType, (*[8]byte)(b[20:]))
	decodeType(&e.AlternativeType, (*[8]byte)(b[28:]))
	e.Velocity.decode((*[12]byte)(b[36:]))
	e.Location.decode((*[24]byte)(b[48:]))
	e.Orientation.decode((*[12]byte)(b[72:]))
	e.Appearance = wire.Uint32(b[84:])
	e.Algorithm, e.OtherReckoning = b[88], [15]byte(b[89:])
	e.Acceleration.decode((*[12]byte)(b[104:]))
	e.AngularVelocity.decode((*[12]byte)(b[116:]))
	e.CharacterSet, e.Marking = b[128], federate.Marking(b[129:])
	e.Capabilities = wire.Uint32(b[140:])
	if e.Velocity.flaw()+e.Location.flaw()+e.Orientation.flaw()+e.Acceleration.flaw()+e.AngularVelocity.flaw() != 0 {
		return ErrNotFinite
	}
	e.Parameters, err = decodeParameters(e.Parameters, r[entityStateSize:], b[19])
	return err
}

// Append adds the PDU to a buffer.
func (e *EntityState) Append(buffer []byte) []byte {
	count := min(len(e.Parameters), maxParameters)
	buffer, body := e.begin(buffer, TypeEntityState, familyEntity, entityStateSize+count*parameterSize)
	b := (*[entityStateSize]byte)(body)
	e.Entity.encode(b[12:])
	b[18], b[19] = e.Force, uint8(count)
	encodeType(&e.EntityType, (*[8]byte)(b[20:]))
	encodeType(&e.AlternativeType, (*[8]byte)(b[28:]))
	e.Velocity.encode((*[12]byte)(b[36:]))
	e.Location.encode((*[24]byte)(b[48:]))
	e.Orientation.encode((*[12]byte)(b[72:]))
	wire.PutUint32(b[84:], e.Appearance)
	b[88], *(*[15]byte)(b[89:]) = e.Algorithm, e.OtherReckoning
	e.Acceleration.encode((*[12]byte)(b[104:]))
	e.AngularVelocity.encode((*[12]byte)(b[116:]))
	b[128], *(*federate.Marking)(b[129:]) = e.CharacterSet, e.Marking
	wire.PutUint32(b[140:], e.Capabilities)
	encodeParameters(e.Parameters[:count], body[entityStateSize:])
	return buffer
}
