package federate_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/federate"
)

func TestAPeersOffsetAndDriftAreFoundThroughJitterAndAcrossTheHour(t *testing.T) {
	const least = 300 * time.Microsecond
	for _, drift := range []float64{0, 200e-6, -500e-6} {
		for _, interval := range []time.Duration{100 * time.Millisecond, time.Second} {
			random := rand.New(rand.NewPCG(1, 2))
			var clock federate.PeerClock
			var worst time.Duration
			for now := time.Duration(0); now < 20*time.Minute; now += interval {
				peers := (52*time.Minute + time.Duration(float64(now)*(1+drift))) % time.Hour
				delay := time.Duration(random.ExpFloat64() * float64(20*time.Millisecond))
				if now > 10*time.Minute && now < 10*time.Minute+30*time.Second {
					delay += 80 * time.Millisecond // congestion
				}
				late := clock.Hear(peers, now+least+delay)
				if now > 2*time.Minute {
					worst = max(worst, (late - delay).Abs(), federate.HourWrap(clock.PastHour(now)-peers).Abs())
				}
			}
			if worst > 3*time.Millisecond || math.Abs(clock.Drift()-drift) > 20e-6 {
				t.Errorf("drift %v, every %v: out by %v, and took the drift for %.6f", drift, interval, worst, clock.Drift())
			}
		}
	}
}

func TestAClockThatIsSetIsSoonFollowedAgain(t *testing.T) {
	for _, jump := range []time.Duration{-20 * time.Minute, -600 * time.Millisecond, 600 * time.Millisecond, 20 * time.Minute} {
		var clock federate.PeerClock
		for now := time.Duration(0); now < time.Minute; now += 100 * time.Millisecond {
			sent := 25*time.Minute + now
			if now > 30*time.Second {
				sent += jump
			}
			if late := clock.Hear(sent, now); late > federate.MaxLate || late > 0 && now > 39*time.Second {
				t.Fatalf("set by %v: %v late at %v", jump, late, now)
			}
		}
	}
}

func TestALateStateIsCarriedOnFromWhenItWasTrue(t *testing.T) {
	e := tanks(0)
	s := e.state(1, "A", r3.Vec{})
	place := e.scene.Map.Place(r3.Vec{})
	s.Motion.Algorithm, s.Motion.Velocity = federate.FPW, place.VectorToECEF(r3.Vec{X: 200})
	e.Update(&s, federate.Arrival{Late: 150 * time.Millisecond, Timeout: time.Minute})
	if got := e.tick().reflected[0].Entity.Position; distance(got, r3.Vec{X: 30}) > 0.01 {
		t.Errorf("it is at %v", got)
	}
}
