// Package ui is Opfor's window: its pages, menus and files. It only shows and forwards. Edits belong to scenario/edit, and control
// to scenario/exercise.
package ui

import (
	"context"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/scenario/symbol"
	"github.com/opfor/opfor/ui/author"
	"github.com/opfor/opfor/ui/control"
	"github.com/opfor/opfor/ui/doctrine"
	"github.com/opfor/opfor/ui/mapview"
	"github.com/opfor/opfor/ui/playback"
	"github.com/opfor/opfor/ui/prompt"
	"github.com/opfor/opfor/ui/text"
)

// Options says how the window starts.
type Options struct {
	Open    string          // a scenario, recording or script, or an example's name; empty for the start screen
	Run     bool            // run that scenario at once
	Network control.Network // for exercises, until the user changes it
	Release string
}

// App is the window. It is for the UI goroutine.
type App struct {
	options Options
	window  fyne.Window
	prefs   preferences
	storage string // the folder for recovery copies
	stop    context.CancelFunc

	page     page
	contents [pages]fyne.CanvasObject // nil for a page that is not open
	bar      *fyne.Container
	body     *fyne.Container

	document  *edit.Document
	outdated  *edit.Document // the user has been told that its file has changed
	workspace *author.Workspace
	editor    *doctrine.Editor
	desk      *control.Desk
	screen    *playback.Screen

	run      runOptions
	afterRun func() // what the exercise was ended for; nil to show its result
}

// page is one of the things that the window can show.
type page int

const (
	startPage page = iota
	scenarioPage
	doctrinePage
	exercisePage
	playbackPage
	pages
)

var pageNames = [pages]string{text.Key("Home"), text.Key("Scenario"), text.Key("Doctrine"), text.Key("Exercise"), text.Key("Playback")}

// New returns the window, not yet shown.
func New(app fyne.App, o Options) *App {
	a := &App{
		options: o, window: app.NewWindow("Opfor"), prefs: preferences{app.Preferences()}, storage: filepath.FromSlash(app.Storage().RootURI().Path()),
		bar: container.NewStack(), body: container.NewStack(),
	}
	text.Use(a.prefs.language())
	app.Settings().SetTheme(newLook(a.prefs.String(themeKey)))
	var ctx context.Context
	ctx, a.stop = context.WithCancel(context.Background())
	a.editor = doctrine.NewEditor(ctx, doctrine.Host{
		Window: a.window, Recovery: a.scriptRecovery(), Folder: a.folder, Changed: a.retitle, Saved: a.scriptSaved,
	})
	a.window.SetPadded(false)
	a.window.SetContent(container.NewBorder(container.NewVBox(a.bar, widget.NewSeparator()), nil, nil, nil, a.body))
	a.rebuild()
	a.window.Resize(a.prefs.size())
	a.window.SetMaster()
	a.window.SetIcon(mapview.Icon(symbol.OfUnit(cgf.Opposing, catalog.Tank, 0)))
	a.window.Canvas().SetOnTypedKey(a.typedKey)
	a.window.SetCloseIntercept(a.quit)
	a.window.SetOnDropped(func(_ fyne.Position, files []fyne.URI) {
		if len(files) > 0 && !a.asking() {
			a.open(filepath.FromSlash(files[0].Path()))
		}
	})
	app.Lifecycle().SetOnEnteredForeground(a.followDisk)
	return a
}

// Window returns the window, to be shown.
func (a *App) Window() fyne.Window { return a.window }

// Start opens what the options name, once the window is up, or else offers what a crash left unsaved.
func (a *App) Start() {
	a.offerRecovery(func(restored bool) {
		switch o := a.options; {
		case restored || o.Open == "":
		case o.Run:
			a.openScenario(o.Open, a.runScenario)
		default:
			a.open(o.Open)
		}
	})
}

// Close ends any exercise, and returns once its recording is whole. Call it when the window has gone. Unsaved work that the user
// was not asked about keeps its recovery copy.
func (a *App) Close() error {
	if a.stop(); a.desk != nil {
		return a.desk.Close()
	}
	return nil
}

// rebuild makes all the widgets anew, in the language in use.
func (a *App) rebuild() {
	a.contents[doctrinePage] = a.editor.Content()
	if a.document != nil {
		a.buildWorkspace()
	}
	if a.desk != nil {
		a.contents[exercisePage] = a.desk.Content()
	}
	if a.screen != nil {
		a.contents[playbackPage] = a.screen.Content()
	}
	a.turnTo(a.page)
}

// turnTo shows a page. In place of one that is not open it shows the scenario, or else the start screen.
func (a *App) turnTo(p page) {
	if p != startPage && a.contents[p] == nil {
		if p = scenarioPage; a.document == nil {
			p = startPage
		}
	}
	if p == startPage {
		a.contents[p] = a.buildStart()
	}
	if a.screen != nil && p != playbackPage {
		a.screen.Pause()
	}
	a.page = p
	a.window.Canvas().Unfocus()
	a.body.Objects = []fyne.CanvasObject{a.contents[p]}
	a.body.Refresh()
	a.buildBar()
	a.window.SetMainMenu(a.buildMenu())
	a.retitle()
}

func (a *App) buildBar() {
	icons := [pages]fyne.Resource{theme.HomeIcon(), theme.DocumentCreateIcon(), theme.FileTextIcon(), theme.MediaPlayIcon(), theme.HistoryIcon()}
	tabs := container.NewHBox()
	for p := range pages {
		if p != startPage && a.contents[p] == nil {
			continue
		}
		tab := widget.NewButtonWithIcon(text.T(pageNames[p]), icons[p], func() { a.turnTo(p) })
		if tab.Importance = widget.LowImportance; p == a.page {
			tab.Importance = widget.HighImportance
		}
		tabs.Add(tab)
	}
	tools := container.NewHBox()
	if a.page == scenarioPage {
		run := widget.NewButtonWithIcon(text.T("Run"), theme.MediaPlayIcon(), a.runScenario)
		run.Importance = widget.SuccessImportance
		tools = container.NewHBox(
			widget.NewButtonWithIcon(text.T("Save"), theme.DocumentSaveIcon(), a.save),
			widget.NewButtonWithIcon(text.T("Network…"), theme.ComputerIcon(), a.askNetwork),
			widget.NewButtonWithIcon(text.T("Run options…"), theme.SettingsIcon(), a.askRunOptions), run)
	}
	a.bar.Objects = []fyne.CanvasObject{container.NewPadded(container.NewBorder(nil, nil, tabs, tools))}
	a.bar.Refresh()
}

func (a *App) retitle() {
	var subject string
	switch a.page {
	case scenarioPage:
		if subject = a.document.Title(); a.document.Modified() {
			subject += " *"
		}
	case doctrinePage:
		subject = a.editor.Title()
	case exercisePage:
		subject = a.desk.Scenario().Name
	case playbackPage:
		subject = filepath.Base(a.screen.Path())
	}
	title := "Opfor"
	if subject != "" {
		title = subject + " - Opfor"
	}
	if title != a.window.Title() {
		a.window.SetTitle(title)
	}
}

// typedKey takes the keys that are pressed while nothing has the focus.
func (a *App) typedKey(e *fyne.KeyEvent) {
	switch {
	case prompt.Escape(a.window, e) || e.Name != fyne.KeySpace || a.asking():
	case a.page == exercisePage:
		a.desk.Toggle()
	case a.page == playbackPage:
		a.screen.Toggle()
	}
}

// asking reports whether a dialog is open.
func (a *App) asking() bool {
	return slices.ContainsFunc(a.window.Canvas().Overlays().List(), func(overlay fyne.CanvasObject) bool {
		_, isDialog := overlay.(*widget.PopUp)
		return isDialog
	})
}

// quit asks about all that would be lost, and closes the window.
func (a *App) quit() {
	if a.asking() {
		return
	}
	a.releaseDocument(func() {
		a.editor.Release(func() {
			a.endExercise(func() {
				if a.editor.Close(); a.document != nil {
					a.document.Close()
				}
				a.prefs.setSize(a.window.Canvas().Size())
				a.window.Close()
			})
		})
	})
}
