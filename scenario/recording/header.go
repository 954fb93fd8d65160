package recording

import (
	"time"

	"github.com/opfor/opfor/terrain/geo"
)

// Header is what is known before the first tick, apart from the terrain and the catalogue.
type Header struct {
	Name       string // of the scenario
	Release    string // the build that recorded it, such as "0.1.0"
	Seed       uint64
	Step       time.Duration // the length of a tick
	Start      time.Time     // the scenario's time of day at time zero; zero if it has none
	Created    time.Time     // by the wall clock; Create fills it in if it is zero
	Graphics   []Graphic
	Objectives []Objective

	// Only resuming needs these two; the recording does not read them.
	Texts    map[string]string // the scenario's bundle, by name
	Settings []byte            // how the run was started
}

// Graphic is a named point, line or area on the map.
type Graphic struct {
	Name   string
	Shape  Shape
	Points geo.Line
}

// Shape says how a graphic's points join.
type Shape string

// The shapes.
const (
	Point Shape = "point"
	Line  Shape = "line"
	Area  Shape = "area"
)

// Objective is something that a side set out to do. Objective events tell how it went.
type Objective struct {
	Name        string
	Side        string // its name; empty if it is nobody's
	Description string // in plain words
}
