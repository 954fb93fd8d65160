package exercise

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"net"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis"
	"github.com/opfor/opfor/federate/dis/pdu"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/terrain/geo"
)

// director is an exercise manager, and the paused exercise that it manages as application 1:9.
type director struct {
	*peer
	*session
}

func newDirector(t *testing.T) director {
	p := newPeer(t)
	p.options.Application = 9
	return director{p, begin(t, loadRange(t), Options{DIS: &p.options, Record: "off"})}
}

func to(entity uint16) pdu.Management {
	return pdu.Management{Header: peerHeader(), Originator: pdu.ID{Site: 3, Application: 30}, Receiver: pdu.ID{Site: 1, Application: 9, Number: entity}}
}

// ask sends a request, waits for the next answer of a type, and steps the exercise.
func ask[T pdu.PDU](d director, request pdu.PDU) T {
	d.t.Helper()
	before := len(heard[T](d.peer))
	d.send(request)
	eventually(d.t, "it answers", func() bool { return len(heard[T](d.peer)) > before })
	d.do(func(c Control) { c.Step(0) })
	return heard[T](d.peer)[before]
}

func realDatum(id uint32, v float64) pdu.VariableDatum {
	return pdu.VariableDatum{ID: id, Bits: 64, Value: binary.BigEndian.AppendUint64(nil, math.Float64bits(v))}
}

// latest returns the last state that was sent of an entity, once it passes a test.
func (d director) latest(number uint16, test func(*pdu.EntityState) bool) (found *pdu.EntityState) {
	d.t.Helper()
	eventually(d.t, "its state is sent", func() bool {
		for _, s := range heard[*pdu.EntityState](d.peer) {
			if s.Entity.Number == number {
				found = s
			}
		}
		return found != nil && test(found)
	})
	return found
}

func isAt(at geo.LatLon) func(*pdu.EntityState) bool {
	return func(s *pdu.EntityState) bool {
		return r3.Norm(r3.Sub(r3.Vec{X: s.Location[0], Y: s.Location[1], Z: s.Location[2]}, at.ECEF(geo.Geoid(at)))) < 2
	}
}

func TestAManagerCreatesMovesQueriesAndRemovesAnEntity(t *testing.T) {
	d := newDirector(t)
	created := ask[*pdu.Acknowledge](d, &pdu.CreateEntity{Management: to(federate.Assign), Request: 1})
	number, first, second := created.Originator.Number, geo.LatLon{Lat: 49.995, Lon: 11.01}, geo.LatLon{Lat: 49.996, Lon: 11.012}
	if created.Flag != 1 || created.Response != 1 || created.Request != 1 {
		t.Fatalf("got %+v", created)
	}
	lorry := catalog.Default().Find("Ural-4320").DIS
	taken := ask[*pdu.Data](d, &pdu.SetData{Management: to(number), Request: 2, Datums: pdu.Datums{
		Fixed: []pdu.FixedDatum{{ID: 11200, Value: 2}, {ID: 99, Value: 1}},
		Variable: []pdu.VariableDatum{
			{ID: 11000, Bits: 64, Value: []byte{1, 1, 0, 222, lorry.Category, lorry.Subcategory, lorry.Specific, 0}},
			{ID: 13000, Bits: 24, Value: []byte("NEW")}, realDatum(31300, first.Lat), realDatum(31400, first.Lon),
		},
	}})
	if s := d.latest(number, isAt(first)); taken.Request != 2 || len(taken.Fixed) != 1 || len(taken.Variable) != 4 || s.EntityType != lorry || s.Marking.String() != "NEW" || s.Force != 2 {
		t.Fatalf("it took %+v, and made %+v", taken, s)
	}

	ecef := second.ECEF(0)
	ask[*pdu.Data](d, &pdu.SetData{Management: to(number), Datums: pdu.Datums{
		Fixed: []pdu.FixedDatum{{ID: 35000, Value: 1}}, Variable: []pdu.VariableDatum{realDatum(31210, ecef.X), realDatum(31220, ecef.Y), realDatum(31230, ecef.Z)},
	}})
	d.latest(number, isAt(second))
	data := ask[*pdu.Data](d, &pdu.DataQuery{Management: to(number), Request: 4, Fixed: []uint32{35000, 99}, Variable: []uint32{31300}})
	if latitude := math.Float64frombits(binary.BigEndian.Uint64(data.Variable[0].Value)); !slices.Equal(data.Fixed, []pdu.FixedDatum{{ID: 35000, Value: 1}}) || math.Abs(latitude-second.Lat) > 1e-5 {
		t.Errorf("got %+v", data)
	}

	for _, want := range []uint16{pdu.AbleToComply, pdu.UnableToComply} {
		if got := ask[*pdu.Acknowledge](d, &pdu.RemoveEntity{Management: to(number)}); got.Flag != 2 || got.Response != want {
			t.Errorf("got %+v", got)
		}
	}
	d.latest(number, func(s *pdu.EntityState) bool { return s.Appearance>>23&1 == 1 })
	if got := ask[*pdu.Acknowledge](d, &pdu.CreateEntity{Management: to(1)}); got.Response != pdu.UnableToComply {
		t.Errorf("a live entity was created again: %+v", got)
	}
	if notes := strings.Join(d.texts(cgf.Intervention), "\n"); !strings.Contains(notes, "peer 3:30 created Entity 1:9:") || !strings.Contains(notes, "peer 3:30 removed") {
		t.Errorf("recorded %s", notes)
	}
}

func TestAManagerIsToldWhatItAskedForAndHeard(t *testing.T) {
	const killed, reconstitute, untether = 3, 25, 12
	d := newDirector(t)
	act := func(entity uint16, action uint32) uint32 {
		return ask[*pdu.ActionResponse](d, &pdu.ActionRequest{Management: to(entity), Action: action}).Result
	}
	if got := []uint32{act(0, killed), act(1, untether), act(77, reconstitute)}; !slices.Equal(got, []uint32{4, 5, 5}) {
		t.Errorf("results %v", got)
	}
	report := ask[*pdu.EventReport](d.running(), &pdu.SetData{Management: to(2), Datums: pdu.Datums{Fixed: []pdu.FixedDatum{{ID: 35000, Value: 3}}}})
	if report.Event != killed || report.Originator.Number != 2 || report.Receiver.Application != 30 {
		t.Errorf("got %+v", report)
	}
	d.latest(2, func(s *pdu.EntityState) bool { return s.Appearance>>3&3 == 3 })
	act(2, reconstitute)
	d.latest(2, func(s *pdu.EntityState) bool { return s.Appearance>>3&3 == 0 })

	d.send(&pdu.DataQuery{Management: to(0), Request: 8, Interval: pdu.TimestampAt(time.Millisecond), Variable: []uint32{46000}})
	eventually(t, "it keeps answering", func() bool { return len(heard[*pdu.Data](d.peer)) > 3 })
	d.send(&pdu.Comment{Management: to(0xFFFF), Datums: pdu.Datums{Variable: []pdu.VariableDatum{{Bits: 48, Value: []byte("lunch\x1b")}}}})
	d.send(&pdu.EventReport{Management: to(0), Event: 7})
	eventually(t, "both are logged", func() bool {
		return slices.Equal(d.texts(cgf.Log), []string{"peer 3:30:0 says: lunch?", "peer 3:30:0 reports that it is out of fuel"})
	})
}

// running starts the exercise in real time.
func (d director) running() director {
	d.do(func(c Control) { c.SetSpeed(1); c.Start() })
	return d
}

func TestAllAreStartedAtTheStatedTime(t *testing.T) {
	d, asked := newDirector(t), time.Now()
	const notice = 200 * time.Millisecond
	d.do(func(c Control) { c.SetSpeed(1); check(t, c.OrderAll(federate.Start, notice)) })
	eventually(t, "it runs", func() (running bool) {
		d.do(func(c Control) { running = c.Phase() == Running })
		return running && len(heard[*pdu.StartResume](d.peer)) == 1
	})
	if stated := heard[*pdu.StartResume](d.peer)[0].RealTime.Time(); time.Since(asked) < notice || stated.Sub(asked) < notice-time.Millisecond || stated.After(time.Now()) {
		t.Errorf("it ran after %v, and told peers %v", time.Since(asked), stated.Sub(asked))
	}
}

// The measure is how far an entity goes in a tick other than by its velocity. Unsmoothed, that is the whole of each correction.
func TestTheConvoyCapturesEntitiesMoveSmoothly(t *testing.T) {
	s := must(scenario.LoadText("plain.yaml", `
terrain: {generate: {center: "36.005, -122.985", size: 6km, flat: true}}
sides: [{name: Red, force: opposing, units: [{name: Post, type: red-rifleman, at: "36.02, -122.97"}]}]`))
	roughest := func(smoothing time.Duration) (worst float64) {
		file, err := os.Open("../../../shared/data/dis/captures/vrforces-v5-convoy-attack.pcap")
		if err != nil {
			t.Skip("no reference data")
		}
		defer file.Close()
		sim, start := must(NewSimulation(s, scenario.Options{}, 1)), time.Unix(0, 0)
		observer := must(dis.NewObserver(dis.Options{Policy: federate.Policy{Smoothing: smoothing, Clamp: true}}, sim.scene(), sim.world.Frame(), start))
		places := map[cgf.EntityID]r3.Vec{}
		for packet, err := range dis.Timeline(dis.Packets(file)) {
			for check(t, err); sim.world.Now()+s.Step <= packet.Time.Sub(start); {
				sim.Step(Input{Commands: observer.Commands(sim.world.Now() + s.Step)})
				for _, e := range sim.world.Frame().Entities {
					if last, seen := places[e.ID]; seen && e.Remote {
						worst = max(worst, r3.Norm(r3.Sub(r3.Sub(e.Position, last), r3.Scale(s.Step.Seconds(), e.Velocity))))
					}
					places[e.ID] = e.Position
				}
			}
			observer.Hear(&packet)
		}
		if len(places) != 1+7 {
			t.Fatalf("%d entities", len(places))
		}
		return worst
	}
	if smooth, raw := roughest(0), roughest(federate.NoSmoothing); smooth > 0.5 || smooth > raw/3 {
		t.Errorf("the worst jolt is %.2f m, and %.2f m unsmoothed", smooth, raw)
	}
}

// BenchmarkDetonationToDamage has a target of one tick and 10 ms for the worst time from a peer's sending a Detonation to its
// hearing the damage. The exercise runs in real time and records, and the rounds come at any point in a tick.
func BenchmarkDetonationToDamage(b *testing.B) {
	s := must(scenario.LoadText("park.yaml", `
terrain: {generate: {center: "50, 11", size: 8km, flat: true}}
catalog: [{weapons: [{name: 120mm APFSDS, kill: {soft: 100%}}]}]
sides: [{name: Red, force: opposing, units: [{name: Lorries, type: Ural-4320, count: 200, at: "50, 11", spacing: 15m}]}]`))
	socket, free := must(net.ListenPacket("udp4", "127.0.0.1:0")), must(net.ListenPacket("udp4", "127.0.0.1:0"))
	defer socket.Close()
	free.Close()
	options := dis.Options{Address: socket.LocalAddr().String(), Listen: free.LocalAddr().String(), Application: 9}
	live := must(Open(must(NewSimulation(s, scenario.Options{}, 1)), Options{DIS: &options, RecordIn: b.TempDir()}))
	ended := make(chan Summary)
	go func() { ended <- must(live.Run(b.Context())) }()
	at := geo.LatLon{Lat: 50, Lon: 11}.ECEF(50)
	shot := pdu.Detonation{Header: peerHeader(), Location: pdu.Location{at.X, at.Y, at.Z}, Result: 1}
	shot.Descriptor.Type, shot.Target = s.Catalog.FindWeapon("120mm APFSDS").DIS, pdu.ID{Site: 1, Application: 9}
	var worst, total time.Duration
	for buffer := make([]byte, 1<<16); b.Loop() && int(shot.Target.Number) < s.Entities; {
		time.Sleep(rand.N(s.Step))
		shot.Target.Number++
		sent := time.Now()
		must(socket.WriteTo(shot.Append(nil), free.LocalAddr()))
		for state := (pdu.EntityState{}); state.Entity != shot.Target || state.Appearance>>3&3 == 0; {
			if n, _, err := socket.ReadFrom(buffer); err == nil && pdu.Raw(buffer).Type() == pdu.TypeEntityState {
				must(0, state.Decode(buffer[:n]))
			}
		}
		worst, total = max(worst, time.Since(sent)), total+time.Since(sent)
	}
	must(0, live.Control(func(c Control) error { c.End(); return nil }))
	<-ended
	b.ReportMetric(worst.Seconds()*1000, "worst-ms")
	b.ReportMetric(total.Seconds()*1000/float64(shot.Target.Number), "mean-ms")
}
