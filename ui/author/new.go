package author

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf/quantity"
	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/ui/prompt"
	"github.com/opfor/opfor/ui/text"
)

// The choices of ground, in the order offered.
const (
	hills = iota
	coast
	plain
	fromFiles
)

// beginning is the dialog for a new scenario.
type beginning struct {
	window             fyne.Window
	form               *prompt.Form
	ground             *widget.Select
	name, center, size *widget.Entry
	seed, files        *widget.Entry
}

// ShowNew asks for a name and the ground, and gives a new scenario to created.
func ShowNew(window fyne.Window, created func(*edit.Document)) {
	b := &beginning{window: window, form: prompt.NewForm(window, text.T("New scenario"), "")}
	b.name = b.form.AddEntry(text.T("Name"), text.T("New scenario"), "")
	b.ground = b.form.AddSelect(text.T("Ground"), []string{
		text.T("Generated: hills, woods and villages"), text.T("Generated: a coast"), text.T("Generated: a bare plain"), text.T("From terrain files"),
	})

	b.files = widget.NewMultiLineEntry()
	b.files.PlaceHolder = text.T("One a line: GeoTIFF, DTED or SRTM heights,\nand OSM, GeoJSON or shape features")
	addFile := widget.NewButtonWithIcon(text.T("Add a file…"), theme.FileIcon(), func() {
		prompt.Open(window, b.folder(), slices.Concat(elevationFiles, featureFiles), b.add)
	})
	addFolder := widget.NewButtonWithIcon(text.T("Add a folder…"), theme.FolderOpenIcon(), func() { prompt.Folder(window, b.folder(), b.add) })
	b.form.Add(text.T("Files"), container.NewVBox(b.files, container.NewHBox(layout.NewSpacer(), addFile, addFolder)))
	b.center = b.form.AddEntry(text.T("Centre"), "", "")
	b.size = b.form.AddEntry(text.T("Size"), "12km", example("12km"))
	b.seed = b.form.AddEntry(text.T("Seed"), "3", "")

	b.ground.OnChanged = func(string) {
		generated := b.ground.SelectedIndex() != fromFiles
		enable(b.seed, generated)
		if generated {
			b.center.SetPlaceHolder(usualCenter)
		} else {
			b.center.SetPlaceHolder(text.T("The middle of the data"))
		}
	}
	b.files.OnChanged = func(string) { b.ground.SetSelectedIndex(fromFiles) }
	b.ground.SetSelectedIndex(hills)
	b.form.Show(text.T("Create"), func() { b.create(created) })
}

const usualCenter = "50.0, 11.55"

func (b *beginning) paths() (paths []string) {
	for line := range strings.Lines(b.files.Text) {
		if line = strings.Trim(line, "\"\r\n\t "); line != "" {
			paths = append(paths, line)
		}
	}
	return paths
}

func (b *beginning) folder() string {
	if paths := b.paths(); len(paths) > 0 {
		return filepath.Dir(paths[len(paths)-1])
	}
	return "."
}

func (b *beginning) add(path string) { b.files.SetText(strings.Join(append(b.paths(), path), "\n")) }

// read returns the ground as it is typed.
func (b *beginning) read() (g edit.Ground, err error) {
	refuse := func(label string, err error) (edit.Ground, error) { return g, errors.New(label + ": " + err.Error()) }
	choice, center := b.ground.SelectedIndex(), strings.TrimSpace(b.center.Text)
	if g.Flat, g.Coast = choice == plain, choice == coast; choice == fromFiles {
		if g.Files = b.paths(); len(g.Files) == 0 {
			return g, errors.New(text.T("Add at least one file of heights."))
		}
	} else if center == "" {
		center = usualCenter
	}
	if center != "" {
		at, err := geo.Parse(center)
		if err != nil {
			return refuse(text.T("Centre"), err)
		}
		g.Center = &at
	}
	size, err := quantity.Length(b.size.Text)
	if err != nil {
		return refuse(text.T("Size"), err)
	}
	g.Size = r2.Vec{X: size, Y: size}
	if g.Seed, err = strconv.ParseUint(strings.TrimSpace(b.seed.Text), 10, 64); err != nil && choice != fromFiles {
		return refuse(text.T("Seed"), errors.New(text.T("give a whole number")))
	}
	return g, nil
}

func (b *beginning) create(created func(*edit.Document)) {
	ground, err := b.read()
	if err != nil {
		b.form.Settle(err)
		return
	}
	type result struct {
		doc *edit.Document
		err error // shown in the form, where it can be put right
	}
	name := strings.TrimSpace(b.name.Text)
	b.form.Settle(nil)
	prompt.Work(b.window, text.T("Loading the ground…"), func(context.Context, *prompt.Progress) (result, error) {
		doc, err := edit.New(name, ground)
		return result{doc, err}, nil
	}, func(r result) {
		if r.err == nil {
			created(r.doc)
			return
		}
		b.form.Resume()
		b.form.Settle(r.err)
	})
}
