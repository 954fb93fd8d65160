package fom

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"unicode/utf16"
)

// Encoder appends values in the standard's big-endian encodings. It pads each number to a multiple of its own size. A record is
// its fields in order, after Align to the size of its largest number.
type Encoder struct {
	Bytes []byte
	start int
}

// Begin starts another value in the same bytes. Padding is reckoned from there.
func (e *Encoder) Begin() { e.start = len(e.Bytes) }

// Value returns what has been written since Begin.
func (e *Encoder) Value() []byte { return e.Bytes[e.start:len(e.Bytes):len(e.Bytes)] }

// Align pads to a multiple of a boundary, which is a power of two.
func (e *Encoder) Align(boundary int) {
	for (len(e.Bytes)-e.start)&(boundary-1) != 0 {
		e.Bytes = append(e.Bytes, 0)
	}
}

// Octets writes bytes as they are.
func (e *Encoder) Octets(v ...byte) { e.Bytes = append(e.Bytes, v...) }

// Uint16 writes an integer of 16 bits.
func (e *Encoder) Uint16(v uint16) {
	e.Align(2)
	e.Bytes = binary.BigEndian.AppendUint16(e.Bytes, v)
}

// Uint32 writes an integer of 32 bits, an HLAboolean, or the count before an HLAvariableArray.
func (e *Encoder) Uint32(v uint32) {
	e.Align(4)
	e.Bytes = binary.BigEndian.AppendUint32(e.Bytes, v)
}

// Float32 writes an HLAfloat32BE.
func (e *Encoder) Float32(v float64) { e.Uint32(math.Float32bits(float32(v))) }

// Float64 writes an HLAfloat64BE.
func (e *Encoder) Float64(v float64) {
	e.Align(8)
	e.Bytes = binary.BigEndian.AppendUint64(e.Bytes, math.Float64bits(v))
}

// Opaque writes HLAopaqueData, which is also the form of an HLAhandle and an HLAASCIIstring.
func (e *Encoder) Opaque(v []byte) {
	e.Uint32(uint32(len(v)))
	e.Octets(v...)
}

// Unicode writes an HLAunicodeString.
func (e *Encoder) Unicode(text string) {
	units := utf16.Encode([]rune(text))
	e.Uint32(uint32(len(units)))
	for _, unit := range units {
		e.Uint16(unit)
	}
}

// Terminated writes text and a zero, as the RPR FOM does.
func (e *Encoder) Terminated(text string) { e.Bytes = append(append(e.Bytes, text...), 0) }

// ErrShort says that a value ended before its data type did.
var ErrShort = errors.New("the value is too short for its data type")

// Decoder reads what an Encoder writes. Past the end it gives zeros, and Err says so.
type Decoder struct {
	data  []byte
	at    int
	short bool
}

// NewDecoder returns a decoder of one value.
func NewDecoder(value []byte) Decoder { return Decoder{data: value} }

// Err returns ErrShort if anything has been read past the end.
func (d *Decoder) Err() error {
	if d.short {
		return ErrShort
	}
	return nil
}

// Left returns how many bytes have not been read.
func (d *Decoder) Left() int { return max(len(d.data)-d.at, 0) }

// Align skips padding, which may be missing at the end of the value.
func (d *Decoder) Align(boundary int) { d.at += -d.at & (boundary - 1) }

// Octets returns the next bytes, without copying them, or nil if there are too few.
func (d *Decoder) Octets(n int) []byte {
	if n < 0 || n > d.Left() {
		d.at, d.short = len(d.data), true
		return nil
	}
	if n == 0 {
		return nil
	}
	d.at += n
	return d.data[d.at-n : d.at]
}

var zeros [8]byte

func (d *Decoder) number(size int) []byte {
	d.Align(size)
	if b := d.Octets(size); b != nil {
		return b
	}
	return zeros[:]
}

// Octet reads a byte.
func (d *Decoder) Octet() byte { return d.number(1)[0] }

// Uint16 reads an integer of 16 bits.
func (d *Decoder) Uint16() uint16 { return binary.BigEndian.Uint16(d.number(2)) }

// Uint32 reads an integer of 32 bits.
func (d *Decoder) Uint32() uint32 { return binary.BigEndian.Uint32(d.number(4)) }

// Float32 reads an HLAfloat32BE.
func (d *Decoder) Float32() float64 { return float64(math.Float32frombits(d.Uint32())) }

// Float64 reads an HLAfloat64BE.
func (d *Decoder) Float64() float64 {
	return math.Float64frombits(binary.BigEndian.Uint64(d.number(8)))
}

// Opaque reads HLAopaqueData, without copying it.
func (d *Decoder) Opaque() []byte { return d.Octets(int(int32(d.Uint32()))) }

// Unicode reads an HLAunicodeString.
func (d *Decoder) Unicode() string { return unicodeText(d.Octets(2 * int(int32(d.Uint32())))) }

func unicodeText(pairs []byte) string {
	units := make([]uint16, len(pairs)/2)
	for i := range units {
		units[i] = binary.BigEndian.Uint16(pairs[2*i:])
	}
	return string(utf16.Decode(units))
}

// Terminated reads up to a zero, or to the end: some federates leave the zero out. It does not copy.
func (d *Decoder) Terminated() []byte {
	text, _, _ := bytes.Cut(d.data[min(d.at, len(d.data)):], []byte{0})
	d.at += len(text) + 1
	return text
}
