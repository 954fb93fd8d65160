package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/opfor/opfor/scenario/exercise"
	"github.com/opfor/opfor/scenario/recording"
)

func init() { commands = append(commands, newReplayCommand) }

func newReplayCommand() *cobra.Command {
	var (
		from    moment
		until   timeFlag
		network networkFlags
		options = exercise.ReplayOptions{Speed: 1}
		json    bool
	)
	cmd := &cobra.Command{
		Use:   "replay RECORDING",
		Short: "Play a recording onto DIS",
		Long: "Play a recording onto DIS, trainees and their radios included, for a stealth viewer or a debrief.\n" +
			"By default it goes under another exercise ID, so that it cannot disturb a live run.",
		Example: `  opfor replay ridge.opfor
  opfor replay ridge.opfor --at 12m --until 15m --speed 0.5 --dis 10.1.1.255:3000`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := network.check(cmd); err != nil {
				return err
			}
			out := newDisplay(cmd)
			var played exercise.Replayed
			err := withAttempt(cmd, args[0], from.attempt, func(attempt *recording.Attempt) error {
				defer out.finish()
				r := attempt.Recording()
				first, err := from.tick(attempt, 0)
				if err != nil {
					return err
				}
				options.From, options.Until, options.DIS, options.Warn = r.Time(first), time.Duration(until), network.Options, out.notify
				if cmd.Flags().Changed("until") && options.Until <= options.From {
					return usagef("--until must be later than %s, where the replay starts", recording.Clock(options.From))
				}
				options.Progress = func(now exercise.Replayed) {
					if played.Exercise == 0 {
						out.notify(fmt.Sprintf("%s: replaying to %s as exercise %d", r.Name, network.Address, now.Exercise))
					}
					played = now
					out.status("%s / %s  %s PDUs", clock(now.UntilSeconds), recording.Clock(r.Time(attempt.End)), count(now.PDUsSent))
				}
				played, err = exercise.Replay(cmd.Context(), attempt, options)
				return err
			})
			if err != nil {
				return err
			} else if json {
				return printJSON(cmd.OutOrStdout(), played)
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Replayed %s to %s as exercise %d: %s PDUs\n",
				clock(played.FromSeconds), clock(played.UntilSeconds), played.Exercise, count(played.PDUsSent))
			return err
		},
	}
	cmd.Flags().SortFlags = false
	from.register(cmd, "start at this `TIME` or bookmark")
	cmd.Flags().Var(&until, "until", "stop at this simulated time")
	cmd.Flags().Var(&options.Speed, "speed", "a multiple of real time, or as fast as possible: `N|max`")
	network.register(cmd, "send to `HOST:PORT`; the default stays on this machine", "the DIS exercise ID, `N`; by default one above the recorded one")
	network.registerSending(cmd)
	cmd.Flags().BoolVar(&json, "json", false, "print the summary as one JSON object")
	return cmd
}
