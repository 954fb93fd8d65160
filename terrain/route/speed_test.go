package route_test

import (
	"fmt"
	"runtime"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/terrain/route"
)

func prepared(ground *terrain.Terrain) *route.Planner {
	p := route.NewPlanner(ground)
	p.Prepare(terrain.Tracked)
	return p
}

// timeRoutes goes round requests that lie all over the map, so that each meets cold caches.
func timeRoutes(b *testing.B, name string, p *route.Planner, requests []route.Request) {
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		var effort, found float64
		for i := 0; b.Loop(); i++ {
			request := requests[i%len(requests)]
			if _, err := p.Find(request); err == nil {
				found++
			}
			effort += request.Effort()
		}
		b.ReportMetric(1000*effort/float64(b.N), "estimated-ns/op")
		b.ReportMetric(found/float64(b.N), "found/op")
	})
}

// BenchmarkFind has these targets: 5 ms for 10 km, and 200 µs for up to 3 km.
func BenchmarkFind(b *testing.B) {
	ground := generated(b, 100e3)
	p := prepared(ground)
	timeRoutes(b, "generated/village", p, villageRequests(ground, 500))
	timeRoutes(b, "generated/0.5-3km", p, randomRequests(ground, terrain.Tracked, 25000, 500, 3e3))
	timeRoutes(b, "generated/10km", p, randomRequests(ground, terrain.Tracked, 1000, 10e3, 10e3))
	timeRoutes(b, "generated/100km", p, randomRequests(ground, terrain.Tracked, 30, 100e3, 100e3))
	ground = tujunga(b)
	timeRoutes(b, "Tujunga/10km", prepared(ground), randomRequests(ground, terrain.Tracked, 1000, 10e3, 10e3))
	ground = bayreuth(b)
	timeRoutes(b, "Bayreuth/village", prepared(ground), villageRequests(ground, 500))
}

// BenchmarkEffort sets Request.Effort's estimates beside the times taken.
func BenchmarkEffort(b *testing.B) {
	ground := generated(b, 100e3)
	p := prepared(ground)
	for _, km := range []float64{0.1, 1, 3, 10, 30} {
		for _, kind := range []struct {
			name           string
			mode           route.Mode
			threats, avoid int
		}{{"fastest", route.Fastest, 0, 0}, {"road", route.ByRoad, 0, 0}, {"1-threat", route.Concealed, 1, 0}, {"4-threats", route.Concealed, 4, 0}, {"minefield", route.Fastest, 0, 1}} {
			requests := randomRequests(ground, terrain.Tracked, 2000, km*1000, km*1000)
			for i := range requests {
				r := &requests[i]
				r.Mode = kind.mode
				for k := range kind.threats {
					r.Threats = append(r.Threats, r2.Add(geo.Lerp(r.From, r.To, 0.5), r2.Scale(1500, geo.Angle(k).Direction())))
				}
				for c, half := geo.Lerp(r.From, r.To, 0.5), min(200*km, 500); len(r.Avoid) < kind.avoid; {
					r.Avoid = append(r.Avoid, rectangle(c.X-half, c.Y-half, c.X+half, c.Y+half))
				}
			}
			timeRoutes(b, fmt.Sprintf("%gkm/%s", km, kind.name), p, requests)
		}
	}
}

// BenchmarkPrepare has these targets for 100 km: 2 s and 100 MB.
func BenchmarkPrepare(b *testing.B) {
	ground := generated(b, 100e3)
	held := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / 1e6
	}
	before := held()
	b.ReportAllocs()
	var p *route.Planner
	for b.Loop() {
		p = prepared(ground)
	}
	b.ReportMetric(held()-before, "MB-held")
	runtime.KeepAlive(p)
}
