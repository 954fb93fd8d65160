package cgf

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

// deploy puts units on the map. Passengers go last, so that their carriers are there.
func (w *World) deploy(units []*unit) {
	others := w.crowd(nil)
	for _, u := range units {
		u.OnMap, u.Eliminated = true, false
		if u.External {
			continue
		}
		for _, id := range u.Members {
			a := w.addEntity(Entity{ID: id, Unit: u.ID, Type: w.info(id).Type, Force: u.Force})
			refill(a, 1-u.Spent)
			if !u.Unlimited {
				a.drive.Fuel *= 1 - u.Burnt
			}
			a.gunner.Stock = int32(a.kind.Supplies)
			a.assume(u.Posture)
		}
		w.setDown(u, u.Center, u.Heading, others)
	}
	for _, u := range units {
		riding := u.Riding
		u.Riding = false
		if carrier, err := w.findUnit(u.Carrier); err == nil && riding && u.simulated() && carrier.simulated() {
			w.board(u, carrier)
		}
	}
	w.carryPassengers()
}

// setDown puts a unit's members on their stations at once.
func (w *World) setDown(u *unit, at r2.Vec, heading geo.Angle, others crowd) {
	u.Center, u.Heading = at, heading
	var road geo.Line
	if u.Formation == Column && u.Domain == catalog.Land && len(u.Members) > 1 {
		road = w.traceRoad(at, heading+math.Pi, float64(len(u.Members))*u.Spacing)
	}
	forward := heading.Direction()
	rank, leader := 0, at
	for a := range w.present(u) {
		if a.Mounted {
			continue
		}
		offset := u.Formation.station(rank, len(u.Members), u.Spacing)
		p, facing := r2.Add(at, r2.Sub(r2.Scale(offset.X, rightOf(forward)), r2.Scale(offset.Y, forward))), heading
		if len(road) > 1 && offset.Y+roadStep <= road.Length() {
			p = road.Along(offset.Y)
			facing = geo.Bearing(r2.Sub(p, road.Along(offset.Y+roadStep)))
		}
		if a.kind.domain != catalog.Air {
			p = w.freeSpot(a, p, leader, others)
		}
		if rank++; rank == 1 {
			leader = p
		}
		w.put(a, p, facing)
		if a.kind.domain == catalog.Air {
			a.takeOff(u.Altitude)
		}
	}
}

// put stands an entity at a place, at rest.
func (w *World) put(a actor, p r2.Vec, heading geo.Angle) {
	*a.drive = drive{Fuel: a.drive.Fuel, Want: heading.Wrap(), Forward: heading.Direction(), Aim: p}
	a.Attitude, a.Velocity, a.TurnRate = geo.Attitude{Heading: heading.Wrap()}, r3.Vec{}, 0
	a.Position.Z = math.Inf(1) // so that at a bridge it stands on the deck
	ground := w.groundFor(a, p)
	a.Position = geo.Raised(p, ground.Height)
	a.settle(ground, 1)
}

// crowd holds where entities stand, by squares of the map, for placing more among them.
type crowd map[[2]int32][]r2.Vec

// crowdSquare is the metres on a square's side, and the most that set-down entities are kept apart.
const crowdSquare = 16

func squareOf(p r2.Vec) [2]int32 {
	return [2]int32{int32(math.Floor(p.X / crowdSquare)), int32(math.Floor(p.Y / crowdSquare))}
}

func (c crowd) add(p r2.Vec) { c[squareOf(p)] = append(c[squareOf(p)], p) }

func (c crowd) near(p r2.Vec, apart float64) bool {
	low, high := squareOf(r2.Sub(p, r2.Vec{X: apart, Y: apart})), squareOf(r2.Add(p, r2.Vec{X: apart, Y: apart}))
	for x := low[0]; x <= high[0]; x++ {
		for y := low[1]; y <= high[1]; y++ {
			if slices.ContainsFunc(c[[2]int32{x, y}], func(q r2.Vec) bool { return geo.Distance(p, q) < apart }) {
				return true
			}
		}
	}
	return false
}

// crowd returns everything that stands on the surface, but for the units about to be moved.
func (w *World) crowd(leaving map[UnitID]bool) crowd {
	c := crowd{}
	for i := range w.state.Frame.Entities {
		if e := &w.state.Frame.Entities[i]; !e.Mounted && !leaving[e.Unit] && w.kinds[e.Type].domain != catalog.Air {
			c.add(geo.Flat(e.Position))
		}
	}
	return c
}

// freeSpot takes a place near p that the entity can stand on, apart from the crowd, and not cut off from its leader's.
func (w *World) freeSpot(a actor, p, leader r2.Vec, others crowd) r2.Vec {
	ground, mobility := w.config.Terrain, a.kind.mobility
	apart := clamp(a.kind.Length+0.5, 2.5, crowdSquare)
	joined := func(q r2.Vec) bool {
		return p == leader || ground.Passable(mobility, leader, q) || w.config.Planner.Reachable(mobility, leader, q)
	}
	// A spiral that covers the ground evenly, first round the station and then round the leader.
	const goldenAngle, tries = 2.39996, 400
	for _, center := range [...]r2.Vec{p, leader} {
		for i := range tries {
			q := r2.Add(center, r2.Scale(apart*math.Sqrt(float64(i)), geo.Angle(goldenAngle*float64(i)).Direction()))
			if !others.near(q, apart) && ground.Passable(mobility, q, q) && joined(q) {
				others.add(q)
				return q
			}
		}
	}
	return p
}

// roadStep is how far apart, in metres, traceRoad feels for the road.
const roadStep = 8

// traceRoad follows the road at a place for so many metres, starting as near to a heading as it can. It returns nil off a road.
func (w *World) traceRoad(at r2.Vec, heading geo.Angle, length float64) geo.Line {
	onRoad := func(p r2.Vec) bool {
		s := w.config.Terrain.Ground(p).Surface
		return s == terrain.Road || s == terrain.Trail || s == terrain.Bridge
	}
	// run says how far the road goes on in a straight line.
	run := func(p r2.Vec, heading geo.Angle) (metres float64) {
		for direction := heading.Direction(); metres < 5*roadStep && onRoad(r2.Add(p, r2.Scale(metres+2, direction))); {
			metres += 2
		}
		return metres
	}
	// turn returns the heading, within a limit, that keeps longest to the road.
	turn := func(p r2.Vec, heading, limit geo.Angle) (best geo.Angle, longest float64) {
		for off := geo.Angle(0); off <= limit; off += 5 * geo.Degree {
			for _, h := range [2]geo.Angle{heading + off, heading - off} {
				if metres := run(p, h); metres > longest {
					best, longest = h, metres
				}
			}
		}
		return best, longest
	}

	// A position read off a map is seldom exactly on the road that is meant.
	start, found := at, onRoad(at)
	for i := 0; !found && i < 5*12; i++ {
		start = r2.Add(at, r2.Scale(float64(4*(1+i/12)), geo.Angle(float64(i)*math.Pi/6).Direction()))
		found = onRoad(start)
	}
	if !found {
		return nil
	}
	line := geo.Line{start}
	for limit := 90 * geo.Degree; float64(len(line)-1)*roadStep < length; limit = 70 * geo.Degree {
		p := line[len(line)-1]
		var metres float64
		if heading, metres = turn(p, heading, limit); metres < roadStep {
			break
		}
		line = append(line, r2.Add(p, r2.Scale(roadStep, heading.Direction())))
	}
	return line
}

// withdraw takes a unit off the map. Its passengers get out first.
func (w *World) withdraw(u *unit) {
	if !u.simulated() {
		return
	}
	w.unloadAll(u)
	w.dropTasks(u)
	u.Center = w.position(u)
	for _, id := range u.Members {
		w.removeEntity(id)
	}
	u.OnMap, u.Riding, u.Contacts, u.Fight = false, false, nil, fight{ROE: u.Fight.ROE}
}

// postures holds what each posture leaves of an entity: of its height, of the range at which it is seen, and of it as a target.
var postures = [...]struct{ height, signature, target float64 }{
	Upright:  {1, 1, 1},
	Kneeling: {0.7, 0.8, 0.6},
	Prone:    {0.4, 0.55, 0.3},
	HullDown: {1, 0.65, 0.35},
	DugIn:    {0.9, 0.55, 0.2},
}

// assume takes the nearest posture that the entity is capable of.
func (a actor) assume(p Posture) {
	switch {
	case a.kind.domain != catalog.Land:
		p = Upright
	case a.kind.soldier && p == HullDown:
		p = Prone
	case !a.kind.soldier && (p == Kneeling || p == Prone):
		p = Upright
	}
	a.Posture = p
}
