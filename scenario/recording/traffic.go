package recording

import (
	"encoding/binary"
	"net/netip"
	"time"

	"github.com/opfor/opfor/cgf"
)

// Datagram is raw network traffic.
type Datagram struct {
	Tick     cgf.Tick  // set by the Writer
	Time     time.Time // by the wall clock; kept to the microsecond
	From, To netip.AddrPort
	Data     []byte
}

func (d *Datagram) appendTo(b []byte) []byte {
	b = binary.AppendVarint(appendUint(b, d.Tick), d.Time.UnixMicro())
	for _, end := range [...]netip.AddrPort{d.From, d.To} {
		b = appendUint(appendBytes(b, end.Addr().AsSlice()), end.Port())
	}
	return appendBytes(b, d.Data)
}

func (c *cursor) datagram() Datagram {
	return Datagram{Tick: cgf.Tick(c.uint()), Time: time.UnixMicro(c.int64()), From: c.address(), To: c.address(), Data: c.bytes()}
}

func (c *cursor) address() netip.AddrPort {
	host, _ := netip.AddrFromSlice(c.bytes()) // no bytes: it was not known
	return netip.AddrPortFrom(host, uint16(c.uint()))
}
