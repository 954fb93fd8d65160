package batch

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"image/png"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/exercise"
)

const duel = `
name: Duel
duration: 90s
terrain:
  generate: {center: "50, 11", size: 4km, flat: true}
sides:
  - {name: Red, force: opposing, units: [{name: Tanks, type: T-72B, count: 3, at: "50.008, 11.0", heading: 180}]}
  - {name: =Blue, force: friendly, units: [{name: Crews, type: T-72B, count: 3, at: "50.0, 11.0", external: {site: 1, application: 2}}]}
`

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func plan(t *testing.T, seeds []uint64, sweeps ...Sweep) (*scenario.Scenario, *Batch) {
	s, err := scenario.LoadText("duel.yaml", duel)
	check(t, err)
	b, err := New(s, seeds, sweeps, 0)
	check(t, err)
	return s, b
}

func collect(t *testing.T, b *Batch, cores int) (runs []Run) {
	check(t, b.Run(t.Context(), cores, func(r Run) error { runs = append(runs, r); return nil }))
	return runs
}

func TestRunsComeInOrderAndMatchRunsMadeAlone(t *testing.T) {
	s, b := plan(t, []uint64{5, 3, 9, 1, 7})
	runs := collect(t, b, 4)
	if len(runs) != len(b.Seeds) {
		t.Fatalf("%d runs", len(runs))
	}
	for i, seed := range b.Seeds {
		sim, err := exercise.NewSimulation(s, scenario.Options{Seed: &seed, StandIns: true}, 1)
		check(t, err)
		for !sim.Ended() {
			sim.Step()
		}
		if hash, _ := sim.Hash(); runs[i].Seed != seed || runs[i].StateHash != hash {
			t.Errorf("run %d has seed %d and hash %s, not %d and %s", i, runs[i].Seed, runs[i].StateHash, seed, hash)
		}
	}
}

func TestSweepShowsThatASideHoldingItsFireLoses(t *testing.T) {
	roe := []string{"free", "hold"}
	_, b := plan(t, []uint64{1, 2, 3, 4, 5, 6}, Sweep{"Red", "roe", roe}, Sweep{"Crews", "roe", roe})
	runs := collect(t, b, 2)
	tallies := b.Tallies(runs)
	redFires, blueFires, nobody := tallies[1], tallies[2], tallies[3]
	if redFires.Sides[0].Wins.Value != 1 || redFires.Sides[0].Lost.Value != 0 || blueFires.Sides[1].Wins.Value != 1 || nobody.Draws.Value != 1 {
		t.Errorf("the tallies are %+v", tallies)
	}
	if got := runs[1].Params; got["Red.roe"] != "free" || got["Crews.roe"] != "hold" {
		t.Errorf("the second run has %v", got)
	}

	var text bytes.Buffer
	check(t, b.WriteRuns(&text, runs))
	rows, err := csv.NewReader(&text).ReadAll()
	check(t, err)
	if len(rows) != 25 || !slices.Equal(rows[3][:4], []string{"hold", "free", "1", "'=Blue"}) {
		t.Errorf("%d rows, of which the fourth is %q", len(rows), rows[3])
	}
	check(t, b.WritePlot(&text, "png", tallies))
	_, err = png.Decode(&text)
	check(t, err)
}

func TestInterruptedBatchKeepsOnlyWholeRuns(t *testing.T) {
	seeds, _ := ParseSeeds("1-1000")
	_, b := plan(t, seeds)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	done := 0
	err := b.Run(ctx, 3, func(r Run) error {
		if done++; r.SimSeconds != 90 {
			t.Errorf("seed %d ran for %v s", r.Seed, r.SimSeconds)
		}
		cancel()
		return nil
	})
	if !errors.Is(err, context.Canceled) || done == len(seeds) {
		t.Errorf("after %d runs: %v", done, err)
	}
}

func TestIntervalsAreWilsonsAndStudents(t *testing.T) {
	// Wilson's interval solves (p - x)² = z² x (1 - x) / n for x. Student's t is 2.7764 for four degrees of freedom.
	for _, c := range [][2]Estimate{
		{wilson(81, 263), {0.3080, 0.2553, 0.3662}},
		{wilson(0, 20), {0, 0, 0.1611}},
		{wilson(29, 29), {1, 0.8830, 1}},
		{mean([]float64{11, 12, 13, 14, 15}, 20), {13, 13 - 2.7764*math.Sqrt(0.5), 13 + 2.7764*math.Sqrt(0.5)}},
		{mean([]float64{4}, 20), {4, 0, 20}},
	} {
		if got, want := c[0], c[1]; max(math.Abs(got.Value-want.Value), math.Abs(got.Low-want.Low), math.Abs(got.High-want.High)) > 1e-4 {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestSeedsAndSweepsAreRead(t *testing.T) {
	if seeds, err := ParseSeeds("7, 1-3,2,18446744073709551615"); err != nil || !slices.Equal(seeds, []uint64{7, 1, 2, 3, math.MaxUint64}) {
		t.Errorf("seeds %v: %v", seeds, err)
	}
	for _, text := range []string{"", "5-1", "-1", "a", "1-", "0-18446744073709551615"} {
		if _, err := ParseSeeds(text); err == nil {
			t.Errorf("%q was taken for seeds", text)
		}
	}
	sweep, err := ParseSweep(`1st Plt. A.fallback=RP 1, "50.1, 11.2"`)
	if err != nil || sweep.Unit != "1st Plt. A" || sweep.Key != "fallback" || !slices.Equal(sweep.Values, []string{"RP 1", "50.1, 11.2"}) {
		t.Errorf("sweep %+v: %v", sweep, err)
	}
	for _, text := range []string{"Red.skill", "skill=elite", "Red.=1", "Red.skill=", "Red.skill=a,,b"} {
		if _, err := ParseSweep(text); err == nil {
			t.Errorf("%q was taken for a sweep", text)
		}
	}
}

func TestEveryWrongValueIsToldBeforeAnyRun(t *testing.T) {
	s, _ := plan(t, nil)
	_, err := New(s, []uint64{1}, []Sweep{{"Red", "skill", []string{"elite", "l33t"}}, {"Tonks", "roe", []string{"hold"}}}, 0)
	if err == nil || !strings.Contains(err.Error(), "Red.skill=l33t") || !strings.Contains(err.Error(), `did you mean "Tanks"`) {
		t.Errorf("got %v", err)
	}
}
