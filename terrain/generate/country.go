// Package generate makes believable country from a seed: ridges, valleys with rivers, lakes, woods, villages and roads.
//
// The country is planned on the map of its centre, so a seed and size give the same country anywhere on the earth. Rain
// shapes the relief on a coarse lattice; rivers follow its drainage; villages take the good ground; roads take the easy way
// between them; and woods take what is left.
package generate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"sync"

	"github.com/paulmach/orb"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

// Options chooses a country.
type Options struct {
	Center geo.LatLon
	Size   float64 // metres on a side
	Seed   uint64
	Flat   bool // a bare plain at sea level
	Coast  bool // sea to the east
}

const (
	minSize     = 500   // metres
	maxSize     = 200e3 // metres
	maxLatitude = 83    // degrees; UTM ends at 84
)

// country is the work in progress. Positions are metres on the map.
type country struct {
	Options
	chart  *geo.Map
	half   float64
	random *rand.Rand

	lattice lattice
	relief  []float32 // metres, at each node
	drains  drainage
	shore   geo.Line // from south to north
	rivers  []river
	lakes   []lake
	waters  index // rivers and lakes, but not streams
	built   index // roads, streams and buildings

	villages []village
	roads    []road
	features []terrain.Feature
}

// Country returns a square of country, with heights every 30 m.
func Country(o Options) (terrain.Source, error) {
	if !(o.Size >= minSize && o.Size <= maxSize) {
		return terrain.Source{}, fmt.Errorf("generated ground cannot be %g km across; give a size from %g to %g km", o.Size/1000, minSize/1e3, maxSize/1e3)
	}
	if !(math.Abs(o.Center.Lat) <= maxLatitude && math.Abs(o.Center.Lon) <= 360) {
		return terrain.Source{}, fmt.Errorf("ground cannot be generated at %g, %g; give a center within %d° of the equator", o.Center.Lat, o.Center.Lon, maxLatitude)
	}
	c := &country{Options: o, chart: geo.NewMap(o.Center), half: o.Size / 2, random: rand.New(rand.NewPCG(o.Seed, 0))}
	// The lattice runs well past the play area: rivers need catchments, and the height grid is turned against the map.
	c.lattice = newLattice(c.half+max(0.11*c.half, 6000), nodeSpacing)
	if o.Coast {
		c.addSea()
	}
	var grid terrain.Grid
	if o.Flat {
		grid = c.newGrid(plainSpacing)
	} else {
		c.erode()
		c.traceRivers()
		var sculpting sync.WaitGroup
		sculpting.Go(func() { grid = c.sculpt() })
		c.addWaters()
		c.placeVillages()
		c.layRoads()
		c.buildVillages()
		c.addCrossings()
		c.plant()
		sculpting.Wait()
	}
	return terrain.Source{Origin: o.Center, Bounds: c.bounds(), Grids: []terrain.Grid{grid}, Features: c.features}, nil
}

func (c *country) bounds() r2.Box { return r2.NewBox(-c.half, -c.half, c.half, c.half) }

// inset returns how many metres inside the play area p is.
func (c *country) inset(p r2.Vec) float64 { return c.half - max(math.Abs(p.X), math.Abs(p.Y)) }

func (c *country) between(low, high float64) float64 { return low + (high-low)*c.random.Float64() }

func (c *country) point(p r2.Vec) orb.Point {
	q := c.chart.Unproject(p)
	return orb.Point{q.Lon, q.Lat}
}

func (c *country) lineString(line geo.Line) orb.LineString {
	points := make(orb.LineString, len(line), len(line)+1)
	for i, p := range line {
		points[i] = c.point(p)
	}
	return points
}

func (c *country) polygon(rings ...geo.Line) orb.Polygon {
	polygon := make(orb.Polygon, len(rings))
	for i, ring := range rings {
		points := c.lineString(ring)
		polygon[i] = orb.Ring(append(points, points[0]))
	}
	return polygon
}

func (c *country) add(f terrain.Feature) { c.features = append(c.features, f) }
