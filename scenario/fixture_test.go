package scenario_test

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/opfor/opfor/scenario"
)

// plain is a first line that gives a bare plain, on which 0.001° is 111 m north and 72 m east.
const plain = `terrain: {generate: {center: "50, 11.5", size: 3km, flat: true}}` + "\n"

func load(t testing.TB, text string) *scenario.Scenario {
	t.Helper()
	s, err := scenario.LoadText("test.yaml", text)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func refuse(t *testing.T, text, want string) {
	t.Helper()
	_, err := scenario.LoadText("test.yaml", text)
	if err == nil {
		t.Fatalf("it loaded, but want\n%s", want)
	}
	if diff := cmp.Diff(want, err.Error()); diff != "" {
		t.Errorf("problems (-want +got):\n%s\ngot:\n%v", diff, err)
	}
}

func unit(t *testing.T, s *scenario.Scenario, name string) *scenario.Unit {
	t.Helper()
	id, err := s.FindUnit(name)
	if err != nil {
		t.Fatal(err)
	}
	return s.Unit(id)
}

// inFolder makes a folder of files the current one.
func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func within(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %g, want %g ± %g", what, got, want, tolerance)
	}
}
