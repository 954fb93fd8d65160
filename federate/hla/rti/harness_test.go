package rti_test

import (
	"context"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/opfor/opfor/federate/hla/fedpro"
	"github.com/opfor/opfor/federate/hla/rti"
)

const patience = 20 * time.Second

var testFOM = fedpro.Module{Name: "test.xml", Content: []byte(`<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
<modelIdentification><name>Test</name></modelIdentification>
<objects><objectClass><name>HLAobjectRoot</name>
 <objectClass><name>Vehicle</name>
  <attribute><name>Place</name><dataType>HLAopaqueData</dataType><dimensions><dimension>X</dimension></dimensions><transportation>HLAreliable</transportation><order>TimeStamp</order></attribute>
  <attribute><name>Smoke</name><dataType>HLAopaqueData</dataType><transportation>HLAbestEffort</transportation><order>Receive</order></attribute>
  <objectClass><name>Tank</name>
   <attribute><name>Turret</name><dataType>HLAopaqueData</dataType><transportation>HLAreliable</transportation><order>TimeStamp</order></attribute>
  </objectClass>
 </objectClass>
</objectClass></objects>
<interactions><interactionClass><name>HLAinteractionRoot</name>
 <interactionClass><name>Shot</name><dimensions><dimension>X</dimension></dimensions><transportation>HLAreliable</transportation><order>TimeStamp</order>
  <parameter><name>Aim</name><dataType>HLAopaqueData</dataType></parameter>
  <interactionClass><name>Burst</name><transportation>HLAreliable</transportation><order>TimeStamp</order>
   <parameter><name>Rounds</name><dataType>HLAopaqueData</dataType></parameter>
  </interactionClass>
 </interactionClass>
</interactionClass></interactions>
<dimensions>
 <dimension><name>X</name><dataType>HLAcount</dataType><upperBound>100</upperBound></dimension>
 <dimension><name>Y</name><dataType>HLAcount</dataType><upperBound>100</upperBound></dimension>
</dimensions>
</objectModel>`)}

// tester is what testing.TB and rapid.T share.
type tester interface {
	Helper()
	Fatalf(string, ...any)
	Cleanup(func())
}

func listen(t tester, options rti.Options) *rti.Server {
	t.Helper()
	options.Address = "127.0.0.1:0"
	server, err := rti.Listen(options)
	if err != nil {
		t.Fatalf("%v", err)
	}
	t.Cleanup(server.Close)
	return server
}

// A peer is a federate under a test's control.
type peer struct {
	*fedpro.Client
	t     tester
	ctx   context.Context
	self  fedpro.Federate
	inbox []fedpro.Callback

	vehicle, tank                                fedpro.ObjectClass
	shot, burst                                  fedpro.InteractionClass
	place, smoke, turret, privilege, aim, rounds fedpro.Member

	mu   sync.Mutex
	conn net.Conn
	dead bool
}

// connect returns a peer that has not joined. Its network can be broken.
func connect(t tester, server *rti.Server) *peer {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	t.Cleanup(cancel)
	p := &peer{t: t, ctx: ctx}
	p.Client = must(fedpro.Connect(ctx, fedpro.Options{Dial: func(context.Context) (conn net.Conn, err error) {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.dead {
			return nil, net.ErrClosed
		}
		if conn, err = net.Dial("tcp", server.Addr()); err == nil {
			p.conn = conn
		}
		return conn, err
	}, Resume: time.Second}))
	t.Cleanup(p.Close)
	return p
}

// cut breaks the peer's connection, for good or not.
func (p *peer) cut(forGood bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.dead = forGood
	p.conn.Close()
}

// join returns a member of the federation "war", which it creates if need be.
func join(t tester, server *rti.Server, name string) *peer {
	t.Helper()
	p := connect(t, server)
	if err := p.Create(p.ctx, "war", []fedpro.Module{testFOM}, fedpro.FloatTime); !fedpro.IsException(err, "FederationExecutionAlreadyExists") {
		p.ok(err)
	}
	var err error
	p.self, _, err = p.Join(p.ctx, "war", name, "test")
	p.ok(err)
	p.vehicle, p.tank = must(p.ObjectClass(p.ctx, "Vehicle")), must(p.ObjectClass(p.ctx, "HLAobjectRoot.Vehicle.Tank"))
	p.shot, p.burst = must(p.InteractionClass(p.ctx, "Shot")), must(p.InteractionClass(p.ctx, "Shot.Burst"))
	p.place, p.smoke = must(p.Attribute(p.ctx, p.vehicle, "Place")), must(p.Attribute(p.ctx, p.vehicle, "Smoke"))
	p.turret, p.privilege = must(p.Attribute(p.ctx, p.tank, "Turret")), must(p.Attribute(p.ctx, p.tank, "HLAprivilegeToDeleteObject"))
	p.aim, p.rounds = must(p.Parameter(p.ctx, p.shot, "Aim")), must(p.Parameter(p.ctx, p.burst, "Rounds"))
	return p
}

// player is join, for one that publishes and subscribes to tanks and shots.
func player(t tester, server *rti.Server, name string) *peer {
	t.Helper()
	p := join(t, server, name)
	p.ok(p.Publish(p.ctx, p.tank, list(p.place, p.smoke, p.turret)))
	p.ok(p.Subscribe(p.ctx, p.tank, list(p.place, p.smoke, p.turret)))
	p.ok(p.PublishInteraction(p.ctx, p.shot))
	p.ok(p.SubscribeInteraction(p.ctx, p.shot))
	return p
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func list[T any](items ...T) []T { return items }

func value(member fedpro.Member, text string) fedpro.Value {
	return fedpro.Value{Member: member, Data: []byte(text)}
}

func (p *peer) ok(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatalf("%v", err)
	}
}

func (p *peer) refused(err error, exception string) {
	p.t.Helper()
	if !fedpro.IsException(err, exception) {
		p.t.Fatalf("got %v, want %s", err, exception)
	}
}

func (p *peer) newTank() fedpro.Object {
	return must(p.Register(p.ctx, fedpro.Registration{Class: p.tank}))[0]
}

func (p *peer) next() fedpro.Callback {
	p.t.Helper()
	if len(p.inbox) == 0 {
		var err error
		p.inbox, err = p.Next(p.ctx)
		p.ok(err)
	}
	callback := p.inbox[0]
	p.inbox = p.inbox[1:]
	return callback
}

// expect returns the peer's next callback, which must be a C.
func expect[C fedpro.Callback](p *peer) C {
	p.t.Helper()
	callback := p.next()
	wanted, ok := callback.(C)
	if !ok {
		p.t.Fatalf("got %T%+v, want %T", callback, callback, wanted)
	}
	return wanted
}

// drain returns every callback that the RTI has sent so far.
func (p *peer) drain() []fedpro.Callback {
	p.t.Helper()
	p.ok(p.ListFederations(p.ctx))
	var all []fedpro.Callback
	for {
		callback := p.next()
		if _, last := callback.(fedpro.Federations); last {
			return all
		}
		all = append(all, callback)
	}
}

// quiet checks that nothing has come.
func (p *peer) quiet() {
	p.t.Helper()
	if all := p.drain(); len(all) > 0 {
		p.t.Fatalf("unexpected %T%+v", all[0], all[0])
	}
}

// keepTime makes the peer regulating and constrained.
func (p *peer) keepTime(lookahead fedpro.Time) *peer {
	p.t.Helper()
	p.ok(p.EnableRegulation(p.ctx, lookahead))
	expect[fedpro.Regulating](p)
	p.ok(p.EnableConstrained(p.ctx))
	expect[fedpro.Constrained](p)
	return p
}

// shoot sends a timestamped shot, and waits until the RTI has it.
func (p *peer) shoot(at fedpro.Time, tag string) *fedpro.Receipt {
	receipt := must(p.SendAt(p.shot, nil, []byte(tag), at))
	p.ok(p.Flush(p.ctx))
	return receipt
}

func same[T any](t tester, got, want T) {
	t.Helper()
	if g, w := fmt.Sprintf("%#v", got), fmt.Sprintf("%#v", want); g != w {
		t.Fatalf("got  %s\nwant %s", g, w)
	}
}
