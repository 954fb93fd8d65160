package exercise

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
)

// Speed is the simulated seconds in one second of the wall clock. It serves as a flag's value.
type Speed float64

// Max is as fast as the machine goes.
var Max = Speed(math.Inf(1))

// The bounds on any other speed.
const (
	slowest Speed = 0.01
	fastest Speed = 1e6
)

// Set reads a speed such as "4", "0.5x" or "max".
func (s *Speed) Set(text string) error {
	text = strings.ToLower(strings.TrimSpace(text))
	if text == "max" {
		*s = Max
		return nil
	}
	n, err := strconv.ParseFloat(strings.TrimRight(text, "x×"), 64)
	if err != nil || !(Speed(n) >= slowest && Speed(n) <= fastest) {
		return errors.New(`a speed is "max" or a multiple of real time, from 0.01 to a million`)
	}
	*s = Speed(n)
	return nil
}

func (s Speed) String() string {
	if s == Max {
		return "max"
	}
	return strconv.FormatFloat(float64(s), 'f', -1, 64)
}

// Type names the value in a flag's help.
func (Speed) Type() string { return "speed" }

// maxLag is how far a run may fall behind the wall clock and still hurry to catch up. Past it the time is given up, because
// trainees would see a sprint.
const maxLag = time.Second

// pace ties simulated time to the wall clock.
type pace struct {
	speed Speed
	wall  time.Time
	sim   time.Duration // at that moment
}

func newPace(speed Speed, sim time.Duration) pace { return pace{speed, time.Now(), sim} }

// until returns how long it is until a simulated time is due. It reports whether it had to give up time.
func (p *pace) until(sim time.Duration) (wait time.Duration, slipped bool) {
	if p.speed == Max {
		return 0, false
	}
	wait = time.Duration(float64(sim-p.sim)/float64(p.speed)) - time.Since(p.wall)
	if wait < -maxLag {
		*p = newPace(p.speed, sim)
		return 0, true
	}
	return wait, false
}
