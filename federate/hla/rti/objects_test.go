package rti_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/opfor/opfor/federate/hla/fedpro"
	"github.com/opfor/opfor/federate/hla/fom"
	"github.com/opfor/opfor/federate/hla/rti"
)

func TestSubscriberToSuperclassSeesOnlyWhatItAskedFor(t *testing.T) {
	server := listen(t, rti.Options{})
	a, b := player(t, server, "a"), join(t, server, "b")
	a.ok(a.ReserveName("T1"))
	same(t, expect[fedpro.NameReserved](a).OK, true)
	b.ok(b.ReserveName("T1"))
	same(t, expect[fedpro.NameReserved](b).OK, false)
	tank := must(a.Register(a.ctx, fedpro.Registration{Class: a.tank, Name: "T1"}))[0]
	b.quiet()

	b.ok(b.Subscribe(b.ctx, b.vehicle, list(b.place)))
	same(t, expect[fedpro.Discovered](b), fedpro.Discovered{Object: tank, Class: b.vehicle, Name: "T1", Producer: a.self})
	b.ok(b.RequestClassValues(b.vehicle, list(b.place), []byte("late")))
	same(t, expect[fedpro.ValuesWanted](a), fedpro.ValuesWanted{Object: tank, Attributes: list(a.place), Tag: []byte("late")})
	a.ok(a.Update(tank, list(value(a.turret, "left"), value(a.place, "hill"), value(a.smoke, "none")), []byte("tag")))
	same(t, expect[fedpro.Reflected](b), fedpro.Reflected{Object: tank, Values: list(value(b.place, "hill")), Envelope: fedpro.Envelope{Tag: []byte("tag"), Producer: a.self}})

	b.ok(b.Forget(tank))
	b.quiet()
	a.ok(a.Update(tank, list(value(a.place, "ford")), nil))
	expect[fedpro.Discovered](b)
	expect[fedpro.Reflected](b)

	b.ok(b.Update(tank, list(value(b.place, "sea")), nil))
	same(t, expect[fedpro.Refused](b).Err.Name, "AttributeNotOwned")
	b.ok(b.Delete(tank, nil))
	same(t, expect[fedpro.Refused](b).Err.Name, "DeletePrivilegeNotHeld")
	b.ok(b.Unsubscribe(b.ctx, b.vehicle))
	a.ok(a.Update(tank, list(value(a.place, "wood")), nil))
	a.ok(a.Delete(tank, nil))
	same(t, expect[fedpro.Removed](b).Object, tank)
	a.ok(a.ReleaseName("T1"))
	a.quiet()
	b.ok(b.ReserveName("T1"))
	same(t, expect[fedpro.NameReserved](b).OK, true)
}

func TestInteractionIsPromotedToSubscribedClass(t *testing.T) {
	server := listen(t, rti.Options{})
	a, b := player(t, server, "a"), player(t, server, "b")
	values := list(value(a.aim, "bridge"), value(a.rounds, "5"))
	a.ok(a.Send(a.burst, values, nil))
	same(t, expect[fedpro.Refused](a).Err.Name, "InteractionClassNotPublished")
	a.ok(a.PublishInteraction(a.ctx, a.burst))
	a.ok(a.Send(a.burst, values, nil))
	same(t, expect[fedpro.Received](b), fedpro.Received{Class: b.shot, Values: values[:1], Envelope: fedpro.Envelope{Producer: a.self}})
	a.quiet()
}

func TestFederationRefusesWithTheStandardsExceptions(t *testing.T) {
	server := listen(t, rti.Options{})
	a, b := player(t, server, "a"), connect(t, server)
	_, _, err := b.Join(b.ctx, "peace", "b", "test")
	b.refused(err, "FederationExecutionDoesNotExist")
	_, _, err = b.Join(b.ctx, "war", "a", "test")
	b.refused(err, "FederateNameAlreadyInUse")
	_, err = b.ObjectClass(b.ctx, "Vehicle")
	b.refused(err, "FederateNotExecutionMember")
	_, err = a.ObjectClass(a.ctx, "Ship")
	a.refused(err, "NameNotFound")
	a.refused(a.Publish(a.ctx, a.vehicle, list(a.turret)), "AttributeNotDefined")
	b.refused(b.Destroy(b.ctx, "war"), "FederatesCurrentlyJoined")
	b.refused(b.Create(b.ctx, "x", nil, "sundial"), "CouldNotCreateLogicalTimeFactory")
	b.refused(b.Create(b.ctx, "x", list(fedpro.Module{Name: "x.xml", Content: []byte("<objectModel")}), ""), "ErrorReadingFOM")
	b.refused(b.Create(b.ctx, "x", list(fedpro.Module{Name: "x.xml", Content: make([]byte, fom.MaxSize+1)}), ""), "ErrorReadingFOM")

	b.ok(b.ListFederates(b.ctx, "war"))
	same(t, expect[fedpro.Federates](b).Federates, list(fedpro.Listed{Name: "a", Kind: "test"}))
	a.newTank()
	a.refused(a.Resign(a.ctx, fedpro.NoAction), "FederateOwnsAttributes")
	a.ok(a.Resign(a.ctx, fedpro.DeleteObjects))
	b.ok(b.Destroy(b.ctx, "war"))
	b.ok(b.ListFederates(b.ctx, "war"))
	same(t, expect[fedpro.Federates](b).Exists, false)
}

func TestJoinerMayAddClassesButNotAttributes(t *testing.T) {
	server := listen(t, rti.Options{})
	a, b := join(t, server, "a"), connect(t, server)
	edited := func(old, added string) fedpro.Module {
		return fedpro.Module{Name: "more.xml", Content: []byte(strings.Replace(string(testFOM.Content), old, added+old, 1))}
	}
	_, _, err := b.Join(b.ctx, "war", "b", "test", edited("<objectClass><name>Tank", "<attribute><name>Fuel</name><dataType>HLAcount</dataType></attribute>"))
	b.refused(err, "InconsistentFOM")
	_, _, err = b.Join(b.ctx, "war", "", "test", edited("<objectClass><name>Tank", "<objectClass><name>Truck</name></objectClass>"))
	b.ok(err)
	same(t, must(a.Attribute(a.ctx, must(a.ObjectClass(a.ctx, "Vehicle.Truck")), "Place")), a.place)
	same(t, must(b.ObjectClass(b.ctx, "Vehicle.Tank")), a.tank)
}

func TestRealModulesMakeAFederation(t *testing.T) {
	paths, _ := filepath.Glob("../../../../shared/data/hla/rpr2/RPR-*.xml")
	if len(paths) == 0 {
		t.Skip("the reference data is absent")
	}
	var modules []fedpro.Module
	for _, path := range append(paths, "../../../../shared/data/hla/ieee1516-2010/HLAstandardMIM.xml") {
		modules = append(modules, fedpro.Module{Name: filepath.Base(path), Content: must(os.ReadFile(path))})
	}
	p := connect(t, listen(t, rti.Options{}))
	p.ok(p.Create(p.ctx, "rpr", modules, fedpro.IntegerTime))
	_, time, err := p.Join(p.ctx, "rpr", "a", "test")
	p.ok(err)
	same(t, time, fedpro.IntegerTime)
	vehicle := must(p.ObjectClass(p.ctx, "BaseEntity.PhysicalEntity.Platform.GroundVehicle"))
	same(t, must(p.Attribute(p.ctx, vehicle, "Spatial")), must(p.Attribute(p.ctx, must(p.ObjectClass(p.ctx, "BaseEntity")), "Spatial")))
	p.ok(p.Advance(p.ctx, fedpro.TimeAdvance, 100_000))
	same(t, expect[fedpro.Granted](p).Time, 100_000)
}

func TestSyncPointWaitsForLatecomersAndNamesThem(t *testing.T) {
	server := listen(t, rti.Options{})
	a, b := join(t, server, "a"), join(t, server, "b")
	a.ok(a.RegisterSyncPoint(a.ctx, "start", []byte("go")))
	same(t, expect[fedpro.SyncRegistered](a).OK, true)
	c := join(t, server, "c")
	for _, p := range list(a, b, c) {
		same(t, expect[fedpro.SyncAnnounced](p), fedpro.SyncAnnounced{Label: "start", Tag: []byte("go")})
	}
	b.ok(b.RegisterSyncPoint(b.ctx, "start", nil))
	same(t, expect[fedpro.SyncRegistered](b).OK, false)
	a.ok(a.AchieveSyncPoint(a.ctx, "start", true))
	same(t, must(a.AwaitedAtSyncPoint(a.ctx, "start")), list("b", "c"))
	b.ok(b.AchieveSyncPoint(b.ctx, "start", false))
	same(t, must(a.AwaitedAtSyncPoint(a.ctx, "start")), list("c"))
	a.quiet()
	c.Close()
	same(t, expect[fedpro.Synchronized](a), fedpro.Synchronized{Label: "start", Failed: list(b.self)})
}

func TestManagementObjectsListFederates(t *testing.T) {
	server := listen(t, rti.Options{})
	a := join(t, server, "a")
	class := must(a.ObjectClass(a.ctx, "HLAmanager.HLAfederate"))
	name := must(a.Attribute(a.ctx, class, "HLAfederateName"))
	a.ok(a.Subscribe(a.ctx, class, list(name)))
	expect[fedpro.Discovered](a)
	b := join(t, server, "bé")
	mirror := expect[fedpro.Discovered](a).Object
	a.ok(a.RequestValues(mirror, list(name), nil))
	same(t, expect[fedpro.Reflected](a).Values, list(value(name, "\x00\x00\x00\x02\x00b\x00\xe9")))
	b.ok(b.Resign(b.ctx, fedpro.NoAction))
	same(t, expect[fedpro.Removed](a).Object, mirror)
}
