package review

import (
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
)

// Explanation is why a unit was doing what it was at one time. Times are in seconds from the start.
type Explanation struct {
	Unit     string  `json:"unit"`
	Side     string  `json:"side"`
	Attempt  int     `json:"attempt"`
	Seconds  float64 `json:"seconds"`
	External bool    `json:"external"` // simulated elsewhere, so its reasons are not known

	Start    int     `json:"start"`   // entities, its subordinates' included
	Present  int     `json:"present"` // on the map, wrecks included
	Alive    int     `json:"alive"`
	Damaged  int     `json:"damaged"`
	WipedOut float64 `json:"wiped_out,omitempty"` // when, if none is alive
	Position string  `json:"position,omitempty"`  // MGRS
	Speed    float64 `json:"speed"`               // metres a second

	State    *Step  `json:"state"`             // its own, or else that of the nearest commander that has one
	Earlier  []Step `json:"earlier,omitempty"` // the few states before, latest first
	Below    []Step `json:"below,omitempty"`   // the states of its direct subordinates
	Decision *Step  `json:"decision,omitempty"`
	Order    *Step  `json:"order"`
	Outcome  *Step  `json:"outcome,omitempty"` // of that order: done or failed
	Notes    []Step `json:"notes,omitempty"`   // the latest of anything else that bears on it

	Contacts []Known `json:"contacts"`
	Unheard  int     `json:"unheard"` // enemies that only the rest of its side knew of
	Fire     []Fire  `json:"fire"`    // for the unit and each subordinate that has entities

	Sentences []string `json:"sentences"` // all of it in plain words; those that begin with spaces belong to the one before
}

// Step is something that happened to a unit, or that it did.
type Step struct {
	Kind    string  `json:"kind"`
	Unit    string  `json:"unit"`
	Seconds float64 `json:"seconds"`
	Text    string  `json:"text,omitempty"`
	Reason  string  `json:"reason,omitempty"`
	Source  string  `json:"source,omitempty"` // FILE:LINE
	Line    string  `json:"line,omitempty"`   // what that line says

	event cgf.Event
}

// Known is an enemy that the unit knew of, as of when it last learned more about what it was.
type Known struct {
	Enemy      string  `json:"enemy"` // the truth, which the unit may not have known
	Level      string  `json:"level"`
	As         string  `json:"as,omitempty"` // its role once recognised, and its type once identified
	Since      float64 `json:"since"`
	Learned    float64 `json:"learned"`
	Position   string  `json:"position"` // MGRS, as believed
	SeenBy     string  `json:"seen_by,omitempty"`
	ReportedBy string  `json:"reported_by,omitempty"`

	at r2.Vec
}

// Fire is whether a unit was firing, and why.
type Fire struct {
	Unit   string  `json:"unit"`
	Firing bool    `json:"firing"`
	Since  float64 `json:"since"`
	Reason string  `json:"reason"`
	Shots  int     `json:"shots"`
	Hits   int     `json:"hits"`
	Last   *Shot   `json:"last_shot,omitempty"`

	alive, present int
}

// Shot is a round fired.
type Shot struct {
	Seconds float64 `json:"seconds"`
	Shooter string  `json:"shooter"`
	Weapon  string  `json:"weapon"`
	Target  string  `json:"target,omitempty"`
	Range   float64 `json:"range"` // metres
	Reason  string  `json:"reason,omitempty"`

	event cgf.Event
}
