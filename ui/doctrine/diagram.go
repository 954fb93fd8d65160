package doctrine

import (
	"image/color"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/ui/text"
)

// Diagram draws a doctrine's states in a column, each with its ways out, and an arrow from each of those to where it leads.
type Diagram struct {
	widget.BaseWidget
	// OnState is called for a click on a state, with its FILE:LINE. It may be nil.
	OnState func(source string)

	doctrine *behavior.Doctrine
	nodes    []behavior.Node
	tops     []float32 // of each node's box, and then the bottom of all
	live     string
}

// NewDiagram returns an empty diagram.
func NewDiagram() *Diagram {
	d := &Diagram{tops: []float32{0}}
	d.ExtendBaseWidget(d)
	return d
}

// The diagram's measures.
const (
	rowHeight   = 18
	titleHeight = 26
	gap         = 8
	laneWidth   = 9
)

// Set shows a doctrine, or nothing for nil, with the state that a unit is in marked.
func (d *Diagram) Set(doctrine *behavior.Doctrine, live string) {
	if doctrine == d.doctrine && live == d.live {
		return
	}
	d.doctrine, d.live, d.nodes, d.tops = doctrine, live, nil, []float32{gap}
	if doctrine != nil {
		d.nodes = doctrine.Diagram()
	}
	for i := range d.nodes {
		rows := len(notes(&d.nodes[i])) + len(d.nodes[i].Exits)
		d.tops = append(d.tops, d.tops[i]+titleHeight+float32(rows)*rowHeight+gap/2+gap)
	}
	d.Refresh()
}

// notes returns the lines between a state's name and its exits.
func notes(n *behavior.Node) (lines []string) {
	if n.Trigger != "" {
		lines = append(lines, text.F("interrupts on: %s", n.Trigger))
	}
	if n.Runs != "" {
		lines = append(lines, text.F("runs: %s", n.Runs))
	}
	return lines
}

func (d *Diagram) index(state string) int {
	return slices.IndexFunc(d.nodes, func(n behavior.Node) bool { return n.Name == state })
}

// Tapped reports the state under the pointer.
func (d *Diagram) Tapped(e *fyne.PointEvent) {
	if i, _ := slices.BinarySearch(d.tops, e.Position.Y); i > 0 && i <= len(d.nodes) && d.OnState != nil {
		d.OnState(d.nodes[i-1].Source)
	}
}

// CreateRenderer is for Fyne.
func (d *Diagram) CreateRenderer() fyne.WidgetRenderer { return &drawing{d: d} }

type drawing struct {
	d       *Diagram
	objects []fyne.CanvasObject
}

func (r *drawing) MinSize() fyne.Size           { return fyne.NewSize(220, r.d.tops[len(r.d.nodes)]) }
func (r *drawing) Objects() []fyne.CanvasObject { return r.objects }
func (r *drawing) Destroy()                     {}

func (r *drawing) Refresh() {
	r.Layout(r.d.Size())
	canvas.Refresh(r.d)
}

func (r *drawing) Layout(size fyne.Size) {
	d := r.d
	lanes, count := d.lanes()
	spacing := min(laneWidth, size.Width/3/float32(count+1))
	right := size.Width - 2*gap - float32(count+1)*spacing
	r.objects = nil
	for i := range d.nodes {
		n, y := &d.nodes[i], d.tops[i]
		box := &canvas.Rectangle{FillColor: theme.Color(theme.ColorNameInputBackground), StrokeColor: theme.Color(theme.ColorNameInputBorder), StrokeWidth: 1, CornerRadius: 6}
		ink, name := theme.Color(theme.ColorNamePlaceHolder), n.Name
		if n.Initial {
			name = text.F("%s (start)", name)
		}
		if n.Name == d.live {
			ink, name = theme.Color(theme.ColorNamePrimary), text.F("%s (now)", n.Name)
			box.FillColor, box.StrokeColor, box.StrokeWidth = theme.Color(theme.ColorNameSelection), ink, 2
		}
		box.Move(fyne.NewPos(gap, y))
		box.Resize(fyne.NewSize(right-gap, d.tops[i+1]-y-gap))
		r.objects = append(r.objects, box)
		r.write(name, y+4, right, true, theme.ColorNameForeground)
		y += titleHeight
		for _, note := range notes(n) {
			r.write(note, y, right, false, theme.ColorNamePlaceHolder)
			y += rowHeight
		}
		for _, exit := range n.Exits {
			r.write(exit.To+": "+exit.When, y, right, false, theme.ColorNameForeground)
			if to := d.index(exit.To); to >= 0 {
				r.arrow(right, y+rowHeight/2, d.tops[to]+titleHeight/2, right+gap+float32(lanes[to]+1)*spacing, ink)
			}
			y += rowHeight
		}
	}
}

// lanes gives each state a lane to the right of the boxes, shared by all arrows that lead to it. The shortest lie innermost.
func (d *Diagram) lanes() (lanes []int, count int) {
	type span struct{ state, first, last int }
	var spans []span
	for to := range d.nodes {
		s, reached := span{to, to, to}, false
		for from := range d.nodes {
			if slices.ContainsFunc(d.nodes[from].Exits, func(e behavior.Exit) bool { return e.To == d.nodes[to].Name }) {
				s.first, s.last, reached = min(s.first, from), max(s.last, from), true
			}
		}
		if reached {
			spans = append(spans, s)
		}
	}
	slices.SortStableFunc(spans, func(a, b span) int { return a.last - a.first - (b.last - b.first) })
	lanes = make([]int, len(d.nodes))
	for i, s := range spans {
		for slices.ContainsFunc(spans[:i], func(o span) bool { return lanes[o.state] == lanes[s.state] && o.first <= s.last && s.first <= o.last }) {
			lanes[s.state]++
		}
		count = max(count, lanes[s.state]+1)
	}
	return lanes, count
}

// write adds a line of a box, cut to fit.
func (r *drawing) write(words string, y, right float32, bold bool, ink fyne.ThemeColorName) {
	t := &canvas.Text{Text: strings.Join(strings.Fields(words), " "), Color: theme.Color(ink), TextSize: theme.TextSize() - 1, TextStyle: fyne.TextStyle{Bold: bold}}
	for letters := []rune(t.Text); len(letters) > 1 && t.MinSize().Width > right-2.5*gap; {
		letters = letters[:min(len(letters)*19/20, 200)]
		t.Text = string(letters) + "…"
	}
	t.Move(fyne.NewPos(2*gap, y))
	t.Resize(t.MinSize())
	r.objects = append(r.objects, t)
}

// arrow adds one that leaves the boxes' edge at one height, runs along a lane, and comes back at another.
func (r *drawing) arrow(edge, from, to, lane float32, ink color.Color) {
	for _, l := range [][4]float32{{edge, from, lane, from}, {lane, from, lane, to}, {lane, to, edge, to}, {edge + 7, to - 4, edge, to}, {edge + 7, to + 4, edge, to}} {
		r.objects = append(r.objects, &canvas.Line{Position1: fyne.NewPos(l[0], l[1]), Position2: fyne.NewPos(l[2], l[3]), StrokeColor: ink, StrokeWidth: 1.3})
	}
}
