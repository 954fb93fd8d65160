package terrain

import (
	"github.com/paulmach/orb"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
)

// Source is the ground as plain data.
type Source struct {
	Origin   geo.LatLon
	Bounds   r2.Box // the play area, on the map of Origin; zero for all that the grids cover
	Grids    []Grid // where they overlap, the finest wins
	Features []Feature
}

// Grid is a block of heights on the source's own posts. A geographic grid may run past 180°.
type Grid struct {
	Name       string
	CRS        geo.CRS
	Origin     r2.Vec // the south-west post, in the units of CRS
	Step       r2.Vec // between posts, in the units of CRS; positive
	Cols, Rows int
	Heights    []float32 // metres above sea level, row by row from the south; no voids
}

// Feature is something on the ground. Roads are lines; rivers are lines or areas; lakes, sea, woods, marsh and buildings are
// areas; fords and places are usually points. A point or line of an area's kind covers its Width.
type Feature struct {
	Kind                 Kind
	Class                RoadClass // of a road
	Bridge, Tunnel, Ford bool      // how a road crosses; a river in a Tunnel runs underground
	Name                 string
	Width                float64      // metres across a point or line; 0 for the usual
	Height               float64      // metres, of a wood or building; 0 for the usual
	Geometry             orb.Geometry // longitude, latitude
}

// Kind says what a feature is.
type Kind uint8

// The kinds of feature. A place is only a name on the map.
const (
	KindRoad Kind = iota
	KindRiver
	KindLake
	KindSea
	KindWood
	KindMarsh
	KindBuilding
	KindFord
	KindPlace
)

var kindNames = names[Kind]{"feature kind", []string{"road", "river", "lake", "sea", "wood", "marsh", "building", "ford", "place"}}

func (k Kind) String() string { return kindNames.name(k) }

// MarshalText returns the kind's name.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads a kind's name, in any letter case.
func (k *Kind) UnmarshalText(text []byte) error { return kindNames.parse(k, text) }

// RoadClass ranks roads, from the best down.
type RoadClass uint8

// The classes of road. A track is unpaved; a path is too narrow for vehicles.
const (
	Highway RoadClass = iota
	Main
	Minor
	Track
	Path
)

var roadClassNames = names[RoadClass]{"road class", []string{"highway", "main", "minor", "track", "path"}}

func (c RoadClass) String() string { return roadClassNames.name(c) }

// MarshalText returns the class's name.
func (c RoadClass) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads a class's name, in any letter case.
func (c *RoadClass) UnmarshalText(text []byte) error { return roadClassNames.parse(c, text) }
