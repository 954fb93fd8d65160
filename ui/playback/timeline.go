package playback

import (
	"image/color"
	"slices"
	"sort"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/ui/situation"
)

// timeline is the bar that is scrubbed. Above it are bookmarks, triggers, objectives and alerts; on it, each side's losses.
type timeline struct {
	widget.BaseWidget
	reel    *Reel
	marks   []*situation.Entry
	at      time.Duration
	onSeek  func(time.Duration)
	onHover func(*situation.Entry) // the mark under the pointer, or nil

	head, played *canvas.Rectangle
}

// The timeline's measures.
const (
	inset     = 14
	barTop    = 17
	barHeight = 16
	height    = 50
)

func newTimeline(reel *Reel, onSeek func(time.Duration)) *timeline {
	t := &timeline{reel: reel, onSeek: onSeek, head: &canvas.Rectangle{CornerRadius: 2}, played: &canvas.Rectangle{CornerRadius: 3}}
	for i := range reel.entries.List {
		if e := &reel.entries.List[i]; e.Kind == cgf.Damaged || e.Topic == situation.Alerts || e.Topic == situation.Exercise {
			t.marks = append(t.marks, e)
		}
	}
	t.ExtendBaseWidget(t)
	return t
}

func (t *timeline) x(at time.Duration) float32 {
	return inset + (t.Size().Width-2*inset)*float32(at)/float32(max(t.reel.length, 1))
}

func (t *timeline) time(x float32) time.Duration {
	return time.Duration(float64((x-inset)/(t.Size().Width-2*inset)) * float64(t.reel.length))
}

func (t *timeline) setTime(at time.Duration) {
	t.at = at
	t.head.Move(fyne.NewPos(t.x(at)-2, barTop-4))
	t.played.Resize(fyne.NewSize(t.x(at)-inset, barHeight))
}

// from returns the index of the first mark at or after a time.
func (t *timeline) from(at time.Duration) int {
	return sort.Search(len(t.marks), func(i int) bool { return t.marks[i].Time >= at })
}

// neighbour returns the time of the next mark or the one before, or else of that end.
func (t *timeline) neighbour(at time.Duration, later bool) time.Duration {
	switch next, before := t.from(at+1), t.from(at)-1; {
	case later && next < len(t.marks):
		return t.marks[next].Time
	case later:
		return t.reel.length
	case before >= 0:
		return t.marks[before].Time
	default:
		return 0
	}
}

func (t *timeline) Tapped(e *fyne.PointEvent)     { t.onSeek(t.time(e.Position.X)) }
func (t *timeline) Dragged(e *fyne.DragEvent)     { t.onSeek(t.time(e.Position.X)) }
func (t *timeline) DragEnd()                      {}
func (t *timeline) MouseIn(e *desktop.MouseEvent) { t.MouseMoved(e) }
func (t *timeline) MouseOut()                     { t.onHover(nil) }
func (t *timeline) Cursor() desktop.Cursor        { return desktop.PointerCursor }

func (t *timeline) MouseMoved(e *desktop.MouseEvent) {
	const reach = 3
	if i := t.from(t.time(e.Position.X - reach)); i < len(t.marks) && t.x(t.marks[i].Time) <= e.Position.X+reach {
		t.onHover(t.marks[i])
	} else {
		t.onHover(nil)
	}
}

func (t *timeline) CreateRenderer() fyne.WidgetRenderer { return &ruler{t: t} }

type ruler struct {
	t       *timeline
	objects []fyne.CanvasObject
}

func (r *ruler) MinSize() fyne.Size           { return fyne.NewSize(300, height) }
func (r *ruler) Objects() []fyne.CanvasObject { return r.objects }
func (r *ruler) Destroy()                     {}

func (r *ruler) Refresh() {
	r.Layout(r.t.Size())
	canvas.Refresh(r.t)
}

func (r *ruler) Layout(size fyne.Size) {
	t := r.t
	r.objects = nil
	r.box(inset, barTop, size.Width-2*inset, barHeight, theme.Color(theme.ColorNameInputBorder)).CornerRadius = 3
	t.played.FillColor, t.head.FillColor = theme.Color(theme.ColorNameSelection), theme.Color(theme.ColorNameForeground)
	t.played.Move(fyne.NewPos(inset, barTop))
	t.head.Resize(fyne.NewSize(4, barHeight+8))
	r.objects = append(r.objects, t.played)
	r.drawScale(size.Width)
	r.drawMarks(size.Width)
	r.objects = append(r.objects, t.head)
	t.setTime(t.at)
}

func (r *ruler) box(x, y, width, height float32, ink color.Color) *canvas.Rectangle {
	box := canvas.NewRectangle(ink)
	box.Move(fyne.NewPos(x, y))
	box.Resize(fyne.NewSize(width, height))
	r.objects = append(r.objects, box)
	return box
}

// write adds words that begin at a place, unless they would pass a limit, and returns where they end.
func (r *ruler) write(words string, x, y, limit float32, ink color.Color) float32 {
	label := &canvas.Text{Text: words, Color: ink, TextSize: theme.CaptionTextSize()}
	label.Resize(label.MinSize())
	if label.Move(fyne.NewPos(x, y)); x+label.Size().Width <= limit {
		r.objects = append(r.objects, label)
	}
	return x + label.Size().Width
}

func (r *ruler) drawScale(width float32) {
	const apart = 70 // the least between two times
	t, ink := r.t, theme.Color(theme.ColorNamePlaceHolder)
	step := time.Second
	// The factors lead through 5, 10 and 30 seconds, and 1, 2, 10 and 30 minutes, to hours.
	for factors := []time.Duration{5, 2, 3, 2, 2, 5, 3}; t.x(step)-inset < apart && step < t.reel.length; factors = append(factors[1:], 2) {
		step *= factors[0]
	}
	for at := time.Duration(0); at <= t.reel.length; at += step {
		r.box(t.x(at), barTop+barHeight, 1, 10, ink)
		r.write(recording.Clock(at), t.x(at)+3, barTop+barHeight+1, width, ink)
	}
}

func (r *ruler) drawMarks(width float32) {
	type slot struct{ x, row int }
	t, taken, free := r.t, map[slot]bool{}, float32(0)
	roster := &t.reel.attempt.Roster
	rows := float32(max(len(roster.Sides), 1))
	// Bookmarks go first, so that no other mark takes the place of one.
	named := slices.DeleteFunc(slices.Clone(t.marks), func(e *situation.Entry) bool { return e.Kind != cgf.Bookmark })
	for _, e := range slices.Concat(named, t.marks) {
		x, row := t.x(e.Time), -1
		if e.Kind == cgf.Damaged && e.Unit != 0 && int(e.Unit) <= len(roster.Units) {
			row = int(roster.Unit(e.Unit).Side)
		}
		if taken[slot{int(x / 3), row}] {
			continue
		}
		switch taken[slot{int(x / 3), row}] = true; {
		case row >= 0:
			r.box(x-1, barTop+float32(row)*barHeight/rows, 2, barHeight/rows, situation.ForceColor(roster.Sides[row].Force))
		case e.Kind == cgf.Bookmark:
			ink := theme.Color(theme.ColorNamePrimary)
			if r.box(x-1, 1, 2, barTop-1, ink); x >= free {
				free = r.write(e.Text, x+4, -2, width, ink)
			}
		default:
			r.box(x-1, barTop-5, 3, 5, e.Topic.Color())
		}
	}
}
