package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/exercise"
	"github.com/opfor/opfor/scripts"
)

func init() { commands = append(commands, newRunCommand) }

func newRunCommand() *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use:   "run [SCENARIO]",
		Short: "Run a scenario, live on DIS or HLA and recorded",
		Long:  "Run a scenario file, or an embedded example by its name. With neither, run the demo. Ctrl-C ends the run cleanly.",
		Example: `  opfor run
  opfor run ridge.yaml --sides Red --dis 10.1.1.255:3000 --paused --console
  opfor run ridge.yaml --sides Red --hla rti://127.0.0.1:15164/Ridge --fom rpr2/*.xml
  opfor run ridge.yaml --speed max --record off --json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			out := newDisplay(cmd)
			options, err := flags.options(cmd, out)
			if err != nil {
				return err
			}
			played, err := loadScenario(cmd, args)
			if err != nil {
				return err
			}
			start := scenario.Options{Sides: flags.sides, Units: flags.units, StandIns: flags.standIns, Duration: time.Duration(flags.until)}
			if cmd.Flags().Changed("seed") {
				start.Seed = &flags.seed
			}
			sim, err := exercise.NewSimulation(played, start, flags.workers)
			if err != nil {
				return err
			}
			if cmd.Context().Err() != nil {
				return errors.New("interrupted before the start")
			}
			live, err := exercise.Open(sim, options)
			if err != nil {
				return err
			}
			return flags.conduct(cmd, live, out)
		},
	}
	flags.register(cmd)
	return cmd
}

// loadScenario loads the file that the arguments name, or else the example of that name, or with no name the demo.
func loadScenario(cmd *cobra.Command, args []string) (played *scenario.Scenario, err error) {
	examples, _ := fs.Glob(scripts.Examples, "*.yaml") // the pattern is well formed
	for i, file := range examples {
		examples[i] = strings.TrimSuffix(file, ".yaml")
	}
	name, onDisk := scripts.Demo, false
	if len(args) > 0 {
		info, err := os.Stat(args[0])
		name, onDisk = args[0], err == nil && !info.IsDir()
	}
	switch {
	case !onDisk && slices.Contains(examples, name):
		played, err = scenario.LoadFS(scripts.Examples, name+".yaml")
	case !onDisk && !strings.ContainsAny(name, `./\`):
		err = fmt.Errorf("%s: no such scenario file, and the examples are %s", name, strings.Join(examples, ", "))
	default:
		played, err = scenario.Load(name)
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
