package federate

import (
	"math"
	"sync"
	"time"
)

// Clock keeps wire time: the time since a link opened, by which it stamps, beats and times out. It follows the wall clock and
// never goes back, except that at an infinite speed it advances with the frames. It is safe for concurrent use.
type Clock struct {
	mu    sync.Mutex
	speed float64
	base  time.Duration // wire time at the moment since
	since time.Time

	frame    time.Duration // the simulation time of the last frame
	stamp    time.Duration // its wire time
	anchored bool          // the next frame follows on from it
}

// maxSlip is how far a frame's stamp may stray from the wall clock before it jumps.
const maxSlip = 100 * time.Millisecond

// NewClock starts a clock for a world that is at a simulation time. Speed is as for SetSpeed.
func NewClock(frame time.Duration, speed float64) *Clock {
	return &Clock{speed: speed, since: time.Now(), frame: frame}
}

// Now returns the wire time.
func (c *Clock) Now() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.now()
}

func (c *Clock) now() time.Duration {
	if math.IsInf(c.speed, 1) {
		return c.base
	}
	return c.base + time.Since(c.since)
}

// SetSpeed gives the simulated seconds in one of the wall clock: 0 while paused, and +Inf for as fast as possible.
func (c *Clock) SetSpeed(speed float64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.base, c.since = c.now(), time.Now()
	c.speed, c.anchored = speed, false
}

// Speed returns what SetSpeed last gave.
func (c *Clock) Speed() float64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.speed
}

// Rate returns the simulated seconds in one of wire time.
func (c *Clock) Rate() float64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	if math.IsInf(c.speed, 1) {
		return 1
	}
	return c.speed
}

// Jump says that the world has been put at another simulation time, with none of it passing.
func (c *Clock) Jump(frame time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.frame, c.anchored = frame, false
}

// Stamp returns the wire time of a frame that has just been made. Ticks end early and late, and stamping that jitter would make
// steady motion look uneven, so stamps keep the pace of the frames and are only drawn gently towards the wall clock.
func (c *Clock) Stamp(frame time.Duration) time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	passed := max(frame-c.frame, 0)
	c.frame = frame
	if math.IsInf(c.speed, 1) {
		c.base += passed
		return c.base
	}
	stamp := c.now()
	if c.anchored && c.speed > 0 {
		interval := time.Duration(float64(passed) / c.speed)
		if slip := stamp - (c.stamp + interval); slip.Abs() < maxSlip {
			stamp = c.stamp + interval + min(max(slip/16, -interval/20), interval/20)
		}
	}
	c.stamp, c.anchored = max(stamp, c.stamp), true
	return c.stamp
}
