package fedpro

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/opfor/opfor/federate/hla/internal/wire"
)

// The protocol's usual ports.
const (
	Port    = 15164
	TLSPort = 15165
)

// retryInterval is the pause between attempts to resume.
const retryInterval = 100 * time.Millisecond

// ErrClosed is the error of a client after Close.
var ErrClosed = errors.New("the connection to the RTI is closed")

// Options say how to reach an RTI.
type Options struct {
	Address  string      // host:port
	TLS      *tls.Config // nil for plain TCP
	Password string      // sent as HLAplainTextPassword, unless empty
	Settings string      // the vendor's additional settings, passed on unchanged

	// Dial, if set, makes each connection in place of Address and TLS.
	Dial func(context.Context) (net.Conn, error)

	Heartbeat time.Duration // between heartbeats; 5 s if zero
	Timeout   time.Duration // of silence, after which a connection counts as broken; 30 s if zero
	Resume    time.Duration // for which a broken connection is tried again; 10 s if zero, and not at all if negative
}

// Connect opens a session with an RTI and presents the credentials. The context bounds only this call.
func Connect(ctx context.Context, options Options) (*Client, error) {
	options.Heartbeat = cmp.Or(options.Heartbeat, 5*time.Second)
	options.Timeout = cmp.Or(options.Timeout, 30*time.Second)
	options.Resume = cmp.Or(options.Resume, 10*time.Second)
	c := newClient(options)
	frames, err := c.open(ctx)
	if err != nil {
		c.end(err)
		return nil, fmt.Errorf("cannot reach the RTI at %s: %w", options.Address, err)
	}
	go c.run(frames)
	go c.beat()

	call := wire.Call_ConnectWithConfiguration
	request := &wire.Connection{Configuration: &wire.Configuration{Settings: options.Settings}}
	if options.Password != "" {
		call = wire.Call_ConnectWithConfigurationAndCredentials
		request.Credentials = &wire.Credentials{Type: wire.PasswordType, Data: wire.EncodeText(options.Password)}
	}
	if err := c.call(ctx, call, request, nil); err != nil {
		c.terminate(ctx)
		return nil, err
	}
	return c, nil
}

// Close disconnects and ends the session, waiting a second at most for the RTI to agree.
// A federate that has not resigned is resigned by the RTI.
func (c *Client) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if c.closing.Store(true); c.resuming.Load() {
		c.end(ErrClosed)
	}
	// The session ends whatever the answer is.
	_ = c.call(ctx, wire.Call_Disconnect, nil, nil)
	c.terminate(ctx)
}

func (c *Client) terminate(ctx context.Context) {
	c.closing.Store(true)
	c.session.Send(FrameTerminate, nil, nil)
	select {
	case <-c.life.Done():
	case <-ctx.Done():
	}
	c.end(ErrClosed)
}

// Done is closed when the client has ended: by Close, or because the RTI is gone for good.
func (c *Client) Done() <-chan struct{} { return c.life.Done() }

// Err says why the client ended, and is nil until it has.
func (c *Client) Err() error { return context.Cause(c.life) }

// greet makes a connection, sends its first frame and reads the answer.
func (c *Client) greet(ctx context.Context, hello Frame) (conn net.Conn, frames *FrameReader, answer Frame, err error) {
	ctx, cancel := context.WithTimeout(ctx, c.options.Timeout)
	defer cancel()
	switch {
	case c.options.Dial != nil:
		conn, err = c.options.Dial(ctx)
	case c.options.TLS != nil:
		conn, err = (&tls.Dialer{Config: c.options.TLS}).DialContext(ctx, "tcp", c.options.Address)
	default:
		conn, err = new(net.Dialer).DialContext(ctx, "tcp", c.options.Address)
	}
	if err != nil {
		return nil, nil, Frame{}, err
	}
	stop := context.AfterFunc(ctx, func() { conn.Close() })
	frames = NewFrameReader(conn)
	if _, err = conn.Write(hello.Append(nil)); err == nil {
		answer, err = frames.Read()
	}
	if !stop() {
		err = ctx.Err()
	}
	if err == nil && answer.Type != hello.Type+1 {
		err = ErrProtocol
	}
	if err != nil {
		conn.Close()
		return nil, nil, Frame{}, fmt.Errorf("no answer to the protocol's greeting (check the port, and whether it wants TLS): %w", err)
	}
	return conn, frames, answer, nil
}

func (c *Client) open(ctx context.Context) (*FrameReader, error) {
	conn, frames, answer, err := c.greet(ctx, Frame{LastReceived: NoSequence, Type: FrameNewSession, Payload: Words(Version)})
	if err != nil {
		return nil, err
	}
	if status := answer.Word(0); status != 0 {
		conn.Close()
		reasons := map[uint32]string{1: "it speaks another version of the protocol", 2: "it has no room for another federate"}
		return nil, errors.New(cmp.Or(reasons[status], "it refused a session"))
	}
	c.session = NewSession(answer.Session)
	return frames, c.session.Attach(conn, NoSequence, nil)
}

// LostError says that a session ended because its connection broke, and could not be resumed.
type LostError struct {
	Address string
	Cause   error
}

func (e *LostError) Error() string { return fmt.Sprintf("lost the RTI at %s: %v", e.Address, e.Cause) }

func (e *LostError) Unwrap() error { return e.Cause }

// run reads frames from one connection after another, until the session ends.
func (c *Client) run(frames *FrameReader) {
	defer c.session.Detach()
	for {
		err := c.read(frames)
		c.session.Detach()
		if c.resuming.Store(true); c.closing.Load() {
			c.end(ErrClosed)
			return
		}
		if c.Err() == nil && !errors.Is(err, ErrProtocol) && c.options.Resume > 0 {
			frames, err = c.resume()
		}
		if err != nil {
			c.end(&LostError{Address: c.options.Address, Cause: err})
			return
		}
		c.resuming.Store(false)
	}
}

func (c *Client) resume() (*FrameReader, error) {
	ctx, cancel := context.WithTimeout(c.life, c.options.Resume)
	defer cancel()
	received, oldest := c.session.Position()
	hello := Frame{Sequence: NoSequence, Session: c.session.ID(), LastReceived: received, Type: FrameResume, Payload: Words(received, oldest)}
	for {
		conn, frames, answer, err := c.greet(ctx, hello)
		if err == nil {
			err = errors.New("it no longer holds our session")
			if answer.Word(0) == 0 {
				err = c.session.Attach(conn, answer.Word(1), nil)
			}
			if err != nil {
				conn.Close()
			}
			c.heard.Store(true)
			return frames, err
		}
		select {
		case <-ctx.Done():
			return nil, err
		case <-time.After(retryInterval):
		}
	}
}

// beat sends heartbeats, and breaks a connection on which not even they are answered.
func (c *Client) beat() {
	defer c.session.Detach()
	ticker := time.NewTicker(c.options.Heartbeat)
	defer ticker.Stop()
	for silence := time.Duration(0); ; {
		select {
		case <-c.life.Done():
			return
		case <-ticker.C:
		}
		if silence += c.options.Heartbeat; c.heard.Swap(false) {
			silence = 0
		}
		if silence >= c.options.Timeout {
			c.session.Detach()
			silence = 0
		}
		c.session.Send(FrameHeartbeat, nil, nil)
	}
}
