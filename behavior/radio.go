package behavior

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/opfor/opfor/cgf"
)

// A message's subject is one of these words, then the name of the signal or the doctrine, or the progress. Its body is JSON.
const (
	subjectSignal = "signal "
	subjectOrder  = "order "
	subjectReport = "report "
)

// account is the body of a report.
type account struct {
	Serial uint32 `json:"serial"`
	Reason string `json:"reason,omitzero"`
}

// SignalOf returns the name of the signal, if a world event shows that its unit has just sent one, whether or not anyone hears.
// That event is the unit receiving a copy of its own.
func SignalOf(e cgf.Event) (name string, ok bool) {
	name, ok = strings.CutPrefix(e.Text, subjectSignal)
	return name, ok && e.Kind == cgf.Received && e.Other == e.Unit
}

func (r *Runtime) send(to cgf.UnitID, subject, body string) {
	r.work += 50
	r.commands = append(r.commands, cgf.Send{From: r.turn.mind.Unit, To: to, Subject: subject, Body: body})
}

// maxMessages is the most that a unit sends in a tick. Without it, units that answer each signal with another would swamp the net.
const maxMessages = 1000

func (c *Call) send(to cgf.UnitID, subject, body string) {
	if c.runtime.turn.sent++; c.runtime.turn.sent > maxMessages {
		c.Failf("more than %d messages in one tick; are units answering each other's signals without end?", maxMessages)
	}
	c.runtime.work += len(body) / 8
	c.runtime.send(to, subject, body)
}

// body encodes what a script sends.
func (c *Call) body(v any) string {
	text, err := json.Marshal(v)
	if err != nil {
		c.Failf("only finite numbers can be sent")
	}
	c.Charge(c.L, logFee+len(text)/2)
	return string(text)
}

// receive takes in a message. One that another part of the exercise sent, with some other subject or body, is not for doctrine.
func (r *Runtime) receive(m *mind, e *cgf.Event) {
	r.work += 100 + len(e.Reason)/2
	read := func(into any) bool { return e.Reason == "" || json.Unmarshal([]byte(e.Reason), into) == nil }
	var data Value
	var next summons
	var told account
	if name, ok := strings.CutPrefix(e.Text, subjectSignal); ok && e.Other != e.Unit && read(&data) {
		r.signal(m, event{Name: name, From: e.Other, Data: data})
	} else if strings.HasPrefix(e.Text, subjectOrder) && read(&next) && (m.Boss != e.Other || next.Serial > m.Serial) {
		r.summon(m, e.Other, &next)
	} else if progress, ok := strings.CutPrefix(e.Text, subjectReport); ok && read(&told) {
		r.learn(m, order{Unit: e.Other, Serial: told.Serial, Progress: progress}, told.Reason)
	}
}

func (r *Runtime) signal(m *mind, e event) {
	if m.engaged() {
		m.hear(e.Name)
		r.post(m, e)
	}
}

// summon gives a unit its next assignment, and a clean slate.
func (r *Runtime) summon(m *mind, boss cgf.UnitID, next *summons) {
	if m.Boss != boss && m.Boss != 0 {
		r.learn(&r.minds[m.Boss], order{Unit: m.Unit, Serial: m.Serial, Progress: failed}, "it was given other orders")
	}
	m.Next, m.Boss, m.Serial = next, boss, next.Serial
	m.Inbox, m.Held, m.Heard, m.Orders = nil, nil, nil, nil
	r.wake(m)
}

// report tells whoever gave the thinking unit its doctrine how that ended.
func (r *Runtime) report(progress, reason string) {
	if m := r.turn.mind; m.Boss != 0 {
		body, _ := json.Marshal(account{m.Serial, reason}) // a number and text always encode
		r.send(m.Boss, subjectReport+progress, string(body))
	}
}

// learn tells a commander how an order ended, unless it has given that subordinate another since.
func (r *Runtime) learn(commander *mind, outcome order, reason string) {
	if known := commander.order(outcome.Unit); known.Serial != outcome.Serial || known.Progress != working {
		return
	}
	commander.setOrder(outcome)
	told := event{Name: eventSubDone, From: outcome.Unit, Serial: outcome.Serial, Reason: reason}
	if outcome.Progress == failed {
		told.Name = eventSubFailed
	}
	r.post(commander, told)
}

// abandon tells the commanders that wait on a unit that it will never report.
func (r *Runtime) abandon(m *mind, reason string) {
	for above := r.commander(m); above.Unit != 0; above = r.commander(above) {
		r.learn(above, order{Unit: m.Unit, Serial: above.order(m.Unit).Serial, Progress: failed}, reason)
	}
}

// outranks reports whether a unit is above another.
func (r *Runtime) outranks(commander, unit cgf.UnitID) bool {
	for unit != 0 {
		if unit = r.info(unit).Parent; unit == commander {
			return true
		}
	}
	return false
}

// peers returns the thinking unit's commander and siblings. At the top, where there may be thousands, they are those of the
// side's units that have a use for the signal.
func (r *Runtime) peers(signal string) (peers []cgf.UnitID) {
	own := r.turn.view.Info()
	if own.Parent != 0 {
		return append([]cgf.UnitID{own.Parent}, r.world.View(own.Parent).Subordinates()...)
	}
	units := r.world.Frame().Roster.Units
	r.work += len(units)
	for i := range units {
		if u := &units[i]; u.Parent == 0 && u.Side == own.Side && r.minds[u.ID].listensFor(signal) {
			peers = append(peers, u.ID)
		}
	}
	return peers
}

// CheckSignal returns an error if a name cannot be a signal's.
func CheckSignal(name string) error {
	if builtin(name) != nil || strings.TrimSpace(name) == "" || len(name) > 100 {
		return fmt.Errorf("%.40q cannot be a signal, which needs a name of at most 100 characters that is not an event's", name)
	}
	return nil
}

// broadcast sends a signal to some units other than the sender.
func (c *Call) broadcast(to []cgf.UnitID) lua.LValue {
	r, name, body := c.runtime, c.Args[0].Text, ""
	c.Check(CheckSignal(name))
	if c.Args[1].Given() {
		body = c.body(c.Args[1])
	}
	c.Charge(c.L, logFee+10*len(to))
	own := r.turn.mind.Unit
	c.send(own, subjectSignal+name, "") // for SignalOf
	for _, id := range to {
		if id != own && !r.info(id).External {
			c.send(id, subjectSignal+name, body)
		}
	}
	return nil
}

var signalParams = []Param{required("name", TextType, ""), optional("data", AnyType, "plain data, which arrives as event.data")}

var commandFunctions = []Function{
	{
		Name: "order", Doc: "Gives a subordinate a doctrine, or one task as a plan names it, by radio. Its end raises `sub_done` or `sub_failed`.",
		Params: []Param{
			{Name: "doctrine", Type: LuaType, Annotation: "string|Doctrine", Doc: "a library name, a .lua file beside this one, one declared in this file, or a task"},
			optional("params", AnyType, "by name"), optional("why", TextType, "the reason to record"),
		},
		Run: giveOrder,
	},
	{
		Name: "progress", Doc: "Returns how the doctrine that it was given by this unit stands, as last reported; nil if it was given none.",
		Returns: `"working"|"done"|"failed"|nil`,
		Run: func(c *Call) lua.LValue {
			if known := c.runtime.turn.mind.order(c.Self().Unit()); known.Unit != 0 {
				return lua.LString(known.Progress)
			}
			return nil
		},
	},
	{
		Name: "signal", Params: signalParams,
		Doc: "On the unit itself, sends a signal by radio to its commander and its siblings. On another unit, sends it to that one.",
		Run: func(c *Call) lua.LValue {
			if c.self == c.own {
				return c.broadcast(c.runtime.peers(c.Args[0].Text))
			}
			return c.broadcast([]cgf.UnitID{c.view().Info().ID})
		},
	},
}

var ownCommandFunctions = []Function{
	{
		Name: "signal_subordinates", Doc: "Sends a signal by radio to the units directly below it.", Params: signalParams,
		Run: func(c *Call) lua.LValue { return c.broadcast(c.view().Subordinates()) },
	},
	{
		Name: "heard", Doc: "Reports whether a signal has come since it was given its doctrine, whether or not a state handled it.",
		Returns: "boolean", Params: []Param{required("signal", TextType, "")},
		Run: func(c *Call) lua.LValue { return lua.LBool(slices.Contains(c.runtime.turn.mind.Heard, c.Args[0].Text)) },
	},
	{
		Name: "forget", Doc: "Forgets that a signal has come.", Params: []Param{required("signal", TextType, "")},
		Run: func(c *Call) lua.LValue { c.runtime.turn.mind.forget(c.Args[0].Text); return nil },
	},
	{
		Name: "subordinates_done", Doc: "Reports whether every doctrine that it gave has been reported as done or failed.", Returns: "boolean",
		Run: func(c *Call) lua.LValue {
			return lua.LBool(!slices.ContainsFunc(c.runtime.turn.mind.Orders, func(o order) bool { return o.Progress == working }))
		},
	},
}

func giveOrder(c *Call) lua.LValue {
	r, m, sub := c.runtime, c.runtime.turn.mind, c.view().Info()
	if !r.outranks(m.Unit, sub.ID) {
		c.Failf("%s is not under the command of %s", sub.Name, r.name(m.Unit))
	} else if sub.External {
		c.Failf("%s is simulated elsewhere", sub.Name)
	}
	var doctrine string
	if table, ok := c.Raw[0].(*lua.LTable); ok && r.declared[table] != nil {
		doctrine = r.declared[table].key
	} else if name, ok := c.Raw[0].(lua.LString); ok {
		doctrine = resolve(scriptOf(r.turn.doctrine().Doctrine), string(name))
	} else {
		c.Failf("order takes a doctrine or its name, not a %s", c.Raw[0].Type())
	}
	source := c.Source()
	a, err := r.assignment(doctrine, c.Args[1], source)
	c.Check(err)
	reason := joinReasons(r.name(m.Unit)+" ordered it", cmp.Or(c.Args[2].Text, r.turn.reason))
	body := c.body(summons{a, m.Issued + 1, reason, source})
	c.Charge(c.L, len(m.Orders))
	m.Issued++
	given := order{Unit: sub.ID, Serial: m.Issued, Progress: working}
	m.setOrder(given)
	c.send(sub.ID, subjectOrder+doctrine, body)
	if r.minds[sub.ID].Dead {
		given.Progress = failed
		r.learn(m, given, "it was destroyed")
	}
	return nil
}
