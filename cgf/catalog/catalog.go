// Package catalog describes equipment, weapons and unit templates. Its figures are notional or public, and live in YAML.
package catalog

// Catalog is everything that a scenario can field. It does not change once loaded.
type Catalog struct {
	Equipment []*Equipment // by TypeID
	Weapons   []*Weapon    // by WeaponID
}
