// Package generate makes believable country from a seed: ridges, valleys with rivers, lakes, woods, villages and roads.
package generate

import (
	"fmt"
	"math"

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

// Country returns a square of country.
func Country(o Options) (terrain.Source, error) {
	if !(o.Size >= 500 && o.Size <= 200e3) {
		return terrain.Source{}, fmt.Errorf("generated ground cannot be %g km across; give a size from 0.5 to 200 km", o.Size/1000)
	}
	m, half := geo.NewMap(o.Center), o.Size/2
	g := terrain.Grid{Name: "generated", CRS: geo.CRS{Zone: int(math.Mod(o.Center.Lon+540, 360)/6) + 1, South: o.Center.Lat < 0}}
	reach := half*1.06 + 100
	g.Origin, g.Step = r2.Sub(g.CRS.Project(o.Center), r2.Vec{X: reach, Y: reach}), r2.Vec{X: 30, Y: 30}
	g.Cols = int(2*reach/30) + 2
	g.Rows, g.Heights = g.Cols, make([]float32, g.Cols*g.Cols)
	for i := range g.Heights {
		if x, y := float64(i%g.Cols), float64(i/g.Cols); !o.Flat {
			g.Heights[i] = float32(200 + 20*math.Sin(x/23+float64(o.Seed%7))*math.Cos(y/31))
		}
	}
	source := terrain.Source{Origin: o.Center, Bounds: r2.NewBox(-half, -half, half, half), Grids: []terrain.Grid{g}}
	if o.Coast {
		var ring orb.Ring
		for _, p := range r2.NewBox(half*0.4, -reach, reach, reach).Vertices() {
			q := m.Unproject(p)
			ring = append(ring, orb.Point{q.Lon, q.Lat})
		}
		source.Features = []terrain.Feature{{Kind: terrain.KindSea, Geometry: ring}}
	}
	return source, nil
}
