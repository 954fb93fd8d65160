package situation

import (
	"image/color"
	"slices"
	"sort"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/ui/mapview"
	"github.com/opfor/opfor/ui/text"
)

// Entry is an event in the log.
type Entry struct {
	cgf.Event
	Topic Topic
	Time  time.Duration
}

// Entries is events in order of time, of which no more than a limit are kept.
type Entries struct {
	List    []Entry
	Trimmed bool
}

const mostEntries = 100_000

// Add keeps an event, if it is one for the log. When full, it first lets go of the older floods, and then of all the older half.
func (l *Entries) Add(e *cgf.Event, at time.Duration) {
	topic, ok := TopicOf(e)
	if !ok {
		return
	}
	if len(l.List) >= mostEntries {
		recent := len(l.List) - mostEntries/4
		older := slices.DeleteFunc(l.List[:recent], func(e Entry) bool { return e.Topic >= Shots })
		older = older[max(len(older)-mostEntries/2, 0):]
		l.List, l.Trimmed = slices.Concat(older, l.List[recent:]), true
	}
	l.List = append(l.List, Entry{*e, topic, at})
}

// Until returns a copy of those up to a time.
func (l *Entries) Until(t time.Duration) Entries {
	return Entries{slices.Clone(l.List[:sort.Search(len(l.List), func(i int) bool { return l.List[i].Time > t })]), l.Trimmed}
}

// Log lists events, with filters.
type Log struct {
	// OnPick is called for a click on an event, once its unit is selected. It may be nil.
	OnPick func(*Entry)

	board   *Board
	entries Entries
	passed  []int // the indices of those that pass the filters
	past    int   // how many of those have happened; the rest are dimmed

	hidden            [len(topicNames)]bool
	words             string
	selection, pinned bool // it shows only the selection's events; it does not follow the latest

	list    *widget.List
	trimmed *widget.Label
	topics  *widget.Button
	raise   func()
}

func newLog(b *Board) *Log {
	l := &Log{board: b}
	l.hidden[Shots], l.hidden[Contacts] = true, true
	return l
}

func (l *Log) build() fyne.CanvasObject {
	l.list = widget.NewList(func() int { return len(l.passed) }, newLogRow, l.showRow)
	l.list.HideSeparators = true
	l.list.OnSelected = func(i widget.ListItemID) {
		l.list.UnselectAll()
		l.pick(l.entries.List[l.passed[i]])
	}
	search := widget.NewEntry()
	search.Text, search.PlaceHolder = l.words, text.T("Search the events")
	search.OnChanged = func(words string) {
		l.words = strings.ToLower(strings.TrimSpace(words))
		l.filter()
	}
	l.topics = MenuButton("", nil, l.topicItems)
	selection := &widget.Check{Text: text.T("Selection only"), Checked: l.selection, OnChanged: func(on bool) {
		l.selection = on
		l.filter()
	}}
	follow := &widget.Check{Text: text.T("Follow"), Checked: !l.pinned, OnChanged: func(on bool) {
		l.pinned = !on
		l.refresh()
	}}
	l.trimmed = &widget.Label{Text: text.T("Some older events are only in the recording."), Importance: widget.WarningImportance}
	l.trimmed.Hide()
	l.filter()
	return container.NewBorder(container.NewBorder(nil, nil, l.topics, container.NewHBox(selection, follow), search), l.trimmed, nil, nil, container.New(follower{l}, l.list))
}

func (l *Log) topicItems() (items []*fyne.MenuItem) {
	for topic, name := range topicNames {
		items = append(items, &fyne.MenuItem{Label: text.T(name), Checked: !l.hidden[topic], Action: func() {
			l.hidden[topic] = !l.hidden[topic]
			l.filter()
		}})
	}
	return append(items, fyne.NewMenuItemSeparator(), fyne.NewMenuItem(text.T("The usual topics"), func() {
		l.hidden = newLog(l.board).hidden
		l.filter()
	}))
}

// Only brings the log to the front, with one topic.
func (l *Log) Only(topic Topic) {
	for other := range l.hidden {
		l.hidden[other] = Topic(other) != topic
	}
	l.raise()
	l.filter()
}

func (l *Log) pick(e Entry) {
	if l.board.UnitName(e.Unit) != "" {
		l.board.Select(e.Unit)
		l.board.Map.Reveal(mapview.Item{Kind: mapview.UnitItem, ID: uint32(e.Unit)})
	} else if e.At.X != 0 || e.At.Y != 0 {
		l.board.Map.CenterOn(geo.Flat(e.At))
	}
	if l.OnPick != nil {
		l.OnPick(&e)
	}
}

// Keep replaces all the events.
func (l *Log) Keep(entries Entries) {
	if l.entries = entries; l.list != nil {
		l.filter()
	}
}

// Rewind forgets what came after a time.
func (l *Log) Rewind(to time.Duration) { l.Keep(l.entries.Until(to)) }

// Append adds events that have just happened.
func (l *Log) Append(more Entries) {
	from, shown := len(l.entries.List), len(l.passed)
	for i := range more.List {
		l.entries.Add(&more.List[i].Event, more.List[i].Time)
	}
	l.entries.Trimmed = l.entries.Trimmed || more.Trimmed
	if len(l.entries.List) < from+len(more.List) {
		from, shown, l.passed = 0, -1, nil
	}
	l.sift(from)
	if l.past = len(l.passed); len(l.passed) != shown {
		l.refresh()
	}
}

// setTime dims the events after a time, and follows the last before it.
func (l *Log) setTime(now time.Duration) {
	if past := sort.Search(len(l.passed), func(i int) bool { return l.entries.List[l.passed[i]].Time > now }); past != l.past {
		l.past = past
		l.refresh()
	}
}

func (l *Log) selectionChanged() {
	if l.selection {
		l.filter()
	}
}

func (l *Log) filter() {
	l.passed = l.passed[:0]
	l.sift(0)
	l.past = len(l.passed)
	var shown []string
	for topic, name := range topicNames {
		if !l.hidden[topic] {
			shown = append(shown, text.T(name))
		}
	}
	if len(shown) == 1 {
		l.topics.SetText(shown[0])
	} else {
		l.topics.SetText(text.F("%d topics", len(shown)))
	}
	l.setTime(l.board.now)
	l.refresh()
}

func (l *Log) sift(from int) {
	b := l.board
	for i := from; i < len(l.entries.List); i++ {
		e := &l.entries.List[i]
		if l.hidden[e.Topic] || l.selection && !slices.ContainsFunc(b.selected, func(id cgf.UnitID) bool { return Within(b.Roster(), e.Unit, id) }) {
			continue
		}
		if l.words != "" {
			if kind, details := b.Describe(&e.Event); !strings.Contains(strings.ToLower(b.UnitName(e.Unit)+" "+kind+" "+details), l.words) {
				continue
			}
		}
		l.passed = append(l.passed, i)
	}
}

func (l *Log) refresh() {
	if l.entries.Trimmed {
		l.trimmed.Show()
	}
	// A list that is scrolled before it has taken in its new length goes blank.
	if l.list.Refresh(); !l.pinned && l.past > 0 {
		l.list.ScrollTo(l.past - 1)
	}
}

// follower lays out the list, and keeps the latest event in view when its size changes.
type follower struct{ *Log }

func (f follower) MinSize([]fyne.CanvasObject) fyne.Size { return f.list.MinSize() }

func (f follower) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	if size != f.list.Size() {
		f.list.Resize(size)
		f.refresh()
	}
}

// logColumns lays out a row's time, unit and kind at fixed widths, and gives its details the rest.
type logColumns struct{}

var columnWidths = [...]float32{62, 132, 104}

func (logColumns) MinSize([]fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(400, theme.TextSize()+5)
}

func (logColumns) Layout(cells []fyne.CanvasObject, size fyne.Size) {
	x := theme.InnerPadding()
	for i, cell := range cells {
		width := size.Width - x
		if i < len(columnWidths) {
			width = columnWidths[i]
		}
		cell.Move(fyne.NewPos(x, 0))
		cell.Resize(fyne.NewSize(width, size.Height))
		x += width
	}
}

func newLogRow() fyne.CanvasObject {
	return container.New(logColumns{}, new(canvas.Text), new(canvas.Text), new(canvas.Text), new(canvas.Text))
}

// longestDetails is the most characters in a row, which is more than any screen shows.
const longestDetails = 240

func (l *Log) showRow(i widget.ListItemID, row fyne.CanvasObject) {
	e := &l.entries.List[l.passed[i]]
	kind, details := l.board.Describe(&e.Event)
	ink := theme.Color(theme.ColorNameForeground)
	unitInk, kindInk := ink, e.Topic.Color()
	name := l.board.UnitName(e.Unit)
	if name != "" {
		unitInk = ForceColor(l.board.Roster().Sides[l.board.Roster().Unit(e.Unit).Side].Force)
	}
	inks := [...]color.Color{ink, unitInk, kindInk, ink}
	for column, words := range [...]string{recording.Clock(e.Time), Clip(name, 18), kind, Clip(details, longestDetails)} {
		if i >= l.past {
			inks[column] = theme.Color(theme.ColorNamePlaceHolder)
		}
		if cell := row.(*fyne.Container).Objects[column].(*canvas.Text); cell.Text != words || cell.Color != inks[column] {
			cell.Text, cell.Color, cell.TextSize = words, inks[column], theme.TextSize()
			cell.Refresh()
		}
	}
}
