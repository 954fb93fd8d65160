package behavior

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/terrain/geo"
)

// event is something that a state can handle. It holds only what the unit can know.
type event struct {
	_      struct{} `cbor:",toarray"`
	Name   string
	Reason string
	From   cgf.UnitID // who sent it, or the subordinate that it is about
	Serial uint32     // of the order that a report answers
	Data   Value      // a signal's, or the contact or place concerned
}

// The events that have a part in the machinery.
const (
	eventDone      = "done"
	eventFailed    = "failed"
	eventSubDone   = "sub_done"
	eventSubFailed = "sub_failed"
)

// builtinEvent is an event that is not a signal.
type builtinEvent struct {
	name   string
	kind   cgf.EventKind // the world's event that raises it
	shared bool          // it also counts for a doctrine above, if the unit has none of its own
	why    string        // the reason for a transition that gives none
	doc    string
}

var builtinEvents = []builtinEvent{
	{eventDone, cgf.Done, false, "its tasks were done", "The queue of tasks ran out, or the state's doctrine finished."},
	{eventFailed, cgf.Failed, false, "it failed", "A task failed and the rest were dropped, or the state's doctrine failed. Has `reason`."},
	{"contact", cgf.Detected, false, "it gained a contact", "It gained a contact, or came to know one better. Has `contact`, the first of that tick."},
	{"lost_contact", cgf.Lost, false, "it lost a contact", "It dropped a contact, as destroyed or no longer seen. Has `reason`."},
	{"fired_on", cgf.FiredOn, true, "it was fired on", "It came under direct fire, after a lull."},
	{"hit", cgf.Damaged, true, "it was hit", "A member was damaged or destroyed. Has `reason`, the damage, and `at`."},
	{"shelled", cgf.Shelled, true, "it was shelled", "Shells began to fall on it. Has `at`."},
	{"air_attack", cgf.AirAttack, true, "it was attacked from the air", "It came under air attack, after a lull."},
	{"low_supplies", cgf.LowSupplies, true, "its supplies ran low", "It fell below a quarter of its `\"ammunition\"` or `\"fuel\"`, as `reason` says."},
	{"broken", cgf.Broken, true, "its morale broke", "Its morale gave way."},
	{"rallied", cgf.Rallied, true, "it rallied", "Its morale came back."},
	{"leader_lost", cgf.Succeeded, false, "it lost its leader", "Its leader was lost, and the next took over."},
	{eventSubDone, cgf.Received, false, "finished", "A subordinate reported that it had finished the doctrine that this unit gave it. Has `from`."},
	{eventSubFailed, cgf.Received, false, "failed", "A subordinate's doctrine failed, or the subordinate was destroyed. Has `from` and `reason`."},
}

// eventSet has a bit for each kind of world event.
type eventSet uint32

func (s eventSet) has(kind cgf.EventKind) bool { return s>>kind&1 != 0 }

// eventsByKind finds the event that a world event raises.
var eventsByKind = func() (table [32]*builtinEvent) {
	for i := range builtinEvents {
		table[builtinEvents[i].kind] = &builtinEvents[i]
	}
	return table
}()

func builtin(name string) *builtinEvent {
	if i := slices.IndexFunc(builtinEvents, func(e builtinEvent) bool { return e.name == name }); i >= 0 {
		return &builtinEvents[i]
	}
	return nil
}

func setOf(name string) eventSet {
	if e := builtin(name); e != nil {
		return 1 << e.kind
	}
	return 0
}

func (e *event) repeats(other event) bool { return other.Name == e.Name && other.From == e.From }

func (e *event) endsTasks() bool { return e.Name == eventDone || e.Name == eventFailed }

// joinReasons joins those parts of an explanation that are not empty.
func joinReasons(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
}

// explain gives the reason for following a rule on an event, which may be nil.
func (r *Runtime) explain(why string, e *event) string {
	if e == nil {
		return why
	}
	what := ""
	switch known := builtin(e.Name); {
	case known == nil && e.From == 0:
		what = "it was signalled " + e.Name
	case known == nil:
		what = r.name(e.From) + " signalled " + e.Name
	case known.kind == cgf.Received:
		what = r.name(e.From) + " " + known.why
	case why == "":
		what = known.why
	}
	return joinReasons(why, what, e.Reason)
}

func (r *Runtime) eventTable(e *event) lua.LValue {
	s, data := r.shell, "data"
	if builtin(e.Name) != nil {
		if data = "at"; e.Data.Kind == Contact {
			data = "contact"
		}
	}
	table := s.L.CreateTable(0, 4)
	table.RawSetString("name", lua.LString(e.Name))
	table.RawSetString("reason", lua.LString(e.Reason))
	table.RawSetString("from", s.unit(e.From))
	table.RawSetString(data, s.Lua(e.Data))
	return table
}

// alwaysHeeded are the events that matter whatever the unit's state, or that may concern a doctrine above it.
const alwaysHeeded eventSet = 1<<cgf.Done | 1<<cgf.Failed | 1<<cgf.Received | 1<<cgf.Eliminated | 1<<cgf.Repaired |
	1<<cgf.FiredOn | 1<<cgf.Damaged | 1<<cgf.Shelled | 1<<cgf.AirAttack | 1<<cgf.LowSupplies | 1<<cgf.Broken | 1<<cgf.Rallied

// perceive passes on to a mind as much of a world event as its unit can know.
func (r *Runtime) perceive(e *cgf.Event) {
	m := &r.minds[e.Unit]
	switch e.Kind {
	case cgf.Received:
		r.receive(m, e)
		return
	case cgf.Eliminated:
		m.Dead, m.Busy, m.Inbox = true, false, nil
		r.abandon(m, "it was destroyed")
		return
	case cgf.Repaired:
		for ; m.Unit != 0; m = r.commander(m) {
			if m.Dead {
				m.Dead, m.Redo = false, "it was revived"
				r.wake(m)
			}
		}
		return
	case cgf.Done, cgf.Failed:
		// Tasks from the controller or from a unit above carry no ticket, and take the place of its own.
		if m.Busy && (e.Ticket == m.Ticket || e.Ticket == 0) {
			m.Busy = false
			// It goes first, lest a reaction in the same tick save tasks that are over.
			m.Inbox = append([]event{{Name: eventsByKind[e.Kind].name, Reason: failure(e)}}, m.Inbox...)
			r.wake(m)
		}
		return
	}
	known := eventsByKind[e.Kind]
	for known.shared && m.Unit != 0 && r.interest[m.Unit] == 0 {
		m = r.commander(m)
	}
	if !r.interest[m.Unit].has(e.Kind) {
		return
	}
	for i := range m.Inbox {
		if m.Inbox[i].Name == known.name {
			return
		}
	}
	told := event{Name: known.name}
	switch e.Kind {
	case cgf.Detected:
		told.Data = contactValue(e.Target, geo.Flat(e.At))
	case cgf.Lost:
		told.Reason = e.Reason
	case cgf.Damaged:
		told.Reason, told.Data = e.Damage.String(), PointValue("", geo.Flat(e.At))
	case cgf.Shelled:
		told.Data = PointValue("", geo.Flat(e.At))
	case cgf.LowSupplies:
		told.Reason = e.Text
	}
	r.post(m, told)
}

func failure(e *cgf.Event) string {
	if e.Kind == cgf.Done {
		return ""
	}
	return joinReasons(e.Text, e.Reason)
}

// post gives a mind an event for its next think.
func (r *Runtime) post(m *mind, e event) {
	switch {
	case !m.engaged() || m.Dead:
	case m.Manual || m.Halted && m.Next == nil || !r.world.View(m.Unit).Present():
		m.hold(&e)
	default:
		if len(m.Inbox) >= maxMessages {
			m.Inbox = without(m.Inbox, e.repeats)
		}
		m.Inbox = with(m.Inbox, e)
		r.wake(m)
	}
}
