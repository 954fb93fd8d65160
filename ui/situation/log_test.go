package situation

import (
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
)

func TestFloodOfShotsDoesNotPushAnAlertOutOfTheLog(t *testing.T) {
	var entries Entries
	entries.Add(&cgf.Event{Kind: cgf.Alert, Text: "stuck"}, 0)
	for i := range 3 * mostEntries {
		entries.Add(&cgf.Event{Kind: cgf.Fired}, time.Duration(i))
	}
	if n := len(entries.List); n > mostEntries || !entries.Trimmed || entries.List[0].Text != "stuck" || entries.List[n-1].Time != 3*mostEntries-1 {
		t.Errorf("it keeps %d, from %q to %v", n, entries.List[0].Text, entries.List[n-1].Time)
	}
}

func TestLogFiltersAndFollowsAReset(t *testing.T) {
	test.NewTempApp(t)
	roster := cgf.Roster{
		Sides: []cgf.Side{{Name: "Blue", Force: cgf.Friendly}},
		Units: []cgf.UnitInfo{{ID: 1, Name: "A Coy"}, {ID: 2, Parent: 1, Name: "1 Plt"}, {ID: 3, Name: "Scouts"}},
	}
	b := New(nil, catalog.Default(), roster.Sides, nil)
	b.OnChange = func() {}
	b.Build(nil, nil)
	b.Show(&cgf.Frame{Time: time.Minute, Roster: roster}, nil, Viewpoint{}, nil)
	var entries Entries
	for i, e := range []cgf.Event{
		{Kind: cgf.Transition, Unit: 2, Text: "hide"}, {Kind: cgf.Stance, Unit: 2, Text: "firing"},
		{Kind: cgf.Alert, Unit: 3, Text: "stuck"}, {Kind: cgf.Ordered, Unit: 1, Text: "move"},
	} {
		entries.Add(&e, time.Duration(i)*time.Second)
	}
	l := b.Log
	shows := func(when string, want ...string) {
		t.Helper()
		var got []string
		for _, i := range l.passed {
			got = append(got, l.entries.List[i].Text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s it shows %q, not %q", when, got, want)
		}
	}
	l.Append(entries)
	shows("at first", "hide", "stuck", "move")
	l.selection = true
	b.Select(1)
	shows("for the company", "hide", "move")
	l.selection, l.words = false, "scouts"
	l.filter()
	shows("for a search", "stuck")
	l.words = ""
	l.Rewind(2 * time.Second)
	shows("after a reset", "hide", "stuck")
	l.Only(Shots)
	shows("for shots", "firing")
}

func TestLogShowsTheLatestOfABurst(t *testing.T) {
	test.NewTempApp(t)
	b := New(nil, catalog.Default(), nil, nil)
	b.OnChange = func() {}
	b.Build(nil, nil)
	b.Show(&cgf.Frame{Time: time.Minute}, nil, Viewpoint{}, nil)
	const height = 200
	w := test.NewTempWindow(t, b.Log.build())
	w.Resize(fyne.NewSize(800, height))
	var burst Entries
	for range 30 {
		burst.Add(&cgf.Event{Kind: cgf.Alert, Text: "earlier"}, 0)
	}
	burst.Add(&cgf.Event{Kind: cgf.Alert, Text: "latest"}, 0)
	b.Log.Append(burst)
	if y, found := depthOf("latest", w.Content()); !found || y < 0 || y > height {
		t.Errorf("it has a row: %v, at %g", found, y)
	}
}

// depthOf returns how far down an object some words are.
func depthOf(words string, o fyne.CanvasObject) (y float32, found bool) {
	var children []fyne.CanvasObject
	switch o := o.(type) {
	case *canvas.Text:
		return o.Position().Y, strings.Contains(o.Text, words)
	case *fyne.Container:
		children = o.Objects
	case fyne.Widget:
		children = test.WidgetRenderer(o).Objects()
	}
	for _, child := range children {
		if y, found = depthOf(words, child); found {
			return o.Position().Y + y, true
		}
	}
	return 0, false
}
