package ui

import (
	"cmp"
	"path/filepath"

	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/ui/prompt"
	"github.com/opfor/opfor/ui/text"
)

func (a *App) scenarioRecovery() string { return filepath.Join(a.storage, "unsaved", "scenarios") }

func (a *App) scriptRecovery() string { return filepath.Join(a.storage, "unsaved", "scripts") }

// offerRecovery goes through the work that a crash left unsaved. Only one scenario can be open, so once one is restored the rest
// wait for the next start.
func (a *App) offerRecovery(done func(restoredScenario bool)) {
	a.offer(edit.Abandoned(a.scriptRecovery()), func(r edit.Recovery, next func()) error {
		s, err := r.RestoreScript()
		if err == nil {
			a.turnTo(doctrinePage)
			a.editor.Restore(s)
			next()
		}
		return err
	}, func() {
		a.offer(edit.Abandoned(a.scenarioRecovery()), func(r edit.Recovery, _ func()) error {
			d, err := r.Restore()
			if err == nil {
				a.adopt(d)
				done(true)
			}
			return err
		}, func() { done(false) })
	})
}

func (a *App) offer(found []edit.Recovery, restore func(r edit.Recovery, next func()) error, done func()) {
	if len(found) == 0 {
		done()
		return
	}
	r, next := found[0], func() { a.offer(found[1:], restore, done) }
	question := text.F("Opfor stopped with unsaved changes to %s, last made at %s.", cmp.Or(r.File, r.Title), r.Time.Local().Format("2006-01-02 15:04"))
	prompt.Ask(a.window, text.T("Recover your work?"), question,
		prompt.Choice{Label: text.T("Not now"), Do: next},
		prompt.Choice{Label: text.T("Discard it"), Do: func() {
			r.Discard()
			next()
		}},
		prompt.Choice{Label: text.T("Recover"), Do: func() {
			if err := restore(r, next); err != nil {
				prompt.Fail(a.window, text.T("Cannot open the file"), err)
			}
		}})
}
