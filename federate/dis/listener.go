package dis

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/net/ipv4"

	"github.com/opfor/opfor/federate"
)

// receiveBuffer is the bytes asked of the system: enough to ride out a long tick, and within what macOS allows.
const receiveBuffer = 7 << 20

var loopback = netip.AddrFrom4([4]byte{127, 0, 0, 1})

// Listener hears the datagrams sent to an address, on a port that other programs can share.
type Listener struct {
	conns      []*net.UDPConn
	readers    sync.WaitGroup
	overflowed atomic.Uint64
}

// Listen opens HOST:PORT. The host is a multicast group, 0.0.0.0 or nothing for every network, or an address of this machine or
// its broadcast address, either of which hears both.
func Listen(address string) (*Listener, error) { return Options{Listen: address}.Overhear() }

// Overhear opens the listener that a link with these options would have, and sends nothing.
func (o Options) Overhear() (*Listener, error) {
	to, err := o.withDefaults().destination()
	if err != nil {
		return nil, err
	}
	var warnings federate.Warnings
	l, err := listenBeside(to, o, &warnings)
	if l == nil && err == nil {
		err = fmt.Errorf("cannot listen for DIS on %v: another program does, and unicast reaches only one", to)
	}
	return l, err
}

// listenBeside opens the listener of a link that sends to an address. It returns nil if there is to be none.
func listenBeside(to netip.AddrPort, o Options, warnings *federate.Warnings) (*Listener, error) {
	card, err := findInterface(o.Interface)
	if err != nil {
		return nil, err
	}
	own, broadcast := network(to.Addr())
	switch {
	case o.Listen != "":
		at, err := resolve(o.Listen)
		if err != nil {
			return nil, err
		}
		return listen(at, card, true)
	case to.Addr().IsMulticast() || to.Addr() == broadcast && (own.IsLoopback() || own == card.address):
		return listen(to, card, true)
	case to.Addr() != own && !to.Addr().IsLoopback():
		return listen(netip.AddrPortFrom(netip.IPv4Unspecified(), to.Port()), card, true)
	}
	// Unicast reaches only one of the sockets that share a port, so listening where we send would rob the program we send to.
	probe, err := net.ListenUDP("udp4", net.UDPAddrFromAddrPort(to))
	if err != nil {
		warnings.Addf("another program listens on %v, so DIS is sent there and none is received; to receive, give --dis-listen another port", to)
		return nil, nil
	}
	probe.Close()
	return listen(to, card, false)
}

// listen opens an address. Unless it is to share fairly, a program that binds the same one later gets all of its unicast.
func listen(at netip.AddrPort, card networkCard, fairly bool) (*Listener, error) {
	hosts := []netip.Addr{at.Addr()}
	if own, broadcast := network(at.Addr()); at.Addr() == own || at.Addr() == broadcast {
		if hosts[0] = own; bindsBroadcast && broadcast != own {
			hosts = append(hosts, broadcast)
		}
	}
	l := new(Listener)
	for _, host := range hosts {
		if err := l.bind(netip.AddrPortFrom(host, at.Port()), card, fairly); err != nil {
			l.Close()
			if errors.Is(err, syscall.EADDRINUSE) {
				return nil, fmt.Errorf("cannot listen for DIS on %v: another program holds the port and does not share it; stop it or choose another port", at)
			}
			return nil, fmt.Errorf("cannot listen for DIS on %v: %w", at, err)
		}
	}
	return l, nil
}

func (l *Listener) bind(at netip.AddrPort, card networkCard, fairly bool) error {
	config := net.ListenConfig{Control: func(_, _ string, raw syscall.RawConn) error {
		var err error
		return errors.Join(raw.Control(func(fd uintptr) { err = share(fd, fairly) }), err)
	}}
	opened, err := config.ListenPacket(context.Background(), "udp4", at.String())
	if err != nil {
		return err
	}
	conn := opened.(*net.UDPConn)
	l.conns = append(l.conns, conn)
	if at.Addr().IsMulticast() {
		if err := ipv4.NewPacketConn(conn).JoinGroup(card.Interface, net.UDPAddrFromAddrPort(at)); err != nil {
			return err
		}
	}
	return conn.SetReadBuffer(receiveBuffer)
}

// network returns this machine's address on the network that holds a host, and that network's broadcast address. Both are
// invalid if it is on no such network.
func network(host netip.Addr) (own, broadcast netip.Addr) {
	if host.IsLoopback() {
		return loopback, netip.AddrFrom4([4]byte{127, 255, 255, 255})
	}
	addresses, _ := net.InterfaceAddrs() // without them, a host is taken to be elsewhere
	for _, address := range addresses {
		prefix, err := netip.ParsePrefix(address.String())
		if err != nil || !prefix.Contains(host) || own == host {
			continue
		}
		last := prefix.Addr().As4()
		for bit := prefix.Bits(); bit < 32 && prefix.Bits() < 31; bit++ {
			last[bit/8] |= 0x80 >> (bit % 8)
		}
		own, broadcast = prefix.Addr(), netip.AddrFrom4(last)
	}
	return own, broadcast
}

// Start calls hear with each datagram until Close, possibly from two goroutines at once. The bytes are valid during the call.
func (l *Listener) Start(hear func(datagram []byte, from, to netip.AddrPort)) {
	for _, conn := range l.conns {
		to := conn.LocalAddr().(*net.UDPAddr).AddrPort()
		l.readers.Go(func() {
			buffer, control := make([]byte, 1<<16), make([]byte, 64)
			var lost uint32
			for {
				n, controlSize, _, from, err := conn.ReadMsgUDPAddrPort(buffer, control)
				if errors.Is(err, net.ErrClosed) {
					return
				}
				if err != nil {
					continue // such errors concern one datagram
				}
				if total, known := overflows(control[:controlSize]); known {
					l.overflowed.Add(uint64(total - lost))
					lost = total
				}
				hear(buffer[:n], from, to)
			}
		})
	}
}

// Packets yields what is heard until the context ends, and then closes the listener. While nothing is, it yields a packet with only
// a time at every interval. It is instead of Start.
func (l *Listener) Packets(ctx context.Context, interval time.Duration) iter.Seq2[federate.Packet, error] {
	return func(yield func(federate.Packet, error) bool) {
		defer l.Close()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		heard, idle := make(chan federate.Packet, 1<<16), time.Tick(interval)
		l.Start(func(datagram []byte, from, to netip.AddrPort) {
			select {
			case heard <- federate.Packet{Time: time.Now(), From: from, To: to, Data: slices.Clone(datagram)}:
			case <-ctx.Done():
			}
		})
		for more := true; more; {
			select {
			case packet := <-heard:
				more = yield(packet, nil)
			case now := <-idle:
				more = len(heard) > 0 || yield(federate.Packet{Time: now}, nil)
			case <-ctx.Done():
				more = false
			}
		}
	}
}

// Overflowed returns how many datagrams the system has dropped because they were not read in time, where it tells.
func (l *Listener) Overflowed() uint64 { return l.overflowed.Load() }

// Close stops listening. No call to hear outlasts it.
func (l *Listener) Close() {
	for _, conn := range l.conns {
		conn.Close()
	}
	l.readers.Wait()
}
