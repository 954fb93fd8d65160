package author

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// The measures of a row.
const (
	rowHeight = 24
	iconSize  = 22
	foldWidth = 16
)

// line is what a row shows.
type line struct {
	title, detail  string
	icon           fyne.Resource
	depth          int // 0 for a list with no folds
	folds, open    bool
	bold, faulty   bool
	chosen, target bool
}

// rows is a list whose rows can be clicked with modifiers, and dragged. Any of its callbacks but line may be nil.
type rows struct {
	widget.List
	line   func(i int) line
	tapped func(i int, modifier fyne.KeyModifier)
	folded func(i int)
	menu   func(i int, at fyne.Position)
	key    func(*fyne.KeyEvent)
	// lifted starts a drag. It returns what follows the pointer and what ends the drag, or nils to refuse.
	lifted func(i int) (over, drop func(absolute fyne.Position))
}

func newRows(length func() int, line func(i int) line) *rows {
	l := &rows{line: line}
	l.Length, l.HideSeparators = length, true
	l.CreateItem = func() fyne.CanvasObject { return newRow(l) }
	l.UpdateItem = func(i widget.ListItemID, item fyne.CanvasObject) {
		r := item.(*row)
		r.index, r.line = i, l.line(i)
		r.Refresh()
	}
	l.OnSelected = func(i widget.ListItemID) { // by the keyboard
		l.Unselect(i)
		l.tapped(i, 0)
	}
	l.ExtendBaseWidget(l)
	return l
}

// TypedKey implements fyne.Focusable.
func (l *rows) TypedKey(e *fyne.KeyEvent) {
	if l.key != nil {
		l.key(e)
	} else {
		l.List.TypedKey(e)
	}
}

// FocusGained implements fyne.Focusable. A list that takes its own keys has no use for Fyne's cursor, which would scroll it.
func (l *rows) FocusGained() {
	if l.key == nil {
		l.List.FocusGained()
	}
}

// at returns the row under a position in the window, or -1. Near either end, it scrolls the list along.
func (l *rows) at(absolute fyne.Position) int {
	p := absolute.Subtract(fyne.CurrentApp().Driver().AbsolutePositionForObject(l))
	if p.X < 0 || p.Y < 0 || p.X > l.Size().Width || p.Y > l.Size().Height {
		return -1
	}
	pitch := rowHeight + theme.Padding()
	i := int((p.Y + l.GetScrollOffset()) / pitch)
	if p.Y < pitch/2 {
		l.ScrollTo(max(i-1, 0))
	} else if p.Y > l.Size().Height-pitch/2 {
		l.ScrollTo(min(i+1, l.Length()-1))
	}
	if i >= l.Length() {
		return -1
	}
	return i
}

type row struct {
	widget.BaseWidget
	line
	list       *rows
	index      int
	modifier   fyne.KeyModifier
	over, drop func(fyne.Position)
	dragged    *fyne.Position

	background       *canvas.Rectangle
	fold, sign, flag *widget.Icon
	name, note       *widget.RichText
}

func newRow(list *rows) *row {
	r := &row{
		list: list, background: canvas.NewRectangle(color.Transparent), name: widget.NewRichText(), note: widget.NewRichText(),
		fold: widget.NewIcon(nil), sign: widget.NewIcon(nil), flag: widget.NewIcon(theme.NewErrorThemedResource(theme.ErrorIcon())),
	}
	r.name.Truncation, r.note.Truncation = fyne.TextTruncateEllipsis, fyne.TextTruncateEllipsis
	r.ExtendBaseWidget(r)
	return r
}

func (r *row) indent() float32 { return float32(max(r.depth-1, 0)) * foldWidth * 0.75 }

// MouseDown implements desktop.Mouseable.
func (r *row) MouseDown(e *desktop.MouseEvent) { r.modifier = e.Modifier }

// MouseUp implements desktop.Mouseable.
func (r *row) MouseUp(*desktop.MouseEvent) {}

// Tapped implements fyne.Tappable.
func (r *row) Tapped(e *fyne.PointEvent) {
	if r.folds && e.Position.X < r.indent()+foldWidth+2 {
		r.list.folded(r.index)
	} else {
		r.list.tapped(r.index, r.modifier)
	}
}

// TappedSecondary implements fyne.SecondaryTappable.
func (r *row) TappedSecondary(e *fyne.PointEvent) {
	if r.list.menu != nil {
		r.list.menu(r.index, e.AbsolutePosition)
	}
}

// Dragged implements fyne.Draggable.
func (r *row) Dragged(e *fyne.DragEvent) {
	if r.dragged == nil && r.list.lifted != nil {
		r.over, r.drop = r.list.lifted(r.index)
	}
	if r.dragged = new(e.AbsolutePosition); r.over != nil {
		r.over(e.AbsolutePosition)
	}
}

// DragEnd implements fyne.Draggable.
func (r *row) DragEnd() {
	at, drop := r.dragged, r.drop
	if r.dragged, r.over, r.drop = nil, nil, nil; drop != nil {
		drop(*at)
	}
}

// CreateRenderer implements fyne.Widget.
func (r *row) CreateRenderer() fyne.WidgetRenderer { return rowRenderer{r} }

type rowRenderer struct{ *row }

func (rowRenderer) Destroy()           {}
func (rowRenderer) MinSize() fyne.Size { return fyne.NewSize(rowHeight, rowHeight) }

func (r rowRenderer) Objects() []fyne.CanvasObject {
	return []fyne.CanvasObject{r.background, r.fold, r.sign, r.name, r.note, r.flag}
}

func (r rowRenderer) Refresh() {
	r.background.FillColor, r.background.CornerRadius = theme.Color(theme.ColorNameSelection), theme.SelectionRadiusSize()
	r.background.StrokeColor, r.background.StrokeWidth = theme.Color(theme.ColorNamePrimary), 0
	if r.background.Hidden = !r.chosen && !r.target; r.target {
		r.background.StrokeWidth = 2
	}
	r.fold.Hidden, r.flag.Hidden, r.fold.Resource, r.sign.Resource = !r.folds, !r.faulty, theme.MenuExpandIcon(), r.icon
	if r.open {
		r.fold.Resource = theme.MenuDropDownIcon()
	}
	r.name.Segments = []widget.RichTextSegment{&widget.TextSegment{Text: r.title, Style: widget.RichTextStyle{TextStyle: fyne.TextStyle{Bold: r.bold}}}}
	r.note.Segments = []widget.RichTextSegment{&widget.TextSegment{
		Text: r.detail, Style: widget.RichTextStyle{ColorName: theme.ColorNamePlaceHolder, SizeName: theme.SizeNameCaptionText},
	}}
	r.Layout(r.Size())
	for _, object := range r.Objects() {
		object.Refresh()
	}
}

func (r rowRenderer) Layout(size fyne.Size) {
	place := func(object fyne.CanvasObject, x, width, height float32) {
		object.Move(fyne.NewPos(x, (size.Height-height)/2))
		object.Resize(fyne.NewSize(width, height))
	}
	r.background.Resize(size)
	x, end, margin := r.indent()+2, size.Width-theme.Padding(), theme.InnerPadding()
	if r.depth > 0 {
		place(r.fold, x, foldWidth, foldWidth)
		x += foldWidth
	}
	place(r.sign, x, iconSize, iconSize)
	if x += iconSize + 5; r.faulty {
		end -= foldWidth
		place(r.flag, end-2, foldWidth, foldWidth)
	}
	// Texts have a margin of their own. The title has first call on the room, and a detail too short to read is left out.
	title := fyne.MeasureText(r.title, theme.TextSize(), fyne.TextStyle{Bold: r.bold})
	detail := fyne.MeasureText(r.detail, theme.CaptionTextSize(), fyne.TextStyle{})
	place(r.name, x-margin, end-x+2*margin, title.Height+2*margin)
	room := min(detail.Width+2, end-x-title.Width-2*margin)
	r.note.Hidden = r.detail == "" || room < min(detail.Width, 48)
	place(r.note, end-room-2*margin, max(room, 0)+2*margin, detail.Height+2*margin)
}
