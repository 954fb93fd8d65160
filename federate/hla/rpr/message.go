package rpr

import (
	"fmt"
	"strconv"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis/pdu"
	"github.com/opfor/opfor/federate/hla/fom"
)

// Value is an encoded attribute or parameter.
type Value struct {
	Name string
	Data []byte
}

// Names relates entities to the names of their objects, by which the RPR FOM refers to them.
type Names interface {
	Name(federate.ID) string    // empty if it has no object
	Unit(federate.ID) string    // the same for an aggregate, whose IDs are a series of their own
	ID(name []byte) federate.ID // zero if it is unknown
}

// Message is an interaction, or every attribute of an object. Each method that writes one replaces the last, in the same memory.
// The values of an object are always the same ones, in the same order.
type Message struct {
	Names  Names
	Class  string // its short name
	Values []Value

	e fom.Encoder
}

func (m *Message) begin(class string) {
	m.Class, m.Values, m.e.Bytes = class, m.Values[:0], m.e.Bytes[:0]
	m.e.Begin()
}

// end names what has been encoded since the last value.
func (m *Message) end(name string) {
	m.Values = append(m.Values, Value{name, m.e.Value()})
	m.e.Begin()
}

func (m *Message) octet(name string, v uint8)     { m.e.Octets(v); m.end(name) }
func (m *Message) flag(name string, v bool)       { m.octet(name, boolean(v)) }
func (m *Message) uint16(name string, v uint16)   { m.e.Uint16(v); m.end(name) }
func (m *Message) uint32(name string, v uint32)   { m.e.Uint32(v); m.end(name) }
func (m *Message) float(name string, v float64)   { m.e.Float32(v); m.end(name) }
func (m *Message) vector(name string, v r3.Vec)   { writeVector(&m.e, v); m.end(name) }
func (m *Message) location(name string, v r3.Vec) { writeLocation(&m.e, v); m.end(name) }

func (m *Message) entityType(name string, t catalog.EntityType) { writeType(&m.e, t); m.end(name) }

func (m *Message) id(name string, id federate.ID) {
	m.e.Uint16(id.Site)
	m.e.Uint16(id.Application)
	m.uint16(name, id.Number)
}

// object writes an RTIobjectId.
func (m *Message) object(name string, id federate.ID) {
	m.e.Terminated(m.Names.Name(id))
	m.end(name)
}

func (m *Message) objects(name string, nameOf func(federate.ID) string, ids ...federate.ID) {
	names := make([]string, 0, len(ids))
	for _, id := range ids {
		if object := nameOf(id); object != "" {
			names = append(names, object)
		}
	}
	m.e.Uint32(uint32(len(names)))
	for _, object := range names {
		m.e.Terminated(object)
	}
	m.end(name)
}

func (m *Message) event(event, issuer federate.ID) {
	m.e.Uint16(event.Number)
	m.object("EventIdentifier", issuer)
}

// marking writes text in a fixed number of bytes.
func (m *Message) marking(name string, text []byte, size int) {
	const ascii = 1
	m.e.Octets(ascii)
	m.e.Octets(text[:min(len(text), size)]...)
	for range size - len(text) {
		m.e.Octets(0)
	}
	m.end(name)
}

func boolean(v bool) uint8 {
	if v {
		return 1
	}
	return 0
}

func writeVector(e *fom.Encoder, v r3.Vec)   { e.Float32(v.X); e.Float32(v.Y); e.Float32(v.Z) }
func writeLocation(e *fom.Encoder, v r3.Vec) { e.Float64(v.X); e.Float64(v.Y); e.Float64(v.Z) }

func writeType(e *fom.Encoder, t catalog.EntityType) {
	e.Octets(t.Kind, t.Domain)
	e.Uint16(t.Country)
	e.Octets(t.Category, t.Subcategory, t.Specific, t.Extra)
}

func readVector(d *fom.Decoder) r3.Vec { return r3.Vec{X: d.Float32(), Y: d.Float32(), Z: d.Float32()} }
func readLocation(d *fom.Decoder) r3.Vec {
	return r3.Vec{X: d.Float64(), Y: d.Float64(), Z: d.Float64()}
}

func readType(d *fom.Decoder) catalog.EntityType {
	return catalog.EntityType{
		Kind: d.Octet(), Domain: d.Octet(), Country: d.Uint16(), Category: d.Octet(), Subcategory: d.Octet(), Specific: d.Octet(), Extra: d.Octet(),
	}
}

func readID(d *fom.Decoder) federate.ID {
	return federate.ID{Site: d.Uint16(), Application: d.Uint16(), Number: d.Uint16()}
}

// readEvent gives an event the site and application of the object that issued it, as DIS would.
func readEvent(d *fom.Decoder, names Names) federate.ID {
	number := d.Uint16()
	event := names.ID(d.Terminated())
	event.Number = number
	return event
}

// each calls read with a decoder of each value, and returns the first that proves too short. A value that is needed must be there.
func each(values []Value, read func(name string, d *fom.Decoder), needed ...string) error {
	var d fom.Decoder
	for _, v := range values {
		d = fom.NewDecoder(v.Data)
		if read(v.Name, &d); d.Err() != nil {
			return fmt.Errorf("%s: %w", v.Name, d.Err())
		}
	}
needs:
	for _, name := range needed {
		for _, v := range values {
			if v.Name == name {
				continue needs
			}
		}
		return fmt.Errorf("it has no %s", name)
	}
	return nil
}

// tagLength is the hexadecimal digits of a timestamp.
const tagLength = 8

// AppendTag appends the user-supplied tag of what is true at a time.
func AppendTag(b []byte, at time.Time) []byte {
	stamp := pdu.RelativeTimestamp(at)
	for shift := 4 * (tagLength - 1); shift >= 0; shift -= 4 {
		b = append(b, "0123456789ABCDEF"[stamp>>shift&0xF])
	}
	return append(b, 0)
}

// ReadTag returns the time past the hour in a user-supplied tag, if it has one.
func ReadTag(tag []byte) (pastHour time.Duration, ok bool) {
	if len(tag) < tagLength {
		return 0, false
	}
	stamp, err := strconv.ParseUint(string(tag[:tagLength]), 16, 32)
	return pdu.Timestamp(stamp).PastHour(), err == nil && stamp > 1 // some send only zeros
}
