// Package batch runs a scenario over many seeds and values of its parameters, and says how sure the outcomes are.
package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/exercise"
)

// The limits of a batch.
const (
	MaxVariants = 1000
	MaxRuns     = 1_000_000
)

// Batch is a scenario's variants, each to be run with every seed. They share its terrain. Stand-ins play its external units.
type Batch struct {
	Name     string
	Sides    []string
	Sweeps   []Sweep
	Variants []Variant // every combination of the sweeps' values, the last sweep's changing fastest
	Seeds    []uint64

	until time.Duration
}

// Variant is the scenario with one value from each sweep.
type Variant struct {
	Values   []string
	scenario *scenario.Scenario
}

// New checks every variant. The runs that are not decided sooner stop at until or, if that is 0, at the scenario's duration.
func New(s *scenario.Scenario, seeds []uint64, sweeps []Sweep, until time.Duration) (*Batch, error) {
	if until == 0 && s.Duration == 0 {
		return nil, fmt.Errorf("%s has no duration, so a run might never end; give it one, or a time to run until", s.Name)
	}
	b := &Batch{Name: s.Name, Sweeps: sweeps, Seeds: seeds, Variants: []Variant{{scenario: s}}, until: until}
	for _, side := range s.Sides {
		b.Sides = append(b.Sides, side.Name)
	}
	var problems []error
	variants := 1
	for i, sweep := range sweeps {
		if slices.ContainsFunc(sweeps[:i], func(earlier Sweep) bool { return strings.EqualFold(earlier.Name(), sweep.Name()) }) {
			return nil, fmt.Errorf("%s is swept twice; list all of its values at once", sweep.Name())
		}
		if variants *= len(sweep.Values); variants > MaxVariants {
			return nil, fmt.Errorf("the sweeps make more than the limit of %d variants", MaxVariants)
		}
		for _, value := range sweep.Values {
			if _, err := s.Override(sweep.Unit, sweep.Key, value); err != nil {
				problems = append(problems, fmt.Errorf("%s=%s: %w", sweep.Name(), value, err))
			}
		}
	}
	if problems != nil {
		return nil, errors.Join(problems...)
	}
	if variants*len(seeds) > MaxRuns {
		return nil, fmt.Errorf("%d variants with %d seeds each are more than the limit of %d runs", variants, len(seeds), MaxRuns)
	}
	for _, sweep := range sweeps {
		var crossed []Variant
		for _, base := range b.Variants {
			for _, value := range sweep.Values {
				varied, err := base.scenario.Override(sweep.Unit, sweep.Key, value)
				if err != nil {
					return nil, err
				}
				crossed = append(crossed, Variant{append(slices.Clip(base.Values), value), varied})
			}
		}
		b.Variants = crossed
	}
	return b, nil
}

// Size returns the number of runs.
func (b *Batch) Size() int { return len(b.Seeds) * len(b.Variants) }

// Run is how one run went.
type Run struct {
	exercise.Summary
	Params  map[string]string `json:"params,omitempty"` // by the sweeps' names
	Variant int               `json:"-"`
	Fault   string            `json:"first_script_error,omitempty"`
}

// Run does the runs on so many cores, and hands each to done: one at a time, in order of seed and then of variant, whichever
// finishes first. If the context ends, those under way are dropped.
func (b *Batch) Run(ctx context.Context, cores int, done func(Run) error) error {
	var (
		mu       sync.Mutex
		finished = map[int]Run{} // out of turn
		next     int
	)
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(cores)
	for i := 0; i < b.Size() && running.Err() == nil; i++ {
		group.Go(func() error {
			run, err := b.one(running, i%len(b.Variants), b.Seeds[i/len(b.Variants)], max(cores/b.Size(), 1))
			if err = cmp.Or(err, running.Err()); err != nil {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			for finished[i] = run; err == nil; next++ {
				run, ready := finished[next]
				if !ready {
					break
				}
				delete(finished, next)
				err = done(run)
			}
			return err
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

func (b *Batch) one(ctx context.Context, variant int, seed uint64, workers int) (Run, error) {
	run := Run{Variant: variant, Params: map[string]string{}}
	for i, value := range b.Variants[variant].Values {
		run.Params[b.Sweeps[i].Name()] = value
	}
	sim, err := exercise.NewSimulation(b.Variants[variant].scenario, scenario.Options{Seed: &seed, StandIns: true, Duration: b.until}, workers)
	if err != nil {
		return run, err
	}
	live, err := exercise.Open(sim, exercise.Options{Until: b.until, Speed: exercise.Max, Observe: func(_ *cgf.Frame, events []cgf.Event) {
		for i := range events {
			if e := &events[i]; e.Kind == cgf.ScriptError && run.Fault == "" {
				run.Fault = e.Source + ": " + e.Text
			}
		}
	}})
	if err != nil {
		return run, err
	}
	run.Summary, err = live.Run(ctx)
	return run, err
}
