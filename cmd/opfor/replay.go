package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/opfor/opfor/scenario/exercise"
	"github.com/opfor/opfor/scenario/recording"
)

func init() { commands = append(commands, newReplayCommand) }

func newReplayCommand() *cobra.Command {
	var (
		from       moment
		until      timeFlag
		network    networkFlags
		federation hlaFlags
		options    = exercise.ReplayOptions{Speed: 1}
		json       bool
	)
	cmd := &cobra.Command{
		Use:   "replay RECORDING|PCAP",
		Short: "Play a recording or a capture onto DIS or HLA",
		Long: "Play a recording onto DIS, trainees and their radios included, for a stealth viewer or a debrief.\n" +
			"By default it goes under another exercise ID, so that it cannot disturb a live run. With --hla it goes into that federation.\n" +
			"A capture (pcap, pcapng or raw PDUs) is sent as it is, with new timestamps; HLA gets its entities and shots.",
		Example: `  opfor replay ridge.opfor
  opfor replay ridge.opfor --at 12m --until 15m --speed 0.5 --dis 10.1.1.255:3000
  opfor replay convoy.pcap --exercise 1`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if options.DIS, options.HLA, err = networks(cmd, &network, &federation, true); err != nil {
				return err
			}
			if options.DIS == nil && options.HLA == nil {
				return usagef("--dis off leaves nowhere to play to; give --hla too")
			}
			out := newDisplay(cmd)
			var played exercise.Replayed
			options.Until, options.Warn = time.Duration(until), out.notify
			play := func(attempt *recording.Attempt) error {
				defer out.finish()
				r := attempt.Recording()
				first, err := from.tick(attempt, 0)
				if err != nil {
					return err
				}
				options.From = r.Time(first)
				if cmd.Flags().Changed("until") && options.Until <= options.From {
					return usagef("--until must be later than %s, where the replay starts", recording.Clock(options.From))
				}
				options.Progress = func(now exercise.Replayed) {
					if played == (exercise.Replayed{}) && options.DIS != nil {
						out.notify(fmt.Sprintf("%s: replaying to %s as exercise %d", r.Name, network.Address, now.Exercise))
					}
					if played == (exercise.Replayed{}) && options.HLA != nil {
						out.notify(fmt.Sprintf("%s: replaying into %s", r.Name, federation.URL))
					}
					played = now
					out.status("%s / %s  %s", clock(now.UntilSeconds), recording.Clock(r.Time(attempt.End)), replayedTo(now))
				}
				played, err = exercise.Replay(cmd.Context(), attempt, options)
				return err
			}
			switch {
			case !isCapture(args[0]):
				err = withAttempt(cmd, args[0], from.attempt, play)
			case options.HLA != nil:
				err = withCaptureRecorded(cmd, args[0], network.Options, out, play)
			default:
				played, err = replayCapture(cmd, args[0], options, out)
			}
			if err != nil {
				return err
			} else if json {
				return printJSON(cmd.OutOrStdout(), played)
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Replayed %s to %s %s\n", clock(played.FromSeconds), clock(played.UntilSeconds), replayedTo(played))
			return err
		},
	}
	cmd.Flags().SortFlags = false
	from.register(cmd, "start at this `TIME` or bookmark")
	cmd.Flags().Var(&until, "until", "stop at this simulated time")
	cmd.Flags().Var(&options.Speed, "speed", "a multiple of real time, or as fast as possible: `N|max`")
	network.register(cmd, "send to `HOST:PORT`; the default stays on this machine", "the DIS exercise ID, `N`; by default one above the recorded one")
	network.registerSending(cmd)
	federation.register(cmd)
	cmd.Flags().BoolVar(&json, "json", false, "print the summary as one JSON object")
	return cmd
}

// replayedTo says how much has gone where.
func replayedTo(r exercise.Replayed) string {
	var ways []string
	if r.Exercise != 0 {
		ways = append(ways, fmt.Sprintf("as exercise %d: %s PDUs", r.Exercise, count(r.PDUsSent)))
	}
	if r.HLA != nil {
		ways = append(ways, fmt.Sprintf("in federation %s: %s updates and interactions", r.HLA.Federation, count(r.HLA.Sent)))
	}
	return strings.Join(ways, "; ")
}
