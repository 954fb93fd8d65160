package cgf

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
)

// unit is a group of entities that move and fight together and share what they see, a commander of other units, or both.
type unit struct {
	_        struct{} `cbor:",toarray"`
	ID       UnitID
	OnMap    bool
	External bool
	Force    Force
	Members  []EntityID
	Center   r2.Vec // of the living members, as of their last steering
	LookAt   Tick   // its place in the cycle of looks
	March    march
	Fight    fight

	Parent       UnitID
	Subordinates []UnitID
	Fates        []Damage // external: the last damage seen of each member that has left the network
	Eliminated   bool

	manner

	Heading      geo.Angle // for its next deployment, as are Altitude and Posture
	Altitude     *float64
	Posture      Posture
	Carrier      UnitID // whose vehicles it last rode in, or starts in
	Passengers   []UnitID
	Riding       bool // some member is mounted
	Difficulty   Difficulty
	Invulnerable bool
	Steadfast    bool
	Unlimited    bool
	Spent, Burnt float64

	Tasks    []Task
	Ticket   uint32
	Progress progress
	Failure  string // why its last queue failed, for a commander that is waiting on it

	Contacts []Contact
	Radio    radio
	Morale   float64
	Broken   bool
	Short    [2]bool // it has said that it is low on ammunition, and on fuel
}

func (u *unit) simulated() bool { return u.OnMap && !u.External }

func (w *World) unit(id UnitID) *unit { return &w.Units[id-1] }

func (w *World) name(u *unit) string { return w.state.Frame.Roster.Unit(u.ID).Name }

func (w *World) findUnit(id UnitID) (*unit, error) {
	if id == 0 || int(id) > len(w.Units) {
		return nil, fmt.Errorf("there is no unit %d", id)
	}
	return w.unit(id), nil
}

// descend calls visit for a unit and all below it.
func (w *World) descend(u *unit, visit func(*unit)) {
	visit(u)
	for _, id := range u.Subordinates {
		w.descend(w.unit(id), visit)
	}
}

// present yields the unit's own members that are on the map, wrecks and passengers included.
func (w *World) present(u *unit) iter.Seq[actor] {
	return func(yield func(actor) bool) {
		for _, id := range u.Members {
			if slot, ok := w.slot(id); ok && !yield(w.actorAt(slot)) {
				return
			}
		}
	}
}

// living yields the unit's own members that are on the map and not destroyed, in order of succession.
func (w *World) living(u *unit) iter.Seq[actor] {
	return func(yield func(actor) bool) {
		for a := range w.present(u) {
			if a.Alive() && !yield(a) {
				return
			}
		}
	}
}

// leader returns the first living member of the unit or, failing that, of its subordinates.
func (w *World) leader(u *unit) (actor, bool) {
	for a := range w.living(u) {
		return a, true
	}
	for _, id := range u.Subordinates {
		if a, ok := w.leader(w.unit(id)); ok {
			return a, true
		}
	}
	return actor{}, false
}

// position returns the mean position of a unit's living members. A unit with none is where its subordinates are, or was last.
func (w *World) position(u *unit) r2.Vec {
	var sum r2.Vec
	count := 0
	add := func(u *unit) {
		for a := range w.living(u) {
			sum = r2.Add(sum, a.flat())
			count++
		}
	}
	if add(u); count == 0 {
		w.descend(u, add)
	}
	if count == 0 {
		return u.Center
	}
	return r2.Scale(1/float64(count), sum)
}

// any reports whether some living member of the unit passes a test.
func (w *World) any(u *unit, test func(actor) bool) bool {
	for a := range w.living(u) {
		if test(a) {
			return true
		}
	}
	return false
}

// enlist enters a unit in the roster, off the map.
func (w *World) enlist(spec *UnitSpec) error {
	if err := w.checkSpec(spec); err != nil {
		return err
	}
	roster := &w.state.Frame.Roster
	u := unit{
		ID: spec.ID, Parent: spec.Parent, External: spec.External, Force: roster.Sides[spec.Side].Force,
		Center: spec.At, Heading: spec.Heading, Altitude: spec.Altitude, Posture: spec.Posture,
		manner: spec.manner(w.config.Catalog), Carrier: spec.MountedIn, Riding: spec.MountedIn != 0,
		Difficulty: spec.Difficulty, Invulnerable: spec.Invulnerable, Steadfast: spec.Steadfast,
		Unlimited: spec.Unlimited, Spent: spec.Spent, Burnt: spec.Burnt, Morale: 1,
	}
	u.Fight.ROE = spec.ROE
	// Units that are listed together are usually near each other, and find the same ground in the cache if they look together.
	u.LookAt = Tick(newDice(w.state.Seed, 0).of(uint32(spec.ID/8), forLookPhase).bits(0) % uint64(w.ticks(lookPeriod)))
	for _, info := range spec.Entities {
		info.Unit, info.Force = u.ID, u.Force
		w.register(info)
		w.LastID = max(w.LastID, info.ID)
		u.Members = append(u.Members, info.ID)
	}
	fields := func(test func(*kind) bool) bool {
		return slices.ContainsFunc(spec.Entities, func(e EntityInfo) bool { return test(&w.kinds[e.Type]) })
	}
	if fields((*kind).indirect) {
		w.Batteries = append(w.Batteries, u.ID)
	}
	if fields(func(k *kind) bool { return k.Supplies > 0 || k.Repairs }) {
		w.Depots = append(w.Depots, u.ID)
	}
	if u.Parent != 0 {
		parent := w.unit(u.Parent)
		parent.Subordinates = append(slices.Clip(parent.Subordinates), u.ID)
	}
	roster.Units = append(roster.Units, spec.UnitInfo)
	w.Units = append(w.Units, u)
	w.Wakes = append(w.Wakes, 0)
	return nil
}

func (w *World) checkSpec(spec *UnitSpec) error {
	switch {
	case int(spec.ID) != len(w.Units)+1 || spec.Parent >= spec.ID:
		return errors.New("units must be numbered from 1, each after its parent")
	case int(spec.Side) >= len(w.state.Frame.Roster.Sides):
		return fmt.Errorf("there is no side %d", spec.Side)
	case !sane(spec.At.X, spec.At.Y, float64(spec.Heading), spec.Spacing):
		return errNotFinite
	}
	for _, info := range spec.Entities {
		if int(info.Type) >= len(w.kinds) {
			return fmt.Errorf("there is no equipment %d", info.Type)
		}
		if info.ID == 0 || info.ID >= FirstVisitor || w.info(info.ID) != nil {
			return fmt.Errorf("entity ID %d is not free", info.ID)
		}
	}
	return nil
}

var errNotFinite = errors.New("a number is missing or absurd")

// sane reports whether values are numbers of a size that the world can work with.
func sane(values ...float64) bool {
	for _, v := range values {
		if !(math.Abs(v) < 1e8) {
			return false
		}
	}
	return true
}
