package catalog

import (
	"time"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

// TypeID is an index into Catalog.Equipment.
type TypeID uint16

// WeaponID is an index into Catalog.Weapons.
type WeaponID uint16

// EntityType is the seven-part enumeration by which DIS and HLA name a platform, life form or munition.
type EntityType struct {
	Kind, Domain                           uint8
	Country                                uint16
	Category, Subcategory, Specific, Extra uint8
}

// Equipment is one type of vehicle, aircraft, ship or soldier. Lengths are in metres and speeds in metres a second.
type Equipment struct {
	ID     TypeID
	Name   string
	Role   Role
	DIS    EntityType
	Motion Motion

	Length, Width, Height float64
	OriginHeight          float64 // of the position sent on the network, above the ground

	Speed        float64   // the most: on a level road, on calm water or in level flight
	Cruise       float64   // when an order names no speed
	Reverse      float64   // 0 for what cannot back up
	Stall        float64   // fixed wing: the least
	Acceleration float64   // metres a second, each second; braking is twice as strong
	TurnRate     geo.Angle // a second; a fixed-wing aircraft turns by Bank instead
	Bank         geo.Angle // aircraft: the steepest
	Climb        float64   // aircraft: the fastest climb or descent
	Altitude     float64   // aircraft: above the ground, when an order names none
	Range        float64   // metres on full tanks; 0 for what needs no fuel

	Armor   Armor
	Front   float64 // what is left of a kill probability within 45° of the nose, 0-1
	Partial float64 // share of kills that take only mobility or only firepower, 0-1

	Traverse geo.Angle // of the turret, a second; 0 for what has none and aims at once
	Sensors  []Sensor
	Weapons  []Mount // at most MaxMounts
	Radio    float64 // range

	Seats    int  // soldiers carried
	Smoke    int  // salvoes of smoke grenades
	Breaches bool // clears lanes through obstacles
	Supplies int  // entities that its load refills with ammunition and fuel
	Repairs  bool // mends mobility and firepower kills
}

// MaxMounts is the most weapons on one entity.
const MaxMounts = 4

// Mount is a weapon and its full load.
type Mount struct {
	Weapon *Weapon
	Rounds int // shots, each of Weapon.Burst rounds
}

// Sensor finds other entities.
type Sensor struct {
	Band    Band
	Range   float64           // metres: the limit against a moving tank in the open, in clear daylight
	Sector  geo.Angle         // full width watched closely, centred on the turret; 360° for all round
	Detects [DomainCount]bool // by the target's domain
}

// Weapon is a launcher together with its round.
type Weapon struct {
	ID   WeaponID
	Name string
	DIS  EntityType // of the munition
	Fire Fire

	MinRange, Range float64       // metres
	Speed           float64       // mean, metres a second
	Aim             time.Duration // from choosing a target to the first shot
	Reload          time.Duration // between shots
	Burst           int           // rounds in a shot, at least 1
	Dispersion      geo.Angle     // one standard deviation, for a regular crew at the halt; 0 for none
	Reliability     float64       // probability that a perfectly aimed shot hits, 0-1
	Homing          bool          // a guided round that needs no gunner after launch

	Kill        [ArmorCount]float64 // probability that a hit kills, by armour; 0 for what it is never fired at
	Blast       float64             // metres: lethal radius against standing soldiers; 0 for solid shot
	Suppression float64             // added by a near miss to a soldier, 0-1
	Smoke       bool                // indirect: can also fire smoke
}

// Domain returns where the equipment moves.
func (e *Equipment) Domain() Domain {
	switch e.Motion {
	case Rotor, FixedWing:
		return Air
	case Ship:
		return Sea
	default:
		return Land
	}
}

// Mobility returns the class by which the equipment crosses the ground. It means nothing for aircraft.
func (e *Equipment) Mobility() terrain.Mobility {
	switch e.Motion {
	case Foot:
		return terrain.Foot
	case Wheeled:
		return terrain.Wheeled
	case Amphibious:
		return terrain.Amphibious
	case Ship:
		return terrain.Ship
	default:
		return terrain.Tracked
	}
}
