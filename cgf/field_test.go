package cgf_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/paulmach/orb"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/generate"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/terrain/route"
)

const (
	blue cgf.SideID = iota
	red
)

var origin = geo.LatLon{Lat: 50, Lon: 11.55}

func at(x, y float64) r2.Vec { return r2.Vec{X: x, Y: y} }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func configOn(source terrain.Source) cgf.Config {
	ground := must(terrain.New(source))
	return cgf.Config{Terrain: ground, Planner: route.NewPlanner(ground), Catalog: catalog.Default(), Workers: 1}
}

// plainWith returns a bare plain at sea level, with some features.
func plainWith(size float64, features ...terrain.Feature) cgf.Config {
	source := must(generate.Country(generate.Options{Center: origin, Size: size, Flat: true}))
	source.Features = features
	return configOn(source)
}

var (
	plain   = sync.OnceValue(func() cgf.Config { return plainWith(12000) })
	country = sync.OnceValue(func() cgf.Config {
		return configOn(must(generate.Country(generate.Options{Center: origin, Size: 12000, Seed: 3})))
	})
)

// with returns a configuration whose catalogue has some more entries.
func with(config cgf.Config, entries string) cgf.Config {
	config.Catalog = must(catalog.Load(catalog.Source{Name: "test.yaml", Text: entries}))
	return config
}

func lonLat(points ...r2.Vec) (line orb.LineString) {
	m := geo.NewMap(origin)
	for _, p := range points {
		q := m.Unproject(p)
		line = append(line, orb.Point{q.Lon, q.Lat})
	}
	return line
}

func box(west, south, east, north float64) geo.Area {
	return geo.Area{at(west, south), at(east, south), at(east, north), at(west, north)}
}

func patch(kind terrain.Kind, area geo.Area) terrain.Feature {
	return terrain.Feature{Kind: kind, Geometry: orb.Polygon{orb.Ring(lonLat(append(slices.Clone(area), area[0])...))}}
}

func road(points ...r2.Vec) terrain.Feature {
	return terrain.Feature{Kind: terrain.KindRoad, Class: terrain.Minor, Geometry: lonLat(points...)}
}

// field is a small exercise that a test sets up, runs and watches.
type field struct {
	*cgf.World
	tb       testing.TB
	config   cgf.Config
	setup    cgf.Setup
	entities cgf.EntityID
	commands []cgf.Command
	events   []cgf.Event
	watch    func() // called after every tick
}

func newField(tb testing.TB, config cgf.Config) *field {
	return &field{tb: tb, config: config, setup: cgf.Setup{
		Seed: 1, Step: 100 * time.Millisecond, Sides: []cgf.Side{{Name: "Blue", Force: cgf.Friendly}, {Name: "Red", Force: cgf.Opposing}},
	}}
}

type option = func(*cgf.UnitSpec)

func holdFire(s *cgf.UnitSpec)     { s.ROE = cgf.WeaponsHold }
func invulnerable(s *cgf.UnitSpec) { s.Invulnerable = true }
func external(s *cgf.UnitSpec)     { s.External = true }

func facing(degrees geo.Angle) option {
	return func(s *cgf.UnitSpec) { s.Heading = degrees * geo.Degree }
}
func under(parent cgf.UnitID) option { return func(s *cgf.UnitSpec) { s.Parent = parent } }
func in(f cgf.Formation) option      { return func(s *cgf.UnitSpec) { s.Formation = f } }

// add enlists a unit, before the first tick.
func (f *field) add(side cgf.SideID, equipment string, count int, where r2.Vec, options ...option) cgf.UnitID {
	id := cgf.UnitID(len(f.setup.Units) + 1)
	spec := cgf.UnitSpec{UnitInfo: cgf.UnitInfo{ID: id, Side: side, Name: fmt.Sprint("unit ", id)}, At: where}
	for range count {
		f.entities++
		spec.Entities = append(spec.Entities, cgf.EntityInfo{ID: f.entities, Type: f.equipment(equipment).ID, Name: fmt.Sprint(f.entities)})
	}
	for _, o := range options {
		o(&spec)
	}
	f.setup.Units = append(f.setup.Units, spec)
	return id
}

func (f *field) equipment(name string) *catalog.Equipment { return f.config.Catalog.Find(name) }

func (f *field) start() {
	if f.World == nil {
		f.World = must(cgf.New(f.config, f.setup))
	}
}

func (f *field) do(commands ...cgf.Command) { f.commands = append(f.commands, commands...) }

func (f *field) order(unit cgf.UnitID, tasks ...cgf.Task) {
	f.do(cgf.Order{Unit: unit, Tasks: tasks, Replace: true, Ticket: 1})
}

func moveTo(points ...r2.Vec) cgf.Task { return cgf.Task{Kind: cgf.Move, Path: points} }

// until runs until a condition holds, and reports whether it did within the time.
func (f *field) until(limit time.Duration, over func() bool) bool {
	f.start()
	for end := f.Now() + limit; f.Now() < end; {
		f.events = append(f.events, f.Step(f.commands)...)
		f.commands = nil
		if f.watch != nil {
			f.watch()
		}
		if over() {
			return true
		}
	}
	return false
}

func (f *field) run(d time.Duration) { f.until(d, func() bool { return false }) }

// await runs until a unit's next event of one of some kinds.
func (f *field) await(limit time.Duration, unit cgf.UnitID, kinds ...cgf.EventKind) (found cgf.Event) {
	f.tb.Helper()
	seen := len(f.events)
	if !f.until(limit, func() bool {
		for ; seen < len(f.events); seen++ {
			if found = f.events[seen]; found.Unit == unit && slices.Contains(kinds, found.Kind) {
				return true
			}
		}
		return false
	}) {
		f.tb.Fatalf("unit %d had no %v in %v; it is at %.0f", unit, kinds, limit, f.View(unit).Position())
	}
	return found
}

// finish runs until a unit's tasks are done.
func (f *field) finish(limit time.Duration, unit cgf.UnitID) {
	f.tb.Helper()
	if e := f.await(limit, unit, cgf.Done, cgf.Failed); e.Kind == cgf.Failed {
		f.tb.Fatalf("unit %d failed to %s after %v: %s", unit, e.Text, f.Now(), e.Reason)
	}
}

// failure runs until a unit's tasks fail, and checks why.
func (f *field) failure(limit time.Duration, unit cgf.UnitID, reason string) {
	f.tb.Helper()
	if e := f.await(limit, unit, cgf.Done, cgf.Failed); e.Kind != cgf.Failed || !strings.Contains(e.Reason, reason) {
		f.tb.Fatalf("unit %d: %v %q, want failed %q", unit, e.Kind, e.Reason, reason)
	}
}

// count returns how many events of a kind a unit has had, or all units if it is 0.
func (f *field) count(unit cgf.UnitID, kind cgf.EventKind) (n int) {
	for _, e := range f.events {
		if e.Kind == kind && (unit == 0 || e.Unit == unit) {
			n++
		}
	}
	return n
}

func (f *field) members(unit cgf.UnitID) (members []*cgf.Entity) {
	f.start()
	for _, id := range f.View(unit).Members() {
		members = append(members, f.Entity(id))
	}
	return members
}

func (f *field) alive(unit cgf.UnitID) int { return f.View(unit).Strength().Alive }

func (f *field) contacts(unit cgf.UnitID) []*cgf.Contact {
	return slices.Collect(f.View(unit).Contacts())
}

// forbidCollisions fails the test when an entity on the surface is inside another's footprint, a building or deep water.
func (f *field) forbidCollisions() {
	f.watch = func() {
		entities, equipment := f.Frame().Entities, f.config.Catalog.Equipment
		for i := range entities {
			a := &entities[i]
			if a.Mounted || !a.Alive() {
				continue
			}
			if s := f.config.Terrain.Ground(geo.Flat(a.Position)).Surface; equipment[a.Type].Mobility().Pace(s, 0) == 0 {
				f.tb.Fatalf("at %v entity %d is in %v at %.1f", f.Now(), a.ID, s, a.Position)
			}
			for j := range i {
				b := &entities[j]
				apart := (equipment[a.Type].Width + equipment[b.Type].Width) / 2
				if d := geo.Distance(geo.Flat(a.Position), geo.Flat(b.Position)); d < 0.9*apart && !b.Mounted && b.Alive() {
					f.tb.Fatalf("at %v entities %d and %d are %.1f m apart at %.1f", f.Now(), a.ID, b.ID, d, a.Position)
				}
			}
		}
	}
}

func near(tb testing.TB, what string, got, want, tolerance float64) {
	tb.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		tb.Errorf("%s is %.4g, want %.4g ± %.3g", what, got, want, tolerance)
	}
}

// nearShare checks a count of successes against a probability, within the 99.9% confidence interval.
func nearShare(tb testing.TB, what string, successes, trials int, p float64) {
	tb.Helper()
	near(tb, what, float64(successes)/float64(trials), p, 3.3*math.Sqrt(p*(1-p)/float64(trials)))
}
