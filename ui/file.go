package ui

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/scripts"
	"github.com/opfor/opfor/ui/author"
	"github.com/opfor/opfor/ui/prompt"
	"github.com/opfor/opfor/ui/text"
)

var scenarioExtensions = []string{".yaml", ".yml"}

// folder returns where the user is working: beside the scenario, or the latest file, or else in the current folder.
func (a *App) folder() string {
	if a.document != nil && a.document.File() != "" {
		return filepath.Dir(a.document.File())
	}
	for _, path := range a.prefs.recent() {
		if _, err := os.Stat(path); err == nil && !isRecording(path) {
			return filepath.Dir(path)
		}
	}
	return "."
}

func (a *App) browse() {
	prompt.Open(a.window, a.folder(), append([]string{".opfor", ".lua"}, scenarioExtensions...), a.open)
}

func isRecording(path string) bool { return strings.EqualFold(filepath.Ext(path), ".opfor") }

// open opens a file of any kind, or else the example of a name.
func (a *App) open(name string) {
	path, _ := filepath.Abs(name) // if it fails, so will the opening
	switch {
	case isRecording(name):
		a.openRecording(path, 0)
	case strings.EqualFold(filepath.Ext(name), ".lua"):
		a.editScript(path, 0)
	default:
		a.openScenario(name, nil)
	}
}

// openScenario opens a file, or else the example of a name, and then calls done, which may be nil.
func (a *App) openScenario(name string, done func()) {
	a.releaseDocument(func() {
		a.load(done, func() (*edit.Document, error) {
			if info, err := os.Stat(name); err != nil || info.IsDir() {
				if example, err := fs.ReadFile(scripts.Examples, name+".yaml"); err == nil {
					return edit.FromText(name, example)
				}
			}
			return edit.Open(name)
		})
	})
}

func (a *App) load(done func(), read func() (*edit.Document, error)) {
	prompt.Work(a.window, text.T("Opening the scenario"), func(_ context.Context, progress *prompt.Progress) (*edit.Document, error) {
		progress.Set(text.T("Reading the file"), 0)
		return read()
	}, func(d *edit.Document) {
		if a.adopt(d); done != nil {
			done()
		}
	})
}

func (a *App) newScenario() { a.releaseDocument(func() { author.ShowNew(a.window, a.adopt) }) }

// adopt puts a document, or none for nil, in place of one that has been released.
func (a *App) adopt(d *edit.Document) {
	if a.document != nil {
		a.workspace.Close()
		a.document.Close()
	}
	a.document, a.workspace, a.contents[scenarioPage], a.run = d, nil, nil, runOptions{}
	if d == nil {
		a.turnTo(startPage)
		return
	}
	if d.File() != "" {
		a.prefs.remember(d.File())
	}
	a.buildWorkspace()
	a.turnTo(scenarioPage)
	if err := d.KeepRecovery(a.scenarioRecovery()); err != nil {
		prompt.Fail(a.window, text.T("Save your work often"), err)
	}
}

func (a *App) buildWorkspace() {
	if a.workspace != nil {
		a.workspace.Commit()
		a.workspace.Close()
	}
	a.workspace = author.New(a.window, a.document)
	a.workspace.OnChange = a.retitle
	a.workspace.OnEditDoctrine = func(name, path string) { a.editScript(cmp.Or(path, name), 0) }
	a.contents[scenarioPage] = a.workspace.Content()
}

func (a *App) saving() prompt.Saving {
	a.workspace.Commit()
	return prompt.Saving{Window: a.window, File: a.document, Folder: a.folder(), Extensions: scenarioExtensions, Revert: a.revert, Saved: func() {
		a.prefs.remember(a.document.File())
		a.workspace.Recheck()
		a.window.SetMainMenu(a.buildMenu())
		a.retitle()
	}}
}

func (a *App) revert() {
	path := a.document.File()
	a.load(nil, func() (*edit.Document, error) { return edit.Open(path) })
}

// followDisk offers what another program has saved, unless that would lose edits. Saving asks about those.
func (a *App) followDisk() {
	if d := a.document; d != nil && a.page == scenarioPage && !a.asking() && !d.Modified() && d.ChangedOnDisk() && d != a.outdated {
		a.outdated = d
		prompt.Ask(a.window, text.T("The file has changed on the disk"), text.F("Another program has changed %s since it was opened here.", d.File()),
			prompt.Choice{Label: text.T("Keep what is shown")}, prompt.Choice{Label: text.T("Open it again"), Do: a.revert})
	}
}

func (a *App) save() {
	if a.page == doctrinePage {
		a.editor.Save(nil)
	} else {
		a.saving().Save(nil)
	}
}

func (a *App) saveAs() {
	if a.page == doctrinePage {
		a.editor.SaveAs()
	} else {
		a.saving().SaveAs(nil)
	}
}

// releaseDocument asks about unsaved changes, and calls done unless the user cancels. The document stays until another is adopted.
func (a *App) releaseDocument(done func()) {
	if a.document == nil {
		done()
	} else {
		a.saving().Release(done)
	}
}

func (a *App) closePage() {
	switch a.page {
	case scenarioPage:
		a.releaseDocument(func() { a.adopt(nil) })
	case exercisePage:
		a.desk.Stop(nil)
	case playbackPage:
		a.closeRecording()
		a.turnTo(playbackPage)
	}
}

func (a *App) editScript(name string, line int) {
	a.turnTo(doctrinePage)
	a.editor.Open(name, line)
}

func (a *App) scriptSaved(path string) {
	if a.workspace != nil {
		a.workspace.Recheck()
	}
	if a.desk != nil {
		a.desk.Reload(path)
	}
}
