package rti

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"crypto/tls"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/opfor/opfor/federate/hla/fedpro"
	"github.com/opfor/opfor/federate/hla/internal/wire"
)

// Until a client has connected, with the password if there is one, it gets little time and memory.
const (
	strangerTime  = 10 * time.Second
	strangerBytes = 64 << 10
	passwordPause = 250 * time.Millisecond // after a wrong one
)

// The status words of the answers to a greeting.
const (
	statusOK          = 0
	statusBadVersion  = 1
	statusNoSession   = 1
	statusHistoryLost = 2
)

// A link is the server's side of one client's session.
type link struct {
	server  *Server
	session *fedpro.Session

	// turn is held while a frame is handled, so that an old connection and a new one cannot interleave.
	// It is taken before the server's lock. Writing the next three fields takes both.
	turn    sync.Mutex
	conn    net.Conn
	trusted bool // it has connected at some time
	barred  bool // it gave a wrong password

	connected bool
	ended     bool
	overrun   bool
	member    *federate
	expiry    *time.Timer

	// A call's own callbacks follow its answer.
	calling  bool
	deferred []parcel
}

// A watchedConn fails a read after too long a silence.
type watchedConn struct {
	net.Conn
	silence time.Duration // zero leaves the connection's deadline alone
}

func (w *watchedConn) Read(b []byte) (int, error) {
	if w.silence > 0 {
		if err := w.SetDeadline(time.Now().Add(w.silence)); err != nil {
			return 0, err
		}
	}
	return w.Conn.Read(b)
}

// serve handles a connection from its greeting to its end.
func (s *Server) serve(conn net.Conn) {
	if conn.SetDeadline(time.Now().Add(strangerTime)) != nil {
		return
	}
	if s.options.TLS != nil {
		conn = tls.Server(conn, s.options.TLS)
	}
	watched := &watchedConn{Conn: conn}
	frames := fedpro.NewFrameReader(watched)
	frames.Limit = strangerBytes
	hello, err := frames.Read()
	if err != nil {
		return
	}
	var l *link
	answer := fedpro.Frame{Session: hello.Session, Type: hello.Type + 1}
	switch hello.Type {
	case fedpro.FrameNewSession:
		l = s.open(conn, hello, &answer)
	case fedpro.FrameResume:
		l = s.resume(conn, hello, &answer)
	default:
		return
	}
	if l == nil {
		// The connection is closed next, whether or not the refusal gets through.
		_, _ = conn.Write(answer.Append(nil))
		return
	}
	for trusted := hello.Type == fedpro.FrameResume; err == nil; {
		if trusted {
			frames.Limit, watched.silence = fedpro.MaxFrame, s.options.Timeout
		}
		var frame fedpro.Frame
		if frame, err = frames.Read(); err == nil {
			trusted, err = l.receive(conn, frame)
		}
	}
	l.broke(conn, err)
}

func (s *Server) open(conn net.Conn, hello fedpro.Frame, answer *fedpro.Frame) *link {
	s.mu.Lock()
	defer s.unlock()
	if hello.Word(0) != fedpro.Version {
		answer.Payload = fedpro.Words(statusBadVersion)
		return nil
	}
	// Whoever knows a session's ID can resume it, so it must not be guessable.
	var random [8]byte
	rand.Read(random[:])
	answer.Session, answer.Payload = binary.BigEndian.Uint64(random[:])>>1|1, fedpro.Words(statusOK)
	l := &link{server: s, session: fedpro.NewSession(answer.Session), conn: conn}
	if s.closed || l.session.Attach(conn, fedpro.NoSequence, answer.Append(nil)) != nil {
		return nil
	}
	s.links[answer.Session] = l
	return l
}

func (s *Server) resume(conn net.Conn, hello fedpro.Frame, answer *fedpro.Frame) *link {
	answer.Sequence, answer.Payload = fedpro.NoSequence, fedpro.Words(statusNoSession, fedpro.NoSequence)
	s.mu.Lock()
	l := s.links[hello.Session]
	s.unlock()
	if l == nil {
		return nil
	}
	l.turn.Lock()
	defer l.turn.Unlock()
	s.mu.Lock()
	defer s.unlock()
	if l.ended || !l.trusted {
		return nil
	}
	answer.LastReceived, _ = l.session.Position()
	answer.Payload = fedpro.Words(statusOK, answer.LastReceived)
	if !l.session.Follows(hello.Word(1)) || l.session.Attach(conn, hello.Word(0), answer.Append(nil)) != nil {
		answer.Payload = fedpro.Words(statusHistoryLost, answer.LastReceived)
		l.end(fedpro.ErrHistoryLost.Error())
		return nil
	}
	l.conn = conn
	if l.expiry != nil {
		l.expiry.Stop()
	}
	return l
}

// receive handles a frame, and reports whether the client has been let in.
func (l *link) receive(conn net.Conn, frame fedpro.Frame) (trusted bool, err error) {
	l.turn.Lock()
	defer l.turn.Unlock()
	if l.conn != conn {
		return false, io.EOF
	}
	if !l.session.Accept(frame) || frame.Type == fedpro.FrameCallbackResponse {
		return l.trusted, nil
	}
	l.server.mu.Lock()
	defer l.server.unlock()
	if l.ended {
		return false, nil
	}
	switch frame.Type {
	case fedpro.FrameCall:
		l.answer(frame)
	case fedpro.FrameHeartbeat:
		l.session.Send(fedpro.FrameHeartbeatAnswer, fedpro.Words(frame.Sequence), nil)
	case fedpro.FrameTerminate, fedpro.FrameTerminated:
		// A client that asks with the second of these numbers them as MAK does.
		l.session.Send(frame.Type+1, nil, nil)
		l.retire("it ended its session")
		l.session.Finish()
	default:
		return false, fedpro.ErrProtocol
	}
	l.watchBacklog()
	return l.trusted, nil
}

// broke notes the end of a connection. The session waits a while for another.
func (l *link) broke(conn net.Conn, cause error) {
	s := l.server
	s.mu.Lock()
	defer s.unlock()
	if l.conn != conn {
		return
	}
	l.session.Detach()
	if l.ended || !l.trusted || errors.Is(cause, fedpro.ErrProtocol) {
		l.end(cause.Error())
		return
	}
	l.expiry = time.AfterFunc(s.options.Resume, func() {
		s.mu.Lock()
		defer s.unlock()
		if l.conn == conn {
			l.end("its connection was lost")
		}
	})
}

// end closes the session at once.
func (l *link) end(why string) {
	l.retire(why)
	l.session.Detach()
}

// retire resigns the session's federate, and makes the session impossible to resume.
func (l *link) retire(why string) {
	l.ended = true
	delete(l.server.links, l.session.ID())
	if l.expiry != nil {
		l.expiry.Stop()
	}
	if m := l.member; m != nil {
		l.server.logf("%q was resigned from %q: %s", m.Name, m.federation.name, why)
		m.leave(m.OnLoss)
	}
}

// watchBacklog marks the session to be ended if too much is waiting for it.
func (l *link) watchBacklog() {
	waiting, limit := l.session.Backlog(), l.server.options.Backlog
	if l.member != nil {
		waiting += l.member.Inbox.Bytes
	}
	if !l.trusted {
		limit = strangerBytes
	}
	if waiting > limit && !l.overrun {
		l.overrun = true
		l.server.overrun = append(l.server.overrun, l)
	}
}

// send sends an encoded callback. It keeps no hold on body.
func (l *link) send(kind wire.Callback, body []byte) {
	if l.calling {
		l.deferred = append(l.deferred, parcel{Kind: kind, Body: append([]byte(nil), body...)})
		return
	}
	var head [16]byte
	l.session.Send(fedpro.FrameCallback, wire.AppendHead(head[:0], int(kind), len(body)), body)
	l.watchBacklog()
}

// tell sends a callback.
func (l *link) tell(kind wire.Callback, message proto.Message) { l.send(kind, encode(message)) }

// answer carries out a call.
func (l *link) answer(frame fedpro.Frame) {
	l.calling = true
	call, body, _, err := wire.Cut(frame.Payload)
	var result proto.Message
	if err == nil {
		result, err = l.dispatch(wire.Call(call), body)
	}
	field := call + 1
	if err != nil {
		field, result = wire.ExceptionField, exceptionOf(err)
	}
	l.calling = false

	var head [20]byte
	binary.BigEndian.PutUint32(head[:], frame.Sequence)
	body = encode(result)
	l.session.Send(fedpro.FrameResponse, wire.AppendHead(head[:4], field, len(body)), body)
	for _, p := range l.deferred {
		l.send(p.Kind, p.Body)
	}
	l.deferred = nil
}

func (l *link) connect(credentials *wire.Credentials) (proto.Message, error) {
	if l.connected {
		return nil, refuse("AlreadyConnected", "this session is connected")
	}
	if password := l.server.options.Password; password != "" {
		if credentials.GetType() != wire.PasswordType {
			return nil, refuse("Unauthorized", "this RTI needs a password")
		}
		want, got := sha256.Sum256(wire.EncodeText(password)), sha256.Sum256(credentials.GetData())
		if l.barred || subtle.ConstantTimeCompare(want[:], got[:]) == 0 {
			l.barred = true
			l.server.logf("%v gave a wrong password", l.conn.RemoteAddr())
			l.server.unlocked(func() { time.Sleep(passwordPause) })
			return nil, refuse("Unauthorized", "wrong password")
		}
	}
	l.connected, l.trusted = true, true
	return &wire.Connected{Result: &wire.Connected_Result{}}, nil
}

func (l *link) disconnect(*wire.Empty) error {
	if l.member != nil {
		return refuse("FederateIsExecutionMember", "resign from %q first", l.member.federation.name)
	}
	l.connected = false
	return nil
}
