package dis_test

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/pcapgo"

	"github.com/opfor/opfor/federate/dis"
	"github.com/opfor/opfor/federate/internal/stage"
)

func TestWhatIsIntactInACutCaptureIsRead(t *testing.T) {
	file := captured(t, dis.Options{}, stage.Frame(stage.Unit{Type: "M1A2", Count: 2}), 0, nil)
	var read int
	var last error
	for _, err := range dis.Packets(bytes.NewReader(file[:len(file)-5])) {
		if last = err; err == nil {
			read++
		}
	}
	if read != 3 || last == nil || !strings.Contains(last.Error(), "packet 4") {
		t.Errorf("read %d, then %v", read, last)
	}
}

// ipPackets returns a datagram to port 3000 as bare IP packets, in fragments if it is long.
func ipPackets(datagram []byte) (packets [][]byte) {
	const most = 1480
	serialize := func(header gopacket.SerializableLayer, payload []byte) []byte {
		buffer := gopacket.NewSerializeBuffer()
		must(0, gopacket.SerializeLayers(buffer, gopacket.SerializeOptions{FixLengths: true}, header, gopacket.Payload(payload)))
		return buffer.Bytes()
	}
	udp := serialize(&layers.UDP{SrcPort: 3000, DstPort: 3000}, datagram)
	for at := 0; at < len(udp); at += most {
		ip := &layers.IPv4{Version: 4, TTL: 1, Protocol: layers.IPProtocolUDP, SrcIP: []byte{127, 0, 0, 1}, DstIP: []byte{127, 0, 0, 1}, FragOffset: uint16(at / 8)}
		if at+most < len(udp) {
			ip.Flags = layers.IPv4MoreFragments
		}
		packets = append(packets, serialize(ip, udp[at:min(at+most, len(udp))]))
	}
	return packets
}

func pcapng(datagrams ...[]byte) []byte {
	var file bytes.Buffer
	w := must(pcapgo.NewNgWriter(&file, layers.LinkTypeRaw))
	for _, datagram := range datagrams {
		for _, packet := range ipPackets(datagram) {
			must(0, w.WritePacket(gopacket.CaptureInfo{Timestamp: noon, CaptureLength: len(packet), Length: len(packet)}, packet))
		}
	}
	must(0, w.Flush())
	return file.Bytes()
}

func TestPcapngIsReadAndFragmentsAreJoined(t *testing.T) {
	short := dis.PeerState("M1A2", 1).Append(nil)
	long := bytes.Repeat(short, 30)
	got := packets(pcapng(long, short))
	if len(got) != 2 || !slices.Equal(got[0].Data, long) || !slices.Equal(got[1].Data, short) || !got[1].Time.Equal(noon) || got[1].To.String() != "127.0.0.1:3000" {
		t.Errorf("got %v", got)
	}
}

func FuzzDump(f *testing.F) {
	state := dis.PeerState("M1A2", 1).Append(nil)
	f.Add(state)
	f.Add(pcapng(state))
	f.Add(captured(f, dis.Options{}, stage.Frame(stage.Unit{Type: "M1A2", Count: 1}), 0, nil))
	f.Fuzz(func(t *testing.T, file []byte) {
		for packet, err := range dis.Packets(bytes.NewReader(file)) {
			if err != nil {
				return
			}
			entries, _ := dis.Entries(&packet)
			for _, entry := range entries {
				if err := json.NewEncoder(io.Discard).Encode(entry); err != nil || strings.ContainsAny(entry.String(), "\n\x1b") {
					t.Fatalf("%q: %v", entry, err)
				}
			}
		}
	})
}
