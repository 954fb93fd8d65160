package rpr

import (
	"encoding/hex"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/hla/fom"
	"github.com/opfor/opfor/federate/internal/stage"
	"github.com/opfor/opfor/terrain/geo"
)

// spelled names each object by its ID.
type spelled struct{}

func (spelled) Name(id federate.ID) string {
	if id == (federate.ID{}) {
		return ""
	}
	return id.String()
}

func (spelled) Unit(id federate.ID) string { return "unit " + id.String() }

func (spelled) ID(name []byte) (id federate.ID) {
	_, _ = fmt.Sscanf(string(name), "%d:%d:%d", &id.Site, &id.Application, &id.Number) // or it is none
	return id
}

var (
	one, other = federate.ID{Site: 1, Application: 2, Number: 3}, federate.ID{Site: 4, Application: 5, Number: 6}
	event      = federate.ID{Site: 1, Application: 2, Number: 77}
	abrams     = catalog.EntityType{Kind: 1, Domain: 1, Country: 225, Category: 1, Subcategory: 1, Specific: 3}
	place      = r3.Vec{X: -2707000.5, Y: -4353000.25, Z: 3781000.125}
	velocity   = r3.Vec{X: 10, Y: 20, Z: -30}
)

// tank has the values of the published vectors.
func tank(algorithm federate.Algorithm) *federate.State {
	return &federate.State{
		ID: one, Type: abrams, Marking: federate.MarkingOf("TANK1"), Force: cgf.Opposing, Frozen: true, Damage: cgf.MobilityKill, Posture: cgf.HullDown,
		Turreted: true, Turret: 1.5, TurretRate: 0.25, Gun: 0.125,
		Motion: federate.Motion{
			Algorithm: algorithm, Position: place, Orientation: geo.Euler{Psi: 1, Theta: 0.5, Phi: -0.25}, Velocity: velocity,
			Acceleration: r3.Vec{X: 1, Y: 2, Z: 3}, AngularVelocity: r3.Vec{X: 0.125, Y: 0.25, Z: 0.5},
		},
	}
}

func write[T any](method func(*Message, *T), news *T) *Message {
	m := &Message{Names: spelled{}}
	method(m, news)
	return m
}

func (m *Message) value(name string) []byte {
	return m.Values[slices.IndexFunc(m.Values, func(v Value) bool { return v.Name == name })].Data
}

func TestEncodingsMatchPitchAndPortico(t *testing.T) {
	vectors := 0
	for line := range strings.Lines(string(stage.Read(t, stage.Data(t, "hla/rpr2-vectors.txt")[0]))) {
		if fields := strings.Fields(line); fields[0] != "#" {
			name, algorithm := fields[0], federate.RVW
			if name == "SpatialFPW" {
				algorithm = federate.FPW
			}
			if strings.HasPrefix(name, Spatial) {
				name = Spatial
			}
			if got := hex.EncodeToString(write((*Message).State, tank(algorithm)).value(name)); got != fields[2] {
				t.Errorf("%s is\n%s, want\n%s", fields[0], got, fields[2])
			}
			vectors++
		}
	}
	if vectors != 5 {
		t.Errorf("read %d vectors", vectors)
	}
}

func TestSpatialHasThePublishedSizeForEachAlgorithm(t *testing.T) {
	for i, size := range []int{48, 60, 72, 84, 72, 60, 72, 84, 72} {
		sent := tank(federate.Algorithm(i + 1))
		m, e := write((*Message).State, sent), new(Entity)
		if got := len(m.value(Spatial)); got != size {
			t.Errorf("algorithm %d takes %d bytes, want %d", i+1, got, size)
		}
		for _, v := range m.Values {
			if err := e.Read(v); err != nil {
				t.Error(err)
			}
		}
		got, want := e.State(), *sent
		if got.Motion, want.Motion = got.Motion.After(1), want.Motion.After(1); !e.Known() || got != want {
			t.Errorf("read back\n%+v, want\n%+v", got, want)
		}
	}
}

var data = []federate.Datum{{ID: 1, Value: []byte{0, 0, 0, 9}}, {ID: 2, Value: []byte("eleven long")}, {ID: 3, Value: []byte("x")}}

// everything returns a message of each class that is published.
func everything() (all []*Message) {
	for domain := range uint8(6) {
		s := tank(federate.RVW)
		s.Type.Domain = domain
		all = append(all, write((*Message).State, s))
	}
	emitter := &federate.Emitter{Entity: one, Event: event, On: true, Tracking: other, Frequency: 9e9}
	all = append(all,
		write((*Message).State, &federate.State{Type: catalog.EntityType{Kind: 3}, Posture: cgf.Prone, Motion: federate.Motion{Algorithm: 1}}),
		write((*Message).State, &federate.State{Type: catalog.EntityType{Kind: 2}, Motion: federate.Motion{Algorithm: 2}}),
		write((*Message).Aggregate, &federate.Aggregate{ID: one, Name: strings.Repeat("long ", 9), Members: []federate.ID{one, other}, Subordinates: []federate.ID{other}}),
		write((*Message).Screen, &federate.Screen{ID: one, Center: place, Radius: 40}),
		write((*Message).Emitter, emitter), write(func(m *Message, e *federate.Emitter) { m.Beam(e, e.Beams()[1], "radar") }, emitter),
		write((*Message).Transponder, &federate.Transponder{Entity: one, On: true, Altitude: 3048}),
		write((*Message).Radio, &federate.Radio{Entity: one, On: true, Frequency: 30_025_000}),
		write((*Message).Shot, &federate.Shot{Event: event, Shooter: one, Target: other}),
		write((*Message).Shot, &federate.Shot{Detonation: true, Event: event, Shooter: one, Outcome: federate.EntityImpact}),
		write((*Message).Collision, &federate.Collision{Entity: one, Other: other, Event: event}))
	for _, told := range steps {
		all = append(all, write((*Message).Service, &federate.Service{Step: told.step, From: one, To: other, Supplies: []federate.Supply{{Type: abrams, Quantity: 5}}}))
	}
	for _, kind := range []federate.RequestKind{federate.Start, federate.Freeze} {
		all = append(all, write(func(m *Message, r *federate.Request) { m.Request(r, 90*time.Minute) }, &federate.Request{Kind: kind, At: time.Unix(9000, 0)}))
	}
	for _, kind := range []federate.RequestKind{federate.Create, federate.Act, federate.Query, federate.Report} {
		all = append(all, write((*Message).Answer, &federate.Answer{Kind: kind, Refused: true, Data: data}))
	}
	return all
}

func published(t *testing.T, pattern string) *fom.Model {
	model, err := fom.Load(stage.Data(t, pattern)...)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestEveryValueReadsByTheRealFOMsDataTypes(t *testing.T) {
	model, texts := published(t, "hla/rpr2/RPR-*.xml"), ""
	for _, c := range Classes() {
		written := !c.Publish
		for _, m := range everything() {
			if m.Class != c.Name {
				continue
			}
			written = true
			for _, v := range m.Values {
				if !slices.Contains(c.Members, v.Name) {
					t.Fatalf("the SOM has no %s.%s", c.Name, v.Name)
				}
				text, err := model.Decode(c.in(model).Member(v.Name).DataType, v.Data)
				if err != nil {
					t.Errorf("%s.%s: %v", c.Name, v.Name, err)
				}
				texts += c.Name + "." + v.Name + " = " + text + "\n"
			}
		}
		if !written {
			t.Errorf("%s is published, but never written", c.Name)
		}
	}
	for _, want := range []string{
		"GroundVehicle.DamageState = ModerateDamage", "Aircraft.ForceIdentifier = Opposing", "Human.StanceCode = Prone",
		"Class: PrimaryTurretNumber1, TypeMetric: AzimuthRate, Value: 0.25", "Class: PrimaryGunNumber1, TypeMetric: Elevation, Value: 0.125",
		`WeaponFire.EventIdentifier = {EventCount: 77, IssuingObjectIdentifier: "1:2:3"}`, `MunitionDetonation.TargetObjectIdentifier = ""`,
		"DetonationResultCode = EntityImpact", `EntityIdentifiers = ["1:2:3", "4:5:6"]`, `RadarBeam.TrackObjectIdentifiers = ["4:5:6"]`,
		"BeamFunctionCode = Tracking", "Mode5CAltitude = 100", "RadioTransmitter.Frequency = 30025000", "TransmitterOperationalStatus = OnButNotTransmitting",
		"Z: 3781000.125}, Radius: 40", "SimulationTime = {Hours: 1, TimePastTheHour: 1073741824}", "AcknowledgeFlag = CreateEntity",
		"ResponseFlag = UnableToComply", "RequestStatus = RequestRejected", "DatumLength: 88", "ServiceType = Repair",
	} {
		if !strings.Contains(texts, want) {
			t.Errorf("nothing reads as %s", want)
		}
	}
}

func TestInteractionsReadBack(t *testing.T) {
	same := func(m *Message, want any) {
		t.Helper()
		if got, err := ReadInteraction(m.Class, m.Values, spelled{}); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s reads as %+v, %v; want %+v", m.Class, got, err, want)
		}
	}
	fire := &federate.Shot{Event: event, Shooter: one, Target: other, Munition: abrams, Warhead: federate.Smoke, Rounds: 3, Position: place, Velocity: velocity, Range: 900}
	same(write((*Message).Shot, fire), fire)
	end := *fire
	end.Detonation, end.Range, end.Outcome, end.Offset = true, 0, federate.Dud, velocity
	same(write((*Message).Shot, &end), &end)
	collision := &federate.Collision{Entity: one, Other: other, Event: event}
	same(write((*Message).Collision, collision), collision)
	for _, told := range steps {
		service := &federate.Service{Step: told.step, From: one, To: other}
		same(write((*Message).Service, service), service)
	}
	freeze := &federate.Request{Kind: federate.Freeze, From: one, To: other, Number: 5, Code: 6, At: time.Unix(9000, 0)}
	same(write(func(m *Message, r *federate.Request) { m.Request(r, 0) }, freeze), freeze)
	same(write((*Message).Answer, &federate.Answer{Kind: federate.Report, From: one, To: other, Number: 3, Data: data}),
		&federate.Request{Kind: federate.Report, From: one, To: other, Code: 3, Data: data})
}

func TestMalformedAttributeChangesNothing(t *testing.T) {
	m, e := write((*Message).State, tank(federate.RVW)), new(Entity)
	for _, v := range m.Values {
		_ = e.Read(v)
	}
	spatial, before := m.value(Spatial), *e
	for what, v := range map[string]Value{
		"without its padding":  {Spatial, slices.Concat(spatial[:1], spatial[8:33], spatial[36:])},
		"of no algorithm":      {Spatial, slices.Concat([]byte{10}, spatial[1:])},
		"with a count before":  {Articulations, slices.Concat([]byte{0, 0, 0, 3}, m.value(Articulations))},
		"of a single byte":     {"DamageState", []byte{3}},
		"with nothing in it":   {"Marking", nil},
		"of endless smoke too": {"EnvironmentRecData", []byte{0x7F, 0xFF, 0xFF, 0xFF}},
	} {
		if err := e.Read(v); err == nil || *e != before {
			t.Errorf("%s %s gave %v", v.Name, what, err)
		}
	}
}

func TestTagIsTheDISTimestampInHexadecimal(t *testing.T) {
	if tag := AppendTag(nil, time.Date(2027, 1, 2, 13, 45, 0, 0, time.UTC)); string(tag) != "C0000000\x00" {
		t.Errorf("a quarter to the hour is %q", tag)
	}
	if at, ok := ReadTag([]byte("40000001 and more")); !ok || math.Abs(at.Minutes()-15) > 1e-6 {
		t.Errorf("read %v, %v", at, ok)
	}
	for _, tag := range []string{"", "00000000", "hello, world"} {
		if _, ok := ReadTag([]byte(tag)); ok {
			t.Errorf("%q was taken for a time", tag)
		}
	}
}

func TestOwnFOMIsWholeAndAPartOfTheRealOne(t *testing.T) {
	own, err := fom.Merge(FOM())
	if err != nil || own.Check() != nil {
		t.Fatal(err, own.Check())
	}
	whole := published(t, "hla/rpr2/RPR_FOM*.xml")
	both, err := fom.Merge(FOM(), whole.Modules[0])
	if err != nil || len(both.DataTypes) != len(whole.DataTypes) || len(both.Objects.Members) != len(whole.Objects.Members) {
		t.Fatalf("it adds to the RPR FOM, or disagrees: %v", err)
	}
	for _, model := range []*fom.Model{own, whole, both} {
		if v := Check(model); len(v.Obstacles)+len(v.Limits) > 0 {
			t.Errorf("%+v", v)
		}
	}
}

func TestCheckNamesWhatIsInTheWay(t *testing.T) {
	for _, c := range []struct{ was, is, obstacle, limit string }{
		{"<name>WeaponFire<", "<name>Pop<", "no interaction class WeaponFire", ""},
		{"<name>Spatial<", "<name>Place<", "no attribute BaseEntity.Spatial", ""},
		{"<name>TrailingEffectsCode<", "<name>Dust<", "", "no attribute PhysicalEntity.TrailingEffectsCode"},
		{"<name>RadarBeam<", "<name>Ray<", "", "no object class EmitterBeam.RadarBeam"},
		{"RPRlengthlessArray", "HLAvariableArray", "PhysicalEntity.ArticulatedParametersArray is not encoded as in the RPR FOM 2.0", ""},
		{"Opfor FOM</name>\n  <type>FOM</type>\n  <version>1.0", "RPR FOM</name><version>3.0", "fom.xml is of the RPR FOM 3.0", ""},
		{"MarkingStruct", "Label", "", ""}, // names do not matter
	} {
		model, err := fom.Merge(fom.MustParse("fom.xml", []byte(strings.ReplaceAll(string(FOM().Source), c.was, c.is))))
		if err != nil {
			t.Fatal(err)
		}
		v := Check(model)
		if obstacles := strings.Join(v.Obstacles, "\n"); !strings.Contains(obstacles, c.obstacle) || (c.obstacle == "") != (obstacles == "") || strings.Join(v.Limits, "\n") != c.limit {
			t.Errorf("with %s: %+v", c.is, v)
		}
	}
}

func FuzzDecoders(f *testing.F) {
	for _, m := range everything() {
		for _, v := range m.Values {
			if len(v.Data) > 4 {
				f.Add(v.Name, v.Data)
			}
		}
	}
	f.Fuzz(func(t *testing.T, name string, data []byte) {
		v, e := Value{name, data}, Entity{}
		if e.Read(v) != nil && e != (Entity{}) {
			t.Error("a malformed attribute had an effect")
		}
		for _, c := range Classes() {
			if c.Interaction && c.Subscribe {
				_, _ = ReadInteraction(c.Name, []Value{v}, spelled{})
			}
		}
	})
}
