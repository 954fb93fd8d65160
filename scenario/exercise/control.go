package exercise

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate/dis"
	"github.com/opfor/opfor/federate/hla"
	"github.com/opfor/opfor/scenario/recording"
)

// ErrEnded is the answer of an exercise that is over.
var ErrEnded = errors.New("the exercise has ended")

// Control is the controller's hold on an exercise between two ticks. All that it does is recorded.
type Control struct{ e *Exercise }

// Control calls do between two ticks. No tick runs until do returns, except in Step, Wait and Settle. The Control, and the
// simulation that it shows, must not be used afterwards.
func (e *Exercise) Control(do func(Control) error) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.phase() == Ended {
		return ErrEnded
	}
	return do(Control{e})
}

// Simulation returns the simulation, to be read and never stepped. A reset replaces it.
func (c Control) Simulation() *Simulation { return c.e.sim }

// Phase returns what the exercise is doing.
func (c Control) Phase() Phase { return c.e.phase() }

// Status is how an exercise stands.
type Status struct {
	Phase       Phase
	Time, Until time.Duration // Until is 0 for no limit
	Speed       Speed
	Census
	Stats        cgf.Stats
	ScriptErrors int
	Waiting      int           // inputs for the next tick
	Network      *dis.Counters // nil without DIS
	HLA          *hla.Counters // nil without HLA
	Recording    string        // its file; empty without one
}

// String writes the status as one line.
func (s Status) String() string {
	state := string(s.Phase)
	if s.Phase == Running {
		state = "speed " + s.Speed.String()
	}
	parts := []string{recording.Clock(s.Time), state}
	if s.Until > 0 {
		parts[0] += " / " + recording.Clock(s.Until)
	}
	for _, side := range s.Sides {
		parts = append(parts, fmt.Sprintf("%s %d/%d", side.Name, side.Alive, side.Start))
	}
	parts = append(parts, fmt.Sprintf("%d shots", s.Stats.Shots))
	if n := s.Network; n != nil {
		parts = append(parts, fmt.Sprintf("DIS %d out, %d in, %d remote", n.Sent, n.Received, n.Remote))
	}
	if h := s.HLA; h != nil && h.Stage != hla.Joined {
		parts = append(parts, "HLA "+string(h.Stage))
	} else if h != nil {
		parts = append(parts, fmt.Sprintf("HLA %d out, %d in, %d remote", h.Sent, h.Received, h.Remote))
	}
	if s.ScriptErrors > 0 {
		parts = append(parts, fmt.Sprintf("%d script errors", s.ScriptErrors))
	}
	return strings.Join(parts, "  ")
}

// Status returns how the exercise stands.
func (c Control) Status() Status {
	e, world := c.e, c.e.sim.world
	s := Status{
		Phase: e.phase(), Time: world.Now(), Until: time.Duration(e.until) * world.TickLength(), Speed: e.pace.speed,
		Census: TakeCensus(world.Frame()), Stats: world.Stats(), ScriptErrors: e.sim.behavior.Errors(),
		Waiting: len(e.pending),
	}
	s.Network, s.HLA = e.link.counters()
	if e.log != nil {
		s.Recording = e.log.path
	}
	return s
}

// Start starts or resumes the exercise. After a reset it tells the peers to resume too.
func (c Control) Start() {
	if c.e.pauseAt = 0; c.e.life.Can(start) {
		c.e.note(cgf.Intervention, "started the clock")
		c.e.move(start)
	}
}

// Pause stops the clock. Our entities stay on the network, frozen.
func (c Control) Pause() {
	if c.e.life.Can(pause) {
		c.e.note(cgf.Intervention, "paused")
		c.e.move(pause)
	}
}

// SetSpeed changes the speed, from now or from the next start.
func (c Control) SetSpeed(speed Speed) {
	e := c.e
	e.note(cgf.Intervention, "set the speed to "+speed.String())
	e.pace, e.slipped = newPace(speed, e.sim.world.Now()), false
	if e.link != nil && e.phase() == Running {
		e.link.SetSpeed(float64(speed))
	}
	e.rouse()
}

// Step runs for a time, at least one tick, and pauses. It returns once paused, which may be sooner.
func (c Control) Step(period time.Duration) {
	e := c.e
	if e.phase() == Ended {
		return
	}
	ticks := max(e.sim.TickAt(period), 1)
	e.note(cgf.Intervention, "stepped "+(time.Duration(ticks)*e.sim.world.TickLength()).String())
	if ticks == 1 && e.phase() != Running {
		// Peers need not thaw for so little.
		e.tick()
		return
	}
	e.move(start)
	e.pauseAt = e.sim.world.Tick() + ticks
	for e.phase() == Running {
		e.changed.Wait()
	}
}

// Wait returns when a time has passed, or sooner if the clock is not running. At a high speed a little more may pass.
func (c Control) Wait(period time.Duration) {
	e := c.e
	for until := e.sim.world.Now() + period; e.phase() == Running && e.sim.world.Now() < until; {
		e.changed.Wait()
	}
}

// Submit gives an input to the next tick.
func (c Control) Submit(in Input) { c.e.pending = append(c.e.pending, in) }

// Try is Submit for an input that behaviour may refuse, such as a doctrine with wrong parameters. It says so now, and not by an
// Alert in the tick.
func (c Control) Try(in Input) error {
	for _, input := range in.Behavior {
		if err := c.e.sim.rehearse(c.e.pending, input); err != nil {
			return err
		}
	}
	c.Submit(in)
	return nil
}

// Pending returns the inputs that wait for the next tick.
func (c Control) Pending() []Input { return slices.Clip(c.e.pending) }

// Settle returns when all inputs have been taken, or sooner if the clock is not running.
func (c Control) Settle() {
	for c.e.phase() == Running && len(c.e.pending) > 0 {
		c.e.changed.Wait()
	}
}

// Leave says that there is no controller any more. A running exercise goes on to its end; a paused one ends now.
func (c Control) Leave() {
	e := c.e
	e.options.Attended = false
	if e.phase() != Running || e.overtime() {
		e.move(end)
	}
}

// End ends the exercise.
func (c Control) End() { c.e.move(end) }
