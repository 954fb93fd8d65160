package exercise

import (
	"cmp"
	"errors"
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/scenario/recording"
)

// ErrNoNetwork is the answer to what only makes sense with peers.
var ErrNoNetwork = errors.New("the exercise is on no network")

// maxPending is the most inputs that managers on the network can pile up during a pause.
const maxPending = 10_000

// obeyPeers does what exercise managers on the network have asked, and returns how long it is until more is due.
func (e *Exercise) obeyPeers() time.Duration {
	if e.link == nil {
		return idleInterval
	}
	due, next := e.link.Requests()
	for i := range due {
		switch r := &due[i]; {
		case r.Kind == federate.Start:
			e.obeyClock(r, start, "started")
		case r.Kind == federate.Freeze:
			e.obeyClock(r, pause, "paused")
		case len(e.pending) < maxPending:
			e.obeyRuling(e.link.Handle(e.sim.world, r))
		}
	}
	if e.phase() != Running {
		e.link.Observe(e.sim.world, nil)
	}
	return next
}

func (e *Exercise) obeyClock(r *federate.Request, move, done string) {
	if !e.life.Can(move) {
		return
	}
	who := "a peer"
	if r.From == (federate.ID{}) {
		who = "the order to all"
	}
	e.note(cgf.Intervention, who+" "+done+" the exercise")
	e.notifyf("%s at %s by %s", done, recording.Clock(e.sim.world.Now()), who)
	e.move(move)
}

func (e *Exercise) obeyRuling(ruling federate.Ruling) {
	switch {
	case ruling.Note == "":
		return
	case len(ruling.Commands) > 0:
		e.pending = append(e.pending, Input{Commands: ruling.Commands, Note: ruling.Note})
	default:
		e.note(cgf.Log, ruling.Note)
		return
	}
	e.notifyf("%s", ruling.Note)
}

// OrderAll has every simulator on the network, and this one, Start or Freeze together after some notice by the wall clock.
func (c Control) OrderAll(kind federate.RequestKind, notice time.Duration) error {
	if c.e.link == nil {
		return ErrNoNetwork
	}
	if notice < 0 || notice >= time.Hour/2 {
		return errors.New("the notice must be under half an hour")
	}
	c.e.link.Order(kind, time.Now().Add(notice))
	c.e.obeyPeers()
	c.e.rouse()
	return nil
}

// SetThresholds changes when our entities' states are sent, and returns the thresholds that are now in force. A zero keeps what is.
func (c Control) SetThresholds(t federate.Thresholds) (federate.Thresholds, error) {
	e := c.e
	if e.link == nil {
		return t, ErrNoNetwork
	}
	if t == (federate.Thresholds{}) {
		return e.thresholds.OrDefaults(), nil
	}
	t = federate.Thresholds{
		Distance: cmp.Or(t.Distance, e.thresholds.Distance), Angle: cmp.Or(t.Angle, e.thresholds.Angle), Heartbeat: cmp.Or(t.Heartbeat, e.thresholds.Heartbeat),
	}
	if err := t.Check(); err != nil {
		return t, err
	}
	e.thresholds = t
	e.link.SetThresholds(t)
	e.note(cgf.Intervention, "set the network's thresholds to "+t.String())
	return t.OrDefaults(), nil
}
