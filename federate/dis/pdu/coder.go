package pdu

import (
	"encoding/hex"
	"math"
	"slices"

	"github.com/opfor/opfor/cgf/catalog"
)

// PDU is a pointer to any of the types whose body this package knows.
type PDU interface{ layout(*coder) }

// Decode reads a PDU into a value of its type. The value shares no memory with the bytes.
func Decode(r Raw, into PDU) error {
	c := coder{bytes: r}
	into.layout(&c)
	return c.err
}

// Append adds a PDU to a buffer. Of a list that is too long for its count, only the start is written.
func Append(buffer []byte, p PDU) []byte {
	c := coder{bytes: buffer, start: len(buffer), writing: true}
	p.layout(&c)
	wire.PutUint16(c.bytes[c.start+8:], uint16(c.offset()))
	return c.bytes
}

// coder reads or writes a PDU's fields in turn, so that each layout is written down once. After an error it reads zeroes.
type coder struct {
	bytes   []byte
	writing bool
	start   int // writing: of the PDU in bytes
	read    int
	err     error
}

// quick is a PDU that is frequent enough to have been coded by hand.
type quick interface {
	Decode(Raw) error
	Append([]byte) []byte
}

func (c *coder) byHand(p quick) {
	if c.writing {
		c.bytes = p.Append(c.bytes)
	} else {
		c.err = p.Decode(c.bytes)
	}
}

func (e *EntityState) layout(c *coder) { c.byHand(e) }
func (f *Fire) layout(c *coder)        { c.byHand(f) }
func (d *Detonation) layout(c *coder)  { c.byHand(d) }

func (c *coder) offset() int {
	if c.writing {
		return len(c.bytes) - c.start
	}
	return c.read
}

func (c *coder) fail(err error) {
	if c.err == nil && !c.writing {
		c.err = err
	}
}

// next returns the place of a field of a fixed size.
func (c *coder) next(size int) []byte {
	if c.writing {
		c.bytes = append(c.bytes, make([]byte, size)...)
		return c.bytes[len(c.bytes)-size:]
	}
	if c.err != nil || size > len(c.bytes)-c.read {
		c.fail(ErrShort)
		return make([]byte, size)
	}
	c.read += size
	return c.bytes[c.read-size : c.read]
}

// padding is a number of unused bytes.
type padding int

// fields codes the values that it is pointed to, in their order.
func (c *coder) fields(fields ...any) {
	for _, field := range fields {
		switch f := field.(type) {
		case padding:
			c.next(int(f))
		case *uint8:
			number(c, f, 1)
		case *uint16:
			number(c, f, 2)
		case *uint32:
			number(c, f, 4)
		case *uint64:
			number(c, f, 8)
		case *Timestamp:
			number(c, f, 4)
		case *ClockTime:
			number(c, &f.Hour, 4)
			number(c, &f.PastHour, 4)
		case *float32:
			bits := math.Float32bits(*f)
			number(c, &bits, 4)
			*f = math.Float32frombits(bits)
			c.finite(float64(*f))
		case *Vector:
			c.fields(&f[0], &f[1], &f[2])
		case *Location:
			for i := range f {
				bits := math.Float64bits(f[i])
				number(c, &bits, 8)
				f[i] = math.Float64frombits(bits)
				c.finite(f[i])
			}
		case *ID:
			c.fields(&f.Site, &f.Application, &f.Number)
		case *catalog.EntityType:
			c.fields(&f.Kind, &f.Domain, &f.Country, &f.Category, &f.Subcategory, &f.Specific, &f.Extra)
		case []byte:
			if b := c.next(len(f)); c.writing {
				copy(b, f)
			} else {
				copy(f, b)
			}
		default:
			panic("a layout has a field of an unknown type")
		}
	}
}

func number[T ~uint8 | ~uint16 | ~uint32 | ~int32 | ~uint64 | ~int](c *coder, n *T, size int) {
	var whole [8]byte
	if b := c.next(size); c.writing {
		wire.PutUint64(whole[:], uint64(*n))
		copy(b, whole[8-size:])
	} else {
		copy(whole[8-size:], b)
		*n = T(wire.Uint64(whole[:]))
	}
}

func (c *coder) finite(v float64) {
	if v*0 != 0 {
		c.fail(ErrNotFinite)
	}
}

func (c *coder) header(h *Header, t Type) {
	if c.writing {
		c.bytes, _ = h.begin(c.bytes, t, t.family(), HeaderSize)
	} else {
		h.decodeHeader((*[HeaderSize]byte)(c.next(HeaderSize)))
	}
}

// count codes a length in so many bytes, and returns it as it is on the wire.
func (c *coder) count(n, size int) int {
	n = int(min(uint64(n), 1<<(8*size)-1))
	number(c, &n, size)
	return n
}

// list codes so many items.
func list[T any](c *coder, items *[]T, count int, layout func(*T, *coder)) {
	if !c.writing {
		*items = nil
	}
	for i := 0; i < count && c.err == nil; i++ {
		if !c.writing {
			*items = append(*items, *new(T))
		}
		layout(&(*items)[i], c)
	}
}

// one is the layout of an item that is a single field.
func one[T any](item *T, c *coder) { c.fields(item) }

// Bytes is data whose meaning is not this package's business.
type Bytes []byte

// MarshalText writes them in hexadecimal.
func (b Bytes) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, b), nil }

// data codes so many bytes.
func (c *coder) data(b *Bytes, size int) {
	switch {
	case c.writing:
		copy(c.next(size), *b)
	case size < 0 || size > len(c.bytes)-c.read:
		c.fail(ErrShort)
	default:
		*b = slices.Clone(c.next(size))
	}
}

// pad rounds what began at an offset up to a multiple of some bytes. Some senders leave off the last padding of a PDU.
func (c *coder) pad(from, multiple int) {
	size := (multiple - (c.offset()-from)%multiple) % multiple
	if !c.writing {
		size = min(size, len(c.bytes)-c.read)
	}
	c.next(size)
}

// Record is a standard variable record.
type Record struct {
	Type uint32 `json:"type"`
	Data Bytes  `json:"data"` // with the padding that rounds the record up to eight bytes
}

func (r *Record) layout(c *coder) {
	const head = 6
	c.fields(&r.Type)
	c.data(&r.Data, c.count(head+len(r.Data), 2)-head)
}
