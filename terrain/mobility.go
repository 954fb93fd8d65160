package terrain

// Mobility is a way of getting about. It decides which ground can be crossed, and how fast.
type Mobility uint8

// The mobility classes.
const (
	Foot Mobility = iota
	Wheeled
	Tracked
	Amphibious
	Ship
)
