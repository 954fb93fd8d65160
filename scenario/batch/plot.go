package batch

import (
	"fmt"
	"image/color"
	"io"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/opfor/opfor/cgf"
)

// PlotFormats are the formats that WritePlot can write.
var PlotFormats = []string{"png", "svg", "pdf"}

// WritePlot draws each side's wins and losses, with their intervals, a variant a row.
func (b *Batch) WritePlot(w io.Writer, format string, tallies []Tally) error {
	wins, err := b.panel(tallies, "Runs won, %", func(s SideTally) (Estimate, float64) { return s.Wins, 100 })
	if err != nil {
		return err
	}
	losses, err := b.panel(tallies, "Entities lost, %", func(s SideTally) (Estimate, float64) { return s.Lost, 100 / max(s.Start, 1) })
	if err != nil {
		return err
	}
	labels := make([]string, len(tallies))
	for i, t := range tallies {
		labels[len(labels)-1-i] = strings.Join(t.Values, ", ")
	}
	wins.NominalY(labels...)
	wins.Y.Label.Text = strings.Join(b.sweepNames(), ", ")
	losses.HideY()
	wins.Title.Text = fmt.Sprintf("%s: %d seeds, with %.0f%% confidence intervals", b.Name, tallies[0].Runs, 100*Confidence)
	wins.Legend = plot.NewLegend() // the other panel's serves both

	rowHeight := vg.Length(min(14*len(b.Sides)+16, 12_000/len(tallies)))
	canvas, err := draw.NewFormattedCanvas(760, 150+rowHeight*vg.Length(len(tallies)), format)
	if err != nil {
		return err
	}
	tiles := draw.Tiles{Rows: 1, Cols: 2, PadX: 24, PadTop: 10, PadBottom: 10, PadLeft: 10, PadRight: 16}
	areas := plot.Align([][]*plot.Plot{{wins, losses}}, tiles, draw.New(canvas))[0]
	wins.Draw(areas[0])
	losses.Draw(areas[1])
	_, err = canvas.WriteTo(w)
	return err
}

// intervals is one side's marks in a panel.
type intervals struct {
	plotter.XYs
	plotter.XErrors
}

// panel plots one figure, which comes with the factor that makes it a percentage.
func (b *Batch) panel(tallies []Tally, label string, figure func(SideTally) (Estimate, float64)) (*plot.Plot, error) {
	p, grid := plot.New(), plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{Y: 200}, nil
	p.Add(grid)
	for side, name := range b.Sides {
		marks := intervals{make(plotter.XYs, len(tallies)), make(plotter.XErrors, len(tallies))}
		for i, t := range tallies {
			e, factor := figure(t.Sides[side])
			marks.XYs[i] = plotter.XY{X: factor * e.Value, Y: float64(len(tallies)-1-i) + 0.25 - 0.5*(float64(side)+0.5)/float64(len(b.Sides))}
			marks.XErrors[i].Low, marks.XErrors[i].High = factor*(e.Value-e.Low), factor*(e.High-e.Value)
		}
		bars, err := plotter.NewXErrorBars(marks)
		if err != nil {
			return nil, err
		}
		dots, err := plotter.NewScatter(marks)
		if err != nil {
			return nil, err
		}
		ink := inks[b.Variants[0].scenario.Sides[side].Force]
		bars.Color, bars.Width = ink, 1.5
		dots.GlyphStyle = draw.GlyphStyle{Color: ink, Radius: 4, Shape: shapes[side%len(shapes)]}
		p.Add(bars, dots)
		p.Legend.Add(name, dots)
	}
	// The space above the first row is the legend's.
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = 0, 100, -0.5, float64(len(tallies))-0.5+0.3*float64(len(b.Sides))
	p.X.Label.Text, p.Legend.Top = label, true
	p.X.Tick.Marker = plot.ConstantTicks{{Value: 0, Label: "0"}, {Value: 25, Label: "25"}, {Value: 50, Label: "50"}, {Value: 75, Label: "75"}, {Value: 100, Label: "100"}}
	return p, nil
}

// A side has its force's colour, and allies differ in shape.
var (
	inks = map[cgf.Force]color.Color{
		cgf.Friendly: color.RGBA{0x1f, 0x5f, 0xbf, 0xff}, cgf.Opposing: color.RGBA{0xc8, 0x2a, 0x2a, 0xff},
		cgf.Neutral: color.RGBA{0x2e, 0x8b, 0x3d, 0xff}, cgf.Other: color.RGBA{0x9a, 0x7b, 0x00, 0xff},
	}
	shapes = []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.RingGlyph{}, draw.SquareGlyph{}, draw.TriangleGlyph{}}
)
