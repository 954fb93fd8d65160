package cgf_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/terrain/route"
)

// brawl is a mixed force of every kind, in companies, with enough units to be shared among workers.
func brawl(tb testing.TB, config cgf.Config) *field {
	f := newField(tb, config)
	f.setup.Weather.Wind = at(2, 1)
	f.setup.Obstacles = []cgf.Obstacle{
		{Name: "mines", Parts: []geo.Area{box(-800, 0, 0, 200)}, Density: 0.004},
		{Name: "ditch", Kind: cgf.Barrier, Parts: []geo.Area{box(200, -900, 220, 0)}},
	}
	random := rand.New(rand.NewPCG(7, 7))
	kinds := []string{"M1A2", "BMP-2", "blue-rifleman", "M977", "M1064A3", "Mi-24P", "M1150", "ZSU-23-4", "Su-27", "Mi-8", "red-at-soldier"}
	for i := range 14 {
		side := cgf.SideID(i % 2)
		company := f.add(side, "", 0, at(0, 0))
		for range 9 {
			p := at(random.NormFloat64()*1200, random.NormFloat64()*1200)
			f.add(side, kinds[random.IntN(len(kinds))], 1+random.IntN(3), p, under(company))
		}
	}
	return f
}

// mischief returns a tick's random commands, sensible or not.
func mischief(config cgf.Config, units int, seed uint64, tick cgf.Tick) (commands []cgf.Command) {
	random := rand.New(rand.NewPCG(seed, uint64(tick)))
	unit := func() cgf.UnitID { return cgf.UnitID(1 + random.IntN(units)) }
	place := func() r2.Vec { return at(random.NormFloat64()*1500, random.NormFloat64()*1500) }
	weapon := catalog.WeaponID(random.IntN(len(config.Catalog.Weapons)))
	visitor := cgf.FirstVisitor + cgf.EntityID(random.IntN(5))
	task := cgf.Task{
		Kind: cgf.TaskKind(random.IntN(len(cgf.TaskKinds))), Path: geo.Line{place(), place()}, Facing: new(place()), Stance: terrain.Stance(random.IntN(3)),
		Unit: unit() * cgf.UnitID(random.IntN(2)), Formation: cgf.Formation(random.IntN(7)), Mode: route.Mode(random.IntN(3)), Reverse: random.IntN(9) == 0,
	}
	if random.IntN(2) == 0 {
		commands = append(commands, cgf.Order{Unit: unit(), Tasks: []cgf.Task{task, moveTo(place())}, Replace: random.IntN(2) == 0, Ticket: uint32(tick)})
	}
	others := []cgf.Command{
		cgf.Send{From: unit(), To: unit(), Subject: "hello"}, cgf.Revive{Unit: unit()}, cgf.Refill{Unit: unit()}, cgf.RemoveUnit{Unit: unit()},
		cgf.Reinforce{Unit: unit()}, cgf.Place{Unit: unit(), At: place()}, cgf.Inflict{Unit: unit(), Damage: cgf.Damage(random.IntN(4))},
		cgf.TestRound{Weapon: weapon, At: place()}, cgf.SetROE{Unit: unit(), ROE: cgf.ROE(random.IntN(3))},
		cgf.SetPosture{Unit: unit(), Posture: cgf.Posture(random.IntN(5))}, cgf.Forget{Entities: []cgf.EntityID{visitor}},
		cgf.Reflect{Entities: []cgf.Reflection{{Steered: true, Entity: cgf.Entity{
			ID: visitor, Force: cgf.Friendly, Position: geo.Raised(place(), 400), Velocity: r3.Vec{X: 5}, TurnRate: 0.1, Damage: cgf.Damage(random.IntN(4)),
		}}}},
		cgf.RemoteDetonation{Result: cgf.Hit, RemoteShot: cgf.RemoteShot{Shooter: visitor, Target: cgf.EntityID(random.IntN(300)), Weapon: weapon}},
		cgf.AddUnit{Spec: cgf.UnitSpec{UnitInfo: cgf.UnitInfo{Parent: unit()}, MountedIn: unit(), At: place(), Entities: make([]cgf.EntityInfo, 2)}},
	}
	if i := random.IntN(10 * len(others)); i < len(others) {
		commands = append(commands, others[i])
	}
	return commands
}

func stateOf(w *cgf.World) []byte { return must(w.Snapshot().MarshalBinary()) }

func TestRunRepeatsWithAnyWorkersAndAcrossRestores(t *testing.T) {
	t.Parallel()
	ticks := cgf.Tick(1500)
	if testing.Short() {
		ticks = 700
	}
	repeats(t, 1, ticks)
}

func repeats(t *testing.T, seed uint64, ticks cgf.Tick) {
	var worlds []*cgf.World
	for _, workers := range []int{1, 2, 8} {
		config := country()
		config.Workers = workers
		f := brawl(t, config)
		f.setup.Seed = seed
		f.start()
		worlds = append(worlds, f.World)
	}
	units := len(worlds[0].Frame().Roster.Units)
	var held *cgf.Snapshot
	var heldBytes []byte
	for tick := range ticks {
		commands := mischief(country(), units, seed, tick)
		want := worlds[0].Step(commands)
		for i, w := range worlds[1:] {
			if got := w.Step(must(cgf.DecodeCommands(must(cgf.EncodeCommands(commands))))); !slices.Equal(got, want) {
				t.Fatalf("seed %d, tick %d: world %d's events differ:\n%+v\n%+v", seed, tick, i+1, got, want)
			}
		}
		if tick%97 != 0 {
			continue
		}
		if held != nil && !bytes.Equal(must(held.MarshalBinary()), heldBytes) {
			t.Fatalf("seed %d, tick %d: stepping changed an earlier snapshot", seed, tick)
		}
		held, heldBytes = worlds[0].Snapshot(), stateOf(worlds[0])
		for i, w := range worlds[1:] {
			if !bytes.Equal(stateOf(w), heldBytes) {
				t.Fatalf("seed %d, tick %d: world %d's state differs", seed, tick, i+1)
			}
		}
		worlds[1] = must(cgf.Restore(worlds[1].Config(), heldBytes))
	}
	if stats := worlds[0].Stats(); stats.Shots < 50 || stats.Routes < 50 {
		t.Errorf("too little happened to show anything: %+v", stats)
	}
	for _, e := range worlds[0].Frame().Entities {
		if sum := r3.Norm2(e.Position) + r3.Norm2(e.Velocity) + float64(e.Attitude.Heading+e.Attitude.Pitch+e.Attitude.Roll+e.Turret); math.IsNaN(sum) || math.IsInf(sum, 0) {
			t.Errorf("seed %d: %+v", seed, e)
		}
	}
}

func TestAnotherSeedGivesAnotherBattle(t *testing.T) {
	a, b := brawl(t, country()), brawl(t, country())
	b.do(cgf.Reseed{Seed: 2})
	a.run(20 * time.Second)
	if b.run(20 * time.Second); slices.Equal(a.events, b.events) {
		t.Error("the seed made no difference")
	}
}
