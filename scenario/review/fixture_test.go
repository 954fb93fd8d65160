package review_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/paulmach/orb"
	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

// The staged skirmish lasts a minute, on a plain 400 m high, around 50°N 11.5°E.
//
// A21, a trainee, drives north at 10 m/s from 1 km west of a wall that runs 100 m either side of the origin, and crosses PL AMBER
// at 0:15. Then the wall no longer hides it from three tanks 1 to 1.5 km to the east. Red/1 destroys it at 0:41, 2,040 m off.
// A22, far to the west, destroys Red/2 at 0:50, and A21 had hit A22 by mistake at 0:30.
const (
	redCompany, redPlatoon, bluePlatoon, scouts cgf.UnitID   = 1, 2, 3, 4
	red1, red2, a21, a22, scout                 cgf.EntityID = 1, 2, 3, 4, 5

	nasty = `=cmd|' /C calc'!A0 <script>alert("x")</script> & 敌`
)

var (
	origin = geo.LatLon{Lat: 50, Lon: 11.5}
	t72    = catalog.Default().Find("T-72B")
	m1     = catalog.Default().Find("M1A2")
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectIn(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%.3000s", want, text)
		}
	}
}

func walledPlain(t testing.TB) *terrain.Terrain {
	var wall orb.Ring
	for _, corner := range []r2.Vec{{X: -10, Y: -100}, {X: 10, Y: -100}, {X: 10, Y: 100}, {X: -10, Y: 100}, {X: -10, Y: -100}} {
		p := geo.NewMap(origin).Unproject(corner)
		wall = append(wall, orb.Point{p.Lon, p.Lat})
	}
	ground, err := terrain.New(terrain.Source{
		Origin:   origin,
		Grids:    []terrain.Grid{{Origin: r2.Vec{X: 11.47, Y: 49.98}, Step: r2.Vec{X: 0.06, Y: 0.04}, Cols: 2, Rows: 2, Heights: []float32{400, 400, 400, 400}}},
		Features: []terrain.Feature{{Kind: terrain.KindBuilding, Height: 20, Geometry: orb.Polygon{wall}}},
	})
	check(t, err)
	return ground
}

func position(id cgf.EntityID, tick cgf.Tick) r3.Vec {
	return [...]r3.Vec{
		red1: {X: 1000, Z: 400}, red2: {X: 1500, Y: -10, Z: 400}, scout: {X: 1200, Y: 5, Z: 400},
		a21: {X: -1000, Y: float64(min(tick, 410)), Z: 400}, a22: {X: -1500, Z: 400},
	}[id]
}

func skirmishFrame(tick cgf.Tick, dead map[cgf.EntityID]bool) *cgf.Frame {
	f := &cgf.Frame{Tick: tick, Time: time.Duration(tick) * 100 * time.Millisecond, Roster: cgf.Roster{
		Sides: []cgf.Side{{Name: "Red", Force: cgf.Opposing}, {Name: "Blue", Force: cgf.Friendly}},
		Units: []cgf.UnitInfo{
			{ID: redCompany, Name: "Red Coy"}, {ID: redPlatoon, Parent: redCompany, Name: "1 Plt"},
			{ID: bluePlatoon, Side: 1, Name: "1 Plt", External: true}, {ID: scouts, Name: nasty},
		},
		Entities: []cgf.EntityInfo{
			{ID: red1, Unit: redPlatoon, Type: t72.ID, Force: cgf.Opposing, Name: "Red/1", Marking: "R1"},
			{ID: red2, Unit: redPlatoon, Type: t72.ID, Force: cgf.Opposing, Name: "Red/2", Marking: "R2"},
			{ID: a21, Unit: bluePlatoon, Type: m1.ID, Force: cgf.Friendly, Name: "A21", Marking: "A21"},
			{ID: a22, Unit: bluePlatoon, Type: m1.ID, Force: cgf.Friendly, Name: "A22", Marking: "A22"},
			{ID: scout, Unit: scouts, Type: t72.ID, Force: cgf.Opposing, Name: nasty + "/1", Marking: "S1"},
		},
	}}
	for _, info := range f.Roster.Entities {
		e := cgf.Entity{ID: info.ID, Unit: info.Unit, Type: info.Type, Force: info.Force, Remote: info.Unit == bluePlatoon, Position: position(info.ID, tick)}
		if dead[e.ID] {
			e.Damage = cgf.Destroyed
		}
		f.Entities = append(f.Entities, e)
	}
	return f
}

// engagement is a shot, its hit a second later, and the damage that does, if any.
func engagement(tick cgf.Tick, shooter, target cgf.EntityID, damage cgf.Damage) []cgf.Event {
	roster := skirmishFrame(0, nil).Roster.Entities
	by, on := roster[shooter-1], roster[target-1]
	fired := cgf.Event{
		Kind: cgf.Fired, Tick: tick, Shot: cgf.ShotID(tick), Weapon: catalog.Default().Equipment[by.Type].Weapons[0].Weapon.ID, Remote: by.Unit == bluePlatoon,
		Unit: by.Unit, Entity: shooter, Other: on.Unit, Target: target, From: position(shooter, tick), At: position(target, tick+10),
	}
	hit := fired
	hit.Kind, hit.Result, hit.Tick = cgf.Detonated, cgf.Hit, tick+10
	if damage == cgf.Intact {
		return []cgf.Event{fired, hit}
	}
	harm := hit
	harm.Kind, harm.Damage, harm.Unit, harm.Other, harm.Remote = cgf.Damaged, damage, on.Unit, by.Unit, on.Unit == bluePlatoon
	return []cgf.Event{fired, hit, harm}
}

func skirmishEvents() []cgf.Event {
	events := []cgf.Event{
		{Kind: cgf.Transition, Tick: 1, Unit: redPlatoon, Text: "hide", Reason: "it is the first state", Source: "trap.lua:1"},
		{Kind: cgf.Ordered, Tick: 1, Unit: redPlatoon, Text: "take cover", Reason: "it entered hide", Source: "trap.lua:1"},
		{Kind: cgf.Failed, Tick: 50, Unit: redPlatoon, Text: "take_cover", Reason: "there is no cover"},
		{Kind: cgf.Log, Tick: 60, Unit: scouts, Text: nasty + "\x1b[2J"},
		{Kind: cgf.Detected, Tick: 205, Unit: scouts, Entity: scout, Target: a21, Level: cgf.Spotted, At: position(a21, 205)},
		{Kind: cgf.Detected, Tick: 206, Unit: scouts, Entity: scout, Target: a22, Level: cgf.Spotted, At: position(a22, 206)},
		{Kind: cgf.Detected, Tick: 250, Unit: redPlatoon, Other: scouts, Target: a21, Level: cgf.Spotted, At: position(a21, 205)},
		{Kind: cgf.Stance, Tick: 250, Unit: redPlatoon, Text: "not firing", Reason: "its weapons are held"},
		{Kind: cgf.Intervention, Tick: 280, Text: "paused " + nasty},
		{Kind: cgf.Detected, Tick: 350, Unit: redPlatoon, Entity: red1, Target: a21, Level: cgf.Identified, At: position(a21, 350)},
		{Kind: cgf.Transition, Tick: 360, Unit: redPlatoon, Text: "strike", Reason: "enemy in the zone", Source: "trap.lua:2"},
		{Kind: cgf.Stance, Tick: 361, Unit: redPlatoon, Text: "firing", Reason: "its weapons are free"},
		{Kind: cgf.Lost, Tick: 420, Unit: redPlatoon, Target: a21, Reason: "it was destroyed"},
		{Kind: cgf.Intervention, Tick: 430, Text: "reloaded trap"},
		{Kind: cgf.Transition, Tick: 440, Unit: redPlatoon, Text: "withdraw", Source: "trap.lua:1"},
		{Kind: cgf.Objective, Tick: 450, Text: "Hold", Reason: "lost: the run was stopped"},
		{Kind: cgf.Ended, Tick: 450, Text: "draw", Reason: "stopped early"},
		{Kind: cgf.Objective, Tick: 600, Text: "Hold", Reason: "met: nobody got through"},
		{Kind: cgf.Ended, Tick: 600, Text: "Red wins", Reason: "time ran out"},
	}
	events = append(events, engagement(290, a21, a22, cgf.Intact)...)
	events = append(events, engagement(400, red1, a21, cgf.Destroyed)...)
	return append(events, engagement(490, a22, red2, cgf.Destroyed)...)
}

// skirmish records it, and then a second attempt from 0:10 in which nothing happens.
func skirmish(t testing.TB) *recording.Reader {
	path := filepath.Join(t.TempDir(), "skirmish.opfor")
	w, err := recording.Create(path, recording.Header{
		Name: nasty, Step: 100 * time.Millisecond, Start: time.Date(2026, 6, 1, 5, 30, 0, 0, time.UTC),
		Graphics:   []recording.Graphic{{Name: "PL AMBER", Shape: recording.Line, Points: geo.Line{{X: -1100, Y: 153}, {X: -900, Y: 153}}}, {Name: nasty, Shape: recording.Point, Points: geo.Line{{}}}},
		Objectives: []recording.Objective{{Name: "Hold", Side: "Red", Description: nasty}},
		Texts:      map[string]string{"library:trap": "hide = {},\r\n  when = { to = \"strike\" },\r\n"},
	}, walledPlain(t), catalog.Default())
	check(t, err)
	dead, script := map[cgf.EntityID]bool{}, skirmishEvents()
	for tick := range cgf.Tick(601) {
		var events []cgf.Event
		for _, e := range script {
			if e.Tick == tick {
				events = append(events, e)
				dead[e.Target] = dead[e.Target] || e.Kind == cgf.Damaged
			}
		}
		w.Record(skirmishFrame(tick, dead), events)
	}
	w.Rewind(nil, 1, 100, "reset to the start line")
	for tick := cgf.Tick(100); tick <= 180; tick++ {
		w.Record(skirmishFrame(tick, nil), nil)
	}
	check(t, w.Close(nil))
	r, err := recording.Open(path)
	check(t, err)
	t.Cleanup(func() { r.Close() })
	return r
}
