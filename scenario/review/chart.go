package review

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario/recording"
)

// The plots' places in the chart's own units, which report.html shares.
const (
	plotLeft, plotRight         = 56, 1040
	strengthTop, strengthBottom = 30, 220
	fireTop, fireBottom         = 256, 316
	mostFlags                   = 20
)

// chart is strength over time, above the weight of fire.
type chart struct {
	Lines         []line
	Bars          []bar
	Times, Levels []label
	Flags         []label // bookmarks, interventions, triggers and objectives
	FireTitle     string
	MostFire      int
}

type line struct {
	Class, Path string
	End         label
}

type bar struct {
	Class               string
	X, Y, Width, Height float64
}

type label struct {
	X, Y  float64
	Text  string
	Class string
}

func tenths(v float64) float64 { return math.Round(v*10) / 10 }

// roundStep returns the least of 1, 2, 5, 10 and so on that is at least so much.
func roundStep(least float64) float64 {
	for power := 1.0; ; power *= 10 {
		for _, step := range []float64{power, 2 * power, 5 * power} {
			if step >= least {
				return step
			}
		}
	}
}

func timeStep(span time.Duration) time.Duration {
	for _, seconds := range []time.Duration{1, 5, 10, 30, 60, 120, 300, 600, 900, 1800} {
		if span <= 12*seconds*time.Second {
			return seconds * time.Second
		}
	}
	return time.Duration(roundStep(span.Hours()/12)) * time.Hour
}

// strongest returns the most that any side had alive.
func (d *debrief) strongest() (alive int) {
	for _, a := range d.accounts {
		for _, r := range a.strength {
			alive = max(alive, r.alive)
		}
	}
	return alive
}

// chart draws on axes that reach a time and a strength, so that attempts can share them.
func (d *debrief) chart(span time.Duration, strongest int) chart {
	span = max(span, time.Second)
	step := roundStep(float64(strongest) / 5)
	top := max(math.Ceil(float64(strongest)/step), 1) * step
	x := func(t time.Duration) float64 { return tenths(plotLeft + (plotRight-plotLeft)*float64(t)/float64(span)) }
	y := func(alive float64) float64 { return tenths(strengthBottom - (strengthBottom-strengthTop)*alive/top) }

	c := chart{FireTitle: fmt.Sprintf("Shots in each %.3g s", d.end.Seconds()/chartSteps)}
	for t := time.Duration(0); t <= span; t += timeStep(span) {
		c.Times = append(c.Times, label{X: x(t), Text: recording.Clock(t)})
	}
	for alive := 0.0; alive <= top; alive += step {
		c.Levels = append(c.Levels, label{Y: y(alive), Text: number(int(alive))})
	}
	for side, a := range d.accounts {
		readings := a.strength
		if len(readings) == 0 {
			continue
		}
		var path strings.Builder
		fmt.Fprintf(&path, "M%g %g", x(readings[0].time), y(float64(readings[0].alive)))
		for _, r := range readings[1:] {
			fmt.Fprintf(&path, "H%gV%g", x(r.time), y(float64(r.alive)))
		}
		last := readings[len(readings)-1].alive
		end := label{X: x(d.end) + 8, Y: y(float64(last)) + 4, Text: fmt.Sprintf("%.14s %s", d.sideName(side), number(last))}
		for range c.Lines {
			for _, other := range c.Lines {
				if math.Abs(other.End.Y-end.Y) < 15 {
					end.Y = other.End.Y + 15
				}
			}
		}
		c.Lines = append(c.Lines, line{d.colour(side), fmt.Sprintf("%sH%g", &path, x(d.end)), end})
	}
	d.addFire(&c, x(d.end)-plotLeft)
	for _, topic := range []topic{milestone, control} {
		for _, e := range d.entries[topic].items {
			if e.kind != cgf.Detected && e.kind != cgf.Fired && e.kind != cgf.Ended && len(c.Flags) < mostFlags {
				c.Flags = append(c.Flags, label{X: x(e.time), Text: recording.Clock(e.time) + " " + e.text, Class: fmt.Sprint("topic-", topic)})
			}
		}
	}
	return c
}

// addFire stacks the sides' shots, over so much of the chart's width.
func (d *debrief) addFire(c *chart, width float64) {
	var stacks [chartSteps]int
	for _, a := range d.accounts {
		for i, shots := range a.fire {
			stacks[i] += shots
			c.MostFire = max(c.MostFire, stacks[i])
		}
	}
	scale := (fireBottom - fireTop) / float64(max(c.MostFire, 1))
	for side, a := range d.accounts {
		for i, shots := range a.fire {
			if shots > 0 {
				c.Bars = append(c.Bars, bar{d.colour(side), tenths(plotLeft + width*float64(i)/chartSteps), tenths(fireBottom - scale*float64(stacks[i])),
					tenths(width / chartSteps * 0.85), tenths(scale * float64(shots))})
				stacks[i] -= shots
			}
		}
	}
}
