package cgf

import (
	"sync"
	"sync/atomic"
)

// unitsPerBatch is small enough to share the load evenly, and large enough that a company battle needs no goroutines.
const unitsPerBatch = 64

// turn is one unit's part in the parallel phase. Its methods write only to that unit, its members and the outbox.
type turn struct {
	*World
	*worker
	out     *outbox
	u       *unit
	members []actor // those alive and not aboard a carrier
}

// outbox holds what a batch of units does to the rest of the world.
type outbox struct {
	events   []Event
	rounds   []round
	jobs     []routeJob
	messages []message
	sighted  []sighting
	shooed   []shooing
	stats    Stats
	_        [64]byte // keeps neighbours' counters off one cache line
}

// worker is one goroutine's scratch space.
type worker struct {
	actors  []actor
	eyes    []eye
	near    []*body
	clouds  []Cloud
	known   Table[int32] // a contact's index in the looking unit's list, plus one
	targets []target
	turn    turn
}

// parallel calls do for every batch of the items 0 to n, on all workers.
func (w *World) parallel(n, perBatch int, do func(wk *worker, batch, from, to int)) {
	batches := (n + perBatch - 1) / perBatch
	if batches == 1 {
		do(&w.workers[0], 0, 0, n)
		return
	}
	var next atomic.Int64
	work := func(wk *worker) {
		for batch := int(next.Add(1)) - 1; batch < batches; batch = int(next.Add(1)) - 1 {
			do(wk, batch, batch*perBatch, min((batch+1)*perBatch, n))
		}
	}
	var others sync.WaitGroup
	for i := 1; i < min(len(w.workers), batches); i++ {
		others.Go(func() { work(&w.workers[i]) })
	}
	work(&w.workers[0])
	others.Wait()
}

// eachUnit gives every unit simulated here its turn, then empties the outboxes in order.
func (w *World) eachUnit(take func(*turn)) {
	for len(w.outboxes)*unitsPerBatch < len(w.Units) {
		w.outboxes = append(w.outboxes, outbox{})
	}
	w.parallel(len(w.Units), unitsPerBatch, func(wk *worker, batch, from, to int) {
		t := &wk.turn
		t.World, t.worker, t.out = w, wk, &w.outboxes[batch]
		for i := from; i < to; i++ {
			if t.u = &w.Units[i]; t.u.simulated() {
				t.muster()
				take(t)
			}
		}
	})
	for i := range w.outboxes {
		w.empty(&w.outboxes[i])
	}
}

func (t *turn) muster() {
	t.members = t.actors[:0]
	for _, id := range t.u.Members {
		a := t.actor(id)
		if !a.Alive() {
			t.fall(a)
			continue
		}
		t.out.stats.EntitySteps++
		if !a.Mounted {
			t.members = append(t.members, a)
		}
	}
	t.actors = t.members
}

func (t *turn) raise(event Event) {
	event.Tick, event.Unit = t.Tick(), t.u.ID
	t.out.events = append(t.out.events, event)
}

func (w *World) empty(out *outbox) {
	w.events = append(w.events, out.events...)
	for i := range out.rounds {
		w.launch(&out.rounds[i])
	}
	for _, job := range out.jobs {
		w.requestRoute(job)
	}
	for _, s := range out.sighted {
		w.discover(s)
	}
	for _, s := range out.shooed {
		w.stepAside(s)
	}
	w.Messages = append(w.Messages, out.messages...)
	total := &w.state.Stats
	total.EntitySteps += out.stats.EntitySteps
	total.SightLines += out.stats.SightLines
	total.ClearSightLines += out.stats.ClearSightLines
	clear(out.messages)
	*out = outbox{
		events: out.events[:0], rounds: out.rounds[:0], jobs: out.jobs[:0], messages: out.messages[:0], sighted: out.sighted[:0],
		shooed: out.shooed[:0],
	}
}
