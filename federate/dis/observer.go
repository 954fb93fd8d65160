package dis

import (
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate"
)

// Observer is the listening half of a link, for traffic from any source. It sends nothing, and keeps time by the packets.
type Observer struct {
	receiver *receiver
	warnings federate.Warnings
}

// NewObserver returns an observer for a world whose present frame is at a moment of the traffic.
func NewObserver(o Options, scene federate.Scene, frame *cgf.Frame, start time.Time) (*Observer, error) {
	o, scene, err := o.prepare(scene)
	if err != nil {
		return nil, err
	}
	b := new(Observer)
	nobody := federate.NewNumbering(federate.All, federate.All)
	b.receiver = newReceiver(o, nobody, federate.NewRemotes(scene, nobody, &b.warnings, frame), newTimebase(Clock{kind: relative}, start), &b.warnings)
	return b, nil
}

// Hear takes in a packet, and reports whether any of it was of our exercise.
func (b *Observer) Hear(p *federate.Packet) bool {
	return b.receiver.receive(p.Data, p.From, p.To, p.Time.Sub(b.receiver.base.epoch))
}

// Commands returns what the world must be told before a tick that ends at a time after the start.
func (b *Observer) Commands(now time.Duration) []cgf.Command {
	return b.receiver.remotes.Commands(now, 1)
}

// Counters returns the totals so far.
func (b *Observer) Counters() Counters {
	c := b.receiver.count()
	c.Tally = b.receiver.remotes.Tally()
	return c
}

// Warnings returns what the user should be told, since the last call.
func (b *Observer) Warnings() []string { return b.warnings.Take() }
