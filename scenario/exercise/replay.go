package exercise

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis"
	"github.com/opfor/opfor/scenario/recording"
)

// ReplayOptions says what part of a recording to put on the network, and how.
type ReplayOptions struct {
	From  time.Duration
	Until time.Duration // 0 for the end
	Speed Speed         // 0 for real time
	// DIS is where to send. With no exercise ID it takes the one after the recorded exercise's, so that a replay does not
	// wander into a live run.
	DIS dis.Options

	Progress func(Replayed) // called after each frame; may be nil
	Warn     func(string)   // may be nil
}

// Replayed tells how far a replay has got.
type Replayed struct {
	Exercise     uint8   `json:"exercise"`
	FromSeconds  float64 `json:"from_seconds"`
	UntilSeconds float64 `json:"until_seconds"`
	PDUsSent     uint64  `json:"pdus_sent"`
}

// shortestFrame is the least wall time between a fast replay's frames; it passes over ticks to keep to its speed.
const shortestFrame = 20 * time.Millisecond

// Replay plays an attempt onto DIS, trainees and their radios included, until its end or the context's.
func Replay(ctx context.Context, attempt *recording.Attempt, o ReplayOptions) (Replayed, error) {
	r := attempt.Recording()
	tick, last := r.Tick(o.From), attempt.End
	if tick >= last {
		return Replayed{}, fmt.Errorf("%s: it ends at %s, so there is nothing to play from %s", r.Path, recording.Clock(r.Time(last)), recording.Clock(o.From))
	}
	if o.Until > 0 {
		last = min(last, r.Tick(o.Until))
	}
	next, stop := iter.Pull(attempt.Moments(tick, last))
	defer stop()
	moment, ok := next()
	if !ok {
		return Replayed{}, fmt.Errorf("%s: no frame from %s on can be read", r.Path, recording.Clock(o.From))
	}
	tick = moment.Frame.Tick

	// A later release may have other settings, and must play the recording all the same.
	recorded, _ := readSettings(r)
	speed := cmp.Or(o.Speed, 1)
	o.DIS.Exercise = cmp.Or(o.DIS.Exercise, cmp.Or(recorded.Exercise, dis.DefaultExercise)%255+1)
	o.DIS.Speed, o.DIS.Replay = float64(speed), true
	link, err := dis.Open(o.DIS, federate.Scene{Map: r.Map, Catalog: r.Catalog, Step: r.Step}, moment.Frame)
	if err != nil {
		return Replayed{}, err
	}
	done := Replayed{Exercise: o.DIS.Exercise, FromSeconds: r.Time(tick).Seconds()}
	report := func() {
		done.UntilSeconds, done.PDUsSent = r.Time(tick).Seconds(), link.Counters().Sent
		for _, warning := range link.Warnings() {
			if o.Warn != nil {
				o.Warn(warning)
			}
		}
	}

	stride := cgf.Tick(1)
	if speed != Max {
		stride = max(r.Tick(time.Duration(float64(speed)*float64(shortestFrame))), 1)
	}
	var shots []cgf.Event
	clock := newPace(speed, r.Time(tick))
	for moment, ok = next(); ok; moment, ok = next() {
		for i := range moment.Events {
			if federate.Tells(&moment.Events[i]) {
				shots = append(shots, moment.Events[i])
			}
		}
		if now := moment.Frame.Tick; now-tick >= stride || now == last {
			if wait, _ := clock.until(r.Time(now)); !sleep(ctx, wait) {
				break
			}
			link.Publish(moment.Frame, shots)
			tick, shots = now, shots[:0]
			if report(); o.Progress != nil {
				o.Progress(done)
			}
		}
		for _, datagram := range moment.Traffic {
			link.Relay(datagram.Data)
		}
	}
	err = link.Close()
	report()
	return done, err
}

// sleep reports whether the context outlasted the wait.
func sleep(ctx context.Context, wait time.Duration) bool {
	if wait > 0 {
		select {
		case <-ctx.Done():
		case <-time.After(wait):
		}
	}
	return ctx.Err() == nil
}
