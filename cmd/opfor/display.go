package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"
	"github.com/rivo/uniseg"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario/exercise"
	"github.com/opfor/opfor/scenario/recording"
)

// display is standard error during a run: messages, and on a terminal a status line below them. It is safe for concurrent use.
type display struct {
	w io.Writer

	mu       sync.Mutex
	line     string          // the status line, while it is shown
	drawn    time.Time       // when it last changed
	told     map[string]bool // the script errors that have been shown
	credit   float64         // how many more alerts may be shown now
	credited time.Time
	withheld int
}

// A large run can raise alerts faster than anyone reads. After a burst, it gets one line a second.
const alertBurst = 40

// redrawInterval is the wall time between status lines.
const redrawInterval = 250 * time.Millisecond

func newDisplay(cmd *cobra.Command) *display {
	return &display{w: cmd.ErrOrStderr(), told: map[string]bool{}, credit: alertBurst, credited: time.Now()}
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func count[N int | uint64](n N) string { return humanize.Comma(int64(n)) }

func clock(seconds float64) string {
	return recording.Clock(time.Duration(seconds * float64(time.Second)))
}

const eraseLine = "\r\x1b[K"

// notify prints a message above the status line.
func (d *display) notify(message string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.line != "" {
		message = eraseLine + message
	}
	fmt.Fprint(d.w, message+"\n"+d.line)
}

// status replaces the status line, unless that is too fresh or there is no terminal.
func (d *display) status(format string, args ...any) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if time.Since(d.drawn) < redrawInterval/2 {
		return
	}
	if d.drawn = time.Now(); !isTerminal(d.w) {
		return
	}
	line := []rune(fmt.Sprintf(format, args...))
	// A line that wraps could not be erased.
	width, _, _ := term.GetSize(int(d.w.(*os.File).Fd()))
	for width > 0 && uniseg.StringWidth(string(line)) >= width {
		line = line[:len(line)-1]
	}
	if d.line != string(line) {
		d.line = string(line)
		fmt.Fprint(d.w, eraseLine+d.line)
	}
}

// finish takes the status line away, and owns up to what was not shown.
func (d *display) finish() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.line != "" {
		fmt.Fprint(d.w, eraseLine)
	}
	if d.withheld > 0 {
		fmt.Fprintf(d.w, "%s more alerts, script errors and logs came too fast to show; a recording holds them all\n", count(d.withheld))
	}
	d.line, d.withheld = "", 0
}

// follow keeps an exercise's status line up to date until stop is called.
func (d *display) follow(live *exercise.Exercise) (stop func()) {
	if !isTerminal(d.w) {
		return func() {}
	}
	ctx, cancel := context.WithCancel(context.Background())
	var drawing sync.WaitGroup
	drawing.Go(func() {
		for tick := time.Tick(redrawInterval); ctx.Err() == nil; {
			_ = live.Control(func(c exercise.Control) error { // after the end there is nothing to show
				d.status("%v", c.Status())
				return nil
			})
			select {
			case <-tick:
			case <-ctx.Done():
			}
		}
	})
	return func() { cancel(); drawing.Wait() }
}

// observe prints the events that a controller must not miss. The exercise calls it from one goroutine at a time.
func (d *display) observe(frame *cgf.Frame, events []cgf.Event) {
	for i := range events {
		e := &events[i]
		var text string
		switch e.Kind {
		case cgf.ScriptError:
			// A fault in a script would otherwise be told once for each unit that runs it.
			if text = "script error: " + e.Source + ": " + e.Text; d.told[text] || !d.afford() {
				continue
			}
			d.told[text] = true
		case cgf.Alert, cgf.Log:
			if text = e.Kind.String() + ": " + e.Text; !d.afford() {
				continue
			}
		case cgf.Triggered:
			text = "trigger " + e.Text
		default:
			continue
		}
		if e.Reason != "" {
			text += ": " + e.Reason
		}
		if e.Unit != 0 {
			text = frame.Roster.Unit(e.Unit).Name + ": " + text
		}
		d.notify(recording.Clock(frame.Time) + " " + printable(text))
	}
}

func (d *display) afford() bool {
	d.credit, d.credited = min(d.credit+time.Since(d.credited).Seconds(), alertBurst), time.Now()
	if d.credit < 1 {
		d.withheld++
		return false
	}
	d.credit--
	return true
}

// printable keeps what scripts and peers wrote from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// listing prints named figures, indented and in line.
type listing struct{ *tabwriter.Writer }

func newListing(w io.Writer) listing { return listing{tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)} }

func (l listing) row(name, format string, args ...any) {
	fmt.Fprintf(l, "  %s\t%s\n", name, fmt.Sprintf(format, args...))
}

func printSummary(w io.Writer, s exercise.Summary) {
	fmt.Fprintf(w, "%s, seed %d: %s simulated in %.1f s\n", s.Name, s.Seed, clock(s.SimSeconds), s.WallSeconds)
	t := newListing(w)
	defer t.Flush()
	t.row("Result", "%s: %s", s.Result.Text, s.Result.Reason)
	for _, o := range s.Result.Objectives {
		t.row("Objective", "%s (%s) %s", o.Name, o.Side, o.Reason)
	}
	for _, side := range s.Sides {
		t.row(side.Name, "%s of %s alive", count(side.Alive), count(side.Start))
	}
	t.row("Shots", "%s", count(s.Shots))
	if s.ScriptErrors > 0 {
		t.row("Script errors", "%s", count(s.ScriptErrors))
	}
	if s.PDUsSent > 0 {
		t.row("DIS", "%s PDUs sent, %s received, %s malformed", count(s.PDUsSent), count(s.PDUsReceived), count(s.Malformed))
	}
	if h := s.HLA; h != nil {
		t.row("HLA", "%s updates and interactions sent, %s received, %s malformed", count(h.Sent), count(h.Received), count(h.Malformed))
	}
	t.row("Tick", "%v", s.TickMS)
	if s.Recording != "" {
		t.row("Recording", "%s", s.Recording)
	}
	t.row("State hash", "%s", s.StateHash)
}
