package recording_test

import (
	"bytes"
	"database/sql"
	"errors"
	"io/fs"
	"math"
	"math/rand/v2"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/terrain/geo"
)

func expectSame(t *testing.T, want, got any, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, append(options, cmpopts.EquateEmpty())...); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// query returns the first column of the first row, as an analyst would get it.
func query(t *testing.T, path, text string) (value string) {
	t.Helper()
	link := filepath.Join(t.TempDir(), "plain.db")
	check(t, os.Link(path, link))
	db, err := sql.Open("sqlite", link)
	check(t, err)
	defer db.Close()
	if err := db.QueryRow(text).Scan(&value); !errors.Is(err, sql.ErrNoRows) {
		check(t, err)
	}
	return value
}

func TestRecordingHoldsAllThatTheExerciseRestedOn(t *testing.T) {
	w, path := create(t)
	c := newCircles(3)
	w.Record(c.at(0), nil)
	state := make([]byte, 3<<20) // several rows
	_, _ = rand.NewChaCha8([32]byte{}).Read(state)
	w.Checkpoint(0, func() ([]byte, string, error) { return state, "9f3c", nil })
	sent := recording.Datagram{Time: time.UnixMicro(1_780_000_000_000_001), From: netip.MustParseAddrPort("10.0.0.7:3000"), Data: []byte("radio")}
	w.Traffic(sent)
	check(t, w.Close(&c.Frame))

	files, _ := os.ReadDir(filepath.Dir(path))
	expectSame(t, 1, len(files))
	r := open(t, path)
	expectSame(t, header, r.Header)
	expectSame(t, c.Roster, r.Last().Roster)
	expectSame(t, []recording.Datagram{sent}, slices.Collect(r.Last().Traffic(0, 0)), cmpopts.EquateComparable(netip.AddrPort{}))
	for id, want := range catalog.Default().Equipment {
		if got := r.Catalog.Equipment[id]; got.Name != want.Name || got.DIS != want.DIS || got.Domain() != want.Domain() || len(got.Weapons) != len(want.Weapons) {
			t.Errorf("equipment %d is %+v, want %+v", id, got, want)
		}
	}
	ground, err := r.Terrain()
	check(t, err)
	expectSame(t, 400.0, ground.Height(r2.Vec{}), cmpopts.EquateApprox(0, 0.01))
	got, err := r.Last().Checkpoints[0].State()
	check(t, err)
	if !bytes.Equal(got, state) || r.Last().Checkpoints[0].Hash != "9f3c" {
		t.Error("the checkpoint changed")
	}
	expectSame(t, []string{}, r.Damage())
}

func TestEveryFieldOfEveryKindOfEventComesBack(t *testing.T) {
	w, path := create(t)
	c := newCircles(1)
	random := rand.New(rand.NewPCG(1, 2))
	number := func() uint32 { return random.Uint32() >> random.IntN(40) }
	place := func() r3.Vec {
		return r3.Scale(float64(random.IntN(2)), r3.Vec{X: random.NormFloat64() * 1e5, Y: -7, Z: 410.26})
	}
	text := func() string { return []string{"", "a", "=1+1\x00\xff", "敌"}[random.IntN(4)] }
	var want []cgf.Event
	for tick := range cgf.Tick(300) {
		start := len(want)
		for kind := range cgf.EventKinds {
			want = append(want, cgf.Event{
				Kind: cgf.EventKind(kind), Result: cgf.Result(number() % 4), Damage: cgf.Damage(number() % 4), Level: cgf.Level(number() % 4),
				Remote: number()%2 == 1, Weapon: catalog.WeaponID(number()), Tick: tick, Unit: cgf.UnitID(number()), Other: cgf.UnitID(number()),
				Entity: cgf.EntityID(number()), Target: cgf.EntityID(number()), Shot: cgf.ShotID(number()), Ticket: number(),
				From: place(), At: place(), Text: text(), Reason: text(), Source: text(),
			})
		}
		w.Record(c.at(tick), want[start:])
		if tick%100 == 0 {
			check(t, w.Flush())
		}
	}
	check(t, w.Close(&c.Frame))
	want = want[95*len(cgf.EventKinds) : 106*len(cgf.EventKinds)]
	var got []cgf.Event
	for e := range open(t, path).Last().Events(95, 105) {
		got = append(got, *e)
	}
	expectSame(t, want, got, cmpopts.EquateApprox(0, 0.0501))
}

func TestAnySeekGivesTheTruthWithinTheStatedPrecision(t *testing.T) {
	w, path := create(t)
	c := newCircles(20)
	c.play(w, 0, 333, "a")
	check(t, w.Flush())
	c.play(w, 334, 1003, "a")
	check(t, w.Close(&c.Frame))

	p := open(t, path).Last().Player()
	times := []time.Duration{0, 1003 * step, 1002 * step, 199 * step, 200 * step, 195 * step, 333 * step}
	random := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		times = append(times, time.Duration(random.Int64N(int64(1003*step))))
	}
	for _, at := range times {
		expectOnCircles(t, p, at)
		frame, _ := p.Seek(at)
		got, want := frame.Entities[5], circling(6, at)
		for _, off := range []geo.Angle{got.Attitude.Heading - want.Attitude.Heading, got.Attitude.Pitch - want.Attitude.Pitch,
			got.Attitude.Roll - want.Attitude.Roll, got.Turret - want.Turret, got.Gun - want.Gun} {
			if math.Abs(off.Wrap().Degrees()) > 0.36 {
				t.Fatalf("at %v: %+v, want %+v", at, got, want)
			}
		}
		if r3.Norm(r3.Sub(got.Velocity, want.Velocity)) > 0.6 {
			t.Fatalf("at %v the velocity is %v, want %v", at, got.Velocity, want.Velocity)
		}
	}
	frame, err := p.Seek(time.Hour)
	check(t, err)
	expectSame(t, cgf.Tick(1003), frame.Tick)
}

func TestEntitiesAreStillMovingInTheLastFrameWhereverItFalls(t *testing.T) {
	for _, end := range []cgf.Tick{199, 200, 205} {
		w, path := create(t)
		c := newCircles(1)
		c.play(w, 0, end, "a")
		check(t, w.Close(&c.Frame))
		frame, err := open(t, path).Last().Player().Seek(time.Hour)
		check(t, err)
		expectSame(t, 10.0, r3.Norm(frame.Entities[0].Velocity), cmpopts.EquateApprox(0, 0.4))
	}
}

func TestEntitiesComeGoAndChangeInAnyOrder(t *testing.T) {
	w, path := create(t)
	random := rand.New(rand.NewPCG(5, 6))
	c := newCircles(0)
	var want []cgf.Frame
	for tick := cgf.Tick(0); tick < 500; tick += 5 {
		if tick%15 == 0 {
			c.Entities = nil
			for _, i := range random.Perm(12)[:random.IntN(12)] {
				c.Entities = append(c.Entities, cgf.Entity{ID: cgf.EntityID(i/2+1) + cgf.FirstVisitor*cgf.EntityID(i%2)})
			}
			c.Weather = cgf.Weather{Visibility: float64(tick), Rain: 0.5, Wind: r2.Vec{X: -2}}
			c.Smoke = []cgf.Cloud{{Center: r3.Vec{X: float64(tick), Z: 3}, Radius: 20, Until: time.Minute}}[:tick%2]
			c.Obstacles = []cgf.Obstacle{{Name: "ditch", Kind: cgf.Barrier, Parts: []geo.Area{{{X: 1}, {Y: 2}, {X: 3}}}, Known: [4]bool{2: true}}}[:tick%2]
		}
		for i := range c.at(tick).Entities {
			e := &c.Entities[i]
			e.Damage, e.Posture, e.Force = cgf.Damage(random.IntN(4)), cgf.Posture(random.IntN(5)), cgf.Force(random.IntN(4))
			e.Remote, e.Mounted, e.Unit = random.IntN(2) == 0, random.IntN(2) == 0, cgf.UnitID(random.IntN(2))
		}
		w.Record(&c.Frame, nil)
		want = append(want, cgf.Frame{})
		c.CopyTo(&want[len(want)-1])
	}
	check(t, w.Close(nil))
	i := 0
	for got := range open(t, path).Last().Frames(0, time.Hour, 5*step) {
		expectSame(t, &want[i], got, cmpopts.EquateApprox(0, 0.0501), cmpopts.IgnoreFields(cgf.Entity{}, "Velocity", "TurnRate", "TurretRate", "Attitude", "Turret", "Gun"))
		i++
	}
	expectSame(t, len(want), i)
}

func TestEntitySetDownElsewhereDoesNotFlyThere(t *testing.T) {
	w, path := create(t)
	frame := newCircles(1).at(0)
	start := frame.Entities[0].Position
	w.Record(frame, nil)
	frame.Tick, frame.Entities[0].Position.X = 5, 5000
	check(t, w.Close(frame))
	got, err := open(t, path).Last().Player().Seek(3 * step)
	check(t, err)
	expectSame(t, []r3.Vec{start, {}}, []r3.Vec{got.Entities[0].Position, got.Entities[0].Velocity}, cmpopts.EquateApprox(0, 0.0501))
}

// recordThreeAttempts resets once to tick 123 of the first attempt, and then to tick 150 of the second.
func recordThreeAttempts(t *testing.T) string {
	w, path := create(t)
	c := newCircles(3)
	c.play(w, 0, 123, "a")
	w.Record(&c.Frame, []cgf.Event{{Kind: cgf.Bookmark, Tick: 123, Text: "contact"}})
	w.Checkpoint(123, func() ([]byte, string, error) { return []byte("early"), "1", nil })
	c.play(w, 124, 300, "a")
	w.Checkpoint(300, func() ([]byte, string, error) { return []byte("late"), "2", nil })
	w.Rewind(&c.Frame, 1, 123, "reset to contact")
	w.Record(c.at(123), nil)
	c.play(w, 124, 200, "b")
	w.Rewind(&c.Frame, 2, 150, "again")
	w.Record(c.at(150), nil)
	c.play(w, 151, 400, "c")
	check(t, w.Close(&c.Frame))
	return path
}

func TestEveryAttemptIsKeptAndPlaysFromTimeZero(t *testing.T) {
	r := open(t, recordThreeAttempts(t))
	for i, want := range []string{"a0-300", "a0-123 b124-200", "a0-123 b124-150 c151-400"} {
		a := r.Attempts[i]
		expectSame(t, want, story(a))
		expectSame(t, []recording.Bookmark{{Name: "contact", Attempt: 1, Tick: 123}}, a.Bookmarks)
		expectSame(t, []int{2, 1, 1}[i], len(a.Checkpoints))
		expectSame(t, 3, len(a.Roster.Entities))
		p := a.Player()
		for tick := range a.End + 1 {
			expectOnCircles(t, p, r.Time(tick))
			expectOnCircles(t, a.Player(), r.Time(a.End-tick))
		}
	}
	var inputs string
	for input, err := range r.Last().Inputs(122, 152) {
		check(t, err)
		inputs += string(input.Data)
	}
	expectSame(t, "aa"+string(bytes.Repeat([]byte("b"), 27))+"cc", inputs)
	expectSame(t, []any{true, 2, cgf.Tick(150), "again"}, []any{r.Last().Forked, r.Last().Parent, r.Last().Fork, r.Last().Note})
}

func TestBranchStandsAloneAndLeavesItsOriginUntouched(t *testing.T) {
	origin := recordThreeAttempts(t)
	before, _ := os.ReadFile(origin)
	path := filepath.Join(t.TempDir(), "branch.opfor")
	w, err := open(t, origin).Last().Branch(path, header, plain(), catalog.Default(), 177, "seed 9")
	check(t, err)
	c := newCircles(3)
	w.Record(c.at(177), nil)
	c.play(w, 178, 250, "d")
	check(t, w.Close(&c.Frame))
	if after, _ := os.ReadFile(origin); !bytes.Equal(before, after) {
		t.Error("the origin changed")
	}
	check(t, os.Remove(origin))

	a := open(t, path).Last()
	expectSame(t, "a0-123 b124-150 c151-177 d178-250", story(a))
	expectSame(t, []any{filepath.Base(origin), cgf.Tick(177), 1}, []any{a.Origin, a.Fork, len(a.Bookmarks)})
	state, err := a.Checkpoints[0].State()
	check(t, err)
	expectSame(t, "early", string(state))
	p := a.Player()
	for tick := range a.End + 1 {
		expectOnCircles(t, p, time.Duration(tick)*step)
	}
	expectSame(t, "251", query(t, path, "SELECT count(*) FROM events WHERE kind = 'log'"))
}

func TestAnalystsCanQueryKillsByName(t *testing.T) {
	w, path := create(t)
	c := newCircles(2)
	w.Record(c.at(25), []cgf.Event{
		{Kind: cgf.Damaged, Tick: 25, Unit: 1, Target: 2, Entity: 1, Other: 1, Shot: 1, Damage: cgf.Destroyed, From: r3.Vec{X: 300, Y: 400, Z: 1}, At: r3.Vec{Z: 1}},
		{Kind: cgf.Transition, Tick: 25, Unit: 1, Text: "strike", Source: "ambush.lua:12"},
	})
	check(t, w.Close(nil))
	expectSame(t, "2.5 1 Plt/1 destroyed 1 Plt/2 500 50.000 11.500 1 0",
		query(t, path, "SELECT format('%g %s %s %s %g %.3f %.3f %d %d', seconds, killer, damage, victim, range, lat, lon, fratricide, inferred) FROM kills"))
	expectSame(t, "1 Plt strike ambush.lua:12", query(t, path, "SELECT concat_ws(' ', unit, state, source) FROM transitions"))
}

func TestCodesMeanWhatTheFilesOwnWordsSay(t *testing.T) {
	w, path := create(t)
	c := newCircles(1)
	w.Record(c.at(0), []cgf.Event{{Kind: cgf.Alert}, {Kind: cgf.Log}})
	check(t, w.Close(nil))
	query(t, path, "UPDATE words SET word = CASE word WHEN 'alert' THEN 'not invented yet' WHEN 'log' THEN 'rallied' WHEN 'opposing' THEN 'neutral' ELSE word END")
	a := open(t, path).Last()
	var kinds []cgf.EventKind
	for e := range a.Events(0, 0) {
		kinds = append(kinds, e.Kind)
	}
	expectSame(t, []cgf.EventKind{cgf.Rallied}, kinds)
	frame, err := a.Player().Seek(0)
	check(t, err)
	expectSame(t, cgf.Neutral, frame.Entities[0].Force)
}

func TestRecordingNeverOverwritesAFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes.opfor")
	check(t, os.WriteFile(path, []byte("mine"), 0o600))
	if _, err := recording.Create(path, header, plain(), catalog.Default()); !errors.Is(err, fs.ErrExist) {
		t.Errorf("error %v", err)
	}
	kept, _ := os.ReadFile(path)
	expectSame(t, "mine", string(kept))
}
