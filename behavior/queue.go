package behavior

import (
	"slices"

	"github.com/opfor/opfor/cgf"
)

// issue takes a command that the thinking unit's doctrine gave it.
func issue(c *Call, command cgf.Command) {
	r, t := c.runtime, &c.runtime.turn
	c.Charge(c.L, 100)
	switch command := command.(type) {
	case cgf.Order:
		if command.Replace {
			r.cancel()
			t.order.Replace = true
			return
		}
		if unit := command.Tasks[0].Unit; unit != 0 {
			c.Check(r.friendly(unit))
		}
		if len(t.order.Tasks) == 0 {
			t.order.Source, t.order.Tasks = r.where(c.L), command.Tasks
		} else {
			t.order.Tasks = append(t.order.Tasks, command.Tasks...)
		}
		return
	case cgf.SetROE:
		t.roe, t.roeSet = command.ROE, true
	}
	r.commands = append(r.commands, command)
}

// cancel drops the unit's tasks, and their events with them. A commander that has given itself none sends no order, as that
// would halt its subordinates.
func (r *Runtime) cancel() {
	t, m := &r.turn, r.turn.mind
	t.order.Replace, t.order.Tasks, m.Busy = t.order.Replace || m.Busy, nil, false
	m.Inbox = without(m.Inbox, func(e event) bool { return e.endsTasks() })
}

// suspend stops the unit, and returns what it was doing.
func (r *Runtime) suspend() *pause {
	t, m := &r.turn, r.turn.mind
	p := &pause{Since: r.now, ROE: r.roe(), Busy: m.Busy || len(t.order.Tasks) > 0 || slices.ContainsFunc(m.Inbox, func(e event) bool { return e.Name == eventDone })}
	if m.Busy && !t.order.Replace {
		p.Tasks = t.view.Tasks()
	}
	p.Tasks = slices.Concat(p.Tasks, t.order.Tasks)
	r.cancel()
	return p
}

func (r *Runtime) roe() cgf.ROE {
	if r.turn.roeSet {
		return r.turn.roe
	}
	return r.turn.view.ROE()
}

// carryOn takes up the top state where it was interrupted.
func (r *Runtime) carryOn(p *pause, reason, source string) {
	t, m := &r.turn, r.turn.mind
	r.announce(m.path(len(m.Stack)-1), reason, source)
	t.order.Tasks, t.order.Source = slices.Clip(p.Tasks), source
	if r.roe() != p.ROE {
		t.roe, t.roeSet = p.ROE, true
		r.commands = append(r.commands, cgf.SetROE{Unit: m.Unit, ROE: p.ROE})
	}
	r.release()
	if p.Busy && len(p.Tasks) == 0 {
		m.Inbox = append([]event{{Name: eventDone}}, m.Inbox...)
	}
}

// release gives the unit the events that were held for it.
func (r *Runtime) release() {
	m := r.turn.mind
	m.Inbox, m.Held = slices.Concat(m.Held, m.Inbox), nil
}

// flush gives the world the turn's tasks.
func (r *Runtime) flush() {
	t, m := &r.turn, r.turn.mind
	if !t.order.Replace && len(t.order.Tasks) == 0 {
		return
	}
	m.Ticket++
	m.Busy = len(t.order.Tasks) > 0
	t.order.Unit, t.order.Ticket = m.Unit, m.Ticket
	if t.order.Reason = t.reason; len(m.Stack) > 0 && t.reason == "" {
		t.order.Reason = "it is in the state " + m.path(len(m.Stack)-1)
	}
	r.commands = append(r.commands, t.order)
}
