package recording_test

import (
	"fmt"
	"math"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

const step = 100 * time.Millisecond

var header = recording.Header{
	Name: "Circles", Release: "0.1.0", Seed: math.MaxUint64, Step: step,
	Start:      time.Date(2026, 6, 1, 5, 30, 0, 0, time.UTC),
	Created:    time.Date(2026, 6, 2, 9, 0, 0, 0, time.UTC),
	Graphics:   []recording.Graphic{{Name: "PL AMBER", Shape: recording.Line, Points: geo.Line{{X: 1, Y: 2}, {X: 3.5, Y: -4}}}},
	Objectives: []recording.Objective{{Name: "Hold", Side: "Red", Description: "hold the ridge"}},
	Texts:      map[string]string{"circles.yaml": "name: Circles\n", "守.lua": "return {}"},
	Settings:   []byte{0, 1, 2},
}

var plain = sync.OnceValue(func() *terrain.Terrain {
	grid := terrain.Grid{Origin: r2.Vec{X: 11.49, Y: 49.99}, Step: r2.Vec{X: 0.02, Y: 0.02}, Cols: 2, Rows: 2, Heights: []float32{400, 400, 400, 400}}
	ground, err := terrain.New(terrain.Source{Origin: geo.LatLon{Lat: 50, Lon: 11.5}, Grids: []terrain.Grid{grid}})
	if err != nil {
		panic(err)
	}
	return ground
})

// circling is where an entity truly is: each drives round its own circle of 200 m at 10 m/s.
func circling(id cgf.EntityID, t time.Duration) cgf.Entity {
	turn := geo.Angle(t.Seconds()/20 + float64(id%7))
	at := r2.Add(r2.Vec{X: 50 * float64(id%100), Y: -30 * float64(id%1000/100)}, r2.Scale(200, turn.Direction()))
	heading := (turn + math.Pi/2).Wrap()
	return cgf.Entity{
		ID: id, Unit: 1, Type: 1, Force: cgf.Opposing,
		Position: geo.Raised(at, 400+at.X/50), Velocity: geo.Raised(r2.Scale(10, heading.Direction()), heading.Direction().X/5),
		Attitude: geo.Attitude{Heading: heading, Pitch: geo.Angle(heading.Direction().X / 10), Roll: geo.Angle(heading.Direction().Y / 10)},
		Turret:   (-3 * turn).Wrap(), Gun: 0.05,
	}
}

// circles makes the frames of so many circling entities.
type circles struct{ cgf.Frame }

func newCircles(n int) *circles {
	c := &circles{}
	c.Roster.Sides = []cgf.Side{{Name: "Red", Force: cgf.Opposing}}
	c.Roster.Units = []cgf.UnitInfo{{ID: 1, Name: "1 Plt", Echelon: catalog.Platoon}}
	for id := cgf.EntityID(1); int(id) <= n; id++ {
		c.Roster.Entities = append(c.Roster.Entities, cgf.EntityInfo{ID: id, Unit: 1, Type: 1, Force: cgf.Opposing, Name: fmt.Sprint("1 Plt/", id), Marking: "R"})
		c.Entities = append(c.Entities, cgf.Entity{ID: id})
	}
	return c
}

func (c *circles) at(tick cgf.Tick) *cgf.Frame {
	c.Tick, c.Time = tick, time.Duration(tick)*step
	for i := range c.Entities {
		c.Entities[i] = circling(c.Entities[i].ID, c.Time)
	}
	return &c.Frame
}

// play records the ticks from one to another, each with an input and a log that hold the text.
func (c *circles) play(w *recording.Writer, from, to cgf.Tick, text string) {
	for tick := from; tick <= to; tick++ {
		w.Input(tick, []byte(text))
		w.Record(c.at(tick), []cgf.Event{{Kind: cgf.Log, Tick: tick, Unit: 1, Text: text}})
	}
}

func create(t testing.TB) (*recording.Writer, string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a ?#% 演习.opfor")
	w, err := recording.Create(path, header, plain(), catalog.Default())
	check(t, err)
	return w, path
}

func open(t testing.TB, path string) *recording.Reader {
	t.Helper()
	r, err := recording.Open(path)
	check(t, err)
	t.Cleanup(func() { r.Close() })
	return r
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expectOnCircles fails unless the frame at a time has its entities within 0.15 m of the truth.
func expectOnCircles(t *testing.T, p *recording.Player, at time.Duration) {
	t.Helper()
	frame, err := p.Seek(at)
	check(t, err)
	if len(frame.Entities) == 0 {
		t.Fatalf("no entities at %v", at)
	}
	for _, e := range frame.Entities {
		if off := r3.Norm(r3.Sub(e.Position, circling(e.ID, at).Position)); off > 0.15 {
			t.Fatalf("at %v, entity %d is %.2f m off", at, e.ID, off)
		}
	}
}

// story sums up an attempt's logs as runs, such as "a0-20 b21-30".
func story(a *recording.Attempt) string {
	var runs, text string
	var last cgf.Tick
	for e := range a.Events(0, a.End) {
		if e.Kind != cgf.Log {
			continue
		}
		if e.Text != text || e.Tick != last+1 {
			if text != "" {
				runs += fmt.Sprint("-", last, " ")
			}
			runs += fmt.Sprint(e.Text, e.Tick)
		}
		text, last = e.Text, e.Tick
	}
	return runs + fmt.Sprint("-", last)
}
