package dis

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync/atomic"
	"time"

	"golang.org/x/net/ipv4"

	"github.com/opfor/opfor/federate"
)

// A large engine has megabytes to say at once when it starts, pauses or leaves. Sent flat out, they would overflow its peers.
const (
	maxByteRate = 96 << 20 // a second: within what gigabit Ethernet carries
	maxBurst    = 20 * time.Millisecond
)

// outlet is the socket that sends. It has a port of its own, by which our datagrams are known when they come back.
type outlet struct {
	conn     *net.UDPConn
	from, to netip.AddrPort
	warnings *federate.Warnings
	unsent   atomic.Uint64
	clear    time.Time // when what has been sent would have left, at maxByteRate
}

func openOutlet(o Options, warnings *federate.Warnings) (*outlet, error) {
	to, err := o.destination()
	if err != nil {
		return nil, err
	}
	card, err := findInterface(o.Interface)
	if err != nil {
		return nil, err
	}
	local := card.address.AsSlice()
	if card.Interface == nil {
		// Connecting sends nothing, but finds the address that the route leaves by. The socket that is kept is not connected,
		// since then it would fail whenever nobody was listening.
		route, err := net.DialUDP("udp4", nil, net.UDPAddrFromAddrPort(to))
		if err != nil {
			return nil, fmt.Errorf("cannot send DIS to %v; check the address and this machine's routes, or name an interface: %w", to, err)
		}
		local = route.LocalAddr().(*net.UDPAddr).IP
		route.Close()
	}
	conn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: local})
	if err != nil {
		return nil, fmt.Errorf("cannot send DIS to %v: %w", to, err)
	}
	switch socket := ipv4.NewPacketConn(conn); {
	case to.Addr().IsMulticast():
		if err = socket.SetMulticastTTL(int(max(o.TTL, 1))); err == nil && card.Interface != nil {
			err = socket.SetMulticastInterface(card.Interface)
		}
	case o.TTL > 0:
		err = socket.SetTTL(int(o.TTL))
	}
	if err != nil {
		conn.Close()
		return nil, fmt.Errorf("cannot send DIS to %v: %w", to, err)
	}
	return &outlet{conn: conn, from: conn.LocalAddr().(*net.UDPAddr).AddrPort(), to: to, warnings: warnings}, nil
}

// sent reports whether a datagram from an address is one of ours.
func (o *outlet) sent(from netip.AddrPort) bool {
	return from.Port() == o.from.Port() && (from.Addr() == o.from.Addr() || o.from.Addr().IsUnspecified())
}

func (o *outlet) write(datagram []byte, _ time.Time) {
	o.pace(len(datagram))
	if _, err := o.conn.WriteToUDPAddrPort(datagram, o.to); err != nil {
		o.unsent.Add(1)
		o.warnings.Addf("cannot send DIS to %v: %v", o.to, errors.Unwrap(err))
	}
}

func (o *outlet) pace(bytes int) {
	backlog := time.Until(o.clear)
	if backlog < 0 {
		o.clear = time.Now()
	} else if backlog > maxBurst {
		time.Sleep(backlog - maxBurst*9/10)
	}
	o.clear = o.clear.Add(time.Duration(bytes) * time.Second / maxByteRate)
}
