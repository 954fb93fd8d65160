package cgf_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/terrain/generate"
	"github.com/opfor/opfor/terrain/geo"
)

// These are the world's own share of the standard workloads, on one worker: no doctrine, network or recording.
func BenchmarkMelee5000(b *testing.B)   { benchmarkWorld(b, 5000, true) }
func BenchmarkMelee50000(b *testing.B)  { benchmarkWorld(b, 50000, true) }
func BenchmarkFront100000(b *testing.B) { benchmarkWorld(b, 100000, false) }

func benchmarkWorld(b *testing.B, entities int, mixed bool) {
	const perSquareMetre = 10e-6
	side := math.Sqrt(float64(entities) / perSquareMetre)
	f := newField(b, configOn(must(generate.Country(generate.Options{Center: origin, Size: side + 2000, Seed: 1}))))
	random := rand.New(rand.NewPCG(1, 1))
	across := int(math.Ceil(math.Sqrt(float64(entities / 4))))
	for i := range entities / 4 {
		p := r2.Scale(side/float64(across), at(float64(i%across-across/2)+random.Float64(), float64(i/across-across/2)+random.Float64()))
		party := cgf.SideID(random.IntN(2))
		if !mixed {
			party = cgf.SideID(2 * (i % across) / across)
		}
		f.add(party, []string{"M1A2", "M2A3", "T-72B", "BMP-2"}[i%4], 4, p, func(s *cgf.UnitSpec) { s.Invulnerable, s.Unlimited = true, true })
	}
	f.start()
	var commands []cgf.Command
	send := func(unit cgf.UnitID) {
		to := r2.Add(f.setup.Units[unit-1].At, r2.Scale(1500, geo.Angle(7*random.Float64()).Direction()))
		commands = append(commands, cgf.Order{Unit: unit, Tasks: []cgf.Task{moveTo(to)}})
	}
	step := func() {
		events := f.Step(commands)
		commands = commands[:0]
		for i := range events {
			if e := &events[i]; e.Kind == cgf.Done || e.Kind == cgf.Failed {
				send(e.Unit)
			}
		}
	}
	for _, u := range f.setup.Units {
		send(u.ID)
	}
	for f.Now() < 40*time.Second {
		step()
	}
	before := f.Stats()
	b.ReportAllocs()
	for b.Loop() {
		step()
	}
	after := f.Stats()
	steps := float64(after.EntitySteps - before.EntitySteps)
	b.ReportMetric(steps/b.Elapsed().Seconds(), "entity-steps/s")
	b.ReportMetric(float64(after.SightLines-before.SightLines)/steps, "sight-lines/entity-step")
	b.ReportMetric(float64(after.ClearSightLines-before.ClearSightLines)/float64(after.SightLines-before.SightLines), "clear")
	b.ReportMetric(float64(after.Shots-before.Shots)/steps, "shots/entity-step")
}
