package prompt

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/storage"

	"github.com/opfor/opfor/ui/text"
)

// Open asks for a file that has one of some extensions, such as ".yaml", starting in a folder.
func Open(w fyne.Window, folder string, extensions []string, chosen func(path string)) {
	d := dialog.NewFileOpen(func(file fyne.URIReadCloser, err error) {
		if err != nil {
			Fail(w, text.T("Cannot open the file"), err)
		} else if file != nil {
			file.Close()
			chosen(filepath.FromSlash(file.URI().Path()))
		}
	}, w)
	d.SetFilter(storage.NewExtensionFileFilter(extensions))
	browse(w, d, folder, text.T("Open a file"), text.T("Open"))
}

// Folder asks for a folder, starting in another.
func Folder(w fyne.Window, folder string, chosen func(path string)) {
	d := dialog.NewFolderOpen(func(folder fyne.ListableURI, err error) {
		if err != nil {
			Fail(w, text.T("Cannot open the folder"), err)
		} else if folder != nil {
			chosen(filepath.FromSlash(folder.Path()))
		}
	}, w)
	browse(w, d, folder, text.T("Choose a folder"), text.T("Choose"))
}

func browse(w fyne.Window, d *dialog.FileDialog, folder, title, confirm string) {
	folder, _ = filepath.Abs(folder) // without one, the dialog starts at home
	if start, err := storage.ListerForURI(storage.NewFileURI(folder)); err == nil {
		d.SetLocation(start)
	}
	d.SetTitleText(title)
	d.SetConfirmText(confirm)
	d.SetDismissText(text.T("Cancel"))
	d.SetView(dialog.ListView)
	d.Show()
	d.Resize(fyne.NewSize(820, 560).Min(w.Canvas().Size()))
}

// Save asks where to save, and before a file is replaced. The name is given the first of some extensions unless it has one of them.
// Unlike Fyne's dialog, which empties the file that it is given, it touches nothing.
func Save(w fyne.Window, title, suggestion string, extensions []string, chosen func(path string)) {
	suggestion, _ = filepath.Abs(suggestion) // if it fails, the fields are only blank
	form := NewForm(w, title, "")
	name := form.AddEntry(text.T("File name"), filepath.Base(suggestion), "")
	folder := form.AddFolder(text.T("Folder"), filepath.Dir(suggestion), "")
	form.Show(text.T("Save"), func() {
		path, err := destination(folder.Text, name.Text, extensions)
		if !form.Settle(err) {
			return
		}
		if _, err := os.Stat(path); err != nil {
			chosen(path)
			return
		}
		Ask(w, text.T("Replace the file?"), text.F("%s already exists.", path),
			Choice{text.T("Replace"), func() { chosen(path) }}, Choice{text.T("Choose another name"), func() { Save(w, title, path, extensions, chosen) }})
	})
}

func destination(folder, name string, extensions []string) (string, error) {
	if name = strings.TrimSpace(name); name == "" {
		return "", errors.New(text.T("The file needs a name."))
	}
	if !slices.Contains(extensions, strings.ToLower(filepath.Ext(name))) {
		name += extensions[0]
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(strings.TrimSpace(folder), name)
	}
	if info, err := os.Stat(filepath.Dir(name)); err != nil || !info.IsDir() {
		return "", errors.New(text.F("There is no folder %s.", filepath.Dir(name)))
	}
	return filepath.Abs(name)
}
