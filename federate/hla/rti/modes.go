package rti

import (
	"github.com/opfor/opfor/federate/hla/internal/wire"
)

var orderNames = []string{"Receive", "TimeStamp"}

// A setting turns one bit of a mode on or off, unless it holds the error of a bad request.
type setting struct {
	bit mode
	on  bool
	err error
}

func orderSetting(order uint32) setting {
	if int(order) >= len(orderNames) {
		return setting{err: refuse("InvalidOrderType", "no order %d", order)}
	}
	return setting{bit: timestamped, on: order == 1}
}

func transportSetting(transport *wire.Opaque) setting {
	h := handleIn(transport)
	if h == 0 || int(h) > len(transportNames) {
		return setting{err: refuse("InvalidTransportationTypeHandle", "no transport has handle %#x", h)}
	}
	return setting{bit: bestEffort, on: h == bestEffort.transport()}
}

func (s setting) apply(modes []mode, slots []int) error {
	for _, slot := range slots {
		modes[slot] = modes[slot].set(s.bit, s.on)
	}
	return s.err
}

func (m *federate) setForObject(subject *wire.Opaque, set *wire.HandleSet, s setting) error {
	o, slots, err := m.ownAttributes(subject, set)
	if err != nil {
		return err
	}
	return s.apply(o.Modes, slots)
}

func (m *federate) setForClass(subject *wire.Opaque, set *wire.HandleSet, s setting) error {
	c, slots, err := m.classMembers(subject, set)
	if err != nil {
		return err
	}
	return s.apply(m.modes(c), slots)
}

// sending returns an interaction class that the federate publishes, and the mode in which it sends it.
func (m *federate) sending(h handle) (*class, mode, error) {
	c, err := m.federation.model.interactions.class(h)
	how, published := m.Sends[h]
	if err == nil && !published {
		err = refuse("InteractionClassNotPublished", "%q does not publish %s", m.Name, c.name)
	}
	return c, how, err
}

func (m *federate) setForInteraction(subject *wire.Opaque, s setting) error {
	c, how, err := m.sending(handleIn(subject))
	if err != nil {
		return err
	}
	m.Sends[c.handle] = how.set(s.bit, s.on)
	return s.err
}

func (m *federate) setObjectOrder(r *wire.AttributeOrder) error {
	return m.setForObject(r.Subject, r.Members, orderSetting(r.Order))
}

func (m *federate) setClassOrder(r *wire.AttributeOrder) error {
	return m.setForClass(r.Subject, r.Members, orderSetting(r.Order))
}

func (m *federate) setInteractionOrder(r *wire.InteractionOrder) error {
	return m.setForInteraction(r.Class, orderSetting(r.Order))
}

func (m *federate) setObjectTransport(r *wire.MembersWith) error {
	err := m.setForObject(r.Subject, r.Members, transportSetting(r.With))
	if err == nil {
		m.link.tell(wire.Callback_ConfirmAttributeTransportationTypeChange, r)
	}
	return err
}

func (m *federate) setClassTransport(r *wire.MembersWith) error {
	return m.setForClass(r.Subject, r.Members, transportSetting(r.With))
}

func (m *federate) setInteractionTransport(r *wire.Related) error {
	err := m.setForInteraction(r.First, transportSetting(r.Second))
	if err == nil {
		m.link.tell(wire.Callback_ConfirmInteractionTransportationTypeChange, r)
	}
	return err
}

func (m *federate) queryObjectTransport(r *wire.Related) error {
	o, slot, err := m.attribute(r)
	if err == nil {
		r.Third = o.Modes[slot].transport().opaque()
		m.link.tell(wire.Callback_ReportAttributeTransportationType, r)
	}
	return err
}

func (m *federate) queryInteractionTransport(r *wire.Related) error {
	c, err := m.interactionClass(r.Second)
	if err != nil {
		return err
	}
	how := c.mode
	if sender := m.federation.federate(handleIn(r.First)); sender != nil {
		if chosen, published := sender.Sends[c.handle]; published {
			how = chosen
		}
	}
	r.Third = how.transport().opaque()
	m.link.tell(wire.Callback_ReportInteractionTransportationType, r)
	return nil
}
