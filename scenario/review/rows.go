package review

import (
	"encoding/csv"
	"encoding/json"
	"iter"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/terrain/geo"
)

// column describes one value of an exported row. A row holds its values as they are written, and "" for none.
type column struct {
	name string
	kind valueKind
}

type valueKind uint8

const (
	literal valueKind = iota // a number, true or false
	keyword                  // one of our own words
	prose                    // may hold anything that a user typed
)

var eventColumns = []column{
	{"seconds", literal}, {"tick", literal}, {"kind", keyword}, {"side", prose}, {"unit", prose}, {"entity", prose}, {"other_unit", prose},
	{"target", prose}, {"weapon", prose}, {"shot", literal}, {"result", keyword}, {"damage", keyword}, {"level", keyword},
	{"text", prose}, {"reason", prose}, {"source", prose}, {"range", literal},
	{"lat", literal}, {"lon", literal}, {"height", literal}, {"from_lat", literal}, {"from_lon", literal}, {"from_height", literal},
	{"entity_id", literal}, {"target_id", literal}, {"remote", literal},
}

func (x *exporter) eventRows() iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		var row []string
		for e := range x.events() {
			if row = x.eventRow(row, e); !yield(row) {
				return
			}
		}
	}
}

// eventRow reuses the memory of an earlier row.
func (x *exporter) eventRow(row []string, e *cgf.Event) []string {
	when := func(ok bool, value string) string {
		if !ok {
			return ""
		}
		return value
	}
	metres, ranged := recording.Range(e)
	row = append(row[:0], decimal(x.file.Time(e.Tick).Seconds(), 6), whole(e.Tick), e.Kind.String(), x.sideName(x.sideOf(e)),
		x.unitName(e.Unit), x.member(e.Entity).Name, x.unitName(e.Other), x.member(e.Target).Name, x.weaponName(e), when(e.Shot != 0, whole(e.Shot)),
		when(e.Kind == cgf.Detonated, e.Result.String()), when(e.Kind == cgf.Damaged, e.Damage.String()), when(e.Kind == cgf.Detected, e.Level.String()),
		e.Text, e.Reason, e.Source, when(ranged, decimal(metres, 0)))
	for _, p := range [...]r3.Vec{e.At, e.From} {
		if p == (r3.Vec{}) {
			row = append(row, "", "", "")
			continue
		}
		at := x.file.Map.Unproject(geo.Flat(p))
		row = append(row, degrees(at.Lat), degrees(at.Lon), decimal(p.Z, 1))
	}
	return append(row, when(e.Entity != 0, whole(e.Entity)), when(e.Target != 0, whole(e.Target)), strconv.FormatBool(e.Remote))
}

// memberColumns says who a track is of.
var memberColumns = []column{{"entity_id", literal}, {"entity", prose}, {"marking", prose}, {"type", prose}, {"unit", prose}, {"side", prose}}

func (x *exporter) appendMember(row []string, id cgf.EntityID) []string {
	m := x.member(id)
	return append(row, whole(id), m.Name, m.Marking, x.typeName(m), x.unitName(m.Unit), x.sideName(m.side))
}

var trackColumns = append(append([]column{{"seconds", literal}}, memberColumns...), []column{
	{"lat", literal}, {"lon", literal}, {"height", literal}, {"speed", literal}, {"heading", literal}, {"pitch", literal}, {"roll", literal},
	{"turret", literal}, {"damage", keyword}, {"posture", keyword}, {"mounted", literal}, {"remote", literal},
}...)

func (x *exporter) trackRows() iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		var row []string
		for frame := range x.frames() {
			seconds := decimal(frame.Time.Seconds(), 6)
			for i := range frame.Entities {
				e := &frame.Entities[i]
				place := x.file.Map.Place(e.Position)
				heading := math.Mod(math.Round((e.Attitude.Heading+place.Convergence()).Compass()*10)/10, 360)
				row = append(x.appendMember(append(row[:0], seconds), e.ID),
					degrees(place.Lat), degrees(place.Lon), decimal(e.Position.Z, 1), decimal(math.Sqrt(r3.Norm2(e.Velocity)), 1), decimal(heading, 1),
					decimal(e.Attitude.Pitch.Degrees(), 1), decimal(e.Attitude.Roll.Degrees(), 1), decimal(e.Turret.Degrees(), 1),
					e.Damage.String(), e.Posture.String(), strconv.FormatBool(e.Mounted), strconv.FormatBool(e.Remote))
				if !yield(row) {
					return
				}
			}
		}
	}
}

func whole[T ~uint32](n T) string { return strconv.FormatUint(uint64(n), 10) }

// decimal rounds to so many places, and drops trailing zeros.
func decimal(v float64, places int) string {
	scale := math.Pow10(places)
	return strconv.FormatFloat(math.Round(v*scale)/scale+0, 'f', -1, 64) // adding zero turns -0 into 0
}

// degrees is good to a centimetre.
func degrees(v float64) string { return decimal(v, 7) }

func (x *exporter) writeCSV(columns []column, rows iter.Seq[[]string]) error {
	w := csv.NewWriter(x.out)
	var names []string
	for _, c := range columns {
		names = append(names, c.name)
	}
	_ = w.Write(names) // Error has the first
	for row := range rows {
		for i, c := range columns {
			if c.kind == prose {
				row[i] = Inert(row[i])
			}
		}
		_ = w.Write(row)
	}
	w.Flush()
	return w.Error()
}

// Inert returns text for a cell of a CSV file: if a spreadsheet would take it for a formula, it gains an apostrophe.
func Inert(text string) string {
	if start := strings.TrimLeft(text, " "); start != "" && strings.IndexByte("=+-@\t\r\n", start[0]) >= 0 {
		return "'" + text
	}
	return text
}

func (x *exporter) writeJSONLines(columns []column, rows iter.Seq[[]string]) {
	for row := range rows {
		x.write("{")
		x.writeMembers(columns, row)
		x.write("}\n")
	}
}

// writeMembers writes the inside of a JSON object, without the values that are absent.
func (x *exporter) writeMembers(columns []column, row []string) {
	separator := `"`
	for i, c := range columns {
		value := row[i]
		if value == "" {
			continue
		}
		if c.kind != literal {
			quoted, _ := json.Marshal(value) // a string always marshals
			value = string(quoted)
		}
		x.write(separator, c.name, `":`, value)
		separator = `,"`
	}
}

func (x *exporter) write(texts ...string) {
	for _, text := range texts {
		_, _ = x.out.WriteString(text) // Flush has the first error
	}
}
