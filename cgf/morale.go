package cgf

import (
	"fmt"
)

// skills holds each level's factors on the chance of detection, the spread of shots, the time that drills take, and nerve.
var skills = [...]struct{ spotting, spread, time, nerve float64 }{
	Novice:  {0.6, 1.5, 1.4, 0.75},
	Regular: {1, 1, 1, 1},
	Veteran: {1.3, 0.85, 0.85, 1.25},
	Elite:   {1.6, 0.7, 0.7, 1.5},
}

const (
	// recovery is the share of its suppression that an entity keeps from one look to the next: half goes in about 13 s.
	recovery = 0.9
	// A unit breaks below one level of morale, and rallies above another.
	breakingPoint = 0.3
	rallyingPoint = 0.45
)

// steady lets suppression wear off, and moves morale towards what losses and suppression leave of it.
func (t *turn) steady() {
	u := t.u
	if len(t.members) == 0 {
		return
	}
	suppression := 0.0
	for _, a := range t.members {
		g := a.gunner
		suppression += float64(g.Suppression) / float64(len(t.members))
		if g.Suppression *= recovery; g.Suppression < 0.01 {
			g.Suppression = 0
		}
	}
	if u.Steadfast {
		return
	}
	lost := 0.0
	for a := range t.present(u) {
		if !a.Alive() {
			lost++
		} else if a.Damage != Intact {
			lost += 0.5
		}
	}
	settled := 1 - (0.9*lost/float64(len(u.Members))+0.5*suppression)/skills[u.Difficulty.Skill].nerve
	u.Morale += 0.2 * (max(settled, 0) - u.Morale)
	if !u.Broken && u.Morale < breakingPoint {
		u.Broken = true
		t.raise(Event{Kind: Broken, Reason: fmt.Sprintf("it has lost %.0f%% of its strength", 100*lost/float64(len(u.Members)))})
	} else if u.Broken && u.Morale > rallyingPoint {
		u.Broken = false
		t.raise(Event{Kind: Rallied})
	}
}
