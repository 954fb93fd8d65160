package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"runtime/pprof"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario/bench"
	"github.com/opfor/opfor/scenario/exercise"
	"github.com/opfor/opfor/scenario/recording"
)

func init() { commands = append(commands, newBenchCommand) }

// benchFlags are the flags of bench.
type benchFlags struct {
	workload              bench.Workload
	layout                string
	duration              timeFlag
	workers               int
	speed                 exercise.Speed
	network               networkFlags
	record, keep, profile string
	json                  bool
}

func newBenchCommand() *cobra.Command {
	f := benchFlags{duration: timeFlag(10 * time.Minute), speed: exercise.Max}
	cmd := &cobra.Command{
		Use:   "bench",
		Short: "Measure how much this machine can simulate",
		Long: "Generate a standard workload as a scenario file, run it as run would, with DIS and recording, and report what it cost.\n" +
			"In front the sides face each other across a line; in melee they are mixed evenly, which is much more work.",
		Example: `  opfor bench
  opfor bench --workload front --entities 100000 --json
  opfor bench --duration 1m --dis off --record off --cpuprofile cpu.prof`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := f.check(cmd); err != nil {
				return err
			}
			report, err := f.measure(cmd)
			if err != nil {
				return err
			} else if f.json {
				return printJSON(cmd.OutOrStdout(), report)
			}
			printReport(cmd.OutOrStdout(), report)
			return nil
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.layout, "workload", "melee", "`front|melee`")
	flags.IntVar(&f.workload.Entities, "entities", 5000, "simulate `N` entities, ten to the square kilometre")
	flags.Var(&f.duration, "duration", "simulate this long")
	flags.Uint64Var(&f.workload.Seed, "seed", 1, "generate the ground and the forces from seed `N`")
	addWorkersFlag(cmd, &f.workers, "use `N` cores in a tick")
	flags.Var(&f.speed, "speed", "a multiple of real time, or as fast as possible: `N|max`")
	flags.StringVar(&f.record, "record", "on", "`on|off`")
	flags.StringVar(&f.keep, "keep", "", "leave the scenario and the recording in this `FOLDER`")
	flags.StringVar(&f.profile, "cpuprofile", "", "write a CPU profile of the run to `FILE`")
	flags.BoolVar(&f.json, "json", false, "print the report as one JSON object")
	f.network.register(cmd, "send DIS to `HOST:PORT|off`; by default to a free port on this machine", "the DIS exercise ID, `N` (default 1)")
	f.network.Address, cmd.Flag("dis").DefValue = "", ""
	return cmd
}

// freeAddress returns a port on loopback that nobody has. It keeps the flood out of any exercise on this machine, and that
// exercise out of the measurement.
func freeAddress() (string, error) {
	socket, err := net.ListenPacket("udp4", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return socket.LocalAddr().String(), socket.Close()
}

func (f *benchFlags) check(cmd *cobra.Command) error {
	if err := bench.Layouts.Parse([]byte(f.layout), &f.workload.Layout); err != nil {
		return usagef("--workload: %w", err)
	}
	switch n := f.workload.Entities; {
	case n < bench.MinEntities || n > bench.MaxEntities:
		return usagef("--entities must be from %d to %d", bench.MinEntities, bench.MaxEntities)
	case f.duration == 0:
		return usagef("--duration must be above 0")
	case f.record != "on" && !isOff(f.record):
		return usagef("--record is on or off; to keep the recording, give --keep FOLDER")
	case isOff(f.network.Address):
		return checkLimits(cmd, f.workers, 0)
	}
	return cmp.Or(checkLimits(cmd, f.workers, 0), f.network.check(cmd))
}

func (f *benchFlags) measure(cmd *cobra.Command) (report bench.Report, err error) {
	folder := f.keep
	if folder == "" {
		folder, err = os.MkdirTemp("", "opfor-bench-")
		defer os.RemoveAll(folder)
	} else {
		err = os.MkdirAll(folder, 0o777)
	}
	if err != nil {
		return report, err
	}
	out := newDisplay(cmd)
	defer out.finish()
	out.status("generating the workload")
	f.workload.Duration = time.Duration(f.duration)
	path, err := f.workload.Write(folder)
	if err != nil {
		return report, err
	}
	options := exercise.Options{Speed: f.speed, Release: version, Notify: out.notify, Observe: func(frame *cgf.Frame, _ []cgf.Event) {
		out.status("%s / %s", recording.Clock(frame.Time), recording.Clock(f.workload.Duration))
	}}
	if !isOff(f.record) {
		options.RecordIn = folder
	}
	if f.network.Address == "" {
		if f.network.Address, err = freeAddress(); err != nil {
			return report, err
		}
	}
	if !isOff(f.network.Address) {
		options.DIS = &f.network.Options
	}
	if f.profile != "" {
		file, opening := os.Create(f.profile)
		if opening != nil {
			return report, opening
		}
		defer func() { pprof.StopCPUProfile(); err = errors.Join(err, file.Close()) }()
		if err := pprof.StartCPUProfile(file); err != nil {
			return report, err
		}
	}
	if report, err = bench.Measure(cmd.Context(), path, f.workers, options); f.keep == "" {
		report.Recording = ""
	}
	return report, err
}

func printReport(w io.Writer, r bench.Report) {
	fmt.Fprintf(w, "%s, %d workers: %s simulated in %.1f s\n", r.Name, r.Workers, clock(r.SimSeconds), r.WallSeconds)
	t := newListing(w)
	defer t.Flush()
	t.row("Tick", "%v", r.TickMS)
	t.row("Throughput", "%s entity-steps a CPU second (%.1f CPU s, of which %.1f to start)", count(int(r.StepsPerCPUSecond)), r.CPUSeconds, r.StartCPUSeconds)
	t.row("First tick", "after %.2f s", r.FirstTickSeconds)
	t.row("Peak memory", "%s", humanize.Bytes(r.PeakResidentBytes))
	moving := fmt.Sprintf("%.1f%% at the end", 100*r.Moving)
	if r.MovingAtMinute != nil {
		moving = fmt.Sprintf("%.1f%% at one minute, %s", 100**r.MovingAtMinute, moving)
	}
	t.row("Moving", "%s", moving)
	t.row("Sight lines", "%s, %.1f%% clear", count(r.SightLines), 100*r.ClearShare)
	t.row("Shots", "%s", count(r.Shots))
	t.row("Routes", "%s, with %s alerts and %s script errors", count(r.Routes), count(r.Alerts), count(r.ScriptErrors))
	if r.PDUsSent > 0 {
		t.row("PDUs", "%s, %.2f an entity a second", count(r.PDUsSent), r.PDURate)
	}
	if r.RecordingBytes > 0 {
		t.row("Recording", "%s, %.1f bytes an entity a second", humanize.Bytes(uint64(r.RecordingBytes)), r.RecordingRate)
	}
	t.row("State hash", "%s", r.StateHash)
}
