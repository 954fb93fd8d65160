package ui

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
	"go.yaml.in/yaml/v3"

	"github.com/opfor/opfor/scripts"
	"github.com/opfor/opfor/ui/prompt"
	"github.com/opfor/opfor/ui/text"
)

var motto = text.Key("Computer-generated forces for training: build a scenario on the map, run it, and see why each unit acted.")

func (a *App) buildStart() fyne.CanvasObject {
	create := widget.NewButtonWithIcon(text.T("New scenario…"), theme.ContentAddIcon(), a.newScenario)
	create.Importance = widget.HighImportance
	actions := container.NewHBox(create, widget.NewButtonWithIcon(text.T("Open a scenario or recording…"), theme.FolderOpenIcon(), a.browse), layout.NewSpacer())
	for _, l := range languages {
		if l.Language != text.Current() {
			actions.Add(&widget.Button{Text: l.name, Importance: widget.LowImportance, OnTapped: func() { a.setLanguage(l.Language) }})
		}
	}
	name := &widget.Label{Text: "Opfor", TextStyle: fyne.TextStyle{Bold: true}, SizeName: theme.SizeNameHeadingText}
	top := container.NewVBox(name, prompt.Paragraph(text.T(motto)), container.NewPadded(actions), prompt.Strut(0, 14))
	lists := container.New(columns{}, section(text.T("Examples"), a.examples()), section(text.T("Recent files"), a.recentFiles()))
	return container.New(sheet{}, container.NewBorder(top, nil, nil, nil, lists))
}

func section(title string, rows []fyne.CanvasObject) fyne.CanvasObject {
	heading := &widget.Label{Text: title, TextStyle: fyne.TextStyle{Bold: true}, SizeName: theme.SizeNameSubHeadingText}
	return container.NewBorder(container.NewVBox(heading, widget.NewSeparator()), nil, nil, nil, container.NewVScroll(container.NewVBox(rows...)))
}

func (a *App) examples() (rows []fyne.CanvasObject) {
	files, _ := fs.Glob(scripts.Examples, "*.yaml") // the pattern is well formed
	demo := scripts.Demo + ".yaml"
	for _, file := range append([]string{demo}, slices.DeleteFunc(files, func(file string) bool { return file == demo })...) {
		// The examples are embedded, and tested.
		var about struct{ Name, Description string }
		source, _ := fs.ReadFile(scripts.Examples, file)
		_ = yaml.Unmarshal(source, &about)
		name := strings.TrimSuffix(file, ".yaml")
		words := widget.NewRichText(
			&widget.TextSegment{Text: text.Word(about.Name), Style: widget.RichTextStyle{TextStyle: fyne.TextStyle{Bold: true}}},
			&widget.TextSegment{Text: text.T(strings.TrimSpace(about.Description)), Style: widget.RichTextStyle{ColorName: theme.ColorNamePlaceHolder}})
		if words.Wrapping = fyne.TextWrapWord; text.Current() == text.Chinese {
			words.Wrapping = fyne.TextWrapBreak // Fyne would break a line only at the spaces round a name
		}
		buttons := container.NewHBox(
			widget.NewButtonWithIcon(text.T("Open"), theme.DocumentCreateIcon(), func() { a.openScenario(name, nil) }),
			widget.NewButtonWithIcon(text.T("Run"), theme.MediaPlayIcon(), func() { a.openScenario(name, a.runScenario) }), prompt.Strut(8, 0))
		rows = append(rows, container.NewBorder(nil, nil, nil, container.NewCenter(buttons), words), widget.NewSeparator())
	}
	return rows
}

func (a *App) recentFiles() (rows []fyne.CanvasObject) {
	for _, path := range a.prefs.recent() {
		if _, err := os.Stat(path); err != nil {
			continue
		}
		icon := theme.DocumentIcon()
		if isRecording(path) {
			icon = theme.HistoryIcon()
		}
		words := widget.NewRichText(
			&widget.TextSegment{Text: filepath.Base(path), Style: widget.RichTextStyle{}},
			&widget.TextSegment{Text: filepath.Dir(path), Style: widget.RichTextStyle{ColorName: theme.ColorNamePlaceHolder, SizeName: theme.SizeNameCaptionText}})
		words.Truncation = fyne.TextTruncateEllipsis
		open := &widget.Button{Importance: widget.LowImportance, OnTapped: func() { a.open(path) }}
		rows = append(rows, container.NewStack(open, container.NewBorder(nil, nil, container.NewPadded(widget.NewIcon(icon)), nil, words)))
	}
	if rows == nil {
		return []fyne.CanvasObject{&widget.Label{Text: text.T("Scenarios and recordings that you open will be listed here."), Wrapping: fyne.TextWrapWord, Importance: widget.LowImportance}}
	}
	return rows
}

// sheet lays its content out in the middle of the window, no wider than reads well.
type sheet struct{}

func (sheet) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(760, 420) }

func (sheet) Layout(content []fyne.CanvasObject, size fyne.Size) {
	width, top := min(size.Width-48, 1140), size.Height/24
	content[0].Move(fyne.NewPos((size.Width-width)/2, top))
	content[0].Resize(fyne.NewSize(width, size.Height-2*top))
}

// columns lays out a wide column and a narrow one.
type columns struct{}

func (columns) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (columns) Layout(both []fyne.CanvasObject, size fyne.Size) {
	const gutter = 32
	wide := (size.Width - gutter) * 0.66
	both[0].Resize(fyne.NewSize(wide, size.Height))
	both[1].Move(fyne.NewPos(wide+gutter, 0))
	both[1].Resize(fyne.NewSize(size.Width-wide-gutter, size.Height))
}
