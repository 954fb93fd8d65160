package control

import (
	"errors"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/scenario/exercise"
	"github.com/opfor/opfor/scenario/exercise/console"
	"github.com/opfor/opfor/ui/prompt"
	"github.com/opfor/opfor/ui/text"
)

// transcript is what the console has said.
type transcript struct {
	strings.Builder // the answer to the command that is running; only for the console's queue

	lines   []string
	history []string
	label   *widget.Label
	scroll  *container.Scroll
}

const keptLines = 300

func (t *transcript) add(words string) {
	for line := range strings.Lines(words) {
		t.lines = append(t.lines, strings.TrimRight(line, "\n"))
	}
	t.lines = t.lines[max(len(t.lines)-keptLines, 0):]
	t.label.SetText(strings.Join(t.lines, "\n"))
	t.scroll.Refresh()
	t.scroll.ScrollToBottom()
}

// commandLine is an entry whose arrow keys bring back earlier commands.
type commandLine struct {
	widget.Entry
	history *[]string
	back    int
}

func (c *commandLine) TypedKey(e *fyne.KeyEvent) {
	switch history := *c.history; e.Name {
	case fyne.KeyUp:
		c.back = min(c.back+1, len(history))
	case fyne.KeyDown:
		c.back = max(c.back-1, 0)
	default:
		c.Entry.TypedKey(e)
		return
	}
	recalled := ""
	if c.back > 0 {
		recalled = (*c.history)[len(*c.history)-c.back]
	}
	c.SetText(recalled)
	c.Entry.TypedKey(&fyne.KeyEvent{Name: fyne.KeyEnd})
}

func (d *Desk) buildConsole() fyne.CanvasObject {
	t := &d.transcript
	t.label = &widget.Label{Text: strings.Join(t.lines, "\n"), TextStyle: fyne.TextStyle{Monospace: true}, Selectable: true}
	t.scroll = container.NewScroll(t.label)
	line := &commandLine{history: &t.history}
	line.ExtendBaseWidget(line)
	line.PlaceHolder, line.Wrapping = text.T("A command in Lua, or help"), fyne.TextWrap(fyne.TextTruncateClip)
	line.OnSubmitted = func(command string) {
		if strings.TrimSpace(command) == "" {
			return
		}
		t.history, line.back = append(t.history, command), 0
		t.add("> " + command)
		line.SetText("")
		d.execute(command, func(error) {})
	}
	return container.NewBorder(nil, line, nil, nil, t.scroll)
}

// execute has the console run a command. Its answer joins the transcript, and then done is called on the UI goroutine.
func (d *Desk) execute(command string, done func(error)) {
	d.enqueue(d.commands, func() {
		d.transcript.Reset()
		err := d.console.Execute(command)
		if errors.Is(err, exercise.ErrEnded) {
			return
		}
		answer := d.transcript.String()
		if err != nil {
			err = errors.New(console.Cause(err))
			answer += err.Error()
		}
		fyne.Do(func() {
			if d.transcript.add(answer); strings.Count(strings.TrimSpace(answer), "\n") == 0 {
				d.tell(answer)
			}
			done(err)
		})
	})
}

// issue gives commands that need no form. If one is refused, a dialog says why.
func (d *Desk) issue(calls ...console.Call) {
	d.execute(script(calls), func(err error) {
		if err != nil {
			prompt.Fail(d.host.Window, text.T("The order was refused"), err)
		}
	})
}

func script(calls []console.Call) string {
	lines := make([]string, len(calls))
	for i, call := range calls {
		lines[i] = call.String()
	}
	return strings.Join(lines, ";\n")
}
