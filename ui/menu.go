package ui

import (
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/opfor/opfor/ui/author"
	"github.com/opfor/opfor/ui/prompt"
	"github.com/opfor/opfor/ui/text"
)

// item returns a menu's item, with Ctrl and a key as its shortcut unless that is empty. Fyne obeys shortcuts even when their items
// are disabled or a dialog is open, so the item checks both.
func (a *App) item(label string, key fyne.KeyName, enabled bool, action func()) *fyne.MenuItem {
	item := &fyne.MenuItem{Label: label, Disabled: !enabled, Action: func() {
		if enabled && !a.asking() {
			action()
		}
	}}
	if key != "" {
		item.Shortcut = &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault}
	}
	return item
}

func shifted(item *fyne.MenuItem) *fyne.MenuItem {
	item.Shortcut.(*desktop.CustomShortcut).Modifier |= fyne.KeyModifierShift
	return item
}

func (a *App) buildMenu() *fyne.MainMenu {
	return fyne.NewMainMenu(a.fileMenu(), a.editMenu(), a.exerciseMenu(), a.viewMenu(), fyne.NewMenu(text.T("Help"),
		a.item(text.T("Keys and mouse"), "", true, func() { prompt.Tell(a.window, text.T("Keys and mouse"), keys()) }),
		a.item(text.T("About Opfor"), "", true, func() { prompt.Tell(a.window, "Opfor "+a.options.Release, text.T(motto)) })))
}

func keys() string {
	return strings.Join([]string{
		text.T("The wheel zooms the map about the pointer. Click a unit to select it."),
		text.T("In an exercise, right-click the map or the order of battle to give the selection orders."),
		text.T("With the map in focus, Space starts and pauses. In playback, comma and full stop go back and on by a second."),
		text.T("While drawing, Enter or a double click finishes, and Esc cancels."),
		text.T("The menus show the other shortcuts."),
	}, "\n\n")
}

func (a *App) fileMenu() *fyne.Menu {
	recent := a.item(text.T("Recent files"), "", len(a.prefs.recent()) > 0, func() {})
	if !recent.Disabled {
		recent.ChildMenu, recent.Action = fyne.NewMenu(""), nil
		for _, path := range a.prefs.recent() {
			recent.ChildMenu.Items = append(recent.ChildMenu.Items, a.item(path, "", true, func() { a.open(path) }))
		}
	}
	quit := a.item(text.T("Quit"), fyne.KeyQ, true, a.quit)
	quit.IsQuit = true
	saves := a.document != nil || a.page == doctrinePage
	return fyne.NewMenu(text.T("File"),
		a.item(text.T("New scenario…"), fyne.KeyN, true, a.newScenario),
		a.item(text.T("Open…"), fyne.KeyO, true, a.browse), recent, fyne.NewMenuItemSeparator(),
		a.item(text.T("Import…"), fyne.KeyI, true, a.importFile),
		a.item(text.T("Save"), fyne.KeyS, saves, a.save),
		shifted(a.item(text.T("Save as…"), fyne.KeyS, saves, a.saveAs)),
		a.item(text.T("Export the report…"), "", a.page == playbackPage, func() { a.screen.ExportReport() }), fyne.NewMenuItemSeparator(),
		a.item(text.T("Close"), fyne.KeyW, a.page != startPage && a.page != doctrinePage, a.closePage), quit)
}

func (a *App) editMenu() *fyne.Menu {
	clipboard := fyne.CurrentApp().Clipboard()
	// Fyne gives a menu's shortcuts to the menu first, so these pass them on to whatever is being typed in.
	edit := func(label string, shortcut fyne.Shortcut, inScenario func(*author.Workspace)) *fyne.MenuItem {
		return &fyne.MenuItem{Label: label, Shortcut: shortcut, Action: func() {
			if a.page == scenarioPage && !a.asking() {
				inScenario(a.workspace)
			} else if field, ok := a.window.Canvas().Focused().(fyne.Shortcutable); ok {
				field.TypedShortcut(shortcut)
			}
		}}
	}
	authoring := a.page == scenarioPage
	return fyne.NewMenu(text.T("Edit"),
		edit(text.T("Undo"), &fyne.ShortcutUndo{}, (*author.Workspace).Undo),
		edit(text.T("Redo"), &fyne.ShortcutRedo{}, (*author.Workspace).Redo), fyne.NewMenuItemSeparator(),
		edit(text.T("Cut"), &fyne.ShortcutCut{Clipboard: clipboard}, (*author.Workspace).Cut),
		edit(text.T("Copy"), &fyne.ShortcutCopy{Clipboard: clipboard}, (*author.Workspace).Copy),
		edit(text.T("Paste"), &fyne.ShortcutPaste{Clipboard: clipboard}, (*author.Workspace).Paste),
		a.item(text.T("Duplicate"), fyne.KeyD, authoring, func() { a.workspace.Duplicate() }),
		a.item(text.T("Delete"), "", authoring, func() { a.workspace.Delete() }), fyne.NewMenuItemSeparator(),
		edit(text.T("Select all"), &fyne.ShortcutSelectAll{}, (*author.Workspace).SelectAll))
}

func (a *App) exerciseMenu() *fyne.Menu {
	playing, live := a.page == playbackPage, a.desk != nil
	either := func(inPlayback, inExercise func()) func() {
		if playing {
			return inPlayback
		}
		return inExercise
	}
	return fyne.NewMenu(text.T("Control"),
		a.item(text.T("Run the scenario"), fyne.KeyR, a.document != nil, a.runScenario),
		a.item(text.T("Run options…"), "", a.document != nil, a.askRunOptions),
		a.item(text.T("Network…"), "", true, a.askNetwork), fyne.NewMenuItemSeparator(),
		a.item(text.T("Start or pause"), fyne.KeyP, playing || live, either(func() { a.screen.Toggle() }, func() { a.desk.Toggle() })),
		a.item(text.T("Step"), fyne.KeyT, playing || live, either(func() { a.screen.Step(time.Second) }, func() { a.desk.Step(0) })),
		a.item(text.T("Bookmark…"), fyne.KeyB, live && !playing, func() { a.desk.Bookmark() }),
		a.item(text.T("End the exercise…"), fyne.KeyE, live, func() { a.desk.Stop(nil) }), fyne.NewMenuItemSeparator(),
		a.item(text.T("Branch from here…"), "", playing, func() { a.screen.Branch() }))
}

func (a *App) viewMenu() *fyne.Menu {
	menu := fyne.NewMenu(text.T("View"))
	for p := range pages {
		key := fyne.KeyName(rune('1' + p))
		menu.Items = append(menu.Items, a.item(text.T(pageNames[p]), key, p == startPage || a.contents[p] != nil, func() { a.turnTo(p) }))
	}
	choose := func(label string, chosen bool, action func()) {
		item := a.item(label, "", true, action)
		item.Checked, menu.Items = chosen, append(menu.Items, item)
	}
	menu.Items = append(menu.Items, fyne.NewMenuItemSeparator())
	for _, t := range [][2]string{{light, text.T("Light")}, {dark, text.T("Dark")}, {"", text.T("Light or dark as the system is")}} {
		choose(t[1], a.prefs.String(themeKey) == t[0], func() { a.setTheme(t[0]) })
	}
	menu.Items = append(menu.Items, fyne.NewMenuItemSeparator())
	for _, l := range languages {
		choose(l.name, text.Current() == l.Language, func() { a.setLanguage(l.Language) })
	}
	return menu
}

// languages are each named in themselves, for someone who cannot read the other.
var languages = []struct {
	text.Language
	name string
}{{text.English, "English"}, {text.Chinese, "简体中文"}}

func (a *App) setLanguage(l text.Language) {
	a.prefs.SetString(languageKey, string(l))
	text.Use(l)
	a.rebuild()
}

func (a *App) setTheme(choice string) {
	a.prefs.SetString(themeKey, choice)
	fyne.CurrentApp().Settings().SetTheme(newLook(choice))
	a.turnTo(a.page)
}
