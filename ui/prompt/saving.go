package prompt

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/ui/text"
)

// File is a scenario or a script that is being edited.
type File interface {
	Title() string
	File() string // empty until it is saved
	Modified() bool
	Save() error
	SaveAs(path string) error
}

// Saving is the questions that go with saving a file. Each of its methods calls done, which may be nil, only if all went well.
type Saving struct {
	Window     fyne.Window
	File       File
	Folder     string // to suggest, if the file has none
	Extensions []string
	Saved      func() // after each saving
	Revert     func() // drops the edits for what is on the disk
}

// Save saves the file. It asks for a name if there is none, and asks before it overwrites what another program has changed.
func (s Saving) Save(done func()) {
	switch err := s.File.Save(); {
	case errors.Is(err, edit.ErrUntitled):
		s.SaveAs(done)
	case errors.Is(err, edit.ErrChangedOnDisk):
		Ask(s.Window, text.T("The file has changed on the disk"), text.F("Another program has changed %s since it was opened here.", s.File.File()),
			Cancel(), Choice{text.T("Drop my changes"), s.Revert},
			Choice{text.T("Overwrite it"), func() { s.finish(s.File.SaveAs(s.File.File()), done) }},
			Choice{text.T("Save as…"), func() { s.SaveAs(done) }})
	default:
		s.finish(err, done)
	}
}

// SaveAs asks for a name, and saves the file under it.
func (s Saving) SaveAs(done func()) {
	name := strings.Map(func(r rune) rune {
		if strings.ContainsRune(` /\:*?"<>|`, r) {
			return '-'
		}
		return r
	}, strings.ToLower(s.File.Title()))
	suggestion := cmp.Or(s.File.File(), filepath.Join(s.Folder, strings.TrimSuffix(name, s.Extensions[0])+s.Extensions[0]))
	Save(s.Window, text.T("Save as"), suggestion, s.Extensions, func(path string) { s.finish(s.File.SaveAs(path), done) })
}

func (s Saving) finish(err error, done func()) {
	if err != nil {
		Fail(s.Window, text.T("Cannot save"), err)
		return
	}
	if s.Saved(); done != nil {
		done()
	}
}

// Release asks about unsaved changes before the file is closed.
func (s Saving) Release(done func()) {
	if !s.File.Modified() {
		done()
		return
	}
	Ask(s.Window, text.T("Save your changes?"), text.F("%s has changes that are not saved.", s.File.Title()),
		Cancel(), Choice{text.T("Don't save"), done}, Choice{text.T("Save"), func() { s.Save(done) }})
}
