package catalog

// Role is what equipment is for, and what an observer recognises it as.
type Role uint8

// The roles.
const (
	UnknownRole Role = iota
	Tank
	IFV
	APC
	Scout
	Truck
	Howitzer
	Mortar
	SAM
	ShortRangeAirDefence
	Engineer
	Supply
	AttackHelicopter
	TransportHelicopter
	Fighter
	UAV
	Warship
	Rifleman
	AntiTankSoldier
	AirDefenceSoldier
	Civilian
)

// Motion is how equipment moves.
type Motion uint8

// The kinds of motion.
const (
	Foot Motion = iota
	Wheeled
	Tracked
	Amphibious
	Ship
	Rotor
	FixedWing
)

// Domain is where equipment moves.
type Domain uint8

// The domains.
const (
	Land Domain = iota
	Air
	Sea
	DomainCount = 3
)

// Armor is the class of target that weapons' effects are given against.
type Armor uint8

// The classes of target.
const (
	Personnel Armor = iota
	Soft
	Light
	Heavy
	Helicopter
	Aeroplane
	Vessel
	ArmorCount = 7
)

// Band is what a sensor senses.
type Band uint8

// The bands.
const (
	Visual Band = iota
	Thermal
	Radar
	BandCount = 3
)

// Fire is how a round gets to its target.
type Fire uint8

// The kinds of fire.
const (
	Direct Fire = iota
	Guided
	Indirect
)

// Echelon is the size of a unit.
type Echelon uint8

// The echelons.
const (
	NoEchelon Echelon = iota
	Team
	Squad
	Section
	Platoon
	Company
	Battalion
	Brigade
	Division
)
