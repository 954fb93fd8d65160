package scenario

import (
	"time"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/route"
)

// Scenario is a checked scenario, ready to run. Nobody may change it: it is shared by all of its runs, on any goroutine.
type Scenario struct {
	Name, Description string
	Folder            string // that its scripts' names are relative to; empty if it did not come from a disk
	Bundle            Bundle
	Notes             []string // what its author should know, though it is no mistake
	// Warnings are likely mistakes in its scripts, such as a state that nothing leads to. They fail a check but do not stop a
	// run, in which a script's error is confined to its unit.
	Warnings problem.List

	Seed     uint64
	Duration time.Duration // 0 for no limit
	Step     time.Duration // the length of a tick
	Start    time.Time     // zero for lasting daylight
	Weather  cgf.Weather

	Terrain *terrain.Terrain
	Planner *route.Planner // prepared for every class of mobility that the scenario has
	Catalog *catalog.Catalog

	Graphics   []Graphic
	Obstacles  []cgf.Obstacle
	Sides      []cgf.Side
	Units      []Unit // by UnitID - 1
	Entities   int    // in all, with reserves and external units
	Doctrines  []*behavior.Doctrine
	Drills     *behavior.Drills // nil unless it came from a recording
	Triggers   []Trigger
	Objectives []Objective

	places    *gazetteer
	directory *directory
	bindings  []federate.Binding
	triggers  map[string]int // by key
}

// Unit is a unit as the scenario gives it. Its Name is unique within its side.
type Unit struct {
	cgf.UnitSpec
	Assignment *behavior.Assignment // nil if it has neither doctrine nor plan
	Line       int                  // of its entry; for a template's subordinate with none, of the nearest entry above it
	Provenance
	DIS catalog.EntityType // in the tool that it came from; zero if it has none

	// Units and entities are numbered depth first, so that those under one unit have a range of IDs.
	endUnit                cgf.UnitID
	firstEntity, endEntity cgf.EntityID
}

// Unit returns a unit by its ID.
func (s *Scenario) Unit(id cgf.UnitID) *Unit { return &s.Units[id-1] }

// tree returns a unit followed by all below it.
func (s *Scenario) tree(id cgf.UnitID) []Unit { return s.Units[id-1 : s.Unit(id).endUnit-1] }

// FindUnit returns the unit that people mean by a name, by Side/Name or by a path such as A Coy/1 Plt, in any letter case.
func (s *Scenario) FindUnit(name string) (cgf.UnitID, error) {
	return s.directory.find(name, scope{}, true)
}

// Place returns the graphic that a text names, or else the position that it gives.
func (s *Scenario) Place(text string) (behavior.Value, error) {
	graphic, err := s.places.find(text, true)
	return graphic.value(), err
}

// ScriptPath returns where one of the scenario's own doctrines is on the disk. It is false for the library's.
func (s *Scenario) ScriptPath(name string) (string, bool) {
	_, own := s.Bundle[fileSection+name]
	return OnDisk(s.Folder, name), own && s.Folder != ""
}

// WorldConfig returns what every world of this scenario rests on.
func (s *Scenario) WorldConfig(workers int) cgf.Config {
	return cgf.Config{Terrain: s.Terrain, Planner: s.Planner, Catalog: s.Catalog, Workers: workers}
}
