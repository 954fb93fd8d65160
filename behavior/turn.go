package behavior

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/problem"
)

// turn is one unit's think.
type turn struct {
	mind    *mind
	view    cgf.View
	running int // the frame whose function is running

	order       cgf.Order // what it has been told to do so far
	roe         cgf.ROE
	roeSet      bool
	reason      string // for its latest transition
	transitions int
	draws       uint64
	sent        int  // messages
	began       int  // the tick's work before this turn
	remembering bool // the function that is running has touched unit.mem
	failure     error
}

func (t *turn) frame() *frame    { return &t.mind.Stack[t.running] }
func (t *turn) doctrine() *frame { return &t.mind.Stack[t.frame().Owner] }

// maxTransitions is how many transitions one think makes before it leaves the rest for the next.
const maxTransitions = 32

func (r *Runtime) think(m *mind) {
	r.work += thinkFee
	t := &r.turn
	*t = turn{mind: m, view: r.world.View(m.Unit), began: r.work}
	r.shell.own.Value.(*handle).Number = float64(m.Unit)
	if !t.view.Present() {
		if r.due[m.Unit] = never; m.engaged() {
			r.due[m.Unit], m.Busy, m.Redo = r.slot(m), false, "it came onto the map"
		}
		return
	}
	if r.prepare() {
		for len(m.Inbox) > 0 && t.failure == nil && t.transitions < maxTransitions {
			e := m.Inbox[0]
			if m.Inbox = m.Inbox[1:]; len(m.Inbox) == 0 {
				m.Inbox = nil
			}
			r.dispatch(&e)
		}
		if t.transitions == 0 {
			r.poll()
		}
	}
	r.schedule()
	if t.failure != nil {
		r.halt()
		r.schedule()
	}
	r.flush()
}

// prepare acts on what was done to the unit from outside, and reports whether its doctrine is running.
func (r *Runtime) prepare() bool {
	m := r.turn.mind
	if m.Manual && !m.Taken {
		m.Taken, m.Busy = true, false
		r.cancel()
		r.announce(manualState, "the controller took over", "")
	}
	if m.Manual || m.Dead {
		return false
	}
	redo, taken, top := m.Redo, m.Taken, len(m.Stack)-1
	if m.Redo, m.Taken = "", false; taken {
		redo = "the controller handed it back"
	}
	switch {
	case m.Next != nil:
		r.start()
	case redo != "" && top >= 0:
		m.Halted, m.Busy = false, r.turn.view.Busy()
		r.cancel()
		r.release()
		r.enter(top, m.Stack[top].state, redo, m.Stack[top].state.source, nil)
	case taken:
		r.announce(idleState, redo, "")
	}
	return !m.Halted
}

// slot returns the unit's next turn to test its conditions. Each has its own part of the second, and shares it with its
// neighbours in memory.
func (r *Runtime) slot(m *mind) time.Duration {
	const parts = 20
	phase := time.Duration(m.Unit/16%parts) * (time.Second / parts)
	return r.now + time.Second - (r.now+time.Second-phase)%time.Second
}

// schedule works out when the unit next thinks, and which events should wake it sooner.
func (r *Runtime) schedule() {
	m := r.turn.mind
	due, interest := never, eventSet(0)
	if m.engaged() {
		interest = 1 << cgf.Done // so that it is never empty, which would mean a unit with no doctrine
	}
	for i := 0; i < len(m.Stack) && !m.Manual && !m.Dead && !m.Halted; i++ {
		f := &m.Stack[i]
		interest |= f.state.interest | f.machine.interest
		interrupted := m.interrupted(i)
		if f.machine.watchful || !interrupted && f.state.polls() {
			due = min(due, r.slot(m))
		}
		if f.state.after != nil && !interrupted {
			if f.Limit == unknownLimit {
				r.measure(i)
			}
			if f.Limit != never {
				due = min(due, f.Entered+f.Limit)
			}
		}
		if len(m.Inbox) > 0 {
			due = 0
		}
	}
	r.due[m.Unit], r.interest[m.Unit] = due, interest
}

// measure works out a state's time limit. Nil is none.
func (r *Runtime) measure(i int) {
	f := &r.turn.mind.Stack[i]
	f.Limit = never
	limit, err := r.shell.Value(r.call(i, f.state.limit, nil))
	if err == nil && limit.Given() {
		limit, err = new(Param).convert(DurationType, limit, Names{})
	}
	if err != nil {
		r.blame(f.state.after.source, fmt.Errorf("after: %w", err))
	} else if limit.Given() {
		f.Limit = limit.Duration()
	}
}

// call runs a function of a frame's doctrine, if there is one, and keeps what it remembered. After a script error, nothing
// more runs in this turn.
func (r *Runtime) call(i int, f *lua.LFunction, e *event) lua.LValue {
	t, s := &r.turn, r.shell
	if f == nil || t.failure != nil {
		return lua.LNil
	}
	t.running, t.remembering = i, false
	writes, told := s.Writes(), lua.LNil
	if e != nil && !f.IsG && (f.Proto.NumParameters > 1 || f.Proto.IsVarArg != 0) {
		told = r.eventTable(e)
	}
	result, err := s.Call(f, s.own, told)
	r.work += s.Spent()
	switch {
	case err != nil:
		t.doctrine().mem = nil
		r.blame(t.frame().state.source, err)
	case r.work-t.began > tickBudget:
		t.doctrine().mem = nil
		r.blame(sourceOf(f, t.frame().state.source), fmt.Errorf("the unit's functions together used more than %d instructions in one tick", tickBudget))
	case t.remembering && s.Writes() != writes:
		if err := r.remember(t.doctrine()); err != nil {
			r.blame(sourceOf(f, t.frame().state.source), fmt.Errorf("unit.mem cannot be kept: %w", err))
			return lua.LNil
		}
	}
	return result
}

// sourceOf returns FILE:LINE of a Lua function, or else the fallback.
func sourceOf(f lua.LValue, fallback string) string {
	if f, ok := f.(*lua.LFunction); ok && !f.IsG {
		return fmt.Sprintf("%s:%d", f.Proto.SourceName, f.Proto.LineDefined)
	}
	return fallback
}

func splitSource(source string) (file string, line int) {
	i := strings.LastIndex(source, ":")
	line, _ = strconv.Atoi(source[i+1:])
	return source[:max(i, 0)], line
}

// blame notes a script error, at a source unless it has its own.
func (r *Runtime) blame(source string, err error) {
	p, _ := errors.AsType[problem.Problem](err)
	if p.File == "" {
		if p.Message == "" {
			p.Message = err.Error()
		}
		p.File, p.Line = splitSource(source)
	}
	if r.turn.failure == nil {
		r.turn.failure = p
	}
}

// halt leaves the unit holding its position after a script error.
func (r *Runtime) halt() {
	m := r.turn.mind
	p, _ := errors.AsType[problem.Problem](r.turn.failure)
	source := fmt.Sprintf("%s:%d", p.File, p.Line)
	r.errors++
	r.raise(cgf.ScriptError, strings.ToValidUTF8(p.Message, "\ufffd"), "", source)
	r.cancel()
	m.Halted, m.Inbox = true, nil
	r.announce(haltedState, "its script failed", source)
	r.report(failed, "its script failed")
}
