package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/cgf/quantity"
	"github.com/opfor/opfor/terrain/geo"
)

// What a new entry has for the keys that it leaves out.
var (
	blankWeapon    = WeaponEntry{DIS: EntityType{Kind: munitionKind}, Burst: 1, Reliability: 1}
	blankEquipment = EquipmentEntry{
		Motion: notGiven, Armor: notGiven, Front: 1, Radio: 10_000,
		Acceleration: 2, TurnRate: quantity.RadiansPerSecond(30 * geo.Degree),
	}
)

const (
	notGiven    = 255
	cruiseShare = 0.6 // of the top speed, where no cruising speed is given
	aboveZero   = "given, and above 0"
)

func (d *Draft) weapon(id WeaponID) *Weapon {
	e := &d.weapons.entries[id]
	d.require(&e.Entry, "range", e.Range > 0, aboveZero)
	d.require(&e.Entry, "min_range", e.MinRange <= e.Range, "less than the range")
	d.require(&e.Entry, "speed", e.Speed > 0, aboveZero)
	d.require(&e.Entry, "reload", e.Reload > 0, aboveZero)
	d.require(&e.Entry, "burst", e.Burst > 0, "at least 1")
	d.require(&e.Entry, "dispersion", e.Dispersion >= 0, "0 or more")
	return &Weapon{
		ID: id, Name: e.Name, DIS: e.DIS, Fire: e.Fire,
		MinRange: float64(e.MinRange), Range: float64(e.Range), Speed: float64(e.Speed),
		Aim: time.Duration(e.Aim), Reload: time.Duration(e.Reload), Burst: int(e.Burst),
		Dispersion: geo.Angle(e.Dispersion), Reliability: float64(e.Reliability), Homing: e.Homing,
		Kill: [ArmorCount]float64{
			Personnel: float64(e.Kill.Personnel), Soft: float64(e.Kill.Soft), Light: float64(e.Kill.Light), Heavy: float64(e.Kill.Heavy),
			Helicopter: float64(e.Kill.Helicopter), Aeroplane: float64(e.Kill.Aeroplane), Vessel: float64(e.Kill.Vessel),
		},
		Blast: float64(e.Blast), Suppression: float64(e.Suppression), Smoke: e.Smoke,
	}
}

func (d *Draft) equip(id TypeID, c *Catalog) *Equipment {
	e := &d.equipment.entries[id]
	equipment := &Equipment{
		ID: id, Name: e.Name, Role: e.Role, DIS: e.DIS, Motion: e.Motion,
		Length: float64(e.Length), Width: float64(e.Width), Height: float64(e.Height), OriginHeight: float64(e.OriginHeight),
		Speed: float64(e.Speed), Cruise: float64(min(cmp.Or(e.Cruise, max(cruiseShare*e.Speed, e.Stall)), e.Speed)),
		Reverse: float64(e.Reverse), Stall: float64(e.Stall), Acceleration: float64(e.Acceleration),
		TurnRate: geo.Angle(e.TurnRate), Bank: geo.Angle(e.Bank), Climb: float64(e.Climb), Altitude: float64(e.Altitude),
		Range: float64(e.Range), Armor: e.Armor, Front: float64(e.Front), Partial: float64(e.Partial),
		Traverse: geo.Angle(e.Traverse), Radio: float64(e.Radio),
		Seats: int(e.Seats), Smoke: int(e.Smoke), Breaches: e.Breaches, Supplies: int(e.Supplies), Repairs: e.Repairs,
	}
	if e.DIS == (EntityType{}) {
		// DIS counts its domains in our order, from 1.
		equipment.DIS = EntityType{Kind: platformKind, Domain: uint8(equipment.Domain()) + 1}
		if e.Motion == Foot {
			equipment.DIS.Kind = lifeFormKind
		}
	}
	d.checkBody(e, equipment.Domain())
	for _, sensor := range e.Sensors {
		equipment.Sensors = append(equipment.Sensors, d.sensor(e, sensor))
	}
	d.require(&e.Entry, "weapons", len(e.Weapons) <= MaxMounts, fmt.Sprint("at most ", MaxMounts))
	for _, mount := range e.Weapons {
		if weapon := c.FindWeapon(mount.Weapon.Value); weapon != nil {
			equipment.Weapons = append(equipment.Weapons, Mount{weapon, int(mount.Rounds)})
		} else if mount.Weapon.Line > 0 {
			d.problems.Addf(e.file, mount.Weapon.Line, "%s: no weapon %q%s", e.Name, mount.Weapon.Value, problem.Suggest(mount.Weapon.Value, d.weapons.names))
		}
	}
	return equipment
}

// checkBody refuses figures with which the equipment could not move or be shot at.
func (d *Draft) checkBody(e *EquipmentEntry, domain Domain) {
	d.require(&e.Entry, "motion", e.Motion != notGiven, "given")
	d.require(&e.Entry, "armor", e.Armor != notGiven, "given")
	d.require(&e.Entry, "length", e.Length > 0, aboveZero)
	d.require(&e.Entry, "width", e.Width > 0, aboveZero)
	d.require(&e.Entry, "height", e.Height > 0, aboveZero)
	d.require(&e.Entry, "speed", e.Speed > 0, aboveZero)
	d.require(&e.Entry, "acceleration", e.Acceleration > 0, "above 0")
	d.require(&e.Entry, "turn_rate", e.TurnRate > 0, "above 0")
	if domain == Air {
		d.require(&e.Entry, "bank", e.Bank > 0 && geo.Angle(e.Bank) < 90*geo.Degree, "given for an aircraft, between 0° and 90°")
		d.require(&e.Entry, "climb", e.Climb > 0, aboveZero)
		d.require(&e.Entry, "altitude", e.Altitude > 0, aboveZero)
	}
	if e.Motion == FixedWing {
		d.require(&e.Entry, "stall", e.Stall > 0 && e.Stall <= cmp.Or(e.Cruise, e.Speed), "given for a fixed wing, and below its cruising speed")
	}
}

func (d *Draft) sensor(owner *EquipmentEntry, e SensorEntry) Sensor {
	sensor := Sensor{Band: e.Band, Range: float64(e.Range), Sector: 120 * geo.Degree}
	if e.Sector != nil {
		sensor.Sector = geo.Angle(*e.Sector)
	} else if e.Band == Radar {
		sensor.Sector = 360 * geo.Degree
	}
	d.require(&owner.Entry, "sensors", sensor.Range > 0 && sensor.Sector > 0 && sensor.Sector.Degrees() < 360.001,
		"given a range above 0, and a sector above 0° and at most 360°")
	for domain := range Domain(DomainCount) {
		sensor.Detects[domain] = len(e.Detects) == 0 || slices.Contains(e.Detects, domain)
	}
	return sensor
}
