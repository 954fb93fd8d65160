package exercise

import (
	"fmt"
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate/hla"
	"github.com/opfor/opfor/scenario/umpire"
)

// Summary is how a run went. Counts of the simulation run from time zero; those of the clock and the network cover only this
// process.
type Summary struct {
	Name        string  `json:"name"`
	Seed        uint64  `json:"seed"`
	SimSeconds  float64 `json:"sim_seconds"`
	WallSeconds float64 `json:"wall_seconds"`
	Census
	EntitySteps  uint64        `json:"entity_steps"`
	TickMS       TickTimes     `json:"tick_ms"`
	Shots        uint64        `json:"shots"`
	ScriptErrors int           `json:"script_errors"`
	PDUsSent     uint64        `json:"pdus_sent"`
	PDUsReceived uint64        `json:"pdus_received"`
	Malformed    uint64        `json:"pdus_malformed"`
	HLA          *hla.Counters `json:"hla,omitempty"`
	Result       umpire.Result `json:"result"`
	Recording    string        `json:"recording,omitempty"`
	StateHash    string        `json:"state_hash"`
}

// Census counts the entities that are simulated here.
type Census struct {
	Entities int         `json:"entities"`
	Moving   float64     `json:"moving"` // share of the living that are under way
	Sides    []SideCount `json:"sides"`
}

// SideCount is what a side has put on the map, reinforcements included, and how much of that is not destroyed.
type SideCount struct {
	Name  string `json:"name"`
	Start int    `json:"start"`
	Alive int    `json:"alive"`
}

// underWay is the least speed, in metres a second, that counts as moving.
const underWay = 0.1

// TakeCensus counts the local entities in a frame.
func TakeCensus(frame *cgf.Frame) Census {
	roster := &frame.Roster
	sides, here := make([]SideCount, len(roster.Sides)), make([]bool, len(roster.Sides))
	census, alive, moving := Census{Sides: []SideCount{}}, 0, 0
	for i := range frame.Entities {
		e := &frame.Entities[i]
		if e.Remote {
			continue
		}
		side := &sides[roster.Unit(e.Unit).Side]
		census.Entities++
		if side.Start++; e.Alive() {
			side.Alive++
			if alive++; r3.Norm2(e.Velocity) > underWay*underWay {
				moving++
			}
		}
	}
	census.Moving = float64(moving) / float64(max(alive, 1))
	for _, e := range roster.Entities {
		if e.Unit != 0 && !roster.Unit(e.Unit).External {
			here[roster.Unit(e.Unit).Side] = true
		}
	}
	for i, side := range sides {
		if side.Name = roster.Sides[i].Name; here[i] {
			census.Sides = append(census.Sides, side)
		}
	}
	return census
}

// TickTimes are the milliseconds that whole ticks took.
type TickTimes struct {
	P50 float64 `json:"p50"`
	P99 float64 `json:"p99"`
	Max float64 `json:"max"`
}

func (t TickTimes) String() string {
	return fmt.Sprintf("p50 %.2f ms, p99 %.2f ms, max %.2f ms", t.P50, t.P99, t.Max)
}

// stopwatch keeps the lengths of ticks to three figures, in memory that does not grow.
type stopwatch struct{ ticks *hdrhistogram.Histogram }

const longestTick = time.Hour

func newStopwatch() stopwatch { return stopwatch{hdrhistogram.New(1, longestTick.Microseconds(), 3)} }

func (s stopwatch) add(tick time.Duration) {
	_ = s.ticks.RecordValue(min(max(tick.Microseconds(), 1), longestTick.Microseconds())) // in range, so it cannot fail
}

func (s stopwatch) times() TickTimes {
	ms := func(percentile float64) float64 { return float64(s.ticks.ValueAtPercentile(percentile)) / 1000 }
	return TickTimes{P50: ms(50), P99: ms(99), Max: ms(100)}
}
