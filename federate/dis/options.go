package dis

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"

	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis/pdu"
)

// The defaults of Options.
const (
	DefaultAddress  = "127.255.255.255:3000" // every program on this machine, and nothing beyond it
	DefaultVersion  = 6
	DefaultExercise = 1
	DefaultSite     = federate.DefaultSite
)

const minBandwidth = 9600

// Options says how to join an exercise. A zero address or number takes its default.
type Options struct {
	Address string // HOST:PORT to send to: unicast, broadcast or multicast
	Listen  string // HOST:PORT; by default the port of Address, and on this machine only if Address is

	Interface string // the name or address of the network interface to use; by default the system's routes choose
	TTL       uint8  // by default 1 for multicast, and otherwise the system's

	Version     uint8 // to write: 6 or 7
	Exercise    uint8
	Site        uint16
	Application uint16 // by default one that no other link on this machine has

	Policy    federate.Policy
	Clock     Clock
	Bandwidth float64    // the most bits a second to send; 0 for no cap
	Omit      []pdu.Type // neither sent nor taken in

	Speed       float64 // at the start, as for Link.SetSpeed: 0 is paused
	Replay      bool    // publish remote entities and their shots too, and listen to nothing
	KeepTraffic bool    // keep what arrives for Link.Traffic
}

// Check returns what is wrong with the options, without opening anything.
func (o Options) Check() error {
	o = o.withDefaults()
	if o.Version != 6 && o.Version != 7 {
		return fmt.Errorf("cannot write DIS version %d; choose 6 or 7", o.Version)
	}
	if err := federate.CheckNumbers(o.Site, o.Application); err != nil {
		return fmt.Errorf("DIS %w", err)
	}
	if err := o.Policy.Check(); err != nil {
		return err
	}
	if o.Bandwidth != 0 && !(o.Bandwidth >= minBandwidth) {
		return fmt.Errorf("a DIS bandwidth below %d bits a second has no room for a few entities", minBandwidth)
	}
	if _, err := findInterface(o.Interface); err != nil {
		return err
	}
	if _, err := o.destination(); err != nil {
		return err
	}
	if o.Listen == "" {
		return nil
	}
	_, err := resolve(o.Listen)
	return err
}

// prepare checks the options against a scene, and returns both as they are to be used.
func (o Options) prepare(scene federate.Scene) (Options, federate.Scene, error) {
	scene.Policy = o.Policy
	return o.withDefaults(), scene, cmp.Or(o.Check(), o.Policy.Types.Check(scene.Catalog))
}

// typeSet says of each type of PDU whether it is in.
type typeSet [256]bool

func setOf(types []pdu.Type) (set typeSet) {
	for _, t := range types {
		set[t] = true
	}
	return set
}

func (o Options) withDefaults() Options {
	o.Address, o.Version = cmp.Or(o.Address, DefaultAddress), cmp.Or(o.Version, DefaultVersion)
	o.Exercise, o.Site = cmp.Or(o.Exercise, DefaultExercise), cmp.Or(o.Site, DefaultSite)
	return o
}

func (o Options) destination() (netip.AddrPort, error) {
	to, err := resolve(o.Address)
	if err == nil && to.Addr().IsUnspecified() {
		err = fmt.Errorf("DIS address %q names no host to send to; give one as in %s", o.Address, DefaultAddress)
	}
	return to, err
}

// resolve reads HOST:PORT. With no host it gives 0.0.0.0.
func resolve(address string) (netip.AddrPort, error) {
	resolved, err := net.ResolveUDPAddr("udp4", address)
	if err != nil {
		return netip.AddrPort{}, fmt.Errorf("DIS address %q is not an IPv4 HOST:PORT such as %s: %w", address, DefaultAddress, err)
	}
	if resolved.Port == 0 {
		return netip.AddrPort{}, fmt.Errorf("DIS address %q needs a port from 1 to 65535", address)
	}
	host := cmp.Or(resolved.AddrPort().Addr().Unmap(), netip.IPv4Unspecified())
	return netip.AddrPortFrom(host, uint16(resolved.Port)), nil
}
