//go:build linux

package main

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/opfor/opfor/scenario/bench"
)

// cost is what the program has used so far.
type cost struct {
	Frames  int
	Drawing time.Duration // of CPU, by the map
	Window  time.Duration // by the UI goroutine: that, our panels, Fyne's layout and its calls of OpenGL
	Program time.Duration
}

// measure reports what the program uses in some seconds, while the user does something again and again.
func (u *user) measure(b *testing.B, name string, do func()) {
	time.Sleep(3 * time.Second) // for the map's tiles
	u.look()
	from, began := u.seen.Cost, time.Now()
	for time.Since(began) < 10*time.Second {
		do()
	}
	u.look()
	to, seconds := u.seen.Cost, time.Since(began).Seconds()
	frames := float64(to.Frames - from.Frames)
	b.ReportMetric(frames/seconds, name+"-frames/s")
	if b.ReportMetric(100*(to.Program-from.Program).Seconds()/seconds, name+"-%CPU"); frames > 0 {
		b.ReportMetric((to.Drawing-from.Drawing).Seconds()*1000/frames, name+"-map-ms/frame")
		b.ReportMetric((to.Window-from.Window).Seconds()*1000/frames, name+"-window-ms/frame")
	}
}

func rest() { time.Sleep(time.Second) }

// BenchmarkWindow measures the real window, with the engine running 10,000 entities. Give it -screen 1600x900.
func BenchmarkWindow(b *testing.B) {
	u := newUser(b)
	file, err := bench.Workload{Entities: 10_000, Duration: time.Hour, Seed: 1}.Write(u.home)
	must(b, err)
	u.launch("--run", filepath.Base(file))
	u.sees("Pause")
	u.measure(b, "running", rest)
	u.picture("large")
	ground := u.find(theMap)
	u.point(ground.middle())
	u.x("click", "--repeat", "3", wheelUp)
	u.measure(b, "panning", func() {
		u.x("mousedown", "2")
		for _, across := range []string{"6", "-6"} {
			for range 20 {
				u.x("mousemove_relative", "--", across, "0")
			}
		}
		u.x("mouseup", "2")
	})
	u.click("Pause")
	u.measure(b, "paused", rest)
	u.press("ctrl+2")
	u.measure(b, "authoring", rest)
}
