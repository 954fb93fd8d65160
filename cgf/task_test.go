package cgf_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

func TestQueueRunsInOrderAndEndsInOneDone(t *testing.T) {
	f := newField(t, plain())
	tank := f.add(blue, "M1A2", 1, at(0, 0))
	f.order(tank, cgf.Task{Kind: cgf.Wait, Duration: 12300 * time.Millisecond}, cgf.Task{Kind: cgf.Face, Facing: new(at(1000, 0))})
	if f.run(12 * time.Second); f.View(tank).Heading() != 0 {
		t.Fatal("it turned before its wait was over")
	}
	f.finish(10*time.Second, tank)
	near(t, "heading", f.View(tank).Heading().Degrees(), 90, 2)
	if f.run(time.Minute); f.count(tank, cgf.Done) != 1 || f.View(tank).Busy() {
		t.Errorf("done %d times", f.count(tank, cgf.Done))
	}
}

func TestInterruptedRouteResumesWhereItLeftOff(t *testing.T) {
	f := newField(t, plain())
	tank := f.add(blue, "M1A2", 1, at(0, 0))
	f.order(tank, moveTo(at(0, 500), at(500, 500), at(500, 0)))
	f.until(5*time.Minute, func() bool { return f.View(tank).Position().X > 200 })
	left := f.View(tank).Tasks()
	f.order(tank)
	if f.run(time.Minute); f.View(tank).Speed() != 0 || f.count(tank, cgf.Done) != 0 {
		t.Fatal("a cancelled move went on, or reported")
	}
	if want := (geo.Line{at(500, 500), at(500, 0)}); !slices.Equal(left[0].Path, want) {
		t.Errorf("what is left is %v", left[0].Path)
	}
}

func TestNonsenseOrdersFailWithAReason(t *testing.T) {
	f := newField(t, plain())
	tank := f.add(blue, "M1A2", 1, at(0, 0))
	truck := f.add(blue, "M1083", 1, at(100, 0))
	for _, c := range []struct {
		unit   cgf.UnitID
		task   cgf.Task
		reason string
	}{
		{tank, moveTo(), "no place"},
		{tank, moveTo(at(math.NaN(), 0)), "absurd"},
		{tank, moveTo(at(90000, 0)), "no route"},
		{tank, cgf.Task{Kind: cgf.Follow, Unit: 99}, "no such unit"},
		{tank, cgf.Task{Kind: cgf.Breach, Path: geo.Line{at(0, 900)}}, "breaching equipment"},
		{tank, cgf.Task{Kind: cgf.Resupply}, "no supplies"},
		{truck, cgf.Task{Kind: cgf.Engage}, "no working weapon"},
		{truck, cgf.Task{Kind: cgf.Suppress, Path: geo.Line{at(0, 100)}}, "no weapon"},
	} {
		f.order(c.unit, c.task)
		f.failure(5*time.Second, c.unit, c.reason)
	}
	f.do(cgf.SetROE{Unit: 99})
	f.await(time.Second, 0, cgf.Alert)
}

func TestEscortEndsOnlyAfterItsChargeHasArrived(t *testing.T) {
	f := newField(t, plain())
	charge := f.add(blue, "M1083", 3, at(0, 0))
	escort := f.add(blue, "M2A3", 2, at(0, -250))
	f.order(escort, cgf.Task{Kind: cgf.Follow, Unit: charge})
	f.order(charge, cgf.Task{Kind: cgf.Wait, Duration: 2 * time.Minute}, moveTo(at(2000, 1500)))
	f.forbidCollisions()
	f.finish(15*time.Minute, escort)
	if f.count(charge, cgf.Done) != 1 {
		t.Error("the escort finished first")
	}
	near(t, "gap", geo.Distance(f.View(escort).Position(), f.View(charge).Position()), 150, 100)

	f.order(escort, cgf.Task{Kind: cgf.Follow, Unit: charge})
	f.failure(11*time.Minute, escort, "did not move")
}

func TestSoldiersMountRideAndDismount(t *testing.T) {
	for _, carrier := range []string{"M2A3", "UH-60L"} {
		f := newField(t, plain())
		carriers := f.add(blue, carrier, 2, at(0, 0))
		squad := f.add(blue, "blue-rifleman", 9, at(150, 0))
		f.order(carriers, cgf.Task{Kind: cgf.Move, Path: geo.Line{at(0, 100)}, Altitude: new(0.0)})
		f.order(squad, cgf.Task{Kind: cgf.Mount, Unit: carriers})
		f.finish(5*time.Minute, squad)
		if f.View(squad).Carrier() != carriers {
			t.Fatal("the squad is not aboard")
		}
		f.order(squad, moveTo(at(0, 500)))
		f.failure(time.Second, squad, "mounted")
		f.order(carriers, moveTo(at(0, 2000)), cgf.Task{Kind: cgf.Dismount})
		f.finish(10*time.Minute, carriers)
		for _, e := range f.members(squad) {
			if e.Mounted || geo.Distance(geo.Flat(e.Position), at(0, 2000)) > 200 || e.Position.Z > 0.01 {
				t.Errorf("%s: a soldier is %+v", carrier, e)
			}
		}
	}
}

func TestPickUpDoesNotWaitForEver(t *testing.T) {
	f := newField(t, plain())
	hovering := f.add(blue, "UH-60L", 1, at(0, 0))
	full := f.add(blue, "M3A3", 1, at(500, 0))
	squad := f.add(blue, "blue-rifleman", 9, at(30, 0))
	f.order(squad, cgf.Task{Kind: cgf.Mount, Unit: hovering})
	f.failure(11*time.Minute, squad, "did not stop")
	f.order(squad, cgf.Task{Kind: cgf.Mount, Unit: full})
	f.failure(15*time.Minute, squad, "too few seats")
}

func TestPassengersAreHiddenAndHalfDieWithTheirCarrier(t *testing.T) {
	f := newField(t, plain())
	trucks := f.add(red, "Ural-4320", 10, at(0, 600))
	riders := f.add(red, "red-rifleman", 240, at(0, 600), func(s *cgf.UnitSpec) { s.MountedIn = trucks })
	watcher := f.add(blue, "M1A2", 4, at(0, 0), holdFire)
	if f.run(time.Minute); len(f.contacts(watcher)) != 10 {
		t.Errorf("%d contacts on ten loaded trucks", len(f.contacts(watcher)))
	}
	f.do(cgf.Inflict{Unit: trucks, Damage: cgf.Destroyed})
	f.run(time.Second)
	nearShare(t, "survivors", f.alive(riders), 240, 0.5)
	if f.View(riders).Carrier() != 0 {
		t.Error("the survivors are still aboard")
	}
}

func TestTakeCoverGetsOutOfSight(t *testing.T) {
	f := newField(t, plainWith(4000, patch(terrain.KindBuilding, box(40, 20, 160, 40))))
	tanks := f.add(blue, "M1A2", 2, at(0, 0), holdFire)
	f.forbidCollisions()
	f.order(tanks, cgf.Task{Kind: cgf.TakeCover, Facing: new(at(100, 1500)), Stance: terrain.Hidden})
	f.finish(3*time.Minute, tanks)
	for _, e := range f.members(tanks) {
		if f.config.Terrain.Sight(r3.Vec{X: 100, Y: 1500, Z: 2.5}, r3.Add(e.Position, r3.Vec{Z: 2.4})) {
			t.Errorf("tank %d is in plain sight at %.0f", e.ID, e.Position)
		}
		near(t, "heading", e.Attitude.Heading.Degrees(), 0, 8)
	}
}

func TestFuelRunsOutAndResupplyAndRepairRestore(t *testing.T) {
	f := newField(t, with(plain(), `equipment: [{name: M1A2, range: 1 km}]`))
	tanks := f.add(blue, "M1A2", 2, at(0, 0), func(s *cgf.UnitSpec) { s.Spent = 0.9 })
	supply := f.add(blue, "M977", 1, at(2000, 0))
	f.order(tanks, moveTo(at(0, 3000)))
	f.failure(5*time.Minute, tanks, "out of fuel")
	near(t, "northing", f.View(tanks).Position().Y, 1000, 80)
	if n := f.count(tanks, cgf.LowSupplies); n != 2 {
		t.Errorf("%d warnings for fuel and ammunition", n)
	}
	f.do(cgf.Inflict{Unit: tanks, Damage: cgf.FirepowerKill})
	f.order(supply, cgf.Task{Kind: cgf.Resupply, Unit: tanks})
	f.finish(30*time.Minute, supply)
	if v := f.View(tanks); v.Fuel() != 1 || v.Ammunition() != 1 || v.Strength().Armed != 2 {
		t.Errorf("fuel %.2f, ammunition %.2f, %+v", v.Fuel(), v.Ammunition(), v.Strength())
	}
}

func TestFullPouchesDoNotHideEmptyRacks(t *testing.T) {
	f := newField(t, plain())
	carriers := f.add(blue, "M2A3", 2, at(0, 0), func(s *cgf.UnitSpec) { s.Spent = 0.9 })
	f.add(blue, "blue-rifleman", 9, at(150, 0), func(s *cgf.UnitSpec) { s.Parent = carriers })
	f.run(time.Second)
	near(t, "the platoon's ammunition", f.View(carriers).Ammunition(), 0.1, 0.01)
}

func TestMinesStrikeAsAPoissonProcess(t *testing.T) {
	const trials, density, depth = 300, 0.002, 100
	struck := 0
	for seed := range trials {
		f := newField(t, plain())
		f.setup.Seed, f.setup.Step = uint64(seed), 500*time.Millisecond
		f.setup.Obstacles = []cgf.Obstacle{{Name: "M1", Parts: []geo.Area{box(-500, 20, 500, 20+depth)}, Density: density}}
		tank := f.add(blue, "M1A2", 1, at(0, 0), invulnerable)
		f.order(tank, moveTo(at(0, 150)))
		f.until(time.Minute, func() bool { return f.Frame().Obstacles[0].Known[cgf.Friendly] || !f.View(tank).Busy() })
		struck += f.count(tank, cgf.Log)
	}
	nearShare(t, "crossings with a strike", struck, trials, 1-math.Exp(-density*3.7*depth))
}

func TestUnitGoesRoundAMinefieldOnceItKnowsOfIt(t *testing.T) {
	f := newField(t, plain())
	mines := box(-300, 500, 300, 650)
	f.setup.Obstacles = []cgf.Obstacle{{Name: "M1", Parts: []geo.Area{mines}, Density: 0.02}}
	first, second := f.add(blue, "M1A2", 1, at(0, 300)), f.add(blue, "M1A2", 4, at(0, -300))
	f.order(first, moveTo(at(0, 1200)))
	f.order(second, moveTo(at(0, 1200)))
	f.watch = func() {
		for _, e := range f.members(second) {
			if mines.Contains(geo.Flat(e.Position)) {
				t.Fatalf("tank %d is among known mines", e.ID)
			}
		}
	}
	f.finish(10*time.Minute, second)
	if f.count(first, cgf.Damaged) == 0 {
		t.Error("the first tank came through")
	}
}

func TestEngineersBreachABarrier(t *testing.T) {
	f := newField(t, plainWith(4000))
	f.setup.Obstacles = []cgf.Obstacle{{Name: "ditch", Kind: cgf.Barrier, Parts: []geo.Area{box(-3000, 500, 3000, 520)}}}
	tanks, engineers := f.add(blue, "M1A2", 4, at(-200, 0)), f.add(blue, "M1150", 1, at(100, 0))
	f.order(tanks, moveTo(at(-200, 1200)))
	f.failure(2*time.Minute, tanks, "no route")
	f.order(engineers, cgf.Task{Kind: cgf.Breach, Path: geo.Line{at(100, 900)}})
	f.finish(5*time.Minute, engineers)
	f.order(tanks, moveTo(at(-200, 1200)))
	f.finish(6*time.Minute, tanks)
	near(t, "northing", f.View(tanks).Position().Y, 1150, 80)
}

func TestReserveWaitsOffTheMapAndAddedUnitsFight(t *testing.T) {
	f := newField(t, plain())
	reserve := f.add(red, "T-72B", 3, at(0, 900), invulnerable, func(s *cgf.UnitSpec) { s.Reserve = true })
	f.do(cgf.AddUnit{Spec: cgf.UnitSpec{UnitInfo: cgf.UnitInfo{Side: blue, Name: "new"}, Entities: []cgf.EntityInfo{{Type: f.equipment("M1A2").ID}}}})
	if f.run(time.Minute); len(f.Frame().Entities) != 1 || f.Frame().Entities[0].ID != 4 {
		t.Fatalf("on the map: %+v", f.Frame().Entities)
	}
	f.do(cgf.Reinforce{Unit: reserve})
	f.await(time.Minute, reserve, cgf.FiredOn)
}

func TestDeathOfAHeadquartersOnTheMoveLeavesItsSubordinatesTheirOrders(t *testing.T) {
	f := newField(t, plainWith(6000))
	hq := f.add(0, "T-72B", 1, at(0, 0))
	platoon := f.add(0, "T-72B", 1, at(500, 0), under(hq))
	f.start()
	f.order(hq, moveTo(at(0, -1500)))
	f.order(platoon, moveTo(at(500, 1000)))
	f.run(20 * time.Second)
	f.do(cgf.Inflict{Unit: hq, Entity: f.members(hq)[0].ID, Damage: cgf.Destroyed})
	f.finish(5*time.Minute, platoon)
	near(t, "its northing", f.View(platoon).Position().Y, 1000, 30)
}

func TestSoldiersWhoseCarrierIsDestroyedSaySo(t *testing.T) {
	f := newField(t, plain())
	truck, squad := f.add(blue, "M1083", 1, at(0, 300)), f.add(blue, "blue-rifleman", 4, at(0, 0))
	f.order(squad, cgf.Task{Kind: cgf.Mount, Unit: truck})
	f.run(10 * time.Second)
	f.do(cgf.Inflict{Unit: truck, Damage: cgf.Destroyed})
	f.failure(5*time.Second, squad, "was destroyed")
}
