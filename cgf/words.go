package cgf

import "github.com/opfor/opfor/cgf/enum"

// Forces holds the word for each Force.
var Forces = enum.Names[Force]{"other", "friendly", "opposing", "neutral"}

func (f Force) String() string { return Forces.Of(f) }

// MarshalText writes the word.
func (f Force) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText reads the word.
func (f *Force) UnmarshalText(text []byte) error { return Forces.Parse(text, f) }

// Damages holds the word for each Damage.
var Damages = enum.Names[Damage]{"intact", "mobility-kill", "firepower-kill", "destroyed"}

func (d Damage) String() string { return Damages.Of(d) }

// MarshalText writes the word.
func (d Damage) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads the word.
func (d *Damage) UnmarshalText(text []byte) error { return Damages.Parse(text, d) }

// Postures holds the word for each Posture.
var Postures = enum.Names[Posture]{"upright", "kneeling", "prone", "hull-down", "dug-in"}

func (p Posture) String() string { return Postures.Of(p) }

// MarshalText writes the word.
func (p Posture) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText reads the word.
func (p *Posture) UnmarshalText(text []byte) error { return Postures.Parse(text, p) }

// ObstacleKinds holds the word for each ObstacleKind.
var ObstacleKinds = enum.Names[ObstacleKind]{"minefield", "barrier"}

func (o ObstacleKind) String() string { return ObstacleKinds.Of(o) }

// MarshalText writes the word.
func (o ObstacleKind) MarshalText() ([]byte, error) { return []byte(o.String()), nil }

// UnmarshalText reads the word.
func (o *ObstacleKind) UnmarshalText(text []byte) error { return ObstacleKinds.Parse(text, o) }

// EventKinds holds the word for each EventKind.
var EventKinds = enum.Names[EventKind]{"fired", "detonated", "damaged", "repaired", "appeared", "removed", "detected", "lost", "fired_on", "air_attack", "shelled", "stance", "ordered", "done", "failed", "received", "low_supplies", "broken", "rallied", "succeeded", "eliminated", "alert", "transition", "decision", "log", "script_error", "triggered", "objective", "intervention", "bookmark", "ended", "collided", "serviced"}

func (e EventKind) String() string { return EventKinds.Of(e) }

// MarshalText writes the word.
func (e EventKind) MarshalText() ([]byte, error) { return []byte(e.String()), nil }

// UnmarshalText reads the word.
func (e *EventKind) UnmarshalText(text []byte) error { return EventKinds.Parse(text, e) }

// Results holds the word for each Result.
var Results = enum.Names[Result]{"missed", "hit", "burst", "smoke"}

func (r Result) String() string { return Results.Of(r) }

// MarshalText writes the word.
func (r Result) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads the word.
func (r *Result) UnmarshalText(text []byte) error { return Results.Parse(text, r) }

// TaskKinds holds the word for each TaskKind.
var TaskKinds = enum.Names[TaskKind]{"move", "follow", "hold", "wait", "face", "take_cover", "occupy", "engage", "suppress", "call_for_fire", "smoke", "breach", "mount", "dismount", "resupply", "orbit"}

func (t TaskKind) String() string { return TaskKinds.Of(t) }

// MarshalText writes the word.
func (t TaskKind) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads the word.
func (t *TaskKind) UnmarshalText(text []byte) error { return TaskKinds.Parse(text, t) }

// Formations holds the word for each Formation.
var Formations = enum.Names[Formation]{"default", "column", "line", "wedge", "echelon-left", "echelon-right", "vee"}

func (f Formation) String() string { return Formations.Of(f) }

// MarshalText writes the word.
func (f Formation) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText reads the word.
func (f *Formation) UnmarshalText(text []byte) error { return Formations.Parse(text, f) }

// ROEs holds the word for each ROE.
var ROEs = enum.Names[ROE]{"free", "return", "hold"}

func (r ROE) String() string { return ROEs.Of(r) }

// MarshalText writes the word.
func (r ROE) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads the word.
func (r *ROE) UnmarshalText(text []byte) error { return ROEs.Parse(text, r) }

// Skills holds the word for each Skill.
var Skills = enum.Names[Skill]{"regular", "novice", "veteran", "elite"}

func (s Skill) String() string { return Skills.Of(s) }

// MarshalText writes the word.
func (s Skill) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads the word.
func (s *Skill) UnmarshalText(text []byte) error { return Skills.Parse(text, s) }

// Levels holds the word for each Level.
var Levels = enum.Names[Level]{"undetected", "detected", "recognized", "identified"}

func (l Level) String() string { return Levels.Of(l) }

// MarshalText writes the word.
func (l Level) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads the word.
func (l *Level) UnmarshalText(text []byte) error { return Levels.Parse(text, l) }
