package catalog

import (
	"github.com/opfor/opfor/cgf/quantity"
	"github.com/opfor/opfor/cgf/strict"
)

// File is a catalogue as it is written.
type File struct {
	Weapons   []strict.Later[WeaponEntry]    `yaml:"weapons" help:"launchers, each with its round"`
	Equipment []strict.Later[EquipmentEntry] `yaml:"equipment" help:"vehicles, aircraft, ships and soldiers"`
	Templates []strict.Later[TemplateEntry]  `yaml:"templates" help:"units ready made"`
}

// Entry is what every entry has. One with the name of an earlier entry changes only the keys that it gives.
type Entry struct {
	strict.Origin
	Name   string      `yaml:"name,required" help:"a new name, or that of an entry to change"`
	Like   strict.Text `yaml:"like" help:"an earlier entry whose figures it starts from"`
	file   string
	faulty bool // already reported, so that what is missing as a result need not be
}

func (e *Entry) entry() *Entry { return e }

// WeaponEntry is a Weapon as it is written.
type WeaponEntry struct {
	Entry
	DIS         EntityType               `yaml:"dis" help:"the munition's DIS type"`
	Fire        Fire                     `yaml:"fire" help:"how the round gets to its target"`
	MinRange    quantity.Metres          `yaml:"min_range" help:"the least range"`
	Range       quantity.Metres          `yaml:"range" help:"the greatest range"`
	Speed       quantity.MetresPerSecond `yaml:"speed" help:"the round's mean speed"`
	Aim         quantity.Period          `yaml:"aim" help:"from choosing a target to the first shot"`
	Reload      quantity.Period          `yaml:"reload" help:"between shots"`
	Burst       uint16                   `yaml:"burst" help:"rounds in a shot"`
	Dispersion  quantity.Radians         `yaml:"dispersion" help:"one standard deviation, for a regular crew at the halt"`
	Reliability quantity.Fraction        `yaml:"reliability" help:"the chance that a perfectly aimed shot hits"`
	Homing      bool                     `yaml:"homing" help:"a guided round that needs no gunner after launch"`
	Kill        KillEntry                `yaml:"kill" help:"the chance that a hit kills, by the target's armour"`
	Blast       quantity.Metres          `yaml:"blast" help:"lethal radius against standing soldiers"`
	Suppression quantity.Fraction        `yaml:"suppression" help:"what a near miss adds to a soldier's suppression"`
	Smoke       bool                     `yaml:"smoke" help:"indirect fire that can also lay smoke"`
}

// KillEntry gives a kill probability for each Armor.
type KillEntry struct {
	Personnel  quantity.Fraction `yaml:"personnel"`
	Soft       quantity.Fraction `yaml:"soft"`
	Light      quantity.Fraction `yaml:"light"`
	Heavy      quantity.Fraction `yaml:"heavy"`
	Helicopter quantity.Fraction `yaml:"helicopter"`
	Aeroplane  quantity.Fraction `yaml:"aeroplane"`
	Vessel     quantity.Fraction `yaml:"vessel"`
}

// EquipmentEntry is Equipment as it is written.
type EquipmentEntry struct {
	Entry
	Role         Role                      `yaml:"role" help:"what it is for, and is recognised as"`
	DIS          EntityType                `yaml:"dis" help:"its DIS type"`
	Motion       Motion                    `yaml:"motion" help:"how it moves"`
	Length       quantity.Metres           `yaml:"length"`
	Width        quantity.Metres           `yaml:"width"`
	Height       quantity.Metres           `yaml:"height"`
	OriginHeight quantity.Metres           `yaml:"origin_height" help:"of the position sent on the network, above the ground"`
	Speed        quantity.MetresPerSecond  `yaml:"speed" help:"the most, on a level road, on calm water or in level flight"`
	Cruise       quantity.MetresPerSecond  `yaml:"cruise" help:"when an order names no speed"`
	Reverse      quantity.MetresPerSecond  `yaml:"reverse" help:"the most when backing up"`
	Stall        quantity.MetresPerSecond  `yaml:"stall" help:"a fixed-wing aircraft's least speed"`
	Acceleration quantity.Acceleration     `yaml:"acceleration" help:"braking is twice as strong"`
	TurnRate     quantity.RadiansPerSecond `yaml:"turn_rate" help:"a fixed-wing aircraft turns by its bank instead"`
	Bank         quantity.Radians          `yaml:"bank" help:"an aircraft's steepest"`
	Climb        quantity.MetresPerSecond  `yaml:"climb" help:"an aircraft's fastest climb or descent"`
	Altitude     quantity.Metres           `yaml:"altitude" help:"above the ground, when an order names none"`
	Range        quantity.Metres           `yaml:"range" help:"on full tanks; 0 for what needs no fuel"`
	Armor        Armor                     `yaml:"armor" help:"its class as a target"`
	Front        quantity.Fraction         `yaml:"front" help:"what is left of a kill probability within 45° of the nose"`
	Partial      quantity.Fraction         `yaml:"partial" help:"the share of kills that take only mobility or only firepower"`
	Traverse     quantity.RadiansPerSecond `yaml:"traverse" help:"of the turret; 0 for what has none"`
	Sensors      []SensorEntry             `yaml:"sensors"`
	Weapons      []MountEntry              `yaml:"weapons" help:"at most four"`
	Radio        quantity.Metres           `yaml:"radio" help:"its radio's range"`
	Seats        uint16                    `yaml:"seats" help:"soldiers carried"`
	Smoke        uint8                     `yaml:"smoke" help:"salvoes of smoke grenades"`
	Breaches     bool                      `yaml:"breaches" help:"clears lanes through obstacles"`
	Supplies     uint16                    `yaml:"supplies" help:"entities that its load refills"`
	Repairs      bool                      `yaml:"repairs" help:"mends mobility and firepower kills"`
}

// SensorEntry is a Sensor as it is written.
type SensorEntry struct {
	strict.Origin
	Band    Band              `yaml:"band,required"`
	Range   quantity.Metres   `yaml:"range,required" help:"against a moving tank in the open, in clear daylight"`
	Sector  *quantity.Radians `yaml:"sector" help:"the width watched closely; by default 120°, or all round for a radar"`
	Detects []Domain          `yaml:"detects" help:"by default, every domain"`
}

// MountEntry is a Mount as it is written.
type MountEntry struct {
	Weapon strict.Text `yaml:"weapon,required"`
	Rounds uint32      `yaml:"rounds,required" help:"the full load, in shots of one burst each"`
}

// TemplateEntry is a Template as it is written.
type TemplateEntry struct {
	Entry
	Echelon Echelon `yaml:"echelon"`
	Makeup
	Units []SubordinateEntry `yaml:"units" help:"its subordinates"`
}

// SubordinateEntry is a Subordinate as it is written.
type SubordinateEntry struct {
	strict.Origin
	Name    string  `yaml:"name,required"`
	Echelon Echelon `yaml:"echelon"`
	Makeup
	Mounted bool `yaml:"mounted" help:"starts aboard its parent's vehicles"`
}

// Makeup says what a unit is made of, in a template or a scenario.
type Makeup struct {
	Type    strict.Text   `yaml:"type" help:"equipment or a template from the catalogue"`
	Count   *uint16       `yaml:"count" help:"how many of that equipment; 1 by default"`
	Members []MemberEntry `yaml:"members" help:"further equipment, for a unit of mixed types"`
}

// MemberEntry is some entities of one type.
type MemberEntry struct {
	Type  strict.Text `yaml:"type,required,short" help:"equipment from the catalogue"`
	Count *uint16     `yaml:"count" help:"1 by default"`
}
