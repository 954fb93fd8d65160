package hla

import (
	"context"
	"fmt"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/opfor/opfor/federate/hla/fedpro"
	"github.com/opfor/opfor/federate/hla/rpr"
)

// registration is what a session knows of one of our objects.
type registration struct {
	class   *class // nil until it is registered
	handle  fedpro.Object
	sent    []uint64 // a hash of each attribute as it was last sent
	changes uint8    // of its articulations
}

// sender takes our news to the RTI, for one session.
type sender struct {
	*session
	f        *Federate
	reserved chan fedpro.NameReserved // from the receiver
	owned    sync.Map                 // each *object, by its handle, for the receiver

	message rpr.Message
	values  []fedpro.Value
	tag     []byte
}

func newSender(f *Federate, s *session) *sender {
	return &sender{session: s, f: f, reserved: make(chan fedpro.NameReserved, maxBatch), message: rpr.Message{Names: f.directory}}
}

// run sends until the session fails, or until it is time to leave and nothing waits.
func (s *sender) run(ctx context.Context, leave <-chan struct{}) error {
	var batch []news
	for leaving := false; ; {
		if batch = s.f.take(batch[:0]); len(batch) > 0 {
			if err := s.send(ctx, batch); err != nil {
				return err
			}
			continue
		}
		if leaving {
			return s.Flush(ctx)
		}
		select {
		case <-s.f.ready:
		case <-leave:
			leaving = true
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// send registers the new objects first, so that peers know them by the time that a shot names them.
func (s *sender) send(ctx context.Context, batch []news) error {
	err := s.register(ctx, batch)
	for i := 0; i < len(batch) && err == nil; i++ {
		n := &batch[i]
		s.tag = rpr.AppendTag(s.tag[:0], s.f.link.TimeOf(n.at))
		switch {
		case n.object == nil:
			err = s.interact(n.interaction)
		case n.object.class == nil: // the FOM has no class for it, or it went before it could be registered
		case n.gone:
			s.owned.Delete(n.object.handle)
			if err = s.Delete(n.object.handle, s.tag); err == nil {
				err = s.ReleaseName(n.object.name)
			}
		default:
			err = s.update(n)
		}
	}
	return err
}

func (s *sender) encode(n *news) {
	if n.other != nil {
		n.other(&s.message)
	} else {
		s.message.State(&n.state)
	}
}

func (s *sender) register(ctx context.Context, batch []news) error {
	var objects []*object
	var classes []*class
	var registrations []fedpro.Registration
	for i := range batch {
		n := &batch[i]
		if n.object == nil || n.object.class != nil || n.gone {
			continue
		}
		s.encode(n)
		if c := s.published[s.message.Class]; c != nil {
			objects, classes = append(objects, n.object), append(classes, c)
			registrations = append(registrations, fedpro.Registration{Class: fedpro.ObjectClass(c.handle), Name: n.object.name})
			if err := s.ReserveName(n.object.name); err != nil {
				return err
			}
		}
	}
	if len(objects) == 0 {
		return nil
	}
	for range objects {
		select {
		case answer := <-s.reserved:
			if !answer.OK {
				return fmt.Errorf("it would not reserve the object name %q", answer.Name)
			}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	handles, err := s.Register(ctx, registrations...)
	if err != nil {
		return err
	}
	for i, o := range objects {
		o.class, o.handle = classes[i], handles[i]
		s.owned.Store(o.handle, o)
	}
	return nil
}

// update sends the attributes that have changed.
func (s *sender) update(n *news) error {
	s.encode(n)
	o, values := n.object, s.message.Values
	whole := n.whole || len(o.sent) != len(values)
	if len(o.sent) != len(values) {
		o.sent = make([]uint64, len(values))
	}
	s.values = s.values[:0]
	for i, v := range values {
		hash := xxh3.Hash(v.Data)
		if hash == o.sent[i] && !whole {
			continue
		}
		if o.sent[i] = hash; v.Name == rpr.Articulations {
			rpr.Changed(v.Data, o.changes)
			o.changes++
		}
		s.add(o.class, v)
	}
	if len(s.values) == 0 {
		return nil
	}
	s.f.tally.sent.Add(1)
	return s.Update(o.handle, s.values, s.tag)
}

func (s *sender) add(c *class, v rpr.Value) {
	if member, has := c.handles[v.Name]; has {
		s.values = append(s.values, fedpro.Value{Member: member, Data: v.Data})
	}
}

func (s *sender) interact(m *rpr.Message) error {
	c := s.published[m.Class]
	if c == nil {
		return nil
	}
	s.values = s.values[:0]
	for _, v := range m.Values {
		s.add(c, v)
	}
	s.f.tally.sent.Add(1)
	return s.Send(fedpro.InteractionClass(c.handle), s.values, s.tag)
}
