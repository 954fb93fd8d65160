package behavior_test

import (
	"flag"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/opfor/opfor/behavior"
)

var update = flag.Bool("update", false, "rewrite the generated files")

func TestGeneratedFilesAreCurrent(t *testing.T) {
	for file, want := range map[string]string{
		"../docs/lua.md":                      behavior.DoctrineReference(),
		"../scripts/annotations/doctrine.lua": behavior.DoctrineAnnotations(),
	} {
		if *update {
			if err := os.WriteFile(file, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if diff := cmp.Diff(string(must(os.ReadFile(file))), want); diff != "" {
			t.Errorf("%s is stale; run go test ./behavior -run TestGenerated -update\n%s", file, diff)
		}
	}
}
