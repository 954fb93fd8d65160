package behavior_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
)

const (
	crowd      = 25_000
	patrolling = "route: [%g %g, %g %g]"
)

// crowded returns a world of many one-tank units, and their orders. The parameters' format takes two points near each.
func crowded(b *testing.B, doctrine, format string) (*field, []behavior.Input) {
	forces := make([]force, crowd)
	for i := range forces {
		forces[i] = tanks("A", float64(i%160*80-6400), float64(i/160*80-6400))
		forces[i].change = func(s *cgf.UnitSpec) { s.Entities = s.Entities[:1] }
	}
	f := deploy(b, plain(), forces...)
	d, inputs := must(behavior.Builtin(doctrine)), make([]behavior.Input, crowd)
	for i, at := range forces {
		params := must(d.ReadParams("", 0, node(fmt.Sprintf(format, at.x+500, at.y, at.x, at.y+500)), f.names()))
		inputs[i] = behavior.Input{Unit: cgf.UnitID(i + 1), Assignment: behavior.Assignment{Doctrine: doctrine, Params: params}}
	}
	return f, inputs
}

// start has every unit begin, and returns the longest Think. The world is not given their orders.
func (f *field) start(inputs []behavior.Input) (longest time.Duration) {
	f.runtime = behavior.New(f.world, f.config)
	for _, input := range inputs {
		f.apply(input)
	}
	for started := 0; started < crowd; {
		began := time.Now()
		_, events := f.runtime.Think(nil)
		longest, started = max(longest, time.Since(began)), started+len(events)
	}
	return longest
}

// BenchmarkStart has a target of 30 ms for the longest tick.
func BenchmarkStart(b *testing.B) {
	f, inputs := crowded(b, "patrol", patrolling)
	var longest time.Duration
	for b.Loop() {
		longest += f.start(inputs)
	}
	b.ReportMetric(longest.Seconds()*1000/float64(b.N), "ms/longest-tick")
}

// BenchmarkThink has a target of 1 ms a tick. Each unit tests its conditions once a second, and 3,000 events a tick concern no handler.
func BenchmarkThink(b *testing.B) {
	b.Run("patrol", func(b *testing.B) { think(b, "patrol", patrolling) })
	b.Run("ambush", func(b *testing.B) { think(b, "ambush", "{zone: %g %g 300, fallback: %g %g}") })
}

func think(b *testing.B, doctrine, format string) {
	f, inputs := crowded(b, doctrine, format)
	f.start(inputs)
	events := make([]cgf.Event, 3000)
	for i := range events {
		kinds := []cgf.EventKind{cgf.Detected, cgf.Fired, cgf.Detonated, cgf.Lost, cgf.Stance, cgf.Damaged}
		events[i] = cgf.Event{Kind: kinds[i%len(kinds)], Unit: cgf.UnitID(i*7919%crowd + 1)}
	}
	b.ReportAllocs()
	for b.Loop() {
		b.StopTimer()
		f.world.Step(nil)
		b.StartTimer()
		f.runtime.Think(events)
	}
}

// BenchmarkSnapshot has a target of some tens of milliseconds to take one; encoding runs beside the tick.
func BenchmarkSnapshot(b *testing.B) {
	f, inputs := crowded(b, "patrol", patrolling)
	f.start(inputs)
	b.Run("take", func(b *testing.B) {
		for b.Loop() {
			f.runtime.Snapshot()
		}
	})
	b.Run("encode", func(b *testing.B) {
		snapshot := f.runtime.Snapshot()
		for b.Loop() {
			b.SetBytes(int64(len(must(snapshot.MarshalBinary()))))
		}
	})
}
