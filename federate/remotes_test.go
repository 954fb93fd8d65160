package federate_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/internal/stage"
	"github.com/opfor/opfor/terrain/geo"
)

func peer(number uint16) federate.ID { return federate.ID{Site: 2, Application: 20, Number: number} }

// state returns that of a peer's tank, at rest and facing north.
func (e *engine) state(number uint16, marking string, at r3.Vec) federate.State {
	place := e.scene.Map.Place(at)
	return federate.State{
		ID: peer(number), Type: e.scene.Catalog.Find("M1A2").DIS, Marking: federate.MarkingOf(marking), Force: cgf.Friendly,
		Motion: federate.Motion{Algorithm: federate.Static, Position: place.ECEF, Orientation: place.Euler(geo.Attitude{})},
	}
}

func (e *engine) update(s federate.State) {
	e.Update(&s, federate.Arrival{Sent: e.now % time.Hour, Heard: e.now, Timeout: 12 * time.Second})
}

func (e *engine) hear(number uint16, marking string, at r3.Vec) {
	e.update(e.state(number, marking, at))
}

// news is a tick's commands, by kind.
type news struct {
	reflected []cgf.Reflection
	forgotten []cgf.EntityID
	shots     []cgf.Command
}

func sorted(commands []cgf.Command) (n news) {
	for _, command := range commands {
		switch c := command.(type) {
		case cgf.Reflect:
			n.reflected = append(n.reflected, c.Entities...)
		case cgf.Forget:
			n.forgotten = append(n.forgotten, c.Entities...)
		default:
			n.shots = append(n.shots, c)
		}
	}
	return n
}

func (e *engine) tick() news { return e.after(stage.Step) }

func (e *engine) after(d time.Duration) news {
	e.now += d
	return sorted(e.Commands(e.now, 1))
}

// plays has a peer's entity speak, and returns which of the world's it is.
func (e *engine) plays(number uint16, marking string) cgf.EntityID {
	at := r3.Vec{X: float64(number) * 10}
	e.hear(number, marking, at)
	for _, r := range e.tick().reflected {
		if distance(r.Entity.Position, at) < 1 {
			return r.Entity.ID
		}
	}
	return 0
}

func (e *engine) warned(text string) bool {
	return slices.ContainsFunc(e.warnings.Take(), func(w string) bool { return strings.Contains(w, text) })
}

// TestTheWorldFollowsEveryAlgorithm carries reflections on as the world does, and compares with dead reckoning in ECEF.
func TestTheWorldFollowsEveryAlgorithm(t *testing.T) {
	for _, spin := range []r3.Vec{{Z: 0.2}, {X: 0.3, Y: 0.1, Z: -0.2}} {
		for algorithm := federate.Static; algorithm <= federate.FVB; algorithm++ {
			e := tanks(0)
			s := e.state(1, "", r3.Vec{X: 90e3, Y: -40e3, Z: 3000})
			s.Motion.Algorithm, s.Motion.AngularVelocity = algorithm, spin
			s.Motion.Velocity, s.Motion.Acceleration = r3.Vec{X: 50, Y: 5, Z: -2}, r3.Vec{X: 1, Y: 2}
			e.update(s)
			var r cgf.Reflection
			for range 80 {
				if n := e.tick(); len(n.reflected) > 0 {
					r = n.reflected[0]
				}
				turn := float64(r.Entity.TurnRate) * 0.1
				velocity := r3.Add(r.Entity.Velocity, r3.Scale(0.1, r.Acceleration))
				if r.Steered {
					velocity = r3.Rotate(velocity, -turn, r3.Vec{Z: 1})
				}
				r.Entity.Position = r3.Add(r.Entity.Position, r3.Scale(0.05, r3.Add(r.Entity.Velocity, velocity)))
				r.Entity.Velocity = velocity
				r.Entity.Attitude.Heading += geo.Angle(turn)

				m := s.Motion.After(e.now.Seconds())
				place := e.scene.Map.PlaceOfECEF(m.Position)
				want, got := place.Attitude(m.Orientation), r.Entity.Attitude
				if distance(r.Entity.Position, place.Map) > 0.2 || math.Abs((got.Heading-want.Heading).Wrap().Degrees()) > 1 ||
					math.Abs((got.Pitch-want.Pitch).Degrees()) > 3 {
					t.Fatalf("algorithm %d, spin %v, at %v: %.2f %.2f, want %.2f %.2f", algorithm, spin, e.now, r.Entity.Position, got, place.Map, want)
				}
			}
		}
	}
}

func TestRemoteRatesAreInSimulatedTime(t *testing.T) {
	e := tanks(0)
	s := e.state(1, "", r3.Vec{})
	s.Motion.Algorithm, s.Motion.Velocity, s.TurretRate = federate.FPB, r3.Vec{X: 40}, 0.8
	e.update(s)
	e.tick()
	e.Refresh()
	got := sorted(e.Commands(time.Second+25*time.Millisecond, 4)).reflected[0].Entity
	if distance(got.Velocity, r3.Vec{Y: 10}) > 0.01 || distance(got.Position, r3.Vec{Y: 40}) > 0.01 || got.TurretRate != 0.2 || got.Turret != 0.8 {
		t.Errorf("got %+v", got)
	}
	s.Frozen = true
	e.now = 2 * time.Second
	e.update(s)
	if got := e.after(time.Second).reflected[0].Entity; got.Velocity != (r3.Vec{}) || distance(got.Position, r3.Vec{}) > 0.01 {
		t.Errorf("frozen, got %+v", got)
	}
}

func TestStaleStatesAreRejectedAlsoAcrossTheHour(t *testing.T) {
	e := tanks(0)
	accepted := func(sent time.Duration, gone bool) bool {
		s := e.state(1, "", r3.Vec{})
		s.Gone = gone
		e.Update(&s, federate.Arrival{Sent: sent, Heard: e.now, Timeout: time.Minute})
		n := e.tick()
		return len(n.reflected)+len(n.forgotten) > 0
	}
	for i, step := range []struct {
		sent           time.Duration
		gone, accepted bool
	}{
		{time.Hour - time.Second, false, true},
		{time.Second, false, true},
		{time.Hour - time.Millisecond, false, false},
		{time.Second, false, true}, // some peers' clocks stand still
		{3 * time.Second, true, true},
		{2 * time.Second, false, false}, // no ghost from a state that its deactivation overtook
	} {
		if accepted(step.sent, step.gone) != step.accepted {
			t.Errorf("step %d: accepted should be %v", i, step.accepted)
		}
	}
	if e.after(3 * time.Second); !accepted(0, false) || e.Tally().Stale != 2 {
		t.Errorf("a restarted clock is refused, or the tally is wrong: %+v", e.Tally())
	}
}

func TestASilentVisitorTimesOutAndComesBackAsItself(t *testing.T) {
	e := tanks(0)
	id := e.plays(1, "")
	if n := e.after(11 * time.Second); id != cgf.FirstVisitor || len(n.forgotten) != 0 || e.Tally().Remote != 1 {
		t.Fatalf("visitor %d, then %+v", id, n)
	}
	if n := e.after(time.Second); !slices.Equal(n.forgotten, []cgf.EntityID{id}) || e.Tally().Remote != 0 {
		t.Fatalf("got %+v", n)
	}
	e.hear(1, "", r3.Vec{})
	if r := e.tick().reflected[0]; r.Entity.ID != id || r.Marking != "20:1" {
		t.Errorf("came back as %+v", r)
	}
}

func TestAbsurdStatesNeverReachTheWorld(t *testing.T) {
	for name, spoil := range map[string]func(*federate.State){
		"NaN":             func(s *federate.State) { s.Motion.Position.X = math.NaN() },
		"earth's centre":  func(s *federate.State) { s.Motion.Position = r3.Vec{} },
		"antipodes":       func(s *federate.State) { s.Motion.Position = r3.Scale(-1, s.Motion.Position) },
		"speed":           func(s *federate.State) { s.Motion.Velocity.Y = 3e8 },
		"acceleration":    func(s *federate.State) { s.Motion.Acceleration.Z = math.Inf(-1) },
		"spin":            func(s *federate.State) { s.Motion.AngularVelocity.X = 1e30 },
		"orientation":     func(s *federate.State) { s.Motion.Orientation.Phi = 1e30 },
		"turret traverse": func(s *federate.State) { s.TurretRate = 1e30 },
	} {
		e := tanks(0)
		s := e.state(1, "", r3.Vec{})
		s.Motion.Algorithm = federate.RVW
		spoil(&s)
		if e.update(s); len(e.tick().reflected) != 0 || e.Tally().Absurd != 1 || !e.warned("impossible") {
			t.Errorf("%s was let in", name)
		}
	}
}

func TestUnknownTypesAreMatchedAndReportedOnce(t *testing.T) {
	e := tanks(0)
	s := e.state(1, "", r3.Vec{})
	s.Type.Specific = 99
	e.update(s)
	if got := e.tick().reflected[0].Entity.Type; got != e.scene.Catalog.Find("M1A2").ID || !e.warned("1.1.225.1.1.99.0") {
		t.Errorf("taken for %d, or not reported", got)
	}
	s.ID.Number++
	e.update(s)
	s.ID.Number, s.Type.Kind = 3, 2
	if e.update(s); len(e.tick().reflected) != 1 || len(e.warnings.Take()) != 0 {
		t.Error("a missile became a vehicle, or the type was reported again")
	}
}

// trainees returns an engine with entity 1 of its own, and entities 2 to 4 played by others.
func trainees(bindings ...federate.Binding) *engine {
	scene := stage.Scene()
	scene.Bindings = bindings
	return newEngine(scene, stage.Frame(stage.Unit{Type: "T-72B", Count: 1}, stage.Unit{Type: "M1A2", Count: 3, External: true}))
}

// cast has entities of a peer speak in turn, and checks which of the world's each one plays.
type cast []struct {
	number  uint16
	marking string
	plays   cgf.EntityID
}

func (c cast) check(t *testing.T, e *engine) {
	t.Helper()
	for i, step := range c {
		if got := e.plays(step.number, step.marking); got != step.plays {
			t.Fatalf("step %d: %d marked %q plays %d, want %d", i, step.number, step.marking, got, step.plays)
		}
	}
}

const visitor = cgf.FirstVisitor

func TestBindingByMarkingSurvivesARestart(t *testing.T) {
	e := trainees()
	cast{
		{1, "e3 ", 3}, {2, "E2", 2}, {3, "E1", visitor}, // E1 is our own
		{11, "E3", 3}, {11, "E3", 3}, // restarted under a new ID
		{2, "E3", 3}, {11, "E2", 2}, // and again, with the IDs the other way round
		{4, "", visitor + 1}, {4, "E4", 4}, // its marking came late
	}.check(t, e)
	if e.Tally().Remote != 4 {
		t.Errorf("%d remote entities", e.Tally().Remote)
	}
}

func TestTheFirstOfTwoWithAMarkingKeepsThePlace(t *testing.T) {
	e := trainees()
	cast{{1, "E2", 2}, {2, "E2", 2}, {1, "E2", 2}, {2, "E2", visitor}, {1, "E2", 2}, {2, "E2", visitor}}.check(t, e)
	if !e.warned(`both marked "E2"`) {
		t.Error("no warning")
	}
	e.after(8 * time.Second)
	cast{{2, "E2", visitor}}.check(t, e)
	e.after(8 * time.Second)
	if (cast{{2, "E2", 2}}).check(t, e); e.Tally().Remote != 1 {
		t.Errorf("%d remote entities", e.Tally().Remote)
	}
}

func TestBindingByApplicationSurvivesARestart(t *testing.T) {
	binding := federate.Binding{Unit: 2, Site: 2, Application: 20}
	e := trainees(binding)
	cast{
		{5, "LEAD", 2}, {6, "WING", 3},
		{8, "WING", 3}, {7, "LEAD", 2}, // restarted
		{9, "", 4}, {10, "", visitor}, // one more than the unit has
	}.check(t, e)
	e.after(time.Minute)
	cast{{21, "WING", 3}, {10, "", 2}}.check(t, e)

	// All of a simulator's entities may have the same marking.
	e = trainees(binding)
	for range 3 {
		for number := range uint16(3) {
			e.plays(number+1, "TANK")
		}
	}
	played := []cgf.EntityID{e.plays(1, "TANK"), e.plays(2, "TANK"), e.plays(3, "TANK")}
	if slices.Sort(played); !slices.Equal(played, []cgf.EntityID{2, 3, 4}) {
		t.Errorf("they play %v", played)
	}
}

func TestAFloodOfIDsMeetsALimitAndPasses(t *testing.T) {
	e := trainees()
	s := e.state(0, "", r3.Vec{})
	for i := range federate.MaxVisitors + 10 {
		s.ID = federate.ID{Site: 9, Application: uint16(i >> 16), Number: uint16(i)}
		e.update(s)
	}
	if tally := e.Tally(); tally.Remote != federate.MaxVisitors || tally.Refused != 10 || !e.warned("250000") {
		t.Fatalf("%+v", tally)
	}
	e.now += 11 * time.Second
	e.hear(1, "E2", r3.Vec{})
	if n := e.after(2 * time.Second); len(n.reflected) != 1 || n.reflected[0].Entity.ID != 2 {
		t.Errorf("a trainee was kept out: %+v", n.reflected)
	}
	cast{{2, "", visitor + federate.MaxVisitors}}.check(t, e)
}

func TestAResetReplacesRecordedRemotesWithLiveOnes(t *testing.T) {
	e := trainees()
	cast{{1, "E2", 2}, {2, "OLD", visitor}}.check(t, e)
	then := *e.frame
	then.Entities = append(slices.Clone(then.Entities), cgf.Entity{ID: 2, Remote: true}, cgf.Entity{ID: visitor, Remote: true})
	e.after(time.Minute)
	cast{{1, "E2", 2}, {3, "NEW", visitor + 1}}.check(t, e)
	shot := e.shot(1, true)
	e.Shoot(&shot, federate.Arrival{Heard: e.now})

	e.Rewind(&then)
	n := e.tick()
	if len(n.reflected) != 2 || n.reflected[0].Marking != "NEW" || n.reflected[1].Entity.ID != 2 ||
		!slices.Equal(n.forgotten, []cgf.EntityID{visitor}) || len(n.shots) != 0 {
		t.Errorf("got %+v", n)
	}
}

func TestAResumedWorldsIDsAreNotUsedAgain(t *testing.T) {
	scene, frame := stage.Scene(), stage.Frame()
	scene.LastRemoteShot = cgf.FirstRemoteShot + 41
	frame.Roster.Entities = []cgf.EntityInfo{{ID: visitor + 7, Marking: "GONE"}, {ID: visitor + 3, Marking: "STILL"}}
	frame.Entities = []cgf.Entity{{ID: visitor + 7, Remote: true}}
	e := newEngine(scene, frame)
	shot := e.shot(1, false)
	e.Shoot(&shot, federate.Arrival{})
	if n := e.tick(); !slices.Equal(n.forgotten, []cgf.EntityID{visitor + 7}) || n.shots[0].(cgf.RemoteFire).Shot != cgf.FirstRemoteShot+42 {
		t.Errorf("got %+v", n)
	}
	cast{{1, "NEW", visitor + 8}, {2, "STILL", visitor + 3}}.check(t, e)
}
