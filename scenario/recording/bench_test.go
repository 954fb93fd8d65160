package recording_test

import (
	"math/rand/v2"
	"os"
	"runtime"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario/recording"
)

// lap is the samples in which the circling entities go round once, near enough.
const lap = 251

// melee is frames and events made beforehand, so that a benchmark times only their recording.
type melee struct {
	samples []cgf.Frame
	events  [][]cgf.Event
}

// newMelee has a shot, its impact and a detection for every 50 entities each tick.
func newMelee(entities int) *melee {
	m := &melee{samples: make([]cgf.Frame, lap), events: make([][]cgf.Event, 50)}
	c, random := newCircles(entities), rand.New(rand.NewPCG(1, 2))
	for i := range m.samples {
		c.at(cgf.Tick(5 * i)).CopyTo(&m.samples[i])
	}
	var shot cgf.ShotID
	for i := range m.events {
		for range entities / 50 {
			a, b := c.Entities[random.IntN(entities)], c.Entities[random.IntN(entities)]
			shot++
			fired := cgf.Event{Kind: cgf.Fired, Unit: cgf.UnitID(a.ID / 4), Other: cgf.UnitID(b.ID / 4), Entity: a.ID, Target: b.ID, Shot: shot, Weapon: 3,
				From: a.Position, At: b.Position, Reason: "its weapons are free"}
			landed := fired
			landed.Kind, landed.Reason, landed.At = cgf.Detonated, "", r3.Add(b.Position, r3.Vec{X: random.NormFloat64() * 9})
			m.events[i] = append(m.events[i], fired, landed, cgf.Event{Kind: cgf.Detected, Unit: fired.Other, Entity: b.ID, Target: a.ID, Level: cgf.Spotted, At: a.Position})
		}
	}
	return m
}

func (m *melee) record(w *recording.Writer, tick cgf.Tick, withEvents bool) {
	frame := &m.samples[tick/5%lap]
	frame.Tick = tick
	var events []cgf.Event
	if withEvents {
		events = m.events[int(tick)%len(m.events)]
		for i := range events {
			events[i].Tick = tick
		}
	}
	w.Record(frame, events)
}

// BenchmarkRecord is to stay under 50 ns an entity-tick; give -cpu 1, so that the work beside the tick counts. Circles compress
// better than real tracks, whose size is given by opfor bench.
func BenchmarkRecord(b *testing.B) {
	const entities = 2000
	m := newMelee(entities)
	for _, name := range []string{"tracks", "melee"} {
		b.Run(name, func(b *testing.B) {
			w, path := create(b)
			m.record(w, 0, false)
			check(b, w.Flush())
			b.ResetTimer()
			for tick := range cgf.Tick(b.N) {
				m.record(w, tick+1, name == "melee")
			}
			check(b, w.Close(nil))
			file, err := os.Stat(path)
			check(b, err)
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*entities), "ns/entity-tick")
			b.ReportMetric(float64(file.Size())/float64(b.N*entities)/step.Seconds(), "B/entity-s")
		})
	}
}

// BenchmarkSeek is to stay under 30 ms. The worst seek is to just before a key, in a new player.
func BenchmarkSeek(b *testing.B) {
	w, path := create(b)
	c := newCircles(10_000)
	for tick := cgf.Tick(0); tick <= 600; tick += 5 {
		w.Record(c.at(tick), nil)
	}
	check(b, w.Close(nil))
	a := open(b, path).Last()
	b.Run("worst", func(b *testing.B) {
		for b.Loop() {
			_, err := a.Player().Seek(399 * step)
			check(b, err)
		}
	})
	b.Run("random", func(b *testing.B) {
		p, random := a.Player(), rand.New(rand.NewPCG(1, 2))
		for b.Loop() {
			_, err := p.Seek(time.Duration(random.Int64N(int64(time.Minute))))
			check(b, err)
		}
	})
}

func TestMemoryStaysFlatOverEightHours(t *testing.T) {
	const hour = cgf.Tick(time.Hour / step)
	m := newMelee(10)
	m.events = [][]cgf.Event{nil, nil, nil, nil, {{Kind: cgf.Fired, Shot: 1}}}
	w, path := create(t)
	heap := func() uint64 {
		check(t, w.Flush())
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	var early uint64
	for tick := range 8 * hour {
		if m.record(w, tick, true); tick == hour {
			early = heap()
		} else if tick%6000 == 0 {
			check(t, w.Flush()) // so that the batches do not grow with the speed of the machine
		}
	}
	// Keeping the samples or the events of seven hours would take 24 MB or 8 MB.
	if late := heap(); late > early+3<<20 {
		t.Errorf("the heap grew from %d to %d bytes", early, late)
	}
	check(t, w.Close(nil))
	expectSame(t, 8*hour-1, open(t, path).Last().End)
}
