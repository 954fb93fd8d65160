package behavior

import (
	"slices"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/opfor/opfor/cgf"
)

// mind is all that the runtime holds for one unit. Its exported fields are its state. Stack is changed in place; its other
// slices are never written through, so that a snapshot can share them.
type mind struct {
	_      struct{} `cbor:",toarray"`
	Stack  []frame  // its doctrine, then any steps and reactions on top
	Next   *summons // what it starts at its next think
	Inbox  []event
	Redo   string // why its top state must be entered afresh, if it must
	Unit   cgf.UnitID
	Ticket uint32 // of its latest tasks
	Busy   bool   // they have not ended
	Manual bool   // the controller has it
	Taken  bool   // it was Manual at its last think
	Halted bool   // by a script error
	Dead   bool

	Held   []event // what an interrupted state will handle when it resumes
	Heard  []string
	Boss   cgf.UnitID // who gave it its doctrine; 0 for the scenario or the controller
	Serial uint32     // of that order
	Orders []order    // the latest to each subordinate
	Issued uint32     // counts its orders
}

// frame is a state that a unit is in.
type frame struct {
	_       struct{} `cbor:",toarray"`
	machine *machine
	state   *state
	params  *lua.LTable // made from Params when needed
	mem     *lua.LTable // made from Mem when needed

	Entered time.Duration // moved on by the length of each interruption
	Limit   time.Duration // for after: unknownLimit, never or a length
	Owner   int           // the frame of the doctrine that it belongs to: its own index, unless it is a reaction
	Pause   *pause        // for a reaction: what it interrupted, which is all from its owner up

	Doctrine string
	Plan     *Plan
	State    string
	Params   Value
	Mem      Value
}

const (
	never        = time.Duration(1<<63 - 1)
	unknownLimit = time.Duration(-1)
)

// pause is what it takes to carry on after an interruption.
type pause struct {
	_     struct{} `cbor:",toarray"`
	Since time.Duration
	Busy  bool
	Tasks []cgf.Task
	ROE   cgf.ROE
}

// summons is an assignment with its provenance. It is also the body of an order on the radio.
type summons struct {
	Assignment
	Serial uint32 `json:"serial"`
	Reason string `json:"reason"`
	Source string `json:"source"`
}

// order is what a commander knows of the doctrine that it gave a subordinate.
type order struct {
	_        struct{} `cbor:",toarray"`
	Unit     cgf.UnitID
	Serial   uint32
	Progress string
}

// The progress of an order.
const (
	working   = "working"
	succeeded = "done"
	failed    = "failed"
)

// maxKept bounds the signals heard and the events held; past it, the oldest go.
const maxKept = 64

// with returns a new slice with an item added.
func with[T any](items []T, item T) []T { return append(slices.Clip(items), item) }

// without returns a slice with some items left out, and leaves the old one alone.
func without[T any](items []T, drop func(T) bool) []T {
	if !slices.ContainsFunc(items, drop) {
		return items
	}
	if items = slices.DeleteFunc(slices.Clone(items), drop); len(items) == 0 {
		return nil
	}
	return items
}

// latest adds an item in place of any like it.
func latest[T any](items []T, item T, like func(T) bool) []T {
	items = with(without(items, like), item)
	return items[max(len(items)-maxKept, 0):]
}

func (m *mind) hear(signal string) {
	m.Heard = latest(m.Heard, signal, func(other string) bool { return other == signal })
}

func (m *mind) forget(signal string) {
	m.Heard = without(m.Heard, func(other string) bool { return other == signal })
}

func (m *mind) hold(e *event) {
	m.Held = latest(m.Held, *e, e.repeats)
}

func (m *mind) order(to cgf.UnitID) order {
	if i := slices.IndexFunc(m.Orders, func(o order) bool { return o.Unit == to }); i >= 0 {
		return m.Orders[i]
	}
	return order{}
}

func (m *mind) setOrder(o order) {
	m.Orders = with(without(m.Orders, func(other order) bool { return other.Unit == o.Unit }), o)
}

// engaged reports whether the unit has a doctrine or a plan, or is about to.
func (m *mind) engaged() bool { return len(m.Stack) > 0 || m.Next != nil }

func (m *mind) listensFor(signal string) bool {
	for i := range m.Stack {
		if machine := m.Stack[i].machine; machine.attentive || slices.Contains(machine.handled, signal) {
			return true
		}
	}
	return false
}

// interrupted reports whether a reaction has suspended a frame.
func (m *mind) interrupted(i int) bool {
	for j := i + 1; j < len(m.Stack); j++ {
		if m.Stack[j].Owner <= i {
			return true
		}
	}
	return false
}

// pop drops the top frame. If that is a reaction, the clocks that it stopped start again.
func (m *mind) pop(now time.Duration) {
	top := len(m.Stack) - 1
	gone := m.Stack[top]
	m.Stack[top] = frame{}
	m.Stack = m.Stack[:top]
	for i := gone.Owner; i < top; i++ {
		if !m.interrupted(i) {
			m.Stack[i].Entered += now - gone.Pause.Since
		}
	}
}

// path names a frame's state, after the states that it is a step in.
func (m *mind) path(i int) string {
	if m.Stack[i].Owner == 0 {
		return m.Stack[i].State
	}
	return m.path(m.Stack[i].Owner-1) + "/" + m.Stack[i].State
}
