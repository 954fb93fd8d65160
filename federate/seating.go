package federate

import (
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
)

// The limits on visitors: remote entities that the scenario does not name. Members of external units are always let in.
const (
	MaxVisitors     = 250_000   // at once
	maxVisitorsEver = 2_000_000 // in a run, since the world's roster keeps them all
	// While no more than this many are known, one that leaves is remembered, and has the same ID in the world if it comes back.
	rememberedVisitors = 50_000
)

// seating decides which of the world's entities each entity on the network plays. The first slots are those of members, and the
// rest are visitors'.
type seating struct {
	byID          map[uint64]int32
	byEntity      cgf.Table[int32]   // the slot plus one
	byMarking     map[string]int32   // members
	byApplication map[uint64][]int32 // members
	members       int
	vacant        []int32 // visitors' slots to use again
	nextVisitor   cgf.EntityID
}

// seat is a slot's part in the seating.
type seat struct {
	member  *cgf.EntityInfo // nil for a visitor
	waiting bool            // a visitor that would be a member if its place were free
	ousted  bool            // and that was one, until a newcomer with its marking took the place
}

// seatRoster makes a slot for each member of an external unit. It treats the visitors of a resumed world alike, so that one that
// is still on the network stays the same entity.
func (r *Remotes) seatRoster(roster *cgf.Roster) {
	r.byID, r.byMarking, r.byApplication = map[uint64]int32{}, map[string]int32{}, map[uint64][]int32{}
	r.nextVisitor = cgf.FirstVisitor
	applications := map[cgf.UnitID]uint64{}
	for _, b := range r.scene.Bindings {
		applications[b.Unit] = ID{Site: b.Site, Application: b.Application}.key()
	}
	for _, info := range roster.Entities {
		if info.ID >= cgf.FirstVisitor {
			r.nextVisitor = max(r.nextVisitor, info.ID+1)
		} else if info.Unit == 0 || !roster.Unit(info.Unit).External {
			continue
		}
		i := r.addSlot()
		r.slots[i].member = &info
		r.name(i, info.ID)
		marking := MarkingOf(info.Marking).folded()
		if _, taken := r.byMarking[marking]; !taken && marking != "" {
			r.byMarking[marking] = i
		}
		for unit := info.Unit; unit != 0; unit = roster.Unit(unit).Parent {
			if application, bound := applications[unit]; bound {
				r.byApplication[application] = append(r.byApplication[application], i)
				break
			}
		}
	}
	r.members = len(r.slots)
}

func (r *Remotes) addSlot() int32 {
	r.slots, r.wake = append(r.slots, slot{}), append(r.wake, never)
	return int32(len(r.slots) - 1)
}

func (r *Remotes) name(i int32, entity cgf.EntityID) {
	r.slots[i].entity, *r.byEntity.At(entity) = entity, i+1
}

// unsettled reports whether the entity in a slot may belong in another.
func (s *slot) unsettled(news *State) bool {
	return s.waiting || s.entity == 0 || news.Marking != s.state.Marking
}

// seatFor returns the slot that an entity is to have, or false if there is no room.
func (r *Remotes) seatFor(s *State, now time.Duration) (int32, bool) {
	i, seated := r.byID[s.ID.key()]
	place, belongs := r.placeOf(s)
	if place >= 0 && (!seated || place != i) && r.takes(place, s, now) {
		if seated {
			r.vacate(i)
		}
		r.byID[s.ID.key()] = place
		return place, true
	}
	if seated && r.slots[i].member != nil {
		return i, true
	}
	if !seated {
		i, seated = r.visitorSlot(s.ID)
	}
	if !seated || r.slots[i].entity == 0 && r.nextVisitor-cgf.FirstVisitor >= maxVisitorsEver {
		r.warnings.Addf("too many remote entities: the limit is %d at once and %d in a run; ignoring new ones", MaxVisitors, maxVisitorsEver)
		return 0, false
	}
	if r.slots[i].entity == 0 {
		r.name(i, r.nextVisitor)
		r.nextVisitor++
	}
	r.slots[i].waiting = belongs
	return i, true
}

// placeOf returns the member's slot that suits an entity best, or -1, and whether the entity is meant to be a member at all.
func (r *Remotes) placeOf(s *State) (place int32, belongs bool) {
	if i, named := r.byMarking[s.Marking.folded()]; named {
		return i, true
	}
	candidates := r.byApplication[ID{Site: s.ID.Site, Application: s.ID.Application}.key()]
	place, best := -1, 0
	for _, i := range candidates {
		if fit := r.fit(&r.slots[i], s); fit > best {
			place, best = i, fit
		}
	}
	return place, len(candidates) > 0
}

// fit ranks a member's slot for an entity of the application that it is bound to; 0 is no use.
func (r *Remotes) fit(member *slot, s *State) int {
	switch same := s.Marking[0] != 0 && s.Marking == member.state.Marking; {
	case member.state.ID == s.ID:
		return 6
	case same && !member.live:
		return 5
	case same && !r.contests(s.ID):
		return 4
	case member.live:
		return 0
	case r.scene.Catalog.Equipment[member.member.Type].DIS == s.Type:
		return 3
	case r.scene.Catalog.Equipment[member.member.Type].DIS.Kind == s.Type.Kind:
		return 2
	default:
		return 1
	}
}

// contests reports whether an entity has already been found to share its marking with another that is still there.
func (r *Remotes) contests(id ID) bool {
	i, seated := r.byID[id.key()]
	return seated && r.slots[i].waiting && !r.slots[i].ousted
}

// takes reports whether an entity may have a member's slot, and clears the slot if so. A newcomer may, since that is how a
// restarted simulator looks. If the holder then speaks again there are two of them: it has its place back, and the other waits.
func (r *Remotes) takes(place int32, s *State, now time.Duration) bool {
	i, seated := r.byID[s.ID.key()]
	if seated && r.slots[place].live && r.contests(s.ID) && now < r.slots[i].expires {
		return false
	}
	holder := r.slots[place]
	if current, held := r.byID[holder.state.ID.key()]; !held || current != place {
		return true
	}
	delete(r.byID, holder.state.ID.key())
	if !holder.live {
		return true
	}
	returning := seated && r.slots[i].ousted
	if returning && r.byMarking[s.Marking.folded()] == place {
		r.warnings.Addf("entities %v and %v are both marked %q; only the first plays %s", s.ID, holder.state.ID, s.Marking, holder.member.Name)
	}
	if aside, room := r.visitorSlot(holder.state.ID); room {
		holder.entity, holder.live, holder.shown = 0, false, false
		holder.seat = seat{waiting: true, ousted: !returning}
		holder.state.Type = catalog.EntityType{} // to be matched afresh, now that it is no member
		r.slots[aside], r.wake[aside] = holder, holder.expires
	}
	return true
}

// visitorSlot gives an entity an empty slot, if there is room.
func (r *Remotes) visitorSlot(id ID) (i int32, room bool) {
	switch {
	case len(r.vacant) > 0:
		i, r.vacant = r.vacant[len(r.vacant)-1], r.vacant[:len(r.vacant)-1]
	case len(r.slots)-r.members < MaxVisitors:
		i = r.addSlot()
	default:
		return 0, false
	}
	r.byID[id.key()], r.slots[i].state.ID = i, id
	return i, true
}

// vacate takes an entity out of its slot.
func (r *Remotes) vacate(i int32) {
	s := &r.slots[i]
	delete(r.byID, s.state.ID.key())
	r.setLive(i, false)
	s.state.ID = ID{}
	if s.member == nil {
		r.hide(s)
		r.wake[i] = never
		*s = slot{}
		r.vacant = append(r.vacant, i)
	}
}

// expire deals with a slot that has been silent for too long.
func (r *Remotes) expire(i int32) {
	slot := &r.slots[i]
	if slot.member == nil && (slot.entity == 0 || len(r.slots)-r.members-len(r.vacant) > rememberedVisitors) {
		r.vacate(i)
		return
	}
	r.setLive(i, false)
	r.hide(slot)
	r.wake[i] = never
}
