//go:build unix

package bridge_test

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/opfor/opfor/federate/hla/bridge"
	"github.com/opfor/opfor/federate/hla/fedpro"
	"github.com/opfor/opfor/federate/internal/stage"
)

// loopback is a network of nothing but lo, which carries multicast.
const loopback = "ip link set lo up multicast on && ip route add 224.0.0.0/4 dev lo"

// portico returns Portico's classpath, and whether the test is now where Portico's multicasts lead nowhere.
func portico(t *testing.T) (classpath string, isolated bool) {
	classpath = os.Getenv("OPFOR_PORTICO")
	if classpath == "" || testing.Short() {
		t.Skip("set OPFOR_PORTICO to the classpath of Portico 2.1, and leave out -short")
	}
	if !stage.Isolated(t, loopback) {
		return "", false
	}
	if interfaces := must(net.Interfaces()); slices.ContainsFunc(interfaces, func(i net.Interface) bool {
		return i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0
	}) {
		t.Fatalf("the namespace has more than loopback: %v", interfaces)
	}
	t.Setenv("JAVA_TOOL_OPTIONS", "-Djava.net.preferIPv4Stack=true -Dportico.jgroups.udp.bindAddress=127.0.0.1 -Dportico.logdir="+t.TempDir())
	return classpath, true
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// A member is a federate of the federation Depot, which publishes and subscribes to all of it.
type member struct {
	*fedpro.Client
	t       *testing.T
	ctx     context.Context
	handle  fedpro.Federate
	truck   fedpro.ObjectClass
	load    []fedpro.Member
	horn    fedpro.InteractionClass
	tune    fedpro.Member
	arrived []fedpro.Callback
}

func depot() []fedpro.Module {
	return []fedpro.Module{{Name: "site files/depot.xml", Content: must(os.ReadFile("testdata/depot.xml"))}}
}

func join(t *testing.T, classpath, name string) *member {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	m := &member{t: t, ctx: ctx, Client: must(bridge.Connect(ctx, bridge.Options{Classpath: classpath, Log: os.Stderr}))}
	t.Cleanup(m.Close)
	if err := m.Create(ctx, "Depot", depot(), fedpro.FloatTime); !fedpro.IsException(err, "FederationExecutionAlreadyExists") {
		check(err)
	}
	handle, kind, err := m.Join(ctx, "Depot", name, "test")
	if m.handle = handle; err != nil || kind != fedpro.FloatTime {
		t.Fatalf("joined with time %q: %v", kind, err)
	}
	m.truck = must(m.ObjectClass(ctx, "HLAobjectRoot.Truck"))
	m.load = []fedpro.Member{must(m.Attribute(ctx, m.truck, "Load"))}
	m.horn = must(m.InteractionClass(ctx, "HLAinteractionRoot.Horn"))
	m.tune = must(m.Parameter(ctx, m.horn, "Tune"))
	check(m.Publish(ctx, m.truck, m.load))
	check(m.Subscribe(ctx, m.truck, m.load))
	check(m.PublishInteraction(ctx, m.horn))
	check(m.SubscribeInteraction(ctx, m.horn))
	return m
}

// next returns the member's next callback, which must be a C.
func next[C fedpro.Callback](m *member) C {
	m.t.Helper()
	var callback C
	if len(m.arrived) == 0 {
		var err error
		if m.arrived, err = m.Next(m.ctx); err != nil {
			m.t.Fatalf("waiting for %T: %v", callback, err)
		}
	}
	callback, ok := m.arrived[0].(C)
	if !ok {
		m.t.Fatalf("got %T %+v, want %T", m.arrived[0], m.arrived[0], callback)
	}
	m.arrived = m.arrived[1:]
	return callback
}

func expect[C fedpro.Callback](m *member, want C) {
	m.t.Helper()
	if got := next[C](m); !reflect.DeepEqual(got, want) {
		m.t.Fatalf("got %.400s, want %.400s", fmt.Sprintf("%#v", got), fmt.Sprintf("%#v", want))
	}
}

func (m *member) loaded(cargo string) []fedpro.Value {
	return []fedpro.Value{{Member: m.load[0], Data: []byte(cargo)}}
}

// shareTruck registers a truck, and waits until the other federate knows it.
func (m *member) shareTruck(other *member) fedpro.Object {
	truck := must(m.Register(m.ctx, fedpro.Registration{Class: m.truck}))[0]
	if found := next[fedpro.Discovered](other); found.Object != truck || found.Class != other.truck {
		m.t.Fatalf("discovered %+v", found)
	}
	return truck
}

func TestPorticoCarriesObjectsInteractionsAndSyncPoints(t *testing.T) {
	classpath, isolated := portico(t)
	if !isolated {
		return
	}
	a, b := join(t, classpath, "Anvil"), join(t, classpath, "Bücker")
	ctx := a.ctx
	if name := must(a.FederateName(ctx, b.handle)); name != "Bücker" {
		t.Errorf("the other federate is %q", name)
	}
	if _, err := a.ObjectClass(ctx, "HLAobjectRoot.Barge"); !fedpro.IsException(err, "NameNotFound") {
		t.Errorf("looking up a missing class: %v", err)
	}
	if _, err := a.CreateRegion(ctx); !fedpro.IsException(err, "RTIinternalError") {
		t.Errorf("creating a region: %v", err)
	}

	check(a.RegisterSyncPoint(ctx, "Ready", []byte("go")))
	expect(a, fedpro.SyncRegistered{Label: "Ready", OK: true})
	for _, m := range []*member{a, b} {
		expect(m, fedpro.SyncAnnounced{Label: "Ready", Tag: []byte("go")})
		check(m.AchieveSyncPoint(ctx, "Ready", true))
	}
	expect(a, fedpro.Synchronized{Label: "Ready"})
	expect(b, fedpro.Synchronized{Label: "Ready"})

	check(a.SetTransport(ctx, a.truck, a.load, must(a.Transport(ctx, "HLAreliable"))))
	check(a.ReserveName("Truck 1"))
	expect(a, fedpro.NameReserved{Name: "Truck 1", OK: true})
	truck := must(a.Register(ctx, fedpro.Registration{Class: a.truck, Name: "Truck 1"}))[0]
	expect(b, fedpro.Discovered{Object: truck, Class: b.truck, Name: "Truck 1"})
	check(b.RequestValues(truck, b.load, []byte("late")))
	expect(a, fedpro.ValuesWanted{Object: truck, Attributes: a.load, Tag: []byte("late")})

	envelope := fedpro.Envelope{Tag: []byte("tag"), Producer: a.handle}
	large := string(bytes.Repeat([]byte{0, 0xFF, '\n'}, 50_000))
	check(a.Update(truck, a.loaded(large), envelope.Tag))
	expect(b, fedpro.Reflected{Object: truck, Values: b.loaded(large), Envelope: envelope})

	const burst = 20_000
	began := time.Now()
	for i := range burst {
		check(a.Update(truck, a.loaded(string(rune(i))), envelope.Tag))
	}
	for i := range burst {
		expect(b, fedpro.Reflected{Object: truck, Values: b.loaded(string(rune(i))), Envelope: envelope})
	}
	t.Logf("%.0f updates a second", burst/time.Since(began).Seconds())

	tune := []fedpro.Value{{Member: a.tune, Data: []byte("toot")}}
	check(a.Send(a.horn, tune, envelope.Tag))
	expect(b, fedpro.Received{Class: b.horn, Values: tune, Envelope: envelope})
	check(a.Delete(truck, envelope.Tag))
	expect(b, fedpro.Removed{Object: truck, Envelope: envelope})
	check(a.Update(truck, a.loaded("ghost"), nil))
	if refused := next[fedpro.Refused](a); refused.Err.Name != "ObjectInstanceNotKnown" {
		t.Errorf("updating a deleted object: %v", refused.Err)
	}

	// A federate that goes without resigning takes its objects with it.
	truck = b.shareTruck(a)
	b.Close()
	if removed := next[fedpro.Removed](a); removed.Object != truck {
		t.Errorf("removed %+v", removed)
	}
	check(a.Resign(ctx, fedpro.CancelDeleteDivest))
	// The other bridge may be the first to find it empty.
	if err := a.Destroy(ctx, "Depot"); !fedpro.IsException(err, "FederationExecutionDoesNotExist") {
		check(err)
	}
}

func TestPorticoGrantsTimeAfterTheMessagesDue(t *testing.T) {
	classpath, isolated := portico(t)
	if !isolated {
		return
	}
	a, b := join(t, classpath, "Anvil"), join(t, classpath, "Bellows")
	ctx := a.ctx
	check(a.SetOrder(ctx, a.truck, a.load, fedpro.TimestampOrder))
	truck := a.shareTruck(b)
	for _, m := range []*member{a, b} {
		check(m.EnableRegulation(ctx, 0.5))
		expect(m, fedpro.Regulating{})
		check(m.EnableConstrained(ctx))
		expect(m, fedpro.Constrained{})
	}
	advance := func(m *member, mode fedpro.AdvanceMode, to fedpro.Time) { check(m.Advance(ctx, mode, to)) }
	granted := func(m *member, at fedpro.Time) {
		t.Helper()
		expect(m, fedpro.Granted{Time: at, Optimistic: at})
	}
	reflected := func(cargo string, at fedpro.Time) {
		t.Helper()
		envelope := fedpro.Envelope{Tag: []byte("tag"), Producer: a.handle, Timed: true, Time: at, Order: fedpro.TimestampOrder}
		expect(b, fedpro.Reflected{Object: truck, Values: b.loaded(cargo), Envelope: envelope})
	}

	advance(b, fedpro.TimeAdvance, 2)
	time.Sleep(300 * time.Millisecond)
	if early := b.Poll(); len(early) > 0 {
		t.Fatalf("while the other federate held time back: %+v", early)
	}
	must(a.UpdateAt(truck, a.loaded("third"), []byte("tag"), 2.75))
	must(a.UpdateAt(truck, a.loaded("second"), []byte("tag"), 1.5))
	must(a.UpdateAt(truck, a.loaded("first"), []byte("tag"), 0.75))
	advance(a, fedpro.TimeAdvance, 2)
	reflected("first", 0.75)
	reflected("second", 1.5)
	granted(b, 2)
	granted(a, 2)

	advance(a, fedpro.TimeAdvance, 3)
	advance(b, fedpro.TimeAdvance, 3)
	reflected("third", 2.75)
	granted(a, 3)
	granted(b, 3)

	const steps = 100
	began := time.Now()
	for now := fedpro.Time(4); now < 4+steps; now++ {
		advance(a, fedpro.TimeAdvance, now)
		advance(b, fedpro.TimeAdvance, now)
		granted(a, now)
		granted(b, now)
	}
	t.Logf("%.0f steps a second", steps/time.Since(began).Seconds())
	if now := must(b.LogicalTime(ctx)); now != 3+steps {
		t.Errorf("the time is %v", now)
	}

	// A regulating federate that goes without resigning does not freeze time.
	check(a.Delete(truck, nil))
	advance(b, fedpro.TimeAdvance, 500)
	next[fedpro.Removed](b)
	a.Close()
	granted(b, 500)
}

func TestPorticoTransfersOwnership(t *testing.T) {
	classpath, isolated := portico(t)
	if !isolated {
		return
	}
	a, b := join(t, classpath, "Anvil"), join(t, classpath, "Bellows")
	ctx := a.ctx
	truck := a.shareTruck(b)
	owns := func(owner, other *member) {
		t.Helper()
		check(owner.Update(truck, owner.loaded("mine"), nil))
		if got := next[fedpro.Reflected](other); got.Producer != owner.handle || !reflect.DeepEqual(got.Values, owner.loaded("mine")) {
			t.Fatalf("reflected %+v", got)
		}
		if !must(owner.Owns(ctx, truck, owner.load[0])) || must(other.Owns(ctx, truck, other.load[0])) {
			t.Fatal("the attribute does not have just the one owner")
		}
		check(other.QueryOwnership(ctx, truck, other.load))
		expect(other, fedpro.Ownership{Object: truck, Attributes: other.load, Owner: owner.handle})
	}
	owns(a, b)

	check(b.Acquire(ctx, truck, b.load, []byte("please")))
	expect(a, fedpro.ReleaseWanted{Object: truck, Attributes: a.load, Tag: []byte("please")})
	if given := must(a.DivestIfWanted(ctx, truck, a.load, nil)); !slices.Equal(given, a.load) {
		t.Fatalf("gave up %q", given)
	}
	expect(b, fedpro.Acquired{Object: truck, Attributes: b.load})
	owns(b, a)

	check(b.Divest(ctx, truck, b.load, nil))
	expect(a, fedpro.OwnershipOffered{Object: truck, Attributes: a.load})
	check(a.AcquireIfAvailable(ctx, truck, a.load, nil))
	expect(a, fedpro.Acquired{Object: truck, Attributes: a.load})
	owns(a, b)
}
