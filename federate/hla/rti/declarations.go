package rti

import (
	"slices"

	"github.com/opfor/opfor/federate/hla/internal/wire"
)

// Declarations are what a federate publishes and subscribes to. Every key is a class.
type Declarations struct {
	Published  map[handle][]bool     // by slot
	Subscribed map[handle][]interest // by slot
	Modes      map[handle][]mode     // by slot, where it has overridden the FOM
	Sends      map[handle]mode
	Receives   map[handle]interest

	// Directed interactions, by the class of their target. DirectedIn says whether the target may be anyone's.
	DirectedOut, DirectedIn map[handle]map[handle]bool
}

func newDeclarations() Declarations {
	return Declarations{
		Published: map[handle][]bool{}, Subscribed: map[handle][]interest{}, Modes: map[handle][]mode{},
		Sends: map[handle]mode{}, Receives: map[handle]interest{},
		DirectedOut: map[handle]map[handle]bool{}, DirectedIn: map[handle]map[handle]bool{},
	}
}

// An interest is a subscription to one attribute or interaction class.
type interest struct {
	Everywhere bool
	Regions    []handle
}

func (i interest) active() bool { return i.Everywhere || len(i.Regions) > 0 }

func everywhere(i *interest) { i.Everywhere = true }
func nowhere(i *interest)    { i.Everywhere = false }

// classMembers resolves an object class and some of its attributes, or all if there is no set.
func (m *federate) classMembers(subject *wire.Opaque, set *wire.HandleSet) (*class, []int, error) {
	c, err := m.federation.model.objects.class(handleIn(subject))
	if err != nil {
		return nil, nil, err
	}
	slots, err := c.slots(set)
	return c, slots, err
}

func (m *federate) interactionClass(subject *wire.Opaque) (*class, error) {
	return m.federation.model.interactions.class(handleIn(subject))
}

func (m *federate) publishes(c *class, slot int) bool {
	published := m.Published[c.handle]
	return slot < len(published) && published[slot]
}

// modes returns the modes in which the federate sends a class's attributes when it first owns them.
func (m *federate) modes(c *class) []mode {
	if m.Modes[c.handle] == nil {
		for _, member := range c.members {
			m.Modes[c.handle] = append(m.Modes[c.handle], member.mode)
		}
	}
	return m.Modes[c.handle]
}

func (m *federate) publish(r *wire.Members) error {
	c, slots, err := m.classMembers(r.Subject, r.Members)
	if err != nil || len(slots) == 0 {
		return err
	}
	if m.Published[c.handle] == nil {
		m.Published[c.handle] = make([]bool, len(c.members))
		slots = append(slots, privilege)
	}
	for _, slot := range slots {
		m.Published[c.handle][slot] = true
	}
	for _, o := range m.known(c) {
		m.hearOffers(o)
	}
	m.federation.adviseClasses()
	return nil
}

func (m *federate) unpublish(r *wire.Members) error {
	c, slots, err := m.classMembers(r.Subject, r.Members)
	published := m.Published[handleIn(r.Subject)]
	if err != nil || published == nil {
		return err
	}
	objects := m.known(c)
	for _, o := range objects {
		if slices.ContainsFunc(slots, func(slot int) bool { return o.Transfers[slot].taker(m.Handle) >= 0 }) {
			return refuse("OwnershipAcquisitionPending", "it is still acquiring attributes of %q", o.Name)
		}
	}
	for _, slot := range slots {
		published[slot] = false
	}
	if !slices.Contains(published, true) {
		delete(m.Published, c.handle)
	}
	for _, o := range objects {
		m.release(o, slots)
	}
	m.federation.adviseClasses()
	return nil
}

// changeInterest edits the subscriptions to some attributes. The caller then calls revealAll.
func (m *federate) changeInterest(c *class, slots []int, change func(*interest)) {
	interests := m.Subscribed[c.handle]
	if interests == nil {
		interests = make([]interest, len(c.members))
	}
	for _, slot := range slots {
		change(&interests[slot])
	}
	m.Subscribed[c.handle] = interests
	if !slices.ContainsFunc(interests, interest.active) {
		delete(m.Subscribed, c.handle)
	}
}

func (m *federate) subscribe(r *wire.Members) error   { return m.resubscribe(r, everywhere) }
func (m *federate) unsubscribe(r *wire.Members) error { return m.resubscribe(r, nowhere) }

func (m *federate) resubscribe(r *wire.Members, change func(*interest)) error {
	c, slots, err := m.classMembers(r.Subject, r.Members)
	if err == nil {
		m.changeInterest(c, slots, change)
		m.revealAll(c)
	}
	return err
}

func (m *federate) publishInteraction(r *wire.Subject) error {
	c, err := m.interactionClass(r.Subject)
	if _, published := m.Sends[handleIn(r.Subject)]; err == nil && !published {
		m.Sends[c.handle] = c.mode
		m.federation.adviseClasses()
	}
	return err
}

func (m *federate) unpublishInteraction(r *wire.Subject) error {
	_, err := m.interactionClass(r.Subject)
	delete(m.Sends, handleIn(r.Subject))
	m.federation.adviseClasses()
	return err
}

func (m *federate) subscribeInteraction(r *wire.Subject) error {
	return m.changeReceiving(r.Subject, everywhere)
}

func (m *federate) unsubscribeInteraction(r *wire.Subject) error {
	return m.changeReceiving(r.Subject, nowhere)
}

func (m *federate) changeReceiving(subject *wire.Opaque, change func(*interest)) error {
	c, err := m.interactionClass(subject)
	if err != nil {
		return err
	}
	i := m.Receives[c.handle]
	change(&i)
	m.Receives[c.handle] = i
	if !i.active() {
		delete(m.Receives, c.handle)
	}
	m.federation.adviseClasses()
	return nil
}

// changeDirected applies a change to each interaction class in a request, or to all declared if it has no set.
func (m *federate) changeDirected(table map[handle]map[handle]bool, r *wire.Members, change func(map[handle]bool, handle)) error {
	c, _, err := m.classMembers(r.Subject, nil)
	if err != nil {
		return err
	}
	for _, interaction := range r.Members.GetHandles() {
		if _, err := m.interactionClass(interaction); err != nil {
			return err
		}
	}
	if table[c.handle] == nil || r.Members == nil {
		table[c.handle] = map[handle]bool{}
	}
	for _, h := range handlesIn(r.Members) {
		change(table[c.handle], h)
	}
	return nil
}

func withdraw(declared map[handle]bool, h handle) { delete(declared, h) }

func (m *federate) publishDirected(r *wire.Members) error {
	return m.changeDirected(m.DirectedOut, r, func(declared map[handle]bool, h handle) { declared[h] = true })
}

func (m *federate) unpublishDirected(r *wire.Members) error {
	return m.changeDirected(m.DirectedOut, r, withdraw)
}

func subscribeDirected(universally bool) service[*federate] {
	return act(func(m *federate, r *wire.Members) error {
		return m.changeDirected(m.DirectedIn, r, func(declared map[handle]bool, h handle) { declared[h] = universally })
	})
}

func (m *federate) unsubscribeDirected(r *wire.Members) error {
	return m.changeDirected(m.DirectedIn, r, withdraw)
}

// directedEntry looks for an interaction class in the declarations for a target's class or its ancestors.
func directedEntry(table map[handle]map[handle]bool, target *class, interaction handle) (value, declared bool) {
	for ; target != nil && !declared; target = target.parent {
		value, declared = table[target.handle][interaction]
	}
	return value, declared
}
