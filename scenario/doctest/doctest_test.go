package doctest_test

import (
	"context"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/scenario/doctest"
)

func run(t *testing.T, file doctest.File, options doctest.Options) (results []doctest.Result) {
	t.Helper()
	doctest.Run(t.Context(), file, options, func(result doctest.Result) { results = append(results, result) })
	return results
}

func expectToPass(t *testing.T, files []doctest.File) {
	t.Helper()
	for _, file := range files {
		t.Run(filepath.Base(file.Target), func(t *testing.T) {
			t.Parallel()
			for _, result := range run(t, file, doctest.Options{}) {
				if !result.OK {
					t.Errorf("%s\n%v", result.Name, result.Problems)
				}
			}
		})
	}
}

func TestLibraryDoctrinesShowTheirPoints(t *testing.T) {
	files := doctest.Library()
	for _, d := range behavior.Library() {
		if !slices.ContainsFunc(files, func(file doctest.File) bool { return file.Target == d.Name }) {
			t.Errorf("%s has no tests", d.Name)
		}
	}
	if testing.Short() {
		files = slices.DeleteFunc(files, func(file doctest.File) bool { return file.Target != "patrol" })
	}
	expectToPass(t, files)
}

func TestStoriesTellTheTruthAndDoctrineDoesNot(t *testing.T) {
	files, err := doctest.Find("testdata")
	if err != nil || len(files) == 0 {
		t.Fatal(files, err)
	}
	if testing.Short() {
		files = slices.DeleteFunc(files, func(file doctest.File) bool { return strings.Contains(file.Path, "country") })
	}
	expectToPass(t, files)
}

const tank = `{ name = "A", type = "T-72B", at = point(0, 0)`

func TestMistakesAreReportedAtTheirLines(t *testing.T) {
	for body, want := range map[string]string{
		`expect(3, "the count"):at_most(2)`:                                 "x_test.lua:2: the count: expected at most 2, but got 3",
		`expect(nil):above(0)`:                                              "expected more than 0, but got nil",
		`expect(1):at_least(2)`:                                             "expected at least 2",
		`expect({ 1, 2 }):is { 1, 3 }`:                                      "expected {1, 3}, but got {1, 2}",
		`expect("1"):is(1)`:                                                 `expected 1, but got "1"`,
		`expect(false):holds()`:                                             "but got false",
		`expect(7):about(5, 1)`:                                             "expected 5, give or take 1, but got 7",
		`expect("hide"):contains "strike"`:                                  `contains "strike"`,
		`expect(point(30, 40)):near(point(0, 0), "49m")`:                    "than 49 m, but got point(30, 40)",
		`expect(1):abov(0)`:                                                 `did you mean "above"`,
		`while true do end`:                                                 "x_test.lua:2: the script used up its budget",
		`test("inner", function() end)`:                                     "inside another",
		`simulate "red"`:                                                    "a situation is a table",
		`simulate { seeds = 0 }`:                                            "seeds: give from 1 to 1000",
		`simulate { duration = "soon" }`:                                    "x_test.lua:2: duration:",
		`simulate { ground = "hilly" }`:                                     `ground is "flat", or a table`,
		`simulate { scenario = "s.yaml", red = {} }`:                        "takes only seeds and duration",
		`simulate { scenario = "s.yaml" }`:                                  "s.yaml: cannot open",
		`simulate { duration = "9000h", red = {` + tank + `}} }`:            "use opfor batch",
		`simulate { red = {` + tank + `, doctrine = "ambsh" }} }`:           `x_test.lua:2: A: no doctrine "ambsh"; did you mean "ambush"`,
		`simulate { red = {` + tank + `, doctrine = "faulty.lua" }} }`:      "x_test.lua:2: with seed 1, the script of A failed after 0 s: faulty.lua:4:",
		`simulate { red = {` + tank + `, doctrine = "unsound.lua" }} }`:     "unsound.lua:2: initial",
		`simulate { red = {` + tank + `}} }:mean(function() end)`:           "mean needs a number",
		`simulate { red = {` + tank + `}} }:each(function(r) r:of "B" end)`: `with seed 1, no unit "B"`,
	} {
		source := "test('it', function()\n" + body + "\nend)"
		results := run(t, doctest.File{Path: filepath.Join("testdata", "x_test.lua"), Source: source}, doctest.Options{Seeds: 1})
		if len(results) != 1 || results[0].OK || !strings.Contains(results[0].Problems.Error(), want) {
			t.Errorf("%s\n got %+v\nwant %s", body, results, want)
		}
	}
}

func TestFileThatCannotBeLoadedFails(t *testing.T) {
	for source, want := range map[string]string{
		"":                                     "it has no tests",
		"\n\ntest('a', function(":              "x_test.lua:3:",
		"test('a', print)\ntest('a', print)":   `x_test.lua:2: another test is called "a"`,
		"test('a', function() end) error 'no'": "x_test.lua:1: no",
	} {
		results := run(t, doctest.File{Path: "x_test.lua", Source: source}, doctest.Options{})
		if len(results) != 1 || results[0].OK || !strings.Contains(results[0].Problems.Error(), want) {
			t.Errorf("%q gave %+v, want %s", source, results, want)
		}
	}
}

func TestFailureDoesNotStopTheNextTest(t *testing.T) {
	source := "\ufefftest('a', function() error 'no' end)\r\ntest('b', function() print('seen', 1) end)\r\n"
	results := run(t, doctest.File{Path: "x_test.lua", Source: source}, doctest.Options{})
	if len(results) != 2 || results[0].OK || !results[1].OK || !slices.Equal(results[1].Printed, []string{"seen\t1"}) {
		t.Errorf("got %+v", results)
	}
}

func TestInterruptedTestGivesNoVerdict(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	source := `test("a", function() simulate { duration = "5h", red = {` + tank + `}} } end)`
	doctest.Run(ctx, doctest.File{Path: "x_test.lua", Source: source}, doctest.Options{}, func(result doctest.Result) { t.Errorf("got %+v", result) })
}

var update = flag.Bool("update", false, "rewrite the generated files")

func TestGeneratedFilesAreCurrent(t *testing.T) {
	const guide, marker = "../../docs/testing.md", "<!-- The rest is generated: go test ./scenario/doctest -run TestGenerated -update -->\n\n"
	read := func(file string) string {
		text, _ := os.ReadFile(file) // a missing file shows as a difference
		return string(text)
	}
	written, _, _ := strings.Cut(read(guide), marker)
	for file, want := range map[string]string{
		guide:                                written + marker + strings.TrimSpace(behavior.Reference(doctest.API())) + "\n",
		"../../scripts/annotations/test.lua": behavior.Annotations(doctest.API()),
	} {
		if *update {
			if err := os.WriteFile(file, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if diff := cmp.Diff(read(file), want); diff != "" {
			t.Errorf("%s is stale; run go test ./scenario/doctest -run TestGenerated -update\n%s", file, diff)
		}
	}
}
