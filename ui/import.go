package ui

import (
	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/ui/author"
)

func (a *App) importFile() {
	if a.workspace != nil {
		a.turnTo(scenarioPage)
	}
	author.ShowImport(a.window, a.folder(), a.workspace, func(d *edit.Document) { a.releaseDocument(func() { a.adopt(d) }) })
}
