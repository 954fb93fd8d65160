package dis_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis"
	"github.com/opfor/opfor/federate/dis/pdu"
	"github.com/opfor/opfor/federate/internal/stage"
)

// everything is options that leave out no type that Opfor sends.
var everything = dis.Options{Omit: []pdu.Type{}}

// all returns the PDUs of a type in a capture.
func all[T pdu.PDU](file []byte) (list []T) {
	for _, packet := range packets(file) {
		for raw, err := range pdu.Split(packet.Data) {
			if p, ok := pdu.New(must(raw, err).Type()).(T); ok {
				list = append(list, must(p, pdu.Decode(raw, p)))
			}
		}
	}
	return list
}

// overheard returns the commands that a capture's packets give a peer, up to a time.
func overheard(file []byte, o dis.Options, until time.Duration) (commands []cgf.Command) {
	observer := must(dis.NewObserver(o, stage.Scene(), stage.Frame(), noon))
	for _, packet := range packets(file) {
		if now := packet.Time.Sub(noon); now <= until {
			observer.Hear(&packet)
			for _, c := range observer.Commands(now) {
				if r, ok := c.(cgf.Reflect); ok {
					r.Entities = slices.Clone(r.Entities)
					c = r
				}
				commands = append(commands, c)
			}
		}
	}
	return append(commands, observer.Commands(until)...)
}

func only[T cgf.Command](commands []cgf.Command) (list []T) {
	for _, c := range commands {
		if wanted, ok := c.(T); ok {
			list = append(list, wanted)
		}
	}
	return list
}

// airDefence returns a capture in which a launcher shoots at a crossing helicopter 3 km off, and is then destroyed.
func airDefence(t *testing.T) (file []byte, flight int, impact r3.Vec) {
	frame := stage.Frame(stage.Unit{Type: "SA-15", Count: 1, Force: cgf.Opposing}, stage.Unit{Type: "AH-64D", Count: 1, Force: cgf.Friendly})
	launcher, target := &frame.Entities[0], &frame.Entities[1]
	target.Position, target.Velocity = r3.Vec{Y: 3000, Z: 609.6}, r3.Vec{X: 50}
	weapon := stage.Scene().Catalog.Equipment[launcher.Type].Weapons[0].Weapon
	flight = int(math.Ceil(3007 / weapon.Speed * 10))
	shot := cgf.Event{Kind: cgf.Fired, Shot: 1, Entity: 1, Target: 2, Weapon: weapon.ID, From: launcher.Position, At: target.Position}
	file = captured(t, everything, frame, flight+10, func() []cgf.Event {
		switch int(frame.Tick) {
		case 1:
			return []cgf.Event{shot}
		case 1 + flight:
			impact = target.Position
			shot.Kind, shot.Result, shot.At = cgf.Detonated, cgf.Hit, impact
			return []cgf.Event{shot}
		case 5 + flight:
			launcher.Damage = cgf.Destroyed
		}
		return nil
	})
	return file, flight, impact
}

func TestAMissileFliesAsAnEntityToItsMovingTarget(t *testing.T) {
	file, flight, impact := airDefence(t)
	fire, detonation := all[*pdu.Fire](file)[0], all[*pdu.Detonation](file)[0]
	states := slices.DeleteFunc(all[*pdu.EntityState](file), func(s *pdu.EntityState) bool { return s.Entity != fire.Munition })
	if len(states) < 2 || fire.Munition != detonation.Munition || states[0].EntityType != fire.Descriptor.Type || states[0].Force != 2 {
		t.Fatalf("%d states of %v, which ended as %v", len(states), fire.Munition, detonation.Munition)
	}
	flying, last := states[len(states)-2], states[len(states)-1]
	left := (last.Timestamp - flying.Timestamp).PastHour().Seconds()
	var reckoned pdu.Location
	for i := range reckoned {
		reckoned[i] = flying.Location[i] + float64(flying.Velocity[i])*left
	}
	// The world lands a round on a whole tick, so it may be a tick's flight past.
	miss := r3.Norm(r3.Sub(r3.Vec{X: reckoned[0], Y: reckoned[1], Z: reckoned[2]}, stage.Scene().Map.Place(impact).ECEF))
	if states[0].Location != fire.Location || last.Location != detonation.Location || last.Appearance>>23&1 != 1 || miss > 3007/float64(flight-1) {
		t.Errorf("it would be %.0f m from its end, and last showed %+v", miss, last)
	}
}

func TestTsharkReadsRadarsTranspondersAndRadios(t *testing.T) {
	file, _, _ := airDefence(t)
	path := saved(t, file)
	for _, c := range []struct {
		filter, want string
		fields       []string
	}{
		// Searching, also tracking the helicopter, and off.
		{"dis.pdu_type==23 && dis.entity_id_entity==1", "[[1 1 1] [1,2 2 1,4] [1 0 ]]",
			[]string{"dis.entity_id_entity", "dis.electromagnetic.emission.num_beams", "dis.electromagnetic.emission.beam.function"}},
		// Squawking 1002 at 2,000 feet, and then off.
		{"dis.pdu_type==28", "[[1 0,0,1 0,2 20] [0 0,0,0 0,0 0]]",
			[]string{"dis.iff.system_status.system_onoff", "dis.iff.mode_code.element_1", "dis.iff.mode_code.element_4", "dis.iff.mode_c.altitude"}},
		{"dis.pdu_type==25 && dis.entity_id_entity==1", "[[1 30025000 3] [0 30025000 3]]",
			[]string{"dis.radio.transmit_state", "dis.radio.frequency", "dis.radio.mod_type.major"}},
	} {
		rows := slices.CompactFunc(stage.Tshark(t, path, c.filter+" && !_ws.malformed", c.fields...), slices.Equal)
		if got := fmt.Sprint(rows); got != c.want {
			t.Errorf("%s: got %s, want %s", c.filter, got, c.want)
		}
	}
}

func TestAUnitsRadioPassesToItsNextMember(t *testing.T) {
	frame := stage.Frame(stage.Unit{Type: "T-72B", Count: 3})
	var got []string
	for _, p := range all[*pdu.Transmitter](captured(t, everything, frame, 1, func() []cgf.Event {
		frame.Entities[0].Damage = cgf.Destroyed
		return nil
	})) {
		got = append(got, fmt.Sprint(p.Entity.Number, p.State))
	}
	if want := []string{"1 1", "1 0", "2 1", "2 0"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestSmokeScreensCrossTheWireAndDrift(t *testing.T) {
	frame := stage.Frame(stage.Unit{Type: "T-72B", Count: 1})
	frame.Weather.Wind = r2.Vec{X: 10}
	frame.Smoke = []cgf.Cloud{
		{Center: r3.Vec{Y: 100, Z: 400}, Radius: 35, Until: time.Second}, {Center: r3.Vec{Y: 500, Z: 400}, Radius: 70, Until: time.Minute},
		{Center: r3.Vec{Y: 900, Z: 400}, Radius: 70, Until: time.Minute},
	}
	file := captured(t, dis.Options{}, frame, 30, func() []cgf.Event {
		frame.Smoke = slices.DeleteFunc(frame.Smoke, func(c cgf.Cloud) bool { return c.Until <= frame.Time })
		for i := range frame.Smoke {
			frame.Smoke[i].Center.X++
		}
		return nil
	})
	latest := map[uint64]cgf.RemoteSmoke{}
	for _, c := range only[cgf.RemoteSmoke](overheard(file, dis.Options{}, 2900*time.Millisecond)) {
		latest[c.Key] = c
	}
	standing := 0
	for _, c := range latest {
		if c.Life == 0 {
			continue
		}
		if standing++; c.Radius != 70 || math.Abs(c.Center.X-29) > 5.01 || math.Abs(math.Abs(c.Center.Y-700)-200) > 0.01 {
			t.Errorf("got %+v", c)
		}
	}
	if len(latest) != 3 || standing != 2 {
		t.Errorf("%d of %d screens stand", standing, len(latest))
	}
}

func TestUnitsCrossTheWireAsAggregates(t *testing.T) {
	frame := stage.Frame(stage.Unit{Type: "T-72B", Count: 1}, stage.Unit{Type: "T-72B", Count: 3}, stage.Unit{Type: "BMP-2", Count: 2})
	frame.Roster.Sides = []cgf.Side{{Force: cgf.Opposing}}
	units := frame.Roster.Units
	units[0].Echelon, units[1].Echelon, units[2].Echelon, units[1].Parent, units[2].Parent = catalog.Company, catalog.Platoon, catalog.Section, 1, 1
	o := dis.Options{Policy: federate.Policy{Aggregates: catalog.Platoon}}
	file := captured(t, o, frame, 40, func() []cgf.Event {
		for i := 1; i <= 3 && frame.Tick == 15; i++ {
			frame.Entities[i].Damage = cgf.Destroyed
		}
		return nil
	})
	got := fmt.Sprint(stage.Tshark(t, saved(t, file), "dis.pdu_type==33 && !_ws.malformed", "dis.aggregate.marking", "dis.force_id")[:2])
	sent := all[*pdu.AggregateState](file)
	if company := sent[1]; got != "[[Unit 2 2] [Unit 1 2]]" || fmt.Sprint(company.AggregateType, company.Aggregates, company.Entities) != "1.1.222.5.0.0.0 [1:1:2] [1:1:1 1:1:5 1:1:6]" {
		t.Errorf("tshark read %s, and the company is %+v", got, company)
	}
	for until, want := range map[time.Duration]string{1900 * time.Millisecond: "Unit 1 company 125 Unit 2 platoon 100 ", 3900 * time.Millisecond: "Unit 1 company 150 "} {
		shown, text := only[cgf.ReflectAggregates](overheard(file, dis.Options{}, until)), ""
		for _, a := range shown[len(shown)-1].Aggregates {
			text += fmt.Sprintf("%s %v %.0f ", a.Name, a.Echelon, a.Position.X)
		}
		if text != want {
			t.Errorf("at %v: got %q, want %q", until, text, want)
		}
	}
}

func TestATypeMapWorksBothWays(t *testing.T) {
	path := filepath.Join(t.TempDir(), "agreed.yaml")
	must(0, os.WriteFile(path, []byte("\xef\xbb\xbfbmp 2: [1.1.45.1.9.0.0, 1:1:45:1:9:1:0]\r\n"), 0o600))
	o := dis.Options{Policy: federate.Policy{Types: must(federate.LoadTypeMap(path))}}
	file := captured(t, o, stage.Frame(stage.Unit{Type: "BMP-2", Count: 1}), 1, func() []cgf.Event { return nil })
	if got := all[*pdu.EntityState](file)[0].EntityType.String(); got != "1.1.45.1.9.0.0" {
		t.Errorf("sent %s", got)
	}
	alias := dis.PeerState("M1A2", 1)
	alias.EntityType = must(catalog.ParseEntityType("1.1.45.1.9.1.0"))
	observer := must(dis.NewObserver(o, stage.Scene(), stage.Frame(), noon))
	observer.Hear(&federate.Packet{Time: noon, Data: alias.Append(nil)})
	taken := only[cgf.Reflect](observer.Commands(0))[0].Entities[0].Entity.Type
	if name := stage.Scene().Catalog.Equipment[taken].Name; name != "BMP-2" || len(observer.Warnings()) != 0 {
		t.Errorf("taken for %s", name)
	}
}
