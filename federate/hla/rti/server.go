package rti

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"
)

const (
	// DefaultAddress keeps the RTI to this machine.
	DefaultAddress = "127.0.0.1:15164"
	// DefaultTimeout is three of the heartbeats that Pitch's client sends.
	DefaultTimeout = 3 * time.Minute
	// DefaultResume is short, as a dead regulating federate holds time back for this long.
	DefaultResume = 10 * time.Second

	defaultBacklog = 256 << 20
	maxConnections = 1024
)

// ErrNeedsPassword is Listen's refusal to serve other machines without a password.
var ErrNeedsPassword = errors.New("other machines could join, so the RTI needs a password")

// Options configure a Server. The zero value serves this machine at the standard port.
type Options struct {
	Address  string      // host:port
	Password string      // required unless Address is loopback
	TLS      *tls.Config // nil for plain TCP
	Saves    string      // a folder for federation saves; if empty, they last only as long as the server

	Timeout time.Duration // of silence, after which a connection counts as broken
	Resume  time.Duration // after which the federate of a broken connection is resigned
	Backlog int           // bytes that may wait for one federate before it is resigned

	// Log, if set, is told of federates that come and go. It must not block or call the server.
	Log func(message string)
}

// A Server is a running RTI.
type Server struct {
	options  Options
	listener net.Listener
	running  sync.WaitGroup

	mu          sync.Mutex
	closed      bool
	conns       map[net.Conn]bool
	links       map[uint64]*link // by session ID
	overrun     []*link          // to be ended once the present call is done
	federations map[string]*federation
	saves       map[string][]byte // by file name, when there is no folder
}

// Listen starts an RTI.
func Listen(options Options) (*Server, error) {
	options.Address = cmp.Or(options.Address, DefaultAddress)
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	options.Resume = cmp.Or(options.Resume, DefaultResume)
	options.Backlog = cmp.Or(options.Backlog, defaultBacklog)
	address, err := net.ResolveTCPAddr("tcp", options.Address)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s: %w", options.Address, err)
	}
	if !address.IP.IsLoopback() && options.Password == "" {
		return nil, fmt.Errorf("on %s %w", options.Address, ErrNeedsPassword)
	}
	s := &Server{
		options: options, conns: map[net.Conn]bool{}, links: map[uint64]*link{},
		federations: map[string]*federation{}, saves: map[string][]byte{},
	}
	if s.listener, err = net.ListenTCP("tcp", address); err != nil {
		return nil, fmt.Errorf("cannot listen on %s: %w", options.Address, err)
	}
	s.running.Go(s.accept)
	return s, nil
}

// Addr returns the host and port on which the server listens.
func (s *Server) Addr() string { return s.listener.Addr().String() }

// Close ends every session and stops the server.
func (s *Server) Close() {
	s.listener.Close()
	s.mu.Lock()
	s.closed = true
	for _, l := range s.links {
		l.member = nil
		l.end("the RTI is stopping")
	}
	for conn := range s.conns {
		conn.Close()
	}
	s.mu.Unlock()
	s.running.Wait()
}

func (s *Server) logf(format string, args ...any) {
	if s.options.Log != nil {
		s.options.Log(fmt.Sprintf(format, args...))
	}
}

// unlock releases mu, after ending the sessions that fell too far behind while it was held.
func (s *Server) unlock() {
	for len(s.overrun) > 0 {
		l := s.overrun[0]
		s.overrun = s.overrun[1:]
		l.end("it fell too far behind")
	}
	s.mu.Unlock()
}

// unlocked runs slow work in the middle of a call, while other federates carry on.
func (s *Server) unlocked(work func()) {
	s.mu.Unlock()
	defer s.mu.Lock()
	work()
}

func (s *Server) accept() {
	for {
		conn, err := s.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			// File descriptors have run out, and some may come free.
			time.Sleep(100 * time.Millisecond)
			continue
		}
		if !s.admit(conn) {
			conn.Close()
			continue
		}
		s.running.Go(func() {
			s.serve(conn)
			conn.Close()
			s.mu.Lock()
			defer s.unlock()
			delete(s.conns, conn)
		})
	}
}

func (s *Server) admit(conn net.Conn) bool {
	s.mu.Lock()
	defer s.unlock()
	if s.closed || len(s.conns) >= maxConnections {
		return false
	}
	s.conns[conn] = true
	return true
}
