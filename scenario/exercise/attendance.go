package exercise

import (
	"context"
	"errors"
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis"
	"github.com/opfor/opfor/federate/hla"
	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/scenario/umpire"
)

// Connect leaves the network, and joins another over each protocol that is not nil. The clock runs on while an RTI is awaited.
// Wrong options, or an RTI that cannot be joined, change nothing; if DIS cannot be opened, the exercise goes on with no network.
// A federate that is to keep its name must leave first, and so stays out if it then cannot join.
func (e *Exercise) Connect(ctx context.Context, overDIS *dis.Options, overHLA *hla.Options) error {
	if overHLA != nil && overHLA.Name != "" && e.federateName() == overHLA.Name {
		if err := e.Connect(ctx, nil, nil); err != nil {
			return err
		}
	}
	way, err := findRoute(ctx, overDIS, overHLA)
	if err != nil {
		return err
	}
	err = e.Control(func(Control) (err error) {
		defer e.forgetAbsent()
		if e.link != nil {
			err = e.link.Close()
			e.tend()
			e.link = nil
			e.note(cgf.Intervention, "left the network")
		}
		if err = errors.Join(err, e.join(way, e.phase() != Running)); e.link != nil {
			e.note(cgf.Intervention, "joined the network")
		}
		return err
	})
	if errors.Is(err, ErrEnded) {
		return errors.Join(err, way.abandon())
	}
	return err
}

func (e *Exercise) federateName() string {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.link == nil || e.link.hla == nil {
		return ""
	}
	return e.link.hla.Name()
}

func (e *Exercise) join(way route, paused bool) (err error) {
	e.joined = time.Now()
	e.roll.Rewind()
	m := federate.Manner{Speed: float64(e.pace.speed)}
	if paused {
		m.Speed = 0
	}
	if e.link, err = way.open(e.sim.scene(), e.sim.world.Frame(), m, e.log != nil); e.link != nil {
		e.thresholds = way.policy().Thresholds
	}
	return err
}

// grace is how long external units have to join before they count as missing. It is longer than two DIS heartbeats.
const grace = 12 * time.Second

// callRoll returns a tick's alerts about simulators. They keep to the wall clock, whatever our speed; with no network to wait for,
// the simulated one serves.
func (e *Exercise) callRoll(events []cgf.Event) []cgf.Event {
	waited := e.sim.world.Now()
	if e.link != nil {
		waited = time.Since(e.joined)
	}
	if waited < grace {
		return nil
	}
	return e.roll.Call(e.sim.umpire, events)
}

// Triggers returns how the scenario's triggers stand, in its order, with the orders that wait for the next tick taken as given.
func (c Control) Triggers() []umpire.TriggerStatus {
	list := c.e.sim.umpire.Triggers()
	for _, in := range c.e.pending {
		for _, order := range in.Triggers {
			if i, err := c.e.sim.scenario.FindTrigger(order.Name); err == nil {
				list[i].Met, list[i].Held = list[i].Met || order.Action == Fire, order.Action == Hold
			}
		}
	}
	return list
}

// Recorded opens the recording as it stands now, without holding up the clock while it is read.
func (e *Exercise) Recorded() (*recording.Reader, error) {
	if e.log == nil {
		return nil, errors.New("the exercise is not being recorded")
	}
	if err := e.Control(func(Control) error { return e.log.writer.Flush() }); err != nil {
		return nil, err
	}
	return recording.Open(e.log.path)
}
