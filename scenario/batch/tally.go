package batch

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Confidence is the level of every interval.
const Confidence = 0.95

// Estimate is a figure with its confidence interval.
type Estimate struct{ Value, Low, High float64 }

// Tally is how one variant's runs went.
type Tally struct {
	Values []string
	Runs   int
	Draws  Estimate // a share of the runs
	Sides  []SideTally
}

// SideTally is how one side fared in a variant.
type SideTally struct {
	Name  string
	Wins  Estimate // a share of the runs
	Lost  Estimate // entities destroyed in a run
	Start float64  // entities that it put on the map in a run
}

// Tallies sums up the runs that there are, for each variant that has any.
func (b *Batch) Tallies(runs []Run) (tallies []Tally) {
	byVariant := make([][]*Run, len(b.Variants))
	for i := range runs {
		byVariant[runs[i].Variant] = append(byVariant[runs[i].Variant], &runs[i])
	}
	for variant, runs := range byVariant {
		if len(runs) == 0 {
			continue
		}
		tally := Tally{Values: b.Variants[variant].Values, Runs: len(runs), Draws: share(runs, func(r *Run) bool { return r.Result.Winner == "" })}
		for _, name := range b.Sides {
			side := SideTally{Name: name, Wins: share(runs, func(r *Run) bool { return r.won(name) })}
			lost, most := make([]float64, len(runs)), 0
			for i, run := range runs {
				start, alive := run.strength(name)
				lost[i], most = float64(start-alive), max(most, start)
				side.Start += float64(start)
			}
			side.Start, side.Lost = side.Start/float64(len(runs)), mean(lost, float64(most))
			tally.Sides = append(tally.Sides, side)
		}
		tallies = append(tallies, tally)
	}
	return tallies
}

// won reports whether a side won, alone or with allies.
func (r *Run) won(side string) bool {
	return strings.Contains(" and "+r.Result.Winner+" and ", " and "+side+" and ")
}

func (r *Run) strength(side string) (start, alive int) {
	for _, count := range r.Sides {
		if count.Name == side {
			return count.Start, count.Alive
		}
	}
	return 0, 0
}

func share(runs []*Run, counts func(*Run) bool) Estimate {
	others := slices.DeleteFunc(slices.Clone(runs), counts)
	return wilson(len(runs)-len(others), len(runs))
}

// wilson gives Wilson's score interval, which unlike the textbook one stays honest when a side always wins.
func wilson(successes, trials int) Estimate {
	z, n := distuv.UnitNormal.Quantile((1+Confidence)/2), float64(trials)
	p := float64(successes) / n
	middle, half, scale := p+z*z/(2*n), z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n)), 1+z*z/n
	return Estimate{p, min(max((middle-half)/scale, 0), p), max(min((middle+half)/scale, 1), p)}
}

// mean gives Student's interval for the mean of counts from 0 to most. One run tells nothing of the spread.
func mean(counts []float64, most float64) Estimate {
	if len(counts) == 1 {
		return Estimate{counts[0], 0, most}
	}
	n := float64(len(counts))
	average, deviation := stat.MeanStdDev(counts, nil)
	half := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile((1+Confidence)/2) * stat.StdErr(deviation, n)
	return Estimate{average, max(average-half, 0), min(average+half, most)}
}
