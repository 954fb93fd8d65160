package umpire

import (
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario"
)

// test is a condition, ready to be tried.
type test struct {
	*scenario.Condition
	parts  []int
	bounds r2.Box // of its place
}

// progress is what a test remembers.
type progress struct {
	Holding bool
	Since   time.Duration
	Count   int // entities destroyed, or those that the last whole sweep found

	// Only for a test of a place.
	Contested bool                    // the last whole sweep found an enemy there
	Sweep     sweep                   // under way
	Near      map[cgf.EntityID]r2.Vec // where those that could reach the place by the next sweep were at the last
	Crossed   map[cgf.EntityID]bool
}

// enrol numbers a condition and its parts.
func (u *Umpire) enrol(c *scenario.Condition) int {
	t := test{Condition: c}
	for i := range c.Parts {
		t.parts = append(t.parts, u.enrol(&c.Parts[i]))
	}
	switch c.Kind {
	case scenario.Crosses, scenario.Enters, scenario.Holds:
		t.bounds = c.Place.Points.Bounds()
	case scenario.Losses:
		u.losses = append(u.losses, len(u.tests))
	case scenario.Signalled:
		u.awaited[c.Name] = true
	}
	u.tests = append(u.tests, t)
	return len(u.tests) - 1
}

// holds tries a test. It must be called on every tick for as long as the answer matters.
func (u *Umpire) holds(index int) bool {
	t, p := &u.tests[index], &u.state.Tests[index]
	now := u.world.Now()
	var holding bool
	switch t.Kind {
	case scenario.All, scenario.Any:
		held := 0
		for _, part := range t.parts {
			if u.holds(part) {
				held++
			}
		}
		holding = held == len(t.parts) || t.Kind == scenario.Any && held > 0
	case scenario.Elapsed:
		holding = now >= t.Time
	case scenario.Crosses, scenario.Enters, scenario.Holds:
		u.survey(t, p)
		holding = p.Count >= t.Count && !p.Contested
	case scenario.Losses:
		holding = p.Count >= t.Count
	case scenario.Signalled:
		holding = u.state.Signals[t.Name]
	case scenario.After:
		holding = u.state.Triggers[t.Trigger].Fired
	}
	if holding != p.Holding {
		p.Holding, p.Since = holding, now
	}
	return holding && now-p.Since >= t.For
}

// reason says why a test holds: of several choices, it names only one that does.
func (u *Umpire) reason(index int) string {
	if t := &u.tests[index]; t.Kind == scenario.Any && t.For == 0 {
		for _, part := range t.parts {
			if p := &u.state.Tests[part]; p.Holding && u.world.Now()-p.Since >= u.tests[part].For {
				return u.reason(part)
			}
		}
	}
	return u.tests[index].String()
}
