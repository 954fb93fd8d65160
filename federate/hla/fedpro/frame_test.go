package fedpro

import (
	"bytes"
	"errors"
	"net"
	"testing"
	"testing/iotest"
)

func FuzzFrames(f *testing.F) {
	f.Add(Frame{Type: FrameNewSession, LastReceived: NoSequence, Payload: Words(Version)}.Append(nil))
	f.Add(Frame{Sequence: 1, Type: FrameResponse, Payload: append(Words(1), 0x0a, 0x03, 0x0a, 0x01, 'X')}.Append(nil))
	f.Add(Frame{Sequence: 2, Type: FrameCallback, Payload: []byte("\xfa\x01\x0f\x0a\x03\x0a\x01o\x12\x08\x0a\x06\x0a\x01a\x12\x01v")}.Append(nil))
	f.Add(Frame{Sequence: 3, Type: FrameCallback, Payload: []byte("\xea\x03\x04\x0a\x02\x0a\x00")}.Append(nil))
	f.Fuzz(func(t *testing.T, stream []byte) {
		var again []byte
		for frames := NewFrameReader(iotest.HalfReader(bytes.NewReader(stream))); ; {
			frame, err := frames.Read()
			if err != nil {
				break
			}
			again = frame.Append(again)
		}
		if !bytes.HasPrefix(stream, again) {
			t.Fatalf("read %x as %x", stream, again)
		}

		c := newClient(Options{})
		c.session, c.pending = NewSession(1), []openCall{{sequence: 1}}
		if c.read(NewFrameReader(bytes.NewReader(stream))) == nil {
			t.Fatal("a stream ended without an error")
		}
	})
}

func TestFramesOfImpossibleSizeAreRefusedUnread(t *testing.T) {
	for _, size := range []uint32{0, 23, MaxFrame + 1, 0xFFFFFFFF} {
		if _, err := NewFrameReader(bytes.NewReader(Words(size))).Read(); !errors.Is(err, ErrProtocol) {
			t.Errorf("%d bytes: %v", size, err)
		}
	}
}

func TestSessionResumesAcrossTheWrapOfSequenceNumbers(t *testing.T) {
	s := NewSession(1)
	s.sent, s.acked = 0x7FFFFFFD, 0x7FFFFFFD
	for range 4 {
		s.Send(FrameHeartbeat, nil, nil)
	}
	near, far := net.Pipe()
	defer s.Detach()
	if err := s.Attach(near, 0x7FFFFFFC, nil); !errors.Is(err, ErrHistoryLost) {
		t.Fatalf("resumed from a frame no longer held: %v", err)
	}
	if err := s.Attach(near, 0x7FFFFFFE, nil); err != nil {
		t.Fatal(err)
	}
	frames, other := NewFrameReader(far), NewSession(1)
	for _, want := range []uint32{0x7FFFFFFF, 0, 1} {
		frame, err := frames.Read()
		if err != nil || frame.Sequence != want || !other.Accept(frame) || other.Accept(frame) {
			t.Fatalf("got %+v, %v; want sequence %#x, accepted once", frame, err, want)
		}
	}
	if s.Accept(Frame{Sequence: 1, LastReceived: 0}); s.Backlog() != headerSize {
		t.Errorf("%d bytes held, want one frame", s.Backlog())
	}
}
