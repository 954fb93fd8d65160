package pdu_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis"
	"github.com/opfor/opfor/federate/dis/pdu"
	"github.com/opfor/opfor/federate/internal/stage"
)

func tank() *pdu.EntityState {
	return &pdu.EntityState{
		Header: pdu.Header{Version: 7, Exercise: 1}, Entity: pdu.ID{Site: 1, Application: 2, Number: 3},
		EntityType: catalog.EntityType{Kind: 1, Domain: 1, Country: 225}, Marking: federate.MarkingOf("A21"),
		Location: pdu.Location{4e6, 8e5, 4.8e6}, Velocity: pdu.Vector{1, 2, 3}, Algorithm: 2,
	}
}

func samples() []pdu.PDU {
	turreted := tank()
	turreted.Parameters = []pdu.Parameter{pdu.Articulation{Type: pdu.PrimaryTurret + pdu.Azimuth, Value: 1}.Parameter()}
	h := pdu.Header{Version: 6, Exercise: 9}
	m := pdu.Management{Header: h, Receiver: pdu.Everyone}
	return []pdu.PDU{
		tank(), turreted, &pdu.Fire{Header: h, Range: 5}, &pdu.Detonation{Header: h, Result: 1, Parameters: turreted.Parameters},
		&pdu.StartResume{Management: m, Request: 1}, &pdu.StopFreeze{Management: m, Reason: 6}, &pdu.Acknowledge{Management: m, Flag: 3},
	}
}

func datagrams(t testing.TB, path string) (all [][]byte) {
	for packet, err := range dis.Packets(bytes.NewReader(stage.Read(t, path))) {
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, packet.Data)
	}
	return all
}

func TestOthersPDUsEncodeBackToTheSameBytes(t *testing.T) {
	counts := map[pdu.Type]int{}
	for _, path := range slices.Concat(stage.Data(t, "dis/captures/*.pcap"), stage.Data(t, "dis/pdus/*.raw")) {
		if strings.HasSuffix(path, "dis7-AggregateStatePdu.raw") {
			continue // it is longer than it says
		}
		for _, datagram := range datagrams(t, path) {
			for raw, err := range pdu.Split(datagram) {
				if err != nil || pdu.New(raw.Type()) == nil {
					continue
				}
				p := pdu.New(raw.Type())
				if err := pdu.Decode(raw, p); err != nil {
					t.Errorf("%s, %v: %v", path, raw.Type(), err)
					break
				}
				want := slices.Clone(raw)
				want[11] = 0 // padding
				if got := pdu.Append(nil, p); !bytes.Equal(got, want) {
					t.Errorf("%s:\n got %x\nwant %x", path, got, want)
				}
				counts[raw.Type()]++
			}
		}
	}
	// The convoy attack alone is documented to hold the first five.
	for kind, least := range map[pdu.Type]int{1: 462, 2: 15, 3: 13, 20: 193, 41: 76, 13: 1, 19: 1, 23: 1, 25: 7, 26: 3, 27: 2, 28: 2, 33: 2, 72: 1} {
		if counts[kind] < least {
			t.Errorf("only found %d of %v", counts[kind], kind)
		}
	}
}

func TestDecodingAgreesWithTshark(t *testing.T) {
	fields := []string{
		"frame.number", "dis.entity_location.x", "dis.entity_location.z", "dis.entity_linear_velocity.y", "dis.entity_orientation.phi",
		"dis.entity_linear_acceleration.x", "dis.entity_angular_velocity.z", "dis.fire.location.y", "dis.range",
		"dis.detonation.location.z", "dis.detonation.result", "dis.entity_id_entity",
	}
	for _, path := range stage.Data(t, "dis/captures/*.pcap") {
		all := datagrams(t, path)
		rows := stage.Tshark(t, path, "dis.pdu_type<=3", fields...)
		if len(rows) == 0 {
			t.Fatalf("%s: tshark found nothing", path)
		}
		for _, row := range rows {
			number, _ := strconv.Atoi(row[0])
			raw := pdu.Raw(all[number-1])
			p := pdu.New(raw.Header().Type)
			if err := pdu.Decode(raw, p); err != nil {
				t.Fatal(err)
			}
			var got []any
			switch p := p.(type) {
			case *pdu.EntityState:
				got = []any{p.Location[0], p.Location[2], p.Velocity[1], p.Orientation[2], p.Acceleration[0], p.AngularVelocity[2], p.Entity.Number}
			case *pdu.Fire:
				got = []any{p.Location[1], p.Range, p.Shooter.Number, p.Target.Number, p.Munition.Number}
			case *pdu.Detonation:
				got = []any{p.Offset[0], p.Offset[2], p.Location[2], p.Result, p.Shooter.Number, p.Target.Number, p.Munition.Number}
			}
			want := strings.Fields(strings.ReplaceAll(strings.Join(row[1:], " "), ",", " "))
			if !slices.EqualFunc(got, want, func(ours any, theirs string) bool {
				a, _ := strconv.ParseFloat(fmt.Sprint(ours), 64)
				b, _ := strconv.ParseFloat(theirs, 64)
				return math.Abs(a-b) <= min(math.Abs(b)*1e-5, 0.01) // it prints six digits of a float32
			}) {
				t.Fatalf("%s, packet %d: got %v, tshark %v", path, number, got, want)
			}
		}
	}
}

func TestSplitWalksBundlesPaddedOrNot(t *testing.T) {
	start := pdu.Append(nil, &pdu.StartResume{Management: pdu.Management{Header: pdu.Header{Version: 7}}}) // 44 bytes
	unknown := []byte{5, 1, 200, 0, 0, 0, 0, 0, 0, 13, 0, 0, 99}
	state := tank().Append(nil)
	noLength, tooNew := slices.Clone(state), slices.Clone(state)
	noLength[8], noLength[9], tooNew[0] = 0, 0, 8
	for name, c := range map[string]struct {
		datagram []byte
		types    []pdu.Type
		err      error
	}{
		"padded":        {slices.Concat(start, make([]byte, 4), state, make([]byte, 3)), []pdu.Type{13, 1}, nil},
		"unpadded":      {slices.Concat(start, unknown, state), []pdu.Type{13, 200, 1}, nil},
		"cut short":     {slices.Concat(start, state[:100]), []pdu.Type{13}, pdu.ErrShort},
		"length of 0":   {slices.Concat(state, noLength, state), []pdu.Type{1}, pdu.ErrLength},
		"other version": {tooNew, nil, pdu.ErrVersion},
		"empty":         {nil, nil, pdu.ErrShort},
	} {
		var types []pdu.Type
		var last error
		for raw, err := range pdu.Split(c.datagram) {
			if last = err; err == nil {
				types = append(types, raw.Header().Type)
			}
		}
		if !slices.Equal(types, c.types) || !errors.Is(last, c.err) {
			t.Errorf("%s: got %v and %v, want %v and %v", name, types, last, c.types, c.err)
		}
	}
}

func TestEveryTruncatedBodyIsRefused(t *testing.T) {
	for _, p := range samples() {
		raw := pdu.Raw(pdu.Append(nil, p))
		for size := range len(raw) {
			if err := pdu.Decode(raw[:size], pdu.New(raw.Header().Type)); !errors.Is(err, pdu.ErrShort) {
				t.Fatalf("%T of %d bytes: %v", p, size, err)
			}
		}
	}
}

func TestNumbersThatAreNotFiniteAreRefused(t *testing.T) {
	// The offsets of all floating-point fields, from the standard's tables.
	for p, offsets := range map[pdu.PDU][]int{
		tank():                   {36, 40, 44, 48, 56, 64, 72, 76, 80, 104, 108, 112, 116, 120, 124},
		&pdu.Collision{}:         {32, 44, 56},
		&pdu.EntityStateUpdate{}: {20, 32, 48, 64},
		&pdu.AggregateState{}:    {64, 76, 88, 120},
		&pdu.Fire{}:              {40, 48, 56, 80, 84, 88, 92},
		&pdu.Detonation{}:        {36, 40, 44, 48, 56, 64, 88, 92, 96},
	} {
		for _, offset := range offsets {
			raw := pdu.Raw(pdu.Append(nil, p))
			binary.BigEndian.PutUint32(raw[offset:], 0x7FF00000)
			if err := pdu.Decode(raw, pdu.New(raw.Header().Type)); !errors.Is(err, pdu.ErrNotFinite) {
				t.Errorf("%T, byte %d: %v", p, offset, err)
			}
		}
	}
}

func TestAppendOverwritesADirtyBuffer(t *testing.T) {
	for _, p := range samples() {
		if dirty := bytes.Repeat([]byte{0xAA}, 512); !bytes.Equal(pdu.Append(dirty[:0], p), pdu.Append(nil, p)) {
			t.Errorf("%T keeps old bytes", p)
		}
	}
}

func TestTimestampsSpanOneHour(t *testing.T) {
	at := time.Date(1970, 1, 2, 3, 45, 0, 0, time.UTC)
	if got := pdu.ClockTimeOf(at); got.Hour != 27 || got.PastHour != 0xC0000000 || got.PastHour.PastHour() != 45*time.Minute {
		t.Errorf("got %+v", got)
	}
}

func TestEntityStateNeedsNoAllocation(t *testing.T) {
	p, buffer := samples()[1].(*pdu.EntityState), make([]byte, 0, 256)
	var into pdu.EntityState
	if n := testing.AllocsPerRun(10, func() { _ = into.Decode(p.Append(buffer)) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzDecode(f *testing.F) {
	var bundle []byte
	for _, p := range append(samples(), filled()...) {
		f.Add(pdu.Append(nil, p))
		bundle = pdu.Append(bundle, p)
	}
	f.Add(bundle)
	f.Fuzz(func(t *testing.T, datagram []byte) {
		for raw, err := range pdu.Split(datagram) {
			if err != nil {
				return
			}
			first, second := pdu.New(raw.Header().Type), pdu.New(raw.Header().Type)
			if first == nil || pdu.Decode(raw, first) != nil {
				continue
			}
			encoded := pdu.Append(nil, first)
			if err := pdu.Decode(encoded, second); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(encoded, pdu.Append(nil, second)); diff != "" {
				t.Fatal(diff)
			}
		}
	})
}

// BenchmarkEntityState has a target of 30 ns each way.
func BenchmarkEntityState(b *testing.B) {
	for _, parts := range []int{0, 3} {
		p := tank()
		p.Parameters = make([]pdu.Parameter, parts)
		buffer := p.Append(nil)
		b.Run(fmt.Sprintf("encode/%dB", len(buffer)), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				buffer = p.Append(buffer[:0])
			}
		})
		b.Run(fmt.Sprintf("decode/%dB", len(buffer)), func(b *testing.B) {
			b.ReportAllocs()
			for range b.N { // b.Loop would keep Split from being inlined, as it is in use
				for raw, err := range pdu.Split(buffer) {
					if err != nil || p.Decode(raw) != nil {
						b.Fatal("not decoded")
					}
				}
			}
		})
	}
}
