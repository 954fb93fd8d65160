package cgf

// EntityID names an entity for the whole of a run. The scenario numbers its own from 1, the same on every engine; 0 is none.
type EntityID uint32

// FirstVisitor is the first ID for remote entities that the scenario does not name. The network layer counts up from it.
const FirstVisitor EntityID = 1 << 31

// UnitID names a unit. The scenario numbers them from 1, each after its parent; 0 is none.
type UnitID uint32

// SideID is an index into Roster.Sides.
type SideID uint8

// ShotID pairs a Fired event with its Detonated. The world counts its own from 1.
type ShotID uint32

// Tick counts steps. The frame after the first step has tick 1.
type Tick uint32

// Table holds a value for each entity, at the cost of a slice look-up. Its zero value is empty and ready.
type Table[T any] struct {
	named, visitors []T
}

// Get returns the entity's value, which is zero until set.
func (t *Table[T]) Get(id EntityID) (value T) {
	if int(id) < len(t.named) {
		return t.named[id]
	}
	if id >= FirstVisitor && int(id-FirstVisitor) < len(t.visitors) {
		return t.visitors[id-FirstVisitor]
	}
	return value
}

// At returns the place of the entity's value, making room for it. The pointer is valid until the next call.
func (t *Table[T]) At(id EntityID) *T {
	values, i := &t.named, int(id)
	if id >= FirstVisitor {
		values, i = &t.visitors, int(id-FirstVisitor)
	}
	if i >= len(*values) {
		*values = append(*values, make([]T, i+1-len(*values))...)
	}
	return &(*values)[i]
}
