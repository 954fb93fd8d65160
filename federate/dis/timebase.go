package dis

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis/pdu"
)

// Clock says what our timestamps go by. Its zero value is absolute time if the system says that its clock is synchronised, and
// relative time otherwise. It serves as a flag's value.
type Clock struct {
	kind clockKind
	peer federate.Pattern
}

type clockKind uint8

const (
	automatic clockKind = iota
	absolute
	relative
	following
)

var clockNames = [...]string{automatic: "auto", absolute: "absolute", relative: "relative"}

// Set reads "auto", "absolute", "relative", or the SITE:APPLICATION of a peer whose clock is to be followed.
func (c *Clock) Set(text string) error {
	for kind, name := range clockNames {
		if strings.EqualFold(text, name) {
			*c = Clock{kind: clockKind(kind)}
			return nil
		}
	}
	peer, err := federate.ParsePattern(text)
	if err != nil || peer.Site == federate.All || peer.Application == federate.All || peer.Number != federate.All {
		return errors.New("a clock is auto, absolute, relative, or a peer's SITE:APPLICATION such as 1:3001")
	}
	*c = Clock{following, peer}
	return nil
}

func (c Clock) String() string {
	if c.kind == following {
		return fmt.Sprintf("%d:%d", c.peer.Site, c.peer.Application)
	}
	return clockNames[c.kind]
}

// Type names the value in a flag's help.
func (Clock) Type() string { return "clock" }

// timebase relates wire time to the timestamps that we write and read. It is safe for concurrent use.
type timebase struct {
	epoch     time.Time   // of wire time
	clock     Clock       // never automatic
	simulated atomic.Bool // wire time has run by the frames, so it says nothing about any clock

	mu    sync.Mutex
	lead  time.Duration // of the followed peer's clock over ours
	heard bool          // that peer has been
}

func newTimebase(clock Clock, epoch time.Time) *timebase {
	if clock.kind == automatic {
		if clock.kind = relative; synchronised() {
			clock.kind = absolute
		}
	}
	return &timebase{epoch: epoch, clock: clock}
}

func (b *timebase) setSpeed(speed float64) {
	if math.IsInf(speed, 1) {
		b.simulated.Store(true)
	}
}

func (b *timebase) absolute() bool { return b.clock.kind == absolute && !b.simulated.Load() }

func (b *timebase) pastHour(now time.Duration) time.Duration {
	t := b.epoch.Add(now)
	return t.Sub(t.Truncate(time.Hour))
}

// follow takes a new estimate of a peer's clock, if that is the one to go by. Small corrections are made gently, so that our
// timestamps keep their order.
func (b *timebase) follow(sender federate.ID, clock *federate.PeerClock, now time.Duration) {
	if b.clock.kind != following || !b.clock.peer.Matches(sender) {
		return
	}
	const step, slew = 250 * time.Millisecond, 5 * time.Millisecond
	b.mu.Lock()
	defer b.mu.Unlock()
	change := federate.HourWrap(clock.PastHour(now) - b.pastHour(now) - b.lead)
	if b.heard && change < -slew && change > -step {
		change = -slew
	}
	b.lead, b.heard = b.lead+change, true
}

func (b *timebase) leadNow() time.Duration {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.lead
}

func (b *timebase) timeOf(now time.Duration) time.Time { return b.epoch.Add(now + b.leadNow()) }

func (b *timebase) stamp(now time.Duration) pdu.Timestamp {
	stamp := pdu.RelativeTimestamp(b.timeOf(now))
	if b.absolute() {
		stamp |= pdu.Absolute
	}
	return stamp
}

// clockTime states a moment by the clock that we go by, and moment undoes that.
func (b *timebase) clockTime(t time.Time) pdu.ClockTime {
	stated := pdu.ClockTimeOf(t.Add(b.leadNow()))
	if b.absolute() {
		stated.PastHour |= pdu.Absolute
	}
	return stated
}

func (b *timebase) moment(stated pdu.ClockTime) time.Time {
	if b.clock.kind != following || stated == (pdu.ClockTime{}) {
		return stated.Time()
	}
	// Timestamps do not tell a peer's hour, so take the nearest.
	now := time.Now()
	return now.Add(federate.HourWrap(stated.Time().Sub(now) - b.leadNow()))
}

// late returns how long a PDU was on its way. Estimated is what its sender's PeerClock made of it.
func (b *timebase) late(stamp pdu.Timestamp, now, estimated time.Duration) time.Duration {
	if b.simulated.Load() {
		return 0
	}
	if b.absolute() && stamp&pdu.Absolute != 0 {
		// A peer that claims absolute time and does not keep it is treated like any other.
		const tolerance = 10 * time.Millisecond
		if late := federate.HourWrap(b.pastHour(now) - stamp.PastHour()); late > -tolerance && late < federate.MaxLate {
			return max(late, 0)
		}
	}
	return estimated
}
