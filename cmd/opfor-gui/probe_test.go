//go:build linux

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"image"
	"os"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"
	"golang.org/x/sys/unix"
)

// The tests run this binary again as the real program, with a probe beside it. For each line on its standard input, the probe
// prints what the window shows and where. It only looks: all input comes through X.
const probeVariable = "OPFOR_GUI_PROBE"

func TestMain(m *testing.M) {
	if os.Getenv(probeVariable) == "" {
		os.Exit(m.Run())
	}
	os.Exit(run(os.Args[1:], func(w fyne.Window) {
		go func() {
			for requests := bufio.NewScanner(os.Stdin); requests.Scan(); {
				var v view
				fyne.DoAndWait(func() { v = look(w) })
				_ = json.NewEncoder(os.Stdout).Encode(v) // the test has gone
			}
			os.Exit(1)
		}()
	}))
}

// view is what the window shows: the topmost dialog or menu if there is one, or else the page.
type view struct {
	Title  string
	Size   fyne.Size
	Dialog bool
	Typing bool // a field has the focus
	Cost   cost
	Parts  []part
}

// part is some words, or a widget by its type in angle brackets, or a button with no words by its icon's name.
type part struct {
	Name                     string
	Left, Top, Right, Bottom float32
}

func (p part) middle() fyne.Position { return p.at(0.5, 0.5) }

// at returns the place at shares of its width and height.
func (p part) at(across, down float32) fyne.Position {
	return fyne.NewPos(p.Left+across*(p.Right-p.Left), p.Top+down*(p.Bottom-p.Top))
}

// field is the name of anything that takes text.
const field = "<field>"

type editable interface{ SetPlaceHolder(string) }

func look(w fyne.Window) view {
	c := w.Canvas()
	v := view{Title: w.Title(), Size: c.Size()}
	_, v.Typing = c.Focused().(editable)
	root := c.Content()
	if top := c.Overlays().Top(); top != nil {
		root, v.Dialog = top, true
	}
	v.add(root, fyne.Position{}, part{Right: v.Size.Width, Bottom: v.Size.Height})
	v.Cost = spent
	v.Cost.Window, v.Cost.Program = cpu(thread), cpu(unix.CLOCK_PROCESS_CPUTIME_ID)
	return v
}

var (
	spent cost
	timed = map[*canvas.Raster]bool{}
)

// timeDrawing counts what a map's raster costs from now on.
func timeDrawing(r *canvas.Raster) {
	if draw := r.Generator; !timed[r] {
		timed[r], r.Generator = true, func(width, height int) image.Image {
			began := cpu(thread)
			defer func() { spent.Frames, spent.Drawing = spent.Frames+1, spent.Drawing+cpu(thread)-began }()
			return draw(width, height)
		}
	}
}

// thread is the clock of the UI goroutine, which has a thread to itself.
const thread = unix.CLOCK_THREAD_CPUTIME_ID

func cpu(clock int32) time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(clock, &now) // its arguments are sound
	return time.Duration(now.Nano())
}

func (v *view) add(o fyne.CanvasObject, origin fyne.Position, clip part) {
	if !o.Visible() {
		return
	}
	at, size := origin.Add(o.Position()), o.Size()
	if words, ok := o.(*canvas.Text); ok && words.Alignment == fyne.TextAlignLeading {
		size = words.MinSize()
	}
	p := part{Left: max(at.X, clip.Left), Top: max(at.Y, clip.Top), Right: min(at.X+size.Width, clip.Right), Bottom: min(at.Y+size.Height, clip.Bottom)}
	var children []fyne.CanvasObject
	switch o := o.(type) {
	case *canvas.Text:
		p.Name = o.Text
	case *canvas.Raster:
		timeDrawing(o)
	case *fyne.Container:
		children = o.Objects
	case fyne.Widget:
		p.Name, children = fmt.Sprintf("<%T>", o), test.WidgetRenderer(o).Objects()
		if button, ok := o.(*widget.Button); ok && button.Text == "" && button.Icon != nil {
			p.Name = button.Icon.Name()
		}
		if _, ok := o.(editable); ok {
			p.Name = field
		}
		if _, scrolls := o.(*container.Scroll); scrolls {
			clip = p
		}
	}
	if p.Name != "" && p.Right-p.Left > 4 && p.Bottom-p.Top > 8 {
		v.Parts = append(v.Parts, p)
	}
	for _, child := range children {
		v.add(child, at, clip)
	}
}
