package doctrine

import (
	"image/color"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/cgf/problem"
)

// code is a text box with line numbers, and each problem marked at its line.
type code struct {
	entry    *widget.Entry
	numbers  *widget.Label
	marks    *fyne.Container
	scroll   *container.Scroll
	lines    int
	problems problem.List
}

func newCode(source string, changed func(string)) *code {
	style := fyne.TextStyle{Monospace: true, TabWidth: 2}
	c := &code{entry: widget.NewMultiLineEntry(), numbers: &widget.Label{Alignment: fyne.TextAlignTrailing, TextStyle: style, Importance: widget.LowImportance}}
	// The entry does not scroll by itself, so that the numbers and the marks move with it.
	c.entry.Text, c.entry.TextStyle, c.entry.Wrapping, c.entry.Scroll = source, style, fyne.TextWrapOff, container.ScrollNone
	c.entry.OnChanged = func(source string) {
		c.number()
		changed(source)
	}
	c.entry.OnCursorChanged = c.revealCursor
	c.marks = container.New(c)
	c.scroll = container.NewScroll(container.NewBorder(nil, nil, c.numbers, nil, container.NewStack(c.entry, c.marks)))
	c.number()
	return c
}

func (c *code) number() {
	if lines := strings.Count(c.entry.Text, "\n") + 1; lines != c.lines {
		numbers := make([]string, lines)
		for i := range numbers {
			numbers[i] = strconv.Itoa(i + 1)
		}
		c.lines = lines
		c.numbers.SetText(strings.Join(numbers, "\n"))
	}
}

// corner returns the top left of a character, counted from 0, within the entry.
func (c *code) corner(row, column int) fyne.Position {
	inset := theme.InnerPadding()
	letter := fyne.MeasureText("M", theme.TextSize(), c.entry.TextStyle).Width
	return fyne.NewPos(inset+float32(column)*letter, inset+float32(row)*c.lineHeight())
}

func (c *code) lineHeight() float32 {
	return (c.numbers.MinSize().Height - 2*theme.InnerPadding()) / float32(c.lines)
}

func (c *code) revealCursor() {
	const margin = 60
	at, view, offset := c.corner(c.entry.CursorRow, c.entry.CursorColumn), c.scroll.Size(), c.scroll.Offset
	offset.X = max(min(offset.X, at.X-margin), at.X+c.numbers.Size().Width+margin-view.Width, 0)
	offset.Y = max(min(offset.Y, at.Y-margin), at.Y+margin-view.Height, 0)
	if offset != c.scroll.Offset && !view.IsZero() {
		c.scroll.Refresh() // the text may have just grown
		c.scroll.ScrollToOffset(offset)
	}
}

// goTo puts the cursor at the start of a line, counted from 1.
func (c *code) goTo(w fyne.Window, line int) {
	c.entry.CursorRow, c.entry.CursorColumn = min(max(line, 1), c.lines)-1, 0
	c.entry.Refresh()
	c.scroll.ScrollToOffset(fyne.NewPos(0, max(c.corner(c.entry.CursorRow, 0).Y-c.scroll.Size().Height/3, 0)))
	w.Canvas().Focus(c.entry)
}

// mark tints the lines that have problems, and writes the first of each after its text.
func (c *code) mark(problems problem.List) {
	c.problems, c.marks.Objects = nil, nil
	ink := color.NRGBAModel.Convert(theme.Color(theme.ColorNameError)).(color.NRGBA)
	for _, p := range problems {
		if n := len(c.problems); p.Line < 1 || n > 0 && c.problems[n-1].Line == p.Line {
			continue
		}
		c.problems = append(c.problems, p)
		c.marks.Objects = append(c.marks.Objects, canvas.NewRectangle(color.NRGBA{ink.R, ink.G, ink.B, 0x30}),
			&canvas.Text{Text: strings.Join(strings.Fields(p.Message), " "), Color: ink, TextSize: theme.TextSize()})
	}
	c.marks.Refresh()
}

// MinSize is for the layout of the marks.
func (c *code) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

// Layout puts each mark at its line.
func (c *code) Layout(marks []fyne.CanvasObject, size fyne.Size) {
	lines := strings.Split(c.entry.Text, "\n")
	for i, p := range c.problems {
		row := min(p.Line, len(lines)) - 1
		tint, message, at := marks[2*i], marks[2*i+1], c.corner(row, 3)
		tint.Move(fyne.NewPos(0, at.Y))
		tint.Resize(fyne.NewSize(size.Width, c.lineHeight()))
		message.Move(at.AddXY(fyne.MeasureText(lines[row], theme.TextSize(), c.entry.TextStyle).Width, (c.lineHeight()-message.MinSize().Height)/2))
		message.Resize(message.MinSize())
	}
}
