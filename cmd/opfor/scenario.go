package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scripts"
)

// openScenario loads what a user names: a file, an embedded example, or a folder that opfor new made.
func openScenario(name string) (*scenario.Scenario, error) {
	examples, _ := fs.Glob(scripts.Examples, "*.yaml") // the pattern is well formed
	for i, file := range examples {
		examples[i] = strings.TrimSuffix(file, ".yaml")
	}
	switch inside := filepath.Join(name, "scenario.yaml"); {
	case strings.EqualFold(filepath.Ext(name), ".opfor"):
		return nil, problem.Problem{File: name, Message: "this is a recording, not a scenario; see opfor resume, replay and report"}
	case isFile(name):
	case isFile(inside):
		name = inside
	case slices.Contains(examples, name):
		return scenario.LoadFS(scripts.Examples, name+".yaml")
	case !strings.ContainsAny(name, `./\`):
		return nil, problem.Problem{File: name, Message: "no such scenario file, and the examples are " + strings.Join(examples, ", ")}
	}
	return scenario.Load(name)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// loadScenario opens the scenario that a command is given, or else the demo, and prints its notes and warnings.
func loadScenario(cmd *cobra.Command, args []string) (played *scenario.Scenario, err error) {
	if len(args) == 0 {
		played, err = scenario.LoadFS(scripts.Examples, scripts.Demo+".yaml")
	} else {
		played, err = openScenario(args[0])
	}
	if err != nil {
		return nil, err
	}
	for _, note := range played.Notes {
		cmd.PrintErrln("note:", note)
	}
	for _, warning := range played.Warnings {
		cmd.PrintErrln("warning:", warning)
	}
	return played, nil
}
