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
	"github.com/opfor/opfor/federate/hla"
	"github.com/opfor/opfor/scenario/recording"
)

// ReplayOptions says what part of a recording to put on the network, and how.
type ReplayOptions struct {
	From  time.Duration
	Until time.Duration // 0 for the end
	Speed Speed         // 0 for real time
	// DIS is where to send, or nil. With no exercise ID it takes the one after the recorded exercise's, so that a replay does not
	// wander into a live run.
	DIS *dis.Options
	HLA *hla.Options // nil for none

	Progress func(Replayed) // called after each frame; may be nil
	Warn     func(string)   // may be nil
}

// Replayed tells how far a replay has got.
type Replayed struct {
	Exercise     uint8         `json:"exercise,omitempty"` // 0 without DIS
	FromSeconds  float64       `json:"from_seconds"`
	UntilSeconds float64       `json:"until_seconds"`
	PDUsSent     uint64        `json:"pdus_sent"`
	HLA          *hla.Counters `json:"hla,omitempty"`
}

// shortestFrame is the least wall time between a fast replay's frames; it passes over ticks to keep to its speed.
const shortestFrame = 20 * time.Millisecond

// Replay plays an attempt onto the network, trainees included and on DIS their radios too, until its end or the context's.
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
	done := Replayed{FromSeconds: r.Time(tick).Seconds()}
	if o.DIS != nil {
		o.DIS = new(*o.DIS)
		o.DIS.Exercise = cmp.Or(o.DIS.Exercise, cmp.Or(recorded.Exercise, dis.DefaultExercise)%255+1)
		done.Exercise = o.DIS.Exercise
	}
	way, err := findRoute(ctx, o.DIS, o.HLA)
	if err != nil {
		return Replayed{}, err
	}
	link, err := way.open(federate.Scene{Map: r.Map, Catalog: r.Catalog, Step: r.Step}, moment.Frame, federate.Manner{Speed: float64(speed), Replay: true}, false)
	if link == nil {
		return Replayed{}, cmp.Or(err, ErrNoNetwork)
	}
	report := func() {
		var counters *dis.Counters
		if counters, done.HLA = link.counters(); counters != nil {
			done.PDUsSent = counters.Sent
		}
		done.UntilSeconds = r.Time(tick).Seconds()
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
			if link.dis != nil {
				link.dis.Relay(datagram.Data)
			}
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
