package fedpro

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/opfor/opfor/federate/hla/fom"
	"github.com/opfor/opfor/federate/hla/internal/wire"
)

// standingAttributes are those of HLAfederate that say whom time waits for.
var standingAttributes = []string{"HLAfederateName", "HLAtimeRegulating", "HLAtimeManagerState", "HLAlogicalTime", "HLAlookahead"}

// A standing is a federate's place in logical time.
type standing struct {
	name                  string
	regulating, advancing bool
	time, lookahead       Time
	stale                 bool
}

// A watch takes the management object model's callbacks out of the stream, while the federate is asking who is awaited.
type watch struct {
	asking  sync.Mutex // held for a whole question
	changed chan struct{}

	mu         sync.Mutex
	self       Federate
	class      ObjectClass
	attributes []Member
	standings  map[Object]*standing

	request, report InteractionClass
	label, statuses Member
	moving          map[string][]Federate // to each sync point reported
}

// reset starts afresh, for a federate that has this handle now.
func (w *watch) reset(self Federate) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.self, w.class, w.report, w.standings = self, "", "", map[Object]*standing{}
}

// absorb reports whether a callback was an answer to the watch.
func (w *watch) absorb(callback Callback, time TimeType) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch c := callback.(type) {
	case Discovered:
		if w.class == "" || c.Class != w.class {
			return false
		}
		w.standings[c.Object] = &standing{}
	case Reflected:
		s := w.standings[c.Object]
		if s == nil {
			return false
		}
		for _, value := range c.Values {
			s.read(slices.Index(w.attributes, value.Member), value.Data, time)
		}
	case Removed:
		if w.standings[c.Object] == nil {
			return false
		}
		delete(w.standings, c.Object)
	case InScope:
		return w.standings[c.Object] != nil
	case Received:
		if w.report == "" || c.Class != w.report {
			return false
		}
		w.readReport(c.Values)
	case RestoreWanted:
		w.self = c.Federate
		return false
	default:
		return false
	}
	signal(w.changed)
	return true
}

// read takes in the value of one of the standingAttributes.
func (s *standing) read(attribute int, data []byte, time TimeType) {
	d := fom.NewDecoder(data)
	switch s.stale = false; attribute {
	case 0:
		s.name = d.Unicode()
	case 1:
		s.regulating = d.Uint32() != 0
	case 2:
		s.advancing = d.Uint32() != 0
	case 3:
		t, _ := time.Decode(d.Opaque())
		s.time = Time(t)
	case 4:
		t, _ := time.Decode(d.Opaque())
		s.lookahead = Time(t)
	}
}

func (w *watch) readReport(values []Value) {
	var label string
	var moving []Federate
	for _, value := range values {
		switch d := fom.NewDecoder(value.Data); value.Member {
		case w.label:
			label = d.Unicode()
		case w.statuses:
			for n := d.Uint32(); n > 0 && d.Err() == nil; n-- {
				if federate := Federate(d.Opaque()); d.Uint32() == wire.MovingToSyncPoint {
					moving = append(moving, federate)
				}
			}
		}
	}
	w.moving[label] = moving
}

// locked runs a function that reads or writes what the callbacks share.
func (w *watch) locked(do func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	do()
}

// until waits for the callbacks to make a condition true.
func (c *Client) until(ctx context.Context, condition func() bool) error {
	for {
		var met bool
		if c.watch.locked(func() { met = condition() }); met {
			return nil
		}
		select {
		case <-c.watch.changed:
		case <-ctx.Done():
			return ctx.Err()
		case <-c.life.Done():
			return c.Err()
		}
	}
}

func (c *Client) watchFederates(ctx context.Context) error {
	class, err := c.ObjectClass(ctx, wire.FederateClass)
	attributes := make([]Member, len(standingAttributes))
	for i := 0; i < len(attributes) && err == nil; i++ {
		attributes[i], err = c.Attribute(ctx, class, standingAttributes[i])
	}
	if err != nil {
		return err
	}
	c.watch.locked(func() { c.watch.class, c.watch.attributes = class, attributes })
	return c.Subscribe(ctx, class, attributes)
}

// unwatchFederates leaves no trace of the watch in the RTI, and so none in a save.
// What it fails to undo stays in the watch, and serves the next question.
func (c *Client) unwatchFederates(ctx context.Context, class ObjectClass) {
	if c.Unsubscribe(ctx, class) != nil {
		return
	}
	w := &c.watch
	var objects []Object
	w.locked(func() { objects = slices.Collect(maps.Keys(w.standings)) })
	for _, object := range objects {
		if c.call(ctx, wire.Call_LocalDeleteObjectInstance, subject(object), nil) == nil {
			w.locked(func() { delete(w.standings, object) })
		}
	}
}

// AwaitedForTime returns the sorted names of the other federates that hold back a grant at time t:
// the regulating ones that could still send a message for it, and are not themselves waiting.
//
// It asks the management object model, so give ctx a deadline for RTIs that lack one. From the first
// call on, the callbacks about HLAfederate objects go to it alone.
func (c *Client) AwaitedForTime(ctx context.Context, t Time) ([]string, error) {
	w := &c.watch
	w.asking.Lock()
	defer w.asking.Unlock()
	if err := c.watchFederates(ctx); err != nil {
		return nil, err
	}
	var class ObjectClass
	var self Federate
	w.locked(func() { class, self = w.class, w.self })
	defer c.unwatchFederates(ctx, class)
	own, err := c.FederateName(ctx, self)
	if err == nil {
		err = c.until(ctx, func() bool {
			for _, s := range w.standings {
				s.stale = true
			}
			return len(w.standings) > 0
		})
	}
	if err == nil {
		err = c.call(ctx, wire.Call_RequestClassAttributeValueUpdate, members(class, w.attributes, nil), nil)
	}
	if err != nil {
		return nil, err
	}
	var names []string
	err = c.until(ctx, func() bool {
		names = nil
		for _, s := range w.standings {
			if s.stale {
				return false
			}
			if s.regulating && !s.advancing && s.time+s.lookahead <= t && s.name != own {
				names = append(names, s.name)
			}
		}
		return true
	})
	slices.Sort(names)
	return names, err
}

func (c *Client) watchSyncPoints(ctx context.Context) error {
	request, err := c.InteractionClass(ctx, wire.RequestSyncStatus)
	if err != nil {
		return err
	}
	report, err := c.InteractionClass(ctx, wire.ReportSyncStatus)
	if err != nil {
		return err
	}
	label, err := c.Parameter(ctx, report, "HLAsyncPointName")
	if err != nil {
		return err
	}
	statuses, err := c.Parameter(ctx, report, "HLAsyncPointFederates")
	if err != nil {
		return err
	}
	w := &c.watch
	w.locked(func() {
		w.request, w.report, w.label, w.statuses, w.moving = request, report, label, statuses, map[string][]Federate{}
	})
	if err := c.PublishInteraction(ctx, request); err != nil {
		return err
	}
	return c.SubscribeInteraction(ctx, report)
}

// AwaitedAtSyncPoint returns the sorted names of the federates that have not yet achieved a sync point.
// It too asks the management object model. No answer comes for a point that is already passed, so give ctx a deadline.
func (c *Client) AwaitedAtSyncPoint(ctx context.Context, label string) ([]string, error) {
	w := &c.watch
	w.asking.Lock()
	defer w.asking.Unlock()
	if err := c.watchSyncPoints(ctx); err != nil {
		return nil, err
	}
	if err := c.Send(w.request, nil, nil); err != nil {
		return nil, err
	}
	var moving []Federate
	err := c.until(ctx, func() (reported bool) {
		moving, reported = w.moving[label]
		return reported
	})
	var names []string
	for _, federate := range moving {
		// One whose name is unknown has resigned since.
		if name, err := c.FederateName(ctx, federate); err == nil {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names, err
}
