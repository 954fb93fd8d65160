package pdu_test

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/pcapgo"

	"github.com/opfor/opfor/federate/dis/pdu"
	"github.com/opfor/opfor/federate/internal/stage"
)

// filled returns a PDU of each known type in which every number differs from its neighbours, and every list has two items.
func filled() (all []pdu.PDU) {
	for kind := range 256 {
		if p := pdu.New(pdu.Type(kind)); p != nil {
			count := 0
			fill(reflect.ValueOf(p).Elem(), "", &count)
			all = append(all, p)
		}
	}
	return all
}

func fill(v reflect.Value, name string, count *int) {
	*count = *count%100 + 1
	switch value := v.Addr().Interface().(type) {
	case *pdu.Header:
		value.Version = 7
	case *pdu.VariableDatum:
		*value = pdu.VariableDatum{ID: uint32(*count), Bits: 40, Value: []byte("hello")}
	case *pdu.RecordSet:
		*value = pdu.RecordSet{ID: 1, Serial: 2, Bits: 16, Count: 3, Values: []byte("aabbcc")}
	case *pdu.Record:
		*value = pdu.Record{Type: uint32(*count), Data: []byte("ab")}
	case *pdu.Bytes:
		*value = []byte("eight by")
	default:
		switch v.Kind() {
		case reflect.Struct:
			for i := range v.NumField() {
				fill(v.Field(i), v.Type().Field(i).Name, count)
			}
		case reflect.Slice:
			v.Set(reflect.MakeSlice(v.Type(), 2, 2))
			fallthrough
		case reflect.Array:
			for i := range v.Len() {
				fill(v.Index(i), name, count)
			}
		case reflect.Float32, reflect.Float64:
			v.SetFloat(float64(*count) + 0.5)
		case reflect.Int32:
			v.SetInt(int64(*count))
		case reflect.Bool:
		default:
			if v.SetUint(uint64(*count)); name == "Bits" {
				v.SetUint(64)
			}
		}
	}
}

func TestEveryTypeComesBackAsItWasWritten(t *testing.T) {
	all := filled()
	if len(all) != 27+6 {
		t.Errorf("%d types are known", len(all))
	}
	for _, p := range all {
		raw := pdu.Raw(pdu.Append([]byte("before"), p)[6:])
		again := pdu.New(raw.Type())
		if err := pdu.Decode(raw, again); err != nil || int(raw.Header().Length) != len(raw) {
			t.Fatalf("%T: %v", p, err)
		}
		if diff := cmp.Diff(p, again, cmp.Comparer(func(a, b pdu.Header) bool { return a.Version == b.Version })); diff != "" {
			t.Errorf("%T:\n%s", p, diff)
		}
	}
}

// tshark cannot read these, so their bytes are set out here by hand, from the layouts that KDIS and open-dis share.
func TestLogisticsAndOwnershipHaveTheirStandardBytes(t *testing.T) {
	h := pdu.Header{Version: 7, Exercise: 1}
	parties := pdu.Parties{Header: h, Customer: pdu.ID{Site: 1, Application: 2, Number: 3}, Supplier: pdu.ID{Site: 4, Application: 5, Number: 6}}
	supplies := []pdu.Supply{{Type: stage.Scene().Catalog.Find("M1A2").DIS, Quantity: 1}}
	supplies[0].Type.Specific = 3
	const ids, supply = "000100020003 000400050006", "010100e101010300 3f800000"
	for want, p := range map[string]pdu.PDU{
		"0503 00000000 0028 0000" + ids + "01 01 0000" + supply: &pdu.ServiceRequest{Parties: parties, Service: pdu.Resupply, Supplies: supplies},
		"0603 00000000 0028 0000" + ids + "01 000000" + supply:  &pdu.ResupplyOffer{Parties: parties, Supplies: supplies},
		"0703 00000000 0028 0000" + ids + "01 000000" + supply:  &pdu.ResupplyReceived{Parties: parties, Supplies: supplies},
		"0803 00000000 0018 0000" + ids:                         &pdu.ResupplyCancel{Parties: parties},
		"0903 00000000 001c 0000" + ids + "0001 0000":           &pdu.RepairComplete{Parties: parties, Repair: 1},
		"0a03 00000000 001c 0000" + ids + "01 000000":           &pdu.RepairResponse{Parties: parties, Result: 1},
		"2307 00000000 0040 0000" + ids + "00000009 01 02 000100020003 00000001 00000007 00000008 00000000 0010 0001 abcd 000000000000": &pdu.TransferOwnership{
			Management: pdu.Management{Header: h, Originator: parties.Customer, Receiver: parties.Supplier}, Request: 9, Reliability: 1, TransferType: 2,
			Entity: parties.Customer, Sets: []pdu.RecordSet{{ID: 7, Serial: 8, Bits: 16, Count: 1, Values: []byte{0xab, 0xcd}}},
		},
	} {
		if got := hex.EncodeToString(pdu.Append(nil, p)); got != "0701"+strings.ReplaceAll(want, " ", "") {
			t.Errorf("%T: got %s", p, got)
		}
	}
}

// agreements pairs fields of tshark's with paths in our JSON, by type of PDU.
var agreements = map[pdu.Type]string{
	4:  "collision.mass=mass collision.location.z=offset.2 collision.type=elastic",
	11: "request_id=request", 12: "request_id=request", 13: "request_id=request", 14: "request_id=request reason=reason",
	15: "request_id=request response_flag=response",
	16: "request_id=request action_id=action datum_id=fixed.0.id",
	17: "request_id=request datum_id=fixed.0.id",
	18: "request_id=request datum_id=fixed.0",
	19: "request_id=request datum_length=variable.0.bits", 20: "request_id=request datum_length=variable.0.bits",
	21: "datum_id=fixed.0.id", 22: "datum_length=variable.0.bits",
	23: "electromagnetic.emitter.name=systems.0.name em.fund.pulse_width=systems.0.beams.0.pulse_width " +
		"em.fund.beem.sweep_sync=systems.0.beams.0.sweep_sync electromagnetic.emission.beam.function=systems.0.beams.0.function",
	24: "designator_designator_code=code designator_wavelength=wavelength designator_spot_location.z=location.2",
	25: "radio.radio_id=radio radio.transmit_state=state radio.frequency=frequency radio.mod_type.major=modulation",
	26: "radio.radio_id=radio radio.sample_rate=sample_rate radio.data_length=bits",
	27: "radio.radio_id=radio",
	28: "iff.system_name=system_name iff.parameter_3=modes.2 iff.parameter_5=modes.4",
	33: "aggregate.state=state aggregate.formation=formation aggregate.center_of_mass_y=location.1 aggregate.velocity_z=velocity.2",
	41: "environmental.model_type=model environmental.sequence_number=sequence",
	67: "entity_location.y=location.1 entity_orientation.phi=orientation.2",
}

func TestTheRarerTypesAgreeWithTshark(t *testing.T) {
	var raws []pdu.Raw
	for _, p := range filled() {
		raws = append(raws, pdu.Append(nil, p))
	}
	for _, path := range stage.Data(t, "dis/pdus/*.raw") {
		if !strings.HasSuffix(path, "dis7-AggregateStatePdu.raw") { // it is longer than it says
			raws = append(raws, stage.Read(t, path))
		}
	}
	columns, fields := map[string]int{}, []string{}
	for kind := range 256 {
		for pair := range strings.FieldsSeq(agreements[pdu.Type(kind)]) {
			if field, _, _ := strings.Cut(pair, "="); columns[field] == 0 {
				fields = append(fields, "dis."+field)
				columns[field] = len(fields)
			}
		}
	}
	for i, row := range stage.Tshark(t, asCapture(t, raws), "udp", fields...) {
		p := pdu.New(raws[i].Type())
		if p == nil {
			continue
		}
		if err := pdu.Decode(raws[i], p); err != nil {
			t.Fatal(err)
		}
		for pair := range strings.FieldsSeq(agreements[raws[i].Type()]) {
			field, path, _ := strings.Cut(pair, "=")
			first, _, _ := strings.Cut(row[columns[field]-1], ",")
			theirs, err := strconv.ParseFloat(first, 64)
			if whole, notWhole := strconv.ParseInt(first, 0, 64); notWhole == nil {
				theirs, err = float64(whole), nil
			}
			if ours := lookUp(t, p, path); err != nil || math.Abs(ours-theirs) > math.Abs(theirs)*1e-5 {
				t.Errorf("packet %d, %v: %s is %v, and to tshark %q", i+1, raws[i].Type(), path, ours, first)
			}
		}
	}
}

func lookUp(t *testing.T, p pdu.PDU, path string) float64 {
	var value any
	text, err := json.Marshal(p)
	if err != nil || json.Unmarshal(text, &value) != nil {
		t.Fatal(err)
	}
	for step := range strings.SplitSeq(path, ".") {
		if i, err := strconv.Atoi(step); err == nil {
			value = value.([]any)[i]
		} else {
			value = value.(map[string]any)[step]
		}
	}
	return value.(float64)
}

func asCapture(t *testing.T, raws []pdu.Raw) string {
	var file strings.Builder
	w := pcapgo.NewWriter(&file)
	err := w.WriteFileHeader(1<<16, layers.LinkTypeRaw)
	for _, raw := range raws {
		// IP and UDP headers, to port 3000 on loopback.
		packet, _ := hex.DecodeString(fmt.Sprintf("4500%04x00000000401100007f0000017f0000010bb80bb8%04x0000%x", 28+len(raw), 8+len(raw), []byte(raw)))
		err = errors.Join(err, w.WritePacket(gopacket.CaptureInfo{CaptureLength: len(packet), Length: len(packet)}, packet))
	}
	path := filepath.Join(t.TempDir(), "all.pcap")
	if err := errors.Join(err, os.WriteFile(path, []byte(file.String()), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}
