package dis

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/netip"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/ip4defrag"
	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/pcapgo"

	"github.com/opfor/opfor/federate"
)

// ErrNoCapture says that a file is of some other kind.
var ErrNoCapture = errors.New("not pcap, pcapng or PDUs of DIS version 5, 6 or 7")

// capture is a pcap or a pcapng file.
type capture interface {
	gopacket.PacketDataSource
	LinkType() layers.LinkType
}

// Packets yields the UDP datagrams in a pcap or pcapng file, or a file of raw PDUs as one packet with no time or address. An error
// comes last, after all that could be read.
func Packets(file io.Reader) iter.Seq2[federate.Packet, error] {
	return func(yield func(federate.Packet, error) bool) {
		r := bufio.NewReader(file)
		var source capture
		magic, err := r.Peek(4)
		switch {
		case errors.Is(err, io.EOF):
			err = ErrNoCapture
		case err != nil:
		case magic[0] >= 5 && magic[0] <= 7:
			var raw []byte
			raw, err = io.ReadAll(r)
			yield(federate.Packet{Data: raw}, err)
			return
		case string(magic) == "\n\r\r\n":
			source, err = pcapgo.NewNgReader(r, pcapgo.NgReaderOptions{WantMixedLinkType: true})
		default:
			if source, err = pcapgo.NewReader(r); err != nil {
				err = ErrNoCapture
			}
		}
		if err == nil {
			err = datagrams(source, yield)
		}
		if err != nil {
			yield(federate.Packet{}, err)
		}
	}
}

func datagrams(source capture, yield func(federate.Packet, error) bool) error {
	fragments := ip4defrag.NewIPv4Defragmenter()
	for count := 1; ; count++ {
		data, info, err := source.ReadPacketData()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("the capture is damaged or cut short at packet %d: %w", count, err)
		}
		link := source.LinkType()
		if len(info.AncillaryData) > 0 { // in pcapng, each interface has its own
			link, _ = info.AncillaryData[0].(layers.LinkType)
		}
		packet := gopacket.NewPacket(data, link, gopacket.DecodeOptions{Lazy: true, NoCopy: true})
		ip, _ := packet.Layer(layers.LayerTypeIPv4).(*layers.IPv4)
		if ip == nil || ip.Protocol != layers.IPProtocolUDP {
			continue
		}
		var udp layers.UDP
		if ip, _ = fragments.DefragIPv4(ip); ip == nil || udp.DecodeFromBytes(ip.Payload, gopacket.NilDecodeFeedback) != nil {
			continue
		}
		from, _ := netip.AddrFromSlice(ip.SrcIP)
		to, _ := netip.AddrFromSlice(ip.DstIP)
		if !yield(federate.Packet{
			Time: info.Timestamp, Data: udp.Payload,
			From: netip.AddrPortFrom(from, uint16(udp.SrcPort)), To: netip.AddrPortFrom(to, uint16(udp.DstPort)),
		}, nil) {
			return nil
		}
	}
}
