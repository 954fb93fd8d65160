package fedpro

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// FrameType says what a frame's payload is.
type FrameType uint32

// The types of frame.
const (
	FrameNewSession       FrameType = 1
	FrameSessionStatus    FrameType = 2
	FrameHeartbeat        FrameType = 3
	FrameHeartbeatAnswer  FrameType = 4
	FrameTerminate        FrameType = 5
	FrameTerminated       FrameType = 6
	FrameTerminatedByMAK  FrameType = 7 // MAK numbers the previous two 6 and 7
	FrameResume           FrameType = 10
	FrameResumeStatus     FrameType = 11
	FrameCall             FrameType = 20
	FrameResponse         FrameType = 21
	FrameCallback         FrameType = 22
	FrameCallbackResponse FrameType = 23
)

const (
	// Version is the protocol version that a new session asks for.
	Version = 1
	// NoSequence stands where there is no sequence number.
	NoSequence = 0x80000000
	// MaxFrame is the size of the largest frame, in bytes. It leaves room for many large FOM modules.
	MaxFrame = 32 << 20

	headerSize = 24
	readBuffer = 64 << 10
)

// ErrProtocol marks bytes that break the protocol. A session cannot go on after them.
var ErrProtocol = errors.New("not the HLA 4 Federate Protocol")

// A Frame is the unit of transmission.
type Frame struct {
	Sequence     uint32
	Session      uint64
	LastReceived uint32 // the latest of the other side's frames that the sender has
	Type         FrameType
	Payload      []byte
}

// Append appends the frame's bytes to b.
func (f Frame) Append(b []byte) []byte {
	return append(f.appendHeader(b, len(f.Payload)), f.Payload...)
}

func (f Frame) appendHeader(b []byte, payloadSize int) []byte {
	b = binary.BigEndian.AppendUint32(b, uint32(headerSize+payloadSize))
	b = binary.BigEndian.AppendUint32(b, f.Sequence)
	b = binary.BigEndian.AppendUint64(b, f.Session)
	b = binary.BigEndian.AppendUint32(b, f.LastReceived)
	return binary.BigEndian.AppendUint32(b, uint32(f.Type))
}

// Word returns the payload's i'th 32-bit word, or NoSequence if the payload is too short.
func (f Frame) Word(i int) uint32 {
	if len(f.Payload) < 4*i+4 {
		return NoSequence
	}
	return binary.BigEndian.Uint32(f.Payload[4*i:])
}

// Words encodes the payload of a control frame.
func Words(words ...uint32) []byte {
	var b []byte
	for _, word := range words {
		b = binary.BigEndian.AppendUint32(b, word)
	}
	return b
}

// A FrameReader cuts a stream into frames.
type FrameReader struct {
	Limit int // bytes; a larger frame is refused unread
	in    *bufio.Reader
}

// NewFrameReader returns a reader whose Limit is MaxFrame.
func NewFrameReader(r io.Reader) *FrameReader {
	return &FrameReader{Limit: MaxFrame, in: bufio.NewReaderSize(r, readBuffer)}
}

// Read returns the next frame. Its payload is valid until the next call.
func (r *FrameReader) Read() (Frame, error) {
	b, err := r.in.Peek(4)
	if err != nil {
		return Frame{}, err
	}
	size := int64(binary.BigEndian.Uint32(b))
	if size < headerSize || size > int64(r.Limit) {
		return Frame{}, fmt.Errorf("%w: a frame of %d bytes, outside the range %d to %d", ErrProtocol, size, headerSize, r.Limit)
	}
	if size <= readBuffer {
		if b, err = r.in.Peek(int(size)); err == nil {
			_, err = r.in.Discard(len(b))
		}
	} else {
		// The buffer grows with what arrives, not with what the header claims.
		var large bytes.Buffer
		_, err = io.CopyN(&large, r.in, size)
		b = large.Bytes()
	}
	if err != nil {
		return Frame{}, err
	}
	return Frame{
		Sequence:     binary.BigEndian.Uint32(b[4:]),
		Session:      binary.BigEndian.Uint64(b[8:]),
		LastReceived: binary.BigEndian.Uint32(b[16:]),
		Type:         FrameType(binary.BigEndian.Uint32(b[20:])),
		Payload:      b[headerSize:],
	}, nil
}

// successor returns the sequence number after n. They wrap at 31 bits.
func successor(n uint32) uint32 { return (n + 1) &^ NoSequence }

// later reports whether sequence number a comes after b.
func later(a, b uint32) bool { return int32((a-b)<<1) > 0 }
