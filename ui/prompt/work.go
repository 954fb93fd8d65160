package prompt

import (
	"context"
	"io"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/ui/text"
)

// Progress is how far some work has come. It is safe for concurrent use.
type Progress struct{ latest atomic.Pointer[stage] }

type stage struct {
	doing string
	share float64
}

// Set says what is being done, and how much of the whole is, from 0 to 1.
func (p *Progress) Set(doing string, share float64) { p.latest.Store(&stage{doing, share}) }

// progressInterval is the time between redrawings. An animated bar would take a core from the work under software GL.
const progressInterval = 250 * time.Millisecond

// Work does something long beside the window, under a dialog that shows its progress. A failure gets a dialog; a result goes to
// done, on the UI goroutine. Cancel ends the context and frees the window at once: a result that comes all the same is dropped,
// and closed if it is an io.Closer.
func Work[T any](w fyne.Window, title string, do func(context.Context, *Progress) (T, error), done func(T)) {
	ctx, cancel := context.WithCancel(context.Background())
	doing, bar := &widget.Label{Text: text.T("Starting…"), Truncation: fyne.TextTruncateEllipsis}, widget.NewProgressBar()
	d := Show(w, title, container.NewVBox(doing, bar), Choice{text.T("Cancel"), cancel})
	progress, began := new(Progress), time.Now()
	go func() {
		for tick := time.Tick(progressInterval); ctx.Err() == nil; <-tick {
			if now := progress.latest.Load(); now != nil {
				fyne.DoAndWait(func() {
					doing.SetText(text.F("%s (%d s)", now.doing, int(time.Since(began).Seconds())))
					bar.SetValue(now.share)
				})
			}
		}
	}()
	go func() {
		result, err := do(ctx, progress)
		fyne.Do(func() {
			defer cancel()
			if ctx.Err() != nil {
				if unwanted, ok := any(result).(io.Closer); ok && err == nil {
					go unwanted.Close()
				}
				return
			}
			if d.Hide(); err != nil {
				Fail(w, text.F("%s failed", title), err)
				return
			}
			done(result)
		})
	}()
}
