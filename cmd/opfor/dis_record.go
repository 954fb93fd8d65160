package main

import (
	"cmp"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/exercise"
)

func newDISRecordCommand() *cobra.Command {
	var (
		flags   listeningFlags
		until   timeFlag
		options = exercise.OverhearOptions{Name: "DIS exercise", Release: version}
	)
	cmd := &cobra.Command{
		Use:   "record [FILE]",
		Short: "Record other people's traffic, for playback and report",
		Long: "Record the network until Ctrl-C, or a capture (pcap, pcapng or raw PDUs). It sends nothing.\n" +
			"The ground is a plain round the first entity heard, unless a scenario lends its terrain.",
		Example: `  opfor dis record --dis 10.1.1.255:3000 --exercise 2 -o tuesday.opfor
  opfor dis record convoy.pcap --scenario range.yaml -o convoy.opfor`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if options.Ground, err = flags.load(cmd); err != nil {
				return err
			}
			if _, err := os.Stat(options.Record); err == nil {
				return fmt.Errorf("%s: it exists, and a recording is never overwritten; choose another name", options.Record)
			}
			out := newDisplay(cmd)
			options.DIS, options.Until, options.Warn = flags.Options, time.Duration(until), out.notify
			options.Progress = func(now exercise.Overheard) {
				out.status("%s  %s entities  %s PDUs", clock(now.Seconds), count(now.Entities), count(now.PDUs))
			}
			var heard exercise.Overheard
			if len(args) == 1 {
				options.Name = strings.TrimSuffix(filepath.Base(args[0]), filepath.Ext(args[0]))
				err = withCapture(cmd, args[0], func(packets traffic) (err error) {
					heard, err = exercise.Overhear(dis.Timeline(packets), options)
					return err
				})
			} else {
				heard, err = recordNetwork(cmd, options, out)
			}
			switch out.finish(); {
			case heard.Recording == "":
			case flags.json:
				err = cmp.Or(err, printJSON(cmd.OutOrStdout(), heard))
			default:
				fmt.Fprintf(cmd.OutOrStdout(), "Recorded %s in %s: %s entities, %s PDUs, %s malformed\n",
					clock(heard.Seconds), heard.Recording, count(heard.Entities), count(heard.PDUs), count(heard.Malformed))
			}
			return err
		},
	}
	cmd.Flags().StringVarP(&options.Record, "output", "o", "", "record in `FILE`; by default in a new NAME-DATE-TIME.opfor here")
	cmd.Flags().Var(&until, "until", "stop this long after the first entity is heard")
	flags.register(cmd)
	flags.registerIntake(cmd)
	return cmd
}

func recordNetwork(cmd *cobra.Command, options exercise.OverhearOptions, out *display) (exercise.Overheard, error) {
	listener, err := options.DIS.Overhear()
	if err != nil {
		return exercise.Overheard{}, err
	}
	out.notify("Listening on " + cmp.Or(options.DIS.Listen, options.DIS.Address) + " until Ctrl-C.")
	heard, err := exercise.Overhear(listener.Packets(cmd.Context(), redrawInterval), options)
	if lost := listener.Overflowed(); lost > 0 {
		out.notify(count(lost) + " datagrams came faster than they could be recorded, and were lost.")
	}
	return heard, err
}

type traffic = iter.Seq2[federate.Packet, error]

// withCapture gives the packets of a file, which end early on Ctrl-C.
func withCapture(cmd *cobra.Command, path string, use func(traffic) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := use(func(yield func(federate.Packet, error) bool) {
		for packet, err := range dis.Packets(file) {
			if cmd.Context().Err() != nil || !yield(packet, err) {
				return
			}
		}
	}); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// listeningFlags are the flags of the commands that only listen.
type listeningFlags struct {
	networkFlags
	scenario string
	json     bool
}

func (f *listeningFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.scenario, "scenario", "", "take the terrain and the catalogue of this `SCENARIO`")
	flags.BoolVar(&f.json, "json", false, "print one JSON object")
	flags.StringVar(&f.Address, "dis", dis.DefaultAddress, "listen as a run that sends to `HOST:PORT` would")
	flags.Uint8Var(&f.Exercise, "exercise", dis.DefaultExercise, "the DIS exercise ID, `N`")
	f.registerChoices(cmd)
}

// load checks the flags, and returns the scenario if they name one.
func (f *listeningFlags) load(cmd *cobra.Command) (*scenario.Scenario, error) {
	if err := f.check(cmd); err != nil || f.scenario == "" {
		return nil, err
	}
	return loadScenario(cmd, []string{f.scenario})
}
