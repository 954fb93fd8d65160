package pdu

import (
	"errors"
	"iter"
	"slices"
)

// The ways in which bytes fail to be a PDU.
var (
	ErrShort     = errors.New("cut short")
	ErrLength    = errors.New("its length field is less than a header")
	ErrVersion   = errors.New("not DIS version 5, 6 or 7")
	ErrNotFinite = errors.New("holds a number that is not finite")
)

// HeaderSize is the bytes before every body.
const HeaderSize = 12

// Header starts every PDU. Append sets the type, family and length on the wire by itself.
type Header struct {
	Version   uint8     `json:"version"`
	Type      Type      `json:"type"`
	Exercise  uint8     `json:"exercise"`
	Family    uint8     `json:"family"`
	Timestamp Timestamp `json:"timestamp"`
	Length    uint16    `json:"length"`
	Status    uint8     `json:"status"` // padding before version 7
}

func (h *Header) decodeHeader(b *[HeaderSize]byte) {
	h.Version, h.Exercise, h.Type, h.Family = b[0], b[1], Type(b[2]), b[3]
	h.Timestamp, h.Length, h.Status = Timestamp(wire.Uint32(b[4:])), wire.Uint16(b[8:]), b[10]
}

// begin extends b by a PDU of the given size, and writes its header. The caller must write every other byte of body.
func (h *Header) begin(b []byte, t Type, family uint8, size int) (all, body []byte) {
	all = slices.Grow(b, size)[:len(b)+size]
	body = all[len(b):]
	p := (*[HeaderSize]byte)(body)
	p[0], p[1], p[2], p[3], p[10], p[11] = h.Version, h.Exercise, uint8(t), family, h.Status, 0
	wire.PutUint32(p[4:], uint32(h.Timestamp))
	wire.PutUint16(p[8:], uint16(size))
	return all, body
}

// Raw is the bytes of one PDU, as Split yields them: at least a header.
type Raw []byte

// Header returns the PDU's header.
func (r Raw) Header() (h Header) {
	h.decodeHeader((*[HeaderSize]byte)(r))
	return h
}

// Type returns the PDU's type.
func (r Raw) Type() Type { return Type(r[2]) }

// Restamp changes the PDU's exercise and timestamp in place.
func (r Raw) Restamp(exercise uint8, t Timestamp) {
	r[1] = exercise
	wire.PutUint32(r[4:], uint32(t))
}

// Sender returns the site and application that a PDU of a known type is from, or zeroes if it does not tell.
func (r Raw) Sender() (site, application uint16) {
	at := HeaderSize
	switch r.Type() {
	case TypeFire, TypeDetonation:
		at = 30 // of the event, since there may be no shooter
	case TypeResupplyOffer, TypeRepairComplete:
		at = 18
	case TypeResupplyCancel:
		return 0, 0
	}
	if types[r[2]].empty == nil || len(r) < at+4 {
		return 0, 0
	}
	return wire.Uint16(r[at:]), wire.Uint16(r[at+2:])
}

// Split yields the PDUs in a datagram. If it meets bytes that are no PDU, it yields them with an error, and stops.
func Split(datagram []byte) iter.Seq2[Raw, error] {
	return func(yield func(Raw, error) bool) {
		for rest := datagram; ; {
			size, err := measure(rest)
			if err != nil {
				yield(rest, err)
				return
			}
			if !yield(rest[:size:size], nil) {
				return
			}
			// Some senders pad to eight bytes and some do not. No PDU starts with a zero, so zeros are padding.
			for rest = rest[size:]; len(rest) > 0 && rest[0] == 0; {
				rest = rest[1:]
			}
			if len(rest) == 0 {
				return
			}
		}
	}
}

func measure(b []byte) (int, error) {
	if len(b) < HeaderSize {
		return 0, ErrShort
	}
	switch size := int(wire.Uint16(b[8:])); {
	case b[0] < 5 || b[0] > 7:
		return 0, ErrVersion
	case size < HeaderSize:
		return 0, ErrLength
	case size > len(b):
		return 0, ErrShort
	default:
		return size, nil
	}
}
