// Package catalog describes equipment, weapons and unit templates. Its figures are notional or public, and live in YAML.
package catalog

import "github.com/opfor/opfor/cgf/problem"

// Catalog is everything that a scenario can field. It does not change once loaded.
type Catalog struct {
	Equipment []*Equipment // by TypeID
	Weapons   []*Weapon    // by WeaponID
	Templates []*Template

	// By folded name.
	equipment map[string]*Equipment
	weapons   map[string]*Weapon
	templates map[string]*Template
}

// Find returns the equipment of a name, or nil. Letter case, spaces and hyphens make no difference.
func (c *Catalog) Find(name string) *Equipment { return c.equipment[problem.Fold(name)] }

// FindWeapon returns the weapon of a name, or nil.
func (c *Catalog) FindWeapon(name string) *Weapon { return c.weapons[problem.Fold(name)] }

// FindTemplate returns the template of a name, or nil.
func (c *Catalog) FindTemplate(name string) *Template { return c.templates[problem.Fold(name)] }

// TypeNames lists what a unit's type may be: all equipment, then all templates.
func (c *Catalog) TypeNames() []string {
	names := make([]string, 0, len(c.Equipment)+len(c.Templates))
	for _, e := range c.Equipment {
		names = append(names, e.Name)
	}
	for _, t := range c.Templates {
		names = append(names, t.Name)
	}
	return names
}
