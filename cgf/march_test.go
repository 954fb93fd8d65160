package cgf_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/paulmach/orb"
	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/generate"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/terrain/route"
)

// riverWithBridge has a river along x = 0, and one road across it along y = 0.
var riverWithBridge = sync.OnceValue(func() cgf.Config {
	bridge := road(at(-40, 0), at(40, 0))
	bridge.Bridge = true
	return plainWith(6000,
		terrain.Feature{Kind: terrain.KindRiver, Width: 50, Geometry: lonLat(at(0, -4000), at(0, 4000))},
		road(at(-2900, 700), at(-2000, 700), at(-1500, 0), at(-40, 0)), bridge, road(at(40, 0), at(2900, 0)))
})

func TestVehicleAcceleratesAndKeepsTheOrderedSpeed(t *testing.T) {
	f := newField(t, plain())
	tank := f.add(blue, "M1A2", 1, at(0, 0))
	f.order(tank, cgf.Task{Kind: cgf.Move, Path: geo.Line{at(0, 1000)}, Speed: 6})
	f.until(time.Minute, func() bool { return f.View(tank).Speed() > 0 })
	f.run(1900 * time.Millisecond)
	near(t, "speed after 2 s", f.View(tank).Speed(), 2*f.equipment("M1A2").Acceleration, 0.01)
	f.finish(5*time.Minute, tank)
	near(t, "seconds for 1 km", f.Now().Seconds(), 1000.0/6+4, 3)
	f.run(3 * time.Second)
	near(t, "miss", geo.Distance(f.View(tank).Position(), at(0, 1000)), 0, 4)
	if v := f.members(tank)[0].Velocity; v != (r3.Vec{}) {
		t.Errorf("it has stopped with velocity %v", v)
	}
}

func TestVehicleFollowsTheGroundInHeightPitchAndRoll(t *testing.T) {
	source := must(generate.Country(generate.Options{Center: origin, Size: 3000, Flat: true}))
	g := &source.Grids[0]
	m := geo.NewMap(origin)
	for i := range g.Heights {
		p := m.Project(g.CRS.Unproject(r2.Add(g.Origin, at(float64(i%g.Cols)*g.Step.X, float64(i/g.Cols)*g.Step.Y))))
		g.Heights[i] = float32(500 + 0.2*p.Y)
	}
	slope := geo.Angle(math.Atan(0.2)).Degrees()
	for _, c := range []struct {
		to          r2.Vec
		pitch, roll float64
	}{{at(0, 500), slope, 0}, {at(500, 0), 0, slope}} {
		f := newField(t, configOn(source))
		tank := f.add(blue, "M1A2", 1, at(0, 0))
		f.order(tank, moveTo(c.to))
		f.run(40 * time.Second)
		e := f.members(tank)[0]
		near(t, "height", e.Position.Z, 500+0.2*e.Position.Y, 0.01)
		near(t, "pitch", e.Attitude.Pitch.Degrees(), c.pitch, 0.5)
		near(t, "roll", e.Attitude.Roll.Degrees(), c.roll, 0.5)
	}
}

func TestFormationsTakeTheirShape(t *testing.T) {
	const s, d = 50, 50 / math.Sqrt2
	for formation, want := range map[cgf.Formation][]r2.Vec{ // from west to east, then from the front
		cgf.Column:       {at(0, 0), at(0, -s), at(0, -2*s)},
		cgf.Line:         {at(-s, 0), at(0, 0), at(s, 0)},
		cgf.Wedge:        {at(-d, -d), at(0, 0), at(d, -d)},
		cgf.Vee:          {at(-d, 0), at(0, -d), at(d, 0)},
		cgf.EchelonLeft:  {at(-2*d, -2*d), at(-d, -d), at(0, 0)},
		cgf.EchelonRight: {at(0, 0), at(d, -d), at(2*d, -2*d)},
	} {
		f := newField(t, plain())
		platoon := f.add(blue, "M1A2", 3, at(0, -1500), facing(120))
		f.forbidCollisions()
		f.order(platoon, cgf.Task{Kind: cgf.Move, Path: geo.Line{at(0, 1500)}, Formation: formation})
		f.run(3 * time.Minute)
		center := f.View(platoon).Position()
		for _, station := range want {
			station = r2.Add(center, r2.Sub(station, geo.Area(want).Center()))
			if !slices.ContainsFunc(f.members(platoon), func(e *cgf.Entity) bool { return geo.Distance(geo.Flat(e.Position), station) < 20 }) {
				t.Errorf("%v: nobody is at %.0f", formation, r2.Sub(station, center))
			}
		}
		f.finish(5*time.Minute, platoon)
	}
}

func TestReverseKeepsTheFrontToTheEnemy(t *testing.T) {
	f := newField(t, plain())
	platoon := f.add(blue, "M1A2", 3, at(0, 0), in(cgf.Line))
	f.order(platoon, cgf.Task{Kind: cgf.Move, Path: geo.Line{at(0, -300)}, Reverse: true})
	f.watch = func() { near(t, "heading", f.View(platoon).Heading().Degrees(), 0, 30) }
	f.finish(2*time.Minute, platoon)
	near(t, "northing", f.View(platoon).Position().Y, -300, 10)
}

func TestConvoyStartsInColumnOnTheRoadAndMovesOffAtOnce(t *testing.T) {
	f := newField(t, riverWithBridge())
	convoy := f.add(blue, "M1083", 30, at(-1200, 6), facing(90))
	for _, e := range f.members(convoy) {
		if s := f.config.Terrain.Ground(geo.Flat(e.Position)).Surface; s != terrain.Road {
			t.Fatalf("truck %d starts on %v at %.0f", e.ID, s, e.Position)
		}
	}
	f.forbidCollisions()
	f.order(convoy, cgf.Task{Kind: cgf.Move, Path: geo.Line{at(2500, 0)}, Mode: route.ByRoad})
	f.run(20 * time.Second)
	for _, e := range f.members(convoy) {
		if speed := r3.Norm(e.Velocity); speed < 5 {
			t.Errorf("truck %d is doing %.1f m/s after 20 s", e.ID, speed)
		}
	}
	f.finish(7*time.Minute, convoy)
}

// rushBridge sends platoons from both banks over the one bridge, all at once.
func rushBridge(t *testing.T, seed uint64) *field {
	const platoons = 8
	f := newField(t, riverWithBridge())
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range platoons {
		side, y := float64(i%2*2-1), float64(i/2)*250-500+250*random.Float64()
		equipment := []string{"M1A2", "M1A2", "M1083", "M2A3"}[random.IntN(4)]
		unit := f.add(blue, equipment, 4, at(side*(400+200*random.Float64()), y), in(cgf.Formation(random.IntN(7))))
		f.order(unit, moveTo(at(-side*700, y)))
	}
	f.forbidCollisions()
	f.until(15*time.Minute, func() bool { return f.Tick()%50 == 0 && f.count(0, cgf.Done)+f.count(0, cgf.Failed) == platoons })
	if f.count(0, cgf.Done) != platoons || f.count(0, cgf.Alert) != 0 {
		t.Errorf("seed %d: %d done, %d alerts", seed, f.count(0, cgf.Done), f.count(0, cgf.Alert))
	}
	return f
}

func TestPlatoonsQueueAtABridgeFromBothSides(t *testing.T) {
	t.Parallel()
	for seed := range uint64(8) {
		f := rushBridge(t, seed)
		for _, spec := range f.setup.Units {
			for _, e := range f.members(spec.ID) {
				if e.Position.X*spec.At.X > 0 {
					t.Errorf("seed %d: entity %d never crossed", seed, e.ID)
				}
			}
		}
	}
}

func TestConvoyGoesRoundAGapInTheRoad(t *testing.T) {
	f := newField(t, plainWith(4000, road(at(-1500, 0), at(-100, 0)), road(at(100, 0), at(1500, 0)), patch(terrain.KindLake, box(-80, -150, 80, 150))))
	convoy := f.add(blue, "M1083", 8, at(-800, 0), facing(90))
	f.forbidCollisions()
	f.order(convoy, cgf.Task{Kind: cgf.Move, Path: geo.Line{at(1200, 0)}, Mode: route.ByRoad})
	f.finish(10*time.Minute, convoy)
}

func TestMoveFailsAtOnceWhereThereIsNoRoute(t *testing.T) {
	f := newField(t, plainWith(4000, terrain.Feature{Kind: terrain.KindRiver, Width: 50, Geometry: lonLat(at(0, -4000), at(0, 4000))}))
	tanks := f.add(blue, "M1A2", 4, at(-800, 0))
	swimmers := f.add(blue, "BMP-2", 3, at(-800, 500))
	f.order(tanks, moveTo(at(800, 0)))
	f.order(swimmers, moveTo(at(800, 500)))
	f.failure(time.Second, tanks, "no route")
	f.finish(10*time.Minute, swimmers)
}

func TestWreckOnABridgeIsPushedPast(t *testing.T) {
	f := newField(t, riverWithBridge())
	convoy := f.add(blue, "M1083", 5, at(-300, 0), facing(90))
	f.do(cgf.Inflict{Unit: f.add(blue, "M1A2", 1, at(0, 0)), Damage: cgf.Destroyed})
	f.order(convoy, cgf.Task{Kind: cgf.Move, Path: geo.Line{at(600, 0)}, Mode: route.ByRoad})
	f.finish(6*time.Minute, convoy)
	near(t, "easting", f.View(convoy).Position().X, 520, 30)
}

func TestBlockedUnitReplansThenGivesUpWithAReason(t *testing.T) {
	f := newField(t, with(riverWithBridge(), `equipment: [{name: roadblock, like: M1A2, width: 12 m}]`))
	convoy := f.add(blue, "M1083", 3, at(-300, 0), facing(90))
	f.add(blue, "roadblock", 1, at(0, 0))
	f.forbidCollisions()
	f.order(convoy, moveTo(at(600, 0)))
	f.failure(5*time.Minute, convoy, "blocked")
	if f.count(convoy, cgf.Alert) != 1 || f.Stats().Routes < 2 {
		t.Errorf("%d alerts after %d routes", f.count(convoy, cgf.Alert), f.Stats().Routes)
	}
}

func TestCompanyOrderMovesItsPlatoonsAbreast(t *testing.T) {
	f := newField(t, plain())
	company := f.add(blue, "", 0, at(0, 0))
	left, right := f.add(blue, "M1A2", 3, at(-300, 0), under(company)), f.add(blue, "M2A3", 3, at(300, 0), under(company))
	f.order(company, moveTo(at(0, 1000)))
	f.finish(5*time.Minute, company)
	near(t, "left's miss", geo.Distance(f.View(left).Position(), at(-300, 1000)), 0, 50)
	near(t, "right's miss", geo.Distance(f.View(right).Position(), at(300, 1000)), 0, 50)
}

func TestAeroplaneTurnsByItsBankAndClimbsWithinItsLimit(t *testing.T) {
	f := newField(t, plain())
	pair := f.add(blue, "F-16C", 2, at(0, 0), func(s *cgf.UnitSpec) { s.Altitude = new(500.0) })
	kind := f.equipment("F-16C")
	var steepest float64
	f.watch = func() {
		e := f.members(pair)[0]
		speed := math.Hypot(e.Velocity.X, e.Velocity.Y)
		steepest = max(steepest, math.Abs(e.Attitude.Roll.Degrees()))
		if speed < kind.Stall || e.Velocity.Z > kind.Climb+1e-6 {
			t.Fatalf("speed %.0f, climb %.0f", speed, e.Velocity.Z)
		}
		near(t, "rate of turn", float64(e.TurnRate), 9.81*math.Tan(float64(e.Attitude.Roll))/speed, 0.002)
	}
	f.order(pair, cgf.Task{Kind: cgf.Move, Path: geo.Line{at(0, -30000)}, Altitude: new(4000.0)})
	f.finish(6*time.Minute, pair)
	near(t, "steepest bank", steepest, kind.Bank.Degrees(), 0.1)
	near(t, "altitude", f.members(pair)[0].Position.Z, 4000, 20)
	f.run(10 * time.Minute)
	near(t, "distance while idle", geo.Distance(f.View(pair).Position(), at(0, -30000)), 0, 12000)
}

func TestOrbitKeepsItsRadiusForItsTime(t *testing.T) {
	for equipment, radius := range map[string]float64{"MQ-9A": 3000, "AH-64D": 1000, "Su-27": 10000} {
		f := newField(t, plain())
		aircraft := f.add(blue, equipment, 1, at(0, 0))
		f.order(aircraft, cgf.Task{Kind: cgf.Orbit, Path: geo.Line{at(1000, 0)}, Radius: radius, Duration: 15 * time.Minute})
		f.run(4 * time.Minute)
		f.watch = func() {
			if d := geo.Distance(f.View(aircraft).Position(), at(1000, 0)); math.Abs(d-radius) > 0.15*radius {
				t.Fatalf("%s is %.0f m out at %v", equipment, d, f.Now())
			}
		}
		f.finish(12*time.Minute, aircraft)
		near(t, "seconds", f.Now().Seconds(), 900, 1.5)
	}
}

func TestShipsSailRoundAnIsland(t *testing.T) {
	sea := patch(terrain.KindSea, box(-9000, -9000, 9000, 9000))
	sea.Geometry = append(sea.Geometry.(orb.Polygon), patch(terrain.KindSea, box(-1000, -1000, 1000, 1000)).Geometry.(orb.Polygon)[0])
	f := newField(t, plainWith(16000, sea))
	ships := f.add(blue, "DDG-51", 2, at(-4000, 0), facing(90))
	f.forbidCollisions()
	f.order(ships, moveTo(at(5000, 0)))
	f.finish(40*time.Minute, ships)
}

func TestLeadingShipTurnsStraightForItsNextPoint(t *testing.T) {
	f := newField(t, plainWith(12000, patch(terrain.KindSea, box(-6000, -6000, 6000, 6000))))
	ships := f.add(blue, "DDG-51", 3, at(0, 0), in(cgf.Column))
	f.order(ships, moveTo(at(4000, 2000)))
	f.watch = func() {
		if p := f.members(ships)[0].Position; p.Y < -1 {
			t.Fatalf("at %v the leader has doubled back to %.0f", f.Now(), p)
		}
	}
	f.finish(20*time.Minute, ships)
}

func TestShipsGoAboutWithoutCircling(t *testing.T) {
	f := newField(t, plainWith(16000, patch(terrain.KindSea, box(-8000, -8000, 8000, 8000))))
	ships := f.add(blue, "DDG-51", 3, at(0, 0), in(cgf.Wedge))
	f.order(ships, cgf.Task{Kind: cgf.Move, Path: geo.Line{at(500, -6000)}, Formation: cgf.Column, Speed: 15})
	var turned [3]float64
	f.watch = func() {
		for i, e := range f.members(ships) {
			turned[i] += math.Abs(e.TurnRate.Degrees()) * f.TickLength().Seconds()
		}
	}
	f.finish(20*time.Minute, ships)
	// Half a turn to go about, and less than another to fall into line.
	if slices.Max(turned[:]) > 360 {
		t.Errorf("they turned through %.0f degrees", turned)
	}
}
