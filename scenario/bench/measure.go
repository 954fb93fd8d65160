package bench

import (
	"context"
	"os"
	"runtime/debug"
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/exercise"
)

// Report is what a run cost, beside the evidence that it was a full load.
type Report struct {
	exercise.Summary
	Workers int `json:"workers"`

	// CPUSeconds is for the whole process, from opening the scenario to closing the recording. StartCPUSeconds is the part
	// before the first tick.
	CPUSeconds        float64 `json:"cpu_seconds"`
	StartCPUSeconds   float64 `json:"start_cpu_seconds"`
	StepsPerCPUSecond float64 `json:"entity_steps_per_cpu_second"`
	FirstTickSeconds  float64 `json:"first_tick_seconds"`
	PeakResidentBytes uint64  `json:"peak_resident_bytes"`

	MovingAtMinute *float64 `json:"moving_at_one_minute,omitempty"` // nil if it did not get that far
	SightLines     uint64   `json:"sight_lines"`
	ClearShare     float64  `json:"sight_lines_clear"`
	Routes         uint64   `json:"routes"`
	Alerts         int      `json:"alerts"`
	RecordingBytes int64    `json:"recording_bytes"`

	// These two are for each entity and each simulated second.
	PDURate       float64 `json:"pdus_per_entity_second"`
	RecordingRate float64 `json:"recording_bytes_per_entity_second"`
}

// Measure loads a scenario file and runs it to its end, or to the context's.
func Measure(ctx context.Context, path string, workers int, o exercise.Options) (Report, error) {
	debug.FreeOSMemory() // what came before is no part of the run
	report := Report{Workers: workers}
	began, before := time.Now(), used()
	played, err := scenario.Load(path)
	if err != nil {
		return report, err
	}
	sim, err := exercise.NewSimulation(played, scenario.Options{}, workers)
	if err != nil {
		return report, err
	}
	minute, observe := sim.TickAt(time.Minute), o.Observe
	o.Observe = func(frame *cgf.Frame, events []cgf.Event) {
		switch frame.Tick {
		case 0:
			report.StartCPUSeconds = (used().cpu - before.cpu).Seconds()
		case 1:
			report.FirstTickSeconds = time.Since(began).Seconds()
		case minute:
			report.MovingAtMinute = new(exercise.TakeCensus(frame).Moving)
		}
		for i := range events {
			if events[i].Kind == cgf.Alert {
				report.Alerts++
			}
		}
		if observe != nil {
			observe(frame, events)
		}
	}
	live, err := exercise.Open(sim, o)
	if err != nil {
		return report, err
	}
	if report.Summary, err = live.Run(ctx); err != nil {
		return report, err
	}

	after, stats := used(), sim.World().Stats()
	report.CPUSeconds, report.PeakResidentBytes = (after.cpu - before.cpu).Seconds(), after.peak
	report.StepsPerCPUSecond = ratio(float64(report.EntitySteps), report.CPUSeconds)
	report.SightLines, report.Routes = stats.SightLines, stats.Routes
	report.ClearShare = ratio(float64(stats.ClearSightLines), float64(stats.SightLines))
	if info, err := os.Stat(report.Recording); err == nil {
		report.RecordingBytes = info.Size()
	}
	entitySeconds := float64(report.Entities) * report.SimSeconds
	report.PDURate, report.RecordingRate = ratio(float64(report.PDUsSent), entitySeconds), ratio(float64(report.RecordingBytes), entitySeconds)
	return report, nil
}

// ratio is 0 for a run that was stopped before it had anything to divide by.
func ratio(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return a / b
}

// usage is what the process has taken so far.
type usage struct {
	cpu  time.Duration
	peak uint64 // resident bytes
}
