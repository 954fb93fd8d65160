package dis_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis"
	"github.com/opfor/opfor/federate/dis/pdu"
	"github.com/opfor/opfor/federate/internal/stage"
)

var noon = time.Date(2026, 5, 1, 12, 30, 0, 0, time.UTC)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// captured returns the pcap file of a first frame and some ticks, each made by a function that returns its events.
func captured(t testing.TB, o dis.Options, frame *cgf.Frame, ticks int, tick func() []cgf.Event) []byte {
	t.Helper()
	var file bytes.Buffer
	if o.Omit == nil {
		o.Omit = noRadios
	}
	c := must(dis.NewCapture(&file, o, stage.Scene(), noon))
	err := c.Publish(frame, nil)
	for range ticks {
		stage.Tick(frame)
		err = errors.Join(err, c.Publish(frame, tick()))
	}
	if err := errors.Join(err, c.Close()); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func packets(file []byte) (all []federate.Packet) {
	for packet, err := range dis.Packets(bytes.NewReader(file)) {
		all = append(all, must(packet, err))
	}
	return all
}

func saved(t *testing.T, file []byte) string {
	path := filepath.Join(t.TempDir(), "sent.pcap")
	if err := os.WriteFile(path, file, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestTsharkReadsADuel(t *testing.T) {
	scene := stage.Scene()
	for _, version := range []uint8{6, 7} {
		frame := stage.Frame(stage.Unit{Type: "T-72B", Count: 1, Force: cgf.Opposing}, stage.Unit{Type: "blue-rifleman", Count: 1, Force: cgf.Friendly})
		frame.Entities[0].Turret, frame.Entities[0].Gun, frame.Entities[0].Damage = 1.5, 0.25, cgf.FirepowerKill
		frame.Entities[1].Posture = cgf.Kneeling
		file := captured(t, dis.Options{Version: version, Exercise: 4, Site: 5, Application: 6}, frame, 1, func() []cgf.Event {
			fired := cgf.Event{Kind: cgf.Fired, Shot: 1, Entity: 1, Target: 2, Weapon: scene.Catalog.FindWeapon("PKT MG").ID, From: r3.Vec{Z: 400}, At: r3.Vec{X: 50, Z: 400}}
			hit := fired
			hit.Kind, hit.Result, frame.Entities[1].Damage = cgf.Detonated, cgf.Hit, cgf.Destroyed
			return []cgf.Event{fired, hit}
		})
		var got []string
		for _, row := range stage.Tshark(t, saved(t, file), "dis.proto_ver=="+strconv.Itoa(int(version))+" && dis.exer_id==4 && !_ws.malformed",
			"dis.pdu_type", "dis.pdu_length", "dis.entity_id_entity", "dis.entity_marking", "dis.force_id", "dis.vp.artic_param_type",
			"dis.appearance.landform.fire_power", "dis.appearance.landform.state", "dis.appearance.lifeform.Lifeform_state",
			"dis.appearance.lifeform.health", "dis.appearance.lifeform.state", "dis.event_number", "dis.quality", "dis.range", "dis.detonation.result") {
			got = append(got, strings.Join(row, "|"))
		}
		want := []string{
			"1|192|1|E1|2|4107,4108,4429|1|0|||||||",
			"1|144|2|E2|1||||4|0|0||||",
			"2|96|1,2,0|||||||||1|10|50|",
			"3|104|1,2,0|||||||||1|10||1",
			"1|144|2|E2|1||||5|3|0||||",
			"1|192|1|E1|2|4107,4108,4429|1|1|||||||",
			"1|144|2|E2|1||||5|3|1||||",
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("version %d:\n%s", version, diff)
		}
	}
}

func TestSoldiersShowHowTheyMove(t *testing.T) {
	frame := stage.Frame(stage.Unit{Type: "red-rifleman", Count: 4})
	frame.Entities[1].Velocity.X, frame.Entities[2].Velocity.X, frame.Entities[3].Velocity.X = 1.3, 3.5, 0.4
	frame.Entities[3].Posture = cgf.Prone
	got := stage.Tshark(t, saved(t, captured(t, dis.Options{}, frame, 0, nil)), "dis.appearance.lifeform.state==0", "dis.appearance.lifeform.Lifeform_state")
	if diff := cmp.Diff([][]string{{"1"}, {"2"}, {"3"}, {"6"}}, got); diff != "" { // standing, walking, running and crawling
		t.Error(diff)
	}
}

func TestBundlingBeginsOnlyAtRatesThatNeedIt(t *testing.T) {
	for count, bundled := range map[int]bool{1000: false, 20000: true} {
		frame := stage.Frame(stage.Unit{Type: "M1A2", Count: count / 2}, stage.Unit{Type: "M1083", Count: count / 2})
		all, pdus := packets(captured(t, dis.Options{Version: 7}, frame, 0, nil)), 0
		for _, packet := range all {
			if len(packet.Data) > 1400 {
				t.Fatalf("a datagram of %d bytes", len(packet.Data))
			}
			for raw, err := range pdu.Split(packet.Data) {
				if pdus++; err != nil || len(raw)%8 != 0 {
					t.Fatalf("a PDU of %d bytes: %v", len(raw), err)
				}
			}
		}
		if pdus != 2*count || bundled && len(all) > pdus/4 || !bundled && len(all) != pdus {
			t.Errorf("%d entities: %d PDUs in %d datagrams", count, pdus, len(all))
		}
	}
}

func TestACaptureGoesOnThroughAReset(t *testing.T) {
	frame := stage.Frame(stage.Unit{Type: "M1A2", Count: 1})
	frame.Time = time.Minute
	all := packets(captured(t, dis.Options{}, frame, 1, func() []cgf.Event {
		frame.Time = time.Second
		return nil
	}))
	if len(all) != 3 || !all[0].Time.Equal(noon.Add(time.Minute)) || !all[1].Time.Equal(all[0].Time) {
		t.Fatalf("got %v", all)
	}
	if got := pdu.Raw(all[1].Data).Header().Timestamp.PastHour(); (got - 31*time.Minute).Abs() > 2*time.Microsecond {
		t.Errorf("stamped %v", got)
	}
}

func TestOnlyRadioTrafficIsRelayed(t *testing.T) {
	signal := stage.Read(t, stage.Data(t, "dis/pdus/SignalPdu.raw")[0])
	var file bytes.Buffer
	c := must(dis.NewCapture(&file, dis.Options{Exercise: 9}, stage.Scene(), noon))
	c.Relay(append((&pdu.Fire{Header: pdu.Header{Version: 6}}).Append(nil), signal...))
	if err := c.Close(); err != nil {
		t.Fatal(err)
	}
	if all := packets(file.Bytes()); len(all) != 1 || all[0].Data[1] != 9 || !bytes.Equal(all[0].Data[8:], signal[8:]) {
		t.Errorf("got %v", all)
	}
}
