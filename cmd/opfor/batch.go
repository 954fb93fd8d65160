package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/opfor/opfor/scenario/batch"
)

func init() { commands = append(commands, newBatchCommand) }

// batchFlags are the flags of batch.
type batchFlags struct {
	seeds            string
	sweeps           []string
	until            timeFlag
	workers          int
	json             bool
	csv, stats, plot string
}

func newBatchCommand() *cobra.Command {
	var f batchFlags
	cmd := &cobra.Command{
		Use:   "batch [SCENARIO]",
		Short: "Run a scenario over many seeds and settings, and compare the outcomes",
		Long: "Run a scenario file, or an embedded example, once for each seed and each combination of swept values, on all cores.\n" +
			"There is no network and no recording, and stand-ins play the external units. Intervals are at 95% confidence.",
		Example: `  opfor batch ridge.yaml --seeds 1-200
  opfor batch ridge.yaml --sweep Red.skill=novice,regular,elite --sweep "1 Tank Plt.opening_range=800m,2km" --plot ridge.png`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			b, err := f.plan(cmd, args)
			if err != nil {
				return err
			}
			runs, err := f.run(cmd, b)
			if cmd.Context().Err() != nil {
				err = fmt.Errorf("interrupted after %d of %d runs", len(runs), b.Size())
			}
			if len(runs) == 0 {
				return err
			}
			return errors.Join(err, f.report(cmd, b, runs))
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.seeds, "seeds", "1-20", "the `SEEDS` to run, such as 1-200 or 3,7,20-29")
	flags.StringArrayVar(&f.sweeps, "sweep", nil, "try each value of a unit's or a side's setting or doctrine parameter, as `UNIT.KEY=A,B,...`; may be repeated")
	flags.Var(&f.until, "until", "stop each run at this simulated time")
	addWorkersFlag(cmd, &f.workers, "use `N` cores")
	flags.BoolVar(&f.json, "json", false, "print each run's summary as a line of JSON, in place of the table")
	flags.StringVar(&f.csv, "csv", "", "write a row for each run to `FILE`")
	flags.StringVar(&f.stats, "stats", "", "write the table as CSV to `FILE`")
	flags.StringVar(&f.plot, "plot", "", "draw wins and losses in a .png, .svg or .pdf `FILE`")
	return cmd
}

func (f *batchFlags) plotFormat() string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(f.plot), "."))
}

func (f *batchFlags) plan(cmd *cobra.Command, args []string) (*batch.Batch, error) {
	if err := checkLimits(cmd, f.workers, f.until); err != nil {
		return nil, err
	}
	if f.plot != "" && !slices.Contains(batch.PlotFormats, f.plotFormat()) {
		return nil, usagef("--plot needs a file that ends in .%s", strings.Join(batch.PlotFormats, ", ."))
	}
	named := map[string]bool{}
	for _, path := range append([]string{f.csv, f.stats, f.plot}, args...) {
		if path != "" && named[filepath.Clean(path)] {
			return nil, usagef("%s is named twice; give each output a file of its own", path)
		}
		named[filepath.Clean(path)] = true
	}
	seeds, err := batch.ParseSeeds(f.seeds)
	if err != nil {
		return nil, usagef("--seeds: %w", err)
	}
	sweeps := make([]batch.Sweep, len(f.sweeps))
	for i, text := range f.sweeps {
		if sweeps[i], err = batch.ParseSweep(text); err != nil {
			return nil, usagef("--sweep: %w", err)
		}
	}
	played, err := loadScenario(cmd, args)
	if err != nil {
		return nil, err
	}
	return batch.New(played, seeds, sweeps, time.Duration(f.until))
}

func (f *batchFlags) run(cmd *cobra.Command, b *batch.Batch) (runs []batch.Run, err error) {
	linesShown := f.json && isTerminal(cmd.OutOrStdout())
	bar := progressbar.NewOptions(b.Size(),
		progressbar.OptionSetWriter(cmd.ErrOrStderr()), progressbar.OptionSetDescription(b.Name), progressbar.OptionShowCount(),
		progressbar.OptionSetVisibility(isTerminal(cmd.ErrOrStderr()) && !linesShown),
		progressbar.OptionThrottle(redrawInterval), progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish())
	defer func() { _ = bar.Finish() }() // here and below, a bar that cannot be drawn is no reason to fail
	told := map[string]bool{"": true}
	err = b.Run(cmd.Context(), f.workers, func(run batch.Run) error {
		if runs = append(runs, run); !told[run.Fault] {
			told[run.Fault] = true
			_ = bar.Clear()
			cmd.PrintErrf("seed %d: script error: %s\n", run.Seed, printable(run.Fault))
		}
		if _ = bar.Add(1); f.json {
			return printJSON(cmd.OutOrStdout(), run)
		}
		return nil
	})
	return runs, err
}

func (f *batchFlags) report(cmd *cobra.Command, b *batch.Batch, runs []batch.Run) (err error) {
	tallies := b.Tallies(runs)
	if !f.json && f.csv != "-" && f.stats != "-" {
		fmt.Fprintf(cmd.OutOrStdout(), "%s: %s runs, with %.0f%% confidence intervals\n", b.Name, count(len(runs)), 100*batch.Confidence)
		err = b.WriteTable(cmd.OutOrStdout(), tallies)
	}
	output := func(path string, write func(io.Writer) error) {
		if path != "" {
			err = errors.Join(err, save(cmd, path, write))
		}
	}
	output(f.csv, func(w io.Writer) error { return b.WriteRuns(w, runs) })
	output(f.stats, func(w io.Writer) error { return b.WriteTallies(w, tallies) })
	output(f.plot, func(w io.Writer) error { return b.WritePlot(w, f.plotFormat(), tallies) })
	return err
}
