package doctrine

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/ui/prompt"
	"github.com/opfor/opfor/ui/text"
)

func (e *Editor) saving(s *edit.Script) prompt.Saving {
	return prompt.Saving{
		Window: e.host.Window, File: s, Folder: e.host.Folder(), Extensions: []string{".lua"},
		Saved: func() {
			e.retitle()
			e.host.Saved(s.File())
		},
		Revert: func() { e.revert(s) },
	}
}

// Save saves the script that is shown, and then calls done, which may be nil.
func (e *Editor) Save(done func()) { e.saving(e.current).Save(done) }

// SaveAs saves it under another name.
func (e *Editor) SaveAs() { e.saving(e.current).SaveAs(nil) }

// Release asks about each unsaved script, and calls done unless the user cancels.
func (e *Editor) Release(done func()) { e.release(slices.Clone(e.scripts), done) }

func (e *Editor) release(rest []*edit.Script, done func()) {
	if len(rest) == 0 {
		done()
		return
	}
	e.saving(rest[0]).Release(func() { e.release(rest[1:], done) })
}

// Close forgets the recovery copies. Call it once the scripts are released.
func (e *Editor) Close() {
	for _, s := range e.scripts {
		s.Close()
	}
}

// followDisk takes up what another editor has saved, unless that would lose what was typed here.
func (e *Editor) followDisk() {
	for _, s := range e.scripts {
		if !s.Modified() && s.ChangedOnDisk() && s.Reload() == nil {
			e.reloaded(s)
		}
	}
}

func (e *Editor) revert(s *edit.Script) {
	if err := s.Reload(); err != nil {
		prompt.Fail(e.host.Window, text.T("Cannot open the file"), err)
		return
	}
	e.reloaded(s)
}

func (e *Editor) reloaded(s *edit.Script) {
	if s == e.current {
		e.code.entry.SetText(s.Text())
	}
	e.retitle()
	e.host.Saved(s.File())
}

// openOutside saves the script, and hands it to the user's own editor.
func (e *Editor) openOutside() {
	s := e.current
	launch := func() {
		go func() {
			if said, err := editorCommand(s.File()).CombinedOutput(); err != nil {
				err = errors.Join(err, errors.New(string(said)+text.T("Set the environment variable VISUAL to the command of an editor with a window.")))
				fyne.Do(func() { prompt.Fail(e.host.Window, text.T("Cannot start your editor"), err) })
			}
		}()
	}
	if s.File() == "" || s.Modified() {
		e.Save(launch)
	} else {
		launch()
	}
}

// editorCommand never asks Windows or macOS merely to open a script, which may mean to run it.
func editorCommand(path string) *exec.Cmd {
	switch visual := strings.Fields(os.Getenv("VISUAL")); {
	case len(visual) > 0:
		return exec.Command(visual[0], append(visual[1:], path)...)
	case runtime.GOOS == "windows":
		return exec.Command("notepad", path)
	case runtime.GOOS == "darwin":
		return exec.Command("open", "-t", path)
	default:
		return exec.Command("xdg-open", path)
	}
}
