package exercise

import (
	"errors"
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate/dis"
	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/scenario/umpire"
)

// Connect leaves the network, and joins another unless that is nil. Wrong options change nothing; if the new network cannot be
// opened, the exercise goes on with none.
func (c Control) Connect(network *dis.Options) (err error) {
	e := c.e
	if network != nil {
		if err := network.Check(); err != nil {
			return err
		}
	}
	if e.link != nil {
		err = e.link.Close()
		e.log.traffic(e.link.Traffic())
		e.link = nil
		e.note(cgf.Intervention, "left the network")
	}
	if network != nil {
		if err = e.join(*network, e.phase() != Running); err == nil {
			e.note(cgf.Intervention, "joined the network")
		}
	}
	e.forgetAbsent()
	return err
}

func (e *Exercise) join(network dis.Options, paused bool) (err error) {
	e.joined = time.Now()
	e.roll.Rewind()
	network.Speed, network.KeepTraffic = float64(e.pace.speed), e.log != nil
	if paused {
		network.Speed = 0
	}
	e.link, err = dis.Open(network, e.sim.scene(), e.sim.world.Frame())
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
