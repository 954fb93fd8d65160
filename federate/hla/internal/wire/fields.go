// Package wire holds the messages of the HLA 4 Federate Protocol, for the client and the RTI.
package wire

//go:generate protoc --go_out=. --go_opt=paths=source_relative fedpro.proto

import (
	"errors"

	"google.golang.org/protobuf/encoding/protowire"
)

// ErrMalformed reports bytes that are not a protocol buffer of the expected layout.
var ErrMalformed = errors.New("malformed message")

// ExceptionField is the field of a call's response that holds an Exception.
const ExceptionField = 1

// Fields is a message cut into its fields, by number, without copying. A number keeps its varint
// form. Updates and interactions are read this way, as they are nearly all of the traffic and the
// RTI passes their values on untouched.
type Fields [11][]byte

// Split fills f from a message. Fields beyond the last are skipped.
func (f *Fields) Split(message []byte) error {
	for len(message) > 0 {
		number, content, rest, err := Cut(message)
		if err != nil {
			return err
		}
		if number < len(f) {
			f[number] = content
		}
		message = rest
	}
	return nil
}

// Cut takes the first field off a message.
func Cut(message []byte) (number int, content, rest []byte, err error) {
	// Nearly every field has a one-byte tag and a one-byte length.
	if len(message) >= 2 && message[0]&0x87 == byte(protowire.BytesType) && message[1] < 0x80 {
		if end := 2 + int(message[1]); end <= len(message) {
			return int(message[0] >> 3), message[2:end:end], message[end:], nil
		}
	}
	field, kind, n := protowire.ConsumeTag(message)
	if n < 0 {
		return 0, nil, nil, ErrMalformed
	}
	message = message[n:]
	if kind == protowire.BytesType {
		content, n = protowire.ConsumeBytes(message)
	} else if n = protowire.ConsumeFieldValue(field, kind, message); n >= 0 {
		content = message[:n]
	}
	if n < 0 {
		return 0, nil, nil, ErrMalformed
	}
	return int(field), content[:len(content):len(content)], message[n:], nil
}

// Unwrap returns the data of an encoded Opaque, or nil if it has none.
func Unwrap(opaque []byte) []byte {
	number, data, _, err := Cut(opaque)
	if err != nil || number != 1 {
		return nil
	}
	return data
}

// CutValue takes the first entry off an encoded map from attribute or parameter handles to values.
func CutValue(values []byte) (handle, data, rest []byte, err error) {
	_, entry, rest, err := Cut(values)
	for err == nil && len(entry) > 0 {
		var number int
		var content []byte
		number, content, entry, err = Cut(entry)
		switch number {
		case 1:
			handle = Unwrap(content)
		case 2:
			data = content
		}
	}
	return handle, data, rest, err
}

// AppendHead starts a field whose content, of the given size in bytes, the caller appends.
func AppendHead(b []byte, number, size int) []byte {
	b = protowire.AppendTag(b, protowire.Number(number), protowire.BytesType)
	return protowire.AppendVarint(b, uint64(size))
}

// AppendField appends a field of bytes or an encoded message.
func AppendField[T ~string | ~[]byte](b []byte, number int, content T) []byte {
	return append(AppendHead(b, number, len(content)), content...)
}

// AppendNumber appends a field that is an integer or an enum.
func AppendNumber(b []byte, number int, value uint64) []byte {
	b = protowire.AppendTag(b, protowire.Number(number), protowire.VarintType)
	return protowire.AppendVarint(b, value)
}

// AppendOpaque appends a field that is an Opaque.
func AppendOpaque[T ~string | ~[]byte](b []byte, number int, data T) []byte {
	return AppendField(AppendHead(b, number, fieldSize(len(data))), 1, data)
}

// AppendValue appends an entry to an encoded map from handles to values.
func AppendValue[T ~string | ~[]byte](b []byte, handle T, data []byte) []byte {
	b = AppendHead(b, 1, fieldSize(fieldSize(len(handle)))+fieldSize(len(data)))
	return AppendField(AppendOpaque(b, 1, handle), 2, data)
}

// fieldSize is the encoded size of a field numbered below 16.
func fieldSize(content int) int { return 1 + protowire.SizeBytes(content) }
