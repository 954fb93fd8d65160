package catalog

import "github.com/opfor/opfor/cgf/enum"

// Roles holds the word for each Role.
var Roles = enum.Names[Role]{"unknown", "tank", "ifv", "apc", "scout", "truck", "howitzer", "mortar", "sam", "shorad", "engineer", "supply", "attack-helicopter", "transport-helicopter", "fighter", "uav", "warship", "rifleman", "at-soldier", "manpads-soldier", "civilian"}

func (r Role) String() string { return Roles.Of(r) }

// MarshalText writes the word.
func (r Role) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads the word.
func (r *Role) UnmarshalText(text []byte) error { return Roles.Parse(text, r) }

// Motions holds the word for each Motion.
var Motions = enum.Names[Motion]{"foot", "wheeled", "tracked", "amphibious", "ship", "rotor", "fixed-wing"}

func (m Motion) String() string { return Motions.Of(m) }

// MarshalText writes the word.
func (m Motion) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText reads the word.
func (m *Motion) UnmarshalText(text []byte) error { return Motions.Parse(text, m) }

// Domains holds the word for each Domain.
var Domains = enum.Names[Domain]{"land", "air", "sea"}

func (d Domain) String() string { return Domains.Of(d) }

// MarshalText writes the word.
func (d Domain) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads the word.
func (d *Domain) UnmarshalText(text []byte) error { return Domains.Parse(text, d) }

// Armors holds the word for each Armor.
var Armors = enum.Names[Armor]{"personnel", "soft", "light", "heavy", "helicopter", "aeroplane", "vessel"}

func (a Armor) String() string { return Armors.Of(a) }

// MarshalText writes the word.
func (a Armor) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText reads the word.
func (a *Armor) UnmarshalText(text []byte) error { return Armors.Parse(text, a) }

// Bands holds the word for each Band.
var Bands = enum.Names[Band]{"visual", "thermal", "radar"}

func (b Band) String() string { return Bands.Of(b) }

// MarshalText writes the word.
func (b Band) MarshalText() ([]byte, error) { return []byte(b.String()), nil }

// UnmarshalText reads the word.
func (b *Band) UnmarshalText(text []byte) error { return Bands.Parse(text, b) }

// Fires holds the word for each Fire.
var Fires = enum.Names[Fire]{"direct", "guided", "indirect"}

func (f Fire) String() string { return Fires.Of(f) }

// MarshalText writes the word.
func (f Fire) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText reads the word.
func (f *Fire) UnmarshalText(text []byte) error { return Fires.Parse(text, f) }

// Echelons holds the word for each Echelon.
var Echelons = enum.Names[Echelon]{"none", "team", "squad", "section", "platoon", "company", "battalion", "brigade", "division"}

func (e Echelon) String() string { return Echelons.Of(e) }

// MarshalText writes the word.
func (e Echelon) MarshalText() ([]byte, error) { return []byte(e.String()), nil }

// UnmarshalText reads the word.
func (e *Echelon) UnmarshalText(text []byte) error { return Echelons.Parse(text, e) }
