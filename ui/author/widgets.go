package author

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// flat returns a button with no background.
func flat(label string, icon fyne.Resource, tapped func()) *widget.Button {
	button := widget.NewButtonWithIcon(label, icon, tapped)
	button.Importance = widget.LowImportance
	return button
}

// menuButton returns a button that drops a menu, which is made when it is needed.
func menuButton(label string, icon fyne.Resource, items func() []*fyne.MenuItem) *widget.Button {
	button := flat(label, icon, nil)
	button.OnTapped = func() { dropMenu(button, items()) }
	return button
}

func dropMenu(under fyne.CanvasObject, items []*fyne.MenuItem) {
	if canvas := fyne.CurrentApp().Driver().CanvasForObject(under); canvas != nil && len(items) > 0 {
		widget.ShowPopUpMenuAtRelativePosition(fyne.NewMenu("", items...), canvas, fyne.NewPos(0, under.Size().Height), under)
	}
}

func enable(control fyne.Disableable, on bool) {
	if on {
		control.Enable()
	} else {
		control.Disable()
	}
}

func heading(words string) *widget.Label {
	label := widget.NewLabelWithStyle(words, fyne.TextAlignLeading, fyne.TextStyle{Bold: true})
	label.Truncation = fyne.TextTruncateEllipsis
	return label
}

// remark is a few lines of small print, which take no room while there are none.
type remark struct {
	*fyne.Container
	style widget.RichTextStyle
	text  *widget.RichText
}

func newRemark(words string, color fyne.ThemeColorName) *remark {
	r := &remark{style: widget.RichTextStyle{ColorName: color, SizeName: theme.SizeNameCaptionText}, text: widget.NewRichText()}
	r.text.Wrapping = fyne.TextWrapWord
	tighter := -theme.InnerPadding() + 1
	r.Container = container.New(layout.NewCustomPaddedLayout(tighter-2, tighter+4, 0, 0), r.text)
	r.set(words)
	return r
}

func (r *remark) set(words string) {
	r.Hidden, r.text.Segments = words == "", []widget.RichTextSegment{&widget.TextSegment{Text: words, Style: r.style}}
	r.text.Refresh()
}
