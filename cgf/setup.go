package cgf

import (
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/terrain/route"
)

// Config is what a world rests on and never changes. Many worlds may share one.
type Config struct {
	Terrain *terrain.Terrain
	Planner *route.Planner
	Catalog *catalog.Catalog
	Workers int // goroutines in a step; it changes no result
}

// Setup is how a world starts.
type Setup struct {
	Seed      uint64
	Step      time.Duration // the length of a tick
	Start     time.Time     // sets the sun; zero for lasting daylight
	Weather   Weather
	Sides     []Side
	Units     []UnitSpec // in order of ID
	Obstacles []Obstacle
}

// UnitSpec describes a unit. It may have entities, subordinates (which name it as their Parent) or both.
type UnitSpec struct {
	UnitInfo
	Entities []EntityInfo // the first leads; the world fills in their Unit and Force

	At        r2.Vec    // of the leader; the rest take their stations, in column along a road if the leader stands on one
	Heading   geo.Angle // from grid north
	Altitude  *float64  // aircraft: metres above the ground
	Formation Formation
	Spacing   float64 // metres between members; 0 for what suits the equipment
	Posture   Posture
	MountedIn UnitID // starts aboard that unit's carriers

	ROE          ROE
	Difficulty   Difficulty
	Invulnerable bool
	Steadfast    bool    // its morale never breaks
	Spent        float64 // share of its ammunition already gone, 0-1
	Burnt        float64 // and of its fuel
	Unlimited    bool    // never runs out of ammunition or fuel
	Reserve      bool    // kept off the map until a Reinforce
}

// Difficulty is how hard a unit is to fight.
type Difficulty struct {
	Skill        Skill
	OpeningRange float64 // metres beyond which it holds direct fire; 0 for its weapons' own
	AimToMiss    bool
}
