package cgf_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/terrain/geo"
)

// duellists returns equipment A and B that see and aim at once, and whose every shot hits, with the kill probabilities given.
func duellists(reload string, killA, killB float64) cgf.Config {
	return with(plain(), fmt.Sprintf(`
weapons:
  - {name: gun A, dis: 2.2.0.2.0.0.0, range: 3 km, speed: 100000 m/s, aim: 0s, reload: %s, kill: {heavy: %g%%}}
  - {name: gun B, like: gun A, kill: {heavy: %g%%}}
equipment:
  - {name: A, like: M1A2, front: 100%%, partial: 0%%, traverse: 0 deg/s, weapons: [{weapon: gun A, rounds: 10}],
     sensors: [{band: visual, range: 20 km, sector: 360 deg}]}
  - {name: B, like: A, weapons: [{weapon: gun B, rounds: 10}]}
`, reload, 100*killA, 100*killB))
}

// battle is A against B, to the last.
type battle struct {
	config    cgf.Config
	a, b      int
	step      time.Duration
	swapSides bool
	reorder   bool // B is listed first
}

func (b battle) fight(t *testing.T, seed int) (aliveA, aliveB int) {
	f := newField(t, b.config)
	f.setup.Seed, f.setup.Step = uint64(seed), cmp.Or(b.step, f.setup.Step)
	sideA, sideB := blue, red
	if b.swapSides {
		sideA, sideB = red, blue
	}
	drilled := func(s *cgf.UnitSpec) { s.Formation, s.Spacing, s.Steadfast, s.Unlimited = cgf.Line, 10, true, true }
	var unitA, unitB cgf.UnitID
	if b.reorder {
		unitB = f.add(sideB, "B", b.b, at(0, 300), drilled, holdFire)
	}
	unitA = f.add(sideA, "A", b.a, at(0, -300), drilled, holdFire)
	if !b.reorder {
		unitB = f.add(sideB, "B", b.b, at(0, 300), drilled, holdFire)
	}
	f.run(2 * time.Second) // one look each
	f.do(cgf.SetROE{Unit: unitA, ROE: cgf.WeaponsFree}, cgf.SetROE{Unit: unitB, ROE: cgf.WeaponsFree})
	if !f.until(time.Hour, func() bool {
		over := f.count(0, cgf.Eliminated) > 0
		f.events = f.events[:0]
		return over
	}) {
		t.Fatal("nobody won")
	}
	return f.alive(unitA), f.alive(unitB)
}

func (b battle) wins(t *testing.T, trials int) (winsA, winsB int) {
	for seed := range trials {
		switch aliveA, aliveB := b.fight(t, seed); {
		case aliveA > 0:
			winsA++
		case aliveB > 0:
			winsB++
		}
	}
	return winsA, winsB
}

// Small kill probabilities in quick succession stand in for an exponential time to kill.
func TestAimedFireFollowsTheSquareLaw(t *testing.T) {
	if testing.Short() {
		t.Skip("many battles on one goroutine")
	}
	t.Parallel()
	b := battle{config: duellists("200ms", 0.01, 0.01), a: 100, b: 60}
	var survivors []float64
	for seed := range 40 {
		alive, _ := b.fight(t, seed)
		survivors = append(survivors, float64(alive))
	}
	mean, deviation := stat.MeanStdDev(survivors, nil)
	near(t, "mean survivors", mean, 79.5, 3.3*stat.StdErr(deviation, float64(len(survivors))))
}

func TestLargerSideWinsAsOftenAsTheMarkovModelSays(t *testing.T) {
	if testing.Short() {
		t.Skip("many battles on one goroutine")
	}
	config := duellists("100ms", 0.01, 0.01)
	for _, c := range []struct {
		a, b, trials int
		p            float64
	}{{2, 1, 600, 0.8333}, {12, 10, 200, 0.7686}, {15, 10, 200, 0.9584}} {
		t.Run(fmt.Sprint(c.a, " against ", c.b), func(t *testing.T) {
			t.Parallel()
			wins, _ := battle{config: config, a: c.a, b: c.b}.wins(t, c.trials)
			nearShare(t, "wins", wins, c.trials, c.p)
		})
	}
}

func TestSimultaneousVolleysFavourNobodyByOrder(t *testing.T) {
	const trials = 1000
	config := duellists("500ms", 0.6, 0.4)
	for name, b := range map[string]battle{
		"as listed": {}, "sides swapped": {swapSides: true}, "reordered": {reorder: true}, "tick halved": {step: 50 * time.Millisecond},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b.config, b.a, b.b = config, 1, 1
			winsA, winsB := b.wins(t, trials)
			nearShare(t, "A's wins", winsA, trials, 0.4737)
			nearShare(t, "B's wins", winsB, trials, 0.2105)
			nearShare(t, "deaths of both", trials-winsA-winsB, trials, 0.3158)
		})
	}
}

func TestDuelGoesByKillRates(t *testing.T) {
	if testing.Short() {
		t.Skip("many battles on one goroutine")
	}
	const trials = 600
	config := duellists("100ms", 0.02, 0.01)
	for name, b := range map[string]battle{
		"as listed": {}, "swapped and reordered": {swapSides: true, reorder: true}, "tick halved": {step: 50 * time.Millisecond},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b.config, b.a, b.b = config, 1, 1
			wins, _ := b.wins(t, trials)
			nearShare(t, "A's wins", wins, trials, 0.02/(0.02+0.01))
		})
	}
}

func TestHitsFollowTheCircularNormalFormula(t *testing.T) {
	config := with(plain(), `
weapons:
  - {name: gun, dis: 2.2.0.2.0.0.0, range: 3 km, speed: 1000 m/s, aim: 0s, reload: 100ms, dispersion: 2 mrad, kill: {heavy: 50%}}
equipment:
  - {name: shooter, like: M1A2, weapons: [{weapon: gun, rounds: 2000}]}`)
	for posture, shown := range map[cgf.Posture]float64{cgf.Upright: 1, cgf.HullDown: 0.35} {
		f := newField(t, config)
		f.add(blue, "shooter", 1, at(0, 0))
		f.add(red, "T-72B", 1, at(0, 1000), facing(180), holdFire, invulnerable, func(s *cgf.UnitSpec) { s.Posture = posture })
		f.run(5 * time.Minute)
		hits := 0
		for _, e := range f.events {
			if e.Kind == cgf.Detonated && e.Result == cgf.Hit {
				hits++
			}
		}
		target := f.equipment("T-72B")
		const sigma = 2 // metres, at 1,000
		nearShare(t, "hits when "+posture.String(), hits, f.count(0, cgf.Detonated), 1-math.Exp(-shown*target.Width*target.Height/(2*math.Pi*sigma*sigma)))
	}
}

func TestTurretTraversesAndRoundTakesTimeToArrive(t *testing.T) {
	f := newField(t, plain())
	tank := f.add(blue, "M1A2", 1, at(0, 0))
	f.add(red, "T-72B", 1, at(1550, 0), holdFire, invulnerable)
	fired := f.await(5*time.Minute, tank, cgf.Fired)
	near(t, "turret", f.members(tank)[0].Turret.Degrees(), 90, 0.5)
	landed := f.await(time.Minute, tank, cgf.Detonated)
	speed := f.config.Catalog.Weapons[fired.Weapon].Speed
	near(t, "seconds of flight", float64(landed.Tick-fired.Tick)/10, 1550/speed, 0.11)
	if landed.Shot != fired.Shot {
		t.Errorf("shot %d landed as %d", fired.Shot, landed.Shot)
	}
}

func TestRulesOfEngagementDecideWhoFires(t *testing.T) {
	f := newField(t, plain())
	holding := f.add(blue, "M1A2", 1, at(0, 0), holdFire, invulnerable)
	returning := f.add(red, "T-72B", 1, at(0, 1000), facing(180), invulnerable, func(s *cgf.UnitSpec) { s.ROE = cgf.ReturnFire })
	f.run(2 * time.Minute)
	if n := f.count(0, cgf.Fired); n != 0 {
		t.Fatalf("%d shots before anyone was free to fire", n)
	}
	if !slices.ContainsFunc(f.events, func(e cgf.Event) bool { return e.Unit == holding && e.Reason == "its weapons are held" }) {
		t.Error("the unit did not say why it held its fire")
	}
	f.do(cgf.SetROE{Unit: holding, ROE: cgf.WeaponsFree})
	f.await(time.Minute, returning, cgf.FiredOn)
	if e := f.await(time.Minute, returning, cgf.Fired); !strings.Contains(e.Reason, "fired on") {
		t.Errorf("it fired because %q", e.Reason)
	}
}

func TestFireIsSpreadOverTargets(t *testing.T) {
	f := newField(t, plain())
	platoon := f.add(blue, "M1A2", 4, at(0, 0), in(cgf.Line), holdFire)
	f.add(red, "T-72B", 4, at(0, 900), in(cgf.Line), holdFire, invulnerable)
	f.run(20 * time.Second)
	f.do(cgf.SetROE{Unit: platoon, ROE: cgf.WeaponsFree})
	f.run(6 * time.Second)
	targets := map[cgf.EntityID]bool{}
	for _, e := range f.events {
		if e.Kind == cgf.Fired {
			targets[e.Target] = true
		}
	}
	if len(targets) != 4 {
		t.Errorf("the first volley went to %d targets of 4", len(targets))
	}
}

func TestDifficultyHoldsFireAndAimsToMiss(t *testing.T) {
	f := newField(t, plain())
	tank := f.add(red, "T-72B", 1, at(0, 0), func(s *cgf.UnitSpec) { s.Difficulty = cgf.Difficulty{OpeningRange: 500, AimToMiss: true} })
	trainee := f.add(blue, "M1A2", 1, at(0, 800), holdFire)
	if f.run(time.Minute); f.count(tank, cgf.Fired) != 0 {
		t.Fatal("it fired beyond its opening range")
	}
	f.do(cgf.SetDifficulty{Unit: tank, OpeningRange: new(1000.0)})
	if f.run(3 * time.Minute); f.count(tank, cgf.Fired) < 10 || f.count(trainee, cgf.Damaged) != 0 {
		t.Errorf("%d shots aimed to miss did harm %d times", f.count(tank, cgf.Fired), f.count(trainee, cgf.Damaged))
	}
}

func TestPartialKillsStopOnlyWhatTheyHit(t *testing.T) {
	f := newField(t, plain())
	lame := f.add(blue, "M1A2", 1, at(0, 0))
	disarmed := f.add(blue, "M1A2", 1, at(100, 0))
	f.add(red, "T-72B", 1, at(0, 1000), holdFire, invulnerable)
	f.do(cgf.Inflict{Unit: lame, Damage: cgf.MobilityKill}, cgf.Inflict{Unit: disarmed, Damage: cgf.FirepowerKill})
	f.order(lame, moveTo(at(0, -300)))
	f.order(disarmed, moveTo(at(100, -300)))
	f.failure(time.Second, lame, "cannot move")
	f.finish(2*time.Minute, disarmed)
	if f.count(lame, cgf.Fired) == 0 || f.count(disarmed, cgf.Fired) != 0 {
		t.Errorf("shots: %d after a mobility kill, %d after a firepower kill", f.count(lame, cgf.Fired), f.count(disarmed, cgf.Fired))
	}
	f.do(cgf.Inflict{Unit: lame, Damage: cgf.FirepowerKill})
	f.await(time.Second, lame, cgf.Eliminated)
}

func TestWireGuidedMissileMissesWhenItsGunnerDies(t *testing.T) {
	f := newField(t, with(plain(), `weapons: [{name: TOW 2A, reliability: 100%}]`))
	carrier := f.add(blue, "M2A3", 1, at(0, 0))
	f.add(red, "T-72B", 1, at(0, 1500), holdFire, invulnerable)
	if e := f.await(5*time.Minute, carrier, cgf.Detonated); e.Result != cgf.Hit {
		t.Fatalf("a guided missile %v", e.Result)
	}
	f.await(time.Minute, carrier, cgf.Fired)
	f.do(cgf.Inflict{Unit: carrier, Damage: cgf.Destroyed})
	if e := f.await(time.Minute, carrier, cgf.Detonated); e.Result != cgf.Missed {
		t.Errorf("an unguided missile %v", e.Result)
	}
}

func TestCalledFireFallsOnTheTargetAndPinsSoldiers(t *testing.T) {
	f := newField(t, plain())
	observer := f.add(blue, "M3A3", 1, at(0, 2000), holdFire)
	guns := f.add(blue, "M109A6", 6, at(0, -4000))
	squad := f.add(red, "red-rifleman", 9, at(0, 4000), invulnerable)
	f.order(observer, cgf.Task{Kind: cgf.CallForFire, Path: geo.Line{at(0, 4000)}, Rounds: 5})
	f.finish(5*time.Minute, observer)
	f.run(25 * time.Second)
	var east, north []float64
	for _, e := range f.events {
		if e.Kind == cgf.Detonated {
			east, north = append(east, e.At.X), append(north, e.At.Y)
		}
	}
	if f.count(guns, cgf.Fired) != 30 || len(east) != 30 {
		t.Fatalf("six guns with five rounds each fired %d, and %d landed", f.count(guns, cgf.Fired), len(east))
	}
	near(t, "miss of the mean point of impact", geo.Distance(at(stat.Mean(east, nil), stat.Mean(north, nil)), at(0, 4000)), 0, 80)
	near(t, "spread", stat.StdDev(east, nil), math.Hypot(0.004*8000, 30), 18)
	if f.count(squad, cgf.Shelled) != 1 || f.View(squad).Suppression() < 0.6 || f.members(squad)[0].Posture != cgf.Prone {
		t.Errorf("told %d times, suppression %.2f, %v", f.count(squad, cgf.Shelled), f.View(squad).Suppression(), f.members(squad)[0].Posture)
	}
	if f.run(2 * time.Minute); f.View(squad).Suppression() > 0.05 {
		t.Errorf("suppression is still %.2f", f.View(squad).Suppression())
	}
}

func TestCallForFireFailsWithNoGunsInRange(t *testing.T) {
	f := newField(t, plain())
	observer := f.add(blue, "M3A3", 1, at(0, 2000))
	f.add(blue, "M1064A3", 2, at(0, -5000))
	f.order(observer, cgf.Task{Kind: cgf.CallForFire, Path: geo.Line{at(0, 4000)}})
	f.failure(time.Second, observer, "no guns")
}

func TestSuppressiveFireLastsItsTimeAndPins(t *testing.T) {
	f := newField(t, plain())
	carriers := f.add(blue, "M2A3", 4, at(0, 0), holdFire)
	squad := f.add(red, "red-rifleman", 4, at(0, 800), invulnerable)
	f.order(carriers, cgf.Task{Kind: cgf.Suppress, Path: geo.Line{at(0, 800)}, Radius: 20, Duration: time.Minute})
	f.finish(2*time.Minute, carriers)
	near(t, "seconds", f.Now().Seconds(), 60, 2)
	if s := f.View(squad).Suppression(); s < 0.4 {
		t.Errorf("suppression is %.2f", s)
	}
}

func TestAirDefenceBringsAHelicopterDown(t *testing.T) {
	f := newField(t, plain())
	f.add(red, "SA-15", 2, at(0, 0))
	helicopter := f.add(blue, "AH-64D", 1, at(0, 5500), holdFire)
	f.await(5*time.Minute, helicopter, cgf.Eliminated)
	if z := f.members(helicopter)[0].Position.Z; z < 10 {
		t.Fatalf("it was hit at %.0f m", z)
	}
	f.run(30 * time.Second)
	near(t, "height of the wreck", f.members(helicopter)[0].Position.Z, 0, 0.01)
}

func TestHeavyLossesBreakMorale(t *testing.T) {
	f := newField(t, plain())
	squad := f.add(red, "red-rifleman", 10, at(0, 0))
	for _, e := range f.members(squad)[:9] {
		f.do(cgf.Inflict{Entity: e.ID, Damage: cgf.Destroyed})
	}
	f.await(time.Minute, squad, cgf.Broken)
	f.do(cgf.Revive{Unit: squad})
	f.await(time.Minute, squad, cgf.Rallied)
}

func TestEngageClosesInAndEndsWhenTheEnemyIsDead(t *testing.T) {
	f := newField(t, plain())
	squad := f.add(blue, "blue-rifleman", 8, at(0, 0), holdFire)
	trucks := f.add(red, "red-rifleman", 2, at(0, 480), holdFire)
	f.until(10*time.Minute, func() bool { return len(f.contacts(squad)) > 0 })
	f.order(squad, cgf.Task{Kind: cgf.Engage})
	f.finish(20*time.Minute, squad)
	if f.alive(trucks) != 0 || f.View(squad).ROE() != cgf.WeaponsHold {
		t.Errorf("%d enemies live; rules of engagement are %v", f.alive(trucks), f.View(squad).ROE())
	}
	f.order(squad, cgf.Task{Kind: cgf.Engage})
	f.failure(time.Minute, squad, "no enemy")
}

func TestPlatoonStopsFiringWhenItsLastVehicleIsLost(t *testing.T) {
	f := newField(t, plain())
	platoon := f.add(blue, "M2A3", 1, at(0, 0))
	f.add(blue, "blue-rifleman", 4, at(0, -100), under(platoon))
	f.add(red, "BMP-2", 1, at(0, 1200), holdFire, invulnerable)
	f.await(time.Minute, platoon, cgf.Fired)
	f.do(cgf.Inflict{Entity: f.members(platoon)[0].ID, Damage: cgf.Destroyed})
	f.run(5 * time.Second)
	if f.View(platoon).Firing() {
		t.Error("it is still firing, with only its riflemen left, far out of range")
	}
}
