package mapview

import (
	"fmt"
	"math"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/terrain/generate"
	"github.com/opfor/opfor/terrain/geo"
)

// BenchmarkFrame takes in a new frame with shots and draws it at 1600×900, while panning. The target is 8 ms at 10,000 entities.
func BenchmarkFrame(b *testing.B) {
	for _, entities := range []int{10_000, 100_000} {
		frame, side := melee(entities)
		ground := country(b, generate.Options{Center: geo.LatLon{Lat: 50, Lon: 9}, Size: 1.1 * side, Seed: 1, Flat: entities > 10_000})
		for _, c := range []struct {
			name             string
			scale            float64
			grouped, zooming bool
		}{{"whole", side / 900, true, false}, {"ungrouped", side / 900, false, false}, {"middle", 10, true, false}, {"close", 3, true, false}, {"zooming", 10, true, true}} {
			b.Run(fmt.Sprint(entities, "/", c.name), func(b *testing.B) {
				s := newStage(b, 1600, 900)
				s.SetTerrain(ground)
				s.ShowLayer(Grouping, c.grouped)
				s.SetFrame(frame, armoury)
				s.look(r2.Vec{}, c.scale)
				s.picture()
				shots := make([]cgf.Event, 10)
				for i := 0; b.Loop(); i++ {
					s.SetFrame(frame, armoury)
					for n := range shots {
						e := &frame.Entities[(i*len(shots)+n)*7919%entities]
						shots[n] = cgf.Event{Kind: cgf.EventKind(n % 2), Result: cgf.Hit, Unit: e.Unit, From: e.Position, At: e.Position}
						shots[n].At.X += 1500
					}
					s.AddEvents(shots)
					s.CenterOn(xy(60*c.scale*math.Sin(float64(i)/9), 0))
					if c.zooming {
						s.camera.from, s.camera.scale, s.camera.began = c.scale/1.4, c.scale/1.4, time.Now()
					}
					s.draw(1600, 900)
				}
				b.ReportMetric(float64(len(s.layout.markers)), "symbols")
			})
		}
	}
}
