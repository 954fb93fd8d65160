package author

import (
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/scenario/edit/tree"
	"github.com/opfor/opfor/ui/prompt"
	"github.com/opfor/opfor/ui/text"
)

// problems is the strip under the map. It shows the first problem, and opens to show them all; it never changes size by itself,
// since that would shift the map under the pointer.
type problems struct {
	w      *Workspace
	panel  *fyne.Container
	status *widget.Button
	list   *rows
	tall   fyne.CanvasObject
	found  []finding
}

type finding struct {
	line
	culprit tree.Path
}

func newProblems(w *Workspace) *problems {
	p := &problems{w: w, tall: prompt.Strut(0, 6*(rowHeight+theme.Padding()))}
	p.tall.Hide()
	p.status = flat(text.T("Loading the ground…"), theme.ViewRefreshIcon(), func() {
		if p.tall.Visible() {
			p.tall.Hide()
		} else {
			p.tall.Show()
		}
		p.list.ScrollToTop()
		w.content.Refresh()
	})
	p.list = newRows(func() int { return len(p.found) }, func(i int) line { return p.found[i].line })
	p.list.tapped = func(i int, _ fyne.KeyModifier) { w.jumpTo(p.found[i].culprit) }
	p.panel = container.NewBorder(nil, nil, container.NewVBox(p.status), nil, container.NewStack(p.tall, container.NewPadded(p.list)))
	return p
}

// checking shows that what is listed may be out of date.
func (p *problems) checking() { p.status.SetIcon(theme.ViewRefreshIcon()) }

func (p *problems) show(picture *edit.Picture) {
	p.found = p.found[:0]
	for _, problem := range picture.Problems {
		p.found = append(p.found, finding{line{title: wording(problem), icon: theme.NewErrorThemedResource(theme.WarningIcon())}, problem.Culprit})
	}
	if err := p.w.doc.RecoveryError(); err != nil {
		p.found = append(p.found, finding{line: line{title: text.F("Save often: no recovery copy could be written (%v)", err), icon: theme.WarningIcon()}})
	}
	for _, note := range picture.Notes {
		p.found = append(p.found, finding{line{title: note, icon: theme.InfoIcon()}, edit.Features})
	}

	switch count := len(picture.Problems); count {
	case 0:
		p.status.Text, p.status.Icon = text.T("No problems"), theme.NewSuccessThemedResource(theme.ConfirmIcon())
	case 1:
		p.status.Text, p.status.Icon = text.T("1 problem"), theme.ListIcon()
	default:
		p.status.Text, p.status.Icon = text.F("%d problems", count), theme.ListIcon()
	}
	p.panel.Refresh()
}

// wording returns a problem's message, with its place if that is in another file.
func wording(p edit.Problem) string {
	if p.Own {
		return p.Message
	}
	p.File = filepath.Base(p.File)
	return p.Error()
}
