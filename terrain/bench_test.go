//go:build unix

package terrain_test

import (
	"runtime"
	"syscall"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

func onEach(b *testing.B, run func(*testing.B, *terrain.Terrain)) {
	for _, name := range []string{"tujunga", "bayreuth", "20km-bare", "20km", "100km-bare", "100km"} {
		b.Run(name, func(b *testing.B) { run(b, named(b, name)) })
	}
}

// pairs is enough, scattered over all the ground, that they find the caches cold.
const pairs = 1 << 17

// onCPU starts to count processor time, which a busy machine disturbs less than the wall clock. Call the result to report it.
func onCPU(b *testing.B) func() {
	now := func() int64 {
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			b.Fatal(err)
		}
		return usage.Utime.Nano() + usage.Stime.Nano()
	}
	runtime.GC()
	start := now()
	return func() { b.ReportMetric(float64(now()-start)/float64(b.N), "cpu-ns/op") }
}

// overPairs times a test on pairs in turn, and reports how many pass.
func overPairs(b *testing.B, rays [][2]r3.Vec, test func(a, b r3.Vec) bool) {
	passed := 0
	defer onCPU(b)()
	for i := 0; b.Loop(); i++ {
		if ray := &rays[i%pairs]; test(ray[0], ray[1]) {
			passed++
		}
	}
	b.ReportMetric(100*float64(passed)/float64(b.N), "%true")
}

// The targets are 150 ns on bare earth, and 250 ns with woods and buildings.
func BenchmarkSight(b *testing.B) {
	onEach(b, func(b *testing.B, ground *terrain.Terrain) {
		overPairs(b, vehiclePairs(ground, pairs, 1000, 5000), ground.Sight)
	})
}

// This is how a battle asks: each observer looks at several targets in turn, on ground too large for the caches.
func BenchmarkSightByObserver(b *testing.B) {
	const targets = 16
	for _, name := range []string{"100km-bare", "100km"} {
		b.Run(name, func(b *testing.B) {
			ground, r := named(b, name), random()
			rays := vehiclePairs(ground, pairs, 0, 0)
			for i := range rays {
				eye := rays[i-i%targets][0]
				rays[i] = [2]r3.Vec{eye, above(ground, pointNear(r, geo.Flat(eye), 1000, 5000), 2.3)}
			}
			overPairs(b, rays, ground.Sight)
		})
	}
}

func BenchmarkRadarToAircraft(b *testing.B) {
	ground := named(b, "100km")
	rays := vehiclePairs(ground, pairs, 10e3, 60e3)
	for i := range rays {
		rays[i][1].Z += float64(100 + i%5000)
	}
	overPairs(b, rays, ground.RadarSight)
}

func BenchmarkGround(b *testing.B) {
	onEach(b, func(b *testing.B, ground *terrain.Terrain) {
		overPairs(b, vehiclePairs(ground, pairs, 0, 0), func(p, _ r3.Vec) bool { return ground.Footing(p, new(terrain.Foothold)).Surface == terrain.Open })
	})
}

func BenchmarkPassable(b *testing.B) {
	onEach(b, func(b *testing.B, ground *terrain.Terrain) {
		overPairs(b, vehiclePairs(ground, pairs, 20, 60), func(p, q r3.Vec) bool {
			return ground.Passable(terrain.Tracked, geo.Flat(p), geo.Flat(q))
		})
	})
}

func BenchmarkFindPosition(b *testing.B) {
	ground := named(b, "100km")
	rays := vehiclePairs(ground, pairs, 500, 2500)
	for stance := range terrain.Overwatch + 1 {
		b.Run(stance.String(), func(b *testing.B) {
			overPairs(b, rays, func(p, q r3.Vec) bool {
				_, ok := ground.FindPosition(terrain.PositionRequest{
					Near: geo.Flat(p), Radius: 200, Threat: geo.Flat(q), Mobility: terrain.Tracked, Height: 2.3, Stance: stance,
				})
				return ok
			})
		})
	}
}

// The targets are 2 ms, and 99% agreement with exact sight lines.
func BenchmarkViewshed(b *testing.B) {
	onEach(b, func(b *testing.B, ground *terrain.Terrain) {
		eyes := vehiclePairs(ground, 64, 0, 0)
		report := onCPU(b)
		for i := 0; b.Loop(); i++ {
			ground.Viewshed(eyes[i%len(eyes)][0], 5000, 2.3)
		}
		report()
		mean, worst := viewshedAgreement(ground, eyes, 5000)
		b.ReportMetric(100*mean, "%agree")
		b.ReportMetric(100*worst, "%worst")
	})
}

// This adds asking about every 30 m cell.
func BenchmarkViewshedRaster(b *testing.B) {
	onEach(b, func(b *testing.B, ground *terrain.Terrain) {
		eyes := vehiclePairs(ground, 64, 0, 0)
		defer onCPU(b)()
		for i := 0; b.Loop(); i++ {
			eye := eyes[i%len(eyes)][0]
			view := ground.Viewshed(eye, 5000, 2.3)
			for y := eye.Y - 5000; y <= eye.Y+5000; y += 30 {
				for x := eye.X - 5000; x <= eye.X+5000; x += 30 {
					view.Visible(xy(x, y))
				}
			}
		}
	})
}

func BenchmarkNew(b *testing.B) {
	onEach(b, func(b *testing.B, ground *terrain.Terrain) {
		for b.Loop() {
			build(b, ground.Source())
		}
	})
}

func BenchmarkMarshal(b *testing.B) {
	onEach(b, func(b *testing.B, ground *terrain.Terrain) {
		for b.Loop() {
			data, err := ground.MarshalBinary()
			if err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(float64(len(data))/1e6, "MB")
		}
	})
}
