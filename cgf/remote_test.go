package cgf_test

import (
	"math"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
)

func (f *field) reflect(e cgf.Entity) {
	e.Type, e.Force = f.equipment("M1A2").ID, cgf.Friendly
	f.do(cgf.Reflect{Entities: []cgf.Reflection{{Entity: e, Marking: "A21"}}})
}

func TestRemoteEntityIsCarriedOnBetweenUpdates(t *testing.T) {
	f := newField(t, plain())
	f.reflect(cgf.Entity{ID: cgf.FirstVisitor, Velocity: r3.Vec{Y: 10}})
	turning := cgf.Entity{ID: cgf.FirstVisitor + 1, Velocity: r3.Vec{Y: 10}, TurnRate: math.Pi / 20}
	f.do(cgf.Reflect{Entities: []cgf.Reflection{{Entity: turning, Steered: true}}})
	f.run(20 * time.Second)
	near(t, "northing", f.Entity(cgf.FirstVisitor).Position.Y, 200, 1e-6)
	near(t, "easting after half a circle", f.Entity(turning.ID).Position.X, 2*10/(math.Pi/20), 0.1)
}

func TestRemoteTargetIsShotAtAndItsOwnerAssessesTheDamage(t *testing.T) {
	f := newField(t, plain())
	trainees := f.add(blue, "M1A2", 1, at(0, 0), external)
	tank := f.add(red, "T-72B", 1, at(0, 500), facing(180))
	f.reflect(cgf.Entity{ID: 1})
	for f.await(time.Minute, tank, cgf.Detonated).Result != cgf.Hit {
	}
	if f.run(time.Second); !f.Entity(1).Alive() {
		t.Fatal("we killed another simulator's entity")
	}
	f.reflect(cgf.Entity{ID: 1, Damage: cgf.Destroyed})
	if e := f.await(time.Second, trainees, cgf.Damaged); !e.Remote || e.Other != tank {
		t.Errorf("the kill is %+v", e)
	}
	f.do(cgf.Forget{Entities: []cgf.EntityID{1}})
	if f.run(time.Second); f.Entity(1) != nil || f.alive(trainees) != 0 {
		t.Error("a wreck that left the network should be gone, and still count as lost")
	}
}

func TestRemoteHitKillsInTheSameTick(t *testing.T) {
	f := newField(t, with(plain(), `weapons: [{name: 120mm APFSDS, kill: {soft: 100%}}]`))
	trucks := f.add(red, "Ural-4320", 2, at(0, 0))
	weapon, members := f.config.Catalog.FindWeapon("120mm APFSDS").ID, f.members(trucks)
	f.do(cgf.RemoteDetonation{Result: cgf.Hit, RemoteShot: cgf.RemoteShot{Weapon: weapon, Target: members[0].ID}},
		cgf.RemoteDetonation{Result: cgf.Hit, RemoteShot: cgf.RemoteShot{Weapon: weapon, At: members[1].Position}})
	if f.run(f.setup.Step); f.count(trucks, cgf.Damaged) != 2 {
		t.Errorf("%d of a named and an unnamed target were damaged", f.count(trucks, cgf.Damaged))
	}
}
