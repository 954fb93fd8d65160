package fedpro

import (
	"context"
	"errors"

	"google.golang.org/protobuf/proto"

	"github.com/opfor/opfor/federate/hla/internal/wire"
)

// An AdvanceMode is one of the standard's ways to ask for a later logical time.
type AdvanceMode wire.Call

// The modes. After an "available" grant, more messages may still come at the granted time.
const (
	// TimeAdvance is granted at the time asked for, after every message up to it.
	TimeAdvance          = AdvanceMode(wire.Call_TimeAdvanceRequest)
	TimeAdvanceAvailable = AdvanceMode(wire.Call_TimeAdvanceRequestAvailable)
	// NextMessage is granted at the time of the next message, if that is earlier.
	NextMessage          = AdvanceMode(wire.Call_NextMessageRequest)
	NextMessageAvailable = AdvanceMode(wire.Call_NextMessageRequestAvailable)
	// FlushQueue delivers every queued message, whatever its time, and is granted at once, as far as is safe.
	FlushQueue = AdvanceMode(wire.Call_FlushQueueRequest)
)

// A Receipt stands for a timestamped message that the federate has sent.
type Receipt struct {
	result []byte // the RTI's answer, guarded by the client's mu
}

func (c *Client) timeType() TimeType {
	if c.integral.Load() {
		return IntegerTime
	}
	return FloatTime
}

func (c *Client) stamp(t Time) *wire.Opaque {
	return &wire.Opaque{Data: c.timeType().Encode(float64(t))}
}

func (c *Client) timeOf(stamp *wire.Opaque) Time {
	t, _ := c.timeType().Decode(stamp.GetData())
	return Time(t)
}

// EnableRegulation promises that no message will be stamped earlier than the federate's time plus
// the lookahead, and so holds constrained federates back. [Regulating] follows.
func (c *Client) EnableRegulation(ctx context.Context, lookahead Time) error {
	return c.call(ctx, wire.Call_EnableTimeRegulation, &wire.Subject{Subject: c.stamp(lookahead)}, nil)
}

// DisableRegulation undoes EnableRegulation.
func (c *Client) DisableRegulation(ctx context.Context) error {
	return c.call(ctx, wire.Call_DisableTimeRegulation, nil, nil)
}

// EnableConstrained asks for messages in timestamp order. [Constrained] follows. From then on even
// receive-order messages arrive only during an Advance, unless EnableAsynchronousDelivery is called.
func (c *Client) EnableConstrained(ctx context.Context) error {
	return c.call(ctx, wire.Call_EnableTimeConstrained, nil, nil)
}

// DisableConstrained undoes EnableConstrained. Queued messages arrive at once.
func (c *Client) DisableConstrained(ctx context.Context) error {
	return c.call(ctx, wire.Call_DisableTimeConstrained, nil, nil)
}

// EnableAsynchronousDelivery lets receive-order messages arrive at any moment.
func (c *Client) EnableAsynchronousDelivery(ctx context.Context) error {
	return c.call(ctx, wire.Call_EnableAsynchronousDelivery, nil, nil)
}

// Advance asks for a later logical time. The messages due arrive, and then [Granted].
func (c *Client) Advance(ctx context.Context, mode AdvanceMode, to Time) error {
	return c.call(ctx, wire.Call(mode), &wire.Subject{Subject: c.stamp(to)}, nil)
}

// ModifyLookahead changes the lookahead. A decrease takes effect gradually, as time advances.
func (c *Client) ModifyLookahead(ctx context.Context, lookahead Time) error {
	return c.call(ctx, wire.Call_ModifyLookahead, &wire.Subject{Subject: c.stamp(lookahead)}, nil)
}

// LogicalTime returns the time last granted.
func (c *Client) LogicalTime(ctx context.Context) (Time, error) {
	var result wire.Subject
	err := c.call(ctx, wire.Call_QueryLogicalTime, nil, &result)
	return c.timeOf(result.Subject), err
}

// GALT returns the greatest available logical time: no message yet to be sent can be earlier.
// It is undefined if no other federate regulates.
func (c *Client) GALT(ctx context.Context) (t Time, defined bool, err error) {
	return c.queryTime(ctx, wire.Call_QueryGALT)
}

// LITS returns the least incoming timestamp: the earlier of GALT and the first queued message.
func (c *Client) LITS(ctx context.Context) (t Time, defined bool, err error) {
	return c.queryTime(ctx, wire.Call_QueryLITS)
}

func (c *Client) queryTime(ctx context.Context, call wire.Call) (Time, bool, error) {
	var maybe wire.Maybe
	err := c.call(ctx, call, nil, &maybe)
	return c.timeOf(maybe.Result.GetValue()), maybe.Result.GetValid(), err
}

// Retract takes back messages that are stamped later than the federate's time plus its lookahead.
// It waits only for their retraction handles; the retractions themselves are pipelined.
func (c *Client) Retract(ctx context.Context, receipts ...*Receipt) error {
	if err := c.Flush(ctx); err != nil {
		return err
	}
	for _, receipt := range receipts {
		var maybe wire.Maybe
		if err := proto.Unmarshal(receipt.result, &maybe); err != nil {
			return err
		}
		if !maybe.Result.GetValid() {
			return errors.New("cannot retract a message that was refused, or not sent in timestamp order")
		}
		if err := c.pipe(wire.Call_Retract, &wire.Subject{Subject: maybe.Result.Value}); err != nil {
			return err
		}
	}
	return nil
}

// SetOrder overrides the FOM's order for attributes of a class that the federate comes to own from now on.
func (c *Client) SetOrder(ctx context.Context, class ObjectClass, attributes []Member, order Order) error {
	request := &wire.AttributeOrder{Subject: opaque(class), Members: handleSet(attributes), Order: uint32(order)}
	return c.call(ctx, wire.Call_ChangeDefaultAttributeOrderType, request, nil)
}

// SetObjectOrder overrides the order for attributes that the federate owns. Unlike SetOrder, HLA 1516-2010 has it too.
func (c *Client) SetObjectOrder(object Object, attributes []Member, order Order) error {
	return c.pipe(wire.Call_ChangeAttributeOrderType, &wire.AttributeOrder{Subject: opaque(object), Members: handleSet(attributes), Order: uint32(order)})
}

// SetInteractionOrder overrides the FOM's order for a class that the federate publishes.
func (c *Client) SetInteractionOrder(ctx context.Context, class InteractionClass, order Order) error {
	return c.call(ctx, wire.Call_ChangeInteractionOrderType, &wire.InteractionOrder{Class: opaque(class), Order: uint32(order)}, nil)
}
