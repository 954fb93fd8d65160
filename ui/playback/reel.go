package playback

import (
	"context"
	"sort"
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/ui/mapview"
	"github.com/opfor/opfor/ui/prompt"
	"github.com/opfor/opfor/ui/situation"
	"github.com/opfor/opfor/ui/text"
)

// Reel is one attempt of a recording, with all that is read from it ahead of playing. It never changes.
type Reel struct {
	*recording.Reader
	attempt *recording.Attempt
	length  time.Duration
	ground  *terrain.Terrain
	entries situation.Entries
	tracks  []track // by UnitID
}

// track is where a unit's first living member went.
type track struct {
	points geo.Line
	times  []time.Duration
}

// Load opens an attempt of a recording by its number, or the latest for 0. It is for any goroutine.
func Load(ctx context.Context, path string, number int, progress *prompt.Progress) (_ *Reel, err error) {
	progress.Set(text.T("Loading the terrain"), 0)
	r := new(Reel)
	if r.Reader, err = recording.Open(path); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			r.Close()
		}
	}()
	if r.attempt, err = r.Attempt(number); err != nil {
		return nil, err
	}
	if r.ground, err = r.Terrain(); err != nil {
		return nil, err
	}
	r.length = r.Time(r.attempt.End)
	share := func(t time.Duration) float64 { return float64(t) / float64(max(r.length, 1)) }
	var last cgf.Tick
	for e := range r.attempt.Events(0, r.attempt.End) {
		if r.entries.Add(e, r.Time(e.Tick)); e.Tick != last {
			if last = e.Tick; ctx.Err() != nil {
				return nil, ctx.Err()
			}
			progress.Set(text.T("Reading the events"), 0.2+0.3*share(r.Time(last)))
		}
	}
	r.tracks = make([]track, len(r.attempt.Roster.Units)+1)
	samples := min(mostSamples, mostPoints/len(r.tracks))
	for frame := range r.attempt.Frames(0, r.length, max(r.length/time.Duration(samples), recording.SampleInterval)) {
		if r.trace(frame); ctx.Err() != nil {
			return nil, ctx.Err()
		}
		progress.Set(text.T("Tracing the tracks"), 0.5+0.5*share(frame.Time))
	}
	return r, nil
}

// The bounds on tracks: for one unit, for all together, and the metres between two points.
const (
	mostSamples = 400
	mostPoints  = 1_000_000
	leastStride = 20
)

func (r *Reel) trace(frame *cgf.Frame) {
	traced := make([]bool, len(r.tracks))
	for i := range frame.Entities {
		e := &frame.Entities[i]
		if e.Unit == 0 || int(e.Unit) >= len(traced) || traced[e.Unit] || !e.Alive() || e.Mounted {
			continue
		}
		traced[e.Unit] = true
		t, at := &r.tracks[e.Unit], geo.Flat(e.Position)
		if n := len(t.points); n == 0 || geo.Distance(at, t.points[n-1]) >= leastStride {
			t.points, t.times = append(t.points, at), append(t.times, frame.Time)
		}
	}
}

// paths returns the tracks up to a time of the units that are wanted.
func (r *Reel) paths(until time.Duration, wanted func(*cgf.UnitInfo) bool) (paths []mapview.Path) {
	roster := &r.attempt.Roster
	for i := range roster.Units {
		u, t := &roster.Units[i], &r.tracks[i+1]
		if n := sort.Search(len(t.times), func(i int) bool { return t.times[i] > until }); n > 1 && wanted(u) {
			paths = append(paths, mapview.Path{Force: roster.Sides[u.Side].Force, Points: t.points[:n]})
		}
	}
	return paths
}

// contacts returns what was known from a viewpoint at a time.
func (r *Reel) contacts(from situation.Viewpoint, at time.Duration) (known []cgf.Contact) {
	roster := &r.attempt.Roster
	var entries cgf.Table[*cgf.EntityInfo]
	for i := range roster.Entities {
		*entries.At(roster.Entities[i].ID) = &roster.Entities[i]
	}
	for _, c := range r.attempt.Contacts(from.Side, r.Tick(at)) {
		if enemy := entries.Get(c.Enemy); enemy != nil && from.Includes(roster, c.Unit) {
			equipment := r.Equipment(enemy.Type)
			known = append(known, cgf.Contact{
				Entity: c.Enemy, Observer: c.Observer, From: c.Reporter, Level: c.Level, Position: c.Position, Seen: r.Time(c.Learned),
				Domain: equipment.Domain(), Role: equipment.Role, Type: enemy.Type,
			})
		}
	}
	return known
}
