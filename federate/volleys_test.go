package federate_test

import (
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate"
)

var muzzle, impact = r3.Vec{Y: 1000, Z: 402}, r3.Vec{Z: 401}

// shot returns a peer's firing at our first entity, or its hit.
func (e *engine) shot(event uint16, detonation bool) federate.Shot {
	s := federate.Shot{
		Detonation: detonation, Event: peer(event), Shooter: peer(1), Target: federate.ID{Site: 1, Application: 100, Number: 1},
		Munition: e.scene.Catalog.FindWeapon("120mm APFSDS").DIS, Position: e.scene.Map.Place(muzzle).ECEF,
	}
	if detonation {
		s.Position, s.Outcome = e.scene.Map.Place(impact).ECEF, federate.EntityImpact
	}
	return s
}

func (e *engine) shoot(shots ...federate.Shot) []cgf.Command {
	for _, s := range shots {
		e.Shoot(&s, federate.Arrival{Sent: e.now, Heard: e.now})
	}
	return e.tick().shots
}

func TestAFiringAndItsEndAreOneShotInEitherOrder(t *testing.T) {
	e := tanks(1)
	e.states(1)
	shooter := e.plays(1, "")
	got := e.shoot(e.shot(1, false), e.shot(2, true), e.shot(1, true), e.shot(2, false))
	fire, early, hit, late := got[0].(cgf.RemoteFire), got[1].(cgf.RemoteDetonation), got[2].(cgf.RemoteDetonation), got[3].(cgf.RemoteFire)
	if fire.Shot != cgf.FirstRemoteShot || hit.Shot != fire.Shot || early.Shot == fire.Shot || late.Shot != early.Shot {
		t.Errorf("wrongly paired: %+v", got)
	}
	if hit.Shooter != shooter || hit.Target != 1 || hit.Result != cgf.Hit || distance(hit.From, muzzle) > 0.01 || distance(hit.At, impact) > 0.01 {
		t.Errorf("got %+v", hit)
	}
	if distance(early.From, r3.Vec{X: 10}) > 0.01 {
		t.Errorf("with no firing, the round came from %v and not from its shooter", early.From)
	}
}

func TestADuplicateHasNoEffect(t *testing.T) {
	e := tanks(1)
	second := e.shot(1, true)
	second.Position.X++ // the next round of a burst
	if got := e.shoot(e.shot(1, false), e.shot(1, true), e.shot(1, true), second, e.shot(0, true), e.shot(0, true)); len(got) != 4 {
		t.Errorf("got %+v", got)
	}
	// A peer that does not number its events may hit the same spot again later.
	if got := e.shoot(e.shot(1, false), e.shot(1, true), e.shot(0, true)); len(got) != 1 || e.Tally().Duplicates != 4 {
		t.Errorf("got %+v, %+v", got, e.Tally())
	}
}

func TestAShotAtTheEarthsCentreHasNoEffect(t *testing.T) {
	e := tanks(1)
	s := e.shot(1, true)
	s.Position = r3.Vec{}
	if got := e.shoot(s); len(got) != 0 || e.Tally().Absurd != 1 || !e.warned("underground") {
		t.Errorf("got %+v", got)
	}
}

func TestResultsDependOnTheRound(t *testing.T) {
	e := tanks(1)
	for i, c := range []struct {
		weapon  string
		outcome federate.Outcome
		warhead federate.Warhead
		want    cgf.Result
	}{
		{"120mm APFSDS", 10, 5000, cgf.Hit},
		{"120mm APFSDS", 2, 5000, cgf.Missed},
		{"120mm APFSDS", 3, 5000, cgf.Missed},
		{"120mm HEAT", 3, 1600, cgf.Burst},
		{"Stinger", 2, 1000, cgf.Hit},
		{"Stinger", 32, 1000, cgf.Missed},
		{"155mm HE", 3, 1000, cgf.Burst},
		{"155mm HE", 25, 1000, cgf.Burst},
		{"155mm HE", 6, 1000, cgf.Missed},
		{"155mm HE", 5, 2000, cgf.SmokeBurst},
	} {
		s := federate.Shot{
			Detonation: true, Event: peer(uint16(i + 1)), Position: e.scene.Map.Place(impact).ECEF,
			Munition: e.scene.Catalog.FindWeapon(c.weapon).DIS, Outcome: c.outcome, Warhead: c.warhead,
		}
		if got := e.shoot(s)[0].(cgf.RemoteDetonation); got.Result != c.want || got.Target != 0 || got.Shooter != 0 {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}
