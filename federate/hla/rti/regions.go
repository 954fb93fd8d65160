package rti

import (
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/opfor/opfor/federate/hla/internal/wire"
)

// A region is a range on each of some dimensions.
type region struct {
	Owner      handle
	Dimensions []handle
	Draft      []span         // as set, for each dimension
	Spans      []span         // as last committed; nil before that
	Users      map[handle]int // how many attributes of each object are sent in it
}

// A span runs from Lower up to, but not including, Upper.
type span struct{ Lower, Upper uint32 }

// overlaps reports whether two regions have a dimension in common, and meet on every one that they share.
func (r *region) overlaps(other *region) bool {
	shared := false
	for i, d := range r.Dimensions {
		if j := slices.Index(other.Dimensions, d); j >= 0 {
			if a, b := r.Spans[i], other.Spans[j]; a.Lower >= b.Upper || b.Lower >= a.Upper {
				return false
			}
			shared = true
		}
	}
	return shared
}

// A matcher compares regions. It remembers its last answer, as an object's attributes nearly always share theirs.
type matcher struct {
	federation   *federation
	sent, wanted []handle
	answer       bool
}

// reaches reports whether what is sent in some regions, or everywhere if there are none, meets an interest.
func (m *matcher) reaches(sent []handle, i interest) bool {
	if i.Everywhere || len(i.Regions) == 0 || len(sent) == 0 {
		return i.active()
	}
	if !slices.Equal(sent, m.sent) || !slices.Equal(i.Regions, m.wanted) {
		regions := m.federation.Regions
		m.sent, m.wanted = sent, i.Regions
		m.answer = slices.ContainsFunc(sent, func(a handle) bool {
			return slices.ContainsFunc(i.Regions, func(b handle) bool { return regions[a].overlaps(regions[b]) })
		})
	}
	return m.answer
}

func (m *federate) dimension(h handle) (dimension, error) {
	dimensions := m.federation.model.dimensions
	if h == 0 || int(h) > len(dimensions) {
		return dimension{}, refuse("InvalidDimensionHandle", "no dimension has handle %#x", h)
	}
	return dimensions[h-1], nil
}

func (m *federate) region(h handle) (*region, error) {
	r := m.federation.Regions[h]
	if r == nil {
		return nil, refuse("InvalidRegion", "no region has handle %#x", h)
	}
	if r.Owner != m.Handle {
		return nil, refuse("RegionNotCreatedByThisFederate", "region %#x is not %q's", h, m.Name)
	}
	return r, nil
}

// usableRegions resolves regions that are the federate's, are committed, and suit a class.
func (m *federate) usableRegions(c *class, set *wire.HandleSet) ([]handle, error) {
	handles := handlesIn(set)
	for _, h := range handles {
		r, err := m.region(h)
		if err != nil {
			return nil, err
		}
		if r.Spans == nil {
			return nil, refuse("InvalidRegion", "region %#x has not been committed", h)
		}
		if foreign := without(r.Dimensions, c.dimensions...); len(foreign) > 0 {
			return nil, refuse("InvalidRegionContext", "the FOM does not give %s the dimension %s", c.name, m.federation.model.dimensions[foreign[0]-1].name)
		}
	}
	return handles, nil
}

// A pair is some attributes and some regions.
type pair struct {
	slots   []int
	regions []handle
}

func (m *federate) pairs(c *class, list *wire.RegionPairs) ([]pair, error) {
	pairs := make([]pair, len(list.GetPairs()))
	for i, p := range list.GetPairs() {
		var err error
		if pairs[i].slots, err = c.slots(p.Attributes); err != nil {
			return nil, err
		}
		if pairs[i].regions, err = m.usableRegions(c, p.Regions); err != nil {
			return nil, err
		}
	}
	return pairs, nil
}

func (m *federate) classPairs(subject *wire.Opaque, list *wire.RegionPairs) (*class, []pair, error) {
	c, err := m.federation.model.objects.class(handleIn(subject))
	if err != nil {
		return nil, nil, err
	}
	pairs, err := m.pairs(c, list)
	return c, pairs, err
}

func (m *federate) createRegion(r *wire.Subjects) (proto.Message, error) {
	dimensions := handlesIn(r.Subjects)
	for _, d := range dimensions {
		if _, err := m.dimension(d); err != nil {
			return nil, err
		}
	}
	h := m.federation.newHandle()
	m.federation.Regions[h] = &region{Owner: m.Handle, Dimensions: dimensions, Draft: make([]span, len(dimensions)), Users: map[handle]int{}}
	return h.subject(), nil
}

// draft returns a region's uncommitted span on a dimension.
func (m *federate) draft(r *wire.Range) (*span, error) {
	region, err := m.region(handleIn(r.Region))
	if err != nil {
		return nil, err
	}
	i := slices.Index(region.Dimensions, handleIn(r.Dimension))
	if i < 0 {
		return nil, refuse("RegionDoesNotContainSpecifiedDimension", "region %#x lacks dimension %#x", handleIn(r.Region), handleIn(r.Dimension))
	}
	return &region.Draft[i], nil
}

func (m *federate) setRangeBounds(r *wire.Range) error {
	draft, err := m.draft(r)
	if err != nil {
		return err
	}
	s, d := span{r.Bounds.GetLower(), r.Bounds.GetUpper()}, m.federation.model.dimensions[handleIn(r.Dimension)-1]
	if s.Lower >= s.Upper || s.Upper > d.bound {
		return refuse("InvalidRangeBound", "%d to %d is empty, or outside %s, which is 0 to %d", s.Lower, s.Upper, d.name, d.bound)
	}
	*draft = s
	return nil
}

func (m *federate) rangeBounds(r *wire.Range) (proto.Message, error) {
	draft, err := m.draft(r)
	if err != nil {
		return nil, err
	}
	return &wire.RangeResult{Bounds: &wire.Bounds{Lower: draft.Lower, Upper: draft.Upper}}, nil
}

func (m *federate) regionDimensions(r *wire.Subject) (proto.Message, error) {
	region, err := m.region(handleIn(r.Subject))
	if err != nil {
		return nil, err
	}
	return &wire.Subjects{Subjects: handleSet(region.Dimensions)}, nil
}

func (m *federate) commitRegions(r *wire.Subjects) error {
	f, handles := m.federation, handlesIn(r.Subjects)
	for _, h := range handles {
		region, err := m.region(h)
		if err != nil {
			return err
		}
		if slices.Contains(region.Draft, span{}) {
			return refuse("InvalidRegion", "region %#x has a dimension with no range", h)
		}
	}
	moved := map[handle]int{}
	for _, h := range handles {
		region := f.Regions[h]
		region.Spans = append([]span{}, region.Draft...)
		maps.Copy(moved, region.Users)
	}
	for _, h := range slices.Sorted(maps.Keys(moved)) {
		f.show(f.Objects[h])
	}
	if m.subscribesIn(handles) {
		m.revealAll(f.objectClass(1))
	}
	return nil
}

// in returns a test of whether an interest uses any of some sorted regions.
func in(regions []handle) func(interest) bool {
	return func(i interest) bool {
		return slices.ContainsFunc(i.Regions, func(h handle) bool {
			_, found := slices.BinarySearch(regions, h)
			return found
		})
	}
}

// subscribesIn reports whether the federate subscribes to an attribute in any of some sorted regions.
func (m *federate) subscribesIn(regions []handle) bool {
	for _, interests := range m.Subscribed {
		if slices.ContainsFunc(interests, in(regions)) {
			return true
		}
	}
	return false
}

func (m *federate) deleteRegion(r *wire.Subject) error {
	f, h := m.federation, handleIn(r.Subject)
	region, err := m.region(h)
	if err != nil {
		return err
	}
	users := slices.Collect(maps.Keys(region.Users))
	if m.subscribesIn([]handle{h}) || slices.ContainsFunc(slices.Collect(maps.Values(m.Receives)), in([]handle{h})) ||
		slices.ContainsFunc(users, func(o handle) bool { return f.Objects[o].DeletedBy == 0 }) {
		return refuse("RegionInUseForUpdateOrSubscription", "region %#x is in use", h)
	}
	for _, user := range users {
		o := f.Objects[user]
		for slot, regions := range o.Regions {
			f.setRegions(o, slot, without(regions, h))
		}
	}
	delete(f.Regions, h)
	return nil
}

// setRegions changes where an attribute is sent.
func (f *federation) setRegions(o *object, slot int, regions []handle) {
	for _, h := range o.regions(slot) {
		users := f.Regions[h].Users
		if users[o.Handle]--; users[o.Handle] == 0 {
			delete(users, o.Handle)
		}
	}
	for _, h := range regions {
		f.Regions[h].Users[o.Handle]++
	}
	if o.Regions == nil && len(regions) > 0 {
		o.Regions = make([][]handle, len(o.Owners))
	}
	if o.Regions != nil {
		o.Regions[slot] = regions
	}
}

// place changes the regions of those attributes that the federate owns, and shows the object to whom it now reaches.
func (m *federate) place(o *object, pairs []pair, change func(old, given []handle) []handle) {
	for _, p := range pairs {
		for _, slot := range p.slots {
			if o.Owners[slot] == m.Handle {
				m.federation.setRegions(o, slot, change(o.regions(slot), p.regions))
			}
		}
	}
	m.federation.show(o)
}

func difference(old, given []handle) []handle { return without(old, given...) }

func (m *federate) associate(r *wire.AttributeRegions) error   { return m.reassociate(r, union) }
func (m *federate) unassociate(r *wire.AttributeRegions) error { return m.reassociate(r, difference) }

func (m *federate) reassociate(r *wire.AttributeRegions, change func(old, given []handle) []handle) error {
	o, c, err := m.object(handleIn(r.Subject))
	if err != nil {
		return err
	}
	pairs, err := m.pairs(c, r.Pairs)
	if err == nil {
		m.place(o, pairs, change)
	}
	return err
}

func (m *federate) subscribeIn(r *wire.AttributeSubscription) error {
	return m.resubscribeIn(r.Class, r.Pairs, union)
}

func (m *federate) unsubscribeIn(r *wire.AttributeRegions) error {
	return m.resubscribeIn(r.Subject, r.Pairs, difference)
}

func (m *federate) resubscribeIn(subject *wire.Opaque, list *wire.RegionPairs, change func(old, given []handle) []handle) error {
	c, pairs, err := m.classPairs(subject, list)
	if err != nil {
		return err
	}
	for _, p := range pairs {
		m.changeInterest(c, p.slots, func(i *interest) { i.Regions = change(i.Regions, p.regions) })
	}
	m.revealAll(c)
	return nil
}

func (m *federate) subscribeInteractionIn(r *wire.InteractionSubscription) error {
	return m.receiveIn(r.Class, r.Regions, union)
}

func (m *federate) unsubscribeInteractionIn(r *wire.Members) error {
	return m.receiveIn(r.Subject, r.Members, difference)
}

func (m *federate) receiveIn(subject *wire.Opaque, set *wire.HandleSet, change func(old, given []handle) []handle) error {
	c, err := m.interactionClass(subject)
	if err != nil {
		return err
	}
	regions, err := m.usableRegions(c, set)
	if err != nil {
		return err
	}
	return m.changeReceiving(subject, func(i *interest) { i.Regions = change(i.Regions, regions) })
}
