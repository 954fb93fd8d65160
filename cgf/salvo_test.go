package cgf_test

import (
	"testing"
	"time"

	"github.com/opfor/opfor/cgf"
)

func TestHomingMissilesAreNotWastedOnOneTarget(t *testing.T) {
	// Each kills with 0.5, so two in the air make 0.75. They take 50 s to arrive, in which all twelve could be fired.
	f := newField(t, with(plain(), `
weapons: [{name: slow, like: Javelin, speed: 20 m/s, aim: 1s, reload: 2s, reliability: 100%, kill: {heavy: 50%}}]
equipment: [{name: launcher, like: M2A3, weapons: [{weapon: slow, rounds: 6}]}]`))
	launchers := f.add(blue, "launcher", 2, at(0, 0))
	f.add(red, "T-72B", 3, at(0, 1000), holdFire, invulnerable)
	f.run(45 * time.Second)

	shots := map[cgf.EntityID]int{}
	for _, e := range f.events {
		if e.Kind == cgf.Fired {
			shots[e.Target]++
		}
	}
	for target, n := range shots {
		if n != 2 {
			t.Errorf("%d missiles are on their way to entity %d, want 2", n, target)
		}
	}
	if len(shots) != 3 || !f.View(launchers).Firing() {
		t.Errorf("it fired at %d of 3 targets; firing is %v", len(shots), f.View(launchers).Firing())
	}
	f.run(time.Minute)
	if n := f.count(launchers, cgf.Fired); n != 12 {
		t.Errorf("it has fired %d of 12 missiles after seeing the first six fail", n)
	}
}
