package review

import (
	"iter"
	"math"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/terrain/geo"
)

// heldFixes bounds the memory for turning frames into lines. A recording with more has each entity's line in several pieces.
const heldFixes = 4 << 20

// fix is a place at a time.
type fix struct {
	time time.Duration
	geo.LatLon
	height float64 // above sea level
}

// trail is an unbroken stretch of an entity's track. A halt is just its first and last fix.
type trail struct {
	entity  cgf.EntityID
	fixes   []fix
	frame   int // that it was last in, from 1
	at      r3.Vec
	halted  bool
	written int // fixes that an earlier piece already has
}

// trails yields the tracks as lines. One breaks where its entity was absent, and at the 180th meridian.
func (x *exporter) trails() iter.Seq[*trail] {
	return func(yield func(*trail) bool) {
		byEntity := map[cgf.EntityID]*trail{}
		var all []*trail
		finish := func(t *trail) bool { return len(t.fixes) == t.written || yield(t) }
		number, held := 0, 0
		for frame := range x.frames() {
			number++
			for i := range frame.Entities {
				e := &frame.Entities[i]
				t := byEntity[e.ID]
				if t == nil {
					t = &trail{entity: e.ID}
					byEntity[e.ID], all = t, append(all, t)
				}
				next := fix{frame.Time, x.file.Map.Unproject(geo.Flat(e.Position)), e.Position.Z}
				if n := len(t.fixes); n > 0 && (t.frame != number-1 || math.Abs(next.Lon-t.fixes[n-1].Lon) > 180) {
					if !finish(t) {
						return
					}
					*t = trail{entity: e.ID}
				}
				still := len(t.fixes) > 0 && e.Position == t.at
				if still && t.halted {
					t.fixes[len(t.fixes)-1] = next
				} else {
					t.fixes, held = append(t.fixes, next), held+1
				}
				t.frame, t.at, t.halted = number, e.Position, still
			}
			if held < heldFixes {
				continue
			}
			for _, t := range all {
				if !finish(t) {
					return
				}
				t.fixes, t.written, t.halted = append(t.fixes[:0], t.fixes[len(t.fixes)-1]), 1, false
			}
			held = 0
		}
		for _, t := range all {
			if !finish(t) {
				return
			}
		}
	}
}

// places returns where an event happened: nowhere, at a point, or along a round's flight.
func (x *exporter) places(e *cgf.Event) (fixes []fix) {
	for _, p := range [...]r3.Vec{e.From, e.At} {
		if p != (r3.Vec{}) {
			fixes = append(fixes, fix{x.file.Time(e.Tick), x.file.Map.Unproject(geo.Flat(p)), p.Z})
		}
	}
	if len(fixes) == 2 {
		if e.Kind != cgf.Fired {
			return fixes[1:]
		}
		fixes[1].Lon = geo.WrapLongitude(fixes[1].Lon, fixes[0].Lon)
	}
	return fixes
}

// epoch returns the date and time of time zero: the scenario's, or else when it was recorded.
func (x *exporter) epoch() time.Time {
	if x.file.Start.IsZero() {
		return x.file.Created.Truncate(time.Second)
	}
	return x.file.Start
}

func (x *exporter) timestamp(t time.Duration) string {
	return x.epoch().Add(t).UTC().Format("2006-01-02T15:04:05.999Z")
}
