package hla_test

import (
	"encoding/binary"
	"math"
	"net"
	"strconv"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis"
	"github.com/opfor/opfor/federate/hla"
	"github.com/opfor/opfor/federate/hla/fedpro"
	"github.com/opfor/opfor/federate/hla/rti"
	"github.com/opfor/opfor/federate/internal/stage"
)

func tanks(count int) stage.Unit { return stage.Unit{Type: "T-72B", Count: count, Force: cgf.Opposing} }

func TestLateJoinerSeesWhatNeverMovesAndThenItsChanges(t *testing.T) {
	t.Parallel()
	o := in(serve(t, rti.Options{}))
	o.Policy.Heartbeat = time.Minute
	red := start(t, o, 1, tanks(3))
	eventually(t, "they are sent", func() bool { return red.federate.Counters().Sent >= 3 })
	blue := start(t, o, 2)
	blue.awaitRemote(t, 3)
	if seen, _ := blue.sees("E2"); r3.Norm(r3.Sub(seen.Position, red.frame.Entities[1].Position)) > 0.01 || seen.Force != cgf.Opposing {
		t.Errorf("E2 is seen as %+v", seen)
	}

	red.frame.Entities[0].Damage, red.frame.Entities[1].Mounted, red.frame.Entities[2].Turret = cgf.MobilityKill, true, 1
	red.Publish(red.frame, nil)
	eventually(t, "the damage, the boarding and the turret are seen", func() bool {
		first, _ := blue.sees("E1")
		third, _ := blue.sees("E3")
		return first.Damage == cgf.MobilityKill && len(blue.remote) == 2 && math.Abs(float64(third.Turret)-1) < 1e-6
	})
	red.frame.Entities[1].Mounted = false
	red.Publish(red.frame, nil)
	blue.awaitRemote(t, 3)

	check(t, red.Close())
	blue.awaitRemote(t, 0)
	if c := red.federate.Counters(); c.Stage != hla.Resigned || c.Refused > 0 || red.hear().news+blue.news != "" {
		t.Errorf("red left as %+v, with the news %q and %q", c, red.news, blue.news)
	}
}

func TestUpdatesHoldOnlyWhatChanged(t *testing.T) {
	t.Parallel()
	server := serve(t, rti.Options{})
	viewer := visit(t, server, ownFOM())
	class, members := viewer.attributes(groundVehicle, "DamageState", "Marking", "Spatial")
	check(t, viewer.Subscribe(t.Context(), class, members))
	red := start(t, in(server), 1, tanks(1))
	if first := await[fedpro.Reflected](viewer); len(first.Values) != 3 || len(first.Tag) != 9 {
		t.Errorf("the first update is %+v", first)
	}
	red.frame.Entities[0].Damage = cgf.Destroyed
	red.Publish(red.frame, nil)
	if next := await[fedpro.Reflected](viewer); len(next.Values) != 1 || next.Values[0].Member != members[0] || string(next.Values[0].Data) != "\x00\x00\x00\x03" {
		t.Errorf("the next update is %+v", next)
	}
}

func TestAskedForValuesAreDeadReckonedToThePresent(t *testing.T) {
	t.Parallel()
	o := in(serve(t, rti.Options{}))
	o.Policy.Heartbeat, o.Policy.Distance = time.Minute, 50
	red := start(t, o, 1, tanks(1))
	red.frame.Entities[0].Velocity = r3.Vec{Y: 100}
	red.Publish(red.frame, nil)
	for range 10 {
		time.Sleep(stage.Step)
		stage.Tick(red.frame)
		red.Publish(red.frame, nil)
	}
	blue := start(t, o, 2)
	blue.awaitRemote(t, 1)
	if seen, _ := blue.sees("E1"); seen.Position.Y < red.frame.Entities[0].Position.Y-50 {
		t.Errorf("it is seen at %v, and is at %v", seen.Position, red.frame.Entities[0].Position)
	}
}

// spatial is a static SpatialVariantStruct at the middle of the map, laid out by hand.
func spatial() []byte {
	b, at := make([]byte, 48), stage.Scene().Map.Place(r3.Vec{Z: 100}).ECEF
	b[0] = 1
	for i, v := range []float64{at.X, at.Y, at.Z} {
		binary.BigEndian.PutUint64(b[8+8*i:], math.Float64bits(v))
	}
	return b
}

func tank(number byte, marking string) values {
	return values{
		"EntityIdentifier": {0, 7, 0, 7, 0, number}, "EntityType": {1, 1, 0, 225, 1, 1, 3, 0}, "Spatial": spatial(),
		"Marking": append([]byte("\x01"+marking), make([]byte, 11-len(marking))...),
	}
}

const netn = `<objectModel><objects><objectClass><name>HLAobjectRoot</name><objectClass><name>BaseEntity</name>
<objectClass><name>PhysicalEntity</name><objectClass><name>Platform</name><objectClass><name>GroundVehicle</name>
<objectClass><name>NETN_GroundVehicle</name><attribute><name>Callsign</name><dataType>HLAunicodeString</dataType></attribute>
</objectClass></objectClass></objectClass></objectClass></objectClass></objectClass></objects></objectModel>`

func TestSubclassIsUnderstoodAndMalformedAttributeIsSkipped(t *testing.T) {
	t.Parallel()
	server := serve(t, rti.Options{})
	other := visit(t, server, ownFOM(), netn)
	object, update := other.register(groundVehicle + ".NETN_GroundVehicle")
	blue := start(t, in(server), 2)
	await[fedpro.ValuesWanted](other)
	for name, data := range tank(1, "TANK1") {
		if name != "Spatial" {
			update(values{name: data})
		}
	}
	update(values{"Spatial": spatial()})
	eventually(t, "it is seen", func() bool { _, seen := blue.sees("TANK1"); return seen })

	update(values{"Spatial": spatial()[:41], "DamageState": {0, 0, 0, 3}})
	eventually(t, "the rest of the update counts", func() bool { r, _ := blue.sees("TANK1"); return r.Damage == cgf.Destroyed })
	other.send("MunitionDetonation", values{"DetonationLocation": {1, 2, 3}})
	blue.awaitNews(t, "malformed MunitionDetonation: DetonationLocation")
	if r, _ := blue.sees("TANK1"); blue.federate.Counters().Malformed != 2 || math.Hypot(r.Position.X, r.Position.Y) > 0.01 || !strings.Contains(blue.news, "Spatial: the value is too short") {
		t.Errorf("it is at %v after %+v and %q", r.Position, blue.federate.Counters(), blue.news)
	}
	check(t, other.Delete(object, nil))
	blue.awaitRemote(t, 0)
}

func TestEntitiesAreKeyedByIdentifier(t *testing.T) {
	t.Parallel()
	server := serve(t, rti.Options{})
	other, blue := visit(t, server, ownFOM()), start(t, in(server), 2)
	place := func(given values) fedpro.Object {
		object, update := other.register(groundVehicle)
		await[fedpro.ValuesWanted](other)
		update(given)
		return object
	}
	ghost := place(tank(1, "SAME"))
	place(tank(2, "SAME"))
	place(tank(1, "SAME")) // its simulator has been restarted
	check(t, other.Delete(ghost, nil))
	for range 2 {
		unnumbered := tank(0, "ZERO")
		unnumbered["EntityIdentifier"] = make([]byte, 6)
		place(unnumbered)
	}
	eventually(t, "all is heard", func() bool { return blue.federate.Counters().Received == 5 })
	blue.awaitRemote(t, 4)
}

func TestShotsSmokeAndUnitsCross(t *testing.T) {
	t.Parallel()
	o := in(serve(t, rti.Options{}))
	o.Policy.Aggregates = catalog.Team
	blue := start(t, o, 2, stage.Unit{Type: "M1A2", Count: 1, Force: cgf.Friendly})
	red := join(t, o, tanks(2))
	red.frame.Roster.Units[0].Echelon, red.frame.Roster.Units[0].Name = catalog.Platoon, "1 Tank Plt"
	red.frame.Roster.Sides = []cgf.Side{{Force: cgf.Opposing}}
	red.frame.Smoke = []cgf.Cloud{{Center: r3.Vec{X: 300, Z: 100}, Radius: 40}}
	scene := stage.Scene()
	scene.Policy = o.Policy
	red.Link = federate.NewLink(scene, red.frame, federate.Manner{Site: 1, Application: 1, Speed: 1}, new(federate.Warnings))
	red.Start(red.frame, red.federate)
	red.awaitRemote(t, 1)
	blue.awaitRemote(t, 2)

	target, _ := red.sees("E1")
	red.Publish(red.frame, volley(target.ID))
	eventually(t, "the round lands", func() bool { return len(heard[cgf.RemoteDetonation](blue)) == 1 })
	shooter, _ := blue.sees("E2")
	fire, end := heard[cgf.RemoteFire](blue)[0], heard[cgf.RemoteDetonation](blue)[0]
	if fire.Shot != end.Shot || end.Shooter != shooter.ID || end.Target != 1 || end.Result != cgf.Hit || end.Weapon != gun() {
		t.Errorf("heard %+v and %+v", fire, end)
	}
	eventually(t, "the smoke and the platoon are seen", func() bool {
		smoke, units := heard[cgf.RemoteSmoke](blue), heard[cgf.ReflectAggregates](blue)
		if len(smoke) == 0 || len(units) == 0 || len(units[len(units)-1].Aggregates) == 0 {
			return false
		}
		unit := units[len(units)-1].Aggregates[0]
		return smoke[0].Radius == 40 && math.Abs(smoke[0].Center.X-300) < 0.01 && unit.Name == "1 Tank Plt" && unit.Strength == 2
	})
}

func gun() catalog.WeaponID { return stage.Scene().Catalog.Find("T-72B").Weapons[0].Weapon.ID }

func volley(target cgf.EntityID) []cgf.Event {
	fired := cgf.Event{Kind: cgf.Fired, Shot: 1, Entity: 2, Target: target, Weapon: gun(), From: r3.Vec{Z: 100}, At: r3.Vec{Y: 900, Z: 100}}
	landed := fired
	landed.Kind, landed.Result = cgf.Detonated, cgf.Hit
	return []cgf.Event{fired, landed}
}

func TestPeerOnBothProtocolsSeesEverythingOnce(t *testing.T) {
	t.Parallel()
	free := must(net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)}))
	free.Close()
	o, overDIS := in(serve(t, rti.Options{})), dis.Options{Address: "127.255.255.255:" + strconv.Itoa(free.LocalAddr().(*net.UDPAddr).Port), Speed: 1}
	both := func(units ...stage.Unit) (*engine, *dis.Link) {
		e := join(t, o, units...)
		link := must(dis.Open(overDIS, stage.Scene(), e.frame, e.federate))
		e.Link = link.Link
		return e, link
	}
	blue, blueDIS := both()
	red, _ := both(tanks(3))
	eventually(t, "they are heard both ways", func() bool { return blue.federate.Counters().Received >= 3 && blueDIS.Counters().Received >= 3 })
	red.Publish(red.frame, volley(0))
	eventually(t, "the shot is heard both ways", func() bool { return blueDIS.Counters().Duplicates == 2 })
	red.Order(federate.Freeze, time.Now())
	requests := 0
	eventually(t, "the order comes", func() bool { due, _ := blue.Requests(); requests += len(due); return requests > 0 })
	if blue.awaitRemote(t, 3); blue.arrivals != 3 || len(heard[cgf.RemoteFire](blue)) != 1 || len(heard[cgf.RemoteDetonation](blue)) != 1 {
		t.Errorf("%d arrivals, and %+v", blue.arrivals, blue.others)
	}
	check(t, red.Close())
	blue.awaitRemote(t, 0)
	if due, _ := blue.Requests(); requests+len(due) != 1 {
		t.Errorf("the order came %d times", requests+len(due))
	}
}

func TestManagerIsAcknowledgedAndNobodyIsKeptWaiting(t *testing.T) {
	t.Parallel()
	server := serve(t, rti.Options{})
	red := start(t, in(server), 9, tanks(1))
	manager := visit(t, server)
	acknowledge := must(manager.InteractionClass(t.Context(), "Acknowledge"))
	check(t, manager.SubscribeInteraction(t.Context(), acknowledge))
	check(t, manager.RegisterSyncPoint(t.Context(), "ReadyToRun", nil))
	check(t, manager.AchieveSyncPoint(t.Context(), await[fedpro.SyncAnnounced](manager).Label, true))
	if synced := await[fedpro.Synchronized](manager); len(synced.Failed) > 0 {
		t.Errorf("the sync point ended as %+v", synced)
	}

	manager.send("StopFreeze", values{"OriginatingEntity": {0, 7, 0, 7, 0, 0}, "ReceivingEntity": {255, 255, 255, 255, 255, 255}, "RequestIdentifier": {0, 0, 0, 42}})
	answer := map[fedpro.Member]string{}
	for _, v := range await[fedpro.Received](manager).Values {
		answer[v.Member] = string(v.Data)
	}
	for name, want := range map[string]string{"OriginatingEntity": "\x00\x01\x00\x09\x00\x00", "RequestIdentifier": "\x00\x00\x00*", "AcknowledgeFlag": "\x00\x04", "ResponseFlag": "\x00\x01"} {
		if got := answer[must(manager.Parameter(t.Context(), acknowledge, name))]; got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	if due, _ := red.Requests(); len(due) != 1 || due[0].Kind != federate.Freeze {
		t.Errorf("the requests are %+v", due)
	}

	blue := start(t, in(server), 2)
	blue.awaitRemote(t, 1)
	check(t, manager.RequestSave(t.Context(), "noon"))
	await[fedpro.SaveWanted](manager)
	red.frame.Entities[0].Damage = cgf.Destroyed
	red.Publish(red.frame, nil)
	check(t, manager.BeginSave(t.Context()))
	check(t, manager.FinishSave(t.Context(), true))
	if saved := await[fedpro.Saved](manager); saved.Failure == "" {
		t.Error("a save that holds nothing of ours was reported as good")
	}
	eventually(t, "what happened during the save is seen", func() bool { r, _ := blue.sees("E1"); return r.Damage == cgf.Destroyed })
}

func TestLastToLeaveDestroysTheFederation(t *testing.T) {
	t.Parallel()
	server := serve(t, rti.Options{})
	first, second := start(t, in(server), 1), start(t, in(server), 2)
	client := must(fedpro.Connect(t.Context(), fedpro.Options{Address: server.Addr()}))
	defer client.Close()
	for i, e := range []*engine{first, second} {
		check(t, e.Close())
		check(t, client.ListFederations(t.Context()))
		if left := await[fedpro.Federations](&stranger{Client: client, t: t}).Federations; len(left) != 1-i {
			t.Errorf("after %d have left there are %v", i+1, left)
		}
	}
}

// BenchmarkMovingEntities takes states from one world's frame to another's commands, through the built-in RTI.
func BenchmarkMovingEntities(b *testing.B) {
	const count = 20_000
	o := in(serve(b, rti.Options{}))
	red, blue := start(b, o, 1, tanks(count)), start(b, o, 2)
	blue.awaitRemote(b, count)
	for b.Loop() {
		before := blue.federate.Counters().Received
		for i := range red.frame.Entities {
			red.frame.Entities[i].Position.Y += 5
		}
		red.Publish(red.frame, nil)
		eventually(b, "they have moved", func() bool { return blue.federate.Counters().Received >= before+count })
		blue.Commands()
	}
	b.ReportMetric(float64(b.N)*count/b.Elapsed().Seconds(), "updates/s")
}
