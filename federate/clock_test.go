package federate_test

import (
	"math"
	"testing"
	"testing/synctest"
	"time"

	"github.com/opfor/opfor/federate"
)

func TestStampsKeepThePaceOfFramesThroughJitter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := federate.NewClock(0, 2)
		last := c.Stamp(0)
		for tick := range time.Duration(100) {
			time.Sleep(30*time.Millisecond + tick%2*40*time.Millisecond)
			stamp := c.Stamp((tick + 1) * 100 * time.Millisecond)
			if (stamp-last-50*time.Millisecond).Abs() > 2*time.Millisecond || (stamp-c.Now()).Abs() > 25*time.Millisecond {
				t.Fatalf("stamp %v after %v, at %v", stamp, last, c.Now())
			}
			last = stamp
		}
		time.Sleep(time.Second)
		if stamp := c.Stamp(10100 * time.Millisecond); stamp != c.Now() {
			t.Errorf("after a stall the stamp is %v, at %v", stamp, c.Now())
		}
	})
}

func TestAtFullSpeedTheWireRunsOnSimulationTimeAndNeverGoesBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := federate.NewClock(time.Hour, math.Inf(1))
		time.Sleep(time.Second)
		c.Stamp(time.Hour + time.Minute)
		c.SetSpeed(0)
		time.Sleep(5 * time.Second) // a pause is by the wall clock, so that heartbeats go on
		c.Jump(0)
		c.SetSpeed(math.Inf(1))
		if stamp := c.Stamp(time.Second); stamp != 66*time.Second || c.Rate() != 1 {
			t.Errorf("stamp %v, rate %v", stamp, c.Rate())
		}
	})
}
