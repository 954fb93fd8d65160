package federate

import (
	"slices"
	"time"
)

// PeerClock estimates how a peer's timestamps run against our wire time, from when its messages arrive. The quickest messages
// show the clocks' offset, and how it drifts; what others take beyond that is their delay. The least delay cannot be told from
// the offset, and stays in it. The zero value is ready.
type PeerClock struct {
	started bool
	origin  time.Duration // the first offset seen; the rest are kept from it, so that they never wrap round the hour
	lows    []low         // the least offset in each of the latest windows
	opened  time.Duration // when the last of those began

	// The line under the lows.
	base  low
	drift float64
}

// low is the offset of a message, which is its arrival less its timestamp.
type low struct{ heard, offset time.Duration }

const (
	clockWindow  = 4 * time.Second
	clockWindows = 64
	// maxDrift is far beyond any crystal's. A peer that drifts more is stamping some other time, such as a simulation's.
	maxDrift = 2e-3
	// clockStep is the change of offset that is taken for a clock being set, or paused, and starts the estimate again.
	clockStep = 250 * time.Millisecond
	// MaxLate is the most delay that is believed.
	MaxLate = time.Second
)

// HourWrap returns the difference between two times past the hour as the shortest way round, forwards or back.
func HourWrap(d time.Duration) time.Duration {
	return ((d+time.Hour/2)%time.Hour+time.Hour)%time.Hour - time.Hour/2
}

// Hear takes in a message's timestamp, past the hour, and the wire time of its arrival. It returns how late the message is.
func (c *PeerClock) Hear(sent, heard time.Duration) time.Duration {
	sample := low{heard, HourWrap(heard - sent - c.origin)}
	late := sample.offset - c.line(heard)
	if !c.started || late < -clockStep {
		c.restart(heard-sent, heard)
		return 0
	}
	last := &c.lows[len(c.lows)-1]
	switch {
	case heard-c.opened < clockWindow:
		if late < last.offset-c.line(last.heard) {
			*last = sample
		}
	case last.offset-c.line(last.heard) > clockStep && late > clockStep:
		c.restart(heard-sent, heard)
		return 0
	default:
		c.fit()
		c.lows, c.opened = append(slices.Delete(c.lows, 0, max(len(c.lows)+1-clockWindows, 0)), sample), heard
		late = sample.offset - c.line(heard)
	}
	if late < 0 {
		c.base = sample
	}
	if late < 0 || late > MaxLate {
		return 0
	}
	return late
}

func (c *PeerClock) restart(offset, heard time.Duration) {
	*c = PeerClock{started: true, origin: offset, lows: append(c.lows[:0], low{heard: heard}), opened: heard, base: low{heard: heard}}
}

func (c *PeerClock) line(at time.Duration) time.Duration {
	return c.base.offset + time.Duration(c.drift*float64(at-c.base.heard))
}

// fit finds the highest line that has no low beneath it: the edge of their lower hull that spans the middle of their time. Unlike
// a least-squares line it is not moved by a spell of congestion.
func (c *PeerClock) fit() {
	const enough = 5 // windows, before a slope means anything
	slope := func(a, b low) float64 { return float64(b.offset-a.offset) / float64(b.heard-a.heard) }
	var hull []low
	for _, l := range c.lows {
		for n := len(hull); n >= 2 && slope(hull[n-2], hull[n-1]) >= slope(hull[n-1], l); n-- {
			hull = hull[:n-1]
		}
		hull = append(hull, l)
	}
	if c.drift = 0; len(c.lows) >= enough {
		middle := (hull[0].heard + hull[len(hull)-1].heard) / 2
		i := slices.IndexFunc(hull, func(l low) bool { return l.heard > middle })
		c.drift = min(max(slope(hull[i-1], hull[i]), -maxDrift), maxDrift)
	}
	c.base = hull[0]
	for _, l := range hull {
		if l.offset < c.line(l.heard) {
			c.base = l
		}
	}
}

// PastHour returns what the peer's clock shows at a wire time, less the least delay of its messages.
func (c *PeerClock) PastHour(now time.Duration) time.Duration {
	return HourWrap(now-c.origin-c.line(now)-time.Hour/2) + time.Hour/2
}

// Drift returns how much faster the peer's clock runs than ours, as a share.
func (c *PeerClock) Drift() float64 { return -c.drift }
