package dis_test

import (
	"fmt"
	"math"
	"net"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis"
	"github.com/opfor/opfor/federate/dis/pdu"
	"github.com/opfor/opfor/federate/internal/stage"
)

// freeAddress returns HOST:PORT with a port that nothing uses.
func freeAddress(host string) string {
	conn := must(net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)}))
	defer conn.Close()
	return fmt.Sprint(host, ":", conn.LocalAddr().(*net.UDPAddr).Port)
}

// noRadios keeps transmitters out of the tests that count PDUs.
var noRadios = []pdu.Type{pdu.TypeTransmitter}

func open(t testing.TB, o dis.Options, frame *cgf.Frame) *dis.Link {
	t.Helper()
	o.Omit = append(o.Omit, noRadios...)
	link, err := dis.Open(o, stage.Scene(), frame)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { link.Close() })
	return link
}

func eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(10 * time.Second); !happened(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never: %s", what)
		}
	}
}

func send(to string, datagram []byte) {
	conn := must(net.Dial("udp4", to))
	defer conn.Close()
	must(conn.Write(datagram))
}

// tap is a peer that only listens.
type tap struct {
	t    *testing.T
	pdus chan pdu.Raw
}

func newTap(t *testing.T, address string) tap {
	p, listener := tap{t, make(chan pdu.Raw, 1000)}, must(dis.Listen(address))
	listener.Start(func(datagram []byte, _, _ netip.AddrPort) { p.pdus <- slices.Clone(datagram) })
	t.Cleanup(listener.Close)
	return p
}

// next reads the next PDU, which must be of the given kind.
func (p tap) next(into pdu.PDU) {
	p.t.Helper()
	select {
	case raw := <-p.pdus:
		if fmt.Sprintf("%T", pdu.New(raw.Header().Type)) != fmt.Sprintf("%T", into) || pdu.Decode(raw, into) != nil {
			p.t.Fatalf("heard %v, want %T", raw.Header().Type, into)
		}
	case <-time.After(10 * time.Second):
		p.t.Fatalf("no %T", into)
	}
}

// meet checks that two links with the same options hear each other and not themselves, and that one sees the other leave.
func meet(t *testing.T, o dis.Options) {
	t.Helper()
	stays := open(t, o, stage.Frame(stage.Unit{Type: "M1A2", Count: 2}))
	leaves := open(t, o, stage.Frame(stage.Unit{Type: "T-72B", Count: 3}))
	eventually(t, "they meet", func() bool { return stays.Counters().Remote == 3 && leaves.Counters().Remote == 2 })
	leaves.Close()
	eventually(t, "one is seen to leave", func() bool { return stays.Counters().Remote == 0 })
	if c := stays.Counters(); c.Received != leaves.Counters().Sent || c.Clashing != 0 || len(stays.Warnings()) != 0 {
		t.Errorf("got %+v", c)
	}
}

func TestLinksOnOneMachineShareAPort(t *testing.T) {
	meet(t, dis.Options{Address: freeAddress("127.255.255.255"), Speed: 1})
}

func TestALateJoinerNeedNotWaitForHeartbeats(t *testing.T) {
	// At full speed wire time passes only with the frames, so no heartbeat can come by itself.
	o, frame := dis.Options{Address: freeAddress("127.255.255.255"), Speed: math.Inf(1)}, stage.Frame(stage.Unit{Type: "M1A2", Count: 3})
	early := open(t, o, frame)
	eventually(t, "the first has spoken", func() bool { return early.Counters().Sent == 3 })
	late := open(t, o, stage.Frame(stage.Unit{Type: "T-72B", Count: 1}))
	eventually(t, "the second is heard", func() bool { return early.Counters().Received == 1 })
	stage.Tick(frame)
	early.Publish(frame, nil)
	eventually(t, "the first is heard", func() bool { return late.Counters().Remote == 3 })
}

func TestUnicastToThisMachineIsHeardAndKept(t *testing.T) {
	address := freeAddress("127.255.255.255")
	link := open(t, dis.Options{Address: address, Speed: 1, KeepTraffic: true}, stage.Frame(stage.Unit{Type: "M1A2", Count: 1}))
	signal, before := []byte{7, 1, 26, 4, 0, 0, 0, 0, 0, 16, 0, 0, 1, 2, 3, 4}, time.Now()
	datagram := dis.PeerState("M1A2", 1).Append(signal)
	send(strings.Replace(address, "127.255.255.255", "127.0.0.1", 1), datagram)
	eventually(t, "it is heard", func() bool { return link.Counters().Received == 2 })
	traffic := link.Traffic()
	if len(link.Commands()) != 1 || len(traffic) != 1 || !slices.Equal(traffic[0].Data, datagram) || traffic[0].Time.Before(before) || traffic[0].Time.After(time.Now()) {
		t.Errorf("kept %v", traffic)
	}
}

func TestALinkDoesNotRobTheProgramItSendsTo(t *testing.T) {
	address, frame := freeAddress("127.0.0.1"), stage.Frame(stage.Unit{Type: "M1A2", Count: 1})
	first := open(t, dis.Options{Address: address, Speed: 1}, stage.Frame())
	p := newTap(t, address)
	first.Publish(frame, nil)
	p.next(new(pdu.EntityState))

	second := open(t, dis.Options{Address: address, Speed: 1}, frame)
	p.next(new(pdu.EntityState))
	if w := second.Warnings(); len(w) != 1 || !strings.Contains(w[0], "--dis-listen") {
		t.Errorf("warned %q", w)
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	held := freeAddress("127.0.0.1")
	defer must(net.ListenPacket("udp4", held)).Close()
	for want, o := range map[string]dis.Options{
		"choose 6 or 7":         {Version: 5},
		"from 1 to 65533":       {Application: 65535},
		"not an IPv4 HOST:PORT": {Address: "127.0.0.1"},
		"needs a port":          {Listen: "127.0.0.1:0"},
		"names no host":         {Address: ":3000"},
		"does not share it":     {Address: freeAddress("127.0.0.1"), Listen: held},
	} {
		if _, err := dis.Open(o, stage.Scene(), stage.Frame()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", o, err, want)
		}
	}
}

func TestALiveReset(t *testing.T) {
	const frozen = 1 << 21
	address, frame := freeAddress("127.255.255.255"), stage.Frame(stage.Unit{Type: "M1A2", Count: 1})
	frame.Time, frame.Entities[0].Velocity = 90*time.Minute, r3.Vec{Y: 10}
	var bookmark cgf.Frame
	frame.CopyTo(&bookmark)
	p := newTap(t, address)
	link := open(t, dis.Options{Address: address, Speed: math.Inf(1)}, frame)
	var start, stopped, back, running pdu.EntityState
	var first, second pdu.Fire
	var stop pdu.StopFreeze
	var resume pdu.StartResume
	shot := []cgf.Event{{Kind: cgf.Fired, Entity: 1, Shot: 1}}

	p.next(&start)
	for range 20 {
		stage.Tick(frame)
	}
	link.Publish(frame, shot)
	p.next(&first)
	link.Freeze()
	p.next(&stop)
	p.next(&stopped)
	link.Rewind(&bookmark)
	p.next(&back)
	link.Resume(math.Inf(1))
	p.next(&resume)
	stage.Tick(&bookmark)
	link.Publish(&bookmark, shot)
	p.next(&second)
	p.next(&running)

	if stop.Reason != 6 || stop.Receiver != pdu.Everyone || resume.SimulationTime != (pdu.ClockTime{Hour: 1, PastHour: 1 << 31}) || resume.Request == stop.Request {
		t.Errorf("got %+v and %+v", stop, resume)
	}
	if stopped.Appearance&back.Appearance&frozen == 0 || running.Appearance&frozen != 0 || stopped.Velocity != (pdu.Vector{}) || running.Velocity == (pdu.Vector{}) {
		t.Errorf("got %+v, then %+v", stopped, running)
	}
	if back.Entity != start.Entity || back.Location != start.Location || second.Event == first.Event {
		t.Errorf("%v came back as %v, and event %v as %v", start.Entity, back.Entity, first.Event, second.Event)
	}
	stamps := []pdu.Timestamp{start.Timestamp, first.Timestamp, stop.Timestamp, back.Timestamp, resume.Timestamp, running.Timestamp}
	for i := range stamps {
		stamps[i] -= start.Timestamp // which also unwraps the hour
	}
	if !slices.IsSorted(stamps) || (stamps[1].PastHour()-2*time.Second).Abs() > time.Millisecond {
		t.Errorf("stamps %v", stamps)
	}

	// As tshark has them.
	file := pcapng(pdu.Append(nil, &stop), pdu.Append(nil, &resume), pdu.Append(nil, &pdu.Acknowledge{Management: stop.Management, Flag: 4, Response: 1, Request: 7}))
	got := stage.Tshark(t, saved(t, file), "!_ws.malformed", "dis.pdu_type", "dis.request_id", "dis.reason", "dis.acknowledge_flag", "dis.response_flag")
	if want := "[[14 1 6  ] [13 2   ] [15 7  4 1]]"; fmt.Sprint(got) != want {
		t.Errorf("tshark read %v, want %v", got, want)
	}
}

func TestRequestsAreAcknowledgedAndDeliveredAtTheirTime(t *testing.T) {
	manager, listen := freeAddress("127.0.0.1"), freeAddress("127.0.0.1")
	p := newTap(t, manager)
	link := open(t, dis.Options{Address: manager, Listen: listen, Application: 7}, stage.Frame())
	to := func(site, application, number uint16) pdu.Management {
		return pdu.Management{
			Header:     pdu.Header{Version: 7, Exercise: 1},
			Originator: pdu.ID{Site: 3, Application: 30}, Receiver: pdu.ID{Site: site, Application: application, Number: number},
		}
	}
	later := time.Now().Add(300 * time.Millisecond)
	for _, request := range []pdu.PDU{
		&pdu.StartResume{Management: to(1, 8, 0), Request: 1},
		&pdu.StopFreeze{Management: to(1, 7, 5), Request: 2}, // one entity
		&pdu.StartResume{Management: to(0xFFFF, 0xFFFF, 0), Request: 3},
		&pdu.StopFreeze{Management: to(1, 7, 0xFFFF), Request: 4, RealTime: pdu.ClockTimeOf(later)},
	} {
		send(listen, pdu.Append(nil, request))
	}
	var start, stop pdu.Acknowledge
	p.next(&start)
	p.next(&stop)
	if start.Request != 3 || start.Flag != 3 || stop.Request != 4 || stop.Flag != 4 || stop.Response != 1 || stop.Receiver.String() != "3:30:0" {
		t.Fatalf("got %+v and %+v", start, stop)
	}
	var obeyed []federate.Request
	eventually(t, "both are due", func() bool {
		due, _ := link.Requests()
		obeyed = append(obeyed, due...)
		return len(obeyed) == 2
	})
	if obeyed[0].Kind != federate.Start || obeyed[1].Kind != federate.Freeze || time.Until(later) > time.Millisecond {
		t.Errorf("wrong requests, or too soon: %+v", obeyed)
	}
}

func TestHeartbeatsGoOnBetweenFrames(t *testing.T) {
	for _, speed := range []float64{0, 0.01} {
		t.Run(fmt.Sprint("speed ", speed), func(t *testing.T) {
			t.Parallel()
			// Of many entities, the last has its first heartbeat soon.
			address, frame := freeAddress("127.255.255.255"), stage.Frame(stage.Unit{Type: "M1A2", Count: 50})
			frame.Entities[49].Velocity = r3.Vec{Y: 100}
			p := newTap(t, address)
			open(t, dis.Options{Address: address, Speed: speed}, frame)
			var first, beat pdu.EntityState
			for range 50 {
				p.next(&first)
			}
			for beat.Entity != first.Entity {
				p.next(&beat)
			}
			moved := math.Hypot(math.Hypot(beat.Location[0]-first.Location[0], beat.Location[1]-first.Location[1]), beat.Location[2]-first.Location[2])
			if want := 100 * speed * (beat.Timestamp - first.Timestamp).PastHour().Seconds(); math.Abs(moved-want) > 0.01 {
				t.Errorf("moved %.3f m, want %.3f", moved, want)
			}
		})
	}
}

func TestAReplayHearsNothing(t *testing.T) {
	address, frame := freeAddress("127.255.255.255"), stage.Frame(stage.Unit{Type: "M1A2", Count: 2})
	frame.Entities[1].Remote = true
	live := open(t, dis.Options{Address: address, Speed: 1}, stage.Frame())
	replay := open(t, dis.Options{Address: address, Speed: 8, Replay: true}, frame)
	live.Publish(frame, nil)
	replay.Relay([]byte{7, 3, 26, 4, 0, 0, 0, 0, 0, 12, 0, 0})
	eventually(t, "the replay is heard", func() bool { return live.Counters().Received == 3 })
	if live.Counters().Remote != 2 || replay.Counters().Received != 0 || replay.Commands() != nil {
		t.Errorf("got %+v and %+v", live.Counters(), replay.Counters())
	}
}
