package behavior

import (
	"errors"
	"fmt"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/opfor/opfor/behavior/sandbox"
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/terrain/geo"
)

// Config is what a runtime rests on and never changes.
type Config struct {
	Doctrines []*Doctrine // the library serves for any name that is not among them
	Drills    *Drills     // that they were compiled with
	// Place finds a graphic by name, or reads a position. If it is nil, only positions can be read.
	Place func(text string) (Value, error)
}

// Runtime runs every unit's doctrine or plan, in one Lua state. It is not safe for concurrent use.
type Runtime struct {
	world  *cgf.World
	shell  *Shell
	names  Names
	drills *Drills

	doctrines map[string]*Doctrine
	reloaded  map[string]Script
	machines  map[string]*machine // by key, loaded when first needed
	declared  map[*lua.LTable]*machine

	// These are by UnitID.
	minds    []mind
	due      []time.Duration // when it next thinks
	interest []eventSet      // the world events that it has a use for

	cursor int // the unit that thinks first
	errors int

	now      time.Duration
	work     int // instructions, or their like, in this tick
	turn     turn
	commands []cgf.Command
	events   []cgf.Event
	found    []*cgf.Contact
}

// tickBudget is the work after which the remaining units wait for the next tick, in instructions: some 15 ms. It is counted,
// not timed, so that runs repeat.
const tickBudget = 1_200_000

// What the runtime's own work counts as, in instructions.
const (
	thinkFee      = 10
	transitionFee = 200
	startFee      = 1000
)

// New returns a runtime in which no unit has a doctrine.
func New(world *cgf.World, config Config) *Runtime {
	r := &Runtime{
		world: world, drills: config.Drills, doctrines: map[string]*Doctrine{}, reloaded: map[string]Script{},
		machines: map[string]*machine{}, declared: map[*lua.LTable]*machine{}, now: world.Now(),
	}
	for _, d := range config.Doctrines {
		r.doctrines[d.Name] = d
	}
	r.names = Names{Place: config.Place, Unit: r.unitNamed, Doctrine: r.Doctrine}
	if config.Place == nil {
		r.names.Place = func(text string) (Value, error) {
			position, err := geo.Parse(text)
			return PointValue("", world.Config().Terrain.Map().Project(position)), err
		}
	}
	r.shell = r.drills.newShell(sandbox.Options{Random: r.random, Print: r.log})
	r.shell.Attach(r)
	r.enrol()
	return r
}

// enrol makes room for units that the world has added.
func (r *Runtime) enrol() {
	for id := len(r.minds); id <= len(r.world.Frame().Roster.Units); id++ {
		r.minds, r.due, r.interest = append(r.minds, mind{Unit: cgf.UnitID(id)}), append(r.due, never), append(r.interest, 0)
	}
}

// Think takes the events of the last step, and returns the commands for the next, and events that explain them. Call it once
// between every two steps, and before the first. Both results are valid until the next call.
func (r *Runtime) Think(events []cgf.Event) ([]cgf.Command, []cgf.Event) {
	clear(r.commands)
	r.commands, r.events, r.work, r.now = r.commands[:0], r.events[:0], 0, r.world.Now()
	r.enrol()
	for i := range events {
		if e := &events[i]; e.Unit != 0 && (r.interest[e.Unit].has(e.Kind) || alwaysHeeded.has(e.Kind)) {
			r.perceive(e)
		}
	}
	first := r.cursor
	r.cursor = 0
	_ = r.sweep(first, len(r.due)) && r.sweep(0, first)
	r.turn.mind = nil
	return r.commands, r.events
}

// sweep has those units in a range think that are due to, and reports whether the budget lasted.
func (r *Runtime) sweep(from, to int) bool {
	now := r.now
	for i, due := range r.due[from:to] {
		if due > now {
			continue
		}
		if r.work >= tickBudget {
			r.cursor = from + i
			return false
		}
		r.think(&r.minds[from+i])
	}
	return true
}

func (r *Runtime) wake(m *mind) { r.due[m.Unit] = 0 }

func (r *Runtime) info(id cgf.UnitID) *cgf.UnitInfo { return r.world.Frame().Roster.Unit(id) }
func (r *Runtime) name(id cgf.UnitID) string        { return r.info(id).Name }

// commander returns the mind of the unit above, or that of unit 0.
func (r *Runtime) commander(m *mind) *mind { return &r.minds[r.info(m.Unit).Parent] }

func (r *Runtime) unitNamed(name string) (cgf.UnitID, error) {
	units := r.world.Frame().Roster.Units
	r.work += len(units)
	var found []cgf.UnitID
	for i := range units {
		if strings.EqualFold(units[i].Name, strings.TrimSpace(name)) {
			found = append(found, units[i].ID)
		}
	}
	// Doctrine means one of its own side.
	if len(found) > 1 && r.turn.mind != nil {
		found = without(found, func(id cgf.UnitID) bool { return r.friendly(id) != nil })
	}
	if len(found) > 1 {
		return 0, fmt.Errorf("several units are called %q", name)
	} else if len(found) == 1 {
		return found[0], nil
	}
	names := make([]string, min(len(units), 1000))
	for i := range names {
		names[i] = units[i].Name
	}
	return 0, unknown("unit", name, names)
}

// friendly returns an error unless the thinking unit may know the status of another.
func (r *Runtime) friendly(id cgf.UnitID) error {
	if r.turn.mind == nil {
		return nil
	}
	sides := r.world.Frame().Roster.Sides
	if sides[r.info(id).Side].Force != sides[r.info(r.turn.mind.Unit).Side].Force {
		return errors.New(r.name(id) + " is not a friendly unit; a doctrine knows others only as contacts")
	}
	return nil
}

// Doctrine returns the script that is in force under a name.
func (r *Runtime) Doctrine(name string) (*Doctrine, error) {
	if d := r.doctrines[name]; d != nil {
		return d, nil
	}
	return Builtin(name)
}

// description returns what is known of a doctrine without loading it, which cannot be done while Lua is running.
func (r *Runtime) description(key string) (*machine, error) {
	d, err := r.Doctrine(scriptOf(key))
	if err != nil {
		return nil, err
	}
	for _, m := range d.machines {
		if m.key == key {
			return m, nil
		}
	}
	return nil, fmt.Errorf("%s no longer declares %s", d.File, key)
}

// scriptOf returns the name of the script that declares a machine.
func scriptOf(key string) string {
	if i := strings.LastIndex(key, "#"); i >= 0 && !strings.HasSuffix(key, ".lua") {
		return key[:i]
	}
	return key
}

// machine returns a doctrine's machine, and loads its script if need be.
func (r *Runtime) machine(key string) (*machine, error) {
	if r.machines[key] == nil {
		if _, err := r.description(key); err != nil {
			return nil, err
		}
		d, _ := r.Doctrine(scriptOf(key))
		r.load(d)
	}
	return r.machines[key], nil
}

// load cannot fail: the script has run once in Compile, with nothing that could differ here.
func (r *Runtime) load(d *Doctrine) {
	_, declared := r.shell.declare(d.Script, d.chunk, d.signals)
	for table, m := range declared.machines {
		r.machines[m.key], r.declared[table] = m, m
	}
}

// random is math.random: the world's draw for this unit and tick, and how many it has made in the tick.
func (r *Runtime) random(L *lua.LState) float64 {
	if r.shell.loading {
		L.RaiseError("math.random is not available here")
	}
	r.turn.draws++
	return r.world.Random(r.turn.mind.Unit, r.turn.draws)
}

func (r *Runtime) log(L *lua.LState, text string) {
	r.shell.Charge(L, logFee)
	if !r.shell.loading {
		r.raise(cgf.Log, strings.ToValidUTF8(text[:min(len(text), sandbox.DefaultMaxText)], "\ufffd"), "", r.where(L))
	}
}

// where returns FILE:LINE of the call that is running, or else of its state.
func (r *Runtime) where(L *lua.LState) string {
	if where := sandbox.Where(L); where != "" {
		return where
	}
	return r.turn.frame().state.source
}

// raise adds an event of the thinking unit.
func (r *Runtime) raise(kind cgf.EventKind, text, reason, source string) {
	r.events = append(r.events, cgf.Event{Kind: kind, Tick: r.world.Tick(), Unit: r.turn.mind.Unit, Text: text, Reason: reason, Source: source})
}

// Errors returns how many script errors there have been.
func (r *Runtime) Errors() int { return r.errors }

// Status is what a unit is doing.
type Status struct {
	Doctrine string // empty if it has none, or has finished; "its plan" for a plan
	State    string // after the states that it is a step in, as in "search/move"
	Manual   bool   // the controller has taken it over
	Halted   bool   // by a script error
}

// Status returns what a unit is doing.
func (r *Runtime) Status(unit cgf.UnitID) Status {
	if int(unit) >= len(r.minds) {
		return Status{}
	}
	m := &r.minds[unit]
	status := Status{Manual: m.Manual, Halted: m.Halted}
	if len(m.Stack) > 0 {
		status.Doctrine, status.State = m.Stack[0].machine.title, m.path(len(m.Stack)-1)
	}
	return status
}

// Memory returns a unit's unit.mem.
func (r *Runtime) Memory(unit cgf.UnitID) Value {
	if int(unit) >= len(r.minds) || len(r.minds[unit].Stack) == 0 {
		return Value{}
	}
	return r.minds[unit].Stack[0].Mem
}
