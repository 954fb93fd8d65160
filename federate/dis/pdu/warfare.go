package pdu

import (
	"math"

	"github.com/opfor/opfor/cgf/catalog"
)

// Engagement is the part that a Fire and its Detonation share. An ID is zero where there is none.
type Engagement struct {
	Shooter  ID `json:"shooter"`
	Target   ID `json:"target"`
	Munition ID `json:"munition"` // of a round that flies as an entity
	Event    ID `json:"event"`
}

func (e *Engagement) decodeIDs(b []byte) {
	e.Shooter.decode(b)
	e.Target.decode(b[6:])
	e.Munition.decode(b[12:])
	e.Event.decode(b[18:])
}

func (e *Engagement) encodeIDs(b []byte) {
	e.Shooter.encode(b)
	e.Target.encode(b[6:])
	e.Munition.encode(b[12:])
	e.Event.encode(b[18:])
}

// Descriptor says what was fired. Only its Type has a meaning unless the PDU is OfMunition.
type Descriptor struct {
	Type     catalog.EntityType `json:"type"`
	Warhead  uint16             `json:"warhead"`
	Fuse     uint16             `json:"fuse"`
	Quantity uint16             `json:"quantity"`
	Rate     uint16             `json:"rate"` // rounds a minute; 0 for a single round
}

func (d *Descriptor) decode(b []byte) {
	decodeType(&d.Type, (*[8]byte)(b))
	d.Warhead, d.Fuse, d.Quantity, d.Rate = wire.Uint16(b[8:]), wire.Uint16(b[10:]), wire.Uint16(b[12:]), wire.Uint16(b[14:])
}

func (d *Descriptor) encode(b []byte) {
	encodeType(&d.Type, (*[8]byte)(b))
	wire.PutUint16(b[8:], d.Warhead)
	wire.PutUint16(b[10:], d.Fuse)
	wire.PutUint16(b[12:], d.Quantity)
	wire.PutUint16(b[14:], d.Rate)
}

// Fire reports a shot.
type Fire struct {
	Header
	Engagement
	Mission    uint32     `json:"mission"`
	Location   Location   `json:"location"`
	Descriptor Descriptor `json:"descriptor"`
	Velocity   Vector     `json:"velocity"`
	Range      float32    `json:"range"` // metres; 0 if unknown
}

const fireSize = 96

// OfMunition reports whether a munition was fired, and not an expendable such as a flare.
func (f *Fire) OfMunition() bool { return f.Version < 7 || f.Status&0x10 == 0 }

// Decode reads a Fire PDU.
func (f *Fire) Decode(r Raw) error {
	if len(r) < fireSize {
		return ErrShort
	}
	f.Header = r.Header()
	f.decodeIDs(r[12:])
	f.Mission = wire.Uint32(r[36:])
	f.Location.decode((*[24]byte)(r[40:]))
	f.Descriptor.decode(r[64:])
	f.Velocity.decode((*[12]byte)(r[80:]))
	f.Range = math.Float32frombits(wire.Uint32(r[92:]))
	if f.Location.flaw()+f.Velocity.flaw()+f.Range*0 != 0 {
		return ErrNotFinite
	}
	return nil
}

// Append adds the PDU to a buffer.
func (f *Fire) Append(buffer []byte) []byte {
	buffer, b := f.begin(buffer, TypeFire, familyWarfare, fireSize)
	f.encodeIDs(b[12:])
	wire.PutUint32(b[36:], f.Mission)
	f.Location.encode((*[24]byte)(b[40:]))
	f.Descriptor.encode(b[64:])
	f.Velocity.encode((*[12]byte)(b[80:]))
	wire.PutUint32(b[92:], math.Float32bits(f.Range))
	return buffer
}

// Detonation reports how a round ended.
type Detonation struct {
	Header
	Engagement
	Velocity   Vector      `json:"velocity"`
	Location   Location    `json:"location"`
	Descriptor Descriptor  `json:"descriptor"`
	Offset     Vector      `json:"offset"` // from the target's origin, in its body axes
	Result     uint8       `json:"result"`
	Parameters []Parameter `json:"parameters,omitempty"` // only the first 255 are sent
}

const detonationSize = 104

// OfMunition reports whether a munition went off, and not an expendable or something else that exploded.
func (d *Detonation) OfMunition() bool { return d.Version < 7 || d.Status&0x30 == 0 }

// Decode reads a Detonation PDU.
func (d *Detonation) Decode(r Raw) (err error) {
	if len(r) < detonationSize {
		return ErrShort
	}
	d.Header = r.Header()
	d.decodeIDs(r[12:])
	d.Velocity.decode((*[12]byte)(r[36:]))
	d.Location.decode((*[24]byte)(r[48:]))
	d.Descriptor.decode(r[72:])
	d.Offset.decode((*[12]byte)(r[88:]))
	d.Result = r[100]
	if d.Velocity.flaw()+d.Location.flaw()+d.Offset.flaw() != 0 {
		return ErrNotFinite
	}
	d.Parameters, err = decodeParameters(d.Parameters, r[detonationSize:], r[101])
	return err
}

// Append adds the PDU to a buffer.
func (d *Detonation) Append(buffer []byte) []byte {
	count := min(len(d.Parameters), maxParameters)
	buffer, b := d.begin(buffer, TypeDetonation, familyWarfare, detonationSize+count*parameterSize)
	d.encodeIDs(b[12:])
	d.Velocity.encode((*[12]byte)(b[36:]))
	d.Location.encode((*[24]byte)(b[48:]))
	d.Descriptor.encode(b[72:])
	d.Offset.encode((*[12]byte)(b[88:]))
	b[100], b[101], b[102], b[103] = d.Result, uint8(count), 0, 0
	encodeParameters(d.Parameters[:count], b[detonationSize:])
	return buffer
}
