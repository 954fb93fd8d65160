package edit_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/scenario/edit/tree"
	"github.com/opfor/opfor/terrain/geo"
)

const ridge = `# Lesson 3.
format: 1
name: 'Ridge'   # as in the syllabus
terrain:
  generate: {center: "50.0, 11.55", size: 6km, flat: true}

graphics:
  - {name: EA HAMMER, area: ["50.010, 11.540", "50.015, 11.540", RP 1]}
  - {name: RP 1, point: "50.012, 11.560"}   # by the barn
  - name: PL AMBER
    line:
      - 50.000, 11.530   # south
      - 50.020, 11.530

sides:
  - name: Blue
    force: friendly
    heading: 90
    units:
      # The main effort.
      - name: A Coy
        type: blue-mech-company
        at: "50.000, 11.520"
        units:
          - {name: 2 Plt, roe: hold}
      # Out in front.
      - name: Scouts
        type: M3A3
        at: 32UPA 8274 4174
        plan:
          - move: rp 1   # quietly
          - follow: {unit: A Coy/2 Plt}
            until: {enemy_in: EA HAMMER}
          - log: RP 1

  - name: Red
    force: opposing
    units:
      - {name: Tanks, type: T-72B, count: 3, at: RP 1, doctrine: ambush, params: {zone: EA HAMMER, fallback: RP 1}}

triggers:
  - name: Go
    when: {unit: Scouts, crosses: PL AMBER}
    then:
      - order: {unit: Tanks, plan: [{move: [RP 1, "50.0, 11.56"]}]}
  - {name: Stop, when: {after: Go}, then: {end: {winner: Red}}}
objectives:
  - {name: Hold, side: Red, prevent: {any: [{unit: Blue, holds: EA HAMMER}, {unit: Tanks, losses: 50%}]}}
`

func draft(t rapid.TB, text string) *edit.Document {
	t.Helper()
	d, err := edit.FromText("test", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func write(t *testing.T, file, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return file
}

func open(t *testing.T, file string) *edit.Document {
	t.Helper()
	d, err := edit.Open(file)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func check(d *edit.Document) *edit.Picture {
	done := make(chan *edit.Picture)
	d.Check(func(p *edit.Picture) { done <- p })
	return <-done
}

func sound(t rapid.TB, d *edit.Document) *edit.Picture {
	t.Helper()
	p := check(d)
	if len(p.Faults) > 0 {
		t.Fatalf("%v\nin\n%s", p.Faults, d.Text())
	}
	return p
}

// unit returns the path of Side/Unit/Subordinate.
func unit(names string) tree.Path {
	side, below, _ := strings.Cut(names, "/")
	path := edit.Sides.Named(side, 0)
	for name := range strings.SplitSeq(below, "/") {
		if name != "" {
			path = path.Key("units").Named(name, 0)
		}
	}
	return path
}

// changed fails unless the document is its old text with these replacements.
func changed(t *testing.T, d *edit.Document, old string, replacements ...string) {
	t.Helper()
	for pair := range slices.Chunk(replacements, 2) {
		if !strings.Contains(old, pair[0]) {
			t.Fatalf("there is no %q to replace", pair[0])
		}
	}
	if want := strings.NewReplacer(replacements...).Replace(old); d.Text() != want {
		t.Errorf("got\n%s\nwant\n%s", d.Text(), want)
	}
}

func north(degrees float64) edit.Motion {
	return edit.Motion{Carry: func(at geo.LatLon) geo.LatLon { return geo.LatLon{Lat: at.Lat + degrees, Lon: at.Lon} }}
}
