package exercise

import (
	"errors"
	"io/fs"
	"math"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis"
	"github.com/opfor/opfor/federate/dis/pdu"
	"github.com/opfor/opfor/federate/hla"
	"github.com/opfor/opfor/federate/hla/rti"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/terrain/geo"
)

// peer is a simulator that keeps all that it hears, and obeys nothing.
type peer struct {
	socket  net.PacketConn
	options dis.Options // for an exercise to talk to it

	mu    sync.Mutex
	heard []pdu.PDU
}

func newPeer(t *testing.T) *peer {
	free := must(net.ListenPacket("udp4", "127.0.0.1:0"))
	p := &peer{socket: must(net.ListenPacket("udp4", "127.0.0.1:0"))}
	p.options = dis.Options{Address: p.socket.LocalAddr().String(), Listen: free.LocalAddr().String()}
	free.Close()
	t.Cleanup(func() { p.socket.Close() })
	go func() {
		for buffer := make([]byte, 1<<16); ; {
			n, _, err := p.socket.ReadFrom(buffer)
			if err != nil {
				return
			}
			for raw, err := range pdu.Split(buffer[:n]) {
				if err != nil {
					break // the tests then miss what they wait for
				}
				if decoded := pdu.New(raw.Header().Type); decoded != nil && pdu.Decode(raw, decoded) == nil {
					p.mu.Lock()
					p.heard = append(p.heard, decoded)
					p.mu.Unlock()
				}
			}
		}
	}()
	return p
}

func heard[T pdu.PDU](p *peer) (list []T) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, decoded := range p.heard {
		if wanted, ok := decoded.(T); ok {
			list = append(list, wanted)
		}
	}
	return list
}

func (p *peer) send(message pdu.PDU) {
	must(p.socket.WriteTo(pdu.Append(nil, message), must(net.ResolveUDPAddr("udp4", p.options.Listen))))
}

func peerHeader() pdu.Header {
	return pdu.Header{Version: 6, Exercise: 1, Timestamp: pdu.RelativeTimestamp(time.Now())}
}

// standAt says that the trainee's tank is at rest at a place.
func (p *peer) standAt(at geo.LatLon) {
	e := at.ECEF(geo.Geoid(at))
	p.send(&pdu.EntityState{
		Header: peerHeader(), Entity: pdu.ID{Site: 7, Application: 7, Number: 1}, Force: 1, Algorithm: 1, CharacterSet: 1,
		EntityType: catalog.Default().Find("M1A2").DIS, Location: pdu.Location{e.X, e.Y, e.Z}, Marking: federate.MarkingOf("A21"),
	})
}

const crew cgf.EntityID = 3

// awaitCrew steps until the world has the trainee at a place.
func (s *session) awaitCrew(p *peer, at geo.LatLon) {
	eventually(s.t, "the trainee is there", func() (there bool) {
		p.standAt(at)
		s.do(func(c Control) {
			c.Step(0)
			world := c.Simulation().World()
			e := world.Entity(crew)
			there = e != nil && geo.Distance(geo.Flat(e.Position), world.Config().Terrain.Map().Project(at)) < 1
		})
		return there
	})
}

// awaitShot runs until the peer has heard one more shot.
func (s *session) awaitShot(p *peer, at geo.LatLon) {
	before := len(heard[*pdu.Fire](p))
	eventually(s.t, "the tanks fire", func() bool {
		p.standAt(at)
		s.do(func(c Control) { c.Step(2 * time.Second) })
		return len(heard[*pdu.Fire](p)) > before
	})
}

func TestLiveResetWorksAgainstAPeerThatNeverRewinds(t *testing.T) {
	t.Parallel()
	p, then, now := newPeer(t), geo.LatLon{Lat: 50.005, Lon: 11.005}, geo.LatLon{Lat: 50.007, Lon: 11.003}
	played := loadRange(t)
	s := begin(t, played, Options{DIS: &p.options, Speed: 100})
	s.awaitCrew(p, then)
	var marked r2.Vec
	s.do(func(c Control) {
		check(t, c.Bookmark("start line"))
		marked = geo.Flat(c.Simulation().World().Entity(1).Position)
	})
	s.awaitCrew(p, now)
	s.awaitShot(p, now)

	s.do(func(c Control) {
		trainees := must(c.Reset(""))
		if len(trainees) != 1 || trainees[0].Marking != "A21" || math.Hypot(trainees[0].At.Lat-then.Lat, trainees[0].At.Lon-then.Lon) > 1e-5 {
			t.Errorf("the trainees stood at %+v, not at %v", trainees, then)
		}
	})
	eventually(t, "the peer sees the leader back where it was, frozen", func() bool {
		states := slices.DeleteFunc(heard[*pdu.EntityState](p), func(e *pdu.EntityState) bool { return e.Entity.Number != 1 })
		last := states[len(states)-1]
		at := played.Terrain.Map().PlaceOfECEF(r3.Vec{X: last.Location[0], Y: last.Location[1], Z: last.Location[2]})
		return geo.Distance(geo.Flat(at.Map), marked) < 0.1 && last.Appearance&(1<<21) != 0 && len(heard[*pdu.StopFreeze](p)) == 1
	})
	// The peer sends nothing new, yet its live position must replace the recorded one.
	s.do(func(c Control) {
		c.Step(0)
		if e := c.Simulation().World().Entity(crew); e == nil || geo.Distance(geo.Flat(e.Position), played.Terrain.Map().Project(now)) > 1 {
			t.Errorf("after the reset the trainee is %+v", e)
		}
	})
	s.awaitShot(p, now)
	summary := s.finish()
	eventually(t, "the peer is told to resume", func() bool { return len(heard[*pdu.StartResume](p)) == 1 })

	entities, latest := map[pdu.ID]bool{}, time.Duration(0)
	for _, e := range heard[*pdu.EntityState](p) {
		// Timestamps start again each hour.
		if stamp := e.Timestamp.PastHour(); stamp < latest && latest-stamp < 30*time.Minute {
			t.Fatalf("wire time went back from %v to %v", latest, stamp)
		}
		entities[e.Entity], latest = true, e.Timestamp.PastHour()
	}
	if len(entities) != 4 {
		t.Errorf("four tanks had the IDs %v", entities)
	}
	events := map[pdu.ID]bool{}
	for _, fire := range heard[*pdu.Fire](p) {
		if events[fire.Event] {
			t.Errorf("event %v was used twice", fire.Event)
		}
		events[fire.Event] = true
	}

	r := openRecording(t, summary.Recording)
	if len(r.Attempts) != 2 || r.Attempts[0].End <= r.Attempts[1].Fork || r.Attempts[1].Note != "reset to bookmark start line" {
		t.Fatalf("the recording has the attempts %+v", r.Attempts)
	}
	// What came from the network is recorded well enough to run the second attempt again from time zero.
	sim, err := rebuilding{recipe: recipe{scenario: played}, attempt: r.Last()}.at(t.Context(), r.Last().End, 0)
	if err != nil || must(sim.Hash()) != summary.StateHash {
		t.Errorf("run again, it differs: %v", err)
	}
}

func TestResumeWithNoNetworkDropsTheTrainees(t *testing.T) {
	t.Parallel()
	p := newPeer(t)
	s := begin(t, loadRange(t), Options{DIS: &p.options})
	s.awaitCrew(p, geo.LatLon{Lat: 50.005, Lon: 11.005})
	attempt := openRecording(t, s.finish().Recording).Last()
	alone := attend(t, Options{}, func(o Options) (*Exercise, error) { return Resume(t.Context(), attempt, Branch{At: attempt.End}, o) })
	alone.do(func(c Control) {
		before := c.Simulation().World().Entity(crew) != nil
		if c.Step(0); !before || c.Simulation().World().Entity(crew) != nil {
			t.Errorf("the trainee was there before the tick: %v; it should be, and not after it", before)
		}
	})
}

func TestSimulatorsGetTheirTimeToJoinByTheWallClock(t *testing.T) {
	t.Parallel()
	s := begin(t, loadRange(t), Options{DIS: &newPeer(t).options})
	missed := func() bool { return slices.Contains(s.texts(cgf.Alert), "missing from the network: A21") }
	s.do(func(c Control) {
		s.joined = time.Now().Add(time.Hour) // however slow this machine is
		if c.Step(2 * grace); missed() {
			t.Error("it is missed by the simulated clock")
		}
		s.joined = time.Now().Add(-grace)
		if c.Step(0); !missed() {
			t.Error("it is never missed")
		}
	})
}

func TestPeerStartsAndPausesTheExercise(t *testing.T) {
	t.Parallel()
	p := newPeer(t)
	s := begin(t, loadRange(t), Options{DIS: &p.options, Speed: 1})
	from := pdu.Management{Header: peerHeader(), Originator: pdu.ID{Site: 7, Application: 7}, Receiver: pdu.Everyone}
	for _, step := range []struct {
		word pdu.PDU
		want Phase
	}{{&pdu.StartResume{Management: from}, Running}, {&pdu.StopFreeze{Management: from}, Paused}} {
		p.send(step.word)
		eventually(t, "it is "+string(step.want), func() (is bool) {
			s.do(func(c Control) { is = c.Phase() == step.want })
			return is
		})
	}
}

func TestNothingIsHalfStarted(t *testing.T) {
	t.Parallel()
	p, folder := newPeer(t), t.TempDir()
	sim := must(NewSimulation(loadRange(t), scenario.Options{}, 1))

	// The peer has this port to itself.
	taken := dis.Options{Address: p.options.Address, Listen: p.options.Address}
	if _, err := Open(sim, Options{DIS: &taken, RecordIn: folder}); err == nil {
		t.Fatal("it listens on a port that is taken")
	}
	if left := must(os.ReadDir(folder)); len(left) > 0 {
		t.Errorf("with no network, it left %v", left)
	}

	path := filepath.Join(folder, "old.opfor")
	check(t, os.WriteFile(path, []byte("precious"), 0o666))
	if _, err := Open(sim, Options{DIS: &p.options, Record: path}); !errors.Is(err, fs.ErrExist) || string(must(os.ReadFile(path))) != "precious" {
		t.Errorf("recording over a file: %v", err)
	}
	// Anything sent would arrive before this does.
	must(p.socket.WriteTo(pdu.Append(nil, &pdu.StopFreeze{Management: pdu.Management{Header: peerHeader()}}), p.socket.LocalAddr()))
	eventually(t, "the peer hears itself", func() bool { return len(heard[*pdu.StopFreeze](p)) == 1 })
	if states := heard[*pdu.EntityState](p); len(states) > 0 {
		t.Errorf("it sent %d states", len(states))
	}
}

func TestReplayPlaysAStretchUnderAnotherExercise(t *testing.T) {
	t.Parallel()
	played, recorded := recordRange(t)
	attempt, p := openRecording(t, recorded.Recording).Last(), newPeer(t)
	const from, until, speed = 2 * time.Second, 42 * time.Second, 80
	began := time.Now()
	done, err := Replay(t.Context(), attempt, ReplayOptions{From: from, Until: until, Speed: speed, DIS: &dis.Options{Address: p.options.Address}})
	check(t, err)
	if took := time.Since(began); took < (until-from)/speed || done.FromSeconds != 2 || done.UntilSeconds != 42 {
		t.Errorf("it played %+v in %v", done, took)
	}
	eventually(t, "all is heard", func() bool { return len(heard[pdu.PDU](p)) == int(done.PDUsSent) })

	// The same run, simulated afresh, says where the leader was and what was fired.
	sim, fired := must(NewSimulation(played, scenario.Options{StandIns: true}, 1)), 0
	var want []r2.Vec
	for sim.World().Now() < until {
		for _, e := range sim.Step() {
			if e.Kind == cgf.Fired && sim.World().Now() > from {
				fired++
			}
		}
		if now := sim.World().Now(); now == from || now == until {
			want = append(want, geo.Flat(sim.World().Entity(1).Position))
		}
	}
	if got := len(heard[*pdu.Fire](p)); got != fired || fired == 0 {
		t.Errorf("it fired %d shots, not %d", got, fired)
	}
	leader := slices.DeleteFunc(heard[*pdu.EntityState](p), func(e *pdu.EntityState) bool { return e.Entity.Number != 1 })
	for i, e := range []*pdu.EntityState{leader[0], leader[len(leader)-1]} {
		at := played.Terrain.Map().PlaceOfECEF(r3.Vec{X: e.Location[0], Y: e.Location[1], Z: e.Location[2]})
		if off := geo.Distance(geo.Flat(at.Map), want[i]); off > 1.5 || e.Exercise != 2 {
			t.Errorf("end %d of the leader's track is %.1f m off, in exercise %d", i, off, e.Exercise)
		}
	}
	if leader[len(leader)-1].Appearance&(1<<23) == 0 {
		t.Error("the leader was not deactivated")
	}
}

func TestExerciseRunsAndRecordsOnWithoutItsRTI(t *testing.T) {
	t.Parallel()
	server := must(rti.Listen(rti.Options{Address: "127.0.0.1:0"}))
	defer server.Close()
	s, o := begin(t, loadRange(t), Options{}), &hla.Options{URL: "rti://" + server.Addr() + "/Range", Name: "Red"}
	for range 2 { // the second time it has the name already
		check(t, s.Connect(t.Context(), nil, o))
	}
	reaches := func(stage hla.Stage, sent uint64) {
		eventually(t, "it is "+string(stage), func() (there bool) {
			s.do(func(c Control) { h := c.Status().HLA; there = h.Stage == stage && h.Sent > sent })
			return there
		})
	}
	reaches(hla.Joined, 4) // four tanks and their radios
	server.Close()
	reaches(hla.Rejoining, 4)
	s.do(func(c Control) { runTo(c, 100) })
	server = must(rti.Listen(rti.Options{Address: server.Addr()}))
	defer server.Close()
	reaches(hla.Joined, 9)
	summary := s.finish()
	if end := must(openRecording(t, summary.Recording).Attempt(1)).End; end != 100 || summary.HLA.Rejoined != 1 {
		t.Errorf("it recorded to tick %d, with %+v", end, summary.HLA)
	}
}
