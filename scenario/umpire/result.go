package umpire

import (
	"fmt"
	"slices"
	"strings"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario"
)

// Result is who won, and why.
type Result struct {
	Winner     string    `json:"winner"` // a side, or allies joined by "and"; empty if it is drawn or undecided
	Text       string    `json:"text"`   // such as "Red wins", "draw" or "undecided"
	Reason     string    `json:"reason"`
	Objectives []Outcome `json:"objectives,omitempty"`
}

// Outcome is how an objective went.
type Outcome struct {
	Name   string `json:"name"`
	Side   string `json:"side"`
	Met    bool   `json:"met"`
	Reason string `json:"reason"` // starts with "met", "lost" or "open"
}

func (o *Outcome) settle(met bool, why string) {
	if o.Met, o.Reason = met, "lost: "+why; met {
		o.Reason = "met: " + why
	}
}

// lapse settles an objective whose condition has not held in time.
func (o *Outcome) lapse(objective *scenario.Objective) {
	if objective.Prevent {
		o.settle(true, fmt.Sprintf("prevented (%v)", objective.Condition))
	} else {
		o.settle(false, fmt.Sprintf("not achieved in time (%v)", objective.Condition))
	}
}

func (u *Umpire) announce(i int, outcome Outcome) cgf.Event {
	return cgf.Event{Kind: cgf.Objective, Tick: u.world.Tick(), Text: outcome.Name, Reason: outcome.Reason, Source: u.scenario.Objectives[i].Source}
}

// gainer returns the force that an outcome counts for.
func (u *Umpire) gainer(objective *scenario.Objective, met bool) cgf.Force {
	force := u.scenario.Sides[objective.Side].Force
	for _, enemy := range []cgf.Force{cgf.Friendly, cgf.Opposing} {
		if !met && force.Hostile(enemy) {
			return enemy
		}
	}
	return force
}

func (u *Umpire) settleObjectives() {
	var winners []cgf.Force
	var reasons []string
	for i := range u.state.Objectives {
		outcome, objective := &u.state.Objectives[i], &u.scenario.Objectives[i]
		switch {
		case outcome.Reason != "":
			continue
		case u.holds(u.objectives[i]):
			outcome.settle(!objective.Prevent, u.reason(u.objectives[i]))
		case objective.By > 0 && u.world.Now() >= objective.By:
			outcome.lapse(objective)
		default:
			continue
		}
		u.raise(u.announce(i, *outcome))
		if objective.Decisive {
			reasons = append(reasons, fmt.Sprintf("%s's objective %q was %s", outcome.Side, outcome.Name, outcome.Reason))
			if force := u.gainer(objective, outcome.Met); force == cgf.Friendly || force == cgf.Opposing {
				winners = append(winners, force)
			}
		}
	}
	switch {
	case len(slices.Compact(winners)) == 1:
		u.end(&winners[0], strings.Join(reasons, "; "))
	case len(reasons) > 0:
		u.end(nil, strings.Join(reasons, "; "))
	}
}

// Ended reports whether the exercise has come to its end: by a trigger, a decisive objective or the scenario's duration.
// Triggers go on working after that, and the result stands.
func (u *Umpire) Ended() bool { return u.state.Result != nil }

// Result returns how the exercise ended, or else how it would if it were stopped now.
func (u *Umpire) Result() Result {
	if u.Ended() {
		return *u.state.Result
	}
	result, _ := u.judgeStop()
	return result
}

// Conclude returns the closing events for a run that stops before its end, and none for one that has ended. It changes nothing.
func (u *Umpire) Conclude() []cgf.Event {
	if u.Ended() {
		return nil
	}
	_, events := u.judgeStop()
	return events
}

// end ends the exercise, unless it has ended. With no winner given, the objectives or the losses decide.
func (u *Umpire) end(winner *cgf.Force, reason string) {
	if !u.Ended() {
		result, events := u.judge(winner, reason, false)
		u.state.Result, u.state.Objectives = &result, result.Objectives
		u.ruling.Events = append(u.ruling.Events, events...)
	}
}

func (u *Umpire) judgeStop() (Result, []cgf.Event) {
	if u.limit > 0 {
		return u.judge(nil, "stopped early", true)
	}
	return u.judge(nil, "stopped", true)
}

// judge returns the result as of now, and the events that tell of it. In a run that is only stopped, an objective stays open if it
// has time left, and nobody wins whom the open ones could still beat.
func (u *Umpire) judge(winner *cgf.Force, reason string, stopped bool) (result Result, events []cgf.Event) {
	result = Result{Text: "draw", Reason: reason, Objectives: slices.Clone(u.state.Objectives)}
	var points [cgf.Neutral + 1]int
	open, atStake, decisive := 0, 0, false
	for i := range result.Objectives {
		outcome, objective := &result.Objectives[i], &u.scenario.Objectives[i]
		if outcome.Reason == "" && stopped && (u.limit > 0 || objective.By > 0) {
			outcome.Reason = fmt.Sprintf("open: there was still time (%v)", objective.Condition)
			open, atStake, decisive = open+1, atStake+objective.Points, decisive || objective.Decisive
			continue
		}
		if outcome.Reason == "" {
			outcome.lapse(objective)
			events = append(events, u.announce(i, *outcome))
		}
		points[u.gainer(objective, outcome.Met)] += objective.Points
	}

	if winner == nil {
		lead, account := u.compareLosses()
		if friendly, opposing := points[cgf.Friendly], points[cgf.Opposing]; friendly+opposing > 0 {
			lead = friendly - opposing
			account = fmt.Sprintf("on objectives, %s %d and %s %d", u.nameOf(cgf.Friendly), friendly, u.nameOf(cgf.Opposing), opposing)
		}
		if open > 0 && (decisive || max(lead, -lead) <= atStake) {
			lead, result.Text = 0, "undecided"
			result.Reason += fmt.Sprintf(", with %d of %d objectives open", open, len(result.Objectives))
		} else if lead == 0 && stopped && u.limit > 0 {
			result.Text = "undecided"
		}
		if account != "" {
			result.Reason += "; " + account
		}
		if lead > 0 {
			winner = new(cgf.Friendly)
		} else if lead < 0 {
			winner = new(cgf.Opposing)
		}
	}
	if winner != nil {
		result.Winner = u.nameOf(*winner)
		if result.Text = result.Winner + " wins"; len(u.sidesOf(*winner)) > 1 {
			result.Text = result.Winner + " win"
		}
	}
	return result, append(events, cgf.Event{Kind: cgf.Ended, Tick: u.world.Tick(), Text: result.Text, Reason: result.Reason})
}

// clearMargin is by how much smaller a share one force must have lost than the other, to win with no objectives.
const clearMargin = 0.1

// compareLosses returns 1 if the friendly force has clearly come off better, -1 if the opposing one has, and otherwise 0.
func (u *Umpire) compareLosses() (lead int, account string) {
	var start, lost [cgf.Neutral + 1]int
	entities := u.world.Frame().Roster.Entities
	for i := range entities {
		if start[entities[i].Force]++; u.state.Destroyed[entities[i].ID] {
			lost[entities[i].Force]++
		}
	}
	if start[cgf.Friendly] == 0 || start[cgf.Opposing] == 0 {
		return 0, ""
	}
	share := func(f cgf.Force) float64 { return float64(lost[f]) / float64(start[f]) }
	tally := func(f cgf.Force) string { return fmt.Sprintf("%s lost %d of %d", u.nameOf(f), lost[f], start[f]) }
	if gap := share(cgf.Opposing) - share(cgf.Friendly); gap > clearMargin {
		lead = 1
	} else if gap < -clearMargin {
		lead = -1
	}
	return lead, tally(cgf.Friendly) + " and " + tally(cgf.Opposing)
}

func (u *Umpire) sidesOf(force cgf.Force) (names []string) {
	for _, side := range u.scenario.Sides {
		if side.Force == force {
			names = append(names, side.Name)
		}
	}
	return names
}

func (u *Umpire) nameOf(force cgf.Force) string {
	if names := u.sidesOf(force); len(names) > 0 {
		return strings.Join(names, " and ")
	}
	return "the " + force.String() + " force"
}
