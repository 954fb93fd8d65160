package rti

import (
	"bytes"
	"cmp"
	"container/heap"
	"encoding/binary"
	"math"
	"slices"

	"github.com/opfor/opfor/federate/hla/internal/wire"
)

const (
	// parcelOverhead is what a waiting parcel costs beyond its body, in bytes.
	parcelOverhead = 96
	// maxRetractable bounds the messages that one federate has sent ahead of its time.
	maxRetractable = 1 << 22
	// Best-effort messages are dropped for a federate whose backlog is above this fraction of the limit.
	shedFraction = 8
)

// A parcel is a callback on its way to one federate.
type parcel struct {
	Kind    wire.Callback
	Body    []byte
	Mode    mode
	Object  handle // it is dropped unless the federate still knows this, if set
	Removes bool   // whether it ends the federate's view of Object
	Urgent  bool   // a management report, which does not wait for the federate to advance

	// These are set if it was sent in timestamp order.
	Time       float64
	Sender     string
	Serial     uint64
	OrderField int // where Body is to say in which order it was received
}

// A timeline is a heap of parcels. Ties in time go by the sender's name and then by the order of
// sending, neither of which depends on the network or on who joined first.
type timeline []*parcel

func (t timeline) Len() int      { return len(t) }
func (t timeline) Swap(i, j int) { t[i], t[j] = t[j], t[i] }
func (t *timeline) Push(p any)   { *t = append(*t, p.(*parcel)) }

func (t timeline) Less(i, j int) bool {
	a, b := t[i], t[j]
	if a.Time != b.Time {
		return a.Time < b.Time
	}
	if a.Sender != b.Sender {
		return a.Sender < b.Sender
	}
	return a.Serial < b.Serial || a.Serial == b.Serial && a.Mode < b.Mode
}

func (t *timeline) Pop() any {
	last := len(*t) - 1
	p := (*t)[last]
	(*t)[last], *t = nil, (*t)[:last]
	return p
}

// An inbox holds what a constrained federate may not have yet.
type inbox struct {
	Held      []parcel // in receive order, until it advances
	Timeline  timeline
	Retracted map[uint64]int // how many parcels of each serial number to skip in the timeline
	Emptied   uint64         // no message up to this serial number is still in the timeline
	Bytes     int
}

// first returns the time of the first parcel in the timeline, or infinity.
func (in *inbox) first() float64 {
	for len(in.Timeline) > 0 {
		p := in.Timeline[0]
		if in.Retracted[p.Serial] == 0 {
			return p.Time
		}
		if in.Retracted[p.Serial]--; in.Retracted[p.Serial] == 0 {
			delete(in.Retracted, p.Serial)
		}
		in.pop()
	}
	return math.Inf(1)
}

func (in *inbox) pop() *parcel {
	p := heap.Pop(&in.Timeline).(*parcel)
	in.Bytes -= len(p.Body) + parcelOverhead
	return p
}

// accept delivers a parcel or queues it. It keeps no hold on the body.
func (m *federate) accept(p parcel) {
	in, c := &m.Inbox, &m.Clock
	if p.Mode&bestEffort != 0 && p.Serial == 0 && m.link.session.Backlog()+in.Bytes > m.link.server.options.Backlog/shedFraction {
		if m.dropped++; m.dropped&(m.dropped-1) == 0 {
			m.link.server.logf("%q is slow: %d best-effort messages dropped", m.Name, m.dropped)
		}
		return
	}
	if !c.Constrained || p.Serial == 0 && (c.Asynchronous || c.Advancing || p.Urgent) {
		m.deliver(&p)
		return
	}
	kept := p
	kept.Body = append(make([]byte, 0, len(p.Body)+2), p.Body...)
	in.Bytes += len(p.Body) + parcelOverhead
	if p.Serial == 0 {
		in.Held = append(in.Held, kept)
	} else {
		heap.Push(&in.Timeline, &kept)
		// Only such a request can be granted at the very time of a message that has just been sent.
		m.federation.woken = m.federation.woken || c.Advancing && c.Request.Early && c.Request.Available
	}
	m.link.watchBacklog()
}

func (m *federate) deliver(p *parcel) {
	if p.Object != 0 {
		o := m.federation.Objects[p.Object]
		if o == nil || o.view(m.Handle) == nil {
			return
		}
		if p.Removes {
			m.federation.unsee(o, m.Handle)
		}
	}
	body := p.Body
	if p.Serial != 0 && m.Clock.Constrained {
		body = wire.AppendNumber(body, p.OrderField, 1)
	}
	m.link.send(p.Kind, body)
}

func (m *federate) deliverHeld() {
	held := m.Inbox.Held
	m.Inbox.Held = nil
	for i := range held {
		m.Inbox.Bytes -= len(held[i].Body) + parcelOverhead
		m.deliver(&held[i])
	}
}

// deliverThrough delivers the timeline up to and including a time.
func (m *federate) deliverThrough(t float64) {
	for m.Inbox.first() <= t && len(m.Inbox.Timeline) > 0 {
		m.deliver(m.Inbox.pop())
	}
}

func (m *federate) deliverAll() {
	m.deliverThrough(math.Inf(1))
	m.Inbox.Emptied = m.federation.Serial
}

// A dispatch is the sender's record of a message in timestamp order.
type dispatch struct {
	Serial    uint64
	Time      float64
	Receivers []handle // one for each parcel
	Retracted bool

	// A deletion names its object, and those who knew it.
	Deleted handle
	Views   []view
}

func retraction(serial uint64) []byte {
	return binary.BigEndian.AppendUint64(make([]byte, 0, 8), serial)
}

// record keeps a dispatch if it can be retracted.
func (m *federate) record(d dispatch) {
	if !m.finalise(d) {
		m.Sent = append(m.Sent, d)
	}
}

// finalise reports whether a dispatch is past retracting, and if so completes it.
func (m *federate) finalise(d dispatch) bool {
	if d.Retracted {
		return true
	}
	if m.Clock.Regulating && d.Time > m.Clock.Floor {
		return false
	}
	if o := m.federation.Objects[d.Deleted]; o != nil {
		m.federation.unsee(o, m.Handle)
	}
	return true
}

func (m *federate) finaliseSent() { m.Sent = slices.DeleteFunc(m.Sent, m.finalise) }

func (m *federate) retract(r *wire.Subject) error {
	f, data := m.federation, r.Subject.GetData()
	if err := m.regulates(); err != nil {
		return err
	}
	if len(data) != 8 || bytes.Compare(data, retraction(f.Serial)) > 0 {
		return refuse("InvalidMessageRetractionHandle", "no message has handle %x", data)
	}
	i, found := slices.BinarySearchFunc(m.Sent, binary.BigEndian.Uint64(data), func(d dispatch, serial uint64) int { return cmp.Compare(d.Serial, serial) })
	if !found || m.Sent[i].Retracted || m.Sent[i].Time <= m.earliestStamp() {
		return refuse("MessageCanNoLongerBeRetracted", "%q can retract only its messages stamped after %v, and each once", m.Name, m.earliestStamp())
	}
	d := &m.Sent[i]
	if o := f.Objects[d.Deleted]; o != nil {
		if err := f.revive(o, d.Views); err != nil {
			return err
		}
	}
	d.Retracted = true
	for n, h := range d.Receivers {
		switch to := f.federate(h); {
		case to == nil:
		case to.Clock.Constrained && d.Serial > to.Inbox.Emptied:
			if to.Inbox.Retracted == nil {
				to.Inbox.Retracted = map[uint64]int{}
			}
			to.Inbox.Retracted[d.Serial]++
		case n == 0 || d.Receivers[n-1] != h:
			to.link.tell(wire.Callback_RequestRetraction, r)
		}
	}
	f.settle()
	return nil
}

// revive undoes a deletion.
func (f *federation) revive(o *object, views []view) error {
	if f.Named[o.Name] != 0 {
		return refuse("MessageCanNoLongerBeRetracted", "another object is now named %q", o.Name)
	}
	o.DeletedBy, f.Named[o.Name] = 0, o.Handle
	o.Views = slices.DeleteFunc(views, func(v view) bool { return f.federate(v.Federate) == nil })
	f.show(o)
	return nil
}
