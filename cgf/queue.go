package cgf

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

// progress is how far a unit has got with its first task.
type progress struct {
	_       struct{} `cbor:",toarray"`
	Number  uint32   // counts the unit's tasks
	Begun   bool
	Phase   uint8
	Started time.Duration
	Since   time.Duration // when the phase began
	Partner UnitID
	Point   r2.Vec
	Spots   []r2.Vec // the positions found so far
	Waiting []UnitID // the units that it passed the task to
}

// outcome is how a task stands.
type outcome struct {
	over    bool
	failure string
}

var running, done = outcome{}, outcome{over: true}

func failed(reason string) outcome { return outcome{over: true, failure: reason} }

// MaxTasks is the most that a unit's queue holds.
const MaxTasks = 1000

func (c Order) apply(w *World) error {
	u, err := w.findUnit(c.Unit)
	if err != nil {
		return err
	}
	if u.External {
		return fmt.Errorf("%s is simulated elsewhere", w.name(u))
	}
	if c.Replace {
		w.dropTasks(u)
	}
	if u.Ticket = c.Ticket; len(c.Tasks) == 0 {
		return nil
	}
	w.raise(Event{Kind: Ordered, Unit: u.ID, Text: w.describe(c.Tasks), Reason: c.Reason, Source: c.Source, Ticket: c.Ticket})
	// A bad order fails, rather than being refused, so that the doctrine that waits on it hears.
	for i := range c.Tasks {
		if err := w.checkTask(&c.Tasks[i]); err != nil {
			w.fail(u, &c.Tasks[i], err.Error())
			return nil
		}
	}
	if len(u.Tasks)+len(c.Tasks) > MaxTasks {
		w.fail(u, &c.Tasks[0], fmt.Sprintf("a unit can queue at most %d tasks", MaxTasks))
		return nil
	}
	u.Tasks, u.Failure = append(slices.Clip(u.Tasks), c.Tasks...), ""
	w.wake(u)
	return nil
}

func (w *World) checkTask(task *Task) error {
	points := slices.Concat(task.Path, geo.Line(task.Area))
	if task.Facing != nil {
		points = append(points, *task.Facing)
	}
	if slices.ContainsFunc(points, func(p r2.Vec) bool { return !sane(p.X, p.Y) }) ||
		!sane(task.Speed, task.Radius) || task.Altitude != nil && !sane(*task.Altitude) {
		return errNotFinite
	}
	needsPlace := []TaskKind{Move, Occupy, Suppress, Breach, Orbit}
	switch {
	case task.Kind > Orbit || task.Formation > Vee:
		return errors.New("there is no such task")
	case task.Speed < 0 || task.Radius < 0 || task.Duration < 0 || task.Rounds < 0 || task.Altitude != nil && *task.Altitude < 0:
		return errors.New("a quantity is below zero")
	case len(task.Path) == 0 && (slices.Contains(needsPlace, task.Kind) || task.Kind == CallForFire && task.Target == 0):
		return errors.New("it was given no place")
	case task.Kind == Face && task.Facing == nil:
		return errors.New("it was given nothing to face")
	case task.Kind == Follow && task.Unit == 0, int(task.Unit) > len(w.Units):
		return errors.New("there is no such unit")
	}
	return nil
}

// wake has a unit's task looked at as soon as may be.
func (w *World) wake(u *unit) { w.Wakes[u.ID-1] = max(w.Tick(), 1) }

// runTasks looks at each task once a second, and at once when something has happened to it.
func (w *World) runTasks() {
	now, second := w.Tick(), w.ticks(time.Second)
	for i, wake := range w.Wakes {
		if wake == 0 || wake > now {
			continue
		}
		u := &w.Units[i]
		// Each unit has its own tick in the second, so that those ordered together do not stay together.
		w.Wakes[i] = now + second - (now+Tick(u.ID))%second
		for len(u.Tasks) > 0 && w.advance(u) {
		}
		if len(u.Tasks) == 0 {
			w.Wakes[i] = 0
		}
	}
}

// advance works on a unit's first task, and reports whether that is over.
func (w *World) advance(u *unit) bool {
	task := &u.Tasks[0]
	if !u.Progress.Begun {
		u.Progress = progress{Number: u.Progress.Number + 1, Begun: true, Started: w.now, Since: w.now}
	}
	result := w.perform(u, task)
	switch {
	case !result.over:
	case result.failure != "":
		w.fail(u, task, result.failure)
	default:
		w.endTask(u)
		if u.Tasks = u.Tasks[1:]; len(u.Tasks) == 0 {
			u.Tasks = nil
			w.raise(Event{Kind: Done, Unit: u.ID, Ticket: u.Ticket})
		}
	}
	return result.over
}

func (w *World) fail(u *unit, task *Task, reason string) {
	w.raise(Event{Kind: Failed, Unit: u.ID, Ticket: u.Ticket, Text: task.Kind.String(), Reason: reason})
	w.dropTasks(u)
	u.Failure = reason
}

// endTask undoes whatever lasts only as long as the first task.
func (w *World) endTask(u *unit) {
	if u.Fight.Engaging {
		u.Fight.Engaging, u.Fight.Target, u.Fight.Area, u.Fight.Reassign = false, 0, nil, true
	}
	w.cancelOwnMission(u)
	if u.March.Status != idle && u.March.Status != arrived {
		w.halt(u)
	}
	u.Progress = progress{Number: u.Progress.Number}
}

func (w *World) dropTasks(u *unit) {
	for _, id := range u.Progress.Waiting {
		if sub := w.unit(id); sub.Ticket == 0 {
			w.dropTasks(sub)
		}
	}
	w.endTask(u)
	u.Tasks = nil
}

// sleepUntil has a task looked at on the very tick of a time, if that comes before its next look.
func (w *World) sleepUntil(u *unit, at time.Duration) outcome {
	if w.now >= at {
		return done
	}
	if at-w.now < time.Second {
		w.Wakes[u.ID-1] = w.Tick() + Tick((at-w.now+w.state.Step-1)/w.state.Step)
	}
	return running
}

func (w *World) perform(u *unit, task *Task) outcome {
	switch {
	case !u.OnMap:
		return failed("it is not on the map")
	case u.Eliminated:
		return failed("it was destroyed")
	case task.Kind == Wait:
		return w.sleepUntil(u, u.Progress.Started+task.Duration)
	case task.Kind == CallForFire, task.Kind == Smoke && len(task.Path) > 0:
		return w.callForFire(u, task)
	case len(u.Progress.Waiting) > 0:
		return w.awaitDelegates(u)
	case !w.any(u, func(actor) bool { return true }):
		return w.delegate(u, task, w.heirs(u))
	}
	switch task.Kind {
	case Move:
		return w.moveThrough(u, task, task.Path)
	case Follow:
		return w.followUnit(u, task)
	case Hold:
		return w.hold(u, task)
	case Face:
		return w.face(u, *task.Facing)
	case TakeCover, Occupy:
		return w.occupy(u, task)
	case Engage:
		return w.attack(u, task)
	case Suppress:
		return w.suppress(u, task)
	case Smoke:
		return w.throwSmoke(u, task)
	case Breach:
		return w.breach(u, task)
	case Mount:
		return w.mount(u, task)
	case Dismount:
		return w.dismount(u)
	case Resupply:
		return w.resupply(u, task)
	default:
		return w.orbit(u, task)
	}
}

// heirs returns the subordinates to which a unit with no members passes its task. One that its members died in the middle of
// was meant for them, so it does not displace what others have been ordered to do.
func (w *World) heirs(u *unit) []UnitID {
	if u.Progress.Phase == 0 {
		return u.Subordinates
	}
	return slices.DeleteFunc(slices.Clone(u.Subordinates), func(id UnitID) bool { return len(w.unit(id).Tasks) > 0 })
}

// delegate passes a task to other units. Those that travel keep their places relative to the whole.
func (w *World) delegate(u *unit, task *Task, to []UnitID) outcome {
	center := w.position(u)
	for _, id := range to {
		sub := w.unit(id)
		if !w.takesPart(sub, task) {
			continue
		}
		own := *task
		if task.Kind == Move || task.Kind == Occupy {
			own.Path = w.shifted(sub, task.Path, r2.Sub(w.position(sub), center))
		}
		w.dropTasks(sub)
		sub.Tasks, sub.Ticket, sub.Failure = []Task{own}, 0, ""
		w.raise(Event{Kind: Ordered, Unit: id, Other: u.ID, Text: w.describe(sub.Tasks), Reason: "it is part of " + w.name(u) + "'s task"})
		w.wake(sub)
		u.Progress.Waiting = append(slices.Clip(u.Progress.Waiting), id)
	}
	switch {
	case len(u.Progress.Waiting) > 0:
		return running
	case task.Kind == Mount || task.Kind == Dismount:
		return done
	default:
		return failed("it has no subordinate that can")
	}
}

func (w *World) takesPart(sub *unit, task *Task) bool {
	switch {
	case !sub.simulated() || sub.Eliminated:
		return false
	case len(sub.Members) == 0:
		return true
	case task.Kind == Mount:
		return w.any(sub, actor.afoot) && (task.Unit != 0 || sub.Carrier != 0) || len(sub.Subordinates) > 0
	case task.Kind == Breach:
		return w.any(sub, func(a actor) bool { return a.kind.Breaches })
	case task.Kind == Engage || task.Kind == Suppress:
		return w.any(sub, func(a actor) bool { return !a.Mounted && len(a.kind.Weapons) > 0 })
	default:
		return w.any(sub, func(a actor) bool { return !a.Mounted })
	}
}

// shifted moves a path aside for a subordinate, as far as leaves each point on ground that it can reach.
func (w *World) shifted(sub *unit, path geo.Line, offset r2.Vec) geo.Line {
	own := slices.Clone(path)
	for i, p := range path {
		for _, share := range [...]float64{1, 0.7, 0.4} {
			q := r2.Add(p, r2.Scale(share, offset))
			if sub.Domain == catalog.Air || len(sub.Members) == 0 || w.config.Planner.Reachable(sub.Mobility, w.position(sub), q) {
				own[i] = q
				break
			}
		}
	}
	return own
}

// awaitDelegates ends when all have finished, and fails if one that lives did.
func (w *World) awaitDelegates(u *unit) outcome {
	result := done
	for _, id := range u.Progress.Waiting {
		switch sub := w.unit(id); {
		case sub.Ticket != 0 || sub.Eliminated: // it has taken other orders, or is gone
		case len(sub.Tasks) > 0:
			return running
		case sub.Failure != "":
			result = failed(w.name(sub) + ": " + sub.Failure)
		}
	}
	return result
}

// describe puts tasks into words.
func (w *World) describe(tasks []Task) string {
	const most = 6
	place := func(p r2.Vec) string {
		if !sane(p.X, p.Y) {
			return "nowhere"
		}
		return w.config.Terrain.Map().Unproject(p).MGRS()
	}
	var text strings.Builder
	for i := range tasks[:min(len(tasks), most)] {
		task := &tasks[i]
		if i > 0 {
			text.WriteString(", then ")
		}
		text.WriteString(strings.ReplaceAll(task.Kind.String(), "_", " "))
		if other, err := w.findUnit(task.Unit); err == nil {
			text.WriteString(" with " + w.name(other))
		}
		if len(task.Path) > 0 {
			preposition := " at "
			if task.Kind == Move {
				preposition = " to "
			}
			text.WriteString(preposition + place(task.Path[len(task.Path)-1]))
		}
		if task.Duration > 0 {
			text.WriteString(" for " + task.Duration.String())
		}
	}
	if len(tasks) > most {
		fmt.Fprintf(&text, ", and %d more", len(tasks)-most)
	}
	return text.String()
}
