package scenario

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/cgf/quantity"
)

// Settings are the keys that a side or a unit hands down to every unit below it that does not give its own.
type Settings struct {
	Heading   *quantity.Direction `yaml:"heading" help:"degrees from true north"`
	Formation *cgf.Formation      `yaml:"formation"`
	Spacing   *quantity.Metres    `yaml:"spacing" help:"between members"`
	Mounted   *bool               `yaml:"mounted" help:"whether soldiers start aboard their parent's vehicles"`
	Reserve   *bool               `yaml:"reserve" help:"kept off the map until a trigger or the controller brings it on"`
	Posture   *cgf.Posture        `yaml:"posture"`
	Altitude  *quantity.Metres    `yaml:"altitude" help:"of aircraft, above the ground"`
	Conduct
}

// Conduct is those settings that bear on nothing else in the scenario, so that a sweep can vary them.
type Conduct struct {
	ROE          *cgf.ROE           `yaml:"roe" help:"rules of engagement"`
	Skill        *cgf.Skill         `yaml:"skill"`
	OpeningRange *quantity.Metres   `yaml:"opening_range" help:"beyond this it holds direct fire"`
	AimToMiss    *bool              `yaml:"aim_to_miss"`
	Invulnerable *bool              `yaml:"invulnerable"`
	Steadfast    *bool              `yaml:"steadfast" help:"its morale never breaks"`
	Ammunition   *Ammunition        `yaml:"ammunition" help:"full, a share such as 50%, or unlimited"`
	Fuel         *quantity.Fraction `yaml:"fuel" help:"the share of full tanks that it starts with"`
}

// Ammunition is what a unit starts with.
type Ammunition struct {
	Share     float64
	Unlimited bool // fuel too
}

// UnmarshalText reads "full", "unlimited" or a share.
func (a *Ammunition) UnmarshalText(text []byte) (err error) {
	switch word := strings.ToLower(string(text)); word {
	case "full", "unlimited":
		*a = Ammunition{Share: 1, Unlimited: word == "unlimited"}
	default:
		if a.Share, err = quantity.Share(word); err != nil {
			return fmt.Errorf("%q is not full, unlimited or a share such as 50%%", text)
		}
	}
	return nil
}

// over returns the settings, with a parent's for those not given.
func (s Settings) over(parent Settings) Settings {
	return Settings{
		Heading: cmp.Or(s.Heading, parent.Heading), Formation: cmp.Or(s.Formation, parent.Formation),
		Spacing: cmp.Or(s.Spacing, parent.Spacing), Mounted: cmp.Or(s.Mounted, parent.Mounted),
		Reserve: cmp.Or(s.Reserve, parent.Reserve), Posture: cmp.Or(s.Posture, parent.Posture),
		Altitude: cmp.Or(s.Altitude, parent.Altitude),
		Conduct: Conduct{
			ROE: cmp.Or(s.ROE, parent.ROE), Skill: cmp.Or(s.Skill, parent.Skill), OpeningRange: cmp.Or(s.OpeningRange, parent.OpeningRange),
			AimToMiss: cmp.Or(s.AimToMiss, parent.AimToMiss), Invulnerable: cmp.Or(s.Invulnerable, parent.Invulnerable),
			Steadfast: cmp.Or(s.Steadfast, parent.Steadfast), Ammunition: cmp.Or(s.Ammunition, parent.Ammunition),
			Fuel: cmp.Or(s.Fuel, parent.Fuel),
		},
	}
}

// assign sets a field if a value is given.
func assign[T any](field, given *T) {
	if given != nil {
		*field = *given
	}
}

func (c *Conduct) apply(spec *cgf.UnitSpec) {
	assign(&spec.ROE, c.ROE)
	assign(&spec.Difficulty.Skill, c.Skill)
	assign(&spec.Difficulty.OpeningRange, (*float64)(c.OpeningRange))
	assign(&spec.Difficulty.AimToMiss, c.AimToMiss)
	assign(&spec.Invulnerable, c.Invulnerable)
	assign(&spec.Steadfast, c.Steadfast)
	if c.Ammunition != nil {
		spec.Spent, spec.Unlimited = 1-c.Ammunition.Share, c.Ammunition.Unlimited
	}
	if c.Fuel != nil {
		spec.Burnt = 1 - float64(*c.Fuel)
	}
}

// apply sets what needs no knowledge of other units or of the map, and leaves out what does not suit the unit's leader.
func (s *Settings) apply(spec *cgf.UnitSpec, leader *catalog.Equipment) {
	s.Conduct.apply(spec)
	assign(&spec.Formation, s.Formation)
	assign(&spec.Spacing, (*float64)(s.Spacing))
	assign(&spec.Reserve, s.Reserve)
	if leader != nil && s.Posture != nil && suits(*s.Posture, leader) {
		spec.Posture = *s.Posture
	}
	if leader != nil && leader.Domain() == catalog.Air {
		spec.Altitude = (*float64)(s.Altitude)
	}
}

func suits(posture cgf.Posture, e *catalog.Equipment) bool {
	switch posture {
	case cgf.Upright:
		return true
	case cgf.Kneeling, cgf.Prone:
		return e.Motion == catalog.Foot
	case cgf.HullDown:
		return e.Motion != catalog.Foot && e.Domain() == catalog.Land
	}
	return e.Domain() == catalog.Land
}
