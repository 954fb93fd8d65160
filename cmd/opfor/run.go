package main

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/exercise"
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
