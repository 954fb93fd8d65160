package dis_test

import (
	"net/netip"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/opfor/opfor/federate/dis"
	"github.com/opfor/opfor/federate/internal/stage"
)

// lan makes a network that leads nowhere: both ends of its cable are inside the namespace.
const lan = `ip link set lo up && ip link add near type veth peer name far && ip address add 10.9.8.1/24 broadcast + dev near &&
	ip link set near up && ip link set far up && ip route add default dev near`

func TestLinksMeetByMulticastAndBroadcast(t *testing.T) {
	if !stage.Isolated(t, lan) {
		return
	}
	otherGroup := open(t, dis.Options{Address: "239.1.2.4:4000"}, stage.Frame())
	meet(t, dis.Options{Address: "239.1.2.3:4000", Speed: 1})
	if c := otherGroup.Counters(); c.Received != 0 {
		t.Errorf("another group heard %+v", c)
	}
	meet(t, dis.Options{Address: "10.9.8.255:4001", Speed: 1})
	meet(t, dis.Options{Address: "10.9.8.255:4002", Listen: "10.9.8.1:4002", Speed: 1})
	meet(t, dis.Options{Address: "255.255.255.255:4003", Speed: 1})
}

func TestByDefaultTheNetworkIsNeitherToldNorHeard(t *testing.T) {
	if !stage.Isolated(t, lan) {
		return
	}
	outside := newTap(t, "10.9.8.1:3000")
	link := open(t, dis.Options{Speed: 1}, stage.Frame(stage.Unit{Type: "M1A2", Count: 1}))
	eventually(t, "it speaks", func() bool { return link.Counters().Sent > 0 })
	for i, host := range []string{"10.9.8.1", "10.9.8.255", "255.255.255.255", "127.0.0.1", "127.255.255.255"} {
		send(host+":3000", dis.PeerState("M1A2", uint16(i+1)).Append(nil))
	}
	eventually(t, "this machine is heard", func() bool { return link.Counters().Received >= 2 && len(outside.pdus) >= 2 })
	link.Close()
	if c := link.Counters(); c.Received != 2 || len(outside.pdus) != 2 {
		t.Errorf("the network heard %d, and the link %+v", len(outside.pdus), c)
	}
}

func TestDatagramsLostToAFullBufferAreCounted(t *testing.T) {
	const flood = 400 // of 60 kB: more than the buffer holds
	address := freeAddress("127.0.0.1")
	listener := must(dis.Listen(address))
	defer listener.Close()
	for range flood {
		send(address, make([]byte, 60_000))
	}
	var heard atomic.Uint64
	listener.Start(func([]byte, netip.AddrPort, netip.AddrPort) { heard.Add(1) })
	sent := uint64(flood)
	eventually(t, "all are accounted for", func() bool {
		if listener.Overflowed() == 0 { // the count comes with the next datagram that fits
			send(address, nil)
			sent++
		}
		return listener.Overflowed() > 0 && heard.Load()+listener.Overflowed() == sent
	})
}

func TestAnAddressWithNoRouteIsNamed(t *testing.T) {
	if !stage.Isolated(t, lan) {
		return
	}
	must(exec.Command("ip", "route", "delete", "default").Output())
	if _, err := dis.Open(dis.Options{Address: "239.1.2.3:4000"}, stage.Scene(), stage.Frame()); err == nil || !strings.Contains(err.Error(), "routes") {
		t.Errorf("got %v", err)
	}
}
