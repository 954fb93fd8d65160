package federate_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/internal/stage"
	"github.com/opfor/opfor/terrain/geo"
)

// engine is both directions of a link with no protocol, on a clock of the test's own.
type engine struct {
	*federate.Remotes
	scene     federate.Scene
	frame     *cgf.Frame
	numbering *federate.Numbering
	publisher *federate.Publisher
	warnings  federate.Warnings
	now       time.Duration
}

func newEngine(scene federate.Scene, frame *cgf.Frame) *engine {
	e := &engine{scene: scene, frame: frame, numbering: federate.NewNumbering(1, 100)}
	e.Remotes = federate.NewRemotes(scene, e.numbering, &e.warnings, frame)
	e.publisher = federate.NewPublisher(scene, e.numbering, e.Remotes)
	return e
}

func tanks(count int) *engine {
	return newEngine(stage.Scene(), stage.Frame(stage.Unit{Type: "T-72B", Count: count, Force: cgf.Opposing}))
}

// states returns what is due a tenth of a second of wire time later.
func (e *engine) states(rate float64) (states []federate.State) {
	e.now += 100 * time.Millisecond
	for s := range e.publisher.States(e.frame, federate.Moment{Now: e.now, Rate: rate}) {
		states = append(states, *s)
	}
	return states
}

func (e *engine) shots(events ...cgf.Event) (shots []federate.Shot) {
	for s := range e.publisher.Shots(e.frame, events, 1) {
		shots = append(shots, *s)
	}
	return shots
}

func TestHeartbeatsAreSpreadEvenly(t *testing.T) {
	e := tanks(1000)
	e.states(1)
	last := map[federate.ID]int{}
	for tick := 1; tick <= 300; tick++ {
		states := e.states(1)
		if len(states) > 45 { // twice an even share
			t.Fatalf("%d heartbeats in tick %d", len(states), tick)
		}
		for _, s := range states {
			if gap := tick - last[s.ID]; gap > 50 || gap < 45 && last[s.ID] > 0 {
				t.Fatalf("%v beat after %d ticks", s.ID, gap)
			}
			last[s.ID] = tick
		}
	}
	if len(last) != 1000 {
		t.Errorf("%d entities beat", len(last))
	}
}

func TestOnlyWhatPeersHaveWrongIsSent(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*cgf.Entity)
		sent   bool
	}{
		"0.97 m":               {func(e *cgf.Entity) { e.Position = r3.Add(e.Position, r3.Vec{X: 0.56, Y: 0.56, Z: 0.56}) }, false},
		"1.04 m on three axes": {func(e *cgf.Entity) { e.Position = r3.Add(e.Position, r3.Vec{X: 0.6, Y: 0.6, Z: 0.6}) }, true},
		"2.9° of heading":      {func(e *cgf.Entity) { e.Attitude.Heading = 357.1 * geo.Degree }, false},
		"3.1° on two axes":     {func(e *cgf.Entity) { e.Attitude.Pitch, e.Attitude.Roll = 2.2*geo.Degree, 2.2*geo.Degree }, true},
		"turret":               {func(e *cgf.Entity) { e.Turret = 3.1 * geo.Degree }, true},
		"gun":                  {func(e *cgf.Entity) { e.Gun = 3.1 * geo.Degree }, true},
		"damage":               {func(e *cgf.Entity) { e.Damage = cgf.MobilityKill }, true},
		"posture":              {func(e *cgf.Entity) { e.Posture = cgf.HullDown }, true},
	} {
		e := tanks(1)
		e.states(1)
		c.change(&e.frame.Entities[0])
		if sent := len(e.states(1)) == 1; sent != c.sent {
			t.Errorf("%s: sent is %v", name, sent)
		}
	}
}

func TestRatesFollowTheSpeedAndAPauseFreezes(t *testing.T) {
	e := tanks(3)
	e.frame.Entities[1].Velocity = r3.Vec{Y: 10}
	e.frame.Entities[2].TurnRate, e.frame.Entities[2].TurretRate = 0.1, 0.2
	s := e.states(4)
	if s[0].Motion.Algorithm != 1 || s[1].Motion.Algorithm != 2 || s[2].Motion.Algorithm != 4 {
		t.Errorf("wrong algorithms in %+v", s)
	}
	if math.Abs(r3.Norm(s[1].Motion.Velocity)-40) > 0.01 || s[2].Motion.AngularVelocity != (r3.Vec{Z: 0.4}) || s[2].TurretRate != 0.8 {
		t.Errorf("wrong rates in %+v", s)
	}
	var paused []federate.State
	for range 51 {
		paused = append(paused, e.states(0)...)
	}
	if len(paused) < 6 || slices.ContainsFunc(paused, func(s federate.State) bool {
		return !s.Frozen || s.Motion.Algorithm != federate.Static || s.Motion.Velocity != r3.Vec{} || s.TurretRate != 0
	}) {
		t.Errorf("while paused, got %+v", paused)
	}
}

func TestPassengersAndTheDepartedAreWithdrawnOnce(t *testing.T) {
	e := tanks(4)
	e.frame.Entities[3].Mounted = true
	if got := e.states(1); len(got) != 3 {
		t.Fatalf("%d shown", len(got))
	}
	e.frame.Entities[1].Mounted, e.frame.Entities[3].Mounted = true, false
	e.frame.Entities = e.frame.Entities[1:]
	gone := map[uint16]bool{}
	for _, s := range e.states(1) {
		gone[s.ID.Number] = s.Gone
	}
	if len(gone) != 3 || !gone[1] || !gone[2] || gone[4] || len(e.states(1)) != 0 {
		t.Errorf("gone: %v", gone)
	}
}

func TestALargeEngineTakesConsecutiveApplications(t *testing.T) {
	e := tanks(65535)
	s := e.states(1)
	for i, want := range map[int]string{0: "1:100:1", 65532: "1:100:65533", 65533: "1:101:1", 65534: "1:101:2"} {
		if s[i].ID.String() != want {
			t.Errorf("entity %d is %v, want %v", i+1, s[i].ID, want)
		}
	}
	if !e.numbering.Owns(s[65534].ID) || e.numbering.Owns(federate.ID{Site: 1, Application: 102}) || e.numbering.Owns(federate.ID{Site: 1, Application: 99}) {
		t.Error("it should own applications 100 and 101 only")
	}
	shot := e.shot(1, true)
	shot.Target = s[65534].ID
	if e.Shoot(&shot, federate.Arrival{}); e.Commands(0, 1)[0].(cgf.RemoteDetonation).Target != 65535 {
		t.Error("a shot at the second application missed its entity")
	}
}

func TestShotsShareAnEventAndNameRemoteTargets(t *testing.T) {
	e := tanks(1)
	e.hear(7, "", r3.Vec{Y: 1000, Z: 400})
	target := e.tick().reflected[0].Entity
	target.Remote, target.Attitude = true, geo.Attitude{Heading: 90 * geo.Degree}
	e.frame.Entities = append(e.frame.Entities, target)
	fired := cgf.Event{Kind: cgf.Fired, Shot: 5, Entity: 1, Target: target.ID, From: r3.Vec{Z: 402}, At: r3.Vec{Y: 998, Z: 401}}
	hit, other, theirs := fired, fired, fired
	hit.Kind, hit.Result, other.Shot, theirs.Remote = cgf.Detonated, cgf.Hit, 6, true
	s := e.shots(fired, other, theirs, hit, cgf.Event{Kind: cgf.Damaged})
	if len(s) != 3 || s[0].Detonation || s[2].Event != s[0].Event || s[1].Event == s[0].Event || s[2].Outcome != federate.EntityImpact {
		t.Fatalf("got %+v", s)
	}
	// It faces east and is struck from the south: on its right, and a metre up.
	if s[2].Target != peer(7) || distance(s[2].Offset, r3.Vec{Y: 2, Z: -1}) > 0.01 {
		t.Errorf("struck %v at %v", s[2].Target, s[2].Offset)
	}

	before := e.states(1)
	e.publisher.Rewind()
	other.Kind = cgf.Detonated
	again := e.shots(fired, other)
	if again[0].Event.Number != 3 || again[1].Event.Number != 4 {
		t.Errorf("after a reset, events %v and %v", again[0].Event, again[1].Event)
	}
	if after := e.states(1); len(after) != 1 || after[0].ID != before[0].ID {
		t.Errorf("after a reset, %+v", after)
	}
}

func TestAReplayPublishesRemoteEntitiesAsItsOwn(t *testing.T) {
	e := tanks(1)
	e.publisher = federate.NewPublisher(e.scene, e.numbering, nil)
	e.frame.Roster.Entities = append(e.frame.Roster.Entities, cgf.EntityInfo{ID: cgf.FirstVisitor, Marking: "GUEST"})
	e.frame.Entities = append(e.frame.Entities, cgf.Entity{ID: cgf.FirstVisitor, Remote: true})
	s := e.states(1)
	if len(s) != 2 || s[1].ID.String() != "1:101:1" || s[1].Marking.String() != "GUEST" {
		t.Fatalf("got %+v", s)
	}
	shots := e.shots(cgf.Event{Kind: cgf.Fired, Remote: true, Entity: cgf.FirstVisitor, Target: 1})
	if len(shots) != 1 || shots[0].Shooter != s[1].ID || shots[0].Target != s[0].ID {
		t.Errorf("got %+v", shots)
	}
}
