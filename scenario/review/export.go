package review

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/enum"
	"github.com/opfor/opfor/scenario/recording"
)

// Subject is what to export.
type Subject uint8

// The subjects.
const (
	Events Subject = iota
	Tracks
)

// Subjects holds the word for each Subject.
var Subjects = enum.Names[Subject]{"events", "tracks"}

// Format is the kind of file to export.
type Format uint8

// The formats. PCAP holds both subjects, as DIS.
const (
	CSV Format = iota
	JSONLines
	GeoJSON
	KML
	PCAP
)

// Formats holds the word for each Format, which is also its usual extension.
var Formats = enum.Names[Format]{"csv", "jsonl", "geojson", "kml", "pcap"}

// ExportOptions says what to export, and how.
type ExportOptions struct {
	What        Subject
	Format      Format
	From, Until time.Duration // Until is 0 for the end
	Every       time.Duration // between the points of a track; 0 for as recorded
}

// exporter is one export under way.
type exporter struct {
	*cast
	ExportOptions
	ctx context.Context
	out *bufio.Writer // keeps its first error for Flush
}

// Export streams an attempt's events or tracks. It passes over what is damaged; see the Reader's Damage.
func Export(ctx context.Context, w io.Writer, a *recording.Attempt, o ExportOptions) error {
	x := &exporter{cast: newCast(a), ExportOptions: o, ctx: ctx, out: bufio.NewWriterSize(w, 1<<16)}
	end := x.file.Time(a.End)
	if o.From > end {
		return fmt.Errorf("%s ends at %s, before %s", x.file.Path, recording.Clock(end), recording.Clock(o.From))
	}
	x.Until, x.Every = min(cmp.Or(o.Until, end), end), max(cmp.Or(o.Every, recording.SampleInterval), x.file.Step)

	columns, rows := eventColumns, x.eventRows()
	if o.What == Tracks {
		columns, rows = trackColumns, x.trackRows()
	}
	var err error
	switch o.Format {
	case CSV:
		err = x.writeCSV(columns, rows)
	case JSONLines:
		x.writeJSONLines(columns, rows)
	case GeoJSON:
		x.writeGeoJSON()
	case KML:
		x.writeKML()
	case PCAP:
		err = x.writeCapture()
	}
	return cmp.Or(err, x.out.Flush(), ctx.Err())
}

// stopped reports whether to give up: on being cancelled, or once nothing more can be written.
func (x *exporter) stopped() bool {
	_, err := x.out.Write(nil)
	return err != nil || x.ctx.Err() != nil
}

func (x *exporter) events() iter.Seq[*cgf.Event] {
	return func(yield func(*cgf.Event) bool) {
		for e := range x.Events(x.file.Tick(x.From+x.file.Step-1), x.file.Tick(x.Until)) {
			if x.stopped() || !yield(e) {
				return
			}
		}
	}
}

func (x *exporter) frames() iter.Seq[*cgf.Frame] {
	return func(yield func(*cgf.Frame) bool) {
		for frame := range x.Frames(x.From, x.Until, x.Every) {
			if x.stopped() || !yield(frame) {
				return
			}
		}
	}
}
