package rti

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/opfor/opfor/federate/hla/internal/wire"
)

func notFound(kind, name string) error {
	return refuse("NameNotFound", "there is no %s %q", kind, name)
}

// ofClass makes a service that answers a question about a class. Where a call's only fault can be
// a bad handle, the standard names the exception for that.
func ofClass[M any, P message[M]](of func(*model) *tree, subject func(P) *wire.Opaque, answer func(*class, P) (proto.Message, error)) service[*federate] {
	return query(func(m *federate, r P) (proto.Message, error) {
		t := of(m.federation.model)
		c, err := t.class(handleIn(subject(r)))
		if err != nil {
			return nil, refusal{"Invalid" + strings.Replace(t.noClass, "NotDefined", "Handle", 1), exceptionOf(err).Details}
		}
		return answer(c, r)
	})
}

func classHandle(of func(*model) *tree) service[*federate] {
	return query(func(m *federate, r *wire.Text) (proto.Message, error) {
		c := of(m.federation.model).named(r.Text)
		if c == nil {
			return nil, notFound("class", r.Text)
		}
		return c.handle.subject(), nil
	})
}

func className(of func(*model) *tree) service[*federate] {
	return ofClass(of, (*wire.Subject).GetSubject, func(c *class, _ *wire.Subject) (proto.Message, error) {
		return &wire.Text{Text: c.name}, nil
	})
}

func classDimensions(of func(*model) *tree) service[*federate] {
	return ofClass(of, (*wire.Subject).GetSubject, func(c *class, _ *wire.Subject) (proto.Message, error) {
		return &wire.Subjects{Subjects: handleSet(c.dimensions)}, nil
	})
}

func memberHandle(of func(*model) *tree) service[*federate] {
	return ofClass(of, (*wire.Named).GetClass, func(c *class, r *wire.Named) (proto.Message, error) {
		slot := c.slotNamed(r.Name)
		if slot < 0 {
			return nil, refuse("NameNotFound", "%s has no member %q", c.name, r.Name)
		}
		return c.members[slot].handle.subject(), nil
	})
}

func memberName(of func(*model) *tree) service[*federate] {
	return ofClass(of, (*wire.Related).GetFirst, func(c *class, r *wire.Related) (proto.Message, error) {
		slot, err := c.slot(handleIn(r.Second))
		if err != nil {
			return nil, err
		}
		return &wire.Text{Text: c.members[slot].name}, nil
	})
}

func (m *federate) federateHandle(r *wire.Text) (proto.Message, error) {
	other := m.federation.federateNamed(r.Text)
	if other == nil {
		return nil, notFound("federate", r.Text)
	}
	return other.Handle.subject(), nil
}

func (m *federate) federateName(r *wire.Subject) (proto.Message, error) {
	other := m.federation.federate(handleIn(r.Subject))
	if other == nil {
		return nil, refuse("FederateHandleNotKnown", "no joined federate has handle %#x", handleIn(r.Subject))
	}
	return &wire.Text{Text: other.Name}, nil
}

func (m *federate) knownClass(r *wire.Subject) (proto.Message, error) {
	_, c, err := m.object(handleIn(r.Subject))
	if err != nil {
		return nil, err
	}
	return c.handle.subject(), nil
}

func (m *federate) objectHandle(r *wire.Text) (proto.Message, error) {
	o, _, err := m.object(m.federation.Named[r.Text])
	if err != nil {
		return nil, refuse("ObjectInstanceNotKnown", "%q knows no object %q", m.Name, r.Text)
	}
	return o.Handle.subject(), nil
}

func (m *federate) objectName(r *wire.Subject) (proto.Message, error) {
	o, _, err := m.object(handleIn(r.Subject))
	if err != nil {
		return nil, err
	}
	return &wire.Text{Text: o.Name}, nil
}

func (*federate) orderType(r *wire.Text) (proto.Message, error) {
	order := slices.Index(orderNames, r.Text)
	if order < 0 {
		return nil, refuse("InvalidOrderName", "the orders are %q, not %q", orderNames, r.Text)
	}
	return &wire.Number{Value: uint32(order)}, nil
}

func (*federate) orderName(r *wire.Number) (proto.Message, error) {
	if err := orderSetting(r.Value).err; err != nil {
		return nil, err
	}
	return &wire.Text{Text: orderNames[r.Value]}, nil
}

func (*federate) transportHandle(r *wire.Text) (proto.Message, error) {
	h := handle(1 + slices.Index(transportNames, r.Text))
	if h == 0 {
		return nil, refuse("InvalidTransportationName", "the transports are %q, not %q", transportNames, r.Text)
	}
	return h.subject(), nil
}

func (*federate) transportName(r *wire.Subject) (proto.Message, error) {
	if err := transportSetting(r.Subject).err; err != nil {
		return nil, err
	}
	return &wire.Text{Text: transportNames[handleIn(r.Subject)-1]}, nil
}

func (m *federate) dimensionHandle(r *wire.Text) (proto.Message, error) {
	h := m.federation.model.dimensionNamed(r.Text)
	if h == 0 {
		return nil, notFound("dimension", r.Text)
	}
	return h.subject(), nil
}

func (m *federate) dimensionName(r *wire.Subject) (proto.Message, error) {
	d, err := m.dimension(handleIn(r.Subject))
	return &wire.Text{Text: d.name}, err
}

func (m *federate) dimensionBound(r *wire.Subject) (proto.Message, error) {
	d, err := m.dimension(handleIn(r.Subject))
	return &wire.Number{Value: d.bound}, err
}
