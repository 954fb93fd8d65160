package dis

import (
	"bufio"
	"cmp"
	"io"
	"net"
	"slices"
	"time"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/pcapgo"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate"
)

// Capture writes to a pcap file what a link replaying the same frames at normal speed would send.
type Capture struct {
	file      *bufio.Writer
	pcap      *pcapgo.Writer
	publisher *federate.Publisher
	sender    *sender
	err       error // the first

	frame  time.Duration // the simulation time of the last frame
	now    time.Duration // its wire time
	packet gopacket.SerializeBuffer
	layers []gopacket.SerializableLayer // the headers of every packet
}

// NewCapture starts a file in which simulation time 0 is at start. It uses the options' address and numbers; the application is
// 1 unless given.
func NewCapture(w io.Writer, o Options, scene federate.Scene, start time.Time) (*Capture, error) {
	o, scene, err := o.prepare(scene)
	if err != nil {
		return nil, err
	}
	to, err := o.destination()
	if err != nil {
		return nil, err
	}
	ethernet := &layers.Ethernet{SrcMAC: make(net.HardwareAddr, 6), DstMAC: layers.EthernetBroadcast, EthernetType: layers.EthernetTypeIPv4}
	ip := &layers.IPv4{Version: 4, TTL: 64, Protocol: layers.IPProtocolUDP, SrcIP: loopback.AsSlice(), DstIP: to.Addr().AsSlice()}
	udp := &layers.UDP{SrcPort: layers.UDPPort(to.Port()), DstPort: layers.UDPPort(to.Port())}
	if err := udp.SetNetworkLayerForChecksum(ip); err != nil {
		return nil, err
	}
	c := &Capture{file: bufio.NewWriter(w), packet: gopacket.NewSerializeBuffer(), layers: []gopacket.SerializableLayer{ethernet, ip, udp}}
	numbering := federate.NewNumbering(o.Site, cmp.Or(o.Application, 1))
	c.publisher = federate.NewPublisher(scene, numbering, nil)
	c.sender = newSender(o, newTimebase(Clock{kind: relative}, start), c.write)
	c.pcap = pcapgo.NewWriter(c.file)
	return c, c.pcap.WriteFileHeader(1<<16, layers.LinkTypeEthernet)
}

// Publish writes the PDUs that a frame and its events make due. A frame earlier than the last is taken for a reset.
func (c *Capture) Publish(frame *cgf.Frame, events []cgf.Event) error {
	if frame.Time < c.frame {
		c.publisher.Rewind()
	}
	c.now += max(frame.Time-c.frame, 0)
	c.frame = frame.Time
	c.publish(frame, events, federate.Moment{Now: c.now, Rate: 1})
	return c.err
}

// Relay writes the radio traffic in a recorded datagram, at the time of the last frame.
func (c *Capture) Relay(datagram []byte) { c.sender.relay(slices.Clone(datagram)) }

// Close deactivates the entities and flushes the file. It does not close the writer.
func (c *Capture) Close() error {
	c.publish(&cgf.Frame{}, nil, federate.Moment{Now: c.now})
	return cmp.Or(c.err, c.file.Flush())
}

func (c *Capture) write(datagram []byte, at time.Time) {
	if c.err != nil {
		return
	}
	options := gopacket.SerializeOptions{FixLengths: true, ComputeChecksums: true}
	if c.err = gopacket.SerializeLayers(c.packet, options, append(c.layers, gopacket.Payload(datagram))...); c.err == nil {
		size := len(c.packet.Bytes())
		c.err = c.pcap.WritePacket(gopacket.CaptureInfo{Timestamp: at, CaptureLength: size, Length: size}, c.packet.Bytes())
	}
}

func (c *Capture) publish(frame *cgf.Frame, events []cgf.Event, at federate.Moment) {
	c.sender.advance(at.Now)
	c.publisher.Tell(c.sender, frame, events, at)
	c.sender.finish()
}
