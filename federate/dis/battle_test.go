package dis_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis"
	"github.com/opfor/opfor/federate/internal/stage"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/generate"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/terrain/route"
)

// tanks is the strength of each side: enough that neither escapes unhurt by luck.
const tanks = 20

// engine is a world that simulates one side of a tank battle, and its link.
type engine struct {
	world  *cgf.World
	link   *dis.Link
	orders []cgf.Command
}

func newEngine(t *testing.T, config cgf.Config, side cgf.SideID, o dis.Options) *engine {
	setup := cgf.Setup{Seed: 1, Step: stage.Step, Sides: []cgf.Side{{Name: "Blue", Force: cgf.Friendly}, {Name: "Red", Force: cgf.Opposing}}}
	for i := range setup.Sides {
		unit := cgf.UnitSpec{
			UnitInfo: cgf.UnitInfo{ID: cgf.UnitID(i + 1), Side: cgf.SideID(i), Name: setup.Sides[i].Name, External: cgf.SideID(i) != side},
			At:       r2.Vec{Y: 1200 * float64(i)}, Heading: geo.Angle(i) * math.Pi, Steadfast: true,
		}
		for n := i*tanks + 1; n <= (i+1)*tanks; n++ {
			unit.Entities = append(unit.Entities, cgf.EntityInfo{ID: cgf.EntityID(n), Type: config.Catalog.Find("T-72B").ID, Marking: fmt.Sprint("E", n)})
		}
		setup.Units = append(setup.Units, unit)
	}
	e := &engine{world: must(cgf.New(config, setup))}
	e.orders = []cgf.Command{cgf.Order{Unit: cgf.UnitID(side + 1), Tasks: []cgf.Task{{Kind: cgf.Move, Path: geo.Line{{X: 300, Y: 600}}}}}}
	e.link = must(dis.Open(o, federate.Scene{Map: config.Terrain.Map(), Catalog: config.Catalog, Step: stage.Step}, e.world.Frame()))
	t.Cleanup(func() { e.link.Close() })
	return e
}

func TestTwoEnginesFightEachOther(t *testing.T) {
	ground := must(terrain.New(must(generate.Country(generate.Options{Center: geo.LatLon{Lat: 50, Lon: 11.55}, Size: 6000, Flat: true}))))
	config := cgf.Config{Terrain: ground, Planner: route.NewPlanner(ground), Catalog: stage.Scene().Catalog, Workers: 1}
	o := dis.Options{Address: freeAddress("127.255.255.255"), Speed: math.Inf(1), KeepTraffic: true}
	engines := []*engine{newEngine(t, config, 0, o)}
	o.Version = 7
	engines = append(engines, newEngine(t, config, 1, o))
	credited := map[cgf.EntityID]int{} // for each victim, on how many engines its killer is known
	for tick := range 600 {
		for i, e := range engines {
			events := e.world.Step(append(e.link.Commands(), e.orders...))
			e.orders = nil
			for _, event := range events {
				if event.Kind == cgf.Alert && tick > 100 {
					t.Errorf("alert: %s", event.Text)
				}
				if event.Kind == cgf.Damaged && event.Damage == cgf.Destroyed && event.Entity != 0 {
					credited[event.Target]++
				}
			}
			e.link.Publish(e.world.Frame(), events)
			e.catchUp(engines[1-i])
		}
	}
	lost := map[cgf.Force]int{}
	for id := cgf.EntityID(1); id <= 2*tanks; id++ {
		a, b := engines[0].world.Entity(id), engines[1].world.Entity(id)
		if a == nil || b == nil || a.Remote == b.Remote || a.Damage != b.Damage || r3.Norm(r3.Sub(a.Position, b.Position)) > 3 {
			t.Fatalf("the engines disagree:\n%+v\n%+v", a, b)
		}
		if !a.Alive() {
			if lost[a.Force]++; credited[id] != 2 {
				t.Errorf("%d engines know who killed entity %d", credited[id], id)
			}
		}
	}
	if lost[cgf.Friendly] == 0 || lost[cgf.Opposing] == 0 {
		t.Errorf("losses: %v", lost)
	}
}

// catchUp waits until a peer has heard all that was published, by sending a radio PDU after it.
func (e *engine) catchUp(peer *engine) {
	signal := []byte{7, 1, 26, 4, 0, 0, 0, 0, 0, 12, 0, 0}
	e.link.Relay(signal)
	for !slices.ContainsFunc(peer.link.Traffic(), func(p federate.Packet) bool { return len(p.Data) == len(signal) }) {
		time.Sleep(10 * time.Microsecond)
	}
}
