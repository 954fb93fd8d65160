// Package playback is the page that plays a recording: forwards or backwards at any speed, with its events, tracks and reasons.
// From it a run can be branched, and the report exported.
package playback

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/exercise"
	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/ui/mapview"
	"github.com/opfor/opfor/ui/prompt"
	"github.com/opfor/opfor/ui/situation"
	"github.com/opfor/opfor/ui/text"
)

// Host is what a screen needs of the window round it. Each function is called on the UI goroutine.
type Host struct {
	Window fyne.Window
	Open   func(path string, attempt int)
	Branch func(path string, attempt int, branch exercise.Branch, history situation.Entries)
}

// Screen is the page. It is for the UI goroutine.
type Screen struct {
	host  Host
	reel  *Reel
	board *situation.Board

	at        time.Duration
	direction float64 // 1 forwards, -1 backwards, 0 paused
	speed     float64
	advanced  time.Time // when the playhead last moved by itself
	untracked bool
	damage    int // how many damaged parts have been told of

	wanted          atomic.Pointer[request]
	frames, reasons situation.Pulse
	stop            context.CancelFunc
	reading         sync.WaitGroup
	viewpoint       situation.Viewpoint // that the contacts are of
	contacts        []cgf.Contact

	timeline      *timeline
	play, pace    *widget.Button
	clock, notice *widget.Label
}

// request is what the user is looking at.
type request struct {
	at        time.Duration
	forwards  bool
	unit      cgf.UnitID
	viewpoint situation.Viewpoint
}

// How often the page is drawn and its reasons are read, and the most of the time that each may take.
const (
	frameInterval  = 40 * time.Millisecond
	frameShare     = 0.6
	reasonInterval = 400 * time.Millisecond
	reasonShare    = 0.2
)

var speeds = []float64{0.25, 0.5, 1, 2, 4, 10, 30, 100}

// New returns the page of a reel, paused at its start.
func New(reel *Reel, host Host) *Screen {
	var graphics []scenario.Graphic
	for _, g := range reel.Graphics {
		graphics = append(graphics, scenario.Graphic{Name: g.Name, Shape: scenario.Shape(g.Shape), Points: g.Points})
	}
	s := &Screen{
		host: host, reel: reel, board: situation.New(reel.ground, reel.Catalog, reel.attempt.Roster.Sides, graphics), speed: 4,
		frames: situation.NewPulse(), reasons: situation.NewPulse(),
	}
	s.board.OnChange, s.board.Map.OnKey = s.look, s.typedKey
	s.board.Log.OnPick = func(e *situation.Entry) { s.seek(e.Time) }
	s.board.Log.Keep(reel.entries)
	s.board.Foresee(reel.attempt.Roster)
	ctx, stop := context.WithCancel(context.Background())
	s.stop = stop
	player, shown := reel.attempt.Player(), time.Duration(0)
	s.reading.Go(func() { s.frames.Serve(ctx, frameInterval, frameShare, func() { shown = s.readFrame(player, shown) }) })
	s.reading.Go(func() { s.reasons.Serve(ctx, reasonInterval, reasonShare, s.readReasons) })
	return s
}

// Content builds the page's widgets, in the language in use. It must be called at once after New.
func (s *Screen) Content() fyne.CanvasObject {
	board := s.board.Build([]*container.TabItem{container.NewTabItem(text.T("Recording"), s.buildOutline())}, nil)
	s.timeline = newTimeline(s.reel, s.seek)
	s.play = &widget.Button{Importance: widget.HighImportance, OnTapped: s.Toggle}
	s.pace = situation.MenuButton("", nil, func() (items []*fyne.MenuItem) {
		for _, speed := range speeds {
			items = append(items, &fyne.MenuItem{Label: fmt.Sprintf("%g×", speed), Checked: speed == s.speed, Action: func() {
				s.speed = speed
				s.look()
			}})
		}
		return items
	})
	s.clock = &widget.Label{TextStyle: fyne.TextStyle{Bold: true}, Alignment: fyne.TextAlignCenter}
	s.notice = &widget.Label{Truncation: fyne.TextTruncateEllipsis}
	s.timeline.onHover = func(e *situation.Entry) { situation.SetText(s.notice, s.describe(e)) }
	left := container.NewHBox(
		container.NewStack(prompt.Strut(96, 0), s.play), widget.NewButtonWithIcon(text.T("Reverse"), theme.MediaFastRewindIcon(), func() { s.run(-1) }),
		container.NewStack(prompt.Strut(72, 0), s.pace), container.NewStack(prompt.Strut(110, 0), s.clock),
		widget.NewButtonWithIcon("", theme.MediaSkipPreviousIcon(), func() { s.seek(s.timeline.neighbour(s.at, false)) }),
		widget.NewButtonWithIcon("", theme.MediaSkipNextIcon(), func() { s.seek(s.timeline.neighbour(s.at, true)) }),
		&widget.Check{Text: text.T("Tracks"), Checked: !s.untracked, OnChanged: func(on bool) {
			s.untracked = !on
			s.look()
		}},
	)
	right := container.NewHBox(
		widget.NewButtonWithIcon(text.T("Branch from here…"), theme.MailForwardIcon(), s.Branch),
		widget.NewButtonWithIcon(text.T("Export the report…"), theme.DocumentSaveIcon(), s.ExportReport),
	)
	s.look()
	controls := container.NewPadded(container.NewBorder(nil, nil, left, right, s.notice))
	return container.NewBorder(nil, container.NewVBox(widget.NewSeparator(), s.timeline, controls), nil, nil, board)
}

// Path returns the recording's file.
func (s *Screen) Path() string { return s.reel.Path }

// Close stops the page, and lets go of the file once nothing reads it.
func (s *Screen) Close() {
	s.stop()
	go func() {
		s.reading.Wait()
		s.reel.Close()
	}()
}

func (s *Screen) describe(e *situation.Entry) string {
	if e == nil {
		return ""
	}
	kind, details := s.board.Describe(&e.Event)
	parts := []string{recording.Clock(e.Time), s.board.UnitName(e.Unit), kind, details}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "  ")
}

// Toggle plays, or pauses.
func (s *Screen) Toggle() {
	if s.direction != 0 {
		s.Pause()
		return
	}
	if s.at == s.reel.length {
		s.at = 0
	}
	s.run(1)
}

// Pause pauses.
func (s *Screen) Pause() { s.run(0) }

func (s *Screen) run(direction float64) {
	s.direction, s.advanced = direction, time.Now()
	s.look()
}

// Step pauses, and moves by a time.
func (s *Screen) Step(by time.Duration) {
	s.direction = 0
	s.seek(s.at + by)
}

func (s *Screen) typedKey(e *fyne.KeyEvent) {
	switch e.Name {
	case fyne.KeySpace:
		s.Toggle()
	case fyne.KeyComma:
		s.Step(-time.Second)
	case fyne.KeyPeriod:
		s.Step(time.Second)
	}
}

func (s *Screen) seek(to time.Duration) {
	s.at = min(max(to, 0), s.reel.length)
	s.board.Map.ClearEvents()
	s.look()
}

// look brings the controls into line with the playhead, and asks for its frame.
func (s *Screen) look() {
	if s.direction == 0 {
		situation.SetButton(s.play, text.T("Play"), theme.MediaPlayIcon())
	} else {
		situation.SetButton(s.play, text.T("Pause"), theme.MediaPauseIcon())
	}
	pace := fmt.Sprintf("%g×", s.speed)
	if s.direction < 0 {
		pace = "−" + pace
	}
	situation.SetButton(s.pace, pace, s.pace.Icon)
	situation.SetText(s.clock, recording.Clock(s.at)+" / "+recording.Clock(s.reel.length))
	s.timeline.setTime(s.at)
	s.wanted.Store(&request{s.at, s.direction > 0, s.board.Unit(), s.board.Viewpoint()})
	s.frames.Ask()
	s.reasons.Ask()
}

// effectWindow is how far back shots and impacts are drawn from.
const effectWindow = 2 * time.Second

// readFrame shows the frame that is wanted, beside the window, and returns its time.
func (s *Screen) readFrame(player *recording.Player, shown time.Duration) time.Duration {
	r, wanted := s.reel, s.wanted.Load()
	frame, err := player.Seek(wanted.at)
	var effects []cgf.Event
	if from, to := r.Tick(max(shown, wanted.at-effectWindow))+1, r.Tick(wanted.at); wanted.forwards && from <= to {
		for e := range r.attempt.Events(from, to) {
			effects = situation.AddEffect(effects, e)
		}
	}
	damage := r.Damage()
	fyne.DoAndWait(func() {
		if err != nil {
			situation.SetText(s.notice, err.Error())
		} else {
			s.show(frame, effects)
		}
		if len(damage) > s.damage {
			s.damage = len(damage)
			situation.SetText(s.notice, text.F("The recording is damaged: %s", damage[len(damage)-1]))
		}
		s.advance()
	})
	return wanted.at
}

func (s *Screen) show(frame *cgf.Frame, effects []cgf.Event) {
	var tracks []mapview.Path
	if selected := s.board.Units(); !s.untracked {
		tracks = s.reel.paths(frame.Time, func(u *cgf.UnitInfo) bool {
			within := func(id cgf.UnitID) bool { return situation.Within(&s.reel.attempt.Roster, u.ID, id) }
			return (!s.viewpoint.Believed || u.Side == s.viewpoint.Side) && (len(selected) == 0 || slices.ContainsFunc(selected, within))
		})
	}
	s.board.Map.SetTracks(tracks)
	s.board.Show(frame, effects, s.viewpoint, s.contacts)
}

func (s *Screen) advance() {
	if s.direction == 0 {
		return
	}
	s.at, s.advanced = s.at+time.Duration(float64(time.Since(s.advanced))*s.speed*s.direction), time.Now()
	if s.at < 0 || s.at > s.reel.length {
		s.at, s.direction = min(max(s.at, 0), s.reel.length), 0
	}
	s.look()
}

// readReasons shows what was known and why the selection acted. Both take a pass over all the events so far.
func (s *Screen) readReasons() {
	wanted := s.wanted.Load()
	var contacts []cgf.Contact
	if wanted.viewpoint.Believed {
		contacts = s.reel.contacts(wanted.viewpoint, wanted.at)
	}
	fyne.Do(func() {
		if s.viewpoint.Believed || wanted.viewpoint.Believed {
			s.viewpoint, s.contacts = wanted.viewpoint, contacts
			s.frames.Ask()
		}
	})
	if wanted.unit == 0 {
		return
	}
	x, err := situation.Explain(s.reel.attempt, wanted.unit, wanted.at)
	fyne.Do(func() {
		if s.board.Unit() == wanted.unit {
			s.board.Why.Show(x, err)
		}
	})
}
