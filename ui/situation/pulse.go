package situation

import (
	"context"
	"time"
)

// Pulse runs a job beside the window whenever it is asked for, but no more often than suits its cost. It is idle otherwise.
type Pulse chan struct{}

// NewPulse returns a pulse that nothing serves yet.
func NewPulse() Pulse { return make(Pulse, 1) }

// Ask has the job run soon. Asking again before then adds nothing. It never waits.
func (p Pulse) Ask() {
	select {
	case p <- struct{}{}:
	default:
	}
}

// Serve runs the job until the context ends. From one start to the next is at least an interval, and so long that the job takes
// at most a share of the time.
func (p Pulse) Serve(ctx context.Context, interval time.Duration, share float64, job func()) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-p:
		}
		began := time.Now()
		job()
		took := time.Since(began)
		select {
		case <-ctx.Done():
			return
		case <-time.After(max(interval, time.Duration(float64(took)/share)) - took):
		}
	}
}
