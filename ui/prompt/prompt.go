// Package prompt holds the dialogs that all of the interface shares: failures, questions, forms, files and long work.
// Its functions are for the UI goroutine, and return at once.
package prompt

import (
	"image/color"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/ui/text"
)

// width is that of a dialog's content.
const width = 600

// Choice is one button of a dialog. Do may be nil.
type Choice struct {
	Label string
	Do    func()
}

// Cancel is the choice that does nothing.
func Cancel() Choice { return Choice{Label: text.T("Cancel")} }

// Ask puts a question. The last choice is the usual one, and stands out.
func Ask(w fyne.Window, title, question string, choices ...Choice) {
	Show(w, title, Paragraph(question), choices...)
}

// Tell shows news that must not be missed.
func Tell(w fyne.Window, title, news string) { Ask(w, title, news, Choice{Label: text.T("Close")}) }

// longestCause is the most lines of an error that are shown.
const longestCause = 100

// Fail says what could not be done, and why. The cause can be selected and copied.
func Fail(w fyne.Window, title string, err error) {
	lines := strings.Split(err.Error(), "\n")
	if more := len(lines) - longestCause; more > 0 {
		lines = append(lines[:longestCause], text.F("and %d more", more))
	}
	cause := Paragraph(strings.Join(lines, "\n"))
	cause.Selectable = true
	sign := container.NewVBox(container.NewPadded(widget.NewIcon(theme.NewErrorThemedResource(theme.ErrorIcon()))))
	Show(w, title, container.NewBorder(nil, nil, sign, nil, cause), Choice{Label: text.T("Close")})
}

// Paragraph returns a label that wraps.
func Paragraph(words string) *widget.Label {
	return &widget.Label{Text: words, Wrapping: fyne.TextWrapWord}
}

// Show shows any content above some choices, each of which closes the dialog. Tall content scrolls.
func Show(w fyne.Window, title string, content fyne.CanvasObject, choices ...Choice) dialog.Dialog {
	d := frame(w, title, content)
	buttons := make([]fyne.CanvasObject, len(choices))
	for i, choice := range choices {
		button := widget.NewButton(choice.Label, func() {
			if d.Hide(); choice.Do != nil {
				choice.Do()
			}
		})
		if buttons[i] = button; i == len(choices)-1 {
			button.Importance = widget.HighImportance
		}
	}
	d.SetButtons(buttons)
	d.Show()
	return d
}

// margin is the room that a dialog's title and buttons need, with some to spare.
const margin = 170

func frame(w fyne.Window, title string, content fyne.CanvasObject) *dialog.CustomDialog {
	scroll := container.NewVScroll(content)
	fit(w, scroll)
	return dialog.NewCustomWithoutButtons(title, scroll, w)
}

// fit makes a dialog's body as tall as its content, or as the window allows.
func fit(w fyne.Window, scroll *container.Scroll) {
	// Wrapped text knows its height only once it has been given a width.
	scroll.Content.Resize(fyne.NewSize(width, scroll.Content.MinSize().Height))
	scroll.SetMinSize(fyne.NewSize(width, min(scroll.Content.MinSize().Height, w.Canvas().Size().Height-margin)))
}

// Strut returns something blank that keeps a layout at least so large.
func Strut(width, height float32) fyne.CanvasObject {
	strut := canvas.NewRectangle(color.Transparent)
	strut.SetMinSize(fyne.NewSize(width, height))
	return strut
}
