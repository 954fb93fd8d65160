package cgf

import (
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf/catalog"
)

// Contact is what a unit believes about one enemy.
type Contact struct {
	_          struct{} `cbor:",toarray"`
	Entity     EntityID
	Observer   EntityID // the member that last saw it; 0 if it was reported
	From       UnitID   // who first-hand saw what was reported; 0 if the unit itself did
	Level      Level
	Domain     catalog.Domain
	Role       catalog.Role   // unknown below Recognized
	Type       catalog.TypeID // means nothing below Identified
	Visible    bool           // seen in the latest look
	Destroyed  bool
	Unreported bool    // has changed since the unit's last report
	Error      float32 // metres by which Position may have been off
	Position   r2.Vec
	Velocity   r2.Vec
	Seen       time.Duration
}

// Level is how well a contact is known.
type Level uint8

// The levels.
const (
	Undetected Level = iota
	Spotted          // something is there
	Recognized       // its role is known, and it may be fired on
	Identified       // its type is known
)
