package behavior

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/opfor/opfor/cgf"
)

// What a Transition event calls the states that no doctrine declares.
const (
	finishedState = "finished"
	failedState   = "failed"
	haltedState   = "halted"
	manualState   = "manual"
	idleState     = "idle"
)

// maxStack bounds steps within steps.
const maxStack = 16

// announce records that the unit is now in a state.
func (r *Runtime) announce(state, reason, source string) {
	r.work += transitionFee
	r.turn.transitions++
	r.turn.reason = reason
	r.raise(cgf.Transition, state, reason, source)
}

// start replaces all that the unit was doing with its next assignment.
func (r *Runtime) start() {
	r.work += startFee
	m := r.turn.mind
	next, had := m.Next, len(m.Stack) > 0
	clear(m.Stack)
	m.Stack, m.Next, m.Halted, m.Busy = m.Stack[:0], nil, false, r.turn.view.Busy()
	r.cancel()
	r.release()
	if next.Doctrine != "" || next.Plan != nil {
		r.push(next.Assignment, next.Reason, next.Source)
	} else if had {
		r.announce(idleState, next.Reason, next.Source)
	}
}

// push starts a doctrine or a plan on top of the stack.
func (r *Runtime) push(a Assignment, reason, source string) {
	m := r.turn.mind
	f := frame{Owner: len(m.Stack), Doctrine: a.Doctrine, Plan: a.Plan, Params: a.Params}
	if err := r.relink(&f); err != nil {
		r.blame(source, err)
		return
	}
	// A script may have been reloaded while the order was on its way.
	if a.Plan == nil && len(r.reloaded) > 0 {
		var err error
		if f.Params, err = f.machine.params.check(a.Params, r.names); err != nil {
			r.blame(cmp.Or(source, f.machine.source), fmt.Errorf("%s: %w", f.machine.title, err))
			return
		}
	}
	m.Stack = append(m.Stack, f)
	r.enter(f.Owner, f.machine.initial, joinReasons("it began "+f.machine.title, reason), cmp.Or(source, f.machine.initial.source), nil)
}

// relink finds a frame's machine.
func (r *Runtime) relink(f *frame) (err error) {
	if f.Plan != nil {
		r.work += transitionFee * len(f.Plan.Steps)
		f.machine = r.planMachine(f.Plan)
		return nil
	}
	f.machine, err = r.machine(f.Doctrine)
	return err
}

// assignment checks the parameters for a doctrine, or for a task that stands in for one.
func (r *Runtime) assignment(doctrine string, params Value, source string) (Assignment, error) {
	if t := taskNamed(doctrine); t != nil {
		args, err := t.params.check(params, r.shell.names)
		if err == nil {
			_, err = t.build(t.params.complete(args))
		}
		if err != nil {
			return Assignment{}, fmt.Errorf("%s: %w", doctrine, err)
		}
		return Assignment{Plan: taskPlan(doctrine, args, source)}, nil
	}
	described, err := r.description(doctrine)
	if err != nil {
		return Assignment{}, err
	}
	if params, err = described.params.check(params, r.shell.names); err != nil {
		return Assignment{}, fmt.Errorf("%s: %w", described.title, err)
	}
	return Assignment{Doctrine: doctrine, Params: params}, nil
}

// enter puts the top frame into a state.
func (r *Runtime) enter(i int, s *state, reason, source string, e *event) {
	t, m := &r.turn, r.turn.mind
	if t.failure != nil {
		return
	}
	f := &m.Stack[i]
	f.state, f.State, f.Entered, f.Limit = s, s.name, r.now, unknownLimit
	r.announce(m.path(i), reason, source)
	r.call(i, s.enter, e)
	if s.eager && t.transitions < maxTransitions && (r.when(i) || r.weigh(i)) {
		return
	}
	switch {
	case t.failure != nil:
	case s.step != nil:
		r.runStep(i)
	case s.brief && len(t.order.Tasks) == 0 && len(s.when)+len(s.decide) == 0 && s.after == nil:
		r.follow(i, &rule{next: resume, source: s.source}, "it had no tasks", nil)
	}
}

func (r *Runtime) runStep(i int) {
	s := r.turn.mind.Stack[i].state
	params, err := r.shell.Value(r.call(i, s.step.params, nil))
	var a Assignment
	if err == nil {
		a, err = r.assignment(s.step.doctrine, params, s.source)
	}
	if i+1 >= maxStack {
		err = fmt.Errorf("doctrines are nested more than %d deep", maxStack)
	}
	if err != nil {
		r.blame(s.source, err)
	} else if r.turn.failure == nil {
		r.push(a, "", s.source)
	}
}

// leave runs the exit of every frame from the top down to one, and drops those above that one.
func (r *Runtime) leave(down int) {
	m := r.turn.mind
	for i := len(m.Stack) - 1; i >= down; i-- {
		if r.call(i, m.Stack[i].state.exit, nil); i > down {
			m.pop(r.now)
		}
	}
	r.cancel()
}

// follow carries out a rule of a frame, and reports whether the unit left the state.
func (r *Runtime) follow(i int, rule *rule, reason string, e *event) bool {
	t, m := &r.turn, r.turn.mind
	if rule.next == nil {
		r.call(i, rule.act, e)
		return t.failure != nil
	}
	owner := m.Stack[i].Owner
	if rule.next != resume {
		i = owner
	}
	r.leave(i)
	if r.call(i, rule.act, e); t.failure != nil {
		return true
	}
	switch rule.next {
	case resume:
		interrupted, name := m.Stack[i].Pause, m.Stack[i].State
		first := t.order.Tasks
		m.pop(r.now)
		r.carryOn(interrupted, joinReasons("it resumed after "+name, reason), rule.source)
		t.order.Tasks = slices.Concat(first, t.order.Tasks)
	case finish, fail:
		r.conclude(i, rule, reason)
	default:
		r.release()
		r.enter(i, rule.next, reason, rule.source, e)
	}
	return true
}

// conclude ends the doctrine at the top of the stack, and tells whoever is waiting for it.
func (r *Runtime) conclude(i int, rule *rule, reason string) {
	m := r.turn.mind
	told, state, progress := event{Name: eventDone}, finishedState, succeeded
	if rule.next == fail {
		told, state, progress = event{Name: eventFailed, Reason: reason}, failedState, failed
	}
	title := m.Stack[i].machine.title
	m.Stack[i].State = state
	r.announce(m.path(i), reason, rule.source)
	m.pop(r.now)
	switch {
	case i > 0:
		r.release()
		m.Inbox = append([]event{told}, m.Inbox...)
	case m.Boss == 0 && rule.next == fail:
		r.raise(cgf.Alert, "gave up "+title, reason, rule.source)
		fallthrough
	default:
		m.Inbox, m.Held = nil, nil
		r.report(progress, told.Reason)
	}
}

// dispatch offers an event to the unit's states, outermost first, and then to its reactions.
func (r *Runtime) dispatch(e *event) {
	m := r.turn.mind
	if e.Serial != 0 && m.order(e.From).Serial != e.Serial {
		return // the subordinate has been given something else since
	}
	first := 0
	if e.endsTasks() {
		first = max(len(m.Stack)-1, 0)
	}
	awaited := false
	for i := first; i < len(m.Stack); i++ {
		interrupted := m.interrupted(i)
		for _, rule := range m.Stack[i].state.on {
			if rule.event != e.Name {
				continue
			}
			if interrupted {
				awaited = true
			} else if r.passes(i, rule, e) {
				if r.follow(i, rule, r.explain(rule.why, e), e) {
					return
				}
				break
			}
		}
	}
	if awaited {
		m.hold(e)
	}
	r.react(e)
}

func (r *Runtime) passes(i int, rule *rule, e *event) bool {
	return r.turn.failure == nil && (rule.test == nil || lua.LVAsBool(r.call(i, rule.test, e)))
}

// react starts the reaction of the highest priority that an event calls for, or with none, whose condition holds.
func (r *Runtime) react(e *event) {
	m := r.turn.mind
	floor, owner, best := math.Inf(-1), 0, (*state)(nil)
	for i := range m.Stack {
		if m.Stack[i].Pause != nil {
			floor = max(floor, m.Stack[i].state.priority)
		}
	}
	for i := range m.Stack {
		f := &m.Stack[i]
		if f.Pause != nil || e == nil && !f.machine.watchful {
			continue
		}
		for _, s := range f.machine.reactions {
			called := e == nil && s.triggers == nil || e != nil && slices.Contains(s.triggers, e.Name)
			if called && s.priority > floor && s.mayInterrupt(f.state) && r.passes(i, s.trigger, e) {
				floor, owner, best = s.priority, i, s
			}
		}
	}
	if best == nil || r.turn.failure != nil {
		return
	}
	m.Stack = append(m.Stack, frame{machine: m.Stack[owner].machine, Owner: owner, Pause: r.suspend()})
	r.enter(len(m.Stack)-1, best, r.explain(best.trigger.why, e), best.trigger.source, e)
}

// poll tests conditions and time limits, outermost first, until one leads to another state.
func (r *Runtime) poll() {
	m := r.turn.mind
	for i := range m.Stack {
		if m.interrupted(i) {
			continue
		}
		if r.when(i) || r.weigh(i) {
			return
		}
		if f := &m.Stack[i]; f.state.after != nil && f.Limit >= 0 && r.now-f.Entered >= f.Limit {
			r.follow(i, f.state.after, joinReasons(f.state.after.why, f.Limit.String()+" had passed"), nil)
			return
		}
	}
	r.react(nil)
}

func (r *Runtime) when(i int) bool {
	for _, rule := range r.turn.mind.Stack[i].state.when {
		if r.passes(i, rule, nil) && r.follow(i, rule, rule.why, nil) {
			return true
		}
	}
	return r.turn.failure != nil
}
