package catalog

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// The kinds of EntityType that the catalogue holds.
const (
	platformKind = 1
	munitionKind = 2
	lifeFormKind = 3
)

// String returns the seven parts with points between them, such as 1.1.225.1.1.3.0.
func (t EntityType) String() string {
	return fmt.Sprintf("%d.%d.%d.%d.%d.%d.%d", t.Kind, t.Domain, t.Country, t.Category, t.Subcategory, t.Specific, t.Extra)
}

// ParseEntityType reads seven numbers with points, colons or spaces between them.
func ParseEntityType(text string) (EntityType, error) {
	fields := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(".: ", r) })
	var parts [7]uint64
	ok := len(fields) == len(parts)
	for i := 0; ok && i < len(parts); i++ {
		var err error
		parts[i], err = strconv.ParseUint(fields[i], 10, [...]int{8, 8, 16, 8, 8, 8, 8}[i])
		ok = err == nil
	}
	if !ok {
		return EntityType{}, fmt.Errorf("%q is not a DIS type of seven numbers, such as 1.1.225.1.1.3.0", text)
	}
	return EntityType{uint8(parts[0]), uint8(parts[1]), uint16(parts[2]), uint8(parts[3]), uint8(parts[4]), uint8(parts[5]), uint8(parts[6])}, nil
}

// MarshalText writes the seven parts.
func (t EntityType) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads the seven parts.
func (t *EntityType) UnmarshalText(text []byte) (err error) {
	*t, err = ParseEntityType(string(text))
	return err
}

// distance ranks how unlike two types are, the weightiest part first. Categories mean the same in every country, and neighbours
// are akin, so a German tank is nearer to an American tank than to a German lorry.
func (t EntityType) distance(to EntityType) [7]int {
	gap := func(a, b uint8) int { return max(int(a)-int(b), int(b)-int(a)) }
	kind, domain := min(gap(t.Kind, to.Kind), 1), min(gap(t.Domain, to.Domain), 1)
	category, subcategory := gap(t.Category, to.Category), gap(t.Subcategory, to.Subcategory)
	specific, extra := gap(t.Specific, to.Specific), gap(t.Extra, to.Extra)
	country := 0
	if t.Country != to.Country {
		country = 1
	}
	if t.Kind == lifeFormKind {
		// A soldier's subcategory is a class of weapon, in every country.
		return [7]int{kind, domain, category, subcategory, country, specific, extra}
	}
	if country != 0 || category != 0 {
		subcategory, specific, extra = 0, 0, 0
	}
	return [7]int{kind, domain, category, country, subcategory, specific, extra}
}

// nearest returns the first of the entries that are least unlike a type.
func nearest[E any](entries []E, typeOf func(E) EntityType, t EntityType) (entry E, exact bool) {
	entry = slices.MinFunc(entries, func(a, b E) int {
		toA, toB := t.distance(typeOf(a)), t.distance(typeOf(b))
		return slices.Compare(toA[:], toB[:])
	})
	return entry, typeOf(entry) == t
}

// NearestEquipment returns the equipment that best stands for a type from the network. It searches the whole catalogue, so keep
// its answer.
func (c *Catalog) NearestEquipment(t EntityType) (equipment *Equipment, exact bool) {
	return nearest(c.Equipment, func(e *Equipment) EntityType { return e.DIS }, t)
}

// NearestWeapon returns the weapon that best stands for a munition from the network.
func (c *Catalog) NearestWeapon(t EntityType) (weapon *Weapon, exact bool) {
	return nearest(c.Weapons, func(w *Weapon) EntityType { return w.DIS }, t)
}
