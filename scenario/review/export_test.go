package review_test

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"

	"github.com/opfor/opfor/scenario/review"
)

func export(t *testing.T, o review.ExportOptions) string {
	t.Helper()
	var out strings.Builder
	check(t, review.Export(t.Context(), &out, skirmish(t).Attempts[0], o))
	return out.String()
}

// table reads CSV into rows by column name.
func table(t *testing.T, text string) (rows []map[string]string) {
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	check(t, err)
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, name := range records[0] {
			row[name] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

// tool runs another program on an exported file, which stands for FILE in its arguments.
func tool(t *testing.T, name, text string, command ...string) string {
	t.Helper()
	if _, err := exec.LookPath(command[0]); err != nil {
		t.Skip(command[0], "is not installed")
	}
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, []byte(text), 0o600))
	command[slices.Index(command, "FILE")] = path
	out, err := exec.Command(command[0], command[1:]...).Output()
	check(t, err)
	return string(out)
}

func TestCSVHasEveryEventAndNoFormula(t *testing.T) {
	rows := table(t, export(t, review.ExportOptions{}))
	if len(rows) != len(skirmishEvents()) {
		t.Errorf("%d rows for %d events", len(rows), len(skirmishEvents()))
	}
	for _, row := range rows {
		for name, value := range row {
			if strings.HasPrefix(value, "=") {
				t.Errorf("%s is a formula: %s", name, value)
			}
		}
		if row["kind"] == "log" && row["unit"] != "'"+nasty {
			t.Errorf("the unit is %q", row["unit"])
		}
	}
	kill := rows[slices.IndexFunc(rows, func(row map[string]string) bool { return row["kind"] == "damaged" })]
	if got := strings.Join([]string{kill["seconds"], kill["side"], kill["entity"], kill["target"], kill["damage"], kill["range"]}, " "); got != "41 Blue Red/1 A21 destroyed 2042" {
		t.Errorf("the kill is %q", got)
	}
}

func TestTracksAreInDegreesWithTrueHeadings(t *testing.T) {
	rows := table(t, export(t, review.ExportOptions{What: review.Tracks, From: 10 * time.Second, Until: 30 * time.Second, Every: 10 * time.Second}))
	if len(rows) != 3*5 {
		t.Fatalf("%d rows", len(rows))
	}
	// At 50°N a degree of latitude is 111,229 m and one of longitude 71,696 m. West of the origin, grid north lies west of true north.
	for name, want := range map[string]float64{"seconds": 20, "lat": 50 + 200/111229.0, "lon": 11.5 - 1000/71696.0, "height": 400, "speed": 10, "heading": 0} {
		if got, err := strconv.ParseFloat(rows[5+2][name], 64); err != nil || math.Abs(got-want) > 2e-6 {
			t.Errorf("%s is %v, want %v", name, rows[5+2][name], want)
		}
	}
}

func TestJSONLinesKeepNamesAsTyped(t *testing.T) {
	var units []string
	for line := range strings.Lines(export(t, review.ExportOptions{Format: review.JSONLines, From: 6 * time.Second, Until: 6 * time.Second})) {
		var event struct{ Unit string }
		check(t, json.Unmarshal([]byte(line), &event))
		units = append(units, event.Unit)
	}
	if !slices.Equal(units, []string{nasty}) {
		t.Errorf("units %q", units)
	}
}

func TestGeoJSONHasALineForWhatMovedAndAPointForWhatDidNot(t *testing.T) {
	features, err := geojson.UnmarshalFeatureCollection([]byte(export(t, review.ExportOptions{What: review.Tracks, Format: review.GeoJSON})))
	check(t, err)
	if _, ok := features.Features[0].Geometry.(orb.Point); !ok || len(features.Features) != 5 {
		t.Errorf("%d features, the first a %T", len(features.Features), features.Features[0].Geometry)
	}
	// A point every half second for 41 s, and one for the end of its halt.
	if line, _ := features.Features[2].Geometry.(orb.LineString); len(line) != 84 {
		t.Errorf("A21's line has %d points", len(line))
	}
	features, err = geojson.UnmarshalFeatureCollection([]byte(export(t, review.ExportOptions{Format: review.GeoJSON})))
	check(t, err)
	if len(features.Features) != len(skirmishEvents()) {
		t.Errorf("%d features for %d events", len(features.Features), len(skirmishEvents()))
	}
}

func TestKMLHoldsNoMarkupFromNames(t *testing.T) {
	for _, what := range []review.Subject{review.Events, review.Tracks} {
		decoder := xml.NewDecoder(strings.NewReader(export(t, review.ExportOptions{What: what, Format: review.KML})))
		var text strings.Builder
		for {
			token, err := decoder.Token()
			if errors.Is(err, io.EOF) {
				break
			}
			check(t, err)
			if data, ok := token.(xml.CharData); ok {
				text.Write(data)
			}
		}
		if expectIn(t, text.String(), "& 敌"); strings.Contains(text.String(), "<") {
			t.Error("its text holds a tag")
		}
	}
}

func TestGDALReadsTheKML(t *testing.T) {
	t.Parallel()
	kml := export(t, review.ExportOptions{What: review.Tracks, Format: review.KML})
	expectIn(t, tool(t, "tracks.kml", kml, "ogrinfo", "-al", "FILE"), "Feature Count: 5", "Name (String) = A21", "begin (DateTime) = 2026/06/01 05:30:00", "LINESTRING Z (11.48605")
}

func TestTsharkFindsEveryEntityAndShotInTheCapture(t *testing.T) {
	t.Parallel()
	fields := tool(t, "skirmish.pcap", export(t, review.ExportOptions{Format: review.PCAP}),
		"tshark", "-r", "FILE", "-T", "fields", "-e", "dis.pdu_type", "-e", "dis.entity_marking")
	expectIn(t, fields, "R1", "A21")
	types := map[string]int{}
	for line := range strings.Lines(fields) {
		list, _, _ := strings.Cut(line, "\t")
		for pdu := range strings.SplitSeq(list, ",") {
			types[pdu]++
		}
	}
	if types["2"] != 3 || types["3"] != 3 {
		t.Errorf("PDUs by type: %v; want 3 Fire and 3 Detonation", types)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, os.ErrClosed }

func TestFailureToWriteIsReportedInEveryFormat(t *testing.T) {
	a := skirmish(t).Attempts[0]
	for format := range review.Formats {
		if err := review.Export(t.Context(), fullDisk{}, a, review.ExportOptions{What: review.Tracks, Format: review.Format(format)}); !errors.Is(err, os.ErrClosed) {
			t.Errorf("%s: error %v", review.Formats[format], err)
		}
	}
}
