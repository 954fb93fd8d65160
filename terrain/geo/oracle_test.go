package geo

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"
)

// ask feeds a tool one line for each input, and returns its line for each.
func ask[T any](t *testing.T, inputs []T, line func(T) string, command string) []string {
	t.Helper()
	args := strings.Fields(command)
	if _, err := exec.LookPath(args[0]); err != nil {
		t.Skipf("%s is not installed", args[0])
	}
	var in strings.Builder
	for _, input := range inputs {
		in.WriteString(line(input) + "\n")
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdin = strings.NewReader(in.String())
	out, err := cmd.Output()
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	if err != nil || len(lines) != len(inputs) {
		t.Fatalf("%s: %v, with %d lines for %d", command, err, len(lines), len(inputs))
	}
	return lines
}

func numbers(t *testing.T, line string) []float64 {
	t.Helper()
	var values []float64
	for field := range strings.FieldsSeq(line) {
		value, err := strconv.ParseFloat(field, 64)
		if err != nil {
			t.Fatal(err)
		}
		values = append(values, value)
	}
	return values
}

func latFirst(p LatLon) string { return fmt.Sprintf("%.12f %.12f 0", p.Lat, p.Lon) }

func lonFirst(p LatLon) string { return fmt.Sprintf("%.12f %.12f", p.Lon, p.Lat) }

func apart(a, b LatLon) float64 { return r3.Norm(r3.Sub(a.ECEF(0), b.ECEF(0))) }

// everywhere returns the awkward positions, and random ones.
func everywhere() []LatLon {
	points := []LatLon{{0, 0}, {90, 0}, {-90, 0}, {10, 180}, {10, -180}, {-17, 179.99}, {60, 5}, {56, 3}, {78, 8.9}, {78, 9},
		{78, 21}, {78, 41.9}, {84, 10}, {-80, 10}, {-1e-7, 30}, {64.00078, -171.45995}, {36.2361322, -115.0820944}}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		points = append(points, LatLon{random.Float64()*180 - 90, random.Float64()*360 - 180})
	}
	return points
}

func TestMGRSAgreesWithGeoConvert(t *testing.T) {
	points := everywhere()
	references := ask(t, points, func(p LatLon) string { return strings.TrimSuffix(latFirst(p), " 0") }, "GeoConvert -m -p 0")
	for i, want := range references {
		if got := points[i].MGRS(); got != want {
			t.Errorf("%v: got %s, want %s", points[i], got, want)
		}
		// Shorten it by 0 to 5 digits each way.
		digits, keep := len(want)-10, i%6
		if digits == 3 {
			keep = max(keep, 1) // three bare letters are more likely a name than a polar square
		}
		references[i] = want[:digits+keep] + want[digits+5:digits+5+keep]
	}
	for i, line := range ask(t, references, func(s string) string { return s }, "GeoConvert -g -p 6") {
		want := numbers(t, line)
		if got, err := Parse(references[i]); err != nil || apart(got, LatLon{want[0], want[1]}) > 1e-3 {
			t.Errorf("%s: got %v, %v; want %s", references[i], got, err, line)
		}
	}
}

func TestUTMAgreesWithGeoConvertAndReadsBack(t *testing.T) {
	points := everywhere()
	for i, line := range ask(t, points, func(p LatLon) string { return strings.TrimSuffix(latFirst(p), " 0") }, "GeoConvert -u -p 6") {
		zone, rest, _ := strings.Cut(line, " ")
		wantZone, _ := strconv.Atoi(strings.TrimRight(zone, "ns"))
		want, got := numbers(t, rest), points[i].UTM()
		if got.Zone != wantZone || math.Hypot(got.Easting-want[0], got.Northing-want[1]) > 1e-4 {
			t.Errorf("%v: got %+v, want %s", points[i], got, line)
		}
		if back, err := Parse(got.String()); err != nil || apart(back, points[i]) > 0.75 {
			t.Errorf("%v: %s reads back as %v, %v", points[i], got, back, err)
		}
	}
}

func TestGeoidAgreesWithPROJ(t *testing.T) {
	points := everywhere()
	for i, line := range ask(t, points, latFirst, "cs2cs -f %.6f EPSG:4326+5773 EPSG:4979") {
		if got, want := Geoid(points[i]), numbers(t, line)[2]; math.Abs(got-want) > 0.0051 {
			t.Errorf("%v: got %.4f, want %.4f", points[i], got, want)
		}
	}
}

func TestECEFAgreesWithPROJ(t *testing.T) {
	points := everywhere()
	for i, line := range ask(t, points, latFirst, "cs2cs -f %.6f EPSG:4979 EPSG:4978") {
		want := numbers(t, line)
		if got := points[i].ECEF(0); r3.Norm(r3.Sub(got, r3.Vec{X: want[0], Y: want[1], Z: want[2]})) > 1e-5 {
			t.Errorf("%v: got %v, want %s", points[i], got, line)
		}
		for _, height := range []float64{-11e3, 0, 10e3, 36e6} {
			if back, h := FromECEF(points[i].ECEF(height)); apart(back, points[i]) > 1e-5 || math.Abs(h-height) > 1e-5 {
				t.Errorf("%v at %g m comes back as %v at %g m", points[i], height, back, h)
			}
		}
	}
}

var origins = []LatLon{{50, 11.55}, {-34.9, 138.5}, {0, 0}, {-17, 179.9}, {88, -40}, {-90, 0}}

func TestMapAgreesWithPROJ(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, origin := range origins {
		m := NewMap(origin)
		var onMap []r2.Vec
		var points []LatLon
		for range 200 {
			p := r2.Vec{X: (random.Float64() - 0.5) * 1400e3, Y: (random.Float64() - 0.5) * 1400e3}
			onMap, points = append(onMap, p), append(points, m.Unproject(p))
		}
		command := fmt.Sprintf("proj -f %%.6f +proj=stere +ellps=WGS84 +lat_0=%g +lon_0=%g", origin.Lat, origin.Lon)
		for i, line := range ask(t, points, lonFirst, command) {
			xy := numbers(t, line)
			want := r2.Vec{X: xy[0], Y: xy[1]}
			if got := m.Project(points[i]); Distance(got, want) > 1e-4 || Distance(onMap[i], want) > 1e-4 {
				t.Errorf("about %v: %v, from %v, projects to %v; want %v", origin, points[i], onMap[i], got, want)
			}
		}
	}
}

func TestZoneCarriesOnPastItsEdges(t *testing.T) {
	zone := CRS{Zone: 60, South: true}
	points := []LatLon{{-17, 177}, {-17, -178}, {2, 171}, {-60, -172}}
	for i, line := range ask(t, points, latFirst, "cs2cs -f %.6f EPSG:4326 EPSG:32760") {
		xy := numbers(t, line)
		want := r2.Vec{X: xy[0], Y: xy[1]}
		if got, back := zone.Project(points[i]), zone.Unproject(want); Distance(got, want) > 1e-4 || math.Abs(back.Lon-points[i].Lon) > 1e-9 {
			t.Errorf("%v: got %v and back %v, want %v", points[i], got, back, want)
		}
	}
}
