package situation

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario/exercise/console"
	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/scenario/review"
	"github.com/opfor/opfor/ui/text"
)

// Why is the panel that says what the selected unit is doing, what it knows, and why.
type Why struct {
	// OnSource is called for a click on a FILE:LINE. If it is nil, they are not links.
	OnSource func(source string)

	explanation *review.Explanation
	err         error
	body        *widget.RichText
	lines       []line
}

// line is one paragraph of the panel.
type line struct {
	style lineStyle
	words string
}

type lineStyle uint8

const (
	plain lineStyle = iota
	title
	heading
	aside
	source
)

func (w *Why) build() fyne.CanvasObject {
	w.body, w.lines = &widget.RichText{Wrapping: fyne.TextWrapWord}, nil
	w.Show(w.explanation, w.err)
	return container.NewVScroll(w.body)
}

// Show shows an explanation, or why there is none. With neither, it asks for a selection.
func (w *Why) Show(x *review.Explanation, err error) {
	w.explanation, w.err = x, err
	lines := []line{{aside, text.T("Select a unit to see what it is doing, what it knows, and why.")}}
	if err != nil {
		lines = []line{{aside, err.Error()}}
	} else if x != nil {
		lines = tell(x)
	}
	if slices.Equal(lines, w.lines) {
		return
	}
	w.lines, w.body.Segments = lines, nil
	for _, l := range lines {
		style := widget.RichTextStyleParagraph
		switch l.style {
		case title:
			style = widget.RichTextStyleSubHeading
		case heading:
			style.TextStyle.Bold = true
			w.body.Segments = append(w.body.Segments, &widget.SeparatorSegment{})
		case aside:
			style.ColorName = theme.ColorNamePlaceHolder
		case source:
			if style.ColorName = theme.ColorNamePlaceHolder; w.OnSource != nil && strings.Contains(l.words, ".lua:") {
				w.body.Segments = append(w.body.Segments, &widget.HyperlinkSegment{Text: l.words, OnTapped: func() { w.OnSource(l.words) }})
				l.words = ""
			}
		}
		w.body.Segments = append(w.body.Segments, &widget.TextSegment{Text: l.words, Style: style})
	}
	w.body.Refresh()
}

// Explain explains a unit of a recording.
func Explain(a *recording.Attempt, id cgf.UnitID, at time.Duration) (*review.Explanation, error) {
	if int(id) > len(a.Roster.Units) {
		return nil, errors.New(text.T("Not on the map"))
	}
	return review.Explain(a, console.Title(&a.Roster, id), at)
}

func clock(seconds float64) string {
	return recording.Clock(time.Duration(seconds * float64(time.Second)))
}

// listed is the most contacts or subordinates that the panel goes through.
const listed = 8

// account is the panel's lines in the making.
type account []line

func (a *account) add(style lineStyle, words string) {
	if words != "" {
		*a = append(*a, line{style, words})
	}
}

func (a *account) step(s *review.Step, words string) {
	a.add(plain, clock(s.Seconds)+"  "+words)
	a.add(aside, s.Reason)
	a.add(source, s.Source)
}

func (a *account) more(n int) {
	if n > listed {
		a.add(aside, text.F("and %d more", n-listed))
	}
}

func tell(x *review.Explanation) []line {
	var a account
	a.add(title, x.Unit)
	a.add(plain, text.F("%s, %d of %d alive, %d damaged", x.Side, x.Alive, x.Start, x.Damaged))
	switch {
	case x.Present == 0:
		a.add(aside, text.T("Not on the map"))
	case x.Alive == 0:
		a.add(aside, text.F("Wiped out at %s", clock(x.WipedOut)))
	default:
		a.add(aside, fmt.Sprintf("%s, %.0f km/h", x.Position, x.Speed*3.6))
	}
	if x.External {
		a.add(aside, text.T("It is simulated elsewhere, so its reasons are not known."))
	} else {
		a.tellState(x)
		a.tellOrder(x)
		a.tellFire(x)
		a.tellContacts(x)
	}
	if len(x.Notes) > 0 {
		a.add(heading, text.T("Lately"))
	}
	for _, note := range x.Notes {
		a.add(plain, clock(note.Seconds)+"  "+note.Text)
	}
	return a
}

func (a *account) tellState(x *review.Explanation) {
	a.add(heading, text.T("State"))
	switch s := x.State; {
	case s == nil:
		a.add(aside, text.T("No doctrine or plan is under way."))
	case s.Unit != x.Unit:
		a.step(s, text.F("%s (its commander, %s)", s.Text, s.Unit))
	default:
		a.step(s, s.Text)
	}
	for _, s := range x.Earlier {
		a.add(aside, text.F("Before that: %s, from %s", s.Text, clock(s.Seconds)))
	}
	if d := x.Decision; d != nil {
		a.step(d, text.F("Chose %s", d.Text))
	}
	for _, s := range x.Below[:min(len(x.Below), listed)] {
		a.add(plain, s.Unit+": "+s.Text)
	}
	a.more(len(x.Below))
}

func (a *account) tellOrder(x *review.Explanation) {
	if x.Order == nil {
		return
	}
	a.add(heading, text.T("Latest order"))
	a.step(x.Order, x.Order.Text)
	if end := x.Outcome; end != nil && end.Kind == cgf.Done.String() {
		a.step(end, text.T("Tasks done"))
	} else if end != nil {
		a.step(end, text.T("Gave up"))
	}
}

func (a *account) tellFire(x *review.Explanation) {
	if len(x.Fire) > 0 {
		a.add(heading, text.T("Fire"))
	}
	for _, f := range x.Fire[:min(len(x.Fire), listed)] {
		format := text.Key("%s is not firing (%d shots, %d hits)")
		if f.Firing {
			format = text.Key("%s is firing (%d shots, %d hits)")
		}
		a.add(plain, text.F(format, f.Unit, f.Shots, f.Hits))
		a.add(aside, f.Reason)
	}
	a.more(len(x.Fire))
}

func (a *account) tellContacts(x *review.Explanation) {
	a.add(heading, text.F("Known enemies: %d", len(x.Contacts)))
	for _, c := range x.Contacts[:min(len(x.Contacts), listed)] {
		how := text.F("seen by %s", c.SeenBy)
		if c.SeenBy == "" {
			how = text.F("reported by %s", cmp.Or(c.ReportedBy, "?"))
		}
		a.add(plain, fmt.Sprintf("%s  %s (%s), %s", clock(c.Learned), c.Enemy, cmp.Or(c.As, text.T(levels[cgf.Spotted])), how))
	}
	if a.more(len(x.Contacts)); x.Unheard > 0 {
		a.add(aside, text.F("Others on its side know of %d more.", x.Unheard))
	}
}
