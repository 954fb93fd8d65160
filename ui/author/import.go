package author

import (
	"context"
	"errors"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/scenario/interchange"
	"github.com/opfor/opfor/ui/prompt"
	"github.com/opfor/opfor/ui/text"
)

// intake is the dialog for an import.
type intake struct {
	window      fyne.Window
	workspace   *Workspace // nil if no scenario is open
	created     func(*edit.Document)
	form        *prompt.Form
	file, types *widget.Entry
	target      *widget.Select
}

// trial is an import that has been made on a document of its own.
type trial struct {
	source *interchange.Source
	doc    *edit.Document
	err    error // shown in the form, where it can be put right
}

// ShowImport asks for another tool's file, and previews it. It then goes into the workspace, which may be nil, or into a new
// scenario that is given to created.
func ShowImport(window fyne.Window, folder string, workspace *Workspace, created func(*edit.Document)) {
	in := &intake{window: window, workspace: workspace, created: created}
	in.form = prompt.NewForm(window, text.T("Import"), text.T("MSDL, C2SIM, ORBAT Mapper JSON, a CSV order of battle, GeoJSON or KML."))
	addFile := func(label, placeholder string, extensions []string) (entry *widget.Entry) {
		entry = in.form.AddEntry(label, "", placeholder, widget.NewButtonWithIcon("", theme.FolderOpenIcon(), func() {
			prompt.Open(window, folder, extensions, entry.SetText)
		}))
		return entry
	}
	in.file = addFile(text.T("File"), "", interchange.Extensions)
	in.types = addFile(text.T("Table of types"), text.T("Optional: a CSV file"), []string{".csv"})
	in.target = in.form.AddSelect(text.T("Into"), []string{text.T("A new scenario")})
	if workspace != nil {
		workspace.Commit()
		in.target.Options = append(in.target.Options, text.T("The open scenario"))
	}
	in.target.SetSelectedIndex(len(in.target.Options) - 1)
	in.form.Show(text.T("Preview"), in.try)
}

func (in *intake) try() {
	file, types := strings.Trim(in.file.Text, `" `), strings.Trim(in.types.Text, `" `)
	if file == "" {
		in.form.Settle(errors.New(text.T("Choose a file to import.")))
		return
	}
	var fork *edit.Document
	if in.target.SelectedIndex() > 0 {
		fork = in.workspace.doc.Fork()
	}
	in.form.Settle(nil)
	prompt.Work(in.window, text.T("Reading the file"), func(context.Context, *prompt.Progress) (trial, error) {
		return attempt(file, types, fork), nil
	}, func(t trial) {
		if t.err != nil {
			in.form.Resume()
			in.form.Settle(t.err)
			return
		}
		in.offer(t, fork != nil)
	})
}

// offer previews a trial, which was made on a fork of the open scenario or else on a new one.
func (in *intake) offer(t trial, forked bool) {
	back := prompt.Choice{Label: text.T("Back"), Do: func() { in.form.Resume() }}
	prompt.Show(in.window, text.T("Preview"), preview(t.source), prompt.Cancel(), back, prompt.Choice{Label: text.T("Import"), Do: func() {
		if !forked {
			in.created(t.doc)
			return
		}
		in.workspace.doc.Adopt(t.doc)
		in.workspace.edited()
	}})
}

// attempt imports into a document, or for nil into a new one.
func attempt(file, types string, doc *edit.Document) (t trial) {
	var table interchange.Table
	if t.source, t.err = interchange.Read(file, time.Time{}); t.err == nil && types != "" {
		table, t.err = interchange.ReadTable(types)
	}
	if t.doc = doc; t.err == nil && doc == nil {
		t.doc, t.err = t.source.Blank()
	}
	if t.err == nil {
		t.err = t.source.Into(t.doc, table)
	}
	return t
}

func preview(s *interchange.Source) fyne.CanvasObject {
	lines := s.Preview()
	force := listOf(len(lines), 3, func(i int) []string {
		line := lines[i]
		if line.Unplaced {
			line.Position = text.T("to be placed")
		}
		if line.Depth == 0 {
			line.Type = text.Word(line.Type)
		}
		return []string{strings.Repeat("    ", line.Depth) + line.Name, line.Type, line.Position}
	})
	notes := func(format string, all []string) *container.TabItem {
		// A row is cut short, so the one that is selected is also shown whole.
		list, whole := listOf(len(all), 1, func(i int) []string { return all[i : i+1] }), prompt.Paragraph("")
		list.OnSelected = func(i int) { whole.SetText(all[i]) }
		return container.NewTabItem(text.F(format, len(all)), container.NewBorder(nil, whole, nil, nil, list))
	}
	tabs := container.NewAppTabs(container.NewTabItem(text.T("Order of battle"), force),
		notes(text.Key("Guessed (%d)"), s.Guessed), notes(text.Key("Dropped (%d)"), s.Dropped))
	summary := text.F("%s: %d sides, %d units, %d items of equipment, %d graphics; %d replaced", s.Format, s.Sides, s.Units, s.Equipment, s.Graphics, s.Replaced)
	return container.NewBorder(heading(summary), nil, nil, nil, container.NewStack(prompt.Strut(720, 360), tabs))
}

// listOf returns a list whose rows have columns of text.
func listOf(rows, columns int, cells func(row int) []string) *widget.List {
	return widget.NewList(func() int { return rows }, func() fyne.CanvasObject {
		row := container.NewGridWithColumns(columns)
		for range columns {
			row.Add(&widget.Label{Truncation: fyne.TextTruncateEllipsis})
		}
		return row
	}, func(i int, row fyne.CanvasObject) {
		for j, cell := range cells(i) {
			row.(*fyne.Container).Objects[j].(*widget.Label).SetText(cell)
		}
	})
}
