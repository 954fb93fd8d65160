package dis_test

import (
	"math"
	"net"
	"slices"
	"testing"
	"time"

	"golang.org/x/net/ipv4"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis"
	"github.com/opfor/opfor/federate/dis/pdu"
	"github.com/opfor/opfor/federate/internal/stage"
)

func TestUnderACapShotsGoFirstThenChangesThenHeartbeats(t *testing.T) {
	// 400 tanks need 141 kbit/s just to beat.
	const bandwidth, count, shotAt = 64_000, 400, 200
	frame := stage.Frame(stage.Unit{Type: "T-72B", Count: count})
	file := captured(t, dis.Options{Bandwidth: bandwidth}, frame, 300, func() (events []cgf.Event) {
		for shot := cgf.ShotID(1); shot <= 20 && frame.Tick == shotAt; shot++ {
			fired := cgf.Event{Kind: cgf.Fired, Shot: shot, Entity: 1, Target: count, At: frame.Entities[count-1].Position}
			hit := fired
			hit.Kind, hit.Result, frame.Entities[count-1].Damage = cgf.Detonated, cgf.Hit, cgf.Destroyed
			events = append(events, fired, hit)
		}
		return events
	})
	var after []pdu.Type
	var bits [31]float64
	heard := map[uint16]bool{}
	for _, packet := range packets(file) {
		at, raw := packet.Time.Sub(noon), pdu.Raw(packet.Data)
		bits[at/time.Second] += 8 * float64(len(raw)+28)
		if at >= shotAt*stage.Step {
			after = append(after, raw.Type())
		}
		var s pdu.EntityState
		if raw.Type() == pdu.TypeEntityState && s.Decode(raw) == nil {
			if heard[s.Entity.Number] = true; len(after) == 41 && (s.Entity.Number != count || s.Appearance>>3&3 != 3) {
				t.Errorf("after the shots came %v, and not their victim", s.Entity)
			}
		}
	}
	if want := slices.Repeat([]pdu.Type{pdu.TypeFire, pdu.TypeDetonation}, 20); !slices.Equal(after[:40], want) || len(heard) != count {
		t.Errorf("%d entities were heard, and after the shots %v", len(heard), after[:40])
	}
	if second := bits[1:30]; slices.Max(second) > bandwidth*1.03 || slices.Min(second) < bandwidth*0.97 {
		t.Errorf("bits in each second: %v", second)
	}
}

func TestThresholdsChangeWhileRunning(t *testing.T) {
	frame := stage.Frame(stage.Unit{Type: "M1A2", Count: 1})
	address := freeAddress("127.255.255.255")
	p, link := newTap(t, address), open(t, dis.Options{Address: address, Speed: math.Inf(1)}, frame)
	creep := func(ticks int) {
		for range ticks {
			stage.Tick(frame)
			frame.Entities[0].Position.X += 0.3
			link.Publish(frame, nil)
		}
	}
	creep(4)
	link.SetThresholds(federate.Thresholds{Distance: 2.5})
	creep(9)
	link.SetThresholds(federate.Thresholds{Distance: 100, Heartbeat: 250 * time.Millisecond})
	creep(3)
	var first, s pdu.EntityState
	p.next(&first)
	for _, want := range []time.Duration{4, 13, 16} {
		if p.next(&s); ((s.Timestamp - first.Timestamp).PastHour() - want*stage.Step).Abs() > time.Millisecond {
			t.Fatalf("sent after %v, want %d ticks", (s.Timestamp - first.Timestamp).PastHour(), want)
		}
	}
}

func TestTimestampsGoByTheChosenClock(t *testing.T) {
	const lead = 17 * time.Minute
	for name, want := range map[string]struct {
		lead     time.Duration
		absolute pdu.Timestamp
	}{"absolute": {0, 1}, "relative": {0, 0}, "2:20": {lead, 0}, "2:21": {0, 0}} {
		o := dis.Options{Address: freeAddress("127.0.0.1"), Listen: freeAddress("127.0.0.1"), Speed: 1}
		must(0, o.Clock.Set(name))
		p, link := newTap(t, o.Address), open(t, o, stage.Frame())
		peer, before := dis.PeerState("M1A2", 1), time.Now()
		peer.Timestamp = pdu.RelativeTimestamp(before.Add(lead))
		send(o.Listen, peer.Append(nil))
		eventually(t, "the peer is heard", func() bool { return link.Counters().Remote == 1 })
		link.Order(federate.Start, time.Now())
		var start pdu.StartResume
		p.next(&start)
		if off := federate.HourWrap(start.Timestamp.PastHour() - pdu.RelativeTimestamp(before.Add(want.lead)).PastHour()); off.Abs() > time.Since(before)+time.Millisecond || start.Timestamp&1 != want.absolute {
			t.Errorf("%s: stamped %#x, which is %v out", name, start.Timestamp, off)
		}
	}
}

func TestAbsoluteTimestampsShowTheWholeDelay(t *testing.T) {
	o := dis.Options{Address: freeAddress("127.0.0.1"), Speed: 1}
	must(0, o.Clock.Set("absolute"))
	link, peer, place := open(t, o, stage.Frame()), dis.PeerState("F-16C", 1), stage.Scene().Map.Place(r3.Vec{})
	east, made := place.VectorToECEF(r3.Vec{X: 100}), time.Now().Add(-400*time.Millisecond)
	peer.Velocity, peer.Timestamp = pdu.Vector{float32(east.X), float32(east.Y), float32(east.Z)}, pdu.RelativeTimestamp(made)|pdu.Absolute
	send(o.Address, peer.Append(nil))
	eventually(t, "it is heard", func() bool { return link.Counters().Remote == 1 })
	x := only[cgf.Reflect](link.Commands())[0].Entities[0].Entity.Position.X
	// A reflection is as of the start of the tick.
	if age := time.Since(made); age < federate.MaxLate && (x < 29.9 || x > 100*(age-stage.Step).Seconds()+0.1) {
		t.Errorf("it has flown %.1f m in %v", x, age)
	}
}

func TestFiltersKeepOutWhatTheyName(t *testing.T) {
	scene := stage.Scene()
	o := dis.Options{Omit: []pdu.Type{pdu.TypeFire}, Policy: federate.Policy{Filter: federate.Filter{
		Forces: []cgf.Force{cgf.Friendly}, Ignore: []federate.Pattern{must(federate.ParsePattern("*:20:3"))}, Center: scene.Map.Place(r3.Vec{}).ECEF, Radius: 1000,
	}}}
	observer := must(dis.NewObserver(o, scene, stage.Frame(), noon))
	hear := func(p pdu.PDU) { observer.Hear(&federate.Packet{Time: noon, Data: pdu.Append(nil, p)}) }
	wanted, hostile, ignored := dis.PeerState("M1A2", 1), dis.PeerState("M1A2", 2), dis.PeerState("M1A2", 3)
	hostile.Force = 2
	for _, p := range []pdu.PDU{
		wanted, hostile, ignored, &pdu.Fire{Header: wanted.Header, Location: wanted.Location},
		&pdu.Detonation{Header: wanted.Header, Location: wanted.Location, Engagement: pdu.Engagement{Shooter: ignored.Entity}},
	} {
		hear(p)
	}
	if c := observer.Commands(0); len(c) != 1 || len(c[0].(cgf.Reflect).Entities) != 1 || observer.Counters().Filtered != 3 || observer.Counters().Omitted != 1 {
		t.Errorf("got %+v and %+v", c, observer.Counters())
	}
	// An update moves it within the area, and then out.
	for x, kept := range []bool{true, false} {
		at := scene.Map.Place(r3.Vec{X: 600 * float64(x+1)}).ECEF
		hear(&pdu.EntityStateUpdate{Header: wanted.Header, Entity: wanted.Entity, Location: pdu.Location{at.X, at.Y, at.Z}})
		c := observer.Commands(stage.Step)
		if kept && math.Abs(only[cgf.Reflect](c)[0].Entities[0].Entity.Position.X-600) > 0.01 || !kept && len(only[cgf.Forget](c)) != 1 {
			t.Errorf("got %+v", c)
		}
	}
}

func TestCollisionsAndServicesCrossTheWire(t *testing.T) {
	o := dis.Options{Address: freeAddress("127.255.255.255"), Speed: 1}
	frames := []*cgf.Frame{
		stage.Frame(stage.Unit{Type: "M1A2", Count: 1}, stage.Unit{Type: "M977", Count: 1, External: true}),
		stage.Frame(stage.Unit{Type: "M1A2", Count: 1, External: true}, stage.Unit{Type: "M977", Count: 1}),
	}
	links := []*dis.Link{open(t, o, frames[0]), open(t, o, frames[1])}
	for i, link := range links {
		eventually(t, "they meet", func() bool { return link.Counters().Remote == 1 })
		frames[i].Entities = append(frames[i].Entities, only[cgf.Reflect](link.Commands())[0].Entities[0].Entity)
		frames[i].Entities[1].Remote = true
	}
	cross := func(from int, e cgf.Event, want cgf.Command) {
		e.Entity, e.Target = cgf.EntityID(1+from), cgf.EntityID(2-from)
		links[from].Publish(frames[from], []cgf.Event{e})
		eventually(t, e.Kind.String()+" "+e.Text, func() bool {
			return slices.ContainsFunc(links[1-from].Commands(), func(c cgf.Command) bool { _, other := c.(cgf.Reflect); return !other && c == want })
		})
	}
	cross(0, cgf.Event{Kind: cgf.Collided}, cgf.RemoteCollision{Entity: 2, Other: 1})
	for step, from := range map[cgf.ServiceStep]int{
		cgf.ResupplyRequested: 0, cgf.ResupplyOffered: 1, cgf.ResupplyReceived: 0, cgf.ResupplyCancelled: 0, cgf.OfferWithdrawn: 1,
		cgf.RepairRequested: 0, cgf.RepairCompleted: 1, cgf.RepairAccepted: 0,
	} {
		cross(from, cgf.Event{Kind: cgf.Serviced, Text: string(step)}, cgf.RemoteService{Entity: cgf.EntityID(2 - from), Other: cgf.EntityID(1 + from), Step: step})
	}
}

func TestDatagramsLeaveByTheChosenInterfaceWithTheChosenTTL(t *testing.T) {
	peer := ipv4.NewPacketConn(must(net.ListenPacket("udp4", "127.0.0.1:0")))
	defer peer.Close()
	if err := peer.SetControlMessage(ipv4.FlagTTL, true); err != nil {
		t.Skip(err)
	}
	o := dis.Options{Address: peer.LocalAddr().String(), Interface: "127.0.0.1", TTL: 7, Speed: 1}
	link := open(t, o, stage.Frame(stage.Unit{Type: "M1A2", Count: 1}))
	if _, control, from, err := peer.ReadFrom(make([]byte, 1500)); err != nil || control.TTL != 7 || from.String() != link.Counters().Socket.String() {
		t.Errorf("got %v from %v: %v", control, from, err)
	}
}
