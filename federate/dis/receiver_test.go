package dis

import (
	"bytes"
	"math"
	"net/netip"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis/pdu"
	"github.com/opfor/opfor/federate/internal/stage"
	"github.com/opfor/opfor/terrain/geo"
)

func testReceiver(scene federate.Scene) *receiver {
	numbering, warnings := federate.NewNumbering(1, 100), new(federate.Warnings)
	remotes := federate.NewRemotes(scene, numbering, warnings, stage.Frame())
	return newReceiver(Options{Exercise: 1, KeepTraffic: true}, numbering, remotes, newTimebase(Clock{kind: relative}, time.Time{}), warnings)
}

func (r *receiver) hear(datagram []byte, now time.Duration) {
	r.receive(datagram, netip.AddrPort{}, netip.AddrPort{}, now)
}

// PeerState returns the state of a peer's entity, at rest at the stage's origin.
func PeerState(equipment string, number uint16) *pdu.EntityState {
	scene := stage.Scene()
	return &pdu.EntityState{
		Header: pdu.Header{Version: 6, Exercise: 1}, Entity: pdu.ID{Site: 2, Application: 20, Number: number}, Force: 1,
		EntityType: scene.Catalog.Find(equipment).DIS, Location: location(scene.Map.Place(r3.Vec{}).ECEF), Algorithm: 2,
	}
}

func TestTheVRForcesConvoyAttackIsUnderstood(t *testing.T) {
	scene := stage.Scene()
	scene.Map = geo.NewMap(geo.LatLon{Lat: 36.005, Lon: -122.985})
	r := testReceiver(scene)
	entities, fired := map[cgf.EntityID]cgf.Entity{}, map[cgf.ShotID]bool{}
	var ended, hits int
	for packet, err := range Packets(bytes.NewReader(stage.Read(t, stage.Data(t, "dis/captures/vrforces*")[0]))) {
		if err != nil {
			t.Fatal(err)
		}
		now := packet.Time.Sub(time.Unix(0, 0))
		r.hear(packet.Data, now)
		for _, command := range r.remotes.Commands(now, 1) {
			switch c := command.(type) {
			case cgf.Reflect:
				for _, reflection := range c.Entities {
					entities[reflection.Entity.ID] = reflection.Entity
				}
			case cgf.RemoteFire:
				fired[c.Shot] = entities[c.Shooter].Force == cgf.Friendly && entities[c.Target].Force == cgf.Opposing
			case cgf.RemoteDetonation:
				if fired[c.Shot] {
					ended++
				}
				if c.Result == cgf.Hit && r3.Norm(r3.Sub(c.At, entities[c.Target].Position)) < 15 {
					hits++
				}
			}
		}
	}
	// The counts are tshark's.
	if len(entities) != 7 || len(fired) != 15 || ended != 13 || hits != 3 || r.count().Received != 759 || len(r.takeTraffic()) != 759 {
		t.Errorf("%d entities, %d shots, %d ends, %d hits; %+v", len(entities), len(fired), ended, hits, r.count())
	}
}

func TestBadTrafficIsCountedAndTheRestOfItsDatagramIsRead(t *testing.T) {
	r := testReceiver(stage.Scene())
	broken, foreign, clashing := PeerState("M1A2", 1), PeerState("M1A2", 2), PeerState("M1A2", 3)
	broken.Velocity[0], foreign.Exercise, clashing.Entity = float32(math.NaN()), 2, pdu.ID{Site: 1, Application: 100, Number: 1}
	flare := &pdu.Fire{Header: pdu.Header{Version: 7, Exercise: 1, Status: 0x10}, Location: broken.Location}
	r.hear(slices.Concat(broken.Append(nil), foreign.Append(nil), clashing.Append(nil), flare.Append(nil), PeerState("M1A2", 4).Append(nil), []byte("junk")), 0)
	r.hear(foreign.Append(nil), 0)
	if got, want := r.count(), (Counters{Received: 3, Malformed: 2, OtherExercise: 2, Clashing: 1}); got != want {
		t.Errorf("got %+v", got)
	}
	if c := r.remotes.Commands(0, 1); len(c) != 1 || len(c[0].(cgf.Reflect).Entities) != 1 || len(r.takeTraffic()) != 1 || len(r.warnings.Take()) != 3 {
		t.Errorf("got %+v", c)
	}
}

func TestTimeOutsSuitThePeersVersion(t *testing.T) {
	for _, c := range []struct {
		version   uint8
		equipment string
		speed     float32
		seconds   time.Duration
	}{{6, "M1A2", 0, 12}, {7, "M1A2", 5, 144}, {7, "AH-64D", 0, 144}, {7, "AH-64D", 5, 12}} {
		r, p := testReceiver(stage.Scene()), PeerState(c.equipment, 1)
		p.Version, p.Velocity[0] = c.version, c.speed
		r.hear(p.Append(nil), 0)
		r.remotes.Commands(c.seconds*time.Second-1, 1)
		before := r.remotes.Tally().Remote
		if r.remotes.Commands(c.seconds*time.Second, 1); before != 1 || r.remotes.Tally().Remote != 0 {
			t.Errorf("%+v: dropped at another time", c)
		}
	}
}

func TestDamageAndPostureCrossTheWire(t *testing.T) {
	find := stage.Scene().Catalog.Find
	tank, soldier, helicopter := find("M1A2").DIS, find("red-rifleman").DIS, find("AH-64D").DIS
	for _, want := range []federate.State{
		{Type: tank, Damage: cgf.MobilityKill, Posture: cgf.HullDown, Force: cgf.Opposing, Turreted: true, Turret: 0.5, TurretRate: -1, Gun: 0.25},
		{Type: tank, Damage: cgf.FirepowerKill, Frozen: true},
		{Type: tank, Damage: cgf.Destroyed, Gone: true},
		{Type: helicopter, Damage: cgf.MobilityKill, Force: cgf.Neutral},
		{Type: soldier, Posture: cgf.Kneeling},
		{Type: soldier, Posture: cgf.DugIn},
		{Type: soldier, Posture: cgf.Prone, Damage: cgf.Destroyed},
	} {
		var p pdu.EntityState
		var got federate.State
		writeState(&p, &want, 0)
		if readState(&got, &p); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func FuzzReceive(f *testing.F) {
	state := PeerState("M1A2", 1)
	state.Algorithm, state.AngularVelocity[1] = 8, 1
	state.Parameters = []pdu.Parameter{pdu.Articulation{Type: pdu.PrimaryTurret + pdu.AzimuthRate, Value: 1}.Parameter()}
	fire := &pdu.Fire{Header: state.Header, Location: state.Location, Velocity: pdu.Vector{1}, Range: 1}
	detonation := &pdu.Detonation{Header: state.Header, Location: state.Location, Velocity: pdu.Vector{1}}
	f.Add(state.Append(nil), fire.Append(nil))
	f.Add(detonation.Append(state.Append(nil)), state.Append(nil))
	h, id := state.Header, state.Entity
	f.Add(state.Append(nil), pdu.Append(nil, &pdu.EntityStateUpdate{Header: h, Entity: id, Location: state.Location, Velocity: pdu.Vector{1}}))
	f.Add(pdu.Append(nil, writeScreen(h, &federate.Screen{Type: (*federate.TypeMap)(nil).Smoke(), Center: vec(state.Location), Radius: 9}, 1)),
		pdu.Append(nil, &pdu.AggregateState{Header: h, Aggregate: id, Location: state.Location, Entities: []pdu.ID{id}}))
	scene := stage.Scene()
	f.Fuzz(func(t *testing.T, first, second []byte) {
		sane := func(vectors ...r3.Vec) {
			for _, v := range vectors {
				if !(r3.Norm(v) < 1e7) {
					t.Fatalf("%v reached the world", v)
				}
			}
		}
		r := testReceiver(scene)
		r.hear(first, 0)
		r.hear(second, 0)
		for _, now := range []time.Duration{0, 11 * time.Second, 143 * time.Second} {
			for _, command := range r.remotes.Commands(now, 1) {
				switch c := command.(type) {
				case cgf.Reflect:
					for _, x := range c.Entities {
						e := x.Entity
						sane(e.Position, e.Velocity, x.Acceleration, r3.Vec{X: float64(e.TurnRate), Y: float64(e.Turret), Z: float64(e.Attitude.Pitch)})
					}
				case cgf.RemoteFire:
					sane(c.From, c.At)
				case cgf.RemoteDetonation:
					sane(c.From, c.At)
				case cgf.RemoteSmoke:
					sane(c.Center, r3.Vec{X: c.Radius})
				case cgf.ReflectAggregates:
					for _, a := range c.Aggregates {
						sane(a.Position, r3.Vec{X: float64(a.Heading)})
					}
				}
			}
		}
	})
}
