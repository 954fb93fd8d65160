package rti

import (
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/opfor/opfor/federate/hla/internal/wire"
)

// The kinds of advisory callback. They tell a federate what it need not send, and what it will not receive.
const (
	classAdvice = iota
	interactionAdvice
	attributeAdvice
	scopeAdvice
)

// adviceSwitches are the FOM's names for the kinds.
var adviceSwitches = [...]string{"objectClassRelevanceAdvisory", "interactionRelevanceAdvisory", "attributeRelevanceAdvisory", "attributeScopeAdvisory"}

// advice is what a federate wants to be advised of, and which classes it has been told that others want.
type advice struct {
	On                    [len(adviceSwitches)]bool
	Classes, Interactions []handle
}

func newAdvice(m *model) advice {
	var a advice
	for kind, name := range adviceSwitches {
		a.On[kind] = m.on(name)
	}
	return a
}

func getSwitch(kind int) service[*federate] {
	return query(func(m *federate, _ *wire.Empty) (proto.Message, error) {
		return &wire.Flag{Value: m.Advice.On[kind]}, nil
	})
}

func setSwitch(kind int) service[*federate] {
	return act(func(m *federate, r *wire.Flag) error {
		m.Advice.On[kind] = r.Value
		m.revealAll(m.federation.objectClass(1))
		return nil
	})
}

// adviseClasses tells publishers which of their classes have gained a first subscriber or lost the last.
func (f *federation) adviseClasses() {
	for _, m := range f.Federates {
		if m.Advice.On[classAdvice] {
			published := slices.Sorted(maps.Keys(m.Published))
			m.adviseOf(&m.Advice.Classes, published, wire.Callback_StartRegistrationForObjectClass, wire.Callback_StopRegistrationForObjectClass, func(other *federate, h handle) bool {
				_, interests := other.subscription(f.objectClass(h))
				for slot, i := range interests {
					if i.active() && m.Published[h][slot] {
						return true
					}
				}
				return false
			})
		}
		if m.Advice.On[interactionAdvice] {
			published := slices.Sorted(maps.Keys(m.Sends))
			m.adviseOf(&m.Advice.Interactions, published, wire.Callback_TurnInteractionsOn, wire.Callback_TurnInteractionsOff, func(other *federate, h handle) bool {
				return other.receivesAs(f.model.interactions.classes[h-1], nil) != nil
			})
		}
	}
}

func (m *federate) adviseOf(told *[]handle, published []handle, on, off wire.Callback, wants func(*federate, handle) bool) {
	var wanted []handle
	for _, h := range published {
		is := slices.ContainsFunc(m.federation.Federates, func(other *federate) bool { return other != m && wants(other, h) })
		if is {
			wanted = append(wanted, h)
		}
		if was := slices.Contains(*told, h); is && !was {
			m.link.tell(on, h.subject())
		} else if was && !is {
			m.link.tell(off, h.subject())
		}
	}
	*told = wanted
}

// adviseScope tells a federate which attributes of a known object have begun or ceased to reach it.
func (m *federate) adviseScope(o *object) {
	if !m.Advice.On[scopeAdvice] {
		return
	}
	v := o.view(m.Handle)
	_, slots := m.scope(o, v.Class)
	m.tellOf(wire.Callback_AttributesOutOfScope, o, without(v.InScope, slots...), nil)
	m.tellOf(wire.Callback_AttributesInScope, o, without(slots, v.InScope...), nil)
	v.InScope = slots
}

// adviseOwners tells an object's owners which of their attributes have begun or ceased to reach anyone.
func (f *federation) adviseOwners(o *object) {
	for _, m := range f.Federates {
		if !m.Advice.On[attributeAdvice] || o.DeletedBy != 0 || o.view(m.Handle) == nil {
			continue
		}
		reaching := make([]bool, len(o.Owners))
		for _, other := range f.Federates {
			if v := o.view(other.Handle); v != nil {
				_, slots := other.scope(o, v.Class)
				for _, slot := range slots {
					reaching[slot] = true
				}
			}
		}
		v, c := o.view(m.Handle), f.objectClass(o.Class)
		owned := func(slot int) bool { return o.Owners[slot] == m.Handle }
		wanted := c.slotsWhere(func(slot int) bool { return owned(slot) && reaching[slot] })
		unwanted := slices.DeleteFunc(without(v.Wanted, wanted...), func(slot int) bool { return !owned(slot) })
		m.tellOf(wire.Callback_TurnUpdatesOffForObjectInstance, o, unwanted, nil)
		m.tellOf(wire.Callback_TurnUpdatesOnForObjectInstance, o, without(wanted, v.Wanted...), nil)
		v.Wanted = wanted
	}
}
