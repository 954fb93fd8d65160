package playback

import (
	"context"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario/exercise"
	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/scenario/review"
	"github.com/opfor/opfor/ui/prompt"
	"github.com/opfor/opfor/ui/text"
)

// buildOutline returns the panel about the recording as a whole: where it came from, how it ended, its attempts and its bookmarks.
func (s *Screen) buildOutline() fyne.CanvasObject {
	r := s.reel
	box := container.NewVBox(&widget.Label{Text: r.Name, TextStyle: fyne.TextStyle{Bold: true}, Wrapping: fyne.TextWrapWord})
	facts := []string{filepath.Base(r.Path), text.F("Recorded %s, with seed %d", r.Created.Local().Format("2006-01-02 15:04"), r.Seed)}
	if r.attempt.Forked {
		facts = append(facts, strings.TrimPrefix(r.attempt.Origin+": "+r.attempt.Note, ": "))
	}
	for i := range r.entries.List {
		if e := &r.entries.List[i]; e.Kind == cgf.Objective || e.Kind == cgf.Ended {
			facts = append(facts, s.describe(e))
		}
	}
	box.Add(prompt.Paragraph(strings.Join(facts, "\n")))
	if len(r.Attempts) > 1 {
		var names []string
		for _, a := range r.Attempts {
			names = append(names, text.F("Attempt %d, to %s", a.Number, recording.Clock(r.Time(a.End))))
		}
		box.Add(&widget.Select{Options: names, Selected: names[slices.Index(r.Attempts, r.attempt)], OnChanged: func(name string) {
			s.host.Open(r.Path, r.Attempts[slices.Index(names, name)].Number)
		}})
	}
	for _, mark := range r.attempt.Bookmarks {
		at := r.Time(mark.Tick)
		jump := widget.NewButtonWithIcon(recording.Clock(at), theme.MediaSkipNextIcon(), func() { s.seek(at) })
		box.Add(container.NewBorder(nil, nil, jump, nil, &widget.Label{Text: mark.Name, Truncation: fyne.TextTruncateEllipsis}))
	}
	return container.NewVScroll(box)
}

// Branch asks what to change, and has a new exercise carry on from the playhead.
func (s *Screen) Branch() {
	s.Pause()
	r := s.reel
	branch := exercise.Branch{At: r.Tick(s.at)}
	form := prompt.NewForm(s.host.Window, text.F("Branch from %s", recording.Clock(s.at)),
		text.T("A new exercise carries on from here, with a recording of its own. This one is left as it is."))
	seed := form.AddEntry(text.T("Seed"), "", text.T("as recorded; another gives other luck"))
	var script *widget.Entry
	script = form.AddEntry(text.T("Changed script"), "", text.T("replaces the doctrine of its name"),
		widget.NewButtonWithIcon(text.T("Browse…"), theme.FolderOpenIcon(), func() {
			prompt.Open(s.host.Window, filepath.Dir(r.Path), []string{".lua"}, script.SetText)
		}))
	form.Show(text.T("Branch"), func() {
		var err error
		if branch.Seed, err = prompt.Seed(seed.Text); !form.Settle(err) {
			return
		}
		if path := strings.TrimSpace(script.Text); path != "" {
			branch.Scripts = []string{path}
		}
		s.host.Branch(r.Path, r.attempt.Number, branch, r.entries.Until(r.Time(branch.At)))
	})
}

// ExportReport asks where to save the after-action review of all the recording's attempts, and writes it.
func (s *Screen) ExportReport() {
	w, from := s.host.Window, s.reel.Path
	prompt.Save(w, text.T("Export the report"), strings.TrimSuffix(from, filepath.Ext(from))+".html", []string{".html"}, func(path string) {
		prompt.Work(w, text.T("Export the report"), func(ctx context.Context, progress *prompt.Progress) (string, error) {
			progress.Set(text.T("Writing the report"), 0)
			r, err := recording.Open(from)
			if err != nil {
				return "", err
			}
			defer r.Close()
			return path, review.Save(path, func(w io.Writer) error { return review.Report(ctx, w, r.Attempts) })
		}, func(path string) {
			prompt.Ask(w, text.T("The report is ready"), path, prompt.Choice{Label: text.T("Close")}, prompt.Choice{Label: text.T("Open it in the browser"), Do: func() {
				address := &url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
				if err := fyne.CurrentApp().OpenURL(address); err != nil {
					prompt.Fail(w, text.T("Cannot open the file"), err)
				}
			}})
		})
	})
}
