package main

import (
	"bufio"
	"cmp"
	"fmt"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"github.com/opfor/opfor/scenario/exercise"
	"github.com/opfor/opfor/scenario/exercise/console"
)

// runFlags are the flags that run and resume share.
type runFlags struct {
	until   timeFlag
	speed   exercise.Speed
	seed    uint64
	workers int
	json    bool
	record  string
	network networkFlags
	hla     hlaFlags

	sides, units              []string
	paused, standIns, console bool
}

func (f *runFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags, f.speed = false, 1
	flags.Var(&f.until, "until", "stop at this simulated time, such as 10m, and not at the scenario's duration")
	flags.Var(&f.speed, "speed", "a multiple of real time, or as fast as possible: `N|max`")
	flags.Uint64Var(&f.seed, "seed", 0, "draw by seed `N`, not by the scenario's")
	addWorkersFlag(cmd, &f.workers, "use `N` cores in a tick; it changes no result")
	flags.BoolVar(&f.json, "json", false, "print the summary as one JSON object")
	flags.StringVar(&f.record, "record", "", "record in `FILE|off`; by default in a new NAME-DATE-TIME.opfor here")
	f.network.register(cmd, "send DIS to `HOST:PORT|off`; the default stays on this machine, and is off with --hla or at --speed max",
		"the DIS exercise ID, `N` (default 1)")
	f.network.registerSending(cmd)
	f.network.registerIntake(cmd)
	f.hla.register(cmd)
	flags.StringSliceVar(&f.sides, "sides", nil, "simulate only these sides, `NAME,...`; the others come from the network")
	flags.StringSliceVar(&f.units, "units", nil, "simulate only these units, `NAME,...`, with their subordinates")
	flags.BoolVar(&f.standIns, "stand-ins", false, "simulate external units too, to rehearse")
	flags.BoolVar(&f.paused, "paused", false, "publish, but wait for the start: Enter, or start() at the console")
	flags.BoolVar(&f.console, "console", false, "take the controller's commands, in Lua, from standard input")
}

// maxWorkers is far past any machine's cores.
const maxWorkers = 4096

func addWorkersFlag(cmd *cobra.Command, workers *int, usage string) {
	cmd.Flags().IntVar(workers, "workers", runtime.GOMAXPROCS(0), usage)
}

// checkLimits checks the two flags that every command that simulates has.
func checkLimits(cmd *cobra.Command, workers int, until timeFlag) error {
	if workers < 1 || workers > maxWorkers {
		return usagef("--workers must be from 1 to %d", maxWorkers)
	}
	if until == 0 && cmd.Flags().Changed("until") {
		return usagef("--until must be later than the start")
	}
	return nil
}

// options checks the flags, and returns what they ask of an exercise.
func (f *runFlags) options(cmd *cobra.Command, out *display) (exercise.Options, error) {
	o := exercise.Options{
		Until: time.Duration(f.until), Speed: f.speed, Paused: f.paused, Attended: f.console, Watch: true, Release: version,
		Opening: cmd.Context(), Observe: out.observe, Notify: out.notify,
	}
	switch {
	case f.record == "" && cmd.Flags().Changed("record"):
		return o, usagef("--record needs a file, or off")
	case f.record == "":
		o.RecordIn = "."
	case !isOff(f.record):
		o.Record = f.record
	}
	if err := checkLimits(cmd, f.workers, f.until); err != nil {
		return o, err
	}
	var err error
	o.DIS, o.HLA, err = networks(cmd, &f.network, &f.hla, f.speed != exercise.Max)
	return o, err
}

// conduct runs an open exercise to its end, and prints its summary.
func (f *runFlags) conduct(cmd *cobra.Command, live *exercise.Exercise, out *display) error {
	_ = live.Control(func(c exercise.Control) error { // it has not ended: it has not begun
		out.notify(f.opening(c))
		return nil
	})
	switch answers := cmd.OutOrStdout(); {
	case f.console:
		if f.json {
			answers = cmd.ErrOrStderr()
		}
		go console.New(live, answers).Serve(cmd.InOrStdin(), out.notify, isTerminal(cmd.InOrStdin()))
	case f.paused:
		go func() {
			if _, err := bufio.NewReader(cmd.InOrStdin()).ReadString('\n'); err == nil {
				_ = live.Control(func(c exercise.Control) error { c.Start(); return nil }) // if it has ended, so be it
			}
		}()
	}
	stop := func() {}
	if !f.console {
		stop = out.follow(live)
	}
	summary, err := live.Run(cmd.Context())
	stop()
	out.finish()
	if f.console && isTerminal(cmd.InOrStdin()) {
		cmd.PrintErrln() // off the prompt's line
	}
	if f.json {
		return cmp.Or(err, printJSON(cmd.OutOrStdout(), summary))
	}
	printSummary(cmd.OutOrStdout(), summary)
	return err
}

// opening says what is about to run, and where it goes.
func (f *runFlags) opening(c exercise.Control) string {
	status := c.Status()
	text := fmt.Sprintf("%s: %s entities", c.Simulation().Scenario().Name, count(status.Entities))
	if status.Network != nil {
		text += ", DIS to " + f.network.Address
	}
	if status.HLA != nil {
		text += ", HLA in " + f.hla.URL
	}
	if status.Recording != "" {
		text += ", recording in " + status.Recording
	}
	switch {
	case f.console && f.paused:
		text += "\nPaused. Type start() to begin, or help() for the commands."
	case f.console:
		text += "\nType help() for the commands."
	case f.paused:
		text += "\nPaused. Press Enter to start."
	case status.Until == 0:
		text += "\nIt has no duration and no --until; press Ctrl-C to end it."
	}
	return text
}
