package federate

import (
	"time"

	"github.com/opfor/opfor/cgf"
)

const (
	// queuedFrames is how far sending may fall behind before it slows the run.
	queuedFrames = 3
	// idleAfter is how long an outbox waits for a frame before it sends heartbeats from the last.
	idleAfter = 200 * time.Millisecond
	// stalledAfter is how overdue a frame may be, in both wire and simulated time, before our entities are shown as frozen.
	stalledAfter = time.Second
)

// Outbox runs a publisher beside the tick, on a goroutine of its own, and keeps our entities beating when no frames come. One
// goroutine makes all calls but those to Try.
type Outbox struct {
	clock     *Clock
	publisher *Publisher
	send      func(*cgf.Frame, []cgf.Event, Moment)

	jobs  chan func()    // for the sending goroutine, in order
	spare chan *snapshot // for Publish to fill
	done  chan struct{}
	last  *snapshot // belongs to the sending goroutine
}

// snapshot is a frame that outlives its tick.
type snapshot struct {
	frame  cgf.Frame
	events []cgf.Event
	at     Moment
}

// NewOutbox starts the sending goroutine. It calls send with each frame, which is to call the publisher's Tell.
func NewOutbox(clock *Clock, publisher *Publisher, send func(*cgf.Frame, []cgf.Event, Moment)) *Outbox {
	o := &Outbox{
		clock: clock, publisher: publisher, send: send, last: new(snapshot),
		jobs: make(chan func(), 256), spare: make(chan *snapshot, queuedFrames), done: make(chan struct{}),
	}
	for range queuedFrames {
		o.spare <- new(snapshot)
	}
	go o.run()
	return o
}

// Publish hands over a committed frame and its events. It copies them, and waits only if sending has fallen three frames behind.
func (o *Outbox) Publish(frame *cgf.Frame, events []cgf.Event) {
	s := <-o.spare
	s.at = Moment{Now: o.clock.Stamp(frame.Time), Rate: o.clock.Rate()}
	frame.CopyTo(&s.frame)
	s.events = s.events[:0]
	for i := range events {
		if Tells(&events[i]) {
			s.events = append(s.events, events[i])
		}
	}
	o.jobs <- func() {
		o.spare <- o.last
		o.last = s
		o.send(&s.frame, s.events, s.at)
	}
}

// Rewind publishes a frame that does not follow on from the last.
func (o *Outbox) Rewind(frame *cgf.Frame) {
	o.clock.Jump(frame.Time)
	o.jobs <- o.publisher.Rewind
	o.Publish(frame, nil)
}

// SetSpeed sets the clock's speed. At 0 our entities are shown frozen at once.
func (o *Outbox) SetSpeed(speed float64) {
	if o.clock.SetSpeed(speed); speed == 0 {
		now := o.clock.Now()
		o.jobs <- func() {
			o.last.at.Rate = 0
			o.repeat(now)
		}
	}
}

// SetThresholds changes what counts as news, from the next frame on.
func (o *Outbox) SetThresholds(t Thresholds) {
	now := o.clock.Now()
	o.jobs <- func() { o.publisher.SetThresholds(t, now) }
}

// Do has the sending goroutine run a job, after all that was handed over before.
func (o *Outbox) Do(job func()) { o.jobs <- job }

// Try is Do for a goroutine that must not wait. It drops the job if there is no room. It must not be called after Close.
func (o *Outbox) Try(job func()) {
	select {
	case o.jobs <- job:
	default:
	}
}

// Close sends what is queued, and then an empty frame.
func (o *Outbox) Close() {
	close(o.jobs)
	<-o.done
}

func (o *Outbox) run() {
	defer close(o.done)
	idle := time.NewTicker(idleAfter / 2)
	defer idle.Stop()
	for {
		select {
		case job, open := <-o.jobs:
			if !open {
				o.send(&cgf.Frame{}, nil, Moment{Now: o.clock.Now()})
				return
			}
			job()
		case <-idle.C:
			if now := o.clock.Now(); len(o.jobs) == 0 && now-o.last.at.Now >= idleAfter {
				o.repeat(now)
			}
		}
	}
}

// repeat publishes the last frame again, as of a later wire time.
func (o *Outbox) repeat(now time.Duration) {
	at := o.last.at
	at.Now, at.Age = now, (now-at.Now).Seconds()*at.Rate
	if limit := o.publisher.scene.Step.Seconds() + stalledAfter.Seconds()*max(at.Rate, 1); at.Age > limit {
		at.Age, at.Rate = limit, 0
	}
	o.send(&o.last.frame, nil, at)
}
