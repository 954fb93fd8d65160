package control

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/scenario/exercise"
	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/ui/prompt"
	"github.com/opfor/opfor/ui/situation"
	"github.com/opfor/opfor/ui/text"
)

// bar is the row below the map: the clock's controls, the latest notice, the alerts and the network.
type bar struct {
	toggle, speed, alerts, network *widget.Button
	time, notice                   *widget.Label

	unread   int             // alerts
	standing exercise.Status // for its networks
	status   *widget.Label   // of the connection dialog, once that has been opened
}

var speeds = []exercise.Speed{0.25, 0.5, 1, 2, 4, 10, 30, exercise.Max}

func speedName(s exercise.Speed) string {
	if s == exercise.Max {
		return text.T("Fastest")
	}
	return s.String() + "×"
}

func (d *Desk) buildBar() fyne.CanvasObject {
	b := &d.bar
	b.toggle = &widget.Button{Importance: widget.HighImportance, OnTapped: d.Toggle}
	b.speed = situation.MenuButton("", nil, func() (items []*fyne.MenuItem) {
		for _, speed := range speeds {
			items = append(items, &fyne.MenuItem{Label: speedName(speed), Checked: speed == d.shown.status.Speed, Action: func() {
				d.act(func(c exercise.Control) { c.SetSpeed(speed) })
			}})
		}
		return items
	})
	step := situation.MenuButton(text.T("Step"), theme.MediaSkipNextIcon(), func() []*fyne.MenuItem {
		return []*fyne.MenuItem{
			fyne.NewMenuItem(text.T("One tick"), func() { d.Step(0) }),
			fyne.NewMenuItem(text.T("One second"), func() { d.Step(time.Second) }),
			fyne.NewMenuItem(text.T("Ten seconds"), func() { d.Step(10 * time.Second) }),
			fyne.NewMenuItem(text.T("One minute"), func() { d.Step(time.Minute) }),
		}
	})
	b.time = &widget.Label{TextStyle: fyne.TextStyle{Bold: true}, Alignment: fyne.TextAlignCenter}
	b.notice = &widget.Label{Truncation: fyne.TextTruncateEllipsis}
	b.alerts = widget.NewButtonWithIcon("", theme.WarningIcon(), func() {
		d.board.Log.Only(situation.Alerts)
		b.unread = 0
		d.showAlerts(nil)
	})
	b.network = widget.NewButtonWithIcon("", theme.ComputerIcon(), d.Connect)
	d.showStatus()
	d.showAlerts(nil)
	left := container.NewHBox(
		container.NewStack(prompt.Strut(96, 0), b.toggle), step, container.NewStack(prompt.Strut(72, 0), b.speed),
		container.NewStack(prompt.Strut(110, 0), b.time),
		widget.NewButtonWithIcon(text.T("Bookmark"), theme.ContentAddIcon(), d.Bookmark),
		situation.MenuButton(text.T("Reset"), theme.MediaReplayIcon(), d.resetItems),
		situation.MenuButton(text.T("Command"), theme.MailSendIcon(), func() []*fyne.MenuItem { return d.menuItems(nil, "") }),
		widget.NewButtonWithIcon(text.T("Stop"), theme.MediaStopIcon(), func() { d.Stop(nil) }),
	)
	return container.NewVBox(widget.NewSeparator(), container.NewPadded(container.NewBorder(nil, nil, left, container.NewHBox(b.alerts, b.network), b.notice)))
}

func (d *Desk) showStatus() {
	s, b := d.shown.status, &d.bar
	if s.Phase == exercise.Running {
		situation.SetButton(b.toggle, text.T("Pause"), theme.MediaPauseIcon())
	} else {
		situation.SetButton(b.toggle, text.T("Start"), theme.MediaPlayIcon())
	}
	situation.SetButton(b.speed, speedName(s.Speed), b.speed.Icon)
	clock := recording.Clock(s.Time)
	if s.Until > 0 {
		clock += " / " + recording.Clock(s.Until)
	}
	situation.SetText(b.time, clock)
	d.showNetwork(s)
}

func (d *Desk) showAlerts(entries []situation.Entry) {
	b, latest := &d.bar, -1
	for i := range entries {
		if entries[i].Topic == situation.Alerts {
			b.unread, latest = b.unread+1, i
		}
	}
	if latest >= 0 {
		_, details := d.board.Describe(&entries[latest].Event)
		d.tell(strings.TrimPrefix(d.board.UnitName(entries[latest].Unit)+": "+details, ": "))
	}
	words := text.T("Alerts")
	if b.alerts.Importance = widget.MediumImportance; b.unread > 0 {
		words, b.alerts.Importance = text.F("Alerts: %d new", b.unread), widget.DangerImportance
	}
	situation.SetButton(b.alerts, words, b.alerts.Icon)
}

// tell shows a notice, until the next.
func (d *Desk) tell(notice string) {
	situation.SetText(d.bar.notice, strings.Join(strings.Fields(notice), " "))
}

// act does something to the clock, beside the window.
func (d *Desk) act(do func(exercise.Control)) { d.enqueue(d.clock, func() { d.session.control(do) }) }

// Toggle starts the clock, or pauses it.
func (d *Desk) Toggle() {
	d.act(func(c exercise.Control) {
		if c.Phase() == exercise.Running {
			c.Pause()
		} else {
			c.Start()
		}
	})
}

// Step runs for a time, at least one tick, and pauses.
func (d *Desk) Step(period time.Duration) {
	// It waits for the pause, and must not keep the controller from pausing sooner.
	go func() {
		d.session.control(func(c exercise.Control) { c.Step(period) })
		d.session.changed.Ask()
	}()
}

// Bookmark asks for a name, and marks the moment at which it is given.
func (d *Desk) Bookmark() {
	form := prompt.NewForm(d.host.Window, text.T("Bookmark"), text.T("The exercise can be reset to a bookmark, and its recording branched there."))
	name := form.AddEntry(text.T("Name"), text.F("Mark %d", len(d.shown.bookmarks)), "")
	form.Show(text.T("Add"), func() {
		typed := name.Text
		d.act(func(c exercise.Control) {
			err := c.Bookmark(typed)
			fyne.Do(func() { form.Settle(err) })
		})
	})
}

func (d *Desk) resetItems() (items []*fyne.MenuItem) {
	seen := map[string]bool{}
	for _, mark := range slices.Backward(d.shown.bookmarks) {
		if key := strings.ToLower(mark.Name); !seen[key] {
			seen[key] = true
			label := recording.Clock(time.Duration(mark.Tick)*d.session.scenario.Step) + "  " + text.T(mark.Name)
			items = append(items, fyne.NewMenuItem(label, func() {
				d.reset(func(c exercise.Control) ([]exercise.Standing, error) { return c.Reset(mark.Name) })
			}))
		}
	}
	return append(items, fyne.NewMenuItemSeparator(), fyne.NewMenuItem(text.T("To a time…"), func() {
		form := prompt.NewForm(d.host.Window, text.T("Reset"), "")
		when := form.AddEntry(text.T("Time"), recording.Clock(d.shown.status.Time), "")
		form.Show(text.T("Reset"), func() {
			if at, err := exercise.ParseTime(when.Text); form.Settle(err) {
				d.reset(func(c exercise.Control) ([]exercise.Standing, error) { return c.ResetTo(at) })
			}
		})
	}))
}

func (d *Desk) reset(to func(exercise.Control) ([]exercise.Standing, error)) {
	prompt.Work(d.host.Window, text.T("Reset"), func(_ context.Context, progress *prompt.Progress) (trainees []exercise.Standing, err error) {
		progress.Set(text.T("Putting the forces back"), 0)
		d.session.control(func(c exercise.Control) { trainees, err = to(c) })
		d.session.changed.Ask()
		return trainees, err
	}, func(trainees []exercise.Standing) {
		if d.tell(text.T("Reset. Start when all are ready.")); len(trainees) == 0 {
			return
		}
		lines := make([]string, len(trainees))
		for i, t := range trainees {
			lines[i] = fmt.Sprintf("%s (%s): %s, %.0f°, %s", t.Name, t.Marking, t.At.MGRS(), t.Heading.Compass(), text.Word(t.Damage.String()))
		}
		prompt.Tell(d.host.Window, text.T("The trainees must go back to these places"), strings.Join(lines, "\n"))
	})
}

// Stop asks whether to end the exercise. If so it calls agreed, which may be nil; Host.Ended follows.
func (d *Desk) Stop(agreed func()) {
	prompt.Ask(d.host.Window, text.T("End the exercise?"), text.T("Its recording is kept, and you can branch from any time in it."),
		prompt.Cancel(), prompt.Choice{Label: text.T("End the exercise"), Do: func() {
			d.tell(text.T("Finishing the recording…"))
			if d.session.stop(); agreed != nil {
				agreed()
			}
		}})
}
