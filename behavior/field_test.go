package behavior_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/generate"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/terrain/route"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func country(options generate.Options) func() cgf.Config {
	return sync.OnceValue(func() cgf.Config {
		options.Center = geo.LatLon{Lat: 50, Lon: 11}
		ground := must(terrain.New(must(generate.Country(options))))
		return cgf.Config{Terrain: ground, Planner: route.NewPlanner(ground), Catalog: catalog.Default()}
	})
}

var (
	plain = country(generate.Options{Size: 16_000, Flat: true})
	hills = country(generate.Options{Size: 8000, Seed: 3})
)

const red, blue cgf.SideID = 0, 1

// force is a unit to field: three tanks, unless it has no type.
type force struct {
	name, kind string
	side       cgf.SideID
	parent     cgf.UnitID
	x, y       float64
	change     func(*cgf.UnitSpec)
}

func tanks(name string, x, y float64) force { return force{name: name, kind: "T-72B", x: x, y: y} }

// subordinate puts it under the first unit.
func (f force) subordinate() force { f.parent = 1; return f }

// target is an enemy that never fires and never dies, so far north of the origin.
func target(y float64) force {
	return force{name: "Enemy", kind: "M1A2", side: blue, y: y, change: func(s *cgf.UnitSpec) {
		s.ROE, s.Invulnerable, s.Steadfast = cgf.WeaponsHold, true, true
	}}
}

// field is a world with its runtime, and all that has happened there.
type field struct {
	testing.TB
	world   *cgf.World
	runtime *behavior.Runtime
	config  behavior.Config

	commands []cgf.Command // for the next step
	pending  []cgf.Event   // of the last
	history  []cgf.Event
}

// place reads "X Y" as a point and "X Y R" as a square about it, in metres.
func place(text string) (behavior.Value, error) {
	var x, y, r float64
	switch n, _ := fmt.Sscan(text, &x, &y, &r); n {
	case 2:
		return behavior.PointValue(text, r2.Vec{X: x, Y: y}), nil
	case 3:
		return behavior.AreaValue(text, geo.Area{{X: x - r, Y: y - r}, {X: x + r, Y: y - r}, {X: x + r, Y: y + r}, {X: x - r, Y: y + r}}), nil
	}
	return behavior.Value{}, fmt.Errorf("no graphic %q", text)
}

func deploy(t testing.TB, ground cgf.Config, forces ...force) *field {
	setup := cgf.Setup{Seed: 1, Step: 100 * time.Millisecond, Sides: []cgf.Side{{Name: "Red", Force: cgf.Opposing}, {Name: "Blue", Force: cgf.Friendly}}}
	next := cgf.EntityID(1)
	for i, f := range forces {
		spec := cgf.UnitSpec{UnitInfo: cgf.UnitInfo{ID: cgf.UnitID(i + 1), Parent: f.parent, Side: f.side, Name: f.name}, At: r2.Vec{X: f.x, Y: f.y}}
		kind := slices.IndexFunc(ground.Catalog.Equipment, func(e *catalog.Equipment) bool { return e.Name == f.kind })
		for ; kind >= 0 && len(spec.Entities) < 3; next++ {
			spec.Entities = append(spec.Entities, cgf.EntityInfo{ID: next, Type: catalog.TypeID(kind)})
		}
		if f.change != nil {
			f.change(&spec)
		}
		setup.Units = append(setup.Units, spec)
	}
	world := must(cgf.New(ground, setup))
	config := behavior.Config{Place: place}
	return &field{TB: t, world: world, config: config, runtime: behavior.New(world, config)}
}

func script(name, source string) behavior.Script {
	return behavior.Script{Name: name, File: name, Source: source}
}

// load adds a script. It must come before any assignment.
func (f *field) load(name, source string) *field {
	f.Helper()
	d, err := behavior.Compile(script(name, source))
	if err != nil {
		f.Fatal(err)
	}
	f.config.Doctrines = append(f.config.Doctrines, d)
	f.runtime = behavior.New(f.world, f.config)
	return f
}

func node(text string) *yaml.Node {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		panic(err)
	}
	if len(document.Content) == 0 {
		return nil
	}
	return document.Content[0]
}

func (f *field) names() behavior.Names {
	return behavior.Names{Place: place, Doctrine: f.runtime.Doctrine, Unit: func(name string) (cgf.UnitID, error) {
		i := slices.IndexFunc(f.world.Frame().Roster.Units, func(u cgf.UnitInfo) bool { return u.Name == name })
		if i < 0 {
			return 0, fmt.Errorf("no unit %q", name)
		}
		return cgf.UnitID(i + 1), nil
	}}
}

func (f *field) apply(input behavior.Input) *field {
	f.Helper()
	if err := f.runtime.Apply(input); err != nil {
		f.Fatal(err)
	}
	return f
}

func (f *field) assign(unit cgf.UnitID, doctrine, params string) *field {
	f.Helper()
	given, err := must(f.runtime.Doctrine(doctrine)).ReadParams("s.yaml", 1, node(params), f.names())
	if err != nil {
		f.Fatal(err)
	}
	return f.apply(behavior.Input{Unit: unit, Assignment: behavior.Assignment{Doctrine: doctrine, Params: given}})
}

func (f *field) plan(unit cgf.UnitID, steps string) *field {
	f.Helper()
	plan, err := behavior.ReadPlan("s.yaml", node(steps), f.names())
	if err != nil {
		f.Fatal(err)
	}
	return f.apply(behavior.Input{Unit: unit, Assignment: behavior.Assignment{Plan: plan}})
}

func (f *field) signal(unit cgf.UnitID, name string) *field {
	return f.apply(behavior.Input{Kind: behavior.Signal, Unit: unit, Signal: name})
}

// alone has one platoon on a plain run a script, as t.lua.
func alone(t testing.TB, source string) *field {
	t.Helper()
	return deploy(t, plain(), tanks("A", 0, 0)).load("t.lua", source).assign(1, "t.lua", "")
}

// entering is a doctrine that runs some Lua, from line 2, as it starts.
func entering(code string) string {
	return "return doctrine { initial = 'a', states = { a = { enter = function(unit)\n" + code + "\nend } } }"
}

func (f *field) tick() {
	commands, events := f.runtime.Think(f.pending)
	f.history = append(f.history, events...)
	f.pending = slices.Clone(f.world.Step(append(slices.Clone(commands), f.commands...)))
	f.history, f.commands = append(f.history, f.pending...), nil
}

func (f *field) run(duration time.Duration) *field {
	for end := f.world.Now() + duration; f.world.Now() < end; {
		f.tick()
	}
	return f
}

func (f *field) command(commands ...cgf.Command) *field {
	f.commands = append(f.commands, commands...)
	return f
}

// raise has the world seem to have raised an event in the last step.
func (f *field) raise(kind cgf.EventKind, unit cgf.UnitID) *field {
	f.pending = append(f.pending, cgf.Event{Kind: kind, Unit: unit})
	return f
}

// events returns a unit's events of a kind, or everyone's for unit 0.
func (f *field) events(kind cgf.EventKind, unit cgf.UnitID) []cgf.Event {
	return slices.DeleteFunc(slices.Clone(f.history), func(e cgf.Event) bool { return e.Kind != kind || unit != 0 && e.Unit != unit })
}

func (f *field) texts(kind cgf.EventKind, unit cgf.UnitID) string {
	var texts []string
	for _, e := range f.events(kind, unit) {
		texts = append(texts, e.Text)
	}
	return strings.Join(texts, ", ")
}

func (f *field) expect(kind cgf.EventKind, unit cgf.UnitID, want string) *field {
	f.Helper()
	if got := f.texts(kind, unit); got != want {
		f.Fatalf("%s of unit %d:\n got %s\nwant %s\n%s", kind, unit, got, want, f.story())
	}
	return f
}

func (f *field) expectStates(unit cgf.UnitID, want string) *field {
	f.Helper()
	return f.expect(cgf.ScriptError, 0, "").expect(cgf.Transition, unit, want)
}

func (f *field) expectNear(unit cgf.UnitID, x, y, metres float64) {
	f.Helper()
	if at := f.world.View(unit).Position(); geo.Distance(at, r2.Vec{X: x, Y: y}) > metres {
		f.Fatalf("unit %d is at %.0f, not within %g m of (%g, %g)\n%s", unit, at, metres, x, y, f.story())
	}
}

func (f *field) story() string {
	var story strings.Builder
	for _, e := range f.history {
		if e.Kind >= cgf.Ordered {
			fmt.Fprintf(&story, "%6.1f  %d %s %s (%.100s) %s\n", float64(e.Tick)/10, e.Unit, e.Kind, e.Text, e.Reason, e.Source)
		}
	}
	return story.String()
}
