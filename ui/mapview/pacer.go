package mapview

import (
	"sync"
	"time"

	"fyne.io/fyne/v2"
)

// The least time between frames: while the user is moving something, and while only the exercise is.
const (
	handInterval = time.Second / 60
	restInterval = time.Second / 25
)

// pacer turns any number of requests, from any goroutine, into one redraw at a capped rate. Unasked, it does nothing.
type pacer struct {
	refresh func()

	mu      sync.Mutex
	waiting bool
	last    time.Time // of the last redraw
	handled time.Time // when the user last did something
}

func (p *pacer) request() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.waiting {
		return
	}
	interval := restInterval
	if time.Since(p.handled) < 2*zoomTime {
		interval = handInterval
	}
	p.waiting = true
	time.AfterFunc(interval-time.Since(p.last), func() {
		p.mu.Lock()
		p.waiting, p.last = false, time.Now()
		p.mu.Unlock()
		fyne.Do(p.refresh)
	})
}

// hurry is a request that follows the user's hand.
func (p *pacer) hurry() {
	p.mu.Lock()
	p.handled = time.Now()
	p.mu.Unlock()
	p.request()
}
