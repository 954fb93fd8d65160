package recording_test

import (
	"slices"
	"testing"
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/terrain/geo"
)

// The files of format 1 must open in every later release, so they are never made again. The recording is of the scenario, with a
// second process playing the trainees over DIS, and one live reset. What is expected here was printed at the console during that run.
func TestRecordingOfFormat1StillPlays(t *testing.T) {
	r := open(t, "testdata/format1.opfor")
	expectSame(t, []any{"Ford ambush", uint64(7), 2}, []any{r.Name, r.Seed, len(r.Attempts)})
	a := r.Last()
	expectSame(t, []recording.Bookmark{{Name: "Start line", Attempt: 1, Tick: 100}}, a.Bookmarks)
	expectSame(t, 30*time.Second, r.Time(a.End))

	frame, err := r.Attempts[0].Player().Seek(10 * time.Second)
	check(t, err)
	a21 := frame.Roster.Entities[slices.IndexFunc(frame.Roster.Entities, func(e cgf.EntityInfo) bool { return e.Marking == "A21" })]
	e := frame.Entities[slices.IndexFunc(frame.Entities, func(e cgf.Entity) bool { return e.ID == a21.ID })]
	if off := geo.Distance(geo.Flat(e.Position), r.Map.Project(geo.LatLon{Lat: 50, Lon: 11.54283})); off > 1 || !e.Remote || e.Force != cgf.Friendly {
		t.Errorf("A21 is %.1f m off, as %+v", off, e)
	}
	expectSame(t, "M1A2", r.Equipment(e.Type).Name)

	var shots int
	var result string
	for m := range a.Moments(0, a.End) {
		for _, e := range m.Events {
			if e.Kind == cgf.Fired && !e.Remote {
				shots++
			} else if e.Kind == cgf.Ended {
				result = e.Text
			}
		}
	}
	expectSame(t, []any{2, "Red wins"}, []any{shots, result})
	if len(slices.Collect(a.Traffic(0, a.End))) == 0 || len(a.Contacts(0, 100)) == 0 {
		t.Error("it has lost its traffic or Red's contacts")
	}
	ground, err := r.Terrain()
	check(t, err)
	if !ground.Covers(geo.Flat(e.Position)) {
		t.Error("the terrain is elsewhere")
	}
	expectSame(t, []string{}, r.Damage())
}

func TestScenarioOfFormat1StillLoads(t *testing.T) {
	s, err := scenario.Load("testdata/format1.yaml")
	check(t, err)
	expectSame(t, "Ford ambush", s.Name)
}
