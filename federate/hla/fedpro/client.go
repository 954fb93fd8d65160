package fedpro

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"google.golang.org/protobuf/proto"

	"github.com/opfor/opfor/federate/hla/internal/wire"
)

const (
	// window is the most calls that may be unanswered.
	window = 8192
	// maxQueued bounds the callbacks that nobody has taken, in bytes of their frames.
	maxQueued = 256 << 20
)

// A Client is a federate's connection to an RTI.
type Client struct {
	options  Options
	session  *Session
	life     context.Context
	cancel   context.CancelCauseFunc
	heard    atomic.Bool // since the last heartbeat
	closing  atomic.Bool
	resuming atomic.Bool
	integral atomic.Bool // whether the federation's time is IntegerTime
	watch    watch

	mu           sync.Mutex
	room         sync.Cond  // signalled when the window has room
	pending      []openCall // oldest first
	body, values []byte     // scratch

	queueMu     sync.Mutex
	queue       []Callback
	queuedBytes int
	ready       chan struct{}
}

// An openCall awaits its answer.
type openCall struct {
	sequence uint32
	call     wire.Call
	reply    chan answer // nil if pipelined
	receipt  *Receipt
}

type answer struct {
	body []byte
	err  error
}

func newClient(options Options) *Client {
	c := &Client{options: options, ready: make(chan struct{}, 1)}
	c.life, c.cancel = context.WithCancelCause(context.Background())
	c.room.L = &c.mu
	c.watch.changed = make(chan struct{}, 1)
	return c
}

func (c *Client) end(cause error) {
	c.cancel(cause)
	c.wakeSenders()
}

func (c *Client) wakeSenders() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.room.Broadcast()
}

// admit waits for room in the window. The caller holds mu.
func (c *Client) admit(ctx context.Context) error {
	if len(c.pending) >= window {
		defer context.AfterFunc(ctx, c.wakeSenders)()
		for len(c.pending) >= window && c.life.Err() == nil {
			if err := ctx.Err(); err != nil {
				return err
			}
			c.room.Wait()
		}
	}
	if c.life.Err() != nil {
		return c.Err()
	}
	return nil
}

// transmit sends an admitted call. The caller holds mu.
func (c *Client) transmit(open openCall, body []byte) error {
	var buffer [16]byte
	head := wire.AppendHead(buffer[:0], int(open.call), len(body))
	if size := headerSize + len(head) + len(body); size > MaxFrame {
		return fmt.Errorf("%v is %d bytes, and the limit is %d", open.call, size, MaxFrame)
	}
	open.sequence = c.session.Send(FrameCall, head, body)
	c.pending = append(c.pending, open)
	return nil
}

func (c *Client) start(ctx context.Context, open openCall, request proto.Message) error {
	body, err := proto.Marshal(request)
	if err != nil {
		return fmt.Errorf("%v: %w", open.call, err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.admit(ctx); err != nil {
		return err
	}
	return c.transmit(open, body)
}

// pipe makes a call without waiting for its answer.
func (c *Client) pipe(call wire.Call, request proto.Message) error {
	return c.start(context.Background(), openCall{call: call}, request)
}

// call makes a call and waits for its answer. The request and the response may be nil.
func (c *Client) call(ctx context.Context, call wire.Call, request, response proto.Message) error {
	reply := make(chan answer, 1)
	if err := c.start(ctx, openCall{call: call, reply: reply}, request); err != nil {
		return err
	}
	return c.await(ctx, reply, response)
}

func (c *Client) await(ctx context.Context, reply chan answer, response proto.Message) error {
	select {
	case a := <-reply:
		if a.err != nil || response == nil {
			return a.err
		}
		return proto.Unmarshal(a.body, response)
	case <-ctx.Done():
		return ctx.Err()
	case <-c.life.Done():
		return c.Err()
	}
}

// Flush waits until the RTI has answered every call made so far.
func (c *Client) Flush(ctx context.Context) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.pending) == 0 {
		return nil
	}
	defer context.AfterFunc(ctx, c.wakeSenders)()
	last := c.pending[len(c.pending)-1].sequence
	for len(c.pending) > 0 && !later(c.pending[0].sequence, last) {
		if err := errors.Join(ctx.Err(), c.Err()); err != nil {
			return err
		}
		c.room.Wait()
	}
	return nil
}

// read handles one connection's frames until it fails.
func (c *Client) read(frames *FrameReader) error {
	for {
		frame, err := frames.Read()
		if err != nil {
			return err
		}
		c.heard.Store(true)
		if !c.session.Accept(frame) {
			continue
		}
		switch frame.Type {
		case FrameResponse:
			err = c.answered(frame)
		case FrameCallback:
			err = c.calledBack(frame)
		case FrameTerminated, FrameTerminatedByMAK:
			if !c.closing.Load() {
				c.end(fmt.Errorf("the RTI at %s ended the session", c.options.Address))
			}
			return ErrClosed
		}
		if err != nil {
			return fmt.Errorf("%w: %w", ErrProtocol, err)
		}
	}
}

func (c *Client) answered(frame Frame) error {
	if len(frame.Payload) < 4 {
		return wire.ErrMalformed
	}
	field, body, _, err := wire.Cut(frame.Payload[4:])
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	sequence := frame.Word(0)
	i := slices.IndexFunc(c.pending, func(open openCall) bool { return open.sequence == sequence })
	if i < 0 {
		return nil
	}
	open := c.pending[i]
	copy(c.pending[1:], c.pending[:i])
	c.pending = c.pending[1:]
	if len(c.pending) <= window/2 {
		c.room.Broadcast()
	}

	var refusal *Exception
	if field == wire.ExceptionField {
		var exception wire.Exception
		if err := proto.Unmarshal(body, &exception); err != nil {
			return err
		}
		// An RTI written in Java may put the package before the name.
		name := exception.Name[strings.LastIndexByte(exception.Name, '.')+1:]
		refusal = &Exception{Service: open.call.String(), Name: name, Details: exception.Details}
	}
	switch {
	case refusal != nil && open.reply != nil:
		open.reply <- answer{err: refusal}
	case refusal != nil:
		return c.enqueue(Refused{refusal}, len(body))
	case open.reply != nil:
		open.reply <- answer{body: bytes.Clone(body)}
	case open.receipt != nil:
		open.receipt.result = bytes.Clone(body)
	}
	return nil
}

func (c *Client) calledBack(frame Frame) error {
	// The answer goes at once, as an RTI may hold back further callbacks until it has it.
	var response [6]byte
	binary.BigEndian.PutUint32(response[:], frame.Sequence)
	c.session.Send(FrameCallbackResponse, wire.AppendHead(response[:4], 1, 0), nil)

	kind, body, _, err := wire.Cut(frame.Payload)
	if err != nil {
		return err
	}
	callback, err := c.decode(wire.Callback(kind), body)
	if err != nil || callback == nil || c.watch.absorb(callback, c.timeType()) {
		return err
	}
	return c.enqueue(callback, headerSize+len(body))
}

func (c *Client) enqueue(callback Callback, size int) error {
	c.queueMu.Lock()
	defer c.queueMu.Unlock()
	if c.queuedBytes += size; c.queuedBytes > maxQueued {
		c.cancel(fmt.Errorf("left the RTI: %d callbacks were waiting, and this federate was not taking them", len(c.queue)))
		return c.Err()
	}
	if c.queue = append(c.queue, callback); len(c.queue) == 1 {
		signal(c.ready)
	}
	return nil
}

// signal fills a channel of capacity one, unless it is full.
func signal(ready chan struct{}) {
	select {
	case ready <- struct{}{}:
	default:
	}
}

// Poll takes the callbacks that have arrived, in order, without waiting. They are the caller's to keep.
func (c *Client) Poll() []Callback {
	c.queueMu.Lock()
	defer c.queueMu.Unlock()
	taken := c.queue
	c.queue, c.queuedBytes = nil, 0
	return taken
}

// Ready receives a signal when Poll may have something, for use in a select.
func (c *Client) Ready() <-chan struct{} { return c.ready }

// Next is Poll, but waits for at least one callback. After the last, it returns the client's Err.
func (c *Client) Next(ctx context.Context) ([]Callback, error) {
	for {
		ended := c.Err()
		if taken := c.Poll(); len(taken) > 0 {
			return taken, nil
		}
		if ended != nil {
			return nil, ended
		}
		select {
		case <-c.ready:
		case <-c.life.Done():
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
