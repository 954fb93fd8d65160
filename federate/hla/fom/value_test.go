package fom

import (
	"encoding/hex"
	"fmt"
	"strings"
	"testing"
)

func TestValuesAreReadWithTheStandardsPadding(t *testing.T) {
	m, err := Load("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ dataType, value, want string }{
		{"HLAboolean", "00000001", "HLAtrue"},
		{"HLAASCIIstring", "00000002 4869", `"Hi"`},
		{"ShipRef", "00000003 00e9 d83d dea2", `"é🚢"`},
		{"Depths", "00000001 00000000 3ff8000000000000", "[1.5]"},
		{"Pair", "feffffff 01 000000 02000000 09", "[{Miles: -2, Rig: Sloop}, {Miles: 2, Rig: 9}]"},
		{"Sails", "02 000000 0003", "{Rig: Ketch, Reefs: 3}"},
		{"Sails", "03 000000 41200000", "{Rig: Yawl, Area: 10}"},
		{"Sails", "04", "{Rig: Hulk}"},
		{"Sails", "02 0003", "too short"},
		{"HLAcount", "00000001 00", "1 of the 5 bytes are left over"},
		{"Depths", "7fffffff", "too short"},
		{"Tokens", "7fffffff", "more than 1048576 parts"},
		{"Knot", "00", "contains itself"},
	} {
		value, _ := hex.DecodeString(strings.ReplaceAll(c.value, " ", ""))
		if got, err := m.Decode(c.dataType, value); got != c.want && !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s %s: got %s, %v; want %s", c.dataType, c.value, got, err, c.want)
		}
	}
	if got, _ := m.Layout("Sails"); got != "(i8 1,2:i16 4:{} HLAother:f32)" {
		t.Errorf("the layout is %s", got)
	}
}

func TestEncoderPadsFromTheStartOfEachValue(t *testing.T) {
	var e Encoder
	e.Octets(9)
	e.Begin()
	e.Octets(1)
	e.Uint16(2)
	e.Terminated("a")
	e.Float64(1.5)
	e.Unicode("é")
	e.Opaque([]byte{7})
	if got, want := hex.EncodeToString(e.Value()), "0100"+"0002"+"6100"+"0000"+"3ff8000000000000"+"0000000100e9"+"0000"+"0000000107"; got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
	d := NewDecoder(e.Value())
	if got := fmt.Sprintf("%v %v %s %v %v %v %v", d.Octet(), d.Uint16(), d.Terminated(), d.Float64(), d.Unicode(), d.Opaque(), d.Err()); got != "1 2 a 1.5 é [7] <nil>" {
		t.Errorf("read back %s", got)
	}
	if d.Uint32(); d.Err() == nil {
		t.Error("it read past the end")
	}
}
