package control

import (
	"context"
	"sync"
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/exercise"
	"github.com/opfor/opfor/ui/situation"
)

// Session is an exercise that runs beside the window, which can never hold it up.
type Session struct {
	live     *exercise.Exercise
	scenario *scenario.Scenario
	sides    []cgf.Side
	changed  situation.Pulse // something new can be shown

	stop    context.CancelFunc
	ended   chan struct{} // closed once the next two are set
	summary exercise.Summary
	err     error

	mu   sync.Mutex
	now  time.Duration
	news news
}

// news is what has happened since the window last looked.
type news struct {
	entries situation.Entries
	effects []cgf.Event
	rewound *time.Duration // the earliest time that a reset went back to
}

// Open opens an exercise, paused, by a function such as exercise.Open. It is for any goroutine.
func Open(o exercise.Options, open func(exercise.Options) (*exercise.Exercise, error)) (_ *Session, err error) {
	s := &Session{changed: situation.NewPulse(), ended: make(chan struct{})}
	o.Paused, o.Attended, o.Watch, o.Observe, o.Notify = true, true, true, s.observe, s.notify
	if s.live, err = open(o); err != nil {
		return nil, err
	}
	s.control(func(c exercise.Control) {
		s.scenario, s.sides = c.Simulation().Scenario(), c.Simulation().World().Frame().Roster.Sides
	})
	ctx, stop := context.WithCancel(context.Background())
	s.stop = stop
	go func() {
		s.summary, s.err = s.live.Run(ctx)
		close(s.ended)
	}()
	return s, nil
}

// Close ends the exercise, and returns once it has left the network and its recording is whole.
func (s *Session) Close() error {
	s.stop()
	<-s.ended
	return s.err
}

// control does something between two ticks, unless the exercise has ended.
func (s *Session) control(do func(exercise.Control)) {
	_ = s.live.Control(func(c exercise.Control) error { // the window hears of the end by itself
		do(c)
		return nil
	})
}

func (s *Session) observe(frame *cgf.Frame, events []cgf.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	n := &s.news
	if frame.Time < s.now {
		n.entries, n.effects = n.entries.Until(frame.Time), nil
		if n.rewound == nil || frame.Time < *n.rewound {
			n.rewound = new(frame.Time)
		}
	}
	s.now = frame.Time
	for i := range events {
		n.entries.Add(&events[i], s.now)
		n.effects = situation.AddEffect(n.effects, &events[i])
	}
	s.changed.Ask()
}

func (s *Session) notify(message string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.news.entries.Add(&cgf.Event{Kind: cgf.Alert, Text: message}, s.now)
	s.changed.Ask()
}

func (s *Session) take() (taken news) {
	s.mu.Lock()
	defer s.mu.Unlock()
	taken, s.news = s.news, news{}
	return taken
}
