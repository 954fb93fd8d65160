package cgf

import "time"

// salvoKill is the probability of a kill at which a unit has enough missiles on their way to one target.
const salvoKill = 0.7

// missile is a homing round in flight. Its gunner is free to fire again long before it arrives.
type missile struct {
	_      struct{} `cbor:",toarray"`
	Target EntityID
	Due    time.Duration
	Kill   float64 // the probability that it hits and kills
}

// doomed reports whether the unit should see what its missiles do to a target before it spends another.
func (t *turn) doomed(id EntityID) bool {
	survives := 1.0
	for _, m := range t.u.Fight.Missiles {
		if m.Target == id && m.Due >= t.now {
			survives *= 1 - m.Kill
		}
	}
	return 1-survives >= salvoKill
}
