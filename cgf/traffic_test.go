package cgf_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/terrain/route"
)

func TestVehiclesOvertakeSoldiersOnARoad(t *testing.T) {
	f := newField(t, plainWith(4000, road(at(-1500, 0), at(1500, 0))))
	squad := f.add(blue, "blue-rifleman", 7, at(0, 0), facing(90), in(cgf.Column))
	tank := f.add(blue, "M1A2", 1, at(-200, 0), facing(90))
	f.forbidCollisions()
	f.order(squad, moveTo(at(1000, 0)))
	f.order(tank, moveTo(at(1200, 0)))
	f.finish(4*time.Minute, tank) // the walk takes twelve
}

// Where a column has been shot up, wrecks, cripples and survivors lie close together on the only good going.
func TestPlatoonGetsPastAShotUpColumn(t *testing.T) {
	config := plainWith(2000, patch(terrain.KindWood, box(-300, -300, 300, 300)), road(at(-900, 0), at(900, 0)))
	for seed := range uint64(40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			f, dice := newField(t, config), rand.New(rand.NewPCG(seed, 1))
			for i := range 24 {
				spot := at(float64(i/3)*6+2*dice.Float64(), float64(i%3-1)*6+2*dice.Float64())
				switch dice.IntN(5) {
				case 0:
					f.add(blue, "blue-rifleman", 1, spot)
				case 1:
					f.do(cgf.Inflict{Unit: f.add(blue, "M2A3", 1, spot), Damage: cgf.MobilityKill})
				case 2, 3:
					f.do(cgf.Inflict{Unit: f.add(blue, "M1A2", 1, spot), Damage: cgf.Destroyed})
				}
			}
			platoon := f.add(blue, "M1A2", 3, at(-150, 0), facing(90), in(cgf.Column))
			f.order(platoon, moveTo(at(400, 0)))
			f.finish(10*time.Minute, platoon)
		})
	}
}

func TestLeaderThatWaitsForItsRearDoesNotBlockTheRoad(t *testing.T) {
	f := newField(t, with(plainWith(4000, road(at(-1900, 0), at(1900, 0))), `equipment: [{name: lame, like: M1A2, speed: 2 km/h, cruise: 2 km/h}]`))
	// The lame one has so far to come that the leader soon halts for it.
	pair := f.add(blue, "M1A2", 2, at(0, 0), facing(90), in(cgf.Column), func(s *cgf.UnitSpec) {
		s.Entities[1].Type = f.equipment("lame").ID
	})
	truck := f.add(blue, "M1083", 1, at(30, 60), facing(90))
	f.order(pair, cgf.Task{Kind: cgf.Move, Path: geo.Line{at(1800, 0)}, Speed: 10, Mode: route.ByRoad})
	f.run(90 * time.Second)
	f.do(cgf.Place{Unit: truck, At: at(f.members(pair)[0].Position.X-60, 0)})
	f.order(truck, cgf.Task{Kind: cgf.Move, Path: geo.Line{at(1200, 0)}, Mode: route.ByRoad})
	f.finish(4*time.Minute, truck)
}

func TestSoldierSqueezesOutOfACrowd(t *testing.T) {
	// They are broad, since units are set down some metres apart.
	f := newField(t, with(plain(), `equipment: [{name: broad, like: blue-rifleman, width: 6 m}]`))
	for i := range 9 {
		f.add(blue, "broad", 1, r2.Scale(14, (geo.Angle(i)*40*geo.Degree).Direction()))
	}
	hemmed := f.add(blue, "broad", 1, at(0, 0))
	f.order(hemmed, moveTo(at(200, 0)))
	f.finish(4*time.Minute, hemmed)
}
