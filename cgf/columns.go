package cgf

import (
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

// actor gathers one entity's rows from the columns. It is valid until an entity is added or removed.
type actor struct {
	*Entity
	kind     *kind
	drive    *drive
	gunner   *gunner
	sign     *sign
	foothold *terrain.Foothold
}

// sign is what gives an entity away or hides it, beyond what the frame shows.
type sign struct {
	_       struct{}      `cbor:",toarray"`
	Flash   time.Duration // until when its last shot shows
	Carrier EntityID      // while it is mounted
	Sunk    float32       // metres by which a remote entity, on its own simulator's ground, is below ours
	Surface terrain.Surface
}

// kind is equipment, with the figures that follow from it.
type kind struct {
	*catalog.Equipment
	domain    catalog.Domain
	mobility  terrain.Mobility
	soldier   bool
	radius    float64 // metres: of the footprint that others keep out of
	signature float64 // share of a sensor's range at which it shows, moving in the open
}

func newKind(e *catalog.Equipment) kind {
	k := kind{Equipment: e, domain: e.Domain(), mobility: e.Mobility(), soldier: e.Motion == catalog.Foot}
	k.radius = e.Width / 2
	const tankSide = 2.3 * 7 // square metres
	k.signature = min(math.Pow(e.Height*max(e.Length, e.Width)/tankSide, 0.35), 1)
	return k
}

func (a actor) flat() r2.Vec { return geo.Flat(a.Position) }

// mobile reports whether the entity can move under its own power now.
func (a actor) mobile() bool {
	return a.Damage.Moves() && !a.Mounted && a.kind.Speed > 0 && (a.kind.Range == 0 || a.drive.Fuel > 0)
}

// eye returns where the entity looks and shoots from, which is also the highest point that others can see.
func (a actor) eye() r3.Vec {
	p := a.Position
	p.Z += a.kind.Height*postures[a.Posture].height + float64(a.sign.Sunk)
	return p
}

func (w *World) slot(id EntityID) (int, bool) {
	slot := int(w.slots.Get(id)) - 1
	return slot, slot >= 0
}

// actor returns the rows of an entity that is on the map.
func (w *World) actor(id EntityID) actor { return w.actorAt(int(w.slots.Get(id)) - 1) }

func (w *World) actorAt(slot int) actor {
	e := &w.state.Frame.Entities[slot]
	return actor{e, &w.kinds[e.Type], &w.Drives[slot], &w.Gunners[slot], &w.Signs[slot], &w.footholds[slot]}
}

// info returns an entity's roster entry, or nil.
func (w *World) info(id EntityID) *EntityInfo {
	if i := w.entries.Get(id); i > 0 {
		return &w.state.Frame.Roster.Entities[i-1]
	}
	return nil
}

func (w *World) register(info EntityInfo) {
	roster := &w.state.Frame.Roster
	roster.Entities = append(roster.Entities, info)
	*w.entries.At(info.ID) = int32(len(roster.Entities))
}

// reserve makes room, so that a large set-up does not copy its columns again and again.
func (w *World) reserve(units, entities int) {
	frame := &w.state.Frame
	w.Units = slices.Grow(w.Units, units)
	frame.Roster.Entities = slices.Grow(frame.Roster.Entities, entities)
	frame.Entities = slices.Grow(frame.Entities, entities)
	w.Drives = slices.Grow(w.Drives, entities)
	w.Gunners = slices.Grow(w.Gunners, entities)
}

func (w *World) addEntity(e Entity) actor {
	frame := &w.state.Frame
	frame.Entities = append(frame.Entities, e)
	w.Drives = append(w.Drives, drive{})
	w.Gunners = append(w.Gunners, gunner{})
	w.Signs = append(w.Signs, sign{})
	w.footholds = append(w.footholds, terrain.Foothold{})
	w.Echoes = append(w.Echoes, echo{})
	*w.slots.At(e.ID) = int32(len(frame.Entities))
	w.raise(Event{Kind: Appeared, Entity: e.ID, Unit: e.Unit, Remote: e.Remote})
	return w.actor(e.ID)
}

func (w *World) removeEntity(id EntityID) {
	slot, ok := w.slot(id)
	if !ok {
		return
	}
	frame := &w.state.Frame
	e := frame.Entities[slot]
	w.raise(Event{Kind: Removed, Entity: id, Unit: e.Unit, Remote: e.Remote, At: e.Position})
	*w.slots.At(frame.Entities[len(frame.Entities)-1].ID) = int32(slot + 1)
	*w.slots.At(id) = 0
	frame.Entities = fillFromEnd(frame.Entities, slot)
	w.Drives = fillFromEnd(w.Drives, slot)
	w.Gunners = fillFromEnd(w.Gunners, slot)
	w.Signs = fillFromEnd(w.Signs, slot)
	w.footholds = fillFromEnd(w.footholds, slot)
	w.Echoes = fillFromEnd(w.Echoes, slot)
}

func fillFromEnd[T any](column []T, slot int) []T {
	last := len(column) - 1
	column[slot] = column[last]
	return column[:last]
}
