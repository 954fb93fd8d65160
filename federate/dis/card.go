package dis

import (
	"fmt"
	"net"
	"net/netip"
	"strings"
)

// networkCard is a network interface and its IPv4 address. The zero value leaves the choice to the system.
type networkCard struct {
	*net.Interface
	address netip.Addr
}

// cards returns the interfaces that are up, once for each IPv4 address.
func cards() (all []networkCard) {
	interfaces, _ := net.Interfaces() // without them, none can be chosen
	for _, card := range interfaces {
		addresses, _ := card.Addrs()
		for _, address := range addresses {
			if prefix, err := netip.ParsePrefix(address.String()); err == nil && prefix.Addr().Is4() && card.Flags&net.FlagUp != 0 {
				all = append(all, networkCard{&card, prefix.Addr()})
			}
		}
	}
	return all
}

// Interfaces lists this machine's networks for people, as in "lo (127.0.0.1), eth0 (10.0.0.5)".
func Interfaces() string {
	var names []string
	for _, card := range cards() {
		names = append(names, fmt.Sprintf("%s (%v)", card.Name, card.address))
	}
	return strings.Join(names, ", ")
}

// findInterface returns the interface that has a name or an address.
func findInterface(name string) (networkCard, error) {
	if name == "" {
		return networkCard{}, nil
	}
	for _, card := range cards() {
		if strings.EqualFold(card.Name, name) || card.address.String() == name {
			return card, nil
		}
	}
	return networkCard{}, fmt.Errorf("no network interface %q is up with an IPv4 address; this machine has %s", name, Interfaces())
}
