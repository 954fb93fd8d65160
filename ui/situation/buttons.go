package situation

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// MenuButton returns a button that opens a menu, whose items are asked for each time. With no icon it gets an arrow.
func MenuButton(label string, icon fyne.Resource, items func() []*fyne.MenuItem) *widget.Button {
	b := widget.NewButtonWithIcon(label, icon, nil)
	if icon == nil {
		b.Icon, b.IconPlacement = theme.MenuDropDownIcon(), widget.ButtonIconTrailingText
	}
	b.OnTapped = func() {
		driver := fyne.CurrentApp().Driver()
		canvas, at := driver.CanvasForObject(b), driver.AbsolutePositionForObject(b)
		menu := widget.NewPopUpMenu(fyne.NewMenu("", items()...), canvas)
		if at.Y += b.Size().Height; at.Y+menu.MinSize().Height > canvas.Size().Height {
			at.Y = max(at.Y-b.Size().Height-menu.MinSize().Height, 0)
		}
		menu.ShowAtPosition(at)
	}
	return b
}

// SetText changes a label only if it must, as any change has the whole window drawn again.
func SetText(label *widget.Label, words string) {
	if label.Text != words {
		label.SetText(words)
	}
}

// SetButton is SetText for a button.
func SetButton(b *widget.Button, words string, icon fyne.Resource) {
	if b.Text != words {
		b.Text, b.Icon = words, icon
		b.Refresh()
	}
}
