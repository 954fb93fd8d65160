package cgf

import (
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/terrain/route"
)

// drive is how one entity is getting along.
type drive struct {
	_         struct{} `cbor:",toarray"`
	Mode      driveMode
	Crowded   bool     // another entity is close enough to hit before the next steering
	Tight     bool     // it cannot see its way as far ahead as it would like
	Waiting   bool     // it has stopped for the rest of its unit to close up
	Settle    Posture  // to take on stopping
	Blocker   EntityID // who is holding it up
	Right     uint32   // its right of way; 0 for none
	Toward    r2.Vec   // the way that it means to go
	Rank      uint32   // its station in the formation
	Forward   r2.Vec   // the unit vector of its heading
	Speed     float64  // metres a second; below 0 in reverse
	Want      geo.Angle
	WantSpeed float64
	Limit     float64 // the speed that the ground under it allows
	Fuel      float64 // metres left

	Aim      r2.Vec  // the point that it is steering for
	Along    float64 // how far along the unit's track that point is
	Progress float64 // how far along the track it is itself
	Narrow   float64 // how far along the track it must keep to the middle
	Probed   float64 // how far along the track its own lane has been tried

	Spot        r2.Vec // where it is going, or where its detour joins the track
	Detour      *track
	DetourAlong float64
	Awaiting    bool  // it has asked for a detour
	Detours     uint8 // that it has asked for without getting back on the track

	Held     uint16   // steerings for which it has been held up
	RightFor uint8    // steerings for which its right of way lasts
	Yielding uint8    // steerings for which it will make way
	AwayLeft bool     // to the left of the claimant's course
	Away     r2.Vec   // that course
	Bumped   EntityID // whom it has touched since the last steering
	Shoving  uint8    // steerings for which it will push past hulks

	Altitude float64 // aircraft: metres above the ground to fly at
}

type driveMode uint8

const (
	halted   driveMode = iota
	marching           // along the unit's track
	going              // to its Spot
)

const (
	// steerPeriod is how often an entity chooses its heading and speed. It moves every tick.
	steerPeriod = 500 * time.Millisecond
	// keepRight is the metres by which vehicles keep right of the middle of a road, so that two can pass.
	keepRight  = 2.1
	maxDetours = 4
)

// halt has the entity brake to a stop. An aeroplane circles instead.
func (a actor) halt() {
	d := a.drive
	*d = drive{
		Forward: d.Forward, Speed: d.Speed, Want: a.Attitude.Heading, Limit: d.Limit, Fuel: d.Fuel, Altitude: d.Altitude,
		Aim: a.flat(), Crowded: d.Speed != 0, // nobody looks out while it brakes
	}
}

// move takes every member through one tick.
func (t *turn) move() {
	if (t.Tick()+Tick(t.u.ID))%t.ticks(steerPeriod) == 0 {
		t.steer()
	}
	for _, a := range t.members {
		if a.kind.domain == catalog.Air {
			t.fly(a)
		} else {
			t.roll(a)
		}
	}
}

// steer keeps the formation: whoever is furthest behind its station goes at the ordered speed, and the others ease off.
func (t *turn) steer() {
	if len(t.members) == 0 {
		return
	}
	m := &t.u.March
	var sum r2.Vec
	last, lastBehind := math.Inf(1), 0.0
	for _, a := range t.members {
		sum = r2.Add(sum, a.flat())
		if a.drive.Mode != halted && !a.mobile() {
			a.halt()
		}
		if d := a.drive; d.Mode == halted && d.Yielding > 0 {
			if d.Yielding--; d.Yielding == 0 {
				t.stop(a) // it has stepped aside
			}
		}
		if a.drive.Mode == marching && a.drive.Blocker == 0 {
			if behind := t.station(a).Y; a.drive.Progress+behind < last {
				last, lastBehind = a.drive.Progress+behind, behind
			}
		}
	}
	t.u.Center = r2.Scale(1/float64(len(t.members)), sum)
	if m.Status != travelling {
		return
	}

	left, busy := 0.0, false
	for _, a := range t.members {
		switch d := a.drive; d.Mode {
		case marching:
			station := t.station(a)
			ahead := d.Progress + station.Y - last - 0.1*t.u.Spacing - 0.2*math.Abs(station.Y-lastBehind)
			window := max(t.u.Spacing, 3*m.Speed)
			share := clamp(1-ahead/window, 0.2, 1)
			if a.kind.Motion == catalog.FixedWing {
				share = max(share, 0.8)
			} else if d.Waiting = ahead > 4*window && d.Right == 0; d.Waiting {
				share = 0
			}
			t.keepStation(a, station, m.Speed*share)
			m.Front = max(m.Front, d.Progress)
			left += m.Track.length() - d.Progress
		case going:
			left += t.goToSpot(a, m.Speed)
		}
		busy = busy || a.drive.Mode != halted
	}
	t.noteProgress(left, busy)
}

func (t *turn) noteProgress(left float64, busy bool) {
	m := &t.u.March
	switch {
	case !busy:
		m.Status = arrived
		if !slices.ContainsFunc(t.members, actor.mobile) {
			m.Status = immobile
		}
		t.wake(t.u)
	case left < m.Left-5:
		if m.Replans > 0 && m.Front > 500 {
			m.Replans = 0 // it is well past whatever held it up
		}
		m.Left, m.Advanced = left, t.now
	}
}

// station returns a member's place in the formation, which is its place in a column while its own lane is shut.
func (t *turn) station(a actor) r2.Vec {
	m, rank := &t.u.March, int(a.drive.Rank)
	station := m.Formation.station(rank, m.Count, t.u.Spacing)
	if a.drive.Along < a.drive.Narrow {
		return r2.Vec{Y: max(station.Y, float64(rank)*0.6*t.u.Spacing)}
	}
	return station
}

// lookAhead returns how far ahead an entity aims. Further is smoother; nearer cuts fewer corners.
func (a actor) lookAhead(tight bool) float64 {
	speed := math.Abs(a.drive.Speed)
	switch {
	case a.kind.Motion == catalog.FixedWing:
		return max(5*speed, 0.8*a.kind.turnRadius())
	case a.kind.domain == catalog.Sea:
		return max(2*speed/float64(a.kind.TurnRate), 2*a.kind.Length, 60) // the width of its turning circle
	case a.kind.domain != catalog.Land:
		return max(5*speed, a.kind.Length, 60)
	case tight:
		return 4 + 2*a.kind.radius + speed
	default:
		return 6 + 6*a.kind.radius + 2*speed
	}
}

// keepStation steers a member along the unit's track.
func (t *turn) keepStation(a actor, station r2.Vec, speed float64) {
	d, track := a.drive, t.u.March.Track
	end := track.length() - station.Y
	if d.Detour != nil || d.Awaiting {
		left := t.goToSpot(a, speed)
		d.Progress = d.Along - left
		return
	}

	here := a.flat()
	p, forward, onRoad := track.at(d.Along)
	if t.u.March.Mode == route.ByRoad && t.u.March.Formation == Column && d.Detours == 0 && geo.Distance(here, p) > 2*a.lookAhead(true)+30 {
		t.askForDetour(a, p) // so that it joins by road, not across the fields
		return
	}
	spread := math.Abs(station.X) > keepRight
	// An aeroplane or a ship cannot turn tightly enough to pass through every point; drawing level with it must do.
	loose := spread || a.kind.Motion == catalog.FixedWing || a.kind.domain == catalog.Sea
	gap := geo.Distance(here, d.Aim)
	if loose {
		gap = r2.Dot(r2.Sub(d.Aim, here), forward)
	}
	next := max(min(d.Along+max(a.lookAhead(onRoad && !spread)-gap, 0), end), d.Along)
	if spread && a.kind.domain != catalog.Air && !t.laneIsOpen(a, next, station.X) {
		station.X, spread = 0, false
	}
	if !spread && onRoad && !a.kind.soldier {
		station.X = keepRight
	}
	if !t.aim(a, track, &d.Along, next, station.X) {
		t.askForDetour(a, track.beside(min(d.Along+a.lookAhead(true), max(end, d.Along)), 0))
		return
	}
	d.Detours = 0
	gap = geo.Distance(here, d.Aim)
	if d.Progress = d.Along - gap; loose {
		d.Progress = d.Along - r2.Dot(r2.Sub(d.Aim, here), forward)
	}
	left := gap + max(end-d.Along, 0)
	if a.hasArrived(left) || d.Along > end+1 && d.Progress > end {
		t.stop(a)
		return
	}
	t.head(a, speed, left)
}

// laneIsOpen looks ahead along a member's own lane, far enough for it to close in on the track before a bridge, street or wood.
func (t *turn) laneIsOpen(a actor, along, right float64) bool {
	d, m := a.drive, &t.u.March
	warning := 1.2*math.Abs(right) + 10
	for d.Probed = max(d.Probed, along); d.Probed < min(along+warning, m.Track.length()); {
		stretch := max(30, 0.5*math.Abs(right))
		from, to := m.Track.beside(d.Probed, right), m.Track.beside(d.Probed+stretch, right)
		d.Probed += stretch
		if !t.open(a, from, to) || t.speedAt(a, to) < 0.6*min(m.Speed, t.speedAt(a, m.Track.beside(d.Probed, 0))) {
			d.Narrow = d.Probed + 20
			return false
		}
	}
	return true
}

func (t *turn) speedAt(a actor, p r2.Vec) float64 {
	return a.kind.Speed * a.kind.mobility.Pace(t.config.Terrain.Ground(p).Surface, 0)
}

// aim moves an entity's aiming point on along a track, as far towards next as it can drive straight. It reports false when
// the track cannot be reached.
func (t *turn) aim(a actor, track *track, along *float64, next, right float64) bool {
	d, here := a.drive, a.flat()
	try := func(at, right float64) bool {
		p := track.beside(at, right)
		if !t.open(a, here, p) {
			return false
		}
		*along, d.Aim = at, p
		return true
	}
	if d.Tight = false; try(next, right) {
		return true
	}
	if math.Abs(right) > keepRight {
		d.Narrow = max(d.Narrow, next+30)
	}
	if right != 0 && try(next, 0) {
		return true
	}
	// Something stands inside the bend, so go on to the corner itself.
	d.Tight = true
	if corner := track.Points[track.leg(*along)].Along; corner < next && try(corner, 0) {
		return true
	}
	if geo.Distance(here, d.Aim) > 1.5 && t.open(a, here, d.Aim) {
		return true
	}
	// It has swung wide, and must first get back to the track.
	for at, back := *along, 0.0; back <= 24; back += 3 {
		if geo.Distance(here, track.beside(at+2-back, 0)) > 0.7 && try(clamp(at+2-back, 0, next), 0) {
			return true
		}
	}
	return false
}

// open reports whether an entity can go straight between two points, as far as its side knows.
func (t *turn) open(a actor, from, to r2.Vec) bool {
	if a.kind.domain == catalog.Air {
		return true
	}
	return t.config.Terrain.Passable(a.kind.mobility, from, to) && (!t.u.March.NearObstacle || !t.crossesKnownObstacle(a, from, to))
}

// goToSpot steers a member to its Spot, straight or by a detour, and returns the metres left.
func (t *turn) goToSpot(a actor, speed float64) float64 {
	d, here := a.drive, a.flat()
	left := geo.Distance(here, d.Spot)
	switch {
	case d.Awaiting:
		return left
	case d.Detour != nil:
		next := min(d.DetourAlong+max(a.lookAhead(true)-geo.Distance(here, d.Aim), 0), d.Detour.length())
		if !t.aim(a, d.Detour, &d.DetourAlong, next, 0) {
			t.askForDetour(a, d.Spot)
			return left
		}
		left = geo.Distance(here, d.Aim) + d.Detour.length() - d.DetourAlong
	case t.open(a, here, d.Spot):
		d.Aim = d.Spot
	case !a.hasArrived(left):
		t.askForDetour(a, d.Spot)
		return left
	}
	switch {
	case d.Mode == marching && d.DetourAlong == d.Detour.length():
		d.Detour = nil // the track is in plain reach
		t.head(a, speed, math.Inf(1))
	case d.Mode == marching:
		t.head(a, speed, math.Inf(1))
	case a.hasArrived(left):
		t.stop(a)
	default:
		t.head(a, speed, left)
	}
	return left
}

// hasArrived reports whether an entity is at the end of its way, or as near as those in its way allow.
func (a actor) hasArrived(left float64) bool {
	speed := math.Abs(a.drive.Speed)
	switch {
	case a.kind.Motion == catalog.FixedWing:
		return left < max(4*speed, 200)
	case a.kind.domain != catalog.Land:
		return left < max(a.kind.Length/2, 15)
	default:
		return left < 1+a.kind.radius+speed*0.3 || a.drive.Held > 6 && left < 10+20*a.kind.radius
	}
}

func (t *turn) stop(a actor) {
	settle := a.drive.Settle
	a.halt()
	a.drive.Settle = settle
}

// head turns an entity towards its aiming point, at a speed from which it can stop in the metres left.
func (t *turn) head(a actor, speed, left float64) {
	d, k := a.drive, a.kind
	toward, distance := direction(a.flat(), d.Aim)
	if distance == 0 {
		toward = d.Forward
	}
	if k.Motion != catalog.FixedWing {
		speed = min(speed, math.Sqrt(k.Acceleration*left)+0.3)
	}
	if d.Tight {
		speed = min(speed, 2+distance/3)
	}
	if k.domain != catalog.Air {
		toward, speed = t.avoid(a, toward, speed, left)
	}
	backs := t.u.March.Reverse
	if d.Yielding > 0 {
		backs = r2.Dot(toward, d.Forward) < 0
	}
	if backs && k.Reverse > 0 {
		toward, speed = r2.Scale(-1, toward), -min(speed, k.Reverse)
	}
	d.WantSpeed = speed
	// Holding a course that is nearly right keeps dead reckoning right, and so saves traffic.
	if r2.Dot(toward, d.Forward) < 0.9998 || d.Want != a.Attitude.Heading {
		d.Want = geo.Bearing(toward)
	}
}

// askForDetour has a member wait for a route of its own to a spot. One that keeps needing them drops out of the march.
func (t *turn) askForDetour(a actor, spot r2.Vec) {
	d, here, ground := a.drive, a.flat(), t.config.Terrain
	// No route starts from a slope that it has strayed onto in a wide turn, so it first crawls off that.
	if !ground.Passable(a.kind.mobility, here, here) {
		if firm, ok := ground.NearestPassable(a.kind.mobility, here, 60); ok {
			d.Aim = firm
			t.head(a, 2, math.Inf(1))
			return
		}
	}
	if d.Detours++; d.Detours > maxDetours {
		t.leaveBehind(t.u, a, t.raise)
		return
	}
	d.Spot, d.Detour, d.Awaiting, d.WantSpeed, d.Crowded = spot, nil, true, 0, true
	request := route.Request{From: here, To: spot, Mobility: t.u.Mobility, Avoid: t.knownObstacles(t.u)}
	if t.u.March.Mode == route.ByRoad {
		request.Mode = route.ByRoad
	}
	t.out.jobs = append(t.out.jobs, routeJob{Unit: t.u.ID, Entity: a.ID, March: t.u.March.Number, Request: request})
}

func (w *World) receiveDetour(u *unit, a actor, found *track) {
	switch d := a.drive; {
	case !d.Awaiting:
	case found == nil:
		w.leaveBehind(u, a, w.raise)
	default:
		d.Awaiting, d.Detour, d.DetourAlong, d.Aim = false, found, 0, a.flat()
		if d.Mode == marching {
			d.Along = max(d.Along, u.March.Track.nearest(d.Spot, d.Along+a.lookAhead(false)))
		}
		u.March.Left = math.MaxFloat64
	}
}

// leaveBehind halts a member that cannot get where it should. The march fails if that leaves nobody on the way.
func (w *World) leaveBehind(u *unit, a actor, raise func(Event)) {
	wasMarching := a.drive.Mode == marching
	a.halt()
	if !wasMarching {
		return
	}
	if u.March.Count--; u.March.Count == 0 {
		u.March.Status = noRoute
		return
	}
	raise(Event{Kind: Alert, Unit: u.ID, Entity: a.ID, At: a.Position, Text: "straggler", Reason: w.info(a.ID).Name + " found no way to rejoin"})
}
