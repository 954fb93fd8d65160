package cgf

import (
	"fmt"
	"slices"
	"time"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain"
)

// World is one run of the simulation. It is not safe for concurrent use.
type World struct {
	state
	config Config

	// The rest follows from the state, and is rebuilt by Restore.
	slots      Table[int32]                 // an entity's index in the columns, plus one
	entries    Table[int32]                 // its index in the roster, plus one
	kinds      []kind                       // by TypeID
	widest     [catalog.DomainCount]float64 // metres: the largest footprint's radius
	now        time.Duration
	dt         float64 // seconds in a tick
	dice       dice
	reach      [catalog.BandCount]sensing
	bodies     []body             // by slot
	footholds  []terrain.Foothold // by slot
	intents    []intent           // by slot
	surface    grid
	sky        grid
	outboxes   []outbox
	workers    []worker
	searches   map[uint32]*search // routes being found in the background, by job number
	events     []Event
	positioned int // positions looked for in this tick
}

// state is all that lasts from one tick to the next. A slice within it is either copied by Snapshot or never written through,
// and means the same empty as nil.
type state struct {
	Seed  uint64
	Step  time.Duration
	Start int64 // Unix seconds; 0 for lasting daylight
	Frame Frame

	// These columns run beside Frame.Entities.
	Drives  []drive
	Gunners []gunner
	Signs   []sign
	Echoes  []echo

	Units      []unit   // by UnitID - 1
	Wakes      []Tick   // by UnitID - 1: when its task next needs a look; 0 for never
	Batteries  []UnitID // the units that have indirect fire
	Depots     []UnitID // the units that supply or repair
	Remotes    bool     // it has had a remote entity
	Rounds     []round
	Routes     routeQueue
	Messages   []message
	LastShot   ShotID
	LastRemote ShotID
	LastID     EntityID
	Stats      Stats

	Touches  []touch   `cbor:",omitempty"`
	Services []service `cbor:",omitempty"`
}

// Stats holds running totals of the work done.
type Stats struct {
	EntitySteps     uint64 // local entities that were not destroyed, summed over ticks
	Shots           uint64
	SightLines      uint64
	ClearSightLines uint64
	Routes          uint64
}

// The bounds on a tick's length.
const (
	MinStep = 10 * time.Millisecond
	MaxStep = time.Second
)

// New returns a world at tick 0.
func New(config Config, setup Setup) (*World, error) {
	if setup.Step < MinStep || setup.Step > MaxStep {
		return nil, fmt.Errorf("a tick of %v is not between %v and %v", setup.Step, MinStep, MaxStep)
	}
	s := state{Seed: setup.Seed, Step: setup.Step}
	if !setup.Start.IsZero() {
		s.Start = setup.Start.Unix()
	}
	s.Frame.Weather = setup.Weather
	s.Frame.Obstacles = slices.Clone(setup.Obstacles)
	s.Frame.Roster.Sides = setup.Sides
	w := assemble(config, s)

	entities := 0
	for i := range setup.Units {
		entities += len(setup.Units[i].Entities)
	}
	w.reserve(len(setup.Units), entities)
	for i := range setup.Units {
		if err := w.enlist(&setup.Units[i]); err != nil {
			return nil, fmt.Errorf("%s: %w", setup.Units[i].Name, err)
		}
	}
	var starting []*unit
	for i := range setup.Units {
		if !setup.Units[i].Reserve {
			starting = append(starting, &w.Units[i])
		}
	}
	w.deploy(starting)
	w.events = nil
	w.prepareRoutes()
	return w, nil
}

// assemble builds what follows from a state.
func assemble(config Config, s state) *World {
	config.Workers = max(config.Workers, 1)
	w := &World{
		state:     s,
		config:    config,
		now:       s.Frame.Time,
		dt:        s.Step.Seconds(),
		workers:   make([]worker, config.Workers),
		footholds: make([]terrain.Foothold, len(s.Frame.Entities)),
		searches:  map[uint32]*search{},
	}
	for _, equipment := range config.Catalog.Equipment {
		k := newKind(equipment)
		w.kinds, w.widest[k.domain] = append(w.kinds, k), max(w.widest[k.domain], k.radius)
	}
	for slot := range s.Frame.Entities {
		*w.slots.At(s.Frame.Entities[slot].ID) = int32(slot + 1)
	}
	for i, info := range s.Frame.Roster.Entities {
		*w.entries.At(info.ID) = int32(i + 1)
	}
	w.dice = newDice(s.Seed, s.Frame.Tick)
	return w
}

// Step advances the world by one tick. The events are valid until the next call.
func (w *World) Step(commands []Command) []Event {
	w.begin()
	w.apply(commands)
	w.deliverRoutes()
	w.relayMessages()
	w.runTasks()
	w.survey()
	w.act()
	w.reckon()
	w.meetRemotes()
	w.runServices()
	w.resolveImpacts()
	w.carryPassengers()
	w.driftSmoke()
	w.startSearches()
	return w.events
}

func (w *World) begin() {
	w.state.Frame.Tick++
	w.state.Frame.Time += w.state.Step
	w.now = w.state.Frame.Time
	w.dice = newDice(w.state.Seed, w.Tick())
	w.events = w.events[:0]
	w.positioned = 0
}

func (w *World) apply(commands []Command) {
	for _, command := range commands {
		if err := command.apply(w); err != nil {
			w.raise(Event{Kind: Alert, Text: "refused " + commandName(command), Reason: err.Error()})
		}
	}
	w.lightAndWeather()
}

// act is the parallel phase, in which each unit moves, senses and engages.
func (w *World) act() {
	w.eachUnit(func(t *turn) {
		t.move()
		if t.looksNow() {
			t.look()
		}
		t.engage()
	})
}

func (w *World) raise(event Event) {
	event.Tick = w.Tick()
	w.events = append(w.events, event)
}

// ticks returns the nearest whole number of ticks, at least one, in a period.
func (w *World) ticks(period time.Duration) Tick {
	return Tick(max((period+w.state.Step/2)/w.state.Step, 1))
}

// Frame returns the present truth. It is valid until the next Step.
func (w *World) Frame() *Frame { return &w.state.Frame }

// Tick returns the number of steps taken.
func (w *World) Tick() Tick { return w.state.Frame.Tick }

// Now returns the simulated time since the start.
func (w *World) Now() time.Duration { return w.now }

// TickLength returns the simulated time in a step.
func (w *World) TickLength() time.Duration { return w.state.Step }

// Seed returns the seed of the coming draws.
func (w *World) Seed() uint64 { return w.state.Seed }

// Config returns what the world rests on.
func (w *World) Config() Config { return w.config }

// Stats returns the running totals.
func (w *World) Stats() Stats { return w.state.Stats }

// Entity returns the truth about an entity, or nil if it is not on the map. Doctrine must not see it.
func (w *World) Entity(id EntityID) *Entity {
	if slot, ok := w.slot(id); ok {
		return &w.state.Frame.Entities[slot]
	}
	return nil
}

// Random returns a unit's nth draw of this tick, from 0 up to 1.
func (w *World) Random(unit UnitID, n uint64) float64 {
	return w.dice.of(uint32(unit), forScript).uniform(n)
}
