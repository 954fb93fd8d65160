package interchange

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/cgf/quantity"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/scenario/edit/tree"
	"github.com/opfor/opfor/terrain/geo"
)

// How many metres from the middle of the map things may be, with room for the play area's margin.
const (
	generatedReach = 85e3
	mapReach       = 700e3
)

var generated = edit.Terrain.Key("generate")

// site is the square of ground that a scenario has, or can have.
type site struct {
	chart   *geo.Map
	reach   float64 // metres from the middle to each side
	elastic bool    // the ground is generated to fit whatever is on it
}

// away returns how far a position is to the east, west, north or south of the middle, whichever is most.
func (g site) away(at geo.LatLon) float64 {
	p := g.chart.Project(at)
	return max(math.Abs(p.X), math.Abs(p.Y))
}

// survey finds the scenario's ground. If nothing fixes that yet, it goes where most of the source is.
func (s *Source) survey(root *tree.Node, origin geo.LatLon) site {
	g := site{reach: mapReach}
	if ground := root.At(generated); ground != nil {
		size, err := quantity.Length(ground.Get("size").String())
		if g.reach, g.elastic = size/2, err != nil; g.elastic {
			g.reach = generatedReach
		}
	}
	if origin == (geo.LatLon{}) {
		origin = s.busiest(g.reach)
	}
	g.chart = geo.NewMap(origin)
	return g
}

// busiest returns the middle of the largest group of units, or else of graphics, that fits within a reach.
func (s *Source) busiest(reach float64) geo.LatLon {
	var points []geo.LatLon
	for _, u := range s.units {
		if u.at != nil {
			points = append(points, *u.at)
		}
	}
	if len(points) == 0 {
		for _, g := range s.graphics {
			points = append(points, g.points[0])
		}
	}
	const mostTrials = 64
	var middle geo.LatLon
	most := 0
	// Backwards, so that of equal groups the first in the file wins.
	for i := len(points) - 1; i >= 0; i -= len(points)/mostTrials + 1 {
		center := points[i]
		// Twice the reach finds a group that fits although this point is at its edge.
		for _, radius := range []float64{2 * reach, reach, reach} {
			g := site{chart: geo.NewMap(center)}
			var near geo.Line
			for _, at := range points {
				if g.away(at) <= radius {
					near = append(near, g.chart.Project(at))
				}
			}
			if len(near) == 0 {
				center = points[i]
				continue
			}
			if radius == reach && len(near) >= most {
				middle, most = center, len(near)
			}
			center = g.chart.Unproject(near.Bounds().Center())
		}
	}
	return middle
}

// fit marks the units that cannot be on the ground, and drops the graphics that cannot be on the map.
func (s *Source) fit(g site) {
	remoteness := func(at geo.LatLon) string {
		a, b := at.ECEF(0), g.chart.Origin().ECEF(0)
		text := fmt.Sprintf("%.5f, %.5f is %.0f km from the middle of the ground", at.Lat, at.Lon, math.Hypot(math.Hypot(a.X-b.X, a.Y-b.Y), a.Z-b.Z)/1000)
		if math.Abs(at.Lon) <= 90 && g.away(geo.LatLon{Lat: at.Lon, Lon: at.Lat}) <= g.reach {
			text += " (latitude and longitude seem swapped)"
		}
		return text
	}
	for _, u := range s.units {
		if u.at != nil {
			if u.remote = g.away(*u.at) > g.reach; u.remote {
				s.guessf("%s: %s, so it waits to be placed", u.name, remoteness(*u.at))
			}
			continue
		}
		if len(u.makeup) == 0 || u.domain == catalog.Air {
			continue
		}
		above, carried := u.parent, false
		for ; above != nil; above = above.parent {
			carried = carried || len(above.makeup) > 0 && above.domain != catalog.Air && above.domain != u.domain
			if above.at != nil {
				break
			}
		}
		if above != nil && !above.remote {
			if u.beached = carried; !carried && u.domain == catalog.Sea {
				u.at = above.at // laid out, it might be ashore
			}
		}
	}
	s.graphics = slices.DeleteFunc(s.graphics, func(figure *graphic) bool {
		i := slices.IndexFunc(figure.points, func(at geo.LatLon) bool {
			p := g.chart.Project(at)
			return math.Hypot(p.X, p.Y) > mapReach
		})
		if i >= 0 {
			s.dropf("%s: %s, which is off the map", figure.name, remoteness(figure.points[i]))
		}
		return i >= 0
	})
	s.Graphics = len(s.graphics)
}

// bound gives elastic ground a size, if graphics would stretch it further than it can go.
func (s *Source) bound(e *tree.Editor, g site) {
	outlying := slices.ContainsFunc(s.graphics, func(figure *graphic) bool {
		return slices.ContainsFunc(figure.points, func(at geo.LatLon) bool { return g.away(at) > g.reach })
	})
	if g.elastic && outlying {
		const margin = 10e3 // metres
		e.Set(generated.Key("center"), tree.Text(g.chart.Origin().String()))
		e.Set(generated.Key("size"), tree.Text(fmt.Sprintf("%.0fkm", 2*(g.reach+margin)/1000)))
	}
}

// flood gives ships on a bare plain some water to lie in, clear of the units on land.
func (s *Source) flood(e *tree.Editor, g site) {
	const prefix, widest, narrowest = "Sea round ", 300.0, 40.0 // metres from the ship
	if !strings.EqualFold(e.At(generated.Key("flat")).String(), "true") {
		return
	}
	var ships []*unit
	var ashore []r2.Vec
	for _, u := range s.units {
		if u.at == nil || u.remote || len(u.makeup) == 0 {
			continue
		}
		switch u.domain {
		case catalog.Sea:
			ships = append(ships, u)
		case catalog.Land:
			ashore = append(ashore, g.chart.Project(*u.at))
		}
	}
	pools := names{}
	for _, u := range ships {
		at, half := g.chart.Project(*u.at), widest
		for _, other := range ashore {
			half = max(min(half, geo.Distance(at, other)/2), narrowest)
		}
		var corners []geo.LatLon
		half = math.Round(half)
		for _, corner := range r2.NewBox(-half, -half, half, half).Vertices() {
			corners = append(corners, geo.NewMap(*u.at).Unproject(corner))
		}
		name := pools.claim(prefix+u.name, new(Report))
		path, outline := edit.Features.Named(name, 0), edit.Outline(scenario.Area, corners)
		if e.At(path) != nil {
			e.Set(path.Key("area"), outline)
		} else {
			e.Append(edit.Features, tree.Map(text("name", name), text("kind", "sea"), tree.Pair{Key: "area", Value: outline}))
		}
	}
	if len(ships) > 0 {
		s.guessf("the ground is a bare plain, so a patch of sea is drawn round each ship (%d)", len(ships))
	}
}
