package fedpro

import (
	"encoding/binary"
	"errors"
	"io"
	"sync"
)

// writeChunk is the most that one write carries, in bytes.
const writeChunk = 256 << 10

// ErrHistoryLost means that a session cannot resume, because the other side lacks frames that are no longer held.
var ErrHistoryLost = errors.New("the frames needed to resume are gone")

// A Session is one side's record of a conversation. It numbers outgoing frames and holds them until
// the other side has acknowledged them, so that they can be sent again on a new connection.
// Sending never blocks; the owner bounds the Backlog.
type Session struct {
	id uint64

	mu       sync.Mutex
	work     sync.Cond // signalled when the writer has something to do
	conn     io.WriteCloser
	sent     uint32 // sequence number of the latest frame queued
	acked    uint32 // and of the latest that the other side has
	received uint32
	frames   []byte // frames[head:] are unacknowledged, and frames[written:] unwritten
	head     int
	written  int
	closing  bool
}

// NewSession returns a session that has no connection yet.
func NewSession(id uint64) *Session {
	s := &Session{id: id, received: NoSequence}
	s.work.L = &s.mu
	return s
}

// ID returns the number by which the RTI knows the session.
func (s *Session) ID() uint64 { return s.id }

// Send queues a frame whose payload is head and then body, and returns its sequence number.
func (s *Session) Send(kind FrameType, head, body []byte) uint32 {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sent = successor(s.sent)
	frame := Frame{Sequence: s.sent, Session: s.id, LastReceived: s.received, Type: kind}
	s.frames = append(append(frame.appendHeader(s.frames, len(head)+len(body)), head...), body...)
	s.work.Signal()
	return s.sent
}

// Accept notes the arrival of a frame, and reports whether it is new rather than a repeat.
func (s *Session) Accept(f Frame) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.forget(f.LastReceived)
	if f.Sequence == NoSequence {
		return true
	}
	if s.received != NoSequence && !later(f.Sequence, s.received) {
		return false
	}
	s.received = f.Sequence
	return true
}

// forget drops the written frames up to and including a sequence number.
func (s *Session) forget(through uint32) {
	for through != NoSequence && s.head < s.written && later(through, s.acked) {
		s.head += int(binary.BigEndian.Uint32(s.frames[s.head:]))
		s.acked = successor(s.acked)
	}
	s.written = max(s.written, s.head)
	if s.head > writeChunk && s.head > len(s.frames)/2 {
		s.frames = s.frames[:copy(s.frames, s.frames[s.head:])]
		s.head, s.written = 0, s.written-s.head
	}
}

// Backlog returns the size in bytes of the frames that the other side has not acknowledged.
func (s *Session) Backlog() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.frames) - s.head
}

// Position returns the sequence numbers of the last frame received and of the oldest frame held.
func (s *Session) Position() (received, oldest uint32) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.received, successor(s.acked)
}

// Follows reports whether no frame is missing between the last received and the oldest that the other side holds.
func (s *Session) Follows(oldest uint32) bool {
	received, _ := s.Position()
	return oldest == NoSequence || !later(oldest, successor(received))
}

// Attach makes conn the session's connection, and closes any earlier one. It writes the greeting,
// and then every frame after peerReceived, the last that the other side has. A write that fails
// closes conn, which tells its reader.
func (s *Session) Attach(conn io.WriteCloser, peerReceived uint32, greeting []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if peerReceived == NoSequence {
		peerReceived = 0
	}
	if later(s.acked, peerReceived) || later(peerReceived, s.sent) {
		return ErrHistoryLost
	}
	s.written = len(s.frames)
	s.forget(peerReceived)
	s.written = s.head
	s.replace(conn)
	go s.write(conn, greeting)
	return nil
}

// Detach closes the connection at once. The session can still be attached to another.
func (s *Session) Detach() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replace(nil)
}

// Finish closes the connection once everything queued has been written.
func (s *Session) Finish() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closing = true
	s.work.Broadcast()
}

func (s *Session) replace(conn io.WriteCloser) {
	if s.conn != nil {
		// Closing a TLS connection writes to it, and can block.
		go s.conn.Close()
	}
	s.conn = conn
	s.work.Broadcast()
}

// write sends frames for as long as conn is the session's connection. Whatever is queued during one
// write goes out together in the next.
func (s *Session) write(conn io.WriteCloser, chunk []byte) {
	defer conn.Close()
	for {
		if len(chunk) > 0 {
			if _, err := conn.Write(chunk); err != nil {
				return
			}
		}
		if chunk = s.take(conn, chunk[:0]); len(chunk) == 0 {
			return
		}
	}
}

// take waits for unwritten bytes and appends them to chunk. It appends none if conn is done with.
func (s *Session) take(conn io.WriteCloser, chunk []byte) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.conn == conn && s.written == len(s.frames) && !s.closing {
		s.work.Wait()
	}
	if s.conn != conn {
		return chunk
	}
	end := min(len(s.frames), s.written+writeChunk)
	chunk = append(chunk, s.frames[s.written:end]...)
	s.written = end
	return chunk
}
