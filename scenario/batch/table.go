package batch

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/opfor/opfor/scenario/review"
)

func (b *Batch) sweepNames() (names []string) {
	for _, sweep := range b.Sweeps {
		names = append(names, sweep.Name())
	}
	return names
}

// WriteTable writes the tallies for people.
func (b *Batch) WriteTable(w io.Writer, tallies []Tally) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	row := func(values []string, cells ...string) {
		fmt.Fprintln(table, strings.Join(slices.Concat(values, cells), "\t"))
	}
	percent := func(e Estimate) string {
		return fmt.Sprintf("%3.0f%% (%.0f-%.0f%%)", 100*e.Value, 100*e.Low, 100*e.High)
	}
	row(b.sweepNames(), "RUNS", "SIDE", "WINS", "LOSSES")
	for _, t := range tallies {
		values := append(slices.Clip(t.Values), fmt.Sprint(t.Runs))
		for _, s := range t.Sides {
			row(values, s.Name, percent(s.Wins), fmt.Sprintf("%.1f (%.1f-%.1f) of %.0f", s.Lost.Value, s.Lost.Low, s.Lost.High, s.Start))
			values = make([]string, len(values))
		}
		row(values, "(draw)", percent(t.Draws), "")
	}
	return table.Flush()
}

// WriteRuns writes a row of CSV for each run.
func (b *Batch) WriteRuns(w io.Writer, runs []Run) error {
	header := append(b.sweepNames(), "seed", "winner", "reason", "sim_seconds", "shots", "script_errors")
	for _, side := range b.Sides {
		header = append(header, side+"_start", side+"_alive")
	}
	rows := [][]string{append(header, "state_hash")}
	for _, r := range runs {
		row := cells(b.Variants[r.Variant].Values, r.Seed, r.Result.Winner, r.Result.Reason, r.SimSeconds, r.Shots, r.ScriptErrors)
		for _, side := range b.Sides {
			start, alive := r.strength(side)
			row = cells(row, start, alive)
		}
		rows = append(rows, append(row, r.StateHash))
	}
	return writeCSV(w, rows)
}

// WriteTallies writes a row of CSV for each side in each variant.
func (b *Batch) WriteTallies(w io.Writer, tallies []Tally) error {
	rows := [][]string{append(b.sweepNames(), "runs", "side", "start", "wins", "wins_low", "wins_high", "lost", "lost_low", "lost_high", "draws")}
	for _, t := range tallies {
		for _, s := range t.Sides {
			rows = append(rows, cells(t.Values, t.Runs, s.Name, s.Start, s.Wins.Value, s.Wins.Low, s.Wins.High, s.Lost.Value, s.Lost.Low, s.Lost.High, t.Draws.Value))
		}
	}
	return writeCSV(w, rows)
}

func cells(first []string, rest ...any) []string {
	row := slices.Clone(first)
	for _, value := range rest {
		if number, ok := value.(float64); ok {
			value = fmt.Sprintf("%.6g", number)
		}
		row = append(row, fmt.Sprint(value))
	}
	return row
}

func writeCSV(w io.Writer, rows [][]string) error {
	for _, row := range rows {
		for i := range row {
			row[i] = review.Inert(row[i])
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}
