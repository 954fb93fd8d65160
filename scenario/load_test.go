package scenario_test

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scripts"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

func TestEveryExampleIsSound(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds every example's ground")
	}
	names, _ := fs.Glob(scripts.Examples, "*.yaml")
	if len(names) == 0 {
		t.Fatal("no examples")
	}
	for _, name := range names {
		if s, err := scenario.LoadFS(scripts.Examples, name); err != nil || len(s.Warnings) > 0 {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// hill is an Esri ASCII grid of 100 m, from 50°N 11°E to 50.2°N 11.2°E.
var hill = "ncols 21\nnrows 21\nxllcenter 11\nyllcenter 50\ncellsize 0.01\n" + strings.Repeat(strings.Repeat("100 ", 21)+"\n", 21)

var project = map[string]string{
	"ex/ridge.yaml": `name: Ridge
duration: 1h 30m
terrain: {elevation: ground\hill.asc, margin: 1km}
catalog:
  - kit.yaml
  - equipment: [{name: T-91, like: T-90, seats: 2}]
graphics:
  - {name: Route, line: [Start, "50.11, 11.12"]}
  - {name: Start, point: "50.1, 11.1"}
sides:
  - name: Red
    force: opposing
    units:
      - {name: Plt, type: t91, count: 2, at: start, doctrine: ./lua/outer.lua, params: {way: route, wait: 5s}}
`,
	"ex/ground/hill.asc": hill,
	"ex/kit.yaml":        "equipment: [{name: T-90, like: T-72B}]",
	"ex/lua/outer.lua": `return doctrine { params = { way = param.line "where", wait = param.duration "how long" }, initial = "a",
  states = { a = { doctrine = "inner.lua" } } }`,
	"ex/lua/inner.lua": `return doctrine { initial = "b", states = { b = {} } }`,
}

func TestABundleRebuildsTheScenarioWithNoOtherFile(t *testing.T) {
	inFolder(t, project)
	s, err := scenario.Load("ex/ridge.yaml")
	if err != nil {
		t.Fatal(err)
	}
	if path, ok := s.ScriptPath("lua/inner.lua"); !ok || path != "ex/lua/inner.lua" {
		t.Errorf("the inner script is at %q", path)
	}
	played, err := s.Terrain.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	if err := os.RemoveAll("ex"); err != nil {
		t.Fatal(err)
	}
	ground, err := terrain.Unmarshal(played)
	if err != nil {
		t.Fatal(err)
	}
	again, err := scenario.LoadBundle(s.Bundle, ground)
	if err != nil {
		t.Fatal(err)
	}
	same(t, s, again)
	if diff := cmp.Diff(s.Bundle, again.Bundle); diff != "" {
		t.Error(diff)
	}
}

func TestABundleKeepsTheCatalogueAndLibraryOfItsDay(t *testing.T) {
	s := load(t, plain+`sides: [{name: A, force: friendly, units: [{name: U, type: M1A2, at: "50, 11.5"}]}]`)
	older := maps.Clone(s.Bundle)
	const equipment, defend = "catalog:built-in/equipment.yaml", "library:defend"
	older[equipment] = strings.Replace(older[equipment], "length: 7.9 m", "length: 9 m", 1)
	older[defend] += "-- as it was"
	then, err := scenario.LoadBundle(older, s.Terrain)
	if err != nil {
		t.Fatal(err)
	}
	within(t, "the tank's length", then.Catalog.Find("M1A2").Length, 9, 0)
	if !slices.ContainsFunc(then.Doctrines, func(d *behavior.Doctrine) bool { return d.Name == "defend" && d.Source == older[defend] }) {
		t.Error("defend is today's")
	}
}

func same(t *testing.T, a, b *scenario.Scenario) {
	t.Helper()
	scripts := func(s *scenario.Scenario) (list []string) {
		for _, d := range s.Doctrines {
			list = append(list, d.Name+" in "+d.File)
		}
		return list
	}
	first, _ := a.Setup(scenario.Options{})
	second, _ := b.Setup(scenario.Options{})
	if diff := cmp.Diff(first, second, cmpopts.IgnoreUnexported(behavior.Value{})) + cmp.Diff(scripts(a), scripts(b)); diff != "" {
		t.Error(diff)
	}
}

func TestFilesAsWindowsSavesThemReadTheSame(t *testing.T) {
	inFolder(t, project)
	clean, err := scenario.Load("ex/ridge.yaml")
	if err != nil {
		t.Fatal(err)
	}
	saved := map[string]string{}
	for name, text := range project {
		if saved[name] = text; !strings.HasSuffix(name, ".asc") {
			saved[name] = "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
		}
	}
	inFolder(t, saved)
	windows, err := scenario.Load("ex/ridge.yaml")
	if err != nil {
		t.Fatal(err)
	}
	same(t, clean, windows)
}

func TestThePlayAreaIsEveryPositionWithAMargin(t *testing.T) {
	inFolder(t, map[string]string{"hill.asc": hill})
	units := `
sides: [{name: A, force: friendly, units: [{name: U, type: M1A2, at: "50.1, 11.1", plan: [move: "50.11, 11.1"]}]}]`
	size := load(t, `terrain: {elevation: hill.asc}`+strings.Replace(units, "M1A2", "Mi-8", 1)).Terrain.Bounds().Size()
	within(t, "the width", size.X, 10_000, 1)
	within(t, "the height", size.Y, 10_000+1112, 2)
	size = load(t, `terrain: {elevation: hill.asc, area: ["50.09, 11.09", "50.12, 11.11"]}`+units).Terrain.Bounds().Size()
	within(t, "the given area's height", size.Y, 3337, 2)
}

func TestTheScenarioDrawsItsOwnFeaturesAndObstacles(t *testing.T) {
	inFolder(t, map[string]string{"plots.geojson": `{"type": "Polygon", "coordinates": [[[11.52, 50], [11.53, 50], [11.53, 50.01], [11.52, 50]]]}`})
	s := load(t, `terrain:
  generate: {center: "50, 11.5", size: 8km, flat: true}
  features:
    - {file: plots.geojson, kind: marsh}
    - {kind: wood, area: Copse}
    - {kind: river, line: ["50.02, 11.45", "50.02, 11.55"], width: 40m}
    - {kind: road, bridge: true, line: ["50.019, 11.5", "50.021, 11.5"]}
graphics: [{name: Copse, area: ["49.99, 11.49", "49.99, 11.51", "49.98, 11.5", "49.99, 11.49"]}]
obstacles: [{name: Mines, kind: minefield, line: ["50, 11.48", "50.009, 11.48"], width: 50m, mines: 105, known_to: a}]
sides: [{name: A, force: opposing}]`)
	for position, want := range map[string]terrain.Surface{
		"50.002, 11.528": terrain.Marsh, "Copse": terrain.Wood, "50.02, 11.52": terrain.Water, "50.02, 11.5": terrain.Bridge, "50, 11.5": terrain.Open,
	} {
		place, err := s.Place(position)
		if err != nil {
			t.Fatal(err)
		}
		if got := s.Terrain.Ground(place.Point()).Surface; got != want {
			t.Errorf("%s is %v, want %v", position, got, want)
		}
	}
	mines := s.Obstacles[0]
	within(t, "the density", mines.Density, 105.0/(1051*50), 1e-5)
	if !mines.Known[cgf.Opposing] || mines.Known[cgf.Friendly] || !mines.Parts[0].Contains(s.Terrain.Map().Project(geo.LatLon{Lat: 50.004, Lon: 11.4803})) {
		t.Errorf("the minefield is %+v", mines)
	}
}

func TestTheClockAndTheWeather(t *testing.T) {
	for text, want := range map[string]string{
		"2030-06-21 05:30": "04:30:00", "2030-06-21T05:30:10Z": "05:30:10", "2030-06-21 05:30 +02:00": "03:30:00", "2030-06-21 05:30 utc": "05:30:00",
	} {
		s := load(t, plain+"sides: []\ntick: 50ms\nweather: {visibility: 2km, rain: 40%, wind: {from: west, speed: 18km/h}}\nstart: "+text)
		if got := s.Start.UTC().Format(time.DateTime); got != "2030-06-21 "+want {
			t.Errorf("%s at 11.5°E is %s UTC, want %s", text, got, want)
		}
		if diff := cmp.Diff(cgf.Weather{Visibility: 2000, Rain: 0.4, Wind: r2.Vec{X: 5}}, s.Weather, cmpopts.EquateApprox(0, 1e-9)); diff != "" || s.Step != 50*time.Millisecond {
			t.Error(s.Step, diff)
		}
	}
}

func TestAnOverrideChangesOneValueInACopy(t *testing.T) {
	inFolder(t, project)
	s, err := scenario.Load("ex/ridge.yaml")
	if err != nil {
		t.Fatal(err)
	}
	varied, err := s.Override("Plt", "wait", "2m")
	if err == nil {
		varied, err = varied.Override("Red", "skill", "elite")
	}
	if err != nil {
		t.Fatal(err)
	}
	wait := func(s *scenario.Scenario) float64 { return s.Units[0].Assignment.Params.Get("wait").Number }
	if wait(varied) != 120 || varied.Units[0].Difficulty.Skill != cgf.Elite || wait(s) != 5 || s.Units[0].Difficulty.Skill != cgf.Regular {
		t.Errorf("the copy is %+v and the original %+v", varied.Units[0], s.Units[0])
	}
	for key, want := range map[string]string{"wiat": `did you mean "wait"`, "wait": "has no unit", "roe": "is not one of free"} {
		if _, err := s.Override("Plt", key, "7"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %s", key, err, want)
		}
	}
}

// BenchmarkLoad reads platoons that each patrol three points. The ground is a small plain, so that the time is the file's own.
func BenchmarkLoad(b *testing.B) {
	for _, units := range []int{2500, 25_000} {
		random := rand.New(rand.NewPCG(1, 2))
		position := func() string {
			return fmt.Sprintf(`"%.6f, %.6f"`, 49.96+0.08*random.Float64(), 11.44+0.12*random.Float64())
		}
		var text strings.Builder
		text.WriteString(strings.Replace(plain, "3km", "12km", 1) + "sides:\n")
		for _, side := range []string{"Blue\n    force: friendly", "Red\n    force: opposing"} {
			fmt.Fprintf(&text, "  - name: %s\n    units:\n", side)
			for i := range units / 2 {
				fmt.Fprintf(&text, "      - {name: Platoon %d, type: M1A2, count: 4, at: %s, heading: 90, invulnerable: true, ammunition: unlimited,\n"+
					"         doctrine: patrol, params: {route: [%s, %s, %s], speed: 20km/h}}\n", i, position(), position(), position(), position())
			}
		}
		b.Run(fmt.Sprint(units), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				load(b, text.String())
			}
		})
	}
}
