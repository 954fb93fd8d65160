package exercise

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/looplab/fsm"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis"
	"github.com/opfor/opfor/federate/hla"
	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/scenario/umpire"
)

// Options says how to run an exercise. The zero value runs in real time, with no network and no recording.
type Options struct {
	Until  time.Duration // where to stop; 0 for the scenario's duration
	Speed  Speed         // 0 for real time
	Paused bool          // publish, but wait for the start
	// Attended says that there is a controller, so the exercise pauses where it would otherwise end.
	Attended bool
	Watch    bool // reload scripts whose files change

	DIS      *dis.Options // nil for none
	HLA      *hla.Options // nil for none
	Record   string       // the file to record in, which must not exist
	RecordIn string       // or else the folder in which to make a new NAME-DATE-TIME.opfor
	Release  string       // of the program, for the recording

	Opening context.Context // cuts short the wait for an RTI; may be nil

	// These may be nil. They are called one at a time, and must not call Control.
	Observe func(*cgf.Frame, []cgf.Event) // takes each frame and its events, which are valid until it returns
	Notify  func(string)                  // takes news for the controller: warnings, reloads and pauses
}

// Phase is a stage in an exercise's life.
type Phase string

// The phases.
const (
	Paused  Phase = "paused"
	Running Phase = "running"
	Frozen  Phase = "frozen" // paused after a reset, with the peers told to freeze too
	Ended   Phase = "ended"
)

// The moves between phases.
const (
	start = "start"
	pause = "pause"
	reset = "reset"
	end   = "end"
)

// Exercise runs a simulation live. It is safe for concurrent use.
type Exercise struct {
	options Options
	wake    chan struct{} // tells a sleeping loop that a controller has acted

	// A reset may have much history to run again, under the lock. The end of Run's context must reach it there.
	interrupted context.Context
	interrupt   context.CancelFunc

	mu      sync.Mutex // held through each tick, and through each Control
	changed sync.Cond  // there is a new tick or phase
	life    *fsm.FSM
	sim     *Simulation
	link    *network // nil without one
	log     *logbook // nil without a recording
	scripts []*scriptFile

	thresholds federate.Thresholds // of the network

	pending []Input // for the next tick
	marks   []mark
	pace    pace
	until   cgf.Tick // where the run ends; 0 for nowhere
	pauseAt cgf.Tick // where a controller asked it to pause; 0 for nowhere
	watch   stopwatch
	roll    umpire.Roll
	joined  time.Time // when it joined the network
	tended  time.Time
	slipped bool // it has said that it cannot keep pace
}

// Open readies a simulation that is at time zero, and publishes its first frame. If it fails it has sent nothing, and leaves no
// file. Otherwise call Run.
func Open(sim *Simulation, o Options) (*Exercise, error) {
	e := newExercise(sim, o)
	if err := e.connect(settingsOf(sim, o), nil); err != nil {
		return nil, err
	}
	return e, nil
}

func newExercise(sim *Simulation, o Options) *Exercise {
	e := &Exercise{options: o, wake: make(chan struct{}, 1), sim: sim, watch: newStopwatch(), pace: pace{speed: cmp.Or(o.Speed, 1)}}
	e.changed.L = &e.mu
	e.interrupted, e.interrupt = context.WithCancel(context.Background())
	e.until = sim.TickAt(cmp.Or(o.Until, sim.scenario.Duration))
	e.scripts = scriptFiles(sim.scenario)
	e.life = fsm.NewFSM(string(Paused), fsm.Events{
		{Name: start, Src: []string{string(Paused), string(Frozen)}, Dst: string(Running)},
		{Name: pause, Src: []string{string(Running)}, Dst: string(Paused)},
		{Name: reset, Src: []string{string(Paused), string(Running)}, Dst: string(Frozen)},
		{Name: end, Src: []string{string(Paused), string(Running), string(Frozen)}, Dst: string(Ended)},
	}, fsm.Callbacks{"enter_state": func(_ context.Context, move *fsm.Event) { e.enter(Phase(move.Src), Phase(move.Dst)) }})
	return e
}

// connect opens the recording and then the network, which cannot take back what it has sent.
func (e *Exercise) connect(s settings, from *fork) (err error) {
	o, frame := &e.options, e.sim.world.Frame()
	if o.Record != "" || o.RecordIn != "" {
		if e.log, err = openLogbook(e.sim, o, s, from); err != nil {
			return err
		}
	}
	way, err := findRoute(cmp.Or[context.Context](o.Opening, context.Background()), o.DIS, o.HLA)
	if err == nil {
		err = e.join(way, o.Paused)
	}
	if err != nil {
		return errors.Join(err, e.log.discard())
	}
	e.announce(e.sim.events)
	if e.log != nil {
		e.marks = append(e.marks, mark{name: startMark, attempt: 1})
	} else if o.Attended {
		e.marks = append(e.marks, mark{name: startMark, tick: frame.Tick, snapshot: e.sim.Snapshot()})
	}
	if !o.Paused {
		e.move(start)
	}
	return nil
}

func (e *Exercise) phase() Phase { return Phase(e.life.Current()) }

func (e *Exercise) overtime() bool { return e.until > 0 && e.sim.world.Tick() >= e.until }

// move changes the phase, if it can be changed that way.
func (e *Exercise) move(name string) {
	if e.life.Can(name) {
		_ = e.life.Event(context.Background(), name) // it can, and no callback cancels
	}
}

// enter brings the clock and the network into line with a new phase.
func (e *Exercise) enter(from, to Phase) {
	e.pace, e.pauseAt = newPace(e.pace.speed, e.sim.world.Now()), 0
	e.changed.Broadcast()
	e.rouse()
	switch {
	case e.link == nil:
	case to == Running && from == Frozen:
		e.link.Resume(float64(e.pace.speed))
	case to == Running:
		e.link.SetSpeed(float64(e.pace.speed))
	case to == Paused:
		e.link.SetSpeed(0)
	case to == Frozen:
		e.link.Freeze()
	}
}

func (e *Exercise) rouse() {
	select {
	case e.wake <- struct{}{}:
	default:
	}
}

// What does not come with a tick is looked for by the wall clock.
const (
	idleInterval = 50 * time.Millisecond  // for a peer's word
	tendInterval = 200 * time.Millisecond // for the rest
)

// Run runs the exercise until it ends or the context does, then leaves the network and closes the recording. The summary holds
// even with an error, which says what was not recorded. Call it once.
func (e *Exercise) Run(ctx context.Context) (Summary, error) {
	began := time.Now()
	defer context.AfterFunc(ctx, e.interrupt)()
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.options.Attended && e.overtime() {
		e.move(end)
	}
	e.pace = newPace(e.pace.speed, e.sim.world.Now())
	timer := time.NewTimer(0)
	for ctx.Err() == nil && e.phase() != Ended {
		wait := e.turn()
		e.mu.Unlock()
		if wait > 0 {
			timer.Reset(min(wait, idleInterval))
			select {
			case <-ctx.Done():
			case <-e.wake:
			case <-timer.C:
			}
		}
		e.mu.Lock()
	}
	e.move(end)
	return e.close(time.Since(began))
}

// turn does what is due, and returns how long it is until more will be.
func (e *Exercise) turn() time.Duration {
	if time.Since(e.tended) >= tendInterval {
		e.tend()
	}
	untilRequest := e.obeyPeers()
	if e.phase() != Running {
		return untilRequest
	}
	wait, slipped := e.pace.until(e.sim.world.Now() + e.sim.world.TickLength())
	if slipped && !e.slipped {
		e.slipped = true
		e.notifyf("cannot keep up with speed %v; the exercise runs slower, and skips nothing", e.pace.speed)
	}
	if wait <= 0 {
		e.tick()
	}
	return min(wait, untilRequest)
}

func (e *Exercise) tick() {
	began, inputs := time.Now(), e.pending
	e.pending = nil
	if e.link != nil {
		if commands := e.link.Commands(); len(commands) > 0 {
			inputs = append(inputs, Input{Commands: commands})
		}
	}
	e.log.inputs(e.sim.world.Tick()+1, inputs)
	decided := e.sim.Ended()
	events := e.sim.Step(inputs...)
	if e.link != nil {
		e.link.Publish(e.sim.world.Frame(), events)
		e.link.Observe(e.sim.world, events)
		e.log.traffic(e.link.Traffic())
	}
	e.announce(append(events, e.callRoll(events)...))
	e.log.checkpointIfDue(e.sim)
	e.watch.add(time.Since(began))

	switch tick := e.sim.world.Tick(); {
	case !decided && e.sim.Ended():
		result := e.sim.Result()
		e.stop(result.Text + " (" + result.Reason + ")")
	case tick == e.until:
		e.stop("the time is up")
	case tick == e.pauseAt:
		e.move(pause)
	}
	e.changed.Broadcast()
}

// stop ends the exercise, or leaves that to its controller.
func (e *Exercise) stop(why string) {
	if !e.options.Attended {
		e.move(end)
		return
	}
	e.move(pause)
	e.notifyf("paused at %s: %s", recording.Clock(e.sim.world.Now()), why)
}

// announce gives events of the present frame to the recording and the observer.
func (e *Exercise) announce(events []cgf.Event) {
	e.log.record(e.sim.world.Frame(), events)
	if e.options.Observe != nil {
		e.options.Observe(e.sim.world.Frame(), events)
	}
}

// note announces something that the controller did, and that changes nothing in the simulation.
func (e *Exercise) note(kind cgf.EventKind, text string) {
	if e.phase() != Ended {
		e.announce([]cgf.Event{{Kind: kind, Tick: e.sim.world.Tick(), Text: text}})
	}
}

func (e *Exercise) notifyf(format string, args ...any) {
	if e.options.Notify != nil {
		e.options.Notify(fmt.Sprintf(format, args...))
	}
}

// tend sees to the network's and the disk's news, and to changed scripts.
func (e *Exercise) tend() {
	e.tended = time.Now()
	if e.link != nil {
		e.log.traffic(e.link.Traffic())
		for _, warning := range e.link.Warnings() {
			e.notifyf("%s", warning)
		}
	}
	if err := e.log.newFailure(); err != nil {
		e.notifyf("%v; the exercise goes on", err)
	}
	if e.options.Watch && e.phase() != Ended {
		e.reloadChanged()
	}
}

func (e *Exercise) close(wall time.Duration) (Summary, error) {
	sim, stats := e.sim, e.sim.world.Stats()
	summary := Summary{
		Name: sim.scenario.Name, Seed: sim.world.Seed(), SimSeconds: sim.world.Now().Seconds(), WallSeconds: wall.Round(time.Millisecond).Seconds(),
		Census: TakeCensus(sim.world.Frame()), EntitySteps: stats.EntitySteps, TickMS: e.watch.times(), Shots: stats.Shots,
		ScriptErrors: sim.behavior.Errors(), Result: sim.Result(),
	}
	e.announce(sim.umpire.Conclude())
	var leaving error
	if e.link != nil {
		leaving = e.link.Close()
	}
	var counters *dis.Counters
	if counters, summary.HLA = e.link.counters(); counters != nil {
		summary.PDUsSent, summary.PDUsReceived, summary.Malformed = counters.Sent, counters.Received, counters.Malformed
	}
	e.tend()
	state, hash, encoding := sim.Snapshot().Encode()
	summary.StateHash = hash
	if e.log == nil {
		return summary, errors.Join(leaving, encoding)
	}
	summary.Recording = e.log.path
	e.log.checkpoint(sim.world.Tick(), func() ([]byte, string, error) { return state, hash, encoding })
	return summary, errors.Join(leaving, e.log.writer.Close(sim.world.Frame()))
}
