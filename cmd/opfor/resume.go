package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/opfor/opfor/scenario/exercise"
	"github.com/opfor/opfor/scenario/recording"
)

func init() { commands = append(commands, newResumeCommand) }

func newResumeCommand() *cobra.Command {
	var (
		flags  runFlags
		from   moment
		branch exercise.Branch
	)
	cmd := &cobra.Command{
		Use:   "resume RECORDING",
		Short: "Carry on from a recording, or branch from any time in it",
		Long: "Carry on from the end of a recording, as after a crash, or branch from an earlier time with another seed or changed scripts.\n" +
			"The new recording plays from time zero by itself. The original is only read.",
		Example: `  opfor resume ridge.opfor
  opfor resume ridge.opfor --at 12m --seed 9 --speed max
  opfor resume ridge.opfor --at contact --script ambush.lua`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			out := newDisplay(cmd)
			options, err := flags.options(cmd, out)
			if err != nil {
				return err
			}
			var live *exercise.Exercise
			err = withAttempt(cmd, args[0], from.attempt, func(attempt *recording.Attempt) (err error) {
				defer out.finish()
				if err := flags.checkSameForces(cmd, attempt.Recording()); err != nil {
					return err
				}
				if branch.At, err = from.tick(attempt, attempt.End); err != nil {
					return err
				}
				if branch.Workers = flags.workers; cmd.Flags().Changed("seed") {
					branch.Seed = &flags.seed
				}
				branch.Progress = func(now, to time.Duration) {
					out.status("running the history again: %s of %s", recording.Clock(now), recording.Clock(to))
				}
				live, err = exercise.Resume(cmd.Context(), attempt, branch, options)
				return err
			})
			if errors.Is(err, exercise.ErrDiverged) {
				return fmt.Errorf("%w\nAdd --force to go on all the same", err)
			} else if err != nil {
				return err
			}
			return flags.conduct(cmd, live, out)
		},
	}
	from.register(cmd, "go on from this `TIME` or bookmark, and not from the end")
	cmd.Flags().StringArrayVar(&branch.Scripts, "script", nil, "replace the doctrine of the same name with this `FILE`; may be repeated")
	cmd.Flags().BoolVar(&branch.Force, "force", false, "go on even if this build does not reproduce the recorded state")
	flags.register(cmd)
	cmd.Flag("seed").Usage = "from there on, draw by seed `N`"
	return cmd
}

// checkSameForces lets the flags that chose a run's forces be given again, but not changed.
func (f *runFlags) checkSameForces(cmd *cobra.Command, r *recording.Reader) error {
	start, err := exercise.StartOf(r)
	if err != nil {
		return err
	}
	same := map[string]bool{
		"sides":     slices.EqualFunc(f.sides, start.Sides, strings.EqualFold),
		"units":     slices.EqualFunc(f.units, start.Units, strings.EqualFold),
		"stand-ins": f.standIns == start.StandIns,
	}
	for _, name := range []string{"sides", "units", "stand-ins"} {
		if cmd.Flags().Changed(name) && !same[name] {
			return usagef("a resumed run simulates the forces that the recorded one did; leave out --%s", name)
		}
	}
	return nil
}
