package cgf_test

import (
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
)

// show reflects a friendly entity of a type.
func (f *field) show(equipment string, e cgf.Entity) {
	e.Type, e.Force = f.equipment(equipment).ID, cgf.Friendly
	f.do(cgf.Reflect{Entities: []cgf.Reflection{{Entity: e, Marking: "peer"}}})
}

func TestARemoteEntityGlidesToASmallCorrectionAndJumpsToALargeOne(t *testing.T) {
	f := newField(t, plain())
	correct := func(x float64) {
		e := cgf.Entity{ID: cgf.FirstVisitor, Position: r3.Vec{X: x, Z: 40}}
		f.do(cgf.Reflect{Entities: []cgf.Reflection{{Entity: e}}, Smoothing: 500 * time.Millisecond, Clamp: true})
	}
	correct(0)
	f.run(time.Second)
	correct(5)
	for _, want := range []float64{1, 2, 3, 4, 5, 5} {
		f.run(f.setup.Step)
		near(t, "easting", f.Entity(cgf.FirstVisitor).Position.X, want, 1e-9)
		near(t, "height", f.Entity(cgf.FirstVisitor).Position.Z, f.config.Terrain.Height(at(want, 0)), 1e-6)
	}
	correct(500)
	f.run(f.setup.Step)
	near(t, "easting after a jump", f.Entity(cgf.FirstVisitor).Position.X, 500, 1e-9)
}

func TestARemoteVehicleRunsIntoOursOnceWhoeverTellsOfIt(t *testing.T) {
	for speed, harmed := range map[float64]bool{3: false, 30: true} {
		f := newField(t, plain())
		lorry := f.add(blue, "M1083", 1, at(0, 0))
		f.show("M1A2", cgf.Entity{ID: cgf.FirstVisitor, Position: r3.Vec{Y: -12}, Velocity: r3.Vec{Y: speed}})
		e := f.await(10*time.Second, lorry, cgf.Collided)
		f.do(cgf.RemoteCollision{Entity: e.Entity, Other: cgf.FirstVisitor})
		f.run(3 * time.Second)
		if e.Target != cgf.FirstVisitor || f.count(lorry, cgf.Collided) != 1 || (f.count(lorry, cgf.Damaged) == 1) != harmed {
			t.Errorf("at %v m/s: %d collisions and %d harmed", speed, f.count(lorry, cgf.Collided), f.count(lorry, cgf.Damaged))
		}
	}
}

func TestAPeersSmokeHidesAndIsOneCloudHoweverItIsTold(t *testing.T) {
	f := newField(t, plain())
	watcher := f.add(red, "T-72B", 1, at(0, 0), holdFire)
	f.add(blue, "M1A2", 1, at(0, 600), holdFire)
	screen := cgf.RemoteSmoke{Key: 7, Center: r3.Vec{Y: 300, Z: f.config.Terrain.Height(at(0, 300))}, Radius: 70, Life: 30 * time.Second}
	shell := cgf.RemoteDetonation{Result: cgf.SmokeBurst, RemoteShot: cgf.RemoteShot{At: screen.Center}}
	other := cgf.RemoteSmoke{Key: 8, Center: r3.Vec{X: 900}, Radius: 70, Life: screen.Life}
	f.do(shell, screen, cgf.RemoteDetonation{Result: cgf.SmokeBurst, RemoteShot: cgf.RemoteShot{At: other.Center}})
	f.run(f.setup.Step)
	f.do(other)
	if f.run(29 * time.Second); len(f.Frame().Smoke) != 2 || len(f.contacts(watcher)) != 0 {
		t.Fatalf("%d clouds and %d contacts", len(f.Frame().Smoke), len(f.contacts(watcher)))
	}
	if f.run(30 * time.Second); len(f.Frame().Smoke) != 0 || len(f.contacts(watcher)) != 1 {
		t.Errorf("with no more word of it, %d clouds and %d contacts", len(f.Frame().Smoke), len(f.contacts(watcher)))
	}
}

// Two worlds each simulate one of the parties, and pass each other their steps, of which the first of each kind is lost.
func TestResupplyAndRepairWorkBetweenTwoSimulators(t *testing.T) {
	ours, theirs := newField(t, plain()), newField(t, plain())
	tank := ours.add(blue, "M1A2", 1, at(0, 0), func(s *cgf.UnitSpec) { s.Spent = 0.9 })
	ours.add(blue, "M977", 1, at(50, 0), external)
	theirs.add(blue, "M1A2", 1, at(0, 0), external)
	theirs.add(blue, "M977", 1, at(50, 0))
	ours.show("M977", cgf.Entity{ID: 2, Position: r3.Vec{X: 50}})
	theirs.show("M1A2", cgf.Entity{ID: 1})
	ours.do(cgf.Inflict{Unit: tank, Damage: cgf.FirepowerKill})
	ours.order(tank, cgf.Task{Kind: cgf.Resupply})
	ours.start()
	theirs.start()

	var steps []cgf.ServiceStep
	var finished time.Duration
	for ours.Now() < 15*time.Minute && finished == 0 {
		for i, f := range []*field{ours, theirs} {
			commands := f.commands
			f.commands = nil
			for _, e := range f.Step(commands) {
				if step := cgf.ServiceStep(e.Text); e.Kind == cgf.Serviced && slices.Contains(steps, step) {
					[]*field{theirs, ours}[i].do(cgf.RemoteService{Entity: e.Target, Other: e.Entity, Step: step})
				} else if e.Kind == cgf.Serviced {
					steps = append(steps, step)
				} else if e.Kind == cgf.Done {
					finished = f.Now()
				}
			}
		}
	}
	want := []cgf.ServiceStep{cgf.ResupplyRequested, cgf.RepairRequested, cgf.ResupplyOffered, cgf.ResupplyReceived, cgf.RepairCompleted,
		cgf.OfferWithdrawn, // since word that they were received was lost, and is not repeated
		cgf.RepairAccepted}
	if !slices.Equal(steps, want) || ours.View(tank).Ammunition() != 1 || ours.Entity(1).Damage != cgf.Intact {
		t.Errorf("took the steps %q, and is %v with %.2f of its ammunition", steps, ours.Entity(1).Damage, ours.View(tank).Ammunition())
	}
	near(t, "minutes", finished.Minutes(), 10, 0.5)
}

func TestASilentRemoteSupplierFailsTheTask(t *testing.T) {
	f := newField(t, plain())
	tank := f.add(blue, "M1A2", 1, at(0, 0))
	f.add(blue, "M977", 1, at(50, 0), external)
	f.show("M977", cgf.Entity{ID: 2, Position: r3.Vec{X: 50}})
	f.order(tank, cgf.Task{Kind: cgf.Resupply})
	f.failure(time.Minute, tank, "gave nothing")
}

func TestAUnitCarriesOnWithoutARemovedMember(t *testing.T) {
	f := newField(t, plain())
	platoon := f.add(red, "T-72B", 3, at(0, 0))
	f.order(platoon, moveTo(at(0, 400)))
	f.run(5 * time.Second)
	f.do(cgf.RemoveEntity{Entity: 1})
	if f.finish(3*time.Minute, platoon); f.Entity(1) != nil || f.alive(platoon) != 2 {
		t.Errorf("%d are left", f.alive(platoon))
	}
}

func TestAPeersKillIsCreditedThoughItsCauseComesInTheSameTick(t *testing.T) {
	for _, shot := range []cgf.RemoteDetonation{
		{Result: cgf.Hit, RemoteShot: cgf.RemoteShot{Shot: 9, Shooter: 2, Target: 1}},
		{Result: cgf.Missed, RemoteShot: cgf.RemoteShot{Shot: 9, Shooter: 2, At: r3.Vec{X: 3}}},
	} {
		f := newField(t, plain())
		victim := f.add(blue, "M1A2", 1, at(0, 0), external)
		f.add(red, "T-72B", 1, at(0, 900), external)
		f.reflect(cgf.Entity{ID: 1})
		f.run(time.Second)
		f.do(shot)
		f.reflect(cgf.Entity{ID: 1, Damage: cgf.Destroyed})
		if e := f.await(time.Second, victim, cgf.Damaged); e.Entity != 2 || e.Shot != 9 {
			t.Errorf("after a round that %v, the kill is %+v", shot.Result, e)
		}
	}
}

// BenchmarkRemotes carries on 100,000 moving remote entities at ten to the square kilometre, a tenth of which are corrected in each tick.
func BenchmarkRemotes(b *testing.B) {
	const count, side = 100_000, 316
	f := newField(b, plain())
	f.add(red, "T-72B", 1, at(0, 0), holdFire)
	f.start()
	all := make([]cgf.Reflection, count)
	for i := range all {
		all[i].Entity = cgf.Entity{ID: cgf.FirstVisitor + cgf.EntityID(i), Position: r3.Vec{X: float64(i%side) * side, Y: float64(i/side) * side}, Velocity: r3.Vec{Y: 8}}
	}
	f.Step([]cgf.Command{cgf.Reflect{Entities: all}})
	for tick := 0; b.Loop(); tick++ {
		f.Step([]cgf.Command{cgf.Reflect{Entities: all[tick%10*count/10:][:count/10], Smoothing: 500 * time.Millisecond}})
	}
}
