package rti

import (
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/opfor/opfor/federate/hla/internal/wire"
)

// A posting is an update, an interaction or a deletion on its way through the RTI.
// Its bytes belong to the frame that it came in.
type posting struct {
	sender               *federate
	subject, target      handle
	values, regions, tag []byte
	stamp                []byte // encoded; nil if it has no time

	dispatch // has a Serial if any of it is sent in timestamp order
}

// An entry is one attribute's or parameter's value, still encoded.
type entry struct {
	slot  int
	bytes []byte
}

// post makes a service of a function that routes a posting.
func post(layout *wire.Layout, route func(*federate, *posting) error) service[*federate] {
	return func(m *federate, body []byte) (proto.Message, error) {
		var fields wire.Fields
		if err := fields.Split(body); err != nil {
			return nil, err
		}
		f := m.federation
		p := &f.posting
		*p = posting{
			sender: m, subject: handleOf(wire.Unwrap(fields[1])), target: handleOf(wire.Unwrap(fields[layout.Target])),
			values: fields[layout.Values], regions: fields[layout.Regions], tag: fields[layout.Tag], stamp: fields[layout.Time],
		}
		if p.stamp == nil {
			return nil, route(m, p)
		}
		var err error
		if p.Time, err = f.decodeTime(wire.Unwrap(p.stamp)); err != nil {
			return nil, err
		}
		if err := route(m, p); err != nil {
			return nil, err
		}
		if p.Serial == 0 {
			return &wire.Maybe{Result: &wire.Maybe_Result{}}, nil
		}
		m.record(p.dispatch)
		if f.woken {
			f.settle()
		}
		return &wire.Maybe{Result: &wire.Maybe_Result{Valid: true, Value: &wire.Opaque{Data: retraction(p.Serial)}}}, nil
	}
}

// number gives a serial number to a posting that is to go in timestamp order.
func (p *posting) number(how mode) error {
	m := p.sender
	if p.stamp == nil || how&timestamped == 0 || !m.Clock.Regulating {
		return nil
	}
	if earliest := m.earliestStamp(); p.Time < earliest {
		return refuse("InvalidLogicalTime", "%q may send nothing stamped before %v, and this is stamped %v", m.Name, earliest, p.Time)
	}
	if len(m.Sent) >= maxRetractable {
		return refuse("RTIinternalError", "%q has sent %d messages ahead of its time, which is the limit", m.Name, len(m.Sent))
	}
	m.federation.Serial++
	p.Serial = m.federation.Serial
	return nil
}

// split cuts encoded values into entries, which last until the next call.
func (f *federation) split(c *class, values []byte) ([]entry, error) {
	f.entries = f.entries[:0]
	for len(values) > 0 {
		member, _, rest, err := wire.CutValue(values)
		if err != nil {
			return nil, err
		}
		slot, err := c.slot(handleOf(member))
		if err != nil {
			return nil, err
		}
		f.entries = append(f.entries, entry{slot, values[:len(values)-len(rest)]})
		values = rest
	}
	return f.entries, nil
}

func (m *federate) update(p *posting) error {
	f := m.federation
	o, c, err := m.object(p.subject)
	if err != nil {
		return err
	}
	entries, err := f.split(c, p.values)
	if err != nil {
		return err
	}
	// Attributes that differ in order or transport travel as separate messages.
	relevant := bestEffort.set(timestamped, p.stamp != nil && m.Clock.Regulating)
	var used [(timestamped | bestEffort) + 1]bool
	var all mode
	for _, e := range entries {
		if o.Owners[e.slot] != m.Handle {
			return m.refuseAttribute("AttributeNotOwned", "does not own", o, e.slot)
		}
		used[o.Modes[e.slot]&relevant] = true
		all |= o.Modes[e.slot]
	}
	if err := p.number(all); err != nil {
		return err
	}
	if o.Forgotten {
		f.show(o)
	}
	match := matcher{federation: f}
	for _, v := range o.Views {
		if v.Federate == m.Handle {
			continue
		}
		to := f.federate(v.Federate)
		_, interests := to.subscription(f.objectClass(v.Class))
		for how := range mode(len(used)) {
			if !used[how] {
				continue
			}
			f.values = f.values[:0]
			for _, e := range entries {
				if e.slot < len(interests) && o.Modes[e.slot]&relevant == how && match.reaches(o.regions(e.slot), interests[e.slot]) {
					f.values = append(f.values, e.bytes...)
				}
			}
			if len(f.values) > 0 {
				p.forward(to, parcel{Kind: wire.Callback_ReflectAttributeValues, Object: o.Handle, Mode: how}, &wire.Receiving, o.Handle, f.values)
			}
		}
	}
	return nil
}

func (m *federate) interact(p *posting) error {
	f := m.federation
	c, how, err := m.sending(p.subject)
	if err != nil {
		return err
	}
	var regions []handle
	if p.regions != nil {
		var set wire.HandleSet
		if err := proto.Unmarshal(p.regions, &set); err != nil {
			return err
		}
		if regions, err = m.usableRegions(c, &set); err != nil {
			return err
		}
	}
	entries, err := f.split(c, p.values)
	if err != nil {
		return err
	}
	if err := p.number(how); err != nil {
		return err
	}
	for _, to := range f.Federates {
		if as := to.receivesAs(c, regions); as != nil && to != m {
			p.forward(to, parcel{Kind: wire.Callback_ReceiveInteraction, Mode: how}, &wire.Receiving, as.handle, f.parameters(as, entries))
		}
	}
	m.answerManagement(c)
	return nil
}

// receivesAs returns the nearest class, from c upward, as which the federate gets an interaction sent in some regions.
func (m *federate) receivesAs(c *class, regions []handle) *class {
	match := matcher{federation: m.federation}
	for c != nil && !match.reaches(regions, m.Receives[c.handle]) {
		c = c.parent
	}
	return c
}

// parameters joins those of the entries that a class has.
func (f *federation) parameters(c *class, entries []entry) []byte {
	f.values = f.values[:0]
	for _, e := range entries {
		if e.slot < len(c.members) {
			f.values = append(f.values, e.bytes...)
		}
	}
	return f.values
}

// direct routes an interaction to the owners of its target, and to those that subscribe universally.
func (m *federate) direct(p *posting) error {
	f := m.federation
	o, known, err := m.object(p.target)
	if err != nil {
		return err
	}
	c, err := f.model.interactions.class(p.subject)
	if err != nil {
		return err
	}
	if _, published := directedEntry(m.DirectedOut, known, c.handle); !published {
		return refuse("InteractionClassNotPublished", "%q does not publish %s for %s", m.Name, c.name, known.name)
	}
	how, chosen := m.Sends[c.handle]
	if !chosen {
		how = c.mode
	}
	entries, err := f.split(c, p.values)
	if err != nil {
		return err
	}
	if err := p.number(how); err != nil {
		return err
	}
	for _, v := range o.Views {
		to := f.federate(v.Federate)
		for as := c; as != nil && to != m; as = as.parent {
			universal, subscribed := directedEntry(to.DirectedIn, f.objectClass(v.Class), as.handle)
			if universal || subscribed && slices.Contains(o.Owners, to.Handle) {
				item := parcel{Kind: wire.Callback_ReceiveDirectedInteraction, Object: o.Handle, Mode: how}
				p.forward(to, item, &wire.ReceivingDirected, as.handle, f.parameters(as, entries))
				break
			}
		}
	}
	return nil
}

func (m *federate) delete(p *posting) error {
	o, _, err := m.object(p.subject)
	if err != nil {
		return err
	}
	if o.Owners[privilege] != m.Handle || o.DeletedBy != 0 {
		return refuse("DeletePrivilegeNotHeld", "%q may not delete %q", m.Name, o.Name)
	}
	if err := p.number(o.Modes[privilege]); err != nil {
		return err
	}
	m.federation.remove(o, p)
	return nil
}

// remove deletes an object. Its name is free at once.
func (f *federation) remove(o *object, p *posting) {
	o.DeletedBy, o.Transfers = p.sender.Handle, nil
	delete(f.Named, o.Name)
	p.Deleted, p.Views = o.Handle, slices.Clone(o.Views)
	for _, v := range p.Views {
		if to := f.federate(v.Federate); to != nil && to != p.sender {
			p.forward(to, parcel{Kind: wire.Callback_RemoveObjectInstance, Object: o.Handle, Removes: true, Mode: timestamped}, &wire.Removing, o.Handle, nil)
		}
	}
	// The sender's view keeps the object in being for as long as the deletion can be retracted.
	if p.Serial == 0 {
		f.unsee(o, p.sender.Handle)
	}
}

// forward completes a parcel, whose Kind is that of the callback without a time, and passes it to a federate.
func (p *posting) forward(to *federate, item parcel, layout *wire.Layout, subject handle, values []byte) {
	b := wire.AppendOpaque(to.federation.body[:0], 1, subject.bytes())
	if layout.Target != 0 {
		b = wire.AppendOpaque(b, layout.Target, p.target.bytes())
	}
	if layout.Values != 0 {
		b = wire.AppendField(b, layout.Values, values)
		b = wire.AppendOpaque(b, layout.Transport, item.Mode.transport().bytes())
	}
	if len(p.tag) > 0 {
		b = wire.AppendField(b, layout.Tag, p.tag)
	}
	b = wire.AppendOpaque(b, layout.Producer, p.sender.Handle.bytes())
	if p.stamp != nil {
		item.Kind++
		b = wire.AppendField(b, layout.Time, p.stamp)
	}
	if p.Serial != 0 && item.Mode&timestamped != 0 {
		b = wire.AppendNumber(b, layout.Time+1, 1)
		b = wire.AppendOpaque(b, layout.Time+3, retraction(p.Serial))
		item.Time, item.Sender, item.Serial, item.OrderField = p.Time, p.sender.Name, p.Serial, layout.Time+2
		p.Receivers = append(p.Receivers, to.Handle)
	}
	to.federation.body, item.Body = b, b
	to.accept(item)
}
