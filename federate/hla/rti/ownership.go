package rti

import (
	"bytes"
	"iter"
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/opfor/opfor/federate/hla/internal/wire"
)

// A transfer is the state of an attribute that is on offer or wanted.
type transfer struct {
	Offered    bool
	Tag        []byte // of the offer
	Confirming bool   // the owner has been told of a taker
	Takers     []taker
}

// A taker has asked for an attribute. The first to ask gets it.
type taker struct {
	Federate    handle
	Tag         []byte
	IfAvailable bool // it wants it only while it is on offer
}

// taker returns a federate's place among the takers, or -1. The transfer may be nil.
func (t *transfer) taker(federate handle) int {
	if t == nil {
		return -1
	}
	return slices.IndexFunc(t.Takers, func(k taker) bool { return k.Federate == federate })
}

func (t *transfer) offered() bool { return t != nil && t.Offered }
func (t *transfer) wanted() bool  { return t != nil && len(t.Takers) > 0 }

func (o *object) transfer(slot int) *transfer {
	if o.Transfers == nil {
		o.Transfers = map[int]*transfer{}
	}
	if o.Transfers[slot] == nil {
		o.Transfers[slot] = &transfer{}
	}
	return o.Transfers[slot]
}

func (o *object) wantedBy(federate handle) bool {
	for _, t := range o.Transfers {
		if t.taker(federate) >= 0 {
			return true
		}
	}
	return false
}

// byOwner groups slots by their owner, which is zero for the unowned.
func (o *object) byOwner(slots []int) iter.Seq2[handle, []int] {
	return func(yield func(handle, []int) bool) {
		groups := map[handle][]int{}
		for _, slot := range slots {
			groups[o.Owners[slot]] = append(groups[o.Owners[slot]], slot)
		}
		for _, owner := range slices.Sorted(maps.Keys(groups)) {
			if !yield(owner, groups[owner]) {
				return
			}
		}
	}
}

// A deal is one call's changes to the ownership of an object. It gathers the callbacks, so that
// each federate hears of all the attributes together.
type deal struct {
	by      *federate
	object  *object
	slots   []int
	tag     []byte
	notices []notice
}

type notice struct {
	to    handle
	kind  wire.Callback
	tag   []byte
	slots []int
}

func (d *deal) notify(to handle, kind wire.Callback, slot int, tag []byte) {
	i := slices.IndexFunc(d.notices, func(n notice) bool { return n.to == to && n.kind == kind && bytes.Equal(n.tag, tag) })
	if i < 0 {
		i, d.notices = len(d.notices), append(d.notices, notice{to: to, kind: kind, tag: tag})
	}
	d.notices[i].slots = append(d.notices[i].slots, slot)
}

// close sends the callbacks.
func (d *deal) close() {
	f := d.by.federation
	maps.DeleteFunc(d.object.Transfers, func(_ int, t *transfer) bool { return !t.offered() && !t.wanted() })
	for _, n := range d.notices {
		if to := f.federate(n.to); to != nil {
			to.tellOf(n.kind, d.object, n.slots, n.tag)
		}
	}
	f.show(d.object)
}

// require refuses the deal unless a condition holds for every attribute.
func (d *deal) require(exception, verb string, holds func(slot int) bool) error {
	for _, slot := range d.slots {
		if !holds(slot) {
			return d.by.refuseAttribute(exception, verb, d.object, slot)
		}
	}
	return nil
}

// handOver gives an attribute to its first taker.
func (d *deal) handOver(slot int, tag []byte) {
	f, o, t := d.by.federation, d.object, d.object.Transfers[slot]
	to := f.federate(t.Takers[0].Federate)
	t.Takers = t.Takers[1:]
	o.Owners[slot], o.Modes[slot] = to.Handle, to.modes(f.objectClass(o.view(to.Handle).Class))[slot]
	f.setRegions(o, slot, nil)
	d.notify(to.Handle, wire.Callback_AttributeOwnershipAcquisitionNotification, slot, tag)
	d.withdrawOffer(slot)
}

// withdrawOffer takes an attribute off offer. Its owner is asked for it on behalf of takers that insist.
func (d *deal) withdrawOffer(slot int) {
	t := d.object.Transfers[slot]
	t.Offered, t.Confirming = false, false
	t.Takers = slices.DeleteFunc(t.Takers, func(k taker) bool {
		if k.IfAvailable {
			d.notify(k.Federate, wire.Callback_AttributeOwnershipUnavailable, slot, nil)
		}
		return k.IfAvailable
	})
	if t.wanted() {
		d.notify(d.object.Owners[slot], wire.Callback_RequestAttributeOwnershipRelease, slot, t.Takers[0].Tag)
	}
}

// advertise puts an attribute on offer, and tells those who could take it if none has asked yet.
func (d *deal) advertise(slot int) {
	f, t := d.by.federation, d.object.transfer(slot)
	t.Offered, t.Tag = true, d.tag
	if t.wanted() {
		d.askConfirmation(slot)
	}
	if t.wanted() || d.object.DeletedBy != 0 {
		return
	}
	for _, v := range d.object.Views {
		if m := f.federate(v.Federate); m != nil && m != d.by && m.publishes(f.objectClass(v.Class), slot) {
			d.notify(m.Handle, wire.Callback_RequestAttributeOwnershipAssumption, slot, d.tag)
		}
	}
}

func (d *deal) askConfirmation(slot int) {
	if t := d.object.Transfers[slot]; !t.Confirming {
		t.Confirming = true
		d.notify(d.object.Owners[slot], wire.Callback_RequestDivestitureConfirmation, slot, t.Takers[0].Tag)
	}
}

// hearOffers tells a federate what is on offer in an object that it has just become able to take.
func (m *federate) hearOffers(o *object) {
	if len(o.Transfers) == 0 {
		return
	}
	c := m.federation.objectClass(o.view(m.Handle).Class)
	slots := c.slotsWhere(func(slot int) bool {
		t := o.Transfers[slot]
		return t.offered() && !t.wanted() && o.Owners[slot] != m.Handle && m.publishes(c, slot)
	})
	if len(slots) > 0 {
		m.tellOf(wire.Callback_RequestAttributeOwnershipAssumption, o, slots, o.Transfers[slots[0]].Tag)
	}
}

// trade runs one step of a deal on attributes that the federate owns.
func (m *federate) trade(r *wire.Members, step func(*deal) error) error {
	o, slots, err := m.ownAttributes(r.Subject, r.Members)
	if err != nil {
		return err
	}
	d := deal{by: m, object: o, slots: slots, tag: r.Tag}
	defer d.close()
	return step(&d)
}

func asOwner(step func(*deal) error) service[*federate] {
	return act(func(m *federate, r *wire.Members) error { return m.trade(r, step) })
}

func (d *deal) divest() error {
	d.letGo()
	return nil
}

// letGo gives each attribute to its first taker, or leaves it unowned and on offer.
func (d *deal) letGo() {
	for _, slot := range d.slots {
		if d.object.Transfers[slot].wanted() {
			d.handOver(slot, d.tag)
			continue
		}
		d.object.Owners[slot] = 0
		d.by.federation.setRegions(d.object, slot, nil)
		d.advertise(slot)
	}
}

// release divests those of the attributes that the federate owns.
func (m *federate) release(o *object, slots []int) {
	d := deal{by: m, object: o, slots: slices.DeleteFunc(slices.Clone(slots), func(slot int) bool { return o.Owners[slot] != m.Handle })}
	if len(d.slots) > 0 {
		d.letGo()
		d.close()
	}
}

// abandon ends a departing federate's part in an object.
func (m *federate) abandon(o *object) {
	for _, t := range o.Transfers {
		t.drop(m.Handle)
	}
	m.release(o, m.federation.objectClass(o.Class).slotsWhere(func(slot int) bool { return o.Owners[slot] == m.Handle }))
}

func (t *transfer) drop(federate handle) {
	if i := t.taker(federate); i >= 0 {
		t.Takers = slices.Delete(t.Takers, i, i+1)
	}
	// The owner is asked again when the next taker comes.
	t.Confirming = t.Confirming && t.wanted()
}

func (d *deal) offer() error {
	err := d.require("AttributeAlreadyBeingDivested", "is already offering", func(slot int) bool { return !d.object.Transfers[slot].offered() })
	if err != nil {
		return err
	}
	for _, slot := range d.slots {
		d.advertise(slot)
	}
	return nil
}

func (d *deal) requireOffered() error {
	return d.require("AttributeDivestitureWasNotRequested", "is not offering", func(slot int) bool { return d.object.Transfers[slot].offered() })
}

func (d *deal) confirm() error {
	if err := d.requireOffered(); err != nil {
		return err
	}
	if err := d.require("NoAcquisitionPending", "has no taker for", func(slot int) bool { return d.object.Transfers[slot].wanted() }); err != nil {
		return err
	}
	d.letGo()
	return nil
}

func (d *deal) cancelOffer() error {
	if err := d.requireOffered(); err != nil {
		return err
	}
	for _, slot := range d.slots {
		d.withdrawOffer(slot)
	}
	return nil
}

func (d *deal) deny() error {
	for _, slot := range d.slots {
		t := d.object.transfer(slot)
		for _, k := range t.Takers {
			d.notify(k.Federate, wire.Callback_AttributeOwnershipUnavailable, slot, d.tag)
		}
		t.Takers, t.Confirming = nil, false
	}
	return nil
}

func (m *federate) divestIfWanted(r *wire.Members) (proto.Message, error) {
	result := &wire.Subjects{}
	return result, m.trade(r, func(d *deal) error {
		d.slots = slices.DeleteFunc(d.slots, func(slot int) bool { return !d.object.Transfers[slot].wanted() })
		result.Subjects = m.federation.objectClass(d.object.Class).set(d.slots)
		return d.divest()
	})
}

func acquire(ifAvailable bool) service[*federate] {
	return act(func(m *federate, r *wire.Members) error {
		o, slots, err := m.attributes(r.Subject, r.Members)
		if err != nil {
			return err
		}
		d := deal{by: m, object: o, slots: slots, tag: r.Tag}
		defer d.close()
		return d.acquire(ifAvailable)
	})
}

func (d *deal) acquire(ifAvailable bool) error {
	m, o := d.by, d.object
	c := m.federation.objectClass(o.view(m.Handle).Class)
	if m.Published[c.handle] == nil {
		return refuse("ObjectClassNotPublished", "%q does not publish %s, the class as which it knows %q", m.Name, c.name, o.Name)
	}
	if err := d.require("AttributeNotPublished", "does not publish", func(slot int) bool { return m.publishes(c, slot) }); err != nil {
		return err
	}
	if err := d.require("FederateOwnsAttributes", "already owns", func(slot int) bool { return o.Owners[slot] != m.Handle }); err != nil {
		return err
	}
	err := d.require("AttributeAlreadyBeingAcquired", "is already acquiring", func(slot int) bool { return !ifAvailable || o.Transfers[slot].taker(m.Handle) < 0 })
	if err != nil {
		return err
	}
	for _, slot := range d.slots {
		owner, t := o.Owners[slot], o.transfer(slot)
		if owner == theRTI.Handle || o.DeletedBy != 0 || ifAvailable && owner != 0 && !t.Offered {
			d.notify(m.Handle, wire.Callback_AttributeOwnershipUnavailable, slot, d.tag)
			continue
		}
		if i := t.taker(m.Handle); i >= 0 {
			t.Takers[i].IfAvailable = false
		} else {
			t.Takers = append(t.Takers, taker{m.Handle, d.tag, ifAvailable})
		}
		switch {
		case owner == 0:
			d.handOver(slot, t.Tag)
		case t.Offered:
			d.askConfirmation(slot)
		default:
			d.notify(owner, wire.Callback_RequestAttributeOwnershipRelease, slot, d.tag)
		}
	}
	return nil
}

func (m *federate) cancelAcquisition(r *wire.Members) error {
	o, slots, err := m.attributes(r.Subject, r.Members)
	if err != nil {
		return err
	}
	d := deal{by: m, object: o, slots: slots}
	defer d.close()
	if err := d.require("AttributeAlreadyOwned", "already owns", func(slot int) bool { return o.Owners[slot] != m.Handle }); err != nil {
		return err
	}
	if err := d.require("AttributeAcquisitionWasNotRequested", "is not acquiring", func(slot int) bool { return o.Transfers[slot].taker(m.Handle) >= 0 }); err != nil {
		return err
	}
	for _, slot := range slots {
		o.Transfers[slot].drop(m.Handle)
		d.notify(m.Handle, wire.Callback_ConfirmAttributeOwnershipAcquisitionCancellation, slot, nil)
	}
	return nil
}

func (m *federate) queryOwnership(r *wire.Members) error {
	o, slots, err := m.attributes(r.Subject, r.Members)
	if err != nil {
		return err
	}
	for owner, owned := range o.byOwner(slots) {
		switch owner {
		case 0:
			m.tellOf(wire.Callback_AttributeIsNotOwned, o, owned, nil)
		case theRTI.Handle:
			m.tellOf(wire.Callback_AttributeIsOwnedByRTI, o, owned, nil)
		default:
			set := m.federation.objectClass(o.Class).set(owned)
			m.link.tell(wire.Callback_InformAttributeOwnership, &wire.MembersWith{Subject: r.Subject, Members: set, With: owner.opaque()})
		}
	}
	return nil
}

func (m *federate) owns(r *wire.Related) (proto.Message, error) {
	o, slot, err := m.attribute(r)
	if err != nil {
		return nil, err
	}
	return &wire.Flag{Value: o.Owners[slot] == m.Handle}, nil
}
