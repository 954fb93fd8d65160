package doctor_test

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis"
	"github.com/opfor/opfor/federate/dis/doctor"
	"github.com/opfor/opfor/federate/dis/pdu"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/generate"
	"github.com/opfor/opfor/terrain/geo"
)

var (
	centre = geo.LatLon{Lat: 50, Lon: 11.55}
	noon   = time.Date(2026, 5, 1, 12, 0, 0, 0, time.UTC)
)

// geoid is EGM96's height near Bayreuth, in metres.
const geoid = 47

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func placed(s *pdu.EntityState, at geo.LatLon, height float64) {
	p := at.ECEF(height)
	s.Location = pdu.Location{p.X, p.Y, p.Z}
}

func tank() *pdu.EntityState {
	s := &pdu.EntityState{
		Header: pdu.Header{Version: 6, Exercise: 1, Timestamp: pdu.RelativeTimestamp(noon) | pdu.Absolute},
		Entity: pdu.ID{Site: 2, Application: 20, Number: 1}, EntityType: catalog.Default().Find("M1A2").DIS,
	}
	placed(s, centre, geoid)
	return s
}

func TestEachFaultIsNamedAndNoOther(t *testing.T) {
	ground := must(terrain.New(must(generate.Country(generate.Options{Center: centre, Size: 2000, Flat: true}))))
	type change func(second *federate.Packet, s *pdu.EntityState, o *dis.Options)
	for want, spoil := range map[string]change{
		"":                                func(*federate.Packet, *pdu.EntityState, *dis.Options) {},
		"exercise: run with --exercise 9": func(_ *federate.Packet, s *pdu.EntityState, _ *dis.Options) { s.Exercise = 9 },
		"version: --dis-version 6":        func(_ *federate.Packet, _ *pdu.EntityState, o *dis.Options) { o.Version = 7 },
		"version: sends DIS version 4":    func(_ *federate.Packet, s *pdu.EntityState, _ *dis.Options) { s.Version = 4 },
		"clash: has our site":             func(_ *federate.Packet, _ *pdu.EntityState, o *dis.Options) { o.Site, o.Application = 2, 20 },
		"clash: 127.0.0.1:9 and 127.0.0.2:9": func(p *federate.Packet, _ *pdu.EntityState, _ *dis.Options) {
			p.From = netip.MustParseAddrPort("127.0.0.2:9")
		},
		"clock: 3s behind ours": func(_ *federate.Packet, s *pdu.EntityState, _ *dis.Options) {
			s.Timestamp = pdu.RelativeTimestamp(noon.Add(-3*time.Second)) | pdu.Absolute
		},
		"type: 1.1.225.1.1.3.9, which will be taken for M1A2": func(_ *federate.Packet, s *pdu.EntityState, _ *dis.Options) {
			s.EntityType.Specific, s.EntityType.Extra = 3, 9
		},
		"position: off our terrain": func(_ *federate.Packet, s *pdu.EntityState, _ *dis.Options) {
			placed(s, geo.LatLon{Lat: 11.55, Lon: 50}, 0)
		},
		"height: sends heights above sea level": func(_ *federate.Packet, s *pdu.EntityState, _ *dis.Options) { placed(s, centre, 0) },
		"height: added that twice":              func(_ *federate.Packet, s *pdu.EntityState, _ *dis.Options) { placed(s, centre, 2*geoid) },
		"height: and not by the geoid":          func(_ *federate.Packet, s *pdu.EntityState, _ *dis.Options) { placed(s, centre, geoid-12) },
	} {
		first := federate.Packet{Time: noon, From: netip.MustParseAddrPort("127.0.0.1:9")}
		second, state, patient := first, tank(), doctor.Patient{Terrain: ground}
		spoil(&second, state, &patient.Options)
		first.Data, second.Data = state.Append(nil), state.Append(nil)
		report := must(doctor.Read(patient, func(yield func(federate.Packet, error) bool) { _ = yield(first, nil) && yield(second, nil) }))
		kind, words, faulty := strings.Cut(want, ": ")
		if f := report.Findings; !faulty && len(f) > 0 || faulty && (len(f) != 1 || string(f[0].Kind) != kind || !strings.Contains(f[0].Problem+f[0].Remedy, words)) {
			t.Errorf("want %q, got %+v", want, f)
		}
	}
}

func TestItListensAndTellsSilenceFromAPeer(t *testing.T) {
	free := must(net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)}))
	patient := doctor.Patient{Options: dis.Options{Address: fmt.Sprint("127.255.255.255:", free.LocalAddr().(*net.UDPAddr).Port)}}
	free.Close()
	if f := must(doctor.Listen(t.Context(), patient, 10*time.Millisecond)).Findings; len(f) != 1 || f[0].Kind != doctor.Silence || !strings.Contains(f[0].Remedy, "only this machine") {
		t.Errorf("got %+v", f)
	}

	ctx, stop := context.WithTimeout(t.Context(), 10*time.Second)
	defer stop()
	peer, state := must(net.Dial("udp4", patient.Options.Address)), tank()
	defer peer.Close()
	state.Timestamp = 0
	go func() {
		for ; ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
			_, _ = peer.Write(state.Append(nil)) // it fails while nobody listens
		}
	}()
	report := new(doctor.Report)
	for len(report.Peers) == 0 && ctx.Err() == nil {
		report = must(doctor.Listen(ctx, patient, 50*time.Millisecond))
	}
	if len(report.Findings) != 0 || len(report.Peers) != 1 || report.Peers[0].String() != "2:20 at 127.0.0.1" || report.Peers[0].Entities != 1 {
		t.Errorf("got %+v", report)
	}
}
